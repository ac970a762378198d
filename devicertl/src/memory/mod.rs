//! The heap, allocators and the data-sharing stack.

pub mod allocator;
pub mod arena;
pub mod data_sharing;
pub mod frames;
pub mod heap;
pub mod icv_change;
pub mod size_class;
pub mod slot_allocation;
