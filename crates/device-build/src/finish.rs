//! Turns rustc's bitcode into a module that is fit to link into GPU programs.
//!
//! Source asks for what Rust has no attribute for by naming a `link_section`.

use crate::{DeviceCrate, Vendor};
use anyhow::{Context as _, Result, anyhow, bail, ensure};
use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::context::Context;
use inkwell::llvm_sys::{LLVMAtomicOrdering, core as llvm};
use inkwell::memory_buffer::MemoryBuffer;
use inkwell::module::{FlagBehavior, Linkage, Module};
use inkwell::passes::PassBuilderOptions;
use inkwell::targets::{
    CodeModel, InitializationConfig, RelocMode, Target, TargetMachine, TargetTriple,
};
use inkwell::values::{
    AsValueRef, BasicValueEnum, CallSiteValue, FunctionValue, GlobalValue, InstructionValue,
};
use inkwell::{AddressSpace, GlobalVisibility, OptimizationLevel};
use std::collections::HashSet;
use std::path::PathBuf;
use std::process::Command;

const SHARED_SPACE: u16 = 3;
const CONSTANT_SPACE: u16 = 4;
/// The dynamic shared memory, which the back end places.
const DYNAMIC_SHARED: &str = "devicertl_dynamic_shared";

/// Links `files`, of which the last is the crate whose symbols are exported.
pub fn finish(files: &[PathBuf], vendor: Vendor, device_crate: &DeviceCrate) -> Result<Vec<u8>> {
    let context = Context::create();
    let parse = |file: &PathBuf| {
        Module::parse_bitcode_from_path(file, &context)
            .map_err(|error| anyhow!("{}: {error}", file.display()))
    };
    let (root, dependencies) = files.split_last().context("no bitcode to finish")?;
    let module = parse(root)?;
    let exports: HashSet<String> = definitions(&module)
        .filter(|&global| is_export(global))
        .map(name)
        .collect();
    for file in dependencies {
        module.link_in_module(parse(file)?).map_err(llvm_error)?;
    }
    for text in crate::get_primitives(vendor) {
        let buffer = MemoryBuffer::create_from_memory_range_copy(
            format!("{text}\0").as_bytes(),
            "primitives.ll",
        );
        let primitives = context.create_module_from_ir(buffer).map_err(llvm_error)?;
        primitives.set_data_layout(&module.get_data_layout());
        module.link_in_module(primitives).map_err(llvm_error)?;
    }
    for global in definitions(&module).filter(|&global| global.get_linkage() != Linkage::Appending)
    {
        if exports.contains(&name(global)) {
            // Hidden symbols do not stay in the user's image.
            global.set_visibility(GlobalVisibility::Hidden);
        } else {
            global.set_visibility(GlobalVisibility::Default);
            global.set_linkage(Linkage::Internal);
        }
    }

    let machine = generic_machine(vendor)?;
    run_passes(&module, &machine, "globaldce")?;
    for variable in module.get_globals().collect::<Vec<_>>() {
        place_variable(&module, variable)?;
    }
    let mut inlined = Vec::new();
    for function in module
        .get_functions()
        .filter(|function| function.get_intrinsic_id() == 0)
    {
        prepare_function(function, vendor);
        if apply_function_tag(
            function,
            exports.contains(&name(function.as_global_value())),
        )? {
            inlined.push(name(function.as_global_value()));
        }
    }
    if device_crate.minimizes_size {
        run_passes(&module, &machine, "always-inline")?;
        let is_called = |it: &FunctionValue| {
            it.count_basic_blocks() != 0 && !inlined.contains(&name(it.as_global_value()))
        };
        for function in module.get_functions().filter(is_called) {
            add_attribute(function, "optsize");
            add_attribute(function, "minsize");
        }
    }
    run_passes(&module, &machine, "lto-pre-link<O2>")?;
    for function in inlined.iter().filter_map(|name| module.get_function(name)) {
        remove_attribute(function, "noinline");
        remove_attribute(function, "optnone");
        add_attribute(function, "alwaysinline");
    }

    // LLVM 22's OpenMP optimiser deletes a kernel's call to a function that is known to write only
    // through its arguments, if it is given the address of a global.
    for function in module
        .get_functions()
        .filter(|function| function.count_basic_blocks() != 0)
    {
        if function
            .get_param_iter()
            .any(|parameter| parameter.is_pointer_value())
        {
            remove_attribute(function, "memory");
        }
    }

    let is_missing = |name: &String| {
        !name.starts_with("llvm.") && name != DYNAMIC_SHARED && !(device_crate.may_import)(name)
    };
    let missing: Vec<String> = globals(&module)
        .filter(|global| global.is_declaration())
        .map(name)
        .filter(is_missing)
        .collect();
    ensure!(
        missing.is_empty(),
        "device code uses symbols that nothing defines: {}",
        missing.join(", ")
    );
    module.verify().map_err(llvm_error)?;
    with_summary(&module)
}

