//! The Rust examples: they are right, and cost less than OpenMP. `tests/rust-kernels` tests the API.

use std::{ffi::OsString, path::Path};

use example_kernels::LIBRARY;
use host_harness::{
    Arch, BuildOptions, Counts, Device, Emulator, Footprint, Runtime, StackSize, Stats, Toolchain,
    footprints, run_for,
};
use libtest_mimic::Trial;

use crate::{
    programs::passes,
    support::{DEVICERTL, Folder, Ran, TIME_LIMIT, in_repository, trial},
};

pub fn trials() -> Vec<Trial> {
    let mut trials = vec![
        trial("rust::examples".into(), examples),
        trial(
            "rust::an_example_needs_no_compiler".into(),
            an_example_needs_no_compiler,
        ),
    ];
    for arch in Arch::TESTED {
        for (name, test) in [
            ("called_from_c", called_from_c as fn(Arch)),
            ("release_panic_names_its_line", release_panic_names_its_line),
            ("saxpy_costs_no_more", saxpy_costs_no_more),
            ("spmv_halves_the_costs", spmv_halves_the_costs),
        ] {
            trials.push(trial(format!("rust::{name}::{arch}"), move || test(arch)));
        }
    }
    trials
}

fn get_examples_directory() -> String {
    let path = Path::new(DEVICERTL).with_file_name("examples");
    shlex::try_quote(path.to_str().unwrap()).unwrap().into()
}

/// First on the default device, then with the emulator as a driver that has only its versioned name.
fn an_example_needs_no_compiler() {
    let (directory, built) = (Folder::with(&[]), get_examples_directory());
    let library = Toolchain::locate().unwrap().find_offload_library().unwrap();
    std::fs::create_dir_all(directory.path("llvm/lib")).unwrap();
    std::os::unix::fs::symlink(
        &library,
        directory
            .path("llvm/lib")
            .join(library.file_name().unwrap()),
    )
    .unwrap();
    let drivers = host_harness::prefix::emulator_drivers().unwrap();
    std::fs::copy(drivers.join("libcuda.so"), directory.path("libcuda.so.1")).unwrap();
    let arch = Arch::get_defaults().unwrap()[0];
    let environment =
        "export DEVICERTL_LLVM=llvm DEVICERTL_TOOLS=none XDG_CACHE_HOME=$PWD PATH=none";
    let line = format!(
        "{environment}; {built}/saxpy; LD_LIBRARY_PATH=$PWD DEVICERTL_ARCH={arch} {built}/saxpy"
    );
    let stdout = directory.shell(&line).succeeds().stdout;
    assert!(
        stdout.starts_with("ok") && stdout.contains("\nok, on the GPU Emulated"),
        "{stdout}"
    );
    directory
        .shell(&format!("{environment}; {built}/spmv gfx1201"))
        .fails_with(&["DEVICERTL_ARCHITECTURES=gfx1201"]);
}

fn examples() {
    let built = get_examples_directory();
    let line = format!("{built}/saxpy; {built}/spmv sm_90 gfx90a gfx1100");
    let stdout = Folder::with(&[]).shell(&line).succeeds().stdout;
    assert_eq!(
        stdout.lines().filter(|line| line.starts_with("ok")).count(),
        4
    );
}

fn called_from_c(arch: Arch) {
    passes_with_library("examples/calls_rust.c", arch);
}

fn release_panic_names_its_line(arch: Arch) {
    passes_with_library("tests/fixtures/rust_panic.c", arch);
}

fn passes_with_library(source: &str, arch: Arch) {
    let (folder, mut options) = (Folder::with(&[]), BuildOptions::new(arch));
    options.flags = LIBRARY.unpack(&folder.path("")).unwrap();
    let emulator = [Device::Emulator(Emulator::new(arch))];
    passes(&in_repository(source), &options, &emulator);
}

/// The size fills whole gangs, so that no form has idle threads.
fn saxpy_costs_no_more(arch: Arch) {
    let (rust, rust_counts) = measure("saxpy.c", arch, Runtime::Devicertl, "-DRUST", 20_480);
    for runtime in [Runtime::Devicertl, Runtime::Llvm] {
        let (openmp, counts) = measure("saxpy.c", arch, runtime, "-DOPENMP", 20_480);
        let both = format!("{rust:?} {rust_counts:?}\n{runtime:?} {openmp:?} {counts:?}");
        assert!(rust.registers <= openmp.registers, "{both}");
        assert!(
            rust_counts.warp_instructions <= counts.warp_instructions,
            "{both}"
        );
    }
    assert_eq!(
        (rust.stack, rust.calls, rust.shared_memory),
        (StackSize::Bounded(0), 0, 0)
    );
}

fn spmv_halves_the_costs(arch: Arch) {
    let counts = |runtime: Runtime, form: &str| measure("spmv.c", arch, runtime, form, 1024).1;
    let rust = counts(Runtime::Devicertl, "-DRUST");
    let threads = counts(Runtime::Llvm, "-DTHREAD_FOR_EACH_ROW");
    let teams = counts(Runtime::Llvm, "-DTEAM_FOR_EACH_ROW");
    let all = format!("{rust:?}\n{threads:?}\n{teams:?}");
    assert!(
        2 * rust.global_transactions <= threads.global_transactions,
        "{all}"
    );
    assert!(
        2 * rust.warp_instructions <= teams.warp_instructions,
        "{all}"
    );
}

/// Builds one form of a benchmark, and runs it once on the emulator.
fn measure(
    source: &str,
    arch: Arch,
    runtime: Runtime,
    form: &str,
    size: u32,
) -> (Footprint, Counts) {
    let (folder, benches) = (Folder::with(&[]), in_repository("benches"));
    let mut flags: Vec<OsString> = LIBRARY.unpack(&folder.path("")).unwrap();
    flags.extend([
        form.into(),
        benches.join("driver.c").into(),
        "-I".into(),
        benches.clone().into(),
    ]);
    let options = BuildOptions {
        runtime,
        flags,
        ..BuildOptions::new(arch)
    };
    let (toolchain, executable) = (Toolchain::locate().unwrap(), folder.path("program"));
    toolchain
        .build(&benches.join("rust").join(source), &options, &executable)
        .unwrap();
    let stats = Some(folder.path("counts.json"));
    let emulator = Device::Emulator(Emulator {
        stats,
        ..Emulator::new(arch)
    });
    let mut command = emulator.command(&executable).unwrap();
    Ran(run_for(command.arg(size.to_string()), TIME_LIMIT).unwrap()).prints("ok\n");
    let launch = Stats::read(&folder.path("counts.json"))
        .unwrap()
        .launches
        .remove(0);
    (
        footprints(&toolchain, &executable, arch).unwrap()[&launch.kernel],
        launch.counts,
    )
}
