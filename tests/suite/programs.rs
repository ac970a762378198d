//! Every self-checking program passes on the emulator, and on the GPU if there is one.

use std::path::Path;

use host_harness::{
    Arch, BuildOptions, Device, Emulator, Gpu, Language, Toolchain,
    check::{self, Verdict},
};
use libtest_mimic::Trial;

use crate::support::{TIME_LIMIT, in_repository, trial};

/// Each of a program's emulated builds gets a seed of its own.
const SEEDS: usize = 6;
/// One in this many programs runs with a given variant of the build.
const VARIANT_PERIOD: usize = 8;

/// The programs that rely on the compiler pass. docs/limits.md names their kinds.
const NEED_THE_PASS: &[&str] = &[
    "alloc_predefined_allocators.c",
    "array_reductions.c",
    "atomic_message_passing.c",
    "c_library.c",
    "complex_arithmetic.c",
    "copyprivate_objects.cpp",
    "copyprivate_reference_count.cpp",
    "copyprivate_self_pointer.cpp",
    "cxx_exception.cpp",
    "cxx_standard_containers.cpp",
    "doacross_mapping.c",
    "doacross_schedules.c",
    "fortran_allocation.f90",
    "fortran_array_intrinsics.f90",
    "fortran_array_library.f90",
    "fortran_array_reduction.f90",
    "fortran_array_reductions.f90",
    "fortran_array_statements.f90",
    "fortran_complex_division.f90",
    "fortran_critical.f90",
    "fortran_error_stop.f90",
    "fortran_error_stop_not_taken.f90",
    "fortran_firstprivate_array.f90",
    "fortran_inner_reduction_in_teams.f90",
    "fortran_math_intrinsics.f90",
    "fortran_nint_and_integer_power.f90",
    "fortran_output.f90",
    "fortran_print_in_kernel.f90",
    "fortran_real_modulo.f90",
    "fortran_recursion.f90",
    "fortran_schedule_clauses.f90",
    "fortran_simd.f90",
    "fortran_team_constructs.f90",
    "half_reduction.c",
    "heap_exhausted.cpp",
    "ieee_module_on_host.f90",
    "indirect_calls.c",
    "local_static.cpp",
    "lock_idioms.cpp",
    "lock_set_all_threads.c",
    "math_functions.F90",
    "nested_loops.c",
    "overaligned_shared_local.c",
    "reduction_in_teams_of_any_size.c",
    "reduction_narrow_types.c",
    "scan.c",
    "short_array_reduction.c",
    "stack_overflow_alloca.c",
    "stack_overflow_recursion.c",
    "struct_by_value_reduction.c",
    "taskloop.c",
    "taskloop_empty.c",
    "tasks.c",
    "team_variable_not_shared.c",
    "team_variables.c",
    "teams_loop_separate.c",
    "teams_loop_variants.c",
];

/// The programs that always run without LTO too, since each needs a step of the pass that only that has.
const ALWAYS_WITHOUT_LTO: &[&str] = &[
    "cxx_objects.cpp",
    "schedule_dynamic_guided.c",
    "warp_rows.c",
];

/// The programs that take ten seconds or more to build and run.
const SLOW: &[&str] = &[
    "dispatch_back_to_back.c",
    "fortran_allocation.f90",
    "fortran_array_library.f90",
    "fortran_array_reductions.f90",
    "fortran_output.f90",
    "fortran_print_in_kernel.f90",
    "math_functions.F90",
    "reduction_in_teams_of_any_size.c",
];

/// To bound CI's time, a program's `index` selects a few of its emulated builds. The others are ignored tests.
fn is_selected(program: &str, index: usize, arch: Arch, level: &str) -> bool {
    let get_arch = |position: usize| Arch::TESTED[position % Arch::TESTED.len()];
    match level {
        "0" => arch == get_arch(index + 1),
        _ if SLOW.contains(&program) => arch == get_arch(index),
        _ => arch == Arch::SM_90 || arch == get_arch(1 + index % 2),
    }
}

