//! AMD's intrinsics.

use super::intrinsics::axis;
use super::llvm::Value;
use super::values::format;
use super::{Decoder, Result, Unsupported};
use crate::address;
use crate::code::{Exchange, Op, Query, Reg};
use crate::lanewise::{Lanewise, float, vectorised};

/// The message that asks for the constant-rate clock.
const MESSAGE_REALTIME: u64 = 0x83;

impl Decoder<'_> {
    /// Decodes a call to `llvm.amdgcn.<name>`.
    pub(super) fn amdgcn(&mut self, call: Value, name: &str) -> Result<Vec<Reg>> {
        let [a, b, c] = self.leading_arguments(call)?;
        let op = match name {
            "s.barrier" => Op::Barrier {
                id: Reg::ZERO,
                threads: Reg::ZERO,
                aligned: call
                    .call_attribute("llvm.assume")
                    .is_some_and(|text| text.contains("aligned_barrier")),
            },
            "s.sleep" | "s.sleep.var" => Op::Sleep,
            "endpgm" => Op::Exit,
            "s.waitcnt" | "s.nop" | "s.setprio" | "sched.barrier" => return Ok(Vec::new()),
            "wave.barrier" => {
                self.collective(Exchange::Sync, None, Reg::ZERO, Reg::ZERO);
                return Ok(Vec::new());
            }
            "readlane" | "readfirstlane" => {
                let source = if name == "readlane" {
                    b
                } else {
                    let active = self.query(Query::ActiveMask);
                    self.word("cttz", 64, &[active])?
                };
                let values = self.value(call.operand(0))?;
                return Ok(values
                    .into_iter()
                    .map(|value| self.collective(Exchange::Read, None, value, source))
                    .collect());
            }
            "update.dpp" => return self.shift_within_rows(call),
            _ => return Ok(vec![self.amdgcn_value(call, name, [a, b, c])?]),
        };
        self.emit(op);
        Ok(Vec::new())
    }

    /// The one DPP operation that the runtime uses: a left shift in every row, after which a lane
    /// that has no active source keeps its old value.
    fn shift_within_rows(&mut self, call: Value) -> Result<Vec<Reg>> {
        let mut arguments = Vec::new();
        for argument in call.arguments() {
            let [register] = self.value(argument)?[..] else {
                return Err(Unsupported);
            };
            arguments.push(register);
        }
        let options: Vec<_> = arguments[2..].iter().map(|&it| self.known(it)).collect();
        let [Some(control @ 0x101..=0x10f), Some(0xf), Some(0xf), Some(0)] = options[..] else {
            return Err(Unsupported);
        };
        let active = self.query(Query::ActiveMask);
        let source = vectorised!(|lane, _, _, distance| lane + distance);
        let source = self.map_lane(source.with(control % 16), &[]);
        let is_valid = vectorised!(|lane, source, active, _| {
            u64::from(lane / 16 == source / 16) & active >> (source % 64)
        });
        let is_valid = self.map_lane(is_valid, &[source, active]);
        let fetched = self.collective(Exchange::ReadOrZero, None, arguments[1], source);
        let choose = vectorised!(|is_valid, new, old, _| if is_valid != 0 { new } else { old });
        Ok(vec![self.map(choose, &[is_valid, fetched, arguments[0]])])
    }

    fn amdgcn_value(&mut self, call: Value, name: &str, [a, b, c]: [Reg; 3]) -> Result<Reg> {
        Ok(match (name, name.rsplit_once('.')) {
            (_, Some(("workitem.id", name))) => self.query(Query::Thread(axis(name)?)),
            (_, Some(("workgroup.id", name))) => self.query(Query::Team(axis(name)?)),
            ("implicitarg.ptr", _) => self.query(Query::ImplicitArguments),
            ("kernarg.segment.ptr", _) => self.query(Query::Arguments),
            ("dispatch.ptr", _) => self.query(Query::DispatchPacket),
            ("lds.kernel.id", _) => self.query(Query::SharedTableRow),
            ("s.memrealtime" | "s.memtime", _) => self.query(Query::Clock),
            ("s.sendmsg.rtn", _) if self.known(a) == Some(MESSAGE_REALTIME) => {
                self.query(Query::Clock)
            }
            ("wavefrontsize", _) => self.constant(self.part.lanes.into()),
            ("is.shared", _) => self.is_in(address::SHARED, a),
            ("is.private", _) => self.is_in(address::PRIVATE, a),
            ("mbcnt.lo" | "mbcnt.hi", _) => {
                let count = vectorised!(|lane, mask, base, shift| {
                    let below = (mask << shift) & !(!0 << (lane % 64));
                    (base as u32).wrapping_add(below.count_ones()).into()
                });
                self.map_lane(count.with(if name == "mbcnt.lo" { 0 } else { 32 }), &[a, b])
            }
            ("ballot", _) => {
                let ballot = self.collective(Exchange::Ballot, None, a, Reg::ZERO);
                self.resize(&[ballot], self.part.lanes, self.bits(call.ty()))[0]
            }
            ("ds.bpermute", _) => {
                let lane_of_byte = vectorised!(|byte, _, _, last_lane| byte >> 2 & last_lane);
                let source = self.map(lane_of_byte.with((self.part.lanes - 1).into()), &[a]);
                self.collective(Exchange::ReadOrZero, None, b, source)
            }
            ("alignbyte", _) => {
                let align = Lanewise::scalar(|high, low, bytes, _| {
                    (high << 32 | low) >> (bytes % 4 * 8) & 0xffff_ffff
                });
                self.map(align, &[a, b, c])
            }
            ("trig.preop", _) => self.map(float::two_over_pi_segment(), &[a, b]),
            _ => {
                let name = match name {
                    "rcp" | "sqrt" | "exp2" | "fract" | "fmed3" | "frexp.mant" | "frexp.exp" => {
                        name
                    }
                    "rsq" => "rsqrt",
                    "log" => "log2",
                    "class" => "is.fpclass",
                    _ => return Err(Unsupported),
                };
                self.float(name, format(call.operand(0).ty())?, &[a, b, c])?
            }
        })
    }
}
