//! LLVM's optimiser keeps rewriting kernels with our runtime, and judges each kernel on its own.

use std::{collections::BTreeMap, os::unix::fs::symlink};

use host_harness::{Arch, BuildOptions, Footprint, StackSize::Bounded, Toolchain, footprints};
use libtest_mimic::Trial;

use crate::support::{Folder, in_repository, trial, trials};

const MADE_SPMD: &str = "[OMP120]";
const OWN_STATE_MACHINE: &str = "[OMP131]";
const INDIRECT_CALL_IN_STATE_MACHINE: &str = "[OMP132]";
const LOCAL_LEFT_ON_THE_HEAP: &str = "[OMP112]";

/// Microkernels, each with a remark that linking it must draw.
const REWRITES: [(&str, &str); 5] = [
    ("generic/converted_guarded", MADE_SPMD),
    ("per_row/matvec", MADE_SPMD),
    ("many_teams/teams_only", MADE_SPMD),
    ("generic/stays_reducing", OWN_STATE_MACHINE),
    ("sharing/team_array", "with 768 bytes of shared memory"),
];

pub fn trials() -> Vec<Trial> {
    let mut trials = trials![
        cheap_reductions_are_unrolled,
        the_link_copies_nothing_that_grows_with_the_kernels,
        recursion_gets_a_stack_on_nvidia,
        a_region_at_o0_leaves_room_for_a_wide_team
    ];
    for arch in [Arch::SM_90, Arch::GFX90A] {
        for (kernel, remark) in REWRITES {
            let name = format!("optimiser::rewrites::{kernel}::{arch}");
            trials.push(trial(name, move || rewrites(kernel, remark, arch)));
        }
        for (fixture, kernels) in [("neighbours.c", 6), ("neighbours.F90", 3)] {
            let name = format!("optimiser::neighbours_leave_no_state::{fixture}::{arch}");
            trials.push(trial(name, move || {
                neighbours_leave_no_state(fixture, kernels, arch)
            }));
        }
    }
    trials
}

fn rewrites(kernel: &str, remark: &str, arch: Arch) {
    let folder = Folder::with(&[]);
    symlink(in_repository("benches"), folder.path("benches")).unwrap();
    // AMD's linker prints its remarks on stdout.
    let line = format!(
        "devicertl cc --arch {arch} -O2 -Ibenches benches/{kernel}.c benches/driver.c \
         -Rpass=openmp-opt -Rpass-missed=openmp-opt -Rpass-analysis=openmp-opt 2>&1"
    );
    let remarks = folder.shell(&line).succeeds().stdout;
    assert!(remarks.contains(remark), "no {remark} in:\n{remarks}");
    for unwanted in [INDIRECT_CALL_IN_STATE_MACHINE, LOCAL_LEFT_ON_THE_HEAP] {
        assert!(!remarks.contains(unwanted), "{remarks}");
    }
}

fn neighbours_leave_no_state(fixture: &str, kernels: usize, arch: Arch) {
    let (toolchain, folder) = (Toolchain::locate().unwrap(), Folder::with(&[]));
    let source = in_repository("tests/fixtures").join(fixture);
    let build = |alone: usize| {
        let (mut options, program) = (BuildOptions::new(arch), folder.path("program"));
        options.flags.push(format!("-DALONE={alone}").into());
        toolchain.build(&source, &options, &program).unwrap();
        footprints(&toolchain, &program, arch).unwrap()
    };
    let together = build(0);
    assert_eq!(together.len(), kernels);
    let mut raised = Vec::new();
    for number in 1..=together.len() {
        let (name, alone) = build(number).pop_first().unwrap();
        let beside = together[&name];
        // A function that is not inlined is compiled once for all the kernels that call it.
        let spare = if alone.calls == 0 { 0 } else { 2 };
        if beside.registers > alone.registers + spare
            || beside.shared_memory > alone.shared_memory
            || (beside.barriers, beside.stack, beside.calls)
                != (alone.barriers, alone.stack, alone.calls)
        {
            raised.push(format!("{name}\n  alone  {alone:?}\n  beside {beside:?}"));
        }
    }
    assert!(raised.is_empty(), "{}", raised.join("\n"));
}

fn cheap_reductions_are_unrolled() {
    let folder = Folder::with(&["../programs/check.h", "../programs/reduction_unrolled.c"]);
    let line = "devicertl cc --arch sm_90 -O2 reduction_unrolled.c -Rpass=loop-unroll 2>&1";
    let remarks = folder.shell(line).succeeds().stdout;
    for factor in [4, 2] {
        let remark = format!("by a factor of {factor} with run-time trip count");
        assert!(remarks.matches(&remark).count() >= 4, "{remarks}");
    }
}

/// Either copy would make a large program's link several times slower.
fn the_link_copies_nothing_that_grows_with_the_kernels() {
    let folder = Folder::with(&["neighbours.c"]);
    let copies = |pass: &str| {
        let link = format!("devicertl cc --arch gfx90a {pass} neighbours.c");
        let optimised = folder.shell(&format!("{link} -O2 -Rpass=inline 2>&1"));
        let line = format!("{link} -O0 -Wl,--save-temps && llvm-dis-22 *.precodegen.bc -o -");
        let unoptimised = folder.shell(&line).succeeds().stdout;
        [
            (optimised.succeeds().stdout).contains("inlined into '__kmpc_parallel_60'"),
            unoptimised.contains("!alias.scope"),
        ]
    };
    assert_eq!(copies("--no-pass"), [true, true]);
    assert_eq!(copies(""), [false, false]);
}

fn footprints_at_o0(program: &str) -> BTreeMap<String, Footprint> {
    let (toolchain, folder) = (Toolchain::locate().unwrap(), Folder::with(&[]));
    let (mut options, built) = (BuildOptions::new(Arch::SM_90), folder.path("program"));
    options.opt_level = Some("0".into());
    let source = in_repository("tests/programs").join(program);
    toolchain.build(&source, &options, &built).unwrap();
    footprints(&toolchain, &built, Arch::SM_90).unwrap()
}

fn recursion_gets_a_stack_on_nvidia() {
    for program in ["shared_locals.c", "tasks.c", "fortran_recursion.f90"] {
        assert!(footprints_at_o0(program)["nvptx$device$init"].stack >= Bounded(8 << 10));
    }
}

/// A block has 65,536 registers.
fn a_region_at_o0_leaves_room_for_a_wide_team() {
    for (name, kernel) in footprints_at_o0("parallel_team_sizes.c") {
        assert!(
            kernel.registers * (512 + 32) <= 1 << 16,
            "{name} {kernel:?}"
        );
        assert!(
            (Bounded(1)..=Bounded(1024)).contains(&kernel.stack),
            "{name} {kernel:?}"
        );
    }
}
