//! Finds and reads the libraries that rewrites link.

use crate::ir::Module;
use crate::rewrite::Rejection;
use std::ffi::{CStr, OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

pub fn read_library(module: Module, path: &Path) -> Result<Module, Rejection> {
    let cannot_read = |cause: &dyn std::fmt::Display| {
        Rejection::Error(format!("cannot read {}: {cause}", path.display()))
    };
    let bitcode = std::fs::read(path).map_err(|error| cannot_read(&error))?;
    module
        .parse_library(&bitcode)
        .ok_or_else(|| cannot_read(&"it is not bitcode"))
}

/// The values of `option` on the command line of the compiler that has loaded the pass.
pub fn find_compiler_options(option: &str) -> Vec<OsString> {
    let arguments = Vec::from_iter(std::env::args_os());
    let pairs = arguments.array_windows().filter(|[name, _]| name == option);
    pairs.map(|[_, value]| value.clone()).collect()
}

/// The path from which this library was loaded.
pub fn find_plugin() -> PathBuf {
    // SAFETY: the structure is plain data, and the loader names every library with a C string.
    unsafe {
        let mut library: libc::Dl_info = std::mem::zeroed();
        assert!(libc::dladdr((find_plugin as *const ()).cast(), &mut library) != 0);
        Path::new(OsStr::from_bytes(
            CStr::from_ptr(library.dli_fname).to_bytes(),
        ))
        .to_owned()
    }
}
