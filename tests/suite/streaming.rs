//! Arrays past the memory budget, and work that is watched or stopped.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::rc::Rc;

use quadpass::{
    Access, BlurMethod, BlurOptions, Border, Context, ErrorKind, HostView, HostViewMut, Input,
    Interpolation, Kernel, MatmulOptions, SobelOptions, Stream, Summary, ops,
};

use crate::support::{Image, assert_refused, everywhere_with, on_both_paths};

const BUDGET: u64 = 256 << 10;

/// Runs `test` everywhere under a budget smaller than its arrays, and checks that it was kept to.
fn under_budget(test: impl Fn(&Context)) {
    everywhere_with(Context::builder().memory_budget(BUDGET), |gpu| {
        test(gpu);
        assert!(gpu.stats().peak_bytes_held <= BUDGET);
    });
}

/// Streams `image` through `op` into an array of its size.
fn streamed(
    image: &Image,
    op: impl FnOnce(HostView<'_>, HostViewMut<'_>) -> quadpass::Result<Summary>,
) -> Image {
    streamed_to(image, (image.rows, image.cols), op)
}

fn streamed_to(
    image: &Image,
    (rows, cols): (usize, usize),
    op: impl FnOnce(HostView<'_>, HostViewMut<'_>) -> quadpass::Result<Summary>,
) -> Image {
    let input = image.floats();
    let mut output = vec![f32::NAN; rows * cols * image.channels];
    let src = HostView::interleaved((image.rows, image.cols), image.channels, &input).unwrap();
    let dst = HostViewMut::interleaved((rows, cols), image.channels, &mut output).unwrap();
    op(src, dst).unwrap();
    Image::from_floats(rows, cols, &output)
}

#[test]
fn filters_stream_without_seams() {
    for (border, channels, sigma) in [
        (Border::Wrap, 1, 2.0),
        (Border::Constant(0.75), 3, 1.0),
        (Border::Reflect, 1, 12.0),
    ] {
        let image = Image::random(210, 333 / channels, channels, 1);
        let (soft, edges) = (image.blur(sigma, border), image.sobel_magnitude(border));
        under_budget(|gpu| {
            let stream = Stream::new(gpu);
            streamed(&image, |src, dst| {
                stream.blur(src, dst, &BlurOptions::sigma(sigma).border(border))
            })
            .assert_near(&soft, 1e-5, border);
            streamed(&image, |src, dst| {
                stream.sobel(src, dst, &SobelOptions::default().border(border))
            })
            .assert_near(&edges, 1e-5, border);
        });
    }
}

#[test]
fn correlations_stream_without_seams() {
    let image = Image::random(210, 333, 1, 9);
    // Lopsided, and with a gain, which the second pass's constant border must share.
    let (across, down) = ([0.5, 0.25, 0.0, 0.0, 0.0], [1.0, -0.5]);
    let weights = [across.map(|w| w * down[0]), across.map(|w| w * down[1])].concat();
    let tap = |(i, &weight): (i64, &f32)| (i / 5 - 1, i % 5 - 2, f64::from(weight));
    let taps: Vec<_> = (0..).zip(&weights).map(tap).collect();
    for border in [Border::Wrap, Border::Constant(0.75)] {
        let wanted = image.correlate(&taps, border);
        under_budget(|gpu| {
            let stream = Stream::new(gpu);
            streamed(&image, |src, dst| {
                stream.correlate(src, dst, (2, 5), &weights, border)
            })
            .assert_near(&wanted, 1e-5, border);
            streamed(&image, |src, dst| {
                stream.correlate_separable(src, dst, &across, &down, border)
            })
            .assert_near(&wanted, 1e-5, border);
        });
    }
}

