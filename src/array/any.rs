//! What arrays have in common, whatever their element type.

use super::{Array2, DynArray};
use crate::geom::Shape;
use crate::host::Element;
use crate::private::Private;

/// An [`Array2`] of any element type or a [`DynArray`], as a kernel takes its inputs and outputs.
///
/// It is sealed, and gives no way to put an array of one type in the place of another:
/// ```compile_fail,E0061
/// fn swap(a: &mut dyn quadpass::AnyArray, b: &mut dyn quadpass::AnyArray) {
///     std::mem::swap(a.untyped_mut(), b.untyped_mut());
/// }
/// ```
pub trait AnyArray: sealed::Sealed {
    /// The rows and columns.
    fn shape(&self) -> Shape;
    /// The floats in one element.
    fn channels(&self) -> usize;
}

mod sealed {
    pub trait Sealed {
        fn untyped(&self, _: super::Private) -> &super::DynArray;
        fn untyped_mut(&mut self, _: super::Private) -> &mut super::DynArray;
    }
}

impl<T: Element> sealed::Sealed for Array2<T> {
    fn untyped(&self, _: Private) -> &DynArray {
        &self.inner
    }

    fn untyped_mut(&mut self, _: Private) -> &mut DynArray {
        &mut self.inner
    }
}

impl<T: Element> AnyArray for Array2<T> {
    fn shape(&self) -> Shape {
        self.inner.shape()
    }

    fn channels(&self) -> usize {
        T::CHANNELS
    }
}

impl sealed::Sealed for DynArray {
    fn untyped(&self, _: Private) -> &DynArray {
        self
    }

    fn untyped_mut(&mut self, _: Private) -> &mut DynArray {
        self
    }
}

impl AnyArray for DynArray {
    fn shape(&self) -> Shape {
        DynArray::shape(self)
    }

    fn channels(&self) -> usize {
        DynArray::channels(self)
    }
}
