//! A user's kernel as the command line describes it, for `run`, `check` and `view`. `shade` shares its
//! flags, and the reading of its files.

mod assemble;
mod borders;
mod declarations;
mod define;
mod flags;
mod included;
mod input;
mod results;
mod runner;
mod sampler;
mod source;
mod text;
mod uniform;
mod watch;

pub use declarations::Declarations;
pub use define::DefineFlag;
pub use flags::KernelArgs;
pub use included::Included;
#[cfg(feature = "viewer")]
pub use input::InputFlag;
pub use results::{download, zeros};
pub use runner::{Runner, fed_back};
pub use source::Source;
pub use text::Text;
pub use watch::Watch;

use std::sync::Arc;

use anyhow::{Result, ensure};
use quadpass::{Access, Shape};

use crate::files::{Alpha, Data, Origin};

/// GLSL's float types, by their number of channels less one.
const TYPES: [&str; 4] = ["float", "vec2", "vec3", "vec4"];

/// The declarations, with the inputs' values.
pub struct Job {
    pub declarations: Declarations,
    /// They are shared, since an input such as a mask serves one job after another.
    pub inputs: Vec<Arc<Data>>,
    /// The outputs' shape.
    pub shape: Shape,
}

impl Job {
    /// Refuses an input that must have the outputs' shape and has another.
    fn checked(self, source: &Source) -> Result<Self> {
        for (input, data) in self.declarations.inputs.iter().zip(&self.inputs) {
            let name = &input.name;
            // The library has the rule for a broadcast input.
            let may_differ = matches!(input.access(source), Access::Anywhere | Access::Broadcast);
            ensure!(
                may_differ || shape_of(data) == self.shape,
                "the input {name} is {} but the output is {} (width x height); only an input \
                 without a window, from --window or a pragma, may differ",
                size_text(shape_of(data)),
                size_text(self.shape)
            );
        }
        Ok(self)
    }

    /// What kind of thing an output is: the same as the input in its place, or else the first.
    pub fn origin(&self, output: usize, channels: usize) -> Origin {
        match self.inputs.get(output).or(self.inputs.first()) {
            Some(like) => origin_like(like, self.shape, channels),
            None => plain_array(channels),
        }
    }
}

/// What kind of thing a result of this size is, if it was computed from `like`.
pub fn origin_like(like: &Data, shape: Shape, channels: usize) -> Origin {
    match like.origin.clone() {
        Origin::Image(mut info) => {
            // With as many channels, a last one that was not alpha stays so.
            if channels != like.channels {
                let kind = like.alpha().unwrap_or(Alpha::Straight);
                info.alpha = channels.is_multiple_of(2).then_some(kind);
            }
            Origin::Image(info)
        }
        same if like.channels == channels && shape_of(like) == shape => same,
        Origin::Array { .. } => plain_array(channels),
    }
}

/// Rows and columns, with a third axis only for more than one channel.
fn plain_array(channels: usize) -> Origin {
    let rank = if channels == 1 { 2 } else { 3 };
    Origin::Array { rank }
}

pub fn shape_of(data: &Data) -> Shape {
    Shape::new(data.rows, data.cols)
}

/// A shape as `--size` takes it.
pub fn size_text(shape: Shape) -> String {
    format!("{}x{}", shape.cols, shape.rows)
}
