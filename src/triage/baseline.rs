//! The findings that were there on some day, and are no longer news.
//!
//! An entry stands for one cause in one method. It has no line number, no number of a closure and
//! no path of this machine, so it outlasts the edits that change those. Each entry accounts for one
//! finding only, so a second equal finding is new.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::{Deserialize, Serialize};

use super::Silencing;
use crate::diagnostics::{CauseKey, Finding, Occurrence};
use crate::editing::files;

const VERSION: u32 = 1;
const MARK: &str = "\"rlyeh_baseline\"";

#[derive(Serialize, Deserialize)]
struct Header {
    rlyeh_baseline: u32,
    #[serde(default)]
    options: Vec<String>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub file: String,
    /// Empty outside a method, and where the file's text is not known.
    pub function: String,
    /// Those of the cause.
    pub kind: String,
    pub name: String,
    /// The first line of the method at which it shows.
    pub code: String,
    /// The call or the package whose check found it.
    pub under: String,
}

/// A cause, a file, and the first line of a method there.
type Unit = (CauseKey, String, Option<u32>);

#[derive(Default)]
pub struct Baseline {
    /// The options that were on when it was written.
    pub options: Vec<String>,
    /// Those that no finding has matched, or that have been recorded.
    entries: Vec<Entry>,
    /// Whether it holds each unit that has been met.
    met: BTreeMap<Unit, bool>,
}

/// The ways in which a finding can be an entry of the same cause, the surest first.
const LIKENESSES: [fn(&Entry, &Entry) -> bool; 3] = [
    |old, new| (&old.file, &old.function, &old.code) == (&new.file, &new.function, &new.code),
    // The line has been edited.
    |old, new| (&old.file, &old.function) == (&new.file, &new.function),
    // The method has been renamed, or moved to another file. Under another call, it is a copy.
    |old, new| {
        (&old.code, &old.under) == (&new.code, &new.under)
            && (old.file == new.file || old.function == new.function)
    },
];

impl Baseline {
    pub fn new(options: Vec<String>) -> Self {
        Self { options, ..Self::default() }
    }

    pub fn open(path: &Path) -> Result<Self> {
        let name = path.display();
        let text = files::read(path)?.with_context(|| {
            format!("there is no baseline {name}; make one with --write-baseline {name}")
        })?;
        Self::parse(&text).with_context(|| format!("cannot read the baseline {name}"))
    }

    pub(super) fn parse(text: &str) -> Result<Self> {
        let mut lines = (1..).zip(text.lines()).filter(|line| !line.1.trim().is_empty());
        let header = lines.next().filter(|_| text.contains(MARK));
        let header: Header = parse_line(header.context("--write-baseline did not write it")?)?;
        let version = header.rlyeh_baseline;
        ensure!(version == VERSION, "it has version {version}, and this rlyeh reads {VERSION}");
        let entries = lines.map(parse_line).collect::<Result<_>>()?;
        Ok(Self { entries, ..Self::new(header.options) })
    }

    /// Refuses, before the work is done, a path that cannot take a baseline or holds another file.
    pub fn may_replace(path: &Path) -> Result<()> {
        let (name, folder) = (path.display(), std::path::absolute(path)?.with_file_name(""));
        ensure!(folder.is_dir() && !path.is_dir(), "{name} is no file in a folder that exists");
        let old =
            if path.is_file() { files::read(path)?.unwrap_or_default() } else { String::new() };
        let is_baseline = old.lines().take(2).any(|line| line.contains(MARK));
        ensure!(
            is_baseline || old.trim().is_empty() || Self::parse(&old).is_ok(),
            "{name} is not a baseline, so it is left as it is; name another file"
        );
        Ok(())
    }

    /// One sorted line for each entry, so that a diff shows each and a merge keeps them apart.
    pub fn text(&self) -> Result<String> {
        let header = Header { rlyeh_baseline: VERSION, options: self.options.clone() };
        let mut entries: Vec<_> = self.entries.iter().collect();
        entries.sort();
        let mut text = serde_json::to_string(&header)? + "\n";
        for entry in entries {
            text += &(serde_json::to_string(entry)? + "\n");
        }
        Ok(text)
    }

