//! Puts requests to a live Julia or a capture, and remembers the answers so that they can be saved.

use std::cell::{OnceCell, RefCell};
use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result, bail};
use rustc_hash::{FxHashMap, FxHashSet};

use super::capture::{self, Capture, StoredFacts, damaged};
use super::channel::text_request;
use super::memory;
use super::syntax::{Items, Parsed, escape, parse_line};
use super::text::{decode, load};
use crate::world::{Facts, Release};

/// The answer when Julia cannot give a fact.
const UNKNOWN: &str = "unknown";
/// The request and the answer that mark a capture as gathered by its own Julia's rules.
const OWN_RULES: [&str; 2] = ["rules", "own"];
const PROGRAM: [&str; 2] = ["program", "given"];

/// Why no more facts can be had, as a message for the user in two parts.
#[derive(Clone, PartialEq, Debug, thiserror::Error)]
#[error("{cause}{details}")]
pub struct Loss {
    pub cause: String,
    /// Advice and Julia's last output, each with the punctuation that joins it on.
    pub details: String,
}

impl<S: Into<String>> From<S> for Loss {
    fn from(cause: S) -> Self {
        Self { cause: cause.into(), details: String::new() }
    }
}

/// A live Julia.
pub trait FactSource {
    /// The line that answers a request, if the source has one. No request follows an error.
    fn answer(&mut self, request: &str) -> Result<Option<String>, Loss>;

    /// Says which requests will come, in case the source can work ahead.
    fn expect(&mut self, _requests: Vec<String>) {}
}

enum Source {
    Live(RefCell<Box<dyn FactSource>>),
    /// Its answers are read in place, and are copied only for saving.
    Stored(StoredFacts),
}

/// The facts of a program, read from text.
pub struct Reader {
    source: Source,
    pub(super) version: [u32; 3],
    /// A capture's calls; `None` for a live Julia.
    calls: Option<Vec<String>>,
    answers: RefCell<FxHashMap<Rc<str>, Rc<str>>>,
    /// The first answer of a live Julia that could not be read.
    misread: OnceCell<String>,
    failure: OnceCell<Loss>,
}

impl Reader {
    fn new(source: Source, version: [u32; 3], calls: Option<Vec<String>>) -> Self {
        let (answers, misread, failure) = Default::default();
        Self { source, version, calls, answers, misread, failure }
    }

    pub fn live(source: Box<dyn FactSource>, version: [u32; 3]) -> Self {
        Self::new(Source::Live(RefCell::new(source)), version, None)
    }

    pub fn open(path: &Path) -> Result<Self> {
        Self::from_text(load(path)?).with_context(|| format!("cannot read {}", path.display()))
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::from_text(decode(bytes)?)
    }

    pub fn from_text(text: String) -> Result<Self> {
        memory::prepare_for(text.len());
        let Capture { version, calls, facts } = Capture::parse(text)?;
        Ok(Self::new(Source::Stored(facts), version, Some(calls)))
    }

    pub fn is_live(&self) -> bool {
        self.calls.is_none()
    }

    pub fn calls(&self) -> &[String] {
        self.calls.as_deref().unwrap_or_default()
    }

    pub(super) fn has_own_rules(&self) -> bool {
        self.is_live() || self.answer(OWN_RULES[0]).is_some()
    }

    /// What the user should know, though the work can go on.
    pub fn warnings(&self) -> Vec<String> {
        let release = self.release();
        let untested = (!release.is_tested()).then(|| {
            format!(
                "Julia {release} is untested, so answers may differ from its own; \
                 rlyeh is tested with Julia {}",
                Release::tested_series()
            )
        });
        let (used, own) = (release.rules, Release::of(self.version).rules);
        let outdated = (used.series != own.series).then(|| {
            format!(
                "an earlier rlyeh made this capture, so it is read by the rules of Julia {used}; \
                 capture the call again for the answers of Julia {own}"
            )
        });
        untested.into_iter().chain(outdated).chain(self.misread.get().cloned()).collect()
    }

