//! Describes the rows of a listing.

use std::sync::Arc;

use anyhow::Result;

use super::Subject;
use super::inference::{Inference, typing};
use crate::diagnostics::dynamic_call;
use crate::ir::{Op, Operand, escaped};
use crate::lattice::{Elem, Layers};
use crate::listing::{
    Inlined, Remark, Span, Stability, Statement, Typing, excuse_iteration, is_unnamed,
};
use crate::read::paste::{Location, Typed};

/// How many of the innermost calls that a row was inlined through are kept.
const DEEPEST_INLINING: usize = 32;

impl Subject<'_> {
    pub(super) fn statements(self, inference: &Inference) -> Result<Vec<Statement>> {
        let Subject { printed, listing, .. } = self;
        let usual = (inference.layers != Layers::julia())
            .then(|| Inference::new(self, Layers::julia()))
            .transpose()?;
        let scope = |(it, _): &(Location, _)| {
            Arc::new(Inlined {
                function: escaped(&it.function),
                name: escaped(&it.function),
                file: escaped(&it.file),
                line: it.line,
            })
        };
        let scopes: Vec<_> = printed.scopes.iter().map(scope).collect();
        let mut is_used = vec![listing.is_fragment; printed.rows.len()];
        for operand in listing.body.statements.iter().flat_map(|it| it.op.operands()) {
            if let Operand::Ssa(at) = *operand {
                is_used[at as usize] = true;
            }
        }
        let is_in_paste = self.source_place().is_none();
        let mut is_introduced = vec![false; listing.variables.len()];
        let describe = |at: usize| {
            let (row, entry, code) =
                (&printed.rows[at], &listing.entries[at], &listing.body.statements[at]);
            let mut remarks: Vec<_> = entry.remarks.iter().map(|it| escaped(it)).collect();
            if let Some(slot) = code.assigns
                && !std::mem::replace(&mut is_introduced[slot.index()], true)
                && let Some(ty) = listing
                    .type_of(Operand::Slot(slot))
                    .filter(|it| self.stability(it).is_warned_of())
            {
                let name = self.paste.world.types.text(listing.body.slots[slot.index()].name);
                let is_loop_state = is_unnamed(name)
                    && entry.callee.as_deref() == Some("iterate")
                    && self.stability(ty) == Stability::SmallUnion;
                let remark = escaped(&format!("the variable {name} is {}", ty.text));
                remarks.extend((!is_loop_state).then_some(remark));
            }
            if self.code().row(at).makes_box() {
                remarks.push("boxes a captured variable".to_owned());
            }
            let elems =
                (inference.value(at), usual.as_ref().and_then(|it| Some((it, it.value(at)?))));
            let mut typing = entry.ty.as_ref().map(|ty| printed_typing(ty, inference, elems));
            if let Some(typing) = &mut typing {
                typing.stability =
                    typing.stability.unless_unused(is_used[at] || code.assigns.is_some());
            }
            remarks.extend(self.engines_remarks(at, inference, typing.as_ref()));
            let outward = std::iter::successors(row.scope, |&it| printed.scopes[it as usize].1);
            let callees = outward.filter(|&it| printed.scopes[it as usize].1.is_some());
            let mut inlined: Vec<_> =
                callees.take(DEEPEST_INLINING).map(|it| scopes[it as usize].clone()).collect();
            inlined.reverse();
            Statement {
                id: row.number as usize,
                number: row.number as usize,
                block: row.block as usize,
                origin: at,
                span: Span::line(if is_in_paste { row.line } else { row.source_line }),
                expr: self.expr(at),
                is_unreached: entry.is_dead,
                is_dynamic: dynamic_call::is_printed_at(self.code().row(at)),
                is_lookup: matches!(code.op, Op::Read(Operand::Global(..)))
                    && code.assigns.is_none()
                    && entry.ty.as_ref().is_some_and(|ty| ty.says.is_constant),
                typing,
                inlined,
                cost: row.cost.or_else(|| self.cost(at)),
                effects: inference
                    .inferred(at)
                    .filter(|_| entry.callee.is_some())
                    .map(|it| it.effects),
                function: entry.callee.as_deref().map(escaped),
                callees: self.callees(at),
                remarks: remarks.into_iter().map(Remark::Paste).collect(),
                ..Statement::default()
            }
        };
        let mut statements: Vec<_> = (0..printed.rows.len()).map(describe).collect();
        excuse_iteration(&mut statements);
        Ok(statements)
    }

    fn engines_remarks(
        self,
        at: usize,
        inference: &Inference,
        typing: Option<&Typing>,
    ) -> Vec<String> {
        let (entry, op) = (&self.listing.entries[at], &self.listing.body.statements[at].op);
        let mut remarks: Vec<_> =
            inference.undefined(at).map(|name| format!("{name} may be undefined")).collect();
        if inference.is_unreached(at) {
            remarks.push("rlyeh finds that it never runs".to_owned());
        }
        // That a literal or a copy is what it reads goes without saying.
        let is_plain = match op {
            Op::Read(Operand::Slot(_)) => entry.ty.is_none(),
            Op::Read(_) => true,
            _ => false,
        };
        if let Some(elem) =
            inference.value(at).filter(|_| inference.inferred(at).is_some() && !is_plain)
        {
            let is_new = inference.is_sharper(elem, self.listing.type_at(at).map(|ty| &ty.says));
            if typing.is_some() && !is_new {
                return remarks;
            }
            let (text, facts) = inference.show(elem);
            match typing {
                Some(typing) if !typing.shown.starts_with(&text) => {
                    remarks.push(format!("rlyeh infers {text}"))
                }
                None if is_new || !facts.is_empty() => {
                    remarks.push(
                        facts.iter().fold(format!("rlyeh infers {text}"), |all, it| {
                            format!("{all} {}", it.1)
                        }),
                    );
                }
                _ => {}
            }
        }
        remarks
    }

    pub(super) fn stability(self, ty: &Typed) -> Stability {
        self.code().stability(ty)
    }
}

/// The type as printed, unless the engine's differs from what it finds under Julia's layers.
pub fn printed_typing(
    ty: &Typed,
    inference: &Inference,
    (elem, usual): (Option<Elem>, Option<(&Inference, Elem)>),
) -> Typing {
    let printed = escaped(&ty.text);
    let Some(elem) = elem.filter(|_| inference.layers != Layers::julia()) else {
        return typing(printed.clone(), printed, inference.subject.stability(ty), Vec::new());
    };
    let (text, facts) = inference.show(elem);
    if ty.says.is_exact && usual.is_some_and(|(usual, elem)| usual.show(elem).0 != text) {
        let stability = Stability::of(&inference.tree.analysis.world.types, elem);
        return typing(text, printed, stability, facts);
    }
    typing(printed.clone(), printed, inference.subject.stability(ty), facts)
}
