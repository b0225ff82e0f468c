//! Fused steps on a driver that has `GL_NV_shader_thread_shuffle`. Mesa has not, so the shim claims
//! it, and acts its functions out in shared memory.

use quadpass::{Access, Array2, Border, Element, ExecutionPath, Input, Kernel, Profile};

use super::glslang::validate;
use super::hooks::state;
use super::shim::Shim;
use crate::support::{Image, float_type};

const DIRECTIVE: &str = "#extension GL_NV_shader_thread_shuffle : require";

/// Past the end of a warp there is a NaN, which would show if a result depended on it.
const STAND_INS: &str = "
shared float offered[256];
float shuffle_by(float value, int shift, uint width) {
    int own = int(gl_LocalInvocationIndex), other = own + shift;
    barrier();
    offered[own] = value;
    memoryBarrierShared();
    barrier();
    bool is_in_warp = other >= 0 && other / int(width) == own / int(width);
    return is_in_warp ? offered[other] : uintBitsToFloat(0x7fc00000u);
}
#define shuffleUpNV(value, by, width) shuffle_by(value, -int(by), width)
#define shuffleDownNV(value, by, width) shuffle_by(value, int(by), width)
";

const STEPS: u64 = 3;

/// A shader's text for a compiler that lacks the extension.
pub fn acted_out(text: &str) -> String {
    text.replace(DIRECTIVE, STAND_INS)
}

/// Steps a kernel that takes the mean of the elements at two offsets.
fn assert_fused_rightly<T: Element>(offsets: [[i64; 2]; 2], border: Border) {
    if !crate::machine::opens(Profile::Gl43) {
        return;
    }
    let shim = Shim::new(Profile::Gl43);
    shim.claim("4.3", "GL_NV_shader_thread_shuffle");
    state(|state| state.rewrite = Some(acted_out));
    let gpu = shim.open().unwrap();
    gpu.set_path(ExecutionPath::Compute).unwrap();
    quadpass::catalog::fuse_whatever_it_costs(&gpu);

    let kind = float_type(T::CHANNELS);
    let [first, second] = offsets.map(|[dx, dy]| format!("u({dx}, {dy})"));
    let source = format!("{kind} kernel(ivec2 p) {{ return 0.5 * ({first} + {second}); }}");
    let window = Input::new(Access::Window { radius: 4 }).channels(T::CHANNELS);
    let kernel = Kernel::builder("mean", source).input("u", window.border(border));
    let kernel = kernel.build(&gpu).unwrap();

    // Even the largest patch then has others on all its sides.
    let mut wanted = Image::random(150, 301, T::CHANNELS, 1);
    let u = wanted.upload::<T>(&gpu);
    let got: Array2<T> = kernel.bind("u", &u).steps(STEPS).run().unwrap();
    for _ in 0..STEPS {
        wanted = wanted.remake(|y, x, channel| {
            let at =
                |[dx, dy]: [i64; 2]| wanted.bordered(y as i64 + dy, x as i64 + dx, channel, border);
            0.5 * (at(offsets[0]) + at(offsets[1]))
        });
    }
    Image::download(&got).assert_near(&wanted, 1e-6, offsets);

    let sources = state(|state| std::mem::take(&mut state.sources));
    assert!(sources.iter().any(|(_, text)| text.contains(DIRECTIVE)));
    validate(sources, "430");
    shim.assert_no_complaints(offsets);
}

#[test]
fn the_corners_of_a_window_are_handed_on() {
    assert_fused_rightly::<f32>([[-1, -1], [1, 1]], Border::Reflect);
}

#[test]
fn a_window_may_reach_all_the_columns_of_a_neighbour() {
    assert_fused_rightly::<f32>([[-4, 0], [4, 0]], Border::Wrap);
}

#[test]
fn each_channel_is_shuffled() {
    assert_fused_rightly::<[f32; 2]>([[1, -1], [-1, 0]], Border::Clamp);
}
