//! Turns an image upright. Flips are made in place; only a quarter turn needs a copy.

use anyhow::Result;
use image::metadata::Orientation;

use crate::files::data::{Data, Samples};

/// How many rows are transposed together, so that they stay in the cache.
const BLOCK: usize = 64;

pub fn apply(data: &mut Data, orientation: Orientation) -> Result<()> {
    match data.channels * data.samples.depth().bytes() {
        1 => turn::<1>(data, orientation),
        2 => turn::<2>(data, orientation),
        3 => turn::<3>(data, orientation),
        4 => turn::<4>(data, orientation),
        6 => turn::<6>(data, orientation),
        8 => turn::<8>(data, orientation),
        12 => turn::<12>(data, orientation),
        _ => turn::<16>(data, orientation),
    }
}

fn turn<const PIXEL_BYTES: usize>(data: &mut Data, orientation: Orientation) -> Result<()> {
    let (transposed, flip_across, flip_down) = match orientation {
        Orientation::NoTransforms => return Ok(()),
        Orientation::FlipHorizontal => (false, true, false),
        Orientation::Rotate180 => (false, true, true),
        Orientation::FlipVertical => (false, false, true),
        Orientation::Rotate90FlipH => (true, false, false),
        Orientation::Rotate90 => (true, true, false),
        Orientation::Rotate270FlipH => (true, true, true),
        Orientation::Rotate270 => (true, false, true),
    };
    if transposed {
        transpose::<PIXEL_BYTES>(data)?;
    }
    let pixels = data.samples.bytes_mut().as_chunks_mut::<PIXEL_BYTES>().0;
    // Reversing the whole image flips it both ways.
    if flip_down {
        pixels.reverse();
    }
    if flip_across != flip_down {
        pixels.chunks_exact_mut(data.cols).for_each(<[_]>::reverse);
    }
    Ok(())
}

fn transpose<const PIXEL_BYTES: usize>(data: &mut Data) -> Result<()> {
    let Data { rows, cols, .. } = *data;
    let mut turned = Samples::zeros(data.samples.depth(), data.samples.len() as u64)?;
    let from = data.samples.bytes().as_chunks::<PIXEL_BYTES>().0;
    let to = turned.bytes_mut().as_chunks_mut::<PIXEL_BYTES>().0;
    for top in (0..rows).step_by(BLOCK) {
        for col in 0..cols {
            for row in top..rows.min(top + BLOCK) {
                to[col * rows + row] = from[row * cols + col];
            }
        }
    }
    (data.rows, data.cols, data.samples) = (cols, rows, turned);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_eight_agree_with_the_image_crate() {
        let values: Vec<u16> = (0..70 * 3 * 3).collect();
        for orientation in (1..=8).filter_map(Orientation::from_exif) {
            let mut data = Data::image(70, 3, 3, Samples::U16(values.clone()));
            apply(&mut data, orientation).unwrap();
            let buffer = image::ImageBuffer::from_raw(3, 70, values.clone()).unwrap();
            let mut expected = image::DynamicImage::ImageRgb16(buffer);
            expected.apply_orientation(orientation);
            assert_eq!(data.cols, expected.width() as usize);
            assert_eq!(data.samples.bytes(), expected.as_bytes(), "{orientation:?}");
        }
    }
}
