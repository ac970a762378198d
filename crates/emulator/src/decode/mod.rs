//! Turns LLVM IR into a [`Program`], and gives the module's variables their memory.

mod amdgcn;
mod arithmetic;
mod calls;
mod compact;
mod function;
mod intrinsics;
mod llvm;
mod memory_ops;
mod nvvm;
mod order;
mod ptx;
mod speculation;
mod values;

use crate::code::{Op, Program, Reg, SharedVariable};
use crate::memory::{self, Kind};
use crate::{Fault, Part, Vendor, address};
use inkwell::context::Context;
use inkwell::memory_buffer::MemoryBuffer;
use llvm::{Type, Value, ValueKind};
use rustc_demangle::demangle;
use rustc_hash::FxHashMap;
use std::rc::Rc;
use std::sync::{Arc, Mutex};

const SHARED_SPACE: u32 = 3;
const PRIVATE_SPACE: u32 = 5;
/// Unusable bytes between shared variables, so that an overrun is caught.
const SHARED_GAP: u64 = 64;
const PTX_KERNEL: u32 = 71;
const AMDGPU_KERNEL: u32 = 91;

/// The emulator lacks what an instruction needs. That is a fault only if a thread reaches it.
struct Unsupported;
type Result<T> = std::result::Result<T, Unsupported>;

/// Where a kernel's parameter lies in its argument buffer.
#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub offset: u64,
    pub size: u64,
}

/// Something that the host can launch.
#[derive(Clone, Debug, Default)]
pub struct Kernel {
    pub name: String,
    pub parameters: Vec<Parameter>,
    /// The largest team that the kernel was compiled for.
    pub max_threads: u32,
    pub(crate) function: usize,
    pub(crate) shared_table_row: u64,
}

impl Kernel {
    /// The size of the explicit arguments.
    pub fn argument_size(&self) -> u64 {
        self.parameters
            .last()
            .map_or(0, |last| last.offset + last.size)
    }
}

/// A decoded module, with one device's copy of its variables.
pub struct Module {
    pub(crate) program: Mutex<Program>,
    kernels: FxHashMap<String, Kernel>,
    variables: FxHashMap<String, (u64, u64)>,
    allocations: Vec<u64>,
    /// The functions to run, on one thread each, before any kernel.
    pub constructors: Vec<Kernel>,
    /// The functions to run, on one thread each, after the last kernel.
    pub destructors: Vec<Kernel>,
}

impl Module {
    /// Decodes bitcode or IR text for `part`.
    pub fn load(ir: &[u8], part: &Part) -> std::result::Result<Self, Fault> {
        let context = Context::create();
        let buffer = MemoryBuffer::create_from_memory_range_copy(ir, "image");
        let parsed = context.create_module_from_ir(buffer);
        let parsed = parsed
            .map_err(|error| Fault(format!("the device image's IR cannot be read: {error}")))?;
        Decoder::new(llvm::Module(parsed.as_mut_ptr()), part).decode()
    }

    pub fn kernel(&self, name: &str) -> Option<&Kernel> {
        self.kernels.get(name)
    }

    /// The address and size of a variable in global memory.
    pub fn variable(&self, name: &str) -> Option<(u64, u64)> {
        self.variables.get(name).copied()
    }

    /// Adds a zeroed variable that the code generator made, and that the IR therefore lacks.
    pub fn add_variable(&mut self, name: &str, size: u64) -> std::result::Result<u64, Fault> {
        self.allocate(name, size, 1, Kind::Variable)
    }

    fn allocate(
        &mut self,
        name: &str,
        size: u64,
        alignment: u64,
        kind: Kind,
    ) -> std::result::Result<u64, Fault> {
        let start = memory::allocate_named(size, alignment, kind, Some(format!("`{name}`").into()));
        let start =
            start.ok_or_else(|| Fault(format!("no memory for the {size} bytes of `{name}`")))?;
        self.allocations.push(start);
        self.variables.insert(name.to_owned(), (start, size));
        Ok(start)
    }
}

