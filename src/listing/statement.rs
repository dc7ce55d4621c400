//! One statement of a listing.

use std::ops::Range;
use std::sync::Arc;

use super::{Expr, Head, Inlining, Ruling, Stability};
use crate::infer::{self, Effects, FrameId};
use crate::lattice::{Elem, Lattice};
use crate::types::Ty;
use crate::world::MethodId;

#[derive(Clone, Debug, Default)]
pub struct Statement {
    /// From one. A pass leaves it alone.
    pub id: usize,
    /// The `n` of `%n` in this listing.
    pub number: usize,
    /// From one.
    pub block: usize,
    /// The index of the lowered statement that it comes from.
    pub origin: usize,
    pub span: Span,
    /// The callees that inlining brought it through, outermost first.
    pub inlined: Vec<Arc<Inlined>>,
    pub expr: Expr,
    /// The source's name for its value, where it assigns no variable.
    pub variable: Option<String>,
    /// The bare name of what it calls.
    pub function: Option<String>,
    pub callees: Vec<Callee>,
    pub is_unreached: bool,
    pub is_dynamic: bool,
    /// Whether it only fetches a constant global, which the statements that use it name anyway.
    pub is_lookup: bool,
    /// Whether it only declares a local, or loads a name whose type is no news here.
    pub is_routine: bool,
    /// Whether it is reached, and then always throws or runs for ever.
    pub never_returns: bool,
    /// `None` for a statement that has no value, and in lowered code.
    pub typing: Option<Typing>,
    /// `None` if it throws nothing, or that is not known.
    pub exception: Option<Thrown>,
    pub effects: Option<Effects>,
    pub cost: Option<i64>,
    pub remarks: Vec<Remark>,
    pub marks: Vec<Mark>,
    pub edit: Edit,
}

/// Where a statement stands in its method's file.
#[derive(Clone, PartialEq, Debug, Default)]
pub struct Span {
    /// 0 if it is not known.
    pub line: u32,
    /// `None` where only the line is known, as in the code that Julia lowers or prints.
    pub columns: Option<Range<u32>>,
}

/// A line of a method that was inlined. Statements from one line share it.
#[derive(PartialEq, Debug)]
pub struct Inlined {
    /// As the compiler names it, and as people do.
    pub function: String,
    pub name: String,
    pub file: String,
    pub line: u32,
}

#[derive(Clone, PartialEq, Debug)]
pub struct Typing {
    /// The whole lattice element.
    pub shown: String,
    /// The widened type, so that Julia can evaluate it.
    pub qualified: Arc<str>,
    pub stability: Stability,
    /// Each added layer that has something to say of the value, and what.
    pub facts: Vec<(&'static str, String)>,
    pub refinement: Option<Refinement>,
}

/// What a lattice element knows beyond its type, short of the value.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Refinement {
    Partial,
    Conditional,
}

impl Refinement {
    pub fn of(lattice: &Lattice, elem: Elem) -> Option<Self> {
        let conditional = lattice.as_conditional(elem).map(|_| Self::Conditional);
        conditional.or_else(|| lattice.fields(elem).map(|_| Self::Partial))
    }
}

/// All that some code may throw.
#[derive(Clone, PartialEq, Debug)]
pub enum Thrown {
    Nothing,
    Type(String),
}

/// Why a statement's type is not the whole truth.
#[derive(Clone, PartialEq, Debug)]
pub enum Remark {
    Inference(infer::Remark),
    /// It reads this variable, which may not be assigned.
    MaybeUndefined(String),
    /// A note in a paste, or one on how the paste was read.
    Paste(String),
}

/// What an analysis other than the listing's producer has to say about a statement.
#[derive(Clone, Debug)]
pub enum Mark {
    /// One for each method that it calls.
    Inlining(Arc<Inlining>),
    Ruling(Ruling),
}

/// What a pass did to a statement. One that moved is dropped in one place and added in another.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Edit {
    #[default]
    Same,
    Dropped,
    Added,
    /// A rewritten statement as it was. In the unified listing, `New` follows.
    Old,
    New,
}

#[derive(Clone, Debug)]
pub struct Callee {
    pub label: String,
    pub pick: Pick,
    /// `None` when inference did not look inside.
    pub frame: Option<FrameId>,
    /// Whether the statement starts it as a task.
    pub is_task: bool,
}

/// One of the callees of a statement.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Pick {
    Nth(usize),
    /// This method, under this signature if it is still among them.
    Method(MethodId, Ty),
    /// The listing of a paste at this index.
    Listing(usize),
}

impl Span {
    pub fn line(line: u32) -> Self {
        Self { line, columns: None }
    }
}

impl Thrown {
    pub fn ty(&self) -> Option<&str> {
        if let Thrown::Type(ty) = self { Some(ty) } else { None }
    }
}

impl Statement {
    pub fn inlining(&self) -> impl Iterator<Item = &Inlining> + Clone {
        self.marks.iter().filter_map(|mark| match mark {
            Mark::Inlining(inlining) => Some(&**inlining),
            _ => None,
        })
    }

    pub fn ruling(&self) -> Option<&Ruling> {
        self.marks.iter().find_map(|mark| match mark {
            Mark::Ruling(ruling) => Some(ruling),
            _ => None,
        })
    }

    /// Whether it calls a method that is known, without inlining it.
    pub fn is_invoke(&self) -> bool {
        self.expr.head == Head::Invoke
    }

    pub fn is_call(&self) -> bool {
        self.function.is_some() || self.is_dynamic
    }
}
