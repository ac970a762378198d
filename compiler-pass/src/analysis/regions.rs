//! Parallel regions, and the contexts from which each is reached.

use super::call_graph::find_callers;
use crate::ir::{Call, Function};
use crate::rewrite::Scope;
use abi::entry::{ENTER_BLOCK_REGION, PARALLEL, TARGET_INIT};
use std::collections::HashSet;
use std::rc::Rc;

/// A body takes two pointers to thread numbers, and then its captures.
pub const FIRST_CAPTURE: usize = 2;

pub fn get_body(region: Call) -> Option<Function> {
    region
        .get("body")
        .as_function()
        .filter(|it| !it.is_declaration())
}

/// The contexts from which a function may be called.
#[derive(Default)]
pub struct Contexts {
    sequential_code: bool,
    region: bool,
    unknown: bool,
}

impl Contexts {
    pub fn is_always_nested(&self) -> bool {
        self.region && !self.sequential_code && !self.unknown
    }

    pub fn is_never_nested(&self) -> bool {
        self.sequential_code && !self.region && !self.unknown
    }
}

/// The functions of a module that run as a parallel region.
pub struct RegionBodies(HashSet<Function>);

impl RegionBodies {
    pub fn new(scope: Scope) -> Self {
        let outlined = scope.find_calls(&PARALLEL).into_iter().filter_map(get_body);
        let in_line = scope
            .find_calls(&ENTER_BLOCK_REGION)
            .into_iter()
            .map(Call::caller);
        Self(outlined.chain(in_line).collect())
    }

    /// The regions, each with the bodies as they are before any is rewritten.
    pub fn find_regions(scope: Scope) -> Vec<(Call, Rc<Self>)> {
        let bodies = Rc::new(Self::new(scope));
        scope
            .find_calls(&PARALLEL)
            .into_iter()
            .map(|region| (region, bodies.clone()))
            .collect()
    }

    pub fn contains(&self, function: Function) -> bool {
        self.0.contains(&function)
    }

    pub fn find_contexts(&self, function: Function) -> Contexts {
        let mut contexts = Contexts::default();
        for caller in find_callers([function], |it| self.contains(it)) {
            if self.contains(caller) {
                contexts.region = true;
            } else if caller.find_only_call(&TARGET_INIT).is_some() {
                contexts.sequential_code = true;
            } else {
                contexts.unknown |= !caller.has_local_linkage() || caller.is_address_taken();
            }
        }
        contexts
    }
}

/// Whether the region has no clause that could give it fewer threads than the block has.
pub fn has_whole_block(region: Call) -> bool {
    region.get("condition").as_integer() == Some(1)
        && region.get("num_threads").as_integer() == Some(-1)
}
