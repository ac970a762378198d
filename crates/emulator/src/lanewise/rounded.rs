//! Floating-point operations with a chosen rounding, done in software.

use super::float::Format;
use super::integer::narrow::signed;
use super::{Lanewise, Scalar};
pub use rustc_apfloat::Round;
use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use rustc_apfloat::{Float, FloatConvert};

const ROUNDINGS: [Round; 4] = [
    Round::NearestTiesToEven,
    Round::TowardZero,
    Round::TowardNegative,
    Round::TowardPositive,
];

pub fn convert(bits: u64, from: Format, to: Format, round: Round) -> u64 {
    fn cast<From: FloatConvert<To>, To: Float>(bits: u64, round: Round) -> u64 {
        let value: To = From::from_bits(bits.into())
            .convert_r(round, &mut false)
            .value;
        value.to_bits() as u64
    }
    let double = match from {
        Format::Half => cast::<Half, Double>(bits, round),
        Format::BFloat => cast::<BFloat, Double>(bits, round),
        Format::Single => cast::<Single, Double>(bits, round),
        Format::Double => bits,
    };
    match to {
        Format::Half => cast::<Double, Half>(double, round),
        Format::BFloat => cast::<Double, BFloat>(double, round),
        Format::Single => cast::<Double, Single>(double, round),
        Format::Double => double,
    }
}

/// The operation `name` with a result in `format`. Conversions take the integer's width second.
pub fn named(name: &str, format: Format, round: Round) -> Option<Lanewise> {
    let function = match format {
        Format::Single => operation::<Single>(name)?,
        Format::Double => operation::<Double>(name)?,
        Format::Half | Format::BFloat => return None,
    };
    let rounding = ROUNDINGS.iter().position(|&known| known == round)?;
    Some(Lanewise::scalar(function).with(rounding as u64))
}

fn get<F: Float>(bits: u64) -> F {
    F::from_bits(bits.into())
}

fn put<F: Float>(value: rustc_apfloat::StatusAnd<F>) -> u64 {
    value.value.to_bits() as u64
}

fn operation<F: Float + FloatConvert<Double>>(name: &str) -> Option<Scalar>
where
    Double: FloatConvert<F>,
{
    Some(match name {
        "fadd" => |a, b, _, r| put(get::<F>(a).add_r(get(b), ROUNDINGS[r as usize])),
        "fsub" => |a, b, _, r| put(get::<F>(a).sub_r(get(b), ROUNDINGS[r as usize])),
        "fmul" => |a, b, _, r| put(get::<F>(a).mul_r(get(b), ROUNDINGS[r as usize])),
        "fdiv" => |a, b, _, r| put(get::<F>(a).div_r(get(b), ROUNDINGS[r as usize])),
        "fma" => |a, b, c, r| put(get::<F>(a).mul_add_r(get(b), get(c), ROUNDINGS[r as usize])),
        "rcp" => |a, _, _, r| put(F::from_u128(1).value.div_r(get(a), ROUNDINGS[r as usize])),
        "narrow" => {
            |a, _, _, r| put::<F>(get::<Double>(a).convert_r(ROUNDINGS[r as usize], &mut false))
        }
        "uitofp" => |a, _, _, r| put(F::from_u128_r(a.into(), ROUNDINGS[r as usize])),
        "sitofp" => |a, n, _, r| put(F::from_i128_r(signed(a, n).into(), ROUNDINGS[r as usize])),
        "sqrt" => |a, _, _, r| square_root::<F>(get(a), ROUNDINGS[r as usize]).to_bits() as u64,
        _ => return None,
    })
}

/// Rounds to nearest, then steps once if the square shows that this went the wrong way.
fn square_root<F: Float + FloatConvert<Double>>(value: F, round: Round) -> F
where
    Double: FloatConvert<F>,
{
    let root = f64::from_bits(put::<Double>(value.convert(&mut false))).sqrt();
    let root: F = get::<Double>(root.to_bits()).convert(&mut false).value;
    let square = |round: Round| root.mul_r(root, round).value;
    match round {
        Round::TowardPositive if square(Round::TowardNegative) < value => root.next_up().value,
        Round::TowardZero | Round::TowardNegative if square(Round::TowardPositive) > value => {
            root.next_down().value
        }
        _ => root,
    }
}
