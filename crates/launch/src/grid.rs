//! The grid of a kernel whose source leaves it open.

use crate::configure::read_setting;
use abi::layout::{GRID_TEAM_SIZE, KernelFlags, KernelRecord, REDUCTION_RECORD_COUNT};

/// For a loop too short to fill the device, so that it still reaches many multiprocessors.
const SHORT_LOOP_TEAM_SIZE: u64 = 128;
/// A loop is short if it has fewer iterations than the device's threads divided by this.
const SHORT_LOOP_DIVISOR: u64 = 8;
/// A plain loop has a thread for each iteration up to this many waves of resident teams.
const MAX_WAVE_COUNT: u64 = 32;
/// A reduction has the device's threads divided by this. That is a whole number of waves at up to 64 or
/// at 128 registers, and leaves few results to fold.
const REDUCTION_DIVISOR: u64 = 2;

/// A team for a short loop or row has a multiple of this many threads.
const TEAM_GRANULE: u64 = 32;
/// The most teams of a warp or two. An H100 or an MI210 holds about as many.
const MAX_NARROW_TEAM_COUNT: u64 = 4096;

/// What limits a device's grids. Each is 0 where it is unknown or unset.
#[derive(Clone, Copy)]
pub struct Capacity {
    resident_thread_count: u64,
    team_limit: u64,
    thread_limit: u64,
}

impl Capacity {
    pub fn new(resident_thread_count: u64) -> Self {
        let [team_limit, thread_limit] = [c"OMP_NUM_TEAMS", c"OMP_TEAMS_THREAD_LIMIT"]
            .map(|name| read_setting(name).unwrap_or(0));
        Self {
            resident_thread_count,
            team_limit,
            thread_limit,
        }
    }
}

pub struct Grid {
    /// With 0, libomptarget fits the teams to `trip_count`, up to four for each AMD compute unit.
    pub team_count: u32,
    pub thread_count: u32,
    pub trip_count: u64,
}

/// What the compiler passes. A clause's value is 0 where there is none.
pub struct Request {
    pub trip_count: u64,
    pub teams_clause: i32,
    pub threads_clause: i32,
    /// The value of the kernel's `row_parameter`, or else its `row_length`.
    pub row_length: u32,
}

fn get_nonzero(value: u64) -> Option<u64> {
    Some(value).filter(|&it| it != 0)
}

/// `None` leaves the launch as the compiler has it.
pub fn choose_grid(kernel: &KernelRecord, device: Capacity, request: Request) -> Option<Grid> {
    let Request {
        trip_count,
        teams_clause,
        ..
    } = request;
    let has_lanes = kernel.flags.contains(KernelFlags::THREADS_ARE_LANES);
    let threads_clause = if has_lanes { 0 } else { request.threads_clause };
    let is_open = trip_count != 0 && teams_clause == 0;
    if is_open && kernel.flags.contains(KernelFlags::IS_GRID_LOOP) {
        return Some(choose_loop_grid(kernel, device, trip_count, threads_clause));
    }
    let row_width = u64::from(request.row_length).next_multiple_of(TEAM_GRANULE);
    let thread_count = match get_nonzero(row_width) {
        _ if has_lanes => kernel.max_thread_count.into(),
        width => width.filter(|&it| it < kernel.max_thread_count.into() && threads_clause == 0)?,
    };
    let max_team_count = if kernel.reduction_size != 0 {
        REDUCTION_RECORD_COUNT.into()
    } else {
        MAX_NARROW_TEAM_COUNT
    };
    let team_count = trip_count
        .div_ceil(kernel.min_iterations.max(1).into())
        .min(get_nonzero(device.team_limit).unwrap_or(max_team_count));
    Some(Grid {
        team_count: if is_open {
            team_count.min(i32::MAX as u64) as u32
        } else {
            teams_clause as u32
        },
        thread_count: thread_count.min(get_nonzero(device.thread_limit).unwrap_or(u64::MAX)) as u32,
        trip_count,
    })
}

/// For a loop with a grid-wide stride.
fn choose_loop_grid(
    kernel: &KernelRecord,
    device: Capacity,
    trip_count: u64,
    threads_clause: i32,
) -> Grid {
    let useful_thread_count = trip_count.div_ceil(kernel.min_iterations.max(1).into());
    let is_short = useful_thread_count < device.resident_thread_count / SHORT_LOOP_DIVISOR;
    // Teams of equal size leave the fewest warps idle.
    let short_team_size = useful_thread_count
        .div_ceil(useful_thread_count.div_ceil(SHORT_LOOP_TEAM_SIZE))
        .next_multiple_of(TEAM_GRANULE);
    let thread_count = get_nonzero(threads_clause.max(0) as u64)
        .unwrap_or(if is_short {
            short_team_size
        } else {
            GRID_TEAM_SIZE.into()
        })
        .min(get_nonzero(device.thread_limit).unwrap_or(u64::MAX))
        .min(kernel.max_thread_count.into())
        .max(1);

    let wave_size = device.resident_thread_count / thread_count;
    let mut max_team_count = wave_size * MAX_WAVE_COUNT;
    let is_streaming = kernel.flags.contains(KernelFlags::IS_STREAMING);
    if kernel.reduction_size != 0 || (kernel.min_iterations > 1 && !is_streaming) {
        max_team_count = wave_size / REDUCTION_DIVISOR;
        while max_team_count > REDUCTION_RECORD_COUNT.into() {
            max_team_count /= 2;
        }
    }
    let team_count = useful_thread_count
        .div_ceil(thread_count)
        .min(get_nonzero(device.team_limit).unwrap_or(max_team_count));
    Grid {
        team_count: team_count.min(i32::MAX as u64) as u32,
        thread_count: thread_count as u32,
        trip_count: useful_thread_count,
    }
}
