//! Finds frames for the user, caches their analyses, and describes them as plain data that any
//! thread may hold. Never knows about the screen.

mod agreement;
mod callers;
mod capture;
mod descents;
mod editor;
mod explorer;
mod findings;
mod graph;
mod input;
mod jobs;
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
pub use editor::Editor;
pub use explorer::Explorer;
pub use findings::{Destination, Located};
pub use graph::{CallGraph, Link, Node};
pub use input::{Entry, Input};
pub use jobs::{Answer, Job, Offer, Survey};
pub use offers::MethodEntry;
pub use page::{Page, Summary};
pub use query::{Query, Step};
pub use request::{Failure, Outcome, Request};
pub use requests::{
    BuildGraph, CompareLayers, CompareWithJulia, EditFile, Enter, Explain, FetchListings, Follow,
    ListCallers, ListDescents, ListFindings, ListMethods, RunAudit, SaveCapture, ShowPage,
    ShowText, TryLayers, WithWarnings,
};
pub use route::{Goal, Route};
pub use session::{Reload, Reloaded};
pub use survey::LayerComparison;
pub use text::{Insert, Rendering, Text, TextLine};
pub use why::{Explanation, Question, Sharpening};
pub use worker::{Ticket, Worker, on_engine_thread};

pub use crate::listing::{
    Callee, Diff, Edit, Inlined, Inlining, Lack, Links, Name, Pick, Quoted, Ruling, Stability,
    Statement, Typing,
};
pub use crate::tree::{Reading, Site, Stage};

use crate::world::names;
use request::Unavailable;
