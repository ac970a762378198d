//! Loads, stores, atomics, fences and stack allocation.

use super::arithmetic::aperture_of;
use super::llvm::{Opcode, Ordering, Type, Update, Value};
use super::speculation::may_be_speculative;
use super::values::{Leaf, format};
use super::{Decoder, Result, Unsupported};
use crate::code::{Access, Atomic, Op, Order, Reg, Scope};
use crate::lanewise::{float, integer::narrow};
use crate::{Vendor, address};

impl Access {
    /// A plain access to a generic address, which counts no transaction. Its size is yet to be set.
    pub fn plain(pointer: Reg, offset: u64) -> Self {
        Self {
            pointer,
            offset,
            size: 0,
            alignment: 1,
            span: 0,
            order: Order::Plain,
            scope: Scope::Thread,
            is_speculative: false,
        }
    }

    fn piece(self, piece: Leaf) -> Self {
        let start = piece.position / 8;
        Self {
            offset: self.offset + start,
            size: (piece.bits / 8) as u8,
            alignment: if start == 0 { self.alignment } else { 1 },
            span: if start == 0 { self.span } else { 0 },
            ..self
        }
    }
}

/// The accesses of 1, 2, 4 or 8 bytes that cover the leaves of a value.
fn pieces(leaves: &[Leaf]) -> Vec<Leaf> {
    let (mut pieces, mut covered) = (Vec::new(), 0);
    for leaf in leaves {
        let end = (leaf.position + u64::from(leaf.bits)).next_multiple_of(8);
        covered = covered.max(leaf.position / 8 * 8);
        while covered < end {
            let bits = 1 << (end - covered).min(64).ilog2();
            pieces.push(Leaf {
                position: covered,
                bits,
            });
            covered += u64::from(bits);
        }
    }
    pieces
}

