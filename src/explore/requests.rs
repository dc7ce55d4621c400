//! The requests.

use std::path::PathBuf;

use anyhow::Result;

use super::session::Session;
use super::{
    Agreement, Ancestry, Audit, CallGraph, Callee, Caller, Claims, Editor, Explanation, Explorer,
    Goal, LayerComparison, Listings, Located, MethodEntry, Outcome, Page, Query, Question,
    Rendering, Request, Saved, Sharpening, Site, Text,
};
use crate::diagnostics::Scope;

pub trait Inquiry: Send + 'static {
    type Answer: Send + 'static;
    const MAY_LOAD_FILES: bool = false;
    fn answer(self, explorer: &mut Explorer) -> Result<Self::Answer>;
}

impl<I: Inquiry> Request for I {
    type Answer = I::Answer;
    const MAY_LOAD_FILES: bool = I::MAY_LOAD_FILES;

    fn run(self, session: &mut Session) -> Outcome<I::Answer> {
        session.ask(|explorer| self.answer(explorer))
    }
}

/// A request, whose answer comes with the warnings that have not been handed out yet.
#[derive(Debug)]
pub struct WithWarnings<I>(pub I);

impl<I: Inquiry> Inquiry for WithWarnings<I> {
    type Answer = (I::Answer, Vec<String>);
    const MAY_LOAD_FILES: bool = I::MAY_LOAD_FILES;

    fn answer(self, explorer: &mut Explorer) -> Result<Self::Answer> {
        Ok((self.0.answer(explorer)?, explorer.new_warnings()))
    }
}

#[derive(Debug)]
pub struct ShowPage(pub Query);

impl Inquiry for ShowPage {
    type Answer = Page;
    const MAY_LOAD_FILES: bool = true;

    fn answer(self, explorer: &mut Explorer) -> Result<Self::Answer> {
        explorer.page(&self.0)
    }
}

#[derive(Debug)]
pub struct Enter(pub Query);

impl Inquiry for Enter {
    type Answer = Page;
    const MAY_LOAD_FILES: bool = true;

    fn answer(self, explorer: &mut Explorer) -> Result<Self::Answer> {
        explorer.enter(&self.0)
    }
}

#[derive(Debug)]
pub struct Follow(pub Goal);

impl Inquiry for Follow {
    type Answer = Page;
    const MAY_LOAD_FILES: bool = true;

    fn answer(self, explorer: &mut Explorer) -> Result<Self::Answer> {
        explorer.follow(&self.0)
    }
}

#[derive(Debug)]
pub struct ListDescents(pub Query, pub Site);

impl Inquiry for ListDescents {
    type Answer = Vec<Callee>;

    fn answer(self, explorer: &mut Explorer) -> Result<Self::Answer> {
        explorer.descents(&self.0, self.1)
    }
}

#[derive(Debug)]
pub struct Explain(pub Query, pub usize);

impl Inquiry for Explain {
    type Answer = Explanation;

    fn answer(self, explorer: &mut Explorer) -> Result<Self::Answer> {
        explorer.explain(&self.0, Question::Why(self.1))
    }
}

#[derive(Debug)]
pub struct TryLayers(pub Query, pub usize);

impl Inquiry for TryLayers {
    type Answer = Vec<Sharpening>;

    fn answer(self, explorer: &mut Explorer) -> Result<Self::Answer> {
        match explorer.explain(&self.0, Question::WhichLayers(self.1))? {
            Explanation::Layers(found) => Ok(found),
            _ => unreachable!(),
        }
    }
}

#[derive(Debug)]
pub struct ListFindings(pub Query, pub Scope);

impl Inquiry for ListFindings {
    type Answer = Vec<Located>;

    fn answer(self, explorer: &mut Explorer) -> Result<Self::Answer> {
        if explorer.paste.is_none() {
            return explorer.findings(&self.0.call, self.0.layers, self.1);
        }
        match explorer.explain(&self.0, Question::Findings)? {
            Explanation::Findings(found) => Ok(found),
            _ => unreachable!(),
        }
    }
}

#[derive(Debug)]
pub struct CompareLayers(pub Query);

impl Inquiry for CompareLayers {
    type Answer = LayerComparison;

    fn answer(self, explorer: &mut Explorer) -> Result<Self::Answer> {
        explorer.survey(&self.0)
    }
}

#[derive(Debug)]
pub struct CompareWithJulia(pub Result<Claims, &'static str>);

impl Inquiry for CompareWithJulia {
    type Answer = Agreement;

    fn answer(self, explorer: &mut Explorer) -> Result<Self::Answer> {
        explorer.agreement(&self.0)
    }
}

#[derive(Debug)]
pub struct FetchListings(pub Result<Claims, &'static str>);

impl Inquiry for FetchListings {
    type Answer = Result<Listings, &'static str>;

    fn answer(self, explorer: &mut Explorer) -> Result<Self::Answer> {
        explorer.listings(&self.0)
    }
}

#[derive(Debug)]
pub struct RunAudit(pub Query);

impl Inquiry for RunAudit {
    type Answer = Option<Audit>;

    fn answer(self, explorer: &mut Explorer) -> Result<Self::Answer> {
        explorer.audit(&self.0)
    }
}

#[derive(Debug)]
pub struct ShowText(pub Query, pub Rendering);

impl Inquiry for ShowText {
    type Answer = Text;

    fn answer(self, explorer: &mut Explorer) -> Result<Self::Answer> {
        explorer.text(&self.0, self.1)
    }
}

#[derive(Debug)]
pub struct BuildGraph(pub Query);

impl Inquiry for BuildGraph {
    type Answer = CallGraph;

    fn answer(self, explorer: &mut Explorer) -> Result<Self::Answer> {
        explorer.graph(&self.0)
    }
}

#[derive(Debug)]
pub struct ListCallers(pub Query, pub Ancestry);

impl Inquiry for ListCallers {
    type Answer = Vec<Caller>;

    fn answer(self, explorer: &mut Explorer) -> Result<Self::Answer> {
        explorer.callers(&self.0, self.1)
    }
}

#[derive(Debug)]
pub struct ListMethods;

impl Inquiry for ListMethods {
    type Answer = Vec<MethodEntry>;
    const MAY_LOAD_FILES: bool = true;

    fn answer(self, explorer: &mut Explorer) -> Result<Self::Answer> {
        explorer.offers()
    }
}

#[derive(Debug)]
pub struct EditFile {
    pub query: Query,
    pub file: String,
    pub line: u32,
}

impl Inquiry for EditFile {
    type Answer = Editor;

    fn answer(self, explorer: &mut Explorer) -> Result<Self::Answer> {
        explorer.editor(&self.query, &self.file, self.line)
    }
}

#[derive(Debug)]
pub struct SaveCapture {
    pub query: Query,
    pub path: PathBuf,
    pub overwrite: bool,
}

impl Inquiry for SaveCapture {
    type Answer = Saved;

    fn answer(self, explorer: &mut Explorer) -> Result<Self::Answer> {
        explorer.save_view(&self.query, self.path, self.overwrite)
    }
}
