//! The FFT against a reference in f64, which shares no code with the library's.

use std::cell::{LazyCell, RefCell};
use std::f64::consts::TAU;
use std::ops::ControlFlow;
use std::rc::Rc;

use quadpass::Along::{self, All, Columns, Rows};
use quadpass::{Array2, Context, DynArray, ErrorKind, ExecutionPath, Profile, Storage, ops};

use crate::support::{
    Image, assert_refused, everywhere, everywhere_tiled, is_soak, on_both_paths, with_context,
};

const BOUND: f64 = 2e-6;

type Pairs = Array2<[f32; 2]>;
type Complex = [f64; 2];

fn root(power: u64, len: usize) -> Complex {
    let (sin, cos) = (-TAU * (power % len as u64) as f64 / len as f64).sin_cos();
    [cos, sin]
}

fn add_product(sum: Complex, x: Complex, w: Complex) -> Complex {
    [
        sum[0] + x[0] * w[0] - x[1] * w[1],
        sum[1] + x[0] * w[1] + x[1] * w[0],
    ]
}

/// Cooley and Tukey's recursion on the smallest factor. For a prime, that is the definition.
fn dft(line: &[Complex]) -> Vec<Complex> {
    let len = line.len();
    let Some(radix) = (2..=len).find(|&radix| len.is_multiple_of(radix)) else {
        return line.to_vec();
    };
    let part = |first: usize| {
        dft(&Vec::from_iter(
            line[first..].iter().step_by(radix).copied(),
        ))
    };
    let parts: Vec<_> = (0..radix).map(part).collect();
    let roots: Vec<_> = (0..len as u64).map(|power| root(power, len)).collect();
    let output = |k: usize| {
        let add = |sum, r: usize| add_product(sum, parts[r][k % (len / radix)], roots[r * k % len]);
        (0..radix).fold([0.0; 2], add)
    };
    (0..len).map(output).collect()
}

fn reference(image: &Image, along: Along) -> Image {
    let len = match along {
        Rows => image.cols,
        Columns => return reference(&image.transposed(), Rows).transposed(),
        All => image.rows * image.cols,
    };
    let elements: &[Complex] = bytemuck::cast_slice(&image.values);
    Image {
        values: elements.chunks(len).flat_map(dft).flatten().collect(),
        ..*image
    }
}

#[track_caller]
fn assert_close(got: &[f64], wanted: &[f64], what: impl std::fmt::Debug) {
    assert_eq!(got.len(), wanted.len(), "{what:?}");
    let errors: f64 = got.iter().zip(wanted).map(|(a, b)| (a - b).powi(2)).sum();
    let sizes: f64 = wanted.iter().map(|value| value * value).sum();
    let error = (errors / sizes).sqrt();
    println!("{what:?} is off by {error:.1e}");
    assert!(error <= BOUND, "{what:?} is off by {error:e}");
}

/// Random numbers and their transform, which is along both axes if it is along none.
struct Case {
    along: Option<Along>,
    signal: Image,
    spectrum: Image,
}

impl Case {
    fn new(rows: usize, cols: usize, along: impl Into<Option<Along>>) -> Self {
        let along = along.into();
        let signal = Image::random(rows, cols, 2, (rows * 1000 + cols) as u64);
        let spectrum = match along {
            Some(along) => reference(&signal, along),
            None => reference(&reference(&signal, Rows), Columns),
        };
        Self {
            along,
            signal,
            spectrum,
        }
    }

    /// `count` rows of `len`, and as many columns.
    fn both_ways(count: usize, len: usize) -> [Self; 2] {
        [Self::new(count, len, Rows), Self::new(len, count, Columns)]
    }

    /// Each direction starts from the reference, so that neither can hide a fault of the other.
    fn check(&self, gpu: &Context) {
        let signal: Pairs = self.signal.upload(gpu);
        let spectrum: Pairs = self.spectrum.upload(gpu);
        let [forward, inverse] = match self.along {
            Some(along) => [ops::fft(&signal, along), ops::ifft(&spectrum, along)],
            None => [ops::fft2(&signal), ops::ifft2(&spectrum)],
        };
        let results = [
            ("forward", forward.unwrap(), &self.spectrum),
            ("inverse", inverse.unwrap(), &self.signal),
        ];
        for (direction, got, wanted) in results {
            assert_eq!(got.shape(), signal.shape());
            let what = (direction, signal.shape(), self.along);
            assert_close(&Image::download(&got).values, &wanted.values, what);
        }
    }
}

