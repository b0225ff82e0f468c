//! Turns the numbers that a TIFF stores into the values that they stand for.

use anyhow::{Result, bail, ensure};
use bytemuck::Pod;
use half::f16;

use super::chunks;
use super::color::{self, Model};
use super::directory::Directory;
use super::gdal::{Nodata, Scale};
use super::layout::{Layout, NumberKind};
use crate::files::data::{Depth, Notes, Samples};
use crate::files::limits;

/// What the tags say about the stored numbers.
pub struct Meaning {
    pub model: Model,
    /// How many bands are read.
    pub channels: usize,
    /// Whether the last of them is alpha.
    pub has_alpha: bool,
    pub nodata: Option<Nodata>,
    pub scales: Option<Vec<Scale>>,
    /// A number for each pixel, which is 0 where there is no data.
    pub mask: Option<Vec<u8>>,
}

pub struct Values {
    /// Floats if any is nodata, since that becomes NaN.
    pub samples: Samples,
    /// The depth that they would have had otherwise.
    pub depth: Depth,
    /// The value that stood for nodata.
    pub nodata: Option<f32>,
}

pub fn read(
    directory: &mut Directory,
    layout: &Layout,
    meaning: &Meaning,
    notes: &mut Notes,
) -> Result<Values> {
    use NumberKind::{Float, Signed, Unsigned};
    let read = match (layout.kind, layout.bits) {
        (Unsigned, 1 | 2 | 4 | 8) => read_as::<u8>,
        (Unsigned, 16) => read_as::<u16>,
        (Unsigned, 32) => read_as::<u32>,
        (Unsigned, 64) => read_as::<u64>,
        (Signed, 8) => read_as::<i8>,
        (Signed, 16) => read_as::<i16>,
        (Signed, 32) => read_as::<i32>,
        (Signed, 64) => read_as::<i64>,
        (Float, 16) => read_as::<f16>,
        (Float, 32) => read_as::<f32>,
        (Float, 64) => read_as::<f64>,
        (_, bits) => {
            bail!("a TIFF with {bits} bits a sample cannot be read; save it with 8, 16 or 32")
        }
    };
    let values = read(directory, layout, meaning, notes)?;

    if let Some(scales) = &meaning.scales {
        let each = |scale: &Scale| format!("times {} plus {}", scale.factor, scale.offset);
        let mut each: Vec<_> = scales.iter().map(each).collect();
        if scales.iter().all(|scale| *scale == scales[0]) {
            each.truncate(1);
        }
        notes.push(format!(
            "its stored numbers were scaled as it declares: {}",
            each.join(", ")
        ));
    } else if layout.kind != Float && values.depth == Depth::F32 {
        let letter = if layout.kind == Signed { 'I' } else { 'U' };
        notes.push(format!(
            "its {letter}{} samples keep their values, and are not scaled to 0..1",
            layout.bits
        ));
    }
    if meaning.model == Model::WhiteIsZero && !is_inverted(layout, meaning) {
        notes.push("it shows zero as white, but its samples keep their values".into());
    }
    Ok(values)
}

fn read_as<T: Stored>(
    directory: &mut Directory,
    layout: &Layout,
    meaning: &Meaning,
    notes: &mut Notes,
) -> Result<Values> {
    let channels = meaning.channels;
    let mut stored = chunks::read::<T>(directory, layout, channels)?;
    if meaning.model == Model::YCbCr {
        color::ycbcr_to_rgb(bytemuck::cast_slice_mut(&mut stored));
    }

    // A nodata value that the samples' type cannot hold marks nothing.
    let marker = meaning.nodata.as_ref().and_then(T::of_nodata);
    let marker =
        marker.filter(|marker| layout.bits >= 8 || marker.widen() < f64::from(1 << layout.bits));
    let missing =
        chunks::fill_missing(&mut stored, layout, channels, marker.unwrap_or(T::zeroed()));
    if missing > 0 {
        let filling = if marker.is_some() { "nodata" } else { "0" };
        notes.push(format!(
            "it leaves out {missing} of its strips or tiles, which were read as {filling}"
        ));
    }

    let voids = take_voids(&mut stored, marker, meaning)?;
    let mut samples = to_values(stored, layout, meaning)?;
    let depth = samples.depth();
    let count = voids.iter().filter(|&&is_void| is_void).count();
    if count > 0 {
        samples = samples.into_floats()?;
        for index in (0..voids.len()).filter(|&index| voids[index]) {
            samples.set(index, f32::NAN);
        }
        let sign = meaning.nodata.as_ref().filter(|_| meaning.mask.is_none());
        let sign = sign.map_or("masked", |nodata| &nodata.text);
        notes.push(format!(
            "nodata ({sign}) was read as NaN, in {count} of {} values",
            voids.len()
        ));
    }

    let nodata = match marker {
        // A mask has no value of its own.
        None => (count > 0).then_some(f32::NAN),
        // Once the values are scaled, any number will do that is none of them.
        Some(marker) if meaning.scales.is_some() => Some(marker.widen() as f32),
        // One that is too large for an f32 gives way to NaN.
        Some(marker) => {
            Some(to_values(vec![marker], layout, meaning).map_or(f32::NAN, |one| one.value(0)))
        }
    };
    Ok(Values {
        samples,
        depth,
        nodata,
    })
}

