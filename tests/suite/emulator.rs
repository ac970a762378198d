//! The emulator and the stand-in drivers, against the host's own results.

use host_harness::{Arch, BuildOptions, Device, Emulator};
use libtest_mimic::Trial;

use crate::{
    programs::passes,
    support::{Folder, Ran, in_repository, trial, trials},
};

pub fn trials() -> Vec<Trial> {
    let mut trials = trials![cuda_stack_limit_is_enforced, hsa_stack_limit_is_enforced];
    for (fixture, level) in [
        ("language_matches_host.cpp", "0"),
        ("language_matches_host.cpp", "2"),
        ("math_matches_host.c", "2"),
        ("host_threads.c", "2"),
        ("unified_memory.c", "2"),
    ] {
        for arch in [Arch::SM_90, Arch::GFX90A] {
            let mut options = BuildOptions::new(arch);
            (options.opt_level, options.flags) = (Some(level.into()), vec!["-lm".into()]);
            let source = in_repository("tests/fixtures").join(fixture);
            let device = Device::Emulator(Emulator {
                devices: 2.try_into().unwrap(),
                ..Emulator::new(arch)
            });
            let name = format!("emulator::{fixture}::{arch}::O{level}");
            trials.push(trial(name, move || passes(&source, &options, &[device])));
        }
    }
    trials
}

/// Builds without the compiler pass, whose own stack checks would stop the kernels first.
fn build_stack_usage(arch: Arch) -> Folder {
    let directory = Folder::with(&["stack_usage.c"]);
    let line = format!("devicertl cc --arch {arch} --no-pass -O2 stack_usage.c -o program");
    directory.shell(&line).succeeds();
    directory
}

fn run_stack_usage(directory: &Folder, environment: &str, arguments: &str) -> Ran {
    directory.shell(&format!(
        "{environment} devicertl run --emulate program -- {arguments}"
    ))
}

fn cuda_stack_limit_is_enforced() {
    let directory = build_stack_usage(Arch::SM_90);
    let run = |environment, arguments| run_stack_usage(&directory, environment, arguments);
    for arguments in ["recurse=2", "alloca=2"] {
        run("", arguments).fails_with(&["stack overflow", "limit of 1024 (CUDA's default)"]);
    }
    let raised = "LIBOMPTARGET_STACK_SIZE=8192";
    run(raised, "recurse=7 alloca=7").prints("7\n1\n");
    run(raised, "recurse=9").fails_with(&["limit of 8192 (set by cuCtxSetLimit)"]);
    run("", "fixed recurse=30").prints("1\n30\n");
    run("", "fixed recurse=34").fails_with(&["stack overflow", "kernels launched so far"]);
}

fn hsa_stack_limit_is_enforced() {
    let directory = build_stack_usage(Arch::GFX90A);
    let run = |environment, arguments| run_stack_usage(&directory, environment, arguments);
    run("", "packet recurse=15 alloca=15 fixed").prints("16384\n15\n1\n1\n");
    for arguments in ["fixed recurse=17", "alloca=17"] {
        run("", arguments).fails_with(&["stack overflow", "16384 (the dispatch packet's"]);
    }
    run("LIBOMPTARGET_STACK_SIZE=32768", "packet recurse=30").prints("32768\n30\n");
}
