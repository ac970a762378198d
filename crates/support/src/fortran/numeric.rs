//! The numeric intrinsics that C lacks.

use super::descriptor::Descriptor;
use crate::math::{Real, compute_bessel, divide};
use crate::runtime::require;
use num_complex::Complex;
use num_traits::One;

#[inline(always)]
fn raise<N: One + Copy>(mut base: N, mut exponent: u64, multiply: impl Fn(N, N) -> N) -> N {
    let mut power = if exponent & 1 == 0 { N::one() } else { base };
    while exponent > 1 {
        (base, exponent) = (multiply(base, base), exponent >> 1);
        if exponent & 1 != 0 {
            power = multiply(power, base);
        }
    }
    power
}

#[inline(always)]
fn raise_real<R: Real>(base: R, exponent: i64) -> R {
    let power = raise(base, exponent.unsigned_abs(), R::multiply_contractibly);
    if exponent < 0 { power.recip() } else { power }
}

#[inline(always)]
fn raise_complex<R: Real>(base: Complex<R>, exponent: i64) -> Complex<R> {
    let power = raise(base, exponent.unsigned_abs(), |left, right| left * right);
    if exponent < 0 {
        divide(Complex::one(), power)
    } else {
        power
    }
}

#[inline(always)]
fn compute_mod<R: Real>(dividend: R, divisor: R) -> R {
    require(
        !divisor.is_zero(),
        c"the second argument of mod or modulo is 0",
    );
    dividend.fmod(divisor)
}

#[inline(always)]
fn compute_modulo<R: Real>(dividend: R, divisor: R) -> R {
    match compute_mod(dividend, divisor) {
        _ if divisor.is_infinite() => R::nan(),
        remainder if remainder.is_zero() => remainder.copysign(divisor),
        remainder if (remainder < R::zero()) != (divisor < R::zero()) => remainder + divisor,
        remainder => remainder,
    }
}

/// Of Fortran's model, in which the fraction is from 0.5 to 1.
#[inline(always)]
fn get_exponent<R: Real>(x: R) -> i32 {
    match x {
        _ if !x.is_finite() => i32::MAX,
        _ if x.is_zero() => 0,
        _ => x.ilogb() + 1,
    }
}

#[inline(always)]
fn scale<R: Real>(x: R, exponent: i64) -> R {
    x.ldexp(exponent.clamp(-9999, 9999) as i32)
}

#[inline(always)]
fn get_fraction<R: Real>(x: R) -> R {
    if x.is_finite() {
        x.ldexp(-get_exponent(x))
    } else {
        R::nan()
    }
}

#[inline(always)]
fn get_spacing<R: Real>(x: R) -> R {
    match x {
        _ if !x.is_finite() => R::nan(),
        _ if x.is_zero() => R::min_positive_value(),
        _ => R::one()
            .ldexp(get_exponent(x) - R::MANTISSA_DIGITS)
            .max(R::min_positive_value()),
    }
}

/// `exp(x * x) * erfc(x)`, by the asymptotic series where the factors are out of range.
#[inline(never)]
#[unsafe(link_section = "devicertl.outlined")]
fn compute_scaled_erfc(x: f64) -> f64 {
    if x > 25.0 {
        let ratio = -0.5 / (x * x);
        let series = (1..9)
            .rev()
            .fold(1.0, |sum, term| 1.0 + f64::from(2 * term - 1) * ratio * sum);
        return series * (0.5 * core::f64::consts::FRAC_2_SQRT_PI) / x;
    }
    // The square of the leading part is exact, so the exponential does not magnify a rounding error.
    let leading = f64::from(x.max(-30.0) as f32);
    (leading * leading).exp()
        * ((x.max(-30.0) - leading) * (x.max(-30.0) + leading)).exp()
        * x.erfc()
}

#[inline(always)]
fn compute_bessel_series(result: Descriptor, first: i32, last: i32, compute: impl Fn(i32) -> f64) {
    result.allocate_result(|_| (last - first + 1).max(0) as usize);
    (0..result.count_elements())
        .for_each(|index| result.store(index, compute(first + index as i32)));
}

macro_rules! intrinsics {
    ($real:ty, $kind:tt, $complex_letter:ident) => { exports! {
        fn [_FortranAFPow $kind i](base: $real, exponent: i32) -> $real { raise_real(base, exponent.into()) }
        fn [_FortranAFPow $kind k](base: $real, exponent: i64) -> $real { raise_real(base, exponent) }
        fn [_FortranA $complex_letter powi](result: *mut Complex<$real>, re: $real, im: $real, exponent: i32) {
            *result = raise_complex(Complex::new(re, im), exponent.into())
        }
        fn [_FortranA $complex_letter powk](result: *mut Complex<$real>, re: $real, im: $real, exponent: i64) {
            *result = raise_complex(Complex::new(re, im), exponent)
        }
        fn [_FortranAModReal $kind](dividend: $real, divisor: $real) -> $real { compute_mod(dividend, divisor) }
        fn [_FortranAModuloReal $kind](dividend: $real, divisor: $real) -> $real { compute_modulo(dividend, divisor) }
        fn [_FortranAExponent $kind _4](x: $real) -> i32 { get_exponent(x) }
        fn [_FortranAExponent $kind _8](x: $real) -> i64 { if x.is_finite() { get_exponent(x).into() } else { i64::MAX } }
        fn [_FortranAFraction $kind](x: $real) -> $real { get_fraction(x) }
        fn [_FortranAScale $kind](x: $real, exponent: i64) -> $real { scale(x, exponent) }
        fn [_FortranASetExponent $kind](x: $real, exponent: i64) -> $real { scale(get_fraction(x), exponent) }
        fn [_FortranASpacing $kind](x: $real) -> $real { get_spacing(x) }
        fn [_FortranARRSpacing $kind](x: $real) -> $real { get_fraction(x).abs().ldexp(<$real as Real>::MANTISSA_DIGITS) }
        fn [_FortranAErfcScaled $kind](x: $real) -> $real { (compute_scaled_erfc(x.into()) as $real).clamp(0.0, <$real>::MAX) }
        #[unsafe(link_section = "devicertl.outlined")]
        fn [_FortranABesselJn_ $kind](result: Descriptor, first: i32, last: i32, x: $real) { compute_bessel_series(result, first, last, |it| compute_bessel(true, it, x.into())) }
        #[unsafe(link_section = "devicertl.outlined")]
        fn [_FortranABesselYn_ $kind](result: Descriptor, first: i32, last: i32, x: $real) { compute_bessel_series(result, first, last, |it| compute_bessel(false, it, x.into())) }
        fn [_FortranABesselJnX0_ $kind](result: Descriptor, first: i32, last: i32) { compute_bessel_series(result, first, last, |it| (it == 0).into()) }
        fn [_FortranABesselYnX0_ $kind](result: Descriptor, first: i32, last: i32) { compute_bessel_series(result, first, last, |_| f64::NEG_INFINITY) }
    }};
}
intrinsics!(f32, 4, c);
intrinsics!(f64, 8, z);

// A GPU has no floating-point exception flags, which `nearest` and the IEEE procedures would raise.
exports! {
    fn [_FortranAMapException](exceptions: u32) -> u32 { exceptions }
    fn [_FortranAferaiseexcept]() {}
}
