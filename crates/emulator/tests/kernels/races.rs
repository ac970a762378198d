//! What the sanitizer takes to order two accesses, and what it does not.

use crate::warps::LOCKED_INCREMENT;
use crate::{ALL, NVIDIA, WAVE64, kernel};

/// Thread 0 of team 0 writes `@data` and raises `@flag`; one other thread waits for that and reads.
fn message(before_flag: &str, raise: &str, poll: &str, after_flag: &str) -> String {
    format!(
        "  %offset = mul i32 %team, 64
           %id = add i32 %offset, %tid
           switch i32 %id, label %done [i32 0, label %send  i32 64, label %wait]
         send:
           store i32 7, ptr @data
           {before_flag}
           store atomic i32 1, ptr @flag {raise}, align 4
           br label %done
         wait:
           %seen = load atomic i32, ptr @flag {poll}, align 4
           %is_set = icmp ne i32 %seen, 0
           br i1 %is_set, label %receive, label %wait
         receive:
           {after_flag}
           %value = load i32, ptr @data
           store i32 %value, ptr %out
           br label %done
         done:"
    )
}

#[test]
fn a_message_needs_a_release_and_an_acquire_that_reach_both_threads() {
    let relaxed = "DEVICE monotonic";
    // Each case: whether it is ordered within a team, and between teams.
    for (parts, in_team, across) in [
        (["", "DEVICE release", "DEVICE acquire", ""], true, true),
        (
            [
                "fence DEVICE release",
                relaxed,
                relaxed,
                "fence DEVICE acquire",
            ],
            true,
            true,
        ),
        (["fence seq_cst", relaxed, "DEVICE acquire", ""], true, true),
        (["", "TEAM release", "TEAM acquire", ""], true, false),
        (
            [
                "fence TEAM release",
                relaxed,
                relaxed,
                "fence DEVICE acquire",
            ],
            true,
            false,
        ),
        (
            [
                "fence DEVICE release",
                relaxed,
                relaxed,
                "fence TEAM acquire",
            ],
            true,
            false,
        ),
        (["", relaxed, "DEVICE acquire", ""], false, false),
        (["", "DEVICE release", relaxed, ""], false, false),
        (
            [
                "fence DEVICE acquire",
                relaxed,
                relaxed,
                "fence DEVICE release",
            ],
            false,
            false,
        ),
    ] {
        let body = message(parts[0], parts[1], parts[2], parts[3]);
        for (sent, is_ordered) in [
            (kernel(65, &body), in_team),
            (kernel(1, &body).teams(2), across),
        ] {
            for arch in [NVIDIA, WAVE64] {
                if is_ordered {
                    assert_eq!(sent.sanitized().on(arch).out[0], 7);
                } else {
                    sent.sanitized()
                        .faults(arch, &["data race: read", "write by team 0, thread 0"]);
                }
            }
        }
    }
}

/// Every thread writes its element, runs `between`, and reads its neighbour's at a distance.
fn neighbours(distance: u32, between: &str) -> String {
    format!(
        "store i32 1, ptr %mine
         {between}
         %other = xor i32 %tid, {distance}
         %theirs = getelementptr i32, ptr %out, i32 %other
         %value = load i32, ptr %theirs"
    )
}

#[test]
fn barriers_order_a_team_and_warp_syncs_only_a_warp() {
    let nvidia_sync = "call void @llvm.nvvm.bar.warp.sync(i32 -1)";
    let amd_sync = "call void @llvm.amdgcn.wave.barrier()";
    for (arch, distance, between, is_ordered) in [
        (NVIDIA, 64, "BARRIER", true),
        (WAVE64, 64, "BARRIER", true),
        (WAVE64, 64, "call void @llvm.amdgcn.s.barrier()", false),
        (NVIDIA, 1, nvidia_sync, true),
        (NVIDIA, 32, nvidia_sync, false),
        (WAVE64, 32, amd_sync, true),
        (WAVE64, 64, amd_sync, false),
        (NVIDIA, 1, "", false),
        (WAVE64, 1, "", false),
    ] {
        let body = neighbours(distance, between);
        let fault = kernel(128, &body).sanitized().try_on(arch).err();
        assert_eq!(
            fault.as_ref().map(|fault| &fault[..9]),
            (!is_ordered).then_some("data race"),
            "{arch} {distance} {between}"
        );
    }
}

#[test]
fn a_write_races_with_the_read_of_any_other_thread() {
    for writer in [0, 63] {
        let body = format!(
            "  %value = load i32, ptr @data
               store i32 %value, ptr %mine
               %writes = icmp eq i32 %tid, {writer}
               br i1 %writes, label %write, label %done
             write:
               store i32 5, ptr @data
               br label %done
             done:"
        );
        kernel(64, &body)
            .sanitized()
            .faults(WAVE64, &["data race: write", "after the read"]);
    }
}

#[test]
fn atomics_race_only_beyond_their_scope() {
    for arch in ALL {
        let add = |scope: &str| format!("atomicrmw add ptr %out, i32 1 {scope} monotonic");
        assert_eq!(
            kernel(70, &add("DEVICE")).teams(2).sanitized().on(arch).out[0],
            140
        );
        assert_eq!(kernel(70, &add("TEAM")).sanitized().on(arch).out[0], 70);
        kernel(70, &add("TEAM"))
            .teams(2)
            .sanitized()
            .faults(arch, &["data race", "team-scope atomic write by team 0"]);
    }
}

#[test]
fn a_lock_without_ordering_protects_nothing() {
    let relaxed = LOCKED_INCREMENT.replace("DEVICE release", "DEVICE monotonic");
    kernel(2, &relaxed)
        .sanitized()
        .faults(NVIDIA, &["data race"]);
}

#[test]
fn neighbouring_bytes_and_equal_values_do_not_race() {
    let bytes = "%byte = getelementptr i8, ptr %out, i32 %tid\n store i8 1, ptr %byte";
    kernel(64, bytes)
        .sanitized()
        .gives(NVIDIA, |word| if word < 16 { 0x0101_0101 } else { 0 });
    assert_eq!(
        kernel(64, "store i32 3, ptr %out")
            .sanitized()
            .on(NVIDIA)
            .out[0],
        3
    );
    kernel(64, "store i32 %tid, ptr %out")
        .sanitized()
        .faults(NVIDIA, &["data race: write"]);
}
