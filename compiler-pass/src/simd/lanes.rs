//! Calls of the runtime's warp operations, for values of any scalar type.

use crate::analysis::operation::Operation;
use crate::ir::{Builder, IntPredicate, Opcode, Value};
use abi::entry::{
    ACTIVE_MASK, BALLOT, GET_SEGMENT, IS_PRIVATE, IndexType, LANE_ID, LEADER, REDUCE_LANES,
    SHUFFLE_FROM_32, SHUFFLE_FROM_64, SYNC_WARP,
};

/// Some lanes of a warp. All of them, and no others, must run the code that is built here.
#[derive(Clone, Copy)]
pub struct Lanes {
    pub mask: Value,
    /// They work in aligned segments of this many lanes, each on its own task.
    width: Value,
    /// The mask of the caller's.
    pub segment: Value,
}

impl Lanes {
    /// They form one segment.
    pub fn new(builder: &Builder, mask: Value) -> Self {
        Self {
            mask,
            width: builder.integer(32, u64::BITS.into()),
            segment: mask,
        }
    }

    pub fn get_active(builder: &Builder) -> Self {
        Self::new(builder, builder.call(&ACTIVE_MASK, &[]))
    }

    /// `width` must be the same power of two in all lanes.
    pub fn split(self, builder: &Builder, width: Value) -> Self {
        Self {
            mask: self.mask,
            width,
            segment: builder.call(&GET_SEGMENT, &[self.mask, width]),
        }
    }

    /// The first lane of the caller's segment among `candidates`, or else the caller.
    pub fn find_first(self, builder: &Builder, candidates: Value) -> Value {
        let candidates = builder.binary(Opcode::LLVMAnd, candidates, self.segment);
        builder.select(
            builder.is_nonzero(candidates),
            builder.call(&LEADER, &[candidates]),
            builder.call(&LANE_ID, &[]),
        )
    }

    pub fn sync(self, builder: &Builder) {
        builder.call(&SYNC_WARP, &[self.mask]);
    }

    /// The mask of those whose `vote` is true.
    pub fn ballot(self, builder: &Builder, vote: Value) -> Value {
        builder.call(
            &BALLOT,
            &[
                self.mask,
                builder.cast_integer(vote, builder.module.integer_type(32)),
            ],
        )
    }

    /// The `value` of lane `source`.
    pub fn shuffle(self, builder: &Builder, value: Value, source: Value) -> Value {
        let (value_type, bits) = (value.get_type(), builder.encode_bits(value));
        let entry = if bits.get_type().integer_bits() == Some(32) {
            &SHUFFLE_FROM_32
        } else {
            &SHUFFLE_FROM_64
        };
        let fetched = builder.call(entry, &[self.mask, builder.freeze(bits), source]);
        match value_type.address_space() {
            // As an offset from the caller's own pointer, it keeps what LLVM knows of its address space.
            Some(_) => builder.get_element_pointer(
                builder.module.integer_type(8),
                value,
                &[builder.binary(Opcode::LLVMSub, fetched, bits)],
            ),
            None => builder.decode_bits(fetched, value_type),
        }
    }

    /// The combination of the values of the caller's segment.
    pub fn reduce(self, builder: &Builder, operation: Operation, value: Value) -> Value {
        let (element, bits) = (value.get_type(), builder.encode_bits(value));
        let word = bits.get_type();
        let (combine, body) = builder
            .module
            .define_function("combine_lanes", word.function_type(&[word; 2]));
        let [left, right] =
            [0, 1].map(|index| body.decode_bits(combine.parameters()[index], element));
        body.return_value(body.encode_bits(operation.build(&body, left, right)));
        combine.add_attribute("alwaysinline", "");
        let index_type = IndexType::get_unsigned(word.integer_bits().expect("it is an integer"));
        builder.decode_bits(
            builder.call_indexed(
                &REDUCE_LANES,
                index_type,
                &[self.mask, self.width, bits, *combine],
            ),
            element,
        )
    }
}

/// Part of a plan: where the active lanes have the same address, only the first makes the atomic `update`,
/// with all their values. Its result must be unused.
pub fn combine_atomic(update: Value, operation: Operation) {
    let (head, function) = (
        update.block().expect("it is an instruction"),
        update.enclosing_function().expect("it is in a function"),
    );
    let (separate, combined) = (update.split_block_before(), function.append_block());
    let rest = update
        .next()
        .expect("it is not a terminator")
        .split_block_before();

    let builder = Builder::replacing_terminator(head);
    let (lanes, address) = (
        Lanes::get_active(&builder),
        builder.encode_bits(update.operand(0)),
    );
    let leader = builder.call(&LEADER, &[lanes.mask]);
    let differs = builder.compare(
        IntPredicate::LLVMIntNE,
        address,
        lanes.shuffle(&builder, address, leader),
    );
    // The same private address is a different variable in each lane.
    let differs = builder.is_any(
        [
            differs,
            builder.call(&IS_PRIVATE, &[builder.cast_pointer(update.operand(0))]),
        ]
        .into_iter(),
    );
    builder.branch_if(
        builder.is_nonzero(lanes.ballot(&builder, differs)),
        separate,
        combined,
    );

    let builder = Builder::at_end(combined);
    let total = lanes.reduce(&builder, operation, update.operand(1));
    let is_leader = builder.compare(IntPredicate::LLVMIntEQ, builder.call(&LANE_ID, &[]), leader);
    let copy = builder.insert_copy(update);
    copy.set_operand(1, total);
    builder.branch(rest);
    copy.run_only_if(is_leader);
}
