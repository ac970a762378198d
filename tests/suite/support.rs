//! Helpers for tests that use the command as a user would.

use std::{
    fs,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    process::Command,
    time::Duration,
};

use host_harness::{Finished, Toolchain, run_for};
use libtest_mimic::Trial;
use tempfile::TempDir;

pub const DEVICERTL: &str = env!("CARGO_BIN_EXE_devicertl");
pub const TIME_LIMIT: Duration = Duration::from_secs(120);

/// A trial for each of the functions, which fail by panicking.
macro_rules! trials {
    ($($test:ident),* $(,)?) => {{
        let module = module_path!().trim_start_matches("suite::");
        vec![$($crate::support::trial(format!("{module}::{}", stringify!($test)), $test)),*]
    }};
}
pub(crate) use trials;

pub fn trial(name: String, test: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(name, || {
        test();
        Ok(())
    })
}

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Runs FileCheck on `text`, with the lines of `checks` that start with `prefix`.
#[track_caller]
pub fn check_text(checks: &Path, prefix: &str, text: &str) {
    let input = tempfile::NamedTempFile::new().unwrap();
    fs::write(&input, text).unwrap();
    let toolchain = Toolchain::locate().unwrap();
    let mut file_check = Command::new(toolchain.llvm_program("FileCheck").unwrap());
    file_check
        .arg(checks)
        .args(["--check-prefix", prefix, "--input-file"])
        .arg(input.path());
    Ran(run_for(&mut file_check, TIME_LIMIT).unwrap()).succeeds();
}

/// A scratch folder with an awkward name, in which commands run.
pub struct Folder(TempDir);

impl Folder {
    /// Holds copies of the named files of `tests/fixtures`.
    pub fn with(fixtures: &[&str]) -> Self {
        let folder = Self(TempDir::with_prefix("dévice rtl ").unwrap());
        for fixture in fixtures {
            let source = in_repository("tests/fixtures").join(fixture);
            fs::copy(&source, folder.0.path().join(source.file_name().unwrap())).unwrap();
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn write_script(&self, name: &str, script: &str) {
        self.write(name, &format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }

    /// Runs a shell command line, with `devicertl` on `PATH`.
    pub fn shell(&self, line: &str) -> Ran {
        let mut command = Command::new("sh");
        command.env("COMMAND_FOLDER", Path::new(DEVICERTL).parent().unwrap());
        command.args(["-ec", &format!("PATH=$COMMAND_FOLDER:$PATH\n{line}")]);
        Ran(run_for(command.current_dir(&self.0), TIME_LIMIT).unwrap())
    }
}

#[must_use]
pub struct Ran(pub Finished);

impl Ran {
    #[track_caller]
    pub fn succeeds(self) -> Finished {
        assert!(self.0.succeeded(), "{}", self.transcript());
        self.0
    }

    #[track_caller]
    pub fn prints(self, stdout: &str) {
        assert_eq!(self.succeeds().stdout, stdout);
    }

    /// It ended by itself with a failure, and with each of the `texts` on stderr.
    #[track_caller]
    pub fn fails_with(self, texts: &[&str]) -> Finished {
        let failed = self.0.status.is_some_and(|status| !status.success());
        let said = texts.iter().all(|text| self.0.stderr.contains(text));
        assert!(failed && said, "wanted {texts:?}, {}", self.transcript());
        self.0
    }

    fn transcript(&self) -> String {
        format!("{:?}\n{}{}", self.0.status, self.0.stdout, self.0.stderr)
    }
}
