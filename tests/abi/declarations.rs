//! Asks the compilers how they declare the runtime's functions.

use std::{
    collections::BTreeSet,
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use abi::entry::{self, IndexType, Type};
use host_harness::{
    Arch, BuildOptions, Directives, Language, Toolchain, check, in_parallel, stdout_of,
};
use tempfile::tempdir;

use crate::symbols::{Signatures, Symbols};

const SYSTEM_HEADERS: [&str; 8] = [
    "omp.h", "ompx.h", "assert.h", "errno.h", "malloc.h", "stdio.h", "stdlib.h", "string.h",
];

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Compiles a source's device code, unoptimised and with no library linked in.
fn device_code(source: &Path, arch: Arch, flags: &[String]) -> Symbols {
    let scratch = tempdir().unwrap();
    let output = scratch.path().join("device.bc");
    let language = Language::of(source).unwrap();
    let mut options = BuildOptions::new(arch);
    options.opt_level = Some("0".into());
    options.flags = flags.iter().map(Into::into).collect();
    let mut arguments: Vec<OsString> = ["-c", "-emit-llvm", "--offload-device-only", "-o"]
        .map(Into::into)
        .into();
    arguments.extend([output.clone().into(), source.into()]);
    if language == Language::Fortran {
        arguments.extend(["-module-dir".into(), scratch.path().into()]);
    }
    let toolchain = Toolchain::locate().unwrap();
    toolchain.compile(language, &options, &arguments).unwrap();
    Symbols::read(&output)
}

/// `OMPKinds.def`, by which OpenMPOpt recognises the runtime.
pub fn in_optimiser_table() -> Signatures {
    let toolchain = Toolchain::locate().unwrap();
    let mut config = Command::new(toolchain.llvm_program("llvm-config").unwrap());
    let headers = stdout_of(config.arg("--includedir")).unwrap();
    let scratch = tempdir().unwrap();
    let output = scratch.path().join("table.bc");
    let mut clang = Command::new(toolchain.compiler("clang++").unwrap());
    clang.args(["-c", "-emit-llvm", "-I", headers.trim(), "-o"]);
    let source = in_repository("tests/fixtures/abi/openmp_kinds.cpp");
    stdout_of(clang.arg(&output).arg(source)).unwrap();
    Symbols::read(&output).undefined
}

/// Those of `names` that our headers or the system's declare.
pub fn in_c_headers(names: &[&str], arch: Arch) -> Signatures {
    let ours = embedded::HEADERS.iter().map(|&(name, _)| name);
    let headers = SYSTEM_HEADERS.into_iter().chain(ours);
    let includes: String = headers.map(|name| format!("#include <{name}>\n")).collect();

    let scratch = tempdir().unwrap();
    let (source, output) = (scratch.path().join("all.c"), scratch.path().join("all.i"));
    fs::write(&source, &includes).unwrap();
    let [source, output] = [&source, &output].map(|path| path.to_str().unwrap());
    let arguments = ["-E", "--offload-device-only", source, "-o", output];
    let toolchain = Toolchain::locate().unwrap();
    let options = BuildOptions::new(arch);
    toolchain
        .compile(Language::C, &options, &arguments)
        .unwrap();
    let text = fs::read_to_string(output).unwrap();
    let words: BTreeSet<&str> = text
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .collect();

    let declared = names.iter().filter(|name| words.contains(*name));
    let addresses: String = declared.map(|name| format!("{name},\n")).collect();
    let array = format!("void *uses[] = {{\n{addresses}}};\n#pragma omp declare target to(uses)\n");
    fs::write(source, includes + &array).unwrap();
    device_code(Path::new(source), arch, &[]).undefined
}

/// The `omp_*` routines among `names`, as `omp_lib` spells and declares them.
pub fn in_fortran_module(names: &[&str]) -> Signatures {
    let routines = names.iter().filter(|name| name.starts_with("omp_"));
    // Without `implicit none`, a name that the module lacks is a harmless variable.
    let uses: String = routines
        .map(|name| format!("call use_{name}({})\n", name.trim_end_matches('_')))
        .collect();
    let text = format!("subroutine uses\nuse omp_lib\n{uses}end\n");
    // Device code cannot take a routine's address, but the host has the same module.
    let scratch = tempdir().unwrap();
    fs::write(scratch.path().join("uses.f90"), text).unwrap();
    let mut flang = Command::new(Toolchain::locate().unwrap().compiler("flang").unwrap());
    flang.args(["-fopenmp", "-c", "-emit-llvm", "uses.f90"]);
    stdout_of(flang.current_dir(&scratch)).unwrap();
    let mut declared = Symbols::read(&scratch.path().join("uses.bc")).undefined;
    declared.retain(|name, _| name.starts_with("omp_"));
    declared
}

/// What the device code of each source under a folder of the repository leaves undefined.
pub fn in_programs(folder: &str, arch: Arch) -> Vec<(PathBuf, Signatures)> {
    let sources = check::sources(&in_repository(folder)).unwrap();
    in_parallel(&sources, None, |source| {
        let flags = Directives::read(source).unwrap().flags;
        (source.clone(), device_code(source, arch, &flags).undefined)
    })
}

/// The entry points that the compiler pass matches or calls on the device.
pub fn in_abi_crate() -> Signatures {
    let mut signatures = Signatures::new();
    for entry in [entry::STANDARD, entry::DEDICATED].concat() {
        for index_type in IndexType::ALL {
            let spell = |kind: Type| match kind {
                Type::Index => format!("i{}", index_type.bits),
                other => format!("{other:?}").to_lowercase(),
            };
            let parameters = Vec::from_iter(entry.parameters.iter().map(|&(_, kind)| spell(kind)));
            let suffix = if entry.is_indexed {
                index_type.suffix
            } else {
                ""
            };
            let signature = format!("{} ({})", spell(entry.result), parameters.join(", "));
            signatures.insert(format!("{}{suffix}", entry.name), signature);
        }
    }
    signatures
}
