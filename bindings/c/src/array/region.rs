//! Rectangles of an array.

use quadpass::{Region, Shape};

use crate::status::{Result, ensure};

/// A rectangle of an array. This struct is final: no release will add to it.
#[repr(C)]
pub struct qp_region {
    /// Its first row.
    pub row: usize,
    /// Its first column.
    pub col: usize,
    /// How many rows it has.
    pub rows: usize,
    /// How many columns it has.
    pub cols: usize,
}

/// The region that C gave of an array of this `shape`; or for a null pointer, all of it.
pub(crate) fn region_of(shape: Shape, region: Option<&qp_region>) -> Result<Region> {
    let Some(region) = region else {
        return Ok(Region::new(0..shape.rows, 0..shape.cols));
    };
    let size = Shape::new(region.rows, region.cols);
    ensure!(
        size.rows > 0 && size.cols > 0,
        "a region of {size} is empty"
    );
    // A sum that saturates is past the end of every array.
    let bottom = region.row.saturating_add(size.rows);
    let right = region.col.saturating_add(size.cols);
    ensure!(
        bottom <= shape.rows && right <= shape.cols,
        "a region of {size} at row {} and column {} is not inside an array of {shape}",
        region.row,
        region.col
    );
    Ok(Region::new(region.row..bottom, region.col..right))
}
