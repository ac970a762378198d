//! The file of counts, which is complete JSON after every launch.

use shared_types::LaunchStats;
use std::fs::File;
use std::io::{Result, Seek, SeekFrom, Write};
use std::path::Path;

const ENDING: &str = "\n]}\n";

pub struct Stats {
    file: File,
    is_empty: bool,
}

impl Stats {
    pub fn create(path: &Path) -> Result<Self> {
        let mut file = File::create(path)?;
        write!(file, "{{\"launches\": [{ENDING}")?;
        Ok(Self {
            file,
            is_empty: true,
        })
    }

    pub fn append(&mut self, launch: &LaunchStats) -> Result<()> {
        let record = serde_json::to_string(launch)?;
        let separator = if std::mem::take(&mut self.is_empty) {
            ""
        } else {
            ","
        };
        self.file.seek(SeekFrom::End(-(ENDING.len() as i64)))?;
        self.file
            .write_all(format!("{separator}\n{record}{ENDING}").as_bytes())
    }
}
