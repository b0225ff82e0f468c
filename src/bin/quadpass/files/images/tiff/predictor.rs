//! Undoes the differences that make a row of a TIFF compress better.

use anyhow::{Result, bail};
use tiff::tags::Tag;

use super::directory::Directory;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Predictor {
    None,
    /// Each sample is stored less the same band's sample to its left, as a wrapping integer.
    Horizontal,
    /// The row has every float's highest byte, then every second byte, and so on. Each of those
    /// bytes is stored less the one a pixel before it.
    Float,
}

impl Predictor {
    pub fn of(directory: &mut Directory, bits: u16, is_float: bool) -> Result<Self> {
        Ok(
            match directory.number::<u16>(Tag::Predictor)?.unwrap_or(1) {
                1 => Self::None,
                2 if bits >= 8 => Self::Horizontal,
                3 if is_float => Self::Float,
                code => bail!(
                    "its predictor, {code}, cannot be read with such samples; save it with none"
                ),
            },
        )
    }

    /// Turns a decoded `row` into samples of `SIZE` bytes in this machine's byte order.
    pub fn undo<const SIZE: usize>(self, row: &mut [u8], bands: usize, big_endian: bool) {
        if self == Self::Float {
            return undo_float::<SIZE>(row, bands);
        }
        let samples = row.as_chunks_mut::<SIZE>().0;
        if big_endian {
            samples.iter_mut().for_each(|sample| sample.reverse());
        }
        if self == Self::Horizontal {
            for at in bands..samples.len() {
                samples[at] = wrapping_sum(samples[at], samples[at - bands]);
            }
        }
        little_endian_to_native(samples);
    }
}

fn undo_float<const SIZE: usize>(row: &mut [u8], bands: usize) {
    for at in bands..row.len() {
        row[at] = row[at].wrapping_add(row[at - bands]);
    }
    let planes = row.to_vec();
    let samples = row.as_chunks_mut::<SIZE>().0;
    for (rank, plane) in planes.chunks_exact(samples.len()).enumerate() {
        for (sample, &byte) in samples.iter_mut().zip(plane) {
            sample[SIZE - 1 - rank] = byte;
        }
    }
    little_endian_to_native(samples);
}

/// Adds two little-endian integers of up to 8 bytes.
fn wrapping_sum<const SIZE: usize>(a: [u8; SIZE], b: [u8; SIZE]) -> [u8; SIZE] {
    let widen = |bytes: [u8; SIZE]| {
        let mut wide = [0; 8];
        wide[..SIZE].copy_from_slice(&bytes);
        u64::from_le_bytes(wide)
    };
    let sum = widen(a).wrapping_add(widen(b)).to_le_bytes();
    std::array::from_fn(|at| sum[at])
}

fn little_endian_to_native<const SIZE: usize>(samples: &mut [[u8; SIZE]]) {
    if cfg!(target_endian = "big") {
        samples.iter_mut().for_each(|sample| sample.reverse());
    }
}
