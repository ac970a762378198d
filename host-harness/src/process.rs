//! Runs child processes: for their output, under a time limit, and several at once.

use std::{
    collections::BTreeMap,
    env,
    fs::File,
    io::{Read, Seek},
    num::NonZero,
    path::PathBuf,
    process::{Command, ExitStatus, Stdio},
    thread,
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use rayon::{ThreadPoolBuilder, prelude::*};
use wait_timeout::ChildExt;

/// Keeps a program that prints without end from exhausting our memory.
const OUTPUT_LIMIT: u64 = 64 << 20;

/// How a program ended, and the first 64 MiB of each of its output streams.
#[derive(Clone, Debug)]
pub struct Finished {
    /// `None` if it was stopped at the time limit.
    pub status: Option<ExitStatus>,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    pub fn succeeded(&self) -> bool {
        self.status.is_some_and(|status| status.success())
    }
}

pub(crate) fn cannot_run(command: &Command) -> String {
    format!("cannot run {}", command.get_program().display())
}

/// Puts `directory` first in the search path `variable` that `command` inherits.
pub(crate) fn search_first(
    command: &mut Command,
    variable: &str,
    directory: PathBuf,
) -> Result<()> {
    let inherited = env::var_os(variable).filter(|paths| !paths.is_empty());
    let inherited = inherited.iter().flat_map(env::split_paths);
    let paths = env::join_paths([directory].into_iter().chain(inherited));
    command.env(
        variable,
        paths.with_context(|| format!("cannot extend {variable}"))?,
    );
    Ok(())
}

/// Runs `command` with no input, and stops it after `limit`.
pub fn run_for(command: &mut Command, limit: Duration) -> Result<Finished> {
    // Files rather than pipes: a grandchild that outlives the program cannot keep us waiting.
    let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    command
        .stdin(Stdio::null())
        .stdout(stdout.try_clone()?)
        .stderr(stderr.try_clone()?);
    let mut child = command.spawn().with_context(|| cannot_run(command))?;
    let status = child.wait_timeout(limit)?;
    if status.is_none() {
        child.kill()?;
        child.wait()?;
    }
    Ok(Finished {
        status,
        stdout: read_back(stdout)?,
        stderr: read_back(stderr)?,
    })
}

pub(crate) fn read_back(mut file: File) -> Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(OUTPUT_LIMIT).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Runs a tool that is expected to succeed, and returns what it printed.
pub fn stdout_of(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| cannot_run(command))?;
    ensure!(
        output.status.success(),
        "{} failed ({}):\n{}",
        command.get_program().display(),
        output.status,
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Applies `work` to every item on `jobs` threads (default: one for each core), and returns the
/// results in the items' order.
pub fn in_parallel<T: Sync, R: Send>(
    items: &[T],
    jobs: Option<NonZero<usize>>,
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    let jobs = jobs.or_else(|| thread::available_parallelism().ok());
    let thread_count = jobs.map_or(1, NonZero::get).min(items.len()).max(1);
    let pool = ThreadPoolBuilder::new().num_threads(thread_count).build();
    // Unlike `par_iter`, this starts the items in order, so a deadline omits only the last ones.
    let indexed = items.iter().enumerate().par_bridge();
    let results = indexed.map(|(index, item)| (index, work(item)));
    let results: BTreeMap<usize, R> = pool
        .expect("cannot start threads")
        .install(|| results.collect());
    results.into_values().collect()
}
