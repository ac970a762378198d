//! Every static schedule runs each iteration once, on the part that the specification names.
//!
//! The loops here step as clang's do, in the counter's own wrapping arithmetic.

use devicertl::execution::participant::Participant;
use devicertl::workshare::index::{Count, Index};
use devicertl::workshare::schedule::{self, Bounds, ChunkAssignment, GridPosition};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::fmt::Debug;

#[derive(Clone, Copy, Debug)]
enum Schedule {
    Blocks,
    BlocksOf(u64),
    Chunks(u64),
    Cyclic,
}

/// The most parts that the tests give a cyclic schedule.
const MOST_PARTS: u32 = 40;

fn share<I: Index>(bounds: Bounds<I>, schedule: Schedule, part: Participant) -> ChunkAssignment<I> {
    match schedule {
        Schedule::Blocks => bounds.blocks(part),
        Schedule::BlocksOf(size) => bounds.blocks_of(Count::saturate(size), part),
        Schedule::Chunks(size) => bounds.chunks(Count::saturate(size), part),
        // SAFETY: every case has at least one participant.
        Schedule::Cyclic => unsafe { bounds.cyclic(part, MOST_PARTS) },
    }
}

/// The chunks that compiled code runs, as offsets from the loop's start.
fn run<I: Index + Debug>(
    bounds: Bounds<I>,
    schedule: Schedule,
    share: ChunkAssignment<I>,
) -> Vec<(u64, u64)> {
    let offset = |index: I| bounds.lower.steps_to(index).widen();
    let (mut chunk, mut ran) = (share.chunk, Vec::new());
    loop {
        chunk.upper = chunk.upper.min(bounds.upper);
        if chunk.lower > chunk.upper {
            return ran;
        }
        assert!(
            chunk.lower >= bounds.lower,
            "{chunk:?} starts before {bounds:?}"
        );
        assert!(
            ran.last().is_none_or(|&(_, end)| end < offset(chunk.lower)),
            "{bounds:?} wraps around"
        );
        ran.push((offset(chunk.lower), offset(chunk.upper)));
        // No compiled loop ends at the type's limit; a hand-written one has to look before it steps.
        let looks_first = bounds.upper == I::MAX && chunk.lower.steps_to(I::MAX) < share.stride;
        if matches!(schedule, Schedule::Blocks | Schedule::BlocksOf(_))
            || looks_first
            || chunk.upper == I::MAX
        {
            return ran;
        }
        chunk = Bounds {
            lower: chunk.lower.forward(share.stride),
            upper: chunk.upper.forward(share.stride),
        };
    }
}

/// Whether stepping from chunk to chunk as specified stays inside the type, or is never needed.
fn specified_mapping_is_possible<I: Index>(
    bounds: Bounds<I>,
    schedule: Schedule,
    parts: u32,
) -> bool {
    let (headroom, trips) = (
        u128::from(bounds.upper.steps_to(I::MAX).widen()),
        u128::from(bounds.span().widen()) + 1,
    );
    match schedule {
        Schedule::Blocks | Schedule::BlocksOf(_) => true,
        Schedule::Chunks(size) => {
            let round = u128::from(size.max(1)) * u128::from(parts);
            round < headroom || (trips <= round && bounds.span() < Count::MAX)
        }
        Schedule::Cyclic => headroom == 0 || u128::from(parts).min(trips) <= headroom,
    }
}

