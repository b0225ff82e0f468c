//! Steps that each read what the last one wrote.

use crate::array::{Array2, DynArray};
use crate::cell::while_set;
use crate::context::{Context, StepUnderWay};
use crate::error::{Result, error};
use crate::host::Element;
use crate::private::Private;

/// The state of a simulation: an [`Array2`] or a [`DynArray`], a tuple of two to four, or a `Vec`
/// of any of these.
pub trait Fields: sealed::Sealed {}

mod sealed {
    pub trait Sealed: Sized {
        /// A second set of arrays with the same shapes and contents, if all are in `context`.
        fn twin(&self, context: &super::Context, _: super::Private) -> super::Result<Self>;
        fn first_context(&self, _: super::Private) -> Option<&super::Context>;
    }
}

impl Fields for DynArray {}
impl sealed::Sealed for DynArray {
    fn twin(&self, context: &Context, _: Private) -> Result<Self> {
        context.ensure_same(self.context(), "a field of the ping-pong")?;
        let grid = self.grid()?;
        Self::compute(context, self.shape(), self.channels(), |twin| {
            twin.copy_from(twin.rect(), grid, [0, 0])
        })
    }

    fn first_context(&self, _: Private) -> Option<&Context> {
        Some(self.context())
    }
}

impl<T: Element> Fields for Array2<T> {}
impl<T: Element> sealed::Sealed for Array2<T> {
    fn twin(&self, context: &Context, _: Private) -> Result<Self> {
        self.inner.twin(context, Private).map(Self::wrap)
    }

    fn first_context(&self, _: Private) -> Option<&Context> {
        Some(self.context())
    }
}

impl<F: Fields> Fields for Vec<F> {}
impl<F: Fields> sealed::Sealed for Vec<F> {
    fn twin(&self, context: &Context, _: Private) -> Result<Self> {
        self.iter()
            .map(|field| field.twin(context, Private))
            .collect()
    }

    fn first_context(&self, _: Private) -> Option<&Context> {
        self.first()?.first_context(Private)
    }
}

macro_rules! tuples {
    ($(($($field:ident $index:tt),+)),+) => {$(
        impl<$($field: Fields),+> Fields for ($($field,)+) {}
        impl<$($field: Fields),+> sealed::Sealed for ($($field,)+) {
            fn twin(&self, context: &Context, _: Private) -> Result<Self> {
                Ok(($(self.$index.twin(context, Private)?,)+))
            }

            fn first_context(&self, _: Private) -> Option<&Context> {
                self.0.first_context(Private)
            }
        }
    )+};
}

tuples!((A 0, B 1), (A 0, B 1, C 2), (A 0, B 1, C 2, D 3));

/// Two copies of a state, which swap roles at each step. A step allocates and reads back nothing.
///
/// # Example
/// ```
/// use quadpass::{Access, Context, Kernel, PingPong};
///
/// let gpu = Context::new()?;
/// let source = "float kernel(ivec2 p) { return u(0, 0) + float(step_index); }";
/// let add = Kernel::builder("add", source).input("u", Access::Point).build(&gpu)?;
/// let mut state = PingPong::new(gpu.zeros::<f32>((1, 1))?)?;
/// for _ in 0..5 {
///     state.step(|from, to| add.bind("u", from).run_into(to))?;
/// }
/// assert_eq!(state.current().to_vec()?, [10.0]);
/// # Ok::<(), quadpass::Error>(())
/// ```
#[derive(Debug)]
pub struct PingPong<F: Fields> {
    context: Context,
    current: F,
    spare: F,
    steps: u64,
    /// More than `steps` if a call has taken several steps inside one of these.
    step_index: u64,
}

impl<F: Fields> PingPong<F> {
    /// Starts from `state`.
    ///
    /// # Errors
    /// [`ErrorKind::OutOfMemory`](crate::ErrorKind::OutOfMemory) if a second copy does not fit;
    /// [`ErrorKind::InvalidArgument`](crate::ErrorKind::InvalidArgument) if there is no array in it,
    /// or its arrays are of several contexts.
    pub fn new(state: F) -> Result<Self> {
        let context = state
            .first_context(Private)
            .ok_or_else(|| error!(InvalidArgument, "a ping-pong needs at least one array"))?;
        // Two copies are made, since 8- and 16-bit arrays would be widened in the middle of a step.
        let spare = state.twin(context, Private)?;
        let context = context.clone();
        drop(state);
        Ok(Self {
            current: spare.twin(&context, Private)?,
            context,
            spare,
            steps: 0,
            step_index: 0,
        })
    }

    /// Has `step` write the next state from the current one, and swaps them. It must write every
    /// field: the second argument starts as the state of two steps ago. The kernels that it runs
    /// see the number of earlier steps as `step_index`. If it runs a call that takes `n`
    /// [`steps`](crate::Call::steps), it counts as `n` for that.
    ///
    /// # Errors
    /// Whatever `step` returns. The current state is then as it was.
    pub fn step<E>(&mut self, step: impl FnOnce(&F, &mut F) -> Result<(), E>) -> Result<(), E> {
        let under_way = self.context.step_under_way();
        let start = StepUnderWay {
            index: self.step_index,
            length: 1,
        };
        let length = while_set(under_way, start, || {
            step(&self.current, &mut self.spare)?;
            Ok(under_way.get().length)
        })?;
        std::mem::swap(&mut self.current, &mut self.spare);
        self.steps += 1;
        self.step_index = self.step_index.wrapping_add(length);
        Ok(())
    }

    /// The state after the last step.
    pub fn current(&self) -> &F {
        &self.current
    }

    /// The state after the last step, to be changed before the next.
    pub fn current_mut(&mut self) -> &mut F {
        &mut self.current
    }

    /// Gives up the state after the last step.
    pub fn into_current(self) -> F {
        self.current
    }

    /// How many times [`step`](Self::step) has succeeded.
    pub fn steps(&self) -> u64 {
        self.steps
    }
}
