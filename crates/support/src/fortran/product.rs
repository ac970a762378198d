//! `dot_product` and `matmul`.

use super::descriptor::Descriptor;
use super::number::{Category, Number};
use crate::runtime::require;
use num_complex::{Complex32, Complex64};

#[inline(always)]
fn compute_dot_product<N: Number>(
    left: Descriptor,
    right: Descriptor,
    conjugate: impl Fn(N) -> N,
) -> N {
    require(
        left.get_extent(0) == right.get_extent(0),
        c"the arguments of dot_product have different sizes",
    );
    (0..left.get_extent(0)).fold(N::zero(), |sum, index| {
        sum + conjugate(left.load(index)) * right.load(index)
    })
}

/// `finish` converts each sum to the result's value.
#[inline(always)]
fn multiply<N: Number>(
    result: Descriptor,
    left: Descriptor,
    right: Descriptor,
    is_transposed: bool,
    finish: impl Fn(N) -> N,
) {
    // A vector on the left is a transposed column.
    let is_transposed = is_transposed || left.rank == 1;
    let (row_count, length) = (
        left.get_extent(is_transposed.into()),
        left.get_extent((!is_transposed).into()),
    );
    let (row_step, step) = if is_transposed {
        (length, 1)
    } else {
        (1, row_count)
    };
    require(
        length == right.get_extent(0),
        c"the shapes of the arguments of matmul do not conform",
    );
    result.allocate_result(|axis| {
        if axis == 0 && left.rank == 2 {
            row_count
        } else {
            right.get_extent(1)
        }
    });
    for column in 0..right.get_extent(1) {
        for row in 0..row_count {
            let terms = (0..length).map(|it| {
                left.load::<N>(row * row_step + it * step) * right.load(it + column * length)
            });
            result.store(
                row + column * row_count,
                finish(terms.fold(N::zero(), N::add)),
            );
        }
    }
}

/// flang has given `result` its type.
#[inline(never)]
#[unsafe(link_section = "devicertl.outlined")]
fn multiply_matrices(result: Descriptor, left: Descriptor, right: Descriptor, is_transposed: bool) {
    match result.get_category() {
        Category::Real => multiply::<f64>(result, left, right, is_transposed, |it| it),
        Category::Complex => multiply::<Complex64>(result, left, right, is_transposed, |it| it),
        category => multiply::<i64>(result, left, right, is_transposed, |it| {
            if category == Category::Logical {
                (it != 0).into()
            } else {
                it
            }
        }),
    }
}

macro_rules! matrix_products {
    ($types:tt) => { matrix_products!($types, $types); };
    ([$($left:ident)*], $types:tt) => { $(matrix_products!($left, $types);)* };
    ($left:ident, [$($right:ident)*]) => { exports! {$(
        fn [_FortranAMatmul $left $right](result: Descriptor, left: Descriptor, right: Descriptor) { multiply_matrices(result, left, right, false) }
        fn [_FortranAMatmulTranspose $left $right](result: Descriptor, left: Descriptor, right: Descriptor) { multiply_matrices(result, left, right, true) }
    )*}};
}
matrix_products!([Integer1 Integer2 Integer4 Integer8 Real4 Real8 Complex4 Complex8]);
matrix_products!([Logical1 Logical2 Logical4 Logical8]);

macro_rules! dot_products {
    ($($name:ident: $number:ty => $result:ty),*) => { exports! {$(
        fn [_FortranADotProduct $name](left: Descriptor, right: Descriptor) -> $result { compute_dot_product::<$number>(left, right, |it| it) as $result }
    )*}};
}
dot_products!(Integer1: i64 => i8, Integer2: i64 => i16, Integer4: i64 => i32, Integer8: i64 => i64, Real4: f64 => f32, Real8: f64 => f64);

exports! {
    fn [_FortranADotProductLogical](left: Descriptor, right: Descriptor) -> bool { compute_dot_product::<i64>(left, right, |it| it) != 0 }
    fn [_FortranACppDotProductComplex4](result: *mut Complex32, left: Descriptor, right: Descriptor) {
        compute_dot_product(left, right, |it: Complex64| it.conj()).write(result.cast(), size_of::<Complex32>())
    }
    fn [_FortranACppDotProductComplex8](result: *mut Complex64, left: Descriptor, right: Descriptor) {
        *result = compute_dot_product(left, right, |it: Complex64| it.conj())
    }
}
