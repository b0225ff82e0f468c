//! Samplers, given infinities, NaN and the largest floats.

use quadpass::{Filter, Kernel, Sampler};

use crate::support::everywhere;

const INFINITY: f32 = f32::INFINITY;

#[test]
fn a_blend_does_not_overflow_and_nan_has_no_place() {
    everywhere(|gpu| {
        let source = "float kernel(ivec2 p) { return u_sample(vec2(x, 0.5)); }";
        let [linear, nearest] = [Filter::Linear, Filter::Nearest].map(|filter| {
            let builder = Kernel::builder("k", source).uniform::<f32>("x");
            builder.input("u", Sampler::new(filter)).build(gpu).unwrap()
        });
        let sample = |kernel: &Kernel, pair: [f32; 2], x: f32| {
            let u = gpu.upload((1, 2), &pair).unwrap();
            let result = kernel.bind("u", &u).set("x", x).run::<f32>().unwrap();
            result.to_vec().unwrap()[0]
        };

        for (pair, halfway) in [
            ([INFINITY, 1.0], INFINITY),
            ([1.0, -INFINITY], -INFINITY),
            ([INFINITY, INFINITY], INFINITY),
            ([3e38, -3e38], 0.0),
            ([3e38, 3e38], 3e38),
        ] {
            assert_eq!(sample(&linear, pair, 1.0), halfway, "{pair:?}");
        }
        assert!(sample(&linear, [INFINITY, -INFINITY], 1.0).is_nan());
        assert_eq!(sample(&linear, [1.0, INFINITY], 0.5), 1.0);
        for kernel in [&linear, &nearest] {
            assert!(sample(kernel, [1.0, 2.0], f32::NAN).is_nan());
            assert_eq!(sample(kernel, [1.0, 2.0], INFINITY), 2.0);
        }
    });
}
