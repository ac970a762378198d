//! Measures the Rust side of `benches/rust/host_cost.c`, in this process.

use std::time::Instant;

use anyhow::{Context, Result};
use host_harness::{Device, Emulator, Stats, kernels::Session};
use tempfile::NamedTempFile;

use crate::{
    catalog::Kernel, counts::RegionCounts, programs::RUST_KERNELS, report::Cost, times::Times,
};

const SAMPLE_COUNT: usize = 50;

/// The seconds of each run.
fn repeat_region(device: Device, kernel: &Kernel, size: u64, run_count: usize) -> Result<Vec<f64>> {
    let (session, bytes) = (Session::on(device, RUST_KERNELS)?, vec![1u8; size as usize]);
    let mut buffer = session.upload(&bytes)?;
    let time_region = |_| {
        let start = Instant::now();
        if kernel.is_upload() {
            buffer.write(&bytes)?;
        }
        session.kernel("empty").gangs(1).workers(1).run()?;
        Ok(start.elapsed().as_secs_f64())
    };
    (0..run_count).map(time_region).collect()
}

pub(crate) fn measure_session(device: &Device, kernel: &Kernel, size: u64) -> Result<Cost> {
    let Device::Emulator(emulator) = device else {
        // The first run loads the kernel.
        let seconds = repeat_region(device.clone(), kernel, size, 1 + SAMPLE_COUNT)?.split_off(1);
        return Ok(Cost::Times(Times::of(seconds).context("no samples")?));
    };
    let stats = NamedTempFile::new()?;
    repeat_region(
        Device::Emulator(Emulator {
            stats: Some(stats.path().into()),
            ..emulator.clone()
        }),
        kernel,
        size,
        1,
    )?;
    let launches = Stats::read(stats.path())?.launches;
    Ok(Cost::Counts(RegionCounts {
        kernels: launches.iter().map(|it| it.counts).sum(),
        launches: launches.len(),
        driver_calls: None,
    }))
}
