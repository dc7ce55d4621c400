//! The root where a value's type was lost, and the path from there to the question.

use std::any::Any;
use std::cell::OnceCell;
use std::rc::Rc;

use super::contexts::Context;
use super::finding::Cause;
use super::point::Point;
use crate::ir::{Op, Operand, Slot};

/// What a kind of cause has found. It is put into words only if it is reported.
pub trait Root: Any {
    /// `point` is where it was found.
    fn describe(&self, point: Point) -> Rc<Cause>;

    /// Whether the user can cure a symptom with this root. `None` leaves it to `Trace::is_curable`.
    fn is_curable(&self, _symptom: Point, _trace: &Trace) -> Option<bool> {
        None
    }

    /// Whether the author of a package is taken to mean it. `point` is where the root is.
    fn is_meant(&self, _symptom: Point, _point: Point) -> bool {
        false
    }

    /// Whether it is always a mistake, as an untyped global is. An abstract field may be meant.
    fn is_accidental(&self) -> bool {
        false
    }

    /// Whether a root in a generic method is there for whatever types the method is compiled.
    fn holds_for_any_argument(&self, _point: Point) -> bool {
        false
    }

    /// Whether the fault lies in a type, so that a chain leaves out the library code that meets it.
    fn lies_in_type(&self) -> bool {
        false
    }
}

/// A root that needs none of the other methods is just the function that words it.
impl<F: Fn(Point) -> Cause + 'static> Root for F {
    fn describe(&self, point: Point) -> Rc<Cause> {
        Rc::new(self(point))
    }
}

/// How useful a root is to the user, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Rank {
    /// A merge with an unstable input that only led back to itself.
    Circular,
    /// In code or data that is not the user's.
    Foreign,
    OwnMerge,
    Own,
}

/// A statement or an argument that defines a value.
#[derive(Clone, Copy, PartialEq)]
pub enum Definition<'a> {
    Statement(Point<'a>),
    Argument(Context<'a>, Slot),
}

#[derive(Clone)]
pub struct Trace<'a> {
    root: Rc<dyn Root>,
    /// Shared by all the traces that lead to this root.
    cause: Rc<OnceCell<Rc<Cause>>>,
    /// Where the root is.
    pub point: Point<'a>,
    pub rank: Rank,
    pub path: Path,
}

/// The definitions from a root to a question. `Tracer::steps` lists them.
#[derive(Clone, Copy, Default)]
pub struct Path {
    /// An index into the tracer's steps, which paths from one root share.
    pub last: Option<usize>,
    /// The least depth of any context on it.
    pub outermost: Option<usize>,
    pub passes_own_code: bool,
    /// Whether it passes what a library's macro wrote in the user's code.
    pub passes_macro: bool,
}

impl<'a> Definition<'a> {
    pub fn point(self) -> Point<'a> {
        match self {
            Definition::Statement(point) => point,
            Definition::Argument(context, _) => context.at(0),
        }
    }

    /// Line 0 is the method's first, where an argument stands. So does the copy that lowering
    /// makes of an argument that is assigned, though it has the line of the body.
    pub fn line(self) -> u32 {
        let Definition::Statement(point) = self else { return 0 };
        let (statement, body) = (point.statement(), &point.context.frame().code.body);
        match (&statement.op, statement.assigns) {
            (&Op::Read(Operand::Slot(from)), Some(to))
                if from.index() < body.argument_count
                    && from != to
                    && body.slots[from.index()].name == body.slots[to.index()].name =>
            {
                0
            }
            _ => statement.line,
        }
    }
}

impl<'a> Trace<'a> {
    /// `is_own` says whether the user can change the root.
    pub fn new(root: impl Root, point: Point<'a>, is_own: bool) -> Self {
        let rank = if is_own { Rank::Own } else { Rank::Foreign };
        Self { root: Rc::new(root), cause: Rc::default(), point, rank, path: Path::default() }
    }

    pub fn ranked(self, rank: Rank) -> Self {
        Self { rank, ..self }
    }

    pub fn root(&self) -> &dyn Root {
        &*self.root
    }

    pub fn root_as<T: Root>(&self) -> Option<&T> {
        (self.root() as &dyn Any).downcast_ref()
    }

    pub fn cause(&self) -> &Cause {
        self.cause.get_or_init(|| self.root.describe(self.point))
    }

    /// A root in a library counts only if its value reaches a call that the user wrote, where a
    /// type assertion would help.
    pub fn is_curable(&self, symptom: Point<'a>) -> bool {
        let leaves_library =
            || symptom.is_own() || self.point.nearest_own() != symptom.nearest_own();
        let passes_user = self.path.passes_own_code && !self.path.passes_macro;
        self.root.is_curable(symptom, self).unwrap_or_else(|| match self.rank {
            Rank::Own => true,
            Rank::OwnMerge => passes_user,
            Rank::Foreign => passes_user && leaves_library(),
            Rank::Circular => passes_user && self.point.is_own(),
        })
    }
}
