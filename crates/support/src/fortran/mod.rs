//! What flang calls in its runtime library, and what the pass calls for flang's constructs.

mod allocation;
mod assignment;
mod character;
mod constructor;
mod derived_type;
mod descriptor;
mod inquiry;
mod io;
mod location;
mod loops;
mod number;
mod numeric;
mod product;
mod reduction;
mod reduction_list;
mod snapshot;
mod stop;
mod transformation;
