//! Which iterations of a static loop each thread or team runs. Pure arithmetic.

use crate::execution::participant::Participant;
use crate::workshare::index::{Count, Index};

impl Participant {
    #[inline]
    fn index<C: Count>(self) -> C {
        C::saturate(self.index.into())
    }

    #[inline]
    fn count<C: Count>(self) -> C {
        C::saturate(self.count.into())
    }

    /// The count, in a form that spares a division its check.
    #[inline]
    fn divisor<C: Count>(self) -> C {
        C::saturate(self.count.max(1).into())
    }
}

/// The iterations `lower..=upper`. A loop of none has `lower` one above `upper`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds<I> {
    pub lower: I,
    pub upper: I,
}

/// A part's first chunk. Compiled code clamps the chunk to the loop, runs it, adds `stride` to
/// both bounds, and goes on until they pass the loop's end.
#[derive(Clone, Copy, Debug)]
pub struct ChunkAssignment<I: Index> {
    pub chunk: Bounds<I>,
    pub stride: I::Count,
    /// Whether the part runs the loop's final iteration.
    pub is_last: bool,
}

impl<I: Index> Bounds<I> {
    /// One less than the trip count, which may not fit.
    #[inline]
    pub fn span(self) -> I::Count {
        self.lower.steps_to(self.upper)
    }

    /// A share of no iterations.
    #[inline]
    pub fn nothing(self) -> ChunkAssignment<I> {
        let lower = self.upper.min(I::MAX.back(Count::ONE)).forward(Count::ONE);
        let chunk = Bounds {
            lower,
            upper: lower.back(Count::ONE),
        };
        ChunkAssignment {
            chunk,
            stride: Count::ONE,
            is_last: false,
        }
    }

    /// A share of one chunk that starts `start` iterations in and has up to `extra` more.
    #[inline]
    fn one_chunk(self, start: I::Count, extra: I::Count) -> ChunkAssignment<I> {
        let lower = self.lower.forward(start);
        let left = lower.steps_to(self.upper);
        let chunk = Bounds {
            lower,
            upper: lower.forward(extra.min(left)),
        };
        ChunkAssignment {
            chunk,
            stride: left
                .saturating_add(Count::ONE)
                .min(self.lower.steps_to(I::MAX).max(Count::ONE)),
            is_last: extra >= left,
        }
    }

    /// `schedule(static)`: one chunk for each part, the longer ones first.
    #[inline]
    pub fn blocks(self, part: Participant) -> ChunkAssignment<I> {
        let (index, count): (I::Count, I::Count) = (part.index(), part.divisor());
        if self.upper < I::MAX {
            let trips = self.lower.steps_to(self.upper.forward(Count::ONE));
            // The host often launches a team for each iteration, and a GPU divides slowly.
            let (start, end) = if trips <= count {
                (index.min(trips), (index + Count::ONE).min(trips))
            } else {
                let (size, longer) = (trips / count, trips % count);
                let start = index * size + index.min(longer);
                (
                    start,
                    start + size + Count::truncate((index < longer).into()),
                )
            };
            let chunk = Bounds {
                lower: self.lower.forward(start),
                upper: self.lower.forward(end).back(Count::ONE),
            };
            return ChunkAssignment {
                chunk,
                stride: trips - start,
                is_last: start < end && end == trips,
            };
        }
        // The trip count may not fit, and there is no index past the end.
        core::hint::cold_path();
        if index > self.span() {
            return self.nothing();
        }
        let (size, last_long) = (self.span() / count, self.span() % count);
        let start = index * size + index.min(last_long + Count::ONE);
        self.one_chunk(
            start,
            if index <= last_long {
                size
            } else {
                size - Count::ONE
            },
        )
    }

    /// One chunk for each part that is a multiple of `size`, so that it stays aligned.
    #[inline]
    pub fn blocks_of(self, size: I::Count, part: Participant) -> ChunkAssignment<I> {
        let size = size.max(Count::ONE);
        self.single(
            (self.span() / size / part.divisor() * size).saturating_add(size - Count::ONE),
            part,
        )
    }

    /// `schedule(static, size)`: chunks assigned to the parts in turn.
    ///
    /// Compiled code wraps around if a stride leads past the type's limit. Where a part would
    /// need such a stride to reach its second chunk, every part gets one larger chunk instead.
    #[inline]
    pub fn chunks(self, size: I::Count, part: Participant) -> ChunkAssignment<I> {
        let size = size.max(Count::ONE);
        // Parts that a short loop does not reach need no more than this.
        if starts(size, part).0 > self.span().widen() {
            return self.nothing();
        }
        let (_, round) = starts(size, part);
        if round < self.headroom().widen() {
            return self.assign_round_robin(size, part);
        }
        core::hint::cold_path();
        let extra = if round <= self.span().widen() {
            self.span() >> part.divisor::<u32>().ilog2()
        } else {
            size - Count::ONE
        };
        self.single(extra, part)
    }

