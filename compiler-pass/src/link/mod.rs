//! Rewrites of a whole device image, with the runtime in it.

pub mod barrier_elimination;
pub mod dead_shared_state;
pub mod hoist_grid_size;
pub mod inline_brokers;
pub mod inline_budget;
pub mod inline_shuffles;
pub mod missing_feature;
pub mod publish_rpc_client;
pub mod read_only_parameters;
pub mod rpc_client;
pub mod serialize_locks;
pub mod stack_check;
pub mod stale_object;
pub mod unoptimized_inlining;
pub mod unused_lookup;
pub mod unused_wrapper;

use crate::ir::Function;
use crate::rewrite::Scope;

const ENTRY_POINT_PREFIXES: [&str; 3] = ["__kmpc_", "__devicertl_", "omp_"];

fn has_prefix(function: Function, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|it| function.name().starts_with(it))
}

/// The kernels whose call of `__kmpc_target_init` is inlined. Until then, OpenMPOpt may add to them.
fn find_linked_kernels(scope: Scope) -> Vec<Function> {
    let mut kernels = scope.kernels();
    kernels.retain(|kernel| {
        !kernel
            .instructions()
            .any(|it| it.calls_by_name(&abi::entry::TARGET_INIT))
    });
    kernels
}
