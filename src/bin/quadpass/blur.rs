//! `quadpass blur`: a Gaussian blur of images and arrays.

use std::process::ExitCode;

use anyhow::{Result, bail};
use quadpass::{BlurMethod, BlurOptions, Border, Stream};

use crate::batch::{BatchArgs, Filter, Work};
use crate::border::BorderArgs;
use crate::clipping::{self, Levels};
use crate::files::{Alpha, Data, Depth, Encoding, Notes, Origin, Output, UsageError};
use crate::globals::Globals;
use crate::number;

/// Blur images or arrays with a Gaussian
#[derive(clap::Args)]
#[command(after_help = "\
A stream of PNM or .npy frames goes through frame by frame, if the output is PNM or .npy too.

Examples:
  quadpass blur photo.jpg -o soft.png --sigma 2
  quadpass blur field.npy -o smooth.npy --sigma-x 8 --sigma-y 0.5 --border wrap
  quadpass blur photos/*.jpg --out-dir soft --sigma 4 --linear-light
  cat photo.png | quadpass blur - -o - --format ppm --sigma 2 > soft.ppm")]
pub struct Args {
    /// The standard deviation, in pixels
    #[arg(long, value_name = "S", allow_hyphen_values = true, value_parser = sigma)]
    #[arg(required_unless_present_all = ["sigma_x", "sigma_y"])]
    sigma: Option<f64>,

    /// The standard deviation across, in place of --sigma
    #[arg(long, value_name = "S", allow_hyphen_values = true, value_parser = number::not_negative)]
    sigma_x: Option<f64>,

    /// The standard deviation down, in place of --sigma
    #[arg(long, value_name = "S", allow_hyphen_values = true, value_parser = number::not_negative)]
    sigma_y: Option<f64>,

    /// How far the weights reach, in pixels [default: 4 sigma, rounded]
    #[arg(long, value_name = "R", allow_hyphen_values = true, value_parser = number::not_negative)]
    radius: Option<f64>,

    #[command(flatten)]
    border: BorderArgs,

    /// Approximate with 17 taps spread over the radius, which is 4.24 sigma unless given
    #[arg(long, conflicts_with = "downsample")]
    fixed_taps: bool,

    /// Approximate by shrinking N times, blurring and enlarging
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    downsample: Option<usize>,

    /// Decode sRGB before the blur and encode it after
    #[arg(long)]
    linear_light: bool,

    #[command(flatten)]
    files: BatchArgs,
}

/// `2,5` is two and a half to some and two sigmas to others, so it is neither.
fn sigma(text: &str) -> Result<f64, String> {
    if text.contains([',', 'x']) {
        return Err("give one number with a decimal point, or --sigma-x and --sigma-y".into());
    }
    number::not_negative(text)
}

impl Args {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        let blur = Blur {
            args: &self,
            border: self.border.border()?,
        };
        blur.options(false)
            .validate()
            .map_err(|error| UsageError(error.to_string()))?;
        self.files.run(globals, &blur)
    }
}

struct Blur<'a> {
    args: &'a Args,
    border: Border,
}

impl Blur<'_> {
    /// A 1-D array is held as one row, but has no second axis for a border to leak in along.
    fn options(&self, one_axis: bool) -> BlurOptions {
        let args = self.args;
        let [across, down] =
            [args.sigma_x, args.sigma_y].map(|own| own.or(args.sigma).unwrap_or(0.0));
        let options = BlurOptions::sigma_xy(across, if one_axis { 0.0 } else { down })
            .border(self.border)
            .linear_light(args.linear_light)
            .method(match args.downsample {
                Some(factor) => BlurMethod::Downsample(factor),
                None if args.fixed_taps => BlurMethod::FixedTaps,
                None => BlurMethod::Exact,
            });
        match args.radius {
            Some(radius) => options.radius(radius),
            None => options,
        }
    }

    /// An average of values in 0..1 stays there, but premultiplied colour may exceed its alpha.
    fn may_leave_range(&self, input: &Data) -> bool {
        input.samples.depth() == Depth::F32
            || input.alpha() == Some(Alpha::Premultiplied)
            || matches!(self.border, Border::Constant(value) if !(0.0..=1.0).contains(&value))
    }
}

impl Filter for Blur<'_> {
    const VERB: &'static str = "blur";

    fn blank(&self, input: &Data, output: &Output) -> Result<Data> {
        output.blank(input, input.channels)
    }

    fn apply(&self, work: Work<'_>, result: &mut Data) -> Result<Notes> {
        let input = work.input;
        let mut options = self.options(input.origin == Origin::Array { rank: 1 });
        if let Some((from, to)) = input.alpha().zip(result.alpha()) {
            options = options.alpha(from.into(), to.into());
        }
        let mut notes = Notes::new();
        let encoding = input.metadata().and_then(|metadata| metadata.encoding);
        match encoding.filter(|_| self.args.linear_light) {
            Some(encoding) if encoding.is_linear() => {
                options = options.linear_light(false);
                notes.push(format!(
                    "{}: the input is linear light already, so --linear-light changed nothing",
                    work.output.name()
                ));
            }
            Some(encoding @ Encoding::Gamma(gamma)) if !encoding.is_like_srgb() => {
                bail!("--linear-light decodes sRGB, but the file declares a gamma of {gamma}");
            }
            _ => {}
        }
        let depth = result.samples.depth();
        let may_clip = depth != Depth::F32 && self.may_leave_range(input);
        let stream = Stream::new(work.gpu).measure_range(work.says_clipping && may_clip);
        let summary = stream.blur(input.view()?, result.view_mut()?, &options)?;
        let levels = [Levels::UNCHANGED; 4];
        let remedy = clipping::WRITE_FLOATS;
        notes.extend(clipping::note(
            &summary,
            &levels,
            depth,
            work.output,
            remedy,
        ));
        Ok(notes)
    }
}
