//! Links the functions of the support library that the module declares.
//!
//! The front ends differ in how they pass complex numbers, so a declaration whose signature is not the
//! library's becomes an adapter. `crates/support` describes the library's convention.

use crate::ir::{Builder, Function, Module, Opcode, Target, Type, Value};
use crate::library_file::{find_plugin, read_library};
use crate::rewrite::{Rejection, Rewrite, Scope, select};
use std::ffi::CStr;

pub struct LinkSupport {
    module: Module,
    library: Module,
    imports: Vec<Import>,
}

/// A declaration, and the library's function for it.
struct Import {
    declaration: Function,
    definition: Function,
}

impl Rewrite for LinkSupport {
    const NAME: &'static CStr = c"devicertl-link-support";
    const REMARK: &'static str =
        "the module has its own copy of the library functions that it calls";
    const IS_OPTIMIZATION: bool = false;
    type Site = Module;

    fn find_sites(scope: Scope) -> Vec<Module> {
        vec![scope.module]
    }

    fn find_candidate(module: Module) -> Result<Self, Rejection> {
        let is_candidate = |it: &Function| {
            it.is_declaration()
                && !it.is_intrinsic()
                && !it.name().starts_with("__kmpc_")
                && !it.users().is_empty()
        };
        let declarations = Vec::from_iter(module.functions().filter(is_candidate));
        select(!declarations.is_empty())?;
        let triple = if module.target() == Some(Target::Nvptx) {
            "nvptx64-nvidia-cuda"
        } else {
            "amdgcn-amd-amdhsa"
        };
        let library = read_library(
            module,
            &find_plugin()
                .with_file_name(triple)
                .join(abi::SUPPORT_LIBRARY_FILE),
        )?;
        let find_import = |declaration: Function| {
            let name = declaration.name().trim_start_matches(abi::SUPPORT_PREFIX);
            let definition = library.find_function(&format!("{}{name}", abi::SUPPORT_PREFIX))?;
            // A function of the program may have a name that only POSIX reserves, such as `y1`.
            Some(Import {
                declaration,
                definition,
            })
            .filter(Import::is_compatible)
        };
        let imports = Vec::from_iter(declarations.into_iter().filter_map(find_import));
        select(!imports.is_empty())?;
        Ok(Self {
            module,
            library,
            imports,
        })
    }

    fn apply_plan(self) {
        for import in self.imports {
            let (name, signature) = (import.definition.name(), import.definition.signature());
            let callee = self
                .module
                .find_function(name)
                .unwrap_or_else(|| self.module.add_function(name, signature));
            if signature != import.declaration.signature() {
                import.define_adapter(callee);
            } else if callee != import.declaration {
                import.declaration.replace_uses_with(*callee);
            }
        }
        self.module.link(self.library, true);
    }
}

impl Import {
    /// Whether the library's function writes its result through its first parameter.
    fn has_indirect_result(&self) -> bool {
        self.declaration.signature().result().is_composite()
            || self.declaration.has_result_pointer()
    }

    /// For each parameter of the declaration that is passed on, the type of a complex number that it is
    /// or points to.
    fn get_parameters(&self) -> impl Iterator<Item = (Value, Option<Type>)> {
        let parameters = self.declaration.parameters().into_iter().enumerate();
        parameters
            .skip(self.declaration.has_result_pointer().into())
            .map(|(position, parameter)| {
                let own_type = Some(parameter.get_type()).filter(|it| it.is_composite());
                (
                    parameter,
                    self.declaration.get_by_value_type(position).or(own_type),
                )
            })
    }

    fn get_expected_types(&self) -> Vec<Type> {
        self.definition
            .signature()
            .parameters()
            .split_off(self.has_indirect_result().into())
    }

    fn is_compatible(&self) -> bool {
        let module = self.declaration.module();
        let results = [self.declaration, self.definition].map(|it| it.signature().result());
        if self.has_indirect_result()
            && (self.definition.parameters().is_empty() || !results[1].is_void())
        {
            return false;
        }
        let mut actual = self
            .get_parameters()
            .flat_map(|(parameter, complex)| match complex {
                Some(complex) => vec![(true, module.get_size(complex) / 2); 2],
                None => vec![(
                    parameter.get_type().float_bits().is_some(),
                    module.get_size(parameter.get_type()),
                )],
            });
        let has_parameters = self
            .get_expected_types()
            .into_iter()
            .all(|it| actual.next() == Some((it.float_bits().is_some(), module.get_size(it))));
        has_parameters
            && (self.has_indirect_result() || results[0].is_void() || results[0] == results[1])
    }

    fn define_adapter(&self, callee: Function) {
        let (adapter, builder) = (self.declaration, self.declaration.start_definition());
        adapter.set_name(&format!("{}.adapter", callee.name()));
        adapter.remove_attribute("noinline");
        adapter.add_attribute("alwaysinline", "");
        let (result_type, expected_types) =
            (adapter.signature().result(), self.get_expected_types());
        let result = match adapter.has_result_pointer() {
            true => Some(builder.cast_pointer(adapter.parameters()[0])),
            false => self
                .has_indirect_result()
                .then(|| builder.allocate_bytes(builder.module.get_size(result_type))),
        };
        let mut arguments = Vec::new();
        for (parameter, complex) in self.get_parameters() {
            let Some(&expected) = expected_types.get(arguments.len()) else {
                break;
            };
            match complex {
                Some(complex) => {
                    arguments.extend(split_complex(&builder, parameter, complex, expected))
                }
                None => arguments.push(convert(&builder, parameter, expected)),
            }
        }
        let call =
            builder.call_function(callee, &Vec::from_iter(result.into_iter().chain(arguments)));
        match result {
            _ if result_type.is_void() => builder.return_void(),
            Some(result) => builder.return_value(builder.load(result_type, result)),
            None => builder.return_value(call),
        }
    }
}

fn split_complex(builder: &Builder, parameter: Value, complex: Type, part: Type) -> [Value; 2] {
    let mut address = parameter;
    if parameter.get_type() == complex {
        address = builder.allocate_bytes(builder.module.get_size(complex));
        builder.store(parameter, address);
    }
    [0, 1].map(|index| builder.load(part, builder.index(part, address, index)))
}

/// Converts between two scalar types of one size.
fn convert(builder: &Builder, value: Value, expected: Type) -> Value {
    match (value.get_type().address_space(), expected.address_space()) {
        _ if value.get_type() == expected => value,
        (None, Some(_)) => builder.cast(Opcode::LLVMIntToPtr, value, expected),
        (Some(_), Some(_)) => builder.cast_pointer(value),
        (_, None) => builder.cast_integer(value, expected),
    }
}
