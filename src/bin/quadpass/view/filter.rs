//! An image under a built-in op.

use anyhow::Result;
use quadpass::{BlurOptions, Border, Context, DynArray, SobelOptions, Timing};

use super::scene::{Layer, Scene, natural_range};
use crate::files::{Alpha, Data, Origin};

/// What the keys step through.
const SIGMAS: [f64; 16] = [
    0.0, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0, 12.0, 16.0, 24.0, 32.0, 48.0, 64.0, 128.0,
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Op {
    Blur,
    Sobel,
    Original,
}

pub struct Filter {
    source: DynArray,
    origin: Origin,
    alpha: Option<Alpha>,
    range: [f32; 2],
    op: Op,
    sigma: f64,
    border: Border,
    result: Option<DynArray>,
    stale: bool,
    problem: Option<String>,
}

impl Filter {
    pub fn new(gpu: &Context, data: Data, sigma: f64, border: Border) -> Result<Self> {
        Ok(Self {
            source: DynArray::upload(gpu, data.view()?)?,
            alpha: data.alpha(),
            range: natural_range(&data),
            origin: data.origin,
            op: Op::Blur,
            sigma,
            border,
            result: None,
            stale: true,
            problem: None,
        })
    }

    fn apply(&mut self, gpu: &Context) -> quadpass::Result<Timing> {
        let mut blur = BlurOptions::sigma(self.sigma).border(self.border);
        if let Some(alpha) = self.alpha {
            blur = blur.alpha(alpha.into(), alpha.into());
        }
        let sobel = (SobelOptions::default().border(self.border)).keep_alpha(self.alpha.is_some());

        self.result = None;
        let timer = gpu.start_timer()?;
        self.result = match self.op {
            Op::Blur => Some(self.source.blur(&blur)?),
            Op::Sobel => Some(self.source.sobel(&sobel)?),
            Op::Original => None,
        };
        timer.stop()
    }
}

impl Scene for Filter {
    fn keys(&self) -> Vec<&'static str> {
        vec!["o:op", "[ ]:sigma"]
    }

    fn press(&mut self, key: char) {
        let now = self.sigma;
        let mut sigmas = SIGMAS.into_iter();
        match (key, self.op) {
            ('o', Op::Blur) => self.op = Op::Sobel,
            ('o', Op::Sobel) => self.op = Op::Original,
            ('o', Op::Original) => self.op = Op::Blur,
            (']', Op::Blur) => self.sigma = sigmas.find(|&sigma| sigma > now).unwrap_or(now),
            ('[', Op::Blur) => self.sigma = sigmas.rfind(|&sigma| sigma < now).unwrap_or(now),
            _ => return,
        }
        self.invalidate();
    }

    fn border(&mut self) -> &mut Border {
        &mut self.border
    }

    fn invalidate(&mut self) {
        self.stale = true;
    }

    fn advance(&mut self, gpu: &Context) -> Option<Timing> {
        if !std::mem::take(&mut self.stale) {
            return None;
        }
        let programs = gpu.stats().programs_compiled;
        let mut timing = self.apply(gpu);
        if timing.is_ok() && gpu.stats().programs_compiled != programs {
            // That time was mostly the compiler's.
            timing = self.apply(gpu);
        }
        self.problem = timing.as_ref().err().map(ToString::to_string);
        timing.ok()
    }

    fn before(&self) -> Layer<'_> {
        Layer {
            array: &self.source,
            origin: self.origin.clone(),
            range: self.range,
        }
    }

    fn after(&self) -> Layer<'_> {
        let [low, high] = self.range;
        Layer {
            array: self.result.as_ref().unwrap_or(&self.source),
            range: match self.op {
                Op::Sobel => [0.0, high - low],
                Op::Blur | Op::Original => self.range,
            },
            ..self.before()
        }
    }

    fn status(&self) -> String {
        match self.op {
            Op::Blur => format!("blur, sigma {}", self.sigma),
            Op::Sobel => "sobel".into(),
            Op::Original => "original".into(),
        }
    }

    fn problem(&self) -> Option<&str> {
        self.problem.as_deref()
    }
}
