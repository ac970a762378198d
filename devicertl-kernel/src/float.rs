//! Floating-point operations that GPUs have as instructions, and that `core` lacks as methods.

macro_rules! floats {
    ($($float:ident),*) => {$(
        impl Float for $float {
            #[inline(always)]
            fn mul_add(self, factor: Self, term: Self) -> Self {
                core::$float::math::mul_add(self, factor, term)
            }

            #[inline(always)]
            fn sqrt(self) -> Self {
                core::$float::math::sqrt(self)
            }

            #[inline(always)]
            fn floor(self) -> Self {
                core::$float::math::floor(self)
            }
        }
    )*};
}

/// The methods of these names in `std`. Rust never fuses a `*` and a `+` by itself.
pub trait Float {
    fn mul_add(self, factor: Self, term: Self) -> Self;
    fn sqrt(self) -> Self;
    fn floor(self) -> Self;
}

floats!(f32, f64);
