//! Ties a boxed variable's reads, in closures too, to its assignments and captures.

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::code::builtin;
use super::{Explainer, Point, Visit};
use crate::infer::FrameId;
use crate::ir::{Builtin, Op, Operand, Slot};
use crate::types::{Memo, Sym, Ty};
use crate::world::MethodId;

/// A boxed variable's name, with the method and statement that make its box if they are known.
pub(super) type BoxKey = (Sym, Option<(MethodId, usize)>);

pub(super) struct BoxedVariable<'a> {
    pub name: Sym,
    /// The statement that makes the box, or the read if that is not in the call tree.
    pub made: Point,
    pub assignments: &'a [Point],
    pub captures: &'a [Point],
}

#[derive(Default)]
pub(super) struct Boxes {
    /// The statement of a frame that first puts a box in each slot.
    made: Memo<FrameId, Rc<FxHashMap<Slot, usize>>>,
    /// The statements of the user's frames that make an object of each type.
    constructions: OnceCell<FxHashMap<Ty, Vec<Point>>>,
    uses: OnceCell<FxHashMap<BoxKey, Uses>>,
}

#[derive(Default)]
struct Uses {
    assignments: Vec<Point>,
    captures: Vec<Point>,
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

    /// The variable whose box a statement makes or reads, if the box is made in the call tree.
    pub(super) fn box_key(&self, point: Point) -> Option<BoxKey> {
        let (name, made) = self.box_at(point)?;
        made.map(|_| self.key(name, made))
    }

    /// The variable whose box a statement makes or reads.
    pub(super) fn boxed_variable(&self, point: Point) -> Option<BoxedVariable<'_>> {
        let (name, made) = self.box_at(point)?;
        let uses = self.box_uses().get(&self.key(name, made));
        Some(BoxedVariable {
            name,
            made: made.unwrap_or(point),
            assignments: uses.map_or(&[], |uses| &uses.assignments),
            captures: uses.map_or(&[], |uses| &uses.captures),
        })
    }

    fn box_at(&self, point: Point) -> Option<(Sym, Option<Point>)> {
        self.boxed_at(point).map(|name| (name, Some(point))).or_else(|| self.box_of(point, 1))
    }

    fn key(&self, name: Sym, made: Option<Point>) -> BoxKey {
        (name, made.map(|made| (self.frame(made.visit).instance.method, made.at)))
    }

    fn box_uses(&self) -> &FxHashMap<BoxKey, Uses> {
        self.boxes.uses.get_or_init(|| {
            let mut all: FxHashMap<_, Uses> = FxHashMap::default();
            for (point, inferred) in self.users_statements() {
                let is_store = builtin(inferred) == Some(Builtin::SetField);
                let is_new = matches!(self.statement(point).op, Op::New(_));
                let operands = inferred.operands.iter().enumerate();
                let boxes = operands.filter(|&(index, operand)| {
                    operand.ty() == Ty::BOX && (is_new || (is_store && index == 1))
                });
                for (name, made) in boxes.filter_map(|(index, _)| self.box_of(point, index)) {
                    let uses = all.entry(self.key(name, made)).or_default();
                    if is_store { &mut uses.assignments } else { &mut uses.captures }.push(point);
                }
            }
            all
        })
    }

    /// The name of the box that an operand is, and where it is made.
    fn box_of(&self, point: Point, index: usize) -> Option<(Sym, Option<Point>)> {
        if let Operand::Slot(slot) = self.written(point, index)? {
            let made = point.visit.at(*self.boxes_made(point.visit).get(&slot)?);
            return Some((self.boxed_at(made)?, Some(made)));
        }
        // A closure keeps each box in a field that is named after the variable.
        let field = self.field_read(self.producer(point, index)?)?;
        let name = *self.types.field_names(field.owner).get(field.index)?;
        Some((name, self.maker(point.visit, name, self.users_frames().len())))
    }

    fn boxes_made(&self, visit: Visit) -> Rc<FxHashMap<Slot, usize>> {
        self.boxes.made.get(self.frame_id(visit), || {
            let last_first = (0..self.frame(visit).statements.len()).rev().map(|at| visit.at(at));
            let made = last_first.filter(|&point| self.boxed_at(point).is_some());
            Rc::new(made.filter_map(|it| Some((self.statement(it).assigns?, it.at))).collect())
        })
    }

    /// Where the box that a closure holds is made: in the frame that makes the closure, or in one
    /// at most `levels` further out.
    fn maker(&self, closure: Visit, name: Sym, levels: usize) -> Option<Point> {
        let (frame, further) = (self.frame(closure), levels.checked_sub(1)?);
        let (new, index) = frame.arguments.iter().find_map(|argument| {
            let mut all = self.constructions().get(&argument.ty())?.iter();
            let fields = self.types.field_names(argument.ty());
            let index = fields.iter().position(|&field| field == name)?;
            let new =
                all.find(|new| self.frame(new.visit).instance.method != frame.instance.method);
            Some((*new?, index))
        })?;
        match self.written(new, index + 1)? {
            Operand::Slot(_) => self.box_of(new, index + 1)?.1,
            _ => self.maker(new.visit, name, further),
        }
    }

    fn constructions(&self) -> &FxHashMap<Ty, Vec<Point>> {
        self.boxes.constructions.get_or_init(|| {
            let mut all: FxHashMap<_, Vec<_>> = FxHashMap::default();
            for (point, inferred) in self.users_statements() {
                if matches!(self.statement(point).op, Op::New(_)) {
                    all.entry(inferred.result.ty()).or_default().push(point);
                }
            }
            all
        })
    }
}
