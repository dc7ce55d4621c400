//! Where a value's type was lost, and the way from there to the question.

use std::rc::Rc;

use super::code::FieldOf;
use super::{Explainer, Point, Visit};
use crate::infer::Remark;
use crate::ir::Slot;
use crate::types::{Module, Sym, Ty};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Root {
    Global(Module, Sym),
    Undefined(Sym),
    /// The statement makes or reads a box.
    Box,
    Argument(Slot),
    Field(FieldOf),
    Element(Ty),
    ValueInType(Ty),
    TooManyMethods(usize),
    RecursionLimit,
    /// The signature of the call.
    NoMethod(Ty),
    /// The variable, if it is one, and what gives it a value, with the type.
    Merge(Option<Slot>, Rc<[(Hop, Ty)]>),
    Exception,
    Opaque,
    Missing(Remark),
    /// The search gave up here.
    TooFar,
}

/// How good an answer a root is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(super) enum Rank {
    /// A merge with a wide input that only led back to itself.
    Circular,
    /// In code or data that is not the user's.
    Foreign,
    OwnMerge,
    Own,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Hop {
    Statement(Point),
    Argument(Visit, Slot),
}

#[derive(Clone)]
pub(super) struct Trail {
    pub root: Root,
    pub point: Point,
    pub rank: Rank,
    pub way: Way,
}

/// The hops from a root to a question. Ways from one root share the hops that they have in common.
#[derive(Clone, Copy, Default)]
pub(super) struct Way {
    /// A place in `Explainer::hops`.
    last: Option<usize>,
    /// The fewest calls from the root of the tree to any hop.
    pub outermost: Option<usize>,
    pub passes_own_code: bool,
    /// Whether it passes what a library's macro wrote in the user's code.
    pub passes_macro: bool,
}

/// Each hop with the place of the one before it.
pub(super) type Hops = Vec<(Hop, Option<usize>)>;

impl Hop {
    pub fn point(self) -> Point {
        match self {
            Hop::Statement(point) => point,
            Hop::Argument(visit, _) => visit.at(0),
        }
    }
}

impl Trail {
    pub fn new(root: Root, point: Point, is_own: bool) -> Self {
        let rank = match root {
            _ if !is_own => Rank::Foreign,
            Root::Merge(..) => Rank::OwnMerge,
            _ => Rank::Own,
        };
        Self { root, point, rank, way: Way::default() }
    }
}

impl Explainer<'_> {
    pub(super) fn through(&self, trail: Trail, hop: Hop) -> Trail {
        let (old, point) = (trail.way, hop.point());
        let (is_own, depth) = (self.is_own(point.visit), self.depth(point.visit));
        let mut hops = self.hops.borrow_mut();
        hops.push((hop, old.last));
        let way = Way {
            last: Some(hops.len() - 1),
            outermost: Some(old.outermost.map_or(depth, |old| old.min(depth))),
            passes_own_code: old.passes_own_code || is_own,
            passes_macro: old.passes_macro || (is_own && self.is_from_macro(point)),
        };
        Trail { way, ..trail }
    }

    /// From the question back to the root.
    pub(super) fn hops(&self, way: Way) -> impl Iterator<Item = Hop> {
        let hop = |place: Option<usize>| Some(self.hops.borrow()[place?]);
        std::iter::successors(hop(way.last), move |&(_, before)| hop(before)).map(|(hop, _)| hop)
    }
}
