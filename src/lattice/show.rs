//! An element as text.

use std::cell::Cell;

use super::{AccessPath, Elem, Known, Lattice};
use crate::ir::Slot;

/// Fields can nest to an exponentially long text, so only this many are spelled out.
const MOST_PARTS: usize = 200;
/// A type counts as one more part for each stretch of this length.
const PART_LENGTH: usize = 25;

impl Lattice {
    /// `Int64`, `Const(3)`, `Partial(Tuple{Int64, Bool}, [Int64, Const(true)])` or
    /// `Conditional(x, Int64, Nothing)`, inside `Alias(w.item, …)`, `Limited(…)` and
    /// `MaybeUndef(…)` where they apply, and then the facts of added layers.
    pub fn show(&self, elem: Elem, slot_name: &dyn Fn(Slot) -> String) -> String {
        self.show_within(elem, slot_name, &Cell::new(MOST_PARTS))
    }

    /// Without the facts that added layers have of the value as a whole.
    pub fn show_bare(&self, elem: Elem, slot_name: &dyn Fn(Slot) -> String) -> String {
        self.bare_within(elem, slot_name, &Cell::new(MOST_PARTS - 1))
    }

    fn show_within(
        &self,
        elem: Elem,
        slot_name: &dyn Fn(Slot) -> String,
        parts: &Cell<usize>,
    ) -> String {
        if parts.replace(parts.get().saturating_sub(1)) == 0 {
            return "…".to_owned();
        }
        let bare = self.bare_within(elem, slot_name, parts);
        self.shown_facts(elem, slot_name).iter().fold(bare, |text, fact| text + " " + &fact.1)
    }

    fn bare_within(
        &self,
        elem: Elem,
        slot_name: &dyn Fn(Slot) -> String,
        parts: &Cell<usize>,
    ) -> String {
        let ty = || {
            let text = self.types.show(elem.ty());
            parts.set(parts.get().saturating_sub(text.len() / PART_LENGTH));
            text
        };
        let inner = |part: Elem| self.show_within(part, slot_name, parts);
        let value = match elem.known() {
            Known::Nothing => ty(),
            Known::Constant(val) => format!("Const({})", self.types.show_value(val)),
            Known::Variable(var) => format!("TypeVar({})", self.types.show(var)),
            Known::Fields(index) => {
                let ty = ty();
                let fields: Vec<String> =
                    self.fields.item(index).iter().copied().map(inner).collect();
                format!("Partial({ty}, [{}])", fields.join(", "))
            }
            Known::Closure(index) => {
                format!("Closure({}, {})", ty(), inner(self.closures.item(index).captures))
            }
            Known::Conditional(index) => {
                let test = self.conditionals.item(index);
                format!(
                    "Conditional({}, {}, {})",
                    slot_name(test.slot),
                    inner(test.if_true),
                    inner(test.if_false)
                )
            }
        };
        let value = match self.alias(elem) {
            Some(path) => format!("Alias({}, {value})", self.show_path(path, slot_name)),
            None => value,
        };
        let marks = [(elem.is_limited(), "Limited"), (elem.maybe_undefined(), "MaybeUndef")];
        marks
            .into_iter()
            .filter(|mark| mark.0)
            .fold(value, |text, (_, mark)| format!("{mark}({text})"))
    }

    /// `w.item`.
    pub fn show_path(&self, path: AccessPath, slot_name: &dyn Fn(Slot) -> String) -> String {
        let (slot, fields) = self.resolve_path(path);
        fields.iter().fold(slot_name(slot), |text, field| {
            match self.types.field_names(self.types.unwrap(field.owner.ty())).get(field.index) {
                Some(&name) => format!("{text}.{}", self.types.text(name)),
                None => format!("{text}[{}]", field.index + 1),
            }
        })
    }
}
