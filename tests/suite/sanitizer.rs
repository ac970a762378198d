//! The sanitizer names users' faults, and notices when the runtime's own synchronisation is removed.

use std::{fs, process::Command};

use host_harness::{Arch, BuildOptions, Device, Emulator, Toolchain, Vendor, check, stdout_of};
use libtest_mimic::Trial;

use crate::{
    programs::passes,
    support::{Folder, TIME_LIMIT, in_repository, trial},
};

/// Rewrites one line of the runtime's IR.
type Mutation = fn(&str) -> String;

const MUTATIONS: [(&str, Mutation); 5] = [
    ("no_release_fence", |line| {
        without_device_fence(line, "release")
    }),
    ("no_acquire_fence", |line| {
        without_device_fence(line, "acquire")
    }),
    ("fences_of_team_scope", |line| {
        match line.trim_start().starts_with("fence ") {
            true => line
                .replace("\"device\"", "\"block\"")
                .replace("\"agent\"", "\"workgroup\""),
            false => line.to_owned(),
        }
    }),
    ("no_barrier", |line| {
        returning_at_once(line, "@__kmpc_barrier(")
    }),
    ("no_lock", |line| {
        returning_at_once(line, "@__kmpc_critical(")
    }),
];

fn without_device_fence(line: &str, ordering: &str) -> String {
    let is_fence =
        |scope: &&str| line.contains(&format!("fence syncscope(\"{scope}\") {ordering}"));
    if ["device", "agent"].iter().any(is_fence) {
        String::new()
    } else {
        line.to_owned()
    }
}

fn returning_at_once(line: &str, function: &str) -> String {
    let is_definition = line.starts_with("define ") && line.contains(function);
    format!(
        "{line}{}",
        if is_definition {
            "\nmutated:\n  ret void"
        } else {
            ""
        }
    )
}

pub fn trials() -> Vec<Trial> {
    let mut trials = Vec::new();
    for source in check::sources(&in_repository("tests/faults")).unwrap() {
        for (arch, level) in [(Arch::SM_90, "2"), (Arch::GFX90A, "0")] {
            let (mut options, source) = (BuildOptions::new(arch), source.clone());
            (options.opt_level, options.line_tables) = (Some(level.into()), true);
            let name = format!(
                "sanitizer::{}::{arch}",
                source.file_stem().unwrap().display()
            );
            trials.push(trial(name, move || {
                passes(&source, &options, &[sanitized(arch, None)])
            }));
        }
    }
    for arch in [Arch::SM_90, Arch::GFX90A] {
        trials.push(trial(
            format!("sanitizer::intact_runtime::{arch}"),
            move || {
                let outcome = run_mutant(arch, str::to_owned);
                assert_eq!(outcome.verdict, check::Verdict::Pass, "{}", outcome.detail);
            },
        ));
        for (name, mutation) in MUTATIONS {
            trials.push(trial(format!("sanitizer::{name}::{arch}"), move || {
                let outcome = run_mutant(arch, mutation);
                assert!(
                    outcome.detail.contains("devicertl: data race"),
                    "{outcome:?}"
                );
            }));
        }
    }
    trials
}

pub fn sanitized(arch: Arch, seed: Option<u64>) -> Device {
    Device::Emulator(Emulator {
        sanitize: true,
        seed,
        ..Emulator::new(arch)
    })
}

fn run_mutant(arch: Arch, mutation: Mutation) -> check::Outcome {
    let (toolchain, folder) = (Toolchain::locate().unwrap(), Folder::with(&[]));
    let (bitcode, text) = (folder.path("runtime.bc"), folder.path("runtime.ll"));
    let original = match arch.vendor() {
        Vendor::Nvptx => embedded::NVPTX_BITCODE,
        Vendor::Amdgcn => embedded::AMDGCN_BITCODE,
    };
    fs::write(&bitcode, original).unwrap();
    let tool = |name: &str| Command::new(toolchain.llvm_program(name).unwrap());
    let ir = stdout_of(tool("llvm-dis").arg(&bitcode).args(["-o", "-"])).unwrap();
    fs::write(
        &text,
        ir.lines().map(mutation).collect::<Vec<_>>().join("\n"),
    )
    .unwrap();
    stdout_of(tool("llvm-as").arg(&text)).unwrap();
    stdout_of(
        tool("llvm-ar")
            .arg("rc")
            .arg(folder.path("libompdevice.a"))
            .arg(&bitcode),
    )
    .unwrap();
    // A config file's flags come first, so this archive is found before the real one.
    folder.write("mutant.cfg", "-Xoffload-linker -L<CFGDIR>");
    let mut options = BuildOptions::new(arch);
    options.flags = vec!["--config".into(), folder.path("mutant.cfg").into()];
    let source = in_repository("tests/fixtures/synchronised.c");
    check::check(
        &toolchain,
        &source,
        &options,
        &[sanitized(arch, None)],
        TIME_LIMIT,
    )
    .unwrap()
}
