//! Instructions and constant expressions that only compute a value.

use super::llvm::{Opcode, Predicate, Type, TypeKind, Value};
use super::values::{Leaf, format, words};
use super::{Decoder, PRIVATE_SPACE, Result, SHARED_SPACE, Unsupported};
use crate::code::{Op, Reg, WideMap};
use crate::lanewise::float::{self, Format};
use crate::lanewise::integer::{narrow, wide};
use crate::lanewise::{self, vectorised};
use crate::{Vendor, address};

/// What must be added to a pointer of this type to make it a generic address.
pub fn aperture_of(pointer: Type) -> u64 {
    match pointer.scalar().address_space() {
        SHARED_SPACE => address::SHARED,
        PRIVATE_SPACE => address::PRIVATE,
        _ => 0,
    }
}

impl Decoder<'_> {
    pub(super) fn pure(&mut self, value: Value) -> Result<Vec<Reg>> {
        let operands = value.operands();
        match value.opcode() {
            Opcode::LLVMFreeze => self.value(operands[0]),
            Opcode::LLVMBitCast => {
                let (from, to) = (self.leaves(operands[0].ty())?, self.leaves(value.ty())?);
                let bits = self.value(operands[0])?;
                Ok(self.repack(&bits, &from, &to))
            }
            Opcode::LLVMExtractValue => {
                let range = self.member_range(operands[0].ty(), &value.indices())?;
                Ok(self.value(operands[0])?[range].to_vec())
            }
            Opcode::LLVMInsertValue => {
                let range = self.member_range(value.ty(), &value.indices())?;
                let mut aggregate = self.value(operands[0])?;
                aggregate[range].copy_from_slice(&self.value(operands[1])?);
                Ok(aggregate)
            }
            Opcode::LLVMExtractElement => {
                let (elements, index) = (self.elements(operands[0])?, self.scalar(operands[1])?);
                let mut chosen = elements[0].clone();
                for (position, element) in elements.iter().enumerate().skip(1) {
                    chosen = self.select_at(index, position, element, &chosen)?;
                }
                Ok(chosen)
            }
            Opcode::LLVMInsertElement => {
                let (new, index) = (self.value(operands[1])?, self.scalar(operands[2])?);
                let elements = self.elements(operands[0])?.into_iter().enumerate();
                let elements =
                    elements.map(|(position, old)| self.select_at(index, position, &new, &old));
                Ok(elements.collect::<Result<Vec<_>>>()?.concat())
            }
            Opcode::LLVMShuffleVector => {
                let sources = [self.elements(operands[0])?, self.elements(operands[1])?].concat();
                let picks = 0..value.ty().vector_length().ok_or(Unsupported)?;
                Ok(picks
                    .flat_map(|pick| sources[value.shuffle_source(pick).unwrap_or(0)].clone())
                    .collect())
            }
            _ => self.elementwise(value.ty(), &operands, |decoder, arguments| {
                decoder.compute(value, &operands, arguments)
            }),
        }
    }

    /// Which of an aggregate's registers hold the member at `indices`.
    fn member_range(&mut self, mut ty: Type, indices: &[u32]) -> Result<std::ops::Range<usize>> {
        let mut start = 0;
        for &index in indices {
            for (position, (_, member)) in (0..=index).zip(self.members(ty).ok_or(Unsupported)?) {
                start += if position < index {
                    self.leaves(member)?.len()
                } else {
                    0
                };
                ty = member;
            }
        }
        Ok(start..start + self.leaves(ty)?.len())
    }

    /// The registers of each element of a vector. Any other value is one element.
    pub(super) fn elements(&mut self, value: Value) -> Result<Vec<Vec<Reg>>> {
        let registers = self.value(value)?;
        Ok(match value.ty().vector_length() {
            Some(count) => registers
                .chunks(registers.len() / count as usize)
                .map(<[Reg]>::to_vec)
                .collect(),
            None => vec![registers],
        })
    }

    /// Computes each element of a `result` from the matching elements of the operands.
    pub(super) fn elementwise(
        &mut self,
        result: Type,
        operands: &[Value],
        mut compute: impl FnMut(&mut Self, &[&[Reg]]) -> Result<Vec<Reg>>,
    ) -> Result<Vec<Reg>> {
        let Some(count) = result.vector_length() else {
            let values = operands
                .iter()
                .map(|&operand| self.value(operand))
                .collect::<Result<Vec<_>>>()?;
            return compute(self, &values.iter().map(Vec::as_slice).collect::<Vec<_>>());
        };
        let operands = operands
            .iter()
            .map(|&operand| self.elements(operand))
            .collect::<Result<Vec<_>>>()?;
        let mut registers = Vec::new();
        for index in 0..count as usize {
            let arguments: Vec<&[Reg]> = operands
                .iter()
                .map(|elements| &elements[index % elements.len()][..])
                .collect();
            registers.extend(compute(self, &arguments)?);
        }
        Ok(registers)
    }

    fn compute(
        &mut self,
        value: Value,
        operands: &[Value],
        arguments: &[&[Reg]],
    ) -> Result<Vec<Reg>> {
        let (from, to) = (
            operands.first().ok_or(Unsupported)?.ty().scalar(),
            value.ty().scalar(),
        );
        let first = arguments[0];
        let integer = match value.opcode() {
            Opcode::LLVMAdd => "add",
            Opcode::LLVMSub => "sub",
            Opcode::LLVMMul => "mul",
            Opcode::LLVMUDiv => "udiv",
            Opcode::LLVMSDiv => "sdiv",
            Opcode::LLVMURem => "urem",
            Opcode::LLVMSRem => "srem",
            Opcode::LLVMShl => "shl",
            Opcode::LLVMLShr => "lshr",
            Opcode::LLVMAShr => "ashr",
            Opcode::LLVMAnd => "and",
            Opcode::LLVMOr => "or",
            Opcode::LLVMXor => "xor",
            Opcode::LLVMICmp => return self.compare(value.predicate(), from, arguments),
            Opcode::LLVMSelect => return Ok(self.select(first[0], arguments[1], arguments[2])),
            Opcode::LLVMGetElementPtr => {
                return Ok(vec![self.element_pointer(value, operands, arguments)?]);
            }
            Opcode::LLVMAddrSpaceCast => return Ok(vec![self.cast_pointer(first[0], from, to)]),
            Opcode::LLVMPtrToInt | Opcode::LLVMPtrToAddr
                if aperture_of(from) == address::PRIVATE =>
            {
                let offset = self.replace_thread(first[0], Reg::ZERO);
                return Ok(self.resize(&[offset], self.bits(from), self.bits(to)));
            }
            Opcode::LLVMIntToPtr
                if aperture_of(to) == address::PRIVATE && !first[0].is_constant() =>
            {
                let offset = self.resize(first, self.bits(from), self.bits(to))[0];
                return Ok(vec![self.replace_thread(offset, Reg::STACK)]);
            }
            Opcode::LLVMTrunc
            | Opcode::LLVMZExt
            | Opcode::LLVMPtrToInt
            | Opcode::LLVMPtrToAddr
            | Opcode::LLVMIntToPtr => {
                return Ok(self.resize(first, self.bits(from), self.bits(to)));
            }
            Opcode::LLVMSExt => return self.sign_extend(first, self.bits(from), self.bits(to)),
            Opcode::LLVMFPToUI => {
                return self.float_to_integer("fptoui", first[0], format(from)?, self.bits(to));
            }
            Opcode::LLVMFPToSI => {
                return self.float_to_integer("fptosi", first[0], format(from)?, self.bits(to));
            }
            _ => return Ok(vec![self.compute_float(value, from, arguments)?]),
        };
        self.integer(integer, self.bits(from), arguments, self.bits(to))
    }

    fn compute_float(&mut self, value: Value, from: Type, arguments: &[&[Reg]]) -> Result<Reg> {
        let mut scalars = arguments.concat();
        let name = match value.opcode() {
            Opcode::LLVMFNeg => "fneg",
            Opcode::LLVMFAdd => "fadd",
            Opcode::LLVMFSub => "fsub",
            Opcode::LLVMFMul => "fmul",
            Opcode::LLVMFDiv => "fdiv",
            Opcode::LLVMFRem => "frem",
            Opcode::LLVMFCmp => {
                scalars.push(self.constant(value.float_predicate() as u64));
                "fcmp"
            }
            Opcode::LLVMFPExt | Opcode::LLVMFPTrunc => {
                return self.convert_float(scalars[0], format(from)?, format(value.ty())?);
            }
            Opcode::LLVMUIToFP => {
                return self.integer_to_float(
                    "uitofp",
                    &scalars,
                    self.bits(from),
                    format(value.ty())?,
                );
            }
            Opcode::LLVMSIToFP => {
                return self.integer_to_float(
                    "sitofp",
                    &scalars,
                    self.bits(from),
                    format(value.ty())?,
                );
            }
            _ => return Err(Unsupported),
        };
        self.float(name, format(from)?, &scalars)
    }

    /// The integer operation `name` at a width of `bits`, with a result of `result_bits`.
    pub(super) fn integer(
        &mut self,
        name: &str,
        bits: u32,
        arguments: &[&[Reg]],
        result_bits: u32,
    ) -> Result<Vec<Reg>> {
        if bits.max(result_bits) <= 64 {
            return Ok(vec![self.word(name, bits, &arguments.concat())?]);
        }
        let function = wide::named(name)
            .filter(|_| bits.max(result_bits) <= 128)
            .ok_or(Unsupported)?;
        let half = |argument: usize, half: usize| {
            *arguments
                .get(argument)
                .and_then(|halves| halves.get(half))
                .unwrap_or(&Reg::ZERO)
        };
        let arguments = std::array::from_fn(|argument| [half(argument, 0), half(argument, 1)]);
        let result = [self.fresh(), self.fresh()];
        self.emit(Op::WideMap(Box::new(WideMap {
            function,
            bits: bits.into(),
            result,
            arguments,
        })));
        Ok(result[..words(result_bits).count()].to_vec())
    }

    /// The integer operation `name` on values of one register each.
    pub(super) fn word(&mut self, name: &str, bits: u32, arguments: &[Reg]) -> Result<Reg> {
        let function = narrow::named(name).ok_or(Unsupported)?;
        Ok(self.map(function.with(bits.into()), arguments))
    }

    pub(super) fn float(&mut self, name: &str, format: Format, arguments: &[Reg]) -> Result<Reg> {
        let function = float::named(name, format).ok_or(Unsupported)?;
        Ok(self.map(function, arguments))
    }

    fn compare(
        &mut self,
        predicate: Predicate,
        ty: Type,
        arguments: &[&[Reg]],
    ) -> Result<Vec<Reg>> {
        let (name, left) = match predicate {
            Predicate::LLVMIntEQ => ("eq", 0),
            Predicate::LLVMIntNE => ("ne", 0),
            Predicate::LLVMIntULT => ("ult", 0),
            Predicate::LLVMIntULE => ("ule", 0),
            Predicate::LLVMIntSLT => ("slt", 0),
            Predicate::LLVMIntSLE => ("sle", 0),
            Predicate::LLVMIntUGT => ("ult", 1),
            Predicate::LLVMIntUGE => ("ule", 1),
            Predicate::LLVMIntSGT => ("slt", 1),
            Predicate::LLVMIntSGE => ("sle", 1),
        };
        self.integer(
            name,
            self.bits(ty),
            &[arguments[left], arguments[1 - left]],
            1,
        )
    }

    fn select(&mut self, condition: Reg, yes: &[Reg], no: &[Reg]) -> Vec<Reg> {
        match self.known(condition) {
            Some(0) => no.to_vec(),
            Some(_) => yes.to_vec(),
            None => yes
                .iter()
                .zip(no)
                .map(|(&yes, &no)| self.map(lanewise::select(), &[condition, yes, no]))
                .collect(),
        }
    }

    fn select_at(
        &mut self,
        index: Reg,
        position: usize,
        yes: &[Reg],
        no: &[Reg],
    ) -> Result<Vec<Reg>> {
        let position = self.constant(position as u64);
        let matches = self.word("eq", 64, &[index, position])?;
        Ok(self.select(matches, yes, no))
    }

    /// Truncates or zero-extends.
    pub(super) fn resize(&mut self, value: &[Reg], from: u32, to: u32) -> Vec<Reg> {
        let [from, to] = [from, to].map(|bits| words(bits).collect::<Vec<Leaf>>());
        self.repack(value, &from, &to)
    }

    pub(super) fn all_ones(&mut self, bits: u32) -> Vec<Reg> {
        words(bits)
            .map(|word| self.constant(narrow::keep(!0, word.bits.into())))
            .collect()
    }

    pub(super) fn sign_extend(&mut self, value: &[Reg], from: u32, to: u32) -> Result<Vec<Reg>> {
        let mask = self.all_ones(to);
        self.integer("sext", from, &[value, &mask], to)
    }

    pub(super) fn convert_float(&mut self, value: Reg, from: Format, to: Format) -> Result<Reg> {
        let double = if from == Format::Double {
            value
        } else {
            self.float("widen", from, &[value])?
        };
        if to == Format::Double {
            Ok(double)
        } else {
            self.float("narrow", to, &[double])
        }
    }

    /// Rounds toward zero and saturates, as both GPUs do.
    pub(super) fn float_to_integer(
        &mut self,
        name: &str,
        value: Reg,
        from: Format,
        bits: u32,
    ) -> Result<Vec<Reg>> {
        let double = self.convert_float(value, from, Format::Double)?;
        self.integer(name, bits, &[&[double]], bits)
    }

    fn integer_to_float(
        &mut self,
        name: &str,
        value: &[Reg],
        bits: u32,
        to: Format,
    ) -> Result<Reg> {
        if to == Format::Single {
            return Ok(self.integer(&format!("{name}.f32"), bits, &[value], 32)?[0]);
        }
        let double = self.integer(&format!("{name}.f64"), bits, &[value], 64)?[0];
        self.convert_float(double, Format::Double, to)
    }

    fn element_pointer(
        &mut self,
        value: Value,
        operands: &[Value],
        arguments: &[&[Reg]],
    ) -> Result<Reg> {
        let (mut ty, mut offset, mut scaled) = (value.indexed_type(), 0u64, Vec::new());
        for (level, (operand, index)) in operands.iter().zip(arguments).skip(1).enumerate() {
            let (bits, known) = (self.bits(operand.ty()).min(64), self.known(index[0]));
            if level > 0 && ty.kind() == TypeKind::LLVMStructTypeKind {
                let field = known.ok_or(Unsupported)? as u32;
                offset = offset.wrapping_add(self.module.field_offset(ty, field));
                ty = ty.field(field);
                continue;
            }
            ty = if level > 0 { ty.element() } else { ty };
            let step = lanewise::element_address(self.module.size_of(ty), bits);
            match known {
                Some(index) => offset = step.apply([offset, index, 0]),
                None => scaled.push((step, index[0])),
            }
        }
        let (mut pointer, mut offset, bits) = (
            arguments[0][0],
            self.constant(offset),
            self.bits(value.ty()),
        );
        if scaled.is_empty() {
            return if offset == Reg::ZERO {
                Ok(pointer)
            } else {
                self.word("add", bits, &[pointer, offset])
            };
        }
        for (step, index) in scaled {
            pointer = self.map(
                step,
                &[pointer, index, std::mem::replace(&mut offset, Reg::ZERO)],
            );
        }
        Ok(self.resize(&[pointer], 64, bits)[0])
    }

    /// The private `pointer` with the thread number of `source`. On a GPU, a private pointer's
    /// integer value is only its stack offset, so conversions remove and restore that number.
    fn replace_thread(&mut self, pointer: Reg, source: Reg) -> Reg {
        let replace = vectorised!(|pointer, source, _, thread_mask| match pointer {
            0xffff_ffff => pointer, // AMD's null
            _ => pointer & !thread_mask | source & thread_mask,
        });
        let thread_mask = u32::MAX << address::OFFSET_BITS;
        self.map(replace.with(thread_mask.into()), &[pointer, source])
    }

    fn cast_pointer(&mut self, pointer: Reg, from: Type, to: Type) -> Reg {
        // Address 0 is valid in these spaces, so AMD casts a generic null to all ones and back.
        let keeps_null = self.part.vendor == Vendor::Amdgcn;
        match (aperture_of(from), aperture_of(to)) {
            (0, 0) => pointer,
            (aperture, 0) if keeps_null => {
                let widen = vectorised!(|pointer, _, _, aperture| if pointer == 0xffff_ffff {
                    0
                } else {
                    pointer | aperture
                });
                self.map(widen.with(aperture), &[pointer])
            }
            (_, 0) => self.generic_address(pointer, from),
            _ if keeps_null => self.map(
                vectorised!(|pointer, _, _, _| if pointer == 0 {
                    0xffff_ffff
                } else {
                    pointer & 0xffff_ffff
                }),
                &[pointer],
            ),
            _ => self.specific_pointer(pointer, to),
        }
    }

    /// The generic address of a pointer that is not null.
    pub(super) fn generic_address(&mut self, pointer: Reg, ty: Type) -> Reg {
        match aperture_of(ty) {
            0 => pointer,
            aperture => self.map(
                vectorised!(|pointer, _, _, aperture| pointer.wrapping_add(aperture))
                    .with(aperture),
                &[pointer],
            ),
        }
    }

    /// The pointer of type `ty` to a generic address that is not null.
    pub(super) fn specific_pointer(&mut self, address: Reg, ty: Type) -> Reg {
        if aperture_of(ty) == 0 {
            address
        } else {
            self.resize(&[address], 64, 32)[0]
        }
    }
}
