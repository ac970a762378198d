//! LLVM's own runtime as a reference: it tests the emulator, and bounds our footprint.

use host_harness::{
    Arch, BuildOptions, Device, Emulator, Footprint, Runtime, StackSize, Toolchain, Vendor,
    footprints,
};
use libtest_mimic::Trial;

use crate::{
    programs::passes,
    support::{Folder, in_repository, trial},
};

pub fn trials() -> Vec<Trial> {
    let for_arch = |arch: Arch| {
        [
            trial(
                format!("baseline::llvm_runtime_is_right::{arch}"),
                move || llvm_runtime_is_right(arch),
            ),
            trial(format!("baseline::plain_loop_is_lean::{arch}"), move || {
                plain_loop_is_lean(arch)
            }),
        ]
    };
    Arch::TESTED.into_iter().flat_map(for_arch).collect()
}

fn llvm_runtime_is_right(arch: Arch) {
    let mut options = BuildOptions::new(arch);
    options.runtime = Runtime::Llvm;
    let emulator = [Device::Emulator(Emulator::new(arch))];
    for source in [
        "tests/fixtures/loops_reductions_generic.c",
        "tests/programs/do_exact_trip_counts.f90",
    ] {
        passes(&in_repository(source), &options, &emulator);
    }
}

fn plain_loop_is_lean(arch: Arch) {
    let theirs = saxpy_footprint(arch, Runtime::Llvm, false);
    assert!(theirs.registers > 0 && theirs.barriers > 0, "{theirs:?}");
    for pass in [true, false] {
        let ours = saxpy_footprint(arch, Runtime::Devicertl, pass);
        let both = format!("with pass {pass}: ours {ours:?}, LLVM's {theirs:?}");
        let kept = (ours.shared_memory, ours.calls, ours.stack);
        assert_eq!(kept, (0, 0, StackSize::Bounded(0)), "{both}");
        // Linked plainly, the check against the counter's limit costs AMD a few vector registers.
        // They are allocated in eights, and up to 64 cost no occupancy.
        let slack = if pass || arch.vendor() == Vendor::Nvptx {
            0
        } else {
            5
        };
        assert!(ours.registers <= theirs.registers + slack, "{both}");
        assert!(ours.barriers <= theirs.barriers, "{both}");
    }
}

fn saxpy_footprint(arch: Arch, runtime: Runtime, pass: bool) -> Footprint {
    let toolchain = Toolchain::locate().unwrap();
    let options = BuildOptions {
        runtime,
        pass,
        ..BuildOptions::new(arch)
    };
    let folder = Folder::with(&["saxpy.c"]);
    let (source, executable) = (folder.path("saxpy.c"), folder.path("saxpy"));
    toolchain.build(&source, &options, &executable).unwrap();
    let kernels = footprints(&toolchain, &executable, arch).unwrap();
    assert_eq!(kernels.len(), 1, "{kernels:?}");
    kernels.into_values().next().unwrap()
}
