//! Arrays past the texture limit and past what an `f32` can count.

use quadpass::ErrorKind::{InvalidArgument, LimitExceeded};
use quadpass::limits::{MAX_BINS, MAX_DEPOSIT_POSITION};
use quadpass::{BlurOptions, Border, Context, Filter, Profile, SobelOptions, SobelOutput, ops};

use crate::support::{BORDERS, Image, assert_refused, is_soak, on_both_paths};
use crate::with_channels;

#[test]
fn an_array_of_two_to_the_24_and_three_is_whole_as_a_row_and_as_a_column() {
    const LEN: usize = (1 << 24) + 3;
    let values: Vec<f32> = (0..LEN).map(|i| (i % 1021) as f32).collect();
    let wanted: Vec<f32> = (0..LEN)
        .map(|i| 4.0 * (values[(i + 1) % LEN] - values[(i + LEN - 1) % LEN]))
        .collect();
    on_both_paths(
        &Context::builder().memory_budget(4 << 30).build().unwrap(),
        |gpu| {
            for (shape, output) in [((1, LEN), SobelOutput::Dx), ((LEN, 1), SobelOutput::Dy)] {
                let array = gpu.upload(shape, &values).unwrap();
                let slope =
                    ops::sobel(&array, &SobelOptions::new(output).border(Border::Wrap)).unwrap();
                assert!(slope.to_vec().unwrap() == wanted, "{shape:?}");
            }
        },
    );
}

#[test]
fn the_most_bins_are_told_apart_and_one_more_is_refused() {
    on_both_paths(&Context::new().unwrap(), |gpu| {
        let end = MAX_BINS as f32;
        let values = [0.5, end - 1.25, end - 0.75, end];
        let values = gpu.upload((1, 4), &values).unwrap();
        let counts = ops::histogram(&values, MAX_BINS, 0.0..=end).unwrap();
        let counts = counts.to_vec().unwrap();
        assert_eq!((counts[0], &counts[MAX_BINS - 2..]), (1, &[1, 2][..]));
        assert_eq!(counts.iter().sum::<usize>(), 4);

        let past = ops::histogram(&values, MAX_BINS + 1, 0.0..=end);
        assert_refused(past, LimitExceeded, "4194304");
    });
}

#[test]
fn a_deposit_is_exact_at_the_furthest_position_and_refused_past_it() {
    on_both_paths(&Context::new().unwrap(), |gpu| {
        let end = MAX_DEPOSIT_POSITION as f32;
        let values = gpu.upload((1, 1), &[8.0_f32]).unwrap();
        let deposit = |cols, x: f32| {
            let target = gpu.zeros::<f32>((1, cols))?;
            let positions = gpu.upload((1, 1), &[[x, 0.5]])?;
            ops::deposit(&target, &positions, &values, Filter::Linear, Border::Wrap)
        };

        // This is a quarter of the way from the last element's centre to that of the first.
        let shared = deposit(MAX_DEPOSIT_POSITION, end - 0.25)
            .unwrap()
            .to_vec()
            .unwrap();
        assert_eq!((shared[0], shared[MAX_DEPOSIT_POSITION - 1]), (2.0, 6.0));
        assert_eq!(shared.iter().sum::<f32>(), 8.0);

        assert_refused(deposit(1, end + 0.5), InvalidArgument, "4194304");
        assert_refused(
            deposit(MAX_DEPOSIT_POSITION + 1, 0.5),
            LimitExceeded,
            "4194304",
        );
    });
}

/// On a software renderer, an array this large is cut into an interior and its borders.
#[test]
fn a_large_array_has_no_seam_along_its_borders() {
    let image = Image::random(1030, 1031, 1, 1);
    let (soft, edges) = (
        image.blur(0.7, Border::Wrap),
        image.sobel_magnitude(Border::Mirror),
    );
    on_both_paths(&Context::new().unwrap(), |gpu| {
        let array = image.upload::<f32>(gpu);
        Image::download(&ops::blur(&array, &BlurOptions::sigma(0.7).border(Border::Wrap)).unwrap())
            .assert_near(&soft, 1e-5, "blur");
        let result = ops::sobel(&array, &SobelOptions::default().border(Border::Mirror)).unwrap();
        Image::download(&result).assert_near(&edges, 1e-5, "sobel");
    });
}

#[test]
fn tiled_equals_untiled_over_random_shapes_limits_radii_and_borders() {
    fn run<T: quadpass::Element>(
        gpu: &Context,
        image: &Image,
        radius: u32,
        border: Border,
    ) -> [Image; 2] {
        let array = image.upload::<T>(gpu);
        let soft = ops::blur(
            &array,
            &BlurOptions::sigma(radius.max(1))
                .radius(radius)
                .border(border),
        )
        .unwrap();
        [
            soft,
            ops::sobel(&array, &SobelOptions::default().border(border)).unwrap(),
        ]
        .map(|result| Image::download(&result))
    }
    needs!(Gl21);
    let profiles = crate::machine::profiles();
    let untiled = Context::builder().profile(Profile::Gl21).build().unwrap();
    for seed in 0..if is_soak(&untiled) { 42 } else { 14 } {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (profile, limit) = (profiles[seed as usize % profiles.len()], rng.usize(64..100));
        let (channels, border) = (rng.usize(1..=4), BORDERS[rng.usize(..5)]);
        let image = Image::random(
            rng.usize(1..220),
            rng.usize(1..900 / channels),
            channels,
            seed,
        );
        let radius = if rng.bool() {
            rng.u32(..12)
        } else {
            rng.u32(..200)
        };
        let wanted = with_channels!(channels, run(&untiled, &image, radius, border));
        on_both_paths(
            &Context::builder()
                .profile(profile)
                .max_texture_size(limit)
                .build()
                .unwrap(),
            |gpu| {
                for (got, wanted) in with_channels!(channels, run(gpu, &image, radius, border))
                    .iter()
                    .zip(&wanted)
                {
                    got.assert_near(wanted, 1e-5, (seed, limit, radius, border));
                }
            },
        );
    }
}
