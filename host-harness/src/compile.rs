//! Drives clang and flang so that they link a device runtime of our choice.

use std::{
    error,
    ffi::{OsStr, OsString},
    fmt,
    path::{self, Path},
    process::{Command, ExitStatus},
    str::FromStr,
};

use anyhow::{Context, Error, Result, bail};
use serde::{Deserialize, Serialize};

use crate::{
    Arch, Directives, Toolchain, Vendor, prefix,
    process::{cannot_run, search_first},
    tools::library_folder,
};

/// clang 22 parses `groupprivate` and ignores it, leaving no trace for the pass. Directives are
/// macro-expanded, so this turns it into an `error` directive.
const REFUSE_GROUPPRIVATE: &str = "-Dgroupprivate(...)=error message(\"devicertl: clang 22 ignores \
    groupprivate, so all teams would share the variable; declare it inside the teams construct\")";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    C,
    Cxx,
    Fortran,
}

impl Language {
    /// The language that a file's extension stands for.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()? {
            "c" => Some(Self::C),
            "C" | "cc" | "CC" | "cpp" | "CPP" | "cxx" | "CXX" | "c++" => Some(Self::Cxx),
            "f" | "F" | "for" | "FOR" | "f90" | "F90" | "f95" | "F95" | "f03" | "F03" | "f08"
            | "F08" => Some(Self::Fortran),
            _ => None,
        }
    }

    pub fn compiler(self) -> &'static str {
        match self {
            Self::C => "clang",
            Self::Cxx => "clang++",
            Self::Fortran => "flang",
        }
    }
}

/// The device runtime to link.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Runtime {
    #[default]
    Devicertl,
    /// LLVM's own, for comparison.
    Llvm,
}

impl FromStr for Runtime {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name {
            "devicertl" => Ok(Self::Devicertl),
            "llvm" => Ok(Self::Llvm),
            _ => bail!("unknown runtime `{name}`; known are devicertl and llvm"),
        }
    }
}

#[derive(Clone, Debug)]
pub struct BuildOptions {
    pub archs: Vec<Arch>,
    pub runtime: Runtime,
    /// Whether our compiler pass is loaded. It never is with LLVM's runtime.
    pub pass: bool,
    /// Whether to keep source lines, for the sanitizer's reports.
    pub line_tables: bool,
    /// What follows `-O`. `None` leaves it to the other flags.
    pub opt_level: Option<String>,
    /// Further flags. They come last, so they override the others and may name libraries.
    pub flags: Vec<OsString>,
}

impl BuildOptions {
    /// Our runtime and pass, at `-O2`.
    pub fn new(arch: Arch) -> Self {
        Self {
            archs: vec![arch],
            runtime: Runtime::Devicertl,
            pass: true,
            line_tables: false,
            opt_level: Some("2".into()),
            flags: Vec::new(),
        }
    }
}

/// The compiler refused the program. Any other error from a build is a fault of the set-up.
#[derive(Clone, Debug)]
pub struct BuildError {
    pub while_linking: bool,
    pub diagnostics: String,
}

impl fmt::Display for BuildError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let step = if self.while_linking {
            "link"
        } else {
            "compile"
        };
        let diagnostics = self.diagnostics.trim_end();
        write!(formatter, "the program does not {step}:\n{diagnostics}")
    }
}

impl error::Error for BuildError {}

impl Toolchain {
    /// Builds one source, with the flags of its [`Directives`], into the executable `output`.
    /// Returns the compiler's warnings; its errors come as a [`BuildError`].
    pub fn build(&self, source: &Path, options: &BuildOptions, output: &Path) -> Result<String> {
        let language = Language::of(source)
            .with_context(|| format!("{} is not C, C++ or Fortran source", source.display()))?;
        let modules = tempfile::tempdir()?;
        let mut arguments: Vec<OsString> = vec!["-o".into(), output.into()];
        if language == Language::Fortran {
            arguments.extend(["-module-dir".into(), modules.path().into()]);
        }
        // An absolute path cannot be taken for an option or a response file.
        arguments.push(path::absolute(source)?.into());
        arguments.extend(Directives::read(source)?.flags.iter().map(Into::into));
        arguments.extend(["-lm".into(), "-latomic".into()]);
        self.compile(language, options, &arguments)
    }

