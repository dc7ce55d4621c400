//! What the engine makes of a listing under one set of layers, beside what was printed.

use anyhow::Result;

use super::Subject;
use crate::infer::{Frame, Inferred};
use crate::ir::{Op, Operand, Slot, escaped};
use crate::lattice::{Elem, Layers};
use crate::listing::{Reading, Stability, Typing};
use crate::read::paste::{Annotation, Entry};
use crate::tree::Tree;
use crate::types::Ty;

pub struct Inference<'a> {
    pub subject: Subject<'a>,
    pub layers: Layers,
    pub tree: Tree,
    /// Whether a row that the engine did not reach never runs. Not so if the engine and the
    /// paste disagree on any row, as they may when it is of another Julia or has been edited.
    knows_flow: bool,
}

impl<'a> Inference<'a> {
    pub fn new(subject: Subject<'a>, layers: Layers) -> Result<Self> {
        let Subject { paste, listing, program, .. } = subject;
        let tree = Tree::infer(&paste.world, &program.instance, layers, &Default::default())?;
        let mut inference = Self { subject, layers, tree, knows_flow: false };
        let agrees = |at: usize| {
            let (op, entry) = (&listing.body.statements[at].op, &listing.entries[at]);
            let may_end = !op.falls_through()
                || entry.callee.as_deref() == Some("throw")
                || subject.code().row(at).never_returns();
            inference.found(at).is_none_or(|it| may_end || inference.fits(at, it.result))
        };
        inference.knows_flow = program.follows_flow && (0..listing.entries.len()).all(agrees);
        Ok(inference)
    }

    /// Whether an element has any value that the row's printed type allows.
    fn fits(&self, at: usize, elem: Elem) -> bool {
        let printed =
            self.subject.listing.entries[at].ty.as_ref().map_or(Ty::ANY, |ty| ty.says.bound);
        !elem.is_bottom()
            && (printed == elem.ty() || self.subject.paste.world.types.overlaps(printed, elem.ty()))
    }

    pub fn frame(&self) -> &Frame {
        self.tree.frame(self.tree.root)
    }

    fn found(&self, at: usize) -> Option<Inferred<'_>> {
        self.frame().statements.get(self.subject.program.places[at] as usize)
    }

    /// The row as the engine worked it out itself.
    pub fn inferred(&self, at: usize) -> Option<Inferred<'_>> {
        self.found(at).filter(|it| self.subject.program.is_inferred[at] && self.fits(at, it.result))
    }

    pub fn is_unreached(&self, at: usize) -> bool {
        self.knows_flow
            && self.found(at).is_none()
            && self.subject.listing.body.statements[at].op.falls_through()
    }

    /// The row's value, if it has one.
    pub fn value(&self, at: usize) -> Option<Elem> {
        let has_value = matches!(
            self.subject.listing.body.statements[at].op,
            Op::Read(_)
                | Op::Call(_)
                | Op::New(_)
                | Op::Foreign(_)
                | Op::IsDefined(_)
                | Op::Optimized(..)
        );
        self.found(at).map(|it| it.result).filter(|it| has_value && self.fits(at, *it))
    }

    /// What the listing returns, if the engine has seen all of it.
    pub fn result(&self) -> Option<Elem> {
        self.knows_flow.then_some(self.frame().result)
    }

    fn slot_name(&self, slot: Slot) -> String {
        escaped(&self.subject.program.slot_names[slot.index()])
    }

    /// The element as text, without the facts of added layers, and those.
    pub fn show(&self, elem: Elem) -> (String, Vec<(&'static str, String)>) {
        let lattice = &self.tree.analysis.lattice;
        let name = |slot| self.slot_name(slot);
        (escaped(&lattice.show_bare(elem, &name)), lattice.shown_facts(elem, &name))
    }

    /// Whether an element says more than what was printed, if anything was.
    pub fn is_sharper(&self, elem: Elem, printed: Option<&Annotation>) -> bool {
        let (lattice, types) = (&self.tree.analysis.lattice, &self.subject.paste.world.types);
        let is_singleton = lattice.only_value(Elem::of(elem.ty())).is_some();
        let is_telling =
            lattice.as_conditional(elem).is_none_or(|test| test.if_true != test.if_false);
        let says_more = !elem.is_just_type() && !is_singleton && is_telling;
        match printed {
            None => says_more || elem.ty() != Ty::ANY,
            Some(says) if says.is_constant => false,
            Some(says) if says.is_extended => elem.constant().is_some(),
            Some(says) => says_more || (says.is_exact && !types.subtype(says.bound, elem.ty())),
        }
    }

    /// The variables that a row reads, and that may not be assigned by then.
    pub fn undefined(&self, at: usize) -> impl Iterator<Item = String> {
        let (place, frame) = (self.subject.program.places[at] as usize, self.frame());
        let op = &frame.code.body.statements[place].op;
        let is_read = !matches!(
            self.subject.listing.body.statements[at].op,
            Op::Optimized(..) | Op::IsDefined(_)
        );
        let held = self
            .found(at)
            .filter(|_| is_read && self.knows_flow)
            .into_iter()
            .flat_map(|it| it.operands);
        op.operands().iter().zip(held).filter_map(|(operand, elem)| match *operand {
            Operand::Slot(slot) if elem.maybe_undefined() => Some(self.slot_name(slot)),
            _ => None,
        })
    }

    pub fn readings(&self) -> Vec<Reading> {
        let read = |(at, entry): (usize, &Entry)| {
            let typing = self.value(at).map(|elem| {
                let (text, facts) = self.show(elem);
                let printed =
                    entry.ty.as_ref().filter(|ty| !ty.says.is_exact && elem.is_just_type());
                let qualified = printed.map_or(text, |ty| escaped(&ty.text));
                let stability =
                    entry.ty.as_ref().map_or(Stability::Moot, |ty| self.subject.stability(ty));
                typing(qualified.clone(), qualified, stability, facts)
            });
            Reading {
                expr: self.subject.expr(at),
                is_reached: !entry.is_dead && !self.is_unreached(at),
                typing,
                remarks: Vec::new(),
                is_limited: false,
                maybe_undefined: self.undefined(at).next().is_some(),
                alias: None,
            }
        };
        self.subject.listing.entries.iter().enumerate().map(read).collect()
    }
}

pub fn typing(
    element: String,
    qualified: String,
    stability: Stability,
    facts: Vec<(&'static str, String)>,
) -> Typing {
    let shown = facts.iter().fold(element, |text, fact| format!("{text} {}", fact.1));
    Typing { shown, qualified: qualified.into(), stability, facts, refinement: None }
}
