//! Writes a random C program whose result does not depend on how many threads run it.
//!
//! Each piece of work adds a hash of its place in the program to a sum. A construct's sum is
//! hashed again before it joins the enclosing one, so work that is lost, repeated or late shows.

use fastrand::Rng;

use super::loops::{
    Loop, dist_schedule, maybe, pick, schedule, team_count, thread_count, trip_count,
};

/// About how many times the innermost statements of a kernel may run.
const BUDGET: u32 = 1500;
const DEPTH: u32 = 3;
/// After this many constructs a program is rounded off, since compiling it is the main cost.
const CONSTRUCTS: u32 = 3;

pub fn generate(seed: u64) -> String {
    let mut writer = Writer {
        random: Rng::with_seed(seed),
        names: 0,
        constructs: 0,
    };
    let parallel = writer.kernel();
    let lines = parallel.split_inclusive('\n');
    let serial: String = lines.filter(|line| !line.starts_with("#pragma")).collect();
    format!(
        r#"#include "check.h"
#include <limits.h>
typedef unsigned long word;
enum {{ CELLS = 16, GUARDED = CELLS, TOTAL, ALL, DATA = 4096 }};
static word table[DATA];
static word mix(word a, word b) {{ return (a ^ a >> 29) * 0x9e3779b97f4a7c15 + b * b + 1; }}

static void parallel(long *cells, int zero) {{
{parallel}}}

static void serial(long *cells, int zero) {{
{serial}}}

int main(int count, char **arguments) {{
  long got[ALL] = {{}}, want[ALL] = {{}};
  for (int i = 0; i < DATA; i++)
    table[i] = mix(i, 3);
  parallel(got, count - 1);
  serial(want, count - 1);
  for (int i = 0; i < ALL; i++)
    EXPECT_EQ(got[i], want[i]);
  return finish();
}}
"#
    )
}

/// Where a piece of code stands.
#[derive(Clone)]
struct Place {
    /// An expression that differs between the times that this code runs.
    key: String,
    /// The variable to add results to. No other thread uses this copy.
    sum: String,
    budget: u32,
    depth: u32,
    /// `critical` need not exclude the threads of other teams.
    one_team: bool,
}

impl Place {
    fn adding_to(&self, sum: &str) -> Self {
        Self {
            sum: sum.into(),
            ..self.clone()
        }
    }

    fn deeper(&self) -> Self {
        Self {
            depth: self.depth.saturating_sub(1),
            ..self.clone()
        }
    }
}

struct Writer {
    random: Rng,
    names: u32,
    constructs: u32,
}

impl Writer {
    fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    fn hash(&mut self, key: &str) -> String {
        format!("mix({key}, {})", self.random.u16(..))
    }

    fn kernel(&mut self) -> String {
        let form = self.random.u8(..10);
        let place = Place {
            key: "1".into(),
            sum: "sum".into(),
            budget: BUDGET,
            depth: DEPTH,
            one_team: form < 3,
        };
        let random = &mut self.random;
        let limit = thread_count(random, "thread_limit");
        let data = format!("{limit} map(cells[0:ALL]) map(sum) map(to: data[0:DATA])");
        let threads = thread_count(random, "num_threads");
        let teams = team_count(random) + &dist_schedule(random);
        let schedule = schedule(random);
        let own_grid = maybe(random, &teams);
        let (mut shared, mut ending) = (String::new(), String::new());
        let (directive, body) = match form {
            0 | 1 => (String::new(), self.serial_block(&place)),
            2 => (
                format!("parallel{threads} reduction(+: sum)"),
                self.team_block(&place, &mut shared),
            ),
            3 => (
                format!("teams distribute{teams} reduction(+: sum)"),
                self.loop_nest(&place),
            ),
            6 => {
                let nest = self.write_nest(&place, |writer, it| {
                    format!("\nsum += {};\n", writer.hash(&it.key))
                });
                (
                    format!("teams distribute simd{own_grid} reduction(+: sum)"),
                    nest,
                )
            }
            7 | 8 => {
                let threads = if form == 7 {
                    String::new()
                } else {
                    format!(" parallel for{schedule}")
                };
                let nest = self.write_nest(&place, |writer, it| {
                    format!("\n{{\n{}}}\n", writer.write_simd_loop(it))
                });
                (
                    format!("teams distribute{threads}{own_grid} reduction(+: sum)"),
                    nest,
                )
            }
            9 => {
                let element = pick(&mut self.random, &["unsigned", "long", "double"]);
                let length = pick(&mut self.random, &[2, 9, 40, 130]);
                shared = format!("{element} bins[{length}] = {{1}};\n");
                ending = format!("for (int i = 0; i < {length}; i++)\nsum = mix(sum, bins[i]);\n");
                let nest = self.write_nest(&place, |writer, it| {
                    let (index, term) = (writer.hash(&it.key), writer.hash(&it.key));
                    format!(
                        "\n{{\nbins[{index} % {length}] += {term} % 99;\n{}}}\n",
                        writer.plain_work(it)
                    )
                });
                (
                    format!(
                        "teams distribute parallel for{own_grid}{schedule} reduction(+: sum, bins)"
                    ),
                    nest,
                )
            }
            _ => (
                format!("teams distribute parallel for{teams}{schedule} reduction(+: sum)"),
                self.loop_nest(&place),
            ),
        };
        // Scalars would otherwise be private to each thread of `target parallel`.
        let target = format!("#pragma omp target {directive}{data} defaultmap(tofrom: scalar)");
        format!("word sum = 5, *data = table;\n{shared}{target}{body}{ending}cells[TOTAL] = sum;\n")
    }

