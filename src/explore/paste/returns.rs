//! Why a listing's result is not of one type, by the returns that it shows.

use super::Subject;
use crate::diagnostics::{Cause, Chain, ChainLink};
use crate::explore::Stability;
use crate::ir::{Op, Operand, escaped};
use crate::types::Ty;

/// How many returns a cause names.
const MOST_RETURNS: usize = 16;

/// A row that returns, with the type of its value if the listing tells it.
struct Exit {
    at: usize,
    ty: Option<String>,
    is_exact: bool,
}

impl Subject<'_> {
    /// `None` if the result is of one type, as far as the listing shows.
    pub(super) fn result_chain(self) -> Option<Chain> {
        let exits = self.exits();
        let mut types: Vec<&str> = Vec::new();
        for ty in exits.iter().filter_map(|exit| exit.ty.as_deref()) {
            if types.len() < MOST_RETURNS && !types.contains(&ty) {
                types.push(ty);
            }
        }
        let result = match &self.listing.returns {
            Some(ty) => self.stability(ty).is_warned_of().then(|| escaped(&ty.text))?,
            None => (types.len() > 1).then(|| types.join(" or "))?,
        };
        // One return may account for all of it, and then its value is what needs explaining.
        let is_whole =
            |exit: &&Exit| exit.ty.as_ref().is_some_and(|it| it.eq_ignore_ascii_case(&result));
        if let Some(exit) = exits.iter().find(is_whole) {
            return Some(self.chain_from(exit.at));
        }
        let mut steps: Vec<_> = exits.iter().collect();
        let last = Exit { at: self.printed.rows.len() - 1, ty: None, is_exact: false };
        if steps.is_empty() {
            steps.push(&last);
        }
        let name = escaped(self.printed.function().unwrap_or("the result"));
        let is_told = exits.iter().all(|exit| exit.ty.is_some());
        let (kind, statement, advice) = match exits.len() {
            count if count < 2 || (is_told && types.len() < 2) => (
                "missing-fact",
                format!("the result is {result}, and the paste does not show why"),
                "To see further takes the whole listing, or Julia and the code.",
            ),
            count => {
                let given = if is_told { types.join(" or ") } else { result.clone() };
                (
                    "merged-branches",
                    format!("its {count} returns give {given}, by the branch taken"),
                    "Give every return the same type, as with `zero(x)` in place of `0`.",
                )
            }
        };
        let shown = |exit: &Exit| exit.ty.clone().unwrap_or_else(|| "not printed".to_owned());
        let related = exits.iter().take(MOST_RETURNS).map(|it| (shown(it), self.place(it.at)));
        let cause = Cause::new(kind, &name, self.place(steps[0].at))
            .saying(statement, advice)
            .with_related(related)
            .identified_by(self.index);
        let link = |exit: &Exit| ChainLink {
            ty: shown(exit),
            stability: exit.is_exact.then_some(Stability::Concrete),
            ..self.link(exit.at)
        };
        Some(Chain::new(steps[0].at, format!("the result is {result}"), steps, link, cause))
    }

    fn exits(self) -> Vec<Exit> {
        let exit = |(at, statement): (usize, &crate::ir::Statement)| {
            let Op::Return(value) = statement.op else { return None };
            let (ty, is_exact) = self.returned(value).unzip();
            Some(Exit { at, ty, is_exact: is_exact == Some(true) })
        };
        self.listing.body.statements.iter().enumerate().filter_map(exit).collect()
    }

    /// The type of a returned value, and whether it is concrete.
    fn returned(self, value: Operand) -> Option<(String, bool)> {
        let types = &self.paste.world.types;
        let ty = match (self.listing.type_of(value), value) {
            (Some(ty), _) if ty.says.is_extended && ty.says.is_exact => ty.says.bound,
            (Some(ty), _) => {
                return Some((escaped(&ty.text), self.stability(ty) <= Stability::Concrete));
            }
            (None, Operand::Literal(val)) => types.dispatch_type_of(val),
            (None, Operand::Slot(slot)) => self.program.slot_types[slot.index()]?,
            _ => return None,
        };
        (ty != Ty::ANY).then(|| (types.show(ty), true))
    }
}
