//! Sends kernel launches through `crates/launch`, whose bitcode it links into the module, and tells
//! that library of each construct that enters or exits a data region.

use crate::analysis::kernel_record::RecordVariable;
use crate::ir::{Builder, Call, GENERIC_SPACE, Module, Target, Value};
use crate::rewrite::{Rejection, Rewrite, Scope, select};
use abi::entry::{BEGIN_MAPPING, END_MAPPING, LAUNCH_KERNEL, TARGET_KERNEL};
use abi::layout::{ImageNote, KernelRecord, KernelState, MappingKind};
use std::ffi::CStr;
use std::mem::offset_of;

static LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/launch.bc"));
/// The library's exports start with this. All else in it is internal.
const EXPORT_PREFIX: &str = "__devicertl_";
const MAPPING_FUNCTIONS: [(&str, MappingKind); 4] = [
    ("__tgt_target_data_begin_mapper", MappingKind::empty()),
    ("__tgt_target_data_end_mapper", MappingKind::REMOVES),
    ("__tgt_target_data_begin_nowait_mapper", MappingKind::NOWAIT),
    ("__tgt_target_data_end_nowait_mapper", MappingKind::all()),
];
/// Where each of those has the arguments that follow `kind` in [`BEGIN_MAPPING`].
const MAPPING_ARGUMENTS: [usize; 5] = [2, 4, 5, 6, 8];

pub struct RedirectLaunch {
    module: Module,
    launches: Vec<Call>,
    mappings: Vec<(Value, MappingKind)>,
}

impl Rewrite for RedirectLaunch {
    const NAME: &'static CStr = c"devicertl-launch";
    const REMARK: &'static str = "kernels are launched through the host library";
    const IS_OPTIMIZATION: bool = false;
    const TARGETS: &'static [Target] = &[Target::Host];
    type Site = Module;

    fn find_sites(scope: Scope) -> Vec<Module> {
        vec![scope.module]
    }

    fn find_candidate(module: Module) -> Result<Self, Rejection> {
        let find_calls = |name: &str| {
            module
                .find_function(name)
                .map(|it| it.find_direct_calls())
                .unwrap_or_default()
                .into_iter()
        };
        let launches = Vec::from_iter(
            find_calls(TARGET_KERNEL.name).filter_map(|it| Call::recognize(it, &TARGET_KERNEL)),
        );
        let mut mappings = Vec::from_iter(
            MAPPING_FUNCTIONS
                .into_iter()
                .flat_map(|(name, kind)| find_calls(name).map(move |call| (call, kind))),
        );
        mappings.retain(|(call, _)| {
            call.next().is_some() && call.arguments().len() > MAPPING_ARGUMENTS[4]
        });
        // Bitcode that is compiled again has the library already.
        select(
            !(launches.is_empty() && mappings.is_empty())
                && module.find_function(LAUNCH_KERNEL.name).is_none(),
        )?;
        Ok(Self {
            module,
            launches,
            mappings,
        })
    }

    fn apply_plan(self) {
        let Self {
            module,
            launches,
            mappings,
        } = self;
        for launch in launches {
            let state = find_kernel_name(launch.get("kernel"))
                .map_or(module.pointer_type().zero(), |name| {
                    define_state(module, name)
                });
            launch.replace_uses_with(
                Builder::before(*launch)
                    .call(&LAUNCH_KERNEL, &[launch.arguments(), vec![state]].concat()),
            );
            launch.erase();
        }
        for (call, kind) in mappings {
            let builder = Builder::before(call);
            let arguments = MAPPING_ARGUMENTS.map(|position| call.operand(position));
            builder.call(
                &BEGIN_MAPPING,
                &[&[builder.integer(32, kind.bits().into())], &arguments[..]].concat(),
            );
            Builder::after(call).call(&END_MAPPING, &[]);
        }
        module.link(
            module
                .parse_library(LIBRARY)
                .expect("LLVM reads the library"),
            false,
        );
        for global in module.functions().map(|it| *it).chain(module.variables()) {
            if global.name().starts_with(EXPORT_PREFIX) && !global.is_declaration() {
                module.deduplicate(global);
            }
        }
        add_image_note(module);
    }
}

/// The compilers identify a kernel by a variable that is named after it.
fn find_kernel_name(identifier: Value) -> Option<&'static str> {
    let name = identifier
        .name()
        .trim_start_matches('.')
        .strip_suffix(".region_id")?;
    name.starts_with(abi::KERNEL_PREFIX).then_some(name)
}

/// The kernel's [`KernelState`], with the offload entry that maps it to the device's record.
fn define_state(module: Module, kernel_name: &str) -> Value {
    const OPENMP_KIND: u64 = 1;
    let name = RecordVariable::get_name(kernel_name);
    if let Some(state) = module.find_variable(&name) {
        return state;
    }
    let integer = |bits: u32, value: u64| module.integer_type(bits).constant(value);
    let words = module
        .integer_type(64)
        .array_type((size_of::<KernelState>() / size_of::<u64>()) as u64);
    let state = module.add_variable(&name, words.zero(), GENERIC_SPACE);
    let text = module.add_variable(
        &format!("{name}.name"),
        module.create_string(&name),
        GENERIC_SPACE,
    );
    text.make_read_only();
    let (zero, version, size) = (
        integer(64, 0),
        integer(16, 1),
        integer(64, size_of::<KernelRecord>() as u64),
    );
    let fields = [
        zero,
        version,
        integer(16, OPENMP_KIND),
        integer(32, 0),
        state,
        text,
        size,
        zero,
        zero,
    ];
    let entry = module.add_variable(
        &format!("{name}.entry"),
        module.create_structure(&fields),
        GENERIC_SPACE,
    );
    entry.set_section(c"llvm_offload_entries");
    entry.set_alignment(align_of::<u64>() as u32);
    // A template's kernel may be in several objects.
    module.deduplicate(state);
    module.deduplicate(entry);
    entry.set_retained(true);
    state
}

/// Rust can spell a relative address only in assembly, which flang cannot assemble.
fn add_image_note(module: Module) {
    let (word_type, address_type) = (module.integer_type(32), module.integer_type(64));
    let note_type = word_type.array_type((size_of::<ImageNote>() / size_of::<u32>()) as u64);
    let note = module.add_variable("__devicertl_image_note", note_type.zero(), 0);
    let image = module
        .find_variable(ImageNote::TARGET)
        .expect("the library defines it");
    let distance = image
        .get_constant_address(address_type)
        .subtract_constant(note.get_constant_address(address_type));
    let offset = distance
        .truncate_constant(word_type)
        .subtract_constant(word_type.constant(offset_of!(ImageNote, offset) as u64));
    let header = ImageNote::HEADER.map(|word| word_type.constant(word.into()));
    note.set_initializer(note_type.aggregate(&[&header[..], &[offset]].concat()));
    note.make_read_only();
    note.set_alignment(align_of::<ImageNote>() as u32);
    note.set_section(ImageNote::SECTION);
    note.set_retained(true);
}
