//! Frames that the user has marked, in a file that outlasts the run.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use super::{Document, files};
use crate::explore::{Goal, Input, Page, Route, Site, Stage};
use crate::lattice::Layers;
use crate::view;

const VERSION: u32 = 1;
const WIDEST_TRAIL: usize = 50;

pub struct Bookmarks {
    /// `None` when they last only for this run.
    pub file: Option<PathBuf>,
    /// Names the input in view.
    input: String,
    /// Those of this input, as they were last read or written.
    pub own: Vec<Bookmark>,
}

#[derive(Serialize, Deserialize)]
struct Stored<Bookmarks> {
    version: u32,
    bookmarks: Bookmarks,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Bookmark {
    input: String,
    /// The calls that lead to the frame, and where it was defined.
    pub trail: String,
    pub place: String,
    pub route: Route,
    layers: String,
    pub stage: String,
    /// The cursor's index in the listing, and that of the lowered statement behind it.
    statement: usize,
    origin: usize,
}

impl Bookmark {
    /// `layers` stand in for stored ones that this rlyeh does not know.
    pub fn target(&self, layers: Layers) -> (Goal, Site) {
        let layers = self.layers.parse().unwrap_or(layers);
        let stage = Stage::from_str(&self.stage, false).unwrap_or(Stage::Typed);
        let site = Site { stage, index: self.statement, origin: self.origin };
        (Goal { route: self.route.clone(), layers, stage }, site)
    }
}

impl Bookmarks {
    /// A file that cannot be read is reported when a key needs it.
    pub fn open(file: Option<PathBuf>, input: &Input) -> Self {
        let path = |path: &Path| path.canonicalize().unwrap_or(path.into()).display().to_string();
        let name = match input {
            Input::Tour => Some("tour".to_owned()),
            Input::Capture(file) | Input::Paste(file) => Some(path(file)),
            Input::Piped(_) => None,
            Input::Repl(_) => Some("julia".to_owned()),
            Input::Live(options) => Some(match (&options.program, &options.package) {
                (Some(program), _) => path(program),
                (None, Some(package)) => format!("package {}", package.name),
                (None, None) => "julia".to_owned(),
            }),
        };
        let file = file.filter(|_| name.is_some());
        let empty = Self { file, input: name.unwrap_or_default(), own: Vec::new() };
        Self { own: empty.read().unwrap_or_default().0, ..empty }
    }

    pub fn has(&self, page: &Page) -> bool {
        self.own.iter().any(|bookmark| bookmark.route == page.route)
    }

    /// The bookmarks of this input and those of all others. Another run may have changed the file.
    pub fn read(&self) -> Result<(Vec<Bookmark>, Vec<Bookmark>)> {
        let Some(file) = &self.file else { return Ok((self.own.clone(), Vec::new())) };
        let text = files::read(file)?.filter(|text| !text.trim().is_empty());
        let all = text.as_deref().map_or(Ok(Vec::new()), parse);
        let all =
            all.with_context(|| format!("cannot read the bookmarks in {}", file.display()))?;
        Ok(all.into_iter().partition(|one| one.input == self.input))
    }

    /// Gives a frame this bookmark, or none. Returns the bookmarks that this input then has.
    pub fn write(&self, route: &Route, bookmark: Option<Bookmark>) -> Result<Vec<Bookmark>> {
        let _lock = self.file.as_deref().map(files::lock).transpose()?;
        let (mut own, others) = self.read()?;
        own.retain(|old| old.route != *route);
        own.extend(bookmark);
        if let Some(file) = &self.file {
            let stored = Stored { version: VERSION, bookmarks: [others, own.clone()].concat() };
            files::replace(file, &(serde_json::to_string_pretty(&stored)? + "\n"))?;
        }
        Ok(own)
    }

    pub fn at_cursor(&self, doc: &Document) -> Bookmark {
        let (page, site) = (&doc.page, doc.site());
        let stage = match page.stage() {
            _ if page.form.is_some() => Stage::Typed,
            Stage::Diff(_) => Stage::Optimized,
            stage => stage,
        };
        Bookmark {
            input: self.input.clone(),
            trail: view::trail(page, WIDEST_TRAIL).to_string(),
            place: view::place(&page.summary.file, doc.line()),
            route: page.route.clone(),
            layers: page.query.layers.to_string(),
            stage: stage.name().to_owned(),
            statement: site.index,
            origin: site.origin,
        }
    }
}

fn parse(text: &str) -> Result<Vec<Bookmark>> {
    let Stored::<Option<serde::de::IgnoredAny>> { version, .. } = serde_json::from_str(text)?;
    ensure!(version == VERSION, "they are of version {version}, and this rlyeh knows {VERSION}");
    Ok(serde_json::from_str::<Stored<_>>(text)?.bookmarks)
}
