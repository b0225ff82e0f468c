//! The state of the window: what its keys do, and how a frame is put together.

use std::io::Write;
use std::time::{Duration, Instant};

use anyhow::Result;
use quadpass::{Border, ExecutionPath, Timing};

use super::camera::{Camera, Rect};
use super::gl::{Picture, Screen};
use super::save::Saver;
use super::scene::{Layer, Scene};
use super::shade::{Look, Shader};
use super::status::{self, Status};
use super::subject::Subject;
use super::text::{Colour, Panel};
use crate::globals::Globals;

const BACKGROUND: Colour = [40, 42, 46];
const DIVIDER: Colour = [255, 255, 255];
/// Window managers are slow to take a title, so a running simulation's changes no more often.
const TITLE_INTERVAL: Duration = Duration::from_millis(250);

pub struct Viewer<'a> {
    pub scene: Box<dyn Scene>,
    pub camera: Camera,
    pub cursor: Option<[f64; 2]>,
    globals: &'a Globals,
    look: Look,
    shader: Shader,
    saver: Saver,
    /// How far across the window the input gives way to the result.
    split: Option<f64>,
    shows_text: bool,
    /// The constant border that the key comes round to.
    constant: Border,
    timing: Option<Timing>,
    /// The answer to the last key.
    message: Option<String>,
    /// The last problem written to standard error.
    reported: Option<String>,
    title: (String, Instant),
    /// The result, the input, and a panel of text.
    pictures: [Picture; 3],
    screen: Screen,
}

impl<'a> Viewer<'a> {
    pub fn new(
        globals: &'a Globals,
        screen: Screen,
        subject: Subject,
        look: Look,
        saver: Saver,
    ) -> Result<Self> {
        let info = screen.gpu().info();
        globals.detail(format_args!("{} ({})", info.renderer, info.version));
        let mut scene = subject.stage(screen.gpu())?;
        Ok(Self {
            constant: match *scene.border() {
                given @ Border::Constant(_) => given,
                _ => Border::Constant(0.0),
            },
            scene,
            camera: Camera::default(),
            cursor: None,
            globals,
            look,
            shader: Shader::default(),
            saver,
            split: None,
            shows_text: true,
            timing: None,
            message: None,
            reported: None,
            title: (String::new(), Instant::now()),
            pictures: [screen.picture()?, screen.picture()?, screen.picture()?],
            screen,
        })
    }

    pub fn redraw_soon(&self) {
        self.screen.window().request_redraw();
    }

    pub fn split_at(&mut self, x: f64) {
        let width = self.screen.window().inner_size().width.max(1);
        self.split = Some((x / f64::from(width)).clamp(0.0, 1.0));
    }

    pub fn press(&mut self, key: char) {
        self.message = None;
        let zoom = self.camera.zoom();
        match key {
            'b' => self.next_border(),
            'p' => self.other_path(),
            'v' => self.split = self.split.xor(Some(0.5)),
            '+' | '=' => self.camera.zoom_to(zoom * 2.0, None),
            '-' => self.camera.zoom_to(zoom / 2.0, None),
            '1' => self.camera.zoom_to(1.0, None),
            '0' => self.camera.fit(),
            '.' => self.look.gain = (self.look.gain + 1).min(40),
            ',' => self.look.gain = (self.look.gain - 1).max(-40),
            'c' => {
                let next = self.look.channel.map_or(0, |channel| channel + 1);
                let channels = self.scene.after().array.channels();
                self.look.channel = (channels > 1 && next < channels).then_some(next);
            }
            'm' => self.look.swapped = !self.look.swapped,
            's' | 'i' => self.save(key == 'i'),
            'h' => self.shows_text = !self.shows_text,
            _ => self.scene.press(key),
        }
    }

    fn next_border(&mut self) {
        let border = self.scene.border();
        *border = match border {
            Border::Clamp => Border::Reflect,
            Border::Reflect => Border::Mirror,
            Border::Mirror => Border::Wrap,
            Border::Wrap => self.constant,
            _ => Border::Clamp,
        };
        self.scene.invalidate();
    }

    fn other_path(&mut self) {
        let gpu = self.screen.gpu();
        let other = match gpu.path() {
            ExecutionPath::Compute => ExecutionPath::Fragment,
            _ => ExecutionPath::Compute,
        };
        match gpu.set_path(other) {
            Ok(()) => self.scene.invalidate(),
            Err(refusal) => self.message = Some(refusal.to_string()),
        }
    }

    fn save(&mut self, as_shown: bool) {
        let saved = self.advance().and_then(|()| {
            let layer = self.scene.after();
            if !as_shown {
                return self.saver.values(layer);
            }
            let gpu = self.screen.gpu();
            let size = layer.size();
            let whole = size.map(|side| 0..side);
            let colours = self.shader.colours(gpu, &layer, &self.look, whole, size)?;
            self.saver.picture(&colours)
        });
        let message = saved.unwrap_or_else(|error| format!("{error:#}"));
        self.globals.note(&message);
        self.message = Some(message);
    }

