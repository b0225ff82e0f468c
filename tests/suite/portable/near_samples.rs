//! Samplers with a radius.

use quadpass::Border::{Clamp, Constant, Mirror, Reflect, Wrap};
use quadpass::ErrorKind::{Compile, InvalidArgument, KernelFault, LimitExceeded};
use quadpass::{
    Access, Border, Context, Filter, HostViewMut, Input, Kernel, KernelBuilder, RawCompute,
    Sampler, Stream,
};

use super::broadcast::{small_device, view};
use crate::support::{
    Image, assert_refused, everywhere_tiled, everywhere_with, float_type, share_of,
};

const RADIUS: usize = 3;

fn advection(sampler: Sampler, channels: usize) -> KernelBuilder {
    let element = float_type(channels);
    let source =
        format!("{element} kernel(ivec2 p) {{ return u_sample(vec2(p) + 0.5 + wind(0, 0)); }}");
    Kernel::builder("advect", source)
        .input("wind", Input::new(Access::Point).channels(2))
        .input(
            "u",
            Input::sampled(sampler.radius(RADIUS)).channels(channels),
        )
}

/// Eighths of an element, out to the very rim of the window on either side.
fn wind(rows: usize, cols: usize) -> Image {
    let mut rng = fastrand::Rng::with_seed(1);
    let rim = 8 * RADIUS as i32 + 4;
    Image::from_fn(rows, cols, 2, |_, _, _| f64::from(rng.i32(-rim..rim)) / 8.0)
}

/// `u` at each element's centre plus its `wind`, filtered linearly.
fn advected(u: &Image, wind: &Image, border: Border) -> Image {
    u.remake(|y, x, channel| {
        let across = x as f64 + wind.at(y, x, 0);
        let down = y as f64 + wind.at(y, x, 1);
        let mut value = 0.0;
        for row in [down.floor(), down.floor() + 1.0] {
            for col in [across.floor(), across.floor() + 1.0] {
                let weight = (1.0 - (row - down).abs()) * (1.0 - (col - across).abs());
                value += weight * u.bordered(row as i64, col as i64, channel, border);
            }
        }
        value
    })
}

#[test]
fn advection_is_tiled_with_every_border() {
    let cases = [(Constant(0.75), 3), (Clamp, 1), (Mirror, 4), (Reflect, 2)];
    everywhere_tiled(|gpu| {
        for (border, channels) in share_of(gpu, 4, cases) {
            let sampler = Sampler::new(Filter::Linear).address(border).hardware(true);
            let kernel = advection(sampler, channels).build(gpu).unwrap();
            for (rows, cols) in [(1, 1), (67, 263 / channels)] {
                let (u, wind) = (Image::random(rows, cols, channels, 2), wind(rows, cols));
                let [on_gpu, mut got] = [(); 2].map(|()| u.upload_dyn(gpu));
                let wind_on_gpu = wind.upload_dyn(gpu);
                let call = kernel.bind("u", &on_gpu).bind("wind", &wind_on_gpu);
                call.run_into(&mut got).unwrap();
                Image::download_dyn(&got).assert_near(&advected(&u, &wind, border), 1e-6, border);
            }
        }
    });
}

#[test]
fn advection_is_streamed_around_a_torus() {
    let (rows, cols) = (211, 263);
    let (u, wind) = (Image::random(rows, cols, 1, 3), wind(rows, cols));
    let wanted = advected(&u, &wind, Wrap);
    let [u_floats, wind_floats] = [&u, &wind].map(Image::floats);
    everywhere_with(small_device(), |gpu| {
        let sampler = Sampler::new(Filter::Linear).address(Wrap);
        let kernel = advection(sampler, 1).build(gpu).unwrap();
        let call = kernel.call().bind_host("u", view(&u, &u_floats));
        let call = call.bind_host("wind", view(&wind, &wind_floats));
        let mut got = vec![f32::NAN; rows * cols];
        let output = HostViewMut::new((rows, cols), &mut got).unwrap();
        Stream::new(gpu).run(&call, output).unwrap();
        Image::from_floats(rows, cols, &got).assert_near(&wanted, 1e-6, "torus");
    });
}

