//! Why a captured variable is boxed, and the change that removes the box and keeps the result.
//!
//! A copy is advised only where no closure can see a later assignment. A `Ref` is right in every
//! other case but a data race, which it would hide.

use rustc_hash::FxHashSet;

use super::prelude::*;
use crate::diagnostics::advice::assigned_text;
use crate::diagnostics::contexts::Context;
use crate::diagnostics::lowered::Lowered;
use crate::diagnostics::sharing::{Access, Sharing, Threads};
use crate::diagnostics::stored::{self, Value};
use crate::ir::Operand;
use crate::types::Ty;

/// The types that `Threads.atomic_add!` is advised for.
const ATOMIC: &[Ty] = &[Ty::INT, Ty::INT32, Ty::UINT64, Ty::UINT32, Ty::FLOAT64, Ty::FLOAT32];

/// The message and the advice. `maker` is the function that has the variable.
pub fn words(name: &str, maker: Context, sharing: &Sharing) -> (String, String) {
    let writers = sharing.stores.iter().map(|it| it.threads).max().unwrap_or(Threads::Same);
    let variable = Variable { name, maker, sharing };
    let boxed = |why: &str| format!("{name} {why}, so it is boxed");
    if sharing.stores.iter().any(|it| it.is_inside) {
        let message = match writers {
            Threads::ManyTasks => {
                format!("{name} is assigned by several threads at once, which is a data race")
            }
            Threads::OneTask => format!(
                "{name} is assigned on another thread, which is a data race if anything else uses \
                 it meanwhile"
            ),
            _ => boxed("is assigned inside a closure that captures it"),
        };
        let advice = match (sharing.scratch_store(), writers) {
            (Some(_), _) => format!(
                "The closure needs a {name} of its own: write `local` before its first assignment \
                 there."
            ),
            (None, Threads::Same) => variable.in_ref(),
            (None, Threads::Locked) => variable.in_ref() + " Keep the lock.",
            (None, _) => variable.synchronized(),
        };
        (message, advice)
    } else if sharing.is_local_function() {
        let advice = "Define it at the top level, and pass it the local variables that it uses.";
        (boxed("is a local function that is captured before it is defined"), advice.to_owned())
    } else if sharing.is_settled_when_captured() {
        (boxed("is captured by a closure and assigned more than once"), variable.copied())
    } else if sharing.is_assigned_after_spawn(maker.calls) {
        let message =
            format!("{name} is assigned while another thread may read it, which is a data race");
        let advice = format!(
            "To give a task the value that {name} has when it starts, write `${name}` inside \
             `@spawn`. A task that must see later values needs a `Channel` or a lock."
        );
        (message, advice)
    } else {
        (boxed("may be assigned after a closure has captured it"), variable.in_ref())
    }
}

struct Variable<'v, 'a> {
    name: &'v str,
    maker: Context<'a>,
    sharing: &'v Sharing,
}

impl Variable<'_, '_> {
    /// A `let` would hide a closure that has a name.
    fn copied(&self) -> String {
        let name = self.name;
        let is_anonymous = |Access { code, at, .. }: &Access| {
            let slot = code.statement(*at).assigns.map(|slot| code.slot_name(slot));
            slot.is_some_and(|it| it.strip_prefix('#').is_some_and(|it| it.parse::<u32>().is_ok()))
        };
        match Vec::from_iter(self.sharing.captures.iter().filter(|it| !it.is_inside))[..] {
            [only] if is_anonymous(only) => format!(
                "Wrap the expression that holds the closure in `let {name} = {name}; … end`, and \
                 assign its result outside the `let`."
            ),
            _ => format!(
                "Copy it just before each line that captures it, under a new name each time, as in \
                 `{name}_1 = {name}`, and use only the copy inside the closure."
            ),
        }
    }

    fn in_ref(&self) -> String {
        let (cell, making) = self.cell("Ref", self.ty());
        format!("Keep it in a `Ref`: {making}. Then write `{cell}[]` for each later use.")
    }

