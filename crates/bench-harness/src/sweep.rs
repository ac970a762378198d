//! Times a kernel on grids other than the host library's, to tune `crates/launch/src/grid.rs`.

use std::process::Command;

use anyhow::Result;
use serde::Serialize;

use crate::{
    Limits,
    times::{Times, interleave},
};

const THREAD_COUNTS: [u32; 3] = [64, 128, 256];
/// Multiples of an H100's 132 multiprocessors.
pub const TEAM_COUNTS: [u32; 6] = [132, 264, 528, 1056, 4224, 33792];

#[derive(Clone, Copy, Debug, Serialize)]
pub struct GridTime {
    pub teams: u32,
    pub threads: u32,
    /// Absent if the run failed.
    pub times: Option<Times>,
}

pub fn sweep_grids(
    create_command: impl Fn() -> Result<Command>,
    limits: &Limits,
) -> Result<Vec<GridTime>> {
    let mut sweep = Vec::new();
    for threads in THREAD_COUNTS {
        let commands = TEAM_COUNTS.iter().map(|teams| {
            let mut command = create_command()?;
            command.env("OMP_NUM_TEAMS", teams.to_string());
            command.env("OMP_TEAMS_THREAD_LIMIT", threads.to_string());
            Ok(command)
        });
        let results = interleave(commands.collect::<Result<_>>()?, limits)?;
        let results = TEAM_COUNTS.into_iter().zip(results);
        sweep.extend(results.map(|(teams, times)| GridTime {
            teams,
            threads,
            times: times.ok(),
        }));
    }
    Ok(sweep)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn each_grid_gets_its_own_times() {
        let create_command = || {
            let mut command = Command::new("sh");
            let answer = "echo seconds: $((OMP_NUM_TEAMS * OMP_TEAMS_THREAD_LIMIT))";
            command.args([
                "-c",
                &format!("echo seconds:; while read turn; do {answer}; done"),
            ]);
            Ok(command)
        };
        let sweep = sweep_grids(create_command, &Limits::each(Duration::from_secs(20))).unwrap();
        assert_eq!(sweep.len(), 18);
        for grid in sweep {
            assert_eq!(
                grid.times.unwrap().median_seconds,
                f64::from(grid.teams * grid.threads)
            );
        }
    }
}
