//! PNG. Palettes, depths below 8 bits and transparent colours are expanded on reading.

use std::borrow::Cow;

use anyhow::Result;
use image::{ImageDecoder, codecs::png::PngDecoder};
use png::{BitDepth, ColorType, Compression};

use super::decoding::{self, FRAMES_NOTE};
use super::picture::Picture;
use crate::files::data::{Data, Depth, Notes};
use crate::files::destination::Writer;
use crate::files::input::Input;
use crate::files::limits;

/// Deflate cannot shrink anything by more than this.
pub const MAX_DEFLATE_RATIO: u64 = 1032;
/// The most that the decoder may take for one row, or for metadata.
const MAX_DECODER_BYTES: u64 = 1 << 29;
const BIT_DEPTH_OFFSET: usize = 24;

pub fn read(input: Input, notes: &mut Notes) -> Result<Data> {
    let mut allowance = image::Limits::no_limits();
    allowance.max_alloc = Some(MAX_DECODER_BYTES);
    let decoder = PngDecoder::with_limits(input.reader, allowance)?;
    let bits = decoding::pixels(decoder.dimensions())? * u64::from(input.head[BIT_DEPTH_OFFSET]);
    limits::check_claim(bits / 8 / MAX_DEFLATE_RATIO, input.length)?;
    if decoder.is_apng()? {
        notes.push(FRAMES_NOTE.into());
    }
    let row_bytes = decoder.total_bytes() / u64::from(decoder.dimensions().1);
    decoding::decode(decoder, 8 * row_bytes)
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
    let mut rows = file.stream_writer_with_size(1 << 18)?;
    picture.write_big_endian(&mut rows)?;
    rows.finish()?;
    Ok(file.finish()?)
}
