//! What the writer of each image format is given.

use anyhow::Result;
use image::ExtendedColorType;

use crate::files::data::Samples;
use crate::files::metadata::Metadata;

/// An image that its format can store as it is.
pub struct Picture<'a> {
    pub rows: usize,
    pub cols: usize,
    pub channels: usize,
    pub samples: &'a Samples,
    /// Whether the last of 2 or 4 channels is alpha. Only in a TIFF can it be anything else.
    pub has_alpha: bool,
    pub icc_profile: Option<&'a [u8]>,
    pub metadata: &'a Metadata,
    /// The stored number that marks nodata.
    pub nodata: Option<f64>,
}

impl Picture<'_> {
    /// The `image` crate's name for these channels at 8 bits.
    pub(super) fn color_type(&self) -> ExtendedColorType {
        use ExtendedColorType::{L8, La8, Rgb8, Rgba8};
        [L8, La8, Rgb8, Rgba8][self.channels - 1]
    }

    /// Writes integer samples with their high byte first, as PNG and PNM store them.
    pub(super) fn write_big_endian(&self, writer: &mut impl std::io::Write) -> Result<()> {
        let Samples::U16(values) = self.samples else {
            return Ok(writer.write_all(self.samples.bytes())?);
        };
        for run in values.chunks(1 << 16) {
            let swapped: Vec<u16> = run.iter().map(|value| value.to_be()).collect();
            writer.write_all(bytemuck::cast_slice(&swapped))?;
        }
        Ok(())
    }
}
