//! Each fault, with the words that name it.

use crate::{ALL, NVIDIA, WAVE64, kernel};

const HEAP: &str = "declare ptr @malloc(i64)\n declare void @free(ptr)";

#[test]
fn each_fault_names_its_cause_and_place() {
    let functions = "
        @fixed = constant i32 1
        declare void @absent()
        define void @endless() {
          %local = alloca [4096 x i8]
          call void @endless()
          ret void
        }
        define void @bare() {
          call void @bare()
          ret void
        }
        define ptr @escape() {
          %local = alloca i32
          ret ptr %local
        }";
    for (body, texts) in [
        (
            "call void @llvm.trap()",
            &["trap, in kernel kernel, team 0, thread 0"][..],
        ),
        ("unreachable\n next:", &["unreachable"]),
        (
            "%p = getelementptr i32, ptr %mine, i32 1\n store i32 0, ptr %p",
            &[
                "out of bounds: write of 4 bytes at offset 280",
                "(280 bytes)",
                "thread 69",
            ],
        ),
        (
            "load i8, ptr null",
            &["out of bounds: read", "not device memory"],
        ),
        (
            "%p = getelementptr i64, ptr addrspace(3) @tile, i32 %tid\n load i64, ptr addrspace(3) %p",
            &["out of bounds", "shared variable `tile`", "thread 64"],
        ),
        (
            "%p = call ptr @escape()\n store i32 1, ptr %p",
            &["out of bounds", "stack"],
        ),
        (
            "call void @llvm.memset.p0.i64(ptr @data, i8 0, i64 5, i1 false)",
            &["out of bounds", "offset 4 of `data`"],
        ),
        (
            "store i32 2, ptr @fixed",
            &["constant memory: write", "`fixed`"],
        ),
        (
            "%p = getelementptr i8, ptr %out, i32 2\n atomicrmw add ptr %p, i32 1 monotonic",
            &["misaligned"],
        ),
        ("call void @endless()", &["stack overflow", "at endless"]),
        ("call void @bare()", &["stack overflow", "at bare"]),
        ("call void @absent()", &["undefined function `absent`"]),
        ("call void %out()", &["no device function"]),
        (
            "%x = uitofp i32 %tid to fp128",
            &["unsupported instruction `%x = uitofp i32 %tid to fp128`"],
        ),
        (
            "call void asm \"mystery;\", \"\"()",
            &["unsupported instruction", "mystery"],
        ),
        (
            "br label %again\n again:\n br label %again\n next:",
            &["deadlock", "looping"],
        ),
    ] {
        for arch in [NVIDIA, WAVE64] {
            kernel(70, body).with(functions).faults(arch, texts);
        }
    }
}

#[test]
fn an_unsupported_instruction_that_is_not_reached_is_no_fault() {
    let body = "
          %never = icmp eq i32 %team, 9
          br i1 %never, label %odd, label %done
        odd:
          %x = uitofp i32 %tid to fp128
          br label %done
        done:
          store i32 1, ptr %mine";
    kernel(3, body).gives(NVIDIA, |_| 1);
}

#[test]
fn the_heap_is_checked_and_limited() {
    let freed = "%p = call ptr @malloc(i64 16)\n store i8 1, ptr %p\n call void @free(ptr %p)\n";
    kernel(1, &format!("{freed} load i8, ptr %p"))
        .with(HEAP)
        .faults(NVIDIA, &["use after free: read"]);
    kernel(1, &format!("{freed} call void @free(ptr %p)"))
        .with(HEAP)
        .faults(NVIDIA, &["not a live allocation"]);
    let exhaust = "
        %p = call ptr @malloc(i64 3000000)
        %got = icmp ne ptr %p, null
        %count = zext i1 %got to i32
        store i32 %count, ptr %mine";
    kernel(4, exhaust)
        .with(HEAP)
        .gives(NVIDIA, |thread| (thread < 2).into());
}

#[test]
fn fresh_shared_memory_is_garbage() {
    let body = "%value = load i32, ptr addrspace(3) @tile\n store i32 %value, ptr %mine";
    for arch in ALL {
        kernel(1, body).gives(arch, |_| 0xcdcd_cdcd);
        kernel(1, body)
            .sanitized()
            .faults(arch, &["uninitialised shared memory: read", "`tile`"]);
    }
}

/// Threads below 40 run `first`, and the others `second`.
fn split(first: &str, second: &str) -> String {
    format!(
        "  %is_first = icmp ult i32 %tid, 40
           br i1 %is_first, label %first, label %second
         first:
           {first}
           br label %done
         second:
           {second}
           br label %done
         done:"
    )
}

#[test]
fn a_deadlock_says_where_each_warp_waits() {
    let body = split(
        "call void @llvm.nvvm.bar.warp.sync(i32 -1)\n BARRIER",
        "call void @llvm.nvvm.barrier.cta.sync.all(i32 1)",
    );
    let places = [
        "deadlock",
        "warp 0, lanes 0xffffffff: waiting at barrier 0",
        "warp 1, lanes 0xff: waiting for lanes 0xffffffff",
        "warp 1, lanes 0xffffff00: waiting at barrier 1",
        "warps 2 to 3, lanes 0xffffffff: waiting at barrier 1",
    ];
    kernel(128, &body).faults(NVIDIA, &places);
}

#[test]
fn a_ballot_may_name_lanes_that_have_exited() {
    let vote = "%votes = call i32 @llvm.nvvm.vote.ballot.sync(i32 -1, i1 true)\n store i32 %votes, ptr %mine";
    assert_eq!(
        kernel(64, &split(vote, "")).sanitized().on(NVIDIA).out[39],
        0xff
    );
}

#[test]
fn the_sanitizer_finds_what_a_gpu_lets_pass() {
    let aligned = "call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)";
    let foreign = "
        %local = alloca i32
        %slot = getelementptr ptr, ptr addrspace(3) @tile, i32 %tid
        store ptr %local, ptr addrspace(3) %slot
        BARRIER
        %first = load ptr, ptr addrspace(3) @tile
        store i32 1, ptr %first";
    for (body, texts) in [
        (
            &split(aligned, "")[..],
            &["divergent barrier", "thread 40", "it has exited"][..],
        ),
        (
            &split(aligned, aligned),
            &["divergent barrier", "it is instead"],
        ),
        (
            &split(
                "call i32 @llvm.nvvm.shfl.sync.down.i32(i32 -1, i32 0, i32 1, i32 31)",
                "",
            ),
            &[
                "divergent warp operation: a shuffle reads lane 8",
                "thread 39",
            ],
        ),
        (
            "%p = getelementptr i8, ptr %out, i32 2\n load i32, ptr %p, align 4",
            &["misaligned access", "aligned to 4"],
        ),
        (
            foreign,
            &[
                "another thread's private memory",
                "stack of thread 0",
                "thread 1",
            ],
        ),
    ] {
        assert_eq!(kernel(64, body).on(NVIDIA).out, [0; 64]);
        kernel(64, body).sanitized().faults(NVIDIA, texts);
    }
}
