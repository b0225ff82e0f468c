//! How the samples of a TIFF image lie in the file.

use std::ops::Range;

use anyhow::{Result, bail, ensure};
use tiff::tags::Tag;

use super::compression::Compression;
use super::directory::Directory;
use super::predictor::Predictor;
use crate::files::images::decoding;
use crate::files::limits;

/// How many slices a volume has. It is SGI's tag, which `tifffile` writes.
const IMAGE_DEPTH: Tag = Tag::Unknown(32997);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NumberKind {
    Unsigned,
    Signed,
    Float,
}

pub struct Layout {
    pub rows: usize,
    pub cols: usize,
    /// The samples in each pixel.
    pub bands: usize,
    pub bits: usize,
    pub kind: NumberKind,
    pub big_endian: bool,
    /// Whether the bits of each byte in the file are in reverse order: fill order 2.
    pub reversed_bits: bool,
    pub compression: Compression,
    pub predictor: Predictor,
    /// The width of a chunk, with the padding that a tile has at the image's right edge.
    pub chunk_cols: usize,
    /// The samples of a pixel that are in one chunk: all, or one if each band has its own plane.
    pub chunk_bands: usize,
    pub chunks: Vec<Chunk>,
}

/// A strip or a tile.
pub struct Chunk {
    /// The part of the image that it holds.
    pub rows: Range<usize>,
    pub cols: Range<usize>,
    pub first_band: usize,
    /// Where it is in the file. A sparse file leaves out chunks that hold no data.
    pub bytes: Option<Range<u64>>,
}

impl Layout {
    /// Reads the layout, and checks that the file is large enough for it.
    pub fn of(directory: &mut Directory) -> Result<Self> {
        let width = directory.required(Tag::ImageWidth)?;
        let height = directory.required(Tag::ImageLength)?;
        decoding::pixels((width, height))?;
        let slices = directory.number::<u32>(IMAGE_DEPTH)?.unwrap_or(1);
        ensure!(
            slices == 1,
            "it is a volume of {slices} slices; save them as pages"
        );

        let bands = directory.number::<u16>(Tag::SamplesPerPixel)?.unwrap_or(1);
        ensure!(bands > 0, "its header says that a pixel has no samples");
        let bits = same_for_all_bands(directory, Tag::BitsPerSample)?;
        let kind = match same_for_all_bands(directory, Tag::SampleFormat)? {
            1 => NumberKind::Unsigned,
            2 => NumberKind::Signed,
            3 => NumberKind::Float,
            5 | 6 => bail!("its samples are complex numbers; save one part of them"),
            _ => bail!("its samples are neither integers nor floats"),
        };
        let is_planar = directory.number(Tag::PlanarConfiguration)? == Some(2_u16);
        let mut layout = Self {
            rows: height as usize,
            cols: width as usize,
            bands: bands.into(),
            bits: bits.into(),
            kind,
            big_endian: directory.is_big_endian(),
            reversed_bits: directory.number(Tag::FillOrder)? == Some(2_u16),
            compression: Compression::of(directory)?,
            predictor: Predictor::of(directory, bits, kind == NumberKind::Float)?,
            chunk_cols: width as usize,
            chunk_bands: if is_planar { 1 } else { bands.into() },
            chunks: Vec::new(),
        };
        layout.find_chunks(directory)?;
        Ok(layout)
    }

    /// The size of a row of a chunk. Each row starts on a new byte.
    pub fn row_bytes(&self) -> u64 {
        (self.chunk_cols as u64 * self.chunk_bands as u64 * self.bits as u64).div_ceil(8)
    }

    /// Chunks are listed from left to right, then from top to bottom, then plane by plane.
    fn find_chunks(&mut self, directory: &mut Directory) -> Result<()> {
        let (chunk_rows, offsets, sizes);
        if directory.has(Tag::TileOffsets) {
            self.chunk_cols = directory.required::<u32>(Tag::TileWidth)? as usize;
            chunk_rows = directory.required::<u32>(Tag::TileLength)? as usize;
            offsets = directory.numbers::<u64>(Tag::TileOffsets)?;
            sizes = directory.numbers::<u64>(Tag::TileByteCounts)?;
        } else {
            let stated = directory.number::<u32>(Tag::RowsPerStrip)?;
            chunk_rows = stated.map_or(self.rows, |rows| self.rows.min(rows as usize));
            offsets = directory.numbers(Tag::StripOffsets)?;
            sizes = directory.numbers(Tag::StripByteCounts)?;
        }
        ensure!(
            chunk_rows > 0 && self.chunk_cols > 0,
            "its header says that its strips or tiles are empty"
        );
        let across = self.cols.div_ceil(self.chunk_cols);
        let down = self.rows.div_ceil(chunk_rows);
        let count = across as u64 * down as u64 * (self.bands / self.chunk_bands) as u64;
        ensure!(
            offsets.len() as u64 == count && sizes.len() as u64 == count,
            "its size calls for {count} strips or tiles, but it lists {}",
            offsets.len().min(sizes.len())
        );

        for (index, (&offset, &stated)) in offsets.iter().zip(&sizes).enumerate() {
            let left = index % across * self.chunk_cols;
            let top = index / across % down * chunk_rows;
            let rows = top..self.rows.min(top.saturating_add(chunk_rows));
            let decoded = self.row_bytes().saturating_mul(rows.len() as u64);
            // Some scanners misstate the size of a lone uncompressed strip. libtiff mends it too.
            let is_lone = count == 1 && matches!(self.compression, Compression::None);
            let size = if is_lone { decoded } else { stated };
            let is_present = offset > 0 && size > 0;
            if is_present {
                limits::check_claim(offset.saturating_add(size), directory.length)?;
                limits::check_claim(decoded / self.compression.best_ratio(), directory.length)?;
            }
            self.chunks.push(Chunk {
                rows,
                cols: left..self.cols.min(left.saturating_add(self.chunk_cols)),
                first_band: index / (across * down),
                bytes: is_present.then(|| offset..offset + size),
            });
        }
        Ok(())
    }
}

/// The value of a tag that has one for each band. Both such tags are 1 by default.
fn same_for_all_bands(directory: &mut Directory, tag: Tag) -> Result<u16> {
    let values = directory.numbers::<u16>(tag)?;
    let first = values.first().copied().unwrap_or(1);
    ensure!(
        values.iter().all(|&value| value == first),
        "its bands differ in {tag:?}: {values:?}"
    );
    Ok(first)
}
