//! NVIDIA's intrinsics.

use super::intrinsics::axis;
use super::llvm::Value;
use super::values::format;
use super::{Decoder, Result, Unsupported};
use crate::code::{Exchange, Op, Order, Query, Reg, Scope};
use crate::lanewise::float::Format;
use crate::lanewise::integer::narrow::signed;
use crate::lanewise::rounded::{self, Round};
use crate::lanewise::{Lanewise, vectorised};
use crate::{address, memory};

/// The suffixes of a floating-point instruction, such as `rz.ftz`.
#[derive(Clone, Copy)]
pub struct Modifiers {
    round: Round,
    flushes: bool,
    saturates: bool,
}

impl Modifiers {
    pub fn parse(suffixes: &str) -> Result<Self> {
        let mut modifiers = Self {
            round: Round::NearestTiesToEven,
            flushes: false,
            saturates: false,
        };
        for suffix in suffixes.split('.') {
            match suffix {
                "rz" => modifiers.round = Round::TowardZero,
                "rm" => modifiers.round = Round::TowardNegative,
                "rp" => modifiers.round = Round::TowardPositive,
                "ftz" => modifiers.flushes = true,
                "sat" => modifiers.saturates = true,
                "" | "rn" | "approx" | "full" | "f" | "d" | "f32" | "f64" => {}
                _ => return Err(Unsupported),
            }
        }
        Ok(modifiers)
    }
}