    fn synchronized(&self) -> String {
        let (name, ty) = (self.name, self.ty());
        match ty.filter(|ty| ATOMIC.contains(ty) && self.sharing.is_only_added_to()) {
            Some(number) => {
                let (cell, making) = self.cell("Threads.Atomic", ty);
                format!(
                    "Let each task sum a part of its own, and add up the parts afterwards. Or make \
                     it atomic: {making}, `Threads.atomic_add!({cell}, {}(x))` for `{name} += x`, \
                     and `{cell}[]` for each other use.",
                    self.maker.types().show(number)
                )
            }
            None => {
                let (cell, making) = self.cell("Ref", ty);
                format!(
                    "Let each task keep a result of its own, and combine them afterwards. Or use a \
                     lock: {making}, and `guard = ReentrantLock()` beside it. Then write \
                     `{cell}[]` for each later use, and put each update, with any test of {name}, \
                     inside `@lock guard begin … end`."
                )
            }
        }
    }

    /// The name of a cell that takes the variable's place, and how to make it. The cell must be
    /// assigned only once, or it would be boxed in its turn.
    fn cell(&self, kind: &str, ty: Option<Ty>) -> (String, String) {
        let (name, first) = (self.name, self.sharing.first_store());
        let written = ty.and_then(|ty| written_type(self.maker, ty));
        let meaning =
            if written.is_some() { "" } else { ", where T is the concrete type of its values" };
        // Where the first value has the right type, leaving the type out keeps the code generic.
        let first_ty = || stored::type_of(self.maker.calls, &value(first?));
        let make = match kind == "Ref" && written.is_some() && first_ty() == ty {
            true => kind.to_owned(),
            false => format!("{kind}{{{}}}", written.as_deref().unwrap_or("T")),
        };
        let place = first.map(|first| self.maker.place(first.line));
        let text = place.as_ref().and_then(|place| assigned_text(place, name));
        let position = match (first, text) {
            (None, _) if self.sharing.made.is_some() => {
                let start = "at the start of its function or loop";
                return (name.to_owned(), format!("write `{name} = {make}()` {start}{meaning}"));
            }
            (Some(first), _) if value(first).index == 1 => "at the start of the function",
            (Some(first), Some(text)) if !is_converted(first) => {
                let line = first.line;
                let making = format!("write `{name} = {make}({text})` on line {line}{meaning}");
                return (name.to_owned(), making);
            }
            _ => "after its first assignment",
        };
        (format!("{name}_ref"), format!("write `{name}_ref = {make}({name})` {position}{meaning}"))
    }

    fn ty(&self) -> Option<Ty> {
        let (calls, sharing) = (self.maker.calls, self.sharing);
        let reads: FxHashSet<_> = sharing.reads.iter().map(|it| (it.code.id, it.at)).collect();
        let is_read = |code: &Lowered, operand| matches!(operand, Operand::Ssa(at) if reads.contains(&(code.id, at as usize)));
        let first = sharing.first_store();
        let is_later = |it: &&Access| it.is_inside || first.is_none_or(|first| first.at != it.at);
        let later: Vec<_> = sharing.stores.iter().filter(is_later).map(value).collect();
        let first = first.map_or(Some(Ty::BOTTOM), |it| stored::type_of(calls, &value(it)))?;
        stored::declared_type(calls, first, &later, &is_read).filter(|_| sharing.is_complete)
    }
}

/// The last operand of `Box(x)` or of `setfield!(box, :contents, x)`.
fn value(Access { code, at, .. }: &Access) -> Value {
    Value { code: code.clone(), at: *at, index: code.statement(*at).op.operands().len() - 1 }
}

/// Whether the value may pass through a conversion to a declared type, which a cell would fail.
fn is_converted(Access { code, at, .. }: &Access) -> bool {
    matches!(code.written(*at, 3), Some(Operand::Slot(slot))
        if code.assignments(slot).iter().any(|&at| code.calls(at, &["typeassert"])))
}
