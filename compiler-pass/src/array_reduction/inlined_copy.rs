//! A copy of a construct with its region, loop and callees in line, and with its locals in registers.

use crate::analysis::call_graph::find_closure;
use crate::analysis::inlining::inline_callees;
use crate::analysis::regions::get_body;
use crate::ir::{Builder, Call, Function, Value};
use crate::pre_opt::nested_region::load_arguments;
use abi::entry::{ENTER_BLOCK_REGION, LEAVE_BLOCK_REGION, PARALLEL, PARALLEL_REDUCE, TEAMS_REDUCE};

/// Nothing calls the copy yet.
pub struct InlinedCopy {
    pub function: Function,
    /// These have no arguments left, and only mark positions. The code after each runs as if it had returned 1.
    pub parallel_reduce: Call,
    pub teams_reduce: Call,
}

impl InlinedCopy {
    /// `None` unless both levels reduce the same variables. Any region must have the whole block.
    pub fn new(original: Function) -> Option<Self> {
        let function = original.clone_definition();
        let reductions = simplify(function);
        if reductions.is_none() {
            function.erase();
        }
        let [parallel_reduce, teams_reduce] = reductions?;
        Some(Self {
            function,
            parallel_reduce,
            teams_reduce,
        })
    }
}

fn simplify(function: Function) -> Option<[Call; 2]> {
    if let Some(region) = function.find_only_call(&PARALLEL) {
        let (body, builder) = (get_body(region)?, Builder::before(*region));
        builder.call(&ENTER_BLOCK_REGION, &[]);
        let call = builder.call_function(body, &load_arguments(&builder, region, body));
        builder.call(&LEAVE_BLOCK_REGION, &[]);
        drop(builder);
        region.erase();
        call.inline();
    }
    inline_callees(function);
    let reductions = [
        function.find_only_call(&PARALLEL_REDUCE)?,
        function.find_only_call(&TEAMS_REDUCE)?,
    ];
    (describe_callback(reductions[0]) == describe_callback(reductions[1])).then_some(())?;
    for reduce in reductions {
        reduce.replace_uses_with(reduce.get_type().constant(1));
        reduce
            .arguments()
            .into_iter()
            .enumerate()
            .for_each(|(index, it)| reduce.set_operand(index, it.get_type().zero()));
    }
    inline_callees(function);
    function.run_passes(c"sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>");
    Some([
        function.find_only_call(&PARALLEL_REDUCE)?,
        function.find_only_call(&TEAMS_REDUCE)?,
    ])
}

/// The kinds of instruction that exchange and combine a reduction's variables.
fn describe_callback(reduce: Call) -> Vec<(Option<u32>, Option<u32>, &'static str)> {
    let get_references = |function: Function| {
        function
            .instructions()
            .flat_map(Value::operands)
            .filter_map(Value::as_function)
            .collect()
    };
    let instructions = find_closure(reduce.get("shuffle").as_function(), get_references)
        .into_iter()
        .flat_map(Function::instructions);
    let get_intrinsic = |it: Value| {
        it.callee()
            .filter(|it| it.is_intrinsic())
            .map_or("", |it| it.name())
    };
    let mut kinds = Vec::from_iter(instructions.map(|it| {
        (
            it.opcode().map(|it| it as u32),
            it.int_predicate().map(|it| it as u32),
            get_intrinsic(it),
        )
    }));
    kinds.sort_unstable();
    kinds
}
