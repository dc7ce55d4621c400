//! A row of a paste as an expression that keeps Julia's text.

use super::expr::{Expr, Operand, Target, Verbatim};
use crate::ir::{self, escaped};
use crate::read::paste::{self, AnnotatedBody, Entry, Printed, Reference};
use crate::types::Types;

impl Expr {
    pub fn of_printed(
        types: &Types,
        printed: &Printed,
        listing: &AnnotatedBody,
        at: usize,
    ) -> Self {
        let body = &listing.body;
        let name = |name| escaped(types.text(name));
        let number = |at: u32| printed.rows.get(at as usize).map_or(0, |it| it.number as usize);
        let operand = |operand| match operand {
            ir::Operand::Ssa(at) => Operand::Value(number(at)),
            ir::Operand::Slot(slot) => Operand::Variable(name(body.slots[slot.index()].name)),
            ir::Operand::Literal(val) => Operand::literal(types, val),
            ir::Operand::Global(module, global) => {
                Operand::Global { module: Some(name(module.0)), name: name(global) }
            }
            ir::Operand::StaticParam(index) => Operand::StaticParam((index + 1).to_string()),
            ir::Operand::BoundsCheck => Operand::BoundsCheck(None),
        };
        let (statement, verbatim) = (&body.statements[at], verbatim(&listing.entries[at]));
        let assigns = match (statement.assigns, verbatim.holes.first()) {
            (Some(_), Some((_, Operand::Variable(name)))) => Some(name.clone()),
            _ => None,
        };
        let verbatim = Some(Box::new(verbatim));
        Expr { assigns, verbatim, ..Expr::of(types, &statement.op, operand, number) }
    }
}

fn verbatim(entry: &Entry) -> Verbatim {
    let target = |target| match target {
        paste::Target::Statement(number) => Target::Statement(number as usize),
        paste::Target::Block(number) => Target::Block(number as usize),
    };
    let (mut text, mut holes, mut done) = (String::new(), Vec::new(), 0);
    for (range, reference) in &entry.references {
        let written = &entry.text[range.clone()];
        let digits = written.trim_start_matches(['#', '%']);
        let (operand, length) = match *reference {
            Reference::Variable(_) => (Operand::Variable(escaped(written)), written.len()),
            // A hole would be printed without the leading zero.
            _ if digits.len() > 1 && digits.starts_with('0') => continue,
            Reference::Value(number) => (Operand::Value(number as usize), written.len()),
            Reference::Jump(to) => (Operand::Jump(target(to)), digits.len()),
            Reference::Edge(from) => (Operand::Edge(target(from)), digits.len()),
        };
        text += &escaped(&entry.text[done..range.end - length]);
        holes.push((text.len(), operand));
        done = range.end;
    }
    Verbatim { text: text + &escaped(&entry.text[done..]), holes }
}