impl Drop for Module {
    fn drop(&mut self) {
        for &start in &self.allocations {
            // SAFETY: a launch borrows its module, so none of this module's kernels is running.
            unsafe { memory::free(start) };
        }
    }
}

struct Decoder<'a> {
    module: llvm::Module,
    part: &'a Part,
    program: Program,
    /// The functions that something refers to, in the order of their addresses.
    functions: Vec<Value>,
    addresses: FxHashMap<Value, u64>,
    /// The registers of every constant met so far, and of the values of the current function.
    registers: FxHashMap<Value, Vec<Reg>>,
    constants: FxHashMap<u64, Reg>,
    leaves: FxHashMap<Type, Rc<[values::Leaf]>>,
    files: FxHashMap<String, u32>,
    frame: function::Frame,
}

impl<'a> Decoder<'a> {
    fn new(module: llvm::Module, part: &'a Part) -> Self {
        let mut decoder = Self {
            module,
            part,
            program: Program::default(),
            functions: Vec::new(),
            addresses: FxHashMap::default(),
            registers: FxHashMap::default(),
            constants: FxHashMap::default(),
            leaves: FxHashMap::default(),
            files: FxHashMap::default(),
            frame: function::Frame::default(),
        };
        assert_eq!(decoder.constant(0), Reg::ZERO);
        decoder
    }

    fn decode(mut self) -> std::result::Result<Module, Fault> {
        let mut loaded = Module {
            program: Mutex::default(),
            kernels: FxHashMap::default(),
            variables: FxHashMap::default(),
            allocations: Vec::new(),
            constructors: self.listed_functions("llvm.global_ctors"),
            destructors: self.listed_functions("llvm.global_dtors"),
        };
        loaded.destructors.reverse();
        let mut variables = self.module.variables();
        variables.retain(|variable| !LINKER_LISTS.contains(&variable.name().as_str()));
        let (shared, global): (Vec<_>, Vec<_>) = variables
            .into_iter()
            .partition(|variable| variable.ty().address_space() == SHARED_SPACE);
        self.place_shared(&shared);
        self.place_global(&global, &mut loaded)?;
        for function in self
            .module
            .functions()
            .into_iter()
            .filter(|&function| is_kernel(function))
        {
            let features = function
                .string_attribute("target-features")
                .unwrap_or_default();
            if features.contains("+wavefrontsize64") && self.part.lanes != 64 {
                return Err(Fault(format!(
                    "the emulated {} runs only 32-lane wavefronts",
                    self.part.arch
                )));
            }
            loaded
                .kernels
                .insert(function.name(), self.kernel(function));
        }
        while let Some(&function) = self.functions.get(self.program.functions.len()) {
            self.function(function);
        }
        loaded.program = Mutex::new(self.program);
        Ok(loaded)
    }

    fn place_shared(&mut self, variables: &[Value]) {
        let size_of = |variable: Value| self.module.size_of(variable.value_type());
        let mut end = 0u64;
        for &variable in variables
            .iter()
            .filter(|&&variable| !variable.is_declaration())
        {
            let offset = end.next_multiple_of(variable.alignment().max(SHARED_GAP));
            let size = size_of(variable);
            self.program.shared.push(SharedVariable {
                name: Arc::from(match variable.name() {
                    // AMD's code generator has packed the variables into one.
                    name if name.starts_with("llvm.amdgcn.") => {
                        "the team's shared variables".to_owned()
                    }
                    name => format!("the shared variable `{:#}`", demangle(&name)),
                }),
                offset,
                size,
            });
            self.addresses.insert(variable, offset);
            end = offset + size + SHARED_GAP;
        }
        self.program.shared_size = end.next_multiple_of(256);
        for &variable in variables {
            self.addresses
                .entry(variable)
                .or_insert(self.program.shared_size);
        }
    }