#[test]
fn a_sample_outside_the_radius_is_nan_and_is_found() {
    let source = "float kernel(ivec2 p) {
        return u_sample((vec2(p) + 0.5 + vec2(0.0, wind(0, 0))) / vec2(u_size));
    }";
    let mut winds = [0.0_f32; 67];
    winds[1] = f32::NAN;
    // The first stays on the window's last element, and the others pass it.
    winds[62..].copy_from_slice(&[2.25, -2.75, 2.75, f32::INFINITY, -1e30]);
    let ramp: Vec<f32> = (0..67).map(|row| row as f32).collect();
    let mut wanted = ramp.clone();
    wanted[1] = f32::NAN;
    wanted[62] = 64.0;
    wanted[63..].fill(f32::NAN);

    everywhere_tiled(|gpu| {
        let sampler = Sampler::new(Filter::Nearest).normalized(true).radius(2);
        let builder = Kernel::builder("k", source).input("u", sampler);
        let builder = builder.input("wind", Access::Point);
        let u = gpu.upload((67, 1), &ramp).unwrap();
        let wind = gpu.upload((67, 1), &winds).unwrap();
        let run = |builder: KernelBuilder| {
            let kernel = builder.build(gpu)?;
            kernel.bind("u", &u).bind("wind", &wind).run::<f32>()
        };
        let got = run(builder.clone()).unwrap().to_vec().unwrap();
        assert_eq!(format!("{got:?}"), format!("{wanted:?}"));
        let cause = "at p = (0, 63), a sample of u at an offset of (0, -3) is outside";
        assert_refused(run(builder.report_stray_reads(true)), KernelFault, cause);
    });
}

#[test]
fn a_radius_does_not_bind_a_raw_kernel() {
    needs!(Gl43);
    let gpu = Context::builder().profile(quadpass::Profile::Gl43);
    let gpu = gpu.build().unwrap();
    let source = "void main() {
        ivec2 p = ivec2(gl_GlobalInvocationID.xy);
        store(p, u_sample(vec2(3.0, 0.5)) + u_at(p));
    }";
    let builder = Kernel::builder("k", source).raw(RawCompute::new([4, 1, 1]));
    let sampler = Sampler::new(Filter::Linear).radius(0);
    let kernel = builder.input("u", sampler).build(&gpu).unwrap();
    let u = gpu.upload((1, 4), &[0.0_f32, 1.0, 2.0, 4.0]).unwrap();
    let got = kernel.bind("u", &u).run::<f32>().unwrap();
    assert_eq!(got.to_vec().unwrap(), [3.0, 4.0, 5.0, 7.0]);
}

#[test]
fn it_has_the_rules_of_a_window() {
    let gpu = Context::builder().max_texture_size(64).build().unwrap();
    let build = |value: &str, radius| {
        let source = format!("float kernel(ivec2 p) {{ return {value}; }}");
        let sampler = Sampler::new(Filter::Linear).radius(radius);
        Kernel::builder("k", source).input("u", sampler).build(&gpu)
    };
    assert_refused(build("u_at(p)", 1), Compile, "u_at is only for");
    assert_refused(build("1.0", usize::MAX), LimitExceeded, "the limit is 128");

    let kernel = build("u_sample(vec2(p) + 1.0) - u(1, 0)", 32).unwrap();
    let u = gpu.upload((1, 2), &[2.0_f32, 4.0]).unwrap();
    let got = kernel.bind("u", &u).run::<f32>().unwrap();
    assert_eq!(got.to_vec().unwrap(), [-1.0, 0.0]);

    let mut tall = gpu.zeros::<f32>((200, 2)).unwrap();
    let unlike = kernel.bind("u", &u).run_into(&mut tall);
    assert_refused(unlike, InvalidArgument, "u is 1x2 but the output is 200x2");
    let too_wide = kernel.bind("u", &tall).run::<f32>();
    assert_refused(too_wide, LimitExceeded, "radius 32, and so needs 67 rows");
    let mipmaps = u.as_dyn().mipmaps().unwrap();
    let with_levels = kernel.call().bind_mipmaps("u", &mipmaps).run::<f32>();
    assert_refused(with_levels, InvalidArgument, "has a radius");
}
