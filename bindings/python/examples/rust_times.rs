//! The Rust side of `bench.py`, which has the same cases and the same way of timing them.
//!
//! It reads a line such as `add 64 2000`: a case, the side of its array, and a number of calls. It
//! answers with the seconds that each call took, and waits for the next line.

use std::error::Error;
use std::hint::black_box;
use std::io;
use std::time::Instant;

use quadpass::{
    Access, Along, Array2, BlurOptions, Context, HostView, HostViewMut, Kernel, Result, Stream, ops,
};

const HEAT: &str = "float kernel(ivec2 p) {
    float around = u(1, 0) + u(-1, 0) + u(0, 1) + u(0, -1);
    return u(0, 0) + rate * (around - 4.0 * u(0, 0));
}";

fn main() -> std::result::Result<(), Box<dyn Error>> {
    let gpu = Context::builder().read_environment(true).build()?;
    for line in io::stdin().lines() {
        let line = line?;
        let [case, side, calls] = line.split(' ').collect::<Vec<_>>()[..] else {
            return Err(format!("{line:?} is not a case, a side and a number of calls").into());
        };
        let side = side.parse()?;
        let calls = calls.parse()?;
        let seconds = match case {
            "add" | "blur" | "kernel" | "sum" => small(&gpu, case, side, calls)?,
            "new" | "into" => large(&gpu, case, side, calls)?,
            _ => return Err(format!("there is no case called {case:?}").into()),
        };
        println!("{seconds}");
    }
    Ok(())
}

/// Calls on an array that is on the GPU.
fn small(gpu: &Context, case: &str, side: usize, calls: u32) -> Result<f64> {
    let x = gpu.upload((side, side), &ramp(side * side))?;
    let heat = Kernel::builder("heat", HEAT)
        .input("u", Access::Window { radius: 1 })
        .uniform::<f32>("rate")
        .build(gpu)?;
    time(gpu, calls, || match case {
        "add" => ops::evaluate::<Array2<f32>>("a + b", &[("a", &x), ("b", &x)]).map(drop),
        "blur" => ops::blur(&x, &BlurOptions::sigma(1.0)).map(drop),
        "kernel" => heat.bind("u", &x).set("rate", 0.2).run::<f32>().map(drop),
        _ => ops::sum_along(&x, Along::All)?.to_vec().map(drop),
    })
}

/// A blur of four channels from host memory to host memory, which is new or has been used before.
fn large(gpu: &Context, case: &str, side: usize, calls: u32) -> Result<f64> {
    let image = ramp(side * side * 4);
    let mut result = image.clone();
    time(gpu, calls, || {
        if case == "new" {
            result = vec![0.0; image.len()];
        }
        let src = HostView::interleaved((side, side), 4, &image)?;
        let dst = HostViewMut::interleaved((side, side), 4, &mut result)?;
        Stream::new(gpu).blur(src, dst, &BlurOptions::sigma(2.0))?;
        black_box(&result);
        Ok(())
    })
}

fn ramp(len: usize) -> Vec<f32> {
    (0..len).map(|index| (index % 251) as f32).collect()
}

fn time(gpu: &Context, calls: u32, mut call: impl FnMut() -> Result<()>) -> Result<f64> {
    // The first call compiles its programs.
    call()?;
    gpu.finish()?;
    let start = Instant::now();
    for _ in 0..calls {
        call()?;
    }
    gpu.finish()?;
    Ok(start.elapsed().as_secs_f64() / f64::from(calls))
}
