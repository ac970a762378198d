//! Compiles a kernel crate outside a build script, so that a C program can link its bitcode.

use std::path::PathBuf;

use anyhow::{Result, bail};

fn main() -> Result<()> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(Into::into).collect();
    let [folder, out] = &arguments[..] else {
        bail!("usage: bitcode CRATE_FOLDER OUT_FOLDER");
    };
    kernel_build::compile_bitcode(folder, out).map(drop)
}
