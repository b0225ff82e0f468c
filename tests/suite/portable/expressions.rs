//! Element-wise expressions. Each text is a shader to compile, so several formulas share one vector.

use quadpass::ErrorKind::{Compile, InvalidArgument, LimitExceeded};
use quadpass::limits::{MAX_EXPRESSION_SCALARS, MAX_EXPRESSION_TOKENS};
use quadpass::{AnyArray, Array2, Context, DynArray, Operand, Profile, ops};

use super::broadcast::repeated;
use crate::support::{Image, assert_refused, everywhere, everywhere_tiled, share_of};

/// One element, a prime row, a prime column, and primes that take several of the smallest tiles.
const SHAPES: [(usize, usize); 4] = [(1, 1), (1, 263), (67, 1), (67, 263)];

#[test]
fn three_arrays_and_a_scalar_at_any_size() {
    everywhere_tiled(|gpu| {
        for (rows, cols) in SHAPES {
            let images = [1, 2, 3].map(|seed| Image::random(rows, cols, 1, seed));
            let [x, y, z] = images.each_ref().map(|image| image.upload::<f32>(gpu));
            let operands: [(_, &dyn Operand); 4] = [("x", &x), ("y", &y), ("z", &z), ("k", &2.5)];
            let got: Array2<f32> = ops::evaluate("sqrt(x*x + y*y) * z + k", &operands).unwrap();
            let [x, y, z] = &images;
            let wanted = x.zip(y, f64::hypot).zip(z, |length, z| length * z + 2.5);
            Image::download(&got).assert_near(&wanted, 1e-6, "three arrays");
        }
    });
}

#[test]
fn another_call_is_one_pass_and_compiles_nothing() {
    everywhere(|gpu| {
        let x = gpu.upload((1, 3), &[1.0_f32, 2.0, 3.0]).unwrap();
        let mut y = gpu.zeros::<f32>((1, 3)).unwrap();
        let mut run = |k: f32| {
            ops::evaluate_into("k * x", &[("x", &x), ("k", &k)], &mut y).unwrap();
            assert_eq!(y.to_vec().unwrap(), [k, 2.0 * k, 3.0 * k]);
            let stats = gpu.stats();
            (stats.programs_compiled, stats.draws + stats.dispatches)
        };
        let (compiled, launches) = run(2.0);
        assert_eq!(run(-7.0), (compiled, launches + 1));
    });
}

#[test]
fn rows_columns_and_single_elements_are_broadcast() {
    everywhere_tiled(|gpu| {
        // The channels of the row, of the column and of the single element.
        for channels in share_of(gpu, 2, [[1, 1, 1], [1, 2, 2], [3, 1, 3]]) {
            for (rows, cols) in [(3, 5), (67, 263)] {
                let row = Image::random(1, cols, channels[0], 1);
                let column = Image::random(rows, 1, channels[1], 2);
                let one = Image::random(1, 1, channels[2], 3);
                let [r, c, o] = [&row, &column, &one].map(|image| image.upload_dyn(gpu));
                let got = ops::evaluate("r * c - o", &[("r", &r), ("c", &c), ("o", &o)]).unwrap();
                let wanted = Image::from_fn(rows, cols, channels[2], |y, x, channel| {
                    let at = |image| repeated(image, y, x, channel);
                    at(&row) * at(&column) - at(&one)
                });
                Image::download_dyn(&got).assert_near(&wanted, 1e-6, channels);
            }
        }
    });
}