fn check<I: Index + Debug>(bounds: Bounds<I>, schedule: Schedule, parts: u32) {
    let context = || format!("{bounds:?} {schedule:?} on {parts}");
    let (mut chunks, mut last_parts) = (Vec::new(), Vec::new());
    for index in 0..parts {
        let share = share(
            bounds,
            schedule,
            Participant {
                index,
                count: parts,
            },
        );
        chunks.extend(
            run(bounds, schedule, share)
                .into_iter()
                .map(|(start, end)| (start, end, index)),
        );
        last_parts.extend(share.is_last.then_some(index));
    }
    if bounds.upper < bounds.lower {
        return assert!(chunks.is_empty() && last_parts.is_empty(), "{}", context());
    }
    chunks.sort_unstable();
    let (first, last) = (chunks[0], chunks[chunks.len() - 1]);
    assert_eq!(
        (first.0, last.1),
        (0, bounds.span().widen()),
        "{}",
        context()
    );
    assert!(
        chunks.windows(2).all(|pair| pair[0].1 + 1 == pair[1].0),
        "{}: {chunks:?}",
        context()
    );
    assert_eq!(last_parts, [last.2], "{}", context());

    if !specified_mapping_is_possible(bounds, schedule, parts) {
        return;
    }
    for (number, &(start, end, part)) in (0..).zip(&chunks) {
        assert_eq!(u64::from(part), number % u64::from(parts), "{}", context());
        let is_right_size = match schedule {
            Schedule::Blocks => number < parts.into() && (end - start).abs_diff(first.1) <= 1,
            Schedule::BlocksOf(size) => number < parts.into() && start % size.max(1) == 0,
            Schedule::Chunks(size) => start == number * size.max(1),
            Schedule::Cyclic => start == end,
        };
        assert!(is_right_size, "{}: {chunks:?}", context());
    }
}

/// Every loop of the type that has a trip count which fits it, and every empty one.
fn all_loops<I: Index<Count = u8>>() -> impl Iterator<Item = Bounds<I>> {
    let values = || (0..=255).map(|steps| I::MIN.forward(steps));
    let loops = values().flat_map(move |lower| values().map(move |upper| Bounds { lower, upper }));
    loops.filter(|bounds| {
        if bounds.lower <= bounds.upper {
            bounds.span() < 255
        } else {
            bounds.span() == 255
        }
    })
}

fn exhaust<I: Index<Count = u8> + Debug>() {
    for bounds in all_loops::<I>() {
        for parts in [1, 2, 3, 7, 32] {
            check(bounds, Schedule::Blocks, parts);
            check(bounds, Schedule::Cyclic, parts);
            for size in [2, 5, 100] {
                check(bounds, Schedule::Chunks(size), parts);
            }
        }
    }
    // Compiled loops start at zero; these get every chunk size and every number of parts.
    for bounds in all_loops::<I>().filter(|bounds| bounds.lower == I::from_bits(0)) {
        for parts in 1..=MOST_PARTS {
            check(bounds, Schedule::Blocks, parts);
            check(bounds, Schedule::Cyclic, parts);
            for size in 0..=255 {
                check(bounds, Schedule::Chunks(size), parts);
                check(bounds, Schedule::BlocksOf(size), parts);
            }
        }
    }
}

#[test]
fn every_signed_8_bit_loop() {
    exhaust::<i8>();
}

#[test]
fn every_unsigned_8_bit_loop() {
    exhaust::<u8>();
}

/// The iterations that `for_each_in_grid` gives out, each with its team and thread.
fn grid_iterations<C: Count>(
    trips: C,
    (team_size, teams): (C, u32),
    (thread_size, threads): (C, u32),
) -> Vec<(u64, u32, u32)> {
    let mut ran = Vec::new();
    for (team, thread) in (0..teams).flat_map(|team| (0..threads).map(move |thread| (team, thread)))
    {
        let place = GridPosition {
            team: Participant {
                index: team,
                count: teams,
            },
            thread: Participant {
                index: thread,
                count: threads,
            },
            // Both ways must agree.
            is_in_small_grid: team % 2 == 0,
        };
        schedule::for_each_in_grid(trips, place, (team_size, thread_size), |index| {
            ran.push((index.widen(), team, thread))
        });
    }
    ran.sort_unstable();
    ran
}

