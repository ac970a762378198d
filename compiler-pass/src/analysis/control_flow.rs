//! Control flow from one instruction to another.

use super::call_graph::find_closure;
use crate::ir::{Block, Function, Value};
use petgraph::algo::dominators;
use petgraph::graphmap::DiGraphMap;
use petgraph::visit::{DfsEvent, depth_first_search};
use std::collections::HashSet;

/// The instructions that may run directly after `instruction`.
pub fn get_successors(instruction: Value) -> Vec<Value> {
    let targets = instruction.successors().into_iter().map(Block::first);
    targets.chain(instruction.next()).collect()
}

/// The instructions that may run directly before `instruction`.
pub fn get_predecessors(instruction: Value) -> Vec<Value> {
    match (instruction.previous(), instruction.block()) {
        (None, Some(block)) => block.find_incoming_branches(),
        (previous, _) => Vec::from_iter(previous),
    }
}

/// The instructions that may run after any of `starts`, up to and including one that `is_last`.
pub fn find_following(
    starts: impl IntoIterator<Item = Value>,
    is_last: impl Fn(Value) -> bool,
) -> HashSet<Value> {
    find_closure(starts.into_iter().flat_map(get_successors), |it| {
        if is_last(it) {
            Vec::new()
        } else {
            get_successors(it)
        }
    })
}

/// The graph of a function's instructions.
pub fn build_graph(function: Function) -> DiGraphMap<Value, ()> {
    let get_edges = |from| get_successors(from).into_iter().map(move |to| (from, to));
    DiGraphMap::from_edges(function.instructions().flat_map(get_edges))
}

/// Which instructions of a function are on every path to which others.
pub struct Dominators(dominators::Dominators<Value>);

impl Dominators {
    pub fn new(function: Function) -> Self {
        let start = function
            .instructions()
            .next()
            .expect("the function has a body");
        Self(dominators::simple_fast(&build_graph(function), start))
    }

    pub fn dominates(&self, earlier: Value, later: Value) -> bool {
        self.0
            .dominators(later)
            .into_iter()
            .flatten()
            .any(|it| it == earlier)
    }
}

pub fn count_back_edges(function: Function) -> usize {
    let mut count = 0;
    depth_first_search(
        &build_graph(function),
        function.instructions().next(),
        |event| {
            count += usize::from(matches!(event, DfsEvent::BackEdge(..)));
        },
    );
    count
}
