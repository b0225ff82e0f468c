//! PBM, PGM, PPM and PAM: a line of text, then the samples as they are.

use std::io::{Read, Seek, SeekFrom, Write};

use anyhow::Result;
use image::ImageDecoder;
use image::codecs::pnm::{PnmDecoder, PnmSubtype, SampleEncoding};

use super::decoding;
use super::picture::Picture;
use super::pnm_break::Break;
use crate::files::data::{Data, Depth, Notes, Samples};
use crate::files::destination::Writer;
use crate::files::input::{Input, Rest};
use crate::files::limits;
use crate::files::metadata::Metadata;

/// "P1" alone could be a heading, so what follows it is checked too.
pub fn begins(head: &[u8]) -> bool {
    match head {
        [b'P', b'1'..=b'6', b'#', ..] => true,
        [b'P', b'1'..=b'6', space, rest @ ..] if space.is_ascii_whitespace() => {
            matches!(rest.trim_ascii_start(), [b'0'..=b'9' | b'#', ..])
        }
        [b'P', b'7', b'\n', b'A'..=b'Z' | b'#', ..] => true,
        _ => false,
    }
}

/// Whether a file that begins with `head` is one of the kinds whose samples are written in digits.
pub fn is_text(head: &[u8]) -> bool {
    matches!(head, [b'P', b'1'..=b'3', ..])
}

/// Reads a header, and returns how many more bytes its image has.
///
/// Samples in text have no fixed length, so those are read too, and none is left.
pub fn bytes_after_header(stream: &mut impl Read) -> Result<u64> {
    let decoder = PnmDecoder::new(stream)?;
    let (width, height) = decoder.dimensions();
    decoding::pixels((width, height))?;
    match decoder.subtype() {
        // Eight pixels go in a byte, and each row starts a new one.
        PnmSubtype::Bitmap(SampleEncoding::Binary) => {
            Ok(u64::from(width).div_ceil(8) * u64::from(height))
        }
        binary if binary.sample_encoding() == SampleEncoding::Binary => Ok(decoder.total_bytes()),
        _ => {
            let mut unused = limits::zeros::<u8>(decoder.total_bytes())?;
            decoder.read_image(&mut unused)?;
            Ok(0)
        }
    }
}

/// Whether a frame is a byte longer than [`bytes_after_header`] said, as its header ends in CR LF.
pub fn has_long_break(frame: &[u8], header_bytes: usize) -> bool {
    let is_long = |bytes| Break::of(bytes) == Break::TwoBytes;
    begins(frame) && !is_text(frame) && frame.get(..=header_bytes).is_some_and(is_long)
}

/// Whether the first binary sample after the header in `head` could as well be white space.
pub fn first_sample_is_blank(mut head: &[u8]) -> bool {
    let is_binary = begins(head) && !is_text(head);
    // Reading the header moves `head` past it.
    is_binary
        && bytes_after_header(&mut head).is_ok()
        && head.first().is_some_and(u8::is_ascii_whitespace)
}

/// Returns a header's bytes and what ends them, and leaves `input` at the first sample.
fn read_header(input: &mut Input) -> Result<(Vec<u8>, Break)> {
    let sample_bytes = match is_text(&input.head) {
        true => PnmDecoder::new(&mut *input).map(|_| None)?,
        false => Some(bytes_after_header(input)?),
    };
    let header_bytes = input.stream_position()?;
    let mut header = Vec::new();
    input.rewind()?;
    input.take(header_bytes + 1).read_to_end(&mut header)?;

    let line_break = match (Break::of(&header), sample_bytes) {
        // Between samples in text, white space of any length is allowed.
        (_, None) => Break::OneByte,
        // With no byte to spare, the LF is a sample after all.
        (Break::TwoBytes, Some(count)) if input.length - header_bytes == count => Break::OneByte,
        (line_break, _) => line_break,
    };
    header.truncate(header_bytes as usize);
    let first_sample = header_bytes + u64::from(line_break == Break::TwoBytes);
    input.seek(SeekFrom::Start(first_sample))?;
    Ok((header, line_break))
}

pub fn read(input: &mut Input, _: &mut Notes) -> Result<(Data, Rest)> {
    let length = input.length;
    let (header, line_break) = read_header(input)?;
    let decoder = PnmDecoder::new(header.as_slice().chain(&mut *input))?;
    let is_text = decoder.subtype().sample_encoding() == SampleEncoding::Ascii;
    let pixels = decoding::pixels(decoder.dimensions())?;
    let least_bytes = match decoder.subtype() {
        PnmSubtype::Bitmap(SampleEncoding::Binary) => pixels / 8,
        _ => decoder.total_bytes(),
    };
    limits::check_claim(least_bytes, length)?;
    let maxval = decoder.header().maximal_sample();
    let mut data = decoding::decode(decoder, 0, Metadata::default())?;

    // The decoder has stretched the samples to 8 or 16 bits and rounded them. Unless that
    // was exact, recover each one and divide it by maxval in floats instead.
    if !white(data.samples.depth()).is_multiple_of(maxval) {
        let mut exact = limits::zeros::<f32>(data.samples.len() as u64)?;
        for (index, value) in exact.iter_mut().enumerate() {
            *value = (data.samples.value(index) * maxval as f32).round() / maxval as f32;
        }
        data.samples = Samples::F32(exact);
    }
    if is_text {
        input.skip_white_space()?;
    }
    Ok((data, line_break.rest(input.furthest)))
}

pub fn write(writer: &mut Writer, picture: &Picture) -> Result<()> {
    let Picture { rows, cols, .. } = picture;
    let magic = if picture.channels == 1 { "P5" } else { "P6" };
    let maxval = white(picture.samples.depth());
    writeln!(writer, "{magic}\n{cols} {rows}\n{maxval}")?;
    picture.write_big_endian(writer)
}

pub fn write_pam(writer: &mut Writer, picture: &Picture) -> Result<()> {
    let Picture { rows, cols, .. } = picture;
    let channels = picture.channels;
    let kind = ["GRAYSCALE", "GRAYSCALE_ALPHA", "RGB", "RGB_ALPHA"][channels - 1];
    let maxval = white(picture.samples.depth());
    writeln!(writer, "P7\nWIDTH {cols}\nHEIGHT {rows}\nDEPTH {channels}")?;
    writeln!(writer, "MAXVAL {maxval}\nTUPLTYPE {kind}\nENDHDR")?;
    picture.write_big_endian(writer)
}

fn white(depth: Depth) -> u32 {
    if depth == Depth::U8 { 255 } else { 65535 }
}
