//! The tile and workgroup sizes of the compute path, as data.
//!
//! A shader is only right for sizes that meet its constraints, so a user chooses among rows of
//! these tables, all of which are tested. Rows may be added but never removed: users keep them.

use std::fmt;
use std::str::FromStr;

use crate::caps::Caps;
use crate::error::{Error, Result, error};

/// One thing that can be tuned. The first row of sizes fits every device.
#[derive(Debug)]
pub(crate) struct Setting {
    name: &'static str,
    rows: &'static [&'static [usize]],
    /// The row that won on NVIDIA's H200. Other makers' cards get the first.
    nvidia: usize,
    /// The invocations and the shared bytes that a row needs.
    needs: fn(&[usize]) -> [usize; 2],
}

/// A workgroup's rows, columns and slab depth; an invocation's rows and columns.
const MATMUL_ROWS: &[&[usize]] = &[
    &[64, 64, 8, 8, 4],
    &[128, 128, 8, 16, 8],
    &[64, 64, 16, 4, 4],
    &[32, 64, 16, 4, 4],
    &[128, 128, 8, 8, 8],
    &[128, 64, 8, 8, 8],
    &[256, 128, 8, 16, 8],
];

const fn matmul(name: &'static str, nvidia: usize) -> Setting {
    let needs = |n: &[usize]| [n[0] * n[1] / (n[3] * n[4]), 8 * n[2] * (n[0] + n[1])];
    Setting {
        name,
        rows: MATMUL_ROWS,
        nvidia,
        needs,
    }
}

/// Invocations; rows per step; quads that an invocation blurs across.
const fn fused(name: &'static str, nvidia: usize) -> Setting {
    let rows: &[&[usize]] = &[&[128, 4, 4], &[64, 8, 4], &[128, 8, 8], &[128, 8, 4]];
    Setting {
        name,
        rows,
        nvidia,
        needs: |n| [n[0], 16 * n[1] * (n[0] + 1)],
    }
}

/// Lines per workgroup; quads per invocation.
const fn line(name: &'static str, nvidia: usize) -> Setting {
    Setting {
        name,
        rows: &[&[8, 4], &[8, 8], &[8, 16], &[32, 16]],
        nvidia,
        needs: |_| [128, 1024],
    }
}

pub(crate) static MATMUL_LARGE: Setting = matmul("matmul-large", 1);
pub(crate) static MATMUL_MEDIUM: Setting = matmul("matmul-medium", 2);
pub(crate) static MATMUL_SMALL: Setting = matmul("matmul-small", 3);
/// For one or two channels, and for three or four.
pub(crate) static BLUR_NARROW: Setting = fused("blur-narrow", 1);
pub(crate) static BLUR_WIDE: Setting = fused("blur-wide", 2);
/// Across one or two channels; across three or four; and down.
pub(crate) static FILTER_NARROW: Setting = line("filter-narrow", 1);
pub(crate) static FILTER_WIDE: Setting = line("filter-wide", 2);
pub(crate) static FILTER_DOWN: Setting = line("filter-down", 3);

/// A workgroup's quads across and down; rows per invocation.
pub(crate) static SOBEL: Setting = Setting {
    name: "sobel",
    rows: &[&[8, 16, 1], &[16, 16, 1], &[16, 16, 2], &[32, 16, 4]],
    nvidia: 0,
    needs: |n| [n[0] * n[1] / n[2], 16 * (n[0] + 2) * (n[1] + 2)],
};

/// For large arrays: a workgroup's quads across and down, and its invocations.
pub(crate) static REDUCE: Setting = Setting {
    name: "reduce",
    rows: &[
        &[64, 64, 128],
        &[128, 64, 128],
        &[64, 64, 256],
        &[128, 128, 256],
        &[128, 128, 512],
        &[256, 128, 1024],
    ],
    nvidia: 5,
    needs: |n| [n[2], 16 * n[2]],
};

/// For users' kernels: invocations across and down; quads per invocation.
pub(crate) static KERNEL: Setting = Setting {
    name: "kernel",
    rows: &[&[8, 16, 1], &[8, 16, 2], &[16, 16, 2], &[16, 8, 1]],
    nvidia: 1,
    needs: |n| [n[0] * n[1], 0],
};