impl Decoder<'_> {
    /// Decodes a call to `llvm.nvvm.<name>`.
    pub(super) fn nvvm(&mut self, call: Value, name: &str) -> Result<Vec<Reg>> {
        let [a, b, c] = self.leading_arguments(call)?;
        if let Some(mode) = name.strip_prefix("shfl.sync.") {
            return self.shuffle(call, mode, [a, b, c]);
        }
        let fence = |scope: Scope| Op::Fence {
            order: Order::AcquireRelease,
            scope,
        };
        let op = match name {
            "barrier.cta.sync.all" | "barrier.cta.sync.count" => Op::Barrier {
                id: a,
                threads: b,
                aligned: false,
            },
            "barrier.cta.sync.aligned.all" | "barrier.cta.sync.aligned.count" => Op::Barrier {
                id: a,
                threads: b,
                aligned: true,
            },
            "membar.cta" => fence(Scope::Team),
            "membar.gl" | "membar.sys" => fence(Scope::Device),
            "nanosleep" => Op::Sleep,
            "exit" => Op::Exit,
            "bar.warp.sync" => {
                self.collective(Exchange::Sync, Some(a), Reg::ZERO, Reg::ZERO);
                return Ok(Vec::new());
            }
            _ => return Ok(vec![self.nvvm_value(call, name, [a, b, c])?]),
        };
        self.emit(op);
        Ok(Vec::new())
    }

    fn nvvm_value(&mut self, call: Value, name: &str, [a, b, c]: [Reg; 3]) -> Result<Reg> {
        if let Some(name) = name.strip_prefix("read.ptx.sreg.") {
            return self.special_register(name);
        }
        let integer = |function: fn(u64, u64, u64, u64) -> u64| {
            Lanewise::scalar(function).with(self.bits(call.ty()).into())
        };
        Ok(match name {
            "activemask" => self.query(Query::ActiveMask),
            "vote.ballot.sync" => self.collective(Exchange::Ballot, Some(a), b, Reg::ZERO),
            "vote.any.sync" | "vote.all.sync" | "vote.uni.sync" => {
                let against = self.word("eq", 1, &[b, Reg::ZERO])?;
                let [ayes, noes] = [b, against]
                    .map(|vote| self.collective(Exchange::Ballot, Some(a), vote, Reg::ZERO));
                let outcome = Lanewise::scalar(match name {
                    "vote.any.sync" => |ayes, _, _, _| (ayes != 0).into(),
                    "vote.all.sync" => |_, noes, _, _| (noes == 0).into(),
                    _ => |ayes, noes, _, _| (ayes == 0 || noes == 0).into(),
                });
                self.map(outcome, &[ayes, noes])
            }
            "match.any.sync" => self.collective(Exchange::Match, Some(a), b, Reg::ZERO),
            "isspacep.shared" => self.is_in(address::SHARED, a),
            "isspacep.local" => self.is_in(address::PRIVATE, a),
            "isspacep.global" => self.map(
                Lanewise::scalar(|pointer, _, _, _| (pointer < address::SHARED).into()),
                &[a],
            ),
            "reflect" => self.reflect(a)?,
            "lohi.i2d" => self.map(vectorised!(|low, high, _, _| high << 32 | low), &[a, b]),
            "d2i.lo" => self.resize(&[a], 64, 32)[0],
            "d2i.hi" => self.map(vectorised!(|bits, _, _, _| bits >> 32), &[a]),
            "mulhi.ui" | "mulhi.ull" => self.map(
                integer(|a, b, _, n| ((u128::from(a) * u128::from(b)) >> n) as u64),
                &[a, b],
            ),
            "mulhi.i" | "mulhi.ll" => {
                let high = integer(|a, b, _, n| {
                    let product = i128::from(signed(a, n)) * i128::from(signed(b, n));
                    (product >> n) as u64 & (!0 >> (64 - n))
                });
                self.map(high, &[a, b])
            }
            "sad.ui" => self.map(
                integer(|a, b, c, _| (a.abs_diff(b) + c) & 0xffff_ffff),
                &[a, b, c],
            ),
            "sad.i" => self.map(
                integer(|a, b, c, n| (signed(a, n).abs_diff(signed(b, n)) + c) & 0xffff_ffff),
                &[a, b, c],
            ),
            "prmt" => self.map(
                integer(|low, high, selectors, _| permute_bytes(high << 32 | low, selectors)),
                &[a, b, c],
            ),
            _ => {
                let (operation, suffixes) = name.split_once('.').unwrap_or((name, ""));
                let modifiers = Modifiers::parse(suffixes)?;
                match operation.split_once('2') {
                    Some((from, to)) if !to.is_empty() => {
                        self.conversion(call, from, to, modifiers, a)?
                    }
                    _ => self.ptx_float(operation, modifiers, format(call.ty())?, &[a, b, c])?,
                }
            }
        })
    }

    pub(super) fn special_register(&mut self, name: &str) -> Result<Reg> {
        let query = match name.split_once('.').unwrap_or((name, "")) {
            ("tid", name) => Query::Thread(axis(name)?),
            ("ntid", name) => Query::Threads(axis(name)?),
            ("ctaid", name) => Query::Team(axis(name)?),
            ("nctaid", name) => Query::Teams(axis(name)?),
            ("laneid", _) => Query::Lane,
            ("warpid", _) => Query::Warp,
            ("smid", _) => Query::Unit,
            ("clock64" | "globaltimer", "") => Query::Clock,
            ("dynamic_smem_size", _) => Query::DynamicSharedSize,
            // Launches never overlap here.
            ("gridid", _) => Query::Launch,
            ("warpsize", _) => return Ok(self.constant(self.part.lanes.into())),
            ("nsmid", _) => return Ok(self.constant(self.part.units.into())),
            ("nwarpid", _) => return Ok(self.constant(self.part.warps_per_unit.into())),
            ("clock", _) | ("globaltimer", "lo") => {
                let clock = self.query(Query::Clock);
                return Ok(self.resize(&[clock], 64, 32)[0]);
            }
            ("lanemask", relation) => {
                let mask = match relation {
                    "eq" => vectorised!(|lane, _, _, _| 1 << (lane % 32)),
                    "lt" => vectorised!(|lane, _, _, _| (1 << (lane % 32)) - 1),
                    "le" => vectorised!(|lane, _, _, _| (2 << (lane % 32)) - 1),
                    "ge" => vectorised!(|lane, _, _, _| (1 << 32) - (1 << (lane % 32))),
                    "gt" => vectorised!(|lane, _, _, _| (1 << 32) - (2 << (lane % 32))),
                    _ => return Err(Unsupported),
                };
                return Ok(self.map_lane(mask, &[]));
            }
            _ => return Err(Unsupported),
        };
        Ok(self.query(query))
    }

    /// `shfl.sync`, which gives a lane its own value if the source is outside its segment.
    fn shuffle(
        &mut self,
        call: Value,
        mode: &str,
        [members, value, operand]: [Reg; 3],
    ) -> Result<Vec<Reg>> {
        const OUTSIDE: u64 = 32;
        let mode = ["idx", "up", "down", "bfly"]
            .iter()
            .position(|&known| known == mode)
            .ok_or(Unsupported)?;
        let find = vectorised!(|lane, operand, bounds, mode| {
            let (lane, operand, segment) = (
                lane as i32 & 31,
                operand as i32 & 31,
                (bounds >> 8) as i32 & 31,
            );
            let limit = lane & segment | bounds as i32 & 31 & !segment;
            let source = match mode {
                0 => lane & segment | operand & !segment,
                1 => lane - operand,
                2 => lane + operand,
                _ => lane ^ operand,
            };
            let inside = if mode == 1 {
                source >= limit
            } else {
                source <= limit
            };
            if inside {
                source as u64
            } else {
                lane as u64 | OUTSIDE
            }
        });
        let bounds = self.scalar(call.operand(3))?;
        let source = self.map_lane(find.with(mode as u64), &[operand, bounds]);
        let mut results = vec![self.collective(Exchange::Read, Some(members), value, source)];
        if self.leaves(call.ty())?.len() == 2 {
            let outside = self.constant(OUTSIDE);
            results.push(self.word("ult", 32, &[source, outside])?);
        }
        Ok(results)
    }

    /// The code generator's answer to a question about the target.
    fn reflect(&mut self, question: Reg) -> Result<Reg> {
        let address = self.known(question).ok_or(Unsupported)?;
        let region = memory::find(address).ok_or(Unsupported)?;
        // SAFETY: the region is a variable of the module being decoded, and holds these bytes.
        let text = unsafe {
            std::slice::from_raw_parts(address as *const u8, region.bytes_from(address) as usize)
        };
        let answer = if text.starts_with(b"__CUDA_ARCH\0") {
            self.part.compute_capability() * 10
        } else {
            0
        };
        Ok(self.constant(answer.into()))
    }

    /// A floating-point instruction, by its name in PTX or NVVM.
    pub(super) fn ptx_float(
        &mut self,
        operation: &str,
        modifiers: Modifiers,
        format: Format,
        arguments: &[Reg],
    ) -> Result<Reg> {
        let name = match operation {
            "add" => "fadd",
            "sub" => "fsub",
            "mul" => "fmul",
            "div" => "fdiv",
            "fmin" => "minnum",
            "fmax" => "maxnum",
            "ex2" => "exp2",
            "lg2" => "log2",
            // The code generator selects the instruction that rounds ties to even.
            "round" => "rint",
            _ => operation,
        };
        let arguments = arguments
            .iter()
            .map(|&argument| self.flushed(argument, modifiers, format));
        let arguments = arguments.collect::<Result<Vec<Reg>>>()?;
        let mut result = match modifiers.round {
            Round::NearestTiesToEven => self.float(name, format, &arguments)?,
            round => self.map(
                rounded::named(name, format, round).ok_or(Unsupported)?,
                &arguments,
            ),
        };
        if modifiers.saturates {
            result = self.float("saturate", format, &[result])?;
        }
        self.flushed(result, modifiers, format)
    }

    fn flushed(&mut self, value: Reg, modifiers: Modifiers, format: Format) -> Result<Reg> {
        if modifiers.flushes {
            self.float("flush", format, &[value])
        } else {
            Ok(value)
        }
    }

    /// A conversion named like `d2ull`: from a double to an unsigned long long.
    fn conversion(
        &mut self,
        call: Value,
        from: &str,
        to: &str,
        modifiers: Modifiers,
        value: Reg,
    ) -> Result<Reg> {
        let (source, result) = (call.operand(0).ty(), call.ty());
        let rounded =
            |name: &str| rounded::named(name, format(result)?, modifiers.round).ok_or(Unsupported);
        match (from, to) {
            ("f", "h") => self.convert_float(value, Format::Single, Format::Half),
            ("d", "f") => {
                let single = self.map(rounded("narrow")?, &[value]);
                self.flushed(single, modifiers, Format::Single)
            }
            ("i" | "ui" | "ll" | "ull", "f" | "d") => {
                let bits = self.constant(self.bits(source).into());
                Ok(self.map(
                    rounded(if from.starts_with('u') {
                        "uitofp"
                    } else {
                        "sitofp"
                    })?,
                    &[value, bits],
                ))
            }
            ("f" | "d", "i" | "ui" | "ll" | "ull") => {
                let to_whole = match modifiers.round {
                    Round::TowardZero => "trunc",
                    Round::TowardNegative => "floor",
                    Round::TowardPositive => "ceil",
                    Round::NearestTiesToEven | Round::NearestTiesToAway => "rint",
                };
                let value = self.flushed(value, modifiers, format(source)?)?;
                let whole = self.float(to_whole, format(source)?, &[value])?;
                let name = if to.starts_with('u') {
                    "fptoui"
                } else {
                    "fptosi"
                };
                Ok(self.float_to_integer(name, whole, format(source)?, self.bits(result))?[0])
            }
            _ => Err(Unsupported),
        }
    }
}

/// Picks four bytes. The top bit of a selector asks for the byte's sign instead.
fn permute_bytes(bytes: u64, selectors: u64) -> u64 {
    let pick = |index: usize| {
        let selector = selectors >> (4 * index);
        let byte = bytes.to_le_bytes()[selector as usize & 7];
        if selector & 8 == 0 {
            byte
        } else {
            (byte as i8 >> 7) as u8
        }
    };
    u32::from_le_bytes(std::array::from_fn(pick)).into()
}
