//! The shape of every rewrite: a match that changes nothing, then an application that cannot fail.

use crate::ir::{Call, Function, Location, Module, Target, Value};
use crate::notes;
use abi::entry::EntryPoint;
use std::ffi::CStr;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub static HAS_REPORTED_ERROR: AtomicBool = AtomicBool::new(false);

pub const GPUS: &[Target] = &[Target::Nvptx, Target::Amdgcn];

/// Why a site is left as it is.
pub enum Rejection {
    /// The site is not what the rewrite is about, which is not worth a remark.
    Unrelated,
    /// A precondition fails. This is the text of the missed remark.
    Missed(&'static str),
    /// The program would be wrong, so the build stops with this message.
    Error(String),
}

/// Rejects a site with a missed remark unless `precondition` holds.
pub fn require(precondition: bool, otherwise: &'static str) -> Result<(), Rejection> {
    precondition
        .then_some(())
        .ok_or(Rejection::Missed(otherwise))
}

/// Rejects a site silently unless it `is_related`.
pub fn select(is_related: bool) -> Result<(), Rejection> {
    is_related.then_some(()).ok_or(Rejection::Unrelated)
}

/// The code that a run of a rewrite covers.
#[derive(Clone, Copy)]
pub struct Scope {
    pub module: Module,
    /// Present in a function pass.
    pub function: Option<Function>,
}

impl Scope {
    pub fn of_module(module: Module) -> Self {
        Self {
            module,
            function: None,
        }
    }

    /// The functions that have a body.
    pub fn functions(self) -> Vec<Function> {
        match self.function {
            Some(function) => vec![function],
            None => self
                .module
                .functions()
                .filter(|it| !it.is_declaration())
                .collect(),
        }
    }

    pub fn kernels(self) -> Vec<Function> {
        self.functions()
            .into_iter()
            .filter(|it| it.is_kernel())
            .collect()
    }

    pub fn find_instructions(self, is_site: impl Fn(Value) -> bool) -> Vec<Value> {
        let instructions = self
            .functions()
            .into_iter()
            .flat_map(Function::instructions);
        instructions.filter(|&it| is_site(it)).collect()
    }

    /// The call of `entry` in each function that has exactly one.
    pub fn find_only_calls(self, entry: &'static EntryPoint) -> Vec<Call> {
        let functions = self.functions().into_iter();
        functions
            .filter_map(|it| it.find_only_call(entry))
            .collect()
    }

    /// The calls of `entry`, in the order of the module.
    pub fn find_calls(self, entry: &'static EntryPoint) -> Vec<Call> {
        if !entry.is_indexed && self.module.find_function(entry.name).is_none() {
            return Vec::new();
        }
        self.functions()
            .into_iter()
            .flat_map(|it| it.find_calls(entry))
            .collect()
    }
}

/// What a rewrite is matched against.
pub trait Site {
    /// The value at which its diagnostics point.
    fn get_anchor(&self) -> Option<Value>;
}

impl Site for Value {
    fn get_anchor(&self) -> Option<Value> {
        Some(*self)
    }
}

impl Site for Call {
    fn get_anchor(&self) -> Option<Value> {
        Some(**self)
    }
}

impl Site for Function {
    fn get_anchor(&self) -> Option<Value> {
        Some(**self)
    }
}

impl Site for Module {
    fn get_anchor(&self) -> Option<Value> {
        None
    }
}

/// A site with a result of an analysis that all sites share.
impl<S: Site, Fact> Site for (S, Fact) {
    fn get_anchor(&self) -> Option<Value> {
        self.0.get_anchor()
    }
}

/// A value of the implementing type is the plan for one site.
pub trait Rewrite: Sized {
    /// The name for `opt -passes=`, for remarks, and for disabling it.
    const NAME: &'static CStr;
    /// The text of the remark when it is applied.
    const REMARK: &'static str;
    /// An optimization skips `optnone` functions. Any other rewrite is a correction, and always runs.
    const IS_OPTIMIZATION: bool;
    const TARGETS: &'static [Target] = GPUS;
    /// Whether it runs only on what flang has compiled.
    const IS_FOR_FORTRAN: bool = false;
    type Site: Site;

    /// Applying the plan for one site must leave the later ones valid.
    fn find_sites(scope: Scope) -> Vec<Self::Site>;
    /// Changes nothing.
    fn find_candidate(site: Self::Site) -> Result<Self, Rejection>;
    fn apply_plan(self);
}

/// A rewrite with its type erased.
#[derive(Clone, Copy)]
pub struct Descriptor {
    pub name: &'static CStr,
    targets: &'static [Target],
    runner: fn(Scope) -> bool,
}

impl Descriptor {
    pub const fn of<R: Rewrite>() -> Self {
        Self {
            name: R::NAME,
            targets: R::TARGETS,
            runner: run_rewrite::<R>,
        }
    }

    /// Returns whether the IR changed.
    pub fn run(&self, scope: Scope, target: Target) -> bool {
        self.targets.contains(&target) && (self.runner)(scope)
    }
}

fn run_rewrite<R: Rewrite>(scope: Scope) -> bool {
    if R::IS_FOR_FORTRAN && !scope.module.is_fortran() {
        return false;
    }
    let mut has_changed = false;
    for site in R::find_sites(scope) {
        let location = Location::new(scope.module, site.get_anchor());
        if R::IS_OPTIMIZATION
            && location
                .function()
                .is_some_and(|it| it.has_attribute("optnone"))
        {
            continue;
        }
        let report = |missed_reason: Option<&str>| {
            location.emit_remark(
                R::NAME,
                missed_reason.is_none(),
                missed_reason.unwrap_or(R::REMARK),
            );
            // Those that run between the optimizer's steps are about the runtime's code.
            if let Some(function) = location
                .function()
                .filter(|_| R::IS_OPTIMIZATION && scope.function.is_none())
            {
                notes::record_rewrite(function, R::NAME, missed_reason);
            }
        };
        match R::find_candidate(site) {
            Ok(plan) => {
                report(None);
                plan.apply_plan();
                has_changed = true;
            }
            Err(Rejection::Unrelated) => {}
            Err(Rejection::Missed(reason)) => report(Some(reason)),
            Err(Rejection::Error(cause)) => {
                location.emit_error(&format!("devicertl: {cause}"));
                HAS_REPORTED_ERROR.store(true, Relaxed);
            }
        }
    }
    has_changed
}
