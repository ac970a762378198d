//! The associative and commutative operations of reductions, in optimized code.

use crate::ir::{AtomicOperation, Builder, FloatPredicate, Opcode, Type, Value};
use std::collections::HashSet;

const INTRINSICS: [&str; 8] = [
    "llvm.smax",
    "llvm.smin",
    "llvm.umax",
    "llvm.umin",
    "llvm.maxnum",
    "llvm.minnum",
    "llvm.maximum",
    "llvm.minimum",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Operation {
    Binary(Opcode),
    Intrinsic(&'static str),
}

impl Operation {
    /// The operation by which `user` combines `accumulator` with another value.
    fn recognize(user: Value, accumulator: Value) -> Option<Self> {
        use Opcode::*;
        let position = user.operands().position(|it| it == accumulator)?;
        let calls = |name: &str| user.calls_intrinsic(&format!("{name}."));
        match user.opcode()? {
            opcode @ (LLVMAdd | LLVMMul | LLVMAnd | LLVMOr | LLVMXor | LLVMFAdd | LLVMFMul) => {
                Some(Self::Binary(opcode))
            }
            LLVMSub if position == 0 => Some(Self::Binary(LLVMAdd)),
            LLVMFSub if position == 0 => Some(Self::Binary(LLVMFAdd)),
            LLVMSelect => Self::recognize_extreme(user),
            _ if position == 2 && (calls("llvm.fmuladd") || calls("llvm.fma")) => {
                Some(Self::Binary(LLVMFAdd))
            }
            _ => INTRINSICS
                .into_iter()
                .find(|name| calls(name))
                .map(Self::Intrinsic),
        }
    }

    /// `a > b ? a : b` and its like.
    fn recognize_extreme(select: Value) -> Option<Self> {
        use FloatPredicate::*;
        let test = select.source_of(Opcode::LLVMSelect)?;
        let is_greater = match test.float_predicate()? {
            LLVMRealOGT | LLVMRealOGE | LLVMRealUGT | LLVMRealUGE => true,
            LLVMRealOLT | LLVMRealOLE | LLVMRealULT | LLVMRealULE => false,
            _ => return None,
        };
        let (compared, [first, second]) = (
            [test.operand(0), test.operand(1)],
            [select.operand(1), select.operand(2)],
        );
        let is_in_order = compared == [first, second];
        let name = if is_greater == is_in_order {
            "llvm.maxnum"
        } else {
            "llvm.minnum"
        };
        (is_in_order || compared == [second, first]).then_some(Self::Intrinsic(name))
    }

    /// The bits of the identity element.
    pub fn get_identity_bits(self, element: Type) -> u64 {
        let get_real = |value: f64| {
            if element.float_bits() == Some(32) {
                (value as f32).to_bits().into()
            } else {
                value.to_bits()
            }
        };
        let all_ones = u64::MAX >> (u64::BITS - element.integer_bits().unwrap_or(u64::BITS));
        match self {
            Self::Binary(Opcode::LLVMMul) => 1,
            Self::Binary(Opcode::LLVMAnd) | Self::Intrinsic("llvm.umin") => all_ones,
            Self::Binary(Opcode::LLVMFAdd) => get_real(-0.0),
            Self::Binary(Opcode::LLVMFMul) => get_real(1.0),
            Self::Binary(_) | Self::Intrinsic("llvm.umax") => 0,
            Self::Intrinsic("llvm.smin") => all_ones >> 1,
            Self::Intrinsic("llvm.smax") => all_ones - (all_ones >> 1),
            Self::Intrinsic("llvm.maxnum" | "llvm.maximum") => get_real(f64::NEG_INFINITY),
            Self::Intrinsic(_) => get_real(f64::INFINITY),
        }
    }

    pub fn get_identity(self, builder: &Builder, element: Type) -> Value {
        builder.decode_bits(
            builder.integer(64, self.get_identity_bits(element)),
            element,
        )
    }

    pub fn build(self, builder: &Builder, left: Value, right: Value) -> Value {
        match self {
            Self::Binary(opcode) => builder.binary(opcode, left, right),
            Self::Intrinsic(name) => {
                builder.call_intrinsic(name, &[left.get_type()], &[left, right])
            }
        }
    }

    pub fn get_atomic(self) -> Option<AtomicOperation> {
        use AtomicOperation::*;
        Some(match self {
            Self::Binary(Opcode::LLVMAdd) => LLVMAtomicRMWBinOpAdd,
            Self::Binary(Opcode::LLVMAnd) => LLVMAtomicRMWBinOpAnd,
            Self::Binary(Opcode::LLVMOr) => LLVMAtomicRMWBinOpOr,
            Self::Binary(Opcode::LLVMXor) => LLVMAtomicRMWBinOpXor,
            Self::Binary(Opcode::LLVMFAdd) => LLVMAtomicRMWBinOpFAdd,
            Self::Intrinsic("llvm.smax") => LLVMAtomicRMWBinOpMax,
            Self::Intrinsic("llvm.smin") => LLVMAtomicRMWBinOpMin,
            Self::Intrinsic("llvm.umax") => LLVMAtomicRMWBinOpUMax,
            Self::Intrinsic("llvm.umin") => LLVMAtomicRMWBinOpUMin,
            _ => return None,
        })
    }
}

/// The instructions that turn a value into that value combined with others by one operation.
pub struct Accumulation {
    pub operation: Operation,
    /// With the start, and with the comparisons of a minimum or maximum.
    pub members: HashSet<Value>,
}

impl Accumulation {
    /// `None` unless `result` is such a combination of `start`, and nothing sees a value before it. Only
    /// users that are `is_consumer` may see the result.
    pub fn recognize(
        start: Value,
        result: Value,
        is_consumer: impl Fn(Value) -> bool,
    ) -> Option<Self> {
        let (mut members, mut pending, mut operations) =
            (HashSet::from([start]), vec![start], Vec::new());
        while let Some(value) = pending.pop() {
            for user in value
                .users()
                .into_iter()
                .filter(|&it| value != result || !is_consumer(it))
            {
                let operation = Operation::recognize(user, value);
                operations.extend(operation);
                let is_test = user.is(Opcode::LLVMFCmp)
                    && user
                        .users()
                        .into_iter()
                        .all(|it| Operation::recognize_extreme(it).is_some());
                let is_merge = user.is(Opcode::LLVMPHI)
                    || (user.is(Opcode::LLVMSelect) && user.operand(0) != value);
                (operation.is_some() || is_test || is_merge).then_some(())?;
                if members.insert(user) && !is_test {
                    pending.push(user);
                }
            }
        }
        // A merge has only the accumulator's values, and an operation has exactly one.
        let is_consistent = |&member: &Value| {
            let values =
                Vec::from_iter(member.operands().skip(member.is(Opcode::LLVMSelect).into()));
            let own_count = values.iter().filter(|it| members.contains(it)).count();
            let is_merge = member.is(Opcode::LLVMPHI)
                || (member.is(Opcode::LLVMSelect)
                    && Operation::recognize_extreme(member).is_none());
            member == start || own_count == if is_merge { values.len() } else { 1 }
        };
        let operation = *operations.first()?;
        let is_valid = start.get_type().is_word()
            && members.contains(&result)
            && members.iter().all(is_consistent);
        (is_valid && operations.iter().all(|&it| it == operation))
            .then_some(Self { operation, members })
    }
}
