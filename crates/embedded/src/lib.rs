//! The built products that the command carries, so that it works without the source tree.

macro_rules! built {
    ($file:literal) => {
        include_bytes!(concat!(env!("OUT_DIR"), "/", $file))
    };
}

pub static NVPTX_BITCODE: &[u8] = built!("nvptx.bc");
pub static AMDGCN_BITCODE: &[u8] = built!("amdgcn.bc");
pub static NVPTX_SUPPORT_BITCODE: &[u8] = built!("nvptx-support.bc");
pub static AMDGCN_SUPPORT_BITCODE: &[u8] = built!("amdgcn-support.bc");
/// The programs that flang's driver runs in place of its front end and of ptxas.
pub static WRAPPERS: [(&str, &[u8]); 2] = [
    ("flang", built!("flang-wrapper")),
    ("ptxas", built!("ptxas")),
];
/// Comes before libstdc++'s `bits/c++config.h`.
pub static CXX_CONFIGURATION: &[u8] = built!("c++config.h");
/// What clang links under `-fno-offload-lto` when the compiler pass is to link the runtime.
pub static PLACEHOLDER_BITCODE: &[u8] = built!("placeholder.bc");
/// One library that stands in for both vendors' drivers.
pub static EMULATOR_DRIVER: &[u8] = built!("libemulator_driver.so");
/// Lets a process load NVIDIA's `libcuda.so.1` by the name `libcuda.so`.
pub static CUDA_ALIAS: &[u8] = built!("libcuda-alias.so");
/// For clang's `-fpass-plugin=`.
pub static COMPILER_PASS: &[u8] = built!("libcompiler_pass.so");
/// File names and contents.
pub static HEADERS: &[(&str, &str)] = &[(
    "devicertl.h",
    include_str!(concat!(env!("OUT_DIR"), "/devicertl.h")),
)];
/// Changes whenever any of the above does.
pub const DIGEST: &str = env!("EMBEDDED_DIGEST");
