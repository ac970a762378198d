//! Which functions call which.

use crate::ir::{Function, Module, Type, Value};
use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;
use petgraph::visit::{Dfs, Reversed, Walker};
use std::collections::{HashMap, HashSet};

/// `roots` and every function that they call directly or in turn, declarations included.
pub fn find_callees(roots: impl IntoIterator<Item = Function>) -> HashSet<Function> {
    find_closure(roots, |function| {
        function.instructions().filter_map(Value::callee).collect()
    })
}

/// `roots` and their callers in turn, without those of a function that `is_boundary`.
pub fn find_callers(
    roots: impl IntoIterator<Item = Function>,
    is_boundary: impl Fn(Function) -> bool,
) -> HashSet<Function> {
    find_closure(roots, |function| match is_boundary(function) {
        true => Vec::new(),
        false => function
            .find_direct_calls()
            .into_iter()
            .filter_map(Value::enclosing_function)
            .collect(),
    })
}

/// `roots` and all that `expand` leads to from them.
pub fn find_closure<Node: Copy + Eq + std::hash::Hash>(
    roots: impl IntoIterator<Item = Node>,
    mut expand: impl FnMut(Node) -> Vec<Node>,
) -> HashSet<Node> {
    let mut pending = Vec::from_iter(roots);
    let mut seen = HashSet::from_iter(pending.iter().copied());
    while let Some(node) = pending.pop() {
        pending.extend(expand(node).into_iter().filter(|&next| seen.insert(next)));
    }
    seen
}

/// The calls among the definitions of a linked image. As in CUDA's linker, an indirect call may reach
/// any function whose address is taken and whose parameters fit.
pub struct CallGraph(DiGraphMap<Function, ()>);

impl CallGraph {
    pub fn new(module: Module) -> Self {
        let definitions = Vec::from_iter(module.functions().filter(|it| !it.is_declaration()));
        let mut address_taken: HashMap<Vec<Type>, Vec<Function>> = HashMap::new();
        for &function in definitions
            .iter()
            .filter(|it| !it.is_kernel() && it.is_address_taken())
        {
            address_taken
                .entry(normalize_parameters(module, function.signature()))
                .or_default()
                .push(function);
        }
        let mut graph = DiGraphMap::new();
        for &function in &definitions {
            graph.add_node(function);
            for call in function.instructions() {
                let signature = call.called_type().filter(|_| call.is_indirect_call());
                let indirect =
                    signature.and_then(|it| address_taken.get(&normalize_parameters(module, it)));
                let direct = call.callee().filter(|it| !it.is_declaration());
                for &callee in direct.iter().chain(indirect.into_iter().flatten()) {
                    graph.add_edge(function, callee, ());
                }
            }
        }
        Self(graph)
    }

    pub fn get_callees(&self, function: Function) -> impl Iterator<Item = Function> {
        self.0.neighbors(function)
    }

    /// Every function, with whether it is part of a cycle. Outside cycles, callees come first.
    pub fn sort_bottom_up(&self) -> Vec<(Function, bool)> {
        let components = kosaraju_scc(&self.0).into_iter();
        let classify = |component: Vec<Function>| {
            let is_recursive =
                component.len() > 1 || self.0.contains_edge(component[0], component[0]);
            component
                .into_iter()
                .map(move |function| (function, is_recursive))
        };
        components.flat_map(classify).collect()
    }

    /// `targets`, and the functions from which one of them can be reached.
    pub fn find_ancestors(&self, targets: impl IntoIterator<Item = Function>) -> HashSet<Function> {
        let mut search = Dfs::empty(&self.0);
        search.stack.extend(targets);
        search.iter(Reversed(&self.0)).collect()
    }
}

/// A pointer counts as an integer, since the runtime passes a region's captures as either.
fn normalize_parameters(module: Module, signature: Type) -> Vec<Type> {
    let normalize = |parameter: Type| {
        parameter
            .address_space()
            .map_or(parameter, |_| module.integer_type(64))
    };
    signature.parameters().into_iter().map(normalize).collect()
}
