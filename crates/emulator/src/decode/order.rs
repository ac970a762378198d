//! The order of a function's blocks, which decides where diverged lanes reconverge.
//!
//! Blocks are sorted topologically, with each loop kept together and closed by a latch. Running the
//! hindmost lanes first then joins them at every post-dominator, and at any earlier block that they
//! share, as the GPUs' code generators do.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::DfsPostOrder;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Block(usize),
    /// The end of the loop that starts at this block.
    Latch(usize),
}

/// Orders the blocks that can be reached from block 0, given the successors of each.
pub fn order(successors: &[Vec<usize>]) -> Vec<Step> {
    let all: Vec<usize> = (0..successors.len()).collect();
    let mut steps = Vec::new();
    place(&all, successors, &mut steps);
    steps
}

/// Places a region that is entered at its first block, ignoring the edges back to that block.
fn place(region: &[usize], successors: &[Vec<usize>], steps: &mut Vec<Step>) {
    let mut graph = DiGraph::<usize, ()>::default();
    let nodes: FxHashMap<usize, NodeIndex> = region
        .iter()
        .map(|&block| (block, graph.add_node(block)))
        .collect();
    for block in region {
        for next in successors[*block].iter().filter(|&&next| next != region[0]) {
            if let Some(&next) = nodes.get(next) {
                graph.add_edge(nodes[block], next, ());
            }
        }
    }
    let mut finished = vec![None; region.len()];
    let mut search = DfsPostOrder::new(&graph, nodes[&region[0]]);
    for (time, node) in std::iter::from_fn(|| search.next(&graph)).enumerate() {
        finished[node.index()] = Some(std::cmp::Reverse(time));
    }
    // The block of a component that the search left last is the one through which it entered.
    let mut components = kosaraju_scc(&graph);
    components.retain(|component| finished[component[0].index()].is_some());
    for component in &mut components {
        component.sort_by_key(|node| finished[node.index()]);
    }
    components.sort_by_key(|component| finished[component[0].index()]);
    for component in components {
        let first = component[0];
        if component.len() == 1 && !graph.contains_edge(first, first) {
            steps.push(Step::Block(graph[first]));
        } else {
            let blocks: Vec<usize> = component.iter().map(|&node| graph[node]).collect();
            place(&blocks, successors, steps);
            steps.push(Step::Latch(graph[first]));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_edge_of_a_random_graph_goes_forward_or_to_an_open_loop() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let count = random.usize(2..12);
            let successors: Vec<Vec<usize>> = (0..count)
                .map(|_| {
                    (0..random.usize(0..3))
                        .map(|_| random.usize(1..count))
                        .collect()
                })
                .collect();
            let steps = order(&successors);
            let position = |step| steps.iter().position(|&placed| placed == step);
            assert_eq!(steps[0], Step::Block(0));
            for (block, next) in successors.iter().enumerate() {
                let Some(from) = position(Step::Block(block)) else {
                    continue;
                };
                for &next in next {
                    let forward = position(Step::Block(next)).unwrap() > from;
                    assert!(
                        forward || position(Step::Latch(next)).unwrap() > from,
                        "{successors:?}"
                    );
                }
            }
        }
    }
}
