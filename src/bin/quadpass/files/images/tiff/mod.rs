//! TIFF. A file is a chain of directories, each a list of tags that describes one image. The
//! image's samples lie in chunks, which are strips or tiles, each compressed on its own.
//!
//! The `tiff` crate reads and writes the directories. Its own reader of pixels is not used: it
//! ignores the fill order, takes a missing chunk from the start of the file, drops extra bands,
//! inverts floats, and has an LZW decoder that stops short.
//!
//! | Module | Step in reading |
//! | --- | --- |
//! | `directory`, `pages` | The tags of an image, and the directories after it |
//! | `layout`, `compression`, `predictor`, `chunks` | From chunks to the numbers as stored |
//! | `gdal`, `samples`, `color` | From those to the values that they stand for |
//! | `description` | The tags that an output keeps |

mod chunks;
mod color;
mod compression;
mod description;
mod directory;
mod gdal;
mod layout;
mod pages;
mod predictor;
mod read;
mod samples;
mod write;

pub use read::{begins, read};
pub use write::write;
