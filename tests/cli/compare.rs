//! `quadpass compare`.

use std::fs::File;

use image::ColorType::{Rgb8, Rgba8};
use serde_json::{Value, json};

use crate::support::{Folder, Run, npy, pgm};

#[test]
fn the_largest_difference_is_placed_and_held_to_the_tolerance() {
    let folder = Folder::new();
    folder
        .write("a.csv", "1,2\n3,4\n")
        .write("b.npy", npy("(2, 2)", &[1.25, 2.0, 2.5, 4.0]));
    folder
        .exits(1, "compare a.csv b.npy --tol 0.25")
        .prints("largest difference 0.5 at row 1, column 0: 3.0 against 2.5")
        .prints("1 of 4 values");
    folder.exits(1, "compare a.csv b.npy");
    folder.run("compare a.csv b.npy --tol 0.5");
    assert_eq!(
        folder.run("compare a.csv a.csv").stdout,
        "largest difference 0\n"
    );
    folder
        .exits(2, "compare a.csv b.npy --tol -1")
        .says("negative");

    folder
        .save("a.png", 1, Rgb8, &[9, 9, 9])
        .save("b.bmp", 1, Rgb8, &[9, 9, 10]);
    folder
        .run("compare a.png b.bmp --tol 0.004")
        .prints("channel 2");
}

#[test]
fn nan_and_infinity_equal_only_themselves() {
    let folder = Folder::new();
    folder
        .write("a.txt", "nan inf\n")
        .write("b.txt", "0 inf\n")
        .write("c.txt", "nan -inf\n");
    folder.run("compare a.txt a.txt");
    folder
        .exits(1, "compare a.txt b.txt --tol 1e300")
        .prints("inf at row 0, column 0");
    folder.exits(1, "compare b.txt a.txt --tol 1e300");
    folder
        .exits(1, "compare a.txt c.txt --tol 1e300")
        .prints("column 1");
}

#[test]
fn sizes_must_match_but_a_vector_is_a_row_or_a_column() {
    let folder = Folder::new();
    folder
        .write("row.txt", "1 2\n")
        .write("column.txt", "1\n2\n")
        .write("v.npy", npy("(2,)", &[1.0, 2.0]));
    folder
        .exits(1, "compare row.txt column.txt")
        .says("column.txt has 2 rows by 1 column");
    folder.run("compare v.npy row.txt");
    folder.run("compare column.txt v.npy");
}

fn report(run: &Run) -> Value {
    serde_json::from_str(&run.stdout).unwrap()
}

#[test]
fn psnr_is_of_the_mean_square_over_all_frames() {
    let folder = Folder::new();
    folder
        .write("a.pgm", [pgm(2, &[0, 0]), pgm(2, &[9, 9])].concat())
        .write("b.pgm", [pgm(2, &[3, 0]), pgm(2, &[9, 5])].concat());
    // The mean square is (9 + 16) / 4 levels, whose root is 2.5; and 20 log10(255 / 2.5) = 40.172.
    folder
        .exits(1, "compare a.pgm b.pgm")
        .prints("\nPSNR 40.17 dB\n");

    let mut command = folder.command("compare - b.pgm --tol 0.015 --json");
    command.stdin(File::open(folder.path("a.pgm")).unwrap());
    let found = report(&Run::checked(1, command.output().unwrap()));
    assert!((found["psnr"].as_f64().unwrap() - 40.172).abs() < 1e-3);
    assert_eq!([&found["images"], &found["values"]], [2, 4]);
    assert_eq!(found["values_past_tolerance"], 1);
    assert_eq!(found["largest_at"]["image"], 1);
}

