//! Compiles the benchmarks' Rust kernels.

fn main() -> anyhow::Result<()> {
    // `include_dir!` does not notice a new file by itself.
    for directory in ["benches", "tests/full-grid", "tests/programs"] {
        println!("cargo::rerun-if-changed=../../{directory}");
    }
    kernel_build::build("../../benches/rust/kernels")
}
