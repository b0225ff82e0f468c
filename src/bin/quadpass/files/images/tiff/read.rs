//! Gets the samples out of a TIFF, however they are laid out, and says what they mean.

use anyhow::{Context, Result, bail, ensure};
use bytemuck::Pod;
use image::metadata::Orientation;
use tiff::ColorType;
use tiff::decoder::{BufferLayoutPreference, ChunkType, DecodingSampleType};
use tiff::tags::Tag;

use super::color;
use super::decoder::{Decoder, open, tag};
use crate::files::data::{Alpha, Data, Notes, Samples};
use crate::files::images::decoding::{CMYK_NOTE, FRAMES_NOTE, finish, pixels, set_alpha};
use crate::files::images::png::MAX_DEFLATE_RATIO;
use crate::files::input::Input;
use crate::files::limits;

const COMPRESSION_JPEG: u16 = 7;

pub fn read(input: Input, notes: &mut Notes) -> Result<Data> {
    let (mut decoder, palette) = color::take_palette(open(input.reader)?, input.length)?;
    let decoder = &mut decoder;
    let color = decoder.colortype()?;
    let (width, height) = decoder.dimensions()?;
    let (rows, cols, channels) = (height as usize, width as usize, color.num_samples().into());
    let count = pixels((width, height))? * channels as u64;
    ensure!(
        channels <= 4,
        "it has {channels} channels, but an image may have 4"
    );
    check_storage(decoder, color, count, input.length, notes)?;

    let layout = decoder.image_buffer_layout()?;
    let mut samples = match color.bit_depth() {
        bits @ (1 | 2 | 4) if channels == 1 => unpack(decoder, bits.into(), cols, count)?,
        8 | 16 | 32 | 64 => read_samples(decoder, &layout, count, notes)?,
        bits => bail!("a TIFF with {bits} bits a sample cannot be read; save it with 8, 16 or 32"),
    };
    if layout.planes > 1 {
        samples = interleave(&samples, channels)?;
    }

    let mut icc_profile = decoder.get_tag_u8_vec(Tag::IccProfile).ok();
    let extra = decoder
        .find_tag_unsigned_vec::<u16>(Tag::ExtraSamples)?
        .unwrap_or_default();
    let mut data = Data::image(rows, cols, channels, samples);
    if let Some(palette) = palette {
        data = color::look_up(&data, &palette)?;
    }
    let alpha = match (color, extra.as_slice()) {
        (ColorType::CMYK(_), _) => {
            data = color::cmyk_to_rgb(&data)?;
            notes.push(CMYK_NOTE.into());
            icc_profile = None;
            None
        }
        (ColorType::YCbCr(8), _) => {
            color::ycbcr_to_rgb(&mut data.samples);
            None
        }
        (ColorType::RGBA(_), [1, ..]) => Some(Alpha::Premultiplied),
        (ColorType::RGBA(_), _) => Some(Alpha::Straight),
        (ColorType::Multiband { num_samples: 2, .. }, [1]) => Some(Alpha::Premultiplied),
        (ColorType::Multiband { num_samples: 2, .. }, [2]) => Some(Alpha::Straight),
        (ColorType::Gray(_) | ColorType::RGB(_) | ColorType::Multiband { .. }, _) => None,
        _ => bail!("a TIFF in {color:?} cannot be read; save it as RGB"),
    };
    set_alpha(&mut data, alpha);
    if decoder.more_images() {
        notes.push(FRAMES_NOTE.into());
    }
    let orientation = tag(decoder, Tag::Orientation)?
        .and_then(|value| Orientation::from_exif(value.try_into().ok()?));
    finish(
        data,
        icc_profile,
        orientation.unwrap_or(Orientation::NoTransforms),
    )
}

/// Checks that the file can hold `count` samples, stored in a way that decodes rightly.
fn check_storage(
    decoder: &mut Decoder,
    color: ColorType,
    count: u64,
    length: u64,
    notes: &mut Notes,
) -> Result<()> {
    let (offsets, sizes) = match decoder.get_chunk_type() {
        ChunkType::Strip => (Tag::StripOffsets, Tag::StripByteCounts),
        ChunkType::Tile => (Tag::TileOffsets, Tag::TileByteCounts),
    };
    let chunks = decoder
        .get_tag_u64_vec(offsets)?
        .into_iter()
        .zip(decoder.get_tag_u64_vec(sizes)?);
    let end = chunks
        .map(|(offset, size)| offset.saturating_add(size))
        .max();
    limits::check_claim(end.unwrap_or(0), length)?;

    let compression = tag(decoder, Tag::Compression)?.unwrap_or(1);
    let best_ratio = match compression {
        1 => 1,
        // Fax coding can spend one bit on a whole row.
        2..=4 => u64::MAX,
        // LZW and JPEG can do somewhat better than deflate.
        _ => 4 * MAX_DEFLATE_RATIO,
    };
    limits::check_claim(
        count * u64::from(color.bit_depth()) / 8 / best_ratio,
        length,
    )?;

    ensure!(
        !matches!(color, ColorType::YCbCr(_)) || compression == COMPRESSION_JPEG,
        "a YCbCr TIFF can be read only if it is compressed as JPEG; save it as RGB"
    );
    if tag(decoder, Tag::SamplesPerPixel)?.unwrap_or(1) > color.num_samples() {
        // The crate drops such channels first, and then undoes the predictor as if it had not.
        ensure!(
            tag(decoder, Tag::Predictor)?.unwrap_or(1) == 1,
            "a TIFF with both a predictor and channels beyond colour and alpha cannot be read"
        );
        notes.push("channels beyond colour and alpha were left out".into());
    }
    Ok(())
}

