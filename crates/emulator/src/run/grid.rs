//! Which teams are resident, and when the kernel is deadlocked.

use super::Machine;
use super::team::Team;
use super::watchdog::{Verdict, Watchdog};
use crate::Fault;
use std::time::{Duration, Instant};

/// How long a kernel may wait for a host thread.
const HOST_PATIENCE: Duration = Duration::from_secs(60);
/// The numbers of resident teams among which a seed chooses.
const SEEDED_RESIDENTS: [usize; 6] = [1, 2, 3, 4, 7, 16];
/// A seed permutes only this many consecutive teams. GPUs start teams in rising order, so a team
/// may wait for one that is at least this far before it.
const ORDER_WINDOW: usize = 1024;

impl Machine<'_> {
    pub(super) fn run_grid(&mut self) -> Result<(), Fault> {
        let count = self.launch.team_count();
        let mut waiting = self.team_order(count).peekable();
        // Unseeded, teams run one by one, which is fastest, and more start only while those wait.
        let (usual, limit) = match self.vary(SEEDED_RESIDENTS.len()) {
            Some(choice) => (SEEDED_RESIDENTS[choice], SEEDED_RESIDENTS[choice]),
            None => (1, self.device.part.units as usize),
        };
        let (mut resident, mut spare): (Vec<Team>, Vec<Team>) = Default::default();
        let mut started_count = 0;
        let (mut wanted, mut watchdog, mut host_wait) = (usual, Watchdog::default(), None);
        loop {
            for number in waiting.by_ref().take(wanted.saturating_sub(resident.len())) {
                let mut team = spare.pop().unwrap_or_default();
                self.start_team(&mut team, number);
                resident.push(team);
                started_count += 1;
                watchdog = Watchdog::default();
            }
            if resident.is_empty() {
                return Ok(());
            }
            self.report_progress(started_count);
            self.calm = watchdog.is_watching();
            let first = self.vary(resident.len()).unwrap_or(0);
            for index in (first..resident.len()).chain(0..first) {
                self.run_team(&mut resident[index])?;
            }
            let finished = spare.len();
            spare.extend(resident.extract_if(.., |team| team.has_finished()));
            if spare.len() > finished {
                (wanted, watchdog) = (usual, Watchdog::default());
                continue;
            }
            let has_room = resident.len() < limit && waiting.peek().is_some();
            match watchdog.judge(&resident, &mut self.activity, self.counts.warp_instructions) {
                Verdict::Slow | Verdict::Stuck if has_room => {
                    wanted = limit.min(2 * resident.len())
                }
                Verdict::Working | Verdict::Slow => {}
                Verdict::WaitingForHost => {
                    let fingerprint = self.activity.fingerprint;
                    host_wait.take_if(|&mut (before, _)| before != fingerprint);
                    if host_wait
                        .get_or_insert_with(|| (fingerprint, Instant::now()))
                        .1
                        .elapsed()
                        > HOST_PATIENCE
                    {
                        return Err(
                            self.deadlock(&resident, "the host has not answered for a minute")
                        );
                    }
                    std::thread::sleep(Duration::from_micros(20));
                }
                Verdict::Stuck => {
                    let mut reason = "every running thread loops and no memory changes".to_owned();
                    if waiting.peek().is_some() {
                        reason +=
                            &format!(", with {} of the {count} teams resident", resident.len());
                    }
                    return Err(self.deadlock(&resident, &reason));
                }
            }
        }
    }

    fn report_progress(&mut self, started_count: u64) {
        let device = &mut *self.device;
        if device
            .options
            .progress_interval
            .is_some_and(|it| device.last_progress_report.elapsed() >= it)
        {
            device.last_progress_report = Instant::now();
            let (launch, name, team_count) =
                (device.launches, &self.kernel.name, self.launch.team_count());
            eprintln!(
                "devicertl: emulating launch {launch}, team {started_count} of {team_count}, in {name}"
            );
        }
    }

    /// The teams in starting order: rising, or with a seed permuted within each [`ORDER_WINDOW`].
    fn team_order(&mut self, count: u64) -> impl Iterator<Item = u64> + use<> {
        let mut random = self.device.random.as_mut().map(fastrand::Rng::fork);
        (0..count).step_by(ORDER_WINDOW).flat_map(move |first| {
            let mut window = Vec::from_iter((first..count).take(ORDER_WINDOW));
            if let Some(random) = &mut random {
                random.shuffle(&mut window);
            }
            window
        })
    }
}
