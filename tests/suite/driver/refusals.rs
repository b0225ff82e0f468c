//! Drivers that link a program and then do not run it rightly, acted out with real pixels.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::rc::Rc;

use quadpass::catalog::{Answers, Row, TABLE, Usual};
use quadpass::{
    Access, BlurOptions, Border, Context, ErrorKind, ExecutionPath, Kernel, Profile, RawCompute,
    ops,
};

use super::hooks::state;
use super::shim::Shim;
use super::tour::sample;
use crate::support::{Image, assert_refused, on_both_paths};

/// Both kinds of storage, both paths, and the oldest and the newest dialect.
fn contexts(test: impl Fn(&Context)) {
    for profile in [Profile::Gl43, Profile::Gles2, Profile::Gles2Rgba8] {
        if crate::machine::profiles().contains(&profile) {
            let shim = Shim::new(profile);
            on_both_paths(&shim.open().unwrap(), &test);
        }
    }
}

/// As Mesa's r300 does: the program links, and writes opaque black.
fn dummy(text: &str) -> String {
    let write = match () {
        _ if text.contains("#define QP_VERTEX 1") => return text.into(),
        _ if text.contains("#define QP_COMPUTE 1") => "imageStore(qp_image0, ivec2(0), BLACK)",
        _ if text.contains("#define QP_NUMBER_FORM 1") => "qp_color = BLACK",
        _ => "QP_COLOR(0) = BLACK",
    };
    let write = write.replace("BLACK", "vec4(0.0, 0.0, 0.0, 1.0)");
    text.replacen(
        "void main() {",
        &format!("void main() {{ {write}; return;"),
        1,
    )
}

/// Asserts that no op and no kernel succeeds, and that the error says why.
fn assert_nothing_runs(gpu: &Context, rows: impl Iterator<Item = &'static Row>) {
    for row in rows {
        let (outcome, settings) = row.run(gpu, &mut Usual);
        println!("{settings}");
        let cause = "its limit of instructions";
        assert_refused(
            outcome.map(|outcome| outcome.got),
            ErrorKind::Compile,
            cause,
        );
    }
}

#[track_caller]
fn assert_right(gpu: &Context, row: &Row, answers: &mut dyn Answers) {
    let (outcome, settings) = row.run(gpu, answers);
    let error = outcome.and_then(|outcome| outcome.error());
    let passed = error.as_ref().is_ok_and(|&error| error <= row.tolerance);
    assert!(passed, "{settings}: {error:?}");
}

/// The probe has compiled the copy already, so a shader that is changed later does not reach it.
fn all_but_the_copy() -> impl Iterator<Item = &'static Row> {
    TABLE.iter().filter(|row| row.name != "transfer")
}

#[test]
fn a_dummy_shader_is_never_a_success() {
    contexts(|gpu| {
        state(|state| state.rewrite = Some(dummy));
        assert_nothing_runs(gpu, all_but_the_copy());
    });
}

#[test]
fn a_skipped_draw_or_dispatch_is_never_a_success() {
    contexts(|gpu| {
        state(|state| state.skips = Some(|_| true));
        assert_nothing_runs(gpu, TABLE.iter());
    });
}

#[test]
fn a_miscompiled_built_in_is_never_a_success() {
    /// Every fetch is a little off, as if the wrong constant had been loaded.
    fn miscompile(text: &str) -> String {
        let text = text.replace("return texelFetch(", "return 0.97 * texelFetch(");
        text.replace("return texture2D(", "return 0.97 * texture2D(")
    }
    contexts(|gpu| {
        state(|state| state.rewrite = Some(miscompile));
        assert_nothing_runs(gpu, all_but_the_copy().filter(|row| !row.is_kernel));
    });
}

#[test]
fn a_raw_kernel_that_is_not_dispatched_is_an_error() {
    if !crate::machine::opens(Profile::Gl43) {
        return;
    }
    let shim = Shim::new(Profile::Gl43);
    let gpu = shim.open().unwrap();
    let source = "void main() { store(ivec2(gl_GlobalInvocationID.xy), 1.0); }";
    let builder = Kernel::builder("ones", source).raw(RawCompute::new([1, 1, 1]));
    let kernel = builder.build(&gpu).unwrap();
    let mut output = gpu.zeros::<f32>((2, 2)).unwrap();
    state(|state| state.skips = Some(|text| text.contains("#define QP_USER 1")));
    assert_refused(
        kernel.call().run_into(&mut output),
        ErrorKind::Compile,
        "ones links, but",
    );
    state(|state| state.skips = None);
    kernel.call().run_into(&mut output).unwrap();
    assert_eq!(output.to_vec().unwrap(), [1.0; 4]);
}

