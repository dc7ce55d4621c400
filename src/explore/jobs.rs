//! What the screen may ask of the engine's thread, and what comes back.

use std::path::PathBuf;
use std::sync::atomic::Ordering;

use anyhow::{Context, Result, anyhow, bail};

use super::{
    Agreement, Ancestry, Audit, CallGraph, Callee, Caller, Claims, Editor, Entry, Explanation,
    Explorer, Goal, Input, Listings, Offer, Page, Query, Question, Rendering, Site, Survey, Text,
};

#[derive(Debug)]
pub enum Job {
    Page(Query),
    /// A page, past any wrappers.
    Enter(Query),
    Follow(Goal),
    /// The ways down from a statement that has no callees.
    Descents(Query, Site),
    Explain(Query, Question),
    Survey(Query),
    Compare(Result<Claims, &'static str>),
    /// Julia's own listings.
    Listings(Result<Claims, &'static str>),
    Audit(Query),
    Text(Query, Rendering),
    Graph(Query),
    Callers(Query, Ancestry),
    Methods,
    Edit {
        query: Query,
        file: String,
        line: u32,
    },
    Save {
        query: Query,
        path: PathBuf,
        overwrite: bool,
    },
    /// Reads the input again. If that succeeds, every earlier `Query` is void.
    Reload(Option<Goal>),
}

#[derive(Debug)]
pub enum Answer {
    /// Empty for a program that was given no call.
    Opened(Vec<Entry>),
    /// With the warnings that have come up since the last page.
    Page(Box<Page>, Vec<String>),
    Descents(Vec<Callee>),
    Compared(Agreement),
    /// Or why there are none.
    Listings(Result<Listings, &'static str>),
    /// `None` for a Julia that needs no audit.
    Audited(Option<Audit>),
    /// Julia was lost in its own inference. A reload starts one that is not asked for that.
    Lapsed,
    Explained(Explanation),
    Surveyed(Survey),
    Text(Text),
    Graph(CallGraph),
    Callers(Vec<Caller>),
    Methods(Vec<Offer>),
    Editor(Editor),
    Saved(PathBuf),
    /// Nothing was saved, since the file is there already.
    Exists(PathBuf),
    Reloaded {
        page: Option<Box<Page>>,
        warnings: Vec<String>,
    },
    /// The input cannot give it. The text says how to get it.
    Unavailable(String),
}

/// The error that becomes `Answer::Unavailable`.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Unavailable(pub String);

impl Explorer {
    /// `reopen` gives a new explorer of the same input.
    pub(super) fn answer<'a>(
        &mut self,
        job: Job,
        reopen: impl FnOnce() -> Result<&'a mut Explorer>,
    ) -> Result<Answer> {
        let may_restart = matches!(self.input, Input::Live(_)) && !matches!(job, Job::Reload(_));
        let outcome = match job {
            Job::Page(query) => self.page(&query).map(|page| self.with_warnings(page)),
            Job::Enter(query) => self.enter(&query).map(|page| self.with_warnings(page)),
            Job::Follow(goal) => self.follow(&goal).map(|page| self.with_warnings(page)),
            Job::Descents(query, site) => self.descents(&query, site).map(Answer::Descents),
            Job::Explain(query, question) => self.explain(&query, question).map(Answer::Explained),
            Job::Survey(query) => self.survey(&query).map(Answer::Surveyed),
            Job::Compare(claims) => self.agreement(&claims).map(Answer::Compared),
            Job::Listings(claims) => self.listings(&claims).map(Answer::Listings),
            Job::Audit(query) => self.audit(&query).map(Answer::Audited),
            Job::Text(query, rendering) => self.text(&query, rendering).map(Answer::Text),
            Job::Graph(query) => self.graph(&query).map(Answer::Graph),
            Job::Callers(query, ancestry) => self.callers(&query, ancestry).map(Answer::Callers),
            Job::Methods => self.offers().map(Answer::Methods),
            Job::Edit { query, file, line } => self.editor(&query, &file, line).map(Answer::Editor),
            Job::Save { query, path, overwrite } => self.save_view(&query, path, overwrite),
            Job::Reload(goal) => self.reload(goal, reopen),
        };
        if may_restart && self.has_lapsed() && !self.has_reloaded {
            return Ok(Answer::Lapsed);
        }
        match outcome.map_err(anyhow::Error::downcast) {
            Ok(answer) => Ok(answer),
            Err(Ok(Unavailable(why))) => Ok(Answer::Unavailable(why)),
            Err(Err(error)) if may_restart && self.has_lost_julia() => {
                bail!("{error:#}\nIn the explorer, reloading starts a new Julia.")
            }
            Err(Err(error)) => Err(error),
        }
    }

    fn reload<'a>(
        &mut self,
        goal: Option<Goal>,
        reopen: impl FnOnce() -> Result<&'a mut Explorer>,
    ) -> Result<Answer> {
        let mut warnings = Vec::new();
        if let Input::Repl(_) = self.input {
            let revised = self.reader.revise().context("the REPL did not answer")?;
            if !revised.map_err(|error| anyhow!(error))? {
                warnings.push("Revise is not loaded, so edits to files are not seen".to_owned());
            }
        }
        let had_spoilt_call = std::mem::take(&mut self.has_spoilt_call);
        self.has_reloaded = self.has_lapsed();
        let explorer = reopen()?;
        explorer.oracle.succeed(&self.oracle);
        warnings.extend(self.oracle.lapse().map(|how| {
            let how = how.split([';', '\n']).next().unwrap_or_default();
            format!("{how}, so nothing is compared with it until the next reload")
        }));
        // A call that the edit has spoilt may be a slip, so it takes a second reload to give it up.
        let page = match goal.map(|goal| explorer.follow(&goal)).transpose() {
            Ok(page) => page.map(Box::new),
            Err(_) if had_spoilt_call => None,
            Err(error) => {
                self.has_spoilt_call = !self.monitor.cancelled.load(Ordering::SeqCst);
                bail!(
                    "{error:#}\nThe program loads, but not the call. Reload again to pick another."
                )
            }
        };
        warnings.extend(explorer.new_warnings());
        Ok(Answer::Reloaded { page, warnings })
    }

    /// The files whose edits a reload would see.
    pub(super) fn files(&self) -> Vec<PathBuf> {
        self.reader.is_live().then(|| self.reader.files()).flatten().unwrap_or_default()
    }

    fn with_warnings(&mut self, page: Page) -> Answer {
        Answer::Page(Box::new(page), self.new_warnings())
    }
}
