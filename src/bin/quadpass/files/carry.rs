//! Decides which of an input's metadata an output keeps, and says what it loses.

use super::data::{Data, Depth, Notes, Origin};
use super::format::Format;
use super::metadata::{Encoding, Metadata, Position, Resolution, SRGB_GAMMA, Unit};

/// The file that is about to be written.
#[derive(Clone, Copy)]
pub struct Carrier {
    pub format: Format,
    pub depth: Depth,
    pub channels: usize,
    /// Whether its values are being encoded as sRGB.
    pub encode_srgb: bool,
}

impl Carrier {
    /// The input's profile, if the file can hold it and it still describes the values.
    pub fn icc_profile<'a>(self, data: &'a Data, notes: &mut Notes) -> Option<&'a [u8]> {
        let Origin::Image(info) = &data.origin else {
            return None;
        };
        let profile = info.icc_profile.as_deref()?;
        let (space, word) = if self.channels < 3 {
            (b"GRAY", "grey")
        } else {
            (b"RGB ", "RGB")
        };
        let reason = if !self.format.holds_icc_profile() {
            format!("{} has none", self.format)
        } else if profile.get(16..20) != Some(space) {
            format!("it is not for {word} images")
        } else if self.encode_srgb {
            "the values were encoded anew".into()
        } else {
            return Some(profile);
        };
        notes.push(format!("the ICC profile was dropped, as {reason}"));
        None
    }

    /// The metadata that the file can hold, and that is still true of the result.
    pub fn metadata(self, data: &Data, notes: &mut Notes) -> Metadata {
        let mut kept = data.metadata().cloned().unwrap_or_default();
        let others = std::mem::take(&mut kept.others);
        dropped(&others, "quadpass does not copy such metadata", notes);

        if kept.grid != (data.rows, data.cols) {
            let mut lost = Vec::new();
            lost.extend(kept.position.take().map(|_| "position"));
            lost.extend(kept.resolution.take().map(|_| "resolution"));
            dropped(&lost, "the result has another size", notes);
        }
        if self.encode_srgb {
            kept.code_points = None;
            // PNG's sRGB chunk would overrule other primaries, so with those it gets a gamma.
            kept.encoding = Some(match kept.chromaticities {
                Some(own) if !own.are_srgb() => Encoding::Gamma(SRGB_GAMMA),
                _ => Encoding::Srgb(0),
            });
        }
        self.fit(&mut kept, notes);
        kept
    }

    /// Takes out what the format has no place for.
    fn fit(self, kept: &mut Metadata, notes: &mut Notes) {
        let format = self.format;
        let mut lost = Vec::new();
        let position = kept.position.take_if(|position| match position {
            Position::Map(_) => format != Format::Tiff,
            Position::Window { .. } => format != Format::Exr,
        });
        lost.extend(position.map(|_| "position"));
        let resolution = kept
            .resolution
            .take_if(|resolution| !self.holds(*resolution));
        lost.extend(resolution.map(|_| "resolution"));
        let code_points = kept.code_points.take_if(|_| format != Format::Png);
        lost.extend(code_points.map(|_| "cICP colour space"));
        let chromaticities = kept.chromaticities.take_if(|own| match format {
            Format::Exr => false,
            // Their numbers have no sign, which the primaries of ACES need.
            Format::Png | Format::Tiff => own.0.iter().any(|&part| part < 0.0),
            _ => true,
        });
        lost.extend(
            chromaticities
                .filter(|own| !own.are_srgb())
                .map(|_| "chromaticities"),
        );

        // Readers take OpenEXR as linear and other images as sRGB, so those need no stating.
        let encoding = kept
            .encoding
            .take_if(|encoding| format != Format::Png || *encoding == Encoding::Linear);
        match encoding {
            Some(encoding) if format == Format::Exr && encoding.is_linear() => {}
            Some(Encoding::Gamma(_)) if !self.encode_srgb => lost.push("gamma"),
            Some(Encoding::Srgb(_)) if format == Format::Exr => lost.push("sRGB encoding"),
            _ => {}
        }
        dropped(&lost, &format!("{format} has no place for that"), notes);

        if encoding.is_some_and(Encoding::is_linear) && self.depth != Depth::F32 {
            notes.push(
                "the input is linear light, and was written unchanged, so it will look dark; \
                 --encode-srgb encodes it for display"
                    .into(),
            );
        }
        if kept.nodata.take_if(|_| format != Format::Tiff).is_some() {
            let fate = if self.depth == Depth::F32 {
                "is written as NaN"
            } else {
                "is no longer marked"
            };
            notes.push(format!(
                "{format} has no nodata value, so any nodata {fate}"
            ));
        }
    }

    fn holds(self, resolution: Resolution) -> bool {
        let has_unit = resolution.unit != Unit::Unknown;
        match self.format {
            Format::Tiff => true,
            Format::Png => resolution.whole_per_metre().is_some(),
            Format::Bmp => has_unit && resolution.whole_per_metre().is_some(),
            Format::Jpeg => resolution.whole_per_unit().is_some(),
            // Without a unit, it holds the shape of a pixel but not its size.
            Format::Exr => has_unit || resolution.across == 1.0,
            _ => false,
        }
    }
}

/// Notes the loss of `names`, if there are any.
fn dropped(names: &[&str], reason: &str, notes: &mut Notes) {
    let list = match names {
        [] => return,
        [only] => (*only).to_owned(),
        [most @ .., last] => format!("{} and {last}", most.join(", ")),
    };
    notes.push(format!("dropped the input's {list}, as {reason}"));
}