    fn advance(&mut self) -> Result<()> {
        let gpu = self.screen.gpu();
        let timing = gpu.scope(|| Ok(self.scene.advance(gpu)))?;
        self.timing = timing.or(self.timing);
        Ok(())
    }

    pub fn draw(&mut self) -> Result<()> {
        self.advance()?;
        let window = self.screen.window();
        let size = window.inner_size();
        let scale = window.scale_factor().round().max(1.0);
        let size = [size.width, size.height].map(f64::from);
        if size.contains(&0.0) {
            return Ok(());
        }
        let whole = Rect {
            corner: [0.0; 2],
            size,
        };
        self.screen.begin(size);
        self.screen.fill(whole, BACKGROUND);

        let width = ((size[0] / scale).ceil() as usize).min(self.screen.largest_texture());
        let bar_height = match self.shows_text {
            true => Status::default().bar(width, &self.scene.keys()).size()[1] as f64 * scale,
            false => 0.0,
        };
        let area = [size[0], (size[1] - bar_height).max(1.0)];
        self.camera.frame(self.scene.after().size(), area);
        // A result too large to draw leaves the keys working, so that the user can back out.
        let (value, failure) = match self.draw_layers(area) {
            Ok(value) => (value, None),
            Err(error) => (None, Some(format!("{error:#}"))),
        };

        let gpu = self.screen.gpu();
        let border = *self.scene.border();
        let status = Status {
            work: status::work(&*self.scene, border, gpu, self.timing),
            view: status::view(&self.scene.after(), &self.look, self.camera.zoom()),
            aside: self.message.clone().or(value),
            problem: self.scene.problem().map(str::to_owned).or(failure),
        };
        if self.shows_text {
            self.draw_panel(
                &status.bar(width, &self.scene.keys()),
                area[1],
                scale,
                whole,
            );
        }
        if let Some(panel) = status.alarm(width) {
            self.draw_panel(&panel, 0.0, scale, whole);
        }
        self.screen.present()?;
        self.announce(status);
        Ok(())
    }

    /// Draws the result, and the input left of the split. Returns the value under the cursor.
    fn draw_layers(&mut self, area: [f64; 2]) -> Result<Option<String>> {
        let screen = &self.screen;
        let gpu = self.screen.gpu();
        let (spans, rect) = self.camera.visible();
        let pixels = (rect.size).map(|side| (side.round() as usize).min(screen.largest_texture()));
        let divide = self.split.map(|share| (share * area[0]).round());

        let after = Some((self.scene.after(), area[0]));
        let before = divide.map(|x| (self.scene.before(), x));
        let mut pointed_at: Option<Layer<'_>> = None;
        for (side, picture) in [after, before].into_iter().zip(&mut self.pictures) {
            let Some((layer, right)) = side else { continue };
            let shade = || (self.shader).colours(gpu, &layer, &self.look, spans.clone(), pixels);
            screen.export(picture, &gpu.scope(shade)?)?;
            let (corner, size) = ([0.0; 2], [right, area[1]]);
            screen.draw(picture, rect, Rect { corner, size });
            if self.cursor.is_some_and(|[x, _]| x < right) {
                pointed_at = Some(layer);
            }
        }
        if let Some(x) = divide {
            let (corner, size) = ([x - 1.0, 0.0], [2.0, area[1]]);
            screen.fill(Rect { corner, size }, DIVIDER);
        }
        let element = self.cursor.and_then(|pixel| self.camera.element_at(pixel));
        (pointed_at.zip(element))
            .map(|(layer, at)| status::value(&layer, at))
            .transpose()
    }

    fn draw_panel(&mut self, panel: &Panel, top: f64, scale: f64, clip: Rect) {
        let picture = &mut self.pictures[2];
        (self.screen).store(picture, panel.size(), Some(&panel.pixels()));
        let (corner, size) = ([0.0, top], panel.size().map(|side| side as f64 * scale));
        self.screen.draw(picture, Rect { corner, size }, clip);
    }

    /// Repeats the status in the title, and a new problem on standard error.
    fn announce(&mut self, status: Status) {
        let title = status.title();
        let hasty = self.scene.is_running() && self.title.1.elapsed() < TITLE_INTERVAL;
        if title != self.title.0 && !hasty {
            self.screen.window().set_title(&title);
            self.title = (title, Instant::now());
        }
        if status.problem != self.reported {
            if let Some(problem) = &status.problem {
                // There is nowhere left to report a failure to write here.
                let _ = writeln!(std::io::stderr(), "quadpass: {problem}");
            }
            self.reported = status.problem;
        }
    }
}
