//! Contexts for the tests, and comparisons with the reference.
//!
//! By default a test runs on all seven profiles, and on both paths where there are two.
//! `crate::machine` narrows that.
//! With `QUADPASS_TEST_ANGLE=1` each context is a strict ES 2.0 one.

#[cfg(target_os = "linux")]
mod angle;
mod dice;
#[cfg(target_os = "linux")]
pub mod host;
pub mod reference;
pub mod sampling;

pub use dice::Dice;
use quadpass::{
    Array2, Border, Context, ContextBuilder, DynArray, Element, Error, ErrorKind, ExecutionPath,
    HostView, Profile,
};
pub use reference::Image;

pub const BORDERS: [Border; 5] = [
    Border::Clamp,
    Border::Reflect,
    Border::Mirror,
    Border::Wrap,
    Border::Constant(0.75),
];

/// The GLSL type of an element with this many channels.
pub fn float_type(channels: usize) -> &'static str {
    ["float", "vec2", "vec3", "vec4"][channels - 1]
}

/// Runs `test` on every profile and path.
pub fn everywhere(test: impl Fn(&Context)) {
    everywhere_with(Context::builder(), test);
}

/// As [`everywhere`], with textures so small that any array of note is tiled.
pub fn everywhere_tiled(test: impl Fn(&Context)) {
    everywhere_with(Context::builder().max_texture_size(64), test);
}

pub fn everywhere_with(builder: ContextBuilder, test: impl Fn(&Context)) {
    let builders = match std::env::var("QUADPASS_TEST_PROFILES").as_deref() {
        Ok("native") => vec![builder],
        _ => crate::machine::profiles()
            .into_iter()
            .map(|profile| builder.clone().profile(profile))
            .collect(),
    };
    for builder in builders {
        with_context(&builder, |gpu| on_both_paths(gpu, &test));
    }
}

/// Runs `test` on a context with these settings.
pub fn with_context(builder: &ContextBuilder, test: impl FnOnce(&Context)) {
    #[cfg(target_os = "linux")]
    if std::env::var_os("QUADPASS_TEST_ANGLE").is_some_and(|value| value == "1") {
        return angle::with_strict_context(builder, test);
    }
    test(&builder.build().unwrap());
}

pub fn soak_requested() -> bool {
    std::env::var_os("QUADPASS_TEST_SOAK").is_some_and(|value| value == "1")
}

/// How many of a long test's rounds to do: a tenth, unless `QUADPASS_TEST_SOAK=1`.
pub fn rounds(all: usize) -> usize {
    if soak_requested() { all } else { all / 10 }
}

/// Whether to run long tests in full: on a GPU, or with `QUADPASS_TEST_SOAK=1`.
pub fn is_soak(gpu: &Context) -> bool {
    !gpu.info().software || soak_requested()
}

/// The cases for this context, where each is a shader that is slow to compile. On a software renderer
/// a profile takes only one in `parts`, and the next profile the next ones. A soak takes all.
pub fn share_of<T>(gpu: &Context, parts: usize, cases: impl IntoIterator<Item = T>) -> Vec<T> {
    let profile = gpu.info().profile;
    let turn = Profile::ALL.iter().position(|&own| own == profile).unwrap();
    let parts = if is_soak(gpu) { 1 } else { parts };
    let cases = cases.into_iter().skip(turn % parts);
    cases.step_by(parts).collect()
}

/// Runs `test` on the fragment path and, if the context has one, on the compute path.
pub fn on_both_paths(gpu: &Context, test: impl Fn(&Context)) {
    let paths = [ExecutionPath::Fragment, ExecutionPath::Compute];
    // llvmpipe takes minutes to compile all the compute shaders for a second dialect. On ES they
    // get their turn on softpipe, in `scripts/weak-drivers`.
    let info = gpu.info();
    let slow = info.profile == Profile::Gles31 && info.renderer.contains("llvmpipe");
    for &path in &paths[..1 + usize::from(info.compute && (!slow || is_soak(gpu)))] {
        gpu.set_path(path).unwrap();
        // Shown only if the test fails.
        println!("on {} by the {path} path", gpu.info().profile);
        test(gpu);
    }
}

