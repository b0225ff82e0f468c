//! What one run of a shader is given.

use super::Shader;
use crate::array::{AnyArray, DynArray};
use crate::border::Border;
use crate::error::Result;
use crate::filter::Filter;
use crate::geom::Shape;
use crate::kernel::{Uniform, numbers_of};
use crate::private::Private;

/// The kind of texture that a [`Shader`] draws to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ShaderTarget {
    /// `RGBA32F`, which keeps what the shader wrote.
    #[default]
    Float32,
    /// `RGBA8`, as a screen is: the driver clamps each number to 0..1 and rounds it, at every step.
    Rgba8,
}

/// One run of a [`Shader`], being put together. A mistake in it is reported by [`run`](Self::run).
///
/// What is given twice for one name takes its later value.
#[derive(Clone, Debug)]
#[must_use]
pub struct ShaderCall<'a> {
    pub(super) shader: &'a Shader,
    pub(super) arrays: Named<&'a DynArray>,
    pub(super) filters: Named<Filter>,
    pub(super) borders: Named<Border>,
    pub(super) numbers: Named<Vec<f64>>,
    pub(super) shape: Option<Shape>,
    pub(super) channels: usize,
    pub(super) target: ShaderTarget,
    pub(super) steps: Option<u64>,
    pub(super) step_index: u64,
}

/// Values by name, in the order in which the names were first given.
#[derive(Clone, Debug)]
pub(super) struct Named<T>(pub Vec<(String, T)>);

impl<T> Named<T> {
    fn put(&mut self, name: &str, value: T) {
        match self.0.iter_mut().find(|(known, _)| known == name) {
            Some((_, earlier)) => *earlier = value,
            None => self.0.push((name.to_owned(), value)),
        }
    }

    pub fn get(&self, name: &str) -> Option<&T> {
        let entry = self.0.iter().find(|(known, _)| known == name);
        entry.map(|(_, value)| value)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.as_str())
    }
}

impl<'a> ShaderCall<'a> {
    pub(super) fn new(shader: &'a Shader) -> Self {
        Self {
            shader,
            arrays: Named(Vec::new()),
            filters: Named(Vec::new()),
            borders: Named(Vec::new()),
            numbers: Named(Vec::new()),
            shape: None,
            channels: 4,
            target: ShaderTarget::default(),
            steps: None,
            step_index: 0,
        }
    }

    /// Gives a sampler an array as its texture, with row 0 at `t = 0`. A Shadertoy shader sees row 0 at
    /// the top, which there is `t = 1`.
    ///
    /// An array that was uploaded from `u8` is an `RGBA8` texture, and any other an `RGBA32F` one. One
    /// channel is read as grey. Other missing colours are 0, and a missing alpha is 1.
    pub fn bind(mut self, sampler: &str, array: &'a dyn AnyArray) -> Self {
        self.arrays.put(sampler, array.untyped(Private));
        self
    }

    /// Sets the filter of a sampler's texture, which is otherwise the nearest. It has no mipmaps.
    pub fn filter(mut self, sampler: &str, filter: Filter) -> Self {
        self.filters.put(sampler, filter);
        self
    }

    /// Sets what lies outside a sampler's texture, which is otherwise clamped. [`Border::Wrap`] is
    /// `GL_REPEAT`, and [`Border::Reflect`] is `GL_MIRRORED_REPEAT`. GL has no [`Border::Mirror`].
    pub fn border(mut self, sampler: &str, border: Border) -> Self {
        self.borders.put(sampler, border);
        self
    }

    /// Sets a uniform, as [`set_numbers`](Self::set_numbers) does with the numbers of `value`.
    pub fn set(self, uniform: &str, value: impl Uniform) -> Self {
        self.set_numbers(uniform, &numbers_of(value))
    }

    /// Sets a uniform of any type from its numbers: those of a matrix column by column, and those of an
    /// array one element after another. A `bool` is 0 or 1.
    pub fn set_numbers(mut self, uniform: &str, numbers: &[f64]) -> Self {
        self.numbers.put(uniform, numbers.to_vec());
        self
    }

    /// Sets the result's rows and columns, which are otherwise those of the first array that was bound.
    pub fn shape(mut self, shape: impl Into<Shape>) -> Self {
        self.shape = Some(shape.into());
        self
    }

    /// Keeps only the first channels of the result, which otherwise has all four.
    pub fn channels(mut self, channels: usize) -> Self {
        self.channels = channels;
        self
    }

    /// Sets the kind of texture that is drawn to. An 8-bit result is an 8-bit texture again when it is
    /// bound to another call.
    pub fn target(mut self, target: ShaderTarget) -> Self {
        self.target = target;
        self
    }

    /// Draws `count` times. Each step's result, with all four channels, takes the place of the first
    /// array that was bound. For a Shadertoy shader a step is a frame, of a sixtieth of a second.
    pub fn steps(mut self, count: u64) -> Self {
        self.steps = Some(count);
        self
    }

    /// Numbers the first step, so that a Shadertoy shader's `iFrame` and `iTime` go on from an earlier
    /// call. They count from 0, or from the values that they are set to.
    pub fn step_index(mut self, index: u64) -> Self {
        self.step_index = index;
        self
    }

    /// Runs the shader, and returns what it drew. Row 0 is the one at `gl_FragCoord.y = 0.5`, except that
    /// a Shadertoy shader's picture is upright. A fragment that is discarded is zero.
    ///
    /// # Errors
    /// [`ErrorKind::InvalidArgument`](crate::ErrorKind::InvalidArgument) for a name that the shader
    /// lacks, a sampler or a uniform that it reads and that has no value, or numbers that do not fit a
    /// uniform's type; [`ErrorKind::LimitExceeded`](crate::ErrorKind::LimitExceeded) for a picture larger
    /// than a texture; [`ErrorKind::Unsupported`](crate::ErrorKind::Unsupported) if the context lacks a
    /// kind of texture, a filter or a border.
    pub fn run(&self) -> Result<DynArray> {
        super::run::run(self)
    }
}
