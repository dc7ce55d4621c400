//! Finds frames for the user, and answers requests about them with plain data that any thread may
//! hold. Never knows about the screen.

mod allocating;
mod allocations;
mod beyond;
mod callers;
mod capture;
mod context;
mod descents;
mod edit;
mod explorer;
mod failure;
mod findings;
mod gatherer;
mod graph;
mod input;
mod layers;
mod locate;
mod loops;
mod measure;
mod methods;
mod page;
mod paste;
mod profiling;
mod program;
mod query;
mod reference;
mod roots;
mod route;
mod session;
mod show;
mod sources;
#[cfg(test)]
mod tests;
mod text;
mod whole;
mod why;
mod worker;
mod wrappers;

pub use allocating::{Allocating, Allocations, Lead, MarkAllocations};
pub use allocations::ListAllocations;
pub use beyond::{Beyond, LookBeyond, WideCode};
pub use callers::{Caller, ListCallers};
pub use capture::{Gather, SaveCapture, Saved, WriteCapture};
pub use descents::ListDescents;
pub use edit::EditFile;
pub use explorer::{Explorer, Inquiry};
use failure::Unavailable;
pub use failure::{Failure, Outcome};
pub use findings::{CountFindings, Destination, FindingCount, Findings, ListFindings, Located};
pub use graph::{BuildGraph, CallGraph, Link, Node, Reach};
pub use input::{Entry, Input, TourHint, is_script};
pub use layers::{CompareLayers, LayerComparison};
pub use locate::Locate;
pub use loops::{ListLoops, Loop};
pub use measure::Measured;
pub use methods::ListMethods;
pub use page::Page;
pub use profiling::{KeepProfile, Measure, RecallProfile};
pub use program::Program;
pub use query::{Query, Step};
pub use reference::{CompareWithJulia, FetchListings, RunAudit, Verify};
pub use route::{Goal, Route};
pub use session::{Reload, Reloaded, Request, WithWarnings};
pub use show::{Enter, Follow, ShowPage, Versus};
pub use text::{Rendering, ShowText, Text};
pub use whole::{CheckModules, ListModuleFindings, ModuleFindings};
pub use why::{Explain, Explanation, Sharpening, TryLayers};
pub use worker::{Ticket, Worker, on_engine_thread};

// The parts of the answers that the modules below define.
pub use crate::agreement::{Agreement, Aspect, Audit, Comparison, Difference, Listings};
pub use crate::editing::Editor;
pub use crate::julia::{Ancestry, MethodEntry};
pub use crate::source::{Emitted, Insert, LoopForm, TextLine};
pub use crate::tree::{Site, Stage};
