//! Puts the strips or tiles of a TIFF together.

use std::io::{ErrorKind, Read, SeekFrom};
use std::ops::Range;

use anyhow::{Context, Result, bail};
use bytemuck::Pod;

use super::compression::Extent;
use super::directory::Directory;
use super::layout::{Chunk, Layout};
use crate::files::limits;

/// The first `channels` bands as they are stored, interleaved. Missing chunks are left as zeros.
///
/// `T` is as wide as a sample, or is a byte if samples are narrower.
pub fn read<T: Pod>(directory: &mut Directory, layout: &Layout, channels: usize) -> Result<Vec<T>> {
    let mut image = limits::zeros(layout.rows as u64 * layout.cols as u64 * channels as u64)?;
    for (index, chunk) in layout.chunks.iter().enumerate() {
        if let Some(bytes) = chunk.bytes.clone().filter(|_| chunk.first_band < channels) {
            read_chunk(directory, layout, chunk, bytes, &mut image, channels)
                .with_context(|| format!("its strip or tile {index} cannot be decoded"))?;
        }
    }
    Ok(image)
}

/// Sets the samples of the chunks that the file leaves out, and returns how many those are.
pub fn fill_missing<T: Pod>(image: &mut [T], layout: &Layout, channels: usize, value: T) -> usize {
    let missing = layout.chunks.iter().filter(|chunk| chunk.bytes.is_none());
    for chunk in missing.clone().filter(|chunk| chunk.first_band < channels) {
        for row in chunk.rows.clone() {
            for pixel in image[span(layout, chunk, row, channels)].chunks_exact_mut(channels) {
                pixel[bands(layout, chunk, channels)].fill(value);
            }
        }
    }
    missing.count()
}

fn read_chunk<T: Pod>(
    directory: &mut Directory,
    layout: &Layout,
    chunk: &Chunk,
    bytes: Range<u64>,
    image: &mut [T],
    channels: usize,
) -> Result<()> {
    let extent = Extent {
        rows: chunk.rows.len(),
        cols: layout.chunk_cols,
        bands: layout.chunk_bands,
        bits: layout.bits,
    };
    let file = directory.reader();
    file.seek(SeekFrom::Start(bytes.start))?;
    let stored = file.take(bytes.end - bytes.start);
    let mut decoded = layout
        .compression
        .decode(stored, layout.reversed_bits, &extent)?;

    let mut line = limits::zeros::<T>(extent.cols as u64 * extent.bands as u64)?;
    let bands = bands(layout, chunk, channels);
    for row in chunk.rows.clone() {
        read_line(&mut decoded, layout, &mut line)?;
        let target = &mut image[span(layout, chunk, row, channels)];
        if layout.chunk_bands == channels {
            target.copy_from_slice(&line[..target.len()]);
            continue;
        }
        for (pixel, from) in target
            .chunks_exact_mut(channels)
            .zip(line.chunks_exact(extent.bands))
        {
            pixel[bands.clone()].copy_from_slice(&from[..bands.len()]);
        }
    }
    Ok(())
}

/// Reads one row of a chunk, padding included.
fn read_line<T: Pod>(decoded: &mut dyn Read, layout: &Layout, line: &mut [T]) -> Result<()> {
    let line: &mut [u8] = bytemuck::cast_slice_mut(line);
    match decoded.read_exact(&mut line[..layout.row_bytes() as usize]) {
        Err(error) if error.kind() == ErrorKind::UnexpectedEof => bail!("it is cut short"),
        result => result?,
    }
    let (predictor, bands, big_endian) = (layout.predictor, layout.chunk_bands, layout.big_endian);
    match layout.bits {
        8 => predictor.undo::<1>(line, bands, big_endian),
        16 => predictor.undo::<2>(line, bands, big_endian),
        32 => predictor.undo::<4>(line, bands, big_endian),
        64 => predictor.undo::<8>(line, bands, big_endian),
        bits => unpack(line, bits),
    }
    Ok(())
}

/// Gives each sample of 1, 2 or 4 bits a byte. The first is in the highest bits of the first byte.
fn unpack(line: &mut [u8], bits: usize) {
    let mask = (1 << bits) - 1;
    // Backwards, so that no packed byte is overwritten before it has been read.
    for at in (0..line.len()).rev() {
        let first_bit = at * bits;
        line[at] = (line[first_bit / 8] >> (8 - bits - first_bit % 8)) & mask;
    }
}

/// Where the pixels that `chunk` has in `row` are in the whole image.
fn span(layout: &Layout, chunk: &Chunk, row: usize, channels: usize) -> Range<usize> {
    let start = row * layout.cols;
    (start + chunk.cols.start) * channels..(start + chunk.cols.end) * channels
}

/// The channels of a pixel that `chunk` holds.
fn bands(layout: &Layout, chunk: &Chunk, channels: usize) -> Range<usize> {
    chunk.first_band..channels.min(chunk.first_band + layout.chunk_bands)
}