impl Decoder<'_> {
    pub(super) fn memory_instruction(&mut self, instruction: Value) -> Result<Vec<Reg>> {
        let operands = instruction.operands();
        match instruction.opcode() {
            Opcode::LLVMAlloca => Ok(vec![self.alloca(instruction)?]),
            Opcode::LLVMLoad => {
                let at = self.access(instruction, operands[0], instruction.ty())?;
                let is_speculative = may_be_speculative(instruction);
                self.load(
                    Access {
                        is_speculative,
                        ..at
                    },
                    instruction.ty(),
                )
            }
            Opcode::LLVMStore => {
                let at = self.access(instruction, operands[1], operands[0].ty())?;
                self.store(at, operands[0]).map(|()| Vec::new())
            }
            Opcode::LLVMFence => {
                let (order, scope) = self.synchronisation(instruction)?;
                self.emit(Op::Fence { order, scope });
                Ok(Vec::new())
            }
            _ => self.atomic(instruction, &operands),
        }
    }

    fn access(&mut self, instruction: Value, pointer: Value, ty: Type) -> Result<Access> {
        let (order, scope) = self.synchronisation(instruction)?;
        // AMD's stack needs no more than 4, and its variadic calls claim more than they keep.
        let is_amd_stack =
            self.part.vendor == Vendor::Amdgcn && aperture_of(pointer.ty()) == address::PRIVATE;
        let widest = if is_amd_stack { 4 } else { 16 };
        Ok(Access {
            alignment: instruction.alignment().min(widest) as u8,
            span: self.module.size_of(ty).min(u16::MAX.into()) as u16,
            order,
            scope,
            ..Access::plain(self.scalar(pointer)?, aperture_of(pointer.ty()))
        })
    }

    fn synchronisation(&self, instruction: Value) -> Result<(Order, Scope)> {
        let exchanges = instruction.opcode() == Opcode::LLVMAtomicCmpXchg;
        let order = match if exchanges {
            instruction.success_ordering()
        } else {
            instruction.ordering()
        } {
            Ordering::LLVMAtomicOrderingNotAtomic if instruction.is_volatile() => {
                return Ok((Order::Volatile, Scope::Device));
            }
            Ordering::LLVMAtomicOrderingNotAtomic => return Ok((Order::Plain, Scope::Thread)),
            Ordering::LLVMAtomicOrderingUnordered | Ordering::LLVMAtomicOrderingMonotonic => {
                Order::Relaxed
            }
            Ordering::LLVMAtomicOrderingAcquire => Order::Acquire,
            Ordering::LLVMAtomicOrderingRelease => Order::Release,
            Ordering::LLVMAtomicOrderingAcquireRelease
            | Ordering::LLVMAtomicOrderingSequentiallyConsistent => Order::AcquireRelease,
        };
        const SCOPES: [(&str, Scope); 12] = [
            ("", Scope::Device),
            ("agent", Scope::Device),
            ("device", Scope::Device),
            ("workgroup", Scope::Team),
            ("block", Scope::Team),
            ("cluster", Scope::Team),
            ("wavefront", Scope::Warp),
            ("singlethread", Scope::Thread),
            ("one-as", Scope::Device),
            ("agent-one-as", Scope::Device),
            ("workgroup-one-as", Scope::Team),
            ("wavefront-one-as", Scope::Warp),
        ];
        let named = SCOPES
            .iter()
            .find(|(name, _)| self.module.scope_id(name) == instruction.scope_id());
        Ok((order, named.ok_or(Unsupported)?.1))
    }

    pub(super) fn load(&mut self, at: Access, ty: Type) -> Result<Vec<Reg>> {
        let leaves = self.leaves(ty)?;
        let pieces = pieces(&leaves);
        let load = |&piece: &Leaf| {
            let result = self.fresh();
            self.emit(Op::Load {
                result,
                at: at.piece(piece),
            });
            result
        };
        let loaded: Vec<Reg> = pieces.iter().map(load).collect();
        Ok(self.repack(&loaded, &pieces, &leaves))
    }

    pub(super) fn store(&mut self, at: Access, value: Value) -> Result<()> {
        let (leaves, registers) = (self.leaves(value.ty())?, self.value(value)?);
        let pieces = pieces(&leaves);
        for (value, piece) in self
            .repack(&registers, &leaves, &pieces)
            .into_iter()
            .zip(pieces)
        {
            self.emit(Op::Store {
                value,
                at: at.piece(piece),
            });
        }
        Ok(())
    }

    fn atomic(&mut self, instruction: Value, operands: &[Value]) -> Result<Vec<Reg>> {
        let ty = operands[1].ty();
        let (first, bits) = (self.scalar(operands[1])?, self.bits(ty));
        let at = self
            .access(instruction, operands[0], ty)?
            .piece(Leaf { position: 0, bits });
        let conditional = instruction.opcode() == Opcode::LLVMAtomicCmpXchg;
        let name = if conditional {
            "cmpxchg"
        } else {
            update_name(instruction.update())
        };
        let update = match narrow::named(name) {
            Some(update) => update.with(bits.into()),
            None => float::named(name, format(ty)?).ok_or(Unsupported)?,
        };
        let second = if conditional {
            self.scalar(operands[2])?
        } else {
            Reg::ZERO
        };
        let old = self.fresh();
        self.emit(Op::Atomic(Box::new(Atomic {
            old,
            at,
            update,
            operands: [first, second],
            conditional,
            uses_old: name != "xchg" || instruction.users().next().is_some(),
        })));
        Ok(if conditional {
            vec![old, self.word("eq", bits, &[old, first])?]
        } else {
            vec![old]
        })
    }

    fn alloca(&mut self, instruction: Value) -> Result<Reg> {
        let (size, count) = (
            self.module.size_of(instruction.allocated_type()),
            self.scalar(instruction.operand(0))?,
        );
        let address = match self.known(count) {
            Some(count) if self.frame.in_entry_block => {
                self.local(size.saturating_mul(count), instruction.alignment())?
            }
            _ => {
                let size = self.constant(size);
                let (size, result) = (self.word("mul", 64, &[size, count])?, self.fresh());
                self.emit(Op::Alloca {
                    result,
                    size,
                    alignment: instruction.alignment() as u32,
                    is_dynamic: !count.is_constant(),
                });
                result
            }
        };
        Ok(self.specific_pointer(address, instruction.ty()))
    }

    /// The generic address of new space among the function's fixed locals.
    pub(super) fn local(&mut self, size: u64, alignment: u64) -> Result<Reg> {
        let offset = self.frame.locals_size.next_multiple_of(alignment);
        self.frame.locals_size = offset.checked_add(size).ok_or(Unsupported)?;
        self.frame.locals_alignment = self.frame.locals_alignment.max(alignment);
        let offset = self.constant(offset);
        self.word("add", 64, &[self.frame.locals, offset])
    }

    /// Copies a value of type `ty` between generic addresses.
    pub(super) fn copy_value(&mut self, to: Reg, from: Reg, ty: Type) {
        let length = self.constant(self.module.size_of(ty));
        self.emit(Op::Copy { to, from, length });
    }
}

fn update_name(update: Update) -> &'static str {
    match update {
        Update::LLVMAtomicRMWBinOpXchg => "xchg",
        Update::LLVMAtomicRMWBinOpAdd => "add",
        Update::LLVMAtomicRMWBinOpSub => "sub",
        Update::LLVMAtomicRMWBinOpAnd => "and",
        Update::LLVMAtomicRMWBinOpNand => "nand",
        Update::LLVMAtomicRMWBinOpOr => "or",
        Update::LLVMAtomicRMWBinOpXor => "xor",
        Update::LLVMAtomicRMWBinOpMax => "smax",
        Update::LLVMAtomicRMWBinOpMin => "smin",
        Update::LLVMAtomicRMWBinOpUMax => "umax",
        Update::LLVMAtomicRMWBinOpUMin => "umin",
        Update::LLVMAtomicRMWBinOpFAdd => "fadd",
        Update::LLVMAtomicRMWBinOpFSub => "fsub",
        Update::LLVMAtomicRMWBinOpFMax => "maxnum",
        Update::LLVMAtomicRMWBinOpFMin => "minnum",
        Update::LLVMAtomicRMWBinOpUIncWrap => "uinc.wrap",
        Update::LLVMAtomicRMWBinOpUDecWrap => "udec.wrap",
        Update::LLVMAtomicRMWBinOpUSubCond => "usub.cond",
        Update::LLVMAtomicRMWBinOpUSubSat => "usub.sat",
        Update::LLVMAtomicRMWBinOpFMaximum => "maximum",
        Update::LLVMAtomicRMWBinOpFMinimum => "minimum",
    }
}
