//! `quadpass run` and `quadpass check`.

use quadpass::Profile;

use crate::support::{Folder, numbers};

const HEAT: &str = include_str!("../../examples/kernels/heat.glsl");
const LIFE: &str = include_str!("../../examples/kernels/life.glsl");
const SWIRL: &str = include_str!("../../examples/kernels/swirl.glsl");

fn with_kernel(source: impl AsRef<[u8]>) -> Folder {
    let folder = Folder::new();
    folder.write("k.glsl", source);
    folder
}

fn table(cols: usize, values: &[f32]) -> String {
    let line = |row: &[f32]| row.iter().map(|v| format!("{v} ")).collect::<String>() + "\n";
    values.chunks(cols).map(line).collect()
}

#[test]
fn heat_matches_the_cpu_resident_tiled_and_streamed() {
    let (rows, cols) = (90, 300);
    let mut random = fastrand::Rng::with_seed(1);
    let mut u: Vec<f32> = (0..rows * cols).map(|_| random.f32()).collect();
    let folder = with_kernel(HEAT);
    folder.write("u.txt", table(cols, &u));
    for _ in 0..3 {
        let at = |y: usize, x: usize| u[y % rows * cols + x % cols];
        let next = |i: usize| {
            let (y, x) = (i / cols + rows, i % cols + cols);
            let around = at(y, x + 1) + at(y, x - 1) + at(y + 1, x) + at(y - 1, x);
            at(y, x) + 0.2 * (around - 4.0 * at(y, x))
        };
        u = (0..rows * cols).map(next).collect();
    }
    let flags = "--input u=u.txt --window u=1 --border wrap --uniform rate=0.2 --steps 3";
    for more in ["", "--max-texture-size 64", "--memory-budget 128KiB"] {
        let run = folder.run(&format!("run k.glsl {flags} -o out.txt {more}"));
        assert_eq!(run.stderr.contains("streamed"), more.contains("budget"));
        let result = folder.numbers("out.txt");
        assert_eq!(result.len(), u.len());
        assert!(result.iter().zip(&u).all(|(a, b)| (a - b).abs() < 1e-5));
    }
}

#[test]
fn a_blinker_blinks_and_steps_are_saved() {
    let (across, down) = ([0., 0., 0., 1., 1., 1., 0., 0., 0.], [0., 1., 0.].repeat(3));
    let folder = with_kernel(LIFE);
    folder.write("in.txt", table(3, &across)).run(
        "run k.glsl --input cells=in.txt --window cells=1 --border constant --uniform sow=0 \
         --steps 10 --save-every 3 -o out.txt",
    );
    assert_eq!(folder.numbers("out-03.txt"), down);
    assert_eq!(folder.numbers("out-06.txt"), across);
    assert_eq!(folder.numbers("out-09.txt"), down);
    assert_eq!(folder.numbers("out.txt"), across);
    assert!(!folder.path("out-10.txt").exists());
}

#[test]
fn a_warp_keeps_an_images_depth_and_turns_its_centre() {
    let folder = with_kernel(SWIRL);
    let picture = image::RgbImage::from_fn(9, 9, |x, y| [x as u8 * 20, y as u8 * 20, 7].into());
    picture.save(folder.path("in.png")).unwrap();
    // One element from the centre, the angle is (7/9)^2 of the turn: here a right angle.
    let turn = std::f32::consts::FRAC_PI_2 * 81.0 / 49.0;
    let run = folder.run(&format!(
        "run k.glsl --input src=in.png --uniform turn={turn} -o out.png"
    ));
    assert_eq!(run.stderr, "");
    let result = image::open(folder.path("out.png")).unwrap();
    let result = result.as_rgb8().unwrap();
    assert_eq!(result[(5, 4)], picture[(4, 5)]);
    assert_eq!(result[(0, 0)], picture[(0, 0)]);
}

#[test]
fn uniforms_of_every_kind_arrive() {
    let folder = with_kernel(
        "float kernel(ivec2 p) { if (p.x == 0) return a; if (p.x == 1) return v.z;
         if (p.x == 2) return float(n + q.y); if (p.x == 3) return w[2];
         return on ? m[1].x : 0.0; }",
    );
    let run = folder.run(
        "run k.glsl --size 5x1 -o - --uniform a=-2 --uniform v:vec3=1,2,3.5 --uniform n:int=7 \
         --uniform q:ivec2=(1,-3) --uniform w:float[3]=1,2,9 --uniform on=true \
         --uniform m:vec2[]=1,2,6,4",
    );
    assert_eq!(numbers(&run.stdout), [-2.0, 3.5, 4.0, 9.0, 6.0]);
}

#[test]
fn several_outputs_are_fed_back_in_order() {
    let folder = with_kernel(
        "void kernel(ivec2 p, out float x, out float y) {
             x = b(0, 0); y = a(0, 0) + b(0, 0) + float(step_index) * c(0, 0); }",
    );
    let flags = "run k.glsl --input a:float --input b=one.txt --input c=one.txt -o a.txt";
    folder.write("one.txt", "1\n");
    folder.run(&format!("{flags} -o b.txt --steps 4"));
    let both = || [folder.numbers("a.txt"), folder.numbers("b.txt")];
    assert_eq!(both(), [[6.0], [12.0]]);
    folder.run(&format!("{flags} -o b.txt"));
    assert_eq!(both(), [[1.0], [1.0]]);
    folder.exits(2, flags).says("k.glsl has 2, not 1");
    folder.exits(2, &format!("{flags} -o ./a.txt")).says("same");
}

