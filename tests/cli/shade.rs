//! `quadpass shade`. The library's tests cover the dialects; these cover the files and the flags.

use std::process::{Command, Stdio};
use std::{env, fs};

use image::ColorType;

use crate::support::{Folder, Run, assert_near, npy, pgm};

const SCALE: &str = "#ifdef GL_ES
precision highp float;
precision highp sampler2D;
#endif
varying vec2 uv;
uniform sampler2D _MainTex;
uniform vec4 gain;
void main() { gl_FragColor = gain * texture2D(_MainTex, uv); }
";

const SHIFT: &str = "#version 120
uniform sampler2D state;
uniform mat2 turn;
void main() { gl_FragColor = texture2D(state, gl_TexCoord[0].st + turn * vec2(BY, 0.0)); }
";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("scale.frag", SCALE).write("shift.frag", SHIFT);
    folder.write("row.npy", npy("(1, 4)", &[-4.0, 0.0, 8.0, 400.0]));
    folder
}

#[test]
fn every_kind_of_image_comes_back_from_a_copy() {
    let folder = folder();
    let levels: Vec<u8> = (0..24).map(|i| 10 * i + 3).collect();
    for color in [
        ColorType::L8,
        ColorType::La8,
        ColorType::Rgb8,
        ColorType::Rgba8,
        ColorType::L16,
    ] {
        folder.save(
            "in.png",
            2,
            color,
            &levels[..6 * usize::from(color.bytes_per_pixel())],
        );
        let run = folder
            .run("shade scale.frag --input _MainTex=in.png --uniform gain=1,1,1,1 -o out.png");
        assert_eq!(run.stderr, "");
        let (result, original) = (folder.image("out.png"), folder.image("in.png"));
        assert_eq!(result.color().channel_count(), 4);
        assert_eq!(result.to_rgba16(), original.to_rgba16(), "{color:?}");
    }
}

#[test]
fn flags_reach_the_textures_the_steps_and_the_target() {
    needs!(Gl21);
    let folder = folder();
    let shift =
        "shade shift.frag --input state=row.npy --uniform turn=1,0,5,5 --channels 1 -o out.npy";
    for (flags, wanted) in [
        ("-D BY=0.25", [0.0, 8.0, 400.0, 400.0]),
        (
            "-D BY=0.25 --steps 2 --border state=wrap",
            [8.0, 400.0, -4.0, 0.0],
        ),
        (
            "-D BY=0.25 --border constant --border-value 7",
            [0.0, 8.0, 400.0, 7.0],
        ),
        (
            "-D BY=0.125 --sampler state=linear",
            [-2.0, 4.0, 204.0, 400.0],
        ),
        ("-D BY=0.0 --target rgba8", [0.0, 0.0, 1.0, 1.0]),
    ] {
        folder.run(&format!("{shift} {flags}"));
        let (shape, values) = folder.array("out.npy");
        assert_eq!(shape, "(1, 4)");
        assert_near(&values, &wanted, 1e-3);
    }
    folder.run(&format!("{shift} -D BY=0.0 --size 8x2"));
    assert_eq!(folder.array("out.npy").0, "(2, 8)");
}

#[test]
fn a_vertex_shader_includes_a_file_beside_it() {
    let folder = folder();
    folder.write("v/flip.glsl", "vec2 flip(vec2 at) { return 1.0 - at; }\r\n");
    folder.write(
        "v/quad.vert",
        "#include \"flip.glsl\"\nattribute vec4 pos; attribute vec2 tex; varying vec2 uv;
        void main() { gl_Position = pos; uv = flip(tex); }",
    );
    folder.write("in.pgm", pgm(2, &[1, 2, 3, 4]));
    let flags = "--input _MainTex=in.pgm --uniform gain=2,0,0,0 --channels 1";
    folder.run(&format!(
        "shade scale.frag --vertex v/quad.vert {flags} -o out.pgm"
    ));
    assert_eq!(folder.image("out.pgm").as_bytes(), [8, 6, 4, 2]);
}

