//! flang 22 passes a reduction's arrays as descriptors. Its callbacks leave all but the address of their
//! own descriptors undefined, move a fixed number of elements, and understate the size of a record.
//!
//! This replaces them with the support library's, around flang's own function that combines two lists.

use super::find_enclosing_region;
use crate::analysis::kernel::Kernel;
use crate::analysis::provenance::find_member_stores;
use crate::ir::{Builder, Call, Function, GENERIC_SPACE, Module, Type, Value};
use crate::rewrite::{Rejection, Rewrite, Scope, select};
use abi::entry::{ACCESS_RECORD, EXCHANGE_LIST, PARALLEL_REDUCE, TEAMS_REDUCE};
use abi::layout::{KernelEnvironment, RecordOperation, ReductionVariable};
use std::ffi::CStr;

/// A larger array is copied to the heap, so that records and stack frames stay small.
const MAX_CAPACITY: usize = 1 << 10;
const ALIGNMENT: usize = 16;

pub struct ReplaceReductionCallbacks {
    reduce: Call,
    /// For a reduction across teams.
    kernel: Option<Kernel>,
    combine: Function,
    variables: Vec<ReductionVariable>,
    copy_size: usize,
}

impl Rewrite for ReplaceReductionCallbacks {
    const NAME: &'static CStr = c"devicertl-array-reduction";
    const REMARK: &'static str = "the reduction moves whole arrays";
    const IS_OPTIMIZATION: bool = false;
    const IS_FOR_FORTRAN: bool = true;
    type Site = Call;

    fn find_sites(scope: Scope) -> Vec<Call> {
        [
            scope.find_calls(&PARALLEL_REDUCE),
            scope.find_calls(&TEAMS_REDUCE),
        ]
        .concat()
    }

    fn find_candidate(reduce: Call) -> Result<Self, Rejection> {
        let shuffle = reduce
            .get("shuffle")
            .as_function()
            .ok_or(Rejection::Unrelated)?;
        let mut calls = shuffle
            .instructions()
            .filter(|it| it.callee().is_some_and(|it| !it.is_declaration()));
        let combine = calls
            .find(|it| it.arguments().len() == 2)
            .ok_or(Rejection::Unrelated)?;
        let mut elements = find_member_stores(combine.operand(1));
        elements.sort();
        let (mut variables, mut copy_size) = (Vec::new(), 0);
        for (_, store) in elements {
            let variable = describe_variable(store.operand(0).strip_casts(), copy_size)
                .ok_or(Rejection::Unrelated)?;
            copy_size = (variable.offset + variable.descriptor_size + variable.capacity)
                .next_multiple_of(ALIGNMENT);
            variables.push(variable);
        }
        let data_size: usize = variables.iter().map(|it| it.capacity).sum();
        let is_understated = reduce.get("size").as_integer() < Some(data_size as i64);
        select(is_understated || variables.iter().any(|it| it.descriptor_size != 0))?;

        let start = find_enclosing_region(reduce.caller()).map_or(reduce.caller(), Call::caller);
        let kernel = match reduce.calls_by_name(&TEAMS_REDUCE) {
            true => Some(Kernel::find_enclosing(start).ok_or(Rejection::Error(
                "this array reduction across teams is outside its kernel".to_owned(),
            ))?),
            false => None,
        };
        let combine = combine.callee().ok_or(Rejection::Unrelated)?;
        Ok(Self {
            reduce,
            kernel,
            combine,
            variables,
            copy_size,
        })
    }

    fn apply_plan(self) {
        let (reduce, module) = (self.reduce, self.reduce.module());
        let (size_type, count) = (module.integer_type(64), self.variables.len() as u64);
        let table = add_table(module, &self.variables);
        /// Makes a callback's call, from its parameters and the common arguments.
        type BuildCall<'a> = &'a dyn Fn(&Builder, &[Value], [Value; 3], Value);
        let replace = |parameter: &str, build: BuildCall<'_>| {
            let old = reduce
                .get(parameter)
                .as_function()
                .expect("flang defines each callback");
            let (callback, builder) =
                module.define_function(&format!("{}.array", old.name()), old.signature());
            let copy_list = builder.allocate_bytes(count * size_of::<u64>() as u64);
            build(
                &builder,
                &callback.parameters(),
                [table, size_type.constant(count), *self.combine],
                copy_list,
            );
            builder.return_void();
            reduce.set(parameter, *callback);
        };
        replace("shuffle", &|builder, parameters, common, copy_list| {
            let copy = builder.allocate_bytes(self.copy_size as u64);
            builder.call(
                &EXCHANGE_LIST,
                &[
                    &common[..],
                    &[parameters[0], copy, copy_list],
                    &parameters[2..],
                ]
                .concat(),
            );
        });
        // With a descriptor, this also keeps the runtime from making scratch lists of its own.
        reduce.set("size", size_type.constant(self.copy_size as u64));
        let Some(kernel) = self.kernel else { return };
        kernel.set_field(
            KernelEnvironment::REDUCTION_FIELDS[0],
            self.copy_size as u64,
        );
        for (parameter, operation) in [
            ("store", RecordOperation::Store),
            ("combine_into_record", RecordOperation::CombineIntoRecord),
            ("load", RecordOperation::Load),
            ("combine_into_list", RecordOperation::CombineIntoList),
        ] {
            replace(parameter, &|builder, parameters, common, copy_list| {
                let record_type = module.integer_type(8).array_type(self.copy_size as u64);
                let record =
                    builder.get_element_pointer(record_type, parameters[0], &[parameters[1]]);
                let own = [
                    parameters[2],
                    record,
                    copy_list,
                    builder.integer(32, operation as u64),
                ];
                builder.call(&ACCESS_RECORD, &[&common[..], &own].concat());
            });
        }
    }
}

/// Whether `element` starts with the fields of `CFI_cdesc_t`.
fn is_descriptor(module: Module, element: Type) -> bool {
    let integers = [64, 32, 8, 8, 8, 8].map(|bits| module.integer_type(bits));
    element
        .members()
        .starts_with(&[&[module.pointer_type()], &integers[..]].concat())
}

/// `element` is the local in which flang's callback receives another thread's variable.
fn describe_variable(element: Value, offset: usize) -> Option<ReductionVariable> {
    let (size, alignment) = (
        element.get_static_size()? as usize,
        element.alignment() as usize,
    );
    if !is_descriptor(element.module(), element.get_element_type()?) {
        return Some(ReductionVariable {
            offset,
            descriptor_size: 0,
            capacity: size,
            alignment,
        });
    }
    let mut data = find_member_stores(element)
        .into_iter()
        .map(|(_, store)| store.operand(0).strip_casts());
    let capacity = data
        .find_map(Value::get_static_size)
        .map(|it| it as usize)
        .filter(|&it| it <= MAX_CAPACITY);
    Some(ReductionVariable {
        offset,
        descriptor_size: size.next_multiple_of(ALIGNMENT),
        capacity: capacity.unwrap_or(0),
        alignment,
    })
}

fn add_table(module: Module, variables: &[ReductionVariable]) -> Value {
    let word_type = module.integer_type(64);
    let fields = variables
        .iter()
        .flat_map(|it| [it.offset, it.descriptor_size, it.capacity, it.alignment]);
    let words = Vec::from_iter(fields.map(|it| word_type.constant(it as u64)));
    let table = module.add_variable(
        "reduction_variables",
        word_type.array_type(words.len() as u64).aggregate(&words),
        GENERIC_SPACE,
    );
    table.make_read_only();
    table
}
