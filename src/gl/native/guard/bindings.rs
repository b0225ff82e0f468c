//! The objects that are bound, and the state that steers transfers.

use super::survey::{ALWAYS, NEVER, Since, Survey, function, value};
use super::{Value, legacy};
use crate::gl::storage::STORAGE_BINDINGS;

const PACK_INVERT_MESA: u32 = 0x8758;
const PACK_REVERSE_ROW_ORDER_ANGLE: u32 = 0x93A4;
const UNPACK_CLIENT_STORAGE_APPLE: u32 = 0x85B2;

/// Pixel-store parameters and their defaults, on which the safety of every transfer rests, with
/// the GL and ES versions and the extensions that have them.
#[rustfmt::skip]
const PIXEL_STORE: &[(u32, i32, Since, Since, &str)] = &[
    (glow::PACK_ALIGNMENT, 4, ALWAYS, ALWAYS, ""),
    (glow::PACK_ROW_LENGTH, 0, ALWAYS, (3, 0), "NV_pack_subimage"),
    (glow::PACK_SKIP_ROWS, 0, ALWAYS, (3, 0), "NV_pack_subimage"),
    (glow::PACK_SKIP_PIXELS, 0, ALWAYS, (3, 0), "NV_pack_subimage"),
    (glow::PACK_SWAP_BYTES, 0, ALWAYS, NEVER, ""),
    (PACK_INVERT_MESA, 0, NEVER, NEVER, "MESA_pack_invert"),
    (PACK_REVERSE_ROW_ORDER_ANGLE, 0, NEVER, NEVER, "ANGLE_pack_reverse_row_order"),
    (glow::UNPACK_ALIGNMENT, 4, ALWAYS, ALWAYS, ""),
    (glow::UNPACK_ROW_LENGTH, 0, ALWAYS, (3, 0), "EXT_unpack_subimage"),
    (glow::UNPACK_SKIP_ROWS, 0, ALWAYS, (3, 0), "EXT_unpack_subimage"),
    (glow::UNPACK_SKIP_PIXELS, 0, ALWAYS, (3, 0), "EXT_unpack_subimage"),
    (glow::UNPACK_SKIP_IMAGES, 0, ALWAYS, (3, 0), ""),
    (glow::UNPACK_IMAGE_HEIGHT, 0, ALWAYS, (3, 0), ""),
    (glow::UNPACK_SWAP_BYTES, 0, ALWAYS, NEVER, ""),
    (UNPACK_CLIENT_STORAGE_APPLE, 0, NEVER, NEVER, "APPLE_client_storage"),
];

/// The buffers that would turn our pointers into offsets, and the names of their bindings.
#[rustfmt::skip]
const UNBOUND: &[(u32, u32, Since, Since, &str)] = &[
    (glow::PIXEL_PACK_BUFFER, glow::PIXEL_PACK_BUFFER_BINDING, ALWAYS, (3, 0), "NV_pixel_buffer_object"),
    (glow::PIXEL_UNPACK_BUFFER, glow::PIXEL_UNPACK_BUFFER_BINDING, ALWAYS, (3, 0), "NV_pixel_buffer_object"),
    (glow::QUERY_BUFFER, glow::QUERY_BUFFER_BINDING, (4, 4), NEVER, "ARB_query_buffer_object AMD_query_buffer_object"),
];

/// Returns whether the context has vertex arrays.
pub(super) fn list(survey: &mut Survey<'_>) -> bool {
    let calls = survey.calls;
    for &(name, default, gl, es, extensions) in PIXEL_STORE {
        if survey.has(gl, es, extensions) {
            survey.held_integer(name, default, move |n| (calls.pixel_store)(name, n));
        }
    }
    for &(target, binding, gl, es, extensions) in UNBOUND {
        if survey.has(gl, es, extensions) {
            survey.held_integer(binding, 0, move |name| (calls.bind_buffer)(target, name));
        }
    }

    // A program in use overrides a program pipeline, so that binding can stay.
    binding(survey, glow::CURRENT_PROGRAM, move |name| {
        (calls.use_program)(name)
    });
    framebuffers(survey);
    binding(survey, glow::ARRAY_BUFFER_BINDING, move |name| {
        (calls.bind_buffer)(glow::ARRAY_BUFFER, name)
    });
    let has_vertex_arrays = vertex_array(survey).is_some();
    if !has_vertex_arrays {
        legacy::attributes(survey);
    }
    texture_units(survey);
    samplers(survey);
    if survey.caps.profile.has_compute() {
        image_units(survey);
        storage_buffers(survey);
    }
    has_vertex_arrays
}

