//! The runtime's exports, held against what the compilers declare and call.
//!
//! A wrong signature rarely fails a link. It miscompiles, or silently turns OpenMPOpt off.

mod declarations;
mod symbols;

use std::{collections::BTreeSet, path::Path};

use host_harness::{Arch, Toolchain, Vendor, prefix};

use crate::symbols::{Signatures, Symbols};

/// What NVIDIA's driver supplies when it loads an image.
const FROM_NVIDIA_DRIVER: [&str; 1] = ["vprintf"];
/// flang leaves host code, which calls these, in the device module until it is linked.
const FORTRAN_HOST_CALLS: [&str; 3] = ["_Fortran", "omp_target_", "omp_get_mapped_ptr"];
/// Names in LLVM's runtime that only its own code calls.
const PRIVATE_TO_LLVM: [&str; 2] = ["__assert_assume", "__assert_fail_internal"];

/// The runtime that is installed under `prefix`.
fn runtime(prefix: &Path, arch: Arch) -> Symbols {
    let file = match arch.vendor() {
        Vendor::Nvptx => "libomptarget-nvptx.bc",
        Vendor::Amdgcn => "libomptarget-amdgpu.bc",
    };
    Symbols::read(&prefix.join("lib").join(arch.vendor().triple()).join(file))
}

fn ours(arch: Arch) -> Symbols {
    runtime(&prefix::unpacked().unwrap(), arch)
}

fn llvm_entry_points(arch: Arch) -> Signatures {
    let baseline = Toolchain::locate().unwrap().baseline().unwrap();
    let mut defined = runtime(&baseline, arch).defined;
    defined.retain(|name, _| !name.starts_with("_Z") && !PRIVATE_TO_LLVM.contains(&&**name));
    defined
}

fn is_from_driver(name: &str, arch: Arch) -> bool {
    arch.vendor() == Vendor::Nvptx && FROM_NVIDIA_DRIVER.contains(&name)
}

#[track_caller]
fn assert_no(problems: impl IntoIterator<Item = String>) {
    let problems: BTreeSet<String> = problems.into_iter().collect();
    assert!(problems.is_empty(), "{problems:#?}");
}

fn every_export_matches_its_declarations(arch: Arch) {
    let exports = ours(arch).defined;
    let names: Vec<&str> = exports.keys().map(String::as_str).collect();
    let mut sources = vec![
        ("OMPKinds.def", declarations::in_optimiser_table()),
        ("a C header", declarations::in_c_headers(&names, arch)),
        ("omp_lib", declarations::in_fortran_module(&names)),
    ];
    sources.push(("crates/abi", declarations::in_abi_crate()));
    // Both runtimes export the same functions, though clang calls some for one vendor only.
    for arch in [Arch::SM_90, Arch::GFX90A] {
        let implicit = declarations::in_programs("tests/fixtures/abi/implicit", arch);
        sources.extend(implicit.into_iter().map(|(_, calls)| ("clang", calls)));
    }
    for (source, declared) in &sources {
        let is_used = names.iter().any(|&name| declared.contains_key(name));
        assert!(is_used, "{source} declares none of the exports");
    }
    // Hand-written kernels declare some entry points themselves, after LLVM's definitions.
    let mut llvm = llvm_entry_points(arch);
    llvm.retain(|name, _| sources.iter().all(|(_, other)| !other.contains_key(name)));
    sources.push(("LLVM's runtime", llvm));

    let missing = declarations::in_abi_crate()
        .into_keys()
        .filter(|name| !exports.contains_key(name));
    let mut problems = Vec::from_iter(missing.map(|name| format!("{name} is not defined")));
    for (name, signature) in &exports {
        let mut declarations = (sources.iter())
            .filter_map(|(source, declared)| Some((source, declared.get(name)?)))
            .peekable();
        if declarations.peek().is_none() {
            problems.push(format!("nothing declares {name}: {signature}"));
        }
        for (source, declared) in declarations.filter(|&(_, declared)| declared != signature) {
            problems.push(format!("{name} is {signature}; {source} has {declared}"));
        }
    }
    assert_no(problems);
}

fn every_call_of_the_test_programs_is_defined(arch: Arch) {
    let exports = ours(arch).defined;
    let mut problems = Vec::new();
    for (program, calls) in declarations::in_programs("tests/programs", arch) {
        let program = program.file_name().unwrap().display().to_string();
        assert!(!calls.is_empty(), "{program} calls nothing");
        for (name, signature) in calls {
            let is_host_call = program.ends_with(".f90")
                && FORTRAN_HOST_CALLS
                    .iter()
                    .any(|start| name.starts_with(start));
            if is_host_call || is_from_driver(&name, arch) {
                continue;
            }
            if exports.get(&name) != Some(&signature) {
                problems.push(format!("{program} calls {name}: {signature}"));
            }
        }
    }
    assert_no(problems);
}

fn nothing_unexpected_is_undefined(arch: Arch) {
    let undefined = ours(arch).undefined.into_keys();
    assert_no(undefined.filter(|name| !is_from_driver(name, arch)));
}

/// A panic stops a kernel without a word, and LLVM 22 fails on an inlined trap from gfx11 on.
fn only_a_diagnostic_traps(arch: Arch) {
    assert_eq!(ours(arch).traps, 1);
}

fn every_entry_point_of_llvm_is_defined(arch: Arch) {
    let (exports, llvm) = (ours(arch).defined, llvm_entry_points(arch));
    assert!(llvm.contains_key("__kmpc_target_init"));
    assert_no(llvm.into_keys().filter(|name| !exports.contains_key(name)));
}

macro_rules! for_both_vendors {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            #[test]
            fn nvptx() {
                super::$test(super::Arch::SM_90);
            }

            #[test]
            fn amdgcn() {
                super::$test(super::Arch::GFX90A);
            }
        }
    )*};
}

for_both_vendors!(
    every_export_matches_its_declarations,
    every_call_of_the_test_programs_is_defined,
    nothing_unexpected_is_undefined,
    only_a_diagnostic_traps,
    every_entry_point_of_llvm_is_defined,
);
