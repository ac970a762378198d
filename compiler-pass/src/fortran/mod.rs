//! Rewrites of flang's output. They correct its faults, and give its constructs the form of clang's.

pub mod array_reduction;
pub mod atomic_update;
pub mod callback_loop;
pub mod convergence;
pub mod copyprivate;
pub mod critical_name;
pub mod debug_location;
pub mod generic_kernel;
pub mod loop_variable;
pub mod reduction_region;
pub mod shared_local;
pub mod static_local;
pub mod worker_region;

use crate::analysis::provenance::find_only_caller;
use crate::ir::{Call, Function};
use abi::entry::PARALLEL;

/// The region whose body is `function`, or from whose body flang has outlined it.
fn find_enclosing_region(function: Function) -> Option<Call> {
    // flang outlines a `distribute` construct once more.
    let callers = std::iter::successors(Some(function), |&it| {
        find_only_caller(it)?.enclosing_function()
    });
    callers
        .take(2)
        .find_map(|it| Call::recognize(*it.users().as_array::<1>()?.first()?, &PARALLEL))
}

/// Whether `function` is LLVM's or the runtime's, and so runs none of the program's code but its callbacks.
fn is_runtime_function(function: Function) -> bool {
    const PREFIXES: [&str; 5] = ["llvm.", "__kmpc_", "__devicertl_", "omp_", "devicertl_"];
    const NAMES: [&str; 4] = ["malloc", "free", "printf", "memcmp"];
    NAMES.contains(&function.name()) || PREFIXES.iter().any(|it| function.name().starts_with(it))
}
