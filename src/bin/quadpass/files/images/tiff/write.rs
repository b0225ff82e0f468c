//! Writes uncompressed strips. The tags are set here because the crate's image encoder
//! adds a predictor tag, which libtiff warns about in an uncompressed file.

use anyhow::Result;
use tiff::encoder::{Rational, TiffEncoder, TiffKind};
use tiff::tags::{
    CompressionMethod, ExtraSamples, PhotometricInterpretation, ResolutionUnit, SampleFormat, Tag,
};

use crate::files::data::Depth;
use crate::files::destination::Writer;
use crate::files::images::picture::Picture;

const STRIP_BYTES: usize = 1 << 20;
/// Past this, 32-bit offsets might not reach the end of the file, and BigTIFF is written.
const MAX_CLASSIC_BYTES: usize = 4_000_000_000;

pub fn write(writer: &mut Writer, picture: &Picture) -> Result<()> {
    if picture.samples.bytes().len() <= MAX_CLASSIC_BYTES {
        write_image(TiffEncoder::new(writer)?, picture)
    } else {
        write_image(TiffEncoder::new_big(writer)?, picture)
    }
}

fn write_image<K: TiffKind>(
    mut file: TiffEncoder<&mut Writer, K>,
    picture: &Picture,
) -> Result<()> {
    let Picture {
        rows,
        cols,
        channels,
        samples,
        icc_profile,
    } = *picture;
    let depth = samples.depth();
    let row_bytes = cols * channels * depth.bytes();
    let strip_rows = STRIP_BYTES.div_ceil(row_bytes).min(rows);

    // The encoder declares this machine's byte order, which is the samples' own.
    let mut image = file.image_directory()?;
    let (mut offsets, mut sizes) = (Vec::new(), Vec::new());
    for strip in samples.bytes().chunks(strip_rows * row_bytes) {
        offsets.push(K::convert_offset(image.write_data(strip)?)?);
        sizes.push(K::convert_offset(strip.len() as u64)?);
    }
    image.write_tag(Tag::StripOffsets, K::convert_slice(&offsets))?;
    image.write_tag(Tag::StripByteCounts, K::convert_slice(&sizes))?;
    image.write_tag(Tag::RowsPerStrip, u32::try_from(strip_rows)?)?;
    image.write_tag(Tag::Compression, CompressionMethod::None.to_u16())?;

    image.write_tag(Tag::ImageWidth, u32::try_from(cols)?)?;
    image.write_tag(Tag::ImageLength, u32::try_from(rows)?)?;
    image.write_tag(Tag::XResolution, Rational { n: 1, d: 1 })?;
    image.write_tag(Tag::YResolution, Rational { n: 1, d: 1 })?;
    image.write_tag(Tag::ResolutionUnit, ResolutionUnit::None.to_u16())?;

    use PhotometricInterpretation::{BlackIsZero, RGB};
    let meaning = if channels < 3 { BlackIsZero } else { RGB };
    let format = if depth == Depth::F32 {
        SampleFormat::IEEEFP
    } else {
        SampleFormat::Uint
    };
    image.write_tag(Tag::PhotometricInterpretation, meaning.to_u16())?;
    image.write_tag(Tag::SamplesPerPixel, channels as u16)?;
    image.write_tag(
        Tag::BitsPerSample,
        &[8 * depth.bytes() as u16; 4][..channels],
    )?;
    image.write_tag(Tag::SampleFormat, &[format.to_u16(); 4][..channels])?;
    if channels.is_multiple_of(2) {
        image.write_tag(Tag::ExtraSamples, ExtraSamples::UnassociatedAlpha.to_u16())?;
    }
    if let Some(profile) = icc_profile {
        image.write_tag(Tag::IccProfile, profile)?;
    }
    Ok(image.finish()?)
}
