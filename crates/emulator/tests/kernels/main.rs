//! Runs small kernels, written as IR text, directly on the emulator.

mod arithmetic;
mod faults;
mod races;
mod stacks;
mod warps;

use emulator::memory::{self, Kind};
use emulator::{Counts, Device, Launch, Module, Options, Part, StackLimit, Vendor};

const NVIDIA: &str = "sm_90";
const WAVE64: &str = "gfx90a";
const WAVE32: &str = "gfx1100";
const ALL: [&str; 3] = [NVIDIA, WAVE64, WAVE32];

/// The body of a kernel. It has `%tid`, `%team`, a zeroed buffer `%out` of an `i32` for each thread
/// of the grid, and `%mine`, the element at `%tid`. It may use the variables `@flag`, `@data` and
/// `@tile`, and `BARRIER`, `DEVICE` and `TEAM` for the target's barrier and scopes.
#[derive(Clone, Copy)]
struct Kernel<'a> {
    body: &'a str,
    functions: &'a str,
    teams: u32,
    threads: u32,
    options: Options,
    stack_limit: StackLimit,
    has_bounded_stack: bool,
}

struct Ran {
    out: Vec<u32>,
    counts: Counts,
    printed: String,
}

fn kernel(threads: u32, body: &str) -> Kernel<'_> {
    let options = Options {
        count_transactions: true,
        ..Options::default()
    };
    Kernel {
        body,
        functions: "",
        teams: 1,
        threads,
        options,
        stack_limit: StackLimit::MAX,
        has_bounded_stack: false,
    }
}

impl<'a> Kernel<'a> {
    fn teams(self, teams: u32) -> Self {
        Self { teams, ..self }
    }

    fn with(self, functions: &'a str) -> Self {
        Self { functions, ..self }
    }

    fn seed(mut self, seed: u64) -> Self {
        self.options.seed = Some(seed);
        self
    }

    fn sanitized(mut self) -> Self {
        self.options.sanitize = true;
        self
    }

    fn text(&self, vendor: Vendor) -> String {
        let [
            layout,
            convention,
            tid,
            team,
            barrier,
            device_scope,
            team_scope,
        ] = match vendor {
            Vendor::Nvptx => [
                "e-i64:64-i128:128",
                "ptx_kernel",
                "nvvm.read.ptx.sreg.tid.x",
                "nvvm.read.ptx.sreg.ctaid.x",
                "call void @llvm.nvvm.barrier.cta.sync.all(i32 0)",
                "device",
                "block",
            ],
            Vendor::Amdgcn => [
                "e-p3:32:32-p5:32:32-i64:64",
                "amdgpu_kernel",
                "amdgcn.workitem.id.x",
                "amdgcn.workgroup.id.x",
                "fence TEAM release\n call void @llvm.amdgcn.s.barrier()\n fence TEAM acquire",
                "agent",
                "workgroup",
            ],
        };
        let Self {
            body, functions, ..
        } = self;
        format!(
            "target datalayout = \"{layout}\"
            @flag = global i32 0
            @data = global i32 0
            @tile = addrspace(3) global [128 x i32] poison
            {functions}
            define {convention} void @kernel(ptr %out) {{
            entry:
              %tid = call i32 @llvm.{tid}()
              %team = call i32 @llvm.{team}()
              %mine = getelementptr i32, ptr %out, i32 %tid
              {body}
              ret void
            }}"
        )
        .replace("BARRIER", barrier)
        .replace("DEVICE", &format!("syncscope(\"{device_scope}\")"))
        .replace("TEAM", &format!("syncscope(\"{team_scope}\")"))
    }

    fn try_on(&self, arch: &str) -> Result<Ran, String> {
        let part = Part::named(arch).unwrap();
        let module = Module::load(self.text(part.vendor).as_bytes(), &part).unwrap();
        let length = (self.teams * self.threads) as usize;
        let [out, arguments] =
            [4 * length as u64, 8].map(|size| memory::allocate(size, Kind::Variable).unwrap());
        // SAFETY: the buffer holds one pointer.
        unsafe { (arguments as *mut u64).write(out) };
        let launch = Launch {
            teams: [self.teams, 1, 1],
            threads: [self.threads, 1, 1],
            arguments,
            stack_limit: self.stack_limit,
            has_bounded_stack: self.has_bounded_stack,
            ..Launch::SINGLE
        };
        let (kernel, mut printed) = (module.kernel("kernel").unwrap(), Vec::new());
        let (counts, outcome) =
            Device::new(part, self.options).launch(&module, kernel, &launch, &mut printed);
        outcome.map_err(|fault| fault.to_string())?;
        // SAFETY: the buffer has this length, and is never freed.
        let out = unsafe { std::slice::from_raw_parts(out as *const u32, length) }.to_vec();
        Ok(Ran {
            out,
            counts,
            printed: String::from_utf8(printed).unwrap(),
        })
    }

    #[track_caller]
    fn on(&self, arch: &str) -> Ran {
        self.try_on(arch)
            .unwrap_or_else(|fault| panic!("{arch}: {fault}"))
    }

    /// Each thread's element must be `expected` of its index.
    #[track_caller]
    fn gives(&self, arch: &str, expected: impl Fn(u32) -> u32) {
        assert_eq!(
            self.on(arch).out,
            (0..self.teams * self.threads)
                .map(expected)
                .collect::<Vec<_>>(),
            "{arch}"
        );
    }

    #[track_caller]
    fn faults(&self, arch: &str, texts: &[&str]) {
        let fault = self
            .try_on(arch)
            .err()
            .unwrap_or_else(|| panic!("{arch}: no fault, wanted {texts:?}"));
        assert!(
            texts.iter().all(|text| fault.contains(text)),
            "{arch}: wanted {texts:?} in: {fault}"
        );
    }
}
