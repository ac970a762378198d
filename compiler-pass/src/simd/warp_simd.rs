//! Lets the lanes of a warp share the `simd` loop of each of them, so that its accesses coalesce.
//!
//! ```text
//! lanes = those that arrive together, with no pointer to their stack and no long stride
//! if the lanes' rows are apart:
//!     split the lanes into segments, which are narrower for shorter rows
//!     for each lane with a long row: its segment takes its values, and runs its iterations round-robin
//! each other lane runs its own loop
//! ```
//!
//! In sequential code that OpenMPOpt runs on all threads, they have the same rows, so none is shared.

use super::lanes::Lanes;
use super::shared_loop::SharedLoop;
use super::simd_loop::{SimdLoop, is_local_address};
use super::{is_sequential_kernel, is_simd_latch};
use crate::ir::{Builder, GENERIC_SPACE, IntPredicate, Opcode, PRIVATE_SPACE, Progression, Value};
use crate::rewrite::{Rejection, Rewrite, Scope, require, select};
use abi::entry::{IS_PRIVATE, IS_SCATTERED, LANE_ID, LEADER};
use std::ffi::CStr;

/// A turn costs about as much as the uncoalesced accesses of a row of this length.
const MIN_TRIP_COUNT: u64 = 16;
const MIN_SEGMENT_WIDTH: u64 = 8;
/// Row lengths, each with the width of a segment for longer rows.
const SEGMENT_WIDTHS: [(u64, u64); 3] = [(24, 16), (64, 32), (256, 64)];
/// With a longer stride in bytes, neighbouring iterations share no sector.
const MAX_STRIDE: i64 = 32;

pub struct ShareWarpLoop {
    simd_loop: SimdLoop,
    streams: Vec<Progression>,
    /// The inputs that each lane keeps as its own.
    locals: Vec<Value>,
    /// Those that may turn out to be addresses on a lane's stack.
    pointers: Vec<Value>,
}

impl Rewrite for ShareWarpLoop {
    const NAME: &'static CStr = c"devicertl-warp-simd";
    const REMARK: &'static str = "the lanes of a warp share each long row of the loop";
    const IS_OPTIMIZATION: bool = true;
    type Site = Value;

    fn find_sites(scope: Scope) -> Vec<Value> {
        scope.find_instructions(is_simd_latch)
    }

    fn find_candidate(branch: Value) -> Result<Self, Rejection> {
        select(
            !branch
                .enclosing_function()
                .is_some_and(is_sequential_kernel),
        )?;
        let simd_loop = SimdLoop::recognize(branch, MIN_TRIP_COUNT)?;
        let (locals, inputs): (Vec<_>, Vec<_>) = simd_loop
            .get_all_inputs()
            .into_iter()
            .partition(|&it| simd_loop.is_iteration_local(it));
        let is_private = |it: &Value| {
            is_local_address(*it) || it.get_type().address_space() == Some(PRIVATE_SPACE)
        };
        require(
            !inputs.iter().any(is_private),
            "the loop works on a private array",
        )?;
        require(
            inputs.iter().all(|it| it.get_type().is_word()),
            "the loop uses a value that is not a scalar",
        )?;
        require(
            !simd_loop.has_unknown_pointer(),
            "the loop loads a pointer, which may be to a private array",
        )?;
        let streams = simd_loop.find_streams().into_iter().filter(|(access, _)| {
            !access
                .get_address()
                .is_some_and(|it| is_local_address(it.1))
        });
        let streams = Vec::from_iter(streams.map(|(_, it)| it));
        let is_dense = |it: &Progression| {
            it.step
                .as_integer()
                .is_none_or(|step| (-MAX_STRIDE..=MAX_STRIDE).contains(&step))
        };
        require(
            !streams.is_empty() && streams.iter().all(is_dense),
            "neighbouring iterations do not access neighbouring elements",
        )?;
        let pointers = inputs
            .into_iter()
            .filter(|it| !it.is_constant() && it.get_type().address_space() == Some(GENERIC_SPACE))
            .collect();
        Ok(Self {
            simd_loop,
            streams,
            locals,
            pointers,
        })
    }

