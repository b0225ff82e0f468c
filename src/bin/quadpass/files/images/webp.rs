//! WebP: lossy or lossless in, lossless out.

use anyhow::Result;
use image::codecs::webp::{WebPDecoder, WebPEncoder};
use image::{ImageDecoder, ImageEncoder};

use super::decoding;
use super::picture::Picture;
use crate::files::data::{Data, Notes};
use crate::files::destination::Writer;
use crate::files::input::{Input, Rest};
use crate::files::limits;
use crate::files::metadata::Metadata;

/// The codec keeps an RGBA copy of a frame, and of the canvas or the compressed file.
const SCRATCH_BYTES_PER_PIXEL: u64 = 8;

pub fn read(input: &mut Input, _: &mut Notes) -> Result<(Data, Rest)> {
    let riff_size = u32::from_le_bytes(input.head[4..8].try_into()?);
    let end = u64::from(riff_size) + 8;
    limits::check_claim(end, input.length)?;
    let mut decoder = WebPDecoder::new(input)?;
    let rest = if decoder.has_animation() {
        Rest::Frames
    } else {
        Rest::After(end)
    };
    let mut metadata = Metadata::default();
    metadata
        .others
        .extend(decoder.exif_metadata()?.map(|_| "EXIF"));
    metadata
        .others
        .extend(decoder.xmp_metadata().ok().flatten().map(|_| "XMP"));
    let scratch = decoding::pixels(decoder.dimensions())? * SCRATCH_BYTES_PER_PIXEL;
    Ok((decoding::decode(decoder, scratch, metadata)?, rest))
}

pub fn write(writer: &mut Writer, picture: &Picture) -> Result<()> {
    let (width, height) = (picture.cols.try_into()?, picture.rows.try_into()?);
    limits::check_room(decoding::pixels((width, height))? * SCRATCH_BYTES_PER_PIXEL)?;
    let mut encoder = WebPEncoder::new_lossless(writer);
    if let Some(profile) = picture.icc_profile {
        encoder.set_icc_profile(profile.to_vec())?;
    }
    Ok(encoder.write_image(picture.samples.bytes(), width, height, picture.color_type())?)
}
