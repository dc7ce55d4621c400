//! Pages as rows of text with roles. Never knows about ratatui.

mod causes;
mod listing;
mod row;
mod summary;

pub use causes::{
    cause_details, cause_heading, chain, finding, finding_count, sharpening, sighting,
};
pub use listing::{Changes, Columns, Listing, MARKS};
pub use row::{Role, Row, Span};
pub use summary::{agreement, cost, cse_total, effects, report, stability_role, trail};
