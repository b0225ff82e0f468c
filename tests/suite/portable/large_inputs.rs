//! Inputs that may be read anywhere, and that do not fit in one texture as they are.

use quadpass::Border::{Clamp, Constant, Mirror, Reflect, Wrap};
use quadpass::ErrorKind::{KernelFault, LimitExceeded};
use quadpass::limits::{MAX_LEGACY_COORDINATE, MAX_SAMPLED_SIDE};
use quadpass::{
    Access, Border, Context, DynArray, Filter, HostView, HostViewMut, Input, Kernel, Profile,
    RawCompute, Sampler, Stream,
};

use super::broadcast::{small_device, view};
use crate::support::sampling::{levels, linear};
use crate::support::{BORDERS, Image, assert_refused, everywhere, everywhere_tiled, float_type};
use crate::support::{everywhere_with, share_of, with_context};

/// Places all over `table` and a little outside it, in quarters of an element. Its corners are among them.
fn places(table: &Image) -> Image {
    let mut rng = fastrand::Rng::with_seed(1);
    Image::from_fn(17, 19, 2, |row, col, axis| {
        let side = [table.cols, table.rows][axis] as i64;
        let near_the_ends = [-3, -1, 0, side - 1, side, side + 2];
        let element = match near_the_ends.get([col, row][axis]) {
            Some(&element) => element,
            None => rng.i64(0..side),
        };
        element as f64 + f64::from(rng.u8(..4)) / 4.0
    })
}

/// The kernel `source`, with an input `table` and an input `place`.
fn reader(gpu: &Context, source: &str, table: Input) -> Kernel {
    let source = format!("{} {source}", float_type(table.channel_count()));
    let builder = Kernel::builder("k", source).input("table", table);
    let place = Input::new(Access::Point).channels(2);
    builder.input("place", place).build(gpu).unwrap()
}

fn read(kernel: &Kernel, table: &DynArray, places: &Image) -> Image {
    let gpu = table.context();
    let mut result = DynArray::zeros(gpu, (places.rows, places.cols), table.channels()).unwrap();
    let place = places.upload_dyn(gpu);
    let call = kernel.bind("table", table).bind("place", &place);
    call.run_into(&mut result).unwrap();
    Image::download_dyn(&result)
}

/// `array` holds the numbers of `table`, to within `bound`.
fn assert_gathers(array: &DynArray, table: &Image, border: Border, bound: f64) {
    let source = "kernel(ivec2 p) { return table_at(ivec2(floor(place(0, 0)))); }";
    let input = Input::new(Access::Anywhere).channels(table.channels);
    let kernel = reader(array.context(), source, input.border(border));
    let places = places(table);
    let wanted = Image::from_fn(places.rows, places.cols, table.channels, |y, x, channel| {
        let [col, row] = [0, 1].map(|axis| places.at(y, x, axis).floor() as i64);
        table.bordered(row, col, channel, border)
    });
    read(&kernel, array, &places).assert_near(&wanted, bound, (array, border));
}

fn assert_samples(array: &DynArray, table: &Image, border: Border) {
    let source = "kernel(ivec2 p) { return table_sample(place(0, 0)) + table_at(table_size - 1); }";
    // The hardware's filter cannot serve, and so the result is exact.
    let sampler = Sampler::new(Filter::Linear).address(border).hardware(true);
    let input = Input::sampled(sampler).channels(table.channels);
    let kernel = reader(array.context(), source, input);
    let places = places(table);
    let wanted = Image::from_fn(places.rows, places.cols, table.channels, |y, x, channel| {
        let [across, down] = [0, 1].map(|axis| places.at(y, x, axis) - 0.5);
        let mut value = table.at(table.rows - 1, table.cols - 1, channel);
        for row in [down.floor(), down.floor() + 1.0] {
            for col in [across.floor(), across.floor() + 1.0] {
                let weight = (1.0 - (row - down).abs()) * (1.0 - (col - across).abs());
                value += weight * table.bordered(row as i64, col as i64, channel, border);
            }
        }
        value
    });
    read(&kernel, array, &places).assert_near(&wanted, 1e-6, (array, border));
}

#[test]
fn any_shape_is_gathered() {
    everywhere_tiled(|gpu| {
        let cases = [
            // A few tiles, which most profiles read where they lie.
            (67, 67, 4, Constant(0.75)),
            // Thin, and so folded into one texture.
            (1, 2003, 2, Wrap),
            (1009, 1, 1, Reflect),
            // Folded into several.
            (331, 17, 3, Mirror),
        ];
        for (rows, cols, channels, border) in share_of(gpu, 3, cases) {
            let table = Image::random(rows, cols, channels, 2);
            assert_gathers(&table.upload_dyn(gpu), &table, border, 0.0);
        }
    });
}

