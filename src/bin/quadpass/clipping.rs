//! What an integer image holds of a result, and the note for what it does not.

use quadpass::Summary;

use crate::files::{Depth, Notes, Output};

/// The remedy for clipping that no flag of the subcommand can prevent.
pub const WRITE_FLOATS: &str = ".exr and .npy keep them";

/// How results are brought into an image's 0 to 1: `value * scale + offset`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Levels {
    pub scale: f32,
    pub offset: f32,
}

impl Levels {
    pub const UNCHANGED: Self = Self {
        scale: 1.0,
        offset: 0.0,
    };
}

/// Says so if a channel of `summary`, with its `levels`, did not fit `depth`.
pub fn note(
    summary: &Summary,
    levels: &[Levels],
    depth: Depth,
    output: &Output,
    remedy: &str,
) -> Notes {
    let Some(white) = depth.white() else {
        return Notes::new();
    };
    let name = output.name();
    let mut notes = Notes::new();
    if summary.ranges.as_flattened().iter().any(|end| end.is_nan()) {
        notes.push(format!(
            "{name}: the result has NaN, which {depth} samples cannot hold, and may be clipped too"
        ));
    }
    // A value that rounds to black or white is not clipped.
    let slack = 0.5 / white;
    let clipped = summary.ranges.iter().zip(levels).filter(|(range, levels)| {
        let [low, high] = range.map(|end| end * levels.scale + levels.offset);
        low < -slack || high > 1.0 + slack
    });
    let widest = clipped
        .map(|(range, levels)| (*range, levels))
        .reduce(|(a, levels), (b, _)| ([a[0].min(b[0]), a[1].max(b[1])], levels));
    if let Some((range, Levels { scale, offset })) = widest {
        let [low, high] = range.map(brief);
        let [black, white] = [0.0, 1.0].map(|end| brief((end - offset) / scale));
        notes.push(format!(
            "{name}: values from {low} to {high} were clipped to {black}..{white}; {remedy}"
        ));
    }
    notes
}

fn brief(value: f32) -> String {
    crate::number::brief(value.into())
}