/// A mirrored border, and 8-bit samples out of a stream: the most code that a shader can need.
struct Heavy;

impl Answers for Heavy {
    fn choose(&mut self, name: &str, _: usize) -> usize {
        match name {
            "border" | "form" => 2,
            "output" | "beta" => 1,
            _ => 0,
        }
    }
}

/// Has the driver skip every launch of a program that `too_large` picks.
fn assert_all_go_on(too_large: fn(&str) -> bool) {
    contexts(|gpu| {
        state(|state| state.skips = Some(too_large));
        for row in TABLE {
            assert_right(gpu, row, &mut Usual);
            assert_right(gpu, row, &mut Heavy);
        }
        // A refusal is remembered, so the next call compiles nothing.
        let before = gpu.stats().programs_compiled;
        TABLE
            .iter()
            .for_each(|row| assert_right(gpu, row, &mut Heavy));
        assert_eq!(gpu.stats().programs_compiled, before);
    });
}

#[test]
fn every_op_goes_on_without_compute_shaders_or_eight_targets() {
    assert_all_go_on(|text| {
        text.contains("#define QP_COMPUTE 1") || text.contains("#define QP_OUTPUTS 8")
    });
}

#[test]
fn every_op_goes_on_with_one_number_and_two_taps_to_a_fragment() {
    assert_all_go_on(|text| {
        let has = |define: &str| text.contains(&format!("#define {define}\n"));
        // A user's kernel cannot be cut finer than an element, and a copy joins the numbers.
        let is_one_element = has("QP_USER 1") && (has("QP_PARTS 4") || has("QP_LANES 4"));
        let is_copy_or_fill =
            text.contains("this also converts") || text.contains("uniform vec4 value;");
        let is_small = has("QP_NUMBER_FORM 1") || is_one_element || is_copy_or_fill;
        let has_long_list = text.contains("#define MAX_TAPS") && !has("MAX_TAPS 2");
        has("QP_COMPUTE 1") || !is_small || has_long_list
    });
}

#[test]
fn progress_never_falls_when_an_op_starts_again() {
    let shim = Shim::new(Profile::Gles2);
    let builder = Context::builder().profile(Profile::Gles2);
    let gpu = shim.adopt(builder).unwrap();
    // The first slice of the long list runs, and the second, which adds to it, does not.
    state(|state| {
        state.skips = Some(|text| {
            text.contains("#define QP_ACCUMULATES 1") && text.contains("#define MAX_TAPS 56")
        })
    });
    let seen = Rc::new(RefCell::new(Vec::new()));
    let log = Rc::clone(&seen);
    let src = sample::<f32>(&gpu, 9, 70).unwrap();
    gpu.set_progress(move |progress| {
        log.borrow_mut().push(progress.fraction);
        ControlFlow::Continue(())
    });
    let soft = ops::blur(&src, &BlurOptions::sigma(8)).unwrap();
    assert!(
        seen.borrow().is_sorted() && seen.borrow().last() == Some(&1.0),
        "{seen:?}"
    );
    gpu.clear_progress();
    let wanted = Image::download(&src).blur(8.0, Border::Clamp);
    Image::download(&soft).assert_near(&wanted, 1e-5, "blur");
}

#[test]
fn an_inexact_exp2_and_log2_change_no_number() {
    /// After the line of the version, which must come first.
    fn with(text: &str, defines: &str) -> String {
        text.replacen('\n', &format!("\n{defines}\n"), 1)
    }
    let one_ulp_high: fn(&str) -> String = |text| {
        with(
            text,
            "#define exp2(x) (exp2(x) * 1.0000001192)\n#define log2(x) (log2(x) + 0.01)",
        )
    };
    let one_ulp_low: fn(&str) -> String = |text| {
        with(
            text,
            "#define exp2(x) (exp2(x) * 0.9999999404)\n#define log2(x) (log2(x) - 0.01)",
        )
    };
    for rewrite in [one_ulp_high, one_ulp_low] {
        let shim = Shim::new(Profile::Gles2Rgba8);
        state(|state| state.rewrite = Some(rewrite));
        let gpu = shim.open().unwrap();
        TABLE
            .iter()
            .for_each(|row| assert_right(&gpu, row, &mut Usual));
    }
}

#[test]
fn a_card_that_is_too_small_is_told_its_limit() {
    let shim = Shim::new(Profile::Gl21);
    state(|state| {
        state.strings.insert(glow::RENDERER, c"ATI R300".into());
        state.rewrite = Some(dummy);
    });
    assert_refused(
        shim.open(),
        ErrorKind::Compile,
        "its limit of 64 instructions",
    );
}

