//! Rewrites of one file's device code once it is optimized.

pub mod embed_bitcode;
pub mod grid_kernel;
pub mod limit_reduction_teams;
pub mod reduction_parameters;
pub mod release_nested_body;
pub mod row_length;
pub mod streaming_loop;
pub mod unroll_reduction;