/// The samples as the file has them: interleaved, or one plane after another.
fn read_stored<T: Pod>(decoder: &mut Decoder, count: u64) -> Result<Vec<T>> {
    let mut values = limits::zeros(count)?;
    if decoder.image_buffer_layout()?.planes > 1 && decoder.get_chunk_type() == ChunkType::Tile {
        read_tiled_planes(decoder, &mut values)
    } else {
        decoder
            .read_image_bytes(bytemuck::cast_slice_mut(&mut values))
            .map_err(Into::into)
    }
    .context("its TIFF pixels cannot be decoded")?;
    Ok(values)
}

/// The crate crops the bottom tiles of the first plane only, and panics on the others.
fn read_tiled_planes<T: Pod>(decoder: &mut Decoder, values: &mut [T]) -> Result<()> {
    let sizes = |(width, height): (u32, u32)| (width as usize, height as usize);
    let (cols, rows) = sizes(decoder.dimensions()?);
    let (tile_cols, tile_rows) = sizes(decoder.chunk_dimensions());
    let mut tile = limits::zeros::<T>(tile_cols as u64 * tile_rows as u64)?;
    let mut index = 0;
    for plane in values.chunks_exact_mut(rows * cols) {
        for band in plane.chunks_mut(tile_rows * cols) {
            for left in (0..cols).step_by(tile_cols) {
                decoder.read_chunk_bytes(index, bytemuck::cast_slice_mut(&mut tile))?;
                index += 1;
                let width = tile_cols.min(cols - left);
                for (row, part) in band.chunks_exact_mut(cols).zip(tile.chunks_exact(width)) {
                    row[left..left + width].copy_from_slice(part);
                }
            }
        }
    }
    Ok(())
}

fn read_samples(
    decoder: &mut Decoder,
    layout: &BufferLayoutPreference,
    count: u64,
    notes: &mut Notes,
) -> Result<Samples> {
    use DecodingSampleType as Type;
    let kind = layout
        .sample_type
        .context("its samples are neither integers nor floats")?;
    if !matches!(
        kind,
        Type::U8 | Type::U16 | Type::F16 | Type::F32 | Type::F64
    ) {
        notes.push(format!(
            "its {kind:?} samples keep their values, and are not scaled to 0..1"
        ));
    }
    match kind {
        Type::U8 => read_stored(decoder, count).map(Samples::U8),
        Type::U16 => read_stored(decoder, count).map(Samples::U16),
        Type::F32 => read_stored(decoder, count).map(Samples::F32),
        Type::F16 => read_as_f32(decoder, count, |v| half::f16::from_bits(v).to_f64()),
        Type::F64 => read_as_f32::<f64>(decoder, count, f64::from),
        Type::I8 => read_as_f32::<i8>(decoder, count, f64::from),
        Type::I16 => read_as_f32::<i16>(decoder, count, f64::from),
        Type::I32 => read_as_f32::<i32>(decoder, count, f64::from),
        Type::U32 => read_as_f32::<u32>(decoder, count, f64::from),
        Type::I64 => read_as_f32(decoder, count, |v: i64| v as f64),
        Type::U64 => read_as_f32(decoder, count, |v: u64| v as f64),
    }
}

fn read_as_f32<T: Pod>(decoder: &mut Decoder, count: u64, widen: fn(T) -> f64) -> Result<Samples> {
    let mut values = limits::zeros::<f32>(count)?;
    for (value, stored) in values.iter_mut().zip(read_stored(decoder, count)?) {
        let wide = widen(stored);
        *value = wide as f32;
        ensure!(
            value.is_finite() || !wide.is_finite(),
            "{wide:e} is too large for a 32-bit float"
        );
    }
    Ok(Samples::F32(values))
}

/// Spreads grey samples of less than a byte over 0 to 255. Each row starts on a new byte.
fn unpack(decoder: &mut Decoder, bits: usize, cols: usize, count: u64) -> Result<Samples> {
    let mut values = limits::zeros::<u8>(count)?;
    let row_bytes = (cols * bits).div_ceil(8);
    let packed = read_stored::<u8>(decoder, count / cols as u64 * row_bytes as u64)?;
    let white = (1_u8 << bits) - 1;
    for (row, bytes) in values
        .chunks_exact_mut(cols)
        .zip(packed.chunks_exact(row_bytes))
    {
        for (col, value) in row.iter_mut().enumerate() {
            let level = bytes[col * bits / 8] >> (8 - bits - col * bits % 8) & white;
            *value = level * (255 / white);
        }
    }
    Ok(Samples::U8(values))
}

fn interleave(planes: &Samples, channels: usize) -> Result<Samples> {
    let pixels = planes.len() / channels;
    let mut samples = Samples::zeros(planes.depth(), planes.len() as u64)?;
    for pixel in 0..pixels {
        for channel in 0..channels {
            samples.set(
                pixel * channels + channel,
                planes.value(channel * pixels + pixel),
            );
        }
    }
    Ok(samples)
}
