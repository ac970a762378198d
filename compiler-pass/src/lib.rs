//! A plug-in for clang, flang and the device linkers. It corrects the compilers' faults, tells the
//! runtime what only the IR shows, and removes from each kernel what only other kernels need.

mod analysis;
mod array_reduction;
mod fortran;
mod host;
mod ir;
mod library_file;
mod link;
mod notes;
mod pipeline;
mod post_opt;
mod pre_opt;
mod rewrite;
mod simd;
mod workarounds;

use ir::{Function, Module};
use llvm_sys::prelude::{LLVMModuleRef, LLVMValueRef};
use pipeline::Phase;
use rewrite::{Descriptor, Scope};

/// LLVM's `PassPluginLibraryInfo`, which only plugin.cpp looks into.
#[repr(C)]
pub struct PluginInfo([usize; 5]);

unsafe extern "C" {
    safe fn devicertl_plugin_info() -> PluginInfo;
}

/// What LLVM looks for. A Rust library exports only the symbols that Rust defines.
#[unsafe(no_mangle)]
pub extern "C" fn llvmGetPassPluginInfo() -> PluginInfo {
    devicertl_plugin_info()
}

/// # Safety
/// `name` must be readable for `length` bytes.
#[unsafe(no_mangle)]
unsafe extern "C" fn devicertl_find_rewrite(
    name: *const u8,
    length: usize,
) -> Option<&'static Descriptor> {
    // SAFETY: the caller's contract.
    pipeline::find_rewrite(unsafe { std::slice::from_raw_parts(name, length) })
}

/// # Safety
/// `module` must be a live module that no other thread is using.
#[unsafe(no_mangle)]
unsafe extern "C" fn devicertl_run_rewrite(rewrite: &Descriptor, module: LLVMModuleRef) -> bool {
    // SAFETY: the caller's contract.
    let module = unsafe { Module::from_raw(module) };
    pipeline::run_rewrites(std::slice::from_ref(rewrite), Scope::of_module(module))
}

/// # Safety
/// `module` must be a live module that no other thread is using.
#[unsafe(no_mangle)]
unsafe extern "C" fn devicertl_run_on_module(phase: Phase, module: LLVMModuleRef) -> bool {
    // SAFETY: the caller's contract.
    let module = unsafe { Module::from_raw(module) };
    phase.run(Scope::of_module(module))
}

/// # Safety
/// `function` must be a live function whose module no other thread is using.
#[unsafe(no_mangle)]
unsafe extern "C" fn devicertl_run_on_function(phase: Phase, function: LLVMValueRef) -> bool {
    // SAFETY: the caller's contract.
    let function = unsafe { Function::from_raw(function) };
    phase.run(Scope {
        module: function.module(),
        function: Some(function),
    })
}
