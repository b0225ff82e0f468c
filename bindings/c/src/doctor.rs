//! The doctor's report, as plain data that the library owns.

use std::ffi::{c_char, c_int};
use std::ptr;

use quadpass::doctor::{Check, SelfTest};
use quadpass::{Device, Info};

use crate::boundary::arena::Arena;
use crate::boundary::{create, free, wording};
use crate::context::info::qp_info;
use crate::context::options::{self, path_taken, qp_context_options, qp_path};
use crate::context::{self, ContextMut};
use crate::status::{Failure, QP_OK, qp_status};

/// A GPU or software renderer on which a context can be opened.
#[repr(C)]
pub struct qp_device {
    /// The driver's name for it.
    pub name: *const c_char,
    /// How it is reached: "EGL device", "GLX" and so on.
    // Not `interface`, as in Rust: Windows' headers define that as a macro.
    pub interface_name: *const c_char,
    /// Its place in the list, for the `device` of `qp_context_options`.
    pub index: c_int,
    /// Whether it runs on the CPU.
    pub software: c_int,
}

/// One op, run on a small array and compared with `double` arithmetic on the CPU.
#[repr(C)]
pub struct qp_check {
    /// The op, such as "blur".
    pub name: *const c_char,
    /// Why it did not run; or NULL, if it did.
    pub error: *const c_char,
    /// The largest relative error; NaN if it did not run.
    pub max_error: f64,
    /// The largest error that passes.
    pub tolerance: f64,
    /// The path that it took.
    pub path: qp_path,
    /// Whether it ran, and kept to the tolerance.
    pub passed: c_int,
}

/// What becomes of a value that GL does not promise to keep: NaN, an infinity, a denormal or -0.
#[repr(C)]
pub struct qp_special_value {
    /// The value uploaded.
    pub value: f32,
    /// What a read gives.
    pub after_transfer: f32,
    /// What a kernel that multiplies it by 1 gives.
    pub after_arithmetic: f32,
    /// The path that the kernel took.
    pub path: qp_path,
}

/// What the doctor found. Each list ends with NULL, and any thread may read it all.
///
/// The library owns it and all that it points to, and a later release may add fields at the end of
/// any of those structs.
#[repr(C)]
pub struct qp_report {
    /// The devices that can be opened, the best first.
    pub devices: *const *const qp_device,
    /// The context that was tested; or NULL, if none opened.
    pub info: *const qp_info,
    /// Why none opened; or NULL, if one did.
    pub error: *const c_char,
    /// Each op on the path that work would take, and then on the other if that was tested too.
    pub checks: *const *const qp_check,
    /// The special values, on the same paths.
    pub special_values: *const *const qp_special_value,
    /// What to install or change.
    pub advice: *const *const c_char,
    /// The status of opening the context.
    pub status: qp_status,
    /// Whether a context opened, and every op gave the right result on it.
    pub passed: c_int,
}

/// A report with what it points to. C is given a pointer to the first field, which is also one to this.
#[repr(C)]
struct Owner {
    report: qp_report,
    _arena: Arena,
}

impl Owner {
    fn new(
        devices: &[Device],
        info: quadpass::Result<Info>,
        tests: &[SelfTest],
        advice: &[String],
    ) -> Self {
        let mut arena = Arena::default();
        let devices = devices.iter().map(|one| device(one, &mut arena)).collect();
        let advice = advice.iter().map(|line| wording::for_c(line));
        let advice = advice.map(|line| arena.text(&line)).collect();

        let mut checks = Vec::new();
        let mut special_values = Vec::new();
        for test in tests {
            let path = path_taken(test.path);
            checks.extend(test.checks.iter().map(|one| check(one, path, &mut arena)));
            for special in &test.special_values {
                special_values.push(arena.value(qp_special_value {
                    value: special.value,
                    after_transfer: special.after_transfer,
                    after_arithmetic: special.after_arithmetic,
                    path,
                }));
            }
        }

        let passed = info.is_ok() && tests.iter().all(SelfTest::passed);
        let (info, error, status) = match info.map_err(Failure::from) {
            Ok(info) => (qp_info::keep(&info, &mut arena), ptr::null(), QP_OK),
            Err(failure) => (ptr::null(), arena.text(&failure.message), failure.status),
        };
        let report = qp_report {
            devices: arena.list(devices),
            info,
            error,
            checks: arena.list(checks),
            special_values: arena.list(special_values),
            advice: arena.list(advice),
            status,
            passed: passed.into(),
        };
        Self {
            report,
            _arena: arena,
        }
    }
}

fn device(device: &Device, arena: &mut Arena) -> *const qp_device {
    let device = qp_device {
        name: arena.text(&device.name),
        interface_name: arena.text(device.interface),
        index: device.index as c_int,
        software: device.software.into(),
    };
    arena.value(device)
}

fn check(check: &Check, path: qp_path, arena: &mut Arena) -> *const qp_check {
    let (max_error, error) = match &check.max_error {
        Ok(max_error) => (*max_error, ptr::null()),
        Err(error) => (f64::NAN, arena.text(&wording::for_c(&error.to_string()))),
    };
    let check = qp_check {
        name: arena.text(check.name),
        error,
        max_error,
        tolerance: check.tolerance,
        path,
        passed: check.passed().into(),
    };
    arena.value(check)
}

/// Lets an [`Owner`] be returned where C expects its report.
fn as_owner(out: Option<&mut *mut qp_report>) -> Option<&mut *mut Owner> {
    // SAFETY: the two kinds of pointer have one layout, and one to an `Owner` points to its report.
    out.map(|out| unsafe { &mut *ptr::from_mut(out).cast() })
}

/// Lists the devices, opens a context with `options`, which may be NULL, and tests every op on it. What
/// goes wrong there is part of the report, and no failure of this call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn qp_diagnose(
    options: *const qp_context_options,
    out: Option<&mut *mut qp_report>,
) -> qp_status {
    create("qp_diagnose", as_owner(out), || {
        // SAFETY: the caller vouches for the options.
        let found = unsafe { options::builder(options) }?.diagnose();
        Ok(Owner::new(
            &found.devices,
            found.info,
            &found.self_tests,
            &found.advice,
        ))
    })
}

/// Tests every op on a context, which may be an adopted one. The report has no devices and no advice.
#[unsafe(no_mangle)]
pub extern "C" fn qp_context_self_test(
    context: ContextMut,
    out: Option<&mut *mut qp_report>,
) -> qp_status {
    create("qp_context_self_test", as_owner(out), || {
        let context = context::get(context)?;
        let info = context.info();
        let test = context.self_test();
        Ok(Owner::new(&[], Ok(info), &[test], &[]))
    })
}

/// Frees a report, and all that it points to.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn qp_report_free(report: *mut qp_report) {
    if !report.is_null() {
        // SAFETY: every report is the start of a boxed `Owner`, whose `Rc`s are shared with nothing.
        free(Some(unsafe { Box::from_raw(report.cast::<Owner>()) }));
    }
}
