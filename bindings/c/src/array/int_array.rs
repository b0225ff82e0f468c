//! Arrays of indices and counts.

use std::rc::Rc;

use quadpass::{Context, IntArray};

use super::{give_sizes, qp_array, required};
use crate::boundary::{Local, args, call, create, free};
use crate::context::{self, ContextMut};
use crate::status::{Result, ensure, qp_status};

/// An array of whole numbers from 0 up, on the GPU: indices, or counts. Unlike floats, they stay exact
/// past 2^24.
pub struct qp_int_array(Local<Contents>);

struct Contents {
    context: Rc<Context>,
    numbers: IntArray,
}

impl qp_int_array {
    pub(crate) fn new(context: &Rc<Context>, numbers: IntArray) -> Self {
        let context = Rc::clone(context);
        Self(Local::new(Contents { context, numbers }))
    }

    /// The result of `op` on the argument `src`.
    pub(crate) fn from_op(
        src: Option<&qp_array>,
        op: impl FnOnce(&quadpass::DynArray) -> Result<IntArray>,
    ) -> Result<Self> {
        let src = super::get(src, "src")?;
        Ok(Self::new(&src.context, op(&src.read())?))
    }
}

fn contents<'a>(handle: Option<&'a qp_int_array>, name: &str) -> Result<&'a Contents> {
    required(handle, name, "qp_nonzero")?.0.get(name)
}

/// The numbers of the argument called `name`.
pub(crate) fn get<'a>(handle: Option<&'a qp_int_array>, name: &str) -> Result<&'a IntArray> {
    Ok(&contents(handle, name)?.numbers)
}

/// Makes an array of one channel from `count` numbers, row by row. `count` is `rows * cols`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn qp_int_array_upload(
    context: ContextMut,
    rows: usize,
    cols: usize,
    numbers: *const usize,
    count: usize,
    out: Option<&mut *mut qp_int_array>,
) -> qp_status {
    create("qp_int_array_upload", out, || {
        let context = context::get(context)?;
        // SAFETY: the caller vouches for the numbers.
        let numbers = unsafe { args::list(numbers, count, "numbers") }?;
        let uploaded = IntArray::upload(context, (rows, cols), numbers)?;
        Ok(qp_int_array::new(context, uploaded))
    })
}

/// Makes an array of the numbers in `src`, which must all be whole and from 0 to 2^24. It waits for the
/// GPU, to check them.
#[unsafe(no_mangle)]
pub extern "C" fn qp_int_array_from_floats(
    src: Option<&qp_array>,
    out: Option<&mut *mut qp_int_array>,
) -> qp_status {
    create("qp_int_array_from_floats", out, || {
        qp_int_array::from_op(src, |src| Ok(IntArray::from_floats(src)?))
    })
}

/// Makes an array of floats from the numbers, for a kernel or an op to read. None may be past 2^24.
#[unsafe(no_mangle)]
pub extern "C" fn qp_int_array_to_floats(
    src: Option<&qp_int_array>,
    out: Option<&mut *mut qp_array>,
) -> qp_status {
    create("qp_int_array_to_floats", out, || {
        let src = contents(src, "src")?;
        Ok(qp_array::new(&src.context, src.numbers.to_floats()?))
    })
}

/// Waits for the GPU and reads the numbers, row by row, with each element's channels side by side.
/// `count` is `rows * cols * channels`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn qp_int_array_read(
    array: Option<&qp_int_array>,
    numbers: *mut usize,
    count: usize,
) -> qp_status {
    call("qp_int_array_read", || {
        let array = get(array, "array")?;
        let shape = array.shape();
        let channels = array.channels();
        let wanted = shape.rows as u64 * shape.cols as u64 * channels as u64;
        ensure!(
            count as u64 == wanted,
            "an array of {shape} with {channels} channels has {wanted} numbers, but count is {count}"
        );
        // SAFETY: the caller vouches for the room.
        let numbers = unsafe { args::list_mut(numbers, count, "numbers") }?;
        numbers.copy_from_slice(&array.to_vec()?);
        Ok(())
    })
}

/// Gives an array's sizes. Any of the three pointers may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn qp_int_array_shape(
    array: Option<&qp_int_array>,
    rows: Option<&mut usize>,
    cols: Option<&mut usize>,
    channels: Option<&mut usize>,
) -> qp_status {
    give_sizes("qp_int_array_shape", [rows, cols, channels], || {
        let array = get(array, "array")?;
        Ok((array.shape(), array.channels()))
    })
}

/// Frees the handle.
#[unsafe(no_mangle)]
pub extern "C" fn qp_int_array_free(array: Option<Box<qp_int_array>>) {
    free(array);
}