#[test]
fn json_has_every_field_whatever_happens() {
    let folder = Folder::new();
    folder
        .write("a.txt", "1 2\n")
        .write("b.txt", "1 2.5\n")
        .write("nan.txt", "1 nan\n");
    let mut found = report(&folder.run("compare a.txt b.txt --tol 0.5 --json"));
    assert!((found["psnr"].take().as_f64().unwrap() - 9.0309).abs() < 1e-4);
    let place =
        json!({"file": null, "image": 0, "row": 0, "column": 1, "channel": 0, "a": 2.0, "b": 2.5});
    let wanted = json!({
        "ok": true, "error": null, "images": 1, "values": 2, "values_past_tolerance": 0,
        "largest_difference": 0.5, "largest_at": place, "psnr": null, "tolerance": 0.5, "files": null,
    });
    assert_eq!(found, wanted);

    for (status, other, largest) in [
        (0, "a.txt", json!(0.0)),
        (1, "nan.txt", json!(null)),
        (1, "absent.txt", json!(null)),
    ] {
        let found = report(&folder.exits(status, &format!("compare a.txt {other} --json")));
        assert_eq!(found["ok"], status == 0);
        assert_eq!(found["largest_difference"], largest);
        assert_eq!(found["psnr"], json!(null));
        assert_eq!(found["error"].is_string(), other == "absent.txt");
    }
}

#[test]
fn the_picture_shows_what_is_past_the_tolerance_and_floats_keep_it_all() {
    let folder = Folder::new();
    folder.write("a.npy", npy("(1, 5, 2)", &[0.0; 10])).write(
        "b.npy",
        npy(
            "(1, 5, 2)",
            &[0.0, 0.0, 0.5, 0.0, 1.0, -2.0, 8.0, 0.0, f32::NAN, 0.0],
        ),
    );
    folder.exits(1, "compare a.npy b.npy --tol 0.5 --diff d.png");
    // 2 is a quarter of the largest, and 64 + 191 / 4 rounds to 112.
    assert_eq!(folder.image("d.png").as_bytes(), [0, 0, 112, 255, 255]);
    folder.exits(1, "compare a.npy b.npy --tol 0.5 --diff d.npy");
    assert_eq!(folder.array("d.npy").1, [0.0, 0.5, 2.0, 8.0, f32::INFINITY]);
    folder.run("compare a.npy a.npy --diff d.png");
    assert_eq!(folder.image("d.png").as_bytes(), [0; 5]);

    for (diff, cause) in [
        ("./b.npy", "written over b.npy"),
        ("-", "must name a file"),
        ("d", ".png"),
    ] {
        folder
            .exits(2, &format!("compare a.npy b.npy --diff {diff}"))
            .says(cause);
    }
}

#[test]
fn streams_give_a_stream_of_pictures_or_else_the_worst() {
    let stream = |frames: [[u8; 2]; 3]| frames.map(|levels| pgm(2, &levels)).concat();
    let folder = Folder::new();
    folder
        .write("a.pgm", stream([[0, 0]; 3]))
        .write("b.pgm", stream([[1, 0], [0, 9], [0, 0]]));
    folder.exits(1, "compare a.pgm b.pgm --diff d.pgm");
    let pictures = stream([[255, 0], [0, 255], [0, 0]]);
    assert_eq!(folder.read("d.pgm"), pictures);
    folder
        .exits(1, "compare a.pgm b.pgm --diff d.png")
        .says("shows image 1");
    assert_eq!(folder.image("d.png").as_bytes(), [0, 255]);

    let whole = folder.read("a.pgm");
    folder
        .write("cut.pgm", &whole[..whole.len() - 1])
        .exits(1, "compare a.pgm cut.pgm --diff d.pgm")
        .says("frame 2 of cut.pgm: the file is cut short");
    assert_eq!(folder.read("d.pgm"), pictures);
}

