//! Runs an unpacked bundle, and writes the results as they come.

use std::{
    fs,
    path::{Path, PathBuf},
    slice,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use host_harness::{Device, Placement};

use super::{BENCHES, MANIFEST, Manifest, TESTS, test_runner::run_tests};
use crate::{
    Limits, Report, Selection, chart, json,
    measure::{describe, measure},
    page::save,
    table::format_summary_last,
    tables,
};

#[derive(Clone, Debug)]
pub struct Run {
    /// The unpacked bundle.
    pub directory: PathBuf,
    pub results: PathBuf,
    pub filters: Vec<String>,
    pub emulate: bool,
    /// The time limit of one program.
    pub step: Duration,
    /// The time limit of the whole run. The benchmarks get at most two thirds if there are tests.
    pub total: Duration,
}

/// Fails at the end if a test or one of our builds did not pass, or did not run.
pub fn run(run: &Run) -> Result<()> {
    let started = Instant::now();
    let path = run.directory.join(MANIFEST);
    let text = fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
    let Manifest {
        mut tests,
        selection: packed,
        benches,
    } = serde_json::from_slice(&text)?;
    let placement = match run.emulate {
        true => Placement::Emulator,
        false => Placement::Gpu,
    };
    let device = Device::choose(&[benches.arch], placement)
        .context("this bundle needs a GPU and its driver")?;
    let selection = match run.filters.is_empty() {
        true => packed,
        false => Selection {
            filters: run.filters.clone(),
            size: None,
        },
    };
    tests.retain(|test| selection.keeps(&format!("{TESTS}/{}", test.name)));
    let mut cases = selection.cases().into_iter();
    let has_benches = cases.any(|case| benches.by_kernel.contains_key(case.kernel.name));
    ensure!(has_benches || !tests.is_empty(), "nothing here matches");
    fs::create_dir_all(&run.results)
        .with_context(|| format!("cannot create {}", run.results.display()))?;
    println!("Running on {}", describe(&device));

    let until = |total: Duration| Limits {
        deadline: Some(started + total),
        ..Limits::each(run.step)
    };
    let bench_timeout = match tests.is_empty() {
        true => run.total,
        false => run.total * 2 / 3,
    };
    let report = measure(
        (&benches, &run.directory.join(BENCHES)),
        &selection,
        &device,
        &until(bench_timeout),
        |report| write_report(&run.results, report),
    )?;
    if has_benches {
        write_report(&run.results, &report)?;
    }
    let test_results = run_tests(run, &tests, &device, &until(run.total))?;
    // A caller may see only the end of the output.
    if has_benches {
        println!("\n{}", format_summary_last(&report));
    }
    println!("{}", test_results.format_summary(&device));
    println!("The results are in {}.", run.results.display());
    ensure!(
        test_results.are_all_accepted(),
        "not every test passed; see tests.txt"
    );
    report.check()
}

fn write_report(results: &Path, report: &Report) -> Result<()> {
    save(&results.join("bench.md"), &tables(report))?;
    save(&results.join("bench.json"), &json(slice::from_ref(report)))?;
    save(&results.join("bench.svg"), &chart(slice::from_ref(report)))
}
