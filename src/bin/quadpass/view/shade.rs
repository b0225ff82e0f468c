//! From values to colours, on the GPU.

use std::ops::Range;

use quadpass::{Access, Array2, Context, Input, Interpolation, Kernel, Shape};

use super::scene::Layer;
use crate::files::{Alpha, Origin};

/// The user's choices of how values look.
pub struct Look {
    range: Option<[f32; 2]>,
    /// How many times the range has been halved.
    pub gain: i32,
    pub channel: Option<usize>,
    /// Whether images are in false colour and arrays grey, and not the other way round.
    pub swapped: bool,
}

impl Look {
    pub fn new(range: Option<[f32; 2]>) -> Self {
        Self {
            range,
            gain: 0,
            channel: None,
            swapped: false,
        }
    }

    /// The values shown as black and as white.
    pub fn range(&self, layer: &Layer<'_>) -> [f32; 2] {
        let [low, high] = self.range.unwrap_or(layer.range);
        [low, low + (high - low) * 0.5_f32.powi(self.gain)]
    }

    /// The channel to show alone, if the layer has it.
    pub fn channel(&self, layer: &Layer<'_>) -> Option<usize> {
        (self.channel).filter(|&channel| channel < layer.array.channels())
    }
}

/// The shading kernel for each number of channels, built when first needed.
#[derive(Default)]
pub struct Shader([Option<Kernel>; 4]);

impl Shader {
    /// The colours of some columns and rows of a layer, averaged down to `size` if that is smaller.
    pub fn colours(
        &mut self,
        gpu: &Context,
        layer: &Layer<'_>,
        look: &Look,
        [cols, rows]: [Range<usize>; 2],
        size: [usize; 2],
    ) -> quadpass::Result<Array2<[f32; 4]>> {
        let (cropped, shrunk);
        let mut array = layer.array;
        let seen = Shape::new(rows.len(), cols.len());
        if seen != array.shape() {
            cropped = array.crop((rows, cols))?;
            array = &cropped;
        }
        let shape = Shape::new(seen.rows.min(size[1]), seen.cols.min(size[0]));
        if shape != seen {
            shrunk = array.resize(shape, Interpolation::Area)?;
            array = &shrunk;
        }

        let channels = array.channels();
        let channel = look.channel(layer);
        let (is_array, alpha) = match &layer.origin {
            Origin::Image(info) => (false, info.alpha),
            Origin::Array { .. } => (true, None),
        };
        let kernel = match &mut self.0[channels - 1] {
            Some(kernel) => kernel,
            empty => empty.insert(build(gpu, channels)?),
        };
        let single = channels == 1 || channel.is_some();
        (kernel.bind("src", array))
            .set("range", look.range(layer))
            .set("channel", channel.map_or(-1, |channel| channel as i32))
            .set("last_channel", channels as i32 - 1)
            .set("has_alpha", alpha.is_some())
            .set("premultiplied", alpha == Some(Alpha::Premultiplied))
            .set("coloured", single && is_array != look.swapped)
            .run()
    }
}

fn build(gpu: &Context, channels: usize) -> quadpass::Result<Kernel> {
    Kernel::builder("shade", include_str!("../../../../glsl/view/shade.glsl"))
        .input("src", Input::new(Access::Point).channels(channels))
        .uniform::<[f32; 2]>("range")
        .uniform::<i32>("channel")
        .uniform::<i32>("last_channel")
        .uniform::<bool>("has_alpha")
        .uniform::<bool>("premultiplied")
        .uniform::<bool>("coloured")
        .build(gpu)
}
