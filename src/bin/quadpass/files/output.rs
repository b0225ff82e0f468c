//! Settles the output format before the work, and encodes the result after it.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use super::carry::Carrier;
use super::convert::Form;
use super::data::{Alpha, Data, Depth, Notes, Origin, Samples};
use super::destination::Destination;
use super::format::Format;
use super::images::Picture;
use super::usage::UsageError;
use super::{convert, destination, images, nodata, npy, text};

const DEFAULT_QUALITY: u8 = 90;
const HEADING: &str = "Writing";

/// The flags that shape an output file.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub struct WriteOptions {
    /// Output format [default: from the output's extension]
    #[arg(long, help_heading = HEADING, ignore_case = true)]
    pub format: Option<Format>,

    /// Bits per sample in an output image; 32 is float [default: the input's, or the nearest]
    #[arg(long, help_heading = HEADING, value_name = "BITS")]
    pub depth: Option<Depth>,

    /// JPEG quality, from 1 to 100 [default: 90]
    #[arg(long, help_heading = HEADING, value_parser = clap::value_parser!(u8).range(1..=100))]
    pub quality: Option<u8>,

    /// Take the result as linear light, as OpenEXR holds it, and encode it as sRGB for display
    #[arg(long, help_heading = HEADING)]
    pub encode_srgb: bool,
}

/// The form in which the GPU should deliver a result, so that the host converts nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub depth: Depth,
    /// The kind of alpha to produce, or `None` if the input has no alpha.
    pub alpha: Option<Alpha>,
    /// The origin to give the result: the input's, with that kind of alpha.
    pub origin: Origin,
}

/// A destination with its format. Nothing is opened until [`Output::write`].
#[derive(Clone, Debug)]
pub struct Output {
    path: PathBuf,
    format: Format,
    depth: Option<Depth>,
    quality: u8,
    encode_srgb: bool,
}

impl Output {
    /// Takes the format from `--format`, or else from the extension. `-` is standard output.
    pub fn new(path: &Path, options: &WriteOptions) -> Result<Self, UsageError> {
        let refuse = |why| Err(UsageError(format!("cannot write {}: {why}", name(path))));
        let Some(format) = options.format.or_else(|| Format::of_path(path)) else {
            let known: Vec<_> = Format::value_variants()
                .iter()
                .map(|f| f.extension())
                .collect();
            let known = known.join(", ");
            return refuse(match path.extension() {
                Some(other) => format!("the extension .{} is not one of {known}", other.display()),
                None => format!("no extension says which format; give --format, one of {known}"),
            });
        };
        let (shallowest, deepest) = format.depths();
        if let Some(depth) = options
            .depth
            .filter(|d| !(shallowest..=deepest).contains(d))
        {
            return refuse(format!(
                "{format} cannot hold {depth} samples; leave out --depth, or write .tif"
            ));
        }
        if options.quality.is_some() && format != Format::Jpeg {
            return refuse(format!(
                "--quality is for JPEG; {format} is written without loss"
            ));
        }
        if options.encode_srgb && format == Format::Exr {
            return refuse(format!(
                "{format} holds linear light; leave out --encode-srgb"
            ));
        }
        if path == Path::new("-") && !format.is_text() && io::stdout().is_terminal() {
            return refuse(format!("it is a terminal, and {format} is not text"));
        }
        let quality = options.quality.unwrap_or(DEFAULT_QUALITY);
        Ok(Self {
            path: path.to_owned(),
            format,
            depth: options.depth,
            quality,
            encode_srgb: options.encode_srgb,
        })
    }

    /// Standard output, as space-separated text unless `--format` says otherwise.
    pub fn printed(options: &WriteOptions) -> Result<Self, UsageError> {
        let format = options.format.or(Some(Format::Txt));
        Self::new(Path::new("-"), &WriteOptions { format, ..*options })
    }

    /// As [`Output::new`], except that `-` is [printed](Output::printed) and so needs no `--format`.
    pub fn file_or_printed(path: &Path, options: &WriteOptions) -> Result<Self, UsageError> {
        match path == Path::new("-") {
            true => Self::printed(options),
            false => Self::new(path, options),
        }
    }

    /// Says how a result computed from `input` should leave the GPU.
    pub fn target(&self, input: &Data) -> Target {
        let (shallowest, deepest) = self.format.depths();
        let depth = self
            .depth
            .unwrap_or(input.source_depth().clamp(shallowest, deepest));
        let alpha = input.alpha().map(|_| self.format.alpha());
        let mut origin = input.origin.clone();
        if let Origin::Image(info) = &mut origin {
            info.alpha = alpha;
        }
        Target {
            depth,
            alpha,
            origin,
        }
    }

    /// Fails now if a result of this size could not be written there later.
    pub fn check(&self, rows: usize, cols: usize, channels: usize) -> Result<()> {
        self.check_size(rows, cols, channels)
            .and_then(|()| destination::check(&self.path))
            .with_context(|| self.failure())
    }