    /// [`Bounds::chunks`] of one iteration for at most `max_participants` parts, for compiled code that
    /// may run only the lower bound of each. Near the type's limit, fewer parts take part so that
    /// the stride stays inside it. All get the same stride, which AMD keeps in one scalar register.
    ///
    /// # Safety
    /// `part.count` must not be 0. Knowing that lets LLVM widen the loop's counter.
    #[inline]
    pub unsafe fn cyclic(self, part: Participant, max_participants: u32) -> ChunkAssignment<I> {
        if self.upper <= I::MAX.back(Count::saturate(max_participants.into())) {
            core::hint::assert_unchecked(part.count != 0);
            return self.assign_round_robin(Count::ONE, part);
        }
        core::hint::cold_path();
        // At the limit itself no stride ends a loop, so that caller must count for itself.
        let room = self.headroom().widen();
        let part = Participant {
            count: if room == 0 {
                part.count
            } else {
                room.min(part.count.into()) as u32
            },
            ..part
        };
        core::hint::assert_unchecked(part.count != 0);
        let has_work = (self.lower <= self.upper)
            & (part.index < part.count)
            & (part.index::<I::Count>() <= self.span());
        // Without a branch, so that LLVM sees that the stride is the same for all.
        ChunkAssignment {
            stride: part.count(),
            ..core::hint::select_unpredictable(
                has_work,
                self.assign_round_robin(Count::ONE, part),
                self.nothing(),
            )
        }
    }

    /// How far the counter can go past the loop's end.
    #[inline]
    fn headroom(self) -> I::Count {
        self.upper.steps_to(I::MAX)
    }

    /// Chunks of `extra + 1` iterations, where one round of them covers the loop.
    #[inline]
    fn single(self, extra: I::Count, part: Participant) -> ChunkAssignment<I> {
        let start = extra
            .saturating_mul(part.index())
            .saturating_add(part.index());
        // A start that saturated is past the end of any loop whose trip count fits.
        let is_past_end = self.upper < self.lower || start > self.span() || start == Count::MAX;
        if is_past_end {
            self.nothing()
        } else {
            self.one_chunk(start, extra)
        }
    }

    /// Chunks assigned round-robin, where a whole round of them past the end still fits the type.
    #[inline]
    pub fn assign_round_robin(self, size: I::Count, part: Participant) -> ChunkAssignment<I> {
        let lower = self.lower.forward(size * part.index());
        ChunkAssignment {
            chunk: Bounds {
                lower,
                upper: lower.forward(size - Count::ONE),
            },
            stride: size * part.count(),
            is_last: self.lower <= self.upper
                && self.span() / size % part.divisor() == part.index(),
        }
    }
}

/// Calls `body` with `first`, `first + stride` and so on, while they are below `trips`.
#[inline(always)]
fn for_each_start<C: Count>(trips: C, (mut start, stride): (C, C), mut body: impl FnMut(C)) {
    if start >= trips {
        return;
    }
    loop {
        // SAFETY: both ways here check it. LLVM would not see that in time to drop bounds checks.
        unsafe { core::hint::assert_unchecked(start < trips) };
        body(start);
        // This also keeps LLVM from giving each array a running pointer, at two registers apiece.
        start = start.saturating_add(stride);
        if start >= trips {
            return;
        }
    }
}

#[inline]
fn saturated<C: Count>((first, stride): (u64, u64)) -> (C, C) {
    (C::saturate(first), C::saturate(stride))
}

/// Where the first chunk of `size` starts for `part`, and how far apart its chunks are.
#[inline]
fn starts<C: Count>(size: C, part: Participant) -> (u64, u64) {
    (
        size.widen().saturating_mul(part.index.into()),
        size.widen().saturating_mul(part.count.into()),
    )
}

/// Calls `body` for each of `0..trips` that falls to `part` when chunks of `size` are dealt in
/// turn. A size of 0 means 1, which lets neighbouring threads touch neighbouring memory.
#[inline(always)]
pub fn for_each<C: Count>(trips: C, size: C, part: Participant, mut body: impl FnMut(C)) {
    if size <= C::ONE {
        return for_each_start(trips, (part.index(), part.count()), body);
    }
    for_each_start(trips, saturated(starts(size, part)), |mut index| {
        let end = index + size.min(trips - index);
        while index < end {
            body(index);
            index = index + C::ONE;
        }
    });
}

/// One thread of one team.
#[derive(Clone, Copy, Debug)]
pub struct GridPosition {
    pub team: Participant,
    pub thread: Participant,
    /// Whether all the teams together are known to have fewer than 2³² threads.
    pub is_in_small_grid: bool,
}

impl GridPosition {
    /// The thread's number among those of all the teams, and how many they are. Both saturate.
    #[inline]
    pub fn in_grid<C: Count>(self) -> (C, C) {
        let GridPosition { team, thread, .. } = self;
        if self.is_in_small_grid && C::MAX.widen() == u32::MAX.into() {
            let first = team.index * thread.count + thread.index;
            return saturated((first.into(), (team.count * thread.count).into()));
        }
        let (team_start, stride) = starts(thread.count, team);
        saturated((team_start + u64::from(thread.index), stride))
    }
}

/// [`for_each`] on two levels: chunks of `team_size` assigned to teams, and within each, chunks of
/// `thread_size` assigned to threads. A team size of 0 means one chunk for each thread.
#[inline(always)]
pub fn for_each_in_grid<C: Count>(
    trips: C,
    position: GridPosition,
    (team_size, thread_size): (C, C),
    mut body: impl FnMut(C),
) {
    if team_size == C::ZERO && thread_size <= C::ONE {
        return for_each_start(trips, position.in_grid(), body);
    }
    let GridPosition { team, thread, .. } = position;
    let size = if team_size == C::ZERO {
        thread_size.saturating_mul(thread.count())
    } else {
        team_size
    };
    for_each_start(trips, saturated(starts(size, team)), |start| {
        for_each(size.min(trips - start), thread_size, thread, |offset| {
            body(start + offset)
        });
    });
}
