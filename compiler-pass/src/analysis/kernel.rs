//! A kernel's environment, and the functions that only its sequential code calls.

use super::kernel_record::RecordVariable;
use super::provenance::find_only_caller;
use crate::ir::{Call, Function, Target, Value};
use abi::entry::{TARGET_DEINIT, TARGET_INIT};
use abi::layout::{KernelEnvironment, KernelFlags, KernelRecord, Mode};

#[derive(Clone, Copy)]
pub struct Kernel {
    pub init: Call,
    /// The variable that holds the [`KernelEnvironment`].
    environment: Value,
}

impl Kernel {
    /// The kernel that `function` starts.
    pub fn recognize(function: Function) -> Option<Self> {
        let init = function.find_only_call(&TARGET_INIT)?;
        let kernel = Self {
            init,
            environment: init.get("environment").strip_casts(),
        };
        let last_field = KernelEnvironment::REDUCTION_FIELDS[1];
        kernel.get_field(last_field).map(|_| kernel)
    }

    /// The kernel that `function` starts, or is outlined from.
    pub fn find_enclosing(function: Function) -> Option<Self> {
        // clang outlines at most a teams construct, and each level again for the debugger.
        const MAX_DEPTH: usize = 4;
        let callers = std::iter::successors(Some(function), |&it| {
            find_only_caller(it)?.enclosing_function()
        });
        callers.take(MAX_DEPTH).find_map(Self::recognize)
    }

    pub fn get_field(self, index: usize) -> Option<i64> {
        let configuration = *self.environment.initializer()?.members().first()?;
        configuration.members().get(index)?.as_integer()
    }

    /// Whether clang has all the threads run its sequential code, with no guards.
    pub fn is_spmd(self) -> bool {
        self.get_mode() == Mode::SPMD
    }

    pub fn is_spmdized(self) -> bool {
        self.get_mode() == Mode::GENERIC | Mode::SPMD
    }

    /// -1 stands for a kernel with no `teams` construct.
    pub fn may_have_several_teams(self) -> bool {
        !matches!(
            self.get_field(KernelEnvironment::MAX_TEAMS_FIELD),
            Some(-1 | 1)
        )
    }

    /// Whether only the initial thread starts on its code, unless OpenMPOpt changes that.
    pub fn is_generic(self) -> bool {
        self.get_mode() == Mode::GENERIC
    }

    pub fn get_mode(self) -> Mode {
        Mode::from_bits_retain(self.get_field(KernelEnvironment::MODE_FIELD).unwrap_or(0) as u8)
    }

    /// The first instruction of the code that follows its start, if the start has the usual form.
    pub fn find_user_code(self) -> Option<Value> {
        let targets = self.init.block()?.terminator().successors();
        targets.first().map(|block| block.first())
    }

    pub fn get_max_thread_count(self) -> Option<u32> {
        self.get_field(KernelEnvironment::MAX_THREADS_FIELD)
            .filter(|&it| it > 0)
            .map(|it| it as u32)
    }

    /// The function that the host launches. With debug information, it calls the one that starts the kernel.
    pub fn get_entry(self) -> Function {
        let start = self.init.caller();
        start
            .find_direct_calls()
            .into_iter()
            .filter_map(Value::enclosing_function)
            .find(|it| it.is_kernel())
            .unwrap_or(start)
    }

    /// Part of a plan, as are the methods below. Changes the record, if the kernel has one yet.
    pub fn update_record(self, change: impl FnOnce(&mut KernelRecord)) {
        if let Some(record) = RecordVariable::find(self.get_entry()) {
            record.update(change);
        }
    }

    pub fn set_mode(self, mode: Mode) {
        let (entry, bits) = (self.get_entry(), u64::from(mode.bits()));
        self.set_field(KernelEnvironment::MODE_FIELD, bits);
        if mode.contains(Mode::SPMD) {
            self.set_field(KernelEnvironment::STATE_MACHINE_FIELD, 0);
        }
        let variable = entry
            .module()
            .find_variable(&format!("{}_exec_mode", entry.name()));
        variable.inspect(|it| it.set_initializer(entry.module().integer_type(8).constant(bits)));
    }

    pub fn set_max_thread_count(self, count: u32) {
        let entry = self.get_entry();
        self.set_field(KernelEnvironment::MAX_THREADS_FIELD, count.into());
        self.update_record(|record| record.max_thread_count = count);
        entry.add_attribute("omp_target_thread_limit", &count.to_string());
        match entry.module().target() {
            Some(Target::Nvptx) => entry.add_attribute("nvvm.maxntid", &count.to_string()),
            _ => entry.add_attribute("amdgpu-flat-work-group-size", &format!("1,{count}")),
        }
    }

    /// Has each team launched with `count` threads that serve as lanes, whatever its `thread_limit`.
    pub fn set_lane_count(self, count: u32) {
        self.set_max_thread_count(count);
        self.update_record(|record| record.flags |= KernelFlags::THREADS_ARE_LANES);
    }

    pub fn set_field(self, index: usize, value: u64) {
        let environment = self
            .environment
            .initializer()
            .expect("recognize has read it");
        let mut members = environment.members();
        let mut fields = members[0].members();
        fields[index] = fields[index].get_type().constant(value);
        members[0] = members[0].get_type().aggregate(&fields);
        self.environment
            .set_initializer(environment.get_type().aggregate(&members));
    }
}

/// The part of `function` in which the runtime can be called: where it starts, and where it ends.
pub fn find_runtime_range(function: Function, variable: Value) -> (Value, Vec<Value>) {
    match Kernel::recognize(function).and_then(Kernel::find_user_code) {
        Some(start) => (
            start,
            function
                .find_calls(&TARGET_DEINIT)
                .into_iter()
                .map(|it| *it)
                .collect(),
        ),
        None => (variable.next().unwrap_or(variable), function.find_returns()),
    }
}
