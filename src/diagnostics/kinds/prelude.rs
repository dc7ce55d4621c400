//! The imports that every kind needs.

pub use std::rc::Rc;

pub use crate::diagnostics::advice::{assertion, declared_type, is_editable, written_type};
pub use crate::diagnostics::finding::{Cause, Occurrence, Scope, Severity, SymptomKind};
pub(super) use crate::diagnostics::generic;
pub use crate::diagnostics::kind::{Candidate, Kind, Symptom};
pub use crate::diagnostics::point::{Point, builtin};
pub use crate::diagnostics::printed::{PrintedRow, TrailEnd};
pub use crate::diagnostics::trace::{Rank, Root, Trace};
pub use crate::diagnostics::tracer::{Search, Tracer};