    /// Keeps the user's source lines, as far as they have been asked for, out of the capture.
    pub fn forget_source(&self) {
        let is_source = |request: &str| {
            matches!(
                request.split_once(' '),
                Some(("source" | "syntax" | "declarations" | "outline", _))
            )
        };
        self.copy_stored_answers();
        self.answers.borrow_mut().retain(|request, _| !is_source(request));
    }

    /// The route to the frame that was in view when the capture was saved.
    pub fn saved_route(&self) -> Option<String> {
        (!self.is_live()).then(|| self.ask("place", |items| items.string()))?
    }

    pub fn set_saved_route(&self, route: &str) {
        self.remember_text("place", route);
    }

    /// What a capture holds of a call's measurements, as JSON.
    pub fn profile(&self, call: &str) -> Option<String> {
        (!self.is_live()).then(|| self.ask(&text_request("measured", call), |it| it.string()))?
    }

    pub fn set_profile(&self, call: &str, profile: &str) {
        self.remember_text(&text_request("measured", call), profile);
    }

    /// Whether the facts are those of a program of the user's, and not only of packages.
    pub fn has_program(&self) -> bool {
        self.answers.borrow().contains_key(PROGRAM[0])
            || !self.is_live() && self.answer(PROGRAM[0]).is_some()
    }

    pub fn set_has_program(&self) {
        self.remember(PROGRAM[0], PROGRAM[1]);
    }

    /// What a capture holds of a file's comments to rlyeh and the lines of its methods, as JSON.
    pub fn outline(&self, file: &str) -> Option<String> {
        (!self.is_live()).then(|| self.ask(&text_request("outline", file), |it| it.string()))?
    }

    pub fn set_outline(&self, file: &str, outline: &str) {
        self.remember_text(&text_request("outline", file), outline);
    }

    /// The sets of layers under which a capture holds a call whole, if its budget ran out.
    pub fn whole_sets(&self, call: &str) -> Option<Vec<String>> {
        let request = (!self.is_live()).then(|| text_request("whole", call))?;
        self.ask(&request, |items| items.all(Items::string))
    }

    pub fn set_whole_sets(&self, call: &str, sets: impl Iterator<Item = String>) {
        let sets: Vec<_> = sets.map(|set| quoted(&set)).collect();
        self.remember(&text_request("whole", call), &sets.join(" "));
    }

    fn remember_text(&self, request: &str, text: &str) {
        self.remember(request, &quoted(text));
    }

    /// Writes a capture of everything asked so far, and of every type that it mentions.
    pub fn save(&self, calls: &[String], path: &Path) -> Result<()> {
        if self.has_own_rules() {
            self.remember(OWN_RULES[0], OWN_RULES[1]);
        }
        self.copy_stored_answers();
        self.fetch_mentioned_definitions();
        if let Some(failure) = self.failure.get() {
            bail!("{failure}");
        }
        let answers = self.answers.borrow();
        let mut facts: Vec<_> =
            answers.iter().map(|(request, answer)| (&**request, &**answer)).collect();
        // Most names print as they would if nothing were known of them.
        facts.retain(|&(request, answer)| !(request.starts_with("naming ") && answer == "usual"));
        facts.sort_unstable();
        capture::write(path, &capture::text(self.version, calls, &facts))
            .with_context(|| format!("cannot write {}", path.display()))
    }

    fn fetch_mentioned_definitions(&self) {
        self.answer("core");
        let answers = self.answers.borrow().clone();
        let mut unscanned: Vec<_> = answers.into_iter().flat_map(<[_; 2]>::from).collect();
        // Julia numbers objects as they are asked for, and a capture should not vary.
        unscanned.sort_unstable();
        let mut seen = FxHashSet::default();
        while let Some(line) = unscanned.pop() {
            for name in line.split([' ', '(', ')']).filter(|atom| is_type_name(atom)) {
                if !seen.contains(name) {
                    seen.insert(name.to_owned());
                    unscanned.extend(self.answer(&format!("definition {name}")));
                    unscanned.extend(self.answer(&format!("naming {name}")));
                    if name.contains('~') {
                        self.answer(&format!("worlds {name}"));
                    }
                }
            }
        }
    }

