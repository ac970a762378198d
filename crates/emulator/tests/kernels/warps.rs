//! Divergence, barriers, warp operations, progress and counts.

use crate::{ALL, NVIDIA, WAVE32, WAVE64, kernel};

/// Every thread adds one to `%out[0]` under a spin lock.
pub const LOCKED_INCREMENT: &str = "
      br label %spin
    spin:
      %try = cmpxchg ptr @flag, i32 0, i32 1 DEVICE acquire monotonic
      %got = extractvalue {i32, i1} %try, 1
      br i1 %got, label %held, label %spin
    held:
      %old = load i32, ptr %out
      %new = add i32 %old, 1
      store i32 %new, ptr %out
      store atomic i32 0, ptr @flag DEVICE release, align 4";

/// Every team but the last waits for the last.
pub const WAIT_FOR_LAST_TEAM: &str = "
      %is_last = icmp eq i32 %team, LAST
      br i1 %is_last, label %signal, label %wait
    signal:
      store atomic i32 1, ptr @flag DEVICE release, align 4
      br label %wait
    wait:
      %seen = load atomic i32, ptr @flag DEVICE acquire, align 4
      %is_set = icmp ne i32 %seen, 0
      br i1 %is_set, label %done, label %wait
    done:";

#[test]
fn lanes_reconverge_after_a_loop_of_uneven_trips_and_paths() {
    let body = "
          br label %loop
        loop:
          %i = phi i32 [0, %entry], [%next, %odd], [%next, %even]
          %next = add i32 %i, 1
          %here = call i32 @count_active()
          %is_odd = trunc i32 %tid to i1
          br i1 %is_odd, label %odd, label %even
        odd:
          %odd_more = icmp ult i32 %i, %tid
          br i1 %odd_more, label %loop, label %done
        even:
          %even_more = icmp ult i32 %i, %tid
          br i1 %even_more, label %loop, label %done
        done:
          %all = call i32 @count_active()
          %high = shl i32 %all, 8
          %both = or i32 %high, %here
          store i32 %both, ptr %mine";
    for (arch, lanes, mask) in [
        (
            NVIDIA,
            32,
            "%narrow = call i32 @llvm.nvvm.activemask()\n %mask = zext i32 %narrow to i64",
        ),
        (
            WAVE32,
            32,
            "%mask = call i64 @llvm.amdgcn.ballot.i64(i1 true)",
        ),
        (
            WAVE64,
            64,
            "%mask = call i64 @llvm.amdgcn.ballot.i64(i1 true)",
        ),
    ] {
        let count_active = format!(
            "define i32 @count_active() {{
               {mask}
               %count = call i64 @llvm.ctpop.i64(i64 %mask)
               %low = trunc i64 %count to i32
               ret i32 %low
             }}"
        );
        kernel(lanes, body)
            .with(&count_active)
            .gives(arch, |lane| lanes << 8 | (lanes - lane));
    }
}

#[test]
fn phis_take_their_values_at_once() {
    let body = "
          br label %loop
        loop:
          %a = phi i32 [1, %entry], [%b, %loop]
          %b = phi i32 [2, %entry], [%a, %loop]
          %i = phi i32 [0, %entry], [%next, %loop]
          %next = add i32 %i, 1
          %more = icmp ult i32 %i, %tid
          br i1 %more, label %loop, label %done
        done:
          store i32 %a, ptr %mine";
    kernel(40, body).gives(WAVE64, |thread| 1 + thread % 2);
}

#[test]
fn a_barrier_holds_every_warp_under_any_seed() {
    let body = "
        %slot = getelementptr i32, ptr addrspace(3) @tile, i32 %tid
        store i32 %tid, ptr addrspace(3) %slot
        BARRIER
        %mirror = sub i32 99, %tid
        %other = getelementptr i32, ptr addrspace(3) @tile, i32 %mirror
        %value = load i32, ptr addrspace(3) %other
        store i32 %value, ptr %mine";
    for arch in ALL {
        for seed in 0..4 {
            kernel(100, body)
                .seed(seed)
                .sanitized()
                .gives(arch, |thread| 99 - thread);
        }
    }
}

#[test]
fn a_counted_barrier_leaves_the_other_warps_out() {
    let body = "
          %is_worker = icmp ult i32 %tid, 64
          br i1 %is_worker, label %work, label %idle
        work:
          call void @llvm.nvvm.barrier.cta.sync.count(i32 3, i32 64)
          %ticket = atomicrmw add ptr @data, i32 1 monotonic
          br label %idle
        idle:
          BARRIER
          %total = load i32, ptr @data
          store i32 %total, ptr %mine";
    kernel(96, body).gives(NVIDIA, |_| 64);
    assert_eq!(kernel(96, body).on(NVIDIA).counts.barriers, 2);
}

