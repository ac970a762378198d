//! Conversions between 128-bit integers and reals, under compiler-rt's names.

use super::Real;

#[inline(always)]
fn convert_to_real<R: Real>(magnitude: u128, convert: impl Fn(u64) -> R) -> R {
    let shift = u64::BITS.saturating_sub(magnitude.leading_zeros());
    // The lowest bit stands for those that are shifted out, so that rounding is right.
    convert((magnitude >> shift) as u64 | u64::from(magnitude.trailing_zeros() < shift))
        .ldexp(shift as i32)
}

#[inline(always)]
fn truncate(magnitude: f64) -> u128 {
    let shift = (magnitude.ilogb().clamp(63, 127) - 63) as u32;
    u128::from(magnitude.ldexp(-(shift as i32)) as u64) << shift
}

macro_rules! conversions {
    ($real:ty, $mode:ident) => { exports! {
        fn [__floatunti $mode](value: u128) -> $real { convert_to_real(value, |it| it as $real) }
        fn [__floatti $mode](value: i128) -> $real { convert_to_real(value.unsigned_abs(), |it| it as $real) * if value < 0 { -1.0 } else { 1.0 } }
        fn [__fixuns $mode ti](value: $real) -> u128 { truncate(value.into()) }
        fn [__fix $mode ti](value: $real) -> u128 {
            let magnitude = truncate(value.abs().into());
            if value < 0.0 { magnitude.wrapping_neg() } else { magnitude }
        }
    }};
}
conversions!(f32, sf);
conversions!(f64, df);