/// Asserts that `result` is an error of this kind, whose message has `cause` in it.
#[track_caller]
pub fn assert_refused<T: std::fmt::Debug>(result: Result<T, Error>, kind: ErrorKind, cause: &str) {
    let error = result.unwrap_err();
    assert!(
        error.kind() == kind && error.to_string().contains(cause),
        "wanted {kind:?} with {cause:?}, got {error:?}"
    );
}

impl Image {
    /// Values from -1 to 1, the same for the same size and seed.
    pub fn random(rows: usize, cols: usize, channels: usize, seed: u64) -> Self {
        let mut rng = fastrand::Rng::with_seed(seed);
        Self::from_fn(rows, cols, channels, |_, _, _| {
            f64::from(rng.f32() * 2.0 - 1.0)
        })
    }

    pub fn floats(&self) -> Vec<f32> {
        self.values.iter().map(|&value| value as f32).collect()
    }

    pub fn upload<T: Element>(&self, gpu: &Context) -> Array2<T> {
        gpu.upload::<T>((self.rows, self.cols), bytemuck::cast_slice(&self.floats()))
            .unwrap()
    }

    pub fn upload_dyn(&self, gpu: &Context) -> DynArray {
        let floats = self.floats();
        let view = HostView::interleaved((self.rows, self.cols), self.channels, &floats);
        DynArray::upload(gpu, view.unwrap()).unwrap()
    }

    pub fn download_dyn(array: &DynArray) -> Self {
        let shape = array.shape();
        Self::from_floats(shape.rows, shape.cols, &array.to_vec().unwrap())
    }

    pub fn download<T: Element>(array: &Array2<T>) -> Self {
        let (shape, elements) = (array.shape(), array.to_vec().unwrap());
        Self::from_floats(shape.rows, shape.cols, bytemuck::cast_slice(&elements))
    }

    pub fn from_floats(rows: usize, cols: usize, floats: &[f32]) -> Self {
        Self {
            rows,
            cols,
            channels: floats.len() / (rows * cols),
            values: floats.iter().map(|&value| value.into()).collect(),
        }
    }

    /// Asserts that no value is further than `bound` from that of `wanted`.
    #[track_caller]
    pub fn assert_near(&self, wanted: &Self, bound: f64, what: impl std::fmt::Debug) {
        self.assert_within(wanted, |_| bound, what);
    }

    /// As [`assert_near`](Self::assert_near), with a bound for each index.
    #[track_caller]
    pub fn assert_within(
        &self,
        wanted: &Self,
        bound: impl Fn(usize) -> f64,
        what: impl std::fmt::Debug,
    ) {
        let size = [self.rows, self.cols, self.channels];
        assert_eq!(
            size,
            [wanted.rows, wanted.cols, wanted.channels],
            "{what:?}"
        );
        for (i, (&got, &wanted)) in self.values.iter().zip(&wanted.values).enumerate() {
            let at = [
                i / self.channels / self.cols,
                i / self.channels % self.cols,
                i % self.channels,
            ];
            assert!(
                (got - wanted).abs() <= bound(i),
                "{what:?}: {got} should be {wanted} at {at:?} of {size:?}"
            );
        }
    }

    /// Asserts that this is `a * b`, to within `1e-5` of the sum of the terms' magnitudes.
    #[track_caller]
    pub fn assert_product(&self, a: &Self, b: &Self) {
        let scale = a.map(f64::abs).matmul(&b.map(f64::abs));
        self.assert_within(&a.matmul(b), |i| 1e-5 * scale.values[i], ("depth", a.cols));
    }
}

/// Calls a function that is generic over the element type, with that of a run-time channel count.
#[macro_export]
macro_rules! with_channels {
    ($channels:expr, $function:ident($($argument:expr),*)) => {
        match $channels {
            1 => $function::<f32>($($argument),*),
            2 => $function::<[f32; 2]>($($argument),*),
            3 => $function::<[f32; 3]>($($argument),*),
            _ => $function::<[f32; 4]>($($argument),*),
        }
    };
}
