//! The words in the window and its title.

use quadpass::{Border, Clock, Context, Timing};

use super::scene::{Layer, Scene};
use super::shade::Look;
use super::text::{Colour, Panel};
use crate::kernels::size_text;
use crate::number::brief;

const BAR: Colour = [18, 19, 22];
const ALARM: Colour = [120, 16, 24];
const BRIGHT: Colour = [240, 240, 240];
const WARM: Colour = [250, 200, 110];
const DIM: Colour = [150, 158, 170];
const MAX_PROBLEM_LINES: usize = 12;

const KEYS: [&str; 14] = [
    "b:border",
    "p:path",
    "v,right-drag:split",
    "+ -,wheel:zoom",
    "0:fit",
    "1:actual size",
    "arrows,drag:pan",
    ", .:contrast",
    "c:channel",
    "m:colours",
    "s:save",
    "i:save as shown",
    "h:hide",
    "q:quit",
];

#[derive(Default)]
pub struct Status {
    pub work: String,
    pub view: String,
    /// The answer to the last key, or the value under the cursor.
    pub aside: Option<String>,
    pub problem: Option<String>,
}

impl Status {
    /// The strip below the picture. Its height does not depend on the status.
    pub fn bar(&self, width: usize, keys: &[&str]) -> Panel {
        let mut panel = Panel::new(width, BAR);
        panel.line(&self.work, BRIGHT);
        match &self.aside {
            Some(aside) => panel.line(&format!("{aside} | {}", self.view), WARM),
            None => panel.line(&self.view, BRIGHT),
        }
        panel.list(keys.iter().copied().chain(KEYS), DIM);
        panel
    }

    pub fn alarm(&self, width: usize) -> Option<Panel> {
        let mut panel = Panel::new(width, ALARM);
        panel.paragraph(self.problem.as_ref()?, BRIGHT, MAX_PROBLEM_LINES);
        Some(panel)
    }

    pub fn title(&self) -> String {
        let problem = self.problem.as_ref().and_then(|text| {
            // A compiler's log may begin with warnings.
            (text.lines().find(|line| line.contains(": error"))).or(text.lines().next())
        });
        let parts = [problem, Some(&self.work), self.aside.as_deref()];
        let parts: Vec<_> = parts.into_iter().flatten().chain(["quadpass"]).collect();
        parts.join(" | ").replace(char::is_control, " ")
    }
}

/// What is being computed, and how.
pub fn work(scene: &dyn Scene, border: Border, gpu: &Context, timing: Option<Timing>) -> String {
    let border = match border {
        Border::Constant(value) => format!("constant {value}"),
        other => format!("{other:?}").to_lowercase(),
    };
    let time = timing.map_or(String::new(), |Timing { elapsed, clock, .. }| {
        let clock = if clock == Clock::Gpu { "GPU" } else { "wall" };
        format!(" | {:.3} ms {clock} time", elapsed.as_secs_f64() * 1e3)
    });
    let status = scene.status();
    let profile = gpu.info().profile;
    let path = gpu.path();
    format!("{status} | border {border} | {profile}, {path} path{time}")
}

/// How it is shown.
pub fn view(layer: &Layer<'_>, look: &Look, zoom: f64) -> String {
    let size = size_text(layer.array.shape());
    let [low, high] = look.range(layer).map(|end| brief(end.into()));
    let channel = look.channel(layer).map(|c| format!("channel {c}, "));
    let channel = channel.unwrap_or_default();
    let zoom = brief(zoom * 100.0);
    format!("{size} at {zoom}% | {channel}range {low} to {high}")
}

/// Reads one element back.
pub fn value(layer: &Layer<'_>, [x, y]: [usize; 2]) -> anyhow::Result<String> {
    let values = layer.array.crop((y..y + 1, x..x + 1))?.to_vec()?;
    let values: Vec<_> = values.iter().map(|value| format!("{value:?}")).collect();
    Ok(format!("({x}, {y}) = {}", values.join(", ")))
}

/// The last part of a path.
pub fn file_name(path: &str) -> &str {
    path.rsplit(std::path::is_separator).next().unwrap_or(path)
}
