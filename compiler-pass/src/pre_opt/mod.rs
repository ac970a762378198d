//! Rewrites of device code as the front end emits it.

pub mod abi_version;
pub mod bare_init;
pub mod capture_by_value;
pub mod checked_malloc;
pub mod combined_loop;
pub mod copyprivate;
pub mod cyclic_loop;
pub mod doacross;
pub mod image_variables;
pub mod inline_region;
pub mod kernel_record;
pub mod link_math;
pub mod link_runtime;
pub mod link_support;
pub mod math_intrinsic;
pub mod nested_region;
pub mod outermost_region;
pub mod retain_stack_check;
pub mod specialize_callees;
pub mod wavefront_size;
