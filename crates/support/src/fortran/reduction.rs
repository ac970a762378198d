//! The intrinsics that reduce an array, or one dimension of it, to a value.

use super::descriptor::Descriptor;
use super::number::{Category, Number, is_selected};
use crate::math::Real;
use num_complex::{Complex32, Complex64};

/// The elements of an array that give one result.
#[derive(Clone, Copy)]
pub struct Line {
    pub array: Descriptor,
    mask: Option<Descriptor>,
    start: usize,
    step: usize,
    length: usize,
}

impl Line {
    #[inline(always)]
    pub fn of_all(array: Descriptor, mask: Option<Descriptor>) -> Self {
        Self {
            array,
            mask,
            start: 0,
            step: 1,
            length: array.count_elements(),
        }
    }

    /// The position in the line, and the index in the array, of each element that the mask selects.
    #[inline(always)]
    pub fn enumerate(self) -> impl Iterator<Item = (usize, usize)> {
        let pairs =
            (0..self.length).map(move |position| (position, self.start + position * self.step));
        pairs.filter(move |&(_, index)| is_selected(self.mask, index))
    }

    #[inline(always)]
    fn values<N: Number>(self) -> impl Iterator<Item = N> {
        self.enumerate()
            .map(move |(_, index)| self.array.load(index))
    }

    /// Allocates `result`, whose type is set, and stores what `reduce` gives for each line along `dim`.
    #[inline(always)]
    pub fn reduce_along<N: Number>(self, dim: i32, result: Descriptor, reduce: impl Fn(Self) -> N) {
        let axis = self.array.check_axis(dim);
        let (step, length) = (
            self.array.get_index_stride(axis).max(1),
            self.array.get_extent(axis),
        );
        result.allocate_result(|it| self.array.get_extent(it + usize::from(it >= axis)));
        for index in 0..result.count_elements() {
            let start = index % step + index / step * step * length;
            result.store(
                index,
                reduce(Self {
                    start,
                    step,
                    length,
                    ..self
                }),
            );
        }
    }

    #[inline(always)]
    fn sum<N: Number>(self) -> N {
        self.values().fold(N::zero(), N::add)
    }

    #[inline(always)]
    fn product<N: Number>(self) -> N {
        self.values().fold(N::one(), N::mul)
    }

    #[inline(always)]
    fn count(self) -> i64 {
        self.values::<i64>().filter(|&it| it != 0).count() as i64
    }

    #[inline(always)]
    fn find_integer_extreme(self, is_max: bool) -> i64 {
        let max =
            i64::MAX.unbounded_shr(u64::BITS.wrapping_sub(8 * self.array.element_size as u32));
        match is_max {
            true => self.values().fold(!max, i64::max),
            false => self.values().fold(max, i64::min),
        }
    }

    /// NaN only if all elements are.
    #[inline(always)]
    fn find_real_extreme(self, is_max: bool) -> f64 {
        let max = if self.array.element_size == 4 {
            f32::MAX.into()
        } else {
            f64::MAX
        };
        match is_max {
            true => self.values().reduce(f64::max).unwrap_or(-max),
            false => self.values().reduce(f64::min).unwrap_or(max),
        }
    }

    #[inline(always)]
    fn compute_norm(self) -> f64 {
        let sum = self.values::<f64>().fold(0.0, |sum, it| sum + it * it);
        if (1e-290..f64::INFINITY).contains(&sum) || self.array.element_size == 4 {
            return sum.sqrt();
        }
        // The squares may have overflowed or underflowed.
        core::hint::cold_path();
        let scale = self
            .values::<f64>()
            .fold(f64::MIN_POSITIVE, |max, it| max.max(it.abs()))
            .min(f64::MAX);
        self.values::<f64>()
            .fold(0.0, |sum, it| sum + (it / scale) * (it / scale))
            .sqrt()
            * scale
    }
}

macro_rules! whole_reductions {
    ($reduce:expr; $([$($name:tt)+]: $result:ty),*) => { exports! {$(
        fn [_FortranA $($name)+](array: Descriptor, _file: *const u8, _line: i32, _dim: i32, mask: Option<Descriptor>) -> $result {
            $reduce(Line::of_all(array, mask)) as $result
        }
    )*}};
}

macro_rules! integer_reductions {
    ($([$($name:tt)+]: $reduce:expr,)*) => {$(
        whole_reductions!($reduce; [$($name)+ 1]: i8, [$($name)+ 2]: i16, [$($name)+ 4]: i32, [$($name)+ 8]: i64);
    )*};
}

integer_reductions! {
    [SumInteger]: Line::sum::<i64>,
    [ProductInteger]: Line::product::<i64>,
    [MaxvalInteger]: |line: Line| line.find_integer_extreme(true),
    [MinvalInteger]: |line: Line| line.find_integer_extreme(false),
}
whole_reductions!(Line::sum::<f64>; [SumReal4]: f32, [SumReal8]: f64);
whole_reductions!(Line::product::<f64>; [ProductReal4]: f32, [ProductReal8]: f64);
whole_reductions!(|line: Line| line.find_real_extreme(true); [MaxvalReal4]: f32, [MaxvalReal8]: f64);
whole_reductions!(|line: Line| line.find_real_extreme(false); [MinvalReal4]: f32, [MinvalReal8]: f64);

