//! The C and C++ libraries.

mod character;
mod conversion;
mod exception;
mod string;