static SETTINGS: [&Setting; 11] = [
    &MATMUL_LARGE,
    &MATMUL_MEDIUM,
    &MATMUL_SMALL,
    &BLUR_NARROW,
    &BLUR_WIDE,
    &FILTER_NARROW,
    &FILTER_WIDE,
    &FILTER_DOWN,
    &SOBEL,
    &REDUCE,
    &KERNEL,
];

/// Choices of tile and workgroup size that replace the defaults. They change speed, not results.
///
/// Its text is what `quadpass bench --tune` prints: `name=sizes`, separated by commas. A choice that
/// the device is too small for is passed over.
///
/// # Example
/// ```
/// let tuning: quadpass::Tuning = "matmul-large=128x128x8x8x8,sobel=16x16x2".parse()?;
/// let gpu = quadpass::Context::builder().tuning(tuning).build()?;
/// # Ok::<(), quadpass::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tuning(Vec<(&'static str, &'static [usize])>);

impl Tuning {
    /// Each setting's name, with a tuning for each of its choices.
    pub fn choices() -> impl Iterator<Item = (&'static str, Vec<Tuning>)> {
        SETTINGS.iter().map(|setting| {
            (
                setting.name,
                setting
                    .rows
                    .iter()
                    .map(|&row| Self(vec![(setting.name, row)]))
                    .collect(),
            )
        })
    }

    /// The sizes to use on a device.
    pub(crate) fn sizes<const N: usize>(&self, setting: &Setting, caps: &Caps) -> [usize; N] {
        let chosen = self
            .0
            .iter()
            .rfind(|(name, _)| *name == setting.name)
            .map(|&(_, row)| row);
        let known = caps
            .quirks
            .tuned_as_nvidia
            .then_some(setting.rows[setting.nvidia]);
        let fits = |row: &&[usize]| {
            let [invocations, shared] = (setting.needs)(row);
            invocations <= caps.limits.invocations && shared <= caps.limits.shared_bytes
        };
        let row = chosen
            .into_iter()
            .chain(known)
            .find(fits)
            .unwrap_or(setting.rows[0]);
        std::array::from_fn(|i| row[i])
    }
}

fn spell(row: &[usize]) -> String {
    row.iter()
        .map(usize::to_string)
        .collect::<Vec<_>>()
        .join("x")
}

impl fmt::Display for Tuning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts: Vec<_> = self
            .0
            .iter()
            .map(|(name, row)| format!("{name}={}", spell(row)))
            .collect();
        f.pad(&parts.join(","))
    }
}

impl FromStr for Tuning {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let choice = |part: &str| {
            let (name, sizes) = part.split_once('=').unwrap_or((part, ""));
            let setting = SETTINGS
                .iter()
                .find(|setting| setting.name == name.trim())
                .ok_or_else(|| {
                    error!(
                        InvalidArgument,
                        "nothing called {name:?} can be tuned; there are {}",
                        SETTINGS.map(|s| s.name).join(", ")
                    )
                })?;
            let row = setting
                .rows
                .iter()
                .find(|row| spell(row) == sizes.trim())
                .ok_or_else(|| {
                    let all: Vec<_> = setting.rows.iter().map(|row| spell(row)).collect();
                    error!(
                        InvalidArgument,
                        "{name} cannot be {sizes:?}; it can be {}",
                        all.join(", ")
                    )
                })?;
            Ok((setting.name, *row))
        };
        text.split(',')
            .map(str::trim)
            .filter(|part| !part.is_empty())
            .map(choice)
            .collect::<Result<_>>()
            .map(Self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_rows_fit_the_smallest_device() {
        for setting in SETTINGS {
            let [invocations, shared] = (setting.needs)(setting.rows[0]);
            assert!(invocations <= 128 && shared <= 16 << 10, "{}", setting.name);
        }
    }

    #[test]
    fn text_reads_back() {
        for tuning in Tuning::choices().flat_map(|(_, choices)| choices) {
            assert_eq!(tuning.to_string().parse::<Tuning>().unwrap(), tuning);
        }
        assert!(
            "sobel=1x1x1"
                .parse::<Tuning>()
                .unwrap_err()
                .to_string()
                .contains("8x16x1")
        );
        assert!(
            "sobol=8x16x1"
                .parse::<Tuning>()
                .unwrap_err()
                .to_string()
                .contains("sobel")
        );
    }
}
