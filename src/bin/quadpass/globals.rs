//! The flags that every subcommand takes, and the context that they describe.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use quadpass::{Context, ContextBuilder, ExecutionPath, Glsl, Profile, Tuning};

#[derive(Clone, Copy, Debug, ValueEnum)]
enum PathChoice {
    Auto,
    Fragment,
    Compute,
}

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Global options")]
pub struct Globals {
    /// The kind of shader that does the work
    #[arg(long, global = true, value_enum, default_value = "auto")]
    path: PathChoice,

    /// The device to use, as `quadpass doctor` numbers them [default: the best]
    #[arg(long, global = true, value_name = "N")]
    pub device: Option<usize>,

    /// Act as a weaker driver [default: $QUADPASS_PROFILE, else the best that works]
    #[arg(long, global = true, value_name = "NAME", ignore_case = true, value_parser = profiles())]
    pub profile: Option<Profile>,

    /// Lower the longest side of a texture, so that arrays are tiled sooner
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u32).range(quadpass::limits::MIN_TEXTURE_SIZE as i64..))]
    max_texture_size: Option<u32>,

    /// The most GPU memory to hold, such as 512MiB or 2GiB
    #[arg(long, global = true, value_name = "SIZE", value_parser = |text: &str| parse_size::parse_size(text))]
    memory_budget: Option<u64>,

    /// Go on with a device whose arithmetic is less precise than f32
    #[arg(long, global = true)]
    allow_reduced_precision: bool,

    /// Tile and workgroup sizes, as `quadpass bench --tune` prints them
    #[arg(long, global = true, value_name = "SIZES")]
    tuning: Option<Tuning>,

    /// Print the renderer, the path taken and the times
    #[arg(short, long, global = true, conflicts_with = "quiet")]
    pub verbose: bool,

    /// Print nothing but results and errors
    #[arg(short, long, global = true)]
    pub quiet: bool,

    /// The dialect of the shader that the context is for. No flag sets it.
    #[arg(skip)]
    glsl: Option<Glsl>,
}

fn profiles() -> impl TypedValueParser<Value = Profile> {
    PossibleValuesParser::new(Profile::ALL.iter().map(|profile| profile.name()))
        .try_map(|name| name.parse::<Profile>())
}

impl Globals {
    pub fn path(&self) -> ExecutionPath {
        match self.path {
            PathChoice::Auto => ExecutionPath::Auto,
            PathChoice::Fragment => ExecutionPath::Fragment,
            PathChoice::Compute => ExecutionPath::Compute,
        }
    }

    /// The same settings, for a context that speaks a shader's dialect.
    pub fn speaking(&self, glsl: Glsl) -> Self {
        Self {
            glsl: Some(glsl),
            ..self.clone()
        }
    }

    pub fn builder(&self) -> ContextBuilder {
        let mut builder = Context::builder()
            .read_environment(true)
            .path(self.path())
            .allow_reduced_precision(self.allow_reduced_precision)
            .tuning(self.tuning.clone().unwrap_or_default());
        if let Some(index) = self.device {
            builder = builder.device(index);
        }
        if let Some(glsl) = self.glsl {
            builder = builder.speaking(glsl);
        }
        if let Some(profile) = self.profile {
            builder = builder.profile(profile);
        }
        if let Some(texels) = self.max_texture_size {
            builder = builder.max_texture_size(texels as usize);
        }
        if let Some(bytes) = self.memory_budget {
            builder = builder.memory_budget(bytes);
        }
        builder
    }

    /// Opens the context and, with `-v`, says what it is.
    pub fn open(&self) -> quadpass::Result<Context> {
        let start = std::time::Instant::now();
        let gpu = self.builder().build()?;
        let info = gpu.info();
        self.detail(format_args!(
            "{} ({}), profile {}, {} path, opened in {:.1?}",
            info.renderer,
            info.version,
            info.profile,
            gpu.path(),
            start.elapsed()
        ));
        Ok(gpu)
    }

    /// The context in `slot`, which the first call opens. Work on frames thus opens one only once its
    /// inputs have proved readable, and keeps it for every frame.
    pub fn open_once<'a>(&self, slot: &'a mut Option<Context>) -> quadpass::Result<&'a Context> {
        let gpu = match slot.take() {
            Some(gpu) => gpu,
            None => self.open()?,
        };
        Ok(slot.insert(gpu))
    }

    /// Says something on standard error, unless `-q`.
    pub fn note(&self, message: impl std::fmt::Display) {
        use std::io::Write;
        if !self.quiet {
            // There is nowhere left to report a failure to write here.
            let _ = writeln!(std::io::stderr(), "quadpass: {message}");
        }
    }

    /// Says something on standard error, with `-v`.
    pub fn detail(&self, message: impl std::fmt::Display) {
        if self.verbose {
            self.note(message);
        }
    }
}
