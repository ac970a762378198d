//! The emulated devices of this process, and what happens when a kernel faults.

use crate::image::{self, Entry};
use crate::stack::ContextStack;
use crate::stats::Stats;
use emulator::memory::{self, Kind};
use emulator::{Device, Launch, Options, Part, Vendor};
use shared_types::LaunchStats;
use shared_types::session::EmulatorSettings;
use std::fmt::Display;
use std::io::{IsTerminal, Write};
use std::path::Path;
use std::str::FromStr;
use std::sync::{LazyLock, Mutex, MutexGuard};
use std::time::Duration;

/// The exit status after a fault: `EX_SOFTWARE`.
const FAULT_STATUS: i32 = 70;
const PROGRESS_SECONDS: u64 = 10;

pub struct Platform {
    pub part: Part,
    devices: Vec<Mutex<Device>>,
    /// One for each device.
    context_stacks: Vec<Mutex<ContextStack>>,
    stats: Option<Mutex<Stats>>,
}

/// The devices of the drivers' stand-ins.
pub static PLATFORM: LazyLock<Platform> = LazyLock::new(|| {
    let settings = EmulatorSettings {
        arch: setting("DEVICERTL_ARCH")
            .unwrap_or_else(|| fail("DEVICERTL_ARCH must name the architecture to emulate")),
        device_count: setting("DEVICERTL_DEVICES").unwrap_or(1),
        seed: setting("DEVICERTL_SEED"),
        sanitize: setting("DEVICERTL_SANITIZE").is_some_and(|value: u8| value != 0),
        stats: std::env::var_os("DEVICERTL_STATS").map(Into::into),
    };
    Platform::new(&settings, image::program_requires_unified_memory())
        .unwrap_or_else(|error| fail(error))
});

fn setting<T: FromStr<Err: Display>>(name: &str) -> Option<T> {
    let text = std::env::var(name).ok()?;
    Some(
        text.parse()
            .unwrap_or_else(|error| fail(format!("{name}={text} is not valid: {error}"))),
    )
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex
        .lock()
        .expect("a panic in the driver ends the process")
}

/// Ends the process without running its exit handlers, which would wait for the failed kernel.
pub fn fail(cause: impl Display) -> ! {
    // SAFETY: null asks for every C stream to be flushed.
    unsafe { libc::fflush(std::ptr::null_mut()) };
    let _ = writeln!(std::io::stderr(), "devicertl: {cause}");
    // SAFETY: this has no preconditions.
    unsafe { libc::_exit(FAULT_STATUS) }
}

/// The program's C `stdout`, so that what kernels print keeps its place among what the host does.
struct ProgramOutput;

impl Write for ProgramOutput {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        unsafe extern "C" {
            static stdout: *mut libc::FILE;
        }
        // SAFETY: the C library keeps `stdout` open, and the bytes are readable.
        Ok(unsafe { libc::fwrite(bytes.as_ptr().cast(), 1, bytes.len(), stdout) })
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

impl Platform {
    pub fn new(settings: &EmulatorSettings, unified_memory: bool) -> Result<Self, String> {
        let arch = &settings.arch;
        let part = Part::named(arch).ok_or(format!("unknown architecture `{arch}`"))?;
        let create_stats = |path: &Path| {
            Stats::create(path).map_err(|error| format!("cannot write {}: {error}", path.display()))
        };
        let stats = settings.stats.as_deref().map(create_stats).transpose()?;
        let default_interval = || std::io::stderr().is_terminal().then_some(PROGRESS_SECONDS);
        let options = Options {
            seed: settings.seed,
            sanitize: settings.sanitize,
            count_transactions: stats.is_some(),
            unified_memory,
            progress_interval: setting("DEVICERTL_PROGRESS")
                .or_else(default_interval)
                .map(Duration::from_secs),
        };
        let indices = 0..settings.device_count;
        Ok(Self {
            devices: indices
                .clone()
                .map(|_| Mutex::new(Device::new(part.clone(), options)))
                .collect(),
            context_stacks: indices.map(|_| Mutex::new(ContextStack::DEFAULT)).collect(),
            stats: stats.map(Mutex::new),
            part,
        })
    }

    pub fn allocate(&self, size: u64, kind: Kind) -> Option<u64> {
        (size <= self.part.memory_bytes).then(|| memory::allocate(size, kind))?
    }

    /// How many devices the driver of `vendor` finds.
    pub fn device_count(&self, vendor: Vendor) -> usize {
        if self.part.vendor == vendor {
            self.devices.len()
        } else {
            0
        }
    }

    pub fn has_stats(&self) -> bool {
        self.stats.is_some()
    }

    pub fn device(&self, index: usize) -> MutexGuard<'_, Device> {
        lock(&self.devices[index])
    }

    pub fn lock_context_stack(&self, device: usize) -> MutexGuard<'_, ContextStack> {
        lock(&self.context_stacks[device])
    }

    /// Runs an entry of an image to its end, or ends the process with its fault.
    pub fn launch(&self, device: usize, entry: &Entry, launch: &Launch) {
        self.run_entry(device, entry, launch)
            .unwrap_or_else(|fault| fail(fault));
    }

    pub fn run_entry(&self, device: usize, entry: &Entry, launch: &Launch) -> Result<(), String> {
        let launch = if entry.is_kernel {
            launch
        } else {
            &Launch {
                teams: [1; 3],
                threads: [1; 3],
                ..*launch
            }
        };
        let mut device = self.device(device);
        for kernel in &entry.kernels {
            let (counts, outcome) =
                device.launch(&entry.module, kernel, launch, &mut ProgramOutput);
            if let Some(stats) = self.stats.as_ref().filter(|_| entry.is_kernel) {
                lock(stats)
                    .append(&LaunchStats {
                        kernel: kernel.name.clone(),
                        teams: launch.team_count(),
                        threads: launch.thread_count(),
                        counts,
                        driver_calls: crate::calls::take_counts(),
                    })
                    .map_err(|error| format!("cannot write the counts: {error}"))?;
            }
            outcome.map_err(|fault| fault.to_string())?;
        }
        Ok(())
    }
}
