//! What a kind of finding supplies. Each file in `kinds/` defines one `Kind`.

use super::contexts::Context;
use super::finding::{Cause, Occurrence, Scope, SymptomKind};
use super::point::Point;
use super::printed::{PrintedRow, TrailEnd};
use super::trace::{Definition, Trace};
use super::tracer::{Search, Tracer};
use crate::infer::{Inferred, Remark};
use crate::ir::Slot;
use crate::lattice::Elem;
use crate::types::{Module, Sym, Ty};

/// A kind sets the detectors that it has, and takes the rest from `Kind::NONE`.
pub struct Kind {
    /// Finds what is wrong with a statement.
    pub symptom: for<'a> fn(&Tracer<'a>, Point<'a>, Inferred<'a>) -> Option<Box<dyn Symptom>>,
    /// Claims a candidate as the root of an unstable value.
    pub root: for<'a> fn(&mut Search<'_, 'a>, Candidate<'_, 'a>) -> Option<Trace<'a>>,
    /// Finds what is wrong with a row of a paste, and words it.
    pub printed_symptom: fn(PrintedRow, Scope) -> Option<(SymptomKind, String)>,
    /// Claims the row where a trail through a paste ends, and words the cause.
    pub printed_root: fn(TrailEnd) -> Option<Cause>,
}

impl Kind {
    pub const NONE: Kind = Kind {
        symptom: |_, _, _| None,
        root: |_, _| None,
        printed_symptom: |_, _| None,
        printed_root: |_| None,
    };
}

/// A place where a search may have found its root.
#[derive(Clone, Copy)]
pub enum Candidate<'c, 'a> {
    /// A statement whose value is unstable. If no kind claims it, the search follows its inputs.
    Value(Point<'a>),
    /// A call that has a symptom. If no kind claims it, the search follows its operands.
    Call(Point<'a>),
    Global(Point<'a>, Module, Sym),
    /// An argument that is abstract though no caller passes it an abstract value.
    Argument(Context<'a>, Slot),
    /// Values of several types meet in a variable or, without one, in a result.
    Merge {
        point: Point<'a>,
        variable: Option<Slot>,
        inputs: &'c [(Definition<'a>, Elem)],
        /// Whether an unstable input led only back to the merge.
        is_circular: bool,
    },
    /// A splat of a collection whose length is not known.
    Splat {
        point: Point<'a>,
        collection: Ty,
        item: Ty,
    },
    /// What inference noted about a statement.
    Remark(Point<'a>, &'a Remark),
    /// A statement whose value is unstable, with no input to follow.
    DeadEnd(Point<'a>),
    /// The search is out of budget.
    OutOfBudget(Point<'a>),
}

/// What is wrong with one statement. Each method is given that statement.
pub trait Symptom {
    fn kind(&self) -> SymptomKind;

    fn message(&self, point: Point) -> String;

    /// The roots that are to blame, the best first.
    fn traces<'a>(&self, tracer: &Tracer<'a>, point: Point<'a>) -> Vec<Trace<'a>> {
        tracer.blame(point, |search| search.root(Candidate::Call(point)))
    }

    /// Whether `check` looks for its roots. "Why?" explains a symptom either way.
    fn is_reported(&self, _point: Point, _scope: Scope) -> bool {
        true
    }

    /// Whether `check` reports it under one of those roots.
    fn is_reported_for<'a>(&self, _point: Point<'a>, _trace: &Trace<'a>, _scope: Scope) -> bool {
        true
    }

    /// Why it is a note and no failure, as the rest of the sentence that its message starts.
    fn excuse(&self, _point: Point, _trace: &Trace) -> Option<&'static str> {
        None
    }

    /// Whether it accounts for the callees that never return, which are then not checked.
    fn covers_failing_callees(&self) -> bool {
        false
    }

    /// Adjusts its report, which stands at the nearest line of the user's own.
    fn adjust(&self, point: Point, _cause: &Cause, occurrence: &mut Occurrence) {
        if occurrence.is_inside {
            occurrence.message += &format!(", inside {}", point.nearest_own().callee_name());
            occurrence.message.extend(occurrence.inner.as_ref().map(|it| format!(" at {it}")));
        }
    }
}
