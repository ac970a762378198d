//! flang 22 gives a region no wrapper through which workers could run it, and passes its captures in a
//! structure on the initial thread's stack. This adds the wrapper, and passes each capture in the list.

use crate::analysis::kernel::Kernel;
use crate::analysis::provenance::find_member_stores;
use crate::analysis::regions::{FIRST_CAPTURE, get_body};
use crate::ir::{Builder, Call, Function, PRIVATE_SPACE, Type, Value};
use crate::rewrite::{Rejection, Rewrite, Scope, require, select};
use abi::entry::{GET_CAPTURES, PARALLEL};
use std::ffi::CStr;

/// More words than this are passed as one array. The runtime can pass a few more.
const MAX_CAPTURE_COUNT: usize = 128;
const WORD_SIZE: u64 = size_of::<u64>() as u64;

/// A member of flang's structure.
#[derive(Clone, Copy)]
struct Field {
    member_type: Type,
    /// On AMD, flang passes a value as a private pointer to a local of this type.
    pointee: Option<Type>,
}

pub struct PrepareRegionForWorkers {
    region: Call,
    body: Function,
    /// The store of the structure's address in the list, and the structure's type.
    structure: Option<(Value, Type)>,
    fields: Vec<Field>,
}

impl Rewrite for PrepareRegionForWorkers {
    const NAME: &'static CStr = c"devicertl-worker-region";
    const REMARK: &'static str = "the team's workers can run the region";
    const IS_OPTIMIZATION: bool = false;
    const IS_FOR_FORTRAN: bool = true;
    type Site = Call;

    fn find_sites(scope: Scope) -> Vec<Call> {
        scope.find_calls(&PARALLEL)
    }

    fn find_candidate(region: Call) -> Result<Self, Rejection> {
        select(
            region.get("wrapper").is_zero()
                && Kernel::recognize(region.caller()).is_some_and(Kernel::is_generic),
        )?;
        let body = get_body(region).ok_or(Rejection::Unrelated)?;
        if body.parameters().len() == FIRST_CAPTURE {
            return Ok(Self {
                region,
                body,
                structure: None,
                fields: Vec::new(),
            });
        }
        const UNKNOWN_CAPTURES: &str = "the region's captures are not one local structure";
        let stores = find_member_stores(region.get("captures"));
        let [(_, store)] = *stores
            .as_array()
            .ok_or(Rejection::Missed(UNKNOWN_CAPTURES))?;
        let structure = store.operand(0).strip_casts();
        require(structure.get_static_size().is_some(), UNKNOWN_CAPTURES)?;
        let structure_type = structure.get_element_type().ok_or(Rejection::Unrelated)?;
        let member_stores = find_member_stores(structure);
        let describe = |(index, member_type): (usize, Type)| {
            let find_pointee = || {
                member_stores
                    .iter()
                    .find(|it| it.0 == index)?
                    .1
                    .operand(0)
                    .get_element_type()
            };
            let pointee = match member_type.address_space() {
                Some(PRIVATE_SPACE) => Some(find_pointee()?),
                _ => None,
            };
            Some(Field {
                member_type,
                pointee,
            })
        };
        let fields: Option<Vec<Field>> = structure_type
            .members()
            .into_iter()
            .enumerate()
            .map(describe)
            .collect();
        let fields = fields.ok_or(Rejection::Missed(UNKNOWN_CAPTURES))?;
        Ok(Self {
            region,
            body,
            structure: Some((store, structure_type)),
            fields,
        })
    }

    fn apply_plan(self) {
        let (region, builder) = (self.region, Builder::before(*self.region));
        let (kernel, pointer_type) = (region.caller(), builder.module.pointer_type());
        let (offsets, word_count) = self.lay_out();
        let mut list = Builder::add_local(kernel, pointer_type.array_type(word_count as u64));
        if let Some((store, structure_type)) = self.structure {
            for (index, field) in self.fields.iter().enumerate() {
                let mut value = builder.load(
                    field.member_type,
                    locate_member(&builder, structure_type, store.operand(0), index),
                );
                value = field
                    .pointee
                    .map_or(value, |pointee| builder.load(pointee, value));
                builder
                    .store(value, builder.index(pointer_type, list, offsets[index]))
                    .set_alignment(WORD_SIZE as u32);
            }
            store.erase();
        }
        let is_packed = word_count > MAX_CAPTURE_COUNT;
        if is_packed {
            let words = std::mem::replace(&mut list, Builder::add_local(kernel, pointer_type));
            builder.store(words, list);
        }
        let capture_count = if is_packed { 1 } else { word_count };
        let body = self.define_body(capture_count, is_packed);
        region.set("body", *body);
        region.set("wrapper", *define_wrapper(body));
        region.set("captures", list);
        region.set("capture_count", builder.integer(64, capture_count as u64));
        kernel.promote_locals();
    }
}

