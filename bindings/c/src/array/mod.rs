//! Arrays of floats on the GPU.

pub mod host;
pub mod int_array;
pub mod region;
pub mod texture;

use std::cell::{Ref, RefCell, RefMut};
use std::rc::Rc;

use quadpass::{Context, DynArray, Shape};

use crate::boundary::{Local, call, clear, create, free};
use crate::context::{self, ContextMut};
use crate::status::{Result, ensure, invalid, qp_status};

/// A two-dimensional array on the GPU, of any size, whose elements are 1 to 4 floats.
///
/// If an op fails while it is writing an array, that cannot be read until all of it is overwritten.
pub struct qp_array(Local<Rc<Array>>);

/// `qp_array *`.
pub type ArrayMut<'a> = Option<&'a qp_array>;

/// What an array's handle shares with the kernels that it is bound to.
pub(crate) struct Array {
    pub context: Rc<Context>,
    /// C has no borrow checker, so this finds out at run time that an output is also an input.
    cell: RefCell<DynArray>,
}

impl qp_array {
    pub(crate) fn new(context: &Rc<Context>, array: DynArray) -> Self {
        Self(Local::new(Rc::new(Array::new(context, array))))
    }
}

impl Array {
    fn new(context: &Rc<Context>, array: DynArray) -> Self {
        Self {
            context: Rc::clone(context),
            cell: RefCell::new(array),
        }
    }

    pub fn shape(&self) -> Shape {
        self.read().shape()
    }

    /// Borrows it as an input. A call borrows all of its inputs before any output.
    pub fn read(&self) -> Ref<'_, DynArray> {
        self.cell.borrow()
    }

    /// Borrows it as the output called `name`.
    pub fn write(&self, name: &str) -> Result<RefMut<'_, DynArray>> {
        self.cell.try_borrow_mut().map_err(|_| {
            invalid!("{name} is also an input of this call; write to an array of its own")
        })
    }

    /// A new array of zeros, with this one's shape and channels.
    pub fn zeros_like(&self) -> Result<Self> {
        let model = self.read();
        let zeros = DynArray::zeros(&self.context, model.shape(), model.channels())?;
        Ok(Self::new(&self.context, zeros))
    }

    /// Gives each of two arrays the other's textures. Neither may be borrowed.
    pub fn exchange(&self, other: &Self) {
        self.cell.swap(&other.cell);
    }
}

/// The array of the argument called `name`.
pub(crate) fn get<'a>(handle: Option<&'a qp_array>, name: &str) -> Result<&'a Rc<Array>> {
    required(handle, name, "qp_compact")?.0.get(name)
}

/// As `args::required`, with a hint: even a call that succeeded may have given a null array. `selector`
/// is the function that does so for this kind of array.
fn required<T>(handle: Option<T>, name: &str, selector: &str) -> Result<T> {
    handle.ok_or_else(|| {
        invalid!(
            "{name} is NULL, as an array is if making it failed, or if {selector} kept nothing"
        )
    })
}

/// Borrows the argument called `name` as an input.
pub(crate) fn input<'a>(handle: Option<&'a qp_array>, name: &str) -> Result<Ref<'a, DynArray>> {
    Ok(get(handle, name)?.read())
}

/// Borrows the argument called `name` as an output, after the inputs.
pub(crate) fn output<'a>(handle: Option<&'a qp_array>, name: &str) -> Result<RefMut<'a, DynArray>> {
    get(handle, name)?.write(name)
}

/// Runs an op that has only an allocating form in Rust, and puts its result in the place of `dst`. The
/// old textures go to the pool, for the next such op.
///
/// The result will have this `shape` and the channels of `src`, so a wrong `dst` is refused before any work.
pub(crate) fn replace(
    src: &Array,
    dst: ArrayMut,
    shape: Shape,
    op: impl FnOnce(&DynArray) -> quadpass::Result<DynArray>,
) -> Result<()> {
    let dst = get(dst, "dst")?;
    context::ensure_same(&src.context, &dst.context, "dst")?;
    let src = src.read();
    let mut dst = dst.write("dst")?;
    ensure!(
        dst.shape() == shape,
        "the result is {shape}, but dst is {}",
        dst.shape()
    );
    ensure!(
        dst.channels() == src.channels(),
        "the result has {} channels, but dst has {}",
        src.channels(),
        dst.channels()
    );
    *dst = op(&src)?;
    Ok(())
}

/// Makes an array of zeros.
#[unsafe(no_mangle)]
pub extern "C" fn qp_array_zeros(
    context: ContextMut,
    rows: usize,
    cols: usize,
    channels: usize,
    out: Option<&mut *mut qp_array>,
) -> qp_status {
    create("qp_array_zeros", out, || {
        let context = context::get(context)?;
        let zeros = DynArray::zeros(context, (rows, cols), channels)?;
        Ok(qp_array::new(context, zeros))
    })
}

/// Gives an array's sizes. Any of the three pointers may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn qp_array_shape(
    array: Option<&qp_array>,
    rows: Option<&mut usize>,
    cols: Option<&mut usize>,
    channels: Option<&mut usize>,
) -> qp_status {
    give_sizes("qp_array_shape", [rows, cols, channels], || {
        let array = input(array, "array")?;
        Ok((array.shape(), array.channels()))
    })
}

/// The body of a function that gives those of the rows, the columns and the channels that are asked for.
fn give_sizes(
    function: &str,
    mut places: [Option<&mut usize>; 3],
    find: impl FnOnce() -> Result<(Shape, usize)>,
) -> qp_status {
    for place in &mut places {
        clear(place, 0);
    }
    call(function, || {
        let (shape, channels) = find()?;
        for (place, size) in places.into_iter().zip([shape.rows, shape.cols, channels]) {
            if let Some(place) = place {
                *place = size;
            }
        }
        Ok(())
    })
}

/// Frees the handle. A kernel that the array is bound to keeps it until that input is bound again.
#[unsafe(no_mangle)]
pub extern "C" fn qp_array_free(array: Option<Box<qp_array>>) {
    free(array);
}
