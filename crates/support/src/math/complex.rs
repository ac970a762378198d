//! The complex functions, with the branch cuts and special values of annex G of the C standard. The
//! inverse functions use Kahan's formulas, from "Branch Cuts for Complex Elementary Functions".

use super::Real;
use num_complex::Complex;

#[inline(always)]
fn is_infinite<R: Real>(z: Complex<R>) -> bool {
    z.re.is_infinite() || z.im.is_infinite()
}

#[inline(always)]
fn is_undefined<R: Real>(z: Complex<R>) -> bool {
    z.re.is_nan() && z.im.is_nan()
}

/// The direction of an infinite number, in which a part that is finite or NaN counts as 0.
fn get_direction<R: Real>(z: Complex<R>) -> Complex<R> {
    let get_sign = |part: R| {
        if part.is_infinite() {
            R::one()
        } else {
            R::zero()
        }
        .copysign(part)
    };
    Complex::new(get_sign(z.re), get_sign(z.im))
}

#[inline(always)]
fn multiply<R: Real>(left: Complex<R>, right: Complex<R>) -> Complex<R> {
    let product = left * right;
    if !(is_undefined(product) && (is_infinite(left) || is_infinite(right))) {
        return product;
    }
    let replace_nan = |part: R| if part.is_nan() { R::zero() } else { part };
    let normalize = |z: Complex<R>| match is_infinite(z) {
        true => get_direction(z),
        false => Complex::new(replace_nan(z.re), replace_nan(z.im)),
    };
    normalize(left) * normalize(right) * R::infinity()
}

#[inline(always)]
fn get_size<R: Real>(z: Complex<R>) -> R {
    z.re.abs().max(z.im.abs())
}

#[inline(always)]
pub fn divide<R: Real>(dividend: Complex<R>, divisor: Complex<R>) -> Complex<R> {
    let limit = R::convert(if R::MANTISSA_DIGITS > 24 { 1e140 } else { 1e15 });
    let is_moderate = |z: Complex<R>| get_size(z) < limit && get_size(z) > limit.recip();
    if is_moderate(divisor) && (is_moderate(dividend) || get_size(dividend).is_zero()) {
        return dividend / divisor;
    }
    divide_extreme(dividend, divisor)
}

/// Scales by powers of two, which is exact, so that the divisor's norm neither overflows nor underflows.
#[cold]
#[inline(never)]
#[unsafe(link_section = "devicertl.outlined")]
fn divide_extreme<R: Real>(dividend: Complex<R>, divisor: Complex<R>) -> Complex<R> {
    let scale =
        |z: Complex<R>, exponent: i32| Complex::new(z.re.ldexp(exponent), z.im.ldexp(exponent));
    if divisor.re.is_zero() && divisor.im.is_zero() {
        return dividend * R::infinity().copysign(divisor.re);
    }
    let is_finite = |z: Complex<R>| z.re.is_finite() && z.im.is_finite();
    if is_infinite(dividend) && is_finite(divisor) {
        return get_direction(dividend) * divisor.conj() * R::infinity();
    }
    if is_infinite(divisor) && is_finite(dividend) {
        return dividend * get_direction(divisor).conj() * R::zero();
    }
    let [upper, lower] = [dividend, divisor].map(|z| get_size(z).ilogb().clamp(-2000, 2000));
    scale(
        scale(dividend, -upper) / scale(divisor, -lower),
        upper - lower,
    )
}

fn sqrt<R: Real>(z: Complex<R>) -> Complex<R> {
    if z.im.is_infinite() {
        return Complex::new(R::infinity(), z.im);
    }
    let size = get_size(z);
    let (factor, root_of_inverse) = match size {
        _ if size > R::max_value() * R::convert(0.25) => (R::convert(0.25), R::convert(2.0)),
        _ if size < R::min_positive_value() / R::epsilon() => (R::epsilon().powi(-2), R::epsilon()),
        _ => (R::one(), R::one()),
    };
    let (x, y) = (z.re.abs() * factor, z.im * factor);
    let larger = ((x + x.hypot(y)) * R::convert(0.5)).sqrt() * root_of_inverse;
    let smaller = if larger.is_zero() {
        larger
    } else {
        z.im.abs() / (larger + larger)
    };
    match z.re >= R::zero() {
        true => Complex::new(larger, smaller.copysign(z.im)),
        false => Complex::new(smaller, larger.copysign(z.im)),
    }
}

/// `factor * exp(x)`, which may be finite where the second factor is not. A factor of 0 stays 0.
fn scale_by_exp<R: Real>(factor: Complex<R>, x: R) -> Complex<R> {
    let is_large = x > R::convert(80.0);
    let growth = (if is_large { x * R::convert(0.5) } else { x }).exp();
    let rest = if is_large { growth } else { R::one() };
    let scale = |part: R| {
        if part.is_zero() {
            part
        } else {
            part * growth * rest
        }
    };
    Complex::new(scale(factor.re), scale(factor.im))
}

