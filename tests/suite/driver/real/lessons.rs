//! The shaders of the lessons and the example kernels, as their programs would run them.

use quadpass::lab::{BLUR, MATMUL};
use quadpass::{
    Access, Border, Context, DynArray, ErrorKind, Filter, Input, Kernel, Result, Sampler,
};

macro_rules! text {
    ($path:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/", $path))
    };
}

/// A name, a source, the inputs and the float uniforms.
type Declared = (
    &'static str,
    &'static str,
    Vec<(&'static str, Input)>,
    &'static [&'static str],
);

fn kernels() -> Vec<Declared> {
    let point = Input::new(Access::Point);
    let anywhere = Input::new(Access::Anywhere);
    let window = Input::new(Access::Window { radius: 1 });
    let wrapped = window.border(Border::Wrap);
    let sampled = Input::sampled(Sampler::new(Filter::Linear).normalized(true));
    let nearby = Input::sampled(Sampler::new(Filter::Linear).address(Border::Wrap).radius(2));
    vec![
        (
            "lesson saxpy",
            text!("glsl/lessons/saxpy.glsl"),
            vec![("x", point), ("y", point)],
            &["alpha"],
        ),
        (
            "lesson heat wrapped",
            text!("glsl/lessons/heat.glsl"),
            vec![("u", wrapped)],
            &[],
        ),
        (
            "lesson heat",
            text!("glsl/lessons/heat.glsl"),
            vec![("u", window)],
            &[],
        ),
        (
            "lesson halve",
            text!("glsl/lessons/halve.glsl"),
            vec![("src", anywhere)],
            &[],
        ),
        (
            "lesson double",
            text!("glsl/lessons/double.glsl"),
            vec![("x", point)],
            &[],
        ),
        (
            "lesson sampler",
            text!("glsl/lessons/sobel.glsl"),
            vec![("src", sampled)],
            &["aim"],
        ),
        (
            "example heat",
            text!("examples/kernels/heat.glsl"),
            vec![("u", window)],
            &["rate"],
        ),
        (
            "example life",
            text!("examples/kernels/life.glsl"),
            vec![("cells", wrapped)],
            &["sow"],
        ),
        (
            "example swirl",
            text!("examples/kernels/swirl.glsl"),
            vec![("src", anywhere.channels(3))],
            &["turn"],
        ),
        (
            "example fluid advect",
            text!("glsl/examples/advect.glsl"),
            vec![
                ("field", nearby.channels(2)),
                ("velocity", point.channels(2)),
            ],
            &["reach"],
        ),
        (
            "example fluid divergence",
            text!("glsl/examples/divergence.glsl"),
            vec![("velocity", wrapped.channels(2))],
            &[],
        ),
        (
            "example fluid relax",
            text!("glsl/examples/relax.glsl"),
            vec![("pressure", wrapped), ("divergence", point)],
            &[],
        ),
        (
            "example fluid project",
            text!("glsl/examples/project.glsl"),
            vec![("velocity", point.channels(2)), ("pressure", wrapped)],
            &[],
        ),
        (
            "example poisson",
            text!("glsl/examples/poisson.glsl"),
            vec![("u", window.border(Border::Constant(0.0)))],
            &["leak"],
        ),
        (
            "example canny thin",
            text!("glsl/examples/thin.glsl"),
            vec![("slope", window), ("dx", point), ("dy", point)],
            &[],
        ),
        (
            "example canny grow",
            text!("glsl/examples/grow.glsl"),
            vec![("edges", window), ("candidates", point)],
            &[],
        ),
    ]
}

fn run(gpu: &Context, (name, source, inputs, uniforms): &Declared) -> Result<()> {
    let mut builder = Kernel::builder(*name, *source);
    for &(name, input) in inputs {
        builder = builder.input(name, input);
    }
    for &name in *uniforms {
        builder = builder.uniform::<f32>(name);
    }
    let kernel = builder.build(gpu)?;
    let mut arrays = Vec::new();
    for (name, input) in inputs {
        arrays.push((name, DynArray::zeros(gpu, (9, 9), input.channel_count())?));
    }
    let mut call = kernel.call();
    for (name, array) in &arrays {
        call = call.bind(name, array);
    }
    for name in *uniforms {
        call = call.set(name, 0.5);
    }
    call.run_into(&mut DynArray::zeros(
        gpu,
        (9, 9),
        kernel.output_channels()[0],
    )?)
}

/// Runs each kernel and each rung of the ladders, and hands `visit` its outcome and its name.
pub fn each(gpu: &Context, mut visit: impl FnMut(Result<()>, &str)) {
    for kernel in kernels() {
        visit(run(gpu, &kernel), kernel.0);
    }
    for ladder in [&BLUR, &MATMUL] {
        let problem = ladder.problem(64).unwrap();
        for rung in ladder.rungs.iter().filter(|rung| rung.path.is_some()) {
            // Nothing is drawn, so a rung's answer is wrong. One that the GPU lacks the means for
            // says so, as it does in the lesson.
            let outcome = match rung.checked(gpu, &problem) {
                Err(error) if error.kind() == ErrorKind::Compile => Err(error),
                _ => Ok(()),
            };
            visit(outcome, &format!("ladder {} {}", ladder.name, rung.name));
        }
    }
}

/// The programs of the lessons that call GL themselves, each with its name, for a GPU that has
/// what they need.
pub fn whole_programs(gpu: &Context, is_compatibility: bool) -> Vec<(&'static str, Vec<String>)> {
    // What the fixed-function pipeline does for lesson 1.
    let vertex = "#version 110\nattribute vec4 corner;\n\
        void main() { gl_Position = corner; gl_TexCoord[0] = corner; }\n";
    let mut programs = Vec::new();
    if is_compatibility {
        for fragment in [
            text!("glsl/lessons/saxpy_2d.frag"),
            text!("glsl/lessons/saxpy_rectangle.frag"),
        ] {
            programs.push(("lesson 2005", vec![vertex.into(), fragment.into()]));
        }
    }
    if gpu.info().profile == quadpass::Profile::Gl43 {
        for from_texture in [0, 1] {
            let body = text!("glsl/lessons/buffers.comp");
            let text = format!("#version 430\n#define FROM_TEXTURE {from_texture}\n{body}");
            programs.push(("lesson buffers", vec![text]));
        }
    }
    programs
}
