//! Writes uncompressed strips. The tags are set here because the crate's image encoder
//! adds a predictor tag, which libtiff warns about in an uncompressed file.

use std::io::{Seek, Write};

use anyhow::Result;
use tiff::encoder::{DirectoryEncoder, Rational, TiffEncoder, TiffKind, TiffValue};
use tiff::tags::{
    CompressionMethod, ExtraSamples, PhotometricInterpretation, ResolutionUnit, SampleFormat, Tag,
    Type,
};

use super::description::{PRIMARIES, WHITE_POINT};
use crate::files::data::Depth;
use crate::files::destination::Writer;
use crate::files::images::picture::Picture;
use crate::files::metadata::{Chromaticities, Position, Resolution, TagValue, Unit};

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
    let mut tags = Tags(file.image_directory()?);
    tags.write_strips(picture)?;
    tags.write_bands(picture)?;
    tags.write_metadata(picture)?;
    tags.align()?;
    Ok(tags.0.finish()?)
}

/// The crate's directory, with each value and the directory itself at an even offset.
struct Tags<'a, W: Write + Seek, K: TiffKind>(DirectoryEncoder<'a, W, K>);

impl<W: Write + Seek, K: TiffKind> Tags<'_, W, K> {
    fn write_strips(&mut self, picture: &Picture) -> Result<()> {
        let Picture {
            rows,
            cols,
            channels,
            samples,
            ..
        } = *picture;
        let row_bytes = cols * channels * samples.depth().bytes();
        let strip_rows = STRIP_BYTES.div_ceil(row_bytes).min(rows);

        // The encoder declares this machine's byte order, which is the samples' own.
        let (mut offsets, mut sizes) = (Vec::new(), Vec::new());
        for strip in samples.bytes().chunks(strip_rows * row_bytes) {
            offsets.push(K::convert_offset(self.0.write_data(strip)?)?);
            sizes.push(K::convert_offset(strip.len() as u64)?);
        }
        self.set(Tag::StripOffsets, K::convert_slice(&offsets))?;
        self.set(Tag::StripByteCounts, K::convert_slice(&sizes))?;
        self.set(Tag::RowsPerStrip, u32::try_from(strip_rows)?)?;
        self.set(Tag::Compression, CompressionMethod::None)?;
        self.set(Tag::ImageWidth, u32::try_from(cols)?)?;
        self.set(Tag::ImageLength, u32::try_from(rows)?)
    }

    fn write_bands(&mut self, picture: &Picture) -> Result<()> {
        let (channels, depth) = (picture.channels, picture.samples.depth());
        let format = match depth {
            Depth::F32 => SampleFormat::IEEEFP,
            _ => SampleFormat::Uint,
        };
        self.set(Tag::SamplesPerPixel, channels as u16)?;
        self.set(
            Tag::BitsPerSample,
            &[8 * depth.bytes() as u16; 4][..channels],
        )?;
        self.set(Tag::SampleFormat, &[format; 4][..channels])?;

        let (meaning, colors) = match channels < 3 || picture.metadata.not_color {
            true => (PhotometricInterpretation::BlackIsZero, 1),
            false => (PhotometricInterpretation::RGB, 3),
        };
        self.set(Tag::PhotometricInterpretation, meaning)?;
        let mut extras = vec![ExtraSamples::Unspecified; channels - colors];
        if let Some(last) = extras.last_mut() {
            if picture.has_alpha {
                *last = ExtraSamples::UnassociatedAlpha;
            }
            self.set(Tag::ExtraSamples, &extras[..])?;
        }
        Ok(())
    }

    fn write_metadata(&mut self, picture: &Picture) -> Result<()> {
        let metadata = picture.metadata;
        // These three tags are required, even with nothing to say.
        let unknown = Resolution {
            across: 1.0,
            down: 1.0,
            unit: Unit::Unknown,
        };
        let resolution = metadata.resolution.unwrap_or(unknown);
        let unit = match resolution.unit {
            Unit::Unknown => ResolutionUnit::None,
            Unit::Inch => ResolutionUnit::Inch,
            Unit::Centimetre => ResolutionUnit::Centimeter,
        };
        self.set(Tag::XResolution, fraction(resolution.across))?;
        self.set(Tag::YResolution, fraction(resolution.down))?;
        self.set(Tag::ResolutionUnit, unit)?;

        if let Some(Chromaticities(parts)) = metadata.chromaticities {
            let parts = parts.map(|part| fraction(part.into()));
            self.set(WHITE_POINT, &parts[..2])?;
            self.set(PRIMARIES, &parts[2..])?;
        }
        if let Some(profile) = picture.icc_profile {
            self.set_bytes(Tag::IccProfile, Type::UNDEFINED, profile)?;
        }
        if let Some(nodata) = picture.nodata {
            self.set(Tag::GdalNodata, spelt(nodata).as_str())?;
        }
        if let Some(Position::Map(tags)) = &metadata.position {
            for (code, value) in tags {
                let tag = Tag::from_u16_exhaustive(*code);
                match value {
                    TagValue::Shorts(values) => self.set(tag, &values[..])?,
                    TagValue::Doubles(values) => self.set(tag, &values[..])?,
                    TagValue::Text(bytes) => self.set_bytes(tag, Type::ASCII, bytes)?,
                }
            }
        }
        Ok(())
    }

    fn set(&mut self, tag: Tag, value: impl TiffValue) -> Result<()> {
        self.align()?;
        Ok(self.0.write_tag(tag, value)?)
    }

    fn set_bytes(&mut self, tag: Tag, kind: Type, bytes: &[u8]) -> Result<()> {
        self.align()?;
        let entry = self.0.write_entry_bytes(kind, bytes)?;
        self.0.extend_from(&[(tag, entry)].into_iter().collect());
        Ok(())
    }

    /// Pads the file to a word boundary, as TIFF 6.0 requires and the crate does not.
    fn align(&mut self) -> Result<()> {
        // Writing nothing is the way to learn the offset.
        let offset = self.0.write_data(&[0_u8; 0][..])?;
        if !offset.is_multiple_of(2) {
            self.0.write_data(0_u8)?;
        }
        Ok(())
    }
}

/// A decimal fraction with as many places as `value` needs, or as 32 bits have room for.
fn fraction(value: f64) -> Rational {
    let mut below = 1_u32;
    let above = |below: u32| value * f64::from(below);
    while above(below).fract() != 0.0
        && let Some(next) = below
            .checked_mul(10)
            .filter(|&next| above(next) <= u32::MAX.into())
    {
        below = next;
    }
    Rational {
        n: above(below).round() as u32,
        d: below,
    }
}

/// Text that reads back as exactly `value`: `-9999`, `nan` or `-3.4028234663852886e38`.
fn spelt(value: f64) -> String {
    match value {
        _ if value.is_nan() => "nan".into(),
        _ if value.abs() < 1e15 => value.to_string(),
        _ => format!("{value:e}"),
    }
}
