//! What a thread knows to have happened before it.
//!
//! This is a vector clock, stored as runs of neighbouring threads, since barriers and warp
//! operations tell a thread about whole teams and warps at once.

use std::ops::Range;
use std::rc::Rc;

/// A clock with more runs than this treats its older half as known for every thread. That can hide
/// a race with an old access, but never invents one, and it bounds the cost of each operation.
const MAX_RUNS: usize = 64;

/// From thread `first` up to the next run, the accesses made before `time` are known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Run {
    first: u32,
    time: u32,
}

/// Runs in rising order. Nothing is known of the threads before the first.
#[derive(Clone, Debug, Default)]
pub struct Clock(Option<Rc<[Run]>>);

impl Clock {
    /// Knows what `threads` did before `time`.
    pub fn of(threads: Range<u32>, time: u32) -> Self {
        Self(Some(Rc::new([
            Run {
                first: threads.start,
                time,
            },
            Run {
                first: threads.end,
                time: 0,
            },
        ])))
    }

    fn runs(&self) -> &[Run] {
        self.0.as_deref().unwrap_or_default()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    #[inline(always)]
    pub fn knows(&self, thread: u32, time: u32) -> bool {
        let runs = self.runs();
        runs[..runs.partition_point(|run| run.first <= thread)]
            .last()
            .is_some_and(|run| time < run.time)
    }

    /// Learns all that `other` knows.
    #[inline]
    pub fn join(&mut self, other: &Self) {
        match (&self.0, &other.0) {
            (_, None) => {}
            (None, _) => *self = other.clone(),
            (Some(mine), Some(theirs)) if Rc::ptr_eq(mine, theirs) => {}
            (Some(mine), Some(theirs)) => {
                let runs = merge(mine, theirs);
                // Sharing storage makes the next join of these two a comparison of pointers.
                if runs == **theirs {
                    *self = other.clone();
                } else if runs != **mine {
                    self.0 = Some(bounded(runs).into());
                }
            }
        }
    }
}

/// The later of the two times, for every thread.
fn merge<'a>(mut a: &'a [Run], mut b: &'a [Run]) -> Vec<Run> {
    let mut merged = Vec::with_capacity(a.len() + b.len());
    let (mut times, mut latest) = ([0, 0], 0);
    while let Some(first) = a
        .first()
        .into_iter()
        .chain(b.first())
        .map(|run| run.first)
        .min()
    {
        for (runs, time) in [&mut a, &mut b].into_iter().zip(&mut times) {
            if let Some((run, rest)) = runs.split_first().filter(|(run, _)| run.first == first) {
                (*time, *runs) = (run.time, rest);
            }
        }
        let time = times[0].max(times[1]);
        if std::mem::replace(&mut latest, time) != time {
            merged.push(Run { first, time });
        }
    }
    merged
}

fn bounded(runs: Vec<Run>) -> Vec<Run> {
    if runs.len() <= MAX_RUNS {
        return runs;
    }
    let mut times: Vec<u32> = runs.iter().map(|run| run.time).collect();
    let (_, &mut time, _) = times.select_nth_unstable(runs.len() - MAX_RUNS / 4);
    merge(&runs, &[Run { first: 0, time }])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clock_knows_what_a_plain_vector_does_and_no_more_until_it_is_full() {
        let mut random = fastrand::Rng::with_seed(1);
        for threads in [MAX_RUNS as u32 - 1, 1000] {
            let (mut clock, mut vector) = (Clock::default(), vec![0; threads as usize]);
            for _ in 0..300 {
                let (first, time) = (random.u32(..threads), random.u32(1..500));
                let range = first..threads.min(first + random.u32(1..5));
                clock.join(&Clock::of(range.clone(), time));
                range
                    .for_each(|thread| vector[thread as usize] = time.max(vector[thread as usize]));
                assert!(clock.runs().len() <= MAX_RUNS);
                for (thread, &time) in (0..).zip(&vector) {
                    assert!(time == 0 || clock.knows(thread, time - 1));
                    assert!(threads == 1000 || !clock.knows(thread, time));
                }
            }
        }
    }
}