#[test]
fn a_toy_needs_no_input_and_is_upright() {
    let folder = Folder::new();
    let toy = "void mainImage(out vec4 o, vec2 at) {
        o = texture(iChannel0, at / iResolution.xy) + vec4(0.2 * floor(at.y), 0.0, 0.0, 1.0);
    }";
    folder.write("toy.glsl", toy);
    folder
        .run("shade toy.glsl --input iChannel0:vec4 --size 1x2 --steps 2 --channels 3 -o out.png");
    assert_eq!(folder.image("out.png").as_bytes(), [102, 0, 0, 0, 0, 0]);
}

#[test]
fn a_context_with_no_floats_draws_in_8_bits_and_says_so() {
    needs!(Gles2Rgba8);
    let folder = folder();
    folder.write("in.pgm", pgm(1, &[200]));
    let command =
        "shade scale.frag --input _MainTex=in.pgm --uniform gain=2,0.5,1,1 --profile gles2-rgba8";
    folder
        .run(&format!("{command} -o out.png"))
        .says("the target is rgba8");
    assert_eq!(folder.image("out.png").as_bytes(), [255, 100, 200, 255]);
    folder
        .exits(1, &format!("{command} --target float32 -o out.png"))
        .says("has none");
}

#[test]
fn frames_and_batches_go_through_one_shader() {
    let folder = folder();
    let flags = "shade scale.frag --uniform gain=2,0,0,0 --channels 1";
    folder.write("frames.pgm", [pgm(2, &[1, 2]), pgm(1, &[30])].concat());
    let mut command = folder.command(&format!("{flags} --input _MainTex=- -o out.pgm -v"));
    command.stdin(fs::File::open(folder.path("frames.pgm")).unwrap());
    let run = Run::checked(0, command.output().unwrap());
    assert_eq!(run.stderr.matches("opened in").count(), 1);
    folder.write("wanted.pgm", [pgm(2, &[2, 4]), pgm(1, &[60])].concat());
    folder.run("compare out.pgm wanted.pgm");

    folder
        .write("a.pgm", pgm(1, &[5]))
        .write("bad.pgm", "P5 oops");
    let batch = format!("{flags} --input _MainTex=@ --out-dir done a.pgm bad.pgm frames.pgm");
    folder.exits(1, &batch).says("1 of 3 files failed");
    assert_eq!(folder.image("done/a.pgm").as_bytes(), [10]);
    folder.run("compare done/frames.pgm wanted.pgm");

    // A mistake that every file would meet is said once.
    for (from, to, words) in [
        ("gain", "gian", "no uniform called"),
        ("--channels", "--border mirror --channels", "no mirror"),
    ] {
        let run = folder.exits(1, &batch.replace(from, to));
        assert_eq!(run.stderr.matches(words).count(), 1, "{run:?}");
    }
}

#[test]
fn a_result_that_a_file_would_hide_gets_a_note() {
    let folder = folder();
    let flags = "shade scale.frag --input _MainTex=row.npy --uniform gain=0,0.001,0,0";
    folder
        .run(&format!("{flags} -o out.png"))
        .says("alpha is 0 everywhere");
    for rest in ["-o out.npy", "-o out.ppm", "-o out.png --channels 3"] {
        let run = folder.run(&format!("{flags} {rest}"));
        assert!(!run.stderr.contains("transparent"), "{run:?}");
    }

    // Infinity times 0 is NaN. But NaN that an input brought is no news.
    for (value, is_news) in [(f32::INFINITY, true), (f32::NAN, false)] {
        folder.write("row.npy", npy("(1, 1)", &[value]));
        let run = folder.run(&format!("{flags} -o out.npy"));
        assert_eq!(run.stderr.contains("has NaN"), is_news, "{run:?}");
    }
}

