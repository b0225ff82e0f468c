//! A fragment shader as it is, which is reloaded when one of its files is saved.
//!
//! It is drawn once, or at every frame. A simulation feeds each result back, and a Shadertoy shader
//! that reads the time only has its clock advanced.

use anyhow::Result;
use quadpass::{Border, Context, DynArray, Shader, Timing, ops};

use super::knobs::{Knobs, Uniform};
use super::pace::Pace;
use super::scene::{Layer, Scene, natural_range};
use super::status::file_name;
use super::watch::Watch;
use crate::files::Origin;
use crate::kernels::shape_of;
use crate::shade::{Inputs, Setup, Texts};

/// Shadertoy's uniforms that move with the steps.
const CLOCKS: [&str; 3] = ["iTime", "iGlobalTime", "iFrame"];

pub struct Plan {
    pub setup: Setup,
    pub inputs: Inputs,
    pub texts: Texts,
    pub watch: Option<Watch<Texts>>,
    pub pace: Pace,
    pub feeds_back: bool,
}

pub struct Painting {
    plan: Plan,
    /// One for each input. In a simulation the first is the state.
    textures: Vec<DynArray>,
    /// The first input if it has the output's shape, else zeros.
    start: (DynArray, Origin),
    range: [f32; 2],
    /// The last shader that worked.
    shader: Option<Shader>,
    knobs: Knobs,
    /// What is shown. There is none before a simulation's first step.
    result: Option<DynArray>,
    steps: u64,
    /// Texts that have not been tried yet.
    incoming: Option<Texts>,
    is_stale: bool,
    /// Why the texts, as they are now, are not the ones that run.
    mistake: Option<String>,
    /// Why the last drawing failed.
    failure: Option<String>,
}

impl Painting {
    pub fn new(gpu: &Context, plan: Plan) -> Result<Self> {
        let inputs = &plan.inputs;
        let start = match inputs.all.first() {
            Some(data) if shape_of(data) == inputs.shape => {
                (DynArray::upload(gpu, data.view()?)?, data.origin.clone())
            }
            _ => (DynArray::zeros(gpu, inputs.shape, 1)?, inputs.origin(1)),
        };
        Ok(Self {
            textures: inputs.upload(gpu)?,
            start,
            range: (inputs.all.first()).map_or([0.0, 1.0], |data| natural_range(data)),
            shader: None,
            knobs: Knobs::default(),
            result: None,
            steps: 0,
            incoming: Some(plan.texts.clone()),
            is_stale: false,
            mistake: None,
            failure: None,
            plan,
        })
    }

    /// Switches to `texts` if they compile and run, and otherwise changes nothing.
    fn load(&mut self, gpu: &Context, texts: &Texts) -> Result<()> {
        let shader = texts.builder().build(gpu)?;
        let mut uniforms = Vec::new();
        for uniform in shader.uniforms() {
            let numbers = self
                .plan
                .setup
                .numbers_of(uniform.name())
                .or(uniform.default_numbers());
            let knob = |numbers| Uniform::new(uniform.name(), uniform.type_name(), numbers, None);
            uniforms.extend(numbers.map(knob));
        }
        let knobs = self.knobs.renewed(uniforms);
        // Only a run finds a uniform that has no value.
        self.draw(gpu, &shader, &knobs, 1)?;
        self.shader = Some(shader);
        self.knobs = knobs;
        self.is_stale = true;
        Ok(())
    }

    /// The picture after `count` more steps, with all four channels.
    fn draw(&self, gpu: &Context, shader: &Shader, knobs: &Knobs, count: u64) -> Result<DynArray> {
        let call = self.plan.setup.call(gpu, shader, &self.textures)?;
        let mut call = call.shape(self.plan.inputs.shape);
        for (name, numbers) in knobs.values() {
            call = call.set_numbers(name, numbers);
        }
        let call = match self.plan.feeds_back {
            true => call.step_index(self.steps).steps(count),
            // No frame depends on the one before, so only the last is drawn.
            false => call.step_index(self.steps + count),
        };
        Ok(call.run()?)
    }