    /// The end of a loop directive's line, then its loops with more work inside them.
    fn loop_nest(&mut self, place: &Place) -> String {
        self.write_nest(place, Self::serial_block)
    }

    fn write_nest(
        &mut self,
        place: &Place,
        write_body: impl FnOnce(&mut Self, &Place) -> String,
    ) -> String {
        let (collapse, loops) = pick(&mut self.random, &[("", 1), ("", 1), (" collapse(2)", 2)]);
        let (mut text, mut inner) = (format!("{collapse}\n"), place.deeper());
        for _ in 0..loops {
            let trips = trip_count(&mut self.random, inner.budget);
            let index = self.name("i");
            text += &Loop::new(&mut self.random, &index, trips).header;
            inner.key = format!("mix({}, {index})", inner.key);
            inner.budget /= trips.max(1);
        }
        text + &write_body(self, &inner)
    }

    /// A `simd` loop over a row of the table, whose start and length differ between the times that it runs.
    fn write_simd_loop(&mut self, place: &Place) -> String {
        let [row, length, part, last, step, index] =
            ["row", "length", "part", "last", "step", "i"].map(|it| self.name(it));
        let (start, ragged, result) = (
            self.hash(&place.key),
            self.hash(&place.key),
            self.hash(&part),
        );
        let random = &mut self.random;
        let bound = pick(random, &[3, 20, 33, 70, 300]);
        let count = pick(
            random,
            &[&format!("{ragged} % {bound}"), &format!("{bound} + zero")],
        )
        .to_owned();
        let (operator, update) = pick(
            random,
            &[
                ("+", "P += T"),
                ("^", "P ^= T"),
                ("*", "P *= T | 1"),
                ("max", "P = T > P ? T : P"),
            ],
        );
        let update = update.replace('P', &part).replace('T', &last);
        let condition = maybe(random, &format!("if ({last} % 3) "));
        let guard = maybe(random, &format!("if ({start} % 5)\n"));
        let clause = pick(
            random,
            &["", "", " simdlen(4)", " safelen(8)", " if(simd: zero == 0)"],
        );
        let index_type = pick(
            random,
            &["short", "int", "unsigned", "long", "unsigned long"],
        );
        let stride = pick(random, &["1", "1", "2", "(1 + zero)", "9"]);
        format!(
            "word *{row} = data + {start} % 1000, {part} = 7, {last} = 0;\nint {length} = {count}, {step} = 2;\n{guard}\
             #pragma omp simd reduction({operator}: {part}) lastprivate({last}) linear({step}: 3){clause}\n\
             for ({index_type} {index} = 0; {index} < {length}; {index}++) {{\n\
             {last} = {row}[{index} * {stride}] + {step};\n{step} += 3;\n{condition}{update};\n}}\n\
             {} += mix({result} + {step}, {length} ? {last} : 0);\n",
            place.sum
        )
    }

    /// A line break, then a block that one thread runs.
    fn serial_block(&mut self, place: &Place) -> String {
        let key = self.name("key");
        let mut text = format!("\n{{\nword {key} = {};\n", self.hash(&place.key));
        let place = Place {
            key,
            ..place.clone()
        };
        for _ in 0..self.random.u8(1..=2) {
            let is_full = place.depth == 0 || self.constructs >= CONSTRUCTS;
            text += &if is_full || self.random.u8(..4) == 0 {
                self.plain_work(&place)
            } else {
                self.construct(&place)
            };
        }
        text + "}\n"
    }

    fn plain_work(&mut self, place: &Place) -> String {
        let (sum, value) = (&place.sum, self.hash(&place.key));
        match self.random.u8(..9) {
            8 => self.write_simd_loop(place),
            0 => format!("stay_generic();\n{sum} += {value};\n"),
            1 | 2 => format!("add(&cells[{value} % CELLS], {value} >> 20);\n"),
            3 if place.one_team && place.budget > BUDGET / 40 => {
                format!("#pragma omp critical\ncells[GUARDED] += {value} >> 20;\n")
            }
            _ => format!("{sum} += {value};\n"),
        }
    }

