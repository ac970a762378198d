//! Calls: to the module's functions, to intrinsics and to the driver.

use super::llvm::{Value, ValueKind};
use super::{Decoder, Result, Unsupported};
use crate::Vendor;
use crate::code::{Access, Call, Op, Reg, Service};

impl Decoder<'_> {
    pub(super) fn call(&mut self, call: Value) -> Result<Vec<Reg>> {
        let callee = call.callee();
        if callee.kind() == ValueKind::LLVMInlineAsmValueKind {
            return self.inline_assembly(call, &callee.assembly());
        }
        if callee.kind() == ValueKind::LLVMFunctionValueKind && callee.is_declaration() {
            let name = callee.name();
            if let Some(intrinsic) = name.strip_prefix("llvm.") {
                return self.intrinsic(call, intrinsic);
            }
            let service = match (self.part.vendor, name.as_str()) {
                (Vendor::Nvptx, "__nvvm_reflect") => return self.intrinsic(call, "nvvm.reflect"),
                (Vendor::Nvptx, "vprintf") => Some(Service::Printf),
                (Vendor::Nvptx, "malloc") => Some(Service::Malloc),
                (Vendor::Nvptx, "free") => Some(Service::Free),
                (Vendor::Nvptx, "__assertfail") => Some(Service::AssertFail),
                _ => None,
            };
            if let Some(service) = service {
                return self.service(call, service);
            }
        }
        let (given, signature) = (call.arguments(), call.callee_type());
        let fixed = signature.parameter_count();
        let mut arguments = Vec::new();
        for &argument in &given[..fixed as usize] {
            arguments.extend(self.value(argument)?);
        }
        if signature.is_variadic() {
            arguments.push(self.pack_variadic(call, fixed)?);
        }
        let (callee, results) = (self.scalar(callee)?, self.fresh_value(call.ty())?);
        self.emit(Op::Call(Box::new(Call {
            callee,
            arguments: arguments.into(),
            results: results.clone().into(),
            frame: 0,
        })));
        Ok(results)
    }

    /// The first register of each of a call's first three arguments.
    pub(super) fn leading_arguments(&mut self, call: Value) -> Result<[Reg; 3]> {
        let mut registers = [Reg::ZERO; 3];
        for (register, argument) in registers.iter_mut().zip(call.arguments()) {
            *register = *self.value(argument)?.first().ok_or(Unsupported)?;
        }
        Ok(registers)
    }

    fn service(&mut self, call: Value, service: Service) -> Result<Vec<Reg>> {
        let (arguments, result) = (self.leading_arguments(call)?, self.fresh());
        self.emit(Op::Service {
            service,
            result,
            arguments,
        });
        Ok(vec![result; self.leaves(call.ty())?.len()])
    }

    /// Stores the arguments from `first` on as the code generator would, and gives their address.
    fn pack_variadic(&mut self, call: Value, first: u32) -> Result<Reg> {
        let (mut slots, mut end) = (Vec::new(), 0u64);
        for (index, argument) in (0..).zip(call.arguments()).skip(first as usize) {
            let pointee = call
                .argument_attribute(index, "byval")
                .or_else(|| call.argument_attribute(index, "byref"));
            let ty = pointee.unwrap_or(argument.ty());
            let offset = end.next_multiple_of(match self.part.vendor {
                Vendor::Nvptx => self.module.alignment_of(ty),
                Vendor::Amdgcn => 4,
            });
            end = offset + self.module.size_of(ty);
            slots.push((offset, argument, pointee));
        }
        let buffer = self.local(end.max(1), 16)?;
        for (offset, argument, pointee) in slots {
            match pointee {
                Some(ty) => {
                    let (offset, pointer) = (self.constant(offset), self.scalar(argument)?);
                    let (to, from) = (
                        self.word("add", 64, &[buffer, offset])?,
                        self.generic_address(pointer, argument.ty()),
                    );
                    self.copy_value(to, from, ty);
                }
                None => self.store(Access::plain(buffer, offset), argument)?,
            }
        }
        Ok(buffer)
    }
}