#[test]
fn several_float_targets_are_not_taken_on_trust() {
    if !crate::machine::opens(Profile::Gl33) {
        return;
    }
    for most in [4, 1] {
        let shim = Shim::new(Profile::Gl33);
        state(|state| state.float_targets = Some(most));
        let gpu = shim.open().unwrap();
        assert_eq!(gpu.info().render_targets, most);
        for row in TABLE
            .iter()
            .filter(|row| ["blur", "matmul"].contains(&row.name))
        {
            assert_right(&gpu, row, &mut Usual);
        }
        let source = "void kernel(ivec2 p, out float a, out float b) { a = u(0, 0); b = 2.0; }";
        let kernel = Kernel::builder("two", source).input("u", Access::Point);
        let kernel = kernel.build(&gpu).unwrap();
        let [u, mut a, mut b] = [(); 3].map(|()| gpu.upload((1, 1), &[1.0_f32]).unwrap());
        kernel
            .bind("u", &u)
            .run_into_all(&mut [&mut a, &mut b])
            .unwrap();
        assert_eq!([a.to_vec().unwrap(), b.to_vec().unwrap()], [[1.0], [2.0]]);
    }
}

#[test]
fn a_board_gets_the_fragment_path_and_a_share_of_the_ram() {
    if !crate::machine::opens(Profile::Gles31) {
        return;
    }
    const AVAILABLE_KIB: u32 = 0x9049;
    let shim = Shim::new(Profile::Gles31);
    shim.claim(
        "OpenGL ES 3.1",
        "GL_EXT_color_buffer_float GL_NVX_gpu_memory_info",
    );
    state(|state| {
        state.strings.insert(glow::RENDERER, c"FD630".into());
        state.strings.insert(glow::VENDOR, c"freedreno".into());
        state.integers.insert(AVAILABLE_KIB, i32::MAX);
    });
    let gpu = shim.open().unwrap();
    assert_eq!(gpu.path(), ExecutionPath::Fragment);
    let meminfo = std::fs::read_to_string("/proc/meminfo").unwrap();
    let ram_kib: u64 = meminfo.split_whitespace().nth(1).unwrap().parse().unwrap();
    assert_eq!(gpu.info().memory_budget, (ram_kib << 10) / 4);

    // This is twice the work that one command may do there, and each half is drawn and then joined.
    let a = gpu.zeros::<f32>((512, 512)).unwrap();
    let before = gpu.stats().draws;
    ops::matmul(&a, &a).unwrap();
    assert!(gpu.stats().draws - before >= 4);
}

#[test]
fn a_disturbed_clock_is_not_believed() {
    const GPU_DISJOINT: u32 = 0x8FBB;
    if !crate::machine::opens(Profile::Gles3) {
        return;
    }
    let shim = Shim::new(Profile::Gles3);
    shim.claim(
        "OpenGL ES 3.0",
        "GL_EXT_color_buffer_float GL_EXT_disjoint_timer_query",
    );
    state(|state| state.strings.insert(glow::RENDERER, c"Card".into()));
    let gpu = shim.open().unwrap();
    let a = sample::<f32>(&gpu, 64, 64).unwrap();
    for (disturbed, clock) in [(0, quadpass::Clock::Gpu), (1, quadpass::Clock::Wall)] {
        state(|state| state.integers.insert(GPU_DISJOINT, 0));
        let timer = gpu.start_timer().unwrap();
        ops::matmul(&a, &a).unwrap();
        state(|state| state.integers.insert(GPU_DISJOINT, disturbed));
        assert_eq!(timer.stop().unwrap().clock, clock);
    }
}

#[test]
fn take_goes_on_with_one_digit_to_a_pass() {
    needs!(Gles2Rgba8);
    let shim = Shim::new(Profile::Gles2Rgba8);
    let builder = Context::builder().profile(Profile::Gles2Rgba8);
    let gpu = shim.adopt(builder.max_texture_size(64)).unwrap();
    state(|state| {
        state.skips =
            Some(|text| text.contains("#define DIGITS 2") && text.contains("#define KEEPS 1"));
    });
    let values: Vec<_> = (0..5000_u16).map(f32::from).collect();
    let indices = quadpass::IntArray::upload(&gpu, (1, 3), &[4999, 7, 2000]).unwrap();
    let taken = ops::take(
        &gpu.upload((50, 100), &values).unwrap(),
        &indices,
        quadpass::Along::All,
    )
    .unwrap();
    assert_eq!(taken.to_vec().unwrap(), [4999.0, 7.0, 2000.0]);
}
