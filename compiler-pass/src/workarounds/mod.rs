//! Corrections of the compilers' bugs. Each file states the bug and the releases that have it.

pub mod empty_object;
pub mod empty_taskloop;
pub mod final_query;
pub mod indirect_call;
pub mod local_address_space;
pub mod memory_effects;
pub mod narrow_shuffle;
pub mod overaligned_local;
pub mod private_result;
pub mod reduction_alignment;
pub mod scalar_cache;
pub mod static_guard;
pub mod sync_point;
pub mod target_variable;
pub mod team_variable;
pub mod teams_loop;
pub mod unlowered_shared;
