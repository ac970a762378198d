//! Executes a decoded program: a grid of teams, a team of warps, a warp of lanes.

mod access;
mod checks;
mod collective;
mod frame;
mod grid;
mod printf;
mod sectors;
mod services;
mod stack;
mod step;
mod team;
mod warp;
mod watchdog;
mod windows;

use crate::code::Program;
use crate::sanitize::Detector;
use crate::{Counts, Fault, Kernel, Module, Part};
use std::io::Write;
use std::time::{Duration, Instant};

pub use stack::StackLimit;

/// How a device schedules, and what it checks and counts.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Varies the order of teams, warps and diverged lanes, and how many teams are resident.
    pub seed: Option<u64>,
    /// Whether to check for races, and for the other faults that a GPU would let pass.
    pub sanitize: bool,
    /// Whether to count `global_transactions`, which costs time.
    pub count_transactions: bool,
    /// Whether kernels may use any memory of the process, as under unified shared memory.
    pub unified_memory: bool,
    /// How often a long run says on stderr how far it is.
    pub progress_interval: Option<Duration>,
}

/// The shape and arguments of one kernel launch.
#[derive(Clone, Copy, Debug)]
pub struct Launch {
    pub teams: [u32; 3],
    pub threads: [u32; 3],
    pub dynamic_shared_size: u32,
    /// The address of the argument buffer, in emulated memory.
    pub arguments: u64,
    /// The address of AMD's dispatch packet.
    pub dispatch_packet: u64,
    pub stack_limit: StackLimit,
    /// Whether the linker bounded the kernel's stack. Its fixed frames then fit, whatever the
    /// emulator counts, so `stack_limit` applies only from the first dynamic `alloca` on.
    pub has_bounded_stack: bool,
}

impl Launch {
    /// One thread with no arguments.
    pub const SINGLE: Self = Self {
        teams: [1; 3],
        threads: [1; 3],
        dynamic_shared_size: 0,
        arguments: 0,
        dispatch_packet: 0,
        stack_limit: StackLimit::MAX,
        has_bounded_stack: false,
    };

    pub fn team_count(&self) -> u64 {
        self.teams
            .iter()
            .fold(1, |count, &axis| count.saturating_mul(axis.into()))
    }

    pub fn thread_count(&self) -> u32 {
        self.threads
            .iter()
            .fold(1, |count, &axis| count.saturating_mul(axis))
    }
}

/// One emulated GPU. It runs one kernel at a time.
pub struct Device {
    part: Part,
    options: Options,
    random: Option<fastrand::Rng>,
    /// The kernels' clock when the running launch began. It advances with their instructions.
    clock: u64,
    launches: u32,
    last_progress_report: Instant,
    /// The size of the heap behind the driver's `malloc`.
    pub heap_limit: u64,
    heap_used: u64,
}

impl Device {
    pub fn new(part: Part, options: Options) -> Self {
        let random = options.seed.map(fastrand::Rng::with_seed);
        Self {
            part,
            options,
            random,
            clock: 0,
            launches: 0,
            last_progress_report: Instant::now(),
            heap_limit: 8 << 20,
            heap_used: 0,
        }
    }

    /// Runs a kernel of `module` to its end or its first fault. What it prints goes to `output`.
    pub fn launch(
        &mut self,
        module: &Module,
        kernel: &Kernel,
        launch: &Launch,
        output: &mut dyn Write,
    ) -> (Counts, Result<(), Fault>) {
        if launch.team_count() == 0 || !(1..=kernel.max_threads).contains(&launch.thread_count()) {
            let (teams, threads, limit) = (
                launch.team_count(),
                launch.thread_count(),
                kernel.max_threads,
            );
            let cause = format!(
                "kernel {} cannot run {teams} teams of {threads} threads; its limit is {limit} threads",
                kernel.name
            );
            return (Counts::default(), Err(Fault(cause)));
        }
        self.launches = self.launches.wrapping_add(1);
        let program = module.program.lock().expect("no launch panics");
        let lock_step = self.part.vendor == crate::Vendor::Amdgcn;
        let detector = || {
            Box::new(Detector::new(
                launch.thread_count(),
                self.part.lanes,
                lock_step,
            ))
        };
        let mut machine = Machine {
            program: &program,
            kernel,
            launch,
            output,
            lanes: self.part.lanes as usize,
            lock_step,
            detector: self.options.sanitize.then(detector),
            device: self,
            counts: Counts::default(),
            activity: watchdog::Activity::default(),
            windows: windows::Windows::default(),
            calm: false,
            stack_limit: match launch.has_bounded_stack {
                true => StackLimit::MAX,
                false => launch.stack_limit.clamp_to_max(),
            },
        };
        let outcome = machine.run_grid();
        let (counts, clock) = (machine.counts, machine.clock());
        self.clock = clock;
        (counts, outcome)
    }
}

/// The state of one launch that all its teams share.
struct Machine<'a> {
    program: &'a Program,
    kernel: &'a Kernel,
    launch: &'a Launch,
    output: &'a mut dyn Write,
    device: &'a mut Device,
    lanes: usize,
    lock_step: bool,
    /// Present if the sanitizer is on.
    detector: Option<Box<Detector>>,
    counts: Counts,
    activity: watchdog::Activity,
    windows: windows::Windows,
    /// Suspends random scheduling, so that a livelock repeats exactly.
    calm: bool,
    /// The limit in force; see [`Launch::has_bounded_stack`].
    stack_limit: StackLimit,
}

impl Machine<'_> {
    /// A warp instruction takes 10 ns on the kernels' clock, so a kernel that waits for it ends soon.
    fn clock(&self) -> u64 {
        self.device.clock
            + self.counts.warp_instructions * (self.device.part.clock_hertz() / 100_000_000)
    }

    /// A random number below `bound`, if the schedule is being varied.
    fn vary(&mut self, bound: usize) -> Option<usize> {
        self.device
            .random
            .as_mut()
            .filter(|_| !self.calm)
            .map(|random| random.usize(..bound))
    }
}

/// Why a lane stopped the kernel.
struct Trap {
    lane: usize,
    cause: String,
    /// Lines that follow the place of the fault.
    note: String,
}

type Trapped<T> = Result<T, Box<Trap>>;

#[cold]
fn trap<T>(lane: usize, cause: impl Into<String>) -> Trapped<T> {
    Err(Box::new(Trap {
        lane,
        cause: cause.into(),
        note: String::new(),
    }))
}
