//! The GPU architectures that the runtime serves.

use std::{fmt, str::FromStr};

use anyhow::{Context, Error, Result, anyhow};
use serde::{Deserialize, Deserializer, Serialize, de};

use crate::{Gpu, Vendor};

/// Names the architectures of a build that does not, separated by commas or semicolons.
pub const ARCHITECTURES_VARIABLE: &str = "DEVICERTL_ARCHITECTURES";

const NVIDIA: &str = "sm_75 sm_80 sm_86 sm_87 sm_88 sm_89 sm_90 sm_90a sm_100 sm_100a sm_103 \
    sm_103a sm_110 sm_110a sm_120 sm_120a sm_121 sm_121a";
const AMD: &str = "gfx900 gfx902 gfx904 gfx906 gfx908 gfx909 gfx90a gfx90c gfx942 gfx950 gfx1010 \
    gfx1011 gfx1012 gfx1013 gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036 gfx1100 \
    gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1152 gfx1153 gfx1200 gfx1201";

/// A supported GPU architecture, such as `sm_90` or `gfx90a`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Arch(&'static str);

impl Arch {
    pub const SM_90: Self = Self("sm_90");
    pub const GFX90A: Self = Self("gfx90a");
    pub const GFX1100: Self = Self("gfx1100");
    /// One architecture of each kind: NVIDIA, AMD wave64 and AMD wave32.
    pub const TESTED: [Self; 3] = [Self::SM_90, Self::GFX90A, Self::GFX1100];

    /// Those of [`ARCHITECTURES_VARIABLE`], else the first GPU's, else `sm_90`.
    pub fn get_defaults() -> Result<Vec<Self>> {
        match std::env::var(ARCHITECTURES_VARIABLE)
            .unwrap_or_default()
            .as_str()
        {
            "" => Ok(vec![Gpu::all().first().map_or(Self::SM_90, |gpu| gpu.arch)]),
            list => list
                .split([',', ';'])
                .map(|name| name.trim().parse().context(ARCHITECTURES_VARIABLE))
                .collect(),
        }
    }

    pub fn name(self) -> &'static str {
        self.0
    }

    pub fn vendor(self) -> Vendor {
        if self.0.starts_with("sm_") {
            Vendor::Nvptx
        } else {
            Vendor::Amdgcn
        }
    }

    /// The lanes in a warp, as the compilers have it by default.
    pub fn warp_size(self) -> u32 {
        if self.0.starts_with("gfx9") { 64 } else { 32 }
    }

    /// Whether code built for this architecture loads on `gpu`. NVIDIA's machine code also runs on
    /// later minor versions, unless it is the `a` variant.
    pub fn runs_on(self, gpu: Self) -> bool {
        let capability = |arch: Self| arch.0.strip_prefix("sm_")?.parse::<u32>().ok();
        match (capability(self), capability(gpu)) {
            (Some(code), Some(gpu)) => code / 10 == gpu / 10 && code <= gpu,
            (None, Some(_)) => self.0.strip_suffix('a') == Some(gpu.0),
            _ => self == gpu,
        }
    }
}

impl FromStr for Arch {
    type Err = Error;

    /// Accepts and drops AMD's target features, as in `gfx90a:xnack+`.
    fn from_str(text: &str) -> Result<Self> {
        let name = text.split_once(':').map_or(text, |(name, _)| name);
        let mut known = NVIDIA.split(' ').chain(AMD.split(' '));
        let found = known.find(|known| *known == name).map(Self);
        found.ok_or_else(|| anyhow!("unknown architecture `{text}`; known are {NVIDIA} {AMD}"))
    }
}

impl fmt::Display for Arch {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.0)
    }
}

impl<'de> Deserialize<'de> for Arch {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?
            .parse()
            .map_err(de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_runs_on_its_own_architecture_and_later_nvidia_minors() {
        for (code, gpu, runs) in [
            ("sm_80", "sm_89", true),
            ("sm_89", "sm_80", false),
            ("sm_80", "sm_90", false),
            ("sm_90a", "sm_90", true),
            ("sm_100a", "sm_103", false),
            ("gfx90a:xnack+", "gfx90a", true),
            ("gfx1100", "gfx1101", false),
            ("gfx90a", "sm_90", false),
        ] {
            let code: Arch = code.parse().unwrap();
            assert_eq!(code.runs_on(gpu.parse().unwrap()), runs, "{code} on {gpu}");
        }
    }
}