#[test]
fn every_short_length_keeps_the_bound() {
    let cases: Vec<_> = (1..=70).map(|len| Case::both_ways(3, len)).collect();
    everywhere(|gpu| {
        // On a CPU, each length that workgroups take costs a second or so to compile.
        let is_slow = gpu.path() == ExecutionPath::Compute && !is_soak(gpu);
        let lengths = if is_slow { 20 } else { 70 };
        for case in cases[..lengths].as_flattened() {
            case.check(gpu);
        }
    });
}

#[test]
fn long_lines_keep_the_bound() {
    // A power of two; radices that share out unevenly; an odd length.
    let smooth = [
        Case::new(35, 256, Rows),
        Case::new(35, 360, Rows),
        Case::new(11 * 13, 35, Columns),
    ];
    // Each radix; two to six rounds; primes; the longest for workgroups, and past that.
    let lengths = [
        128, 243, 251, 676, 1000, 1001, 1009, 1080, 1920, 2048, 2310, 3125, 4093, 4096, 6250, 8192,
        16384, 20_000,
    ];
    let more = LazyCell::new(|| lengths.map(|len| Case::both_ways(3, len)));
    everywhere(|gpu| {
        for case in &smooth {
            let before = gpu.stats().dispatches;
            case.check(gpu);
            // A shader that fails its exam is replaced in silence, so right numbers alone do not
            // show that workgroups ran. They take one dispatch for each direction.
            if gpu.path() == ExecutionPath::Compute && gpu.info().storage == Storage::Float32 {
                assert_eq!(gpu.stats().dispatches - before, 2);
            }
        }
        if is_soak(gpu) {
            more.as_flattened().iter().for_each(|case| case.check(gpu));
        }
    });
}

#[test]
fn random_shapes_keep_the_bound() {
    let mut rng = fastrand::Rng::with_seed(15);
    let mut cases = Vec::new();
    for along in [None, Some(All)] {
        cases.extend([(1, 1), (1, 19), (19, 1), (4, 4)].map(|(r, c)| Case::new(r, c, along)));
        cases.extend((0..5).map(|_| Case::new(rng.usize(1..21), rng.usize(1..21), along)));
    }
    everywhere(|gpu| cases.iter().for_each(|case| case.check(gpu)));
}

#[test]
fn lines_cross_tiles() {
    // A tile is 64 rows by 128 columns, or by 32 in RGBA8.
    let mut cases = vec![Case::new(70, 45, None), Case::new(67, 9, All)];
    // Many short lines; lines that fit along one axis only; and along neither, smooth or not.
    for (count, len) in [(131, 12), (131, 17), (5, 60), (5, 100), (3, 210), (2, 131)] {
        cases.extend(Case::both_ways(count, len));
    }
    // Even the folded line has seams.
    cases.push(Case::new(1, 70 * 66, Rows));
    cases.push(Case::new(2053, 1, Columns));
    everywhere_tiled(|gpu| cases.iter().for_each(|case| case.check(gpu)));
}

#[test]
fn a_nan_stays_in_its_line() {
    everywhere_tiled(|gpu| {
        for (len, bad) in [
            (12, f64::NAN),
            (17, f64::INFINITY),
            (40, f64::NAN),
            (131, f64::NAN),
        ] {
            let mut rows = Image::random(3, len, 2, 7);
            let wanted = reference(&rows, Rows);
            // The last element of the middle row, beside the padding.
            rows.values[4 * len - 1] = bad;
            let run = |image: &Image, along| {
                Image::download(&ops::fft(&image.upload::<[f32; 2]>(gpu), along).unwrap())
            };
            let by_columns = run(&rows.transposed(), Columns).transposed();
            for got in [run(&rows, Rows), by_columns] {
                let [before, spoiled, after] =
                    [0, 1, 2].map(|row| 2 * len * row..2 * len * (row + 1));
                for clean in [before, after] {
                    assert_close(&got.values[clean.clone()], &wanted.values[clean], len);
                }
                let is_finite = |element: &[f64]| element.iter().all(|part| part.is_finite());
                assert!(!got.values[spoiled].chunks(2).any(is_finite), "{len}");
            }
        }
    });
}

