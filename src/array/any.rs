//! What arrays have in common, whatever their element type.

use super::{Array2, DynArray, Operand};
use crate::error::Result;
use crate::geom::Shape;
use crate::grid::Grid;
use crate::host::Element;
use crate::private::Private;

/// An [`Array2`] of any element type or a [`DynArray`], as kernels and many ops take them.
///
/// It is sealed, and gives no way to put an array of one type in the place of another:
/// ```compile_fail,E0061
/// fn swap(a: &mut dyn quadpass::AnyArray, b: &mut dyn quadpass::AnyArray) {
///     std::mem::swap(a.untyped_mut(), b.untyped_mut());
/// }
/// ```
pub trait AnyArray: Operand + sealed::Sealed {
    /// The rows and columns.
    fn shape(&self) -> Shape;
    /// The floats in one element.
    fn channels(&self) -> usize;
}

/// An array's grid, to be read.
pub(crate) fn grid_of(array: &(impl AnyArray + ?Sized)) -> Result<&Grid> {
    array.untyped(Private).grid()
}

/// An op's result, as the kind of array that the op was given. The two have the same channels.
pub(crate) fn holding<A: AnyArray>(grid: Grid) -> A {
    A::typed(DynArray::new(grid), Private)
}

mod sealed {
    pub trait Sealed {
        fn untyped(&self, _: super::Private) -> &super::DynArray;
        fn untyped_mut(&mut self, _: super::Private) -> &mut super::DynArray;
        /// The array must have the channels of this type, if the type tells.
        fn typed(array: super::DynArray, _: super::Private) -> Self
        where
            Self: Sized;
        /// The channels of every array of this type, if the type tells.
        fn channels_of_type(_: super::Private) -> Option<usize>
        where
            Self: Sized;
    }
}

impl<T: Element> sealed::Sealed for Array2<T> {
    fn untyped(&self, _: Private) -> &DynArray {
        &self.inner
    }

    fn untyped_mut(&mut self, _: Private) -> &mut DynArray {
        &mut self.inner
    }

    fn typed(array: DynArray, _: Private) -> Self {
        Self::wrap(array)
    }

    fn channels_of_type(_: Private) -> Option<usize> {
        Some(T::CHANNELS)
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

    fn typed(array: DynArray, _: Private) -> Self {
        array
    }

    fn channels_of_type(_: Private) -> Option<usize> {
        None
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
