//! State of the fixed-function pipeline, and vertex attributes where no vertex array holds them.

use std::cell::Cell;
use std::ffi::c_void;
use std::rc::Rc;

use super::survey::{NEVER, Survey, function, value};
use crate::gl::pass::CORNER_ATTRIBUTE;

const ALPHA_TEST: u32 = 0x0BC0;
const FOG: u32 = 0x0B60;
const POLYGON_STIPPLE: u32 = 0x0B42;
const LIST_INDEX: u32 = 0x0B33;
const RENDER_MODE: u32 = 0x0C40;
const RENDER: i32 = 0x1C00;

const MAP_COLOR: u32 = 0x0D10;
/// `RED_SCALE` to `ALPHA_SCALE`. Each channel's bias is the next name.
const SCALES: [u32; 4] = [0x0D14, 0x0D18, 0x0D1A, 0x0D1C];
/// The colour tables, two-dimensional convolutions, histogram and minmax of `ARB_imaging`.
const IMAGING: [u32; 7] = [0x80D0, 0x80D1, 0x80D2, 0x8011, 0x8012, 0x8024, 0x802E];
/// The arrays of vertices, normals, colours, indices, edge flags, fog and secondary colours.
const CLIENT_ARRAYS: [u32; 7] = [0x8074, 0x8075, 0x8076, 0x8077, 0x8079, 0x8457, 0x845E];

pub(super) fn list(survey: &mut Survey<'_>) {
    let calls = survey.calls;
    if !survey.is_compatibility() {
        return;
    }
    for switch in [ALPHA_TEST, FOG, POLYGON_STIPPLE] {
        survey.held_switch(switch, false);
    }
    if survey.has(NEVER, NEVER, "ARB_imaging") {
        for switch in IMAGING {
            survey.held_switch(switch, false);
        }
    }
    pixel_transfer(survey);
    survey.obstacle("compiling a display list", move || {
        calls.integer(LIST_INDEX) != 0
    });
    // A lost context answers nothing, which leaves 0.
    survey.obstacle("in selection or feedback mode", move || {
        ![0, RENDER].contains(&calls.integer(RENDER_MODE))
    });
}

/// What uploads and readbacks would do to each number on its way.
fn pixel_transfer(survey: &mut Survey<'_>) -> Option<()> {
    let get = function!(survey, "GetFloatv", "", fn(u32, &mut f32))?;
    let set = function!(survey, "PixelTransferf", "", fn(u32, f32))?;
    let linear = SCALES.map(|scale| [(scale, 1.0_f32), (scale + 1, 0.0)]);
    for (name, default) in linear.into_iter().flatten().chain([(MAP_COLOR, 0.0)]) {
        let read = move || {
            let mut number = 0.0;
            get(name, &mut number);
            value([bytemuck::cast(number)])
        };
        survey.held(value([bytemuck::cast(default)]), read, move |number| {
            set(name, bytemuck::cast(number[0]))
        });
    }
    Some(())
}

/// Our draws change one attribute, and would read through the pointer of any other that is on.
pub(super) fn attributes(survey: &mut Survey<'_>) -> Option<()> {
    let calls = survey.calls;
    let get = function!(survey, "GetVertexAttribiv", "", fn(u32, u32, &mut i32))?;
    let enable = function!(survey, "EnableVertexAttribArray", "", fn(u32))?;
    let disable = function!(survey, "DisableVertexAttribArray", "", fn(u32))?;
    let part = move |index, name| {
        let mut number = 0;
        get(index, name, &mut number);
        number
    };
    for index in calls.indices(glow::MAX_VERTEX_ATTRIBS) {
        let take = move || {
            let on = part(index, glow::VERTEX_ATTRIB_ARRAY_ENABLED);
            disable(index);
            value([on])
        };
        survey.borrowed(take, move |on| {
            (if on[0] != 0 { enable } else { disable })(index)
        });
    }
    let corner = move |name| part(CORNER_ATTRIBUTE, name);
    divisor(survey, corner);
    if survey.is_compatibility() {
        client_arrays(survey);
    }
    pointer(survey, corner)
}

fn divisor(survey: &mut Survey<'_>, corner: impl Fn(u32) -> i32 + 'static) -> Option<()> {
    let extensions =
        "ARB_instanced_arrays:ARB ANGLE_instanced_arrays EXT_instanced_arrays NV_instanced_arrays";
    let suffix = survey.suffix((3, 3), (3, 0), extensions)?;
    let set = function!(survey, "VertexAttribDivisor", suffix, fn(u32, i32))?;
    survey.held(
        value([0]),
        move || value([corner(glow::VERTEX_ATTRIB_ARRAY_DIVISOR)]),
        move |divisor| set(CORNER_ATTRIBUTE, divisor[0]),
    );
    Some(())
}

fn client_arrays(survey: &mut Survey<'_>) -> Option<()> {
    let calls = survey.calls;
    let enable = function!(survey, "EnableClientState", "", fn(u32))?;
    let disable = function!(survey, "DisableClientState", "", fn(u32))?;
    for array in CLIENT_ARRAYS {
        survey.held(
            value([0]),
            move || value([calls.is_on(array).into()]),
            move |on| (if on[0] != 0 { enable } else { disable })(array),
        );
    }
    Some(())
}

fn pointer(survey: &mut Survey<'_>, corner: impl Fn(u32) -> i32 + 'static) -> Option<()> {
    const PARTS: [u32; 5] = [
        glow::VERTEX_ATTRIB_ARRAY_BUFFER_BINDING,
        glow::VERTEX_ATTRIB_ARRAY_SIZE,
        glow::VERTEX_ATTRIB_ARRAY_TYPE,
        glow::VERTEX_ATTRIB_ARRAY_NORMALIZED,
        glow::VERTEX_ATTRIB_ARRAY_STRIDE,
    ];
    let get = function!(
        survey,
        "GetVertexAttribPointerv",
        "",
        fn(u32, u32, &mut *const c_void)
    )?;
    let set = function!(
        survey,
        "VertexAttribPointer",
        "",
        fn(u32, i32, i32, u8, i32, *const c_void)
    )?;
    let calls = survey.calls;
    let kept = Rc::new(Cell::new(std::ptr::null()));
    let keep = Rc::clone(&kept);
    let take = move || {
        let mut address = std::ptr::null();
        get(
            CORNER_ATTRIBUTE,
            glow::VERTEX_ATTRIB_ARRAY_POINTER,
            &mut address,
        );
        keep.set(address);
        value(PARTS.map(&corner))
    };
    // The array buffer's own binding is given back after this.
    survey.borrowed(take, move |[buffer, size, kind, normalized, stride, _]| {
        (calls.bind_buffer)(glow::ARRAY_BUFFER, buffer);
        set(
            CORNER_ATTRIBUTE,
            size,
            kind,
            normalized as u8,
            stride,
            kept.get(),
        );
    });
    Some(())
}
