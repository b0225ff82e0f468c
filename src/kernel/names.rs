//! Checks a kernel's declarations: their names, and their limits.

use std::collections::HashSet;

use super::{Input, KernelBuilder};
use crate::error::{Result, ensure};
use crate::geom::{X, Y};
use crate::limits::{MAX_KERNEL_INPUTS, MAX_UNIFORM_ARRAY, MAX_WINDOW_RADIUS};
use crate::syntax::words;

/// What follows an input's name in those of its readers. The last needs a sampler.
pub(super) const SUFFIXES: [&str; 4] = ["", "_at", "_size", "_sample"];

impl KernelBuilder {
    pub(super) fn check_declarations(&self) -> Result<()> {
        let kernel = &self.name;
        let mut taken: HashSet<String> = words::ours().map(String::from).collect();
        if let Some(raw) = &self.raw {
            taken.insert("store".into());
            ensure!(
                !raw.workgroup.contains(&0),
                InvalidArgument,
                "{kernel}: a workgroup of {:?} is empty",
                raw.workgroup
            );
            ensure!(
                (1..=4).contains(&raw.channels),
                InvalidArgument,
                "{kernel}: the output must have 1 to 4 channels, not {}",
                raw.channels
            );
        }
        let mut claim = |name: &str, suffixes: &[&str]| {
            let shaped = name.starts_with(|c: char| c.is_ascii_alphabetic())
                && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            ensure!(
                shaped && name.len() <= 200,
                InvalidArgument,
                "{kernel}: {name:?} is no identifier: use a letter, then letters, digits and _"
            );
            for name in suffixes.iter().map(|suffix| format!("{name}{suffix}")) {
                let reserved = name.contains("__")
                    || ["gl_", "qp_"]
                        .iter()
                        .any(|start| name.to_lowercase().starts_with(start));
                ensure!(
                    !reserved,
                    InvalidArgument,
                    "{kernel}: the name {name} is reserved, as are all with gl_ or qp_ first or __ inside"
                );
                ensure!(
                    !words::is_glsl(&name),
                    InvalidArgument,
                    "{kernel}: the name {name} belongs to GLSL, in some version at least; choose another"
                );
                ensure!(
                    taken.insert(name.clone()),
                    InvalidArgument,
                    "{kernel}: the name {name} is already taken"
                );
            }
            Ok(())
        };

        ensure!(
            self.inputs.len() <= MAX_KERNEL_INPUTS,
            LimitExceeded,
            "{kernel} has {} inputs; the limit is {MAX_KERNEL_INPUTS}",
            self.inputs.len()
        );
        for (
            name,
            input @ Input {
                channels, border, ..
            },
        ) in &self.inputs
        {
            claim(name, &SUFFIXES[..3 + usize::from(input.sampler.is_some())])?;
            let [bias, least, most] = input.sampler.map_or([0.0; 3], |sampler| sampler.lod);
            ensure!(
                bias.is_finite() && least <= most,
                InvalidArgument,
                "{kernel}: the sampler of {name} needs a finite bias and clamps in order, not {bias} and {least} to {most}"
            );
            ensure!(
                (1..=4).contains(channels),
                InvalidArgument,
                "{kernel}: {name} must have 1 to 4 channels, not {channels}"
            );
            let radius = input.radius().unwrap_or(0);
            ensure!(
                radius <= MAX_WINDOW_RADIUS,
                LimitExceeded,
                "{kernel}: the window of {name} has radius {radius}; the limit is {MAX_WINDOW_RADIUS}"
            );
            let differ = border[X]
                .fill()
                .zip(border[Y].fill())
                .is_some_and(|(x, y)| x.to_bits() != y.to_bits());
            ensure!(
                !differ,
                InvalidArgument,
                "{kernel}: the two constant borders of {name} differ, which leaves its corners undefined"
            );
        }
        for (name, of) in &self.uniforms {
            claim(name, &[""])?;
            let len = of.len.unwrap_or(1);
            ensure!(
                len > 0,
                InvalidArgument,
                "{kernel}: the array {name} is empty"
            );
            ensure!(
                len <= MAX_UNIFORM_ARRAY,
                LimitExceeded,
                "{kernel}: the array {name} has {len} elements; the limit is {MAX_UNIFORM_ARRAY}"
            );
        }
        Ok(())
    }
}
