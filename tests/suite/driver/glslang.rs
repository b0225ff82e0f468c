//! Khronos's reference compiler accepts every shader, in the dialect that it names.
//!
//! Drivers accept more than the specifications allow. Here the real one compiles nothing, which
//! leaves time to generate every variant.

use std::process::Command;

use quadpass::catalog::TABLE;
use quadpass::{
    Access, Alpha, Array2, BlurMethod, BlurOptions, Context, Element, HostView, HostViewMut, Input,
    Interpolation, Kernel, MatmulOptions, Profile, Result, SobelOptions, SobelOutput, Stream, ops,
};

use super::hooks::state;
use super::shim::Shim;
use super::shuffles;
use super::tour::{sample, tour};
use crate::support::{BORDERS, float_type, on_both_paths};

/// How many of an op's settings leave their usual values at once. The functions below add the
/// larger combinations that are known to reach other shaders.
const UNUSUAL_SETTINGS: usize = 2;

fn filters<T: Element>(src: &Array2<T>) -> Result<()> {
    use SobelOutput::{Direction, Dx, Dy, Magnitude};
    for border in BORDERS {
        let blur = |sigma: f64| BlurOptions::sigma(sigma).border(border);
        for sigma in [0.0, 1.0, 5.0, 40.0] {
            ops::blur(src, &blur(sigma))?;
        }
        for method in [BlurMethod::FixedTaps, BlurMethod::Downsample(2)] {
            ops::blur(src, &blur(3.0).method(method))?;
        }
        ops::sobel(src, &SobelOptions::default().border(border))?;
        ops::correlate(src, (2, 3), &[1.0; 6], border)?;
        ops::correlate_separable(src, &[1.0, 2.0], &[1.0, -2.0, 3.0], border)?;
    }
    for output in [Magnitude, Dx, Dy, Direction] {
        ops::sobel(src, &SobelOptions::new(output))?;
    }
    ops::blur(src, &BlurOptions::sigma(1.0).linear_light(true))?;
    if T::CHANNELS % 2 == 0 {
        for kind in [Alpha::Straight, Alpha::Premultiplied] {
            let options = BlurOptions::sigma(1.0).alpha(kind, kind);
            ops::blur(src, &options)?;
            ops::blur(src, &options.linear_light(true))?;
        }
        ops::sobel(src, &SobelOptions::default().keep_alpha(true))?;
    }
    if T::CHANNELS == 3 {
        let mut gray = src.context().zeros::<f32>(src.shape())?;
        ops::sobel_into(src, &mut gray, &SobelOptions::default().gray(true))?;
    }
    Ok(())
}

fn kernels<T: Element>(src: &Array2<T>) -> Result<()> {
    let kind = float_type(T::CHANNELS);
    let readers = [
        (Access::Point, "u(0, 0) * float(p.x + step_index)"),
        (Access::Window { radius: 1 }, "u(1, -1)"),
        (Access::Window { radius: 20 }, "u(20, -1)"),
    ];
    for (access, value) in readers {
        for border in BORDERS {
            let source = format!("{kind} kernel(ivec2 p) {{ return {value}; }}");
            let input = Input::new(access).channels(T::CHANNELS).border(border);
            let kernel = Kernel::builder("reader", source).input("u", input);
            kernel.build(src.context())?.bind("u", src).run::<T>()?;
        }
    }
    Ok(())
}

fn with_elements<T: Element>(gpu: &Context, side: usize) -> Result<()> {
    let src = sample::<T>(gpu, side, side + 3)?;
    filters(&src)?;
    kernels(&src)?;
    for how in [
        Interpolation::Nearest,
        Interpolation::Linear,
        Interpolation::Area,
    ] {
        ops::resize(&src, (7, 99), how)?;
    }
    for reduce in [ops::sum, ops::mean, ops::min, ops::max] {
        reduce(&src)?;
    }
    ops::transpose(&src)?.crop((1..5, 1..6))?.to_vec()?;

    let (bytes, mut words) = (vec![0_u8; 35 * T::CHANNELS], vec![0_u16; 35 * T::CHANNELS]);
    let stream = Stream::new(gpu)
        .rescale([2.0; 4], [1.0; 4])
        .measure_range(true);
    stream.blur(
        HostView::interleaved((5, 7), T::CHANNELS, &bytes)?,
        HostViewMut::interleaved((5, 7), T::CHANNELS, &mut words)?,
        &BlurOptions::sigma(1.0),
    )?;
    let mut bytes = bytes;
    stream.sobel(
        HostView::interleaved((5, 7), T::CHANNELS, &words)?,
        HostViewMut::interleaved((5, 7), T::CHANNELS, &mut bytes)?,
        &SobelOptions::default(),
    )?;
    Ok(())
}

