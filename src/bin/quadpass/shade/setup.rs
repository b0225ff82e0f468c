//! A shader as the command line describes it, for `shade` and `view`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use quadpass::{
    Border, Context, DynArray, ExecutionPath, Filter, Sampler, Shader, ShaderCall, ShaderTarget,
    Shape, Storage,
};

use super::texts::Texts;
use crate::files::{Data, Origin, Samples, UsageError};
use crate::globals::Globals;
use crate::kernels::{KernelArgs, origin_like, shape_of, zeros};

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Target {
    /// Keeps what the shader wrote
    Float32,
    /// Clamps and rounds at every step, as a screen does
    Rgba8,
}

/// The flags that only a shader has.
#[derive(clap::Args, Clone, Debug)]
#[command(about = None, long_about = None)]
pub struct ShaderArgs {
    /// The vertex shader [default: one in which each vec2 varying runs from 0 to 1]
    #[arg(long, value_name = "FILE.vert")]
    pub vertex: Option<PathBuf>,

    /// The kind of texture that the shader draws to [default: float32, where there is one]
    #[arg(long, ignore_case = true)]
    target: Option<Target>,

    /// Keep only the first N channels of the shader's result [default: 4]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=4))]
    channels: Option<u8>,
}

impl ShaderArgs {
    #[cfg(feature = "viewer")]
    pub fn any_is_given(&self) -> bool {
        self.vertex.is_some() || self.target.is_some() || self.channels.is_some()
    }
}

/// The flags, once they are known to suit a shader.
#[derive(Clone)]
pub struct Setup {
    flags: KernelArgs,
    own: ShaderArgs,
    filters: Vec<(String, Filter)>,
    /// The border of each input that has none of its own.
    pub border: Border,
}

impl Setup {
    pub fn new(flags: KernelArgs, own: ShaderArgs, globals: &Globals) -> Result<Self, UsageError> {
        let refuse = |why: &str| Err(UsageError(why.into()));
        flags.validate()?;
        if !flags.windows.is_empty() || flags.checking {
            return refuse("--window and --checking are for kernels; a shader runs as it is");
        }
        if globals.path() == ExecutionPath::Compute {
            return refuse("a fragment shader cannot take --path compute");
        }
        if flags.size.is_none() && flags.paths().next().is_none() {
            return refuse("no input file gives the output a size; add --size WxH");
        }

        let mut filters = Vec::new();
        for flag in &flags.samplers {
            let mut plain = [Filter::Nearest, Filter::Linear].into_iter();
            let Some(filter) = plain.find(|&filter| flag.sampler == Sampler::new(filter)) else {
                return refuse("a shader's --sampler takes only a filter: nearest or linear");
            };
            filters.push((flag.name.clone(), filter));
        }
        Ok(Self {
            border: flags.borders.common(),
            flags,
            own,
            filters,
        })
    }

    /// Reads the fragment shader at `path`, and all that goes with it.
    pub fn read(&self, path: &Path) -> Result<Texts> {
        let vertex = self.own.vertex.as_deref();
        let inputs = self.flags.paths().map(PathBuf::as_path);
        let files = inputs.chain(vertex).chain([path]);
        ensure!(
            files.filter(|file| *file == Path::new("-")).count() <= 1,
            UsageError("only one of the shaders and inputs can be standard input".into())
        );
        Texts::read(path, vertex, &self.flags.defines)
    }

    pub fn channels(&self) -> usize {
        self.own.channels.map_or(4, usize::from)
    }

    /// The inputs' names, in order.
    pub fn samplers(&self) -> impl Iterator<Item = &str> {
        self.flags.inputs.iter().map(|input| input.name.as_str())
    }

    /// The numbers that a flag gives a uniform.
    #[cfg(feature = "viewer")]
    pub fn numbers_of(&self, name: &str) -> Option<&[f64]> {
        let flag = self.flags.uniforms.iter().find(|flag| flag.name == name);
        flag.map(|flag| flag.numbers.as_slice())
    }

