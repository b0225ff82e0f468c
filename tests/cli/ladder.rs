//! `quadpass bench --ladder`. The ladder lessons check every rung; these check the report.

use crate::support::Folder;

#[test]
fn a_short_budget_times_the_first_rung_and_marks_the_rest() {
    let folder = Folder::new();
    let run = folder.run("bench --ladder --time-budget 1 --json --svg chart.svg");
    let report: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    let runs = &report["ladders"][0]["rungs"][0]["runs"];
    assert!(runs[0]["seconds"].as_f64().unwrap() > 0.0);
    assert_eq!(runs[4]["n"], 2048);
    assert_eq!(runs[4]["not_run"], "would take too long");
    let chart = String::from_utf8(folder.read("chart.svg")).unwrap();
    assert!(chart.starts_with("<svg") && chart.contains("CPU triple loop"));
}

#[test]
fn the_table_says_what_the_driver_lacks() {
    needs!(Gles2);
    Folder::new()
        .run("bench --ladder --time-budget 1 --profile gles2")
        .prints("| register tiles, 4x4  |  not run |")
        .prints("Not run (needs compute shaders): naive compute");
}

#[test]
fn a_bad_request_is_refused_before_any_work() {
    let folder = Folder::new();
    folder
        .exits(1, "bench --ladder --svg missing/chart.svg")
        .says("missing/chart.svg");
    folder
        .exits(2, "bench --ladder --svg -")
        .says("needs a file");
    folder.exits(2, "bench --ladder --time-budget 0");
    folder.exits(2, "bench --svg chart.svg").says("--ladder");
}
