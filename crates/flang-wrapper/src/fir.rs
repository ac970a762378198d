//! Edits of FIR in MLIR's generic text form, which has one operation on each line. flang cannot read all
//! that it prints in the custom form, such as a `target` region with an assumed-shape array.

use crate::{AMDGCN, NVPTX};
use abi::entry::LOOP_CLAUSES;
use abi::schedule as codes;
use regex::{Captures, Regex};
use std::collections::BTreeSet;
use std::fmt::Write;
use std::sync::LazyLock;

/// `$name` is a pattern, compiled once.
macro_rules! patterns {
    ($($name:ident = $pattern:literal;)*) => {$(
        static $name: LazyLock<Regex> = LazyLock::new(|| Regex::new($pattern).expect("the pattern is valid"));
    )*};
}
pub(crate) use patterns;

patterns! {
    MODULE_HEADER = r#"(?m)^"builtin\.module".*\n"#;
    SCHEDULE = r"#omp<schedulekind (\w+)>";
    CHUNK = r"(%[\w#]+)\) <.*operandSegmentSizes = array<i32:[^>]* 1>";
    CHUNK_TYPE = r"(i\d+)\) -> \(\)";
    TEAM_CHUNK = r"\((%[\w#]+).*operandSegmentSizes = array<i32: 0, 0, 1,";
    TEAM_CHUNK_TYPE = r" : \((i\d+)";
    COMPLEX_FUNCTION = r#"(?m)^( *%\w+ = )"complex\.(abs|sqrt|exp|log|sin|cos|tan|tanh)"\((%[\w#]+)\).* : \(complex<(f32|f64)>\) -> \S+"#;
    COPY_FUNCTION = r#"(?m)^  "func\.func"\(\).*sym_name = "_copy_.*\n(?:(?:   |  \^).*\n)*  \}\) \{"#;
}

/// An SSA value and its type.
type Operand<'a> = (&'a str, &'a str);

/// The clauses of the constructs that share one loop. A schedule of 0 stands for no clause.
#[derive(Default, PartialEq)]
struct Clauses<'a> {
    team_schedule: i32,
    team_chunk: Option<Operand<'a>>,
    schedule: i32,
    chunk: Option<Operand<'a>>,
    is_nowait: bool,
}

/// The operand that `value` finds in the first of an operation's `lines`, with the type that `value_type`
/// finds after the operation's region.
fn find_operand<'a>(lines: &[&'a str], value: &Regex, value_type: &Regex) -> Option<Operand<'a>> {
    let capture = |pattern: &Regex, line: &'a str| Some(pattern.captures(line)?.get(1)?.as_str());
    let value = capture(value, lines[0])?;
    Some((
        value,
        capture(value_type, lines[find_operation_end(lines)?])?,
    ))
}

pub fn is_operation(line: &str, name: &str) -> bool {
    line.trim_start()
        .strip_prefix('"')
        .and_then(|it| it.strip_prefix(name))
        .is_some_and(|it| it.starts_with('"'))
}

/// The index of the line that closes the region of the operation in the first of `lines`.
pub fn find_operation_end(lines: &[&str]) -> Option<usize> {
    let end = format!("{}}})", lines[0].split('"').next()?);
    lines.iter().position(|it| it.starts_with(&end))
}

