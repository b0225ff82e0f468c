//! Canny's edge detector, with a threshold that Otsu's method finds on the GPU.
//!
//! It blurs a picture, takes its slope, and thins that to ridges one pixel wide. A ridge above the
//! threshold is an edge. So is one above half of it that is joined to an edge, which is called
//! hysteresis. Here the picture is of noisy discs. Every other one fades to the right, where only
//! hysteresis can follow its rim. The rest are as faint all round, and must be left out.
//!
//! `cargo run --release --example canny -- [WIDTHxHEIGHT]`

mod common;

use std::time::Instant;

use common::plane::Plane;
use quadpass::{
    Access, Along, Array2, BlurOptions, Kernel, PingPong, Scan, SobelOptions, SobelOutput, ops,
};

const BINS: usize = 256;
/// Sobel gives 4 for a sharp step from black to white, and no slope is as steep after a blur.
const STEEPEST: f32 = 4.0;
/// Each disc lies in the middle of a square of this side.
const SQUARE: usize = 40;
const RADIUS: f64 = 14.0;

type Image = Array2<f32>;

fn main() -> common::Result {
    let (rows, cols) = common::shape_argument()?;
    let gpu = common::open()?;
    let window = Access::Window { radius: 1 };
    let thin = Kernel::builder("thin", include_str!("../glsl/examples/thin.glsl"))
        .input("slope", window)
        .input("dx", Access::Point)
        .input("dy", Access::Point)
        .build(&gpu)?;
    let grow = Kernel::builder("grow", include_str!("../glsl/examples/grow.glsl"))
        .input("edges", window)
        .input("candidates", Access::Point)
        .build(&gpu)?;
    let picture = gpu.upload((rows, cols), &noisy_discs(rows, cols))?;

    let start = Instant::now();
    let soft = ops::blur(&picture, &BlurOptions::sigma(1.5))?;
    let dx = ops::sobel(&soft, &SobelOptions::new(SobelOutput::Dx))?;
    let dy = ops::sobel(&soft, &SobelOptions::new(SobelOutput::Dy))?;
    let slope: Image = ops::evaluate("length(vec2(dx, dy))", &[("dx", &dx), ("dy", &dy)])?;
    let call = thin.bind("slope", &slope).bind("dx", &dx).bind("dy", &dy);
    let ridges = call.run::<f32>()?;

    let threshold = otsu(&slope)?;
    let strong = ops::evaluate("r >= t", &[("r", &ridges), ("t", &threshold)])?;
    let candidates: Image = ops::evaluate("r >= t / 2", &[("r", &ridges), ("t", &threshold)])?;

    // Edges only ever grow, so nothing has changed once their count has not.
    let mut edges = PingPong::<Image>::new(strong)?;
    let mut count = ops::sum(edges.current())?;
    let strong_count = count;
    loop {
        let call = grow.bind("candidates", &candidates);
        edges.step(|from, to| call.bind("edges", from).run_into(to))?;
        let next_count = ops::sum(edges.current())?;
        if next_count == count {
            break;
        }
        count = next_count;
    }
    println!("{cols}x{rows} took {:.1?}", start.elapsed());
    println!(
        "{strong_count} strong pixels grew to {count} in {} steps",
        edges.steps()
    );

    let [edges] = Plane::read(edges.current().as_dyn())?;
    edges.sketch();
    check_threshold(&slope.to_vec()?, threshold.to_vec()?[0])?;
    check_edges(&edges)
}

/// The level that best parts the values into a low class and a high one, as a 1x1 array.
///
/// A cut after each bin is scored at once. The score is the product of the classes' sizes and the
/// square of the gap between their means, and running sums give all of those.
fn otsu(values: &Image) -> quadpass::Result<Image> {
    let counts = ops::histogram(values, BINS, 0.0..=STEEPEST)?;
    let counts: Image = counts.to_floats()?.try_into()?;
    // A value counts as the top of its bin. That moves both means alike, and so not their gap.
    let tops: Vec<f32> = (0..BINS).map(top_of_bin).collect();
    let tops = values.context().upload((1, BINS), &tops)?;
    let sums: Image = ops::evaluate("counts * tops", &[("counts", &counts), ("tops", &tops)])?;

    // The size and the sum of the low class at each cut, and those of all the values.
    let n = ops::scan(&counts, Along::Rows, Scan::Inclusive)?;
    let s = ops::scan(&sums, Along::Rows, Scan::Inclusive)?;
    let all_n = ops::sum_along(&counts, Along::Rows)?;
    let all_s = ops::sum_along(&sums, Along::Rows)?;

    // An empty class has no mean, and a NaN would win.
    let scores: Image = ops::evaluate(
        "n > 0 && n < N ? n * (N - n) * pow(s / n - (S - s) / (N - n), 2) : 0",
        &[("n", &n), ("s", &s), ("N", &all_n), ("S", &all_s)],
    )?;
    ops::take(&tops, &ops::argmax(&scores, Along::Rows)?, Along::Rows)
}

fn top_of_bin(bin: usize) -> f32 {
    (bin + 1) as f32 * STEEPEST / BINS as f32
}