/// An empty module for the target of `runtime`, which asks the compiler pass to link that itself.
pub fn create_placeholder(runtime: &[u8]) -> Result<Vec<u8>> {
    let context = Context::create();
    let buffer = MemoryBuffer::create_from_memory_range_copy(runtime, "runtime");
    let runtime = Module::parse_bitcode_from_buffer(&buffer, &context).map_err(llvm_error)?;
    let module = context.create_module("placeholder");
    module.set_triple(&runtime.get_triple());
    module.set_data_layout(&runtime.get_data_layout());
    let is_set = context.i32_type().const_int(1, false);
    module.add_basic_value_flag(abi::LINK_RUNTIME_FLAG, FlagBehavior::Error, is_set);
    let bitcode = module.write_bitcode_to_memory();
    // The buffer ends in a terminator that is not part of the file.
    let bytes = bitcode.as_slice();
    Ok(bytes[..bytes.len() / 4 * 4].to_vec())
}

/// Bitcode with the index by which a linker drops the functions that a program never names before
/// it compiles any. Only LLVM's tools can write one.
fn with_summary(module: &Module) -> Result<Vec<u8>> {
    // The flags of clang's `-flto`: the index is not a request for ThinLTO.
    let lto_flags = [("ThinLTO", 0), ("EnableSplitLTOUnit", 1)];
    let version_flag = (abi::VERSION_FLAG, abi::VERSION.into());
    for (flag, value) in lto_flags.into_iter().chain([version_flag]) {
        module.add_basic_value_flag(
            flag,
            FlagBehavior::Error,
            module.get_context().i32_type().const_int(value, false),
        );
    }
    let file = tempfile::NamedTempFile::new()?;
    ensure!(
        module.write_bitcode_to_path(file.path()),
        "cannot write {}",
        file.path().display()
    );
    let output = Command::new("opt-22")
        .args(["--module-summary", "-o", "-"])
        .arg(file.path())
        .output();
    let output = output.context("cannot run opt-22; run scripts/setup")?;
    ensure!(
        output.status.success(),
        "opt-22: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(output.stdout)
}

fn llvm_error(message: impl std::fmt::Display) -> anyhow::Error {
    anyhow!("{message}")
}

fn name(global: GlobalValue) -> String {
    global.get_name().to_string_lossy().into_owned()
}

fn globals<'ctx>(module: &Module<'ctx>) -> impl Iterator<Item = GlobalValue<'ctx>> {
    module
        .get_functions()
        .map(FunctionValue::as_global_value)
        .chain(module.get_globals())
}

fn definitions<'ctx>(module: &Module<'ctx>) -> impl Iterator<Item = GlobalValue<'ctx>> {
    globals(module).filter(|global| !global.is_declaration())
}

fn is_export(global: GlobalValue) -> bool {
    matches!(global.get_linkage(), Linkage::External | Linkage::WeakAny)
        && !name(global).starts_with("_R")
}

/// Removes and returns what follows `devicertl.` in a global's section.
fn take_tag(global: GlobalValue) -> Option<String> {
    let tag = global
        .get_section()?
        .to_str()
        .ok()?
        .strip_prefix("devicertl.")?
        .to_owned();
    global.set_section(None);
    Some(tag)
}

