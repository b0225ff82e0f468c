//! The keys that write files.

use std::path::PathBuf;

use anyhow::Result;
use quadpass::Array2;

use super::scene::Layer;
use crate::files::{Data, Depth, Format, Origin, Output, Samples, UsageError, WriteOptions};
use crate::kernels::download;

pub struct Saver {
    path: Option<PathBuf>,
    options: WriteOptions,
}

impl Saver {
    /// Refuses now what could not be written later.
    pub fn new(path: Option<PathBuf>, options: WriteOptions) -> Result<Self> {
        if let Some(path) = &path {
            if path.as_os_str() == "-" {
                return Err(UsageError("the viewer's -o must name a file".into()).into());
            }
            Output::new(path, &options)?.check(1, 1, 1)?;
        }
        Ok(Self { path, options })
    }

    /// Writes a layer's values, and returns a sentence about it.
    pub fn values(&self, layer: Layer<'_>) -> Result<String> {
        let fitting = match &layer.origin {
            Origin::Array { .. } => Format::Npy,
            Origin::Image(info) if self.options.depth.unwrap_or(info.depth) == Depth::F32 => {
                Format::Tiff
            }
            Origin::Image(_) => Format::Png,
        };
        let path =
            (self.path.clone()).unwrap_or_else(|| unused(self.options.format.unwrap_or(fitting)));
        write(path, &self.options, &download(layer.array, layer.origin)?)
    }

    /// Writes colours to a new PNG file, and returns a sentence about it.
    pub fn picture(&self, colours: &Array2<[f32; 4]>) -> Result<String> {
        let shape = colours.shape();
        let pixels = colours.to_pixels::<[u8; 4]>()?;
        let data = Data::image(
            shape.rows,
            shape.cols,
            4,
            Samples::U8(pixels.into_flattened()),
        );
        write(unused(Format::Png), &WriteOptions::default(), &data)
    }
}

fn write(path: PathBuf, options: &WriteOptions, data: &Data) -> Result<String> {
    let mut notes = Output::new(&path, options)?.write(data)?;
    notes.insert(0, format!("saved {}", path.display()));
    Ok(notes.join("; "))
}

fn unused(format: Format) -> PathBuf {
    let mut number = 1_u64;
    loop {
        let path = PathBuf::from(format!("quadpass-{number}.{}", format.extension()));
        if path.symlink_metadata().is_err() {
            return path;
        }
        number += 1;
    }
}