macro_rules! bitwise_reductions {
    ($($name:ident: $reduce:expr,)*) => {$(
        integer_reductions! { [$name]: $reduce, }
        exports! {
            #[unsafe(link_section = "devicertl.outlined")]
            fn [_FortranA $name Dim](result: Descriptor, array: Descriptor, dim: i32, _file: *const u8, _line: i32, mask: Option<Descriptor>) {
                result.copy_type(array);
                Line::of_all(array, mask).reduce_along(dim, result, $reduce)
            }
        }
    )*};
}

bitwise_reductions! {
    IAll: |line: Line| line.values::<i64>().fold(-1, |all, it| all & it),
    IAny: |line: Line| line.values::<i64>().fold(0, |any, it| any | it),
    IParity: |line: Line| line.values::<i64>().fold(0, |parity, it| parity ^ it),
}

macro_rules! arithmetic_reductions {
    ($($name:ident: $reduce:ident),*) => { exports! {$(
        fn [_FortranACpp $name Complex4](result: *mut Complex32, array: Descriptor, _file: *const u8, _line: i32, _dim: i32, mask: Option<Descriptor>) {
            Line::of_all(array, mask).$reduce::<Complex64>().write(result.cast(), size_of::<Complex32>())
        }
        fn [_FortranACpp $name Complex8](result: *mut Complex64, array: Descriptor, _file: *const u8, _line: i32, _dim: i32, mask: Option<Descriptor>) {
            *result = Line::of_all(array, mask).$reduce()
        }
        #[unsafe(link_section = "devicertl.outlined")]
        fn [_FortranA $name Dim](result: Descriptor, array: Descriptor, dim: i32, _file: *const u8, _line: i32, mask: Option<Descriptor>) {
            result.copy_type(array);
            match array.get_category() {
                Category::Real => Line::of_all(array, mask).reduce_along(dim, result, Line::$reduce::<f64>),
                Category::Complex => Line::of_all(array, mask).reduce_along(dim, result, Line::$reduce::<Complex64>),
                _ => Line::of_all(array, mask).reduce_along(dim, result, Line::$reduce::<i64>),
            }
        }
    )*}};
}
arithmetic_reductions!(Sum: sum, Product: product);

macro_rules! extremes {
    ($($name:ident: $is_max:literal),*) => { exports! {$(
        #[unsafe(link_section = "devicertl.outlined")]
        fn [_FortranA $name Dim](result: Descriptor, array: Descriptor, dim: i32, _file: *const u8, _line: i32, mask: Option<Descriptor>) {
            result.copy_type(array);
            match array.get_category() {
                Category::Real => Line::of_all(array, mask).reduce_along(dim, result, |line| line.find_real_extreme($is_max)),
                _ => Line::of_all(array, mask).reduce_along(dim, result, |line| line.find_integer_extreme($is_max)),
            }
        }
    )*}};
}
extremes!(Maxval: true, Minval: false);

macro_rules! logical_reductions {
    ($($name:ident: $reduce:expr,)*) => { exports! {$(
        fn [_FortranA $name](array: Descriptor) -> bool { $reduce(Line::of_all(array, None)) }
        #[unsafe(link_section = "devicertl.outlined")]
        fn [_FortranA $name Dim](result: Descriptor, array: Descriptor, dim: i32) {
            result.copy_type(array);
            Line::of_all(array, None).reduce_along(dim, result, |line| i64::from($reduce(line)))
        }
    )*}};
}

logical_reductions! {
    All: |line: Line| line.count() == line.length as i64,
    Any: |line: Line| line.count() != 0,
    Parity: |line: Line| line.count() & 1 != 0,
}

exports! {
    fn [_FortranACount](array: Descriptor) -> i64 { Line::of_all(array, None).count() }
    #[unsafe(link_section = "devicertl.outlined")]
    fn [_FortranACountDim](result: Descriptor, array: Descriptor, dim: i32, kind: i32) {
        result.set_integer_kind(kind);
        Line::of_all(array, None).reduce_along(dim, result, Line::count)
    }
    fn [_FortranANorm2_4](array: Descriptor) -> f32 { Line::of_all(array, None).compute_norm() as f32 }
    fn [_FortranANorm2_8](array: Descriptor) -> f64 { Line::of_all(array, None).compute_norm() }
    #[unsafe(link_section = "devicertl.outlined")]
    fn [_FortranANorm2Dim](result: Descriptor, array: Descriptor, dim: i32) {
        result.copy_type(array);
        Line::of_all(array, None).reduce_along(dim, result, Line::compute_norm)
    }
}
