//! Runs the rows on a device.

use std::{
    collections::BTreeMap,
    num::NonZero,
    path::Path,
    process::{Command, ExitStatus},
    sync::{
        Mutex,
        atomic::{AtomicUsize, Ordering},
    },
    time::{Duration, Instant},
};

use anyhow::Result;
use host_harness::{
    Device,
    check::{Outcome, Verdict},
    in_parallel,
};

use crate::{
    Build, EMULATED_TEAMS, Programs, Report, Selection,
    catalog::{Case, Scale},
    counts::count,
    programs::Program,
    report::{Cell, Cost, Row},
    session::measure_session,
    sweep::sweep_grids,
    times::interleave,
};

/// As large as our runtime's own heap. With CUDA's default, LLVM's runtime may run out.
const DRIVER_HEAP_BYTES: u64 = 256 << 20;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// How long a program may take for one step: a run, a set-up, a turn or a check.
    pub step: Duration,
    /// No row starts after this, and no step lasts beyond it.
    pub deadline: Option<Instant>,
    /// The most teams that the emulator gets, but for a small row or a kernel that asks for more.
    pub teams: u64,
    /// How many rows the emulator works on at once. A GPU takes one at a time.
    pub jobs: Option<NonZero<usize>>,
}

impl Limits {
    pub fn each(step: Duration) -> Self {
        Self {
            step,
            deadline: None,
            teams: EMULATED_TEAMS,
            jobs: None,
        }
    }

    pub(crate) fn for_next_step(&self) -> Duration {
        let left = |end: Instant| end.saturating_duration_since(Instant::now());
        self.deadline.map_or(self.step, left).min(self.step)
    }
}

/// Measures the selected rows of the `programs` in `folder`. `so_far` sees each partial report.
pub fn measure(
    (programs, folder): (&Programs, &Path),
    selection: &Selection,
    device: &Device,
    limits: &Limits,
    so_far: impl Fn(&Report) -> Result<()> + Sync,
) -> Result<Report> {
    let emulated = matches!(device, Device::Emulator(_));
    let mut cases = selection.cases();
    cases.retain(|case| programs.by_kernel.contains_key(case.kernel.name));
    let report = Mutex::new(Report {
        arch: programs.arch,
        device: describe(device),
        opt_level: programs.opt_level.clone(),
        emulated_teams: emulated.then_some(limits.teams),
        rows: Vec::new(),
        not_run: cases.iter().map(Case::name).collect(),
    });
    let jobs = if emulated {
        limits.jobs
    } else {
        NonZero::new(1)
    };
    let progress = Progress::new(format!("{} ran", programs.arch), cases.len());
    let position = |row: &Row| cases.iter().position(|case| case.name() == row.name);
    let outcomes = in_parallel(&cases, jobs, |&case| {
        if limits.for_next_step().is_zero() {
            return Ok(());
        }
        let row = measure_row(case, (programs, folder), device, limits)?;
        progress.done(&row.name);
        let mut report = report.lock().expect("no thread panics with the report");
        report.not_run.retain(|name| *name != row.name);
        report.rows.push(row);
        report.rows.sort_by_cached_key(position);
        so_far(&report)
    });
    outcomes.into_iter().collect::<Result<()>>()?;
    Ok(report.into_inner()?)
}

pub(crate) fn describe(device: &Device) -> String {
    match device {
        Device::Gpu(gpu) => format!("{device}, driver {}", gpu.driver),
        Device::Emulator(_) => device.to_string(),
    }
}

fn measure_row(
    case: Case,
    (programs, folder): (&Programs, &Path),
    device: &Device,
    limits: &Limits,
) -> Result<Row> {
    let emulated = matches!(device, Device::Emulator(_));
    let size = case.size(emulated);
    let mut cells = BTreeMap::new();
    let mut runnable: Vec<(Build, &Program)> = Vec::new();
    for (&build, built) in &programs.by_kernel[case.kernel.name] {
        match built {
            Ok(_) if emulated && build == Build::Cuda => {}
            Ok(_) if build == Build::Plain && case.kernel.runs_in_session() => {
                cells.insert(
                    build,
                    Cell {
                        linked: None,
                        cost: measure_session(device, &case.kernel, size)?,
                    },
                );
            }
            Ok(program) => runnable.push((build, program)),
            Err(refusal) => {
                let (linked, cost) = (None, Cost::Failed(refusal.clone()));
                cells.insert(build, Cell { linked, cost });
            }
        }
    }
    let command = |&(build, program): &(Build, &Program), device: &Device| -> Result<Command> {
        let mut command = device.command(&folder.join(&program.file))?;
        command.arg(size.to_string()).env_remove("OMP_NUM_TEAMS");
        if emulated && case.scale != Scale::Small && !case.kernel.own_grid {
            command.env("OMP_NUM_TEAMS", limits.teams.to_string());
        }
        if build == Build::Llvm {
            command.env("LIBOMPTARGET_HEAP_SIZE", DRIVER_HEAP_BYTES.to_string());
        }
        Ok(command)
    };
    let mut costs = Vec::new();
    if let Device::Emulator(emulator) = device {
        for program in &runnable {
            let counts = count(
                emulator,
                |on| command(program, on),
                case.scale == Scale::Small,
                limits.for_next_step(),
            )?;
            costs.push(counts.map_or_else(Cost::Failed, Cost::Counts));
        }
    } else {
        let commands = runnable.iter().map(|program| command(program, device));
        for times in interleave(commands.collect::<Result<_>>()?, limits)? {
            costs.push(times.map_or_else(Cost::Failed, Cost::Times));
        }
    }
    let has_sweep = !emulated && case.kernel.has_sweep && case.scale != Scale::Small;
    let sweep = match runnable.iter().find(|it| has_sweep && it.0 == Build::Pass) {
        Some(program) => sweep_grids(|| command(program, device), limits)?,
        None => Vec::new(),
    };
    for ((build, program), cost) in runnable.into_iter().zip(costs) {
        let linked = program.linked;
        cells.insert(build, Cell { linked, cost });
    }
    Ok(Row {
        name: case.name(),
        case,
        size,
        cells,
        sweep,
    })
}

/// Fails unless a microkernel ended well. `status` is `None` if it was stopped.
pub(crate) fn judge(status: Option<ExitStatus>, stderr: &str) -> Result<(), Outcome> {
    let (verdict, ending) = match status {
        Some(status) if status.success() => return Ok(()),
        Some(status) => (Verdict::Wrong, format!("ended with {status}")),
        None => (Verdict::Hang, "stopped at the time limit".into()),
    };
    let detail = format!("{stderr}{ending}");
    Err(Outcome { verdict, detail })
}

/// Numbers finished items on stderr.
pub(crate) struct Progress {
    what: String,
    total: usize,
    finished: AtomicUsize,
}

impl Progress {
    pub(crate) fn new(what: String, total: usize) -> Self {
        let finished = AtomicUsize::new(0);
        Self {
            what,
            total,
            finished,
        }
    }

    pub(crate) fn done(&self, item: &str) {
        let finished = self.finished.fetch_add(1, Ordering::Relaxed) + 1;
        eprintln!("[{finished}/{}] {} {item}", self.total, self.what);
    }
}
