//! A device image: the machine code's ELF file, with the IR that it was generated from inside.

use crate::platform::{PLATFORM, fail};
use crate::stack::{read_cubin_bound, read_descriptor_bound};
use emulator::{Kernel, Module, Part};
use object::elf::FileHeader64;
use object::read::elf::{ElfFile64, FileHeader};
use object::{LittleEndian, Object, ObjectSection, ObjectSymbol, ReadCache, SymbolKind};
use std::collections::HashMap;
use std::sync::Arc;

pub type Elf<'data> = ElfFile64<'data, LittleEndian>;

/// What the host launches by one name.
pub struct Entry {
    pub module: Arc<Module>,
    /// One kernel, or all the constructors or destructors.
    pub kernels: Vec<Kernel>,
    pub is_kernel: bool,
    /// From AMD's kernel descriptor: the sizes of shared memory, private memory and the arguments.
    pub segment_sizes: [u32; 3],
    /// The bytes of stack that each thread needs, if the linker could bound them.
    pub stack_bound: Option<u32>,
}

/// What a name in an image stands for.
pub enum Symbol {
    Entry(Entry),
    Variable { address: u64, size: u64 },
}

pub struct Image {
    pub symbols: HashMap<String, Symbol>,
    /// Keeps the variables alive, even if the image has no kernel.
    _module: Arc<Module>,
}

impl Image {
    /// Loads an image for the drivers' stand-ins, or ends the process with the reason why it cannot.
    pub fn load_or_exit(bytes: &[u8]) -> Self {
        Self::load(bytes, &PLATFORM.part).unwrap_or_else(|error| fail(error))
    }

    pub fn load(bytes: &[u8], part: &Part) -> Result<Self, String> {
        let elf = Elf::parse(bytes)
            .map_err(|error| format!("the device image is not an ELF file: {error}"))?;
        let ir = embedded_ir(&elf).ok_or(NO_IR)?;
        let mut module = Module::load(ir, part).map_err(|fault| fault.to_string())?;
        let defined = |kind: SymbolKind| {
            let symbols = elf
                .symbols()
                .filter(move |symbol| symbol.kind() == kind && !symbol.is_undefined());
            symbols.filter_map(|symbol| Some((symbol.name().ok()?, symbol)))
        };
        let mut symbols = HashMap::new();
        for (name, symbol) in defined(SymbolKind::Data) {
            let (address, size) = match module.variable(name) {
                Some(variable) => variable,
                None if symbol.is_local() || name.ends_with(".kd") => continue,
                None => (
                    module
                        .add_variable(name, symbol.size())
                        .map_err(|fault| fault.to_string())?,
                    symbol.size(),
                ),
            };
            symbols.insert(name.to_owned(), Symbol::Variable { address, size });
        }
        let module = Arc::new(module);
        for (name, symbol) in defined(SymbolKind::Text) {
            // The code generator makes the kernels that run constructors, so they are not in the IR.
            let (kernels, is_kernel) = match (name, module.kernel(name)) {
                (_, Some(kernel)) => (vec![kernel.clone()], true),
                ("nvptx$device$init" | "amdgcn.device.init", None) => {
                    (module.constructors.clone(), false)
                }
                ("nvptx$device$fini" | "amdgcn.device.fini", None) => {
                    (module.destructors.clone(), false)
                }
                _ => continue,
            };
            let descriptor = symbol_bytes(&elf, &format!("{name}.kd"));
            let stack_bound = match descriptor {
                Some(descriptor) => read_descriptor_bound(descriptor),
                None => read_cubin_bound(&elf, symbol.index()),
            };
            let descriptor = descriptor.unwrap_or(&[0; 12]);
            let segment_sizes =
                std::array::from_fn(|index| u32::from_le_bytes(descriptor.as_chunks().0[index]));
            symbols.insert(
                name.to_owned(),
                Symbol::Entry(Entry {
                    module: module.clone(),
                    kernels,
                    is_kernel,
                    segment_sizes,
                    stack_bound,
                }),
            );
        }
        Ok(Self {
            symbols,
            _module: module,
        })
    }
}

pub const NO_IR: &str = "the device image has no embedded IR for the emulator to run; build with `devicertl cc`, or link with \
    -foffload-lto -Xoffload-linker -mllvm=-lto-embed-bitcode=optimized";

fn embedded_ir<'data>(elf: &Elf<'data>) -> Option<&'data [u8]> {
    match elf.section_by_name(".llvmbc") {
        Some(section) => section.data().ok(),
        None => symbol_bytes(elf, "llvm_$_embedded_$_module"),
    }
}

fn symbol_bytes<'data>(elf: &Elf<'data>, name: &str) -> Option<&'data [u8]> {
    let symbol = elf.symbol_by_name(name)?;
    elf.section_by_index(symbol.section_index()?)
        .ok()?
        .data_range(symbol.address(), symbol.size())
        .ok()?
}

/// The bytes of a cubin, whose tables of headers come last.
///
/// # Safety
/// `start` must point to a whole 64-bit ELF file that outlives the result.
pub unsafe fn cubin_at<'a>(start: *const u8) -> &'a [u8] {
    // SAFETY: the file starts with its header, whose fields need no alignment.
    let header = unsafe { &*start.cast::<FileHeader64<LittleEndian>>() };
    let end = |offset: u64, count: u16, size: u16| {
        offset as usize + usize::from(count) * usize::from(size)
    };
    let sections = end(
        header.e_shoff(LittleEndian),
        header.e_shnum(LittleEndian),
        header.e_shentsize(LittleEndian),
    );
    let segments = end(
        header.e_phoff(LittleEndian),
        header.e_phnum(LittleEndian),
        header.e_phentsize(LittleEndian),
    );
    // SAFETY: both tables are part of the file.
    unsafe { std::slice::from_raw_parts(start, sections.max(segments)) }
}

/// Whether the running program says `requires unified_shared_memory`, in its table of offload entries.
pub fn program_requires_unified_memory() -> bool {
    const ENTRY_SIZE: usize = 56;
    const FLAGS: usize = 12;
    const DATA: usize = 40;
    const REGISTERS_REQUIREMENTS: u8 = 0x10;
    const UNIFIED_SHARED_MEMORY: u8 = 0x08;
    let Ok(program) = std::fs::File::open("/proc/self/exe").map(ReadCache::new) else {
        return false;
    };
    let elf = ElfFile64::<LittleEndian, _>::parse(&program).ok();
    let entries = elf
        .and_then(|elf| elf.section_by_name("llvm_offload_entries")?.data().ok())
        .unwrap_or_default();
    entries.as_chunks::<ENTRY_SIZE>().0.iter().any(|entry| {
        entry[FLAGS] == REGISTERS_REQUIREMENTS && entry[DATA] & UNIFIED_SHARED_MEMORY != 0
    })
}
