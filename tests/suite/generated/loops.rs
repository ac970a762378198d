//! Random loop headers and the clauses that share a loop out.

use fastrand::Rng;

/// Each index type, with its least and greatest value.
const INDEX_TYPES: [(&str, &str, &str); 5] = [
    ("short", "SHRT_MIN", "SHRT_MAX"),
    ("int", "INT_MIN", "INT_MAX"),
    ("unsigned", "0", "UINT_MAX"),
    ("long", "LONG_MIN", "LONG_MAX"),
    ("unsigned long", "0", "ULONG_MAX"),
];
const TRIP_COUNTS: [u32; 12] = [0, 1, 2, 3, 7, 31, 33, 64, 65, 100, 129, 300];
const THREAD_COUNTS: [u32; 11] = [1, 2, 5, 31, 32, 33, 63, 64, 70, 97, 160];
const CHUNKS: [u32; 7] = [1, 2, 3, 7, 40, 128, 1 << 30];

pub fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

/// The clause, or as often nothing.
pub fn maybe(random: &mut Rng, clause: &str) -> String {
    pick(random, &[clause, ""]).into()
}

/// The number as a constant, or hidden from the compiler behind the kernel's `zero` argument.
fn expression(random: &mut Rng, choices: &[u32]) -> String {
    let hidden = maybe(random, " + zero");
    format!("{}{hidden}", pick(random, choices))
}

pub fn trip_count(random: &mut Rng, most: u32) -> u32 {
    let affordable = TRIP_COUNTS.partition_point(|&trips| trips <= most.max(1));
    pick(random, &TRIP_COUNTS[..affordable])
}

pub fn thread_count(random: &mut Rng, clause: &str) -> String {
    let count = expression(random, &THREAD_COUNTS);
    let clause = format!(" {clause}({count})");
    pick(random, &[&clause, &clause, ""]).into()
}

pub fn team_count(random: &mut Rng) -> String {
    format!(" num_teams({})", expression(random, &[1, 2, 3, 7, 33]))
}

pub fn schedule(random: &mut Rng) -> String {
    let chunk = format!(", {}", expression(random, &CHUNKS));
    let chunk = maybe(random, &chunk);
    match random.u8(..8) {
        0 => String::new(),
        1 => pick(random, &[" schedule(auto)", " schedule(runtime)"]).into(),
        2..5 => format!(" schedule(static{chunk})"),
        _ => {
            let modifier = maybe(random, "monotonic: ");
            let kind = pick(random, &["dynamic", "guided"]);
            format!(" schedule({modifier}{kind}{chunk})")
        }
    }
}

pub fn dist_schedule(random: &mut Rng) -> String {
    let chunked = format!(" dist_schedule(static, {})", expression(random, &CHUNKS));
    pick(random, &["", "", " dist_schedule(static)", &chunked]).into()
}

pub struct Loop {
    /// `for (...)`.
    pub header: String,
    /// An expression that numbers the iterations from 0, though perhaps from the far end.
    pub ordinal: String,
}

impl Loop {
    /// Counts up or down by some step, at zero or at either end of some type.
    pub fn new(random: &mut Rng, index: &str, trips: u32) -> Self {
        let (kind, least, greatest) = pick(random, &INDEX_TYPES);
        let step = pick(random, &[1, 1, 3]);
        let span = trips * step;
        let low = pick(random, &["0", least, &format!("{greatest} - {span}")]).to_owned();
        let low = format!("({kind})({low}{})", maybe(random, " + zero"));
        let high = format!("({kind})({low} + {span})");
        if random.u8(..4) == 0 {
            Self {
                header: format!(
                    "for ({kind} {index} = {high}; {index} > {low}; {index} -= {step})"
                ),
                ordinal: format!("(({index} - {low}) / {step} - 1)"),
            }
        } else {
            Self {
                header: format!(
                    "for ({kind} {index} = {low}; {index} < {high}; {index} += {step})"
                ),
                ordinal: format!("(({index} - {low}) / {step})"),
            }
        }
    }
}
