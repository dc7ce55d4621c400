//! What stands around a repeated call, in the source and in the lowered code, and so where it can go.

use std::ops::RangeInclusive;

use super::editing::Editor;
use super::expression::{Expression, implied_call};
use super::search::{Found, Search};
use crate::diagnostics::point::Point;
use crate::ir::{Op, Slot};
use crate::opt::repeats::Purity;
use crate::source::{Node, Written, iterations};

pub struct Site<'p, 'a, 's> {
    pub search: &'p Search<'a>,
    pub found: &'p Found<'a>,
    pub purity: Purity,
    /// The definition of the search's frame.
    pub written: &'p Written<'s>,
    /// The call whose result is to serve for all.
    pub call: Node<'s>,
    /// The statement that gives its value. That is an assertion, if `call` includes one.
    pub value: Point<'a>,
    /// The closure that holds the call, if it is not the frame's own.
    pub closure: Option<Node<'s>>,
}

impl<'a, 's> Site<'_, 'a, 's> {
    /// The `for` or `while` for a lowered loop, and which of a `for`'s ranges it goes through.
    pub fn written_loop(&self, span: &RangeInclusive<usize>) -> Option<(Node<'s>, usize)> {
        let context = self.search.context;
        let mut levels = Vec::new();
        for pair in self.written.outwards(self.call).windows(2).rev() {
            let (part, around) = (pair[0], pair[1]);
            match around.kind() {
                "while" => levels.push((around, 0)),
                "for" => {
                    let ranges = iterations(around.first()?).into_iter();
                    let outside =
                        ranges.take_while(|it| part.kind() == "block" || !it.holds(self.call));
                    levels.extend(outside.enumerate().map(|(index, _)| (around, index)));
                }
                _ => {}
            }
        }
        // Loops that do not match those of the source come from a `@goto` or a macro.
        let depth = |at| context.at(at).loop_depth() - context.loop_depth();
        (levels.len() == depth(self.found.first.at)).then_some(())?;
        // The statement before the loop may be the last of another.
        let outside = span.start().checked_sub(1).map_or(0, |at| {
            let point = context.at(at);
            let jumps_back = point.statement().op.target().is_some_and(|to| to as usize <= at);
            depth(at).saturating_sub(usize::from(jumps_back && point.inferred().is_some()))
        });
        levels.get(outside).copied()
    }

    /// The call that gives a `for` loop its first item.
    pub fn first_iterate(&self, head: usize) -> Option<Point<'a>> {
        // After it come a read, a test for `nothing`, its negation and the jump past the loop.
        let before = (head.saturating_sub(5)..head).map(|at| self.search.context.at(at));
        before.rev().find(|&point| implied_call(point) == Some("iterate"))
    }

    /// Whether the collections of a call can be worked out twice for next to nothing, and be
    /// looked into with no effect.
    pub fn is_trivial(&self, call: Point) -> bool {
        let (repeats, expression) = (&self.search.repeats, Expression::of(call));
        let is_cheap = |at| at == call.at || !repeats.is_costly(at);
        expression.is_straight
            && expression.statements.iter().all(|&at| !repeats.has_effects(at) && is_cheap(at))
    }

    pub fn has_quiet_operands(&self, call: Point) -> bool {
        let expression = Expression::of(call);
        let mut operands = expression.statements.iter().filter(|&&at| at != call.at);
        expression.is_straight && !operands.any(|&at| self.search.repeats.has_effects(at))
    }

    /// A variable that is a constant here may owe that to a test, without which the call may throw.
    pub fn is_total(&self) -> bool {
        let context = self.found.first.context;
        let is_narrowed = |&(slot, at, index): &(Slot, usize, usize)| {
            let (read, lattice) =
                (context.at(at).operands().get(index), &self.found.first.analysis().lattice);
            read.is_none_or(|&it| {
                lattice.only_value(it).is_some()
                    && context.frame().arguments.get(slot.index()) != Some(&it)
            })
        };
        self.purity.is_total
            && self.value == self.found.first
            && !self.found.expression.variables.iter().any(is_narrowed)
    }

    /// The statement `variable = call`, if nothing else assigns a variable of that name.
    pub fn own_variable(&self, editor: &Editor<'_, 's>) -> Option<(Node<'s>, &'s str)> {
        let (Point { context, .. }, slot) = (self.value, self.value.statement().assigns?);
        let (assignment, name) = editor.assignment(self.call)?;
        let code = &context.frame().code.body;
        let namesakes = code.slots.iter().filter(|it| context.types().text(it.name) == name);
        let assignments = code.statements.iter().filter(|it| it.assigns == Some(slot));
        let is_alone = namesakes.count() == 1 && assignments.count() == 1;
        (is_alone && slot.index() >= code.argument_count).then_some((assignment, name))
    }

    /// Whether only a loop's body mentions a variable, and nothing there declares it.
    pub fn belongs_to(&self, cycle: Node, variable: &str) -> bool {
        let is_it = |it: &Node| it.name() == Some(variable);
        let declarations = cycle.parts().filter_map(|it| match it.kind() {
            "local" => Some(it),
            "let" => it.first(),
            _ => None,
        });
        let mut mentions = self.written.whole.parts().filter(is_it);
        mentions.all(|it| cycle.last().is_some_and(|body| body.holds(it)))
            && !declarations.flat_map(Node::parts).any(|it| is_it(&it))
    }

    pub fn first_at(&self) -> usize {
        self.found.first.at
    }

    /// Whether nothing that a statement of the source does before `end` can change the call's result.
    pub fn is_quiet(&self, statement: Node, end: usize) -> bool {
        let changes = |at| match self.closure {
            Some(_) => self.search.context.at(at).statement().assigns.is_some_and(|slot| {
                let name = self.search.context.variable_name(slot);
                name.is_some() && self.call.parts().any(|it| it.name() == name)
            }),
            None => self.assigns_operand(at),
        };
        !self.leading(statement, end).any(|at| self.search.repeats.has_effects(at) || changes(at))
    }

    /// The lowered statements before `end` that may be part of a statement of the source.
    pub fn leading(&self, statement: Node, end: usize) -> impl Iterator<Item = usize> {
        let (context, is_body) = (self.search.context, statement.id == self.written.body.id);
        let (first_line, line) =
            (statement.first_line(), move |at| context.at(at).statement().line);
        (0..end).rev().take_while(move |&at| is_body || line(at) == 0 || line(at) >= first_line)
    }

    /// Whether a statement only copies the variable of one of these ranges, as each turn of the
    /// ranges after it in the same `for` does.
    pub fn renews(&self, at: usize, ranges: &[Node]) -> bool {
        let (context, statement) = (self.search.context, self.search.context.at(at).statement());
        let name = statement.assigns.and_then(|slot| context.variable_name(slot));
        let code = &context.frame().code.body.statements;
        code.iter().filter(|it| it.assigns == statement.assigns).count() == 1
            && matches!(statement.op, Op::Read(_))
            && ranges
                .iter()
                .filter_map(|it| it.first())
                .flat_map(Node::parts)
                .any(|it| it.name() == name)
    }

    pub fn assigns_operand(&self, at: usize) -> bool {
        let assigned = self.search.context.at(at).statement().assigns;
        assigned.is_some_and(|slot| self.found.expression.reads(slot))
    }
}
