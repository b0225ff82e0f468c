//! Random kernels, radii, borders, step counts, shapes and limits: fused runs give what single runs
//! of each kernel do, and both give what `f64` does.
//!
//! With `QUADPASS_TEST_SEED=n`, each test runs that seed alone.

use std::cell::Cell;
use std::collections::HashMap;
use std::ops::Range;

use fastrand::Rng;
use quadpass::{
    AnyArray, Context, ContextBuilder, DynArray, ExecutionPath, HostView, HostViewMut, Kernel,
    Stream,
};

use super::fusing;
use super::system::{Arrays, PUSH, System};
use crate::support::{Image, is_soak};

/// Each kernel's run rounds a few sums of numbers near 1.
const ERROR_PER_STEP: f64 = 2e-6;

struct Case {
    seed: u64,
    system: System,
    arrays: Arrays,
    steps: Range<u64>,
    /// The draws and dispatches of its kernels so far.
    launches: Cell<u64>,
}

impl Case {
    fn new(seed: u64, (most_rows, most_cols): (usize, usize)) -> Self {
        let mut rng = Rng::with_seed(seed);
        let system = System::random(&mut rng);
        let mut side = |longest_side: usize| match rng.usize(..6) {
            0 => rng.usize(1..=5),
            1 => rng.usize(6..=40),
            _ => rng.usize(longest_side / 3..=longest_side),
        };
        let shape = (side(most_rows), side(most_cols));
        let first = rng.u64(..100);
        let least = if system.is_chain() { 1 } else { 2 };
        let count = if rng.usize(..4) == 0 {
            least
        } else {
            rng.u64(3..=21)
        };
        Self {
            seed,
            arrays: system.arrays(shape, &mut rng),
            system,
            steps: first..first + count,
            launches: Cell::new(0),
        }
    }

    fn count(&self) -> u64 {
        self.steps.end - self.steps.start
    }

    fn blank(&self, gpu: &Context, channels: &[usize]) -> Vec<DynArray> {
        let Image { rows, cols, .. } = self.arrays["in0"];
        let blank = |&channels: &usize| DynArray::zeros(gpu, (rows, cols), channels).unwrap();
        channels.iter().map(blank).collect()
    }

    fn upload(&self, gpu: &Context) -> HashMap<&str, DynArray> {
        let arrays = self.arrays.iter();
        arrays
            .map(|(name, image)| (name.as_str(), image.upload_dyn(gpu)))
            .collect()
    }

    fn run(
        &self,
        gpu: &Context,
        kernel: &Kernel,
        arrays: &HashMap<&str, DynArray>,
        first: u64,
        count: Option<u64>,
    ) -> Vec<DynArray> {
        let mut call = kernel.call().set("push", PUSH).step_index(first);
        for (name, _) in kernel.inputs() {
            call = call.bind(name, &arrays[name]);
        }
        if let Some(count) = count {
            call = call.steps(count);
        }
        let mut results = self.blank(gpu, kernel.output_channels());
        let outputs = results.iter_mut().map(|result| result as &mut dyn AnyArray);
        let launches = || gpu.stats().dispatches + gpu.stats().draws;
        let before = launches();
        call.run_into_all(&mut outputs.collect::<Vec<_>>()).unwrap();
        self.launches.update(|count| count + launches() - before);
        results
    }

    /// Each kernel by itself, in each step.
    fn unfused(&self, gpu: &Context) -> Vec<Image> {
        let kernels = self.system.kernels(gpu);
        let mut arrays = self.upload(gpu);
        for step in self.steps.clone() {
            for (kernel, names) in &kernels {
                let results = self.run(gpu, kernel, &arrays, step, None);
                arrays.extend(names.iter().copied().zip(results));
            }
        }
        let fields = self.system.given[..self.system.fields].iter();
        fields
            .map(|field| Image::download_dyn(&arrays[field.name.as_str()]))
            .collect()
    }

    fn fused(&self, gpu: &Context) -> Vec<Image> {
        let kernel = self.system.kernel(gpu);
        let results = self.run(
            gpu,
            &kernel,
            &self.upload(gpu),
            self.steps.start,
            Some(self.count()),
        );
        results.iter().map(Image::download_dyn).collect()
    }

