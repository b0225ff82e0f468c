//! PNG. Palettes, depths below 8 bits and transparent colours are expanded on reading.

use std::borrow::Cow;
use std::io::Seek;

use anyhow::Result;
use image::{ImageDecoder, codecs::png::PngDecoder};
use png::{BitDepth, ColorType, Compression};

use super::decoding;
use super::picture::Picture;
use super::png_chunks;
use crate::files::data::{Data, Depth, Notes};
use crate::files::destination::Writer;
use crate::files::input::{Input, Rest};
use crate::files::limits;

/// Deflate cannot shrink anything by more than this.
pub const MAX_DEFLATE_RATIO: u64 = 1032;
/// The most that the decoder may take for one row, or for metadata.
const MAX_DECODER_BYTES: u64 = 1 << 29;
const BIT_DEPTH_OFFSET: usize = 24;

pub fn read(input: &mut Input, _: &mut Notes) -> Result<(Data, Rest)> {
    let (end, metadata) = png_chunks::read(input)?;
    input.rewind()?;
    let bit_depth = input.head.get(BIT_DEPTH_OFFSET).copied().unwrap_or(0);
    let length = input.length;
    let mut allowance = image::Limits::no_limits();
    allowance.max_alloc = Some(MAX_DECODER_BYTES);
    let decoder = PngDecoder::with_limits(input, allowance)?;
    let bits = decoding::pixels(decoder.dimensions())? * u64::from(bit_depth);
    limits::check_claim(bits / 8 / MAX_DEFLATE_RATIO, length)?;
    let rest = if decoder.is_apng()? {
        Rest::Frames
    } else {
        Rest::After(end)
    };
    let row_bytes = decoder.total_bytes() / u64::from(decoder.dimensions().1);
    Ok((decoding::decode(decoder, 8 * row_bytes, metadata)?, rest))
}

/// Compresses row by row, so that no second copy of the image is made.
pub fn write(writer: &mut Writer, picture: &Picture) -> Result<()> {
    use ColorType::{Grayscale, GrayscaleAlpha, Rgb, Rgba};
    let mut info = png::Info::with_size(picture.cols.try_into()?, picture.rows.try_into()?);
    info.color_type = [Grayscale, GrayscaleAlpha, Rgb, Rgba][picture.channels - 1];
    info.bit_depth = match picture.samples.depth() {
        Depth::U8 => BitDepth::Eight,
        _ => BitDepth::Sixteen,
    };
    info.icc_profile = picture.icc_profile.map(Cow::Borrowed);
    let mut encoder = png::Encoder::with_info(writer, info)?;
    encoder.set_compression(Compression::Fast);
    let mut file = encoder.write_header()?;
    for (name, content) in png_chunks::of(picture) {
        file.write_chunk(png::chunk::ChunkType(*name), &content)?;
    }
    let mut rows = file.stream_writer_with_size(1 << 18)?;
    picture.write_big_endian(&mut rows)?;
    rows.finish()?;
    Ok(file.finish()?)
}
