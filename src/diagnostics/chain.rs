//! The answer to "why?" about one statement: the steps worth showing, and the root.

use rustc_hash::FxHashSet;

use super::search::Search;
use super::symptoms::Symptom;
use super::trail::{Hop, Rank, Root, Trail};
use super::width::Width;
use super::{Cause, Explainer, Point, Position, SourceLoc, Visit};
use crate::ir::{Op, Operand};
use crate::types::Ty;
use crate::world::names;

/// Of a longer chain, only this many steps at each end are given.
const END_STEPS: usize = 32;

#[derive(Debug)]
pub struct Chain {
    /// The statement that is explained.
    pub at: usize,
    /// `%3 is Any`, or `%3 is a dynamic call`.
    pub question: String,
    /// From that statement to the one where the instability starts. There is at least one.
    pub links: Vec<ChainLink>,
    /// How many steps are missing from the middle.
    pub left_out: usize,
    pub cause: Cause,
}

#[derive(Debug)]
pub struct ChainLink {
    /// The statement, or the name of the argument.
    pub code: String,
    pub ty: String,
    pub is_exact: bool,
    /// The function that it stands in.
    pub function: String,
    pub place: SourceLoc,
    pub position: Position,
}

/// What is wrong with a statement.
pub(super) enum Complaint {
    Unstable(Ty),
    Symptom(Symptom),
    NeverReturns,
}

impl Chain {
    pub fn new<Step>(
        at: usize,
        question: String,
        mut steps: Vec<Step>,
        link: impl Fn(Step) -> ChainLink,
        cause: Cause,
    ) -> Self {
        let left_out = steps.len().saturating_sub(2 * END_STEPS);
        if left_out > 0 {
            steps.drain(END_STEPS..END_STEPS + left_out);
        }
        Self { at, question, links: steps.into_iter().map(link).collect(), left_out, cause }
    }
}

