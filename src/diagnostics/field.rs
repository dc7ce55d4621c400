//! The fields that statements read, and how they are declared.

use super::contexts::{Context, type_name};
use super::point::Point;
use super::source::SourceLoc;
use crate::lattice::Elem;
use crate::types::{Sym, Ty, Types};

/// How many getters deep a read of a field is recognised.
const GETTER_DEPTH: usize = 4;

/// A field of a concrete type or, in a generic method, of a struct whose parameters are open.
#[derive(Clone, Copy, PartialEq)]
pub struct Field {
    pub owner: Ty,
    pub index: usize,
}

/// Which field of `owner` a constant name or position picks.
pub fn field_index(types: &Types, owner: Ty, key: Elem) -> Option<usize> {
    if let Some(position) = types.as_int(key.constant()?) {
        return usize::try_from(position).ok()?.checked_sub(1);
    }
    let name = types.as_symbol(key.constant()?).filter(|_| types.is_concrete(owner))?;
    types.field_names(owner).iter().position(|&field| field == name)
}

impl Field {
    /// The field whose value a statement gives, directly or through getters.
    pub fn read_at(mut point: Point) -> Option<Self> {
        let types = point.types();
        for _ in 0..GETTER_DEPTH {
            if let Some((object, key)) = point.field_access() {
                let owner = Some(object.ty()).filter(|&ty| types.is_concrete(ty))?;
                return Some(Self { owner, index: field_index(types, owner, key)? });
            }
            let [callee] = point.inferred()?.callees()[..] else { return None };
            let [exit] = point.context.enter(point.at, callee)?.returns()[..] else { return None };
            point = exit.producer(0)?;
        }
        None
    }

    pub fn symbol(self, types: &Types) -> Option<Sym> {
        types.field_names(types.unwrap(self.owner)).get(self.index).copied()
    }

    /// The field's type in the definition of its struct, which may be a parameter.
    pub fn declared_type(self, types: &Types) -> Option<Ty> {
        Some(types.definition_of(self.owner)?.fields.get(self.index)?.ty)
    }

    pub fn ty(self, types: &Types) -> Ty {
        match types.is_concrete(self.owner) {
            true => types.field_types(self.owner)[self.index],
            false => self.declared_type(types).unwrap_or(Ty::ANY),
        }
    }

    pub fn is_parameter(self, types: &Types) -> bool {
        self.declared_type(types).is_some_and(|ty| types.is_var(ty))
    }

    /// The struct's name without its module or parameters.
    pub fn owner_name(self, types: &Types) -> &str {
        type_name(types, self.owner).map_or("", |name| types.text(types.name_parts(name).name))
    }

    /// `Body.mass`.
    pub fn name(self, types: &Types) -> String {
        let name = self.symbol(types).map_or("", |name| types.text(name));
        format!("{}.{name}", self.owner_name(types))
    }

    pub fn declaration(self, context: Context) -> Option<SourceLoc> {
        let types = context.types();
        let owner = types.name_parts(type_name(types, self.owner)?);
        // If the type was defined again, the source declares its successor.
        let name = self.symbol(types).filter(|_| owner.serial == 0)?;
        context.calls.sources.declarations(owner.module, owner.name, Some(name)).last().cloned()
    }
}
