//! flang runs `distribute simd` with one thread in each team, and its IR no longer shows the `simd`. This makes
//! the construct `distribute parallel do`, where the loop cannot tell.

use crate::fir::{find_operation_end, is_operation, patterns};
use regex::Regex;
use std::sync::LazyLock;

patterns! {
    // Of the clauses, only `private`, `reduction` and `simdlen`.
    SIMD = r#"^( *)"omp\.simd"(.*array<i32: 0, 0, 0, 0), 0(, \d+, \d+)>(.*?)(?:, simdlen = \d+ : i64)?(\}> \(\{\n)"#;
    CALLEE = r"callee = @(omp_\w+|_Q[\w.]+)";
    DECLARATION = r#"(?m)^  "func\.func"\(\).*sym_name = "([\w.]+)".*\n  \}\)"#;
}

const TEAM_QUERIES: [&str; 3] = [
    "omp_get_team_num",
    "omp_get_num_teams",
    "omp_is_initial_device",
];
const PARALLEL_START: &str =
    "\"omp.parallel\"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0>}> ({\n";

pub fn convert_to_combined(module: &str) -> String {
    let mut lines = Vec::from_iter(module.split_inclusive('\n').map(str::to_owned));
    let original = Vec::from_iter(module.split_inclusive('\n'));
    let declarations = Vec::from_iter(DECLARATION.captures_iter(module).map(|it| it[1].to_owned()));
    let find_callees = |lines: &[&str]| {
        Vec::from_iter(
            lines
                .iter()
                .filter_map(|it| Some(CALLEE.captures(it)?[1].to_owned())),
        )
    };
    let may_query_thread =
        |name: &String| declarations.contains(name) && !TEAM_QUERIES.contains(&name.as_str());
    let do_procedures_query = find_callees(&original).iter().any(may_query_thread);

    for start in (0..original.len()).filter(|&it| is_operation(original[it], "omp.distribute")) {
        let Some(end) = find_operation_end(&original[start..]).map(|it| start + it) else {
            continue;
        };
        let position = start + 1 + usize::from(original[start + 1].trim_start().starts_with('^'));
        let is_observer = |name: &String| {
            may_query_thread(name) || (do_procedures_query && !declarations.contains(name))
        };
        let has_order =
            original[position].contains("safelen") || original[position].contains("order");
        if !SIMD.is_match(original[position])
            || has_order
            || find_callees(&original[start..end]).iter().any(is_observer)
        {
            continue;
        }
        lines[position] = SIMD
            .replace(original[position], r#"$1"omp.wsloop"$2$3, 0>$4$5"#)
            .into_owned();
        lines[start].insert_str(0, PARALLEL_START);
        let location = original[end]
            .rfind(" loc(")
            .map_or("\n", |it| &original[end][it..]);
        lines[end] += &format!(
            "\"omp.terminator\"() : () -> (){location}}}) {{omp.composite}} : () -> (){location}"
        );
    }
    lines.concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn convert(clauses: &str, body: &str) -> String {
        convert_to_combined(&format!(
            r#"    "omp.distribute"() <{{}}> ({{
      "omp.simd"(%1, %2) <{{operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 1, 1>{clauses}}}> ({{
        {body}
      }})
    }}) loc(#loc3)
  "func.func"() <{{sym_name = "_QPexternal"}}> ({{
  }})
"#
        ))
    }

    #[test]
    fn converts_only_a_loop_that_cannot_tell() {
        let text = convert(", simdlen = 4 : i64", "");
        assert!(
            text.starts_with(PARALLEL_START)
                && text.contains("}) {omp.composite} : () -> () loc(#loc3)\n")
        );
        assert!(text.contains(
            r#""omp.wsloop"(%1, %2) <{operandSegmentSizes = array<i32: 0, 0, 0, 0, 1, 1, 0>}> ({"#
        ));
        for text in [
            convert(", safelen = 4 : i64", ""),
            convert("", "callee = @_QPexternal"),
        ] {
            assert!(text.contains("omp.simd") && !text.contains("omp.parallel"));
        }
    }
}