impl Explainer<'_> {
    /// Explains the statement or, if nothing is wrong with it, the worst that the frame has: its
    /// result, its first symptom, or its first unstable value.
    pub fn chain(&self, asked: Point) -> Option<Chain> {
        let visit = asked.visit;
        let only_fails = self.error_blocks(visit);
        let cfg = &self.frame(visit).code.cfg;
        let mut others: Vec<_> = self.reached(visit).map(|(point, _)| point).collect();
        others.sort_by_cached_key(|&point| {
            (only_fails[cfg.block_of(point.at)], !self.is_grave(point))
        });
        std::iter::once(asked).chain(others).find_map(|point| self.chain_at(point))
    }

    fn is_grave(&self, point: Point) -> bool {
        self.unstable_value(point).is_some_and(|ty| self.width_of(ty) == Width::Wide)
            || self.symptom(point).is_some_and(|it| !matches!(it, Symptom::SmallUnion))
    }

    /// The type of the value that a statement gives or returns, unless it is exact. The state of a
    /// `for` loop is always a union, and nobody wonders why.
    fn unstable_value(&self, point: Point) -> Option<Ty> {
        let statement = self.statement(point);
        let value = match statement.op {
            Op::Return(_) => *self.operands(point).first()?,
            Op::Read(_) | Op::Call(_) | Op::New(_) | Op::SplatNew(_) => self.result(point),
            Op::Foreign(_) | Op::Exception | Op::Unmodelled(..) => self.result(point),
            _ => return None,
        };
        let read = match statement.op {
            Op::Read(Operand::Slot(slot)) => Some(slot),
            _ => None,
        };
        let is_iteration = self.types.members(&value.ty()).contains(&Ty::NOTHING)
            && (statement.assigns.or(read))
                .is_some_and(|slot| self.variable_name(point.visit, slot).is_none());
        let least = if is_iteration { Width::Wide } else { Width::SmallUnion };
        (self.width(value) >= least).then_some(value.ty())
    }

    pub(super) fn complaint(&self, point: Point) -> Option<(Complaint, Trail)> {
        let of_value = || {
            let ty = self.unstable_value(point)?;
            Some((Complaint::Unstable(ty), Search::run(self, |search| search.value(point, None))?))
        };
        let of_symptom = || {
            let symptom = self.symptom(point)?;
            Some((Complaint::Symptom(symptom), self.roots(point, symptom).into_iter().next()?))
        };
        of_value().or_else(of_symptom).or_else(|| {
            Some((Complaint::NeverReturns, self.failure_at(point, &mut FxHashSet::default())?))
        })
    }

    fn chain_at(&self, point: Point) -> Option<Chain> {
        let (number, (complaint, trail)) = (point.at + 1, self.complaint(point)?);
        let question = match complaint {
            Complaint::Unstable(ty) => format!("%{number} is {}", self.types.show(ty)),
            Complaint::Symptom(it) => format!("%{number}: {}", self.symptom_in_words(point, it)),
            Complaint::NeverReturns => format!("%{number} never returns"),
        };
        let (hops, cause) = (self.shown_hops(point, &trail), Cause::clone(&self.cause(&trail)));
        Some(Chain::new(point.at, question, hops, |hop| self.link(hop), cause))
    }

    /// Leaves out mere copies, and the inside of libraries unless the root is there.
    fn shown_hops(&self, asked: Point, trail: &Trail) -> Vec<Hop> {
        let is_inside = trail.rank <= Rank::Foreign
            && !matches!(trail.root, Root::Field(_) | Root::Element(_) | Root::ValueInType(_));
        let is_shown = |hop: Hop| {
            let point = hop.point();
            let statement = self.statement(point);
            let is_copy = matches!(hop, Hop::Statement(_))
                && match (&statement.op, statement.assigns) {
                    (_, Some(slot)) if self.variable_name(point.visit, slot).is_some() => false,
                    (Op::Read(source), _) => !matches!(source, Operand::Global(..)),
                    (op, _) => matches!(op, Op::Return(_)),
                };
            let is_near = self.is_own(point.visit) || point.visit == asked.visit;
            hop == Hop::Statement(asked)
                || (point == trail.point && (is_near || is_inside))
                || (is_near && !is_copy)
        };
        let mut hops: Vec<_> = self.hops(trail.way).filter(|&it| is_shown(it)).collect();
        hops.dedup();
        hops
    }

    fn link(&self, hop: Hop) -> ChainLink {
        let point = hop.point();
        let (frame, printer) = (self.frame(point.visit), self.printer(point.visit));
        let (code, value) = match hop {
            Hop::Argument(_, slot) => {
                let code = format!("argument {}", printer.slot(slot));
                (code, frame.arguments[slot.index()])
            }
            Hop::Statement(_) => {
                let (code, statement) = (printer.statement(point.at), self.statement(point));
                match (&statement.op, statement.assigns) {
                    (Op::Return(_), _) => (code, self.operands(point)[0]),
                    (_, Some(_)) => (code, self.result(point)),
                    (_, None) => (format!("%{} = {code}", point.at + 1), self.result(point)),
                }
            }
        };
        ChainLink {
            code,
            ty: self.types.show(value.ty()),
            is_exact: self.width(value) == Width::Exact,
            function: self.frame_name(point.visit),
            place: self.place_of_hop(hop),
            position: self.position(point),
        }
    }

    /// The function's name as the user knows it, also for the body behind its keywords.
    pub(super) fn frame_name(&self, visit: Visit) -> String {
        let frame = self.frame(visit);
        let name = self.types.text(frame.method.name);
        match name.split('#').find(|part| !part.is_empty()) {
            Some(part) if !name.contains("##") && part.parse::<u32>().is_err() => part.to_owned(),
            _ if name.contains('#') => "a closure".to_owned(),
            _ => names::callable(self.types, frame.arguments[0].ty()),
        }
    }
}