fn exp<R: Real>(z: Complex<R>) -> Complex<R> {
    if z.re.is_infinite() && !z.im.is_finite() {
        let is_zero = z.re < R::zero();
        return if is_zero {
            Complex::new(R::zero(), R::zero())
        } else {
            Complex::new(z.re, R::nan())
        };
    }
    scale_by_exp(Complex::new(z.im.cos(), z.im.sin()), z.re)
}

/// `log(abs(z))`
#[inline(never)]
#[unsafe(link_section = "devicertl.outlined")]
fn log_norm<R: Real>(z: Complex<R>) -> R {
    let (half, norm) = (R::convert(0.5), z.re.hypot(z.im));
    if norm > half && norm < R::convert(2.0) {
        let (larger, smaller) = (get_size(z), z.re.abs().min(z.im.abs()));
        half * ((larger - R::one()) * (larger + R::one()) + smaller * smaller).log1p()
    } else if norm.is_infinite() {
        (z.re * half).hypot(z.im * half).log() + R::LN_2()
    } else {
        norm.log()
    }
}

fn log<R: Real>(z: Complex<R>) -> Complex<R> {
    Complex::new(log_norm(z), z.im.atan2(z.re))
}

#[inline(never)]
#[unsafe(link_section = "devicertl.outlined")]
fn pow<R: Real>(base: Complex<R>, exponent: Complex<R>) -> Complex<R> {
    exp(multiply(exponent, log(base)))
}

/// `(even * cosh(x), odd * sinh(x))`, where a factor of 0 gives 0.
fn scale_by_hyperbolics<R: Real>(even: R, odd: R, x: R) -> (R, R) {
    if x.abs() > R::convert(40.0) {
        let halves = Complex::new(even, odd * x.signum()) * R::convert(0.5);
        let scaled = scale_by_exp(halves, x.abs());
        return (scaled.re, scaled.im);
    }
    let scale = |factor: R, by: R| match factor.is_zero() && by.is_nan()
        || by.is_zero() && factor.is_nan()
    {
        true => R::zero(),
        false => factor * by,
    };
    (scale(even, x.cosh()), scale(odd, x.sinh()))
}

#[inline(never)]
#[unsafe(link_section = "devicertl.outlined")]
fn sinh<R: Real>(z: Complex<R>) -> Complex<R> {
    if z.re.is_infinite() && !z.im.is_finite() {
        return Complex::new(z.re, R::nan());
    }
    let (im, re) = scale_by_hyperbolics(z.im.sin(), z.im.cos(), z.re);
    Complex::new(re, im)
}

#[inline(never)]
#[unsafe(link_section = "devicertl.outlined")]
fn cosh<R: Real>(z: Complex<R>) -> Complex<R> {
    if z.re.is_infinite() && !z.im.is_finite() {
        return Complex::new(R::infinity(), R::nan());
    }
    let (re, im) = scale_by_hyperbolics(z.im.cos(), z.im.sin(), z.re);
    Complex::new(re, im)
}

#[inline(never)]
#[unsafe(link_section = "devicertl.outlined")]
fn tanh<R: Real>(z: Complex<R>) -> Complex<R> {
    if z.re.abs() > R::convert(20.0) && (z.im.is_finite() || z.re.is_infinite()) {
        let angle = if z.im.is_finite() { z.im } else { R::zero() };
        let decay = (R::convert(-2.0) * z.re.abs()).exp();
        return Complex::new(
            z.re.signum(),
            R::convert(4.0) * angle.sin() * angle.cos() * decay,
        );
    }
    let (tangent, sine) = (z.im.tan(), z.re.sinh());
    let weight = R::one() + tangent * tangent;
    let divisor = R::one() + weight * sine * sine;
    let re = weight * (R::one() + sine * sine).sqrt() * sine / divisor;
    Complex::new(
        if z.re.is_zero() { z.re } else { re },
        if z.im.is_zero() {
            z.im
        } else {
            tangent / divisor
        },
    )
}

/// Whether 1 is negligible beside `z`, or a part of it is NaN.
fn is_asymptotic<R: Real>(z: Complex<R>) -> bool {
    !(z.re.abs() < R::epsilon().recip() && z.im.abs() < R::epsilon().recip())
}

#[inline(never)]
#[unsafe(link_section = "devicertl.outlined")]
fn asinh<R: Real>(z: Complex<R>) -> Complex<R> {
    if is_asymptotic(z) {
        let im = if z.im.is_zero() {
            z.im
        } else {
            z.im.atan2(z.re.abs())
        };
        return Complex::new((log_norm(z) + R::LN_2()).copysign(z.re), im);
    }
    let below = sqrt(Complex::new(R::one() + z.im, -z.re));
    let above = sqrt(Complex::new(R::one() - z.im, z.re));
    let re = (below.re * above.im - below.im * above.re).asinh();
    Complex::new(re, z.im.atan2(below.re * above.re - below.im * above.im))
}