#[test]
fn folders_are_paired_by_name_at_any_depth() {
    let folder = Folder::new();
    folder
        .write("a/same.txt", "1 2\n")
        .write("b/same.txt", "1 2\n")
        .write("a/deep/off.txt", "0 0\n")
        .write("b/deep/off.txt", "0 0.2\n")
        .write("a/.DS_Store", [0])
        .write("b/Thumbs.db", [0]);
    folder
        .run("compare a b --tol 0.25")
        .prints("0 of 2 files differ");
    // One difference of 0.2 is a mean square of 0.02 in its file, and of 0.01 in all.
    folder
        .exits(1, "compare a b --diff d")
        .prints("off.txt: largest difference 0.2 at row 0, column 1")
        .prints("; PSNR 16.99 dB\n")
        .prints("\nPSNR 20.00 dB\n1 of 2 files differ\n");
    assert_eq!(folder.image("d/deep/off.txt.png").as_bytes(), [0, 255]);
    assert_eq!(folder.image("d/same.txt.png").as_bytes(), [0, 0]);
    for diffs in ["b/new", "absent/../b/new"] {
        folder
            .exits(2, &format!("compare a b --diff {diffs}"))
            .says("must be outside b");
    }

    folder
        .write("b/extra.txt", "1\n")
        .write("a/size.txt", "1\n")
        .write("b/size.txt", "1 1\n");
    let run = folder.exits(1, "compare a b --tol 0.25 --json");
    run.says("extra.txt is in b, but not in a")
        .says("the sizes differ");
    let found = report(&run);
    let files = found["files"].as_array().unwrap();
    let verdicts: Vec<_> = files.iter().map(|file| &file["ok"]).collect();
    assert_eq!(verdicts, [true, false, true, false]);
    assert_eq!(files[1]["name"], "extra.txt");
    assert_eq!(found["ok"], false);
}

#[test]
fn nothing_to_compare_is_no_success() {
    let folder = Folder::new();
    folder
        .write("a/.gitkeep", "")
        .write("b/.gitkeep", "")
        .write("c.txt", "1\n");
    folder.exits(1, "compare a b").says("no files to compare");
    folder.exits(1, "compare a c.txt").says("it is a folder");
    folder.exits(1, "compare - -").says("only one of the two");

    for (folders, cause) in [
        ("a b", "no files"),
        ("a absent", "folder absent"),
        ("absent a", "folder absent"),
    ] {
        let found = report(
            folder
                .exits(1, &format!("compare {folders} --json"))
                .says(cause),
        );
        assert_eq!(found["ok"], false);
        assert!(found["error"].as_str().unwrap().contains(cause));
    }
}

#[cfg(unix)]
#[test]
fn a_link_to_a_folder_is_followed_but_not_in_a_circle() {
    let folder = Folder::new();
    let link = |target, name| std::os::unix::fs::symlink(target, folder.path(name)).unwrap();
    folder
        .write("a/deep/x.txt", "1\n")
        .write("b/.gitkeep", "")
        .write("store/x.txt", "3\n");
    link("../store", "b/deep");
    folder
        .exits(1, "compare a b")
        .prints("deep/x.txt: largest difference 2");
    folder
        .exits(2, "compare a b --diff store/new")
        .says("must be outside b/deep");
    link("../b", "store/back");
    folder
        .exits(1, "compare a b")
        .says("b/deep/back is a link to a folder that holds it");
}

#[test]
fn in_folders_a_note_or_an_error_names_its_files() {
    let animation = |last: u8| {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, 1, 1);
        encoder.set_animated(2, 0).unwrap();
        let mut writer = encoder.write_header().unwrap();
        writer.write_image_data(&[0]).unwrap();
        writer.write_image_data(&[last]).unwrap();
        writer.finish().unwrap();
        bytes
    };
    let folder = Folder::new();
    folder
        .write("a/film.png", animation(1))
        .write("b/film.png", animation(2))
        .save("a/glass.png", 1, Rgba8, &[255; 4])
        .run("blur a/glass.png --sigma 0 --format exr -o b/glass.png");
    folder
        .exits(1, "compare a b")
        .says("film.png")
        .says("glass.png: only one of the images is premultiplied");
}

#[test]
fn the_pictures_of_two_folders_cannot_go_to_a_file() {
    let folder = Folder::new();
    for name in ["a/x.txt", "b/x.txt", "old.png"] {
        folder.write(name, "1\n");
    }
    let run = folder.exits(2, "compare a b --diff old.png");
    assert_eq!(run.says("old.png is a file").stdout, "");
}
