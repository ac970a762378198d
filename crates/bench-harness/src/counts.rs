//! Runs a microkernel on the emulator, for its counts.

use std::{process::Command, time::Duration};

use anyhow::Result;
use host_harness::{
    Counts, Device, DriverCalls, Emulator, Stats,
    check::{Outcome, Verdict},
    run_for,
};
use serde::Serialize;
use tempfile::NamedTempFile;

use crate::measure::judge;

/// The totals over the launches of one measured region.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct RegionCounts {
    #[serde(flatten)]
    pub kernels: Counts,
    pub launches: usize,
    /// Only where the region has run before, so that they include no set-up.
    pub driver_calls: Option<DriverCalls>,
}

pub fn count(
    emulator: &Emulator,
    command_on: impl Fn(&Device) -> Result<Command>,
    runs_twice: bool,
    limit: Duration,
) -> Result<Result<RegionCounts, Outcome>> {
    let stats = NamedTempFile::new()?;
    let device = Device::Emulator(Emulator {
        stats: Some(stats.path().into()),
        ..emulator.clone()
    });
    let run = run_for(
        command_on(&device)?.args(runs_twice.then_some("twice")),
        limit,
    )?;
    if let Err(failure) = judge(run.status, &run.stderr) {
        return Ok(Err(failure));
    }
    let launches = Stats::read(stats.path())?.launches;
    if launches.is_empty() {
        return Ok(Err(Outcome {
            verdict: Verdict::NoKernel,
            detail: "launched no kernel".into(),
        }));
    }
    let launches = &launches[if runs_twice { launches.len() / 2 } else { 0 }..];
    Ok(Ok(RegionCounts {
        kernels: launches.iter().map(|it| it.counts).sum(),
        launches: launches.len(),
        driver_calls: runs_twice.then(|| launches.iter().map(|it| it.driver_calls).sum()),
    }))
}
