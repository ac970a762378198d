//! Leaves what the pass did in the module's metadata, where `devicertl profile` finds it.

use crate::ir::Function;
use abi::note;
use std::ffi::CStr;
use std::os::unix::fs::{DirEntryExt, MetadataExt};
use std::path::PathBuf;

fn add_note(function: Function, kind: &str, text: &str) {
    let text = text.replace('\n', " ");
    let line = format!("{}{}\t{kind}\t{text}\n", note::PREFIX, function.name());
    function.module().add_named_text(c"devicertl.notes", &line);
}

/// `missed_reason` is `None` if the rewrite was applied.
pub fn record_rewrite(function: Function, rewrite: &CStr, missed_reason: Option<&str>) {
    if function.name().starts_with(abi::KERNEL_PREFIX) {
        let name = rewrite.to_string_lossy().replace("devicertl-", "");
        match missed_reason {
            None => add_note(function, note::APPLIED, &name),
            Some(reason) => add_note(function, note::MISSED, &format!("{name}: {reason}")),
        }
    }
}

pub fn record_source(kernel: Function) {
    if let Some(path) = find_source(kernel) {
        add_note(kernel, note::SOURCE, &path.to_string_lossy());
    }
}

/// A kernel's name has the low bits of its file's inode. That is the main file's, or else a header's.
fn find_source(kernel: Function) -> Option<PathBuf> {
    let inode = kernel
        .name()
        .strip_prefix(abi::KERNEL_PREFIX)?
        .split('_')
        .nth(1)?;
    let inode = u64::from_str_radix(inode, 16).ok()? as u32;
    let main_file = PathBuf::from(kernel.module().get_source_name());
    if main_file
        .metadata()
        .is_ok_and(|it| it.ino() as u32 == inode)
    {
        return main_file.file_name().map(PathBuf::from);
    }
    let mut siblings = std::path::absolute(main_file)
        .ok()?
        .parent()?
        .read_dir()
        .ok()?
        .flatten();
    siblings
        .find(|it| it.ino() as u32 == inode)
        .map(|it| it.file_name().into())
}
