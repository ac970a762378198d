//! The emulator's counts for each kernel launch. They are counts, never times.

use std::{fs, path::Path};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::LaunchStats;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stats {
    pub launches: Vec<LaunchStats>,
}

impl Stats {
    /// Reads the file that [`Emulator::stats`](crate::Emulator::stats) named.
    pub fn read(path: &Path) -> Result<Self> {
        let read = || anyhow::Ok(serde_json::from_slice(&fs::read(path)?)?);
        read().with_context(|| format!("cannot read the counts in {}", path.display()))
    }
}