fn products(gpu: &Context) -> Result<()> {
    let sizes = [
        [1, 9, 1],
        [90, 90, 1],
        [1, 90, 90],
        [13, 21, 9],
        [8, 9000, 8],
        [512, 512, 512],
    ];
    for [m, k, n] in sizes {
        for flags in 0..16 {
            let [ta, tb, beta, strassen] = [1, 2, 4, 8].map(|bit| flags & bit != 0);
            let a = gpu.zeros(if ta { (k, m) } else { (m, k) })?;
            let b = gpu.zeros(if tb { (n, k) } else { (k, n) })?;
            let options = MatmulOptions::default().transpose_a(ta).transpose_b(tb);
            let options = options.beta(beta.into()).strassen(strassen);
            ops::matmul_into(&a, &b, &mut gpu.zeros((m, n))?, &options)?;
        }
    }
    Ok(())
}

/// Asserts that shaders, each given with its kind, are valid in the GLSL of this version line.
pub fn validate(sources: impl IntoIterator<Item = (u32, String)>, version: &str) {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &[String]| {
        let mut command = Command::new("glslangValidator");
        let output = command.current_dir(&folder).args(arguments).output();
        output.expect("glslangValidator, from glslang-tools")
    };
    let mut files = Vec::new();
    let mut add = |extension: &str, contents: &[u8]| {
        let name = format!("{}.{extension}", files.len());
        std::fs::write(folder.path().join(&name), contents).unwrap();
        files.push(name);
    };
    for (kind, text) in sources {
        assert!(text.starts_with(&format!("#version {version}\n")), "{text}");
        let stage = match kind {
            glow::VERTEX_SHADER => "vert",
            glow::FRAGMENT_SHADER => "frag",
            _ => "comp",
        };
        // glslang knows `atomicAdd` for floats only by a later extension, of a later version.
        let text = text.replace(
            "#version 430\n#extension GL_NV_shader_atomic_float",
            "#version 460\n#extension GL_EXT_shader_atomic_float",
        );
        // Nor does it know NVIDIA's shuffles.
        add(stage, shuffles::acted_out(&text).as_bytes());
    }
    if version == "100" {
        // Switches on appendix A's rules for loops and indexing. Later settings override.
        let strict = "nonInductiveForLoops 0 whileLoops 0 doWhileLoops 0 generalUniformIndexing 0 \
            generalSamplerIndexing 0 generalVariableIndexing 0 generalVaryingIndexing 0 \
            generalConstantMatrixVectorIndexing 0 MaxDrawBuffers 1\n";
        add(
            "conf",
            &[run(&["-c".into()]).stdout, strict.into()].concat(),
        );
    }
    println!("{} files", files.len());
    let output = run(&files);
    if !output.status.success() {
        // Each file's name comes on the line before its errors.
        let log = String::from_utf8_lossy(&output.stdout);
        let lines: Vec<_> = log.lines().collect();
        let errors = lines.windows(2).filter(|pair| pair[1].starts_with("ERROR"));
        let errors: Vec<_> = errors.take(20).collect();
        let first = std::fs::read_to_string(folder.path().join(errors[0][0]));
        panic!("{errors:#?}\n{}", first.unwrap_or_default());
    }
}

fn every_shader_is_valid(profile: Profile, version: &str) {
    if !crate::machine::opens(profile) {
        return;
    }
    let shim = Shim::new(profile);
    let whole = shim.open().unwrap();
    let tiled = (shim.adopt(Context::builder().profile(profile).max_texture_size(64))).unwrap();
    state(|state| state.dry = true);
    quadpass::catalog::skip_exams(&whole);
    quadpass::catalog::skip_exams(&tiled);
    on_both_paths(&whole, |gpu| {
        for (name, step) in &tour() {
            let outcome = step(gpu);
            shim.assert_no_complaints(name);
            outcome.unwrap();
        }
        for row in TABLE {
            row.each_variant(gpu, UNUSUAL_SETTINGS, |outcome, settings| {
                assert!(outcome.is_ok(), "{settings}: {:?}", outcome.err());
            });
        }
        products(gpu).unwrap();
        (1..=4).for_each(|n| crate::with_channels!(n, with_elements(gpu, 30)).unwrap());
    });
    on_both_paths(&tiled, |gpu| {
        with_elements::<f32>(gpu, 70).unwrap();
        for row in TABLE.iter().filter(|row| !row.streams && !row.is_kernel) {
            row.each_large_variant(gpu, 1, |outcome, settings| {
                assert!(outcome.is_ok(), "{settings}: {:?}", outcome.err());
            });
        }
    });

    let sources = state(|state| std::mem::take(&mut state.sources));
    assert!(sources.len() > 100, "{}", sources.len());
    validate(sources, version);
}

#[test]
#[should_panic(expected = "inductive-loop")]
fn a_loop_to_a_uniform_is_not_es_20() {
    let text = "#version 100\nuniform int n; void main() { for (int i = n; i < 9; i += n) {} }";
    validate([(glow::FRAGMENT_SHADER, text.into())], "100");
}

macro_rules! profiles {
    ($($name:ident: $profile:ident $version:literal),*) => {$(
        #[test]
        fn $name() {
            every_shader_is_valid(Profile::$profile, $version);
        }
    )*};
}

profiles!(
    gl43: Gl43 "430", gles31: Gles31 "310 es", gl33: Gl33 "330", gles3: Gles3 "300 es",
    gl21: Gl21 "120", gles2: Gles2 "100", gles2_rgba8: Gles2Rgba8 "100"
);
