//! `quadpass run --out-dir`.

use image::ColorType::{L8, Rgb8};

use crate::support::Folder;

const SCALE: &str = "float kernel(ivec2 p) { return src(0, 0) * gain_at(ivec2(0)); }";

#[test]
fn each_file_is_the_input_and_a_bad_one_fails_alone() {
    let folder = Folder::new();
    folder
        .write("k.glsl", SCALE)
        .write("gain.txt", "3\n")
        .write("in/a.txt", "1 2\n")
        .write("in/b.csv", "4\n5\n6\n")
        .write("in/bad.txt", "1 2\n3\n")
        .write("out/bad.txt", "old");
    let inputs = "--input src=@ --input gain=gain.txt";
    let files = "in/a.txt in/bad.txt in/b.csv";
    let run = folder.exits(1, &format!("run k.glsl {inputs} --out-dir out {files} -v"));
    run.says("in/bad.txt").says("1 of 3 files failed");
    assert_eq!(run.stderr.matches("opened in").count(), 1);
    assert_eq!(folder.numbers("out/a.txt"), [3.0, 6.0]);
    assert_eq!(folder.numbers("out/b.csv"), [12.0, 15.0, 18.0]);
    assert_eq!(folder.read("out/bad.txt"), b"old");

    let flags = "--out-dir new/steps --steps 2 --format npy";
    folder.run(&format!("run k.glsl {inputs} {flags} in/a.txt in/b.csv"));
    let wanted = ("(3, 1)".to_owned(), vec![36.0, 45.0, 54.0]);
    assert_eq!(folder.array("new/steps/b.npy"), wanted);
}

#[test]
fn the_kernel_is_built_for_the_channels_of_each_file() {
    let folder = Folder::new();
    folder
        .write(
            "any.glsl",
            "vec3 kernel(ivec2 p) { return vec3(src(0, 0)).bgr; }",
        )
        .write("rgb.glsl", "vec3 kernel(ivec2 p) { return src(0, 0); }")
        .save("colour.png", 1, Rgb8, &[1, 2, 3])
        .save("grey.png", 1, L8, &[7])
        .save("gray.png", 1, L8, &[8]);
    let flags = "--input src=@ --out-dir out colour.png grey.png gray.png";
    folder
        .exits(1, &format!("run rgb.glsl {flags}"))
        .says("cannot run rgb.glsl on grey.png")
        .says("does not compile where src is a float")
        .says("2 of 3 files failed");
    assert_eq!(folder.image("out/colour.png").as_bytes(), [1, 2, 3]);

    folder.run(&format!("run any.glsl {flags}"));
    assert_eq!(folder.image("out/colour.png").as_bytes(), [3, 2, 1]);
    assert_eq!(folder.image("out/grey.png").as_bytes(), [7; 3]);

    // `check` takes the type from the first file, and writes nothing.
    folder.run("check rgb.glsl --input src=@ --out-dir none colour.png");
    assert!(!folder.path("none").exists());
}

#[test]
fn a_note_names_its_file() {
    let folder = Folder::new();
    folder
        .write("k.glsl", "float kernel(ivec2 p) { return src(p.x, 0); }")
        .write("a.txt", "1 2\n")
        .write("b.txt", "3 4\n")
        .run("run k.glsl --input src=@ --window src=0 --out-dir out a.txt b.txt")
        .says("a.txt: warning")
        .says("b.txt: warning");
}

#[test]
fn without_a_folder_the_sign_is_a_name() {
    let folder = Folder::new();
    folder.write("k.glsl", SCALE).write("@", "5\n");
    let run = folder.run("run k.glsl --input src=@ --input gain=@ -o -");
    assert_eq!(run.stdout, "25\n");
}

#[test]
fn every_command_with_named_inputs_refuses_a_bare_file_and_stray_flags_for_tables() {
    let folder = Folder::new();
    folder.write("k.glsl", SCALE).write("a.txt", "2\n");
    let mut commands = vec![
        "run k.glsl -o o.npy",
        "shade k.glsl -o o.npy",
        "check k.glsl",
    ];
    for command in &commands {
        let run = folder.exits(2, &format!("{command} a.txt"));
        run.says("give --input NAME=a.txt");
    }
    if cfg!(feature = "viewer") {
        commands.push("view --kernel k.glsl");
    }
    for command in commands {
        for (flags, cause) in [
            ("--header-rows b.txt=1", "b.txt, which is not an input"),
            ("--header-rows 1 --header-rows 2", "given twice"),
        ] {
            let run = folder.exits(2, &format!("{command} --input src=a.txt {flags}"));
            run.says(cause);
        }
    }
}

#[test]
fn wrong_usage_is_said_once_and_writes_nothing() {
    let folder = Folder::new();
    let two = "void kernel(ivec2 p, out float a, out float b) { a = src(0, 0); b = a; }";
    folder.write("k.glsl", SCALE).write("two.glsl", two);
    for name in ["a.txt", "b.txt", "more/a.txt"] {
        folder.write(name, "2\n");
    }
    for (arguments, cause) in [
        ("k.glsl --input src=a.txt --out-dir out b.txt", "NAME=@"),
        ("k.glsl --input src=@ --out-dir out", "FILES"),
        ("k.glsl --input src=@ a.txt", "--out-dir"),
        ("k.glsl --input src=@ -o o.txt a.txt", "--input NAME=a.txt"),
        (
            "k.glsl --input src=@ --out-dir out a.txt --steps 2 --save-every 1",
            "cannot be used",
        ),
        (
            "k.glsl --input src=@ --out-dir out a.txt more/a.txt",
            "would both be written",
        ),
        (
            "k.glsl --input src=@ --input gain=more/a.txt --out-dir more a.txt",
            "written over more/a.txt",
        ),
        (
            "two.glsl --input src=@ --out-dir out a.txt b.txt",
            "one output",
        ),
    ] {
        let run = folder.exits(2, &format!("run {arguments}"));
        assert!(run.says(cause).stderr.matches("quadpass: ").count() <= 1);
        assert!(!folder.path("out/a.txt").exists());
    }
    assert_eq!(folder.numbers("more/a.txt"), [2.0]);
}
