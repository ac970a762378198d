//! The schema of the emulator's statistics.

use std::iter::Sum;

use serde::{Deserialize, Serialize};

/// One element of `launches` in the file that `--stats` writes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LaunchStats {
    pub kernel: String,
    pub teams: u64,
    pub threads: u32,
    #[serde(flatten)]
    pub counts: Counts,
    #[serde(default)]
    pub driver_calls: DriverCalls,
}

/// The host's calls to the driver since the previous launch. In a loop, they are the cost of one region.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DriverCalls {
    /// Copies and fills.
    pub copies: u64,
    /// Allocations and pinnings. Their releases are among `other`.
    pub allocations: u64,
    /// Waits, and CUDA's event calls.
    pub waits: u64,
    /// All the rest, except the launch.
    pub other: u64,
}

impl Sum for DriverCalls {
    fn sum<I: Iterator<Item = Self>>(launches: I) -> Self {
        launches.fold(Self::default(), |total, launch| Self {
            copies: total.copies + launch.copies,
            allocations: total.allocations + launch.allocations,
            waits: total.waits + launch.waits,
            other: total.other + launch.other,
        })
    }
}

/// What a launch did. These are counts, not times.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    /// IR instructions, counted once for each group of lanes that ran them together.
    pub warp_instructions: u64,
    /// The warp instructions of the busiest team.
    pub longest_team: u64,
    /// Team barriers that completed.
    pub barriers: u64,
    /// Read-modify-write operations, counted for each lane.
    pub atomics: u64,
    /// The 32-byte sectors of global memory that each warp access touched.
    pub global_transactions: u64,
    /// Calls to the driver's `malloc` and `free`, counted for each lane.
    pub heap_calls: u64,
    /// The warp instructions, counted for each active lane.
    #[serde(default)]
    pub lane_instructions: u64,
    /// The bytes that lanes asked of global memory.
    #[serde(default)]
    pub global_bytes: u64,
}

impl Counts {
    /// `mask` has a bit for each lane that runs them.
    #[inline(always)]
    pub fn add_instructions(&mut self, count: u64, mask: u64) {
        self.warp_instructions += count;
        self.lane_instructions += count * u64::from(mask.count_ones());
    }

    /// An access with no sectors is to another memory.
    #[inline(always)]
    pub fn add_access(&mut self, sector_count: u64, byte_count: u64) {
        self.global_transactions += sector_count;
        self.global_bytes += if sector_count == 0 { 0 } else { byte_count };
    }
}

/// The totals of consecutive launches.
impl Sum for Counts {
    fn sum<I: Iterator<Item = Self>>(launches: I) -> Self {
        launches.fold(Self::default(), |total, launch| Self {
            warp_instructions: total.warp_instructions + launch.warp_instructions,
            longest_team: total.longest_team + launch.longest_team,
            barriers: total.barriers + launch.barriers,
            atomics: total.atomics + launch.atomics,
            global_transactions: total.global_transactions + launch.global_transactions,
            heap_calls: total.heap_calls + launch.heap_calls,
            lane_instructions: total.lane_instructions + launch.lane_instructions,
            global_bytes: total.global_bytes + launch.global_bytes,
        })
    }
}