/// The centre of each disc that fits whole, and whether it is a bright one.
fn discs(rows: usize, cols: usize) -> Vec<(isize, isize, bool)> {
    let centre = |square: usize| (square * SQUARE + SQUARE / 2) as isize;
    let mut discs = Vec::new();
    for row in 0..rows / SQUARE {
        for col in 0..cols / SQUARE {
            discs.push((centre(col), centre(row), (row + col) % 2 == 0));
        }
    }
    discs
}

/// Each pixel of a disc's square, as its offsets from the centre and its distance from there.
fn square() -> impl Iterator<Item = (isize, isize, f64)> {
    let offsets = || -(SQUARE as isize) / 2..SQUARE as isize / 2;
    offsets().flat_map(move |dy| offsets().map(move |dx| (dx, dy, (dx as f64).hypot(dy as f64))))
}

fn noisy_discs(rows: usize, cols: usize) -> Vec<u8> {
    // How far a disc rises above the ground, in 8-bit levels. With the noise it stays under 256.
    const BRIGHT: f64 = 220.0;
    const FAINT: f64 = 42.0;
    const NOISE: f32 = 16.0;

    let noise = common::random(rows * cols, 1);
    let mut pixels: Vec<u8> = noise.iter().map(|noise| (NOISE * noise) as u8).collect();
    for (x, y, is_bright) in discs(rows, cols) {
        for (dx, dy, _) in square().filter(|&(_, _, distance)| distance <= RADIUS) {
            // From 1 at the left of a bright disc to 0 at its right.
            let lit = if is_bright {
                0.5 - 0.5 * dx as f64 / RADIUS
            } else {
                0.0
            };
            let index = (y + dy) as usize * cols + (x + dx) as usize;
            pixels[index] += (FAINT + lit * (BRIGHT - FAINT)) as u8;
        }
    }
    pixels
}

/// Scores every cut on the CPU, by the definition. Neighbouring cuts score almost alike and rounding
/// may choose between them, so it compares the scores and not the thresholds.
fn check_threshold(values: &[f32], threshold: f32) -> common::Result {
    let mut counts = [0.0_f64; BINS];
    for value in values {
        counts[(value / STEEPEST * BINS as f32) as usize] += 1.0;
    }
    let score = |cut: f32| {
        let mut sizes = [0.0; 2];
        let mut sums = [0.0; 2];
        for (bin, count) in counts.iter().enumerate() {
            let class = usize::from(top_of_bin(bin) > cut);
            sizes[class] += count;
            sums[class] += count * bin as f64;
        }
        sizes[0] * sizes[1] * (sums[0] / sizes[0] - sums[1] / sizes[1]).powi(2)
    };
    // `max` passes over the NaN of an empty class.
    let best = (0..BINS).map(top_of_bin).map(score).fold(0.0, f64::max);

    let share = score(threshold) / best;
    println!("the threshold {threshold} has {share:.6} of the CPU's best score");
    // The GPU's sums are good to 1e-5.
    if share >= 1.0 - 1e-5 {
        Ok(())
    } else {
        Err("the threshold is not the best".into())
    }
}

/// Holds the edges to what was drawn: a thin, closed ring on each bright disc's rim, and no more.
fn check_edges(edges: &Plane) -> common::Result {
    let mut on_rims = 0;
    for (x, y, is_bright) in discs(edges.rows, edges.cols) {
        if !is_bright {
            continue;
        }
        // The rim passes between pixels, and noise or the fading may move an edge by one more.
        let ring: Vec<_> = square()
            .filter(|&(_, _, distance)| (distance - RADIUS).abs() <= 1.5)
            .filter(|&(dx, dy, _)| edges.at(x + dx, y + dy) == 1.0)
            .map(|(dx, dy, _)| (dy as f64).atan2(dx as f64))
            .collect();
        // A ring one pixel wide is longest if it never steps diagonally: four times its width.
        if ring.len() as f64 > 4.0 * (2.0 * RADIUS + 1.0) {
            return Err(format!("the edge of the disc at ({x}, {y}) is thick").into());
        }
        on_rims += ring.len();
        // Neighbours are at most 1.5 pixels apart, so a gap of 3 lacks more than one.
        if RADIUS * widest_gap(ring) > 3.0 {
            return Err(format!("the edge of the disc at ({x}, {y}) is broken").into());
        }
    }

    let strays = edges.values.iter().filter(|&&edge| edge != 0.0).count() - on_rims;
    if strays > 0 {
        return Err(format!("{strays} edge pixels are on no bright disc's rim").into());
    }
    println!("each bright disc has a thin, whole ring, and there is no other edge");
    Ok(())
}

/// The widest arc of a circle that has none of these angles in it.
fn widest_gap(mut angles: Vec<f64>) -> f64 {
    use std::f64::consts::TAU;

    angles.sort_by(f64::total_cmp);
    let Some(&first) = angles.first() else {
        return TAU;
    };
    // The last gap ends at the first angle, one turn later.
    angles.push(first + TAU);
    let gaps = angles.windows(2).map(|pair| pair[1] - pair[0]);
    gaps.fold(0.0, f64::max)
}
