//! The chunks of a PNG that describe its pixels.

use std::io::{Read, Seek, SeekFrom};

use anyhow::{Result, bail};

use super::picture::Picture;
use crate::files::input::Input;
use crate::files::metadata::{Chromaticities, Encoding, Metadata, Resolution, Unit};

const SIGNATURE_BYTES: u64 = 8;
/// A chunk has its size and its name before its content, and a checksum after.
const FRAME_BYTES: u64 = 12;
/// The longest chunk whose content matters here is cHRM.
const MOST_CONTENT_BYTES: u64 = 32;
/// Gamma and chromaticities are stored as whole multiples of one part in this many.
const PARTS: f32 = 100_000.0;

/// Returns where the last chunk ends, and the metadata. Damage is left for the decoder to report.
pub fn read(input: &mut Input) -> Result<(u64, Metadata)> {
    let mut metadata = Metadata::default();
    let mut at = SIGNATURE_BYTES;
    while at + FRAME_BYTES <= input.length {
        let mut frame = [[0; 4]; 2];
        input.seek(SeekFrom::Start(at))?;
        input.read_exact(frame.as_flattened_mut())?;
        let [size, name] = frame;
        let size = u64::from(u32::from_be_bytes(size));
        let mut content = Vec::new();
        input
            .take(size.min(MOST_CONTENT_BYTES))
            .read_to_end(&mut content)?;
        read_chunk(&name, &content, &mut metadata)?;
        at += FRAME_BYTES + size;
        if &name == b"IEND" {
            break;
        }
    }
    Ok((at, metadata))
}

fn read_chunk(name: &[u8; 4], content: &[u8], metadata: &mut Metadata) -> Result<()> {
    let words: Vec<u32> = content
        .as_chunks()
        .0
        .iter()
        .map(|&word| u32::from_be_bytes(word))
        .collect();
    match (name, words.as_slice()) {
        (b"sRGB", _) => metadata.encoding = content.first().map(|&intent| Encoding::Srgb(intent)),
        // An sRGB chunk overrules it, whichever comes first.
        (b"gAMA", &[gamma @ 1..=u32::MAX]) => {
            metadata
                .encoding
                .get_or_insert(Encoding::Gamma(gamma as f32 / PARTS));
        }
        (b"cHRM", points) => {
            let points = <[u32; 8]>::try_from(points).ok();
            metadata.chromaticities =
                points.map(|points| Chromaticities(points.map(|part| part as f32 / PARTS)));
        }
        (b"cICP", _) => metadata.code_points = content.try_into().ok(),
        (b"pHYs", &[across, down]) => {
            let is_per_metre = content.get(8) == Some(&1);
            metadata.resolution = match is_per_metre {
                true => Resolution::of_metre(across, down),
                false => Resolution::new(across.into(), down.into(), Unit::Unknown),
            };
        }
        (b"pCAL", _) => bail!(
            "its pCAL chunk maps its samples to other values, which cannot be read; save those as .tif"
        ),
        (b"oFFs" | b"sCAL", _) => metadata.add_other("offset or scale"),
        (b"mDCV" | b"cLLI", _) => metadata.add_other("HDR light levels"),
        (b"eXIf", _) => metadata.add_other("EXIF"),
        (b"tEXt" | b"zTXt" | b"iTXt", _) => metadata.add_other("text"),
        _ => {}
    }
    Ok(())
}

/// The name and content of each chunk that `picture`'s metadata calls for.
pub fn of(picture: &Picture) -> Vec<(&'static [u8; 4], Vec<u8>)> {
    let metadata = picture.metadata;
    let word = |value: f32| ((value * PARTS).round() as u32).to_be_bytes();
    let mut chunks = Vec::new();
    match metadata.encoding {
        Some(Encoding::Gamma(gamma)) => chunks.push((b"gAMA", word(gamma).to_vec())),
        // A PNG may not have both this and a profile.
        Some(Encoding::Srgb(intent)) if picture.icc_profile.is_none() => {
            chunks.push((b"sRGB", vec![intent]))
        }
        _ => {}
    }
    if let Some(Chromaticities(points)) = metadata.chromaticities {
        chunks.push((b"cHRM", points.map(word).concat()));
    }
    if let Some(code_points) = metadata.code_points {
        chunks.push((b"cICP", code_points.to_vec()));
    }
    if let Some(resolution) = metadata.resolution
        && let Some(densities) = resolution.whole_per_metre()
    {
        let mut content = densities.map(u32::to_be_bytes).concat();
        content.push(u8::from(resolution.unit != Unit::Unknown));
        chunks.push((b"pHYs", content));
    }
    chunks
}
