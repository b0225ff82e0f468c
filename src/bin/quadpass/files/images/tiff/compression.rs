//! Hands a chunk of a TIFF to the decoder for its compression.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use anyhow::{Context, Result, anyhow, bail, ensure};
use fax::decoder::{DecodeStatus, Group4Decoder};
use tiff::tags::Tag;
use weezl::{BitOrder, LzwStatus};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::{bytestream::ZCursor, options::DecoderOptions};

use super::directory::Directory;
use crate::files::images::png::MAX_DEFLATE_RATIO;
use crate::files::limits;

pub enum Compression {
    None,
    Group4,
    Lzw,
    /// The tables are a JPEG with no image, which all chunks share.
    Jpeg {
        tables: Option<Vec<u8>>,
    },
    Deflate,
    PackBits,
    Zstandard,
}

/// The size of a chunk, as far as it is to be decoded.
pub struct Extent {
    pub rows: usize,
    pub cols: usize,
    pub bands: usize,
    pub bits: usize,
}

impl Compression {
    pub fn of(directory: &mut Directory) -> Result<Self> {
        let code = directory.number::<u16>(Tag::Compression)?.unwrap_or(1);
        let name = match code {
            1 => return Ok(Self::None),
            4 => return Ok(Self::Group4),
            5 => return Ok(Self::Lzw),
            7 => {
                return Ok(Self::Jpeg {
                    tables: directory.bytes(Tag::JPEGTables)?,
                });
            }
            8 | 32946 => return Ok(Self::Deflate),
            32773 => return Ok(Self::PackBits),
            50000 => return Ok(Self::Zstandard),
            2 | 3 => "Group 3",
            6 => "old-style JPEG",
            33003..=33005 | 34712 => "JPEG 2000",
            34887 => "LERC",
            34925 => "LZMA",
            50001 => "WebP",
            50002 | 52546 => "JPEG XL",
            _ => "an unknown method",
        };
        bail!(
            "it is compressed with {name} (code {code}), which cannot be read; save it with deflate or LZW"
        )
    }

    /// The most that one byte can be decoded to.
    pub fn best_ratio(&self) -> u64 {
        match self {
            Self::None => 1,
            // Fax coding can spend one bit on a whole row.
            Self::Group4 => u64::MAX,
            // A block of 4 bytes can repeat one of them 128 Ki times.
            Self::Zstandard => 1 << 15,
            // LZW and JPEG can do somewhat better than deflate.
            _ => 4 * MAX_DEFLATE_RATIO,
        }
    }

    /// The decoded bytes of `chunk`. A strip may be the whole image, so they come as a stream.
    pub fn decode<'a>(
        &self,
        chunk: impl Read + 'a,
        reversed_bits: bool,
        extent: &Extent,
    ) -> Result<Box<dyn Read + 'a>> {
        // As in libtiff, the fill order applies to the compressed bytes, unless they are JPEG.
        let chunk: Box<dyn Read> = match reversed_bits && !matches!(self, Self::Jpeg { .. }) {
            true => Box::new(ReversedBits(chunk)),
            false => Box::new(chunk),
        };
        Ok(match self {
            Self::None => chunk,
            Self::Group4 => Box::new(Cursor::new(group4(BufReader::new(chunk), extent)?)),
            Self::Lzw => Box::new(Lzw::new(BufReader::new(chunk))),
            Self::Jpeg { tables } => Box::new(Cursor::new(jpeg(chunk, tables.as_deref(), extent)?)),
            Self::Deflate => Box::new(flate2::read::ZlibDecoder::new(chunk)),
            Self::PackBits => Box::new(PackBits {
                packed: BufReader::new(chunk),
                run: Cursor::default(),
            }),
            Self::Zstandard => Box::new(ruzstd::decoding::StreamingDecoder::new(chunk)?),
        })
    }
}

struct ReversedBits<R>(R);

impl<R: Read> Read for ReversedBits<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(out)?;
        for byte in &mut out[..count] {
            *byte = byte.reverse_bits();
        }
        Ok(count)
    }
}

struct Lzw<R> {
    codes: R,
    decoder: weezl::decode::Decoder,
}

