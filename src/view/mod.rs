//! Pages as rows of text with roles. Never knows about ratatui.

mod listing;
mod row;
mod summary;

pub use listing::{Changes, Columns, Listing};
pub use row::{Role, Row, Span};
pub use summary::{agreement, cost, cse_total, report, stability_role, trail};