#[test]
fn a_resize_streams_at_any_ratio() {
    use Interpolation::{Area, Linear, Nearest};
    let image = Image::random(310, 333, 1, 10);
    // The last output reads all of the input, so the axes must take turns.
    for (rows, cols, how) in [
        (457, 401, Linear),
        (97, 703, Nearest),
        (101, 50, Area),
        (1, 1, Area),
    ] {
        let wanted = image.resize(rows, cols, how);
        under_budget(|gpu| {
            let resize =
                |src: HostView<'_>, dst: HostViewMut<'_>| Stream::new(gpu).resize(src, dst, how);
            streamed_to(&image, (rows, cols), resize).assert_near(&wanted, 1e-5, how);
        });
    }
}

#[test]
fn a_transpose_streams() {
    for (rows, cols, channels) in [(310, 333, 1), (3, 9001, 3)] {
        let image = Image::random(rows, cols, channels, 11);
        under_budget(|gpu| {
            streamed_to(&image, (cols, rows), |src, dst| {
                Stream::new(gpu).transpose(src, dst)
            })
            .assert_near(&image.transposed(), 0.0, "turned");
        });
    }
}

#[test]
fn reductions_stream() {
    let (shape, count) = ((310, 333), 310 * 333);
    // The first channel counts up, and the second would overflow in any block.
    let mut pairs: Vec<_> = (0..count).map(|i| [i as f32, 3e38]).collect();
    under_budget(|gpu| {
        let (stream, view) = (Stream::new(gpu), HostView::new(shape, &pairs).unwrap());
        let last = (count - 1) as f32;
        assert_eq!(stream.min(view).unwrap(), [0.0, 3e38]);
        assert_eq!(stream.max(view).unwrap(), [last, 3e38]);
        let (sum, mean) = (stream.sum(view).unwrap(), stream.mean(view).unwrap());
        let ratios = [
            sum[0] / (last / 2.0 * count as f32),
            mean[0] / (last / 2.0),
            mean[1] / 3e38,
        ];
        assert!(
            ratios.iter().all(|ratio| (ratio - 1.0).abs() < 1e-5),
            "{ratios:?}"
        );
        assert_eq!(sum[1], f32::INFINITY);
    });
    pairs[50_000][0] = f32::NAN;
    under_budget(|gpu| {
        let least = Stream::new(gpu)
            .min(HostView::new(shape, &pairs).unwrap())
            .unwrap();
        assert!(least[0].is_nan() && least[1] == 3e38, "{least:?}");
    });
}

/// A stream leaves room only for what an op declares, so too little would run out of memory at some
/// budget. These are close enough together to find it.
#[test]
fn no_op_holds_more_than_it_declares() {
    struct Streamed(fastrand::Rng);
    impl quadpass::catalog::Answers for Streamed {
        fn choose(&mut self, name: &str, count: usize) -> usize {
            match name {
                "form" => count - 1,
                // The longest blur does not fit the smallest of these budgets.
                "kind" => [0, 2, 6][self.0.usize(..3)],
                "channels" | "input" | "border" => 0,
                _ => self.0.usize(..count),
            }
        }

        fn side(&mut self, _: usize) -> usize {
            self.0.usize(120..200)
        }
    }
    let mut answers = Streamed(fastrand::Rng::with_seed(1));
    for budget in (96..224).step_by(16) {
        let gpu = Context::builder()
            .memory_budget(budget << 10)
            .build()
            .unwrap();
        for row in quadpass::catalog::TABLE.iter().filter(|row| row.streams) {
            let (outcome, settings) = row.run(&gpu, &mut answers);
            assert!(
                outcome.is_ok(),
                "{budget} KiB, {settings}: {:?}",
                outcome.err()
            );
        }
    }
}

#[test]
fn a_range_takes_one_reading_of_each_block() {
    let image = Image::random(200, 300, 1, 12);
    on_both_paths(&Context::new().unwrap(), |gpu| {
        let launches = |measure| {
            let count = || gpu.stats().draws + gpu.stats().dispatches;
            let stream = Stream::new(gpu).measure_range(measure);
            let run = || {
                streamed(&image, |src, dst| {
                    stream.sobel(src, dst, &SobelOptions::default())
                })
            };
            run();
            let before = count();
            run();
            count() - before
        };
        assert_eq!(launches(true), launches(false) + 1);
    });
}

