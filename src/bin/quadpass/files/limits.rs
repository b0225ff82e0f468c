//! Checks on what a header claims, and memory that is refused instead of aborting.

use anyhow::{Result, anyhow, ensure};
use bytemuck::Zeroable;
use quadpass::limits::{MAX_ELEMENTS, MAX_SIDE};

/// Returns `rows * cols` if an array may have that shape.
pub fn elements(rows: u64, cols: u64) -> Result<u64> {
    ensure!(
        rows.max(cols) <= MAX_SIDE as u64,
        "{rows} rows by {cols} columns is past the limit of {MAX_SIDE} rows or columns"
    );
    ensure!(
        rows * cols <= MAX_ELEMENTS,
        "{rows} rows by {cols} columns is past the limit of {MAX_ELEMENTS} elements"
    );
    Ok(rows * cols)
}

/// Refuses a file of `length` bytes whose header calls for at least `needed`.
pub fn check_claim(needed: u64, length: u64) -> Result<()> {
    ensure!(
        needed <= length,
        "the file is cut short or damaged: its header calls for at least {needed} bytes, \
         but it has {length}"
    );
    Ok(())
}

/// Returns `count` zeros. Their pages cost nothing until they are written.
pub fn zeros<T: Zeroable>(count: u64) -> Result<Vec<T>> {
    usize::try_from(count)
        .ok()
        .and_then(|count| bytemuck::allocation::try_zeroed_vec(count).ok())
        .ok_or_else(|| out_of_memory(count.saturating_mul(size_of::<T>() as u64)))
}

/// Checks that a codec, which would abort if refused, can have `bytes` to work in.
pub fn check_room(bytes: u64) -> Result<()> {
    // An allocation that nothing looks at may be optimised away.
    std::hint::black_box(zeros::<u8>(bytes)?);
    Ok(())
}

/// The error for a refused allocation.
pub fn out_of_memory(bytes: u64) -> anyhow::Error {
    anyhow!(
        "too large for memory: {} MiB more were needed",
        bytes.div_ceil(1 << 20)
    )
}