impl PrepareRegionForWorkers {
    /// The index of each field's first word in the list, and the number of words.
    fn lay_out(&self) -> (Vec<usize>, usize) {
        let mut word_count = 0;
        let offsets = Vec::from_iter(self.fields.iter().map(|field| {
            let size = self
                .body
                .module()
                .get_size(field.pointee.unwrap_or(field.member_type));
            let end = word_count + size.div_ceil(WORD_SIZE) as usize;
            std::mem::replace(&mut word_count, end)
        }));
        (offsets, word_count)
    }

    /// A body that rebuilds the structure from its parameters, and calls flang's.
    fn define_body(&self, capture_count: usize, is_packed: bool) -> Function {
        let module = self.body.module();
        let pointer_type = module.pointer_type();
        let signature = module
            .void_type()
            .function_type(&vec![pointer_type; FIRST_CAPTURE + capture_count]);
        let (body, builder) =
            module.define_function(&format!("{}.body", self.body.name()), signature);
        let mut arguments = body.parameters();
        let captures = arguments.split_off(FIRST_CAPTURE);
        if let Some((_, structure_type)) = self.structure {
            let mut words = builder.allocate_bytes(captures.len() as u64 * WORD_SIZE);
            match is_packed {
                true => words = captures[0],
                false => (0..captures.len()).for_each(|index| {
                    _ = builder.store(captures[index], builder.index(pointer_type, words, index))
                }),
            }
            let structure = builder.cast_pointer(builder.alloca(structure_type));
            for (index, (field, offset)) in self.fields.iter().zip(self.lay_out().0).enumerate() {
                let mut value = builder.load(
                    field.pointee.unwrap_or(field.member_type),
                    builder.index(pointer_type, words, offset),
                );
                value.set_alignment(WORD_SIZE as u32);
                if let Some(pointee) = field.pointee {
                    let local = builder.alloca(pointee);
                    builder.store(std::mem::replace(&mut value, local), local);
                }
                builder.store(
                    value,
                    locate_member(&builder, structure_type, structure, index),
                );
            }
            arguments.push(structure);
        }
        builder.call_function(self.body, &arguments);
        builder.return_void();
        self.body.add_attribute("alwaysinline", "");
        body
    }
}

fn locate_member(builder: &Builder, structure_type: Type, structure: Value, index: usize) -> Value {
    builder.get_element_pointer(
        structure_type,
        structure,
        &[builder.integer(32, 0), builder.integer(32, index as u64)],
    )
}

/// The function that a worker calls with its level and thread number.
fn define_wrapper(body: Function) -> Function {
    let module = body.module();
    let (pointer_type, thread_type) = (module.pointer_type(), module.integer_type(32));
    let signature = module
        .void_type()
        .function_type(&[module.integer_type(16), thread_type]);
    let (wrapper, builder) = module.define_function(&format!("{}_wrapper", body.name()), signature);
    let [thread, slot] =
        [thread_type, pointer_type].map(|it| builder.cast_pointer(builder.alloca(it)));
    builder.store(wrapper.parameters()[1], thread);
    builder.call(&GET_CAPTURES, &[slot]);
    let list = builder.load(pointer_type, slot);
    let captures = (0..body.parameters().len() - FIRST_CAPTURE)
        .map(|index| builder.load(pointer_type, builder.index(pointer_type, list, index)));
    builder.call_function(
        body,
        &Vec::from_iter([thread; FIRST_CAPTURE].into_iter().chain(captures)),
    );
    builder.return_void();
    wrapper
}
