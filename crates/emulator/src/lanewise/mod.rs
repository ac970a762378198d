//! Arithmetic: the pure functions that each lane applies to its own registers.
//!
//! Every function is total, because inactive lanes are computed too and then discarded.

pub mod float;
pub mod integer;
pub mod rounded;

use std::cell::Cell;

/// A register of 32 lanes.
#[derive(Clone)]
#[repr(align(64))]
pub struct Row(pub [Cell<u64>; 32]);

impl std::ops::Index<usize> for Row {
    type Output = Cell<u64>;

    #[inline(always)]
    fn index(&self, lane: usize) -> &Cell<u64> {
        &self.0[lane]
    }
}

impl Row {
    pub fn splat(value: u64) -> Self {
        Self(std::array::from_fn(|_| Cell::new(value)))
    }

    /// Sets the lanes in `mask`. With many of them, `value` is computed for the others too.
    #[inline(always)]
    pub fn assign(&self, mask: u32, value: impl Fn(usize) -> u64) {
        if mask.count_ones() <= FEW_LANES {
            return Lanes(mask.into()).for_each(|lane| self[lane % 32].set(value(lane % 32)));
        }
        // Computing first and storing afterwards lets rows alias and still vectorises.
        let mut values = [0; 32];
        (0..32).for_each(|lane| values[lane] = value(lane));
        if mask == u32::MAX {
            (0..32).for_each(|lane| self[lane].set(values[lane]));
        } else {
            for (lane, value) in values.into_iter().enumerate() {
                let inactive = (u64::from(mask) >> lane & 1).wrapping_sub(1);
                self[lane].update(|old| value & !inactive | old & inactive);
            }
        }
    }
}

/// Up to this many lanes are faster done one by one.
const FEW_LANES: u32 = 4;

/// Visits the lanes of a row that are in `mask`, in a loop that can be vectorised if all are.
#[inline(always)]
pub fn for_lanes(mask: u32, mut visit: impl FnMut(usize)) {
    if mask == u32::MAX {
        for lane in 0..32 {
            visit(lane);
        }
    } else {
        for lane in Lanes(mask.into()) {
            visit(lane % 32);
        }
    }
}

/// A function of three operands and a constant, such as a width.
pub type Scalar = fn(u64, u64, u64, u64) -> u64;
/// [`Scalar`] for integers of up to 128 bits.
pub type Wide = fn(u128, u128, u128, u64) -> u128;
/// [`Scalar`] for the lanes of a row in a mask. The processor must pass [`can_vectorise`].
pub type Vector = unsafe fn(&Row, &Row, &Row, &Row, u64, u32);

#[derive(Clone, Copy)]
pub struct Lanewise {
    pub scalar: Scalar,
    pub vector: Option<Vector>,
    pub constant: u64,
}

impl Lanewise {
    /// A function that is too rare or too slow to vectorise.
    pub fn scalar(scalar: Scalar) -> Self {
        Self {
            scalar,
            vector: None,
            constant: 0,
        }
    }

    pub fn with(self, constant: u64) -> Self {
        Self { constant, ..self }
    }

    pub fn apply(&self, [a, b, c]: [u64; 3]) -> u64 {
        (self.scalar)(a, b, c, self.constant)
    }

    /// Applies the function to the lanes in `mask`.
    #[inline(always)]
    pub fn apply_to_row(&self, result: &Row, a: &Row, b: &Row, c: &Row, mask: u32) {
        match self.vector {
            // SAFETY: `vectorised!` supplies a vector function only if the processor can run it.
            Some(vector) => unsafe { vector(result, a, b, c, self.constant, mask) },
            None => {
                for lane in Lanes(mask.into()).map(|lane| lane % 32) {
                    result[lane].set(self.apply([a[lane].get(), b[lane].get(), c[lane].get()]));
                }
            }
        }
    }
}

/// The numbers of the lanes in a mask, from the lowest.
#[derive(Clone, Copy)]
pub struct Lanes(pub u64);

impl Iterator for Lanes {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let lane = (self.0 != 0).then(|| self.0.trailing_zeros() as usize);
        self.0 &= self.0.wrapping_sub(1);
        lane
    }
}

pub fn can_vectorise() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("fma")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("popcnt");
    #[cfg(not(target_arch = "x86_64"))]
    true
}

/// Compiles a function for the vector instructions that [`can_vectorise`] tests for.
macro_rules! with_vector_instructions {
    ($function:item) => {
        /// # Safety
        /// `can_vectorise` must hold.
        #[cfg_attr(
            target_arch = "x86_64",
            target_feature(enable = "avx2,fma,bmi1,bmi2,popcnt")
        )]
        $function
    };
}
pub(crate) use with_vector_instructions;

/// A [`Lanewise`] with a copy of the function that is compiled for whole rows.
macro_rules! vectorised {
    ($function:expr) => {{
        use $crate::lanewise::{Lanewise, Row, Scalar, Vector, can_vectorise};
        $crate::lanewise::with_vector_instructions! {
            unsafe fn vector(result: &Row, a: &Row, b: &Row, c: &Row, constant: u64, mask: u32) {
                let function: Scalar = $function;
                result.assign(mask, #[inline(always)] move |lane| function(a[lane].get(), b[lane].get(), c[lane].get(), constant));
            }
        }
        Lanewise { scalar: $function, vector: can_vectorise().then_some(vector as Vector), constant: 0 }
    }};
}
pub(crate) use vectorised;

pub fn copy() -> Lanewise {
    vectorised!(|a, _, _, _| a)
}

pub fn select() -> Lanewise {
    vectorised!(|condition, a, b, _| if condition != 0 { a } else { b })
}

/// `pointer + index * scale + offset`, for a signed index of `bits` bits.
pub fn element_address(scale: u64, bits: u32) -> Lanewise {
    let function = vectorised!(|pointer, index, offset, packed| {
        let index = integer::narrow::signed(index, packed & 0xff) as u64;
        pointer
            .wrapping_add(index.wrapping_mul(packed >> 8))
            .wrapping_add(offset)
    });
    function.with(scale << 8 | u64::from(bits))
}

/// `into`, with `length` bits of `value` from bit `from` added at bit `to`.
pub fn insert_bits(from: u32, length: u32, to: u32) -> Lanewise {
    let function = vectorised!(|into, value, _, packed| {
        let field = integer::narrow::keep(value >> (packed & 63), packed >> 16);
        into | field << (packed >> 8 & 63)
    });
    function.with((length << 16 | to << 8 | from).into())
}
