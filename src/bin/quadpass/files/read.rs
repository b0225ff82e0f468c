//! Reads a file that is to give one image or array.

use std::path::Path;

use anyhow::Result;
use image::ImageDecoder;

use super::data::{Data, Notes};
use super::source::Source;
use super::text::ReadOptions;

/// Reads the image or array at `source`, or from standard input if that is `-`.
///
/// The content decides the format. Images come upright, and keep integer samples;
/// arrays of any number type become `f32`. Errors and notes begin with the file's name.
pub fn read(source: &Path, options: &ReadOptions) -> Result<(Data, Notes)> {
    read_first(Source::open(source, options)?)
}

pub(super) fn read_first(mut source: Source) -> Result<(Data, Notes)> {
    let mut notes = Notes::new();
    let data = source.read_next(&mut notes)?;
    source.leave_rest("", &mut notes)?;
    Ok((data, notes))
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
    // A decoder may panic at a damaged header. That is for the reading itself to report.
    match std::panic::catch_unwind(claimed) {
        Ok(Some(bytes)) => bytes,
        _ => file.len().saturating_mul(4),
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{decode, refusal};
    use super::super::text::TableOptions;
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
        let opened = Source::of_stream(std::io::repeat(0), &TableOptions::default());
        let error = opened.err().unwrap();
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
