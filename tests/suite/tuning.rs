//! Every tile size that can be chosen gives the right numbers.

use quadpass::{
    Access, BlurOptions, Border, Context, Element, ExecutionPath, Kernel, SobelOptions, Tuning, ops,
};

use crate::support::Image;
use crate::support::reference::gaussian;

/// Runs `check` with each choice of the setting called `name`.
fn each_choice(name: &str, check: impl Fn(&Context, &Tuning)) {
    if !crate::machine::has_compute() {
        return;
    }
    let builder = Context::builder().path(ExecutionPath::Compute);
    let gpu = builder.build().unwrap();
    let (_, choices) = Tuning::choices().find(|choice| choice.0 == name).unwrap();
    for tuning in choices {
        gpu.set_tuning(tuning.clone());
        let before = gpu.stats().programs_compiled;
        check(&gpu, &tuning);
        // Otherwise the work would not be of the shape that this setting governs.
        assert!(
            gpu.stats().programs_compiled > before,
            "{tuning} was not used"
        );
    }
}

/// A product of this many rows, depth and columns. Its factors repeat, so the reference is small.
fn matmul(name: &str, [rows, depth, cols]: [usize; 3]) {
    // Primes, so that no tile sees the same numbers as its neighbour.
    let (a, b) = (
        Image::random(131, depth, 1, 1),
        Image::random(depth, 137, 1, 2),
    );
    let product = a.matmul(&b);
    let repeated = |image: &Image, rows, cols| {
        Image::from_fn(rows, cols, 1, |row, col, _| {
            image.at(row % image.rows, col % image.cols, 0)
        })
    };
    let (a, b) = (repeated(&a, rows, depth), repeated(&b, depth, cols));
    let wanted = repeated(&product, rows, cols);
    each_choice(name, |gpu, tuning| {
        let got = ops::matmul(&a.upload(gpu), &b.upload(gpu)).unwrap();
        Image::download(&got).assert_near(&wanted, 5e-4, tuning);
    });
}

fn blur<T: Element>(name: &str, across: f64, down: f64) {
    let image = Image::random(150, 301 / T::CHANNELS.min(2), T::CHANNELS, 1);
    let wanted = image.filter(
        &gaussian(across, None),
        &gaussian(down, None),
        Border::Clamp,
    );
    each_choice(name, |gpu, tuning| {
        let got = ops::blur(
            &image.upload::<T>(gpu),
            &BlurOptions::sigma_xy(across, down),
        );
        Image::download(&got.unwrap()).assert_near(&wanted, 1e-5, tuning);
    });
}

fn sobel(name: &str) {
    let image = Image::random(150, 301, 1, 1);
    let wanted = image.sobel_magnitude(Border::Clamp);
    each_choice(name, |gpu, tuning| {
        let got = ops::sobel(&image.upload::<f32>(gpu), &SobelOptions::default());
        Image::download(&got.unwrap()).assert_near(&wanted, 1e-5, tuning);
    });
}

/// Each element is counted once.
fn large_sum(name: &str) {
    let (rows, cols) = (2049, 2051);
    let pixels = vec![[255_u8; 4]; rows * cols];
    each_choice(name, |gpu, tuning| {
        let sum = ops::sum(&gpu.upload((rows, cols), &pixels).unwrap()).unwrap();
        assert_eq!(sum, [(rows * cols) as f32; 4], "{tuning}");
    });
}

fn kernel(name: &str) {
    let image = Image::random(150, 301, 1, 1);
    let wanted = image.correlate(&[(-1, 1, 1.0)], Border::Clamp);
    each_choice(name, |gpu, tuning| {
        let builder = Kernel::builder("k", "float kernel(ivec2 p) { return u(1, -1); }");
        let kernel = builder
            .input("u", Access::Window { radius: 1 })
            .build(gpu)
            .unwrap();
        let got = kernel.bind("u", &image.upload::<f32>(gpu)).run::<f32>();
        Image::download(&got.unwrap()).assert_near(&wanted, 0.0, tuning);
    });
}

macro_rules! settings {
    ($($test:ident: $name:literal => $check:expr,)*) => {
        $(
            #[test]
            fn $test() {
                $check($name);
            }
        )*

        #[test]
        fn every_setting_has_a_test() {
            let names: Vec<_> = Tuning::choices().map(|(name, _)| name).collect();
            assert_eq!(names, [$($name),*]);
        }
    };
}

settings! {
    matmul_large: "matmul-large" => |name| matmul(name, [1801, 130, 1795]),
    matmul_medium: "matmul-medium" => |name| matmul(name, [901, 37, 899]),
    matmul_small: "matmul-small" => |name| matmul(name, [150, 301, 150]),
    blur_narrow: "blur-narrow" => |name| blur::<f32>(name, 2.0, 2.0),
    blur_wide: "blur-wide" => |name| blur::<[f32; 4]>(name, 2.0, 2.0),
    filter_narrow: "filter-narrow" => |name| blur::<f32>(name, 4.3, 0.0),
    filter_wide: "filter-wide" => |name| blur::<[f32; 4]>(name, 4.3, 0.0),
    filter_down: "filter-down" => |name| blur::<f32>(name, 0.0, 4.3),
    sobel_tiles: "sobel" => sobel,
    reduce: "reduce" => large_sum,
    kernel_groups: "kernel" => kernel,
}