fn binding(survey: &mut Survey<'_>, name: u32, bind: impl Fn(i32) + 'static) {
    let calls = survey.calls;
    survey.borrowed(move || calls.integers(name), move |value| bind(value[0]));
}

fn framebuffers(survey: &mut Survey<'_>) {
    let apart = "ARB_framebuffer_object EXT_framebuffer_blit ANGLE_framebuffer_blit \
        NV_framebuffer_blit APPLE_framebuffer_multisample";
    let targets: &[_] = match survey.has((3, 0), (3, 0), apart) {
        true => &[
            (glow::DRAW_FRAMEBUFFER, glow::DRAW_FRAMEBUFFER_BINDING),
            (glow::READ_FRAMEBUFFER, glow::READ_FRAMEBUFFER_BINDING),
        ],
        false => &[(glow::FRAMEBUFFER, glow::FRAMEBUFFER_BINDING)],
    };
    let bind = survey.calls.bind_framebuffer;
    for &(target, name) in targets {
        binding(survey, name, move |framebuffer| bind(target, framebuffer));
    }
}

fn vertex_array(survey: &mut Survey<'_>) -> Option<()> {
    let extensions = "ARB_vertex_array_object OES_vertex_array_object APPLE_vertex_array_object";
    let suffix = survey.suffix((3, 0), (3, 0), extensions)?;
    let bind = function!(survey, "BindVertexArray", suffix, fn(i32))?;
    if !survey.caps.profile.is_legacy() {
        binding(survey, glow::VERTEX_ARRAY_BINDING, move |name| bind(name));
        return Some(());
    }
    // A legacy profile sets attributes in whichever array is bound, so it is lent a blank one.
    let create = function!(survey, "GenVertexArrays", suffix, fn(i32, &mut i32))?;
    let delete = function!(survey, "DeleteVertexArrays", suffix, fn(i32, &i32))?;
    let calls = survey.calls;
    let take = move || {
        let theirs = calls.integer(glow::VERTEX_ARRAY_BINDING);
        let mut blank = 0;
        create(1, &mut blank);
        bind(blank);
        value([theirs, blank])
    };
    survey.borrowed(take, move |[theirs, blank, ..]| {
        bind(theirs);
        delete(1, &blank);
    });
    Some(())
}

/// Leaves unit 0 active, as every pass does.
fn texture_units(survey: &mut Survey<'_>) {
    let calls = survey.calls;
    binding(survey, glow::ACTIVE_TEXTURE, move |unit| {
        (calls.active_texture)(unit as u32)
    });
    let mut targets = vec![(glow::TEXTURE_2D, glow::TEXTURE_BINDING_2D)];
    if !survey.caps.profile.is_legacy() {
        targets.push((glow::TEXTURE_2D_ARRAY, glow::TEXTURE_BINDING_2D_ARRAY));
    }
    for unit in (0..survey.caps.limits.texture_units as u32).rev() {
        if unit == 0 && survey.caps.identity.has_rectangles() {
            targets.push((glow::TEXTURE_RECTANGLE, glow::TEXTURE_BINDING_RECTANGLE));
        }
        let read = targets.clone();
        let written = targets.clone();
        let take = move || {
            (calls.active_texture)(glow::TEXTURE0 + unit);
            std::array::from_fn(|i| read.get(i).map_or(0, |&(_, name)| calls.integer(name)))
        };
        survey.borrowed(take, move |textures| {
            (calls.active_texture)(glow::TEXTURE0 + unit);
            for (&(target, _), texture) in written.iter().zip(textures) {
                (calls.bind_texture)(target, texture);
            }
        });
    }
}

