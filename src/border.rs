//! What lies outside an array.

/// The values that a read finds outside an array. Each mode holds at any distance.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Border {
    /// `aaa|abcd`: the edge value repeats. SciPy's `nearest`.
    #[default]
    Clamp,
    /// `cba|abcd`: reflected about the edge. SciPy's `reflect`.
    Reflect,
    /// `dcb|abcd`: reflected about the edge element's centre. OpenCV's default.
    Mirror,
    /// `bcd|abcd`: the array repeats.
    Wrap,
    /// `kkk|abcd`: one value, in every channel.
    Constant(f32),
}

impl Border {
    pub(crate) fn edge(self) -> Edge {
        match self {
            Self::Clamp => Edge::Clamp,
            Self::Reflect => Edge::Reflect,
            Self::Mirror => Edge::Mirror,
            Self::Wrap => Edge::Wrap,
            Self::Constant(_) => Edge::Constant,
        }
    }

    pub(crate) fn fill(self) -> Option<f32> {
        match self {
            Self::Constant(value) => Some(value),
            _ => None,
        }
    }

    /// The value of a constant border along either axis. If both have one they are equal, and with
    /// none no shader reads it.
    pub(crate) fn fill_of([across, down]: [Self; 2]) -> f32 {
        across.fill().or(down.fill()).unwrap_or(0.0)
    }
}

/// A border mode as a shader is compiled for it. The numbers are those of `glsl/lib/border.glsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Edge {
    /// No read that matters leaves the array, so the shader needs no border code.
    Inside = 0,
    Clamp = 1,
    Reflect = 2,
    Mirror = 3,
    Wrap = 4,
    Constant = 5,
}

impl Edge {
    /// After how many elements an axis of `n` repeats, if it does.
    pub fn period(self, n: i64) -> Option<i64> {
        match self {
            Self::Reflect => Some(2 * n),
            Self::Mirror => Some((2 * n - 2).max(1)),
            Self::Wrap => Some(n),
            Self::Inside | Self::Clamp | Self::Constant => None,
        }
    }

    /// The element of an axis of `n` that position `i` reads; for a constant border, the nearest.
    pub fn fold(self, i: i64, n: i64) -> i64 {
        let Some(period) = self.period(n) else {
            return i.clamp(0, n - 1);
        };
        match i.rem_euclid(period) {
            i if i < n => i,
            i if self == Self::Reflect => period - 1 - i,
            i => period - i,
        }
    }
}
