//! Tells a kernel that is waiting for ever from one that is working.
//!
//! The test is exact: a round gives every runnable lane a turn, so if registers and memory are as
//! they were some rounds ago, they will repeat for ever. That state is compared only in a window
//! that opens whenever the number of rounds has doubled, which keeps the cost low.

use super::team::Team;
use crate::lanewise::Row;
use rustc_hash::FxHasher;
use std::hash::{Hash, Hasher};

const FIRST_WINDOW: u64 = 64;
/// The rounds for each resident team after which even polling that changes memory counts as slow.
const BUSY_ROUNDS: u64 = 1 << 18;
/// A wait that counts its tries never repeats. It is given up after this many warp instructions.
const SPIN_LIMIT: u64 = 1 << 26;

/// What the running lanes have done to the world outside their registers.
#[derive(Clone, Copy, Default)]
pub struct Activity {
    /// Changes when shared or global memory does, and when the clock is read.
    pub fingerprint: u64,
    /// Stands for the addresses polled in the current iteration of a loop; 0 if none was.
    pub polls: u64,
    /// Whether any lane has polled in this round, and whether one has polled host memory.
    pub polled: bool,
    pub polled_host: bool,
    /// Whether any turn in this round has ended for another reason than a fruitless poll.
    pub worked: bool,
}

impl Activity {
    #[inline(always)]
    pub fn note_write(&mut self, address: u64, old: u64, new: u64) {
        self.fingerprint = self
            .fingerprint
            .wrapping_add(new.wrapping_sub(old).wrapping_mul(address << 1 | 1));
    }

    /// Notes something that makes the future differ from the past.
    pub fn note_event(&mut self) {
        self.note_write(u64::MAX / 7, 0, 1);
    }

    pub fn note_poll(&mut self, address: u64) {
        self.polls = self.polls.wrapping_add(address << 1) | 1;
        self.polled = true;
    }
}

pub enum Verdict {
    Working,
    /// The teams have been polling for a while, perhaps for a team that has not started.
    Slow,
    /// Nothing that is running will ever end the wait.
    Stuck,
    /// Only a host thread can end the wait.
    WaitingForHost,
}

struct Snapshot {
    fingerprint: u64,
    registers: u64,
    stacks: u64,
    polled_host: bool,
}

#[derive(Default)]
pub struct Watchdog {
    rounds: u64,
    /// The last round in which memory changed.
    last_change: u64,
    snapshot: Option<Snapshot>,
    /// The fingerprint and the instruction count when the last round with any work in it ended.
    last_work: (u64, u64),
}

fn hash(teams: &[Team], part: impl Fn(&super::warp::Warp, &mut FxHasher)) -> u64 {
    let mut hasher = FxHasher::default();
    teams
        .iter()
        .flat_map(|team| &team.warps)
        .for_each(|warp| part(warp, &mut hasher));
    hasher.finish()
}

fn hash_rows(rows: &[Row], hasher: &mut FxHasher) {
    rows.iter()
        .flat_map(|row| &row.0)
        .for_each(|value| hasher.write_u64(value.get()));
}

fn hash_registers(teams: &[Team]) -> u64 {
    hash(teams, |warp, hasher| {
        warp.strands.hash(hasher);
        hash_rows(&warp.registers, hasher);
    })
}

fn hash_stacks(teams: &[Team]) -> u64 {
    hash(teams, |warp, hasher| hash_rows(&warp.stacks, hasher))
}

impl Watchdog {
    /// How far the current round is into its window, and the length of that window.
    fn window(&self) -> Option<(u64, u64)> {
        let start = 1 << self.rounds.max(FIRST_WINDOW).ilog2();
        self.rounds
            .checked_sub(start)
            .map(|elapsed| (elapsed, start / 4))
            .filter(|(elapsed, length)| elapsed < length)
    }

    pub fn is_watching(&self) -> bool {
        self.window().is_some()
    }

    /// Judges the round that has just ended.
    pub fn judge(&mut self, teams: &[Team], activity: &mut Activity, instructions: u64) -> Verdict {
        let [polled, polled_host, worked] = [
            &mut activity.polled,
            &mut activity.polled_host,
            &mut activity.worked,
        ]
        .map(std::mem::take);
        let fingerprint = activity.fingerprint;
        let window = self.window();
        self.rounds += 1;
        if fingerprint != self.last_work.0 {
            self.last_change = self.rounds;
        }
        // Starting more teams only slows those that contend for a lock, and they change memory.
        let is_slow = self.rounds - self.last_change >= FIRST_WINDOW / 2
            || self.rounds >= BUSY_ROUNDS * teams.len() as u64;
        if worked || fingerprint != self.last_work.0 {
            self.last_work = (fingerprint, instructions);
        } else if polled_host {
            self.last_work.1 = instructions;
            return Verdict::WaitingForHost;
        } else if instructions - self.last_work.1 > SPIN_LIMIT {
            return Verdict::Stuck;
        }
        match (window, &mut self.snapshot) {
            (None, snapshot) => *snapshot = None,
            (Some((0, _)), _) if polled && is_slow => return Verdict::Slow,
            // The first half of the window lets the lanes settle into their cycle.
            (Some((elapsed, length)), None) if elapsed >= length / 2 => {
                let (registers, stacks) = (hash_registers(teams), hash_stacks(teams));
                self.snapshot = Some(Snapshot {
                    fingerprint,
                    registers,
                    stacks,
                    polled_host: false,
                });
            }
            (Some(_), Some(before)) => {
                before.polled_host |= polled_host;
                if before.fingerprint == fingerprint
                    && before.registers == hash_registers(teams)
                    && before.stacks == hash_stacks(teams)
                {
                    return if before.polled_host {
                        Verdict::WaitingForHost
                    } else {
                        Verdict::Stuck
                    };
                }
            }
            (Some(_), None) => {}
        }
        Verdict::Working
    }
}