    fn place_global(
        &mut self,
        variables: &[Value],
        loaded: &mut Module,
    ) -> std::result::Result<(), Fault> {
        for &variable in variables {
            let kind = if variable.is_constant_variable() {
                Kind::Constant
            } else {
                Kind::Variable
            };
            // The linker has refused undefined variables, unless they are weak.
            let address = if variable.is_declaration() {
                0
            } else {
                let size = self.module.size_of(variable.value_type());
                loaded.allocate(&variable.name(), size, variable.alignment(), kind)?
            };
            self.addresses.insert(variable, address);
        }
        for &variable in variables
            .iter()
            .filter(|variable| !variable.is_declaration())
        {
            let size = self.module.size_of(variable.value_type()) as usize;
            // SAFETY: this was allocated above with this size, and nothing else refers to it yet.
            let bytes = unsafe {
                std::slice::from_raw_parts_mut(self.addresses[&variable] as *mut u8, size)
            };
            self.initialise(bytes, variable.initializer())
                .map_err(|Unsupported| {
                    Fault(format!(
                        "unsupported initial value of `{}`",
                        variable.name()
                    ))
                })?;
        }
        Ok(())
    }

    /// The constructors or destructors, by rising priority.
    fn listed_functions(&mut self, list: &str) -> Vec<Kernel> {
        let list = self
            .module
            .variables()
            .into_iter()
            .find(|variable| variable.name() == list);
        let mut entries = list.map_or_else(Vec::new, |list| list.initializer().operands());
        entries.sort_by_key(|entry| entry.element(0).integer());
        let functions = entries.into_iter().map(|entry| entry.element(1));
        functions
            .filter(|function| function.kind() == ValueKind::LLVMFunctionValueKind)
            .map(|function| self.kernel(function))
            .collect()
    }

    fn kernel(&mut self, function: Value) -> Kernel {
        let limit = match self.part.vendor {
            Vendor::Nvptx => function.string_attribute("nvvm.maxntid").map(|axes| {
                axes.split(',')
                    .filter_map(|axis| axis.parse::<u32>().ok())
                    .product()
            }),
            Vendor::Amdgcn => function
                .string_attribute("amdgpu-flat-work-group-size")
                .and_then(|range| range.rsplit(',').next()?.parse().ok()),
        };
        Kernel {
            name: function.name(),
            parameters: self.parameter_layout(function),
            max_threads: limit.unwrap_or(Part::MAX_THREADS).min(Part::MAX_THREADS),
            function: address::function_index(self.function_address(function))
                .expect("it is a function's address"),
            shared_table_row: self
                .module
                .number_attached(function, "llvm.amdgcn.lds.kernel.id")
                .unwrap_or(0),
        }
    }

    fn parameter_layout(&self, kernel: Value) -> Vec<Parameter> {
        let mut end = 0u64;
        let place = |(index, parameter): (u32, Value)| {
            let ty = passed_in_memory(kernel, index).unwrap_or(parameter.ty());
            let offset = end.next_multiple_of(self.module.alignment_of(ty));
            end = offset + self.module.size_of(ty);
            Parameter {
                offset,
                size: end - offset,
            }
        };
        (0..).zip(kernel.parameters()).map(place).collect()
    }

    /// Gives a function its address, and so has it decoded.
    fn function_address(&mut self, function: Value) -> u64 {
        *self.addresses.entry(function).or_insert_with(|| {
            self.functions.push(function);
            address::function(self.functions.len() - 1)
        })
    }

    fn emit(&mut self, op: Op) {
        self.program.ops.push(op);
        self.program.locations.push(self.frame.location);
    }
}

/// Variables that instruct the linker and take no memory.
const LINKER_LISTS: [&str; 5] = [
    "llvm.used",
    "llvm.compiler.used",
    "llvm.global_ctors",
    "llvm.global_dtors",
    "llvm.global.annotations",
];

fn is_kernel(function: Value) -> bool {
    matches!(function.calling_convention(), PTX_KERNEL | AMDGPU_KERNEL)
        && !function.is_declaration()
}

/// The type of a parameter's value, if the parameter itself only points to it.
fn passed_in_memory(function: Value, index: u32) -> Option<Type> {
    function
        .parameter_attribute(index, "byval")
        .or_else(|| function.parameter_attribute(index, "byref"))
}