impl<R> Lzw<R> {
    fn new(codes: R) -> Self {
        // Like libtiff, stop at the last byte that is wanted: some writers leave out the end code.
        let decoder = weezl::decode::Configuration::with_tiff_size_switch(BitOrder::Msb, 8)
            .with_yield_on_full_buffer(true)
            .build();
        Self { codes, decoder }
    }
}

impl<R: BufRead> Read for Lzw<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        loop {
            let step = self.decoder.decode_bytes(self.codes.fill_buf()?, out);
            self.codes.consume(step.consumed_in);
            let status = step.status.map_err(io::Error::other)?;
            // A step may take in codes and yet give out nothing, which is not the end.
            if step.consumed_out > 0 || !matches!(status, LzwStatus::Ok) || out.is_empty() {
                return Ok(step.consumed_out);
            }
        }
    }
}

/// Runs of bytes, each after a signed byte that says how long it is and whether it repeats.
struct PackBits<R> {
    packed: R,
    run: Cursor<Vec<u8>>,
}

impl<R: Read> Read for PackBits<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while self.run.fill_buf()?.is_empty() {
            self.run.set_position(0);
            let run = self.run.get_mut();
            run.clear();
            let mut byte = [0];
            self.packed.read_exact(&mut byte)?;
            let code = byte[0].cast_signed();
            let length = usize::from(code.unsigned_abs()) + 1;
            match code {
                // Padding.
                i8::MIN => {}
                -127..0 => {
                    self.packed.read_exact(&mut byte)?;
                    run.resize(length, byte[0]);
                }
                0.. => {
                    run.resize(length, 0);
                    self.packed.read_exact(run)?;
                }
            }
        }
        self.run.read(out)
    }
}

/// Rows of bits, with 1 for the runs that the coding calls black.
fn group4(chunk: impl BufRead, extent: &Extent) -> Result<Vec<u8>> {
    ensure!(
        extent.bits == 1 && extent.bands == 1,
        "Group 4 holds only one bit for each pixel"
    );
    let width = u16::try_from(extent.cols)
        .map_err(|_| anyhow!("Group 4 is read up to 65535 pixels wide"))?;
    let row_bytes = extent.cols.div_ceil(8);
    let mut bits = limits::zeros::<u8>(row_bytes as u64 * extent.rows as u64)?;
    let mut decoder = Group4Decoder::new(chunk.bytes(), width)?;
    for row in bits.chunks_exact_mut(row_bytes) {
        ensure!(
            matches!(decoder.advance()?, DecodeStatus::Incomplete),
            "it has too few rows"
        );
        for (col, color) in fax::decoder::pels(decoder.transition(), width).enumerate() {
            row[col / 8] |= u8::from(color == fax::Color::Black) << (7 - col % 8);
        }
    }
    Ok(bits)
}

/// The components as they are stored. The TIFF's tags, not the JPEG's, say what they mean.
fn jpeg(mut chunk: impl Read, tables: Option<&[u8]>, extent: &Extent) -> Result<Vec<u8>> {
    ensure!(extent.bits == 8, "JPEG is read only with 8 bits a sample");
    let mut bytes = Vec::new();
    if let Some(tables) = tables {
        // Join the two without the end marker of the first or the start marker of the second.
        bytes.extend(&tables[..tables.len().saturating_sub(2)]);
        chunk.read_exact(&mut [0; 2])?;
    }
    chunk.read_to_end(&mut bytes)?;

    let options = DecoderOptions::default()
        .set_strict_mode(false)
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(&bytes), options);
    decoder.decode_headers()?;
    let (info, space) =
        (decoder.info().zip(decoder.input_colorspace())).context("it has no JPEG frame")?;
    ensure!(
        usize::from(info.width) == extent.cols
            && usize::from(info.height) >= extent.rows
            && space.num_components() == extent.bands,
        "its JPEG has another size than the TIFF's tags say"
    );
    decoder.set_options(options.set_strict_mode(true).jpeg_set_out_colorspace(space));
    let mut values =
        limits::zeros(u64::from(info.width) * u64::from(info.height) * extent.bands as u64)?;
    decoder.decode_into(&mut values)?;
    Ok(values)
}