/// Four formulas of `x`, `y` and the three channels `v`, and what they should give.
type Case = (&'static str, fn(f64, f64, [f64; 3]) -> [f64; 4]);

const CASES: [Case; 6] = [
    (
        "vec4(2 * x + 1/2, x / 2 - .5e1 * -y, 1 - x - y, 8 / 2.f / 4 * +x)",
        |x, y, _| [2.0 * x + 0.5, x / 2.0 + 5.0 * y, 1.0 - x - y, x],
    ),
    (
        "vec4(x > y, x > 0 && y <= 0 || !(x > -0.5), x < 0 ? -1 : y < 0 ? 2 : x, x > 0 != y >= 0)",
        |x, y, _| {
            let choice = match () {
                _ if x < 0.0 => -1.0,
                _ if y < 0.0 => 2.0,
                _ => x,
            };
            let either = (x > 0.0 && y <= 0.0) || x <= -0.5;
            let differ = (x > 0.0) != (y >= 0.0);
            [(x > y).into(), either.into(), choice, differ.into()]
        },
    ),
    (
        "vec4(min(0, v.bg), (v > x ? v : 2).y, dot(v, vec3(1, vec2(y))))",
        |x, y, [r, g, b]| {
            let picked = if g > x { g } else { 2.0 };
            [b.min(0.0), g.min(0.0), picked, r + y * (g + b)]
        },
    ),
    (
        "vec4(cross(v, vec3(0, 0, 1)).xy, normalize(v + 2).z, distance(v, x) + length(y))",
        |x, y, v| {
            let length = |v: [f64; 3]| v.iter().map(|part| part * part).sum::<f64>().sqrt();
            let unit = (v[2] + 2.0) / length(v.map(|part| part + 2.0));
            [v[1], -v[0], unit, length(v.map(|part| part - x)) + y.abs()]
        },
    ),
    (
        "vec4(pow(x, 3), pow(y + 2, x), round(8 * x) + trunc(4 * y), mod(floor(64 * x), -7))",
        |x, y, _| {
            let whole = (8.0 * x).round_ties_even() + (4.0 * y).trunc();
            let rest = -(-(64.0 * x).floor()).rem_euclid(7.0);
            [x.powi(3), (y + 2.0).powf(x), whole, rest]
        },
    ),
    (
        "vec4(exp(x) + log(y + 2), clamp(x, 0, 0.5), mix(x, y, 0.25), step(y, x) * sign(x))",
        |x, y, _| {
            let step = if x < y { 0.0 } else { x.signum() };
            let smooth = x.exp() + (y + 2.0).ln();
            [smooth, x.clamp(0.0, 0.5), 0.75 * x + 0.25 * y, step]
        },
    ),
];

#[test]
fn what_people_type_means_the_same_everywhere() {
    let (rows, cols) = (7, 13);
    let images = [(1, 1), (1, 2), (3, 3)].map(|(n, seed)| Image::random(rows, cols, n, seed));
    everywhere(|gpu| {
        let [x, y, v] = images.each_ref().map(|image| image.upload_dyn(gpu));
        for (text, reference) in CASES {
            let got = ops::evaluate(text, &[("x", &x), ("y", &y), ("v", &v)]).unwrap();
            let [x, y, v] = &images;
            let wanted = Image::from_fn(rows, cols, 4, |row, col, channel| {
                let v = [0, 1, 2].map(|part| v.at(row, col, part));
                reference(x.at(row, col, 0), y.at(row, col, 0), v)[channel]
            });
            Image::download_dyn(&got).assert_near(&wanted, 1e-5, text);
        }
    });
}

/// Asserts that `text` gives exactly the last four numbers of each case, for its `x` and `y`.
#[track_caller]
fn assert_exact(gpu: &Context, text: &str, cases: &[(f32, f32, [f32; 4])]) {
    let pairs: Vec<_> = cases.iter().map(|&(x, y, _)| [x, y]).collect();
    let v = gpu.upload((1, cases.len()), &pairs).unwrap();
    let got: Array2<[f32; 4]> = ops::evaluate(text, &[("v", &v)]).unwrap();
    for (got, (x, y, wanted)) in got.to_vec().unwrap().iter().zip(cases) {
        let is_same = |(a, b): (&f32, &f32)| a == b || (a.is_nan() && b.is_nan());
        let all_same = got.iter().zip(wanted).all(is_same);
        assert!(all_same, "{text} of {x}, {y}: {got:?} is not {wanted:?}");
    }
}

#[test]
fn special_values_and_the_corners_of_functions() {
    const NAN: f32 = f32::NAN;
    const INF: f32 = f32::INFINITY;
    everywhere(|gpu| {
        let specials = [
            (NAN, 1.0, [1.0, 0.0, NAN, 1.0]),
            (2.0, NAN, [0.0, 0.0, NAN, 2.0]),
            (-INF, 1.0, [0.0, 1.0, -INF, -INF]),
            (3.0, 4.0, [0.0, 0.0, 7.0, 3.0]),
        ];
        let text = "vec4(isnan(v.x), isinf(v.x), v.x + v.y, isnan(v.x) ? v.y : v.x)";
        assert_exact(gpu, text, &specials);

        // A compiler may merge the two tests into one.
        let pairs = [
            (NAN, 1.0, [1.0, 0.0, 0.0, 1.0]),
            (1.0, NAN, [1.0, 0.0, 0.0, 1.0]),
            (NAN, NAN, [1.0, 1.0, 0.0, 1.0]),
            (INF, 0.0, [0.0, 0.0, 1.0, 0.0]),
        ];
        let text = "vec4(isnan(v.x) || isnan(v.y), isnan(v.x) && isnan(v.y), \
            !isnan(v.x) && !isnan(v.y), isnan(v.x) ? 1 : isnan(v.y))";
        assert_exact(gpu, text, &pairs);

        let corners = [
            (-3.0, 2.0, [9.0, 1.0, -3.0, 0.0]),
            (-1.0, 3.0, [-1.0, 2.0, -1.0, 0.0]),
            (-2.5, 0.5, [NAN, 0.0, -2.0, 0.0]),
            (0.0, 5.0, [0.0, 0.0, 0.0, 0.0]),
            (0.0, -1.0, [INF, 0.0, 0.0, 0.0]),
            (1.5, 1.0, [1.5, 0.5, 2.0, 0.0]),
            (0.499_999_97, 1.0, [0.499_999_97, 0.499_999_97, 0.0, 0.0]),
            (1.0, 41.0, [1.0, 1.0, 1.0, 0.0]),
        ];
        let text = "vec4(pow(v.x, v.y), mod(v.x, v.y), round(v.x), mod(v.y, v.y))";
        assert_exact(gpu, text, &corners);
    });
}

#[test]
fn a_power_and_an_angle_keep_nan_and_infinity() {
    everywhere(|gpu| {
        let x = [f32::NAN, f32::NEG_INFINITY, 0.0];
        let x = gpu.upload((1, 3), &x).unwrap();
        let formula = "vec3(pow(x, 3), pow(x, -2), atan(0, x))";
        let got: Array2<[f32; 3]> = ops::evaluate(formula, &[("x", &x)]).unwrap();
        let got = got.to_vec().unwrap();
        assert!(got[0].iter().all(|value| value.is_nan()), "{got:?}");
        assert_eq!(got[1][..2], [f32::NEG_INFINITY, 0.0]);
        assert_eq!(got[2], [0.0, f32::INFINITY, 0.0]);
    });
}

#[test]
fn a_whole_power_is_exact_and_an_infinite_one_is_as_in_c() {
    const INF: f32 = f32::INFINITY;
    let mut cases = vec![
        ([-1.0, INF], 1.0),
        ([1.0, -INF], 1.0),
        ([-INF, 0.5], INF),
        ([-INF, -0.5], 0.0),
        ([-2.0, 31.0], -2_147_483_648.0),
    ];
    for base in [-3_i64, 5, 10, 255] {
        let powers = (0..).map(|exponent| (exponent, base.pow(exponent)));
        for (exponent, power) in powers.take_while(|(_, power)| power.abs() <= 1 << 24) {
            cases.push(([base as f32, exponent as f32], power as f32));
        }
    }
    let (pairs, wanted): (Vec<_>, Vec<_>) = cases.into_iter().unzip();
    everywhere(|gpu| {
        let v = gpu.upload((1, pairs.len()), &pairs).unwrap();
        let got: Array2<f32> = ops::evaluate("pow(v.x, v.y)", &[("v", &v)]).unwrap();
        assert_eq!(got.to_vec().unwrap(), wanted);
    });
}

#[test]
fn code_for_any_array_can_evaluate_tanh() {
    fn squash<A: AnyArray>(x: &A) -> A {
        ops::evaluate("tanh(x)", &[("x", x)]).unwrap()
    }
    everywhere(|gpu| {
        let x = gpu.upload((1, 3), &[-100.0_f32, 1e-10, 0.5]).unwrap();
        let got = squash(&x).to_vec().unwrap();
        for (got, wanted) in got.into_iter().zip([-1.0, 1e-10, 0.5_f32.tanh()]) {
            assert!((got / wanted - 1.0).abs() < 1e-5, "{got} for {wanted}");
        }
    });
}

#[test]
fn any_operand_under_any_name() {
    let gpu = Context::new().unwrap();
    let bytes = gpu.upload((1, 2), &[[0_u8, 255], [255, 0]]).unwrap();
    let any: &dyn AnyArray = &bytes;
    let unnamed = gpu.zeros::<f32>((9, 9)).unwrap();
    let operands: [(_, &dyn Operand); 5] = [
        ("input", &any),
        ("min", &[2.0, 3.0]),
        ("qp_special", &1.0_f32),
        ("p", &&bytes),
        ("unnamed", &unnamed),
    ];
    let text = "min(min, 2.5) * input\n\t+ qp_special - p.yx";
    let got: Array2<[f32; 2]> = ops::evaluate(text, &operands).unwrap();
    assert_eq!(got.to_vec().unwrap(), [[0.0, 3.5], [3.0, 0.0]]);

    let mut filled = gpu.zeros::<f32>((2, 2)).unwrap();
    ops::evaluate_into("1 / 4", &[], &mut filled).unwrap();
    assert_eq!(filled.to_vec().unwrap(), [0.25; 4]);
    ops::evaluate_into("p.y", &operands, &mut filled).unwrap();
    assert_eq!(filled.to_vec().unwrap(), [1.0, 0.0, 1.0, 0.0]);
}

#[test]
fn mistakes_name_the_operands() {
    let gpu = Context::new().unwrap();
    let [a, b, row] = [(3, 4), (4, 3), (1, 3)].map(|shape| gpu.zeros::<f32>(shape).unwrap());
    let foreign = Context::new().unwrap().zeros::<f32>((1, 1)).unwrap();
    let operands: [(_, &dyn Operand); 5] = [
        ("a", &a),
        ("b", &b),
        ("row", &row),
        ("foreign", &foreign),
        ("huge", &1e300),
    ];
    for (text, kind, cause) in [
        ("a + b", InvalidArgument, "a is 3x4 but b is 4x3"),
        ("row + a", InvalidArgument, "row is 1x3 but a is 3x4"),
        ("a + foreign", InvalidArgument, "foreign belongs to another"),
        ("a * huge", InvalidArgument, "huge is 1e300"),
        ("1 + 2", InvalidArgument, "names no array"),
        (
            "vec2(a)",
            InvalidArgument,
            "2 channels, but the output has 1",
        ),
        ("a + c", Compile, "`c` at character 5 is none of the"),
    ] {
        assert_refused(ops::evaluate::<Array2<f32>>(text, &operands), kind, cause);
    }
    let twice = ops::evaluate::<DynArray>("a", &[("a", &a), ("a", &b)]);
    assert_refused(twice, InvalidArgument, "two operands called \"a\"");

    // A refusal leaves the output as it was.
    let mut dst = gpu.upload((1, 3), &[1.0_f32; 3]).unwrap();
    let larger = ops::evaluate_into("b", &operands, &mut dst);
    assert_refused(larger, InvalidArgument, "b is 4x3 but the output is 1x3");
    assert_eq!(dst.to_vec().unwrap(), [1.0; 3]);
}

#[test]
fn the_largest_expressions_run_on_es_2() {
    needs!(Gles2);
    let gpu = Context::builder().profile(Profile::Gles2).build().unwrap();
    let one = gpu.upload((1, 1), &[1.0_f32]).unwrap();
    let sum = |arrays: usize, scalars: usize| {
        let names: Vec<_> = (0..arrays + scalars).map(|i| format!("a{i}")).collect();
        let mut operands: Vec<(&str, &dyn Operand)> = Vec::new();
        for (i, name) in names.iter().enumerate() {
            operands.push((name, if i < arrays { &one } else { &2.0 }));
        }
        ops::evaluate::<DynArray>(&names.join("+"), &operands)?.to_vec()
    };
    assert_eq!(sum(8, MAX_EXPRESSION_SCALARS).unwrap(), [72.0]);
    assert_refused(sum(9, 0), LimitExceeded, "9 arrays; the limit is 8");
    assert_refused(sum(1, 33), LimitExceeded, "33 scalars; the limit is 32");

    let longest = "-x".repeat(MAX_EXPRESSION_TOKENS / 2);
    let got: DynArray = ops::evaluate(&longest, &[("x", &one)]).unwrap();
    assert_eq!(got.to_vec().unwrap(), [-500.0]);
}
