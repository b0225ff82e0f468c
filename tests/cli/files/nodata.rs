//! Values that a file declares to be no measurement: NaN in memory, and nodata again in a TIFF.

use tiff::tags::Tag;

use super::tiff_file::{Page, nodata, stored, tag, tiff};
use super::{cases, same, values};
use crate::support::Folder;

const NAN: f32 = f32::NAN;

#[test]
fn nodata_is_never_blurred_into_the_ground() {
    let folder = cases();
    for file in ["dem.tif", "dem.asc", "dem.asc --header-rows 6"] {
        for flags in ["--sigma 1", "--sigma-x 1 --sigma-y 0"] {
            folder
                .run(&format!("blur {file} -o o.tif {flags}"))
                .says("nodata (-9999")
                .says("read as NaN");
            assert_eq!(nodata(&folder, "o.tif").unwrap(), "-9999");
            let heights = stored(&folder, "o.tif");
            assert!(heights.contains(&-9999.0));
            assert!(
                heights
                    .iter()
                    .all(|&h| h == -9999.0 || (h - 500.0).abs() < 1e-3)
            );
        }
    }
    folder
        .run("blur dem.asc -o o.csv --sigma 0")
        .says("written as NaN");
    assert_eq!(folder.read("o.csv"), b"500,500,500\n500,nan,500\n");
}

#[test]
fn every_type_of_sample_has_its_nodata() {
    let folder = Folder::new();
    for (page, valid) in [
        (Page::row(1, &[51_u8, 255]).nodata("255"), 0.2),
        (Page::row(1, &[65535_u16, 0]).nodata("0"), 1.0),
        (Page::row(2, &[7_i16, i16::MIN]).nodata("-32768.0"), 7.0),
        // The two are one number as floats.
        (
            Page::row(1, &[u64::MAX - 1, u64::MAX]).nodata("18446744073709551615"),
            u64::MAX as f32,
        ),
        (
            Page::row(3, &[7.0, f32::MIN]).nodata("-3.4028234663852886e+38"),
            7.0,
        ),
        (
            Page::row(3, &[7.0, f64::MIN]).nodata("-1.7976931348623157e+308"),
            7.0,
        ),
        (Page::row(3, &[7.0, NAN]).nodata("nan"), 7.0),
    ] {
        let (got, run) = values(folder.write("a.tif", tiff(&[page])), "a.tif");
        assert!(
            got[1].is_nan() && (got[0] / valid - 1.0).abs() < 1e-6,
            "{got:?}"
        );
        run.says("read as NaN");
        folder.run("blur a.tif -o o.tif --sigma 0");
        folder.run("compare a.tif o.tif");
    }
}

#[test]
fn an_integer_image_keeps_its_depth_and_its_nodata() {
    let folder = Folder::new();
    folder.write(
        "a.tif",
        tiff(&[Page::row(1, &[9_u8, 9, 9, 9, 255]).nodata("255")]),
    );
    folder.write("copy.glsl", "float kernel(ivec2 p) { return u(0, 0); }");
    for (command, levels) in [
        (
            "blur a.tif --sigma 1 --radius 1",
            [9.0, 9.0, 9.0, 255.0, 255.0],
        ),
        (
            "sobel a.tif --output dx",
            [128.0, 128.0, 128.0, 255.0, 255.0],
        ),
        ("run copy.glsl --input u=a.tif", [9.0, 9.0, 9.0, 9.0, 255.0]),
        (
            "run copy.glsl --input u=a.tif --steps 2",
            [9.0, 9.0, 9.0, 9.0, 255.0],
        ),
    ] {
        let run = folder.run(&format!("{command} -o o.tif"));
        assert_eq!(run.stderr.lines().count(), 1, "{run:?}");
        assert_eq!(stored(&folder, "o.tif"), levels, "{command}");
        assert_eq!(nodata(&folder, "o.tif").unwrap(), "255");
    }
    folder
        .run("blur a.tif -o o.png --sigma 0")
        .says("no longer marked");
}

#[test]
fn a_true_result_never_becomes_nodata() {
    let folder = Folder::new();
    folder.write(
        "void.tif",
        tiff(&[Page::row(1, &[9_u8, 9, 9, 0]).nodata("0")]),
    );
    folder
        .run("sobel void.tif -o o.tif")
        .says("255 marks nodata instead");
    assert_eq!(stored(&folder, "o.tif")[..3], [0.0, 0.0, 255.0]);
    assert_eq!(nodata(&folder, "o.tif").unwrap(), "255");

    folder
        .run("sobel void.tif -o o.tif --depth 32")
        .says("NaN marks nodata");
    assert!(same(&stored(&folder, "o.tif")[..3], &[0.0, 0.0, NAN]));
    assert_eq!(nodata(&folder, "o.tif").unwrap(), "nan");

    // A ramp through all 256 levels, with nodata after it or without.
    folder.write(
        "ramp.glsl",
        "float kernel(ivec2 p) { return p.x < 256 ? float(p.x) / 255.0 : u(0, 0); }",
    );
    let ramp = "run ramp.glsl --input u=void.tif -o o.tif --size";
    folder
        .run(&format!("{ramp} 256x1"))
        .says("declares no nodata value");
    assert_eq!(nodata(&folder, "o.tif"), None);
    folder.run(&format!("{ramp} 257x1")).says("raised to 1");
    let levels = stored(&folder, "o.tif");
    assert_eq!([levels[0], levels[255], levels[256]], [1.0, 255.0, 0.0]);
}

#[test]
fn a_mask_marks_nodata() {
    let mask = Page::row(1, &[0b1010_0000_u8])
        .with(Tag::ImageWidth, &[3])
        .with(Tag::BitsPerSample, &[1])
        .with(Tag::PhotometricInterpretation, &[4])
        .with(Tag::NewSubfileType, &[4]);
    let folder = Folder::new();
    folder.write("a.tif", tiff(&[Page::row(3, &[1.0_f32, 2.0, 3.0]), mask]));
    let (got, run) = values(&folder, "a.tif");
    assert!(same(&got, &[1.0, NAN, 3.0]));
    assert!(!run.says("masked").stderr.contains("only the first"));
}

#[test]
fn a_grids_header_is_obeyed_or_the_table_is_refused() {
    let folder = Folder::new();
    let header =
        "NCOLS 2\r\nNROWS 2\r\nXLLCENTER 10\r\nYLLCENTER 20\r\nCELLSIZE 2\r\nnodata_value -1,5\r\n";
    folder.write("a.asc", format!("{header}1 -1,50 3\r\n4,5\r\n"));
    assert!(same(&values(&folder, "a.asc").0, &[1.0, NAN, 3.0, 4.5]));
    folder.run("blur a.asc -o o.tif --sigma 0");
    let tie_point = tag(&folder, "o.tif", Tag::ModelTiepointTag).unwrap();
    assert_eq!(tie_point.into_f64_vec().unwrap()[3..5], [9.0, 23.0]);

    folder.write("short.asc", format!("{header}1 2\n"));
    folder
        .exits(1, "compare short.asc short.asc")
        .says("calls for 2 rows of 2");
    for top in ["rows: 1\ncols: 3\nnull: -9999", "# nodata = -9999"] {
        folder.write("other.txt", format!("{top}\n1 -9999 3\n"));
        folder
            .exits(1, "compare other.txt other.txt")
            .says("changes the meaning");
    }
}