    /// Checks the destination, and returns zeros of `input`'s size in the form of [`Output::target`].
    ///
    /// They are floats instead where the host has work to do before it can round them.
    pub fn blank(&self, input: &Data, channels: usize) -> Result<Data> {
        let (rows, cols) = (input.rows, input.cols);
        self.check(rows, cols, channels)?;
        let Target {
            mut depth, origin, ..
        } = self.target(input);
        let has_nodata = input
            .metadata()
            .is_some_and(|metadata| metadata.nodata.is_some());
        let must_keep_nan =
            has_nodata && self.format == Format::Tiff && input.samples.depth() == Depth::F32;
        if self.encode_srgb || must_keep_nan {
            depth = Depth::F32;
        }
        let samples = Samples::zeros(depth, rows as u64 * cols as u64 * channels as u64)?;
        Ok(Data {
            rows,
            cols,
            channels,
            samples,
            origin,
        })
    }

    /// The file's name, for messages.
    pub fn name(&self) -> String {
        name(&self.path)
    }

    /// Whether its format lets one result follow another, as frames.
    pub fn holds_frames(&self) -> bool {
        use Format::{Npy, Pam, Pgm, Pnm, Ppm};
        matches!(self.format, Pgm | Ppm | Pnm | Pam | Npy)
    }

    /// Whether its format can store a float as it is.
    pub fn holds_floats(&self) -> bool {
        self.format.depths().1 == Depth::F32
    }

    /// Whether its format is text, which holds one channel.
    pub fn is_text(&self) -> bool {
        self.format.is_text()
    }