#[test]
fn exited_threads_release_a_barrier() {
    let body = "
          %stays = icmp ult i32 %tid, 5
          br i1 %stays, label %wait, label %done
        wait:
          BARRIER
          store i32 1, ptr %mine
          br label %done
        done:";
    for arch in ALL {
        kernel(130, body).gives(arch, |thread| (thread < 5).into());
    }
}

#[test]
fn shuffles_stay_within_their_segment() {
    type Source = fn(u32) -> u32;
    let modes: [(&str, u32, Source); 4] = [
        ("idx", 0x181f, |lane| lane / 8 * 8 + 3),
        (
            "up",
            0x1800,
            |lane| if lane % 8 < 3 { lane } else { lane - 3 },
        ),
        (
            "down",
            0x181f,
            |lane| if lane % 8 < 5 { lane + 3 } else { lane },
        ),
        ("bfly", 0x1f, |lane| lane ^ 3),
    ];
    for (mode, bounds, source) in modes {
        let body = format!(
            "%got = call i32 @llvm.nvvm.shfl.sync.{mode}.i32(i32 -1, i32 %tid, i32 3, i32 {bounds})
             store i32 %got, ptr %mine"
        );
        kernel(64, &body).gives(NVIDIA, source);
    }
}

#[test]
fn diverged_nvidia_lanes_meet_at_different_shuffles() {
    let body = "
          %is_odd = trunc i32 %tid to i1
          br i1 %is_odd, label %odd, label %even
        odd:
          %a = call i32 @llvm.nvvm.shfl.sync.bfly.i32(i32 -1, i32 %tid, i32 1, i32 31)
          br label %done
        even:
          %b = call i32 @llvm.nvvm.shfl.sync.bfly.i32(i32 -1, i32 77, i32 1, i32 31)
          br label %done
        done:
          %got = phi i32 [%a, %odd], [%b, %even]
          store i32 %got, ptr %mine";
    kernel(32, body).gives(NVIDIA, |lane| if lane % 2 == 1 { 77 } else { lane + 1 });
}

#[test]
fn matching_groups_the_lanes_by_value() {
    let body = "
        %key = urem i32 %tid, 4
        %peers = call i32 @llvm.nvvm.match.any.sync.i32(i32 -1, i32 %key)
        store i32 %peers, ptr %mine";
    kernel(32, body).gives(NVIDIA, |lane| 0x1111_1111 << (lane % 4));
}

#[test]
fn amd_lanes_count_and_permute_across_the_whole_wavefront() {
    let body = "
        %low = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
        %lane = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %low)
        %next = add i32 %lane, 1
        %byte = shl i32 %next, 2
        %got = call i32 @llvm.amdgcn.ds.bpermute(i32 %byte, i32 %tid)
        store i32 %got, ptr %mine";
    for (arch, lanes) in [(WAVE32, 32), (WAVE64, 64)] {
        kernel(128, body).gives(arch, |thread| thread / lanes * lanes + (thread + 1) % lanes);
    }
}

#[test]
fn a_shift_within_rows_leaves_the_old_value_where_there_is_no_source() {
    let body = "
        %got = call i32 @llvm.amdgcn.update.dpp.i32(i32 999, i32 %tid, i32 258, i32 15, i32 15, i1 false)
        store i32 %got, ptr %mine";
    for arch in [WAVE32, WAVE64] {
        let has_source = |thread| thread % 16 < 14 && thread + 2 < 40;
        kernel(40, body).gives(
            arch,
            |thread| if has_source(thread) { thread + 2 } else { 999 },
        );
    }
}

#[test]
fn a_lock_within_a_warp_works_on_nvidia_and_deadlocks_on_amd() {
    let contended = kernel(70, LOCKED_INCREMENT).teams(3);
    assert_eq!(contended.on(NVIDIA).out[0], 210);
    for seed in 0..4 {
        assert_eq!(contended.seed(seed).sanitized().on(NVIDIA).out[0], 210);
        contended
            .seed(seed)
            .faults(WAVE64, &["deadlock", "looping", "held in lock-step"]);
    }
}

#[test]
fn a_team_can_wait_for_a_later_one_only_while_there_is_room() {
    for arch in ALL {
        assert_eq!(
            kernel(1, &WAIT_FOR_LAST_TEAM.replace("LAST", "19"))
                .teams(20)
                .on(arch)
                .out
                .len(),
            20
        );
        kernel(1, &WAIT_FOR_LAST_TEAM.replace("LAST", "499"))
            .teams(500)
            .faults(arch, &["deadlock", "of the 500 teams resident"]);
    }
}

