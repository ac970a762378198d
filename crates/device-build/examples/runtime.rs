//! Writes the runtime's bitcode without rebuilding the command, for work on the runtime itself:
//! `cargo run -p device-build --example runtime -- DIRECTORY`.

use anyhow::{Context, Result};
use device_build::Vendor;
use std::path::{Path, PathBuf};

fn main() -> Result<()> {
    let directory = PathBuf::from(
        std::env::args_os()
            .nth(1)
            .context("name a directory to write to")?,
    );
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    for vendor in Vendor::ALL {
        let bitcode = device_build::runtime(&root, &root.join("target/device"), vendor)?;
        std::fs::write(directory.join(format!("{}.bc", vendor.name())), bitcode)?;
    }
    Ok(())
}
