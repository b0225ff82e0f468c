//! Very large and very small numbers, very long sums, and every level of an integer.

use quadpass::{
    Access, BlurOptions, Border, Context, HostView, HostViewMut, Interpolation, Kernel,
    SobelOptions, SobelOutput, Stream, ops,
};

use crate::support::{Image, everywhere};

#[test]
fn a_level_is_exactly_its_fraction() {
    let bytes: Vec<u8> = (0..=255).collect();
    let words: Vec<u16> = (0..=65535).collect();
    let byte_fractions: Vec<_> = bytes.iter().map(|&i| f32::from(i) / 255.0).collect();
    let word_fractions: Vec<_> = words.iter().map(|&i| f32::from(i) / 65535.0).collect();
    everywhere(|gpu| {
        let same = Kernel::builder("same", "float kernel(ivec2 p) { return u(0, 0); }");
        let same = same.input("u", Access::Point).build(gpu).unwrap();
        let arrays = [
            (gpu.upload((16, 16), &bytes).unwrap(), &byte_fractions),
            (gpu.upload((256, 256), &words).unwrap(), &word_fractions),
        ];
        for (array, wanted) in arrays {
            let through_a_kernel = same.bind("u", &array).run::<f32>().unwrap();
            for got in [array.to_vec().unwrap(), through_a_kernel.to_vec().unwrap()] {
                let wrong = got.iter().zip(wanted).filter(|(got, wanted)| got != wanted);
                assert_eq!(wrong.collect::<Vec<_>>(), []);
            }
        }
    });
}

#[test]
fn a_nan_has_no_direction() {
    let values = [
        1.0,
        1.0,
        1.0,
        1.0,
        2.0,
        f32::NAN,
        2.0,
        2.0,
        3.0,
        3.0,
        3.0,
        3.0,
    ];
    everywhere(|gpu| {
        let src = gpu.upload((3, 4), &values).unwrap();
        let angles = ops::sobel(&src, &SobelOptions::new(SobelOutput::Direction)).unwrap();
        let nans: Vec<_> = angles
            .to_vec()
            .unwrap()
            .iter()
            .map(|angle| u8::from(angle.is_nan()))
            .collect();
        // An element's own value is no part of its gradient.
        assert_eq!(nans, [1, 1, 1, 0, 1, 0, 1, 0, 1, 1, 1, 0]);
    });
}

#[test]
fn a_scale_too_small_for_a_normal_float_still_scales() {
    let scale = [1.0 / 2e38, 1.0, 1.0, 1.0];
    everywhere(|gpu| {
        let mut result = [[0.0_f32; 2]];
        let src = HostView::new((1, 1), &[[1e38_f32, 1e38]]).unwrap();
        let dst = HostViewMut::new((1, 1), &mut result).unwrap();
        let stream = Stream::new(gpu).rescale(scale, [0.0; 4]);
        stream.transpose(src, dst).unwrap();
        assert!(
            (result[0][0] - 0.5).abs() < 1e-5 && result[0][1] == 1e38,
            "{result:?}"
        );
    });
}

/// The range that `docs/operations.md` states.
#[test]
fn the_bounds_hold_from_1e_minus_20_to_1e37() {
    let unit = Image::random(23, 37, 1, 1);
    let other = Image::random(37, 9, 1, 2).map(|value| f64::from((value / 37.0) as f32));
    everywhere(|gpu| {
        for size in [1e-20, 1e37] {
            let image = unit.map(|value| f64::from((value * size) as f32));
            let src = image.upload::<f32>(gpu);
            let near = |got: quadpass::Result<_>, wanted: Image, what: &str| {
                Image::download::<f32>(&got.unwrap()).assert_near(
                    &wanted,
                    1e-5 * size,
                    (what, size),
                );
            };
            let border = Border::Clamp;
            near(
                ops::blur(&src, &BlurOptions::sigma(2)),
                image.blur(2.0, border),
                "blur",
            );
            near(
                ops::sobel(&src, &SobelOptions::default()),
                image.sobel_magnitude(border),
                "sobel",
            );
            let how = Interpolation::Area;
            near(
                ops::resize(&src, (5, 50), how),
                image.resize(5, 50, how),
                "resize",
            );
            let product = ops::matmul(&src, &other.upload(gpu)).unwrap();
            Image::download(&product).assert_product(&image, &other);
        }
    });
}