/// Leaves unit 0 active too.
fn samplers(survey: &mut Survey<'_>) -> Option<()> {
    let suffix = survey.suffix((3, 3), (3, 0), "ARB_sampler_objects")?;
    let bind = function!(survey, "BindSampler", suffix, fn(u32, i32))?;
    let calls = survey.calls;
    for unit in (0..survey.caps.limits.texture_units as u32).rev() {
        let read = move || {
            (calls.active_texture)(glow::TEXTURE0 + unit);
            calls.integers(glow::SAMPLER_BINDING)
        };
        survey.held(value([0]), read, move |sampler| bind(unit, sampler[0]));
    }
    Some(())
}

fn image_units(survey: &mut Survey<'_>) -> Option<()> {
    const PARTS: [u32; 6] = [
        glow::IMAGE_BINDING_NAME,
        glow::IMAGE_BINDING_LEVEL,
        glow::IMAGE_BINDING_LAYERED,
        glow::IMAGE_BINDING_LAYER,
        glow::IMAGE_BINDING_ACCESS,
        glow::IMAGE_BINDING_FORMAT,
    ];
    let get = function!(survey, "GetIntegeri_v", "", fn(u32, u32, &mut i32))?;
    let bind = function!(
        survey,
        "BindImageTexture",
        "",
        fn(u32, i32, i32, u8, i32, i32, i32)
    )?;
    let es = survey.caps.identity.version.es;
    for unit in 0..survey.caps.limits.render_targets as u32 {
        let part = move |name| {
            let mut number = 0;
            get(name, unit, &mut number);
            number
        };
        let give_back = move |found: Value| {
            let [name, level, layered, layer, access, format] = found;
            // An ES driver may report the desktop's default format, which it would not accept.
            let unusable = es && name == 0 && format == glow::R8 as i32;
            let format = if unusable { glow::R32UI as i32 } else { format };
            if PARTS.map(part) != found {
                bind(unit, name, level, layered as u8, layer, access, format);
            }
        };
        survey.borrowed(move || PARTS.map(part), give_back);
    }
    Some(())
}

fn storage_buffers(survey: &mut Survey<'_>) -> Option<()> {
    const TARGET: u32 = glow::SHADER_STORAGE_BUFFER;
    let get = function!(survey, "GetInteger64i_v", "", fn(u32, u32, &mut i64))?;
    let bind_whole = function!(survey, "BindBufferBase", "", fn(u32, u32, i32))?;
    let bind_range = function!(
        survey,
        "BindBufferRange",
        "",
        fn(u32, u32, i32, isize, isize)
    )?;

    // Binding at an index binds to the plain target too, so that is listed first, and given back last.
    let calls = survey.calls;
    binding(survey, glow::SHADER_STORAGE_BUFFER_BINDING, move |name| {
        (calls.bind_buffer)(TARGET, name)
    });
    for index in 0..STORAGE_BINDINGS as u32 {
        let read = move || {
            let part = |name| {
                let mut number = 0;
                get(name, index, &mut number);
                number
            };
            let name = part(glow::SHADER_STORAGE_BUFFER_BINDING);
            let start = part(glow::SHADER_STORAGE_BUFFER_START);
            let size = part(glow::SHADER_STORAGE_BUFFER_SIZE);
            bytemuck::cast([name, start, size])
        };
        survey.borrowed(read, move |found: Value| {
            if read() == found {
                return;
            }
            match bytemuck::cast::<Value, [i64; 3]>(found) {
                // A size of 0 stands for all of the buffer.
                [name, _, 0] | [name @ 0, _, _] => bind_whole(TARGET, index, name as i32),
                [name, start, size] => {
                    bind_range(TARGET, index, name as i32, start as isize, size as isize);
                }
            }
        });
    }
    Some(())
}
