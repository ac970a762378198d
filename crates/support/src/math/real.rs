//! The real functions, on NVIDIA's libdevice and AMD's OCML.

use num_traits::FloatConst;
use num_traits::float::FloatCore;

/// Calls the vendor's function `$name` for the type that the two suffixes stand for.
macro_rules! call_vendor {
    ($name:ident, [$c_suffix:literal $ocml_suffix:literal], ($($argument:ident: $type:ty),*) -> $result:ty) => {{
        unsafe extern "C" {
            #[cfg_attr(target_arch = "nvptx64", link_name = concat!("__nv_", stringify!($name), $c_suffix))]
            #[cfg_attr(target_arch = "amdgpu", link_name = concat!("__ocml_", stringify!($name), $ocml_suffix))]
            safe fn vendor_function($($argument: $type),*) -> $result;
        }
        vendor_function($($argument),*)
    }};
}

macro_rules! real_functions {
    (unary: $($unary:ident)*; binary: $($binary:ident)*; exported: $($exported:ident)*) => {
        pub trait Real: FloatCore + FloatConst {
            const MANTISSA_DIGITS: i32;
            $(fn $unary(self) -> Self;)*
            $(fn $binary(self, other: Self) -> Self;)*
            fn ldexp(self, exponent: i32) -> Self;
            fn ilogb(self) -> i32;
            fn convert(value: f64) -> Self;
            /// A product that may be fused with the caller's addition, as flang's own are.
            fn multiply_contractibly(self, other: Self) -> Self;
        }
        real_functions!(@type f32, ["f" "_f32"], [f], $($unary)*; $($binary)*; $($exported)*);
        real_functions!(@type f64, ["" "_f64"], [], $($unary)*; $($binary)*; $($exported)*);
    };
    (@type $real:ident, $suffixes:tt, $suffix:tt, $($unary:ident)*; $($binary:ident)*; $($exported:ident)*) => {
        impl Real for $real {
            const MANTISSA_DIGITS: i32 = $real::MANTISSA_DIGITS as i32;
            $(#[inline(always)]
            fn $unary(self) -> Self {
                let x = self;
                call_vendor!($unary, $suffixes, (x: $real) -> $real)
            })*
            $(#[inline(always)]
            fn $binary(self, y: Self) -> Self {
                let x = self;
                call_vendor!($binary, $suffixes, (x: $real, y: $real) -> $real)
            })*
            #[inline(always)]
            fn ldexp(self, exponent: i32) -> Self {
                let x = self;
                call_vendor!(ldexp, $suffixes, (x: $real, exponent: i32) -> $real)
            }
            #[inline(always)]
            fn ilogb(self) -> i32 {
                let x = self;
                call_vendor!(ilogb, $suffixes, (x: $real) -> i32)
            }
            #[inline(always)]
            fn convert(value: f64) -> Self {
                value as Self
            }
            #[inline(always)]
            fn multiply_contractibly(self, other: Self) -> Self {
                self.algebraic_mul(other)
            }
        }
        $(real_functions!(@export $unary $suffix (x: $real) -> $real { Real::$unary(x) });)*
        $(real_functions!(@export $binary $suffix (x: $real, y: $real) -> $real { Real::$binary(x, y) });)*
        $(real_functions!(@export $exported $suffix (x: $real) -> $real { call_vendor!($exported, $suffixes, (x: $real) -> $real) });)*
        real_functions!(@export ldexp $suffix (x: $real, exponent: i32) -> $real { x.ldexp(exponent) });
        real_functions!(@export fabs $suffix (x: $real) -> $real { x.abs() });
        real_functions!(@export lround $suffix (x: $real) -> i64 { call_vendor!(round, $suffixes, (x: $real) -> $real) as i64 });
        real_functions!(@export llround $suffix (x: $real) -> i64 { call_vendor!(round, $suffixes, (x: $real) -> $real) as i64 });
    };
    (@export $name:ident [$($suffix:ident)?] $parameters:tt -> $result:ty $body:block) => {
        exports! { fn [$name $($suffix)?] $parameters -> $result $body }
    };
}

real_functions! {
    unary: asinh atan cos cosh erfc exp log log1p sin sinh sqrt tan;
    binary: atan2 copysign fmod hypot pow;
    exported: acos acosh asin atanh cbrt ceil erf exp10 exp2 expm1 floor j0 j1 lgamma log10 log2 rint round tanh tgamma trunc y0 y1
}

/// The Bessel function of the first kind, or else of the second. OCML lacks those of any order.
#[inline(never)]
#[unsafe(link_section = "devicertl.outlined")]
pub fn compute_bessel(is_first_kind: bool, order: i32, x: f64) -> f64 {
    if is_first_kind {
        libm::jn(order, x)
    } else {
        libm::yn(order, x)
    }
}

exports! {
    fn [jn](order: i32, x: f64) -> f64 { compute_bessel(true, order, x) }
    fn [yn](order: i32, x: f64) -> f64 { compute_bessel(false, order, x) }
    fn [jnf](order: i32, x: f32) -> f32 { compute_bessel(true, order, x.into()) as f32 }
    fn [ynf](order: i32, x: f32) -> f32 { compute_bessel(false, order, x.into()) as f32 }
}