    /// With the last input on the GPU in every other case where it leaves room, and the rest in host memory.
    fn streamed(&self, gpu: &Context) -> Vec<Image> {
        let kernel = self.system.kernel(gpu);
        let floats: HashMap<_, _> = self
            .arrays
            .iter()
            .map(|(name, image)| (name, image.floats()))
            .collect();
        let last = &self.system.given.last().unwrap().name;
        let bytes = size_of_val(&floats[last][..]) as u64;
        let is_wanted = self.seed.is_multiple_of(2) && 2 * bytes <= gpu.info().memory_budget;
        let is_resident = |name: &str| name == last && name != "in0" && is_wanted;
        let resident = is_resident(last).then(|| self.arrays[last].upload_dyn(gpu));

        let mut call = kernel.call().set("push", PUSH).step_index(self.steps.start);
        for (name, image) in &self.arrays {
            let view =
                HostView::interleaved((image.rows, image.cols), image.channels, &floats[name]);
            call = match &resident {
                Some(array) if is_resident(name) => call.bind(name, array),
                _ => call.bind_host(name, view.unwrap()),
            };
        }
        let Image { rows, cols, .. } = self.arrays["in0"];
        let channels = kernel.output_channels();
        let mut results: Vec<_> = channels
            .iter()
            .map(|channels| vec![f32::NAN; rows * cols * channels])
            .collect();
        let views = results.iter_mut().zip(channels);
        let views = views.map(|(floats, &channels)| {
            HostViewMut::interleaved((rows, cols), channels, floats).unwrap()
        });
        let outcome =
            Stream::new(gpu).run_all(&call.steps(self.count()), &mut views.collect::<Vec<_>>());
        outcome.unwrap_or_else(|error| panic!("seed {}: {error}", self.seed));
        results
            .iter()
            .map(|floats| Image::from_floats(rows, cols, floats))
            .collect()
    }

    fn assert_alike(&self, got: &[Image], wanted: &[Image], how: &str) {
        assert_eq!(got.len(), wanted.len());
        let bound = ERROR_PER_STEP * 3.0 * self.count() as f64;
        for (got, wanted) in got.iter().zip(wanted) {
            got.assert_near(wanted, bound, (how, self.seed, &self.steps, &self.system));
        }
    }

    fn reference(&self) -> Vec<Image> {
        self.system.reference(&self.arrays, self.steps.clone())
    }
}

/// Runs `test` on each profile and path with seeds of its own, from `first` on. A compute path gets
/// `count` of them, and a fragment path, which only pastes, a quarter as many.
fn with_seeds(
    builder: ContextBuilder,
    first: u64,
    count: u64,
    test: impl Fn(&Context, Range<u64>),
) {
    let next = Cell::new(first);
    fusing(builder, |gpu| {
        let count = match (gpu.path() == ExecutionPath::Compute, is_soak(gpu)) {
            (true, true) => 3 * count,
            (true, false) => count,
            (false, _) => count / 4,
        };
        let start = next.replace(next.get() + count);
        match std::env::var("QUADPASS_TEST_SEED").map(|seed| seed.parse().unwrap()) {
            Ok(seed) => test(gpu, seed..seed + 1),
            Err(_) => test(gpu, start..start + count),
        }
    });
}

fn fused_is_unfused(gpu: &Context, seeds: Range<u64>) {
    let mut fused_cases = 0;
    for seed in seeds.clone() {
        let case = Case::new(seed, (150, 150));
        let unfused = case.unfused(gpu);
        let unfused_launches = case.launches.take();
        let fused = case.fused(gpu);
        // Not fewer: in tiny textures, a wide halo takes more copies than it saves steps.
        fused_cases += u64::from(case.launches.get() != unfused_launches);

        case.assert_alike(&fused, &unfused, "fused beside unfused");
        case.assert_alike(&fused, &case.reference(), "fused beside f64");
    }
    println!("{fused_cases} of {seeds:?} were fused");
    if gpu.path() == ExecutionPath::Compute {
        assert!(fused_cases >= (seeds.end - seeds.start) / 3);
    }
}

#[test]
fn fused_steps_give_the_numbers_of_single_ones() {
    with_seeds(Context::builder(), 0, 12, fused_is_unfused);
}

#[test]
fn fused_steps_cross_seams() {
    with_seeds(
        Context::builder().max_texture_size(64),
        1000,
        8,
        fused_is_unfused,
    );
}

fn streamed_is_right(gpu: &Context, seeds: Range<u64>, largest: (usize, usize)) {
    for seed in seeds {
        let case = Case::new(seed, largest);
        case.assert_alike(&case.streamed(gpu), &case.reference(), "streamed");
    }
}

#[test]
fn streamed_steps_give_the_numbers_of_resident_ones() {
    let small = Context::builder().memory_budget(1 << 20);
    with_seeds(small, 2000, 8, |gpu, seeds| {
        streamed_is_right(gpu, seeds, (240, 240));
    });
}

/// A block's margin may then end inside a quad.
#[test]
fn streamed_steps_are_right_where_blocks_cut_the_rows() {
    let small = Context::builder().memory_budget(1 << 18);
    with_seeds(small, 3000, 8, |gpu, seeds| {
        streamed_is_right(gpu, seeds, (12, 2000));
    });
}
