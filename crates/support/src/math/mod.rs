//! `<math.h>` and `<complex.h>`, which are also what flang calls.

mod complex;
mod real;
mod wide_integer;

pub use complex::divide;
pub use real::{Real, compute_bessel};
