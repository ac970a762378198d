//! Explicit tasks.

pub mod dependence;
pub mod task;
pub mod task_construct;
pub mod task_record;
pub mod taskloop;
