//! `devicertl profile`

mod log;
mod notes;
mod record;
mod table;

use std::{
    fs,
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, Result, ensure};
use clap::Args;
use host_harness::{Counts, Footprint};
use serde::{Deserialize, Serialize};

use crate::run::{Run, is_same_file};

const FORMAT_VERSION: u32 = 1;

#[derive(Args)]
pub struct Arguments {
    /// Save the profile to this file
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write each launch to this file, for ui.perfetto.dev
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Compare with this saved profile. The other may be saved too: give its .json file as FILE
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    #[command(flatten)]
    run: Run,
}

#[derive(Serialize, Deserialize)]
struct Profile {
    version: u32,
    device: String,
    warp_size: u32,
    /// The most costly first.
    regions: Vec<Region>,
}

/// The totals over the launches of one kernel.
#[derive(Default, Serialize, Deserialize)]
struct Region {
    /// The kernel's name, without what depends on the file system.
    name: String,
    /// `FILE:LINE`, or the function's name in place of a file that is unknown.
    source: String,
    launch_count: u64,
    /// The teams and threads of the largest launch.
    grid: (u64, u64),
    footprint: Option<Footprint>,
    applied: Vec<String>,
    missed: Vec<String>,
    bytes_to_device: u64,
    bytes_from_device: u64,
    /// Only on a GPU.
    seconds: Option<f64>,
    /// Only on the emulator.
    counts: Option<Counts>,
}

impl Region {
    /// In microseconds or warp instructions.
    fn get_cost(&self) -> Option<f64> {
        self.seconds
            .map(|it| it * 1e6)
            .or(self.counts.map(|it| it.warp_instructions as f64))
    }
}

impl Profile {
    fn read(path: &Path) -> Result<Self> {
        let read = || {
            let json: serde_json::Value = serde_json::from_slice(&fs::read(path)?)?;
            ensure!(
                json["version"] == FORMAT_VERSION,
                "its version is {}, not {FORMAT_VERSION}",
                json["version"]
            );
            Ok(serde_json::from_value(json)?)
        };
        read().with_context(|| format!("cannot read the profile {}", path.display()))
    }

    fn is_emulated(&self) -> bool {
        self.regions.iter().any(|it| it.counts.is_some())
    }
}

fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    fs::write(path, serde_json::to_vec(value)?)
        .with_context(|| format!("cannot write {}", path.display()))
}

impl Arguments {
    pub fn execute(self) -> Result<ExitCode> {
        // A bad path is refused before the run.
        let baseline = self.against.as_deref().map(Profile::read).transpose()?;
        for path in [&self.json, &self.trace].into_iter().flatten() {
            let has_directory = std::path::absolute(path)?
                .parent()
                .is_some_and(Path::is_dir);
            ensure!(
                has_directory && !path.is_dir(),
                "cannot write {}",
                path.display()
            );
            ensure!(
                !is_same_file(path, &self.run.file),
                "that would overwrite {}",
                path.display()
            );
        }
        let (profile, code) = if self.run.file.extension().is_some_and(|it| it == "json") {
            ensure!(
                self.trace.is_none(),
                "a saved profile has no launches for --trace"
            );
            (Profile::read(&self.run.file)?, ExitCode::SUCCESS)
        } else {
            let recording = record::run_program(&self.run)?;
            if let Some(path) = &self.trace {
                write_json(path, &recording.trace)?;
            }
            (recording.profile, crate::convert_status(recording.status))
        };
        if let Some(path) = &self.json {
            write_json(path, &profile)?;
        }
        match baseline {
            Some(baseline) => print!("{}", table::format_comparison(&baseline, &profile)?),
            None => print!("{}", table::format_profile(&profile)),
        }
        Ok(code)
    }
}