#[test]
fn clipping_is_said() {
    let folder = with_kernel("float kernel(ivec2 p) { return k * float(p.x); }");
    let flags = "run k.glsl --size 3x2 --depth 8 -o out.png --uniform";
    assert_eq!(folder.run(&format!("{flags} k=0.5")).stderr, "");
    folder
        .run(&format!("{flags} k=2"))
        .says("0 to 4 were clipped");
    folder
        .run(&format!("{flags} k=2 --steps 2"))
        .says("clipped");
}

#[test]
fn files_as_editors_save_them_give_the_same_lines() {
    let text = "// caf\u{e9}\r\nfloat kernel(ivec2 p) {\r\n    return BODY;\r\n}\r\n";
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| format!("\u{feff}{text}").into(),
        |text| text.chars().map(|c| c as u8).collect(),
        |text| {
            let units = [0xfeff].into_iter().chain(text.encode_utf16());
            units.flat_map(u16::to_le_bytes).collect()
        },
    ];
    for encode in encodings {
        let flags = "run k.glsl --size 1x1 -o -";
        let run = with_kernel(encode(&text.replace("BODY", "2.5"))).run(flags);
        assert_eq!(numbers(&run.stdout), [2.5]);
        with_kernel(encode(text)).exits(1, flags).says("k.glsl:3:");
    }
}

#[test]
fn mistakes_are_named_and_write_nothing() {
    let folder = with_kernel("float kernel(ivec2 p) { return u(0, 0); }");
    folder.write("u.txt", "1 2\n");
    for (status, flags, words) in [
        (2, "--input u.txt", "no identifier"),
        (2, "--input u", "u=FILE"),
        (2, "--input u:int=u.txt", "not one of float"),
        (2, "--input u:float", "--size"),
        (2, "--input u=u.txt --input u=u.txt", "twice"),
        (2, "--input u=u.txt --window v=1", "no --input"),
        (2, "--window u=129", "0 to 128"),
        (2, "--size 0x4", "at least 1"),
        (2, "--size 2000000x2000000", "limit"),
        (2, "--uniform k=0,2", "decimal mark"),
        (2, "--uniform k=1e40", "too large"),
        (2, "--uniform k:int=1.5", "integer"),
        (2, "--uniform k:vec2[2]=1,2,3", "takes 4"),
        (2, "--save-every 2", "--steps"),
        (1, "--input u=none.txt", "none.txt"),
        (1, "--input u:vec3=u.txt", "is a float"),
        (1, "--input u=u.txt --window u=0 --size 3x1", "is 2x1"),
        (1, "--input u=u.txt --size 3x1 --steps 2", "that is 2x1"),
        (1, "--input v:vec2 --input u=u.txt --steps 2", "a vec2"),
    ] {
        let arguments = format!("run k.glsl -o out.npy {flags}");
        folder.exits(status, &arguments).says(words);
    }
    let flags = "run k.glsl --size 1x1 -o out.npy";
    folder.write("k.glsl", " ".repeat((1 << 20) + 1));
    folder.exits(1, flags).says("limit of 1048576 bytes");
    folder.write("k.glsl", b"\x89PNG\0\0");
    folder.exits(1, flags).says("not text");
    assert!(!folder.path("out.npy").exists());
}

#[test]
fn checking_catches_a_read_outside_the_window() {
    let folder = with_kernel("float kernel(ivec2 p) { return u(p.x, 0); }");
    let flags = "run k.glsl --input u:float --window u=1 --checking -o out.npy --size";
    folder.run(&format!("{flags} 2x1"));
    folder.exits(1, &format!("{flags} 3x1")).says("footprint");
}

#[test]
fn the_shaders_are_printed_without_running() {
    needs!(Gl21);
    let run = with_kernel(HEAT)
        .run("run k.glsl --input u:float --uniform rate=0.2 --emit-glsl --profile gl21");
    run.prints("#version 120").prints("rate * (around");
}

#[test]
fn the_examples_pass_the_check_without_their_files() {
    for (source, flags) in [
        (HEAT, "--input u=none.npy --window u=1 --uniform rate=0.2"),
        (LIFE, "--input cells:float --window cells=1 --uniform sow=0"),
        (SWIRL, "--input src:vec3 --uniform turn=3 -o out.png"),
    ] {
        let run = with_kernel(source).run(&format!("check k.glsl {flags}"));
        assert_eq!(run.stdout.lines().count(), Profile::ALL.len());
        for (line, &profile) in run.stdout.lines().zip(Profile::ALL) {
            let excused = !crate::machine::opens(profile);
            assert!(line.ends_with(" ok") || excused, "{run:?}");
        }
    }
}

#[test]
fn the_check_names_the_profiles_that_fail() {
    needs!(Gl33, Gl21, Gles3);
    let folder = with_kernel("float kernel(ivec2 p) {\n    return float(p.x % 2);\n}");
    let run = folder.exits(1, "check k.glsl");
    run.prints("gl33         ok").prints("gl21         fails");
    run.says("k.glsl:2:");
    let run = folder.run("check k.glsl --profile gles3");
    assert_eq!(run.stdout, "gles3        ok\n");
}
