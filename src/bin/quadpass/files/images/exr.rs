//! OpenEXR, block by block through the `exr` crate: `image` has no grey EXR, and
//! holds every image twice. Alpha is premultiplied, as the format defines it.

use anyhow::{Context, Result, bail};
use exr::block::{UncompressedBlock, reader::ChunksReader, writer::ChunksWriter};
use exr::meta::{BlockDescription, attribute::LevelMode, header::Header};
use exr::prelude::{ChannelDescription, Compression, LineOrder, SampleType, f16};

use super::picture::Picture;
use super::{decoding, exr_attributes};
use crate::files::data::{Alpha, Data, Notes, Samples};
use crate::files::destination::Writer;
use crate::files::input::{Input, Rest};
use crate::files::limits;

/// The channels of an image with one, two, three and four of them.
const NAMES: [&[&str]; 4] = [&["Y"], &["Y", "A"], &["R", "G", "B"], &["R", "G", "B", "A"]];

pub fn read(input: &mut Input, notes: &mut Notes) -> Result<(Data, Rest)> {
    let part = input.page.unwrap_or(0) as usize;
    let length = input.length;
    let reader =
        exr::block::read(&mut *input, false).context("its OpenEXR header cannot be used")?;
    let header = reader
        .headers()
        .get(part)
        .context("it has no image")?
        .clone();
    let parts = reader.headers().len();
    let has_levels = matches!(header.blocks, BlockDescription::Tiles(tiles) if tiles.level_mode != LevelMode::Singular);
    if has_levels {
        notes.push("its smaller mipmap levels were left out".into());
    }
    if header.data_window() != header.shared_attributes.display_window {
        notes.push("its data window was read, which is not its display window".into());
    }
    let chosen = choose_channels(&header, notes)?;
    let (cols, rows, channels) = (header.layer_size.0, header.layer_size.1, chosen.len());
    let pixels = decoding::pixels((cols.try_into()?, rows.try_into()?))?;
    // Each block has an 8-byte entry in the table of offsets, and 8 bytes of its own header.
    let blocks: u64 = reader
        .headers()
        .iter()
        .map(|header| header.chunk_count as u64)
        .sum();
    limits::check_claim(16 * blocks, length)?;
    let mut values = limits::zeros::<f32>(pixels * channels as u64)?;
    limits::check_room((header.max_block_byte_size() as u64).saturating_mul(4))?;

    let mut filled = 0;
    let store = |_: &_, block: UncompressedBlock| {
        for line in block.lines(&header.channels) {
            let at = line.location;
            let Some(channel) = chosen.iter().position(|&c| c == at.channel) else {
                continue;
            };
            let start = (at.position.y() * cols + at.position.x()) * channels + channel;
            let slots = values[start..].iter_mut().step_by(channels);
            match header.channels.list[at.channel].sample_type {
                SampleType::F16 => fill(slots, line.read_samples(), f16::to_f32)?,
                SampleType::F32 => fill(slots, line.read_samples(), |v: f32| v)?,
                SampleType::U32 => fill(slots, line.read_samples(), |v: u32| v as f32)?,
            }
            filled += at.sample_count;
        }
        Ok(())
    };
    reader
        .filter_chunks(false, |_, tile, block| {
            block.layer == part && tile.is_largest_resolution_level()
        })
        .and_then(|chunks| chunks.decompress_sequential(false, store))
        .context("its OpenEXR pixels cannot be decoded")?;
    if filled != values.len() {
        bail!("the file is cut short or damaged: some of its pixels are missing");
    }
    let mut data = Data::image(rows, cols, channels, Samples::F32(values));
    decoding::set_alpha(
        &mut data,
        channels.is_multiple_of(2).then_some(Alpha::Premultiplied),
    );
    // A lone channel of another name, such as a depth, is not light.
    let is_light = channels > 1 || header.channels.list[chosen[0]].name == *"Y";
    data.set_metadata(exr_attributes::read(&header, is_light));
    let rest = if part + 1 < parts {
        Rest::Page(part as u64 + 1)
    } else if has_levels {
        // The levels were not read, so the file's end is not known.
        Rest::Nothing
    } else {
        Rest::After(input.furthest)
    };
    Ok((data, rest))
}

fn fill<'a, T>(
    slots: impl Iterator<Item = &'a mut f32>,
    line: impl Iterator<Item = exr::error::Result<T>>,
    widen: impl Fn(T) -> f32,
) -> exr::error::UnitResult {
    for (slot, sample) in slots.zip(line) {
        *slot = widen(sample?);
    }
    Ok(())
}

/// The indices of the file's RGB or Y channels and its alpha, or of its only channel.
fn choose_channels(header: &Header, notes: &mut Notes) -> Result<Vec<usize>> {
    let names: Vec<_> = header
        .channels
        .list
        .iter()
        .map(|c| c.name.to_string())
        .collect();
    let find = |wanted: &&str| names.iter().position(|name| name == wanted);
    let known = NAMES
        .iter()
        .rev()
        .find_map(|set| set.iter().map(find).collect::<Option<Vec<_>>>());
    let Some(chosen) = known.or_else(|| (names.len() == 1).then(|| vec![0])) else {
        bail!("its channels are {names:?}, but R, G and B, or Y, or a single channel are needed");
    };
    let left: Vec<_> = (0..names.len())
        .filter(|c| !chosen.contains(c))
        .map(|c| &names[c])
        .collect();
    if !left.is_empty() {
        notes.push(format!("the channels {left:?} were left out"));
    }
    Ok(chosen)
}

pub fn write(writer: &mut Writer, picture: &Picture) -> Result<()> {
    let Picture {
        rows,
        cols,
        channels,
        samples,
        ..
    } = *picture;
    // The file lists channels alphabetically, which is our order backwards.
    let list = NAMES[channels - 1].iter().rev();
    let list = list.map(|&name| ChannelDescription::named(name, SampleType::F32));
    let mut header = Header::new("image".into(), (cols, rows), list.collect()).with_encoding(
        Compression::ZIP16,
        BlockDescription::ScanLines,
        LineOrder::Increasing,
    );
    header.own_attributes.layer_name = None;
    exr_attributes::write(&mut header, picture.metadata);
    exr::block::write(
        writer,
        [header].into_iter().collect(),
        true,
        |meta, chunks| {
            let mut blocks = meta.collect_ordered_block_data(|block| {
                let (size, corner) = (block.pixel_size, block.pixel_position);
                let mut bytes = Vec::with_capacity(size.area() * channels * 4);
                for row in corner.y()..corner.y() + size.height() {
                    for channel in (0..channels).rev() {
                        let value = |col| samples.value((row * cols + col) * channels + channel);
                        bytes.extend((0..cols).flat_map(|col| value(col).to_ne_bytes()));
                    }
                }
                bytes
            });
            let mut compressor = chunks.sequential_blocks_compressor(&meta);
            blocks.try_for_each(|(index, block)| compressor.compress_block(index, block))
        },
    )?;
    Ok(())
}
