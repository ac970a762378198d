//! Stack limits and stack addresses.

use crate::{ALL, Kernel, NVIDIA, WAVE64, kernel};
use emulator::StackLimit;

/// Each level takes 64 bytes: 48 of locals and 16 for the call.
const RECURSE: &str = "
    define void @recurse(i32 %depth) {
      %locals = alloca [48 x i8]
      %next = sub i32 %depth, 1
      %is_last = icmp eq i32 %next, 0
      br i1 %is_last, label %done, label %deeper
    deeper:
      call void @recurse(i32 %next)
      br label %done
    done:
      ret void
    }";

fn limit_stack(body: &str, has_bounded_stack: bool) -> Kernel<'_> {
    Kernel {
        stack_limit: StackLimit {
            bytes: 1024,
            origin: "the test's limit",
        },
        has_bounded_stack,
        ..kernel(70, body).with(RECURSE)
    }
}

#[test]
fn an_unbounded_stack_overflows_one_frame_past_its_limit() {
    let fits = "call void @recurse(i32 16)\n store i32 1, ptr %mine";
    let overflows = "
        %is_deepest = icmp eq i32 %tid, 69
        %depth = select i1 %is_deepest, i32 17, i32 16
        call void @recurse(i32 %depth)";
    let message = "stack overflow: 1040 bytes exceed the limit of 1024 (the test's limit)";
    for arch in ALL {
        limit_stack(fits, false).gives(arch, |_| 1);
        limit_stack(overflows, false).faults(arch, &[message, "thread 69"]);
    }
}

#[test]
fn a_bounded_stack_is_limited_only_by_a_dynamic_alloca() {
    let fixed = "alloca [4096 x i8]\n store i32 1, ptr %mine";
    limit_stack(fixed, true).gives(NVIDIA, |_| 1);
    limit_stack("alloca i128, i32 %tid", true).faults(NVIDIA, &["stack overflow", "thread 65"]);
}

#[test]
fn a_difference_of_stack_pointers_gives_the_usage() {
    let functions = "
        define i64 @get_stack_pointer() {
          %locals = alloca [48 x i8]
          %pointer = call ptr @llvm.stacksave.p0()
          %address = ptrtoint ptr %pointer to i64
          ret i64 %address
        }";
    let body = "
        %pointer = call ptr @llvm.stacksave.p0()
        %outer = ptrtoint ptr %pointer to i64
        %inner = call i64 @get_stack_pointer()
        %usage = sub i64 %inner, %outer
        %narrow = trunc i64 %usage to i32
        store i32 %narrow, ptr %mine";
    kernel(70, body).with(functions).gives(NVIDIA, |_| 64);
}

#[test]
fn a_private_pointer_converts_to_its_stack_offset_and_back() {
    let body = "
        %local = alloca [2 x i32], addrspace(5)
        %pointer = call ptr addrspace(5) @llvm.stacksave.p5()
        %top = ptrtoint ptr addrspace(5) %pointer to i32
        %offset = sub i32 %top, 8
        %alias = inttoptr i32 %offset to ptr addrspace(5)
        store i32 %top, ptr addrspace(5) %alias
        %value = load i32, ptr addrspace(5) %local
        store i32 %value, ptr %mine";
    // The first 16 bytes of a stack are unused.
    kernel(70, body).sanitized().gives(WAVE64, |_| 16 + 8);
}