    /// Whether its format is one of images that can have alpha beside their colours.
    pub fn holds_alpha(&self) -> bool {
        self.format.is_image() && self.format.stored_channels(4) == 4
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn failure(&self) -> String {
        format!("cannot write {}", name(&self.path))
    }

    fn check_size(&self, rows: usize, cols: usize, channels: usize) -> Result<()> {
        let format = self.format;
        ensure!(
            channels == 1 || !format.is_text(),
            "{format} holds one channel, but the result has {channels}; write .npy instead"
        );
        ensure!(
            rows.min(cols) > 0 || matches!(format, Format::Npy | Format::Mtx),
            "{format} cannot hold an empty result of {rows} rows by {cols} columns; \
             write .npy instead"
        );
        if let Some(max) = format.max_side() {
            ensure!(
                rows.max(cols) <= max,
                "{format} holds at most {max} pixels a side, but the result is {cols} wide \
                 and {rows} high; write .png or .tif instead"
            );
        }
        Ok(())
    }

    pub(super) fn encode(
        &self,
        data: &Data,
        to: &mut Destination,
        notes: &mut Notes,
    ) -> Result<()> {
        let (rows, cols, format) = (data.rows, data.cols, self.format);
        ensure!(
            (1..=4).contains(&data.channels) && data.samples.len() == rows * cols * data.channels,
            "{} values do not make {rows} rows by {cols} columns of {} channels",
            data.samples.len(),
            data.channels
        );
        self.check_size(rows, cols, data.channels)?;

        let Target { depth, alpha, .. } = self.target(data);
        let channels = format.stored_channels(data.channels);
        if self.depth.is_none() && depth < data.source_depth() {
            let source = data.source_depth();
            notes.push(format!(
                "{source} samples were reduced to {depth}, the most in {format}"
            ));
        }
        self.note_channels(data, channels, notes);
        let encode_srgb = self.encode_srgb;
        let carrier = Carrier {
            format,
            depth,
            channels,
            encode_srgb,
        };
        let icc_profile = carrier.icc_profile(data, notes);
        let metadata = carrier.metadata(data, notes);

        let marks_nan = metadata.nodata.is_some();
        let becomes_alpha = format.is_image() && !self.keeps_bands(data);
        let ends_in_alpha = channels.is_multiple_of(2) && (alpha.is_some() || becomes_alpha);
        let form = Form {
            ends_in_alpha,
            depth,
            channels,
            alpha,
            encode_srgb,
            marks_nan,
        };
        let mut samples = convert::fit(data, form, notes)?;
        let is_alpha = |index| ends_in_alpha && index % channels == channels - 1;
        let nodata = match metadata.nodata {
            Some(value) => nodata::mark(&data.samples, &mut samples, value, is_alpha, notes)?,
            None => None,
        };

        let seeks = matches!(format, Format::Tiff | Format::Exr | Format::Bmp);
        to.append(seeks, |writer| {
            if format.is_image() {
                let picture = Picture {
                    rows,
                    cols,
                    channels,
                    samples: &samples,
                    has_alpha: ends_in_alpha,
                    icc_profile,
                    metadata: &metadata,
                    nodata,
                };
                return images::write(writer, format, &picture, self.quality);
            }
            let values = bytemuck::cast_slice(samples.bytes());
            let shape = shape(data);
            match (format, shape.as_slice()) {
                (Format::Npy, _) => npy::write(writer, &shape, values),
                (_, &[length]) => text::write(writer, format, length, 1, values),
                _ => text::write(writer, format, rows, cols, values),
            }
        })
    }

    fn note_channels(&self, data: &Data, stored: usize, notes: &mut Notes) {
        let format = self.format;
        if data.channels >= 3 && stored < 3 {
            notes.push(format!("colour was reduced to grey, as {format} has none"));
        }
        if format.is_image() && data.channels.is_multiple_of(2) && !self.keeps_bands(data) {
            match (data.alpha(), stored.is_multiple_of(2)) {
                (Some(_), true) => {}
                (Some(_), false) => notes.push(format!("alpha was dropped, as {format} has none")),
                (None, true) => notes.push("the last channel was written as alpha".into()),
                (None, false) => {
                    notes.push(format!(
                        "the last channel was dropped, as {format} has no alpha"
                    ));
                }
            }
        }
    }

    /// Whether a last channel that is not alpha is written as such. Only TIFF can say so.
    ///
    /// An array says nothing either way, and its last of 2 or 4 channels becomes alpha.
    fn keeps_bands(&self, data: &Data) -> bool {
        self.format == Format::Tiff
            && matches!(data.origin, Origin::Image(_))
            && data.alpha().is_none()
    }
}

/// The shape that NumPy would give `data`.
fn shape(data: &Data) -> Vec<usize> {
    let Data {
        rows,
        cols,
        channels,
        ..
    } = *data;
    match (&data.origin, channels) {
        (Origin::Array { rank: 0 }, 1) if rows * cols == 1 => vec![],
        (Origin::Array { rank: 1 }, 1) if rows == 1 || cols == 1 => vec![rows * cols],
        (Origin::Array { rank: 3 }, _) | (_, 2..) => vec![rows, cols, channels],
        _ => vec![rows, cols],
    }
}

fn name(path: &Path) -> String {
    if path == Path::new("-") {
        "standard output".to_owned()
    } else {
        path.display().to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{decode, encode};
    use super::*;

    fn output(path: &str, depth: Option<Depth>, quality: Option<u8>) -> Result<Output, UsageError> {
        Output::new(
            Path::new(path),
            &WriteOptions {
                format: None,
                depth,
                quality,
                encode_srgb: false,
            },
        )
    }

    #[test]
    fn impossible_requests_are_usage_errors() {
        for (path, depth, quality, cause) in [
            ("a.gif", None, None, "extension .gif"),
            ("-", None, None, "--format"),
            ("a.jpg", Some(Depth::U16), None, "cannot hold 16-bit"),
            ("a.npy", Some(Depth::U8), None, "cannot hold 8-bit"),
            ("a.png", None, Some(80), "--quality"),
        ] {
            assert!(
                output(path, depth, quality).unwrap_err().0.contains(cause),
                "{path}"
            );
        }
    }

    #[test]
    fn the_target_keeps_the_depth_where_it_can() {
        let input = Data::image(1, 1, 2, Samples::U16(vec![1, 2]));
        for (path, asked, depth, alpha) in [
            ("a.PNG", None, Depth::U16, Alpha::Straight),
            ("a.JPeG", None, Depth::U8, Alpha::Straight),
            ("a.exr", None, Depth::F32, Alpha::Premultiplied),
            ("a.npy", None, Depth::F32, Alpha::Straight),
            ("a.tiff", Some(Depth::F32), Depth::F32, Alpha::Straight),
        ] {
            let target = output(path, asked, None).unwrap().target(&input);
            assert_eq!((target.depth, target.alpha), (depth, Some(alpha)), "{path}");
        }
    }

    #[test]
    fn sizes_that_a_format_cannot_hold_are_refused() {
        for (path, rows, channels, cause) in [
            ("a.csv", 1, 3, "one channel"),
            ("a.png", 0, 1, "empty"),
            ("a.jpg", 70_000, 3, "65500"),
        ] {
            let error = output(path, None, None)
                .unwrap()
                .check(rows, 1, channels)
                .unwrap_err();
            assert!(format!("{error:#}").contains(cause), "{error:#}");
        }
    }

    #[test]
    fn every_loss_is_noted() {
        let mut data = Data::image(1, 1, 4, Samples::U16(vec![0, 65535, 0, 100]));
        let Origin::Image(info) = &mut data.origin else {
            unreachable!()
        };
        info.icc_profile = Some(vec![0; 128]);
        let notes = encode(&data, "jpg").1.join("\n");
        for loss in ["reduced to 8-bit", "alpha was dropped", "not for RGB"] {
            assert!(notes.contains(loss), "{notes}");
        }
        let (bytes, notes) = encode(&data, "pgm");
        assert!(notes[0].contains("reduced to grey"));
        assert_eq!(decode(bytes).0.samples, Samples::U16(vec![46871]));
    }
}