    /// A construct that one thread meets.
    fn construct(&mut self, place: &Place) -> String {
        self.constructs += 1;
        let (part, mut shared) = (self.name("part"), String::new());
        let (inner, key) = (place.adding_to(&part), &place.key);
        let condition = format!(" if({key} % 5 != 0)");
        let mut region = thread_count(&mut self.random, "num_threads");
        region += &maybe(&mut self.random, &condition);
        region += &format!(" reduction(+: {part})");
        let body = match self.random.u8(..10) {
            0 => format!("if ({key} % 3){}", self.serial_block(&inner.deeper())),
            1 => {
                let block = self.serial_block(&inner.deeper());
                format!("#pragma omp task shared({part}){block}#pragma omp taskwait\n")
            }
            2 => {
                let split = pick(&mut self.random, &["", " grainsize(3)", " num_tasks(5)"]);
                let nest = self.loop_nest(&inner);
                format!("#pragma omp taskloop{split} reduction(+: {part}){nest}")
            }
            3..6 => {
                let schedule = schedule(&mut self.random);
                let nest = self.loop_nest(&inner);
                format!("#pragma omp parallel for{region}{schedule}{nest}")
            }
            _ => {
                let block = self.team_block(&inner, &mut shared);
                format!("#pragma omp parallel{region}{block}")
            }
        };
        let (sum, result) = (&place.sum, self.hash(&part));
        format!("word {part} = 7;\n{shared}{body}{sum} += {result};\n")
    }

    /// A line break, then a block that a whole team runs. What it needs declared outside the
    /// region is added to `shared`.
    fn team_block(&mut self, place: &Place, shared: &mut String) -> String {
        let mut text = String::from("\n{\n");
        for _ in 0..self.random.u8(1..=3) {
            self.constructs += 1;
            text += &if self.random.bool() {
                self.worksharing(place)
            } else {
                self.exchange(place, shared)
            };
        }
        text + "}\n"
    }

    /// Work that the team divides, and whose results stay with the threads that did it.
    fn worksharing(&mut self, place: &Place) -> String {
        let nowait = maybe(&mut self.random, " nowait");
        let inner = place.deeper();
        match self.random.u8(..6) {
            0 => format!("#pragma omp single{nowait}{}", self.serial_block(&inner)),
            1 => format!("#pragma omp masked{}", self.serial_block(&inner)),
            2 => {
                let (first, second) = (self.serial_block(&inner), self.serial_block(&inner));
                format!("#pragma omp sections{nowait}\n{{{first}#pragma omp section{second}}}\n")
            }
            _ => {
                let schedule = schedule(&mut self.random);
                format!("#pragma omp for{schedule}{nowait}{}", self.loop_nest(place))
            }
        }
    }

    /// Work whose results pass from some threads of the team to others.
    fn exchange(&mut self, place: &Place, shared: &mut String) -> String {
        let (common, index) = (self.name("common"), self.name("i"));
        let trips = trip_count(&mut self.random, place.budget);
        let Loop { header, ordinal } = Loop::new(&mut self.random, &index, trips);
        let (sum, value) = (&place.sum, format!("mix({}, {index})", place.key));
        let share = format!("#pragma omp for{}", schedule(&mut self.random));
        let scalar = format!("word {common} = 3;\n");
        let collect = format!(
            "#pragma omp single nowait\n{sum} += {};\n",
            self.hash(&common)
        );
        let (declaration, text) = match self.random.u8(..5) {
            0 => {
                let nest = self.loop_nest(&place.adding_to(&common));
                let text = format!("{share} reduction(+: {common}){nest}{collect}");
                (scalar, text)
            }
            1 => (
                scalar,
                format!("{share} lastprivate({common})\n{header}\n{common} = {value};\n{collect}"),
            ),
            2 => (
                scalar,
                format!(
                    "{share} ordered\n{header} {{\n\
                     #pragma omp ordered\n{common} = mix({common}, {value});\n}}\n{collect}"
                ),
            ),
            3 => (
                String::new(),
                format!(
                    "word {common} = 0;\n\
                     #pragma omp single copyprivate({common})\n{common} = {};\n\
                     {share} nowait\n{header}\n{sum} += mix({common}, {index});\n",
                    self.hash(&place.key)
                ),
            ),
            _ => (
                format!("word {common}[{trips} + 1];\n"),
                format!(
                    "{share} nowait\n{header}\n{common}[{ordinal} + 1] = {value};\n\
                     #pragma omp barrier\n\
                     {share} nowait\n{header}\n\
                     {sum} += mix({common}[{trips} - {ordinal}], {index});\n"
                ),
            ),
        };
        *shared += &declaration;
        text
    }
}
