//! Floating-point operations by LLVM's names, rounding to nearest, written once for every format.

use super::rounded::{self, Round};
use super::{Lanewise, vectorised};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Half,
    BFloat,
    Single,
    Double,
}

impl Format {
    pub const ALL: [Self; 4] = [Self::Half, Self::BFloat, Self::Single, Self::Double];

    pub fn bits(self) -> u32 {
        match self {
            Self::Half | Self::BFloat => 16,
            Self::Single => 32,
            Self::Double => 64,
        }
    }

    /// The bits of positive infinity, which are also the mask of the exponent.
    fn infinity(self) -> u64 {
        match self {
            Self::Half => 0x7c00,
            Self::BFloat => 0x7f80,
            Self::Single => f32::INFINITY.to_bits().into(),
            Self::Double => f64::INFINITY.to_bits(),
        }
    }

    pub fn sign(self) -> u64 {
        1 << (self.bits() - 1)
    }

    /// The bits of `value` in this format.
    pub fn encode(self, value: f64) -> u64 {
        rounded::convert(
            value.to_bits(),
            Self::Double,
            self,
            Round::NearestTiesToEven,
        )
    }
}

/// Expects `get` and `put` in scope, which turn bits into a `$float` and back.
macro_rules! float_operations {
    ($float:ty, $common:ident) => {
        fn exponent(value: $float) -> i32 {
            if value.is_finite() {
                libm::frexp(value.into()).1
            } else {
                0
            }
        }

        /// Picks by a total order, unless an operand is not a number.
        fn propagating(a: $float, b: $float, pick: std::cmp::Ordering) -> $float {
            match (a.is_nan() || b.is_nan(), a.total_cmp(&b) == pick) {
                (true, _) => <$float>::NAN,
                (false, true) => a,
                (false, false) => b,
            }
        }

        pub fn named(name: &str) -> Option<Lanewise> {
            Some(match name {
                "fadd" => $common!(|a, b, _, f| put(get(a, f) + get(b, f), f)),
                "fsub" => $common!(|a, b, _, f| put(get(a, f) - get(b, f), f)),
                "fmul" => $common!(|a, b, _, f| put(get(a, f) * get(b, f), f)),
                "fdiv" => $common!(|a, b, _, f| put(get(a, f) / get(b, f), f)),
                "fma" | "fmuladd" => {
                    $common!(|a, b, c, f| put(get(a, f).mul_add(get(b, f), get(c, f)), f))
                }
                "sqrt" => $common!(|a, _, _, f| put(get(a, f).sqrt(), f)),
                "minnum" | "minimumnum" => $common!(|a, b, _, f| put(get(a, f).min(get(b, f)), f)),
                "maxnum" | "maximumnum" => $common!(|a, b, _, f| put(get(a, f).max(get(b, f)), f)),
                "floor" => $common!(|a, _, _, f| put(get(a, f).floor(), f)),
                "rint" | "nearbyint" | "roundeven" => {
                    $common!(|a, _, _, f| put(get(a, f).round_ties_even(), f))
                }
                "widen" => $common!(|a, _, _, f| f64::from(get(a, f)).to_bits()),
                "narrow" => $common!(|a, _, _, f| put(f64::from_bits(a) as $float, f)),
                // The third operand is the predicate: a bit each for equal, greater, less and unordered.
                "fcmp" => $common!(|a, b, predicate, f| {
                    let (a, b) = (get(a, f), get(b, f));
                    let unordered = u64::from(a.is_nan() | b.is_nan());
                    let outcome = u64::from(a == b)
                        | u64::from(a > b) << 1
                        | u64::from(a < b) << 2
                        | unordered << 3;
                    (outcome & predicate != 0).into()
                }),
                _ => Lanewise::scalar(match name {
                    "frem" => |a, b, _, f| put(get(a, f) % get(b, f), f),
                    "minimum" => |a, b, _, f| {
                        put(
                            propagating(get(a, f), get(b, f), std::cmp::Ordering::Less),
                            f,
                        )
                    },
                    "maximum" => |a, b, _, f| {
                        put(
                            propagating(get(a, f), get(b, f), std::cmp::Ordering::Greater),
                            f,
                        )
                    },
                    "ceil" => |a, _, _, f| put(get(a, f).ceil(), f),
                    "modf" => |a, _, _, f| put(libm::modf(get(a, f).into()).0 as $float, f),
                    "trunc" => |a, _, _, f| put(get(a, f).trunc(), f),
                    "round" => |a, _, _, f| put(get(a, f).round(), f),
                    "canonicalize" => |a, _, _, _| a,
                    "sin" => |a, _, _, f| put(get(a, f).sin(), f),
                    "cos" => |a, _, _, f| put(get(a, f).cos(), f),
                    "tanh" => |a, _, _, f| put(get(a, f).tanh(), f),
                    "exp" => |a, _, _, f| put(get(a, f).exp(), f),
                    "exp2" => |a, _, _, f| put(get(a, f).exp2(), f),
                    "exp10" => |a, _, _, f| put(<$float>::powf(10.0, get(a, f)), f),
                    "log" => |a, _, _, f| put(get(a, f).ln(), f),
                    "log2" => |a, _, _, f| put(get(a, f).log2(), f),
                    "log10" => |a, _, _, f| put(get(a, f).log10(), f),
                    "pow" => |a, b, _, f| put(get(a, f).powf(get(b, f)), f),
                    "powi" => |a, b, _, f| put(get(a, f).powi(b as i32), f),
                    "ldexp" => {
                        |a, b, _, f| put(libm::scalbn(get(a, f).into(), b as i32) as $float, f)
                    }
                    "frexp.mant" => |a, _, _, f| put(libm::frexp(get(a, f).into()).0 as $float, f),
                    "frexp.exp" => |a, _, _, f| (exponent(get(a, f)) as u32).into(),
                    "rcp" => |a, _, _, f| put(get(a, f).recip(), f),
                    "rsqrt" => |a, _, _, f| put(f64::from(get(a, f)).sqrt().recip() as $float, f),
                    "fract" => |a, _, _, f| {
                        put(
                            (get(a, f) - get(a, f).floor()).min(<$float>::next_down(1.0)),
                            f,
                        )
                    },
                    "saturate" => |a, _, _, f| {
                        put(
                            if get(a, f) > 0.0 {
                                get(a, f).min(1.0)
                            } else {
                                0.0
                            },
                            f,
                        )
                    },
                    "fmed3" => |a, b, c, f| {
                        let (a, b, c) = (get(a, f), get(b, f), get(c, f));
                        put(a.min(b).max(a.max(b).min(c)), f)
                    },
                    _ => return None,
                }),
            })
        }
    };
}

