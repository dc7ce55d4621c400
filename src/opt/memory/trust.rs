//! What may be assumed of a frame's writes, for advice that states the assumption.
//!
//! No pass changes code on these grounds. They hold in nearly every program, but `unsafe_wrap`, a
//! method of the user's that a library calls, or another task can break them.

use rustc_hash::FxHashSet;

use super::behaviour::{Behaviour, Hazards};
use super::objects::{Footprint, Objects, Part};
use super::pointer::holds_pointer;
use crate::infer::Analysis;
use crate::opt::function::{Function, Id, Kind};
use crate::types::{Shape, Ty, Types};

/// How many types are searched for what a call can reach.
const MOST_TYPES: usize = 64;

/// Each assumes all that the one before does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Debug)]
pub enum Trust {
    #[default]
    Nothing,
    /// Objects of different types share no memory, and no string changes.
    Types,
    /// What is not seen of Julia's own libraries changes only what it is given.
    Libraries,
}

impl Trust {
    pub fn apply(self, analysis: &Analysis, function: &Function, each: &mut [Behaviour]) {
        if self == Trust::Nothing {
            return;
        }
        for (_, id) in function.code() {
            let behaviour = &mut each[id.index()];
            behaviour.is_typed = true;
            let is_unseen = behaviour.hazards.intersects(Hazards::BARRIERS);
            let is_vague = match is_unseen {
                true => self == Trust::Libraries,
                false => behaviour.writes.has(Part::Bytes),
            };
            let Some(given) = is_vague.then(|| given(analysis, function, id)).flatten() else {
                continue;
            };
            let written = match is_unseen {
                true => Objects::OLD | Objects::NEW,
                false => behaviour.writes.objects_of(Part::Bytes),
            };
            behaviour.writes.remove(Part::Bytes);
            behaviour.writes.include(&given, |_| written);
            if is_unseen {
                behaviour.hazards = (behaviour.hazards - Hazards::BARRIERS) | Hazards::VARIES;
            }
        }
    }
}

/// The mutable parts that the operands of a call of Julia's own lead to, going by their types.
/// `None` if they may lead anywhere, or to a function of the user's.
fn given(analysis: &Analysis, function: &Function, id: Id) -> Option<Footprint> {
    let types = &analysis.world.types;
    let (Kind::Invoke(_), &[callee]) = (function[id].kind, &function.targets[function[id].targets])
    else {
        return None;
    };
    (!analysis.frame(callee).method.is_users).then_some(())?;
    let arguments = function.operands(id).iter().skip(1);
    let mut pending: Vec<_> = arguments.map(|&it| function.elem(analysis, it).ty()).collect();
    let (mut seen, mut parts) = (FxHashSet::default(), Footprint::default());
    while let Some(whole) = pending.pop() {
        for &ty in types.members(&whole).iter().filter(|&&it| seen.insert(it)) {
            if matches!(ty, Ty::STRING | Ty::SYMBOL) || types.subtype(ty, Ty::TYPE) {
                continue;
            }
            if !types.is_concrete(ty) || holds_pointer(types, ty) || is_foreign_function(types, ty)
            {
                return None;
            }
            if types.shape_of(ty) == Some(Shape::Mutable) {
                parts.add(Part::Field(ty, None), Objects::OLD);
            }
            match Part::elements_of(types, ty) {
                elements @ Part::Elements(Some(element)) => {
                    parts.add(elements, Objects::OLD);
                    pending.push(element);
                }
                _ => pending.extend(types.field_types(ty)),
            }
        }
        (seen.len() <= MOST_TYPES).then_some(())?;
    }
    Some(parts)
}

/// Whether it is a function from outside Base and Core, which may write to its module's globals.
fn is_foreign_function(types: &Types, ty: Ty) -> bool {
    let module = types.as_data(ty).map(|it| types.text(types.name_parts(it.0).module.0));
    types.subtype(ty, Ty::FUNCTION)
        && !matches!(module.and_then(|it| it.split('.').next()), Some("Base" | "Core"))
}
