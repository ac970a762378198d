//! Stands between flang's driver, which finds it through `-B`, and flang's front end.
//!
//! It keeps NVIDIA code as bitcode for the link, since the driver has no `-foffload-lto`. With the
//! compiler pass, it also stops each device job at FIR, which still shows what flang 22 drops on the
//! way to LLVM's IR.

mod distribute_simd;
mod fir;
mod job;

use anyhow::{Context, Result};
use job::Job;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::{env, fs};
use walkdir::{DirEntry, WalkDir};

const NVPTX: &str = "nvptx64-nvidia-cuda";
const AMDGCN: &str = "amdgcn-amd-amdhsa";
const CODE_ACTIONS: [&str; 2] = ["-emit-llvm-bc", "-emit-llvm"];

/// A step has failed, and has printed why.
#[derive(Debug)]
struct StepFailure;

impl std::fmt::Display for StepFailure {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("a step of the device compilation failed")
    }
}

fn main() {
    if let Err(error) = run_job(Job(env::args_os().skip(1).collect())) {
        if !error.is::<StepFailure>() {
            eprintln!("error: devicertl: {error:#}");
        }
        process::exit(1);
    }
}

fn run_job(mut job: Job) -> Result<()> {
    let triple = job.get_value("-triple").unwrap_or_default();
    let (is_nvptx, is_amdgcn) = (triple == NVPTX, triple == AMDGCN);
    if is_nvptx {
        // The wrapper of ptxas passes bitcode on.
        job.replace_flag("-S", "-emit-llvm-bc");
    }
    let compiles_source = CODE_ACTIONS.iter().any(|it| job.has_flag(it))
        && job.get_value("-x").is_some_and(|it| it != "ir");
    if !((is_nvptx || is_amdgcn) && compiles_source && job.loads_compiler_pass()) {
        return Err(job.create_command()?.exec()).context("cannot run flang");
    }

    let scratch = tempfile::tempdir()?;
    let mut text = lower_to_fir(&job, scratch.path())?;
    text = distribute_simd::convert_to_combined(&text);
    text = fir::call_complex_functions(&fir::record_loop_clauses(&text));
    if is_nvptx {
        text = fir::retarget_to_nvptx(&text);
        // This step has no rule for NVIDIA's complex arguments. Without it they are structures.
        job.add_option("-mllvm", "-disable-target-rewrite");
        job.add_option("-mlink-builtin-bitcode", find_libdevice()?);
    }
    let path = scratch.path().join("device.fir");
    fs::write(&path, text)?;
    let source = job.get_input().to_owned();
    job.set_input("mlir", &path);
    run_step(
        job.create_command()?
            .env(abi::FORTRAN_SOURCE_VARIABLE, source),
    )
}

/// In the CUDA installation whose ptxas is on `PATH`, which is the one that the driver has found.
fn find_libdevice() -> Result<PathBuf> {
    let ptxas = which::which("ptxas")
        .context("ptxas is not on PATH")?
        .canonicalize()?;
    Ok(ptxas.with_file_name("../nvvm/libdevice/libdevice.10.bc"))
}

fn run_step(command: &mut Command) -> Result<()> {
    let program = command.get_program().to_owned();
    let status = command.status();
    let status = status.with_context(|| format!("cannot run {}", program.display()))?;
    match status.code() {
        Some(0) => Ok(()),
        Some(_) => Err(anyhow::Error::msg(StepFailure)),
        None => anyhow::bail!("{} ended with {status}", program.display()),
    }
}

fn lower_to_fir(original: &Job, scratch: &Path) -> Result<String> {
    let (mut job, output) = (original.clone(), scratch.join("lowered.fir"));
    if job.get_value("-triple").is_some_and(|it| it == NVPTX) {
        // Only for AMD does flang keep the host's `real(10)`, which `ieee_arithmetic` names.
        job.set_option("-triple", AMDGCN);
        job.remove_option("-target-cpu");
        job.remove_option("-target-feature");
    }
    for action in CODE_ACTIONS {
        job.replace_flag(action, "-emit-hlfir");
    }
    job.set_option("-o", &output);
    job.add_option("-mmlir", "-mlir-print-op-generic");
    // A kernel's name comes from its location.
    job.add_option("-mmlir", "-mlir-print-debuginfo");
    // Every math intrinsic becomes a call, which the support library defines.
    job.add_option("-mllvm", "-math-runtime=precise");

    let host_ir = job.get_value("-fopenmp-host-ir-file-path").map(fs::read);
    let host_ir = host_ir.transpose()?.unwrap_or_default();
    if memchr::memmem::find(&host_ir, abi::entry::COPYPRIVATE.name.as_bytes()).is_some() {
        lower_with_copy_functions(job, scratch, &output)?;
    } else {
        run_step(&mut job.create_command()?)?;
    }
    Ok(fs::read_to_string(output)?)
}

/// flang's filter of host code removes the functions of `copyprivate`, and each `single` construct
/// that names one. This repeats that step with them marked for the device.
fn lower_with_copy_functions(mut job: Job, scratch: &Path, output: &Path) -> Result<()> {
    let dumps = scratch.join("dumps");
    job.add_option("-mmlir", "-mlir-print-ir-before-all");
    job.add_option(
        "-mmlir",
        format!("-mlir-print-ir-tree-dir={}", dumps.display()),
    );
    run_step(&mut job.create_command()?)?;

    let mut files = WalkDir::new(dumps)
        .into_iter()
        .flatten()
        .map(DirEntry::into_path);
    let dump = files.find(|it| {
        it.to_string_lossy()
            .ends_with("omp-function-filtering.mlir")
    });
    let dump = dump.context("flang has not printed its IR before omp-function-filtering")?;
    fs::write(&dump, fir::keep_copy_functions(&fs::read_to_string(&dump)?))?;
    let mut filter = Command::new(job.find_program("fir-opt")?);
    filter.args([
        "--omp-function-filtering",
        "--mlir-print-op-generic",
        "--mlir-print-debuginfo",
        "-o",
    ]);
    run_step(filter.arg(output).arg(dump))
}