#[test]
fn eight_and_sixteen_bits_are_gathered() {
    let mut rng = fastrand::Rng::with_seed(3);
    let words: Vec<u16> = (0..1009 * 2).map(|_| rng.u16(..)).collect();
    let bytes: Vec<[u8; 2]> = (0..131).map(|_| [rng.u8(..), rng.u8(..)]).collect();
    let of_words = Image::from_fn(1009, 2, 1, |y, x, _| f64::from(words[2 * y + x]) / 65535.0);
    let of_bytes = Image::from_fn(1, 131, 2, |_, x, i| f64::from(bytes[x][i]) / 255.0);
    let cases = [
        (HostView::new((1009, 2), &words).unwrap(), &of_words),
        (HostView::new((1, 131), &bytes).unwrap(), &of_bytes),
    ];
    everywhere_tiled(|gpu| {
        for (samples, table) in share_of(gpu, 2, cases) {
            let array = DynArray::upload(gpu, samples).unwrap();
            assert_gathers(&array, table, Clamp, 1e-7);
        }
    });
}

/// Rows of full length are folded in two digits, which the smallest textures never need.
#[test]
fn arrays_that_are_long_for_the_devices_own_textures_are_folded() {
    everywhere(|gpu| {
        let side = gpu.info().max_texture_size;
        for (rows, cols) in share_of(gpu, 2, [(2, 16 * side + 7), (4 * side + 5, 3)]) {
            let table = Image::random(rows, cols, 1, 4);
            assert_gathers(&table.upload_dyn(gpu), &table, Wrap, 0.0);
        }
    });
}

#[test]
fn samples_blend_across_seams_and_folds() {
    everywhere_tiled(|gpu| {
        let cases = [(67, 13, 4, Wrap), (3, 2003, 1, Constant(0.75))];
        for (rows, cols, channels, border) in share_of(gpu, 2, cases) {
            let table = Image::random(rows, cols, channels, 5);
            assert_samples(&table.upload_dyn(gpu), &table, border);
        }
    });
}

#[test]
fn everyday_arrays_are_read_anywhere_without_float_textures() {
    needs!(Gles2Rgba8);
    let shapes = [
        (1, 4096, 1),
        (2100, 1, 2),
        (480, 640, 3),
        (720, 1280, 1),
        (720, 1280, 2),
        (720, 1280, 4),
    ];
    with_context(&Context::builder().profile(Profile::Gles2Rgba8), |gpu| {
        for (index, (rows, cols, channels)) in shapes.into_iter().enumerate() {
            let table = Image::random(rows, cols, channels, 6);
            let array = table.upload_dyn(gpu);
            // Each array takes two of the modes.
            assert_gathers(&array, &table, BORDERS[index % 5], 0.0);
            assert_samples(&array, &table, BORDERS[(index + 2) % 5]);
        }
    });
}

#[test]
fn mipmaps_take_several_textures() {
    let source = "vec4 kernel(ivec2 p) { return src_sample(vec2(p) / 8.0, float(p.x)); }";
    let image = Image::random(37, 19, 4, 7);
    let levels = levels(&image);
    let modes = [Wrap, Constant(0.25)];
    let wanted = Image::from_fn(11, levels.len(), 4, |row, col, channel| {
        let level = &levels[col];
        let at = [col * level.cols, row * level.rows].map(|eighths| eighths as f64 / 8.0);
        linear(level, at, channel, modes)
    });
    everywhere_tiled(|gpu| {
        let sampler = Sampler::new(Filter::Linear).normalized(true);
        let sampler = sampler.address_xy(modes[0], modes[1]);
        let input = Input::sampled(sampler).channels(4);
        let kernel = Kernel::builder("k", source).input("src", input);
        let kernel = kernel.build(gpu).unwrap();
        let mipmaps = image.upload_dyn(gpu).mipmaps().unwrap();
        let mut got = gpu.zeros::<[f32; 4]>((wanted.rows, wanted.cols)).unwrap();
        let call = kernel.call().bind_mipmaps("src", &mipmaps);
        call.run_into(&mut got).unwrap();
        Image::download(&got).assert_near(&wanted, 1e-5, "levels");
    });
}

