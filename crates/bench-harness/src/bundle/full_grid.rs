//! The rules for `tests/full-grid`, whose programs fill a whole GPU.

use host_harness::check::{Outcome, Verdict};

/// The argument that divides a program's size on the emulator.
pub const EMULATOR_DIVISOR: &str = "800";

/// The programs that can exceed the default heap or stack.
const MAY_EXCEED_LIMIT: [&str; 4] = [
    "recursion_depth.c",
    "tasks_fibonacci_grid.c",
    "team_shared_array.c",
    "thread_escaped_array.c",
];
/// The runtime's messages name these. The emulator's own `stack overflow`, which stands for silent
/// corruption on a GPU, does not.
const LIMIT_NAMES: [&str; 2] = ["DEVICERTL_HEAP_SIZE", "LIBOMPTARGET_STACK_SIZE"];

/// The limit at which the program `file_name` stopped, if that is acceptable for it.
pub fn find_accepted_limit(file_name: &str, outcome: &Outcome) -> Option<&'static str> {
    let is_accepted = outcome.verdict == Verdict::Wrong && MAY_EXCEED_LIMIT.contains(&file_name);
    LIMIT_NAMES
        .into_iter()
        .find(|name| is_accepted && outcome.detail.contains(name))
}

/// Whether the program `file_name` prints measurements.
pub(super) fn prints_measurements(file_name: &str) -> bool {
    file_name.starts_with("footprint_")
}