#[test]
fn a_kept_resize_table_is_never_the_wrong_one() {
    let gpu = Context::new().unwrap();
    let ramp = gpu.upload((1, 2), &[0.0_f32, 4.0]).unwrap();
    let resized = |how| ops::resize(&ramp, (1, 4), how).unwrap().to_vec().unwrap();
    let mut allocations = Vec::new();
    for _ in 0..3 {
        // Tables of one size, between which an array of that size is used too.
        assert_eq!(resized(Interpolation::Linear), [0.0, 1.0, 3.0, 4.0]);
        gpu.zeros::<[f32; 4]>((1, 4)).unwrap();
        assert_eq!(resized(Interpolation::Nearest), [0.0, 0.0, 4.0, 4.0]);
        allocations.push(gpu.stats().allocations);
    }
    assert_eq!(allocations[1], allocations[2]);
    drop(ramp);
    gpu.trim().unwrap();
    assert_eq!(gpu.stats().bytes_held, 0);
}

#[test]
fn a_downsampled_blur_streams_as_it_runs_whole() {
    let (image, options) = (
        Image::random(301, 403, 1, 2),
        BlurOptions::sigma(3)
            .method(BlurMethod::Downsample(3))
            .border(Border::Wrap),
    );
    let whole = Image::download(
        &ops::blur(&image.upload::<f32>(&Context::new().unwrap()), &options).unwrap(),
    );
    let small = Context::builder().memory_budget(1 << 20).build().unwrap();
    streamed(&image, |src, dst| {
        Stream::new(&small).blur(src, dst, &options)
    })
    .assert_near(&whole, 1e-5, "downsampled");
}

#[test]
fn a_product_streams_in_blocks() {
    let (a, b, c) = (
        Image::random(150, 310, 1, 3),
        Image::random(310, 170, 1, 4),
        Image::random(150, 170, 1, 5),
    );
    let wanted = a
        .matmul(&b)
        .zip(&c, |product, old| 2.0 * product + 0.5 * old);
    let (left, right) = (a.transposed().floats(), b.floats());
    under_budget(|gpu| {
        let (mut result, options) = (
            c.floats(),
            MatmulOptions::default()
                .alpha(2.0)
                .beta(0.5)
                .transpose_a(true),
        );
        let (a, b) = (
            HostView::new((310, 150), &left).unwrap(),
            HostView::new((310, 170), &right).unwrap(),
        );
        Stream::new(gpu)
            .matmul(
                a,
                b,
                HostViewMut::new((150, 170), &mut result).unwrap(),
                &options,
            )
            .unwrap();
        Image::from_floats(150, 170, &result).assert_near(&wanted, 1e-3, "blocked");
    });
}

#[test]
fn a_kernel_streams_and_keeps_its_position() {
    let source = "float kernel(ivec2 p) { return u(2, -1) + table_at(p) + float(p.x - p.y + out_size.x - u_size.y); }";
    let (image, table) = (Image::random(200, 401, 1, 6), Image::random(3, 5, 1, 7));
    let wanted = image.correlate(&[(-1, 2, 1.0)], Border::Wrap);
    let wanted = wanted.remake(|r, c, _| {
        wanted.at(r, c, 0) + table.at(r % 3, c % 5, 0) + c as f64 - r as f64 + 201.0
    });
    under_budget(|gpu| {
        let wrapping = |access| Input::new(access).border(Border::Wrap);
        let kernel = Kernel::builder("k", source)
            .input("u", wrapping(Access::Window { radius: 2 }))
            .input("table", wrapping(Access::Anywhere));
        let (kernel, table) = (kernel.build(gpu).unwrap(), table.upload::<f32>(gpu));
        streamed(&image, |src, dst| {
            Stream::new(gpu).run(&kernel.bind("table", &table).bind_host("u", src), dst)
        })
        .assert_near(&wanted, 1e-4, "k");
    });
}

