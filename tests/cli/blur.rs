//! `quadpass blur`.

use image::ColorType::{L8, Rgb8, Rgba8};

use crate::support::{Folder, assert_near, npy};

/// The normalised weights of sigma 1 and radius 1.
const SIDE: f32 = 0.274_068_62;
const CENTRE: f32 = 0.451_862_76;

#[test]
fn each_border_gives_its_own_edge() {
    let folder = Folder::new();
    folder.write("in.txt", "1 2 4\n");
    for (flags, outside) in [
        ("", 1.0),
        ("--border nearest", 1.0),
        ("--border reflect", 1.0),
        ("--border mirror", 2.0),
        ("--border WRAP", 4.0),
        ("--border constant", 0.0),
        ("--border constant --border-value -3", -3.0),
    ] {
        folder.run(&format!(
            "blur in.txt -o out.txt --sigma 1 --sigma-y 0 --radius 1 {flags}"
        ));
        assert_near(
            &folder.numbers("out.txt")[..1],
            &[CENTRE + SIDE * (outside + 2.0)],
            1e-5,
        );
    }
}

#[test]
fn sigma_y_blurs_down_and_a_vector_has_one_axis() {
    let folder = Folder::new();
    folder.write("in.txt", "0 0\n1 0\n0 0\n");
    folder.run("blur in.txt -o out.txt --sigma-x 0 --sigma-y 1 --radius 1");
    assert_near(
        &folder.numbers("out.txt"),
        &[SIDE, 0.0, CENTRE, 0.0, SIDE, 0.0],
        1e-6,
    );

    folder.write("in.npy", npy("(3,)", &[0.0, 1.0, 0.0]));
    folder.run("blur in.npy -o out.npy --sigma 1 --radius 1 --border constant");
    let (shape, values) = folder.array("out.npy");
    assert_eq!(shape, "(3,)");
    assert_near(&values, &[SIDE, CENTRE, SIDE], 1e-6);
}

#[test]
fn the_approximations_are_close_but_not_the_exact_blur() {
    let folder = Folder::new();
    let step: Vec<f32> = (0..200).map(|i| f32::from(i > 90)).collect();
    folder.write("in.npy", npy("(1, 200)", &step));
    folder.run("blur in.npy -o exact.npy --sigma 8");
    for flag in ["--fixed-taps", "--downsample 4"] {
        folder.run(&format!("blur in.npy -o near.npy --sigma 8 {flag}"));
        folder.run("compare exact.npy near.npy --tol 0.1");
        folder.exits(1, "compare exact.npy near.npy --tol 1e-4");
    }
}

#[test]
fn linear_light_averages_black_and_white_to_188() {
    let folder = Folder::new();
    folder.save("in.png", 2, L8, &[0, 255]);
    folder.run("blur in.png -o out.png --sigma 9 --border wrap --linear-light");
    assert_eq!(folder.image("out.png").as_bytes(), [188, 188]);
}

#[test]
fn an_odd_width_is_not_sheared_tiled_or_streamed() {
    let folder = Folder::new();
    let samples: Vec<u8> = (0..1773 * 40 * 3).map(|_| fastrand::u8(..)).collect();
    folder.save("in.png", 1773, Rgb8, &samples);
    let run =
        folder.run("blur in.png -o out.ppm --sigma 0 --max-texture-size 64 --memory-budget 1MiB");
    assert_eq!(run.stderr, "");
    assert!(folder.image("out.ppm").as_bytes() == samples);
}

#[test]
fn a_transparent_colour_never_shows_and_each_format_gets_its_kind_of_alpha() {
    let folder = Folder::new();
    folder.save("in.png", 2, Rgba8, &[255, 0, 0, 255, 0, 255, 0, 0]);
    let blur =
        |from: &str, to: &str| folder.run(&format!("blur {from} -o {to} --sigma 1 --radius 1"));
    let [left, right] = [1.0 - SIDE, SIDE];
    blur("in.png", "out.png");
    assert_eq!(
        folder.image("out.png").as_bytes(),
        [255, 0, 0, 185, 255, 0, 0, 70]
    );
    blur("in.png", "out.exr");
    let stored = folder.image("out.exr").into_rgba32f().into_raw();
    assert_near(
        &stored,
        &[left, 0.0, 0.0, left, right, 0.0, 0.0, right],
        1e-5,
    );
    folder.run("blur out.exr -o out.npy --sigma 0");
    assert_near(
        &folder.array("out.npy").1,
        &[1.0, 0.0, 0.0, left, 1.0, 0.0, 0.0, right],
        1e-5,
    );
    blur("in.png", "out.jpg").says("alpha was dropped");
}

#[test]
fn only_real_clipping_is_reported() {
    let folder = Folder::new();
    folder
        .write("hot.txt", "-1 0.5 7\n")
        .write("fits.txt", "0 1.001\n")
        .write("nan.txt", "nan 0\n");
    folder
        .run("blur hot.txt -o out.png --sigma 0")
        .says("out.png: values from -1 to 7 were clipped to 0..1");
    assert_eq!(
        folder.image("out.png").to_luma16().into_raw(),
        [0, 32768, 65535]
    );
    assert_eq!(
        folder
            .run("blur fits.txt -o out.png --depth 8 --sigma 0")
            .stderr,
        ""
    );
    assert_eq!(
        folder.run("blur hot.txt -o out.png --sigma 0 -q").stderr,
        ""
    );
    folder.run("blur nan.txt -o out.png --sigma 0").says("NaN");
    folder
        .run("blur out.png -o out.png --sigma 1 --border constant --border-value 9")
        .says("clipped");
}

#[test]
fn bad_values_are_named_and_leave_the_output_alone() {
    let folder = Folder::new();
    folder.write("in.txt", "1 2\n").write("out.txt", "old");
    for (flags, cause) in [
        ("--sigma -1", "must not be negative"),
        ("--sigma=-1e-3", "must not be negative"),
        ("--sigma nan", "must be finite"),
        ("--sigma two", "not a number"),
        ("--sigma 2,5", "--sigma-x and --sigma-y"),
        ("--sigma-x 2", "--sigma <S>"),
        ("--sigma 1e9", "largest radius"),
        ("--sigma 1 --radius 1.5", "fractional"),
        ("--sigma 1 --downsample 0", "not 0"),
        ("--sigma 1 --border-value 1", "needs --border constant"),
        (
            "--sigma 1 --border constant --border-value 1e39",
            "too large",
        ),
    ] {
        folder
            .exits(2, &format!("blur in.txt -o out.txt {flags}"))
            .says(cause);
    }
    folder.write("empty.npy", npy("(0, 3)", &[]));
    for (flags, cause) in [
        ("missing.png", "cannot read missing.png"),
        ("empty.npy", "empty"),
        ("in.txt --device 999", "999"),
    ] {
        folder
            .exits(1, &format!("blur {flags} -o out.txt --sigma 1"))
            .says(cause);
    }
    if crate::machine::opens(quadpass::Profile::Gl21) {
        let blur = "blur in.txt --profile gl21 --path compute -o out.txt --sigma 1";
        folder.exits(1, blur).says("compute path needs");
    }
    assert_eq!(folder.read("out.txt"), b"old");
}
