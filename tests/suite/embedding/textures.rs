//! Imports and exports. Every canvas has hostile parameters.

use glow::HasContext;
use quadpass::{Context, ErrorKind, HostTexture, Profile, Result};

use super::canvas::{BYTES, Canvas, FLOATS, SRGB};
use super::{Hidden, setups};
use crate::support::assert_refused;
use crate::support::host::{Host, Kind};

fn targets(host: &Host) -> &'static [u32] {
    match host.kind {
        Kind::Es => &[glow::TEXTURE_2D],
        _ => &[glow::TEXTURE_2D, glow::TEXTURE_RECTANGLE],
    }
}

/// The setups on which the application can have float and sRGB textures, which came with ES 3.0.
fn setups_with_formats() -> impl Iterator<Item = super::Setup> {
    setups().filter(|setup| setup.kind != Kind::Es || crate::machine::opens(Profile::Gles3))
}

#[test]
fn floats_cross_exactly_and_across_tiles() {
    let shape = (66, 67);
    let texels: Vec<_> = (0..66 * 67)
        .map(|i| [i as f32 + 0.1, -2.5, 1e6, -(i as f32) - 1.0])
        .collect();
    for setup in setups_with_formats() {
        let host = Host::new(setup.kind);
        let gpu = setup.adopt(&host, Context::builder().max_texture_size(64));
        for &target in targets(&host) {
            let source = Canvas::new(
                &host,
                target,
                FLOATS,
                shape,
                Some(bytemuck::cast_slice(&texels)),
            );
            let result = Canvas::new(&host, target, FLOATS, shape, None);
            let parameters = [source.parameters(), result.parameters()];

            let whole = gpu.import::<[f32; 4]>(&source.texture).unwrap();
            assert!(whole.to_vec().unwrap() == texels);
            whole.export(&result.texture).unwrap();
            assert_eq!([source.parameters(), result.parameters()], parameters);
            assert!(result.read::<f32>() == texels.as_flattened());

            let mut reds = gpu.upload(shape, &vec![0_u8; texels.len()]).unwrap();
            gpu.import_into(&source.texture, &mut reds).unwrap();
            reds.export(&result.texture).unwrap();
            let wanted = texels.iter().flat_map(|texel| [texel[0], 0.0, 0.0, 1.0]);
            assert!(result.read::<f32>().into_iter().eq(wanted));
        }
    }
}

#[test]
fn bytes_cross_exactly_and_srgb_is_decoded_and_encoded() {
    let bytes: Vec<_> = (0..=255_u8).flat_map(|n| [n, !n, n / 2, n]).collect();
    let decode = |v: f32| {
        if v <= 0.04045 {
            v / 12.92
        } else {
            ((v + 0.055) / 1.055).powf(2.4)
        }
    };
    for setup in setups_with_formats() {
        let (host, gpu) = setup.open();
        for format in [BYTES, SRGB] {
            let canvas = |data| Canvas::new(&host, glow::TEXTURE_2D, format, (8, 32), data);
            let (source, result) = (canvas(Some(&bytes)), canvas(None));
            let array = gpu.import::<[f32; 3]>(&source.texture).unwrap();
            for (n, [red, ..]) in array.to_vec().unwrap().into_iter().enumerate() {
                let stored = n as f32 / 255.0;
                let (wanted, bound) = if format == SRGB {
                    // The curve is the driver's. Half a level is this much, near white.
                    (decode(stored), 4.5e-3)
                } else {
                    (stored, 1e-6)
                };
                assert!((red - wanted).abs() < bound, "{red} should be {wanted}");
            }
            array.export(&result.texture).unwrap();
            for (i, (got, &byte)) in result.read::<u8>().into_iter().zip(&bytes).enumerate() {
                let wanted = if i % 4 == 3 { 255 } else { byte };
                // The two curves are the driver's, and llvmpipe's are approximate.
                assert!(
                    got.abs_diff(wanted) <= u8::from(format == SRGB),
                    "{got} should be {wanted}"
                );
            }
        }
    }
}

#[track_caller]
fn assert_invalid<T: std::fmt::Debug>(result: Result<T>, cause: &str) {
    assert_refused(result, ErrorKind::InvalidArgument, cause);
}

