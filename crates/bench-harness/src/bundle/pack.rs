//! Makes a bundle.

use std::{
    fs::{self, Permissions},
    num::NonZero,
    os::unix::fs::{PermissionsExt, symlink},
    path::{self, Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};
use host_harness::{
    Arch, BuildOptions, Directives, Language, Toolchain, Vendor, check::sources, in_parallel,
    stdout_of,
};
use include_dir::{Dir, include_dir};

use super::{BENCHES, MANIFEST, Manifest, TESTS, Test};
use crate::{Build, Programs, Selection, measure::Progress, programs::refusal};

static TEST_PROGRAMS: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../tests/programs");
static FULL_GRID_PROGRAMS: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../tests/full-grid");

/// The archive's one top-level directory.
const ROOT: &str = "devicertl-bundle";
const SIZE_LIMIT: u64 = 48 << 20;
/// What libomptarget and the programs link besides the C library.
const SYSTEM_LIBRARIES: [&str; 4] = [
    "libatomic.so.1",
    "libgcc_s.so.1",
    "libstdc++.so.6",
    "libz.so.1",
];
/// Quick, with a window that spans the libraries that many of the executables repeat.
const COMPRESSOR: &str = "xz --lzma2=preset=1,dict=32MiB";

/// Writes the `.tar.xz` file `archive`, and returns its size. `runner` is the `devicertl` command.
pub fn pack(
    toolchain: &Toolchain,
    arch: Arch,
    selection: &Selection,
    runner: &Path,
    archive: &Path,
    jobs: Option<NonZero<usize>>,
) -> Result<u64> {
    let cannot_write = || format!("cannot write {}", archive.display());
    let archive = path::absolute(archive)?;
    ensure!(!archive.is_dir(), "{}: it is a directory", cannot_write());
    let draft = tempfile::Builder::new()
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(archive.parent().with_context(cannot_write)?)
        .with_context(cannot_write)?;
    let scratch = tempfile::tempdir()?;
    let root = scratch.path().join(ROOT);
    copy_libraries(toolchain, &root.join("lib"))?;
    let tests = build_tests(toolchain, arch, selection, &root.join(TESTS), jobs)?;
    if tests.is_empty() {
        selection.check().context("no test program matches")?;
    }
    let benches = root.join(BENCHES);
    let mut manifest = Manifest {
        tests,
        selection: selection.clone(),
        benches: Programs::build(
            toolchain,
            selection,
            &Build::ALL,
            (arch, "2"),
            &benches,
            jobs,
        )?,
    };
    // A session needs libLLVM, which is too large for a bundle.
    for case in selection
        .cases()
        .iter()
        .filter(|it| it.kernel.runs_in_session())
    {
        manifest.benches.by_kernel.remove(case.kernel.name);
    }
    fs::write(root.join(MANIFEST), serde_json::to_vec(&manifest)?)?;
    fs::write(root.join("run"), include_str!("run.sh"))?;
    fs::set_permissions(root.join("run"), Permissions::from_mode(0o755))?;
    let mut strip = Command::new(toolchain.llvm_program("llvm-strip")?);
    stdout_of(strip.arg(runner).arg("-o").arg(root.join("devicertl")))?;

    eprintln!("compressing");
    let mut tar = Command::new("tar");
    tar.args(["--create", "--sort=name", "--owner=0", "--group=0"]);
    tar.args(["--use-compress-program", COMPRESSOR, ROOT]);
    stdout_of(tar.current_dir(&scratch).stdout(draft.reopen()?))?;
    let size = draft.as_file().metadata()?.len();
    ensure!(
        size <= SIZE_LIMIT,
        "the bundle would take {size} bytes, over its limit of {SIZE_LIMIT}; give a filter"
    );
    draft.persist(&archive).with_context(cannot_write)?;
    Ok(size)
}

/// Debian's libomptarget needs all of libLLVM, so the bundle takes the self-contained one that
/// comes with LLVM's device runtime.
fn copy_libraries(toolchain: &Toolchain, directory: &Path) -> Result<()> {
    let host = toolchain.baseline()?.join("host");
    let missing = || format!("{} is missing; run scripts/setup", host.display());
    let mut libraries = Vec::new();
    for entry in fs::read_dir(&host).with_context(missing)? {
        libraries.push(entry?.path());
    }
    for name in SYSTEM_LIBRARIES {
        let mut clang = Command::new(toolchain.compiler("clang")?);
        let path = stdout_of(clang.arg(format!("-print-file-name={name}")))?;
        libraries.push(path.trim_end().into());
    }
    fs::create_dir_all(directory)?;
    for library in libraries {
        let name = library.file_name().context("a library has no name")?;
        fs::copy(&library, directory.join(name))
            .with_context(|| format!("cannot copy {}", library.display()))?;
    }
    Ok(symlink("libomp.so", directory.join("libomp.so.5"))?)
}

/// One build of a test program.
struct TestBuild {
    name: String,
    source: PathBuf,
    options: BuildOptions,
    is_full_grid: bool,
}

/// Extracts the test programs into `scratch`, and lists the builds that `selection` keeps.
fn list_test_builds(arch: Arch, selection: &Selection, scratch: &Path) -> Result<Vec<TestBuild>> {
    let full_grid = scratch.join("full-grid");
    fs::create_dir(&full_grid)?;
    FULL_GRID_PROGRAMS.extract(&full_grid)?;
    TEST_PROGRAMS.extract(scratch)?;
    // AMD's code is always linked with LTO.
    let includes_no_lto =
        arch.vendor() == Vendor::Nvptx && selection.filters.iter().any(|it| it.contains("no-lto"));
    let mut builds = Vec::new();
    for source in sources(scratch)? {
        let is_full_grid = source.starts_with(&full_grid);
        let mut variants = vec![("2", "", None)];
        if !is_full_grid {
            variants.push(("0", "", None));
            if includes_no_lto && Language::of(&source) != Some(Language::Fortran) {
                variants.push(("2", "-no-lto", Some("-fno-offload-lto".into())));
            }
        }
        for (level, suffix, flag) in variants {
            builds.push(TestBuild {
                name: format!(
                    "{}-O{level}{suffix}",
                    source.strip_prefix(scratch)?.display()
                ),
                source: source.clone(),
                options: BuildOptions {
                    opt_level: Some(level.into()),
                    flags: Vec::from_iter(flag),
                    ..BuildOptions::new(arch)
                },
                is_full_grid,
            });
        }
    }
    builds.retain(|build| selection.keeps(&format!("{TESTS}/{}", build.name)));
    Ok(builds)
}

fn build_tests(
    toolchain: &Toolchain,
    arch: Arch,
    selection: &Selection,
    directory: &Path,
    jobs: Option<NonZero<usize>>,
) -> Result<Vec<Test>> {
    let scratch = tempfile::tempdir()?;
    let builds = list_test_builds(arch, selection, scratch.path())?;
    let progress = Progress::new(format!("{arch} built"), builds.len());
    let tests = in_parallel(&builds, jobs, |build| {
        let TestBuild { name, source, .. } = build;
        let executable = directory.join(name);
        fs::create_dir_all(executable.parent().unwrap_or(directory))?;
        let built = toolchain.build(source, &build.options, &executable);
        let built = refusal(built.and_then(|_| Directives::read(source)))?;
        match &built {
            Ok(_) => progress.done(name),
            Err(refusal) => progress.done(&format!("{name}: {}", refusal.verdict)),
        }
        let full_grid_source = source.file_name().filter(|_| build.is_full_grid);
        Ok(Test {
            name: name.clone(),
            full_grid_source: full_grid_source.map(|it| it.display().to_string()),
            built,
        })
    });
    tests.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list_names(arch: Arch, filter: &str) -> Vec<String> {
        let selection = Selection {
            filters: vec![filter.into()],
            size: None,
        };
        let scratch = tempfile::tempdir().unwrap();
        let builds = list_test_builds(arch, &selection, scratch.path()).unwrap();
        builds.into_iter().map(|build| build.name).collect()
    }

    #[test]
    fn no_lto_builds_need_a_filter_nvidia_and_c_or_cxx() {
        assert_eq!(
            list_names(Arch::SM_90, "tests/tasks.c"),
            ["tasks.c-O2", "tasks.c-O0"]
        );
        let names = list_names(Arch::SM_90, "no-lto");
        assert!(names.contains(&"tasks.c-O2-no-lto".into()));
        assert!(
            !names
                .iter()
                .any(|it| it.contains(".f90") || it.contains("full-grid"))
        );
        assert!(list_names(Arch::GFX90A, "no-lto").is_empty());
    }

    #[test]
    fn full_grid_programs_are_built_only_at_o2() {
        assert_eq!(
            list_names(Arch::GFX90A, "full-grid/heap_churn"),
            ["full-grid/heap_churn.c-O2"]
        );
    }
}
