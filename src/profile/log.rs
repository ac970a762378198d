//! Reads the launches and copies that libomptarget logs among a program's own stderr.

use std::io::{BufRead, Result, Write};

/// The value of `LIBOMPTARGET_INFO` that logs both.
pub const INFO_FLAGS: &str = "48";
const PREFIXES: [&str; 4] = [
    "omptarget device ",
    "\"PluginInterface\" device ",
    "CUDA device ",
    "AMDGPU device ",
];

#[derive(Debug, Default, PartialEq)]
pub struct Launch {
    pub kernel: String,
    pub grid: (u64, u64),
    /// Since the previous launch.
    pub bytes_to_device: u64,
    /// Until the next launch.
    pub bytes_from_device: u64,
}

/// `Launching kernel NAME with [6,1,1] blocks and [128,1,1] threads in SPMD mode`
fn parse_launch(message: &str) -> Option<Launch> {
    let words = Vec::from_iter(message.split_once("Launching kernel ")?.1.split(' '));
    let multiply = |list: &str| {
        list.trim_matches(['[', ']'])
            .split(',')
            .map(|it| it.parse::<u64>().ok())
            .product::<Option<u64>>()
    };
    let [kernel, _, teams, _, _, threads] = *words.first_chunk()?;
    Some(Launch {
        kernel: kernel.into(),
        grid: (multiply(teams)?, multiply(threads)?),
        ..Launch::default()
    })
}

fn parse_copy(message: &str, direction: &str) -> Option<u64> {
    message
        .split_once(direction)?
        .1
        .split_once("Size=")?
        .1
        .split(',')
        .next()?
        .parse()
        .ok()
}

/// Passes all that is not libomptarget's on to `output`.
pub fn read_launches(mut stderr: impl BufRead, mut output: impl Write) -> Result<Vec<Launch>> {
    let (mut launches, mut bytes_to_device, mut line) = (Vec::<Launch>::new(), 0, Vec::new());
    while stderr.read_until(b'\n', &mut line)? != 0 {
        let find_prefix = |prefix: &&str| memchr::memmem::find(&line, prefix.as_bytes());
        let start = PREFIXES.iter().filter_map(find_prefix).min();
        let start = start.filter(|&it| memchr::memmem::find(&line[it..], b" info: ").is_some());
        let (own, message) = line.split_at(start.unwrap_or(line.len()));
        output.write_all(own)?;
        let message = String::from_utf8_lossy(message);
        bytes_to_device += parse_copy(&message, "from host to device").unwrap_or(0);
        if let Some(launch) = parse_launch(&message) {
            launches.push(Launch {
                bytes_to_device: std::mem::take(&mut bytes_to_device),
                ..launch
            });
        } else if let Some(launch) = launches.last_mut() {
            launch.bytes_from_device += parse_copy(&message, "from device to host").unwrap_or(0);
        }
        line.clear();
    }
    Ok(launches)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_log_is_separated_from_the_programs_own_text() {
        let log = b"omptarget device 0 info: Copying data from host to device, HstPtr=0x1, Size=16, Name=x\n\
            \xff step 1\"PluginInterface\" device 0 info: Launching kernel k with [6,2,1] blocks and [128,1,1] threads in SPMD mode\n\
            CUDA device 0 is slow\n\
            omptarget device 0 info: Copying data from device to host, HstPtr=0x1, Size=8, Name=x\n";
        let mut output = Vec::new();
        let expected = Launch {
            kernel: "k".into(),
            grid: (12, 128),
            bytes_to_device: 16,
            bytes_from_device: 8,
        };
        assert_eq!(read_launches(&log[..], &mut output).unwrap(), [expected]);
        assert_eq!(output, b"\xff step 1CUDA device 0 is slow\n");
    }
}