fn check_callback_loops<C: Count>(
    trips: C,
    (team_size, teams): (C, u32),
    (thread_size, threads): (C, u32),
) {
    let inner = u128::from(thread_size.widen().max(1));
    let outer = if team_size == C::ZERO {
        inner * u128::from(threads)
    } else {
        team_size.widen().into()
    };
    let place = |index: u64| {
        let at = u128::from(index);
        (
            index,
            (at / outer % u128::from(teams)) as u32,
            (at % outer / inner % u128::from(threads)) as u32,
        )
    };
    let want: Vec<_> = (0..trips.widen()).map(place).collect();
    assert_eq!(
        grid_iterations(trips, (team_size, teams), (thread_size, threads)),
        want
    );
}

#[test]
fn every_8_bit_callback_loop() {
    let sizes = [0_u8, 1, 2, 3, 7, 64, 127, 128, 200, 255];
    for trips in 0..=255 {
        for (teams, threads) in [(1, 1), (1, 5), (3, 1), (4, 32), (9, 31)] {
            for (team_size, thread_size) in sizes
                .iter()
                .flat_map(|&team| sizes.map(|thread| (team, thread)))
            {
                check_callback_loops(trips, (team_size, teams), (thread_size, threads));
            }
        }
    }
}

/// Values of every magnitude, and those just under the limit.
fn magnitude() -> impl Strategy<Value = u64> {
    prop_oneof![
        (any::<u64>(), 0..64_u32).prop_map(|(bits, shift)| bits >> shift),
        (0..3000_u64).prop_map(|gap| u64::MAX - gap)
    ]
}

/// Checks a loop that ends `headroom` below the type's limit, cut so that it has few chunks.
fn check_wide<I: Index + Debug>(headroom: u64, span: u64, size: u64, parts: u32) {
    let upper = I::MAX.back(Count::truncate(headroom));
    let size = I::Count::saturate(size).widen();
    let ending_there = |span: u64| {
        let span = I::Count::saturate(span)
            .min(I::MIN.steps_to(upper))
            .min(I::Count::MAX - Count::ONE);
        Bounds {
            lower: upper.back(span),
            upper,
        }
    };
    check(ending_there(span), Schedule::Blocks, parts);
    check(ending_there(span), Schedule::BlocksOf(size), parts);
    check(
        ending_there(span % size.max(1).saturating_mul(300)),
        Schedule::Chunks(size),
        parts,
    );
    check(ending_there(span % 300), Schedule::Cyclic, parts);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(22), failure_persistence: None, ..Default::default() })]

    #[test]
    fn wide_loops(headroom in magnitude(), span in magnitude(), size in magnitude(), parts in 1..=MOST_PARTS) {
        check_wide::<i32>(headroom, span, size, parts);
        check_wide::<u32>(headroom, span, size, parts);
        check_wide::<i64>(headroom, span, size, parts);
        check_wide::<u64>(headroom, span, size, parts);
    }

    #[test]
    fn wide_callback_loops(trips in 0..400_u32, team_size in magnitude(), thread_size in magnitude(), teams in 1..6_u32, threads in 1..40_u32) {
        check_callback_loops(trips, (team_size as u32, teams), (thread_size as u32, threads));
        check_callback_loops(trips.into(), (team_size, teams), (thread_size, threads));
    }

    #[test]
    fn wide_callback_loops_end_at_the_limit(gap in 0..3_u64, chunks in 1..200_u64, parts in 1..40_u32) {
        // With the thread part past the end of every team chunk but its first iteration.
        fn starts<C: Count>(trips: C, size: C, parts: u32) -> Vec<u64> {
            let lone = Participant { index: 0, count: u32::MAX };
            let mut ran = Vec::new();
            for index in 0..parts {
                let place = GridPosition { team: Participant { index, count: parts }, thread: lone, is_in_small_grid: false };
                schedule::for_each_in_grid(trips, place, (size, C::ONE), |at| ran.push(at.widen()));
            }
            ran.sort_unstable();
            ran
        }
        let trips = u32::MAX - gap as u32;
        let size = trips / chunks as u32;
        prop_assert_eq!(starts(trips, size, parts), (0..trips).step_by(size as usize).map(u64::from).collect::<Vec<_>>());
    }
}
