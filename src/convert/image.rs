//! The `image` crate's buffers, whose rows are already as ours: tight, and from the top.

use std::ops::Deref;

use image::{ImageBuffer, Luma, LumaA, Rgb, Rgba};

use crate::array::Array2;
use crate::context::Context;
use crate::error::Result;
use crate::host::{self, Element, Pixel, Sample};

mod sealed {
    pub trait Sealed {
        /// The same samples, as one of our own pixels.
        type Plain: super::Pixel;
    }
}

/// A pixel of the `image` crate: `Luma`, `LumaA`, `Rgb` or `Rgba`, of `u8`, `u16` or `f32`.
pub trait ImagePixel:
    image::Pixel<Subpixel: Sample> + sealed::Sealed<Plain: Pixel<Element = Self::Element>>
{
    /// What it is on the GPU.
    type Element: Element;
}

macro_rules! image_pixels {
    ($($sample:ty),+) => {$(
        image_pixels!(@each Luma<$sample> => $sample, LumaA<$sample> => [$sample; 2]);
        image_pixels!(@each Rgb<$sample> => [$sample; 3], Rgba<$sample> => [$sample; 4]);
    )+};
    (@each $($theirs:ty => $ours:ty),+) => {$(
        impl sealed::Sealed for $theirs {
            type Plain = $ours;
        }
        impl ImagePixel for $theirs {
            type Element = <$ours as Pixel>::Element;
        }
    )+};
}

image_pixels!(u8, u16, f32);

impl Context {
    /// As [`upload`](Self::upload), from an image. No colour space is converted.
    ///
    /// # Errors
    /// As [`upload`](Self::upload).
    ///
    /// # Example
    /// ```
    /// # use quadpass::{ops, BlurOptions, Context};
    /// let picture = image::RgbImage::from_pixel(4, 3, image::Rgb([255, 128, 0]));
    /// let array = Context::new()?.upload_image(&picture)?;
    /// let soft: image::RgbImage = ops::blur(&array, &BlurOptions::sigma(1.0))?.to_image()?;
    /// assert_eq!(soft, picture);
    /// # Ok::<(), quadpass::Error>(())
    /// ```
    pub fn upload_image<P: ImagePixel>(
        &self,
        image: &ImageBuffer<P, impl Deref<Target = [P::Subpixel]>>,
    ) -> Result<Array2<P::Element>> {
        let rows = image.height() as usize;
        let cols = image.width() as usize;
        // The container may be longer than the image.
        let samples = &image.as_raw()[..rows * cols * P::Element::CHANNELS];
        self.upload::<P::Plain>((rows, cols), bytemuck::cast_slice(samples))
    }
}

impl<T: Element> Array2<T> {
    /// As [`to_pixels`](Self::to_pixels), as an image.
    ///
    /// # Errors
    /// As [`to_vec`](Self::to_vec).
    pub fn to_image<P: ImagePixel<Element = T>>(&self) -> Result<ImageBuffer<P, Vec<P::Subpixel>>> {
        let shape = self.shape();
        let mut samples = host::zeroed(shape.len()?.saturating_mul(T::CHANNELS))?;
        self.read_into::<P::Plain>(bytemuck::cast_slice_mut(&mut samples))?;
        let image = ImageBuffer::from_raw(shape.cols as u32, shape.rows as u32, samples);
        Ok(image.expect("a side fits in 31 bits, and there is a pixel for each element"))
    }
}
