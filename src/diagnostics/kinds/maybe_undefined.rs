//! A local variable is read on a path that has not assigned it.

use super::prelude::*;
use crate::diagnostics::{guards, unassigned};
use crate::infer::{Inferred, Remark};
use crate::ir::{Op, Operand, Slot};
use crate::world::Global;

pub const KIND: Kind = Kind { symptom, ..Kind::NONE };
const SYMPTOM: SymptomKind = SymptomKind { severity: Severity::Error, name: "maybe-undefined" };

/// How many of a variable's assignments are shown.
const SHOWN_ASSIGNMENTS: usize = 8;

#[derive(Clone, Copy)]
struct MaybeUndefined {
    slot: Slot,
    /// Whether no path assigns it.
    is_certain: bool,
}

fn symptom(_: &Tracer, point: Point, inferred: Inferred) -> Option<Box<dyn Symptom>> {
    let mut operands = point.statement().op.operands().iter().zip(inferred.operands);
    operands.find_map(|(&operand, held)| match operand {
        Operand::Slot(slot)
            if (held.maybe_undefined() || held.is_bottom())
                && point.is_own()
                && unassigned::is_read_unassigned(point, slot) =>
        {
            Some(Box::new(MaybeUndefined { slot, is_certain: held.is_bottom() }) as _)
        }
        _ => None,
    })
}

impl MaybeUndefined {
    fn name<'a>(self, point: Point<'a>) -> &'a str {
        point.context.variable_name(self.slot).unwrap_or_default()
    }

    fn advice(self, read: Point) -> String {
        let (context, name) = (read.context, self.name(read));
        let (code, module) = (&context.frame().code, context.frame().method.module);
        let statements = &code.body.statements;
        let hidden = read.analysis().world.global(module, code.body.slots[self.slot.index()].name);
        let renewed = statements[..read.at].iter().rposition(|it| it.op == Op::Undefine(self.slot));
        let is_in_loop = |at: usize| {
            let mut jumps = statements[read.at..].iter().filter_map(|it| it.op.target());
            jumps.any(|target| target as usize <= at)
        };
        match hidden {
            Some(Global::Variable { .. }) if self.is_certain => format!(
                "Assigning {name} makes it local. For the global, write `global {name}` first."
            ),
            _ if renewed.is_some_and(is_in_loop) => {
                format!("Each turn of the loop has a new {name}. Give it a value before the loop.")
            }
            _ => format!("Give {name} a value at the top of the function, or on every path."),
        }
    }
}

impl Symptom for MaybeUndefined {
    fn kind(&self) -> SymptomKind {
        SYMPTOM
    }

    fn message(&self, point: Point) -> String {
        let verb = if self.is_certain { "is" } else { "may be" };
        format!("{} {verb} read before it is assigned", self.name(point))
    }

    /// In a generic method, a call that inference gave up on may be one that always throws, and
    /// a test of a type is decided once the types are known.
    fn is_reported(&self, point: Point, _: Scope) -> bool {
        let is_unknown =
            |it: &Remark| matches!(it, Remark::RecursionLimited | Remark::GeneratorNotRun);
        let mut before = point.context.reached().take_while(|it| it.0.at < point.at);
        self.is_certain
            || !generic::is_at(point)
            || !(before.any(|it| it.1.remarks.iter().any(is_unknown))
                || guards::follows_type_test(point))
    }

    fn traces<'a>(&self, tracer: &Tracer<'a>, point: Point<'a>) -> Vec<Trace<'a>> {
        tracer.blame(point, |_| Some(Trace::new(*self, point, true)))
    }
}

impl Root for MaybeUndefined {
    fn describe(&self, point: Point) -> Rc<Cause> {
        let (context, name) = (point.context, self.name(point));
        let (frame, paths) = (context.frame(), if self.is_certain { "no" } else { "not every" });
        let statements = frame.code.body.statements.iter();
        let assignments = statements.filter(|it| it.assigns == Some(self.slot));
        let related = assignments.map(|it| ("assigned".to_owned(), context.place(it.line)));
        Cause::new(SYMPTOM.name, name, point.place())
            .saying(format!("{paths} path to this line assigns {name}"), self.advice(point))
            .with_related(related.take(SHOWN_ASSIGNMENTS))
            .identified_by(format!("{} {}", context.place(0), self.slot.0))
            .into()
    }
}
