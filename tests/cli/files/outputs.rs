//! Several outputs of one command: each has a file of its own, and all are written or none.

use super::cases;

const TWO: &str = "run two.glsl --size 1x1";

#[test]
fn two_spellings_of_one_output_are_refused() {
    let folder = cases();
    folder.write("d/keep", "");
    folder
        .exits(2, &format!("{TWO} -o x.csv -o d/../x.csv"))
        .says("the same file");
    assert!(!folder.path("x.csv").exists());
}

#[cfg(unix)]
#[test]
fn links_to_one_output_are_refused() {
    use std::os::unix::fs::symlink;

    let folder = cases();
    folder.write("old.csv", "7\n");
    symlink("new.csv", folder.path("ahead.csv")).unwrap();
    symlink(".", folder.path("here")).unwrap();
    std::fs::hard_link(folder.path("old.csv"), folder.path("twin.csv")).unwrap();
    for outputs in [
        "new.csv -o ahead.csv",
        "new.csv -o here/new.csv",
        "old.csv -o twin.csv",
    ] {
        folder
            .exits(2, &format!("{TWO} -o {outputs}"))
            .says("the same file");
    }

    let mut redirected = folder.command(&format!("{TWO} -o - -o old.csv"));
    let old = std::fs::File::options()
        .append(true)
        .open(folder.path("old.csv"));
    let output = redirected.stdout(old.unwrap()).output().unwrap();
    assert_eq!(output.status.code(), Some(2));

    folder.write("out/eye.csv", "7\n");
    symlink("eye.csv", folder.path("out/old.csv")).unwrap();
    folder
        .exits(2, "blur eye.csv old.csv --out-dir out --sigma 0")
        .says("would both be written");
}

#[test]
fn a_step_is_not_saved_over_another_spelling_of_an_output() {
    let folder = cases();
    folder.write("d/keep", "");
    let state = "--input u:float --input v:float --steps 2 --save-every 1";
    folder
        .exits(1, &format!("{TWO} {state} -o x.csv -o d/../x-1.csv"))
        .says("saved over");
}

#[cfg(target_os = "linux")]
#[test]
fn a_failed_output_leaves_the_others_as_they_were() {
    let folder = cases();
    folder.write("old.csv", "7\n");
    let files = || std::fs::read_dir(folder.path("")).unwrap().count();
    let before = files();
    for flags in [
        "-o old.csv -o /dev/full",
        "-o /dev/full -o old.csv",
        "-o old.csv -o /dev/full --input u:float --input v:float --steps 2",
    ] {
        folder
            .exits(1, &format!("{TWO} {flags} --format csv"))
            .says("/dev/full");
        assert_eq!(folder.read("old.csv"), b"7\n");
        assert_eq!(files(), before);
    }
}

#[test]
fn a_closed_pipe_does_not_cost_the_other_output() {
    let folder = cases();
    let (reader, pipe) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = folder.command(&format!("{TWO} -o - -o b.csv"));
    assert!(command.stdout(pipe).status().unwrap().success());
    assert_eq!(folder.numbers("b.csv"), [2.0]);
}
