//! Opens the `tiff` crate's decoder, and reads tags from it.

use anyhow::{Context, Result};
use tiff::{decoder::Limits, tags::Tag};

use crate::files::input::SeekableRead;

pub type Decoder = tiff::decoder::Decoder<Box<dyn SeekableRead>>;

pub fn open(reader: Box<dyn SeekableRead>) -> Result<Decoder> {
    // A strip may be the whole image. It is decoded as a stream, not held in memory.
    let mut allowance = Limits::default();
    allowance.intermediate_buffer_size = usize::MAX;
    Ok(Decoder::new(reader)
        .context("its TIFF header cannot be used")?
        .with_limits(allowance))
}

pub fn tag(decoder: &mut Decoder, tag: Tag) -> Result<Option<u16>> {
    Ok(decoder.find_tag_unsigned(tag)?)
}
