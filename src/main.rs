//! The `devicertl` command.

mod bench;
mod bundle;
mod check;
mod compiler;
mod offload_flags;
mod options;
mod profile;
mod run;

use std::{
    path::PathBuf,
    process::{ExitCode, ExitStatus},
};

use anyhow::Result;
use clap::{Parser, Subcommand};
use host_harness::{Gpu, Language, Toolchain, Vendor, doctor, prefix};

/// Builds, runs and checks OpenMP offload programs on the devicertl GPU runtime.
#[derive(Parser)]
#[command(name = "devicertl", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Build a source, or take an executable, and run it on a GPU or else the emulator
    Run(run::Run),
    /// Run a program, and print the cost of each target region, worst first
    Profile(profile::Arguments),
    /// clang with this runtime linked, for use as CC
    Cc(compiler::Arguments),
    /// clang++ with this runtime linked, for use as CXX
    #[command(name = "c++")]
    Cxx(compiler::Arguments),
    /// flang with this runtime linked, for use as FC
    Fc(compiler::Arguments),
    /// Write the compiler wrappers, and the runtime, config files and CMake package for plain compilers
    Install { prefix: PathBuf },
    /// Build and run self-checking programs in parallel, and print a table of the outcomes
    Check(check::Check),
    /// Measure the microkernels on this runtime and on LLVM's
    Bench(bench::Bench),
    /// Pack the tests and benchmarks, prebuilt, for a machine that has only the GPU driver
    Bundle(bundle::Bundle),
    /// Run the tests and benchmarks of an unpacked bundle
    #[command(hide = true)]
    RunBundle(bundle::RunBundle),
    /// Show what is installed, what is missing, and how to mend it
    Doctor,
}

fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Run(run) => run.execute(),
        Command::Profile(profile) => profile.execute(),
        Command::Cc(arguments) => arguments.execute(Language::C),
        Command::Cxx(arguments) => arguments.execute(Language::Cxx),
        Command::Fc(arguments) => arguments.execute(Language::Fortran),
        Command::Install { prefix } => install(prefix),
        Command::Check(check) => check.execute(),
        Command::Bench(bench) => bench.execute(),
        Command::Bundle(bundle) => bundle.execute(),
        Command::RunBundle(run) => run.execute(),
        Command::Doctor => examine(),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("devicertl: {error:#}");
        ExitCode::FAILURE
    })
}

fn convert_status(status: ExitStatus) -> ExitCode {
    status
        .code()
        .map_or(ExitCode::FAILURE, |code| (code as u8).into())
}

fn install(prefix: PathBuf) -> Result<ExitCode> {
    let prefix = std::path::absolute(prefix)?;
    let toolchain = Toolchain::locate()?;
    prefix::install(&prefix, &toolchain)?;
    prefix::install_commands(&prefix, &std::env::current_exe()?)?;
    let prefix = prefix.display();
    println!("Installed. Compile with one of:");
    println!("  {prefix}/bin/devicertl-cc, devicertl-c++ or devicertl-fc");
    for compiler in ["clang", "flang"] {
        println!(
            "  {compiler}-22 --config={prefix}/share/devicertl/{compiler}.cfg --offload-arch=ARCH"
        );
    }
    if let Ok(cuda) = toolchain.vendor_folder(Vendor::Nvptx) {
        println!("For NVIDIA, flang needs {}/bin on PATH.", cuda.display());
    }
    Ok(ExitCode::SUCCESS)
}

fn examine() -> Result<ExitCode> {
    let mut code = ExitCode::SUCCESS;
    for doctor::Finding { what, place } in doctor::examine(&Toolchain::locate()?) {
        match place {
            Ok(path) => println!("ok       {what:21} {}", path.display()),
            Err(error) => {
                println!("MISSING  {what:21} {error:#}");
                code = ExitCode::FAILURE;
            }
        }
    }
    for gpu in Gpu::all() {
        println!("GPU: {} ({}), {}", gpu.name, gpu.arch, gpu.driver);
    }
    if Gpu::all().is_empty() {
        println!("No GPU was found; programs run on the emulator.");
    }
    Ok(code)
}
