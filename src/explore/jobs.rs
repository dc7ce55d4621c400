//! The requests and their answers as two enums, for the screen.

use std::path::PathBuf;

use anyhow::Result;

use super::*;
use crate::diagnostics::Scope;

pub type Offer = MethodEntry;
pub type Survey = LayerComparison;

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

impl Answer {
    pub fn of<T>(outcome: Outcome<T>, wrap: impl FnOnce(T) -> Answer) -> Result<Answer> {
        match outcome {
            Ok(answer) => Ok(wrap(answer)),
            Err(Failure::Unavailable(why)) => Ok(Answer::Unavailable(why)),
            Err(Failure::Lapsed) => Ok(Answer::Lapsed),
            Err(Failure::Error(error)) => Err(error),
        }
    }
}

impl Job {
    pub fn submit(
        self,
        worker: &Worker,
        deliver: impl FnOnce(Ticket, Result<Answer>) + Send + 'static,
    ) {
        macro_rules! submit {
            ($request:expr, $wrap:expr) => {
                worker.submit($request, move |ticket, it| deliver(ticket, Answer::of(it, $wrap)))
            };
        }
        let page = |(page, warnings)| Answer::Page(Box::new(page), warnings);
        match self {
            Job::Page(query) => submit!(WithWarnings(ShowPage(query)), page),
            Job::Enter(query) => submit!(WithWarnings(Enter(query)), page),
            Job::Follow(goal) => submit!(WithWarnings(Follow(goal)), page),
            Job::Descents(query, site) => submit!(ListDescents(query, site), Answer::Descents),
            Job::Explain(query, Question::Why(at) | Question::WhereItStarts(at)) => {
                submit!(Explain(query, at), Answer::Explained)
            }
            Job::Explain(query, Question::WhichLayers(at)) => {
                submit!(TryLayers(query, at), |it| Answer::Explained(Explanation::Layers(it)))
            }
            Job::Explain(query, Question::Findings) => submit!(
                ListFindings(query, Scope::default()),
                |it| Answer::Explained(Explanation::Findings(it))
            ),
            Job::Survey(query) => submit!(CompareLayers(query), Answer::Surveyed),
            Job::Compare(claims) => submit!(CompareWithJulia(claims), Answer::Compared),
            Job::Listings(claims) => submit!(FetchListings(claims), Answer::Listings),
            Job::Audit(query) => submit!(RunAudit(query), Answer::Audited),
            Job::Text(query, rendering) => submit!(ShowText(query, rendering), Answer::Text),
            Job::Graph(query) => submit!(BuildGraph(query), Answer::Graph),
            Job::Callers(query, ancestry) => submit!(ListCallers(query, ancestry), Answer::Callers),
            Job::Methods => submit!(ListMethods, Answer::Methods),
            Job::Edit { query, file, line } => {
                submit!(EditFile { query, file, line }, Answer::Editor)
            }
            Job::Save { query, path, overwrite } => {
                submit!(SaveCapture { query, path, overwrite }, |it| match it {
                    Saved::Written(path) => Answer::Saved(path),
                    Saved::Exists(path) => Answer::Exists(path),
                })
            }
            Job::Reload(goal) => submit!(Reload(goal), |Reloaded { page, warnings }| {
                Answer::Reloaded { page: page.map(Box::new), warnings }
            }),
        }
    }
}
