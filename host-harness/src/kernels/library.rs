//! A compiled kernel crate, and the C code that launches its kernels.

use std::{ffi::OsString, fs, path::Path, process::Command};

use anyhow::{Context, Result};

use crate::{
    Arch, BuildOptions, Device, Toolchain, Vendor, compile::for_device_linker, image, prefix,
    stdout_of,
};

/// A compiled kernel crate. [`include_kernels!`](crate::include_kernels) makes one.
#[derive(Clone, Copy, Debug)]
pub struct Library {
    pub sources: Sources<'static>,
    /// What [`Sources::link_images`] gave when the crate was built.
    pub images: &'static [u8],
}

/// A kernel crate's bitcode for both vendors.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Sources<'a> {
    pub nvptx: &'a [u8],
    pub amdgcn: &'a [u8],
    /// A line for each kernel: `NAME;COUNTS THAT ITS LOOPS CHOOSE;PARAMETER: TYPE;...`
    pub signatures: &'a str,
}

#[derive(Clone, Debug)]
pub(super) struct Signature<'a> {
    pub(super) name: &'a str,
    pub(super) own_counts: &'a str,
    /// Names and types, as the kernel's source has them.
    pub(super) parameters: Vec<(&'a str, &'a str)>,
}

impl Library {
    /// See [`Sources::unpack`].
    pub fn unpack(&self, directory: &Path) -> Result<Vec<OsString>> {
        self.sources.unpack(directory)
    }

    /// The machine code for `device`. If the build made none, it is linked now and cached.
    pub(super) fn get_image(&self, device: &Device) -> Result<Vec<u8>> {
        let arch = device.arch();
        // The emulator's part must be the image's own.
        let fits = |it: &image::Image| {
            it.arch == arch || matches!(device, Device::Gpu(_)) && it.arch.runs_on(arch)
        };
        if let Some(image) = image::unpack_all(self.images)?.into_iter().find(fits) {
            return Ok(image.bytes);
        }
        let formats_panics = cfg!(debug_assertions) || matches!(device, Device::Emulator(_));
        let inputs = (
            embedded::DIGEST,
            IMAGE_SOURCE,
            self.sources.create_header(),
            self.sources,
            arch,
            formats_panics,
        );
        let directory = prefix::cached(&prefix::name_for("kernels", inputs), |directory| {
            Ok(fs::write(
                directory.join("images"),
                self.sources.link_images(&[arch], formats_panics)?,
            )?)
        });
        let directory = directory.with_context(|| format!("the kernels were not built for {arch}, and cannot be linked now; build with {}={arch}", crate::ARCHITECTURES_VARIABLE))?;
        let mut images = image::unpack_all(&fs::read(directory.join("images"))?)?;
        Ok(images
            .pop()
            .context("the cached kernels are damaged")?
            .bytes)
    }
}

const IMAGE_SOURCE: &str = include_str!("image.c");
/// The linker keeps the images of a program that has a device variable.
const HOST_SOURCE: &str = "char marker;\n#pragma omp declare target(marker)\nint main(void) {}\n";

impl<'a> Sources<'a> {
    /// Machine code for each of the `archs`, as LLVM's offload binaries. Formatting the message of a
    /// panic costs registers.
    pub fn link_images(&self, archs: &[Arch], formats_panics: bool) -> Result<Vec<u8>> {
        let scratch = tempfile::tempdir()?;
        let (toolchain, get_path) = (Toolchain::locate()?, |name: &str| scratch.path().join(name));
        fs::write(get_path("image.c"), IMAGE_SOURCE)?;
        fs::write(get_path("host.c"), HOST_SOURCE)?;
        let mut flags = self.unpack(scratch.path())?;
        for vendor in Vendor::ALL
            .into_iter()
            .filter(|&vendor| archs.iter().any(|it| it.vendor() == vendor))
        {
            let bitcode = format!("image.{}.bc", vendor.name());
            let mut clang = Command::new(toolchain.compiler("clang")?);
            clang.args([
                "-O2",
                "-c",
                "-emit-llvm",
                "-ffreestanding",
                "-nogpulib",
                "-target",
                vendor.triple(),
                "image.c",
                "-o",
                &bitcode,
            ]);
            // NVIDIA's assembler must leave enough registers for the largest gang. AMD's does by default.
            clang.args([
                "-Xclang",
                "-default-function-attr",
                "-Xclang",
                "nvvm.maxntid=1024",
            ]);
            stdout_of(clang.current_dir(&scratch))?;
            flags.extend(for_device_linker(vendor, get_path(&bitcode).into()));
        }
        flags.extend(formats_panics.then(|| "-fopenmp-target-debug".into()));
        // The pass has nothing to offer these kernels.
        let options = BuildOptions {
            archs: archs.into(),
            pass: false,
            flags,
            ..BuildOptions::new(Arch::SM_90)
        };
        toolchain.build(&get_path("host.c"), &options, &get_path("host"))?;
        image::read_binaries(&get_path("host"))
    }

    pub(super) fn parse_signatures(&self) -> impl Iterator<Item = Signature<'a>> {
        self.signatures.lines().filter_map(|line| {
            let mut fields = line.split(';');
            Some(Signature {
                name: fields.next()?,
                own_counts: fields.next()?,
                parameters: fields.filter_map(|field| field.split_once(": ")).collect(),
            })
        })
    }

    /// Writes the bitcode and `rust_kernels.h` into `folder`. Returns the compiler flags with which
    /// an OpenMP C program can include that header and call the crate's kernels and functions.
    pub fn unpack(&self, folder: &Path) -> Result<Vec<OsString>> {
        fs::write(folder.join("rust_kernels.h"), self.create_header())?;
        let mut flags: Vec<OsString> = vec!["-I".into(), folder.into()];
        for (vendor, bitcode) in [(Vendor::Nvptx, self.nvptx), (Vendor::Amdgcn, self.amdgcn)] {
            let path = folder.join(format!("rust_kernels.{}.bc", vendor.name()));
            fs::write(&path, bitcode)?;
            flags.extend(for_device_linker(vendor, path.into()));
        }
        Ok(flags)
    }

    fn create_header(&self) -> String {
        let mut header = include_str!("launch.h").to_owned();
        let mut each_kernel = String::from("#define EACH_RUST_KERNEL(DO)");
        for kernel in self.parse_signatures() {
            let numbers = 0..kernel.parameters.len();
            let each: String = numbers.map(|number| format!(" DO({number})")).collect();
            let name = kernel.name;
            header += &format!("#define PARAMETERS_OF_{name}(DO){each}\nRUST_KERNEL({name})\n");
            each_kernel += &format!(" DO({name})");
        }
        header + &each_kernel + "\n"
    }
}