#[inline(never)]
#[unsafe(link_section = "devicertl.outlined")]
fn acos<R: Real>(z: Complex<R>) -> Complex<R> {
    if is_asymptotic(z) {
        let re = if z.re.is_zero() {
            R::FRAC_PI_2()
        } else {
            z.im.abs().atan2(z.re)
        };
        return Complex::new(re, (log_norm(z) + R::LN_2()).copysign(-z.im));
    }
    let below = sqrt(Complex::new(R::one() - z.re, -z.im));
    let above = sqrt(Complex::new(R::one() + z.re, z.im));
    let im = (above.re * below.im - above.im * below.re).asinh();
    Complex::new(R::convert(2.0) * below.re.atan2(above.re), im)
}

fn acosh<R: Real>(z: Complex<R>) -> Complex<R> {
    let angle = acos(z);
    Complex::new(angle.im.abs(), angle.re.copysign(z.im))
}

#[inline(never)]
#[unsafe(link_section = "devicertl.outlined")]
fn atanh<R: Real>(z: Complex<R>) -> Complex<R> {
    let (x, y, half) = (z.re.abs(), z.im, R::convert(0.5));
    if is_asymptotic(z) {
        let norm = x.hypot(y);
        let re = if norm.is_infinite() || x.is_zero() {
            R::zero()
        } else {
            x / norm / norm
        };
        let im = if y.is_nan() || norm.is_nan() {
            R::nan()
        } else {
            R::FRAC_PI_2()
        };
        return Complex::new(re.copysign(z.re), im.copysign(y));
    }
    let distance = (R::one() - x).hypot(y);
    let re = match distance < R::epsilon() {
        true => half * (R::LN_2() - distance.log()),
        false => half * half * (R::convert(4.0) * x / distance / distance).log1p(),
    };
    let im = half * (y + y).atan2((R::one() - x) * (R::one() + x) - y * y);
    Complex::new(re.copysign(z.re), im)
}

/// `i * z`
#[inline(always)]
fn rotate<R: Real>(z: Complex<R>) -> Complex<R> {
    Complex::new(-z.im, z.re)
}

macro_rules! complex_functions {
    ($real:ty, $suffix:tt, $multiply:ident, $divide:ident) => {
        complex_functions!(@unary $real, $suffix, z:
            csqrt = sqrt(z), cexp = exp(z), clog = log(z),
            csinh = sinh(z), ccosh = cosh(z), ctanh = tanh(z),
            casinh = asinh(z), cacosh = acosh(z), catanh = atanh(z),
            csin = -rotate(sinh(rotate(z))), ccos = cosh(rotate(z)), ctan = -rotate(tanh(rotate(z))),
            casin = -rotate(asinh(rotate(z))), cacos = acos(z), catan = -rotate(atanh(rotate(z))),
            conj = z.conj(),
            cproj = if is_infinite(z) { Complex::new(<$real>::INFINITY, (0.0 as $real).copysign(z.im)) } else { z });
        complex_functions!(@others $real, $suffix, $multiply, $divide);
    };
    (@unary $real:ty, $suffix:tt, $z:ident: $($name:ident = $value:expr),*) => {
        $(complex_functions!(@one $real, $suffix, $z, $name, $value);)*
    };
    (@one $real:ty, [$($suffix:ident)?], $z:ident, $name:ident, $value:expr) => { exports! {
        fn [$name $($suffix)?](result: *mut Complex<$real>, re: $real, im: $real) {
            let $z = Complex::new(re, im);
            *result = $value
        }
    }};
    (@others $real:ty, [$($suffix:ident)?], $multiply:ident, $divide:ident) => { exports! {
        fn [cabs $($suffix)?](re: $real, im: $real) -> $real { re.hypot(im) }
        fn [creal $($suffix)?](re: $real) -> $real { re }
        fn [cimag $($suffix)?](_re: $real, im: $real) -> $real { im }
        fn [carg $($suffix)?](re: $real, im: $real) -> $real { im.atan2(re) }
        fn [cpow $($suffix)?](result: *mut Complex<$real>, a: $real, b: $real, c: $real, d: $real) {
            *result = pow(Complex::new(a, b), Complex::new(c, d))
        }
        fn [$multiply](result: *mut Complex<$real>, a: $real, b: $real, c: $real, d: $real) {
            *result = multiply(Complex::new(a, b), Complex::new(c, d))
        }
        fn [$divide](result: *mut Complex<$real>, a: $real, b: $real, c: $real, d: $real) {
            *result = divide(Complex::new(a, b), Complex::new(c, d))
        }
    }};
}

complex_functions!(f32, [f], __mulsc3, __divsc3);
complex_functions!(f64, [], __muldc3, __divdc3);