    fn apply_plan(self) {
        let shared = SharedLoop::prepare(&self.simd_loop);
        let expand =
            |it: &Progression| [it.start, it.step].map(|it| self.simd_loop.analysis.expand(it));
        let streams = Vec::from_iter(self.streams.iter().map(expand));
        let (head, function) = (shared.preheader, shared.preheader.function());
        let [vote, probe, start, turn, done] = [(); 5].map(|()| function.append_block());
        let serial = head.terminator().split_block_before();
        let shared = shared.with_preheader(serial);

        let builder = Builder::replacing_terminator(head);
        let has_long_stride = |step: Value| {
            let limit = |factor: i64| step.get_type().constant((factor * MAX_STRIDE) as u64);
            builder.compare(
                IntPredicate::LLVMIntUGT,
                builder.binary(Opcode::LLVMAdd, step, limit(1)),
                limit(2),
            )
        };
        let obstacles = self
            .pointers
            .iter()
            .map(|&it| builder.call(&IS_PRIVATE, &[it]))
            .chain(streams.iter().map(|it| has_long_stride(it[1])));
        // The loop may never use a pointer that is undefined.
        builder.branch_if(builder.freeze(builder.is_any(obstacles)), serial, vote);

        let builder = Builder::at_end(vote);
        let lanes = Lanes::get_active(&builder);
        let is_long = builder.compare(
            IntPredicate::LLVMIntUGE,
            shared.last_index,
            shared.last_index.get_type().constant(MIN_TRIP_COUNT - 1),
        );
        let sources = lanes.ballot(&builder, is_long);
        builder.branch_if(builder.is_nonzero(sources), probe, serial);

        let builder = Builder::at_end(probe);
        let are_scattered = streams.iter().map(|it| {
            builder.call(
                &IS_SCATTERED,
                &[lanes.mask, builder.cast_pointer(builder.freeze(it[0]))],
            )
        });
        builder.branch_if(builder.is_any(are_scattered), start, serial);

        let builder = Builder::at_end(start);
        lanes.sync(&builder);
        let last_index = lanes.shuffle(
            &builder,
            shared.last_index,
            builder.call(&LEADER, &[sources]),
        );
        let widen = |width: Value, &(length, wider): &(u64, u64)| {
            let is_longer = builder.compare(
                IntPredicate::LLVMIntUGE,
                last_index,
                last_index.get_type().constant(length),
            );
            builder.select(is_longer, builder.integer(32, wider), width)
        };
        let lanes = lanes.split(
            &builder,
            SEGMENT_WIDTHS
                .iter()
                .fold(builder.integer(32, MIN_SEGMENT_WIDTH), widen),
        );
        let sources = builder.binary(Opcode::LLVMAnd, sources, lanes.segment);
        builder.branch(turn);

        let builder = Builder::at_end(turn);
        let pending = builder.merge(&[(sources, start)]);
        let results = shared.get_results();
        let own_results = Vec::from_iter(
            results
                .iter()
                .map(|it| builder.merge(&[(it.get_type().zero(), start)])),
        );
        let (source, has_task) = (
            lanes.find_first(&builder, pending),
            builder.is_nonzero(pending),
        );
        let import = |builder: &Builder, value: Value| {
            if self.locals.contains(&value) {
                value
            } else {
                lanes.shuffle(builder, value, source)
            }
        };
        let (end, values) = shared.build_copy(turn, lanes, has_task, import);

        let builder = Builder::at_end(end);
        let is_source =
            builder.compare(IntPredicate::LLVMIntEQ, builder.call(&LANE_ID, &[]), source);
        let is_source = builder.binary(Opcode::LLVMAnd, is_source, has_task);
        for ((result, own), value) in results.into_iter().zip(own_results).zip(values) {
            let kept = builder.select(is_source, value, own);
            own.add_incoming(kept, end);
            result.add_incoming(kept, done);
        }
        let rest = builder.binary(
            Opcode::LLVMAnd,
            pending,
            builder.binary(Opcode::LLVMSub, pending, builder.integer(64, 1)),
        );
        pending.add_incoming(rest, end);
        builder.branch_if(
            builder.is_nonzero(lanes.ballot(&builder, builder.is_nonzero(rest))),
            turn,
            done,
        );

        let builder = Builder::at_end(done);
        lanes.sync(&builder);
        builder.branch_if(is_long, shared.exit, serial);
    }
}
