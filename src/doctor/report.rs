//! The examination of a whole machine.

use super::SelfTest;
use crate::context::{Context, ExecutionPath, Info};
use crate::error::Result;
use crate::platform::{self, Device};
use crate::setup::ContextBuilder;

/// What [`ContextBuilder::diagnose`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The devices that can be opened, the best first.
    pub devices: Vec<Device>,
    /// The context that the builder gives, or why it gives none.
    pub info: Result<Info>,
    /// The self-test, first on the path that work would take. Where the builder leaves the path
    /// open and there are two, the other follows.
    pub self_tests: Vec<SelfTest>,
    /// What to install or change, beyond what an error in [`info`](Self::info) says.
    pub advice: Vec<String>,
}

impl Report {
    /// Whether a context opened, and every op gave the right result on it.
    pub fn passed(&self) -> bool {
        self.info.is_ok() && self.self_tests.iter().all(SelfTest::passed)
    }
}

impl ContextBuilder {
    /// Lists the devices, opens a context with these settings, and tests it. Whatever goes wrong is
    /// part of the report.
    ///
    /// # Example
    /// ```
    /// let report = quadpass::Context::builder().diagnose();
    /// assert!(report.passed(), "{report:#?}");
    /// ```
    pub fn diagnose(&self) -> Report {
        let devices = platform::devices().unwrap_or_default();
        let context = self.build();
        let self_tests = (context.as_ref()).map_or(Vec::new(), |gpu| self.test_paths(gpu));
        let info = context.map(|gpu| gpu.info());

        let mut advice = platform::advice();
        match &info {
            Err(error) => advice.retain(|line| !error.to_string().contains(line)),
            Ok(info) => {
                advice.extend(advice_on_software(info, &devices));
                advice.extend(advice_on_results(info, &self_tests));
            }
        }
        Report {
            devices,
            info,
            self_tests,
            advice,
        }
    }

    fn test_paths(&self, gpu: &Context) -> Vec<SelfTest> {
        let mut tests = vec![gpu.self_test()];
        let other = match gpu.path() {
            ExecutionPath::Fragment => ExecutionPath::Compute,
            _ => ExecutionPath::Fragment,
        };
        if self.path == ExecutionPath::Auto && gpu.set_path(other).is_ok() {
            tests.push(gpu.self_test());
        }
        tests
    }
}

fn advice_on_software(info: &Info, devices: &[Device]) -> Option<String> {
    let remedy = match devices.iter().find(|device| !device.software) {
        Some(gpu) => format!("Device {} is a GPU.", gpu.index),
        None => "If this machine has a GPU, install its OpenGL driver.".to_owned(),
    };
    (info.software).then(|| format!("This renderer runs on the CPU, which is slow. {remedy}"))
}

fn advice_on_results(info: &Info, tests: &[SelfTest]) -> Option<String> {
    let mut checks = tests.iter().flat_map(|test| &test.checks);
    if !checks.any(|check| check.max_error.is_ok() && !check.passed()) {
        return None;
    }
    Some(match tests.iter().find(|test| test.passed()) {
        _ if info.precision_bits < f32::MANTISSA_DIGITS => format!(
            "This device computes with {} significant bits, where an f32 has 24, so no tolerance \
             holds on it.",
            info.precision_bits
        ),
        Some(good) => format!(
            "The driver gives wrong results on one path. Choose the {} path, or update the driver.",
            good.path
        ),
        None => "The driver gives wrong results. Update it, or choose another device or an older \
                 profile."
            .to_owned(),
    })
}
