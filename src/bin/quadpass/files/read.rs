//! Opens a source and hands it to the reader that its first bytes call for.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use image::ImageDecoder;

use super::data::{Data, Notes};
use super::input::Input;
use super::text::{ReadOptions, TableOptions};
use super::{images, npy, text};

/// How much of a file decides its format.
const HEAD_BYTES: u64 = 512;

/// Reads the image or array at `source`, or from standard input if that is `-`.
///
/// The content decides the format. Images come upright, and keep integer samples;
/// arrays of any number type become `f32`. Errors and notes begin with the file's name.
pub fn read(source: &Path, options: &ReadOptions) -> Result<(Data, Notes)> {
    let name = source_name(source);
    let options = &options.of(source);
    let result = if source == Path::new("-") {
        read_stream(io::stdin().lock(), options)
    } else {
        read_path(source, options)
    };
    let (data, notes) = result.with_context(|| format!("cannot read {name}"))?;
    Ok((
        data,
        notes.iter().map(|note| format!("{name}: {note}")).collect(),
    ))
}

/// What messages call `source`.
pub fn source_name(source: &Path) -> String {
    if source == Path::new("-") {
        "standard input".to_owned()
    } else {
        source.display().to_string()
    }
}

/// About how many bytes [`read`] will return: what an image's header says, or else as many floats
/// as the file has bytes. A pipe, which can be read only once, counts as nothing.
pub fn decoded_size(source: &Path) -> u64 {
    let Some(file) = source.metadata().ok().filter(|found| found.is_file()) else {
        return 0;
    };
    let claimed = || {
        let reader = image::ImageReader::open(source).ok()?.with_guessed_format();
        Some(reader.ok()?.into_decoder().ok()?.total_bytes())
    };
    (std::panic::catch_unwind(claimed).ok().flatten()).unwrap_or(file.len().saturating_mul(4))
}

fn read_path(path: &Path, options: &TableOptions) -> Result<(Data, Notes)> {
    ensure!(!path.is_dir(), "it is a folder, not a file");
    let mut file = File::open(path)?;
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        return read_stream(file, options);
    }
    let head = read_head(&mut file)?;
    let kind = Kind::of(&head)?;
    file.rewind()?;
    let reader = Box::new(BufReader::with_capacity(1 << 16, file));
    kind.decode(
        Input {
            reader,
            length: metadata.len(),
            head,
        },
        options,
    )
}

/// Reads a source that cannot seek and has no known size, by way of memory.
pub fn read_stream(mut stream: impl Read, options: &TableOptions) -> Result<(Data, Notes)> {
    let head = read_head(&mut stream)?;
    let kind = Kind::of(&head)?;
    let mut bytes = head.clone();
    stream.read_to_end(&mut bytes)?;
    let length = bytes.len() as u64;
    kind.decode(
        Input {
            reader: Box::new(Cursor::new(bytes)),
            length,
            head,
        },
        options,
    )
}

fn read_head(stream: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    stream.take(HEAD_BYTES).read_to_end(&mut head)?;
    Ok(head)
}

enum Kind {
    Image(images::Reader),
    Npy,
    Text,
}

impl Kind {
    fn of(head: &[u8]) -> Result<Self> {
        ensure!(!head.is_empty(), "it is empty");
        if head.starts_with(npy::MAGIC) {
            return Ok(Self::Npy);
        }
        if let Some(reader) = images::reader_for(head) {
            return Ok(Self::Image(reader));
        }
        let what = match head {
            [b'P', b'K', 3, 4, ..] => "a zip archive, such as .xlsx or .npz",
            [0x1f, 0x8b, ..] => "compressed with gzip",
            [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => "a GIF",
            [0, _, _, _, b'f', b't', b'y', b'p', ..] => "HEIC, AVIF or video",
            _ if text::is_text(head) => return Ok(Self::Text),
            _ => "in an unknown format",
        };
        bail!(
            "it is {what}; quadpass reads PNG, JPEG, TIFF, OpenEXR, WebP, BMP, PNM, .npy, \
             Matrix Market and tables of numbers as text"
        )
    }

    fn decode(self, input: Input, options: &TableOptions) -> Result<(Data, Notes)> {
        let mut notes = Notes::new();
        let data = match self {
            Self::Image(reader) => images::read(reader, input, &mut notes),
            Self::Npy => npy::read(input),
            Self::Text => text::read(input.reader, options, &mut notes),
        }?;
        Ok((data, notes))
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{decode, refusal};
    use super::*;

    #[test]
    fn headings_that_begin_like_an_image_are_text() {
        for text in [
            "BMI,age\n1,2\n",
            "P1,P2\n1,2\n",
            "P1 P2\n1 2\n",
            "P7\tP8\n1\t2\n",
        ] {
            assert_eq!(decode(text).0, Data::matrix(1, 2, vec![1.0, 2.0]), "{text}");
        }
    }

    #[test]
    fn other_formats_are_named() {
        assert!(refusal(b"PK\x03\x04....").contains(".xlsx"));
        assert!(refusal(b"GIF89a").contains("a GIF"));
        assert!(refusal(b"").contains("empty"));
    }

    #[test]
    fn an_endless_binary_stream_is_refused_at_once() {
        let error = read_stream(io::repeat(0), &TableOptions::default()).unwrap_err();
        assert!(error.to_string().contains("unknown format"));
    }

    #[test]
    fn content_decides_and_messages_name_the_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("table.png");
        let error = read(&path, &ReadOptions::default()).unwrap_err();
        assert!(error.to_string().contains("table.png"));
        std::fs::write(&path, "a,b\n1,2\n").unwrap();
        let (data, notes) = read(&path, &ReadOptions::default()).unwrap();
        assert_eq!(data, Data::matrix(1, 2, vec![1.0, 2.0]));
        assert!(
            notes[0].contains("table.png: took row 1 as headings"),
            "{notes:?}"
        );
    }
}