#[test]
fn a_wrong_description_is_refused() {
    for setup in setups() {
        let (host, gpu) = setup.open();
        let canvas = |format| Canvas::new(&host, glow::TEXTURE_2D, format, (3, 5), None);
        let bare = |target| unsafe {
            let name = host.gl.create_texture().unwrap();
            host.gl.bind_texture(target, Some(name));
            HostTexture::new(name.0.get(), (3, 5))
        };
        let name = canvas(BYTES).texture.name();
        let depth = (
            glow::DEPTH_COMPONENT16,
            glow::DEPTH_COMPONENT,
            glow::UNSIGNED_SHORT,
        );
        let mut cases = vec![
            (HostTexture::new(0, (3, 5)), "not the name"),
            (HostTexture::new(987_654, (3, 5)), "not the name"),
            (bare(glow::TEXTURE_CUBE_MAP), "not a 2-D"),
            (bare(glow::TEXTURE_2D), "no image"),
            (canvas(depth).texture, "colours"),
        ];
        cases.extend(
            [(5, 3), (2, 5), (3, 4), (4, 5), (3, 6)]
                .map(|shape| (HostTexture::new(name, shape), "rows")),
        );
        if host.reaches((3, 0), (3, 0)) {
            let integers = (glow::RGBA8UI, glow::RGBA_INTEGER, glow::UNSIGNED_BYTE);
            cases.push((canvas(integers).texture, "colours"));
        }
        if host.kind != Kind::Es {
            cases.push((HostTexture::rectangle(name, (3, 5)), "not a rectangle"));
        }
        for (texture, cause) in cases {
            assert_invalid(gpu.import::<f32>(&texture), cause);
            assert_invalid(
                gpu.zeros::<f32>(texture.shape()).unwrap().export(&texture),
                cause,
            );
        }
        let (texture, mut small) = (
            HostTexture::new(name, (3, 5)),
            gpu.zeros::<f32>((1, 1)).unwrap(),
        );
        assert_invalid(small.export(&texture), "3x5");
        assert_invalid(gpu.import_into(&texture, &mut small), "3x5");
        assert_eq!(small.to_vec().unwrap(), [0.0]);
        assert_eq!(host.error(), glow::NO_ERROR);
    }
}

#[test]
fn only_the_applications_textures_are_taken() {
    needs!(Gl33);
    let host = Host::new(Kind::Core);
    let gpu = host.adopt(&Context::builder()).unwrap();
    let _array = gpu.zeros::<[f32; 4]>((3, 5)).unwrap();
    let is_texture = |&name: &u32| unsafe {
        host.gl
            .is_texture(glow::NativeTexture(name.try_into().unwrap()))
    };
    let ours = HostTexture::new((1..100).find(is_texture).unwrap(), (3, 5));
    assert_invalid(gpu.import::<f32>(&ours), "not the name");
    assert_invalid(Context::new().unwrap().import::<f32>(&ours), "adopt");
}

#[test]
fn a_format_that_cannot_be_drawn_to_can_still_be_read() {
    needs!(Gles3);
    let host = Host::new(Kind::Es);
    let gpu = host
        .adopt(&Context::builder().profile(Profile::Gles2))
        .unwrap();
    let shared_exponent = (glow::RGB9_E5, glow::RGB, glow::FLOAT);
    let data = bytemuck::bytes_of(&[0.5_f32, 2.0, 1.0]);
    let canvas = Canvas::new(&host, glow::TEXTURE_2D, shared_exponent, (1, 1), Some(data));
    let array = gpu.import::<[f32; 3]>(&canvas.texture).unwrap();
    assert_eq!(array.to_vec().unwrap(), [[0.5, 2.0, 1.0]]);
    // A driver may go beyond the specification and draw to it, but then it must be right.
    let other = gpu.upload((1, 1), &[[4.0_f32, 1.0, 2.0]]).unwrap();
    let wanted = match other
        .export(&canvas.texture)
        .map_err(|refusal| refusal.kind())
    {
        Ok(()) => [4.0, 1.0, 2.0],
        Err(ErrorKind::Unsupported) => [0.5, 2.0, 1.0],
        Err(kind) => panic!("{kind:?}"),
    };
    assert_eq!(
        gpu.import::<[f32; 3]>(&canvas.texture)
            .unwrap()
            .to_vec()
            .unwrap(),
        [wanted]
    );
}

#[test]
fn the_debug_log_hears_of_no_error() {
    for setup in setups().filter(|setup| setup.hidden == Hidden::NewerEs) {
        let (host, gpu) = setup.open();
        let canvas = Canvas::new(&host, glow::TEXTURE_2D, FLOATS, (3, 5), None);
        let (gl, any) = (&host.gl, glow::DONT_CARE);
        unsafe {
            gl.depth_func(0);
            gl.debug_message_control(any, any, any, &[], false);
            gl.debug_message_control(any, glow::DEBUG_TYPE_ERROR, any, &[], true);
            gl.enable(glow::DEBUG_OUTPUT);
        }
        gpu.import::<f32>(&canvas.texture)
            .unwrap()
            .export(&canvas.texture)
            .unwrap();
        unsafe {
            assert_eq!(gl.get_parameter_i32(glow::DEBUG_LOGGED_MESSAGES), 0);
            assert!(gl.is_enabled(glow::DEBUG_OUTPUT));
        }
    }
}
