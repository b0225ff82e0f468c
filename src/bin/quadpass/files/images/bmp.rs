//! BMP. It has no grey type: a palette of greys stands for one.

use anyhow::Result;
use image::ImageDecoder;
use image::codecs::bmp::{BmpDecoder, BmpEncoder};

use super::decoding;
use super::picture::Picture;
use crate::files::data::{Data, Notes, Samples};
use crate::files::destination::Writer;
use crate::files::input::{Input, Rest};
use crate::files::limits;

/// "BM" alone could begin a heading, so the size of the second header is checked too.
pub fn begins(head: &[u8]) -> bool {
    head.starts_with(b"BM") && matches!(head.get(14..18), Some([12..=124, 0, 0, 0]))
}

pub fn read(input: &mut Input, _: &mut Notes) -> Result<(Data, Rest)> {
    let bits_per_pixel = match input.head[14..] {
        [12, _, _, _, _, _, _, _, _, _, bits, ..] => bits,
        // Run-length coding can skip any number of pixels.
        _ if matches!(input.head.get(30), Some(1 | 2)) => 0,
        _ => input.head.get(28).copied().unwrap_or(0),
    };
    let stated_size = u32::from_le_bytes(input.head[2..6].try_into()?);
    let length = input.length;
    let decoder = BmpDecoder::new(&mut *input)?;
    let bits = decoding::pixels(decoder.dimensions())? * u64::from(bits_per_pixel);
    limits::check_claim(bits / 8, length)?;

    let is_grey = |&[r, g, b]: &[u8; 3]| r == g && g == b;
    let grey = decoder
        .get_palette()
        .is_some_and(|palette| palette.iter().all(is_grey));
    let mut data = decoding::decode(decoder, 0)?;
    if let (true, 3, Samples::U8(values)) = (grey, data.channels, &mut data.samples) {
        let pixels = data.rows * data.cols;
        for pixel in 0..pixels {
            values[pixel] = values[3 * pixel];
        }
        values.truncate(pixels);
        values.shrink_to_fit();
        data.channels = 1;
    }
    // Writers may pad the file, or leave its size as 0.
    let end = input.furthest.max(stated_size.into());
    Ok((data, Rest::After(end)))
}

pub fn write(writer: &mut Writer, picture: &Picture) -> Result<()> {
    let (width, height) = (picture.cols.try_into()?, picture.rows.try_into()?);
    let mut encoder = BmpEncoder::new(writer);
    Ok(encoder.encode(picture.samples.bytes(), width, height, picture.color_type())?)
}
