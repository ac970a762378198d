//! LLVM's larger utilities, through `utilities.cpp`.

use super::{Block, Builder, Function, Module, Opcode, Value};
use llvm_sys::prelude::{LLVMBasicBlockRef, LLVMMetadataRef, LLVMModuleRef, LLVMValueRef};
use llvm_sys::transforms::pass_builder;
use llvm_sys::{bit_reader, core as llvm, debuginfo};
use std::ffi::{CStr, c_char};
use std::ptr::null_mut;

unsafe extern "C" {
    fn devicertl_clone_function(function: LLVMValueRef) -> LLVMValueRef;
    fn devicertl_inline_call(call: LLVMValueRef);
    fn devicertl_split_block(first: LLVMValueRef) -> LLVMBasicBlockRef;
    fn devicertl_outline_blocks(blocks: *mut LLVMBasicBlockRef, count: usize) -> LLVMValueRef;
    fn devicertl_move_to_entry(instruction: LLVMValueRef);
    fn devicertl_move_before(instruction: LLVMValueRef, position: LLVMValueRef);
    fn devicertl_promote_locals(function: LLVMValueRef);
    fn devicertl_remove_parameter_attributes(parameter: LLVMValueRef);
    fn devicertl_drop_flags(instruction: LLVMValueRef);
    fn devicertl_may_write_memory(instruction: LLVMValueRef) -> bool;
    fn devicertl_has_foreign_location(instruction: LLVMValueRef) -> bool;
    fn devicertl_adopt_location(instruction: LLVMValueRef);
    fn devicertl_request_unrolling(latch: LLVMValueRef, factor: u32);
    fn devicertl_add_constructor(function: LLVMValueRef);
    fn devicertl_set_retained(global: LLVMValueRef, is_retained: bool);
    fn devicertl_remove_dead_globals(module: LLVMModuleRef);
    fn devicertl_link_library(
        module: LLVMModuleRef,
        library: LLVMModuleRef,
        only_needed: bool,
    ) -> bool;
    fn devicertl_embed_bitcode(module: LLVMModuleRef);
    fn devicertl_emit_remark(
        rewrite: *const c_char,
        is_applied: bool,
        function: LLVMValueRef,
        location: LLVMMetadataRef,
        text: *const u8,
        length: usize,
    );
    fn devicertl_emit_error(
        module: LLVMModuleRef,
        function: LLVMValueRef,
        location: LLVMMetadataRef,
        text: *const u8,
        length: usize,
    );
}

impl Function {
    /// An internal copy of a function that has a body.
    pub fn clone_definition(self) -> Function {
        assert!(!self.is_declaration());
        // SAFETY: the function has a body, and its module owns the copy.
        Function(Value(unsafe { devicertl_clone_function(self.raw()) }))
    }

    /// Keeps in registers each local whose address does not escape. Invalidates the handles of its
    /// loads, stores and address computations.
    pub fn promote_locals(self) {
        assert!(!self.is_declaration());
        // SAFETY: the function has a body.
        unsafe { devicertl_promote_locals(self.raw()) }
    }

    /// Runs a `pipeline` of LLVM's function passes. Invalidates the handles of its instructions and blocks.
    pub fn run_passes(self, pipeline: &CStr) {
        assert!(!self.is_declaration());
        // SAFETY: the function has a body, and the options live for the call.
        unsafe {
            let options = pass_builder::LLVMCreatePassBuilderOptions();
            let error = pass_builder::LLVMRunPassesOnFunction(
                self.raw(),
                pipeline.as_ptr(),
                null_mut(),
                options,
            );
            pass_builder::LLVMDisposePassBuilderOptions(options);
            assert!(error.is_null(), "LLVM rejects the pipeline {pipeline:?}");
        }
    }

    /// Has the device run the function once, when the image is loaded.
    pub fn register_constructor(self) {
        // SAFETY: the function is live.
        unsafe { devicertl_add_constructor(self.raw()) }
    }

    /// Moves `blocks` to a new function, and calls it in their place. The first must be the only one
    /// with predecessors outside them, and none may have an `alloca`.
    pub fn outline(blocks: &[Block]) -> Function {
        let mut blocks = Vec::from_iter(blocks.iter().map(|it| it.0));
        assert!(!blocks.is_empty());
        // SAFETY: the blocks are live, and LLVM returns null unless they form a region.
        let outlined = unsafe { devicertl_outline_blocks(blocks.as_mut_ptr(), blocks.len()) };
        Function(Value::wrap(outlined).expect("the blocks form a region"))
    }
}

impl Value {
    /// Sets whether the optimizer must keep a global even if nothing uses it.
    pub fn set_retained(self, is_retained: bool) {
        assert!(self.is_global());
        // SAFETY: it is a global.
        unsafe { devicertl_set_retained(self.0, is_retained) }
    }

    /// Replaces a direct call with the part of its callee that its constant arguments can reach.
    pub fn inline(self) {
        assert!(self.is_call());
        // SAFETY: it is a call.
        unsafe { devicertl_inline_call(self.0) }
    }

    /// Moves this instruction, which is not a phi, and those after it to a new block.
    pub fn split_block_before(self) -> Block {
        assert!(self.is_instruction());
        // SAFETY: it is an instruction.
        Block(unsafe { devicertl_split_block(self.0) })
    }

    /// Puts this instruction, whose result is unused, in a block that runs only if `condition` holds.
    pub fn run_only_if(self, condition: Value) {
        let (head, own) = (
            self.block().expect("it is an instruction"),
            self.split_block_before(),
        );
        let rest = self
            .next()
            .expect("it is not a terminator")
            .split_block_before();
        Builder::replacing_terminator(head).branch_if(condition, own, rest);
    }

