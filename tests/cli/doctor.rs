//! `quadpass doctor`.

use quadpass::Profile;
use serde_json::{Value, json};

use crate::support::{Folder, Run};

fn report(run: &Run) -> Value {
    serde_json::from_str(&run.stdout).unwrap()
}

#[test]
fn every_profile_passes_the_self_test() {
    for profile in crate::machine::profiles() {
        let found = report(&Folder::new().run(&format!("doctor --json --profile {profile}")));
        let compute = matches!(profile, Profile::Gl43 | Profile::Gles31);
        let bytes = profile == Profile::Gles2Rgba8;
        assert_eq!(found["ok"], true);
        assert_eq!(found["profile"], profile.name());
        assert_eq!(found["compute"], compute);
        assert_eq!(found["storage"], if bytes { "rgba8" } else { "float32" });
        assert_eq!(found["renderer"], found["devices"][0]["name"]);
        assert_eq!(found["software"], found["devices"][0]["software"]);
        assert!(found["version"].is_string());

        let tests = found["self_tests"].as_array().unwrap();
        assert_eq!(tests.len(), 1 + usize::from(compute));
        for test in tests {
            let checks = test["checks"].as_array().unwrap();
            let blur = checks.iter().find(|check| check["name"] == "blur").unwrap();
            // No f32 blur is exact, so 0 would mean that nothing was measured.
            assert!((1e-9..1e-5).contains(&blur["max_error"].as_f64().unwrap()));
            assert_eq!(
                test["special_values"][0],
                json!({"value": "NaN", "after_transfer": "NaN", "after_arithmetic": "NaN"})
            );
        }
    }
}

#[test]
fn the_global_flags_are_honoured() {
    let folder = Folder::new();
    if crate::machine::opens(Profile::Gles2) {
        let run = folder.run("doctor --profile gles2");
        run.prints("texture size      2048")
            .prints("texture units     8")
            .prints("transpose  ok");
    }
    let flags = "--path fragment --max-texture-size 64 --memory-budget 1MiB";
    let found = report(&folder.run(&format!("doctor --json {flags}")));
    assert_eq!(found["max_texture_size"], 64);
    assert_eq!(found["memory_budget"], 1 << 20);
    assert_eq!(found["path"], "fragment");
    assert_eq!(found["self_tests"].as_array().unwrap().len(), 1);
}

#[test]
fn hardware_can_be_required() {
    let folder = Folder::new();
    let software = report(&folder.run("doctor --json"))["software"] == true;
    let run = folder.exits(software.into(), "doctor --json --require-hardware");
    assert_eq!(report(&run)["ok"], !software);
    assert_eq!(run.stderr.contains("is a software renderer"), software);
}

#[test]
fn a_failure_still_gives_a_report() {
    let folder = Folder::new();
    let run = folder.exits(1, "doctor --json --device 99");
    let found = report(run.says("no device 99"));
    assert_eq!(
        (&found["ok"], &found["renderer"]),
        (&json!(false), &json!(null))
    );
    assert!(found["devices"][0]["name"].is_string());

    let run = folder.exits(1, "doctor --memory-budget 4KiB");
    run.says("self-test failed")
        .prints("FAILED")
        .prints("raise the budget");
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_library_or_no_driver_it_says_what_to_install() {
    let folder = Folder::new();
    // The dynamic loader gives up at a file that is not a library.
    for name in ["libEGL.so.1", "libEGL.so", "libGL.so.1", "libGL.so"] {
        folder.write(name, "");
    }
    for (variable, cause) in [
        ("LD_LIBRARY_PATH", "libEGL.so.1 cannot be loaded"),
        ("__EGL_VENDOR_LIBRARY_FILENAMES", "knows of no driver"),
    ] {
        let mut command = folder.command("doctor");
        command.env(variable, folder.path("")).env_remove("DISPLAY");
        let run = Run::checked(1, command.output().unwrap());
        run.prints("Devices: none").says(cause).says("apt install");
    }
}
