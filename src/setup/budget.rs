//! The memory budget of a context that is given none.

use crate::caps::Caps;

/// Where the driver does not say how much is free.
const UNKNOWN_CARD: u64 = 2 << 30;
/// The RAM that a board is taken to have, where the system does not say.
const UNKNOWN_BOARD_RAM: u64 = 1 << 30;
/// A board's GPU gets this fraction of the RAM. The rest must hold the system, and an op's input
/// and output in host memory.
const BOARD_SHARE: u64 = 4;

pub(super) fn default_budget(caps: &Caps) -> u64 {
    if caps.quirks.shares_ram {
        let meminfo = std::fs::read_to_string("/proc/meminfo").unwrap_or_default();
        return total_ram(&meminfo).unwrap_or(UNKNOWN_BOARD_RAM) / BOARD_SHARE;
    }
    // A tenth is left for the driver's own needs, and for other programs.
    caps.free_memory
        .map_or(UNKNOWN_CARD, |bytes| bytes / 10 * 9)
}

/// Reads Linux's line `MemTotal: 931000 kB`.
fn total_ram(meminfo: &str) -> Option<u64> {
    let line = meminfo
        .lines()
        .find_map(|line| line.strip_prefix("MemTotal:"))?;
    let kib: u64 = line.trim().strip_suffix("kB")?.trim().parse().ok()?;
    Some(kib << 10)
}

#[test]
fn a_board_of_one_gib_is_read() {
    let meminfo = "MemTotal:         931000 kB\nMemFree:          500000 kB\n";
    assert_eq!(total_ram(meminfo), Some(931_000 << 10));
    assert_eq!(total_ram(""), None);
}
