//! TIFFs made tag by tag, and a look inside those that quadpass wrote.

use std::io::Cursor;

use tiff::decoder::{Decoder, DecodingResult, ifd::Value};
use tiff::encoder::TiffEncoder;
use tiff::tags::Tag;

use crate::support::Folder;

/// One directory of a TIFF, whose image is one row in one strip.
#[derive(Clone)]
pub struct Page {
    strip: Vec<u8>,
    numbers: Vec<(Tag, Vec<u16>)>,
    texts: Vec<(Tag, String)>,
}

impl Page {
    /// A row of grey. `format` is 1 for unsigned samples, 2 for signed and 3 for floats.
    pub fn row<T: bytemuck::Pod>(format: u16, samples: &[T]) -> Self {
        let strip = bytemuck::cast_slice(samples).to_vec();
        Self {
            strip,
            numbers: Vec::new(),
            texts: Vec::new(),
        }
        .with(Tag::ImageWidth, &[samples.len() as u16])
        .with(Tag::ImageLength, &[1])
        .with(Tag::BitsPerSample, &[8 * size_of::<T>() as u16])
        .with(Tag::SampleFormat, &[format])
        .with(Tag::PhotometricInterpretation, &[1])
    }

    /// Sets a tag, in place of any earlier value.
    pub fn with(mut self, tag: Tag, numbers: &[u16]) -> Self {
        self.numbers.push((tag, numbers.to_vec()));
        self
    }

    pub fn with_text(mut self, tag: Tag, text: &str) -> Self {
        self.texts.push((tag, text.into()));
        self
    }

    pub fn nodata(self, text: &str) -> Self {
        self.with_text(Tag::GdalNodata, text)
    }
}

/// The bytes of a TIFF of these pages.
pub fn tiff(pages: &[Page]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let mut file = TiffEncoder::new(&mut bytes).unwrap();
    for page in pages {
        let mut image = file.image_directory().unwrap();
        let offset = image.write_data(&page.strip[..]).unwrap();
        image.write_tag(Tag::StripOffsets, offset as u32).unwrap();
        image
            .write_tag(Tag::StripByteCounts, page.strip.len() as u32)
            .unwrap();
        for (tag, numbers) in &page.numbers {
            image.write_tag(*tag, &numbers[..]).unwrap();
        }
        for (tag, text) in &page.texts {
            image.write_tag(*tag, text.as_str()).unwrap();
        }
        image.finish().unwrap();
    }
    bytes.into_inner()
}

pub fn tag(folder: &Folder, name: &str, tag: Tag) -> Option<Value> {
    let mut decoder = Decoder::new(Cursor::new(folder.read(name))).unwrap();
    decoder.find_tag(tag).unwrap()
}

/// The nodata value that a file declares.
pub fn nodata(folder: &Folder, name: &str) -> Option<String> {
    tag(folder, name, Tag::GdalNodata).map(|value| value.into_string().unwrap())
}

/// The numbers as they are stored: levels, for integers.
pub fn stored(folder: &Folder, name: &str) -> Vec<f32> {
    let mut decoder = Decoder::new(Cursor::new(folder.read(name))).unwrap();
    match decoder.read_image().unwrap() {
        DecodingResult::U8(levels) => levels.into_iter().map(f32::from).collect(),
        DecodingResult::U16(levels) => levels.into_iter().map(f32::from).collect(),
        DecodingResult::F32(values) => values,
        _ => panic!("quadpass writes no such samples"),
    }
}
