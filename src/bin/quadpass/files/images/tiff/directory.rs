//! The tags of one image in a TIFF.

use anyhow::{Context, Result};
use tiff::decoder::{IfdDecoder, ifd::Value};
use tiff::tags::{IfdPointer, Tag, Type, ValueBuffer};

use crate::files::input::SeekableRead;

/// An open TIFF, and the directory in it that is being read.
pub struct Directory<'a> {
    decoder: tiff::decoder::Decoder<&'a mut dyn SeekableRead>,
    entries: tiff::Directory,
    /// Where the directory is in the file.
    pub offset: u64,
    /// The size of the file.
    pub length: u64,
}

impl<'a> Directory<'a> {
    /// Opens the file at its first directory.
    pub fn first(reader: &'a mut dyn SeekableRead, length: u64) -> Result<Self> {
        let mut decoder =
            tiff::decoder::Decoder::new(reader).context("its TIFF header cannot be used")?;
        let first = decoder.ifd_pointer().context("it has no directory")?;
        let entries = decoder.read_directory(first)?;
        Ok(Self {
            decoder,
            entries,
            offset: first.0,
            length,
        })
    }

    /// Moves to the directory at `offset`.
    pub fn go_to(&mut self, offset: u64) -> Result<()> {
        let entries = self.decoder.read_directory(IfdPointer(offset));
        self.entries = entries.context("one of its TIFF directories is cut short or damaged")?;
        self.offset = offset;
        Ok(())
    }

    /// The offset of the next directory in the chain.
    pub fn next(&self) -> Option<u64> {
        self.entries.next().map(|pointer| pointer.0)
    }

    pub fn reader(&mut self) -> &mut dyn SeekableRead {
        *self.decoder.inner()
    }

    pub fn is_big_endian(&self) -> bool {
        self.decoder.byte_order() == tiff::tags::ByteOrder::BigEndian
    }

    pub fn has(&self, tag: Tag) -> bool {
        self.entries.contains(tag)
    }

    /// A tag's whole numbers. There are none if it is absent.
    pub fn numbers<T: TryFrom<u64>>(&mut self, tag: Tag) -> Result<Vec<T>> {
        let found = self.values().find_tag_unsigned_vec(tag);
        Ok(found.with_context(|| damaged(tag))?.unwrap_or_default())
    }

    /// A tag's first whole number.
    pub fn number<T: TryFrom<u64>>(&mut self, tag: Tag) -> Result<Option<T>> {
        Ok(self.numbers(tag)?.into_iter().next())
    }

    /// A tag's one whole number, which no image can do without.
    pub fn required<T: TryFrom<u64>>(&mut self, tag: Tag) -> Result<T> {
        self.number(tag)?
            .with_context(|| format!("its TIFF tag {tag:?} is missing"))
    }

    /// A tag's fractions or floats, unless it is absent or damaged.
    pub fn reals(&mut self, tag: Tag) -> Option<Vec<f64>> {
        let real = |value: Value| match value {
            Value::Rational(above, below) => Some(f64::from(above) / f64::from(below)),
            Value::Float(value) => Some(value.into()),
            Value::Double(value) => Some(value),
            whole => whole.into_u32().ok().map(f64::from),
        };
        match self.values().find_tag(tag).ok()?? {
            Value::List(values) => values.into_iter().map(real).collect(),
            value => Some(vec![real(value)?]),
        }
    }

    /// A tag's bytes, as they are in the file.
    pub fn bytes(&mut self, tag: Tag) -> Result<Option<Vec<u8>>> {
        let mut buffer = ValueBuffer::empty(Type::BYTE);
        let found = self.values().find_tag_buf(tag, &mut buffer);
        let found = found.with_context(|| damaged(tag))?;
        Ok(found.map(|_| buffer.as_bytes().to_vec()))
    }

    /// A tag's text. It should be ASCII, but often is not.
    pub fn text(&mut self, tag: Tag) -> Result<Option<String>> {
        let as_text = |bytes: Vec<u8>| {
            String::from_utf8_lossy(&bytes)
                .trim_end_matches('\0')
                .to_owned()
        };
        Ok(self.bytes(tag)?.map(as_text))
    }

    /// Reads the last byte of every tag's value, so that the input knows how far they reach.
    pub fn visit_values(&mut self) {
        let mut values = self.decoder.read_directory_tags(&self.entries);
        for (tag, entry) in self.entries.iter() {
            let each = match entry.field_type() {
                Type::BYTE | Type::SBYTE | Type::ASCII | Type::UNDEFINED => 1,
                Type::SHORT | Type::SSHORT => 2,
                Type::LONG | Type::SLONG | Type::FLOAT | Type::IFD => 4,
                _ => 8,
            };
            let size = entry.count().min(self.length) * each;
            // Damage in a tag that nothing needs does no harm.
            let _ = values.find_tag_bytes(tag, &mut [0], size.saturating_sub(1));
        }
    }

    fn values(&mut self) -> IfdDecoder<'_> {
        self.decoder.read_directory_tags(&self.entries)
    }
}

fn damaged(tag: Tag) -> String {
    format!("its TIFF tag {} is damaged", tag.to_u16())
}
