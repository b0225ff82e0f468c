//! The routes to a driver, and hosts on EGL and GLX. A test that needs an X server or a broken
//! installation runs its second half in a child process.

use std::process::Command;
use std::{env, fs, thread};

use glutin_egl_sys::egl::{NO_DISPLAY, OPENGL_API, OPENGL_ES_API};

use super::egl_display::LibEgl;
use super::*;
use crate::ErrorKind;
use crate::platform::inventory::{self, GL_RENDERER};
use crate::platform::tests::{GL_VERSION, act_as_host, inside, integer, mark, open, set_mark};
use crate::platform::{NativeContext, devices};

const CHILD: &str = "QUADPASS_TEST_CHILD";
const NO_EGL_DRIVER: (&str, &str) = ("__EGL_VENDOR_LIBRARY_FILENAMES", "/nonexistent.json");

/// Runs the tests whose names contain `filter` in a new process, under Xvfb if `x_server`.
fn run_child(filter: &str, x_server: bool, variables: &[(&str, &str)]) {
    let tests = env::current_exe().unwrap();
    let mut command = Command::new(if x_server { "xvfb-run" } else { "env" });
    if x_server {
        // Servers started at the same moment would race for a display number.
        let first_number = 100 + filter.bytes().map(usize::from).sum::<usize>() % 800;
        command.args(["-n", &first_number.to_string(), "-a"]);
    }
    command.arg(tests).args([filter, "--skip", "a_thousand"]);
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command.env(CHILD, "1").envs(variables.iter().copied());
    let output = command
        .output()
        .expect("xvfb-run is needed: run `scripts/setup tests`");
    let [out, err] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(
        output.status.success() && !out.contains("ok. 0 passed"),
        "{out}{err}"
    );
}

/// True in the child; in the parent, runs the calling test in a child and returns false.
fn in_child(x_server: bool, variables: &[(&str, &str)]) -> bool {
    let is_child = env::var_os(CHILD).is_some();
    if !is_child {
        run_child(thread::current().name().unwrap(), x_server, variables);
    }
    is_child
}

fn on_route(interface: &str, api: Api) -> NativeContext {
    let route = ROUTES
        .iter()
        .find(|route| route.interface == interface)
        .unwrap();
    let sources = (route.sources)().unwrap();
    let context = sources
        .iter()
        .find_map(|source| Context::create(source, api).ok());
    NativeContext(context.unwrap_or_else(|| panic!("no {api} on {interface}")))
}

fn with_pbuffer(context: NativeContext) -> NativeContext {
    assert!(matches!(&context.0, Context::Egl(context) if context.add_pbuffer()));
    context
}

#[test]
fn every_route_gives_every_api_with_reset_notification_only() {
    // An old ES cannot be asked for its context's flags.
    needs!(Gl33, Gl21, Gles31);
    const RESET_NOTIFICATION_STRATEGY: u32 = 0x8256;
    const LOSE_CONTEXT_ON_RESET: i32 = 0x8252;
    const CONTEXT_FLAGS: u32 = 0x821E;
    const ROBUST_ACCESS_BIT: i32 = 0x4;
    if !in_child(
        true,
        &[
            ("LIBGL_ALWAYS_SOFTWARE", "1"),
            ("GALLIUM_DRIVER", "llvmpipe"),
        ],
    ) {
        return;
    }
    for interface in [
        "EGL device",
        "EGL surfaceless",
        "EGL default display",
        "GLX",
    ] {
        for api in Api::ALL {
            let context = on_route(interface, api);
            let [strategy, flags] = inside(&context, || {
                [RESET_NOTIFICATION_STRATEGY, CONTEXT_FLAGS].map(|name| integer(&context, name))
            });
            assert_eq!(strategy, LOSE_CONTEXT_ON_RESET, "{api} on {interface}");
            assert_eq!(flags & ROBUST_ACCESS_BIT, 0, "{api} on {interface}");
        }
    }
}

#[test]
fn a_driver_without_reset_notification_or_new_versions_still_opens() {
    let weak = [
        ("LIBGL_ALWAYS_SOFTWARE", "1"),
        ("GALLIUM_DRIVER", "softpipe"),
        ("MESA_GL_VERSION_OVERRIDE", "2.1"),
        ("MESA_GLES_VERSION_OVERRIDE", "2.0"),
    ];
    if !in_child(true, &weak) {
        return;
    }
    for interface in ["EGL surfaceless", "GLX"] {
        for (api, expected) in [
            (Api::GlCompatibility, "2.1 "),
            (Api::Gles, "OpenGL ES 2.0 "),
        ] {
            let context = on_route(interface, api);
            let version = inside(&context, || inventory::gl_string(&context, GL_VERSION)).unwrap();
            assert!(version.starts_with(expected), "{version}");
        }
    }
    let softpipe = devices().unwrap().pop().unwrap().index;
    let failure = NativeContext::open(softpipe, Api::GlCore).err().unwrap();
    assert_eq!(failure.kind(), ErrorKind::Unsupported);
    assert!(
        failure
            .to_string()
            .starts_with("softpipe offers no OpenGL 3.3 core"),
        "{failure}"
    );
}

