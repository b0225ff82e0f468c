//! The tags of a TIFF that describe its pixels without changing their values.

use tiff::tags::Tag;

use super::directory::Directory;
use super::gdal;
use crate::files::metadata::{Chromaticities, Metadata, Position, Resolution, TagValue, Unit};

pub const WHITE_POINT: Tag = Tag::Unknown(318);
pub const PRIMARIES: Tag = Tag::Unknown(319);

/// GeoTIFF's tags, and the one for a satellite camera's rational polynomials.
const MAP_TAGS: [Tag; 7] = [
    Tag::ModelPixelScaleTag,
    Tag::ModelTiepointTag,
    Tag::ModelTransformationTag,
    Tag::GeoKeyDirectoryTag,
    Tag::GeoDoubleParamsTag,
    Tag::GeoAsciiParamsTag,
    Tag::Unknown(50844),
];

/// Tags that no output keeps, with what a note calls them.
const OTHERS: [(Tag, &str); 11] = [
    (Tag::Unknown(286), "position on the page"),
    (Tag::GrayResponseCurve, "response curve"),
    (Tag::Unknown(301), "response curve"),
    (Tag::Artist, "artist"),
    (Tag::Copyright, "copyright"),
    (Tag::Unknown(700), "XMP"),
    (Tag::Unknown(33723), "IPTC"),
    (Tag::Unknown(34377), "Photoshop resources"),
    (Tag::ExifDirectory, "EXIF"),
    (Tag::GpsDirectory, "EXIF"),
    (gdal::METADATA, "GDAL metadata"),
];

/// The pixels do not depend on these tags, so damage in one is no reason to refuse the file.
pub fn read(directory: &mut Directory) -> Metadata {
    let mut metadata = Metadata {
        resolution: resolution(directory),
        chromaticities: chromaticities(directory),
        ..Metadata::default()
    };
    match map_tags(directory) {
        Some(tags) => metadata.position = (!tags.is_empty()).then_some(Position::Map(tags)),
        None => metadata.add_other("damaged position"),
    }
    for (tag, name) in OTHERS {
        if directory.has(tag) {
            metadata.add_other(name);
        }
    }
    // tifffile notes the array's shape there, which the output has anyway.
    let description = directory
        .text(Tag::ImageDescription)
        .ok()
        .flatten()
        .unwrap_or_default();
    let is_shape = description.starts_with("{\"shape\":") && description.matches(':').count() == 1;
    if !description.trim().is_empty() && !is_shape {
        metadata.add_other("description");
    }
    metadata
}

/// Returns `None` if one is damaged.
fn map_tags(directory: &mut Directory) -> Option<Vec<(u16, TagValue)>> {
    let mut tags = Vec::new();
    for tag in MAP_TAGS {
        let value = match tag {
            _ if !directory.has(tag) => continue,
            Tag::GeoKeyDirectoryTag => TagValue::Shorts(directory.numbers(tag).ok()?),
            Tag::GeoAsciiParamsTag => TagValue::Text(directory.bytes(tag).ok()??),
            _ => TagValue::Doubles(directory.reals(tag)?),
        };
        tags.push((tag.to_u16(), value));
    }
    Some(tags)
}

fn resolution(directory: &mut Directory) -> Option<Resolution> {
    let across = *directory.reals(Tag::XResolution)?.first()?;
    let down = *directory.reals(Tag::YResolution)?.first()?;
    let unit = match directory.number::<u16>(Tag::ResolutionUnit).ok()? {
        None | Some(2) => Unit::Inch,
        Some(3) => Unit::Centimetre,
        Some(_) => Unit::Unknown,
    };
    Resolution::new(across, down, unit)
}

fn chromaticities(directory: &mut Directory) -> Option<Chromaticities> {
    let parts = [directory.reals(WHITE_POINT)?, directory.reals(PRIMARIES)?].concat();
    let parts: [f64; 8] = parts.try_into().ok()?;
    Some(Chromaticities(parts.map(|part| part as f32)))
}