fn generic_machine(vendor: Vendor) -> Result<TargetMachine> {
    Target::initialize_nvptx(&InitializationConfig::default());
    Target::initialize_amd_gpu(&InitializationConfig::default());
    let triple = TargetTriple::create(vendor.triple());
    let target = Target::from_triple(&triple).map_err(llvm_error)?;
    let machine = target.create_target_machine(
        &triple,
        "",
        "",
        OptimizationLevel::Default,
        RelocMode::PIC,
        CodeModel::Default,
    );
    machine.with_context(|| format!("LLVM has no {} target", vendor.triple()))
}

fn run_passes(module: &Module, machine: &TargetMachine, passes: &str) -> Result<()> {
    // Loops are left for the link of each program, which knows the processor and the trip counts.
    let options = PassBuilderOptions::create();
    options.set_loop_unrolling(false);
    options.set_loop_vectorization(false);
    options.set_loop_slp_vectorization(false);
    module
        .run_passes(passes, machine, options)
        .map_err(llvm_error)
}

fn place_variable<'ctx>(module: &Module<'ctx>, variable: GlobalValue<'ctx>) -> Result<()> {
    let initialiser = || {
        variable
            .get_initializer()
            .with_context(|| format!("{} has no initialiser", name(variable)))
    };
    match take_tag(variable).as_deref() {
        None => {}
        Some("shared") => {
            replace_variable(module, variable, initialiser()?, SHARED_SPACE.into());
        }
        // As many zero bytes as the constant NAME_size says.
        Some("arena") => {
            let size = module
                .get_global(&format!("{}_size", name(variable)))
                .and_then(|size| size.get_initializer());
            let bytes =
                size.and_then(|size| size.into_array_value().as_const_string()?.try_into().ok());
            let size = u64::from_le_bytes(
                bytes.with_context(|| format!("{} has no size", name(variable)))?,
            );
            let zeroes = module
                .get_context()
                .i8_type()
                .array_type(size.try_into()?)
                .const_zero();
            replace_variable(
                module,
                variable,
                zeroes.into(),
                variable.as_pointer_value().get_type().get_address_space(),
            );
        }
        // The host finds it by name and writes it.
        Some("host_constant") => {
            let moved = replace_variable(module, variable, initialiser()?, CONSTANT_SPACE.into());
            moved.set_linkage(Linkage::WeakAny);
            moved.set_visibility(GlobalVisibility::Protected);
        }
        // The same in global memory.
        Some("host_variable") => {
            variable.set_externally_initialized(true);
            variable.set_visibility(GlobalVisibility::Protected);
        }
        // The same, but only if the program uses it. In a section of its own, the assembler does
        // not insist that it is local.
        Some("host_if_used") => {
            variable.set_visibility(GlobalVisibility::Default);
            variable.set_linkage(Linkage::Internal);
            variable.set_externally_initialized(true);
            variable.set_section(Some(abi::RPC_CLIENT_SECTION));
        }
        Some(tag) => bail!("{} has the unknown section devicertl.{tag}", name(variable)),
    }
    Ok(())
}

fn replace_variable<'ctx>(
    module: &Module<'ctx>,
    old: GlobalValue<'ctx>,
    value: BasicValueEnum<'ctx>,
    space: AddressSpace,
) -> GlobalValue<'ctx> {
    let own_name = name(old);
    old.set_name("");
    let new = module.add_global(value.get_type(), Some(space), &own_name);
    new.set_initializer(&value);
    new.set_alignment(old.get_alignment());
    new.set_linkage(old.get_linkage());
    new.set_visibility(old.get_visibility());
    let (old_pointer, mut new_pointer) = (old.as_pointer_value(), new.as_pointer_value());
    if new_pointer.get_type() != old_pointer.get_type() {
        new_pointer = new_pointer.const_address_space_cast(old_pointer.get_type());
    }
    old_pointer.replace_all_uses_with(new_pointer);
    // SAFETY: nothing refers to the old variable any more.
    unsafe { old.delete() };
    new
}

fn enum_attribute(function: FunctionValue, name: &str) -> Attribute {
    function
        .get_type()
        .get_context()
        .create_enum_attribute(Attribute::get_named_enum_kind_id(name), 0)
}