#[test]
fn text_needs_one_channel() {
    let folder = folder();
    let print = "shade scale.frag --input _MainTex=row.npy --uniform gain=2,0,0,0 -o -";
    folder.exits(1, print).says("add --channels 1");
    folder
        .run(&format!("{print} --channels 1"))
        .prints("-8 0 16 800");
}

#[test]
fn mistakes_are_named_and_nothing_is_written() {
    needs!(Gl21);
    let folder = folder();
    folder.write("wide.pgm", pgm(65, &[0; 65]));
    let good = "shift.frag --input state=row.npy --uniform turn=1,0,0,1 -D BY=0.5";
    for (status, from, to, words) in [
        (1, "-D BY=0.5", "", "shift.frag:4: error"),
        (1, "--uniform turn=1,0,0,1", "", "not been set: mat2 turn"),
        (
            1,
            "turn=",
            "trun=",
            "no uniform called \"trun\"; it reads turn",
        ),
        (1, "1,0,0,1", "1,0", "mat2 turn takes 4 numbers"),
        (
            1,
            "turn=",
            "turn:vec4=",
            "turn is given as a vec4, but is a mat2",
        ),
        (
            1,
            "state=",
            "src=",
            "no sampler called \"src\"; it reads state",
        ),
        (1, "row.npy", "wide.pgm --max-texture-size 64", "65 wide"),
        (1, "shift.frag", "none.frag", "cannot read none.frag"),
        (1, "-D", "--profile gles2 -D", "or name gl21"),
        (1, "-D", "--border mirror -D", "called reflect here"),
        (2, "-D", "--sampler state=linear,srgb -D", "only a filter"),
        (2, "-D", "--window state=1 -D", "for kernels"),
        (2, "-D", "--path compute -D", "fragment shader"),
        (2, "-D", "--channels 5 -D", "--channels"),
        (2, "--input state=row.npy", "", "--size"),
        (2, "--input state=row.npy", "--size 1x1 --steps 2", "iTime"),
        (2, "row.npy", "- --vertex -", "only one of"),
        (2, "-D", "--target float -D", "float32"),
    ] {
        let arguments = format!("shade {} -o out.npy", good.replacen(from, to, 1));
        folder.exits(status, &arguments).says(words);
        assert!(!folder.path("out.npy").exists());
    }
}

/// Each `glsl` block of the page is a file, named in its first line. The `sh` blocks are run in order.
#[test]
#[cfg(unix)]
fn the_commands_of_the_manual_run() {
    needs!(Gles3);
    let folder = Folder::new();
    let mut script = String::new();
    for block in include_str!("../../docs/shaders.md").split("```") {
        match block.split_once('\n') {
            Some(("sh", commands)) => script += commands,
            Some(("glsl", text)) => {
                let name = text.lines().next().unwrap().strip_prefix("// ").unwrap();
                folder.write(name, text);
            }
            _ => {}
        }
    }

    let binary = std::path::PathBuf::from(folder.command("").get_program());
    let paths = format!(
        "{}:{}",
        binary.parent().unwrap().display(),
        env::var("PATH").unwrap()
    );
    let mut shell = Command::new("sh");
    shell
        .args(["-e", "-c", &script])
        .current_dir(folder.path(""));
    shell
        .env("PATH", paths)
        .env_remove("QUADPASS_PROFILE")
        .stdin(Stdio::null());
    Run::checked(0, shell.output().unwrap()).prints("diffs/wide.png.png");

    // The corner is darkened by 1.5 times its squared distance from the centre.
    let [card, dark] = ["photos/wide.png", "dark.png"].map(|name| folder.image(name).to_rgb8());
    let shade = 1.0 - 1.5 * ((0.5 - 0.5 / 320.0_f32).powi(2) + (0.5 - 0.5 / 240.0_f32).powi(2));
    let levels = |picture: &image::RgbImage| picture[(319, 0)].0.map(f32::from);
    assert_eq!(levels(&card)[..2], [255.0, 254.0]);
    assert_near(
        &levels(&dark),
        &levels(&card).map(|level| shade * level),
        1.0,
    );
}
