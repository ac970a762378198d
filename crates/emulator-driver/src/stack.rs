//! The stack that each vendor's driver gives a kernel.

use crate::image::Elf;
use emulator::StackLimit;
use object::{Object, ObjectSection, SymbolIndex};

/// The stack limit of a CUDA context.
pub struct ContextStack(pub StackLimit);

impl ContextStack {
    pub const DEFAULT: Self = Self(StackLimit {
        bytes: 1024,
        origin: "CUDA's default",
    });

    pub fn set_limit(&mut self, bytes: u64) {
        let origin = "set by cuCtxSetLimit";
        self.0 = StackLimit { bytes, origin };
    }

    /// The limit for a launch. A kernel's `stack_bound` raises it for all later launches too.
    pub fn reserve(&mut self, stack_bound: Option<u32>) -> StackLimit {
        if let Some(bytes) = stack_bound.map(u64::from).filter(|&it| it > self.0.bytes) {
            let origin = "the largest bounded stack of the kernels launched so far";
            self.0 = StackLimit { bytes, origin };
        }
        self.0
    }
}

/// The bytes of stack that nvlink found the cubin's `kernel` to need; `None` if it may recurse.
/// nvlink leaves dynamic `alloca`s out.
pub fn read_cubin_bound(cubin: &Elf<'_>, kernel: SymbolIndex) -> Option<u32> {
    const EIFMT_SVAL: u8 = 4;
    const EIATTR_MIN_STACK_SIZE: u8 = 0x12;
    let section = cubin.section_by_name(".nv.info");
    let mut rest = section.and_then(|it| it.data().ok()).unwrap_or_default();
    // A record is a format, an attribute and 16 bits: its value, or the length of what follows.
    while let Some((&[format, attribute, low, high], after)) = rest.split_first_chunk() {
        let length = match format {
            EIFMT_SVAL => u16::from_le_bytes([low, high]).into(),
            _ => 0,
        };
        let payload;
        (payload, rest) = after.split_at(after.len().min(length));
        if let (EIATTR_MIN_STACK_SIZE, &[symbol, bytes]) = (attribute, payload.as_chunks().0)
            && u32::from_le_bytes(symbol) as usize == kernel.0
        {
            return Some(u32::from_le_bytes(bytes)).filter(|&bytes| bytes != u32::MAX);
        }
    }
    Some(0)
}

/// The fixed private segment size in AMD's kernel `descriptor`; `None` if the stack is dynamic.
pub fn read_descriptor_bound(descriptor: &[u8]) -> Option<u32> {
    const USES_DYNAMIC_STACK: u32 = 1 << 11;
    let read_word = |offset: usize| u32::from_le_bytes(descriptor.as_chunks().0[offset / 4]);
    let (private_segment_fixed_size, kernel_code_properties) = (read_word(4), read_word(56));
    (kernel_code_properties & USES_DYNAMIC_STACK == 0).then_some(private_segment_fixed_size)
}
