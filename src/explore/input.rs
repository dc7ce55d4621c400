//! Where the facts come from, and the calls that an input holds.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result};

use crate::julia::{self, Abort};
use crate::paste::Paste;
use crate::read::{self, Reader};

/// As in Linux.
const LONGEST_SHEBANG: u64 = 256;
const TOUR_PROGRAM: &str = include_str!("../../samples/tour.jl");
const TOUR_CAPTURE: &[u8] = include_bytes!("../../samples/tour.jlir");

#[derive(Clone)]
#[allow(clippy::large_enum_variant, reason = "a run has only one")]
pub enum Input {
    Tour,
    Capture(PathBuf),
    /// A file of printed IR, or a capture under another name.
    Paste(PathBuf),
    /// What came on standard input, which may be either too.
    Piped(&'static str),
    Live(julia::Options),
    /// The Julia that started us.
    Repl(julia::Repl),
}

pub(super) enum Contents {
    Facts(Reader),
    Paste(Paste),
}

/// A call to explore.
#[derive(Clone, Debug)]
pub struct Entry {
    pub call: String,
    /// Only a sample of the tour has one.
    pub hint: Option<TourHint>,
}

/// What a sample shows, and what to press.
#[derive(Clone, Copy, Debug)]
pub struct TourHint {
    pub topic: &'static str,
    pub advice: &'static str,
}

impl Input {
    /// Standard input can be read only once, so its text is kept.
    pub fn piped() -> Result<Self> {
        static TEXT: OnceLock<String> = OnceLock::new();
        let text = match TEXT.get() {
            Some(text) => text,
            None => {
                let text = read::decode(io::stdin()).context("cannot read standard input")?;
                TEXT.get_or_init(|| text)
            }
        };
        Ok(Input::Piped(text))
    }

    pub(super) fn open(&self, abort: &Abort) -> Result<Contents> {
        let reader = match self {
            Input::Tour => Reader::from_bytes(TOUR_CAPTURE).context("cannot open the tour"),
            Input::Capture(path) => Reader::open(path),
            Input::Paste(path) => {
                return open_text(&path.display().to_string(), read::load(path)?.into());
            }
            Input::Piped(text) => return open_text("standard input", Cow::from(*text)),
            Input::Live(options) => julia::start(options, abort),
            Input::Repl(repl) => Ok(repl.reader()),
        };
        reader.map(Contents::Facts)
    }

    pub fn package(&self) -> Option<&str> {
        let Input::Live(options) = self else { return None };
        Some(&options.package.as_ref()?.name)
    }

    /// The module that is checked whole when no call is named, which is the package's or else the
    /// program's, and its name for the user.
    pub fn whole(&self) -> Option<(&str, String)> {
        let Input::Live(options) = self else { return None };
        let program =
            || Some(("Main", options.program.as_ref()?.file_name()?.display().to_string()));
        self.package().map(|name| (name, name.to_owned())).or_else(program)
    }

    pub fn has_workload(&self) -> bool {
        matches!(self, Input::Live(options) if options.workload.is_some())
    }

    pub(super) fn hint(&self, call: &str) -> Option<TourHint> {
        let mut samples = TOUR_PROGRAM
            .lines()
            .filter_map(|line| line.strip_prefix("# tour: ")?.split_once(" ;; "));
        let (_, hint) = samples.find(|sample| matches!(self, Input::Tour) && sample.0 == call)?;
        hint.split_once(": ").map(|(topic, advice)| TourHint { topic, advice })
    }
}

/// Whether a file with no extension is a program. Running it needs a sign that it is one: a `#!`
/// line that names Julia, or a call to analyse in a text that is neither a capture nor printed IR.
pub fn is_script(path: &Path, has_calls: bool) -> bool {
    // A pipe can be read only once.
    if path.extension().is_some() || !path.is_file() {
        return false;
    }
    let start = File::open(path).ok().and_then(|it| read::decode(it.take(LONGEST_SHEBANG)).ok());
    let names_julia = |line: &str| line.starts_with("#!") && line.contains("julia");
    let is_source = |text: String| {
        !read::is_capture(&text) && !text.contains('\0') && Paste::read("", &text).is_err()
    };
    start.is_some_and(|start| {
        start.lines().take(1).any(names_julia) || has_calls && read::load(path).is_ok_and(is_source)
    })
}

fn open_text(name: &str, text: Cow<str>) -> Result<Contents> {
    let opened = match read::is_capture(&text) {
        true => Reader::from_text(text.into_owned()).map(Contents::Facts),
        false => Paste::read(name, &text).map(Contents::Paste),
    };
    opened.with_context(|| format!("cannot read {name}"))
}
