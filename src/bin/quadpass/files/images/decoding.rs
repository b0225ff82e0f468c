//! The steps that the readers of several image formats share.

use anyhow::{Result, ensure};
use image::{ImageDecoder, metadata::Orientation};

use super::orientation;
use crate::files::data::{Alpha, Data, Depth, Origin, Samples};
use crate::files::limits;
use crate::files::metadata::Metadata;

pub const CMYK_NOTE: &str = "CMYK was converted to RGB without colour management";

/// The number of pixels in an image of this size, if there may be one.
pub fn pixels((width, height): (u32, u32)) -> Result<u64> {
    ensure!(
        width > 0 && height > 0,
        "its header says that it is {width} by {height} pixels"
    );
    limits::elements(height.into(), width.into())
}

/// Runs one of the `image` crate's decoders, which needs `scratch` bytes of its own.
pub fn decode(mut decoder: impl ImageDecoder, scratch: u64, metadata: Metadata) -> Result<Data> {
    let (width, height) = decoder.dimensions();
    let color = decoder.color_type();
    let channels = color.channel_count();
    let depth = if color.bytes_per_pixel() == channels {
        Depth::U8
    } else {
        Depth::U16
    };
    let icc_profile = decoder.icc_profile()?;
    let orientation = decoder.orientation()?;
    let mut samples = Samples::zeros(depth, pixels((width, height))? * u64::from(channels))?;
    limits::check_room(scratch)?;
    decoder.read_image(samples.bytes_mut())?;
    let data = Data::image(height as usize, width as usize, channels.into(), samples);
    finish(data, icc_profile, metadata, orientation)
}

/// Attaches the profile and the metadata, and turns the image upright.
pub fn finish(
    mut data: Data,
    icc_profile: Option<Vec<u8>>,
    mut metadata: Metadata,
    orientation: Orientation,
) -> Result<Data> {
    if let Origin::Image(info) = &mut data.origin {
        info.icc_profile = icc_profile;
    }
    orientation::apply(&mut data, orientation)?;

    // Map coordinates and resolution are given for the rows and columns as they are stored.
    if orientation != Orientation::NoTransforms && metadata.position.take().is_some() {
        metadata.add_other("position before it was turned upright");
    }
    // EXIF's orientations 5 to 8 make rows of columns.
    if let Some(resolution) = metadata
        .resolution
        .as_mut()
        .filter(|_| orientation.to_exif() >= 5)
    {
        std::mem::swap(&mut resolution.across, &mut resolution.down);
    }
    data.set_metadata(metadata);
    Ok(data)
}

pub fn set_alpha(data: &mut Data, alpha: Option<Alpha>) {
    if let Origin::Image(info) = &mut data.origin {
        info.alpha = alpha;
    }
}
