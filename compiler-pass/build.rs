//! Compiles the C++ that LLVM's plug-in interface needs, and the bitcode of the host library.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

fn main() {
    compile_cxx();
    compile_host_library();
}

fn compile_cxx() {
    const SOURCES: [&str; 3] = ["src/plugin.cpp", "src/ir/loops.cpp", "src/ir/utilities.cpp"];
    for source in SOURCES {
        println!("cargo::rerun-if-changed={source}");
    }
    let flags = Command::new("llvm-config-22")
        .arg("--cxxflags")
        .output()
        .expect("llvm-config-22 is missing; run scripts/setup");
    let mut build = cc::Build::new();
    for flag in String::from_utf8_lossy(&flags.stdout).split_whitespace() {
        build.flag(flag);
    }
    build
        .cpp(true)
        .compiler("clang++-22")
        .opt_level(0)
        .debug(false)
        .warnings(false)
        .files(SOURCES)
        .compile("plugin");
}

/// Writes `launch.bc`, with the release of Rust whose bitcode LLVM 22 reads.
fn compile_host_library() {
    const VERSION_FILE: &str = "../crates/device-build/rust-version";
    for source in ["../crates/launch", "../crates/abi", VERSION_FILE] {
        println!("cargo::rerun-if-changed={source}");
    }
    let output_directory = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let version = fs::read_to_string(VERSION_FILE).expect("the workspace has this file");
    let mut emit = std::ffi::OsString::from("--emit=llvm-bc=");
    let bitcode = output_directory.join("launch.bc");
    emit.push(&bitcode);
    let mut cargo = Command::new("rustup");
    cargo.args(["run", version.trim(), "cargo", "rustc", "--release"]);
    cargo.args(["--package", "launch", "--crate-type", "staticlib"]);
    for setting in ["panic='abort'", "lto=true", "opt-level='s'"] {
        cargo.args(["--config", &format!("profile.release.{setting}")]);
    }
    cargo
        .arg("--target-dir")
        .arg(output_directory.join("target"));
    cargo.arg("--").arg(emit);
    for inherited in [
        "RUSTC",
        "RUSTC_WORKSPACE_WRAPPER",
        "CARGO_ENCODED_RUSTFLAGS",
        "RUSTFLAGS",
    ] {
        cargo.env_remove(inherited);
    }
    let status = cargo.status().expect("rustup is missing");
    assert!(status.success(), "cannot build crates/launch");
    // The prebuilt `core` brings debug information, which would conflict with the user's.
    let mut opt = Command::new("opt-22");
    let status = opt
        .arg("--strip-debug")
        .arg(&bitcode)
        .arg("-o")
        .arg(&bitcode)
        .status();
    assert!(
        status.is_ok_and(|it| it.success()),
        "cannot run opt-22; run scripts/setup"
    );
}
