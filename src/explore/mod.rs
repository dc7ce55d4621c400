//! Finds frames for the user, caches their analyses, and describes them as plain data that any
//! thread may hold. Never knows about the screen.

mod agreement;
mod callers;
mod capture;
mod descents;
mod diff;
mod editor;
mod explorer;
mod findings;
mod graph;
mod input;
mod jobs;
mod links;
mod listing;
mod offers;
mod page;
mod paste;
mod places;
mod query;
mod request;
mod requests;
mod route;
mod session;
mod survey;
#[cfg(test)]
mod tests;
mod text;
mod tree;
mod verdicts;
mod verify;
mod watch;
mod why;
mod worker;
mod wrappers;

pub use agreement::{
    Agreement, Aspect, Audit, Checkup, Claims, Comparison, Difference, Examination, Listings, Miss,
    Share,
};
pub use callers::{Ancestry, Caller};
pub use capture::Saved;
pub use diff::{Diff, Edit, Ruling};
pub use editor::Editor;
pub use explorer::Explorer;
pub use findings::{Destination, Located};
pub use graph::{CallGraph, Link, Node};
pub use input::{Entry, Input};
pub use jobs::{Answer, Job, Offer, Survey};
pub use links::{Links, Name};
pub use offers::MethodEntry;
pub use page::{Callee, Inlined, Page, Stability, Statement, Summary, Typing};
pub use query::{Pick, Query, Site, Stage, Step};
pub use request::{Failure, Outcome, Request};
pub use requests::{
    BuildGraph, CompareLayers, CompareWithJulia, EditFile, Enter, Explain, FetchListings, Follow,
    ListCallers, ListDescents, ListFindings, ListMethods, RunAudit, SaveCapture, ShowPage,
    ShowText, TryLayers, WithWarnings,
};
pub use route::{Goal, Route};
pub use session::{Reload, Reloaded};
pub use survey::{LayerComparison, Reading};
pub use text::{Insert, Rendering, Text, TextLine};
pub use verdicts::{Inlining, Lack, Quoted};
pub use why::{Explanation, Question, Sharpening};
pub use worker::{Ticket, Worker, on_engine_thread};

use crate::world::names;
use request::Unavailable;
