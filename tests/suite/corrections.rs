//! What the build refuses because it would be wrong, and the limits at which a kernel stops.

use host_harness::Arch;
use libtest_mimic::Trial;

use crate::support::{Folder, trial, trials};

pub fn trials() -> Vec<Trial> {
    let mut trials = trials![
        wide_wavefronts_are_refused,
        groupprivate_is_refused,
        a_counter_that_teams_cannot_share_is_refused,
        an_object_of_another_version_is_refused,
        the_rpc_client_merges_with_a_c_library,
        a_large_frame_with_recursion_stops_or_works_on_amd,
        a_rewrite_can_be_disabled,
        remarks_name_the_source_line,
    ];
    for arch in [Arch::SM_90, Arch::GFX90A] {
        let name = format!("corrections::the_stack_size_can_be_raised::{arch}");
        trials.push(trial(name, move || the_stack_size_can_be_raised(arch)));
    }
    trials
}

fn wide_wavefronts_are_refused() {
    let folder = Folder::with(&["saxpy.c"]);
    let compile = |arch| {
        folder.shell(&format!(
            "devicertl cc --arch {arch} -Xarch_device -mwavefrontsize64 -c saxpy.c"
        ))
    };
    compile("gfx1100").fails_with(&["-mwavefrontsize64 is not supported on gfx1100"]);
    compile("gfx90a").succeeds();
}

fn groupprivate_is_refused() {
    let folder = Folder::with(&[]);
    folder.write("tile.c", "int tile[8];\n#pragma omp groupprivate(tile)\n");
    folder
        .shell("devicertl cc --arch sm_90 -fopenmp-version=60 -c tile.c")
        .fails_with(&["tile.c:2:", "clang 22 ignores groupprivate"]);
}

fn a_counter_that_teams_cannot_share_is_refused() {
    let folder = Folder::with(&[]);
    let source = "void number(int *tickets) {\n  int counter = 0;\n\
        #pragma omp target map(from : tickets[:999]) MAP\n\
        #pragma omp teams distribute parallel for\n  for (int i = 0; i < 999; i++)\n\
        #pragma omp atomic capture\n    tickets[i] = counter++;\n}\n";
    folder.write("tickets.c", source);
    let compile = "devicertl cc --arch sm_90 -O2 -c tickets.c";
    folder
        .shell(&format!("{compile} -DMAP="))
        .fails_with(&["tickets.c:3: ", "add the variable to a map clause"]);
    folder
        .shell(&format!("{compile} '-DMAP=map(counter)'"))
        .succeeds();
}

fn an_object_of_another_version_is_refused() {
    let folder = Folder::with(&["saxpy.c"]);
    let other_version = format!(
        "s/{}\", i32 {}/{0}\", i32 999/",
        abi::VERSION_FLAG,
        abi::VERSION
    );
    folder
        .shell(&format!(
            "devicertl cc --arch gfx90a -O2 --offload-device-only -S -emit-llvm saxpy.c -o - |\n\
             sed '{other_version}' | llvm-as-22 -o device.bc\n\
             devicertl install prefix\n\
             ld.lld-22 -shared device.bc prefix/lib/amdgcn-amd-amdhsa/libompdevice.a"
        ))
        .fails_with(&["recompile objects that another version of devicertl built"]);
}

fn the_rpc_client_merges_with_a_c_library() {
    Folder::with(&["rpc_client_of_libc.c"])
        .shell("devicertl run --emulate --arch gfx90a rpc_client_of_libc.c")
        .prints("printed 1\n");
}

fn the_stack_size_can_be_raised(arch: Arch) {
    let folder = Folder::with(&[
        "../programs/stack_overflow_recursion.c",
        "../programs/stack_overflow_alloca.c",
    ]);
    let run = format!("LIBOMPTARGET_STACK_SIZE=65536 devicertl run --emulate --arch {arch}");
    folder
        .shell(&format!("{run} stack_overflow_recursion.c -- 300"))
        .prints("sum 45150\n");
    folder
        .shell(&format!("{run} stack_overflow_alloca.c"))
        .prints("last 9999\n");
}

fn a_large_frame_with_recursion_stops_or_works_on_amd() {
    let folder = Folder::with(&["large_dynamic_frame.c"]);
    let run = "devicertl run --emulate --arch gfx90a large_dynamic_frame.c";
    folder.shell(run).fails_with(&["stack overflow", "16384"]);
    folder
        .shell(&format!("LIBOMPTARGET_STACK_SIZE=32768 {run}"))
        .prints("9 calls\n");
}

const SHOW_REMARKS: &str = "devicertl cc --arch sm_90 -O2 -c dot_product.c '-Rpass=devicertl.*' '-Rpass-missed=devicertl.*' 2>&1";

fn a_rewrite_can_be_disabled() {
    let folder = Folder::with(&["../../examples/dot_product.c"]);
    let compile = |names: &str| {
        folder.shell(&format!(
            "DEVICERTL_DISABLE_REWRITES={names} {SHOW_REMARKS}"
        ))
    };
    assert!(
        compile("")
            .succeeds()
            .stdout
            .contains("devicertl-combined-loop")
    );
    let remarks = compile("combined-loop,devicertl-outermost-region")
        .succeeds()
        .stdout;
    assert!(
        !remarks.contains("devicertl-combined-loop")
            && !remarks.contains("devicertl-outermost-region"),
        "{remarks}"
    );
    let refusal = compile("combined").0;
    assert!(
        !refusal.succeeded()
            && refusal
                .stdout
                .contains("`combined`, which is not a rewrite")
    );
}

fn remarks_name_the_source_line() {
    let folder = Folder::with(&[]);
    let source = "void fill(int n, int *a) {\n#pragma omp target teams distribute parallel for\n\
                  for (int i = 0; i < n; i++)\n#pragma omp simd safelen(2)\n\
                  for (int j = 0; j < n; j++) a[i * n + j] = j;\n}\n";
    folder.write("dot_product.c", source);
    let remarks = folder.shell(SHOW_REMARKS).succeeds().stdout;
    for (flag, line_number) in [
        ("-Rpass=devicertl-combined-loop", 2),
        ("-Rpass-missed=devicertl-warp-simd", 4),
    ] {
        let remark = remarks.lines().find(|line| line.contains(flag));
        assert!(
            remark.is_some_and(|it| it.starts_with(&format!("dot_product.c:{line_number}:"))),
            "{remarks}"
        );
    }
}