    pub fn remove_parameter_attributes(self) {
        assert!(self.is_argument());
        // SAFETY: it is a parameter.
        unsafe { devicertl_remove_parameter_attributes(self.0) }
    }

    /// Removes the flags, such as `nsw` and `ninf`, that make some of an instruction's results poison.
    pub fn drop_flags(self) {
        assert!(self.is_instruction());
        // SAFETY: it is an instruction.
        unsafe { devicertl_drop_flags(self.0) }
    }

    /// Markers such as `llvm.lifetime.start` and `llvm.assume` do not count.
    pub fn may_write_memory(self) -> bool {
        // SAFETY: it is an instruction.
        self.is_instruction() && unsafe { devicertl_may_write_memory(self.0) }
    }

    /// Moves an `alloca` of constant size to the start of its function.
    pub fn move_to_entry(self) {
        assert!(
            self.source_of(Opcode::LLVMAlloca)
                .is_some_and(Value::is_constant)
        );
        // SAFETY: it is an instruction.
        unsafe { devicertl_move_to_entry(self.0) }
    }

    pub fn move_before(self, position: Value) {
        assert!(self.is_instruction() && position.is_instruction());
        // SAFETY: both are instructions.
        unsafe { devicertl_move_before(self.0, position.0) }
    }

    /// Whether this instruction's source location is in another function, or is missing from a call
    /// that needs one.
    pub fn has_foreign_location(self) -> bool {
        // SAFETY: it is an instruction.
        self.is_instruction() && unsafe { devicertl_has_foreign_location(self.0) }
    }

    /// Puts this instruction's source location in its own function.
    pub fn adopt_location(self) {
        assert!(self.is_instruction());
        // SAFETY: it is an instruction.
        unsafe { devicertl_adopt_location(self.0) }
    }

    /// Marks the loop that this branch closes, as `#pragma unroll` does.
    pub fn request_unrolling(self, factor: u32) {
        assert!(self.is_terminator());
        // SAFETY: it is an instruction.
        unsafe { devicertl_request_unrolling(self.0, factor) }
    }
}

impl Module {
    /// Invalidates the handles of the globals that it removes.
    pub fn remove_dead_globals(self) {
        // SAFETY: the module is live.
        unsafe { devicertl_remove_dead_globals(self.0) }
    }

    /// Reads `bitcode` into this module's context, which owns it until it is linked. Only the link reads
    /// the bodies of its functions.
    pub fn parse_library(self, bitcode: &[u8]) -> Option<Module> {
        let mut library = null_mut();
        // SAFETY: the buffer is a copy, which the new module owns.
        unsafe {
            let buffer = llvm::LLVMCreateMemoryBufferWithMemoryRangeCopy(
                bitcode.as_ptr().cast(),
                bitcode.len(),
                c"devicertl".as_ptr(),
            );
            let has_failed =
                bit_reader::LLVMGetBitcodeModuleInContext2(self.context(), buffer, &mut library)
                    != 0;
            (!has_failed).then_some(Module(library))
        }
    }

    /// Consumes `library`. With `only_needed`, this takes only what the module refers to, and
    /// internalizes all of that which is not protected. LLVM reports any error itself.
    pub fn link(self, library: Module, only_needed: bool) {
        // SAFETY: both modules are live, in one context.
        unsafe { devicertl_link_library(self.0, library.0, only_needed) };
    }

    /// Adds the module's own bitcode to it, as a link with `-lto-embed-bitcode` does.
    pub fn embed_bitcode(self) {
        // SAFETY: the module is live.
        unsafe { devicertl_embed_bitcode(self.0) }
    }
}

/// Where a diagnostic points.
#[derive(Clone, Copy)]
pub struct Location {
    module: Module,
    function: Option<Function>,
    line: LLVMMetadataRef,
}

impl Location {
    pub fn new(module: Module, value: Option<Value>) -> Self {
        let instruction = value.filter(|it| it.is_instruction());
        Self {
            module,
            function: value
                .and_then(Value::enclosing_function)
                .filter(|it| !it.is_declaration()),
            // SAFETY: it is an instruction.
            line: instruction.map_or(null_mut(), |it| unsafe {
                debuginfo::LLVMInstructionGetDebugLoc(it.0)
            }),
        }
    }

    pub fn function(self) -> Option<Function> {
        self.function
    }

    /// Shown under `-Rpass=` or `-Rpass-missed=`. LLVM has no remarks outside functions.
    pub fn emit_remark(self, rewrite: &'static CStr, is_applied: bool, text: &str) {
        if let Some(function) = self.function {
            // SAFETY: the function has a body, and the strings are readable.
            unsafe {
                devicertl_emit_remark(
                    rewrite.as_ptr(),
                    is_applied,
                    function.raw(),
                    self.line,
                    text.as_ptr(),
                    text.len(),
                )
            }
        }
    }

    /// Fails the build.
    pub fn emit_error(self, text: &str) {
        let region = self
            .function
            .filter(|_| self.line.is_null())
            .and_then(|it| find_region_line(it.name()));
        let text = match region {
            Some(line) => &format!("{}:{line}: {text}", self.module.get_source_name()),
            None => text,
        };
        let function = self.function.map_or(null_mut(), Function::raw);
        // SAFETY: the module and the function are live, and the text is readable.
        unsafe {
            devicertl_emit_error(
                self.module.0,
                function,
                self.line,
                text.as_ptr(),
                text.len(),
            )
        }
    }
}

/// Without debug information, a kernel's name still has the line of its `target` construct.
fn find_region_line(name: &str) -> Option<u32> {
    let parts = name.strip_prefix(abi::KERNEL_PREFIX)?.split('_');
    parts
        .filter_map(|part| part.strip_prefix('l')?.parse().ok())
        .next_back()
}
