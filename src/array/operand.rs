//! What a name in an expression may stand for.

use super::{Array2, DynArray};
use crate::host::Element;
use crate::private::Private;
use crate::syntax::expression::Kind;

/// An operand of [`ops::evaluate`](crate::ops::evaluate): an array, or a scalar that is the same for every
/// element.
///
/// A scalar is an `f32` or an `f64`, or an array of two to four of either for as many channels. It is
/// rounded to `f32`. A reference to an operand is one too.
pub trait Operand: sealed::Sealed {}

mod sealed {
    pub trait Sealed {
        fn given(&self, _: super::Private) -> super::Given<'_>;
    }
}

/// An operand, whatever its type. It is `pub` only because the sealed trait names it. No user can.
#[derive(Clone, Copy)]
pub enum Given<'a> {
    Array(&'a DynArray),
    /// The numbers, of which as many count as there are channels.
    Scalar {
        numbers: [f64; 4],
        channels: usize,
    },
}

impl Given<'_> {
    fn scalar<N: Copy + Into<f64>>(given: &[N]) -> Self {
        let mut numbers = [0.0; 4];
        for (number, &given) in numbers.iter_mut().zip(given) {
            *number = given.into();
        }
        Self::Scalar {
            numbers,
            channels: given.len(),
        }
    }

    /// All that the kernel depends on.
    pub(crate) fn kind(self) -> Kind {
        match self {
            Self::Array(array) => Kind::Array(array.channels()),
            Self::Scalar { channels, .. } => Kind::Scalar(channels),
        }
    }
}

impl Operand for DynArray {}
impl sealed::Sealed for DynArray {
    fn given(&self, _: Private) -> Given<'_> {
        Given::Array(self)
    }
}

impl<T: Element> Operand for Array2<T> {}
impl<T: Element> sealed::Sealed for Array2<T> {
    fn given(&self, _: Private) -> Given<'_> {
        Given::Array(self.as_dyn())
    }
}

impl<O: Operand + ?Sized> Operand for &O {}
impl<O: Operand + ?Sized> sealed::Sealed for &O {
    fn given(&self, _: Private) -> Given<'_> {
        O::given(self, Private)
    }
}

/// Makes operands of a type of number, and of its arrays of these lengths.
macro_rules! scalars {
    ($number:ty, $($channels:literal)+) => {
        impl Operand for $number {}
        impl sealed::Sealed for $number {
            fn given(&self, _: Private) -> Given<'_> {
                Given::scalar(&[*self])
            }
        }
        $(
            impl Operand for [$number; $channels] {}
            impl sealed::Sealed for [$number; $channels] {
                fn given(&self, _: Private) -> Given<'_> {
                    Given::scalar(self)
                }
            }
        )+
    };
}

scalars!(f32, 2 3 4);
scalars!(f64, 2 3 4);
