//! Names the source construct for which the linked image still has no code. The linker would name only a
//! symbol of flang's library, and the back end would crash.

use crate::ir::{Opcode, Value};
use crate::rewrite::{Rejection, Rewrite, Scope};
use std::collections::HashSet;
use std::ffi::CStr;

const FORTRAN_PREFIX: &str = "_FortranA";
/// Parts of the names in flang's library, each with its construct. The first that matches counts.
const CONSTRUCTS: [(&str, &str); 16] = [
    ("Input", "the read statement"),
    ("Open", "the open statement"),
    ("Close", "the close statement"),
    ("Inquire", "the inquire statement"),
    ("Unformatted", "unformatted output"),
    ("Namelist", "namelist output"),
    ("OutputDerivedType", "output of a whole derived type"),
    ("InternalArray", "output to a character array"),
    ("ioSet", "this specifier of an I/O statement"),
    ("ioBegin", "this I/O statement"),
    ("Random", "random_number or random_seed"),
    ("SystemClock", "system_clock"),
    ("CpuTime", "cpu_time"),
    ("DateAndTime", "date_and_time"),
    ("Pause", "the pause statement"),
    (
        "Stack",
        "a forall or where assignment that needs temporary storage",
    ),
];

/// It has no plans: it only rejects.
pub enum ReportMissingFeature {}

impl Rewrite for ReportMissingFeature {
    const NAME: &'static CStr = c"devicertl-missing-feature";
    const REMARK: &'static str = "";
    const IS_OPTIMIZATION: bool = false;
    type Site = (Value, String);

    fn find_sites(scope: Scope) -> Vec<Self::Site> {
        let instructions = scope
            .functions()
            .into_iter()
            .flat_map(|it| it.instructions());
        // One message for each construct in a function is enough.
        let mut seen = HashSet::new();
        let sites = instructions.filter_map(|it| Some((it, describe_missing_feature(it)?)));
        sites
            .filter(|(it, feature)| seen.insert((it.enclosing_function(), feature.clone())))
            .collect()
    }

    fn find_candidate((_, feature): Self::Site) -> Result<Self, Rejection> {
        Err(Rejection::Error(format!(
            "{feature} is not available in device code"
        )))
    }

    fn apply_plan(self) {}
}

fn describe_missing_feature(instruction: Value) -> Option<String> {
    use Opcode::*;
    let callee = instruction.callee().filter(|it| it.is_declaration());
    if let Some(name) = callee.and_then(|it| it.name().strip_prefix(FORTRAN_PREFIX)) {
        let known = CONSTRUCTS.iter().find(|(part, _)| name.contains(part));
        return Some(known.map_or_else(
            || format!("the Fortran intrinsic that flang calls {name}"),
            |(_, construct)| format!("in Fortran, {construct}"),
        ));
    }
    let is_arithmetic = callee.is_some()
        || matches!(
            instruction.opcode()?,
            LLVMFAdd
                | LLVMFSub
                | LLVMFMul
                | LLVMFDiv
                | LLVMFRem
                | LLVMFCmp
                | LLVMFPExt
                | LLVMFPTrunc
                | LLVMFPToSI
                | LLVMFPToUI
                | LLVMSIToFP
                | LLVMUIToFP
        );
    let is_extended = || {
        instruction
            .operands()
            .chain([instruction])
            .any(|it| it.get_type().is_extended_float())
    };
    (is_arithmetic && is_extended())
        .then(|| "arithmetic on real(10), real(16) or __float128".to_owned())
}