    /// Runs the compiler on any `arguments`, such as `-c x.c` or `x.o -o x`. Returns its warnings;
    /// its errors come as a [`BuildError`].
    pub fn compile(
        &self,
        language: Language,
        options: &BuildOptions,
        arguments: &[impl AsRef<OsStr>],
    ) -> Result<String> {
        let mut command = self.create_command(language, options, arguments)?;
        let output = command.output().with_context(|| cannot_run(&command))?;
        let diagnostics = String::from_utf8_lossy(&output.stderr).into_owned();
        if !output.status.success() {
            bail!(BuildError {
                while_linking: diagnostics.contains("linker command failed"),
                diagnostics
            });
        }
        Ok(diagnostics)
    }

    /// Like [`compile`](Self::compile), but the compiler has this process's standard streams.
    pub fn stand_in_for_compiler(
        &self,
        language: Language,
        options: &BuildOptions,
        arguments: &[impl AsRef<OsStr>],
    ) -> Result<ExitStatus> {
        let mut command = self.create_command(language, options, arguments)?;
        command.status().with_context(|| cannot_run(&command))
    }

    fn create_command(
        &self,
        language: Language,
        options: &BuildOptions,
        arguments: &[impl AsRef<OsStr>],
    ) -> Result<Command> {
        let ours = prefix::unpacked()?;
        let mut flags = match options.runtime {
            Runtime::Devicertl => runtime_flags(language, &ours, &ours, options.pass),
            Runtime::Llvm => runtime_flags(language, &self.baseline()?, &ours, false),
        };
        let mut command = Command::new(self.compiler(language.compiler())?);
        avoid_commas(&mut command, arguments)?;
        // The dynamic loader knows only the distribution's own directories.
        if !self.is_distributions_own()
            && let Some(directory) = self.libomptarget()?.parent()
        {
            flags.extend(["-Xlinker".into(), with_path("-rpath=", directory)]);
        }
        for vendor in Vendor::ALL {
            match self.vendor_folder(vendor) {
                // Even if not asked for: objects being linked may hold this vendor's code.
                Ok(folder) => flags.extend(vendor_flag(language, vendor, &folder)),
                Err(missing) if options.archs.iter().any(|arch| arch.vendor() == vendor) => {
                    return Err(missing);
                }
                Err(_) => {}
            }
        }
        if let Ok(cuda) = self.vendor_folder(Vendor::Nvptx) {
            search_first(&mut command, "PATH", cuda.join("bin"))?;
            flags.extend(wrap_linker_ptxas(&ours));
        }
        let archs = options.archs.iter();
        flags.extend(archs.map(|arch| format!("--offload-arch={arch}").into()));
        if let Some(level) = &options.opt_level {
            flags.push(format!("-O{level}").into());
        }
        if options.line_tables {
            flags.push("-gline-tables-only".into());
        }
        if language == Language::Fortran {
            command.arg("-Qunused-arguments").args(flags);
        } else {
            command.arg("--start-no-unused-arguments").args(flags);
            command.arg("--end-no-unused-arguments");
        }
        command.args(arguments).args(&options.flags);
        // Unlike clang, flang would preprocess for the host and again for each device.
        if language == Language::Fortran && command.get_args().any(|it| it == "-E") {
            command.arg("--offload-host-only");
        }
        Ok(command)
    }
}

/// The compilers name temporary files after each source, and pass their paths in a list with commas.
fn avoid_commas(command: &mut Command, arguments: &[impl AsRef<OsStr>]) -> Result<()> {
    let has_comma = |text: &OsStr| text.as_encoded_bytes().contains(&b',');
    if has_comma(std::env::temp_dir().as_os_str()) {
        command.env("TMPDIR", "/tmp");
    }
    let mut sources = arguments
        .iter()
        .map(Path::new)
        .filter(|it| Language::of(it).is_some() && it.is_file());
    if let Some(source) = sources.find(|it| it.file_name().is_some_and(has_comma)) {
        bail!(
            "LLVM {} cannot offload {}, since its name has a comma; rename it",
            crate::LLVM_MAJOR,
            source.display()
        );
    }
    Ok(())
}

