//! The formats that can be written, and what each can hold.

use std::{fmt, path::Path};

use clap::ValueEnum;

use super::data::{Alpha, Depth};

/// An output format. Its names on the command line are also its extensions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Png,
    #[value(name = "jpg", alias = "jpeg")]
    Jpeg,
    #[value(name = "tif", alias = "tiff")]
    Tiff,
    Exr,
    Webp,
    Bmp,
    Pgm,
    Ppm,
    Pnm,
    Pam,
    Npy,
    Mtx,
    Csv,
    Tsv,
    Txt,
}

impl Format {
    /// The format that `path`'s extension names, in any letter case.
    pub fn of_path(path: &Path) -> Option<Self> {
        Self::from_str(path.extension()?.to_str()?, true).ok()
    }

    /// The usual extension, without its dot.
    pub fn extension(self) -> String {
        self.to_possible_value()
            .map(|value| value.get_name().to_owned())
            .unwrap_or_default()
    }

    /// Whether the format holds pictures rather than numbers.
    pub fn is_image(self) -> bool {
        self != Self::Npy && !self.is_text()
    }

    pub(super) fn is_text(self) -> bool {
        matches!(self, Self::Mtx | Self::Csv | Self::Tsv | Self::Txt)
    }

    /// The shallowest and the deepest samples. Every depth between them is held too.
    pub(super) fn depths(self) -> (Depth, Depth) {
        match self {
            Self::Jpeg | Self::Webp | Self::Bmp => (Depth::U8, Depth::U8),
            Self::Png | Self::Pgm | Self::Ppm | Self::Pnm | Self::Pam => (Depth::U8, Depth::U16),
            Self::Tiff => (Depth::U8, Depth::F32),
            Self::Exr | Self::Npy | Self::Mtx | Self::Csv | Self::Tsv | Self::Txt => {
                (Depth::F32, Depth::F32)
            }
        }
    }

    /// The number of channels that an image of `channels` is stored with.
    pub(super) fn stored_channels(self, channels: usize) -> usize {
        match (self, channels) {
            (Self::Pgm, _) => 1,
            (Self::Ppm, _) | (Self::Webp, 1) => 3,
            (Self::Jpeg | Self::Pnm, 2 | 4) => channels - 1,
            (Self::Bmp | Self::Webp, 2) => 4,
            _ => channels,
        }
    }

    pub(super) fn alpha(self) -> Alpha {
        if self == Self::Exr {
            Alpha::Premultiplied
        } else {
            Alpha::Straight
        }
    }

    pub(super) fn holds_icc_profile(self) -> bool {
        matches!(self, Self::Png | Self::Jpeg | Self::Tiff | Self::Webp)
    }

    /// The most rows or columns, where that is less than an array may have.
    pub(super) fn max_side(self) -> Option<usize> {
        match self {
            // The format allows 65,535, but libjpeg refuses to read more than this.
            Self::Jpeg => Some(65_500),
            Self::Webp => Some(16_383),
            Self::Bmp => Some(65_535),
            _ => None,
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, ".{}", self.extension())
    }
}
