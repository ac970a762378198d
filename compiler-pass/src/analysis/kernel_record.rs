//! The device variable that describes a kernel to the host library.

use crate::ir::{Function, Opcode, Value};
use abi::layout::KernelRecord;

#[derive(Clone, Copy)]
pub struct RecordVariable(pub Value);

impl RecordVariable {
    pub const WORD_COUNT: usize = size_of::<KernelRecord>() / size_of::<u64>();

    pub fn get_name(kernel_name: &str) -> String {
        format!("{kernel_name}{}", KernelRecord::SUFFIX)
    }

    pub fn find(kernel: Function) -> Option<Self> {
        kernel
            .module()
            .find_variable(&Self::get_name(kernel.name()))
            .map(Self)
    }

    fn get_initializer(self) -> Value {
        self.0.initializer().expect("the pass has defined it")
    }

    pub fn get(self) -> KernelRecord {
        let members = self.get_initializer().members();
        let words: [u64; Self::WORD_COUNT] =
            std::array::from_fn(|index| members[index].as_integer().unwrap_or(0) as u64);
        // SAFETY: a record is integers, and both GPUs have the host's byte order.
        unsafe { std::mem::transmute(words) }
    }

    /// Part of a plan.
    pub fn update(self, change: impl FnOnce(&mut KernelRecord)) {
        let mut record = self.get();
        change(&mut record);
        // SAFETY: a record has no padding.
        let words: [u64; Self::WORD_COUNT] = unsafe { std::mem::transmute(record) };
        let word_type = self.0.module().integer_type(64);
        self.0.set_initializer(
            self.get_initializer()
                .get_type()
                .aggregate(&words.map(|it| word_type.constant(it))),
        );
    }
}

/// A bit for each of the first 64 parameters that the kernel uses only as an address, in instructions
/// that are all `is_allowed`.
pub fn find_parameters(kernel: Function, is_allowed: impl Fn(Value) -> bool) -> u64 {
    let qualifies = |parameter: Value| {
        let mut addresses = vec![parameter];
        let mut is_accessed = false;
        while let Some(address) = addresses.pop() {
            for user in address.users() {
                if user.get_base() == Some(address) {
                    addresses.push(user);
                } else if !user.calls_intrinsic("llvm.assume") {
                    let is_stored = user.source_of(Opcode::LLVMStore) == Some(address);
                    if is_stored || !is_allowed(user) {
                        return false;
                    }
                    is_accessed = true;
                }
            }
        }
        is_accessed
    };
    let parameters = kernel
        .parameters()
        .into_iter()
        .take(u64::BITS as usize)
        .enumerate();
    parameters
        .filter(|&(_, it)| qualifies(it))
        .map(|(position, _)| 1 << position)
        .sum()
}
