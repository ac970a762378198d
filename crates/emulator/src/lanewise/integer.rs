//! Integer operations by LLVM's names, written once for up to 64 and up to 128 bits.
//!
//! The constant of each is the width. Results that LLVM leaves undefined are arbitrary but fixed.

macro_rules! integer_operations {
    ($unsigned:ty, $signed:ty, $function:ty, $common:ident, $rare:expr) => {
        const BITS: u64 = <$unsigned>::BITS as u64;

        /// The low `n` bits.
        #[inline(always)]
        pub fn keep(value: $unsigned, n: u64) -> $unsigned {
            value & <$unsigned>::MAX.wrapping_shr((BITS - n) as u32)
        }

        /// The signed value of `n` bits.
        #[inline(always)]
        pub fn signed(value: $unsigned, n: u64) -> $signed {
            let sign = <$unsigned>::wrapping_shl(1, n as u32 - 1);
            (value ^ sign).wrapping_sub(sign) as $signed
        }

        fn saturate(value: $signed, n: u64) -> $unsigned {
            let max = <$signed>::MAX >> (BITS - n);
            keep(value.clamp(!max, max) as $unsigned, n)
        }

        fn overflows(value: Option<$signed>, n: u64) -> $unsigned {
            value
                .is_none_or(|value| signed(keep(value as $unsigned, n), n) != value)
                .into()
        }

        /// The high half of `high:low` shifted left, by up to `n` bits.
        fn funnel(high: $unsigned, low: $unsigned, shift: u64, n: u64) -> $unsigned {
            keep(
                high.unbounded_shl(shift as u32) | low.unbounded_shr((n - shift) as u32),
                n,
            )
        }

        fn double(bits: $unsigned) -> f64 {
            f64::from_bits(bits as u64)
        }

        pub fn named(name: &str) -> Option<$function> {
            Some(match name {
                "add" => $common!(|a, b, _, n| keep(a.wrapping_add(b), n)),
                "sub" => $common!(|a, b, _, n| keep(a.wrapping_sub(b), n)),
                "mul" => $common!(|a, b, _, n| keep(a.wrapping_mul(b), n)),
                "and" => $common!(|a, b, _, _| a & b),
                "or" => $common!(|a, b, _, _| a | b),
                "xor" => $common!(|a, b, _, _| a ^ b),
                "shl" => $common!(|a, b, _, n| keep(a << (b as u64 % BITS), n)),
                "lshr" => $common!(|a, b, _, _| a >> (b as u64 % BITS)),
                "ashr" => {
                    $common!(|a, b, _, n| keep((signed(a, n) >> (b as u64 % BITS)) as $unsigned, n))
                }
                // The second operand is the mask of the result.
                "sext" => $common!(|a, b, _, n| signed(a, n) as $unsigned & b),
                "eq" => $common!(|a, b, _, _| (a == b).into()),
                "ne" => $common!(|a, b, _, _| (a != b).into()),
                "ult" => $common!(|a, b, _, _| (a < b).into()),
                "ule" => $common!(|a, b, _, _| (a <= b).into()),
                "slt" => $common!(|a, b, _, n| (signed(a, n) < signed(b, n)).into()),
                "sle" => $common!(|a, b, _, n| (signed(a, n) <= signed(b, n)).into()),
                "umin" => $common!(|a, b, _, _| a.min(b)),
                "umax" => $common!(|a, b, _, _| a.max(b)),
                "smin" => $common!(|a, b, _, n| if signed(a, n) < signed(b, n) { a } else { b }),
                "smax" => $common!(|a, b, _, n| if signed(a, n) > signed(b, n) { a } else { b }),
                "abs" => $common!(|a, _, _, n| keep(signed(a, n).unsigned_abs(), n)),
                "usub.sat" => $common!(|a, b, _, _| a.saturating_sub(b)),
                "ctpop" => $common!(|a, _, _, _| a.count_ones().into()),
                "uitofp.f32" => $common!(|a, _, _, _| (a as f32).to_bits().into()),
                "uitofp.f64" => $common!(|a, _, _, _| (a as f64).to_bits().into()),
                "sitofp.f32" => $common!(|a, _, _, n| (signed(a, n) as f32).to_bits().into()),
                "sitofp.f64" => $common!(|a, _, _, n| (signed(a, n) as f64).to_bits().into()),
                _ => $rare(rare(name)?),
            })
        }

        fn rare(name: &str) -> Option<fn($unsigned, $unsigned, $unsigned, u64) -> $unsigned> {
            Some(match name {
                "udiv" => |a, b, _, n| keep(a.checked_div(b).unwrap_or(!0), n),
                "urem" => |a, b, _, _| a.checked_rem(b).unwrap_or(a),
                "sdiv" => |a, b, _, n| {
                    keep(
                        signed(a, n).checked_div(signed(b, n)).unwrap_or(-1) as $unsigned,
                        n,
                    )
                },
                "srem" => |a, b, _, n| {
                    keep(
                        signed(a, n).checked_rem(signed(b, n)).unwrap_or(0) as $unsigned,
                        n,
                    )
                },
                "fptoui" => |a, _, _, n| (double(a) as $unsigned).min(keep(!0, n)),
                "fptosi" => |a, _, _, n| saturate(double(a) as $signed, n),
                "ctlz" => |a, _, _, n| (u64::from(a.leading_zeros()) - (BITS - n)).into(),
                "cttz" => |a, _, _, n| u64::from(a.trailing_zeros()).min(n).into(),
                "bswap" => |a, _, _, n| a.swap_bytes() >> (BITS - n),
                "bitreverse" => |a, _, _, n| a.reverse_bits() >> (BITS - n),
                "fshl" => |a, b, c, n| funnel(a, b, (c % <$unsigned>::from(n)) as u64, n),
                "fshr" => |a, b, c, n| funnel(a, b, n - (c % <$unsigned>::from(n)) as u64, n),
                "uadd.sat" => |a, b, _, n| a.saturating_add(b).min(keep(!0, n)),
                "sadd.sat" => |a, b, _, n| saturate(signed(a, n).saturating_add(signed(b, n)), n),
                "ssub.sat" => |a, b, _, n| saturate(signed(a, n).saturating_sub(signed(b, n)), n),
                "uadd.overflow" => |a, b, _, n| (keep(a.wrapping_add(b), n) < a).into(),
                "usub.overflow" => |a, b, _, _| (a < b).into(),
                "umul.overflow" => {
                    |a, b, _, n| a.checked_mul(b).is_none_or(|all| all > keep(!0, n)).into()
                }
                "sadd.overflow" => {
                    |a, b, _, n| overflows(signed(a, n).checked_add(signed(b, n)), n)
                }
                "ssub.overflow" => {
                    |a, b, _, n| overflows(signed(a, n).checked_sub(signed(b, n)), n)
                }
                "smul.overflow" => {
                    |a, b, _, n| overflows(signed(a, n).checked_mul(signed(b, n)), n)
                }
                // The third operand is the mask of the result.
                "ucmp" => |a, b, c, _| a.cmp(&b) as $signed as $unsigned & c,
                "scmp" => |a, b, c, n| signed(a, n).cmp(&signed(b, n)) as $signed as $unsigned & c,
                // Updates that only atomics make.
                "xchg" => |_, b, _, _| b,
                "cmpxchg" => |a, b, c, _| if a == b { c } else { a },
                "nand" => |a, b, _, n| keep(!(a & b), n),
                "uinc.wrap" => |a, b, _, _| if a >= b { 0 } else { a + 1 },
                "udec.wrap" => |a, b, _, _| if a == 0 || a > b { b } else { a - 1 },
                "usub.cond" => |a, b, _, _| a.checked_sub(b).unwrap_or(a),
                _ => return None,
            })
        }
    };
}

#[allow(
    clippy::unnecessary_cast,
    clippy::useless_conversion,
    reason = "needed at 128 bits"
)]
pub mod narrow {
    use crate::lanewise::{Lanewise, vectorised};
    integer_operations!(u64, i64, Lanewise, vectorised, Lanewise::scalar);
}

pub mod wide {
    use crate::lanewise::Wide;
    macro_rules! plain {
        ($function:expr) => {
            $function
        };
    }
    integer_operations!(u128, i128, Wide, plain, std::convert::identity);
}
