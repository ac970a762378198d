//! Launches kernels that were written with `devicertl-kernel`.
//!
//! A [`Session`] runs in the caller's process. It reaches a GPU through LLVM's offload library, and the
//! emulator through its own.

mod backend;
mod emulated;
mod launch;
mod library;
mod offload;
mod session;

pub use launch::{Argument, Launch, Scratch};
pub use library::{Library, Sources};
pub use session::{Buffer, Element, Session};

/// The [`Library`] that this package's build script made of the kernel crate `$name`.
#[macro_export]
macro_rules! include_kernels {
    ($name:literal) => {
        $crate::kernels::Library {
            sources: $crate::kernels::Sources {
                nvptx: include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".nvptx.bc")),
                amdgcn: include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".amdgcn.bc")),
                signatures: include_str!(concat!(env!("OUT_DIR"), "/", $name, ".signatures")),
            },
            images: include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".images")),
        }
    };
}
