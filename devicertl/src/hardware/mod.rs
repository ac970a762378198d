//! What the GPU and the host provide: the target, warps, shared memory and messages.

pub mod diagnostics;
pub mod environment;
pub mod failure_report;
pub mod heap_address;
pub mod mask;
pub mod optimizer;
pub mod primitives;
pub mod rpc;
pub mod shared;
pub mod stack_check;
pub mod target;
pub mod warp;
