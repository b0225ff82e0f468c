//! Opens a source and hands it to the reader that its first bytes call for.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use image::ImageDecoder;

use super::data::{Data, Notes};
use super::input::{HEAD_BYTES, Input, Rest};
use super::text::{ReadOptions, TableOptions};
use super::{images, npy, text};

/// Reads the image or array at `source`, or from standard input if that is `-`.
///
/// The content decides the format. Images come upright, and keep integer samples;
/// arrays of any number type become `f32`. Errors and notes begin with the file's name.
pub fn read(source: &Path, options: &ReadOptions) -> Result<(Data, Notes)> {
    let mut source = Source::open(source, options)?;
    let (data, notes) = source.read_first()?;
    Ok((data, source.named(notes)))
}

/// A file or a stream, which may hold several images or arrays.
pub struct Source {
    name: String,
    input: Input,
    options: TableOptions,
    ahead: Ahead,
    /// The pages read so far, so that a chain of them which loops is not followed for ever.
    pages: HashSet<u64>,
}

/// What a [`Source`] has not yet given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ahead {
    Nothing,
    /// An image or an array that can be read.
    Another,
    /// Frames that cannot.
    Frames,
}

impl Source {
    pub fn open(path: &Path, options: &ReadOptions) -> Result<Self> {
        let name = source_name(path);
        let input = if path == Path::new("-") {
            open_stream(io::stdin().lock())
        } else {
            open_path(path)
        };
        let input = input.with_context(|| format!("cannot read {name}"))?;
        Ok(Self::new(name, input, options.of(path)))
    }

    fn new(name: String, input: Input, options: TableOptions) -> Self {
        Self {
            name,
            input,
            options,
            ahead: Ahead::Another,
            pages: HashSet::new(),
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn ahead(&self) -> Ahead {
        self.ahead
    }

    /// Reads the next image or array, if [`Source::ahead`] says that there is one.
    pub fn read_next(&mut self) -> Result<(Data, Notes)> {
        let (data, notes) = self.decode()?;
        Ok((data, self.named(notes)))
    }

    /// Whether two sources are the same, byte for byte, from the images that were read last.
    pub fn has_same_bytes(&mut self, other: &mut Self) -> Result<bool> {
        let (a, b) = (&mut self.input, &mut other.input);
        a.rewind()?;
        b.rewind()?;
        loop {
            let (here, there) = (a.fill_buf()?, b.fill_buf()?);
            let count = here.len().min(there.len());
            if count == 0 || here[..count] != there[..count] {
                return Ok(here.is_empty() && there.is_empty());
            }
            a.consume(count);
            b.consume(count);
        }
    }

    fn read_first(&mut self) -> Result<(Data, Notes)> {
        let (data, mut notes) = self.decode()?;
        if self.ahead != Ahead::Nothing {
            notes.push("only the first of its images or arrays was read".into());
        }
        Ok((data, notes))
    }

    fn named(&self, notes: Notes) -> Notes {
        notes
            .iter()
            .map(|note| format!("{}: {note}", self.name))
            .collect()
    }

    fn decode(&mut self) -> Result<(Data, Notes)> {
        let mut notes = Notes::new();
        let mut steps = || {
            let kind = Kind::of(&self.input.head)?;
            self.input.rewind()?;
            let (data, rest) = kind.decode(&mut self.input, &self.options, &mut notes)?;
            self.ahead = self.move_to(rest, &mut notes)?;
            anyhow::Ok(data)
        };
        let data = steps().with_context(|| format!("cannot read {}", self.name))?;
        Ok((data, notes))
    }

    /// Gets the input ready for what follows the image that has just been read.
    fn move_to(&mut self, rest: Rest, notes: &mut Notes) -> Result<Ahead> {
        match rest {
            Rest::Frames => Ok(Ahead::Frames),
            Rest::Page(page) if self.pages.insert(page) => {
                self.input.page = Some(page);
                Ok(Ahead::Another)
            }
            Rest::After(end) if end < self.input.length => {
                let trailing = self.input.length - end;
                // Programs that write a stream of images may end each with a line break.
                self.input.seek(SeekFrom::Start(end))?;
                let next = self.input.skip_white_space()?;
                self.input.cut_before(next.min(self.input.length))?;
                self.pages.clear();
                if let Ok(Kind::Image(_) | Kind::Npy) = Kind::of(&self.input.head) {
                    return Ok(Ahead::Another);
                }
                notes.push(match trailing {
                    1 => "1 trailing byte after its end was left out".into(),
                    _ => format!("{trailing} trailing bytes after its end were left out"),
                });
                Ok(Ahead::Nothing)
            }
            _ => Ok(Ahead::Nothing),
        }
    }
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

fn open_path(path: &Path) -> Result<Input> {
    ensure!(!path.is_dir(), "it is a folder, not a file");
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        return open_stream(file);
    }
    let reader = BufReader::with_capacity(1 << 16, file);
    Ok(Input::new(Box::new(reader), metadata.len())?)
}

/// Opens a source that cannot seek and has no known size, by way of memory.
fn open_stream(mut stream: impl Read) -> Result<Input> {
    let mut bytes = Vec::new();
    stream.by_ref().take(HEAD_BYTES).read_to_end(&mut bytes)?;
    // A stream of no known format may never end.
    Kind::of(&bytes)?;
    stream.read_to_end(&mut bytes)?;
    let length = bytes.len() as u64;
    Ok(Input::new(Box::new(Cursor::new(bytes)), length)?)
}

/// As [`read`], from memory, with notes that name no file.
#[cfg(test)]
pub fn read_stream(stream: impl Read, options: &TableOptions) -> Result<(Data, Notes)> {
    Source::new("it".into(), open_stream(stream)?, options.clone()).read_first()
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

    fn decode(
        self,
        input: &mut Input,
        options: &TableOptions,
        notes: &mut Notes,
    ) -> Result<(Data, Rest)> {
        match self {
            Self::Image(reader) => images::read(reader, input, notes),
            Self::Npy => Ok((npy::read(input)?, Rest::After(input.furthest))),
            Self::Text => Ok((text::read(input, options, notes)?, Rest::Nothing)),
        }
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