#[test]
fn a_fallback_reads_two_large_inputs_checked_and_streamed() {
    let raw = "void main() { store(ivec2(gl_GlobalInvocationID.xy), -1.0); }";
    let fallback = "float kernel(ivec2 p) {
        return down_at(ivec2(0, p.y)) * across(0, 0) + u(p.y == stray_row ? 1 : 0, 0);
    }";
    let (rows, cols) = (331, 263);
    let down = Image::random(rows, 1, 1, 8);
    let across = Image::random(1, cols, 1, 9);
    let u = Image::random(rows, cols, 1, 10);
    let wanted = u.remake(|y, x, _| down.at(y, 0, 0) * across.at(0, x, 0) + u.at(y, x, 0));
    let [down_floats, u_floats] = [&down, &u].map(Image::floats);
    everywhere_with(small_device(), |gpu| {
        let kernel = Kernel::builder("k.comp", raw)
            .raw(RawCompute::new([1, 1, 1]).fallback("k.glsl", fallback))
            .input("across", Access::Anywhere)
            .input("u", Access::Point)
            .input("down", Access::Anywhere)
            .uniform::<i32>("stray_row")
            .checking(true)
            .build(gpu)
            .unwrap();
        let resident = across.upload_dyn(gpu);
        let call = kernel.bind("across", &resident);
        let call = call.bind_host("down", view(&down, &down_floats));
        let call = call.bind_host("u", view(&u, &u_floats));

        let mut got = vec![f32::NAN; rows * cols];
        let mut stream = |stray_row: i32| {
            let output = HostViewMut::new((rows, cols), &mut got).unwrap();
            Stream::new(gpu).run(&call.clone().set("stray_row", stray_row), output)
        };
        assert_refused(stream(300), KernelFault, "at p = (0, 300), u(1, 0)");
        stream(-1).unwrap();
        Image::from_floats(rows, cols, &got).assert_near(&wanted, 1e-6, "fallback");
    });
}

#[test]
fn the_free_units_are_filled_to_the_last_element() {
    let source = "kernel(ivec2 p) { return table_at(table_size - 1 - p) + place(0, 0).x; }";
    everywhere_tiled(|gpu| {
        let info = gpu.info();
        let texels_per_element = if info.storage == quadpass::Storage::Float32 {
            1
        } else {
            4
        };
        // The other input takes one unit.
        let most = (info.texture_units - 1) * 64 * 64 / texels_per_element;
        let kernel = reader(gpu, source, Input::new(Access::Anywhere).channels(4));

        let mut table = Image::random(most / 128, 128, 4, 11);
        *table.values.last_mut().unwrap() = f64::NAN;
        let places = Image::from_fn(table.rows, 2, 2, |_, _, _| 0.0);
        let mut got = read(&kernel, &table.upload_dyn(gpu), &places);
        assert!(got.values[3].is_nan());
        let mut wanted = got.remake(|y, x, i| table.at(table.rows - 1 - y, 127 - x, i));
        (got.values[3], wanted.values[3]) = (0.0, 0.0);
        got.assert_near(&wanted, 0.0, "full");

        let zeros = vec![0.0_f32; 4 * (most + 1)];
        let one_more = HostView::interleaved((1, most + 1), 4, &zeros).unwrap();
        let place = places.upload_dyn(gpu);
        let call = kernel.bind("place", &place).bind_host("table", one_more);
        let cause = format!("It has {} elements, but the limit is {most}", most + 1);
        assert_refused(call.run::<[f32; 4]>(), LimitExceeded, &cause);
    });
}

#[test]
fn a_side_whose_positions_would_be_inexact_is_refused() {
    needs!(Gles2);
    let gpu = Context::builder().profile(Profile::Gles2).build().unwrap();
    let bytes = vec![0_u8; MAX_LEGACY_COORDINATE + 1];
    let anywhere = Input::new(Access::Anywhere);
    for (input, limit) in [
        (anywhere, MAX_LEGACY_COORDINATE),
        (anywhere.border(Mirror), MAX_LEGACY_COORDINATE / 2),
        (Sampler::new(Filter::Nearest).into(), MAX_SAMPLED_SIDE),
    ] {
        let source = "float kernel(ivec2 p) { return table_at(ivec2(0)); }";
        let kernel = Kernel::builder("k", source).input("table", input);
        let kernel = kernel.build(&gpu).unwrap();
        let table = HostView::new((1, limit + 1), &bytes[..=limit]).unwrap();
        let call = kernel.call().bind_host("table", table);
        let outcome = call.run_into(&mut gpu.zeros::<f32>((1, 1)).unwrap());
        assert_refused(outcome, LimitExceeded, &format!("only up to {limit}"));
    }
}
