//! A nested region runs on the thread that meets it, so its body can simply be called.
//!
//! The optimizer then sees that the locals which it captures stay with that thread.

use crate::analysis::call_graph::find_callees;
use crate::analysis::regions::{FIRST_CAPTURE, RegionBodies, get_body};
use crate::analysis::static_loop::replace_init;
use crate::ir::{Builder, Call, Function, Value};
use crate::rewrite::{Rejection, Rewrite, Scope, require, select};
use abi::entry::{
    ALLOC_SHARED, CYCLIC_FOR_INIT, ENTER_NESTED, EntryPoint, FOR_FINI, FOR_INIT, FREE_SHARED,
    GLOBAL_THREAD_NUM, LEAVE_NESTED, PARALLEL_REDUCE, SOLO_FOR_INIT,
};
use abi::schedule::STATIC_CHUNKED;
use std::ffi::CStr;
use std::rc::Rc;

/// Marks a call that stays `noinline` until the link.
pub const INLINE_WHEN_LINKING: &str = "devicertl-inline-when-linking";

/// These do the same however deeply they are nested.
const INDEPENDENT_OF_NESTING: &[EntryPoint] = &[
    SOLO_FOR_INIT,
    GLOBAL_THREAD_NUM,
    FOR_FINI,
    ALLOC_SHARED,
    FREE_SHARED,
];
/// A copy of the body can do without these.
const WORKSHARING: &[EntryPoint] = &[FOR_INIT, CYCLIC_FOR_INIT, PARALLEL_REDUCE];

pub struct CallNestedRegion {
    region: Call,
    body: Function,
    /// Whether nothing but the body's own static loops and reductions could notice the region.
    only_shares_work: bool,
}

impl Rewrite for CallNestedRegion {
    const NAME: &'static CStr = c"devicertl-nested-region";
    const REMARK: &'static str = "the nested region is a plain call";
    // Without it, the region is a recursive call of the runtime, and the stack has no bound.
    const IS_OPTIMIZATION: bool = false;
    type Site = (Call, Rc<RegionBodies>);

    fn find_sites(scope: Scope) -> Vec<Self::Site> {
        // clang emits the inner regions last, and each that becomes a call simplifies the outer.
        RegionBodies::find_regions(scope)
            .into_iter()
            .rev()
            .collect()
    }

    fn find_candidate((region, bodies): Self::Site) -> Result<Self, Rejection> {
        let contexts = bodies.find_contexts(region.caller());
        select(!contexts.is_never_nested())?;
        require(
            contexts.is_always_nested(),
            "the region may be reached both inside and outside other regions",
        )?;
        let body =
            get_body(region).ok_or(Rejection::Missed("the region's body is not in this file"))?;
        let parameters = body.signature().parameters();
        let is_word = |it: &crate::ir::Type| {
            *it == body.module().pointer_type() || it.integer_bits().is_some()
        };
        let takes_captures = parameters.len() >= FIRST_CAPTURE
            && parameters[..FIRST_CAPTURE]
                .iter()
                .all(|it| it.address_space().is_some());
        require(
            takes_captures && parameters.iter().all(is_word),
            "the region's body has an unexpected signature",
        )?;
        Ok(Self {
            region,
            body,
            only_shares_work: only_shares_work(body),
        })
    }

    fn apply_plan(self) {
        let builder = Builder::before(*self.region);
        let arguments = load_arguments(&builder, self.region, self.body);
        if self.only_shares_work {
            builder.call_function(clone_for_one_thread(self.body), &arguments);
        } else {
            let outer_nesting = builder.call(&ENTER_NESTED, &[]);
            // Within one function, OpenMPOpt gives all calls of a query such as `omp_get_level` the
            // same answer. At link time they are inlined before it can.
            let call = builder.call_function(self.body, &arguments);
            call.add_attribute("noinline", "");
            call.add_attribute(INLINE_WHEN_LINKING, "");
            builder.call(&LEAVE_NESTED, &[outer_nesting]);
        }
        self.region.erase();
    }
}

/// Two thread numbers that the runtime never reads, then the captures. clang lists even the small
/// ones, which the body takes as integers, as pointers.
pub fn load_arguments(builder: &Builder, region: Call, body: Function) -> Vec<Value> {
    let (zero, pointer_type) = (builder.integer(32, 0), builder.module.pointer_type());
    let thread = Builder::add_local(region.caller(), zero.get_type());
    builder.store(zero, thread);
    let captures = body
        .signature()
        .parameters()
        .into_iter()
        .skip(FIRST_CAPTURE)
        .enumerate()
        .map(|(index, parameter)| {
            let capture = builder.load(
                pointer_type,
                builder.index(pointer_type, region.get("captures"), index),
            );
            parameter
                .integer_bits()
                .map_or(capture, |_| builder.cast_integer(capture, parameter))
        });
    [thread; FIRST_CAPTURE]
        .into_iter()
        .chain(captures)
        .collect()
}

fn only_shares_work(body: Function) -> bool {
    let instructions = find_callees([body])
        .into_iter()
        .flat_map(Function::instructions);
    instructions.filter(|it| it.is_call()).all(|call| {
        call.callee()
            .is_some_and(|it| it.is_intrinsic() || it.has_exact_definition())
            || Call::recognize_any(call, INDEPENDENT_OF_NESTING).is_some()
            || Call::recognize_any(call, WORKSHARING).is_some_and(|it| it.caller() == body)
    })
}

fn clone_for_one_thread(body: Function) -> Function {
    let (clone, module) = (body.clone_definition(), body.module());
    for init in clone.find_calls(&FOR_INIT) {
        replace_init(
            init,
            &SOLO_FOR_INIT,
            &[init.get("schedule"), init.get("chunk")],
        );
    }
    for init in clone.find_calls(&CYCLIC_FOR_INIT) {
        let schedule = module.integer_type(32).constant(STATIC_CHUNKED as u64);
        replace_init(
            init,
            &SOLO_FOR_INIT,
            &[
                schedule,
                module.integer_type(init.index_type.bits).constant(1),
            ],
        );
    }
    for reduce in clone.find_calls(&PARALLEL_REDUCE) {
        reduce.replace_uses_with(reduce.get_type().constant(1));
        reduce.erase();
    }
    clone
}
