//! Writes a result's NaN as the nodata value that its input declared.
//!
//! A result may hold that very number as a true value: a flat slope is 0, and so is many a map's
//! nodata. It must not then vanish from the map.

use std::borrow::Cow;

use anyhow::Result;

use super::data::{Depth, Notes, Samples};

/// Marks the samples of `stored` that are NaN in `result`. Returns the number for the file to
/// declare, in the units that it stores: a level for integers.
///
/// `is_alpha` tells by its index whether a sample is alpha, which is never nodata.
pub fn mark(
    result: &Samples,
    stored: &mut Cow<'_, Samples>,
    wanted: f32,
    is_alpha: impl Fn(usize) -> bool,
    notes: &mut Notes,
) -> Result<Option<f64>> {
    let depth = stored.depth();
    let white = depth.white();
    let mut marker = wanted;
    if let Some(white) = white {
        // The nearest level, computed as `Samples::value` does so that the two can be equal.
        let is_held = (0.0..=1.0).contains(&wanted);
        marker = if is_held {
            (wanted * white).round() / white
        } else {
            0.0
        };
        if !is_held {
            notes.push(format!(
                "{depth} samples cannot hold the nodata value {wanted:?}, so 0 takes its place"
            ));
        }
    }
    let declared = white.map_or(marker, |white| (marker * white).round());

    let indices = (0..result.len()).filter(|&index| !is_alpha(index));
    let is_void = |index: usize| result.value(index).is_nan();
    let has_voids = indices.clone().any(is_void);
    let clashes = indices
        .clone()
        .filter(|&index| !is_void(index) && stored.value(index) == marker)
        .count();

    if clashes > 0 {
        let clash = format!("{clashes} of the results equal the nodata value {declared}");
        if depth == Depth::F32 {
            notes.push(format!("{clash}, so NaN marks nodata instead"));
            return Ok(Some(f64::NAN));
        }
        if !has_voids {
            notes.push(format!(
                "{clash} and none is nodata, so the file declares no such value"
            ));
            return Ok(None);
        }
        notes.push(format!(
            "{clash}, and were moved by one level; --depth 32 keeps them"
        ));
    }
    if has_voids && !marker.is_nan() {
        if let Cow::Borrowed(samples) = stored {
            *stored = Cow::Owned(samples.try_clone()?);
        }
        let stored = stored.to_mut();
        let level = white.map_or(0.0, f32::recip);
        let neighbour = if marker == 1.0 {
            marker - level
        } else {
            marker + level
        };
        for index in indices {
            if is_void(index) {
                stored.set(index, marker);
            } else if stored.value(index) == marker {
                stored.set(index, neighbour);
            }
        }
    }
    Ok(Some(declared.into()))
}
