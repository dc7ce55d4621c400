//! Pages as rows of text with roles. Never knows about ratatui.

mod causes;
mod diff;
mod listing;
mod row;
mod summary;
mod survey;
mod verdicts;

pub use causes::{
    cause_details, cause_heading, chain, finding, finding_count, sharpening, sighting,
};
pub use diff::{pass_owner, pass_total, passes, source_line};
pub use listing::{Changes, Columns, Listing, MARKS};
pub use row::{Role, Row, Span};
pub use summary::{agreement, cost, cost_role, effects, report, stability_role, trail};
pub use survey::{SURVEY_HEADINGS, survey, switch, value_attributes};
pub use verdicts::{call_sites, costly, decision, lacks};