#[test]
#[ignore = "needs ANGLE: run scripts/angle-test"]
fn angle_opens_on_the_default_display() {
    let context = on_route("EGL default display", Api::Gles);
    let renderer = inside(&context, || inventory::gl_string(&context, GL_RENDERER)).unwrap();
    assert!(renderer.starts_with("ANGLE"), "{renderer}");
    let best = devices().unwrap().remove(0);
    assert_eq!((best.name, best.software), (renderer, true));
}

#[test]
fn glx_serves_when_egl_has_no_driver() {
    run_child(
        "platform::tests::",
        true,
        &[NO_EGL_DRIVER, ("QUADPASS_TEST_INTERFACE", "GLX")],
    );
}

#[test]
fn a_host_on_egl_keeps_its_surfaces_and_its_bound_api() {
    needs!(Gl33, Gl21, Gles2Rgba8);
    let lib = LibEgl::get().unwrap();
    for (host_api, bound) in [
        (Api::GlCompatibility, OPENGL_API),
        (Api::Gles, OPENGL_ES_API),
    ] {
        let host = with_pbuffer(NativeContext::open(0, host_api).unwrap());
        // SAFETY: The call takes no pointer.
        unsafe { lib.egl.BindAPI(bound) };
        act_as_host(&host);
        let before = egl::Current::get();
        for api in Api::ALL {
            let ours = NativeContext::open(0, api).unwrap();
            assert_eq!(inside(&ours, || mark(&ours)), 0);
            drop(ours);
            assert!(egl::Current::get() == before && mark(&host) == 77);
            // SAFETY: The call takes no arguments.
            assert_eq!(unsafe { lib.egl.QueryAPI() }, bound);
        }
    }
}

#[test]
fn a_host_on_the_other_window_interface_is_current_again() {
    needs!(Gl33, Gl21);
    if !in_child(true, &[]) {
        return;
    }
    for (theirs, ours) in [("GLX", "EGL device"), ("EGL device", "GLX")] {
        let host = on_route(theirs, Api::GlCompatibility);
        act_as_host(&host);
        let state = || (egl::Current::get(), glx::Current::get());
        let before = state();
        devices().unwrap();
        let ours = on_route(ours, Api::GlCore);
        inside(&ours, || set_mark(&ours, 1));
        assert!(state() == before && mark(&host) == 77);
        assert_eq!(inside(&ours, || mark(&ours)), 1);
        drop(ours);
        assert!(state() == before && mark(&host) == 77);
    }
}

#[test]
fn a_display_that_a_host_terminated_loses_its_contexts_and_opens_again() {
    needs!(Gl33);
    if !in_child(false, &[]) {
        return;
    }
    let lib = LibEgl::get().unwrap();
    let context = on_route("EGL surfaceless", Api::GlCore);
    let (display, _) = egl_display::surfaceless().unwrap()[0]
        .initialize(lib)
        .unwrap();
    assert_ne!(display, NO_DISPLAY);
    // SAFETY: The handle came from EGL, and none of its contexts is current.
    unsafe { lib.egl.Terminate(display) };
    assert_eq!(
        context.enter().err().unwrap().kind(),
        ErrorKind::ContextLost
    );
    drop(context);
    let context = on_route("EGL surfaceless", Api::GlCore);
    assert_eq!(inside(&context, || mark(&context)), 0);
}

#[test]
fn contexts_leave_no_threads_or_files_behind() {
    if !in_child(false, &[]) {
        return;
    }
    let count = || ["/proc/self/task", "/proc/self/fd"].map(|d| fs::read_dir(d).unwrap().count());
    let cycle = || {
        let context = open();
        inside(&context, || set_mark(&context, 1));
    };
    cycle();
    let before = count();
    (0..50).for_each(|_| cycle());
    assert_eq!(count(), before);
}

fn assert_no_driver(causes: &[&str]) {
    for failure in [
        devices().unwrap_err(),
        NativeContext::open(0, Api::Gles).err().unwrap(),
    ] {
        assert_eq!(failure.kind(), ErrorKind::NoDriver);
        for words in causes
            .iter()
            .chain(&["DISPLAY is not set", "apt install libegl1"])
        {
            assert!(failure.to_string().contains(words), "{words}: {failure}");
        }
        println!("{failure}");
    }
}

#[test]
fn with_no_driver_the_error_says_what_to_install() {
    if in_child(false, &[NO_EGL_DRIVER]) {
        assert_no_driver(&["libEGL knows of no driver"]);
    }
}

#[test]
fn with_no_library_the_error_says_what_to_install() {
    // The loader gives up at the first file of the right name, even an empty one.
    let folder = tempfile::tempdir().unwrap();
    for name in [
        "libEGL.so.1",
        "libEGL.so",
        "libGL.so.1",
        "libGL.so",
        "libGLX.so.0",
    ] {
        fs::write(folder.path().join(name), "").unwrap();
    }
    if in_child(
        false,
        &[("LD_LIBRARY_PATH", folder.path().to_str().unwrap())],
    ) {
        assert_no_driver(&["libEGL.so.1 cannot be loaded"]);
    }
}
