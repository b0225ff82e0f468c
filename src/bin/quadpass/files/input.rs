//! An open file, as the reader of each format is given it.

use std::io::{BufRead, Seek};

pub trait SeekableRead: BufRead + Seek {}
impl<T: BufRead + Seek> SeekableRead for T {}

/// An open file, positioned at its start.
pub struct Input {
    pub reader: Box<dyn SeekableRead>,
    /// The size of the whole file, which bounds what its header may claim.
    pub length: u64,
    /// A copy of the first bytes.
    pub head: Vec<u8>,
}