    /// Draws if anything has changed, or if steps are due.
    fn refresh(&mut self, gpu: &Context) -> Result<Option<Timing>> {
        if self.plan.pace.take_reset() {
            self.textures = self.plan.inputs.upload(gpu)?;
            self.steps = 0;
            self.result = None;
            self.is_stale = true;
        }
        let count = match self.moves() {
            true => self.plan.pace.take(self.steps),
            false => 0,
        };
        // A simulation's state stays as it is until the next step, whatever has changed.
        let is_due = count > 0 || (std::mem::take(&mut self.is_stale) && !self.plan.feeds_back);
        let Some(shader) = self.shader.as_ref().filter(|_| is_due) else {
            return Ok(None);
        };

        self.failure = None;
        let timer = gpu.start_timer()?;
        let picture = self.draw(gpu, shader, &self.knobs, count)?;
        let mut timing = timer.stop()?;
        let kept = format!("picture.{}", &"xyzw"[..self.plan.setup.channels()]);
        self.result = Some(ops::evaluate(&kept, &[("picture", &picture)])?);
        self.steps += count;
        if self.plan.feeds_back {
            timing.elapsed = timing.elapsed.div_f64(count as f64);
            self.textures[0] = picture;
        }
        Ok(Some(timing))
    }

    /// Whether it has steps.
    fn moves(&self) -> bool {
        let mut uniforms = self.shader.iter().flat_map(Shader::uniforms);
        let has_clock = uniforms.any(|uniform| CLOCKS.contains(&uniform.name()));
        self.shader.is_some() && (self.plan.feeds_back || has_clock)
    }
}

impl Scene for Painting {
    fn keys(&self) -> Vec<&'static str> {
        let of_pace: &[&str] = if self.moves() { &Pace::KEYS } else { &[] };
        [of_pace, self.knobs.keys()].concat()
    }

    fn press(&mut self, key: char) {
        self.is_stale |= self.knobs.press(key);
        self.plan.pace.press(key);
    }

    fn border(&mut self) -> &mut Border {
        &mut self.plan.setup.border
    }

    fn invalidate(&mut self) {
        self.is_stale = true;
    }

    fn poll(&mut self) -> bool {
        match self.plan.watch.as_mut().and_then(Watch::changed) {
            Some(Ok(texts)) => self.incoming = Some(texts),
            Some(Err(why)) => (self.incoming, self.mistake) = (None, Some(why)),
            None => return false,
        }
        true
    }

    fn is_running(&self) -> bool {
        self.moves() && !self.plan.pace.paused
    }

    fn advance(&mut self, gpu: &Context) -> Option<Timing> {
        if let Some(texts) = self.incoming.take() {
            let loaded = self.load(gpu, &texts);
            self.mistake = loaded.err().map(|error| format!("{error:#}"));
        }
        self.refresh(gpu).unwrap_or_else(|error| {
            self.failure = Some(format!("{error:#}"));
            self.plan.pace.paused = true;
            None
        })
    }

    fn before(&self) -> Layer<'_> {
        Layer {
            array: &self.start.0,
            origin: self.start.1.clone(),
            range: self.range,
        }
    }

    fn after(&self) -> Layer<'_> {
        let Some(array) = &self.result else {
            return self.before();
        };
        Layer {
            array,
            origin: self.plan.inputs.origin(array.channels()),
            range: self.range,
        }
    }

    fn status(&self) -> String {
        let Some(shader) = &self.shader else {
            return "no shader yet".into();
        };
        let mut status = format!("{}, {}", file_name(shader.name()), shader.glsl());
        if self.moves() {
            status += &self.plan.pace.status(self.steps);
        }
        status + &self.knobs.status()
    }

    fn problem(&self) -> Option<&str> {
        self.mistake.as_deref().or(self.failure.as_deref())
    }
}
