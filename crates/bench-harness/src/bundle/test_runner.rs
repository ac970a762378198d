//! Runs a bundle's test programs, and logs each result to `tests.txt`.

use std::{fs::File, io::Write, num::NonZero};

use anyhow::{Context, Result};
use host_harness::{
    Device,
    check::{Outcome, Verdict, check_command},
    in_parallel,
};

use super::{Run, TESTS, Test, full_grid};
use crate::{
    Limits,
    measure::{Progress, describe},
};

/// More programs than this at once only queue for the GPU, against their timeouts.
const GPU_JOBS: usize = 4;
/// How much of a program's output is logged.
const MAX_DETAIL_LINES: usize = 40;
/// Keeps the summary short enough to leave the benchmarks' tables in view.
const MAX_LISTED_FAILURES: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Passed,
    /// It stopped at a heap or stack limit, which [`full_grid`] accepts.
    StoppedAtLimit,
    Failed,
    NotRun,
}

/// Each test's status and log entry.
#[derive(Default)]
pub(super) struct TestResults(Vec<(Status, String)>);

impl TestResults {
    fn filter_entries(&self, status: Status) -> impl Iterator<Item = &str> {
        let results = self.0.iter().filter(move |result| result.0 == status);
        results.map(|(_, entry)| entry.as_str())
    }

    pub(super) fn are_all_accepted(&self) -> bool {
        let mut statuses = self.0.iter().map(|result| result.0);
        statuses.all(|it| matches!(it, Status::Passed | Status::StoppedAtLimit))
    }

    /// The measurements, the tests that did not pass, and last the totals.
    pub(super) fn format_summary(&self, device: &Device) -> String {
        let passes = self.filter_entries(Status::Passed);
        let mut summary = String::from_iter(passes.filter(|it| it.lines().count() > 1));
        let failures = self
            .filter_entries(Status::Failed)
            .take(MAX_LISTED_FAILURES);
        for entry in self.filter_entries(Status::StoppedAtLimit).chain(failures) {
            summary.extend(entry.split_inclusive('\n').next());
        }
        let count = |status| self.filter_entries(status).count();
        let (passed, total) = (count(Status::Passed), self.0.len());
        summary += &format!("{passed} of {total} tests passed on {}", describe(device));
        for (status, label) in [
            (Status::StoppedAtLimit, "stopped at a limit"),
            (Status::Failed, "failed"),
            (Status::NotRun, "did not run"),
        ] {
            if let count @ 1.. = count(status) {
                summary += &format!("; {count} {label}");
            }
        }
        summary + "."
    }
}

pub(super) fn run_tests(
    run: &Run,
    tests: &[Test],
    device: &Device,
    limits: &Limits,
) -> Result<TestResults> {
    let mut results = TestResults::default();
    if tests.is_empty() {
        return Ok(results);
    }
    let path = run.results.join("tests.txt");
    let log = File::create(&path).with_context(|| format!("cannot write {}", path.display()))?;
    writeln!(&log, "On {}", describe(device))?;
    let progress = Progress::new("tested".into(), tests.len());
    let (full_grid_tests, small_tests): (Vec<_>, _) = tests
        .iter()
        .partition(|test| test.full_grid_source.is_some());
    // A full-grid program runs alone: it fills the GPU, and may measure its memory.
    for (tests, gpu_jobs) in [(small_tests, GPU_JOBS), (full_grid_tests, 1)] {
        let jobs = NonZero::new(gpu_jobs).filter(|_| !run.emulate);
        let finished = in_parallel(&tests, jobs, |test| {
            let (status, entry) = classify_outcome(test, run_test(run, test, device, limits)?);
            progress.done(entry.lines().next().unwrap_or_default());
            (&log).write_all(entry.as_bytes())?;
            Ok((status, entry))
        });
        results
            .0
            .extend(finished.into_iter().collect::<Result<Vec<_>>>()?);
    }
    Ok(results)
}

/// Returns `None` if the deadline has passed.
fn run_test(run: &Run, test: &Test, device: &Device, limits: &Limits) -> Result<Option<Outcome>> {
    let timeout = limits.for_next_step();
    let directives = match &test.built {
        _ if timeout.is_zero() => return Ok(None),
        Ok(directives) => directives,
        Err(build_failure) => return Ok(Some(build_failure.clone())),
    };
    let mut command = device.command(&run.directory.join(TESTS).join(&test.name))?;
    if run.emulate && test.full_grid_source.is_some() {
        command.arg(full_grid::EMULATOR_DIVISOR);
    }
    check_command(&mut command, directives, device, timeout).map(Some)
}

/// The status of `test`, and its log entry.
fn classify_outcome(test: &Test, outcome: Option<Outcome>) -> (Status, String) {
    let (name, source) = (&test.name, test.full_grid_source.as_deref());
    let Some(outcome) = outcome else {
        return (
            Status::NotRun,
            format!("{name}: not run, for lack of time\n"),
        );
    };
    let limit = source.and_then(|source| full_grid::find_accepted_limit(source, &outcome));
    let (status, mut entry) = match (outcome.verdict, limit) {
        (Verdict::Pass, _) => (Status::Passed, format!("{name}: pass\n")),
        (_, Some(limit)) => (
            Status::StoppedAtLimit,
            format!("{name}: stopped at the limit {limit}\n"),
        ),
        (verdict, None) => (Status::Failed, format!("{name}: {verdict}\n")),
    };
    if status != Status::Passed || source.is_some_and(full_grid::prints_measurements) {
        let lines = outcome.detail.lines().take(MAX_DETAIL_LINES);
        entry.extend(lines.map(|line| format!("    {line}\n")));
    }
    (status, entry)
}
