//! `quadpass sobel`: the gradient of images and arrays.

use std::f32::consts::PI;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use quadpass::{Context, SobelOptions, SobelOutput, Stream};

use crate::batch::{BatchArgs, Filter, Work};
use crate::border::BorderArgs;
use crate::clipping::{self, Levels};
use crate::files::{Data, Depth, Notes, Origin, Output, Samples};
use crate::globals::Globals;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Quantity {
    /// The length of the gradient
    Magnitude,
    /// Positive where values rise to the right
    Dx,
    /// Positive where values rise downward
    Dy,
    /// atan2(dy, dx), in radians
    Direction,
}

/// Find edges with the Sobel operator
#[derive(clap::Args)]
#[command(after_help = "\
In an integer image, dx, dy and direction have zero at mid-grey.
A stream of PNM or .npy frames goes through frame by frame, if the output is PNM or .npy too.

Examples:
  quadpass sobel photo.jpg -o edges.png --gray --normalize
  quadpass sobel terrain.tif -o slope.npy --output dx --border reflect
  quadpass sobel scans/*.tif --out-dir edges --format png")]
pub struct Args {
    /// What to compute; the file to write is -o
    #[arg(
        long,
        value_name = "WHAT",
        ignore_case = true,
        default_value = "magnitude"
    )]
    output: Quantity,

    /// Take the gradient of the Rec. 709 luma, not of each colour
    #[arg(long, alias = "grey")]
    gray: bool,

    /// Scale the result so that its largest value just fits, for viewing; each frame by itself
    #[arg(long, alias = "normalise")]
    normalize: bool,

    #[command(flatten)]
    border: BorderArgs,

    #[command(flatten)]
    files: BatchArgs,
}

impl Args {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        let output = match self.output {
            Quantity::Magnitude => SobelOutput::Magnitude,
            Quantity::Dx => SobelOutput::Dx,
            Quantity::Dy => SobelOutput::Dy,
            Quantity::Direction => SobelOutput::Direction,
        };
        let options = SobelOptions::new(output)
            .border(self.border.border()?)
            .gray(self.gray);
        let sobel = Sobel {
            args: &self,
            options,
        };
        self.files.run(globals, &sobel)
    }
}

struct Sobel<'a> {
    args: &'a Args,
    options: SobelOptions,
}

impl Filter for Sobel<'_> {
    const VERB: &'static str = "take the gradient of";

    fn blank(&self, input: &Data, output: &Output) -> Result<Data> {
        ensure!(
            input.origin != Origin::Array { rank: 1 },
            "it is a 1-D array, and Sobel needs rows and columns"
        );
        if !self.args.gray {
            return output.blank(input, input.channels);
        }
        let mut result = output.blank(input, 1 + usize::from(input.alpha().is_some()))?;
        if let Origin::Array { rank } = &mut result.origin {
            *rank = 2;
        }
        Ok(result)
    }

    fn apply(&self, work: Work<'_>, result: &mut Data) -> Result<Notes> {
        let Work {
            gpu, input, output, ..
        } = work;
        let quantity = self.args.output;
        let normalize = self.args.normalize;
        let has_alpha = input.alpha().is_some();
        let colors = result.channels - usize::from(has_alpha);
        let options = self.options.clone().keep_alpha(has_alpha);
        // The file's depth sets the levels, even where the host is left to round them.
        let depth = output.target(input).depth;

        let mut notes = Notes::new();
        let rgb = if self.args.gray {
            input.without_extra_band()?
        } else {
            None
        };
        if rgb.is_some() {
            notes.push(format!(
                "{}: --gray left out the fourth band",
                output.name()
            ));
        }
        let input = rgb.as_ref().unwrap_or(input);

        // The size of result that is to become white, if the result is to be scaled.
        let peak = match quantity {
            Quantity::Direction => (normalize || depth != Depth::F32).then_some(PI),
            _ if normalize => Some(peak(gpu, input, result, colors, &options)?),
            _ => None,
        };
        // Mid-grey is a whole level, 128 of 255, so that no result lies halfway between two.
        let offset = match depth.white() {
            Some(white) if quantity != Quantity::Magnitude => (white + 1.0) / 2.0 / white,
            _ => 0.0,
        };
        let scale = peak.map_or(1.0, |peak| (1.0 - offset) / peak);
        let mut levels = [Levels::UNCHANGED; 4];
        levels[..colors].fill(Levels { scale, offset });

        let delivered = result.samples.depth();
        let may_clip =
            delivered != Depth::F32 && (peak.is_none() || input.samples.depth() == Depth::F32);
        let mut stream = Stream::new(gpu).measure_range(work.says_clipping && may_clip);
        if levels[0] != Levels::UNCHANGED {
            stream = stream.rescale(levels.map(|l| l.scale), levels.map(|l| l.offset));
        }
        let summary = stream.sobel(input.view()?, result.view_mut()?, &options)?;
        let remedy = match peak {
            None => "--normalize makes them fit",
            Some(_) => clipping::WRITE_FLOATS,
        };
        notes.extend(clipping::note(&summary, &levels, delivered, output, remedy));
        Ok(notes)
    }
}

/// The largest finite size of the gradient in the first `colors` channels, or 1 if it is flat.
/// `scratch` has the result's size, and is overwritten.
fn peak(
    gpu: &Context,
    input: &Data,
    scratch: &mut Data,
    colors: usize,
    options: &SobelOptions,
) -> Result<f32> {
    let largest = |a: f32, b: f32| a.max(b.abs());
    let stream = Stream::new(gpu).measure_range(true);
    let summary = stream.sobel(input.view()?, scratch.view_mut()?, options)?;
    let ends = summary.ranges[..colors].as_flattened();
    let peak = if ends.iter().all(|end| end.is_finite()) {
        ends.iter().copied().fold(0.0, largest)
    } else {
        // A NaN or an infinity hides the rest of the range, so the host looks at every value.
        let count = scratch.samples.len();
        let samples = Samples::zeros(Depth::F32, count as u64)?;
        let mut floats = Data::image(input.rows, input.cols, scratch.channels, samples);
        Stream::new(gpu).sobel(input.view()?, floats.view_mut()?, options)?;
        (0..count)
            .filter(|index| index % floats.channels < colors)
            .map(|index| floats.samples.value(index))
            .filter(|value| value.is_finite())
            .fold(0.0, largest)
    };
    Ok(if peak.is_normal() { peak } else { 1.0 })
}
