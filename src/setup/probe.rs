//! Finds what a driver really does, by rendering and reading back.

use crate::caps::Profile;
use crate::cell::while_set;
use crate::context::Context;
use crate::error::{ErrorKind, Result, ensure};
use crate::exam::{Answer, Exam};
use crate::exec::{Pass, Shader};
use crate::geom::Shape;
use crate::gl::{FloatSpelling, TextureKey};
use crate::grid::Grid;
use crate::host::HostViewMut;
use crate::layout::{Encoding, Format, Layout};
use crate::shader::{BuiltIn, Form, glsl};

static PRECISION: BuiltIn = BuiltIn {
    name: "precision probe",
    form: Form::Element,
    inputs: &[],
    files: &[glsl!("ops/probe_precision.glsl")],
    numbers: &[],
    exam,
};

/// Steps of zero change zero by zero, at any precision. So all 24 are counted.
fn exam(exam: &mut Exam<'_>) -> Answer {
    exam.floats("ones", 2, &[0.0; 2]);
    Answer::new([1, 1], |_, _| 24.0 / 255.0)
}

/// Values that clamping, half floats, 24-bit floats or a faulty codec would change.
const WITNESSES: [f32; 8] = [
    -2.5,
    1e6,
    1.0 + f32::EPSILON,
    2.0 - f32::EPSILON,
    f32::MAX,
    f32::MIN_POSITIVE,
    -1.234_567_8e-20,
    0.0,
];

/// Measures the context's precision and chooses its storage.
pub(super) fn probe(context: &Context, reduced_precision: bool) -> Result<()> {
    let _gl = context.enter()?;
    let caps = context.caps();
    let bits = precision(context)?;
    context.set_precision_bits(bits);
    let exact = bits >= f32::MANTISSA_DIGITS;
    ensure!(
        exact || reduced_precision,
        Unsupported,
        "{} computes fragments with {bits} significant bits, where an f32 has 24, so results would be \
         inexact; allow reduced precision to go on",
        caps.identity.renderer
    );

    let spellings = FloatSpelling::candidates(caps.profile)
        .iter()
        .filter(|_| caps.profile != Profile::Gles2Rgba8);
    for &spelling in spellings {
        context.driver().float_spelling.set(spelling);
        match keeps_floats(context, Encoding::F32, exact) {
            Ok(true) => return count_float_targets(context),
            Ok(false) => log::debug!("{spelling:?} float textures change their values"),
            Err(error) if error.kind() == ErrorKind::Driver => {
                log::debug!("{spelling:?} float textures: {error}")
            }
            Err(error) => return Err(error),
        }
        context.pool().shrink_to(0);
    }
    ensure!(
        keeps_floats(context, Encoding::F32Bytes, exact)?,
        Unsupported,
        "{} can keep floats neither in float textures nor in RGBA8 ones",
        caps.identity.renderer
    );
    Ok(())
}

/// The limit that a driver reports is for its smallest formats. It may have room for fewer floats.
fn count_float_targets(context: &Context) -> Result<()> {
    let gl = context.enter()?;
    let mut count = context.render_targets();
    while count > 1 {
        let key = TextureKey {
            format: Format::Rgba32F,
            texels: [1, 1],
            layers: count,
        };
        if gl.can_draw_to(&gl.create_texture(key)?)? {
            break;
        }
        count /= 2;
    }
    context.set_render_targets(count);
    Ok(())
}

fn precision(context: &Context) -> Result<u32> {
    let shape = Shape::new(1, 1);
    let mut bits = [[0_u8; 4]];
    let grid = Grid::new(context, shape, Layout::packed(Encoding::U8, 4))?;
    let shader = Shader::portable(context, &PRECISION);
    Pass {
        uniforms: &|_, uniforms| uniforms.floats("ones", 2, &[1.0; 2]),
        ..Pass::new(shader, &[])
    }
    .run(&grid)?;
    grid.read(
        grid.rect(),
        &mut HostViewMut::new(shape, &mut bits)?,
        [0, 0],
    )?;
    Ok(bits[0][0].into())
}

/// Whether floats in this encoding survive an upload, a pass and a readback. It stays selected.
fn keeps_floats(context: &Context, encoding: Encoding, exact: bool) -> Result<bool> {
    context.set_floats(encoding);
    let original = context.upload((2, 4), &WITNESSES)?;
    // An exam would blame the copy's program for a format that loses its values.
    let copied = while_set(context.examines(), false, || original.try_clone())?.to_vec()?;
    Ok(if exact {
        copied == WITNESSES
    } else {
        copied[0] == WITNESSES[0]
    })
}
