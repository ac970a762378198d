//! How values are spread over registers, and the values of constants.

use super::llvm::{Type, TypeKind, Value, ValueKind};
use super::{Decoder, Result, Unsupported};
use crate::code::{Op, Query, Reg};
use crate::lanewise::float::Format;
use crate::lanewise::{self, Lanewise, Row};
use std::rc::Rc;

/// The most registers that one value may take.
const MAX_LEAVES: usize = 1 << 14;

/// The part of a value that one register holds.
#[derive(Clone, Copy)]
pub struct Leaf {
    /// Where it lies in memory, in bits from the start of the value.
    pub position: u64,
    pub bits: u32,
}

pub fn format(ty: Type) -> Result<Format> {
    match ty.scalar().kind() {
        TypeKind::LLVMHalfTypeKind => Ok(Format::Half),
        TypeKind::LLVMBFloatTypeKind => Ok(Format::BFloat),
        TypeKind::LLVMFloatTypeKind => Ok(Format::Single),
        TypeKind::LLVMDoubleTypeKind => Ok(Format::Double),
        _ => Err(Unsupported),
    }
}

/// A run of `bits` bits, cut into registers.
pub fn words(bits: u32) -> impl Iterator<Item = Leaf> {
    (0..bits).step_by(64).map(move |start| Leaf {
        position: start.into(),
        bits: (bits - start).min(64),
    })
}