/// Has the device linker run the wrapper of ptxas under the prefix `ours`. Both then find the real
/// tools on `PATH`.
pub(crate) fn wrap_linker_ptxas(ours: &Path) -> [OsString; 2] {
    let flag = with_path("--cuda-path=", &ours.join(prefix::WRAPPER_ROOT));
    for_device_linker(Vendor::Nvptx, flag)
}

fn with_path(flag: &str, path: &Path) -> OsString {
    let mut flag = OsString::from(flag);
    flag.push(path);
    flag
}

pub(crate) fn for_device_linker(vendor: Vendor, flag: OsString) -> [OsString; 2] {
    [format!("-Xoffload-linker-{}", vendor.triple()).into(), flag]
}

/// The flags that link the device runtime under the prefix `runtime`, with the headers and the
/// compiler pass under the prefix `ours`.
pub(crate) fn runtime_flags(
    language: Language,
    runtime: &Path,
    ours: &Path,
    pass: bool,
) -> Vec<OsString> {
    // The emulator runs the IR that the last flag embeds. It does not change the machine code.
    let mut flags: Vec<OsString> = [
        "-fopenmp",
        "-Xoffload-linker",
        "-mllvm=-lto-embed-bitcode=optimized",
    ]
    .map(Into::into)
    .into();
    for vendor in Vendor::ALL {
        let folder = library_folder(runtime, vendor);
        flags.extend(for_device_linker(vendor, with_path("-L", &folder)));
        // The compiler adds this only for the vendors that the link command names.
        flags.extend(for_device_linker(vendor, "-lompdevice".into()));
    }
    if language == Language::Fortran {
        // flang's `target parallel` has more than one thread only once the link has made it SPMD.
        flags.extend(for_device_linker(Vendor::Amdgcn, "--lto-O2".into()));
        flags.push(with_path(
            "-B",
            &ours.join(prefix::WRAPPER_ROOT).join("bin"),
        ));
    } else {
        let directory = library_folder(runtime, Vendor::Nvptx);
        let bitcode = directory.join(match pass {
            true => prefix::PLACEHOLDER,
            false => prefix::bitcode_name(Vendor::Nvptx),
        });
        flags.extend([
            "-foffload-lto".into(),
            // Read only under -fno-offload-lto.
            with_path("--libomptarget-nvptx-bc-path=", &bitcode),
            REFUSE_GROUPPRIVATE.into(),
            "-isystem".into(),
            ours.join(prefix::HEADER_OVERRIDES).into(),
            "-idirafter".into(),
            ours.join("include").into(),
        ]);
    }
    if pass {
        let plugin = ours.join(prefix::COMPILER_PASS);
        flags.push(with_path("-fpass-plugin=", &plugin));
        // The pass checks a stack that has no bound. nvlink would warn for each recursion in each kernel.
        flags.extend(for_device_linker(
            Vendor::Nvptx,
            "--suppress-stack-size-warning".into(),
        ));
        for (vendor, flag) in [
            (Vendor::Nvptx, "-mllvm=-load-pass-plugin="),
            (Vendor::Amdgcn, "--load-pass-plugin="),
        ] {
            flags.extend(for_device_linker(vendor, with_path(flag, &plugin)));
        }
    }
    flags
}

/// The flag that leads a compiler to a [`Toolchain::vendor_folder`].
pub(crate) fn vendor_flag(language: Language, vendor: Vendor, folder: &Path) -> Option<OsString> {
    match (vendor, language) {
        (Vendor::Amdgcn, _) => Some(with_path("--rocm-device-lib-path=", folder)),
        // flang finds CUDA only by the ptxas on its PATH.
        (Vendor::Nvptx, Language::Fortran) => None,
        (Vendor::Nvptx, _) => Some(with_path("--cuda-path=", folder)),
    }
}
