//! Where the threads of a team accumulate a variable, and how that reaches the original.

use super::variable::Variable;
use crate::analysis::operation::Operation;
use crate::ir::{
    Builder, Function, IntPredicate, Module, Opcode, Ordering, SHARED_SPACE, Target, Value,
};
use abi::entry::{ADD_RECORDS, COMBINE_COPY, FILL_COPY, STORE_RECORD, THREAD_ID};

/// The shared memory that a kernel's copies may take.
const SHARED_BUDGET: u64 = 32 << 10;
const WORD_SIZE: u64 = size_of::<u64>() as u64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Placement {
    /// A copy in shared memory for each warp. They are added in a fixed order, through the reduction
    /// buffer, in whose records the variable is at `offset`.
    Warp {
        offset: u64,
    },
    /// One copy in shared memory, combined with the original atomically.
    Team,
    Original,
}

/// The placement of each variable, and the size of a record. Smaller variables are served first.
pub fn choose_placements(variables: &[Variable], warp_count: u64) -> (Vec<Placement>, u64) {
    let mut order = Vec::from_iter(0..variables.len());
    order.sort_by_key(|&index| variables[index].get_size());
    let (mut placements, mut budget, mut record_size) =
        (vec![Placement::Original; variables.len()], SHARED_BUDGET, 0);
    for index in order {
        let size = variables[index].get_size().next_multiple_of(WORD_SIZE);
        if variables[index].element.float_bits().is_some() && size * warp_count <= budget {
            placements[index] = Placement::Warp {
                offset: record_size,
            };
            (budget, record_size) = (budget - size * warp_count, record_size + size);
        } else if size <= budget {
            (placements[index], budget) = (Placement::Team, budget - size);
        }
    }
    (placements, record_size)
}

pub struct Storage {
    pub placement: Placement,
    original: Value,
    copies: Value,
    /// What the calling thread updates.
    pub address: Value,
}

impl Storage {
    /// All threads of the block must run the code that this and the other methods build.
    pub fn create(
        builder: &Builder,
        variable: &Variable,
        placement: Placement,
        original: Value,
        kernel: Function,
        warp_count: u64,
    ) -> Self {
        let (module, word_count) = (builder.module, variable.get_size().div_ceil(WORD_SIZE));
        let copy_count = match placement {
            Placement::Warp { .. } => warp_count,
            Placement::Team => 1,
            Placement::Original => {
                return Self {
                    placement,
                    original,
                    copies: original,
                    address: original,
                };
            }
        };
        let copy_type = module.integer_type(64).array_type(word_count);
        let copies = module.add_variable(
            "reduction_copies",
            copy_type.array_type(copy_count).poison(),
            SHARED_SPACE,
        );
        copies.set_alignment(WORD_SIZE as u32);
        let copies = copies.cast_constant(module.pointer_type());
        let identity = variable.operation.get_identity_bits(variable.element);
        let pattern = if module.get_size(variable.element) < WORD_SIZE {
            identity << u32::BITS | identity
        } else {
            identity
        };
        builder.call(
            &FILL_COPY,
            &[
                copies,
                builder.integer(32, word_count * copy_count),
                builder.integer(64, pattern),
            ],
        );
        let mut address = copies;
        if placement != Placement::Team {
            let warp = builder.binary(
                Opcode::LLVMUDiv,
                builder.call(&THREAD_ID, &[]),
                builder.integer(32, kernel.get_warp_size().into()),
            );
            address = builder.get_element_pointer(copy_type, copies, &[warp]);
        }
        Self {
            placement,
            original,
            copies,
            address,
        }
    }

    pub fn get_scope(&self, module: Module) -> &'static str {
        get_scope(module, self.placement == Placement::Original)
    }

    /// Passes the team's result on.
    pub fn publish(&self, builder: &Builder, variable: &Variable, record_size: u64) {
        match self.placement {
            Placement::Warp { offset } => {
                _ = builder.call(
                    &STORE_RECORD,
                    &describe(builder, self.copies, variable, &[offset, record_size]),
                )
            }
            Placement::Team => {
                let arguments = describe(builder, self.copies, variable, &[]);
                builder.call(
                    &COMBINE_COPY,
                    &[
                        arguments,
                        vec![self.original, *define_combiner(builder.module, variable)],
                    ]
                    .concat(),
                );
            }
            Placement::Original => {}
        }
    }

    /// In the team that `is_final`, adds the records to the original.
    pub fn collect(
        &self,
        builder: &Builder,
        variable: &Variable,
        record_size: u64,
        is_final: Value,
    ) {
        if let Placement::Warp { offset } = self.placement {
            builder.call(
                &ADD_RECORDS,
                &[
                    describe(builder, self.original, variable, &[offset, record_size]),
                    vec![is_final],
                ]
                .concat(),
            );
        }
    }
}

fn describe(
    builder: &Builder,
    array: Value,
    variable: &Variable,
    more_numbers: &[u64],
) -> Vec<Value> {
    let numbers = [
        variable.element_count,
        builder.module.get_size(variable.element),
    ]
    .into_iter()
    .chain(more_numbers.iter().copied());
    [array]
        .into_iter()
        .chain(numbers.map(|it| builder.integer(32, it)))
        .collect()
}

fn get_scope(module: Module, spans_device: bool) -> &'static str {
    match (module.target(), spans_device) {
        (Some(Target::Nvptx), true) => "device",
        (Some(Target::Nvptx), false) => "block",
        (_, true) => "agent",
        (_, false) => "workgroup",
    }
}

pub fn build_atomic(
    builder: &Builder,
    operation: Operation,
    address: Value,
    value: Value,
    scope: &str,
) -> Value {
    let atomic = operation.get_atomic().expect("the plan has checked it");
    builder.atomic_update(
        atomic,
        address,
        value,
        Ordering::LLVMAtomicOrderingMonotonic,
        scope,
    )
}

/// A function that combines an element of the copy with the original's, unless it is still the identity.
fn define_combiner(module: Module, variable: &Variable) -> Function {
    let (combiner, builder) = module.define_function(
        "combine_element",
        module
            .void_type()
            .function_type(&[module.pointer_type(); 2]),
    );
    combiner.add_attribute("alwaysinline", "");
    let (addresses, identity) = (
        combiner.parameters(),
        variable.operation.get_identity(&builder, variable.element),
    );
    let value = builder.load(variable.element, addresses[1]);
    let has_changed = builder.compare(
        IntPredicate::LLVMIntNE,
        builder.encode_bits(value),
        builder.encode_bits(identity),
    );
    let update = build_atomic(
        &builder,
        variable.operation,
        addresses[0],
        value,
        get_scope(module, true),
    );
    builder.return_void();
    update.run_only_if(has_changed);
    combiner
}
