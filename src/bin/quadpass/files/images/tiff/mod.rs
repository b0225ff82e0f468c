//! TIFF through the `tiff` crate, which unlike `image` has grey floats and says
//! whether alpha is associated.

mod color;
mod decoder;
mod read;
mod write;

pub use read::read;
pub use write::write;
