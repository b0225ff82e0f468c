//! What a file holds, apart from its format.

use std::fmt;

use quadpass::{HostView, HostViewMut, Shape};

use super::limits;
use super::metadata::Metadata;

/// Sentences for standard error: what was assumed in reading, or lost in writing.
pub type Notes = Vec<String>;

/// An image or an array in host memory.
#[derive(Clone, Debug, PartialEq)]
pub struct Data {
    pub rows: usize,
    pub cols: usize,
    /// 1 to 4. For an image: grey, grey and alpha, RGB, RGBA.
    pub channels: usize,
    /// `rows * cols * channels` values, channels interleaved, the top row first.
    pub samples: Samples,
    pub origin: Origin,
}

impl Data {
    /// A matrix: an array of rank 2.
    pub fn matrix(rows: usize, cols: usize, values: Vec<f32>) -> Self {
        Self {
            rows,
            cols,
            channels: 1,
            samples: Samples::F32(values),
            origin: Origin::Array { rank: 2 },
        }
    }

    /// An image with no metadata. Of 2 or 4 channels, the last is straight alpha.
    pub fn image(rows: usize, cols: usize, channels: usize, samples: Samples) -> Self {
        let origin = Origin::Image(ImageInfo {
            depth: samples.depth(),
            alpha: channels.is_multiple_of(2).then_some(Alpha::Straight),
            icc_profile: None,
            metadata: Box::new(Metadata {
                grid: (rows, cols),
                ..Metadata::default()
            }),
        });
        Self {
            rows,
            cols,
            channels,
            samples,
            origin,
        }
    }

    /// The kind of alpha in the last channel, or `None` if the channels are independent.
    pub fn alpha(&self) -> Option<Alpha> {
        match &self.origin {
            Origin::Image(info) if self.channels.is_multiple_of(2) => info.alpha,
            _ => None,
        }
    }

    /// What the file said beside its samples. An array has nothing of the kind.
    pub fn metadata(&self) -> Option<&Metadata> {
        match &self.origin {
            Origin::Image(info) => Some(&info.metadata),
            Origin::Array { .. } => None,
        }
    }

    /// Gives an image the `metadata` of its file, which describes its present size.
    pub(super) fn set_metadata(&mut self, metadata: Metadata) {
        if let Origin::Image(info) = &mut self.origin {
            let grid = (self.rows, self.cols);
            *info.metadata = Metadata { grid, ..metadata };
        }
    }

    /// Whether the values are measurements of any size, not levels of a picture from 0 to 1.
    #[cfg(feature = "viewer")]
    pub fn is_measured(&self) -> bool {
        use super::metadata::Position;
        let is_map = |metadata: &Metadata| matches!(metadata.position, Some(Position::Map(_)));
        self.source_depth() == Depth::F32 && self.metadata().is_none_or(is_map)
    }

    /// Red, green and blue alone, if a fourth channel follows them that is not alpha.
    pub fn without_extra_band(&self) -> anyhow::Result<Option<Self>> {
        let is_color = self.metadata().is_some_and(|metadata| !metadata.not_color);
        if !is_color || self.channels != 4 || self.alpha().is_some() {
            return Ok(None);
        }
        let mut colors = Samples::zeros(self.samples.depth(), self.samples.len() as u64 / 4 * 3)?;
        for index in 0..colors.len() {
            colors.set(index, self.samples.value(index / 3 * 4 + index % 3));
        }
        Ok(Some(Self::image(self.rows, self.cols, 3, colors)))
    }

    pub fn has_nan(&self) -> bool {
        match &self.samples {
            // With no early end, the compiler tests many numbers at once.
            Samples::F32(values) => values.iter().fold(false, |any, value| any | value.is_nan()),
            Samples::U8(_) | Samples::U16(_) => false,
        }
    }

    /// The rows, columns and channels, in words.
    pub fn size(&self) -> String {
        let [values, rows, cols] = [
            (self.samples.len(), "value"),
            (self.rows, "row"),
            (self.cols, "column"),
        ]
        .map(|(count, noun)| format!("{count} {noun}{}", if count == 1 { "" } else { "s" }));
        match (&self.origin, self.channels) {
            (Origin::Array { rank: 0 | 1 }, _) => values,
            (_, 1) => format!("{rows} by {cols}"),
            (_, channels) => format!("{rows} by {cols} of {channels} channels"),
        }
    }

    /// The samples, for a stream to read.
    pub fn view(&self) -> quadpass::Result<HostView<'_>> {
        self.view_as(Shape::new(self.rows, self.cols))
    }

    /// As [`view`](Self::view), in another shape of as many elements.
    pub fn view_as(&self, shape: Shape) -> quadpass::Result<HostView<'_>> {
        match &self.samples {
            Samples::U8(values) => HostView::interleaved(shape, self.channels, values),
            Samples::U16(values) => HostView::interleaved(shape, self.channels, values),
            Samples::F32(values) => HostView::interleaved(shape, self.channels, values),
        }
    }

    /// The samples, for a stream to fill.
    pub fn view_mut(&mut self) -> quadpass::Result<HostViewMut<'_>> {
        let shape = Shape::new(self.rows, self.cols);
        match &mut self.samples {
            Samples::U8(values) => HostViewMut::interleaved(shape, self.channels, values),
            Samples::U16(values) => HostViewMut::interleaved(shape, self.channels, values),
            Samples::F32(values) => HostViewMut::interleaved(shape, self.channels, values),
        }
    }

    /// The depth of the file that these values came from.
    pub fn source_depth(&self) -> Depth {
        match &self.origin {
            Origin::Image(info) => info.depth,
            Origin::Array { .. } => Depth::F32,
        }
    }
}