#[test]
fn a_sum_of_thousands_of_slices_keeps_its_bound() {
    const LENGTH: usize = 1_000_000;
    let flat = vec![0.7_f32; LENGTH];
    let check = |gpu: &Context| {
        let src = gpu.upload((1, LENGTH), &flat).unwrap();
        let mean = ops::resize(&src, (1, 1), Interpolation::Area).unwrap();
        let mean = mean.to_vec().unwrap()[0];
        assert!((mean - 0.7).abs() < 0.7e-5, "{mean}");
    };
    for profile in crate::machine::profiles() {
        if [quadpass::Profile::Gl43, quadpass::Profile::Gles2Rgba8].contains(&profile) {
            crate::support::with_context(&Context::builder().profile(profile), check);
        }
    }
}

#[test]
fn a_sum_of_many_slices_adds_its_base_once() {
    // More than 32 slices on any profile, so that some are added in a group of their own.
    let depth = 2200;
    let (a, b) = (Image::random(3, depth, 1, 3), Image::random(depth, 5, 1, 4));
    let c = Image::random(3, 5, 1, 5);
    let wanted = a
        .matmul(&b)
        .zip(&c, |product, old| 0.5 * product + 100.0 * old);
    crate::support::everywhere_tiled(|gpu| {
        let mut sum = c.upload(gpu);
        let options = quadpass::MatmulOptions::default().alpha(0.5).beta(100.0);
        ops::matmul_into(&a.upload(gpu), &b.upload(gpu), &mut sum, &options).unwrap();
        Image::download(&sum).assert_near(&wanted, 1e-3, "grouped");
    });
}

#[test]
fn a_long_column_is_blurred_within_a_small_budget() {
    let image = Image::random(3000, 1, 1, 6);
    let wanted = image.blur(2.0, Border::Clamp);
    crate::support::everywhere_with(Context::builder().memory_budget(1 << 20), |gpu| {
        for (shape, wanted) in [
            ((3000, 1), wanted.clone()),
            ((1, 3000), wanted.transposed()),
        ] {
            let (floats, mut result) = (image.floats(), vec![0.0_f32; 3000]);
            let src = HostView::new(shape, &floats).unwrap();
            let dst = HostViewMut::new(shape, &mut result).unwrap();
            Stream::new(gpu)
                .blur(src, dst, &BlurOptions::sigma(2))
                .unwrap();
            Image::from_floats(shape.0, shape.1, &result).assert_near(&wanted, 1e-5, shape);
        }
    });
}

#[test]
fn a_software_renderer_is_timed_by_the_wall_clock() {
    everywhere(|gpu| {
        let timer = gpu.start_timer().unwrap();
        gpu.zeros::<f32>((64, 64)).unwrap();
        let info = gpu.info();
        let by_the_gpu = timer.stop().unwrap().clock == quadpass::Clock::Gpu;
        assert!(!(info.software && (by_the_gpu || info.timer_queries)));
    });
}

#[test]
fn the_self_test_of_a_reduction_runs_a_shader() {
    everywhere(|gpu| {
        let is_reduction = |row: &&quadpass::catalog::Row| ["sum", "min-max"].contains(&row.name);
        for row in quadpass::catalog::TABLE.iter().filter(is_reduction) {
            let launches = || gpu.stats().draws + gpu.stats().dispatches;
            let before = launches();
            row.run(gpu, &mut quadpass::catalog::Usual).0.unwrap();
            assert!(launches() > before, "{}", row.name);
        }
    });
}
