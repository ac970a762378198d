//! What a program's leading comments say about building and judging it.

use std::{fs, path::Path};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use crate::Vendor;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Directives {
    /// `devicertl-flags: FLAGS`, split as a shell would.
    pub flags: Vec<String>,
    /// `devicertl-expect-output: TEXT`: each must occur in stdout or stderr.
    pub output: Vec<String>,
    /// `devicertl-expect-failure: TEXT`, with the vendor of `devicertl-expect-failure(VENDOR)`.
    failures: Vec<(Option<String>, String)>,
}

impl Directives {
    pub fn read(source: &Path) -> Result<Self> {
        let bytes =
            fs::read(source).with_context(|| format!("cannot read {}", source.display()))?;
        Self::parse(&String::from_utf8_lossy(&bytes))
            .with_context(|| format!("in {}", source.display()))
    }

    /// The texts that the program must fail with on `vendor`; none if it must succeed.
    pub fn failures(&self, vendor: Vendor) -> impl Iterator<Item = &str> {
        self.failures
            .iter()
            .filter(move |(only, _)| only.as_ref().is_none_or(|only| only == vendor.name()))
            .map(|(_, text)| text.as_str())
    }

    fn parse(source: &str) -> Result<Self> {
        let mut directives = Self::default();
        let comments = source
            .trim_start_matches('\u{feff}')
            .lines()
            .map(str::trim)
            .take_while(|line| line.is_empty() || line.starts_with(['/', '*', '!']));
        for comment in comments {
            let comment = comment.trim_start_matches(['/', '*', '!']).trim_start();
            let Some((name, text)) = comment
                .strip_prefix("devicertl-")
                .and_then(|directive| directive.split_once(':'))
            else {
                continue;
            };
            let text = text.trim_end_matches("*/").trim().to_owned();
            let only = |vendor: &Vendor| name == format!("expect-failure({})", vendor.name());
            match (name, Vendor::ALL.into_iter().find(only)) {
                ("flags", _) => directives.flags.extend(
                    shlex::split(&text).with_context(|| format!("unclosed quote in `{text}`"))?,
                ),
                ("expect-output", _) => directives.output.push(text),
                ("expect-failure", vendor) | (_, vendor @ Some(_)) => {
                    let vendor = vendor.map(|vendor| vendor.name().to_owned());
                    directives.failures.push((vendor, text));
                }
                _ => bail!("unknown directive `devicertl-{name}`"),
            }
        }
        Ok(directives)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_leading_comments_however_they_were_saved() {
        let source = "\u{feff}// About.\r\n/* devicertl-flags: -DA='b c' -g */\r\n\r\n\
            ! devicertl-expect-output: x: y\r\n// devicertl-expect-failure(amdgcn): stuck\r\n\
            int x;\r\n// devicertl-flags: -too-late\r\n";
        let directives = Directives::parse(source).unwrap();
        assert_eq!(directives.flags, ["-DA=b c", "-g"]);
        assert_eq!(directives.output, ["x: y"]);
        assert!(directives.failures(Vendor::Amdgcn).eq(["stuck"]));
        assert_eq!(directives.failures(Vendor::Nvptx).count(), 0);
    }

    #[test]
    fn refuses_a_misspelt_directive() {
        let error = Directives::parse("// devicertl-expect-failure(amd): x").unwrap_err();
        assert!(error.to_string().contains("expect-failure(amd)"));
    }
}