#[test]
fn integers_are_rescaled_and_their_range_measured() {
    let pixels: Vec<u8> = (0..300 * 400_usize).map(|i| (i * i / 7) as u8).collect();
    let image = Image::from_fn(300, 400, 1, |row, col, _| {
        f64::from(pixels[row * 400 + col]) / 255.0
    });
    let edges = image.sobel_magnitude(Border::Clamp);
    let greatest = edges.values.iter().copied().fold(0.0, f64::max);
    under_budget(|gpu| {
        let (mut result, stream) = (
            vec![0_u16; pixels.len()],
            Stream::new(gpu)
                .measure_range(true)
                .rescale([0.125; 4], [0.25; 4]),
        );
        let (src, dst) = (
            HostView::new((300, 400), &pixels).unwrap(),
            HostViewMut::new((300, 400), &mut result).unwrap(),
        );
        let summary = stream.sobel(src, dst, &SobelOptions::default()).unwrap();
        assert!(
            (f64::from(summary.ranges[0][1]) - greatest).abs() < 1e-5,
            "{summary:?}"
        );
        let got = edges.remake(|row, col, _| result[row * 400 + col].into());
        got.assert_near(
            &edges.map(|value| (value / 8.0 + 0.25) * 65535.0),
            0.6,
            "rescaled",
        );
    });
}

#[test]
fn too_small_a_budget_is_an_error_and_the_context_goes_on() {
    let gpu = Context::builder().memory_budget(4 << 10).build().unwrap();
    assert_eq!(
        gpu.zeros::<f32>((100, 100)).unwrap_err().kind(),
        ErrorKind::OutOfMemory
    );
    let (input, mut output) = ([0_f32; 250_000].to_vec(), [0_f32; 250_000].to_vec());
    let (src, dst) = (
        HostView::new((500, 500), &input).unwrap(),
        HostViewMut::new((500, 500), &mut output).unwrap(),
    );
    let result = Stream::new(&gpu).blur(src, dst, &BlurOptions::sigma(50));
    assert_refused(result, ErrorKind::OutOfMemory, "4.0 KiB");
    assert_eq!(
        ops::sum(&gpu.upload((1, 2), &[1.0_f32, 2.0]).unwrap()).unwrap(),
        3.0
    );
}

#[test]
fn progress_rises_to_one_and_can_cancel() {
    let image = Image::random(200, 600, 1, 8);
    on_both_paths(
        &Context::builder()
            .max_texture_size(64)
            .memory_budget(2 << 20)
            .build()
            .unwrap(),
        |gpu| {
            let (seen, options) = (Rc::new(RefCell::new(Vec::new())), BlurOptions::sigma(5));
            let log = Rc::clone(&seen);
            gpu.set_progress(move |progress| {
                log.borrow_mut().push(progress.fraction);
                ControlFlow::Continue(())
            });
            streamed(&image, |src, dst| Stream::new(gpu).blur(src, dst, &options));
            assert!(
                seen.borrow().len() > 10
                    && seen.borrow().is_sorted()
                    && seen.borrow().last() == Some(&1.0),
                "{seen:?}"
            );

            let (src, mut dst) = (image.upload::<f32>(gpu), image.upload::<f32>(gpu));
            gpu.set_progress(|progress| {
                if progress.fraction < 0.7 {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            });
            assert_eq!(
                ops::blur_into(&src, &mut dst, &options).unwrap_err().kind(),
                ErrorKind::Cancelled
            );
            assert!(
                dst.to_vec()
                    .unwrap_err()
                    .to_string()
                    .contains("partly written")
            );
            gpu.clear_progress();
            ops::blur_into(&src, &mut dst, &options).unwrap();
            Image::download(&dst).assert_near(
                &image.blur(5.0, Border::Clamp),
                1e-5,
                "after cancelling",
            );
        },
    );
}
