//! Pages as rows of text with roles. Never knows about ratatui.

mod agreement;
mod allocating;
mod allocations;
mod arrows;
mod causes;
mod changes;
mod counts;
mod diff;
mod expr;
mod folds;
mod graph;
mod gutter;
mod layers;
mod listing;
mod loops;
mod markdown;
pub mod measured;
mod outline;
mod repeats;
mod report;
mod rewrite;
mod row;
mod search;
mod shortening;
mod source;
mod start;
mod summary;
mod toggles;
mod triage;
mod typing;
mod verdicts;
mod words;

pub use agreement::{agreement, audit};
pub use allocations::{allocation, allocation_count, allocation_details};
pub use causes::{
    cause_details, cause_heading, chain, coverage, finding, finding_count, listed, next_steps,
    note, sharpening,
};
pub use changes::Changes;
pub use counts::{allocation_status, finding_status};
pub use diff::{pass_owner, pass_total, passes, source_line};
pub use expr::Printed;
pub use folds::{fold, folds};
pub use graph::{FRAME_MARKS, frame, frame_marks, reach};
pub use gutter::MARKS;
pub use layers::{LAYER_HEADINGS, layer_table, light, value_attributes};
pub use listing::{Listing, Subject, dynamic_calls, throws};
pub use loops::{loop_details, loop_row, loops};
pub use markdown::markdown;
pub use outline::Outline;
pub use repeats::{Detail, repeat_summary};
pub use report::report;
pub use row::{Role, Row};
pub use search::Haystack;
pub use source::{plain, variables};
pub use summary::{cost, cost_role, effects, place, stability_role, trail};
pub use toggles::{Toggle, Toggles};
pub use triage::{gone, set_aside, unsought};
pub use typing::{folded, typing};
pub use verdicts::{call_sites, costly, decision, decisions, lacks};
pub use words::{behaviour, effects_change};