/// Says which samples hold no data, and zeroes them. The list is empty if none can be.
fn take_voids<T: Stored>(
    stored: &mut [T],
    marker: Option<T>,
    meaning: &Meaning,
) -> Result<Vec<bool>> {
    if marker.is_none() && meaning.mask.is_none() {
        return Ok(Vec::new());
    }
    let colors = meaning.channels - usize::from(meaning.has_alpha);
    let is_marker = |sample: T| {
        marker.is_some_and(|marker| {
            sample == marker || sample.widen().is_nan() && marker.widen().is_nan()
        })
    };
    let mut voids = limits::zeros(stored.len() as u64)?;
    for (pixel, samples) in stored.chunks_exact_mut(meaning.channels).enumerate() {
        let is_masked = meaning.mask.as_ref().is_some_and(|mask| mask[pixel] == 0);
        for (channel, sample) in samples[..colors].iter_mut().enumerate() {
            if is_masked || is_marker(*sample) {
                voids[pixel * meaning.channels + channel] = true;
                *sample = T::zeroed();
            }
        }
    }
    Ok(voids)
}

/// Only unsigned samples have a greatest value, which TIFF 6.0 makes black when zero is white.
fn is_inverted(layout: &Layout, meaning: &Meaning) -> bool {
    meaning.model == Model::WhiteIsZero
        && layout.kind == NumberKind::Unsigned
        && meaning.scales.is_none()
}

fn to_values<T: Stored>(mut stored: Vec<T>, layout: &Layout, meaning: &Meaning) -> Result<Samples> {
    if let Some(scales) = &meaning.scales {
        let scaled = stored.iter().zip(scales.iter().cycle());
        return floats(
            stored.len(),
            scaled.map(|(sample, scale)| sample.widen() * scale.factor + scale.offset),
        );
    }
    if layout.bits < 8 {
        // Spread the levels over 0 to 255: with two bits, 0, 85, 170 and 255.
        let step = 255 / ((1 << layout.bits) - 1);
        for level in bytemuck::cast_slice_mut::<T, u8>(&mut stored) {
            *level *= step;
        }
    }
    if is_inverted(layout, meaning) {
        // The greatest value less a sample is that sample with every bit flipped.
        // Any bands after the first are extras, which keep their values.
        for grey in stored.iter_mut().step_by(meaning.channels) {
            bytemuck::bytes_of_mut(grey)
                .iter_mut()
                .for_each(|byte| *byte = !*byte);
        }
    }
    T::into_samples(stored)
}

fn floats(count: usize, values: impl Iterator<Item = f64>) -> Result<Samples> {
    let mut floats = limits::zeros::<f32>(count as u64)?;
    for (float, wide) in floats.iter_mut().zip(values) {
        *float = wide as f32;
        ensure!(
            float.is_finite() || !wide.is_finite(),
            "{wide:e} is too large for a 32-bit float"
        );
    }
    Ok(Samples::F32(floats))
}

/// A type of sample.
trait Stored: Pod + PartialEq {
    fn widen(self) -> f64;

    /// The sample that `nodata` names, if there is one.
    fn of_nodata(nodata: &Nodata) -> Option<Self>;

    /// Floats of the same values, unless [`Samples`] holds this type as it is.
    fn into_samples(stored: Vec<Self>) -> Result<Samples> {
        floats(stored.len(), stored.into_iter().map(Self::widen))
    }
}

macro_rules! stored_integers {
    ($($type:ty $(as $variant:path)?),*) => {$(
        impl Stored for $type {
            fn widen(self) -> f64 {
                self as f64
            }

            fn of_nodata(nodata: &Nodata) -> Option<Self> {
                // It may be spelt as a float, such as `-9999.0`.
                let nearest = nodata.value as Self;
                nodata.text.parse().ok().or((nearest.widen() == nodata.value).then_some(nearest))
            }

            $(fn into_samples(stored: Vec<Self>) -> Result<Samples> {
                Ok($variant(stored))
            })?
        }
    )*};
}

stored_integers!(
    u8 as Samples::U8,
    u16 as Samples::U16,
    u32,
    u64,
    i8,
    i16,
    i32,
    i64
);

impl Stored for f16 {
    fn widen(self) -> f64 {
        self.to_f64()
    }

    fn of_nodata(nodata: &Nodata) -> Option<Self> {
        Some(Self::from_f64(nodata.value))
            .filter(|near| near.is_finite() == nodata.value.is_finite())
    }
}

impl Stored for f32 {
    fn widen(self) -> f64 {
        self.into()
    }

    fn of_nodata(nodata: &Nodata) -> Option<Self> {
        Some(nodata.value as Self).filter(|near| near.is_finite() == nodata.value.is_finite())
    }

    fn into_samples(stored: Vec<Self>) -> Result<Samples> {
        Ok(Samples::F32(stored))
    }
}

impl Stored for f64 {
    fn widen(self) -> f64 {
        self
    }

    fn of_nodata(nodata: &Nodata) -> Option<Self> {
        Some(nodata.value)
    }
}