#[test]
fn a_long_search_that_polls_a_flag_is_no_deadlock() {
    let body = "
          br label %search
        search:
          %i = phi i32 [0, %entry], [%next, %search]
          %next = add i32 %i, 1
          %stop = load atomic i32, ptr @flag monotonic, align 4
          %limit = add i32 %stop, 20000
          %more = icmp ult i32 %next, %limit
          br i1 %more, label %search, label %done
        done:
          store i32 %next, ptr %mine";
    kernel(1, body).gives(NVIDIA, |_| 20000);
}

#[test]
fn seeds_vary_the_order_and_repeat_it() {
    let body = "
        %ticket = atomicrmw add ptr @data, i32 1 monotonic
        %index = mul i32 %team, 64
        %slot = getelementptr i32, ptr %mine, i32 %index
        store i32 %ticket, ptr %slot";
    let tickets = |seed| kernel(64, body).teams(6).seed(seed).on(NVIDIA).out;
    assert_eq!(tickets(1), tickets(1));
    assert_ne!(tickets(1), tickets(2));
    let mut sorted = tickets(3);
    sorted.sort_unstable();
    assert_eq!(sorted, (0..384).collect::<Vec<_>>());
}

#[test]
fn seeds_permute_teams_only_within_windows_of_1024() {
    // The clock rises with each instruction, so it gives the order in which teams first run.
    let body = "
        %clock = call i64 @llvm.readcyclecounter()
        %start = trunc i64 %clock to i32
        %slot = getelementptr i32, ptr %out, i32 %team
        store i32 %start, ptr %slot";
    const MAX_RESIDENT_TEAMS: usize = 16;
    for seed in 0..4 {
        let starts = kernel(1, body).teams(2500).seed(seed).on(NVIDIA).out;
        let mut teams = Vec::from_iter(0..starts.len());
        teams.sort_by_key(|&team| starts[team]);
        assert!(starts.iter().all(|&start| start != 0), "a team did not run");
        for (position, team) in teams.iter().enumerate() {
            let first = team / 1024 * 1024;
            let allowed =
                first.saturating_sub(MAX_RESIDENT_TEAMS)..first + 1024 + MAX_RESIDENT_TEAMS;
            assert!(allowed.contains(&position), "team {team} at {position}");
        }
        let is_displaced = |(position, &team): (usize, &usize)| position.abs_diff(team) > 512;
        assert!(teams.iter().enumerate().any(is_displaced));
    }
}

#[test]
fn counts_are_of_warps_lanes_and_sectors() {
    let body = "
        store i32 1, ptr %mine
        BARRIER
        %old = atomicrmw add ptr @data, i32 1 monotonic
        %block = call ptr @malloc(i64 8)
        call void @free(ptr %block)";
    let counts = kernel(64, body)
        .teams(3)
        .with("declare ptr @malloc(i64)\n declare void @free(ptr)")
        .on(NVIDIA)
        .counts;
    let expected = emulator::Counts {
        warp_instructions: 6 * 9,
        longest_team: 2 * 9,
        barriers: 3,
        atomics: 192,
        global_transactions: 6 * (4 + 1),
        heap_calls: 384,
        lane_instructions: 192 * 9,
        global_bytes: 192 * (4 + 4),
    };
    assert_eq!(counts, expected);
}

#[test]
fn transactions_follow_the_stride_between_lanes() {
    for (stride, sectors) in [(0, 1), (1, 8), (2, 16), (3, 24), (8, 64), (16, 64)] {
        let body = format!(
            "%index = mul i32 %tid, {stride}\n %p = getelementptr i32, ptr %out, i32 %index\n load i32, ptr %p"
        );
        assert_eq!(
            kernel(64, &body)
                .teams(16)
                .on(WAVE64)
                .counts
                .global_transactions,
            16 * sectors
        );
    }
}

#[test]
fn contention_for_a_lock_costs_in_proportion_to_the_teams() {
    let instructions = |teams| {
        kernel(64, LOCKED_INCREMENT)
            .teams(teams)
            .on(NVIDIA)
            .counts
            .warp_instructions
    };
    assert_eq!(instructions(8), 8 * instructions(1));
}

#[test]
fn printf_formats_as_c_does() {
    let functions = r#"
        @format = constant [27 x i8] c"%-3d|%*.1f|%lx|%.2s|%c%%|\0A\00"
        @text = constant [3 x i8] c"abc"
        @values = constant {i32, i32, double, i64, ptr, i32} {i32 -1, i32 5, double 2.5, i64 u0xabcdef012, ptr @text, i32 65}
        declare i32 @vprintf(ptr, ptr)"#;
    let ran = kernel(2, "call i32 @vprintf(ptr @format, ptr @values)")
        .with(functions)
        .on(NVIDIA);
    assert_eq!(ran.printed, "-1 |  2.5|abcdef012|ab|A%|\n".repeat(2));
}