impl<'a> Clauses<'a> {
    /// `lines` start with the operation.
    fn read_distribute(&mut self, lines: &[&'a str]) {
        self.team_chunk = find_operand(lines, &TEAM_CHUNK, &TEAM_CHUNK_TYPE);
        if self.team_chunk.is_some() {
            self.team_schedule = codes::DISTRIBUTE_CHUNKED;
        } else if lines[0].contains("<{dist_schedule_static,") {
            self.team_schedule = codes::DISTRIBUTE;
        }
    }

    fn read_worksharing_loop(&mut self, lines: &[&'a str]) {
        let (clause, is_ordered) = (
            SCHEDULE.captures(lines[0]),
            lines[0].contains(" ordered = "),
        );
        self.chunk = find_operand(lines, &CHUNK, &CHUNK_TYPE);
        self.is_nowait = lines[0].contains("nowait, operandSegmentSizes");
        self.schedule = match clause.as_ref().map(|it| &it[1]) {
            Some("static") if self.chunk.is_none() => codes::STATIC,
            Some("static") => codes::STATIC_CHUNKED,
            Some("dynamic") => codes::DYNAMIC,
            Some("guided") => codes::GUIDED,
            Some("runtime") => codes::RUNTIME,
            _ if is_ordered => codes::STATIC_CHUNKED,
            _ => 0,
        };
        if is_ordered {
            self.schedule += codes::ORDERED_OFFSET;
        }
    }

    /// The call of [`LOOP_CLAUSES`], in values whose names have the unique `number`.
    fn write_marker(&self, text: &mut String, number: usize) -> std::fmt::Result {
        let constant = |value: i32| format!("arith.constant {value} : i64");
        let convert = |operand: Option<Operand>| match operand {
            Some((value, value_type)) => format!("fir.convert {value} : ({value_type}) -> i64"),
            None => constant(1),
        };
        let arguments = [
            constant(self.team_schedule),
            convert(self.team_chunk),
            constant(self.schedule),
            convert(self.chunk),
            constant(self.is_nowait.into()),
        ];
        let mut names = Vec::new();
        for (index, argument) in arguments.iter().enumerate() {
            names.push(format!("%clause_{number}_{index}"));
            writeln!(text, "{} = {argument} loc(unknown)", names[index])?;
        }
        let (name, names) = (LOOP_CLAUSES.name, names.join(", "));
        writeln!(
            text,
            "fir.call @{name}({names}) : ({}) -> () loc(unknown)",
            format_marker_types()
        )
    }
}

fn format_marker_types() -> String {
    vec!["i64"; LOOP_CLAUSES.parameters.len()].join(", ")
}

/// Starts the body of each loop that has a `schedule`, `dist_schedule`, `ordered` or `nowait` clause
/// with a call that states them, for the compiler pass.
pub fn record_loop_clauses(module: &str) -> String {
    let (mut text, mut clauses) = (String::new(), Clauses::default());
    let lines = Vec::from_iter(module.split_inclusive('\n'));
    for (number, line) in lines.iter().enumerate() {
        text += line;
        if is_operation(line, "omp.distribute") {
            clauses.read_distribute(&lines[number..]);
        } else if is_operation(line, "omp.wsloop") {
            clauses.read_worksharing_loop(&lines[number..]);
        } else if clauses != Clauses::default() && is_operation(lines[number - 1], "omp.loop_nest")
        {
            // This line has the arguments of the body's first block.
            std::mem::take(&mut clauses)
                .write_marker(&mut text, number)
                .expect("a string accepts all text");
        }
    }
    add_declarations(
        &text,
        [(
            LOOP_CLAUSES.name.to_owned(),
            format!("({})", format_marker_types()),
        )],
    )
}

/// Replaces the complex functions that flang would expand, with no care for special values, by calls.
pub fn call_complex_functions(module: &str) -> String {
    let mut declarations = BTreeSet::new();
    let text = COMPLEX_FUNCTION.replace_all(module, |operation: &Captures| {
        let (_, [start, function, operand, part]) = operation.extract();
        let name = format!("c{function}{}", if part == "f32" { "f" } else { "" });
        let argument = format!("complex<{part}>");
        let signature = format!(
            "({argument}) -> {}",
            if function == "abs" { part } else { &argument }
        );
        declarations.insert((name.clone(), signature.clone()));
        format!("{start}fir.call @{name}({operand}) : {signature}")
    });
    declarations.retain(|(name, _)| !module.contains(&format!("sym_name = \"{name}\"")));
    add_declarations(&text, declarations)
}

/// `declarations` are names, each with its signature.
fn add_declarations(
    module: &str,
    declarations: impl IntoIterator<Item = (String, String)>,
) -> String {
    let lines = declarations
        .into_iter()
        .map(|(name, signature)| format!("func.func private @{name}{signature} loc(unknown)\n"));
    let lines = String::from_iter(lines);
    MODULE_HEADER
        .replace(module, |header: &Captures| format!("{}{lines}", &header[0]))
        .into_owned()
}

/// Marks the functions that assign the variables of `copyprivate` clauses as device code.
pub fn keep_copy_functions(module: &str) -> String {
    const REPLACEMENT: &str = "${0}omp.declare_target = #omp.declaretarget<device_type = (nohost), capture_clause = (to)>, ";
    COPY_FUNCTION.replace_all(module, REPLACEMENT).into_owned()
}

/// Changes the target of a module that was lowered for AMD, and the type of its saved stack pointers.
pub fn retarget_to_nvptx(module: &str) -> String {
    let format_triple = |triple: &str| format!("llvm.target_triple = \"{triple}\"");
    let retarget = |line: &str| {
        let mut words = line.split_whitespace().take(3);
        if line.starts_with("}) {") {
            line.replace(&format_triple(AMDGCN), &format_triple(NVPTX))
        } else if words.any(|word| word.starts_with("\"llvm.intr.stack")) {
            line.replace("!llvm.ptr<5>", "!llvm.ptr")
        } else {
            line.to_owned()
        }
    };
    module.split_inclusive('\n').map(retarget).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn extract_arguments(constructs: &str, ends: &str) -> Vec<String> {
        let text = record_loop_clauses(&format!(
            "{constructs}\n  \"omp.loop_nest\"() ({{\n  ^bb0(%i: i32):\n  }})\n{ends}"
        ));
        let definitions = text.lines().filter(|line| line.starts_with("%clause"));
        definitions
            .map(|line| line.split(' ').nth(3).unwrap().to_owned())
            .collect()
    }

    #[test]
    fn records_the_clauses_of_both_levels() {
        let constructs = r#""omp.distribute"(%7#0, %8) <{dist_schedule_static, operandSegmentSizes = array<i32: 0, 0, 1, 1>}> ({
 "omp.wsloop"(%8, %9) <{nowait, operandSegmentSizes = array<i32: 0, 1, 1>, schedule_kind = #omp<schedulekind guided>}> ({"#;
        let ends = " }) : (!fir.ref<i32>, i8) -> ()\n}) : (i32, !fir.ref<i64>) -> ()";
        assert_eq!(
            extract_arguments(constructs, ends),
            ["91", "%7#0", "36", "%9", "1"]
        );
        let ordered =
            r#""omp.wsloop"() <{operandSegmentSizes = array<i32: 0>, ordered = 0 : i64}> ({"#;
        assert_eq!(extract_arguments(ordered, ""), ["0", "1", "65", "1", "0"]);
    }

    #[test]
    fn leaves_other_loops_and_text_alone() {
        assert!(
            extract_arguments(
                r#""omp.wsloop"() <{schedule_kind = #omp<schedulekind auto>}> ({"#,
                ""
            )
            .is_empty()
        );
        let literal = r#"%0 = "fir.string_lit"() <{value = "llvm.intr.stacksave !llvm.ptr<5>"}>"#;
        assert_eq!(retarget_to_nvptx(literal), literal);
    }
}
