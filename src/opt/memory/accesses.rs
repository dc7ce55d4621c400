//! What a function's instructions come to, and how much of that its callers can see.

use super::behaviour::{Behaviour, Hazards};
use super::identity::Identities;
use super::objects::Objects;
use super::store::Store;
use super::summary::Summary;
use super::values::Values;
use crate::opt::function::Kind;
use crate::types::Shape;

/// What a function's instructions do, one by one and together.
pub struct Accesses {
    /// By `Id`.
    pub each: Vec<Behaviour>,
    /// The sites whose objects outlive the frame.
    pub outliving: Objects,
    pub summary: Summary,
}

pub fn conclude(
    values: &Values,
    store: &Store,
    identities: &Identities,
    each: Vec<Behaviour>,
) -> Accesses {
    let (types, function) = (&values.analysis.world.types, values.function);
    let mut behaviour = Behaviour::default();
    let mut returned = Objects::NONE;
    let mut is_fresh = true;
    for (_, id) in function.code() {
        let earlier = behaviour.hazards;
        behaviour.include(&each[id.index()], Objects::OLD);
        // What code finds on its way to a throw is no part of any result.
        if values.is_doomed[id.index()] {
            behaviour.hazards -= Hazards::VARIES - earlier;
        }
        if let (Kind::Return, &[value]) = (&function[id].kind, function.operands(id)) {
            returned |= values.of(value);
            is_fresh &= types.shape_of(values.ty(value)) == Some(Shape::Mutable)
                && values.of(value).meets(Objects::NEW);
        }
    }
    // A string that is handed out blank is a buffer, and two of those must stay two.
    if values.strings.without(store.addressed) != Objects::NONE {
        behaviour.hazards |= Hazards::VARIES;
    }
    let outliving = store.reach(returned | store.stored) & Objects::NEW;
    // Callers see all of the frame's sites as one.
    let outside = |objects: Objects| {
        let new = if objects.meets(outliving) { Objects::site(0) } else { Objects::NONE };
        (objects & Objects::OLD) | new
    };
    behaviour.makes = outside(outliving);
    let compared = identities.compared.iter().fold(Objects::NONE, |all, &more| all | more);
    let summary = Summary {
        returns_fresh: is_fresh
            && returned != Objects::NONE
            && !returned.meets(Objects::OLD | store.reach(store.stored)),
        behaviour,
        returns: outside(returned),
        new_objects_hold: outside(store.load(outliving)),
        stored: outside(store.stored),
        stored_into: store.stored_into,
        addressed: outside(store.addressed),
        compared: compared & Objects::OLD,
        revealed: outside(identities.revealed),
    };
    Accesses { each, outliving, summary }
}
