//! The file format of a capture: a header, the calls, an index of requests, and their answers.

use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};
use flate2::write::GzEncoder;
use flate2::{Compression, Crc};
use rustc_hash::FxHashMap;

use super::channel::julia_version;
use super::reader::{FactSource, Loss};
use super::supertypes;
use super::syntax::{escape, unescape_text};
use crate::unix;

const MAGIC: &str = "rlyeh capture ";
const FORMAT: u32 = 1;
const LARGEST_PLAIN: usize = 64 << 10;

pub struct Capture {
    pub version: [u32; 3],
    pub calls: Vec<String>,
    pub facts: StoredFacts,
}

/// The answers as text, each parsed only when it is asked for.
pub struct StoredFacts {
    text: String,
    index: FxHashMap<Box<str>, Range<usize>>,
}

impl FactSource for StoredFacts {
    fn answer(&mut self, request: &str) -> Result<Option<String>, Loss> {
        Ok(self.index.get(request).map(|range| self.text[range.clone()].to_owned()))
    }

    fn line_of(&self, request: &str) -> Option<usize> {
        Some(1 + self.text[..self.index.get(request)?.start].matches('\n').count())
    }
}

impl StoredFacts {
    fn check_supertypes(&self) -> Result<(), String> {
        let named = self.index.iter().filter_map(|(request, answer)| {
            Some((request.strip_prefix("definition ")?, &self.text[answer.clone()]))
        });
        let mut definitions: Vec<_> = named.collect();
        definitions.sort_unstable();
        supertypes::check(&definitions).map_err(|(name, problem)| {
            let line = self.line_of(&format!("definition {name}")).unwrap_or_default();
            format!("{problem}, at line {line}")
        })
    }
}

pub fn damaged(problem: &str) -> String {
    format!("the capture is damaged: {problem}; make it again with `rlyeh capture`")
}

pub fn is_capture(text: &str) -> bool {
    text.starts_with(MAGIC)
}

impl Capture {
    pub fn parse(mut text: String) -> Result<Self> {
        // An editor or a checkout may have changed the line ends.
        if text.contains('\r') {
            text.retain(|letter| letter != '\r');
        }
        let header = text.lines().next().and_then(|line| line.strip_prefix(MAGIC));
        let Some(format) = header.and_then(|number| number.parse::<u32>().ok()) else {
            let what = if text.trim().is_empty() { "it is empty, so it" } else { "this" };
            bail!(
                "{what} is not a capture; make one with `rlyeh capture`, or give printed IR a name that does not end in .jlir"
            );
        };
        ensure!(
            format <= FORMAT,
            "the capture has format {format}, and this rlyeh reads up to format {FORMAT}; \
             update rlyeh, or make the capture again with this one"
        );
        let Some((checked, trailer)) = text.trim_end().rsplit_once("\nend ") else {
            bail!(damaged(&format!("it is cut short at line {}", text.lines().count())));
        };
        ensure!(trailer == checksum(checked), damaged("its checksum does not match"));
        let mut lines_read = 0;
        let (version, calls, index) = sections(checked, &mut lines_read)
            .ok_or_else(|| anyhow!(damaged(&format!("its index is wrong by line {lines_read}"))))?;
        let facts = StoredFacts { text, index };
        facts.check_supertypes().map_err(|problem| anyhow!(damaged(&problem)))?;
        Ok(Self { version, calls, facts })
    }
}

type Sections = ([u32; 3], Vec<String>, FxHashMap<Box<str>, Range<usize>>);

fn sections(text: &str, lines_read: &mut usize) -> Option<Sections> {
    let mut next_start = 0;
    let mut lines = text.split('\n').map(|line| {
        let range = next_start..next_start + line.len();
        next_start = range.end + 1;
        *lines_read += 1;
        range
    });
    let version = julia_version(&text[lines.nth(1)?])?;
    let mut section = |name: &str| {
        let count = text[lines.next()?].strip_prefix(name)?.parse().ok()?;
        let section: Vec<_> = lines.by_ref().take(count).collect();
        (section.len() == count).then_some(section)
    };
    let (calls, requests, answers) = (section("calls ")?, section("index ")?, section("answers ")?);
    let call = |line| Some(unescape_text(text.get(line)?).ok()?.into_owned());
    let calls = calls.into_iter().map(call).collect::<Option<_>>()?;
    let is_whole = requests.len() == answers.len() && lines.next().is_none();
    let index = requests.into_iter().map(|line| text[line].into()).zip(answers).collect();
    is_whole.then_some((version, calls, index))
}

fn checksum(text: &str) -> String {
    let mut crc = Crc::new();
    crc.update(text.as_bytes());
    format!("{:08x}", crc.sum())
}

pub fn text([major, minor, patch]: [u32; 3], calls: &[String], facts: &[(&str, &str)]) -> String {
    let mut text = format!("{MAGIC}{FORMAT}\njulia {major} {minor} {patch}\ncalls {}", calls.len());
    for call in calls {
        text.push('\n');
        escape(&mut text, call.as_bytes(), b"");
    }
    text += &format!("\nindex {}", facts.len());
    text.extend(facts.iter().flat_map(|(request, _)| ["\n", request]));
    text += &format!("\nanswers {}", facts.len());
    text.extend(facts.iter().flat_map(|(_, answer)| ["\n", answer]));
    let trailer = format!("\nend {}\n", checksum(&text));
    text + &trailer
}

/// Leaves either the whole capture at `path`, or whatever was there before.
pub fn write(path: &Path, text: &str) -> io::Result<()> {
    unix::replace(path, |file| {
        if text.len() <= LARGEST_PLAIN {
            return file.write_all(text.as_bytes());
        }
        let mut zipper = GzEncoder::new(file, Compression::best());
        zipper.write_all(text.as_bytes())?;
        zipper.finish().map(drop)
    })
}
