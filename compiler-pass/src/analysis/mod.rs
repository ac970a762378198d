//! Questions about the IR that several rewrites ask. Nothing here changes it, except where a plan says so.

pub mod call_graph;
pub mod control_flow;
pub mod grid_loop;
pub mod induction_variable;
pub mod inlining;
pub mod kernel;
pub mod kernel_record;
pub mod local_accesses;
pub mod operation;
pub mod pointer_uses;
pub mod provenance;
pub mod regions;
pub mod static_loop;
pub mod uniformity;
