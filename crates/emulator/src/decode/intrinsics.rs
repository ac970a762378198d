//! The intrinsics that every target has.

use super::llvm::{Type, TypeKind, Value};
use super::values::format;
use super::{Decoder, Result, Unsupported};
use crate::address;
use crate::code::{Access, Collective, Exchange, Op, Query, Reg};
use crate::lanewise::float::Format;
use crate::lanewise::{Lanewise, vectorised};

/// An intrinsic's name without the types that overloading appends to it.
fn without_types(mut name: &str) -> &str {
    let is_type = |part: &str| {
        let rest = part
            .strip_prefix("bf")
            .or_else(|| part.strip_prefix(['i', 'f', 'p', 'v']));
        let is_digit = |character: char| character.is_ascii_digit();
        rest.is_some_and(|rest| rest.starts_with(is_digit) && rest.ends_with(is_digit))
    };
    while let Some((stem, _)) = name.rsplit_once('.').filter(|(_, last)| is_type(last)) {
        name = stem;
    }
    name
}

impl Decoder<'_> {
    /// Decodes a call to `llvm.<name>`.
    pub(super) fn intrinsic(&mut self, call: Value, name: &str) -> Result<Vec<Reg>> {
        let (name, given) = (without_types(name), call.arguments());
        if let Some(name) = name.strip_prefix("nvvm.") {
            return self.nvvm(call, name);
        }
        if let Some(name) = name.strip_prefix("amdgcn.") {
            return self.amdgcn(call, name);
        }
        if let Some(name) = name.strip_prefix("vector.reduce.") {
            return self.reduce(call, name);
        }
        let op = match name {
            "lifetime.start"
            | "lifetime.end"
            | "donothing"
            | "sideeffect"
            | "va_end"
            | "invariant.start"
            | "invariant.end"
            | "experimental.noalias.scope.decl"
            | "prefetch"
            | "fake.use"
            | "var.annotation" => return Ok(Vec::new()),
            "expect"
            | "expect.with.probability"
            | "launder.invariant.group"
            | "strip.invariant.group"
            | "ptr.annotation"
            | "annotation"
            | "arithmetic.fence"
            | "threadlocal.address" => return self.value(given[0]),
            "is.constant" => return Ok(vec![Reg::ZERO]),
            "objectsize" if given[1].integer() == 0 => {
                return Ok(self.all_ones(self.bits(call.ty())));
            }
            "objectsize" => return Ok(vec![Reg::ZERO]),
            "readcyclecounter" | "readsteadycounter" => return Ok(vec![self.query(Query::Clock)]),
            "stacksave" => {
                let top = self.fresh();
                self.assign(top, Reg::STACK);
                return Ok(vec![self.specific_pointer(top, call.ty())]);
            }
            "stackrestore" => {
                let top = self.address_of(given[0])?;
                self.assign(Reg::STACK, top);
                return Ok(Vec::new());
            }
            "trap" | "debugtrap" | "ubsantrap" => Op::Fail("trap".into()),
            "memcpy" | "memcpy.inline" | "memmove" => Op::Copy {
                to: self.address_of(given[0])?,
                from: self.address_of(given[1])?,
                length: self.scalar(given[2])?,
            },
            "memset" | "memset.inline" => Op::Fill {
                to: self.address_of(given[0])?,
                byte: self.scalar(given[1])?,
                length: self.scalar(given[2])?,
            },
            "va_start" => Op::Store {
                value: self.frame.variadic.ok_or(Unsupported)?,
                at: Access {
                    size: 8,
                    ..Access::plain(self.address_of(given[0])?, 0)
                },
            },
            "va_copy" => Op::Copy {
                to: self.address_of(given[0])?,
                from: self.address_of(given[1])?,
                length: self.constant(8),
            },
            _ => {
                let ty = given.first().ok_or(Unsupported)?.ty();
                if ty.vector_length().is_some() && call.ty().vector_length().is_none() {
                    return Err(Unsupported);
                }
                return self.elementwise(call.ty(), &given, |decoder, arguments| {
                    match format(ty) {
                        Ok(format) => {
                            decoder.float_intrinsic(name, format, call.ty(), &arguments.concat())
                        }
                        Err(Unsupported) => {
                            decoder.integer_intrinsic(name, ty, call.ty(), arguments)
                        }
                    }
                });
            }
        };
        self.emit(op);
        Ok(Vec::new())
    }

    /// The generic address that a pointer holds.
    fn address_of(&mut self, pointer: Value) -> Result<Reg> {
        let register = self.scalar(pointer)?;
        Ok(self.generic_address(register, pointer.ty()))
    }

    fn integer_intrinsic(
        &mut self,
        name: &str,
        ty: Type,
        result: Type,
        arguments: &[&[Reg]],
    ) -> Result<Vec<Reg>> {
        let bits = self.bits(ty);
        if let Some(signed_name) = name.strip_suffix(".with.overflow") {
            let value = self.integer(&signed_name[1..], bits, arguments, bits)?;
            return Ok([
                value,
                self.integer(&format!("{signed_name}.overflow"), bits, arguments, 1)?,
            ]
            .concat());
        }
        if !result.is_sized() || result.kind() == TypeKind::LLVMStructTypeKind {
            return Err(Unsupported);
        }
        let result_bits = self.bits(result);
        match name {
            "ptrmask" => self.integer("and", bits, arguments, bits),
            "convert.from.fp16" => Ok(vec![self.convert_float(
                arguments[0][0],
                Format::Half,
                format(result)?,
            )?]),
            "scmp" | "ucmp" => {
                let mask = self.all_ones(result_bits);
                self.integer(
                    name,
                    bits,
                    &[arguments[0], arguments[1], &mask],
                    result_bits,
                )
            }
            _ => self.integer(name, bits, arguments, result_bits),
        }
    }

    fn float_intrinsic(
        &mut self,
        name: &str,
        format: Format,
        result: Type,
        arguments: &[Reg],
    ) -> Result<Vec<Reg>> {
        match name {
            "frexp" => Ok(vec![
                self.float("frexp.mant", format, arguments)?,
                self.float("frexp.exp", format, arguments)?,
            ]),
            "sincos" => Ok(vec![
                self.float("sin", format, arguments)?,
                self.float("cos", format, arguments)?,
            ]),
            "modf" => {
                let whole = self.float("trunc", format, arguments)?;
                Ok(vec![self.float("modf", format, arguments)?, whole])
            }
            "convert.to.fp16" => Ok(vec![self.convert_float(
                arguments[0],
                format,
                Format::Half,
            )?]),
            "fptosi.sat" | "fptoui.sat" => {
                self.float_to_integer(&name[..6], arguments[0], format, self.bits(result))
            }
            "lround" | "llround" | "lrint" | "llrint" => {
                let rounded = self.float(name.trim_start_matches('l'), format, arguments)?;
                self.float_to_integer("fptosi", rounded, format, self.bits(result))
            }
            _ => Ok(vec![self.float(name, format, arguments)?]),
        }
    }

    fn reduce(&mut self, call: Value, name: &str) -> Result<Vec<Reg>> {
        let name = match name {
            "fmin" => "minnum",
            "fmax" => "maxnum",
            "fminimum" | "fmaximum" => &name[1..],
            _ => name,
        };
        let mut elements = Vec::new();
        for argument in call.arguments() {
            elements.extend(self.elements(argument)?);
        }
        let bits = self.bits(call.ty());
        elements[1..]
            .iter()
            .try_fold(elements[0].clone(), |total, element| {
                match format(call.ty()) {
                    Ok(format) => Ok(vec![self.float(name, format, &[total[0], element[0]])?]),
                    Err(Unsupported) => self.integer(name, bits, &[&total, element], bits),
                }
            })
    }

    /// Has the lanes in `members`, or else the active ones, exchange `value`.
    pub(super) fn collective(
        &mut self,
        exchange: Exchange,
        members: Option<Reg>,
        value: Reg,
        source: Reg,
    ) -> Reg {
        let result = self.fresh();
        self.emit(Op::Collective(Collective {
            exchange,
            members,
            result,
            value,
            source,
        }));
        result
    }

    /// Whether a generic address lies in an aperture.
    pub(super) fn is_in(&mut self, aperture: u64, pointer: Reg) -> Reg {
        let test =
            vectorised!(|pointer, _, _, aperture| (address::aperture(pointer) == aperture).into());
        self.map(test.with(aperture), &[pointer])
    }

    /// Applies a function to the number of the lane and up to two more registers.
    pub(super) fn map_lane(&mut self, function: Lanewise, others: &[Reg]) -> Reg {
        let lane = self.query(Query::Lane);
        self.map(function, &[&[lane], others].concat())
    }
}

/// The number of the axis `x`, `y` or `z`.
pub fn axis(name: &str) -> Result<u8> {
    ["x", "y", "z"]
        .iter()
        .position(|&axis| axis == name)
        .map(|axis| axis as u8)
        .ok_or(Unsupported)
}
