//! Writes a result's NaN as the nodata value that its input declared.
//!
//! A result may hold that very number as a true value: a flat slope is 0, and so is many a map's
//! nodata. It must not then vanish from the map.

use std::borrow::Cow;

use anyhow::Result;

use super::data::{Notes, Samples};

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
    let indices = (0..result.len()).filter(|&index| !is_alpha(index));
    let is_void = |&index: &usize| result.value(index).is_nan();
    let voids = indices.clone().filter(is_void);
    let results = indices.filter(|index| !is_void(index));

    let values = results.clone().map(|index| stored.value(index));
    let white = stored.depth().white();
    let marker = match white {
        None => Some(float_marker(wanted, values, notes)),
        Some(white) => level_marker(wanted, white, values, notes),
    };
    let has_voids = voids.clone().next().is_some();
    let Some(marker) = marker.or(has_voids.then_some(0.0)) else {
        notes.push("every level is a true result, so the file declares no nodata value".into());
        return Ok(None);
    };

    if has_voids && !marker.is_nan() {
        if let Cow::Borrowed(samples) = stored {
            *stored = Cow::Owned(samples.try_clone()?);
        }
        let stored = stored.to_mut();
        // Results have the marker only where no level was free, and then it is 0.
        let mut moved = 0_u64;
        for index in results {
            if let Some(white) = white.filter(|_| stored.value(index) == marker) {
                stored.set(index, 1.0 / white);
                moved += 1;
            }
        }
        if moved > 0 {
            notes.push(format!(
                "every level is a true result, so {moved} of level 0 were raised to 1, and 0 marks \
                 nodata; --depth 32 keeps them"
            ));
        }
        voids.for_each(|index| stored.set(index, marker));
    }
    let declared = white.map_or(marker, |white| (marker * white).round());
    Ok(Some(declared.into()))
}

/// `wanted`, or NaN if a true result has that value.
fn float_marker(wanted: f32, mut results: impl Iterator<Item = f32>, notes: &mut Notes) -> f32 {
    if results.any(|value| value == wanted) {
        notes.push(format!(
            "{wanted:?} is a true result, so NaN marks nodata instead"
        ));
        return f32::NAN;
    }
    wanted
}

/// The value of the level nearest to `wanted`, or else of the highest that no true result has.
fn level_marker(
    wanted: f32,
    white: f32,
    results: impl Iterator<Item = f32>,
    notes: &mut Notes,
) -> Option<f32> {
    let level_of = |value: f32| (value * white).round() as usize;
    let mut is_taken = vec![false; level_of(1.0) + 1];
    results.for_each(|value| is_taken[level_of(value)] = true);

    let own = (0.0..=1.0).contains(&wanted).then(|| level_of(wanted));
    if let Some(level) = own.filter(|&level| !is_taken[level]) {
        return Some(level as f32 / white);
    }
    let free = is_taken.iter().rposition(|&taken| !taken)?;
    notes.push(match own {
        Some(level) => format!("{level} is a true result, so {free} marks nodata instead"),
        None => format!("its levels cannot hold {wanted:?}, so {free} marks nodata instead"),
    });
    Some(free as f32 / white)
}
