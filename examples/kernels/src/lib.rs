//! The kernels of `device/`, compiled for both vendors.

pub const LIBRARY: host_harness::kernels::Library = host_harness::include_kernels!("device");