#[test]
fn a_second_call_finds_its_tables_and_nothing_else_of_the_first() {
    // Its 323 elements are padded to 24 rows of 32.
    let image = Image::random(17, 19, 2, 3);
    everywhere(|gpu| {
        let src: Pairs = image.upload(gpu);
        let run = || ops::fft(&src, All).unwrap().to_vec().unwrap();
        let first = run();
        let allocations = gpu.stats().allocations;
        assert_eq!(run(), first);
        // A table that was made again would need a texture beside that of the first.
        assert_eq!(gpu.stats().allocations, allocations);

        // The padding is now cut from textures that hold NaN.
        let nans = |()| gpu.upload((24, 32), &[[f32::NAN; 2]; 768]).unwrap();
        drop([(); 8].map(nans));
        assert_eq!(run(), first);
    });
}

#[test]
fn samples_of_8_bits_and_dynamic_arrays_are_taken() {
    let levels: Vec<[u8; 2]> = (0..15).map(|i| [17 * i, 255 - i * i]).collect();
    let image = Image::from_fn(3, 5, 2, |row, col, part| {
        f64::from(levels[row * 5 + col][part]) / 255.0
    });
    everywhere(|gpu| {
        let src = DynArray::from(gpu.upload((3, 5), &levels).unwrap());
        let got = ops::fft(&src, Rows).unwrap().to_vec().unwrap();
        let got = Image::from_floats(3, 5, &got);
        assert_close(&got.values, &reference(&image, Rows).values, "bytes");
    });
}

#[test]
fn other_channels_are_refused_with_the_cure() {
    with_context(&Context::builder(), |gpu| {
        for channels in [1, 3, 4] {
            let src = DynArray::zeros(gpu, (4, 4), channels).unwrap();
            let results = [
                ops::fft(&src, Rows),
                ops::ifft(&src, All),
                ops::fft2(&src),
                ops::ifft2(&src),
            ];
            for result in results {
                assert_refused(result, ErrorKind::InvalidArgument, "vec2(x, 0)");
            }
        }
    });
}

#[test]
fn progress_rises_to_one_and_can_cancel() {
    with_context(&Context::builder(), |gpu| {
        let src: Pairs = Image::random(17, 12, 2, 4).upload(gpu);
        let seen = Rc::new(RefCell::new(Vec::new()));
        let log = Rc::clone(&seen);
        gpu.set_progress(move |progress| {
            log.borrow_mut().push(progress.fraction);
            ControlFlow::Continue(())
        });
        ops::fft2(&src).unwrap();
        let seen = seen.borrow();
        assert!(seen.len() > 3 && seen.is_sorted(), "{seen:?}");
        assert!(seen[0] < 0.5 && seen.last() == Some(&1.0), "{seen:?}");

        gpu.set_progress(|_| ControlFlow::Break(()));
        assert_eq!(ops::fft2(&src).unwrap_err().kind(), ErrorKind::Cancelled);
    });
}

/// Checks a line too long for the reference. Its spectrum is a few spikes, which are easy to add up.
fn check_spikes(gpu: &Context, rows: usize, cols: usize) {
    let len = rows * cols;
    let spikes = [
        (1, [1.0, 0.5]),
        (len / 3, [-0.5, 2.0]),
        (len - 77, [0.25, -1.0]),
    ];
    let element = |j: usize| {
        // A root to the power of `len - k` is the conjugate of that to the power of `k`.
        let add = |sum, (k, x)| add_product(sum, x, root(j as u64 * (len - k) as u64, len));
        spikes
            .into_iter()
            .fold([0.0; 2], add)
            .map(|part| part as f32)
    };
    let signal: Vec<_> = (0..len).map(element).collect();
    let mut wanted = vec![[0.0; 2]; len];
    for (k, x) in spikes {
        wanted[k] = x.map(|part| part * len as f64);
    }
    let got = ops::fft(&gpu.upload((rows, cols), &signal).unwrap(), All).unwrap();
    assert_close(&Image::download(&got).values, wanted.as_flattened(), len);
}

#[test]
fn the_weakest_profile_takes_a_video_frame_and_a_prime_million() {
    if !crate::machine::profiles().contains(&Profile::Gles2Rgba8) {
        return;
    }
    with_context(&Context::builder().profile(Profile::Gles2Rgba8), |gpu| {
        if is_soak(gpu) {
            Case::new(720, 1280, None).check(gpu);
            check_spikes(gpu, 1, 1_000_003);
        } else {
            Case::new(6, 1280, None).check(gpu);
            check_spikes(gpu, 1, 10_007);
        }
    });
}

#[test]
fn a_line_may_be_longer_than_a_float_can_count() {
    with_context(&Context::builder(), |gpu| {
        if is_soak(gpu) {
            // 17 and 241 are factors, so this goes through Bluestein's method as well.
            on_both_paths(gpu, |gpu| check_spikes(gpu, 4097, 4097));
        }
    });
}
