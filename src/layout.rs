//! How an array's elements lie in texels.
//!
//! Every layout is built on the *quad*: four adjacent numbers of one row. A quad holds four
//! one-channel elements, two two-channel elements, or one element of three or four channels. It
//! takes one, two or four RGBA texels, by its encoding. So two texture formats, RGBA32F and RGBA8,
//! serve every driver, and a row of texels has the very bytes that the host's row has.

/// Drivers pad the rows of a texture, commonly to this many bytes, which thin textures feel.
pub(crate) const ROW_ALIGNMENT: usize = 64;

/// The most elements in a quad. A cut at a multiple of this splits no quad, whatever the layout.
pub(crate) const QUAD_MULTIPLE: usize = 4;

/// The same along each axis: rows can be parted anywhere.
pub(crate) const QUAD_ALIGNMENT: [usize; 2] = [QUAD_MULTIPLE, 1];

/// The formats of our textures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Format {
    Rgba32F,
    Rgba8,
}

impl Format {
    pub fn texel_bytes(self) -> usize {
        match self {
            Self::Rgba32F => 16,
            Self::Rgba8 => 4,
        }
    }
}

/// How a quad is stored. The numbers are those of `glsl/lib/codec.glsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Encoding {
    /// Four floats in a float texel.
    F32 = 0,
    /// Four bytes in a texel, read as 0..1.
    U8 = 1,
    /// Two 16-bit numbers in each of two texels, read as 0..1.
    U16 = 2,
    /// One float in the four bytes of each of four texels, for drivers with no float target.
    F32Bytes = 3,
}

impl Encoding {
    pub fn format(self) -> Format {
        match self {
            Self::F32 => Format::Rgba32F,
            Self::U8 | Self::U16 | Self::F32Bytes => Format::Rgba8,
        }
    }

    pub fn texels_per_quad(self) -> usize {
        match self {
            Self::F32 | Self::U8 => 1,
            Self::U16 => 2,
            Self::F32Bytes => 4,
        }
    }

    /// The size of one number.
    pub fn sample_bytes(self) -> usize {
        self.texels_per_quad() * self.format().texel_bytes() / 4
    }
}

/// The run-time layout of one array, from which its readers and writers are generated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Layout {
    pub encoding: Encoding,
    pub channels: usize,
    /// The numbers that an element takes in its quad: 1, 2 or 4. Spare ones are padding.
    pub lanes: usize,
}

impl Layout {
    /// As many elements to a quad as fit.
    pub fn packed(encoding: Encoding, channels: usize) -> Self {
        Self {
            encoding,
            channels,
            lanes: channels.next_power_of_two(),
        }
    }

    /// One element to a quad.
    pub fn wide(encoding: Encoding, channels: usize) -> Self {
        Self {
            encoding,
            channels,
            lanes: 4,
        }
    }

    /// Treats each texel of `format` as one element, to move texels without decoding them.
    pub fn raw(format: Format) -> Self {
        let encoding = if format == Format::Rgba32F {
            Encoding::F32
        } else {
            Encoding::U8
        };
        Self::wide(encoding, 4)
    }

    /// The elements in a quad.
    pub fn per_quad(self) -> usize {
        4 / self.lanes
    }

    pub fn quads(self, columns: usize) -> usize {
        columns.div_ceil(self.per_quad())
    }

    /// The texels in a row of `columns` elements, up to the end of its last quad.
    pub fn texels(self, columns: usize) -> usize {
        self.quads(columns) * self.encoding.texels_per_quad()
    }

    /// The most columns that a texture `texels` wide can hold.
    pub fn columns(self, texels: usize) -> usize {
        texels / self.encoding.texels_per_quad() * self.per_quad()
    }

    /// The size of an element in a texture, padding included.
    pub fn element_bytes(self) -> usize {
        self.lanes * self.encoding.sample_bytes()
    }
}
