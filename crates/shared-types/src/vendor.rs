//! The GPU families.

/// A family of GPUs that one LLVM backend, and so one bitcode file, serves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vendor {
    Nvptx,
    Amdgcn,
}

impl Vendor {
    pub const ALL: [Self; 2] = [Self::Nvptx, Self::Amdgcn];

    pub fn name(self) -> &'static str {
        match self {
            Self::Nvptx => "nvptx",
            Self::Amdgcn => "amdgcn",
        }
    }

    pub fn triple(self) -> &'static str {
        match self {
            Self::Nvptx => "nvptx64-nvidia-cuda",
            Self::Amdgcn => "amdgcn-amd-amdhsa",
        }
    }

    /// The file name under which libomptarget loads this vendor's driver.
    pub fn driver_library(self) -> &'static str {
        match self {
            Self::Nvptx => "libcuda.so",
            Self::Amdgcn => "libhsa-runtime64.so",
        }
    }
}