/// The values of a [`Data`]. Integers stand for 0 to 1; floats stand for themselves.
#[derive(Clone, Debug, PartialEq)]
pub enum Samples {
    U8(Vec<u8>),
    U16(Vec<u16>),
    F32(Vec<f32>),
}

impl Samples {
    /// `count` zeros, or an error if there is no memory for them.
    pub fn zeros(depth: Depth, count: u64) -> anyhow::Result<Self> {
        Ok(match depth {
            Depth::U8 => Self::U8(limits::zeros(count)?),
            Depth::U16 => Self::U16(limits::zeros(count)?),
            Depth::F32 => Self::F32(limits::zeros(count)?),
        })
    }

    /// A copy, or an error if there is no memory for one.
    pub(super) fn try_clone(&self) -> anyhow::Result<Self> {
        let mut copy = Self::zeros(self.depth(), self.len() as u64)?;
        copy.bytes_mut().copy_from_slice(self.bytes());
        Ok(copy)
    }

    pub fn depth(&self) -> Depth {
        match self {
            Self::U8(_) => Depth::U8,
            Self::U16(_) => Depth::U16,
            Self::F32(_) => Depth::F32,
        }
    }

    /// The number of values.
    pub fn len(&self) -> usize {
        self.bytes().len() / self.depth().bytes()
    }

    /// The values in this machine's byte order.
    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::U8(values) => values,
            Self::U16(values) => bytemuck::cast_slice(values),
            Self::F32(values) => bytemuck::cast_slice(values),
        }
    }

    /// The values in this machine's byte order, to be filled.
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        match self {
            Self::U8(values) => values,
            Self::U16(values) => bytemuck::cast_slice_mut(values),
            Self::F32(values) => bytemuck::cast_slice_mut(values),
        }
    }

    /// The number that the value at `index` stands for.
    pub fn value(&self, index: usize) -> f32 {
        match self {
            Self::U8(values) => f32::from(values[index]) / 255.0,
            Self::U16(values) => f32::from(values[index]) / 65535.0,
            Self::F32(values) => values[index],
        }
    }

    /// The numbers that the values stand for.
    pub fn into_floats(self) -> anyhow::Result<Self> {
        if self.depth() == Depth::F32 {
            return Ok(self);
        }
        let mut floats = Self::zeros(Depth::F32, self.len() as u64)?;
        (0..self.len()).for_each(|index| floats.set(index, self.value(index)));
        Ok(floats)
    }

    /// Stores the nearest value that this depth has. NaN becomes 0 in an integer.
    pub(super) fn set(&mut self, index: usize, value: f32) {
        match self {
            Self::U8(values) => values[index] = (value * 255.0).round() as u8,
            Self::U16(values) => values[index] = (value * 65535.0).round() as u16,
            Self::F32(values) => values[index] = value,
        }
    }
}

/// The type of a sample, from the shallowest to the deepest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum Depth {
    #[value(name = "8")]
    U8,
    #[value(name = "16")]
    U16,
    #[value(name = "32", alias = "float")]
    F32,
}

impl Depth {
    /// The size of one sample.
    pub fn bytes(self) -> usize {
        match self {
            Self::U8 => 1,
            Self::U16 => 2,
            Self::F32 => 4,
        }
    }

    /// The integer that stands for 1, or `None` for floats.
    pub fn white(self) -> Option<f32> {
        match self {
            Self::U8 => Some(255.0),
            Self::U16 => Some(65535.0),
            Self::F32 => None,
        }
    }
}

impl fmt::Display for Depth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::U8 => "8-bit",
            Self::U16 => "16-bit",
            Self::F32 => "32-bit float",
        })
    }
}

/// Whether the values are an image or an array, and what came with them.
#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    Image(ImageInfo),
    /// Independent `f32` channels, with the rank that NumPy would give them.
    ///
    /// Rank 1 is read as a single row, and may be written from a row or a column.
    /// Rank 0, a single number, is only ever written. Rank 3 has a channel axis.
    Array {
        rank: usize,
    },
}

/// What an image file says about its samples.
#[derive(Clone, Debug, PartialEq)]
pub struct ImageInfo {
    /// The depth of the file that was read. Output keeps it where it can.
    pub depth: Depth,
    /// Set if the last channel is alpha.
    pub alpha: Option<Alpha>,
    pub icc_profile: Option<Vec<u8>>,
    pub metadata: Box<Metadata>,
}

/// How colour relates to alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alpha {
    /// Colour is stored as if the pixel were opaque.
    Straight,
    /// Colour is already multiplied by alpha, as in OpenEXR and associated TIFF.
    Premultiplied,
}

impl From<Alpha> for quadpass::Alpha {
    fn from(alpha: Alpha) -> Self {
        match alpha {
            Alpha::Straight => Self::Straight,
            Alpha::Premultiplied => Self::Premultiplied,
        }
    }
}
