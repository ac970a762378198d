//! Builds and runs self-checking programs, and judges the outcome.

use std::{
    fmt,
    path::{Path, PathBuf},
    process::Command,
    time::Duration,
};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use crate::{
    BuildError, BuildOptions, Device, Directives, Finished, Language, Toolchain, Vendor, run_for,
};

/// The bit of `LIBOMPTARGET_INFO` that logs each launch, on a GPU as on the emulator.
const LOG_LAUNCHES: &str = "16";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Pass,
    Wrong,
    /// It passed the time limit, or the emulator found a deadlock.
    Hang,
    /// It ended well but launched no kernel, so it showed nothing about the device.
    NoKernel,
    LinkError,
    CompilerError,
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Pass => "pass",
            Self::Wrong => "wrong",
            Self::Hang => "hang",
            Self::NoKernel => "no kernel",
            Self::LinkError => "link error",
            Self::CompilerError => "compiler error",
        })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    pub verdict: Verdict,
    /// Why it did not pass, with what the program or the compiler printed.
    pub detail: String,
}

impl Outcome {
    const PASS: Self = Self {
        verdict: Verdict::Pass,
        detail: String::new(),
    };
}

/// The sources that `path` names: itself, or all below it in order of name.
pub fn sources(path: &Path) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in WalkDir::new(path).follow_links(true).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() && Language::of(entry.path()).is_some() {
            found.push(entry.into_path());
        }
    }
    let path = path.display();
    ensure!(!found.is_empty(), "no C, C++ or Fortran source at {path}");
    Ok(found)
}

/// Builds `source` once and runs it on each device, up to the first on which it does not pass.
pub fn check(
    toolchain: &Toolchain,
    source: &Path,
    options: &BuildOptions,
    devices: &[Device],
    limit: Duration,
) -> Result<Outcome> {
    let scratch = tempfile::tempdir()?;
    let executable = scratch.path().join("program");
    if let Err(error) = toolchain.build(source, options, &executable) {
        let error: BuildError = error.downcast()?;
        let verdict = if error.while_linking {
            Verdict::LinkError
        } else {
            Verdict::CompilerError
        };
        let detail = error.diagnostics;
        return Ok(Outcome { verdict, detail });
    }
    let directives = Directives::read(source)?;
    for device in devices {
        let outcome = check_executable(&executable, &directives, device, limit)?;
        if outcome.verdict != Verdict::Pass {
            return Ok(outcome);
        }
    }
    Ok(Outcome::PASS)
}

/// Runs a built program and classifies the result. This needs no compiler.
pub fn check_executable(
    executable: &Path,
    directives: &Directives,
    device: &Device,
    limit: Duration,
) -> Result<Outcome> {
    check_command(&mut device.command(executable)?, directives, device, limit)
}

/// Like [`check_executable`], for a `command` from [`Device::command`] that may have arguments.
/// The `detail` of a pass is the program's standard output.
pub fn check_command(
    command: &mut Command,
    directives: &Directives,
    device: &Device,
    limit: Duration,
) -> Result<Outcome> {
    let mut run = run_for(command.env("LIBOMPTARGET_INFO", LOG_LAUNCHES), limit)?;
    let launched = run.stderr.contains("Launching kernel __omp_offloading");
    let is_log = |line: &str| line.contains(" device ") && line.contains(" info: ");
    let lines = run.stderr.split_inclusive('\n');
    run.stderr = lines.filter(|line| !is_log(line)).collect();
    let Some((verdict, reason)) = fault(&run, launched, directives, device.arch().vendor()) else {
        return Ok(Outcome {
            verdict: Verdict::Pass,
            detail: run.stdout,
        });
    };
    let detail = format!("{reason} on {device}\n{}{}", run.stdout, run.stderr);
    Ok(Outcome { verdict, detail })
}

/// Why a run is not a pass.
fn fault(
    run: &Finished,
    launched: bool,
    directives: &Directives,
    vendor: Vendor,
) -> Option<(Verdict, String)> {
    let Some(status) = run.status else {
        return Some((Verdict::Hang, "stopped at the time limit".into()));
    };
    let mut wanted: Vec<&str> = directives.failures(vendor).collect();
    let must_fail = !wanted.is_empty();
    wanted.extend(directives.output.iter().map(String::as_str));
    let printed = |text: &&str| run.stdout.contains(text) || run.stderr.contains(text);
    let reason = match wanted.into_iter().find(|text| !printed(text)) {
        _ if must_fail && status.success() => "succeeded, but must fail".into(),
        _ if !must_fail && !status.success() => format!("ended with {status}"),
        Some(missing) => format!("did not print `{missing}`"),
        None if launched => return None,
        None => return Some((Verdict::NoKernel, "launched no kernel".into())),
    };
    let mut lines = run.stderr.lines();
    let stuck = lines.any(|line| line.starts_with("devicertl: ") && line.contains("deadlock"));
    Some((if stuck { Verdict::Hang } else { Verdict::Wrong }, reason))
}