pub fn trials() -> Vec<Trial> {
    let folder = in_repository("tests/programs");
    let emulators = Arch::TESTED.map(|arch| (arch.name(), Device::Emulator(Emulator::new(arch))));
    let gpu = Gpu::all().first().cloned();
    let gpu = gpu.map(|gpu| ("gpu", Device::Gpu(gpu)));
    let mut trials = Vec::new();
    let mut sources = check::sources(&folder).unwrap();
    sources.push(in_repository("examples/warp_rows.c"));
    for source in sources {
        let program = source.file_name().unwrap().to_str().unwrap();
        // It comes from the name, so that a new program changes no other's builds.
        let index: usize = program.bytes().map(usize::from).sum();
        trials.extend(vary_build(&source, index));
        for (position, (place, device)) in emulators.iter().chain(&gpu).enumerate() {
            for (offset, level) in ["0", "2"].into_iter().enumerate() {
                let mut options = BuildOptions::new(device.arch());
                options.opt_level = Some(level.into());
                let name = format!("programs::{program}::{place}::O{level}");
                let is_ignored =
                    *place != "gpu" && !is_selected(program, index, device.arch(), level);
                let (source, devices) = (
                    source.clone(),
                    runs(device, (2 * position + offset) % SEEDS),
                );
                trials.push(
                    trial(name, move || passes(&source, &options, &devices))
                        .with_ignored_flag(is_ignored),
                );
            }
        }
    }
    trials
}

/// One more emulated run with each option that changes how the runtime is linked or what it does.
/// The program's `index` selects at most one of them, and none if it is slow.
fn vary_build(source: &Path, index: usize) -> Vec<Trial> {
    let arch = Arch::TESTED[index % Arch::TESTED.len()];
    let program = source.file_name().unwrap().to_str().unwrap();
    let with_flag = |arch, flag: &str| BuildOptions {
        flags: vec![flag.into()],
        ..BuildOptions::new(arch)
    };
    let mut variants = vec![("debug", with_flag(arch, "-fopenmp-target-debug"))];
    if !NEED_THE_PASS.contains(&program) {
        variants.push((
            "no-pass",
            BuildOptions {
                pass: false,
                ..BuildOptions::new(arch)
            },
        ));
    }
    // flang has no such option, and AMD always uses LTO.
    if Language::of(source) != Some(Language::Fortran) {
        variants.push(("no-lto", with_flag(Arch::SM_90, "-fno-offload-lto")));
    }
    let selected = index / Arch::TESTED.len() % VARIANT_PERIOD;
    let create_trial = |(position, (variant, options)): (usize, (&str, BuildOptions))| {
        let (source, arch) = (source.to_owned(), options.archs[0]);
        let name = format!("programs::{program}::{arch}::{variant}");
        let is_required = variant == "no-lto" && ALWAYS_WITHOUT_LTO.contains(&program);
        trial(name, move || {
            passes(&source, &options, &[Device::Emulator(Emulator::new(arch))])
        })
        .with_ignored_flag((position != selected || SLOW.contains(&program)) && !is_required)
    };
    variants.into_iter().enumerate().map(create_trial).collect()
}

/// The device itself and, if it is the emulator, another schedule under the sanitizer.
fn runs(device: &Device, seed: usize) -> Vec<Device> {
    let mut runs = vec![device.clone()];
    if let Device::Emulator(emulator) = device {
        let (seed, sanitize) = (Some(1 + seed as u64), true);
        runs.push(Device::Emulator(Emulator {
            seed,
            sanitize,
            ..emulator.clone()
        }));
    }
    runs
}

pub fn passes(source: &Path, options: &BuildOptions, devices: &[Device]) {
    let toolchain = Toolchain::locate().unwrap();
    let outcome = check::check(&toolchain, source, options, devices, TIME_LIMIT).unwrap();
    let (verdict, detail) = (outcome.verdict, outcome.detail);
    assert!(verdict == Verdict::Pass, "{verdict}: {detail}");
}