    fn answer(&self, request: &str) -> Option<Rc<str>> {
        if self.failure.get().is_some() {
            return None;
        }
        if let Some(known) = self.answers.borrow().get(request) {
            return Some(known.clone());
        }
        let answer = match &self.source {
            Source::Live(julia) => julia.borrow_mut().answer(request),
            Source::Stored(facts) => Ok(facts.answer(request).map(str::to_owned)),
        };
        let answer: Rc<str> = answer.map_err(|failure| self.failure.set(failure)).ok()??.into();
        self.answers.borrow_mut().insert(request.into(), answer.clone());
        Some(answer)
    }

    pub(super) fn ask<T>(
        &self,
        request: &str,
        read: impl FnOnce(&mut Items) -> Parsed<T>,
    ) -> Option<T> {
        let held;
        let answer = match &self.source {
            Source::Stored(facts) if self.is_in_place(request) => facts.answer(request)?,
            _ => {
                held = self.answer(request)?;
                &held
            }
        };
        let fact = parse_line(Some(answer).filter(|&it| it != UNKNOWN)?).and_then(|tokens| {
            let mut items = Items::new(&tokens);
            let fact = read(&mut items)?;
            items.end().map(|()| fact)
        });
        fact.map_err(|problem| self.reject(request, &problem.0)).ok()
    }

    fn is_in_place(&self, request: &str) -> bool {
        self.failure.get().is_none() && !self.answers.borrow().contains_key(request)
    }

    /// Adds to `answers` those that have been read in place.
    fn copy_stored_answers(&self) {
        let Source::Stored(facts) = &self.source else { return };
        for (request, answer) in facts.take_asked() {
            self.answers.borrow_mut().entry(request.into()).or_insert_with(|| answer.into());
        }
    }

    /// Asks anew each time, and keeps the answer out of captures.
    pub fn perform<T>(
        &self,
        request: &str,
        read: impl FnOnce(&mut Items) -> Parsed<T>,
    ) -> Option<T> {
        let outcome = self.ask(request, read);
        self.answers.borrow_mut().remove(request);
        outcome
    }

    pub fn expect(&self, requests: impl Iterator<Item = String>) {
        let is_new = |request: &String| !self.answers.borrow().contains_key(&**request);
        if let Source::Live(source) = &self.source {
            source.borrow_mut().expect(requests.filter(is_new).collect());
        }
    }

    /// Adds an answer of our own to the capture.
    fn remember(&self, request: &str, answer: &str) {
        self.answers.borrow_mut().insert(request.into(), answer.into());
    }

    /// A live Julia may give an answer that we cannot read, as when a generator builds odd code.
    /// It is then stored as unknown. So an unreadable answer in a capture can only be damage.
    fn reject(&self, request: &str, problem: &str) {
        let line =
            if let Source::Stored(facts) = &self.source { facts.line_of(request) } else { None };
        let place = line.map(|line| format!(" at line {line}")).unwrap_or_default();
        let problem = format!("the answer to `{request:.60}`{place} is unreadable ({problem})");
        if self.is_live() {
            self.answers.borrow_mut().insert(request.into(), UNKNOWN.into());
            let _ = self.misread.set(format!("{problem}, so it counts as unknown"));
        } else {
            let _ = self.failure.set(damaged(&problem).into());
        }
    }

    /// Fails the reader, since a fact that the engine must have is missing.
    pub(super) fn require(&self, request: &str) {
        self.failure.get_or_init(|| match self.is_live() {
            true => format!("Julia could not answer `{request:.60}`; please report this").into(),
            false => damaged(&format!("it has no answer to `{request:.60}`")).into(),
        });
    }

    pub fn loss(&self) -> Option<&Loss> {
        self.failure.get()
    }
}

fn quoted(text: &str) -> String {
    let mut atom = String::from('"');
    escape(&mut atom, text.as_bytes(), b"");
    atom
}

/// Every other atom starts with a sigil or a digit, or is a word without a dot.
fn is_type_name(atom: &str) -> bool {
    atom.starts_with(|first: char| first.is_ascii_alphabetic() || first == '\\')
        && atom.contains('.')
}
