//! An element as text.

use super::{Elem, Known, Lattice};
use crate::ir::Slot;

impl Lattice {
    /// `Int64`, `Const(3)`, `Partial(Tuple{Int64, Bool}, [Int64, Const(true)])` or
    /// `Conditional(x, Int64, Nothing)`, inside `Limited(…)` and `MaybeUndef(…)` where they apply.
    pub fn show(&self, elem: Elem, slot_name: &dyn Fn(Slot) -> String) -> String {
        let ty = || self.types.show(elem.ty);
        let inner = |part: Elem| self.show(part, slot_name);
        let value = match elem.known {
            Known::Nothing => ty(),
            Known::Constant(val) => format!("Const({})", self.types.show_value(val)),
            Known::Variable(var) => format!("TypeVar({})", self.types.show(var)),
            Known::Fields(index) => {
                let fields: Vec<String> =
                    self.fields.item(index).iter().copied().map(inner).collect();
                format!("Partial({}, [{}])", ty(), fields.join(", "))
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
        let marks = [(elem.is_limited(), "Limited"), (elem.maybe_undefined, "MaybeUndef")];
        marks
            .into_iter()
            .filter(|mark| mark.0)
            .fold(value, |text, (_, mark)| format!("{mark}({text})"))
    }
}
