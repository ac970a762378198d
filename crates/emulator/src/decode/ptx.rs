//! Inline assembly: the few PTX instructions that NVIDIA's math library and runtimes contain.

use super::llvm::{FloatPredicate, Value};
use super::nvvm::Modifiers;
use super::{Decoder, Result, Unsupported};
use crate::code::{Op, Reg};
use crate::lanewise::float::Format;
use crate::lanewise::{self, Lanewise};
use rustc_hash::FxHashMap;

/// The register that each operand and local name of a piece of assembly now stands for.
type Names = FxHashMap<String, Reg>;

/// The name under which the carry flag is kept.
const CARRY: &str = "%carry";

impl Decoder<'_> {
    pub(super) fn inline_assembly(&mut self, call: Value, text: &str) -> Result<Vec<Reg>> {
        // These tell the linker about a symbol, and make no instruction.
        if text
            .lines()
            .all(|line| line.starts_with(".globl ") || line.starts_with(".protected "))
            && !text.is_empty()
        {
            return Ok(Vec::new());
        }
        let outputs = self.leaves(call.ty())?.len();
        let mut names = Names::default();
        for (index, argument) in (outputs..).zip(call.arguments()) {
            names.insert(format!("${index}"), self.scalar(argument)?);
        }
        let separates =
            |character: char| character.is_whitespace() || matches!(character, ',' | '{' | '}');
        let mut is_empty = true;
        for statement in text.split(';') {
            let words: Vec<&str> = statement
                .split(separates)
                .filter(|word| !word.is_empty())
                .collect();
            if let [instruction, operands @ ..] = &words[..] {
                is_empty = false;
                self.ptx_statement(instruction, operands, &mut names)?;
            }
        }
        // Empty assembly hides a value from the optimiser: its outputs are tied to its inputs.
        let first = if is_empty { outputs } else { 0 };
        (first..first + outputs)
            .map(|index| names.get(&format!("${index}")).copied().ok_or(Unsupported))
            .collect()
    }

    fn ptx_operand(&mut self, operand: &str, names: &Names) -> Result<Reg> {
        match (names.get(operand), operand.strip_prefix('%')) {
            (Some(&register), _) => Ok(register),
            (None, Some(special)) => {
                self.special_register(&special.replace("lanemask_", "lanemask."))
            }
            (None, None) => Ok(self.constant(operand.parse().map_err(|_| Unsupported)?)),
        }
    }

    fn ptx_statement(
        &mut self,
        instruction: &str,
        operands: &[&str],
        names: &mut Names,
    ) -> Result<()> {
        match (instruction, operands) {
            (".reg", _) => {}
            ("exit", []) => self.emit(Op::Exit),
            ("nanosleep.u32", [_]) => self.emit(Op::Sleep),
            // Unpacking gives local names their values; packing gives an output its value.
            ("mov.b64", [low, high, whole]) if !low.starts_with('$') => {
                let whole = self.ptx_operand(whole, names)?;
                for (name, from) in [(low, 0), (high, 32)] {
                    names.insert(
                        name.to_string(),
                        self.map(lanewise::insert_bits(from, 32, 0), &[Reg::ZERO, whole]),
                    );
                }
            }
            (_, [result, sources @ ..]) => {
                let sources = sources
                    .iter()
                    .map(|source| self.ptx_operand(source, names))
                    .collect::<Result<Vec<_>>>()?;
                let value = self.ptx_value(instruction, &sources, names)?;
                names.insert(result.to_string(), value);
            }
            _ => return Err(Unsupported),
        }
        Ok(())
    }

    fn ptx_value(&mut self, instruction: &str, sources: &[Reg], names: &mut Names) -> Result<Reg> {
        let (operation, suffixes) = instruction.split_once('.').ok_or(Unsupported)?;
        match (operation, suffixes, sources) {
            ("mov", _, &[value]) => Ok(value),
            ("mov", "b64", [_, _]) => Ok(self.map(lanewise::insert_bits(0, 32, 32), sources)),
            ("selp", _, &[yes, no, condition]) => {
                Ok(self.map(lanewise::select(), &[condition, yes, no]))
            }
            ("setp", "equ.f64", &[a, b]) => {
                let predicate = self.constant(FloatPredicate::LLVMRealUEQ as u64);
                self.float("fcmp", Format::Double, &[a, b, predicate])
            }
            ("bfind", "shiftamt.u32", [_]) => {
                let shift = |value: u64, _, _, _| {
                    if value == 0 {
                        0xffff_ffff
                    } else {
                        (value as u32).leading_zeros().into()
                    }
                };
                Ok(self.map(Lanewise::scalar(shift), sources))
            }
            _ if suffixes.ends_with("u32") => {
                self.ptx_carrying(operation, suffixes, sources, names)
            }
            _ if suffixes.ends_with("f32") => self.ptx_float(
                operation,
                Modifiers::parse(suffixes)?,
                Format::Single,
                sources,
            ),
            _ if suffixes.ends_with("f64") => self.ptx_float(
                operation,
                Modifiers::parse(suffixes)?,
                Format::Double,
                sources,
            ),
            _ => Err(Unsupported),
        }
    }

    /// The 32-bit arithmetic from which wider arithmetic is built, with its carry flag.
    fn ptx_carrying(
        &mut self,
        operation: &str,
        suffixes: &str,
        sources: &[Reg],
        names: &mut Names,
    ) -> Result<Reg> {
        let (plain, carry_in) = match operation.strip_suffix('c') {
            Some(plain) => (plain, *names.get(CARRY).ok_or(Unsupported)?),
            None => (operation, Reg::ZERO),
        };
        let terms = match (plain, sources) {
            ("add" | "sub", &[a, b]) => [a, b],
            ("mul" | "mad", [a, b, addend @ ..]) => {
                let product = self.word("mul", 64, &[*a, *b])?;
                let half =
                    lanewise::insert_bits(if suffixes.starts_with("hi") { 32 } else { 0 }, 32, 0);
                [
                    self.map(half, &[Reg::ZERO, product]),
                    addend.first().copied().unwrap_or(Reg::ZERO),
                ]
            }
            _ => return Err(Unsupported),
        };
        let combine = if plain == "sub" { "sub" } else { "add" };
        let total = self.word(combine, 64, &terms)?;
        let total = self.word(combine, 64, &[total, carry_in])?;
        if suffixes.contains("cc") {
            names.insert(
                CARRY.to_owned(),
                self.map(lanewise::insert_bits(32, 1, 0), &[Reg::ZERO, total]),
            );
        }
        Ok(self.resize(&[total], 64, 32)[0])
    }
}
