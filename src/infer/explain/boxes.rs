//! Ties a boxed variable's reads, in closures too, to its assignments and captures.

use super::code::builtin;
use super::{Explainer, Point, Visit};
use crate::ir::{Builtin, Op, Operand};
use crate::types::{Sym, Ty};

pub(super) struct BoxedVariable {
    pub name: Sym,
    /// The statement that makes the box, or the read if that is not in the call tree.
    pub made: Point,
    pub assignments: Vec<Point>,
    pub captures: Vec<Point>,
}

impl Explainer<'_> {
    /// The name of the variable that a statement makes a box for.
    pub(super) fn boxed_at(&self, point: Point) -> Option<Sym> {
        let statement = self.statement(point);
        let slots = &self.frame(point.visit).code.body.slots;
        let makes_box = matches!(statement.op, Op::Call(_))
            && self.types.type_parameter(self.operands(point).first()?.ty()) == Some(Ty::BOX);
        statement.assigns.filter(|_| makes_box).map(|slot| slots[slot.index()].name)
    }

    /// The variable whose box a statement makes or reads.
    pub(super) fn boxed_variable(&self, point: Point) -> Option<BoxedVariable> {
        let (name, made) = match self.boxed_at(point) {
            Some(name) => (name, Some(point)),
            None => self.box_of(point, 1)?,
        };
        let line = |made: Option<Point>| {
            made.map(|made| (self.frame(made.visit).instance.method, made.at))
        };
        let is_same = |point: Point, index: usize| {
            self.operands(point).get(index).is_some_and(|operand| operand.ty() == Ty::BOX)
                && self
                    .box_of(point, index)
                    .is_some_and(|it| (it.0, line(it.1)) == (name, line(made)))
        };
        let (mut assignments, mut captures) = (Vec::new(), Vec::new());
        for (point, inferred) in self.users_frames().iter().flat_map(|&visit| self.reached(visit)) {
            let is_new = matches!(self.statement(point).op, Op::New(_));
            if builtin(inferred) == Some(Builtin::SetField) && is_same(point, 1) {
                assignments.push(point);
            } else if is_new && (1..inferred.operands.len()).any(|index| is_same(point, index)) {
                captures.push(point);
            }
        }
        Some(BoxedVariable { name, made: made.unwrap_or(point), assignments, captures })
    }

    /// The name of the box that an operand is, and where it is made.
    fn box_of(&self, point: Point, index: usize) -> Option<(Sym, Option<Point>)> {
        if let Operand::Slot(slot) = self.written(point, index)? {
            let mut points = self.reached(point.visit).map(|(point, _)| point);
            let made = points.find(|&point| {
                self.statement(point).assigns == Some(slot) && self.boxed_at(point).is_some()
            })?;
            return Some((self.boxed_at(made)?, Some(made)));
        }
        // A closure keeps each box in a field that is named after the variable.
        let field = self.field_read(self.producer(point, index)?)?;
        let name = *self.types.field_names(field.owner).get(field.index)?;
        Some((name, self.maker(point.visit, name, self.users_frames().len())))
    }

    /// Where the box that a closure holds is made: in the frame that makes the closure, or in one
    /// at most `levels` further out.
    fn maker(&self, closure: Visit, name: Sym, levels: usize) -> Option<Point> {
        let arguments = &self.frame(closure).arguments;
        let is_closure = |ty: Ty| arguments.iter().any(|argument| argument.ty() == ty);
        let frames = self.users_frames().iter().filter(|&&visit| {
            levels > 0 && self.frame(visit).instance.method != self.frame(closure).instance.method
        });
        let (new, inferred) =
            frames.flat_map(|&visit| self.reached(visit)).find(|(point, new)| {
                matches!(self.statement(*point).op, Op::New(_))
                    && is_closure(new.result.ty())
                    && self.types.field_names(new.result.ty()).contains(&name)
            })?;
        let index =
            self.types.field_names(inferred.result.ty()).iter().position(|&it| it == name)?;
        match self.written(new, index + 1)? {
            Operand::Slot(_) => self.box_of(new, index + 1)?.1,
            _ => self.maker(new.visit, name, levels - 1),
        }
    }
}
