//! Turns a TIFF's palette indices, inks or YCbCr into RGB.

use std::io::{Cursor, Read, Seek};

use anyhow::{Context, Result, ensure};
use tiff::ColorType;
use tiff::tags::{PhotometricInterpretation, Tag};

use super::decoder::{Decoder, open, tag};
use crate::files::data::{Data, Depth, Samples};
use crate::files::limits;

/// Returns the image's palette, if it has one, and a decoder that gives the indices as grey.
///
/// The crate refuses palettes, so it is given a copy of the file that is marked as grey.
pub fn take_palette(mut decoder: Decoder, length: u64) -> Result<(Decoder, Option<Vec<u16>>)> {
    let palette_code = PhotometricInterpretation::RGBPalette.to_u16();
    if tag(&mut decoder, Tag::PhotometricInterpretation)? != Some(palette_code) {
        return Ok((decoder, None));
    }
    let palette = decoder.get_tag_u16_vec(Tag::ColorMap)?;
    let directory = decoder.ifd_pointer().context("it has no directory")?.0;
    let mut bytes = limits::zeros::<u8>(length)?;
    decoder.inner().rewind()?;
    decoder.inner().read_exact(&mut bytes)?;

    let word = if bytes[0] == b'M' {
        u16::to_be_bytes
    } else {
        u16::to_le_bytes
    };
    // After their count come the entries: tag, type, count and value.
    let (first, entry_size, value_at) = if bytes[2..4] == word(43) {
        (8, 20, 12)
    } else {
        (2, 12, 8)
    };
    let entries = bytes
        .get_mut(directory as usize + first..)
        .unwrap_or_default();
    let entry = entries
        .chunks_exact_mut(entry_size)
        .find(|entry| entry[..2] == word(Tag::PhotometricInterpretation.to_u16()))
        .context("its directory is damaged")?;
    let grey_code = PhotometricInterpretation::BlackIsZero.to_u16();
    entry[value_at..value_at + 2].copy_from_slice(&word(grey_code));

    let mut decoder = open(Box::new(Cursor::new(bytes)))?;
    ensure!(
        matches!(decoder.colortype()?, ColorType::Gray(bits @ 1..=16) if palette.len() == 3 << bits),
        "a TIFF with this kind of palette cannot be read; save it as RGB"
    );
    Ok((decoder, Some(palette)))
}

/// Looks up `indices`, which span 0 to 1, in a palette of all reds, all greens, all blues.
pub fn look_up(indices: &Data, palette: &[u16]) -> Result<Data> {
    let (pixels, colors) = (indices.rows * indices.cols, palette.len() / 3);
    // Writers widen an 8-bit colour by repeating its byte, or by adding a zero byte.
    let widened = |factor| palette.iter().all(|value| value % factor == 0);
    let (depth, white) = match (widened(257), widened(256)) {
        (true, _) => (Depth::U8, 65535.0),
        (_, true) => (Depth::U8, 65280.0),
        _ => (Depth::U16, 65535.0),
    };
    let mut rgb = Samples::zeros(depth, 3 * pixels as u64)?;
    for pixel in 0..pixels {
        let index = (indices.samples.value(pixel) * (colors - 1) as f32).round() as usize;
        for (channel, levels) in palette.chunks_exact(colors).enumerate() {
            let level = levels
                .get(index)
                .context("a pixel is outside its palette")?;
            rgb.set(3 * pixel + channel, f32::from(*level) / white);
        }
    }
    Ok(Data::image(indices.rows, indices.cols, 3, rgb))
}

pub fn cmyk_to_rgb(inks: &Data) -> Result<Data> {
    let pixels = inks.rows * inks.cols;
    let mut rgb = Samples::zeros(inks.samples.depth(), 3 * pixels as u64)?;
    for pixel in 0..pixels {
        let light = |ink| 1.0 - inks.samples.value(4 * pixel + ink);
        (0..3).for_each(|channel| rgb.set(3 * pixel + channel, light(channel) * light(3)));
    }
    Ok(Data::image(inks.rows, inks.cols, 3, rgb))
}

/// JPEG's full-range Rec. 601.
pub fn ycbcr_to_rgb(samples: &mut Samples) {
    for pixel in samples.bytes_mut().as_chunks_mut::<3>().0 {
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
