//! Where the facts come from, and the calls that an input offers.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::julia::{self, Abort};
use crate::read::Reader;

const TOUR_PROGRAM: &str = include_str!("../../samples/tour.jl");
const TOUR_CAPTURE: &[u8] = include_bytes!("../../samples/tour.jlir");

#[derive(Clone)]
pub enum Input {
    Tour,
    Capture(PathBuf),
    Live(julia::Options),
}

/// A call to explore.
#[derive(Clone, Debug)]
pub struct Entry {
    pub call: String,
    /// In the tour, what the sample shows and what to press.
    pub hint: Option<&'static str>,
}

impl Input {
    pub(super) fn open(&self, abort: &Abort) -> Result<Reader> {
        match self {
            Input::Tour => Reader::from_bytes(TOUR_CAPTURE).context("cannot open the tour"),
            Input::Capture(path) => Reader::open(path),
            Input::Live(options) => julia::start(options, abort),
        }
    }

    pub(super) fn hint(&self, call: &str) -> Option<&'static str> {
        let mut samples = TOUR_PROGRAM
            .lines()
            .filter_map(|line| line.strip_prefix("# tour: ")?.split_once(" ;; "));
        matches!(self, Input::Tour).then(|| Some(samples.find(|sample| sample.0 == call)?.1))?
    }
}
