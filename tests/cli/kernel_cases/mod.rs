//! Kernels that people wrote, and that once gave a wrong result, a crash or a needless refusal.

use crate::support::{Folder, Run, numbers};

/// A folder with one of the kernels beside this file, and a row of numbers for it to read.
macro_rules! with_case {
    ($name:literal) => {
        with_kernel($name, include_str!($name))
    };
}

fn with_kernel(name: &str, source: &str) -> Folder {
    let folder = Folder::new();
    folder.write(name, source).write("row.csv", "1,2,3,4,5");
    folder
}

/// Runs the binary, which may succeed or fail.
fn attempt(folder: &Folder, arguments: &str) -> (bool, Run) {
    let output = folder.command(arguments).output().unwrap();
    let succeeded = output.status.success();
    (succeeded, Run::checked(i32::from(!succeeded), output))
}

#[test]
fn a_forgotten_step_is_an_error() {
    let folder = with_case!("forgot.glsl");
    let run = folder.exits(1, "run forgot.glsl --size 4x1 -o -");
    run.says("forgot.glsl:4: ").says("loop never ends");
    assert_eq!(run.stdout, "");
}

#[test]
fn loops_that_diverge_are_right_or_an_error() {
    let folder = with_case!("branches.glsl");
    for flag in ["", "--checking"] {
        match attempt(
            &folder,
            &format!("run branches.glsl --size 8x2 -o - {flag}"),
        ) {
            (true, run) => assert!(numbers(&run.stdout).iter().all(|sum| sum.abs() < 3.0)),
            (false, run) => drop(run.says("llvmpipe cut the loops short")),
        }
    }
}

#[test]
fn a_long_loop_is_right_or_an_error() {
    let folder = with_case!("long-loop.glsl");
    for flag in ["", "--steps 1"] {
        match attempt(
            &folder,
            &format!("run long-loop.glsl --input u=row.csv -o o.npy {flag}"),
        ) {
            (true, _) => assert_eq!(folder.array("o.npy").1[..2], [102_400.0, 204_800.0]),
            (false, run) => drop(run.says("llvmpipe cut the loops short")),
        }
    }
}

#[test]
fn a_constant_loop_that_passes_the_window_reads_the_array() {
    let folder = with_case!("dilate.glsl");
    let flags = "run dilate.glsl --input u=row.csv --window u=1 -o -";
    let run = folder.run(flags);
    assert_eq!(numbers(&run.stdout), [3.0, 4.0, 5.0, 5.0, 5.0]);
    assert_eq!(run.stderr, "");
    let checked = folder.exits(1, &format!("{flags} --checking"));
    checked.says("u(-2, 0) is outside");
}

#[test]
fn any_other_read_past_the_window_is_a_warning() {
    let folder = with_kernel(
        "k.glsl",
        "float kernel(ivec2 p) { return max(0.0, u(far, 0)); }",
    );
    for flag in ["", "--steps 2"] {
        let flags = format!("run k.glsl --input u=row.csv --window u=1 -o - {flag} --uniform");
        assert_eq!(folder.run(&format!("{flags} far:int=1")).stderr, "");
        let run = folder.run(&format!("{flags} far:int=2"));
        run.says("u(2, 0) is outside").says("--checking");
    }
}

#[test]
fn nan_that_no_input_had_is_noted() {
    let folder = with_kernel(
        "k.glsl",
        "float kernel(ivec2 p) { return u(0, 0) - u(1, 0); }",
    );
    folder.write("new.csv", "inf,inf").write("old.csv", "nan,1");
    for flags in ["-o o.npy", "-o o.npy --steps 2", "-o o.png"] {
        let run = folder.run(&format!("run k.glsl --input u=new.csv {flags}"));
        run.says("NaN, which no input had").says("--checking");
    }
    let run = folder.run("run k.glsl --input u=old.csv -o o.npy");
    assert_eq!(run.stderr, "");
}

#[test]
fn valid_kernels_run() {
    let run = with_case!("global.glsl").run("run global.glsl --size 8x1 -o -");
    assert_eq!(
        numbers(&run.stdout),
        [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]
    );
    let run = with_case!("min.glsl").run("run min.glsl --size 1x1 -o -");
    assert_eq!(numbers(&run.stdout), [2.0]);
    let run = with_case!("unnamed.glsl").run("run unnamed.glsl --size 1x1 -o -");
    assert_eq!(numbers(&run.stdout), [1.0]);
}

#[test]
fn min_of_integers_runs_but_is_not_portable() {
    let folder = with_case!("int-min.glsl");
    let run = folder.run("run int-min.glsl --size 4x1 -o -");
    assert_eq!(numbers(&run.stdout), [0.0, 1.0, 2.0, 2.0]);

    let check = folder.exits(1, "check int-min.glsl");
    check.says("`imin`");
    for line in check
        .stdout
        .lines()
        .filter(|line| !line.contains("not checked"))
    {
        let is_old = line.starts_with("gl21") || line.starts_with("gles2");
        assert_eq!(line.ends_with("fails"), is_old, "{line}");
    }
}

#[test]
fn functions_that_double_are_refused() {
    let run = with_case!("doubling.glsl").exits(1, "run doubling.glsl --size 1x1 -o -");
    run.says("inlined").says("the limit is");
}

#[test]
fn a_window_too_large_for_a_texture_is_named() {
    let folder = with_case!("dilate.glsl");
    let flags = "--input u:float --window u=40 --max-texture-size 64 -o o.npy --size";
    for size in ["8x300", "600x8 --profile gles2-rgba8"] {
        let (succeeded, run) = attempt(&folder, &format!("run dilate.glsl {flags} {size}"));
        if !succeeded && !run.stderr.contains("gles2-rgba8") {
            run.says("the window of u has radius 40").says("holds 64");
        }
    }
}