mod single {
    use super::{Lanewise, vectorised};

    #[inline(always)]
    fn get(bits: u64, _format: u64) -> f32 {
        f32::from_bits(bits as u32)
    }

    #[inline(always)]
    fn put(value: f32, _format: u64) -> u64 {
        value.to_bits().into()
    }

    float_operations!(f32, vectorised);
}

#[allow(
    clippy::unnecessary_cast,
    clippy::useless_conversion,
    reason = "needed for singles"
)]
mod double {
    use super::{Lanewise, vectorised};

    #[inline(always)]
    fn get(bits: u64, _format: u64) -> f64 {
        f64::from_bits(bits)
    }

    #[inline(always)]
    fn put(value: f64, _format: u64) -> u64 {
        value.to_bits()
    }

    float_operations!(f64, vectorised);
}

/// The 16-bit formats, computed as doubles: those have bits enough to round twice.
#[allow(
    clippy::unnecessary_cast,
    clippy::useless_conversion,
    reason = "needed for singles"
)]
mod short {
    use super::{Format, Lanewise, Round, rounded};

    fn get(bits: u64, format: u64) -> f64 {
        let from = Format::ALL[format as usize];
        f64::from_bits(rounded::convert(
            bits,
            from,
            Format::Double,
            Round::NearestTiesToEven,
        ))
    }

    fn put(value: f64, format: u64) -> u64 {
        Format::ALL[format as usize].encode(value)
    }

    macro_rules! scalar {
        ($function:expr) => {
            Lanewise::scalar($function)
        };
    }
    float_operations!(f64, scalar);
}

pub fn named(name: &str, format: Format) -> Option<Lanewise> {
    let function = match (name, format) {
        ("fneg", _) => vectorised!(|a, _, _, sign| a ^ sign).with(format.sign()),
        ("fabs", _) => vectorised!(|a, _, _, sign| a & !sign).with(format.sign()),
        ("copysign", _) => vectorised!(|a, b, _, sign| a & !sign | b & sign).with(format.sign()),
        ("flush", _) => vectorised!(|a, _, _, exponent| if a & exponent == 0 {
            a & !(exponent | (exponent - 1))
        } else {
            a
        })
        .with(format.infinity()),
        ("is.fpclass", _) => {
            Lanewise::scalar(|a, classes, _, f| classes >> class(a, Format::ALL[f as usize]) & 1)
                .with(format as u64)
        }
        (_, Format::Single) => single::named(name)?,
        (_, Format::Double) => double::named(name)?,
        (_, Format::Half | Format::BFloat) => short::named(name)?.with(format as u64),
    };
    Some(function)
}

/// The bit that `llvm.is.fpclass` gives to a value's class.
fn class(bits: u64, format: Format) -> u32 {
    let (magnitude, infinity) = (bits & !format.sign(), format.infinity());
    let smallest_normal = 1 << infinity.trailing_zeros();
    if magnitude > infinity {
        return (magnitude & smallest_normal >> 1 != 0).into();
    }
    let rank = [1, smallest_normal, infinity]
        .iter()
        .filter(|&&bound| magnitude >= bound)
        .count() as u32;
    if bits == magnitude {
        6 + rank
    } else {
        5 - rank
    }
}

/// AMD's `trig.preop`: the 53 bits of 2/π that one step of reducing a large angle needs.
pub fn two_over_pi_segment() -> Lanewise {
    const FRACTION: [u64; 19] = [
        0xa2f9836e4e441529,
        0xfc2757d1f534ddc0,
        0xdb6295993c439041,
        0xfe5163abdebbc561,
        0xb7246e3a424dd2e0,
        0x06492eea09d1921c,
        0xfe1deb1cb129a73e,
        0xe88235f52ebb4484,
        0xe99c7026b45f7e41,
        0x3991d639835339f4,
        0x9c845f8bbdf9283b,
        0x1ff897ffde05980f,
        0xef2f118b5a0a6d1f,
        0x6d367ecf27cb09b7,
        0x4f463f669e5fea2d,
        0x7527bac7ebe5f17b,
        0x3d0739f78a5292ea,
        0x6bfb5fb11f8d5d08,
        0x56033046fc7b6bab,
    ];
    Lanewise::scalar(|angle, segment, _, _| {
        let exponent = angle >> 52 & 0x7ff;
        let skipped = (segment & 31) * 53 + exponent.saturating_sub(1077);
        let word = |index: u64| u128::from(FRACTION.get(index as usize).copied().unwrap_or(0));
        let window = (word(skipped / 64) << 64 | word(skipped / 64 + 1)) << (skipped % 64);
        let scale = if exponent >= 1968 { 128 } else { 0 } - 53 - skipped as i32;
        libm::scalbn((window >> (128 - 53)) as f64, scale).to_bits()
    })
}
