//! JPEG. It is read through `zune-jpeg` itself: `image` runs that decoder in its lenient
//! mode, which fills the missing part of a damaged file with grey and reports success.

use std::io::Read;

use anyhow::{Context, Result};
use image::codecs::jpeg::{JpegEncoder, PixelDensity, PixelDensityUnit};
use image::{ImageEncoder, metadata::Orientation};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions};

use super::decoding::{self, CMYK_NOTE};
use super::picture::Picture;
use crate::files::data::{Data, Notes, Samples};
use crate::files::destination::Writer;
use crate::files::input::{Input, Rest};
use crate::files::limits;
use crate::files::metadata::{Metadata, Resolution, Unit};

/// Every block of 8 by 8 pixels takes at least one bit.
const MAX_PIXELS_PER_BYTE: u64 = 8 * 8 * 8;

pub fn read(input: &mut Input, notes: &mut Notes) -> Result<(Data, Rest)> {
    let mut bytes = limits::zeros(input.length)?;
    input.read_exact(&mut bytes)?;
    // Stray bytes between the headers are common and harmless, so only the scans are strict.
    let options = DecoderOptions::default()
        .set_strict_mode(false)
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(&bytes), options);
    decoder
        .decode_headers()
        .context("its JPEG header cannot be used")?;
    let info = decoder.info().context("it has no JPEG frame")?;
    let pixels = decoding::pixels((info.width.into(), info.height.into()))?;
    limits::check_claim(pixels / MAX_PIXELS_PER_BYTE, input.length)?;

    let space = if info.components == 1 {
        ColorSpace::Luma
    } else {
        ColorSpace::RGB
    };
    let channels = space.num_components();
    decoder.set_options(options.set_strict_mode(true).jpeg_set_out_colorspace(space));
    let mut values = limits::zeros(pixels * channels as u64)?;
    decoder
        .decode_into(&mut values)
        .context("the JPEG is cut short or damaged")?;

    let mut icc_profile = decoder.icc_profile();
    if info.components == 4 {
        notes.push(CMYK_NOTE.into());
        icc_profile = None;
    }
    let orientation = decoder
        .exif()
        .and_then(|exif| Orientation::from_exif_chunk(exif));
    let data = Data::image(
        info.height.into(),
        info.width.into(),
        channels,
        Samples::U8(values),
    );
    let (end, metadata) = walk_segments(&bytes);
    let data = decoding::finish(
        data,
        icc_profile,
        metadata,
        orientation.unwrap_or(Orientation::NoTransforms),
    )?;

    // A camera's previews and depth maps follow the picture, but are not frames of a stream.
    if info.multi_picture_information.is_some() {
        notes.push("the previews or other pictures attached to it were left out".into());
        return Ok((data, Rest::Nothing));
    }
    Ok((data, Rest::After(end as u64)))
}

/// Returns where the image ends, and its metadata. A marker is 0xff and a code, and most begin a segment.
fn walk_segments(bytes: &[u8]) -> (usize, Metadata) {
    let mut metadata = Metadata::default();
    let mut at = 0;
    loop {
        at += match bytes.get(at..).unwrap_or_default() {
            [] => return (at, metadata),
            [0xff, 0xd9, ..] => return (at + 2, metadata),
            // These codes have no segment: an escaped 0xff, a restart, the start, and padding.
            [0xff, 0 | 1 | 0xd0..=0xd8 | 0xff, ..] => 1,
            // A segment is skipped whole, as it may hold a thumbnail with markers of its own.
            [0xff, code, high, low, content @ ..] => {
                read_segment(*code, content, &mut metadata);
                2 + usize::from(u16::from_be_bytes([*high, *low]))
            }
            _ => 1,
        };
    }
}

fn read_segment(code: u8, content: &[u8], metadata: &mut Metadata) {
    match (code, content) {
        // After its name come the version, the unit, and the pixels per unit across and down.
        (0xe0, &[b'J', b'F', b'I', b'F', 0, _, _, unit, a, b, c, d, ..]) => {
            let [across, down] = [[a, b], [c, d]].map(|bytes| u16::from_be_bytes(bytes).into());
            let unit = match unit {
                1 => Unit::Inch,
                2 => Unit::Centimetre,
                _ => Unit::Unknown,
            };
            metadata.resolution = Resolution::new(across, down, unit);
        }
        (0xe1, [b'E', b'x', b'i', b'f', ..]) => metadata.add_other("EXIF"),
        (0xe1, _) => metadata.add_other("XMP"),
        (0xed, _) => metadata.add_other("IPTC"),
        (0xfe, _) => metadata.add_other("comments"),
        _ => {}
    }
}

pub fn write(writer: &mut Writer, picture: &Picture, quality: u8) -> Result<()> {
    let mut encoder = JpegEncoder::new_with_quality(writer, quality);
    if let Some(profile) = picture.icc_profile {
        encoder.set_icc_profile(profile.to_vec())?;
    }
    if let Some(resolution) = picture.metadata.resolution
        && let Some(density) = resolution.whole_per_unit()
    {
        let unit = match resolution.unit {
            Unit::Unknown => PixelDensityUnit::PixelAspectRatio,
            Unit::Inch => PixelDensityUnit::Inches,
            Unit::Centimetre => PixelDensityUnit::Centimeters,
        };
        encoder.set_pixel_density(PixelDensity {
            density: density.into(),
            unit,
        });
    }
    let (width, height) = (picture.cols.try_into()?, picture.rows.try_into()?);
    Ok(encoder.write_image(picture.samples.bytes(), width, height, picture.color_type())?)
}
