//! What the bands of a TIFF are, and how palette indices, inks and YCbCr become RGB.

use anyhow::{Result, bail, ensure};
use tiff::tags::Tag;

use super::compression::Compression;
use super::directory::Directory;
use super::layout::{Layout, NumberKind};
use crate::files::data::{Alpha, Depth, Notes, Samples};

/// Which inks a separated image has. 1 is CMYK.
const INK_SET: Tag = Tag::Unknown(332);

/// The photometric interpretation: what the first bands are. Any others are extras.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Model {
    WhiteIsZero,
    BlackIsZero,
    Rgb,
    Palette,
    Cmyk,
    YCbCr,
}

impl Model {
    pub fn of(directory: &mut Directory, layout: &Layout) -> Result<Self> {
        let model = match directory.required::<u16>(Tag::PhotometricInterpretation)? {
            0 => Self::WhiteIsZero,
            1 => Self::BlackIsZero,
            2 => Self::Rgb,
            3 => Self::Palette,
            5 => Self::Cmyk,
            6 => Self::YCbCr,
            8..=10 => bail!("a TIFF in Lab cannot be read; save it as RGB"),
            code => {
                bail!("a TIFF of photometric interpretation {code} cannot be read; save it as RGB")
            }
        };
        ensure!(
            layout.bands >= model.bands(),
            "it has too few bands for its kind of colour"
        );
        let is_unsigned = layout.kind == NumberKind::Unsigned;
        let is_fraction = is_unsigned && layout.bits <= 16;
        match model {
            Self::Palette => ensure!(
                is_fraction && layout.bands == 1,
                "a TIFF with this kind of palette cannot be read; save it as RGB"
            ),
            Self::Cmyk => ensure!(
                (is_fraction || layout.kind == NumberKind::Float)
                    && directory.number(INK_SET)?.unwrap_or(1_u16) == 1,
                "its inks are not CMYK from 0 to 1; save it as RGB"
            ),
            Self::YCbCr => ensure!(
                matches!(layout.compression, Compression::Jpeg { .. })
                    && is_unsigned
                    && layout.bits == 8,
                "a YCbCr TIFF can be read only if it is compressed as 8-bit JPEG; save it as RGB"
            ),
            _ => {}
        }
        Ok(model)
    }

    fn bands(self) -> usize {
        match self {
            Self::WhiteIsZero | Self::BlackIsZero | Self::Palette => 1,
            Self::Rgb | Self::YCbCr => 3,
            Self::Cmyk => 4,
        }
    }

    /// How many bands to read, and the kind of alpha that the last of them is.
    pub fn channels(
        self,
        directory: &mut Directory,
        bands: usize,
        notes: &mut Notes,
    ) -> Result<(usize, Option<Alpha>)> {
        // The tag describes the last bands: of five bands with two extras, band 3 is extra 0.
        let extras = directory.numbers::<u16>(Tag::ExtraSamples)?;
        let alpha_in = |band: usize| {
            let Some(extra) = (band + extras.len()).checked_sub(bands) else {
                // Old writers give RGBA no such tag.
                return (self == Self::Rgb && band == 3).then_some(Alpha::Straight);
            };
            match extras.get(extra) {
                Some(1) => Some(Alpha::Premultiplied),
                Some(2) => Some(Alpha::Straight),
                _ => None,
            }
        };
        let has_alpha = (self.bands()..bands).any(|band| alpha_in(band).is_some());
        let channels = match self {
            Self::Cmyk if has_alpha => {
                bail!("a TIFF in CMYK with alpha cannot be read; save it as RGB")
            }
            Self::Cmyk | Self::YCbCr => self.bands(),
            _ if bands <= 4 => bands,
            Self::Rgb => 3 + usize::from(alpha_in(3).is_some()),
            _ => bail!("it has {bands} channels, but an image may have 4"),
        };
        if channels < bands {
            notes.push(format!(
                "channels beyond colour and alpha were left out: {} of {bands}",
                bands - channels
            ));
        }
        let alpha = alpha_in(channels - 1)
            .filter(|_| channels.is_multiple_of(2) && channels > self.bands());
        if alpha.is_none() && (self.bands()..channels).any(|band| alpha_in(band).is_some()) {
            notes.push(
                "its alpha is not the last of 2 or 4 channels, so it was read like any other"
                    .into(),
            );
        }
        Ok((channels, alpha))
    }
}

/// Looks up `indices`, which span 0 to 1, in a palette of all reds, all greens, all blues.
///
/// Returns the depth of the palette too. The colours are floats if the indices are, to keep NaN.
pub fn look_up(indices: &Samples, palette: &[u16]) -> Result<(Samples, Depth)> {
    let colors = palette.len() / 3;
    // Writers widen an 8-bit colour by repeating its byte, or by adding a zero byte.
    let widened = |factor| palette.iter().all(|value| value % factor == 0);
    let (depth, white) = match (widened(257), widened(256)) {
        (true, _) => (Depth::U8, 65535.0),
        (_, true) => (Depth::U8, 65280.0),
        _ => (Depth::U16, 65535.0),
    };
    let held = if indices.depth() == Depth::F32 {
        Depth::F32
    } else {
        depth
    };
    let mut rgb = Samples::zeros(held, 3 * indices.len() as u64)?;
    for pixel in 0..indices.len() {
        let index = (indices.value(pixel) * (colors - 1) as f32).round();
        for (channel, levels) in palette.chunks_exact(colors).enumerate() {
            let level = if index.is_nan() {
                index
            } else {
                levels[index as usize].into()
            };
            rgb.set(3 * pixel + channel, level / white);
        }
    }
    Ok((rgb, depth))
}

pub fn cmyk_to_rgb(inks: &Samples) -> Result<Samples> {
    let pixels = inks.len() / 4;
    let mut rgb = Samples::zeros(inks.depth(), 3 * pixels as u64)?;
    for pixel in 0..pixels {
        let light = |ink| 1.0 - inks.value(4 * pixel + ink);
        (0..3).for_each(|channel| rgb.set(3 * pixel + channel, light(channel) * light(3)));
    }
    Ok(rgb)
}

/// JPEG's full-range Rec. 601.
pub fn ycbcr_to_rgb(samples: &mut [u8]) {
    for pixel in samples.as_chunks_mut::<3>().0 {
        let [y, cb, cr] = pixel.map(f32::from);
        let (cb, cr) = (cb - 128.0, cr - 128.0);
        let rgb = [
            y + 1.402 * cr,
            y - 0.344_136 * cb - 0.714_136 * cr,
            y + 1.772 * cb,
        ];
        *pixel = rgb.map(|value| value.round() as u8);
    }
}