fn add_attribute(function: FunctionValue, name: &str) {
    function.add_attribute(AttributeLoc::Function, enum_attribute(function, name));
}

fn remove_attribute(function: FunctionValue, name: &str) {
    function.remove_enum_attribute(
        AttributeLoc::Function,
        Attribute::get_named_enum_kind_id(name),
    );
}

/// Frees a function from one processor, marks it convergent, and narrows its atomics' scope.
fn prepare_function(function: FunctionValue, vendor: Vendor) {
    function.remove_string_attribute(AttributeLoc::Function, "target-cpu");
    function.remove_string_attribute(AttributeLoc::Function, "target-features");
    add_attribute(function, "convergent");
    for instruction in function
        .get_basic_block_iter()
        .flat_map(|block| block.get_instructions())
    {
        let Ok(call) = CallSiteValue::try_from(instruction) else {
            narrow_scope(instruction, crate::get_scopes(vendor).1);
            continue;
        };
        // The callee's tag decides that.
        call.remove_enum_attribute(
            AttributeLoc::Function,
            Attribute::get_named_enum_kind_id("noinline"),
        );
        if call.get_called_fn_value().is_none() {
            call.add_attribute(
                AttributeLoc::Function,
                enum_attribute(function, "convergent"),
            );
        }
    }
}

/// Gives a system-scope atomic the device's scope, unless it is sequentially consistent.
fn narrow_scope(instruction: InstructionValue, device_scope: &str) {
    const SYSTEM_SCOPE: u32 = 1;
    let raw = instruction.as_value_ref();
    // SAFETY: `raw` is a live instruction, and each query is one that its kind supports.
    unsafe {
        if llvm::LLVMIsAtomic(raw) == 0 || llvm::LLVMGetAtomicSyncScopeID(raw) != SYSTEM_SCOPE {
            return;
        }
        let is_exchange = !llvm::LLVMIsAAtomicCmpXchgInst(raw).is_null();
        let ordering = if is_exchange {
            llvm::LLVMGetCmpXchgSuccessOrdering(raw)
        } else {
            llvm::LLVMGetOrdering(raw)
        };
        if ordering != LLVMAtomicOrdering::LLVMAtomicOrderingSequentiallyConsistent {
            let scope = llvm::LLVMGetSyncScopeID(
                llvm::LLVMGetValueContext(raw),
                device_scope.as_ptr().cast(),
                device_scope.len(),
            );
            llvm::LLVMSetAtomicSyncScopeID(raw, scope);
        }
    }
}

/// Applies a function's tag. Returns whether it is to be inlined into all its callers when a
/// program is linked.
fn apply_function_tag(function: FunctionValue, is_exported: bool) -> Result<bool> {
    const C_CONVENTION: u32 = 0;
    let add = |names: &[&str]| names.iter().for_each(|name| add_attribute(function, name));
    match take_tag(function.as_global_value()).as_deref() {
        // The OpenMP optimiser removes the runtime's state from a kernel only once it is all inside.
        None => {
            let never = function.get_enum_attribute(
                AttributeLoc::Function,
                Attribute::get_named_enum_kind_id("noinline"),
            );
            return Ok(is_exported
                && never.is_none()
                && function.get_call_conventions() == C_CONVENTION);
        }
        // Left exactly as it is until a program is linked.
        Some("verbatim") => {
            add(&["noinline", "optnone"]);
            return Ok(true);
        }
        // The OpenMP optimiser lifts this from `__kmpc` functions when it no longer needs them.
        Some("late") => add(&["noinline"]),
        // rustc drops `inline(never)` on AMD. These are rare paths, whose registers count against
        // every kernel that can reach them.
        Some("outlined") => add(&["noinline", "optsize"]),
        // Does no harm when serial code runs on every thread, and starts no parallel region.
        Some("any_thread") => {
            let context = function.get_type().get_context();
            function.add_attribute(
                AttributeLoc::Function,
                context.create_string_attribute("llvm.assume", "ompx_spmd_amenable"),
            );
        }
        Some(tag) => bail!(
            "{} has the unknown section devicertl.{tag}",
            name(function.as_global_value())
        ),
    }
    Ok(false)
}