    pub fn record(&mut self, under: &str, findings: &[Finding], sources: &Silencing) {
        for (unit, entry) in self.unmet(under, findings, sources) {
            self.met.insert(unit, true);
            self.entries.push(entry);
        }
    }

    /// Takes what it holds out of the findings, and tells how many of them that leaves empty.
    pub fn sift(&mut self, under: &str, findings: &mut Vec<Finding>, sources: &Silencing) -> usize {
        let mut unmatched = self.unmet(under, findings, sources);
        for is_like in LIKENESSES {
            unmatched.retain(|unit, new| {
                let is_it = |old: &Entry| {
                    (&old.kind, &old.name) == (&new.kind, &new.name) && is_like(old, new)
                };
                let old = self.entries.iter().position(is_it).map(|at| self.entries.remove(at));
                self.met.insert(unit.clone(), old.is_some());
                old.is_none()
            });
        }
        let count = findings.len();
        findings.retain_mut(|finding| {
            let key = finding.cause.key();
            finding.occurrences.retain(|it| !self.met[&unit(&key, it, sources)]);
            !finding.occurrences.is_empty()
        });
        count - findings.len()
    }

    /// How many causes it has met.
    pub fn cause_count(&self) -> usize {
        self.met.keys().map(|unit| &unit.0).collect::<BTreeSet<_>>().len()
    }

    pub fn into_unmatched(self) -> Vec<Entry> {
        self.entries
    }

    /// The entries that these findings would have, but for those of an earlier call.
    fn unmet(&self, under: &str, found: &[Finding], sources: &Silencing) -> BTreeMap<Unit, Entry> {
        let mut units = BTreeMap::new();
        for Finding { cause, occurrences } in found {
            let mut occurrences: Vec<_> = occurrences.iter().collect();
            occurrences.sort_by_key(|it| it.place.line);
            for occurrence @ Occurrence { place, .. } in occurrences {
                units.entry(unit(&cause.key(), occurrence, sources)).or_insert_with(|| Entry {
                    file: place.file.clone(),
                    function: sources.method_at(place).map_or("", |it| &it.function).to_owned(),
                    kind: cause.kind.to_owned(),
                    name: without_serials(&cause.name),
                    code: place.source.as_deref().unwrap_or_default().trim().to_owned(),
                    under: under.to_owned(),
                });
            }
        }
        units.retain(|unit, _| !self.met.contains_key(unit));
        units
    }
}

fn unit(cause: &CauseKey, Occurrence { place, .. }: &Occurrence, sources: &Silencing) -> Unit {
    (cause.clone(), place.file.clone(), sources.method_at(place).map(|it| *it.lines.start()))
}

fn parse_line<T: for<'a> Deserialize<'a>>((number, line): (usize, &str)) -> Result<T> {
    if line.starts_with("<<<<<<<") {
        bail!("line {number} starts a merge conflict; resolve it, or write the baseline again");
    }
    serde_json::from_str(line).map_err(|error| {
        let problem = error.to_string().replace("line 1 ", "");
        anyhow!("line {number} is not one whole JSON object of a baseline ({problem})")
    })
}

/// Puts `#` for each name that lowering made up, such as `#3#4` or `#f##0#f##1`. Their numbers
/// change with the code above them, and their form with Julia's version.
pub(super) fn without_serials(name: &str) -> String {
    let is_in_name = |it: char| it.is_alphanumeric() || "#_!".contains(it);
    let is_made_up = |word: &str| {
        word.split('#').skip(1).any(|part| part.starts_with(|it: char| it.is_ascii_digit()))
    };
    let part = |part: &str| match part.trim_end_matches(|it| !is_in_name(it)) {
        word if is_made_up(word) => format!("#{}", &part[word.len()..]),
        _ => part.to_owned(),
    };
    name.split_inclusive(|it| !is_in_name(it)).map(part).collect()
}
