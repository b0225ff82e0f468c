//! `quadpass sobel`.

use std::f32::consts::FRAC_PI_2;

use image::ColorType::{L8, La8, Rgba8};

use crate::support::{Folder, assert_near, npy};

#[test]
fn a_ramp_that_rises_downward_gives_each_output() {
    let folder = Folder::new();
    folder.write("in.txt", "0\n1\n2\n");
    for (flags, wanted) in [
        ("", [4.0, 8.0, 4.0]),
        ("--output dx", [0.0; 3]),
        ("--output dy --border wrap", [-4.0, 8.0, -4.0]),
        ("--output dy --border wrap --normalize", [-0.5, 1.0, -0.5]),
        ("--output direction", [FRAC_PI_2; 3]),
    ] {
        folder.run(&format!("sobel in.txt -o out.txt {flags}"));
        assert_near(&folder.numbers("out.txt"), &wanted, 1e-3);
    }
}

#[test]
fn signed_outputs_have_zero_at_mid_grey_and_alpha_is_untouched() {
    let folder = Folder::new();
    folder.save("in.png", 5, La8, &[10, 1, 10, 2, 20, 3, 5, 0, 5, 255]);
    for (flags, [a, b, c, d, e]) in [
        ("--output dx", [128, 168, 108, 68, 128]),
        ("--output dx --normalize", [128, 213, 86, 1, 128]),
        ("", [0, 40, 20, 60, 0]),
        ("--normalize", [0, 170, 85, 255, 0]),
    ] {
        let run = folder.run(&format!("sobel in.png -o out.png {flags}"));
        assert_eq!(run.stderr, "");
        assert_eq!(
            folder.image("out.png").as_bytes(),
            [a, 1, b, 2, c, 3, d, 0, e, 255],
            "{flags}"
        );
    }
    folder.save("in.png", 1, L8, &[0, 9, 9, 0]);
    folder.run("sobel in.png -o out.png --output direction");
    // A quarter turn is half of the 127 levels on either side.
    let levels = folder.image("out.png").into_bytes();
    assert!(matches!(levels[1..3], [191 | 192, 64 | 65]), "{levels:?}");
}

#[test]
fn gray_gives_one_channel_of_luma() {
    let folder = Folder::new();
    folder.save("in.png", 2, Rgba8, &[0, 0, 0, 51, 0, 255, 0, 255]);
    folder.run("sobel in.png -o out.npy --gray");
    let (shape, values) = folder.array("out.npy");
    assert_eq!(shape, "(1, 2, 2)");
    assert_near(&values, &[2.8608, 0.2, 2.8608, 1.0], 1e-5);

    folder.write("in.npy", npy("(1, 2, 3)", &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0]));
    folder.run("sobel in.npy -o out.npy --gray");
    assert_eq!(folder.array("out.npy").0, "(1, 2)");
}

#[test]
fn clipping_is_reported_with_the_range_that_fits() {
    let folder = Folder::new();
    folder.save("in.png", 2, L8, &[0, 255]);
    folder
        .run("sobel in.png -o out.png")
        .says("from 4 to 4 were clipped to 0..1; --normalize");
    folder
        .run("sobel in.png -o out.png --output dx")
        .says("clipped to -0.50196..0.49804");
}

#[test]
fn normalize_copes_with_a_flat_input_and_with_nan() {
    let folder = Folder::new();
    folder
        .write("flat.txt", "3 3\n")
        .write("holed.txt", "nan 0 0 0 5\n");
    folder.run("sobel flat.txt -o out.txt --normalize");
    assert_eq!(folder.numbers("out.txt"), [0.0, 0.0]);
    folder.run("sobel holed.txt -o out.txt --normalize --output dx");
    assert_near(&folder.numbers("out.txt")[2..], &[0.0, 1.0, 1.0], 1e-6);
}

#[test]
fn a_vector_is_refused() {
    let folder = Folder::new();
    folder.write("in.npy", npy("(2,)", &[0.0, 1.0]));
    folder
        .exits(1, "sobel in.npy -o out.npy")
        .says("in.npy: it is a 1-D array");
}

#[test]
fn a_gradient_near_the_largest_float_is_normalized() {
    let folder = Folder::new();
    folder.write("huge.csv", "0,0,0\n0,1e+38,0\n0,0,0\n");
    folder.run("sobel huge.csv --normalize -o out.txt");
    let corner = 0.5_f32.sqrt();
    let wanted = [corner, 1.0, corner, 1.0, 0.0, 1.0, corner, 1.0, corner];
    assert_near(&folder.numbers("out.txt"), &wanted, 1e-5);
}
