//! The arguments of one job of flang's front end.

use anyhow::{Context, Result};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

#[derive(Clone)]
pub struct Job(pub Vec<OsString>);

impl Job {
    pub fn has_flag(&self, flag: &str) -> bool {
        self.0.iter().any(|it| it == flag)
    }

    /// The argument after `option`.
    pub fn get_value(&self, option: &str) -> Option<&OsStr> {
        let pair = self.0.array_windows().find(|[name, _]| name == option);
        pair.map(|[_, value]| value.as_os_str())
    }

    /// Removes each occurrence of `option` with its value.
    pub fn remove_option(&mut self, option: &str) {
        while let Some(index) = self.0.iter().position(|it| it == option) {
            self.0.drain(index..self.0.len().min(index + 2));
        }
    }

    pub fn add_option(&mut self, option: &str, value: impl Into<OsString>) {
        // `-fc1` must stay first, and the input last.
        self.0.splice(1..1, [option.into(), value.into()]);
    }

    pub fn set_option(&mut self, option: &str, value: impl Into<OsString>) {
        self.remove_option(option);
        self.add_option(option, value);
    }

    pub fn replace_flag(&mut self, old: &str, new: &str) {
        for argument in self.0.iter_mut().filter(|it| *it == old) {
            *argument = new.into();
        }
    }

    pub fn get_input(&self) -> &OsStr {
        self.0.last().map_or(OsStr::new(""), |it| it)
    }

    pub fn set_input(&mut self, language: &str, path: &Path) {
        self.0.pop();
        self.remove_option("-x");
        self.0.extend(["-x".into(), language.into(), path.into()]);
    }

    pub fn loads_compiler_pass(&self) -> bool {
        let plugins = self.0.iter().map(|it| it.as_encoded_bytes());
        plugins
            .filter(|it| it.starts_with(b"-fpass-plugin="))
            .any(|it| it.ends_with(abi::COMPILER_PASS_FILE.as_bytes()))
    }

    /// A program of the LLVM installation whose driver made this job.
    pub fn find_program(&self, name: &str) -> Result<PathBuf> {
        let resources = Path::new(self.get_value("-resource-dir").unwrap_or_default());
        let prefix = resources.ancestors().nth(3);
        let prefix =
            prefix.context("the job has no -resource-dir of the form PREFIX/lib/clang/N")?;
        Ok(prefix.join("bin").join(name))
    }

    pub fn create_command(&self) -> Result<Command> {
        let mut flang = Command::new(self.find_program("flang")?);
        flang.args(&self.0);
        Ok(flang)
    }
}