impl Decoder<'_> {
    /// The members of an aggregate or vector, each with its position in bits.
    pub(super) fn members(&self, ty: Type) -> Option<Box<dyn Iterator<Item = (u64, Type)>>> {
        let module = self.module;
        let (count, stride) = match ty.kind() {
            TypeKind::LLVMStructTypeKind => {
                let field = move |index: u32| (module.field_offset(ty, index) * 8, ty.field(index));
                return Some(Box::new((0..ty.field_count()).map(field)));
            }
            TypeKind::LLVMArrayTypeKind => (ty.array_length(), module.size_of(ty.element()) * 8),
            _ => (
                ty.vector_length()?.into(),
                module.bits_of(ty.element()).into(),
            ),
        };
        Some(Box::new(
            (0..count).map(move |index| (index * stride, ty.element())),
        ))
    }

    pub(super) fn leaves(&mut self, ty: Type) -> Result<Rc<[Leaf]>> {
        if let Some(leaves) = self.leaves.get(&ty) {
            return Ok(leaves.clone());
        }
        let mut leaves = Vec::new();
        if let Some(members) = self.members(ty) {
            for (start, member) in members {
                let inner = self.leaves(member)?;
                leaves.extend(inner.iter().map(|leaf| Leaf {
                    position: start + leaf.position,
                    ..*leaf
                }));
                if leaves.len() > MAX_LEAVES {
                    return Err(Unsupported);
                }
            }
        } else if ty.is_sized() {
            leaves.extend(words(self.bits(ty)));
        }
        Ok(self.leaves.entry(ty).or_insert(leaves.into()).clone())
    }

    /// The width of a scalar, or of a vector's element.
    pub(super) fn bits(&self, ty: Type) -> u32 {
        self.module.bits_of(ty.scalar())
    }

    pub(super) fn fresh(&mut self) -> Reg {
        self.frame.registers += 1;
        Reg(self.frame.registers - 1)
    }

    pub(super) fn fresh_value(&mut self, ty: Type) -> Result<Vec<Reg>> {
        Ok(self.leaves(ty)?.iter().map(|_| self.fresh()).collect())
    }

    pub(super) fn constant(&mut self, value: u64) -> Reg {
        let next = Reg(Reg::CONSTANT | self.constants.len() as u32);
        *self.constants.entry(value).or_insert_with(|| {
            self.program
                .constants
                .extend((0..self.part.lanes / 32).map(|_| Row::splat(value)));
            next
        })
    }

    /// The value of a register that is a constant.
    pub(super) fn known(&self, register: Reg) -> Option<u64> {
        let rows = self.part.lanes as usize / 32;
        register
            .is_constant()
            .then(|| self.program.constants[register.index() * rows][0].get())
    }

    /// Applies a function to up to three registers; at once, if they are constants.
    pub(super) fn map(&mut self, function: Lanewise, given: &[Reg]) -> Reg {
        let arguments = std::array::from_fn(|index| given.get(index).copied().unwrap_or(Reg::ZERO));
        if let [Some(a), Some(b), Some(c)] = arguments.map(|argument| self.known(argument)) {
            return self.constant(function.apply([a, b, c]));
        }
        let result = self.fresh();
        self.emit(Op::Map {
            function,
            result,
            arguments,
        });
        result
    }

    pub(super) fn assign(&mut self, result: Reg, value: Reg) {
        self.emit(Op::Map {
            function: lanewise::copy(),
            result,
            arguments: [value, Reg::ZERO, Reg::ZERO],
        });
    }

    pub(super) fn query(&mut self, query: Query) -> Reg {
        let result = self.fresh();
        self.emit(Op::Query { result, query });
        result
    }

    /// Reads the bits of a value as another shape. Bits that the value lacks are zero.
    pub(super) fn repack(&mut self, value: &[Reg], from: &[Leaf], to: &[Leaf]) -> Vec<Reg> {
        let gather = |target: &Leaf| {
            let mut gathered = Reg::ZERO;
            for (&register, source) in value.iter().zip(from) {
                let start = source.position.max(target.position);
                let end = (source.position + u64::from(source.bits))
                    .min(target.position + u64::from(target.bits));
                let length = end.saturating_sub(start) as u32;
                if length == source.bits && start == target.position {
                    gathered = register;
                } else if length > 0 {
                    let (from, to) = (
                        (start - source.position) as u32,
                        (start - target.position) as u32,
                    );
                    gathered = self.map(
                        lanewise::insert_bits(from, length, to),
                        &[gathered, register],
                    );
                }
            }
            gathered
        };
        to.iter().map(gather).collect()
    }

    /// The registers of a value that is a constant or has been decoded.
    pub(super) fn value(&mut self, value: Value) -> Result<Vec<Reg>> {
        if let Some(registers) = self.registers.get(&value) {
            return Ok(registers.clone());
        }
        let count = self.leaves(value.ty())?.len();
        let registers = match value.kind() {
            _ if is_zero(value) || count == 0 => vec![Reg::ZERO; count],
            ValueKind::LLVMGlobalVariableValueKind => {
                vec![self.constant(*self.addresses.get(&value).ok_or(Unsupported)?)]
            }
            ValueKind::LLVMFunctionValueKind => {
                let address = self.function_address(value);
                vec![self.constant(address)]
            }
            ValueKind::LLVMGlobalAliasValueKind => self.value(value.operand(0))?,
            ValueKind::LLVMConstantExprValueKind => self.pure(value)?,
            ValueKind::LLVMArgumentValueKind | ValueKind::LLVMInstructionValueKind => {
                return Err(Unsupported);
            }
            kind => match self.members(value.ty()) {
                Some(members) => {
                    let members = (0..)
                        .zip(members)
                        .map(|(index, _)| self.value(value.element(index)));
                    members.collect::<Result<Vec<_>>>()?.concat()
                }
                None if matches!(
                    kind,
                    ValueKind::LLVMConstantIntValueKind | ValueKind::LLVMConstantFPValueKind
                ) =>
                {
                    (0..count as u32)
                        .map(|word| self.constant(self.module.constant_word(value, word)))
                        .collect()
                }
                None => return Err(Unsupported),
            },
        };
        self.registers.insert(value, registers.clone());
        Ok(registers)
    }

    /// The register of a value that takes one.
    pub(super) fn scalar(&mut self, value: Value) -> Result<Reg> {
        match self.value(value)?[..] {
            [register] => Ok(register),
            _ => Err(Unsupported),
        }
    }

    /// Writes a constant into zeroed memory, leaving the pages of its zero parts untouched.
    pub(super) fn initialise(&mut self, memory: &mut [u8], constant: Value) -> Result<()> {
        match constant.kind() {
            _ if is_zero(constant) => {}
            ValueKind::LLVMConstantDataArrayValueKind => {
                memory.copy_from_slice(&constant.raw_data())
            }
            ValueKind::LLVMConstantArrayValueKind | ValueKind::LLVMConstantStructValueKind => {
                for (index, (position, ty)) in
                    (0..).zip(self.members(constant.ty()).ok_or(Unsupported)?)
                {
                    let member =
                        &mut memory[position as usize / 8..][..self.module.size_of(ty) as usize];
                    self.initialise(member, constant.element(index))?;
                }
            }
            _ => {
                let (value, leaves) = (self.value(constant)?, self.leaves(constant.ty())?);
                let words: Vec<Leaf> = words(memory.len() as u32 * 8).collect();
                for (word, bytes) in self
                    .repack(&value, &leaves, &words)
                    .into_iter()
                    .zip(memory.chunks_mut(8))
                {
                    bytes.copy_from_slice(
                        &self.known(word).ok_or(Unsupported)?.to_le_bytes()[..bytes.len()],
                    );
                }
            }
        }
        Ok(())
    }
}

fn is_zero(value: Value) -> bool {
    matches!(
        value.kind(),
        ValueKind::LLVMConstantAggregateZeroValueKind
            | ValueKind::LLVMConstantPointerNullValueKind
            | ValueKind::LLVMUndefValueValueKind
            | ValueKind::LLVMPoisonValueKind
    )
}
