//! The file format of a capture: a header, the calls, an index of requests, and their answers.

use std::cell::Cell;
use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};
use flate2::write::GzEncoder;
use flate2::{Compression, Crc};
use memchr::{memchr, memchr_iter};
use rustc_hash::FxHashMap;

use super::channel::julia_version;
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
    index: Index,
}

/// For each request, where its answer is and whether it has been asked for.
type Index = FxHashMap<Box<str>, (Range<usize>, Cell<bool>)>;

impl StoredFacts {
    pub fn answer(&self, request: &str) -> Option<&str> {
        let (answer, is_asked) = self.index.get(request)?;
        is_asked.set(true);
        Some(&self.text[answer.clone()])
    }

    /// The requests that have been asked since this was last called, with their answers.
    pub fn take_asked(&self) -> impl Iterator<Item = (&str, &str)> {
        let asked = self.index.iter().filter(|(_, (_, is_asked))| is_asked.take());
        asked.map(|(request, (answer, _))| (&**request, &self.text[answer.clone()]))
    }

    /// The line of the file that holds the answer to a request.
    pub fn line_of(&self, request: &str) -> Option<usize> {
        Some(1 + self.text[..self.index.get(request)?.0.start].matches('\n').count())
    }

    fn check_supertypes(&self) -> Result<(), String> {
        let named = self.index.iter().filter_map(|(request, (answer, _))| {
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
        if memchr(b'\r', text.as_bytes()).is_some() {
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

type Sections = ([u32; 3], Vec<String>, Index);

fn sections(text: &str, lines_read: &mut usize) -> Option<Sections> {
    let mut next_start = 0;
    let mut lines = memchr_iter(b'\n', text.as_bytes()).chain([text.len()]).map(|end| {
        let range = next_start..end;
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
    let answers = answers.into_iter().map(|answer| (answer, Cell::new(false)));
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
