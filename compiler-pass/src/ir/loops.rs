//! LLVM's analyses and utilities for loops, through `loops.cpp`.

use super::{Block, Value};
use llvm_sys::prelude::{LLVMBasicBlockRef, LLVMValueRef};
use std::ffi::c_void;
use std::ptr::NonNull;

unsafe extern "C" {
    fn devicertl_analyze_loop(latch: LLVMBasicBlockRef) -> Option<NonNull<c_void>>;
    fn devicertl_dispose_loop(analyzed: NonNull<c_void>);
    fn devicertl_get_loop_block(analyzed: NonNull<c_void>, index: usize) -> LLVMBasicBlockRef;
    fn devicertl_get_last_index(analyzed: NonNull<c_void>) -> Option<Expression>;
    fn devicertl_get_max_trip_count(analyzed: NonNull<c_void>) -> u64;
    fn devicertl_get_progression(
        analyzed: NonNull<c_void>,
        value: LLVMValueRef,
        ignores_overflow: bool,
        parts: &mut [Option<Expression>; 2],
    );
    fn devicertl_subtract(
        analyzed: NonNull<c_void>,
        left: Expression,
        right: Expression,
    ) -> Option<Expression>;
    fn devicertl_get_constant(expression: Expression) -> LLVMValueRef;
    fn devicertl_canonicalize_loop(analyzed: NonNull<c_void>) -> LLVMBasicBlockRef;
    fn devicertl_expand(analyzed: NonNull<c_void>, expression: Expression) -> LLVMValueRef;
    fn devicertl_clone_blocks(blocks: *mut LLVMBasicBlockRef, count: usize);
    fn devicertl_has_loop_hint(branch: LLVMValueRef, name: *const u8, length: usize) -> bool;
    fn devicertl_remove_loop_hints(branch: LLVMValueRef, prefix: *const u8, length: usize);
}

/// A value that can be computed before its [`Loop`]. It is valid for as long as that is.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Expression(NonNull<c_void>);

impl Expression {
    pub fn as_integer(self) -> Option<i64> {
        // SAFETY: the loop that owns it is live.
        Value::wrap(unsafe { devicertl_get_constant(self) })?.as_integer()
    }
}

/// `start + index * step`, where `index` counts the iterations from 0.
#[derive(Clone, Copy)]
pub struct Progression {
    pub start: Expression,
    pub step: Expression,
}

/// A loop that one edge enters, and whose only exit is at its one latch. Any change of the function's
/// control flow but [`Loop::canonicalize`] ends its use.
pub struct Loop(NonNull<c_void>);

impl Drop for Loop {
    fn drop(&mut self) {
        // SAFETY: nothing else owns the analyses.
        unsafe { devicertl_dispose_loop(self.0) }
    }
}

impl Loop {
    pub fn analyze(latch: Block) -> Option<Self> {
        // SAFETY: the block is live.
        unsafe { devicertl_analyze_loop(latch.0) }.map(Self)
    }

    /// The header comes first.
    pub fn get_blocks(&self) -> Vec<Block> {
        // SAFETY: the analyses are live, and any index may be asked for.
        (0..)
            .map_while(|index| Block::wrap(unsafe { devicertl_get_loop_block(self.0, index) }))
            .collect()
    }

    /// One less than the trip count of a loop that is known to end.
    pub fn get_last_index(&self) -> Option<Expression> {
        // SAFETY: the analyses are live.
        unsafe { devicertl_get_last_index(self.0) }
    }

    pub fn get_max_trip_count(&self) -> Option<u64> {
        // SAFETY: the analyses are live.
        Some(unsafe { devicertl_get_max_trip_count(self.0) }).filter(|&it| it != 0)
    }

    /// With `ignores_overflow`, the result is only an estimate.
    pub fn get_progression(&self, value: Value, ignores_overflow: bool) -> Option<Progression> {
        let mut parts = [None; 2];
        // SAFETY: the analyses and the value are live.
        unsafe { devicertl_get_progression(self.0, value.0, ignores_overflow, &mut parts) };
        Some(Progression {
            start: parts[0]?,
            step: parts[1]?,
        })
    }

    /// `None` for addresses in different objects.
    pub fn subtract(&self, left: Expression, right: Expression) -> Option<Expression> {
        // SAFETY: the analyses are live, and own both.
        unsafe { devicertl_subtract(self.0, left, right) }
    }

    /// Gives the loop a preheader, which it returns, and an exit block of its own. Later code then has the
    /// loop's values only through phis there.
    pub fn canonicalize(&self) -> Block {
        // SAFETY: the analyses are live.
        Block(unsafe { devicertl_canonicalize_loop(self.0) })
    }

    /// Computes `expression` in the preheader of a canonicalized loop.
    pub fn expand(&self, expression: Expression) -> Value {
        // SAFETY: the analyses are live, and have found that it can be computed there.
        Value(unsafe { devicertl_expand(self.0, expression) })
    }
}

impl Block {
    /// Copies that refer to each other as the `blocks` do, in the same order.
    pub fn clone_all(blocks: &[Block]) -> Vec<Block> {
        let mut blocks = Vec::from_iter(blocks.iter().map(|it| it.0));
        // SAFETY: the blocks are live, and their function owns the copies.
        unsafe { devicertl_clone_blocks(blocks.as_mut_ptr(), blocks.len()) };
        blocks.into_iter().map(Block).collect()
    }
}

impl Value {
    /// Whether this branch closes a loop that has the hint `name`, and not with the value false.
    pub fn has_loop_hint(self, name: &str) -> bool {
        // SAFETY: it is an instruction, and the name is readable.
        self.is_terminator()
            && unsafe { devicertl_has_loop_hint(self.0, name.as_ptr(), name.len()) }
    }

    pub fn remove_loop_hints(self, prefix: &str) {
        assert!(self.is_terminator());
        // SAFETY: it is an instruction, and the prefix is readable.
        unsafe { devicertl_remove_loop_hints(self.0, prefix.as_ptr(), prefix.len()) }
    }
}
