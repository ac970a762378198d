//! Finds data races: conflicting accesses of which neither happens before the other.
//!
//! Accesses are stamped with one counter, which advances whenever a thread releases. An *agent* is
//! what synchronises: a thread on NVIDIA, and a wavefront on AMD, whose fences act for all its lanes.

mod clock;
mod ordering;
mod shadow;

use crate::address::SHARED;
use crate::code::{Order, Scope};
use clock::Clock;
use ordering::Agent;
pub use ordering::Atomicity;
use rustc_hash::FxHashMap;
use shadow::{Record, Shadow, Slot, WORD};

/// An instruction that accesses memory, and the threads for which it is atomic.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Site {
    pub pc: u32,
    pub order: Order,
    pub scope: Scope,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Reads,
    Writes,
    /// Writes the value that is already there.
    Rewrites,
}

/// The earlier of two accesses that race.
pub struct Race {
    pub team: u64,
    pub thread: u32,
    pub site: Site,
    pub wrote: bool,
}

/// What the detector holds for one resident team.
#[derive(Default)]
pub struct TeamHistory {
    /// The detector's era when this was last cleared.
    era: u32,
    /// The number by which records know thread 0. The other threads follow it.
    first_id: u32,
    agents: Vec<Agent>,
    shared: Shadow,
    /// What has been released to the team through each address.
    released: FxHashMap<u64, Clock>,
}

/// What the detector holds for one launch.
pub struct Detector {
    lanes: u32,
    /// The threads in an agent, and the ids that a team takes, as powers of two.
    agent_shift: u32,
    team_shift: u32,
    now: u32,
    /// Counts the times that a field of the records has run out, and all history has been dropped.
    era: u32,
    /// The team behind each block of ids.
    teams: Vec<u64>,
    teams_started: usize,
    sites: Vec<Site>,
    site_numbers: FxHashMap<Site, u16>,
    global: Shadow,
    /// What has been released to the device through each address.
    released: FxHashMap<u64, Clock>,
}

impl Detector {
    pub fn new(threads: u32, lanes: u32, lock_step: bool) -> Self {
        Self {
            lanes,
            agent_shift: if lock_step { lanes.ilog2() } else { 0 },
            team_shift: threads.max(lanes).next_power_of_two().ilog2(),
            now: 0,
            era: 0,
            teams: Vec::new(),
            teams_started: 0,
            sites: Vec::new(),
            site_numbers: FxHashMap::default(),
            global: Shadow::default(),
            released: FxHashMap::default(),
        }
    }

    pub fn start_team(&mut self, number: u64) -> TeamHistory {
        let block = self.teams_started % (Record::THREADS >> self.team_shift) as usize;
        if block == 0 {
            self.start_era();
        }
        self.teams_started += 1;
        self.teams.resize(self.teams.len().max(block + 1), 0);
        self.teams[block] = number;
        self.new_history((block as u32) << self.team_shift)
    }

    fn new_history(&self, first_id: u32) -> TeamHistory {
        let agents = vec![Agent::default(); 1 << (self.team_shift - self.agent_shift)];
        TeamHistory {
            era: self.era,
            first_id,
            agents,
            ..TeamHistory::default()
        }
    }

    fn start_era(&mut self) {
        (self.era, self.now) = (self.era + 1, 0);
        self.sites.clear();
        self.site_numbers.clear();
        self.global = Shadow::default();
        self.released.clear();
    }

    /// Must precede each instruction's use of the detector.
    pub fn prepare(&mut self, team: &mut TeamHistory) {
        if self.now + 2 >= Record::TIMES || self.sites.len() + 2 >= Record::SITES {
            self.start_era();
        }
        if team.era != self.era {
            *team = self.new_history(team.first_id);
        }
    }

    pub fn site_number(&mut self, site: Site) -> u16 {
        *self.site_numbers.entry(site).or_insert_with(|| {
            self.sites.push(site);
            self.sites.len() as u16 - 1
        })
    }

    /// Forgets the accesses to global memory that has been allocated anew.
    pub fn recycle(&mut self, start: u64, size: u64) {
        self.global.clear(start, size);
    }

    /// Records one thread's access to shared or global memory, unless it races with an earlier one.
    #[inline(always)]
    pub fn access(
        &mut self,
        team: &mut TeamHistory,
        thread: u32,
        site: u16,
        bytes: std::ops::Range<u64>,
        effect: Effect,
    ) -> Result<(), Race> {
        let id = team.first_id + thread;
        let known = &team.agents[(thread >> self.agent_shift) as usize].known;
        let is_ordered = |earlier: Record| {
            earlier.thread() == id || known.knows(earlier.thread(), earlier.time())
        };
        let sites = &self.sites;
        let are_atomic_together = |earlier: Record| {
            let shift = match sites[usize::from(site)]
                .scope
                .min(sites[earlier.site()].scope)
            {
                Scope::Thread => 0,
                Scope::Warp => self.lanes.ilog2(),
                Scope::Team => self.team_shift,
                Scope::Device => return true,
            };
            (earlier.thread() ^ id) >> shift == 0
        };
        let shadow = if bytes.start >= SHARED {
            &mut team.shared
        } else {
            &mut self.global
        };
        for word in bytes.start / WORD..bytes.end.div_ceil(WORD) {
            let below = |address: u64| (1 << address.saturating_sub(word * WORD).min(WORD)) - 1;
            let record =
                Record::new(id, self.now, site).to_bytes(below(bytes.end) & !below(bytes.start));
            let mut history = shadow.history(word);
            let races = |earlier: Record| {
                earlier.overlaps(record) && !is_ordered(earlier) && !are_atomic_together(earlier)
            };
            let conflict = if effect == Effect::Reads {
                let oldest = history.get(Slot::Read);
                let follows = !oldest.overlaps(record) || is_ordered(oldest);
                history.set(if follows { Slot::Read } else { Slot::OtherRead }, record);
                Some(Slot::Write)
                    .filter(|&slot| !history.get(slot).is_repeated() && races(history.get(slot)))
            } else {
                let conflict = [Slot::Write, Slot::Read, Slot::OtherRead]
                    .into_iter()
                    .find(|&slot| races(history.get(slot)));
                match (conflict, effect) {
                    (None, _) => history.set(Slot::Write, record),
                    (Some(_), Effect::Rewrites) => history.set(Slot::Write, record.repeated()),
                    _ => {}
                }
                conflict.filter(|_| effect != Effect::Rewrites)
            };
            if let Some(slot) = conflict {
                let earlier = history.get(slot);
                return Err(Race {
                    team: self.teams[(earlier.thread() >> self.team_shift) as usize],
                    thread: earlier.thread() % (1 << self.team_shift),
                    site: sites[earlier.site()],
                    wrote: matches!(slot, Slot::Write),
                });
            }
        }
        Ok(())
    }
}
