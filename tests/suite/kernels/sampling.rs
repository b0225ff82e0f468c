use quadpass::{
    Access, AnyArray, Border, Context, Element, ErrorKind, Filter, Input, Kernel, Mipmaps, Sampler,
};

use crate::support::sampling::{element, levels, linear};
use crate::support::{BORDERS, Image, assert_refused, everywhere, float_type};

/// Reads from well outside on one side to well outside on the other, never on an element's edge.
fn sweep<T: Element>(gpu: &Context, sampler: Sampler, src: &dyn AnyArray) -> Image {
    let kind = float_type(src.channels());
    let source =
        format!("{kind} kernel(ivec2 p) {{ return src_sample(vec2(p) * 0.75 - 12.3125); }}");
    let kernel = Kernel::builder("sweep", source)
        .input("src", Input::sampled(sampler).channels(src.channels()));
    let mut result = gpu.zeros::<T>((40, 45)).unwrap();
    kernel
        .build(gpu)
        .unwrap()
        .bind("src", src)
        .run_into(&mut result)
        .unwrap();
    Image::download(&result)
}

fn swept(image: &Image, read: impl Fn([f64; 2], usize) -> f64) -> Image {
    Image::from_fn(40, 45, image.channels, |row, col, channel| {
        read([col, row].map(|i| i as f64 * 0.75 - 12.3125), channel)
    })
}

fn from_srgb(image: &Image) -> Image {
    image.remake(|row, col, channel| match image.at(row, col, channel) {
        alpha if image.channels.is_multiple_of(2) && channel + 1 == image.channels => alpha,
        dark if dark <= 0.04045 => dark / 12.92,
        value => ((value + 0.055) / 1.055).powf(2.4),
    })
}

#[test]
fn each_address_mode_and_filter() {
    let (gpu, image) = (Context::new().unwrap(), Image::random(5, 7, 1, 1));
    let src = image.upload::<f32>(&gpu);
    for modes in (0..5).map(|i| [BORDERS[i], BORDERS[(i + 1) % 5]]) {
        let sweep = |filter| {
            sweep::<f32>(
                &gpu,
                Sampler::new(filter).address_xy(modes[0], modes[1]),
                &src,
            )
        };
        let nearest = swept(&image, |at, _| {
            element(&image, at.map(|at| at.floor() as i64), 0, modes)
        });
        sweep(Filter::Nearest).assert_near(&nearest, 0.0, modes);
        sweep(Filter::Linear).assert_near(
            &swept(&image, |at, _| linear(&image, at, 0, modes)),
            1e-6,
            modes,
        );
    }
}

#[test]
fn srgb_is_decoded_before_filtering() {
    let words: Vec<[u16; 2]> = (0..35).map(|i| [i * 1871, 65535 - i * 999]).collect();
    let light = from_srgb(&Image::from_fn(5, 7, 2, |row, col, channel| {
        f64::from(words[row * 7 + col][channel]) / 65535.0
    }));
    let wanted = swept(&light, |at, channel| {
        linear(&light, at, channel, [Border::Wrap; 2])
    });
    everywhere(|gpu| {
        let sampler = Sampler::new(Filter::Linear)
            .address(Border::Wrap)
            .srgb(true);
        sweep::<[f32; 2]>(gpu, sampler, &gpu.upload((5, 7), &words).unwrap())
            .assert_near(&wanted, 1e-5, "sRGB");
    });
}

#[test]
fn the_hardwares_filter_keeps_its_bound() {
    let image = Image::random(9, 11, 3, 2).map(|value| (value.abs() * 255.0).round() / 255.0);
    let bytes: Vec<u8> = image
        .values
        .iter()
        .map(|value| (value * 255.0).round() as u8)
        .collect();
    let wanted = swept(&image, |at, channel| {
        linear(&image, at, channel, [Border::Mirror; 2])
    });
    everywhere(|gpu| {
        let exact = Sampler::new(Filter::Linear).address(Border::Mirror);
        let bytes = gpu
            .upload::<[u8; 3]>((9, 11), bytemuck::cast_slice(&bytes))
            .unwrap();
        for (src, bound) in [
            (image.upload::<[f32; 3]>(gpu), 1.0 / 128.0),
            (bytes, 2.0 / 128.0),
        ] {
            sweep::<[f32; 3]>(gpu, exact.hardware(true), &src)
                .assert_near(&wanted, bound, "hardware");
            sweep::<[f32; 3]>(gpu, exact, &src).assert_near(&wanted, 1e-6, "exact");
        }
    });
}

#[test]
fn every_level_of_any_shape_is_found() {
    let source =
        "float kernel(ivec2 p) { return src_sample(vec2(p) + 0.5625, lod) + 8.0 * src_at(p + 1); }";
    let gpu = Context::builder().max_texture_size(64).build().unwrap();
    let sampler = Sampler::new(Filter::Nearest)
        .srgb(true)
        .lod_bias(-1.0)
        .lod_clamp(1.0, 6.0);
    let kernel = Kernel::builder("k", source)
        .input("src", sampler)
        .uniform::<f32>("lod")
        .build(&gpu)
        .unwrap();
    for (rows, cols) in [(1, 1), (32, 32), (31, 1), (33, 1), (3, 201), (70, 300)] {
        let image = Image::random(rows, cols, 1, 3).map(f64::abs);
        let (levels, mipmaps) = (
            levels(&from_srgb(&image)),
            Mipmaps::srgb(&image.upload::<f32>(&gpu)).unwrap(),
        );
        assert_eq!(mipmaps.levels(), levels.len());
        for lod in 0..9_usize {
            let level = &levels[lod.saturating_sub(1).clamp(1, 6).min(levels.len() - 1)];
            let wanted = image.remake(|row, col, _| {
                let [y, x] = [(row, level.rows, rows), (col, level.cols, cols)]
                    .map(|(i, to, from)| ((i as f64 + 0.5625) * to as f64 / from as f64) as usize);
                level.at(y, x, 0)
                    + 8.0 * image.bordered(row as i64 + 1, col as i64 + 1, 0, Border::Clamp)
            });
            let result = kernel
                .call()
                .bind_mipmaps("src", &mipmaps)
                .set("lod", lod as f32 + 0.4)
                .run::<f32>()
                .unwrap();
            Image::download(&result).assert_near(&wanted, 1e-5, lod);
        }
    }
}

#[test]
fn a_wrong_declaration_is_refused() {
    let gpu = Context::new().unwrap();
    let builder = Kernel::builder("k", "float kernel(ivec2 p) { return src(0, 0); }");
    let sampler = Sampler::new(Filter::Linear);
    for sampler in [sampler.lod_bias(f32::NAN), sampler.lod_clamp(2.0, 1.0)] {
        assert_refused(
            builder.clone().input("src", sampler).build(&gpu),
            ErrorKind::InvalidArgument,
            "sampler of src",
        );
    }
    builder
        .clone()
        .input("src", sampler.lod_clamp(0.0, f32::INFINITY))
        .build(&gpu)
        .unwrap();
    let mipmaps = Mipmaps::new(&gpu.zeros::<f32>((1, 1)).unwrap()).unwrap();
    let plain = builder.input("src", Access::Anywhere).build(&gpu).unwrap();
    assert_refused(
        plain.call().bind_mipmaps("src", &mipmaps).run::<f32>(),
        ErrorKind::InvalidArgument,
        "no sampler",
    );
}
