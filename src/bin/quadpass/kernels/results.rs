//! Arrays whose number of channels is known only when the program runs.

use anyhow::Result;
use quadpass::{AnyArray, Array2, Context, Shape};

use super::shape_of;
use crate::files::{Data, Depth, Origin, Samples};

/// An array on the GPU.
#[derive(Debug)]
pub enum Field {
    One(Array2<f32>),
    Two(Array2<[f32; 2]>),
    Three(Array2<[f32; 3]>),
    Four(Array2<[f32; 4]>),
}

/// Evaluates `$body` with `$array` as the [`Array2`] in a [`Field`].
macro_rules! each {
    ($field:expr, $array:ident => $body:expr) => {
        match $field {
            $crate::kernels::Field::One($array) => $body,
            $crate::kernels::Field::Two($array) => $body,
            $crate::kernels::Field::Three($array) => $body,
            $crate::kernels::Field::Four($array) => $body,
        }
    };
}
pub(crate) use each;

macro_rules! conversions {
    ($($variant:ident $element:ty),+) => {$(
        impl From<Array2<$element>> for Field {
            fn from(array: Array2<$element>) -> Self {
                Self::$variant(array)
            }
        }
    )+};
}

conversions!(One f32, Two [f32; 2], Three [f32; 3], Four [f32; 4]);

impl Field {
    pub fn upload(gpu: &Context, data: &Data) -> quadpass::Result<Self> {
        macro_rules! upload {
            ($samples:expr) => {
                match (shape_of(data), data.channels) {
                    (shape, 1) => gpu.upload(shape, $samples)?.into(),
                    (shape, 2) => gpu.upload(shape, $samples.as_chunks::<2>().0)?.into(),
                    (shape, 3) => gpu.upload(shape, $samples.as_chunks::<3>().0)?.into(),
                    (shape, _) => gpu.upload(shape, $samples.as_chunks::<4>().0)?.into(),
                }
            };
        }
        Ok(match &data.samples {
            Samples::U8(samples) => upload!(samples),
            Samples::U16(samples) => upload!(samples),
            Samples::F32(samples) => upload!(samples),
        })
    }

    pub fn zeros(gpu: &Context, shape: Shape, channels: usize) -> quadpass::Result<Self> {
        Ok(match channels {
            1 => Self::One(gpu.zeros(shape)?),
            2 => Self::Two(gpu.zeros(shape)?),
            3 => Self::Three(gpu.zeros(shape)?),
            _ => Self::Four(gpu.zeros(shape)?),
        })
    }

    pub fn any(&self) -> &dyn AnyArray {
        each!(self, array => array)
    }

    pub fn any_mut(&mut self) -> &mut dyn AnyArray {
        each!(self, array => array)
    }

    /// Reads the array back as floats.
    pub fn download(&self, origin: Origin) -> Result<Data> {
        let mut data = zeros(
            self.any().shape(),
            self.any().channels(),
            Depth::F32,
            origin,
        )?;
        let bytes = data.samples.bytes_mut();
        each!(self, array => read_floats(array, bytes))?;
        Ok(data)
    }
}

fn read_floats<T: quadpass::Element>(array: &Array2<T>, bytes: &mut [u8]) -> quadpass::Result<()> {
    array.read_into::<T>(bytemuck::cast_slice_mut(bytes))
}

/// An array in host memory, or an error where `vec!` would abort.
pub fn zeros(shape: Shape, channels: usize, depth: Depth, origin: Origin) -> Result<Data> {
    let count = shape.rows as u64 * shape.cols as u64 * channels as u64;
    Ok(Data {
        rows: shape.rows,
        cols: shape.cols,
        channels,
        samples: Samples::zeros(depth, count)?,
        origin,
    })
}
