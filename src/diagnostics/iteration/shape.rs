//! The loops of a frame as the user wrote them, recovered from its lowered code.
//!
//! A `for` calls `iterate` once before its head and once before its jump back. `@simd` makes a
//! `while` that ends in a marker, inside a `for` of its own, and the two count as one loop.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use super::lines::{written_line, written_place};
use crate::diagnostics::contexts::Context;
use crate::diagnostics::point::Point;
use crate::diagnostics::source::SourceLoc;
use crate::ir::{Op, Operand, Slot};
use crate::lattice::Elem;
use crate::types::Module;

/// How many statements lowering may put between a call of `iterate` and the jump that it decides.
const TEST_LENGTH: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    For,
    Simd,
    While,
}

pub struct Loop<'a> {
    pub context: Context<'a>,
    pub form: Form,
    /// All its statements but those that work out what it iterates over.
    pub whole: Range<usize>,
    /// Those that run on every turn.
    pub turn: Range<usize>,
    /// Those of a turn that the user wrote.
    pub body: Range<usize>,
    /// The call whose first argument is what it iterates over.
    pub source: Option<Point<'a>>,
    /// The statement that gives each turn its item.
    pub item: Option<Point<'a>>,
    /// The index of the loop around it.
    pub parent: Option<usize>,
    pub is_innermost: bool,
}

/// The loops that can take a second turn, each before those inside it.
pub fn loops(context: Context<'_>) -> Vec<Loop<'_>> {
    let jumps = context.reached().filter_map(|(point, _)| {
        let head = point.statement().op.target()? as usize;
        (head <= point.at).then_some((head, point.at + 1))
    });
    let (mut all, mut open) = (Vec::<Loop>::new(), Vec::<usize>::new());
    for (head, end) in jumps.collect::<BTreeMap<_, _>>() {
        open.retain(|&outer| all[outer].turn.end >= end);
        let found = Loop::of(context, head..end);
        match open.last() {
            Some(&wrapper) if found.form == Form::Simd && all[wrapper].wraps_simd() => {
                let Loop { whole, parent, .. } = &all[wrapper];
                all[wrapper] = Loop { whole: whole.clone(), parent: *parent, ..found };
            }
            parent => {
                parent.into_iter().for_each(|&parent| all[parent].is_innermost = false);
                all.push(Loop { parent: parent.copied(), ..found });
                open.push(all.len() - 1);
            }
        }
    }
    all
}

fn calls(point: Point, name: &str) -> bool {
    matches!(point.statement().op, Op::Call(_)) && point.function_name() == name
}

impl<'a> Loop<'a> {
    fn of(context: Context<'a>, turn: Range<usize>) -> Self {
        let plain = || Self {
            context,
            form: Form::While,
            whole: turn.clone(),
            turn: turn.clone(),
            body: turn.start..turn.end - 1,
            source: None,
            item: None,
            parent: None,
            is_innermost: true,
        };
        plain().into_simd().or_else(|| plain().into_for()).unwrap_or_else(plain)
    }

    fn into_for(self) -> Option<Self> {
        let (context, types) = (self.context, self.context.types());
        let iterate_before = |end: usize| {
            let mut near = (end.saturating_sub(TEST_LENGTH)..end).rev().map(|at| context.at(at));
            near.find(|point| {
                let function = point.statement().op.operands().first();
                matches!(function, Some(&Operand::Global(Module::BASE, name)) if types.text(name) == "iterate")
            })
        };
        let (first, next) = (iterate_before(self.turn.start)?, iterate_before(self.turn.end)?);
        let state = next.producer(2).filter(|state| self.turn.contains(&state.at))?;
        let item = self.points(self.turn.start..state.at).find(|&it| calls(it, "getfield"));
        let (whole, body) = (first.at..self.turn.end, state.at + 1..next.at);
        Some(Self { form: Form::For, whole, body, source: Some(first), item, ..self })
    }

    fn into_simd(self) -> Option<Self> {
        let marker = self.context.at(self.turn.end.checked_sub(2)?).statement();
        matches!(marker.op, Op::Marker(head) if self.context.types().text(head) == "loopinfo")
            .then_some(())?;
        let item = self.points(self.turn.clone()).find(|&it| calls(it, "simd_index"))?;
        let body = item.at + 1..self.turn.end - 2;
        Some(Self { form: Form::Simd, body, source: Some(item), item: Some(item), ..self })
    }

    fn wraps_simd(&self) -> bool {
        let outer_range = self.source.and_then(|it| it.producer(1));
        self.form == Form::For && outer_range.is_some_and(|it| calls(it, "simd_outer_range"))
    }

    /// The statements of a stretch that are reached.
    pub fn points(&self, stretch: Range<usize>) -> impl Iterator<Item = Point<'a>> + use<'a> {
        let context = self.context;
        stretch.map(move |at| context.at(at)).filter(|point| point.inferred().is_some())
    }

    /// Its first statement, which is on the line of its `for` or `while`.
    pub fn start(&self) -> Point<'a> {
        self.context.at(self.whole.start)
    }

    pub fn place(&self) -> SourceLoc {
        written_place(self.start())
    }

    pub fn lines(&self) -> RangeInclusive<u32> {
        let first = written_line(self.start());
        first..=self.whole.clone().map(|at| written_line(self.context.at(at))).fold(first, u32::max)
    }

    /// Whether it is the loop in which a task of `@threads` does its share.
    pub fn is_threaded(&self) -> bool {
        let (types, body) = (self.context.types(), &self.context.frame().code.body);
        let mut arguments = body.slots[..body.argument_count].iter();
        // Not every Julia names the method after the macro, but each gives it this keyword.
        self.parent.is_none() && arguments.any(|it| types.text(it.name).ends_with("onethread"))
    }

    pub fn iterable(&self) -> Option<Elem> {
        self.source?.operands().get(1).copied()
    }

    /// `None` if the item is taken apart, or the loop is a macro's.
    pub fn variable(&self) -> Option<&'a str> {
        self.context.variable_name(self.item?.statement().assigns?).filter(|_| !self.is_threaded())
    }

    /// Whether a `break`, a `return` or a `@goto` can end it.
    pub fn leaves_early(&self) -> bool {
        self.points(self.body.clone()).any(|point| match point.statement().op {
            Op::Return(_) => true,
            ref op => op.target().is_some_and(|to| !self.turn.contains(&(to as usize))),
        })
    }

    /// Whether some turns may pass over a statement.
    pub fn may_skip(&self, at: usize) -> bool {
        let jumps_over = |it: Point| it.statement().op.target().is_some_and(|to| to as usize > at);
        self.points(self.body.start..at).any(jumps_over)
    }

    /// The variables whose value one turn leaves for the next.
    pub fn carried(&self) -> Vec<Slot> {
        let frame = self.context.frame();
        let head = frame.code.cfg.block_of(self.turn.start);
        let assigned = self.points(self.body.clone()).filter_map(|it| it.statement().assigns);
        let mut slots: Vec<_> = assigned.filter(|&it| frame.on_entry(head, it).is_some()).collect();
        slots.sort_unstable();
        slots.dedup();
        if self.form == Form::Simd {
            slots.retain(|&slot| self.context.variable_name(slot).is_some());
        }
        slots
    }
}