    /// The inputs, given the `contents` of each of their files.
    pub fn inputs(&self, contents: Vec<Arc<Data>>) -> Result<Inputs> {
        let first = contents.first().cloned();
        let shape = self.flags.size.or(first.as_deref().map(shape_of));
        let shape = shape.expect("`new` has seen that one of them is given");
        let mut all = Vec::new();
        for (input, content) in self.flags.pair_with(contents) {
            all.push(input.data(content, shape)?);
        }
        Ok(Inputs { all, first, shape })
    }

    /// A call with the flags' uniforms set, and nothing else.
    fn with_uniforms<'a>(&self, shader: &'a Shader) -> Result<ShaderCall<'a>> {
        let mut call = shader.call();
        for flag in &self.flags.uniforms {
            let name = &flag.name;
            let uniform = shader.uniforms().iter().find(|one| one.name() == name);
            // A type is not needed, but a wrong one means that the user has another uniform in mind.
            if let (Some(given), Some(uniform)) = (flag.of, uniform) {
                let (given, real) = (given.element().to_string(), uniform.type_name());
                ensure!(
                    given == real,
                    "{name} is given as a {given}, but is a {real}"
                );
            }
            call = call.set_numbers(name, &flag.numbers);
        }
        Ok(call)
    }

    /// A call with all that the flags give it. `textures` are one for each input, in order.
    pub fn call<'a>(
        &self,
        gpu: &Context,
        shader: &'a Shader,
        textures: &'a [DynArray],
    ) -> Result<ShaderCall<'a>> {
        let mut call = self.with_uniforms(shader)?.target(self.target(gpu));
        for (name, texture) in self.samplers().zip(textures) {
            let border = self.flags.borders.of(name).unwrap_or(self.border);
            call = call.bind(name, texture).border(name, border);
        }
        for (name, filter) in &self.filters {
            call = call.filter(name, *filter);
        }
        Ok(call)
    }

    fn target(&self, gpu: &Context) -> ShaderTarget {
        match (self.own.target, gpu.info().storage) {
            (Some(Target::Rgba8), _) | (None, Storage::Rgba8) => ShaderTarget::Rgba8,
            _ => ShaderTarget::Float32,
        }
    }

    /// Says so if results will be rounded though no flag has asked for that.
    pub fn note_on_target(&self, gpu: &Context) -> Option<&'static str> {
        let is_forced = self.own.target.is_none() && self.target(gpu) == ShaderTarget::Rgba8;
        is_forced.then_some("the target is rgba8, since this context has no float textures")
    }
}

/// What the inputs hold.
pub struct Inputs {
    pub all: Vec<Arc<Data>>,
    /// The first that came from a file.
    first: Option<Arc<Data>>,
    /// The output's.
    pub shape: Shape,
}

impl Inputs {
    pub fn upload(&self, gpu: &Context) -> Result<Vec<DynArray>> {
        let mut arrays = Vec::new();
        for data in &self.all {
            arrays.push(match data.channels == 2 && data.alpha().is_some() {
                true => DynArray::upload(gpu, grey_as_rgb(data)?.view()?)?,
                false => DynArray::upload(gpu, data.view()?)?,
            });
        }
        Ok(arrays)
    }

    /// What kind of thing the result is: the same as the first file, or with none an 8-bit image.
    pub fn origin(&self, channels: usize) -> Origin {
        match &self.first {
            Some(first) => origin_like(first, self.shape, channels),
            None => Data::image(0, 0, channels, Samples::U8(Vec::new())).origin,
        }
    }
}

/// An image of grey and alpha with four channels, since a texture of two would be red and green.
fn grey_as_rgb(image: &Data) -> Result<Data> {
    let depth = image.samples.depth();
    let mut wide = zeros(shape_of(image), 4, depth, image.origin.clone())?;
    let pairs = image.samples.bytes().chunks(2 * depth.bytes());
    let texels = wide.samples.bytes_mut().chunks_mut(4 * depth.bytes());
    for (pair, texel) in pairs.zip(texels) {
        let (grey, alpha) = pair.split_at(depth.bytes());
        for (sample, value) in texel
            .chunks_mut(depth.bytes())
            .zip([grey, grey, grey, alpha])
        {
            sample.copy_from_slice(value);
        }
    }
    Ok(wide)
}
