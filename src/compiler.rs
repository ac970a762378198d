//! `devicertl cc`, `c++` and `fc`

use std::{ffi::OsString, process::ExitCode};

use anyhow::Result;
use clap::{Args, Parser};
use host_harness::{Arch, Language, Toolchain, Vendor};

use crate::{
    offload_flags::{OffloadFlags, expand_response_files},
    options::Linking,
};

#[derive(Args)]
#[command(disable_help_flag = true)]
pub struct Arguments {
    /// The compiler's own arguments, and among them --arch ARCH, --runtime llvm or --no-pass
    #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
    arguments: Vec<OsString>,
}

#[derive(Parser)]
#[command(
    name = "devicertl cc",
    no_binary_name = true,
    args_override_self = true
)]
struct Own {
    #[arg(long, value_delimiter = ',')]
    arch: Vec<Arch>,
    #[command(flatten)]
    linking: Linking,
}

impl Arguments {
    pub fn execute(self, language: Language) -> Result<ExitCode> {
        // Build systems put flags in any order, so ours may stand anywhere among the compiler's.
        let (mut own, mut passed) = (Vec::new(), Vec::new());
        let mut arguments = expand_response_files(self.arguments, 0)?.into_iter();
        while let Some(argument) = arguments.next() {
            let text = argument.to_string_lossy().into_owned();
            match (text.as_str(), text.split_once('=')) {
                ("--arch" | "--runtime", _) => {
                    own.extend([argument].into_iter().chain(arguments.next()));
                }
                ("--no-pass", _) | (_, Some(("--arch" | "--runtime", _))) => own.push(argument),
                _ => passed.push(argument),
            }
        }
        let Own { arch, linking } = Own::parse_from(own);
        let flags = OffloadFlags::parse(passed)?;
        let options = linking.options(flags.complete_archs(arch)?);
        let toolchain = Toolchain::locate()?;
        for vendor in Vendor::ALL {
            if flags.archs.iter().any(|arch| arch.vendor() == vendor) {
                toolchain.vendor_folder(vendor)?;
            }
        }
        let status = toolchain.stand_in_for_compiler(language, &options, &flags.arguments)?;
        Ok(crate::convert_status(status))
    }
}
