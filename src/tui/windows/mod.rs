//! The windows and prompts that open over the panes, one to a file. Never knows about a pane.

pub mod allocations;
pub mod bookmarks;
pub mod call_graph;
pub mod callees;
pub mod calls;
pub mod capture;
pub mod causes;
pub mod finder;
pub mod flame;
pub mod help;
pub mod julia;
pub mod list;
pub mod loops;
pub mod measure;
pub mod notice;
mod package;
pub mod prompt;
pub mod statements;
pub mod verdicts;
