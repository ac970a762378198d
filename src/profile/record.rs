//! Runs a program, and adds up its launches.

use std::{
    collections::BTreeMap,
    fs,
    io::BufReader,
    path::Path,
    process::{ExitStatus, Stdio},
};

use anyhow::{Context, Result, ensure};
use host_harness::{Device, Stats};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{FORMAT_VERSION, Profile, Region, log, notes::KernelNotes};
use crate::run::Run;

const PROGRESS_VARIABLE: &str = "DEVICERTL_PROGRESS";
/// libomptarget's event around a region's copies, launch and wait.
const REGION_EVENT: &str = "Runtime: target exe";

pub struct Recording {
    pub profile: Profile,
    /// In Chrome's trace format.
    pub trace: Value,
    pub status: ExitStatus,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Trace {
    trace_events: Vec<Event>,
}

/// Times are in microseconds.
#[derive(Deserialize)]
struct Event {
    name: String,
    ts: u64,
    #[serde(default)]
    dur: u64,
}

/// The start and duration of each region. libomptarget traces only the main thread, and only if it exits.
fn read_times(trace: &Path, launch_count: usize) -> Result<Vec<(u64, u64)>> {
    let trace: Trace =
        serde_json::from_slice(&fs::read(trace).context("libomptarget wrote no trace")?)?;
    let times = Vec::from_iter(
        trace
            .trace_events
            .iter()
            .filter(|it| it.name == REGION_EVENT)
            .map(|it| (it.ts, it.dur)),
    );
    ensure!(
        times.len() == launch_count,
        "the main thread made {} of the {launch_count} launches",
        times.len()
    );
    Ok(times)
}

pub fn run_program(run: &Run) -> Result<Recording> {
    let scratch = tempfile::tempdir()?;
    let (mut program, trace_path) = (run.prepare_program()?, scratch.path().join("trace.json"));
    let stats_path = match &mut program.device {
        Device::Emulator(emulator) => Some(
            emulator
                .stats
                .get_or_insert(scratch.path().join("stats.json"))
                .clone(),
        ),
        Device::Gpu(_) => None,
    };
    let notes = KernelNotes::read(&program.path, program.device.arch())?;
    let mut command = run.create_command(&program)?;
    command
        .env("LIBOMPTARGET_INFO", log::INFO_FLAGS)
        .stderr(Stdio::piped());
    match stats_path {
        // The emulator cannot see the terminal.
        Some(_) => command.env(
            PROGRESS_VARIABLE,
            std::env::var_os(PROGRESS_VARIABLE).unwrap_or("10".into()),
        ),
        None => command
            .env("LIBOMPTARGET_PROFILE", &trace_path)
            .env("LIBOMPTARGET_PROFILE_GRANULARITY", "0"),
    };
    let mut child = command
        .spawn()
        .with_context(|| format!("cannot run {}", run.file.display()))?;
    let launches = log::read_launches(
        BufReader::new(child.stderr.take().context("no pipe")?),
        std::io::stderr(),
    )?;
    let status = child.wait()?;
    ensure!(
        !launches.is_empty(),
        "{} launched no kernel, and ended with {status}",
        run.file.display()
    );

    let mut regions = BTreeMap::<String, Region>::new();
    for launch in &launches {
        let region = regions
            .entry(launch.kernel.clone())
            .or_insert_with(|| notes.describe_kernel(&launch.kernel));
        region.launch_count += 1;
        region.grid =
            std::cmp::max_by_key(region.grid, launch.grid, |(teams, threads)| teams * threads);
        region.bytes_to_device += launch.bytes_to_device;
        region.bytes_from_device += launch.bytes_from_device;
    }
    let title = match stats_path {
        Some(_) => format!(
            "Counts on {}: each microsecond stands for a warp instruction",
            program.device
        ),
        None => format!("Times on {}", program.device),
    };
    let mut events =
        vec![json!({"ph": "M", "pid": 1, "name": "process_name", "args": {"name": title}})];
    let mut add_event = |region: &Region, (start, duration): (u64, u64)| {
        events.push(json!({"ph": "X", "pid": 1, "tid": 1, "name": region.source, "ts": start, "dur": duration}));
    };
    if let Some(path) = &stats_path {
        let mut clock = 0;
        for launch in Stats::read(path)?.launches {
            if let Some(region) = regions.get_mut(&launch.kernel) {
                region.counts = Some(region.counts.into_iter().chain([launch.counts]).sum());
                add_event(region, (clock, launch.counts.warp_instructions));
                clock += launch.counts.warp_instructions;
            }
        }
    } else {
        let times = read_times(&trace_path, launches.len())
            .inspect_err(|error| eprintln!("devicertl: there are no times, since {error}"));
        for (launch, time) in launches.iter().zip(times.unwrap_or_default()) {
            regions.entry(launch.kernel.clone()).and_modify(|region| {
                *region.seconds.get_or_insert(0.0) += time.1 as f64 / 1e6;
                add_event(region, time);
            });
        }
    }
    let mut regions = Vec::from_iter(regions.into_values());
    let get_key = |it: &Region| it.get_cost().unwrap_or(it.launch_count as f64);
    regions.sort_by(|a, b| get_key(b).total_cmp(&get_key(a)));
    let profile = Profile {
        version: FORMAT_VERSION,
        device: program.device.to_string(),
        warp_size: program.device.arch().warp_size(),
        regions,
    };
    Ok(Recording {
        profile,
        trace: json!({"traceEvents": events}),
        status,
    })
}
