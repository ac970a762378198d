//! The compilers' codes for the `schedule` and `dist_schedule` clauses.

pub const STATIC_CHUNKED: i32 = 33;
pub const STATIC: i32 = 34;
pub const DYNAMIC: i32 = 35;
pub const GUIDED: i32 = 36;
pub const RUNTIME: i32 = 37;
pub const GUIDED_SIMD: i32 = 46;
pub const RUNTIME_SIMD: i32 = 47;
/// Added to a code from 33 to 47 by the `ordered` clause.
pub const ORDERED_OFFSET: i32 = 32;
pub const DISTRIBUTE_CHUNKED: i32 = 91;
pub const DISTRIBUTE: i32 = 92;
/// The bits of `monotonic` and `nonmonotonic`.
pub const MODIFIERS: i32 = 3 << 29;
