//! What is installed and what is missing.

use std::path::PathBuf;

use anyhow::Result;

use crate::{Toolchain, Vendor, prefix};

/// One thing that a command may need.
#[derive(Debug)]
pub struct Finding {
    pub what: &'static str,
    /// Where it is, or why it is unusable and how to mend that.
    pub place: Result<PathBuf>,
}

pub fn examine(tools: &Toolchain) -> Vec<Finding> {
    [
        ("C compiler", tools.compiler("clang")),
        ("C++ compiler", tools.compiler("clang++")),
        ("Fortran compiler", tools.compiler("flang")),
        ("offload linker", tools.llvm_program("clang-linker-wrapper")),
        ("AMD linker", tools.llvm_program("ld.lld")),
        ("host library", tools.libomptarget()),
        ("library for Rust", tools.find_offload_library()),
        ("NVIDIA tools", tools.vendor_folder(Vendor::Nvptx)),
        ("AMD libraries", tools.vendor_folder(Vendor::Amdgcn)),
        ("NVIDIA inspector", tools.cuda_program("cuobjdump")),
        ("NVIDIA disassembler", tools.cuda_program("nvdisasm")),
        ("AMD disassembler", tools.llvm_program("llvm-objdump")),
        ("LLVM's runtime", tools.baseline()),
        ("runtime and emulator", prefix::unpacked()),
    ]
    .map(|(what, place)| Finding { what, place })
    .into()
}
