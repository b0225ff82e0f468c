//! BMP. It has no grey type: a palette of greys stands for one.

use std::io::{Seek, SeekFrom, Write};

use anyhow::Result;
use image::ImageDecoder;
use image::codecs::bmp::{BmpDecoder, BmpEncoder};

use super::decoding;
use super::picture::Picture;
use crate::files::data::{Data, Notes, Samples};
use crate::files::destination::Writer;
use crate::files::input::{Input, Rest};
use crate::files::limits;
use crate::files::metadata::{Metadata, Resolution};

/// Where the pixels per metre are, across and then down.
const RESOLUTION_OFFSET: usize = 38;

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
    let metadata = metadata(&input.head);
    let length = input.length;
    let decoder = BmpDecoder::new(&mut *input)?;
    let bits = decoding::pixels(decoder.dimensions())? * u64::from(bits_per_pixel);
    limits::check_claim(bits / 8, length)?;

    let is_grey = |&[r, g, b]: &[u8; 3]| r == g && g == b;
    let grey = decoder
        .get_palette()
        .is_some_and(|palette| palette.iter().all(is_grey));
    let mut data = decoding::decode(decoder, 0, metadata)?;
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

/// Each version of the second header adds fields to the last, and is known by its size.
fn metadata(head: &[u8]) -> Metadata {
    let header_end = 14 + usize::from(head[14]);
    let field = |at: usize| {
        let bytes = head.get(at..at + 4).filter(|_| at + 4 <= header_end)?;
        Some(u32::from_le_bytes(bytes.try_into().ok()?))
    };
    let mut metadata = Metadata::default();
    if let Some((across, down)) = field(RESOLUTION_OFFSET).zip(field(RESOLUTION_OFFSET + 4)) {
        metadata.resolution = Resolution::of_metre(across, down);
    }
    // The type of colour space: a profile that is embedded or linked.
    if matches!(
        field(70).map(u32::to_be_bytes).as_ref(),
        Some(b"MBED" | b"LINK")
    ) {
        metadata.add_other("colour space");
    }
    metadata
}

pub fn write(writer: &mut Writer, picture: &Picture) -> Result<()> {
    let (width, height) = (picture.cols.try_into()?, picture.rows.try_into()?);
    let mut encoder = BmpEncoder::new(writer);
    encoder.encode(picture.samples.bytes(), width, height, picture.color_type())?;

    // The encoder leaves the resolution as zeros.
    if let Some(densities) = picture
        .metadata
        .resolution
        .and_then(Resolution::whole_per_metre)
    {
        writer.seek(SeekFrom::Start(RESOLUTION_OFFSET as u64))?;
        writer.write_all(densities.map(u32::to_le_bytes).as_flattened())?;
    }
    Ok(())
}
