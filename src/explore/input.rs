//! Where the facts come from, and the calls that an input holds.

use std::borrow::Cow;
use std::io;
use std::path::PathBuf;
use std::sync::OnceLock;

use anyhow::{Context, Result};

use crate::julia::{self, Abort};
use crate::paste::Paste;
use crate::read::{self, Reader};

const TOUR_PROGRAM: &str = include_str!("../../samples/tour.jl");
const TOUR_CAPTURE: &[u8] = include_bytes!("../../samples/tour.jlir");

#[derive(Clone)]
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

    pub(super) fn hint(&self, call: &str) -> Option<TourHint> {
        let mut samples = TOUR_PROGRAM
            .lines()
            .filter_map(|line| line.strip_prefix("# tour: ")?.split_once(" ;; "));
        let (_, hint) = samples.find(|sample| matches!(self, Input::Tour) && sample.0 == call)?;
        hint.split_once(": ").map(|(topic, advice)| TourHint { topic, advice })
    }
}

fn open_text(name: &str, text: Cow<str>) -> Result<Contents> {
    let opened = match read::is_capture(&text) {
        true => Reader::from_text(text.into_owned()).map(Contents::Facts),
        false => Paste::read(name, &text).map(Contents::Paste),
    };
    opened.with_context(|| format!("cannot read {name}"))
}
