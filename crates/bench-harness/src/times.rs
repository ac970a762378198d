//! Times several builds of a microkernel in turns, through the `paced` mode of `benches/driver.c`.
//!
//! All of them stay loaded, so that a turn costs no start-up, and only one runs at a time.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    process::{Child, Command, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use host_harness::check::{Outcome, Verdict};
use serde::Serialize;
use tempfile::NamedTempFile;
use wait_timeout::ChildExt;

use crate::{Limits, measure::judge};

/// The first round is a warm-up, unless there is time for no other.
const ROUNDS: usize = 6;
/// No further round starts once a row has had this long.
const ROW_BUDGET: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Times {
    pub median_seconds: f64,
    /// The distance between the quartiles, as a fraction of the median.
    pub spread: f64,
    pub samples: usize,
    /// The part of a run that kernels take, where the program could trace them.
    pub kernel_seconds: Option<f64>,
}

impl Times {
    pub(crate) fn of(mut seconds: Vec<f64>) -> Option<Self> {
        seconds.sort_by(f64::total_cmp);
        let last = seconds.len().checked_sub(1)?;
        let quartile = |n: usize| (seconds[last * n / 4] + seconds[(last * n).div_ceil(4)]) / 2.0;
        Some(Self {
            median_seconds: quartile(2),
            spread: (quartile(3) - quartile(1)) / quartile(2),
            samples: seconds.len(),
            kernel_seconds: None,
        })
    }
}

/// The times of each of the `commands`, or why it has none. One's failure spares the others.
pub fn interleave(commands: Vec<Command>, limits: &Limits) -> Result<Vec<Result<Times, Outcome>>> {
    let started = commands.into_iter().map(Paced::start);
    let mut programs: Vec<Paced> = started.collect::<Result<_>>()?;
    for program in &mut programs {
        program.listen(limits);
    }
    let began = Instant::now();
    for round in (0..ROUNDS).take_while(|_| began.elapsed() < ROW_BUDGET) {
        for program in &mut programs {
            if round == 1 {
                program.seconds.clear();
            }
            program.take_turn(limits);
        }
    }
    for program in &mut programs {
        program.child.stdin = None;
    }
    programs.iter_mut().map(|it| it.finish(limits)).collect()
}

struct Paced {
    child: Child,
    lines: Receiver<String>,
    stderr: NamedTempFile,
    seconds: Vec<f64>,
    /// Whether it was killed for not answering.
    stopped: bool,
}

impl Paced {
    fn start(mut command: Command) -> Result<Self> {
        let stderr = NamedTempFile::new()?;
        command.arg("paced").stderr(stderr.reopen()?);
        let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child =
            child.with_context(|| format!("cannot run {}", command.get_program().display()))?;
        let stdout = BufReader::new(child.stdout.take().context("no pipe")?);
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            let mut lines = stdout.lines().map_while(Result::ok);
            lines.try_for_each(|line| sender.send(line))
        });
        Ok(Self {
            child,
            lines,
            stderr,
            seconds: Vec::new(),
            stopped: false,
        })
    }

    fn take_turn(&mut self, limits: &Limits) {
        let stdin = self.child.stdin.as_mut();
        if stdin.is_some_and(|stdin| stdin.write_all(b"\n").is_ok()) {
            self.listen(limits);
        }
    }

    /// Waits for the next line of timings. What a driver or runtime prints is passed over.
    fn listen(&mut self, limits: &Limits) {
        let end = Instant::now() + limits.for_next_step();
        loop {
            let wait = end.saturating_duration_since(Instant::now());
            match self.lines.recv_timeout(wait) {
                Ok(line) => {
                    if let Some(seconds) = line.strip_prefix("seconds:") {
                        let words = seconds.split_whitespace();
                        self.seconds.extend(words.flat_map(str::parse::<f64>));
                        return;
                    }
                }
                Err(RecvTimeoutError::Timeout) => return self.stop(),
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    fn stop(&mut self) {
        self.stopped = true;
        // Neither fails but on a child that is gone already.
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }

    fn finish(&mut self, limits: &Limits) -> Result<Result<Times, Outcome>> {
        let status = self.child.wait_timeout(limits.for_next_step())?;
        let stderr = fs::read(&self.stderr)?;
        let status = status.filter(|_| !self.stopped);
        if let Err(failure) = judge(status, &String::from_utf8_lossy(&stderr)) {
            return Ok(Err(failure));
        }
        let mut lines = std::iter::from_fn(|| self.lines.recv_timeout(limits.step).ok());
        let kernel_seconds = lines.find_map(|it| it.strip_prefix("kernel seconds: ")?.parse().ok());
        let times = Times::of(self.seconds.clone()).map(|times| Times {
            kernel_seconds,
            ..times
        });
        Ok(times.ok_or(Outcome {
            verdict: Verdict::Wrong,
            detail: "printed no timings".into(),
        }))
    }
}

impl Drop for Paced {
    fn drop(&mut self) {
        self.stop();
    }
}

#[cfg(test)]
mod tests {
    use host_harness::{Arch, Device, Emulator, Toolchain};

    use super::*;
    use crate::{Build, Programs, Selection};

    fn script(text: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", text]);
        command
    }

    #[test]
    fn quartiles_give_the_median_and_the_spread() {
        let times = Times::of(vec![5.0, 1.0, 100.0, 3.0, 4.0]).unwrap();
        assert_eq!((times.median_seconds, times.spread), (4.0, 0.5));
        assert_eq!(Times::of(vec![3.0, 1.0]).unwrap().median_seconds, 2.0);
        assert_eq!(Times::of(Vec::new()), None);
    }

    #[test]
    fn a_hang_a_crash_and_a_wrong_answer_spare_the_other_builds() {
        let answers = "echo seconds:; while read turn; do echo noise; echo seconds: 7 7; done; echo kernel seconds: 5";
        let commands = vec![
            script("echo seconds:; exec sleep 100"),
            script(answers),
            script("echo seconds:; read turn; echo illegal address >&2; kill -KILL $$"),
            script(&format!("{answers}; echo wrong answer >&2; exit 1")),
        ];
        let results = interleave(commands, &Limits::each(Duration::from_secs(3))).unwrap();
        let [Err(hang), Ok(times), Err(crash), Err(wrong)] = &results[..] else {
            panic!("{results:?}");
        };
        assert_eq!(hang.verdict, Verdict::Hang);
        assert_eq!(
            (times.median_seconds, times.kernel_seconds),
            (7.0, Some(5.0))
        );
        assert!(crash.detail.contains("illegal address"));
        assert!(wrong.detail.contains("wrong answer"));
    }

    /// The emulator stands in for the GPU, so only the protocol and the results mean anything.
    #[test]
    fn repeated_regions_answer_each_turn_and_stay_right() {
        let folder = tempfile::tempdir().unwrap();
        let selection = Selection {
            filters: vec!["apps/histogram".into(), "static/fortran_chunked".into()],
            size: None,
        };
        let (toolchain, target) = (Toolchain::locate().unwrap(), (Arch::SM_90, "2"));
        let builds = [Build::Plain];
        Programs::build(&toolchain, &selection, &builds, target, folder.path(), None).unwrap();
        let device = Device::Emulator(Emulator::new(Arch::SM_90));
        let commands = fs::read_dir(&folder).unwrap().map(|entry| {
            let mut command = device.command(&entry.unwrap().path()).unwrap();
            command.arg("300");
            command
        });
        let limits = Limits::each(Duration::from_secs(60));
        let results = interleave(commands.collect(), &limits).unwrap();
        assert!(matches!(results[..], [Ok(_), Ok(_)]), "{results:?}");
    }
}
