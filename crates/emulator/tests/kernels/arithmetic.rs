//! Operations that compiled test programs seldom reach, against values worked out by other means.

use crate::{NVIDIA, WAVE64, kernel};

/// The low 32 bits of the value of `instruction`, which has `bits` bits and the type `ty`.
fn low_word(arch: &str, ty: &str, bits: u32, instruction: &str) -> u32 {
    let body = format!(
        "%value = {instruction}
         %bits = bitcast {ty} %value to i{bits}
         %wide = zext i{bits} %bits to i256
         %low = trunc i256 %wide to i32
         store i32 %low, ptr %out"
    );
    kernel(1, &body).on(arch).out[0]
}

#[test]
fn integers_of_any_width_match_rusts() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..60 {
        let bits = random.choice([7, 24, 32, 47, 64, 65, 100]).unwrap();
        let [a, b] = [(); 2].map(|()| random.i128(..) >> (128 - bits));
        let (limit, shift) = ((1i128 << (bits - 1)) - 1, random.u32(..bits));
        let unsigned = |value: i128| value as u128 & !0 >> (128 - bits);
        let intrinsic = |name: &str, more: &str| {
            format!("call i{bits} @llvm.{name}.i{bits}(i{bits} {a}, {more})")
        };
        for (instruction, expected) in [
            (format!("mul i{bits} {a}, {b}"), a.wrapping_mul(b)),
            (
                format!("sdiv i{bits} {a}, {}", b >> 3 | 1),
                a / (b >> 3 | 1),
            ),
            (
                format!("urem i{bits} {a}, {}", b | 1),
                (unsigned(a) % unsigned(b | 1)) as i128,
            ),
            (format!("ashr i{bits} {a}, {shift}"), a >> shift),
            (
                intrinsic("sadd.sat", &format!("i{bits} {b}")),
                (a + b).clamp(!limit, limit),
            ),
            (
                intrinsic("ctlz", "i1 false"),
                (unsigned(a).leading_zeros() - (128 - bits)).into(),
            ),
            (
                intrinsic("fshr", &format!("i{bits} {b}, i{bits} {shift}")),
                a << (bits - shift) | (unsigned(b) >> shift) as i128,
            ),
        ] {
            assert_eq!(
                low_word(NVIDIA, &format!("i{bits}"), bits, &instruction),
                unsigned(expected) as u32,
                "{instruction}"
            );
        }
    }
}

#[test]
fn floats_round_as_asked() {
    let third = (1.0f32 / 3.0).to_bits();
    let root = 2.0f32.sqrt().to_bits();
    for (ty, bits, instruction, expected) in [
        (
            "float",
            32,
            "call float @llvm.nvvm.div.rn.f(float 1.0, float 3.0)",
            third,
        ),
        (
            "float",
            32,
            "call float @llvm.nvvm.div.rz.f(float 1.0, float 3.0)",
            third - 1,
        ),
        (
            "float",
            32,
            "call float @llvm.nvvm.sqrt.rm.f(float 2.0)",
            root,
        ),
        (
            "float",
            32,
            "call float @llvm.nvvm.sqrt.rp.f(float 2.0)",
            root + 1,
        ),
        (
            "float",
            32,
            "call float @llvm.nvvm.i2f.rp(i32 16777217)",
            16777218f32.to_bits(),
        ),
        (
            "float",
            32,
            "call float @llvm.nvvm.mul.rn.ftz.f(float 0x3810000000000000, float -0.5)",
            1 << 31,
        ),
        (
            "i32",
            32,
            "call i32 @llvm.nvvm.d2i.rm(double -2.5)",
            -3i32 as u32,
        ),
        ("i8", 8, "call i8 @llvm.fptosi.sat.i8.f32(float 300.0)", 127),
        ("half", 16, "fdiv half 1.0, 3.0", 0x3555),
        ("bfloat", 16, "fdiv bfloat 1.0, 3.0", 0x3eab),
        (
            "i1",
            1,
            "call i1 @llvm.is.fpclass.f64(double -0.0, i32 32)",
            1,
        ),
        ("i1", 1, "fcmp ult float 0x7FF8000000000000, 1.0", 1),
        (
            "<4 x i1>",
            4,
            "icmp slt <4 x i8> <i8 -1, i8 1, i8 0, i8 -128>, zeroinitializer",
            0b1001,
        ),
    ] {
        assert_eq!(
            low_word(NVIDIA, ty, bits, instruction),
            expected,
            "{instruction}"
        );
    }
}

#[test]
fn variadic_arguments_and_dynamic_allocas_are_each_lanes_own() {
    let second = "
        define i32 @second(i32 %unused, ...) {
          %list = alloca ptr
          call void @llvm.va_start.p0(ptr %list)
          %start = load ptr, ptr %list
          %next = getelementptr i8, ptr %start, i32 8
          %value = load i32, ptr %next
          ret i32 %value
        }";
    let body = "
        %length = add i32 %tid, 1
        %array = alloca i32, i32 %length
        %last = getelementptr i32, ptr %array, i32 %tid
        store i32 %length, ptr %last
        %got = call i32 (i32, ...) @second(i32 0, double 1.0, i32 %tid)
        %kept = load i32, ptr %last
        %sum = add i32 %got, %kept
        store i32 %sum, ptr %mine";
    for arch in [NVIDIA, WAVE64] {
        kernel(70, body)
            .with(second)
            .gives(arch, |thread| 2 * thread + 1);
    }
}
