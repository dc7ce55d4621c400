//! Whether the values of a type can change, and whether they have an identity beyond their contents.
//!
//! Effects depend on Julia's flags for these, so we say no wherever Julia leaves its flag unset: for
//! a type that holds itself, an abstract tuple, and a few of its own types.

use std::cell::Cell;

use super::cache::SearchBudget;
use super::{Shape, Ty, Type, TypeName, Types, Val};

impl TypeName {
    /// Whether its values hold elements that no field shows. In Julia 1.10 an array has no fields.
    pub fn hides_elements(self) -> bool {
        matches!(self, TypeName::GENERIC_MEMORY | TypeName::ARRAY)
    }
}

impl Types {
    /// Whether a value leads to no memory that can change.
    pub fn is_deeply_immutable(&self, val: Val) -> bool {
        let is_type = || self.as_type(val).is_some_and(|ty| self.vararg_element(ty).is_none());
        let work_out = || self.is_mutation_free(self.type_of(val)) || is_type();
        *self.derived_from_value(val).deeply_immutable.get_or_init(work_out)
    }

    /// Julia's `Base.ismutationfree`, on any type.
    pub fn is_mutation_free(&self, ty: Ty) -> bool {
        self.flag(
            ty,
            &self.derived(ty).mutation_free,
            Self::is_mutation_free,
            |ty, name| match ty {
                Ty::SYMBOL | Ty::STRING | Ty::MODULE | Ty::DATA_TYPE | Ty::TYPEOF_BOTTOM => {
                    Some(true)
                }
                _ if name == TypeName::TYPE || self.rules.mutation_free.contains(&ty) => Some(true),
                _ if ty == Ty::SIMPLE_VECTOR || name.hides_elements() => Some(false),
                _ => {
                    let is_fixed = self.shape(ty) != Shape::Mutable
                        || self.definition(name).fields.iter().all(|field| field.is_const);
                    (!is_fixed).then_some(false)
                }
            },
        )
    }

    /// Julia's `Base.isidentityfree`, on any type.
    pub fn is_identity_free(&self, ty: Ty) -> bool {
        self.flag(ty, &self.derived(ty).identity_free, Self::is_identity_free, |ty, _| match ty {
            Ty::SYMBOL | Ty::STRING | Ty::MODULE | Ty::SIMPLE_VECTOR => Some(true),
            _ => (self.shape(ty) == Shape::Mutable || self.borrows_layout(ty)).then_some(false),
        })
    }

    /// Whether Julia copies the layout from the wrapper, as for `Val{1}` and `Ptr{Int}`. It does not
    /// copy the flag for identity with it.
    fn borrows_layout(&self, ty: Ty) -> bool {
        self.as_data(ty).is_some_and(|(name, params)| {
            !matches!(name, TypeName::TUPLE | TypeName::NAMED_TUPLE)
                && params.iter().any(|&param| !self.is_var(param))
                && !self.definition(name).fields.iter().any(|field| self.has_free_vars(field.ty))
        })
    }

    /// `verdict` settles the flag of a `DataType`, or leaves it to `of_part` of the fields.
    fn flag(
        &self,
        ty: Ty,
        known: &Cell<Option<bool>>,
        of_part: fn(&Self, Ty) -> bool,
        verdict: impl Fn(Ty, TypeName) -> Option<bool>,
    ) -> bool {
        if let Some(known) = known.get() {
            return known;
        }
        // A cycle of fields finds this, and the budget ends fields that unfold without repeating.
        known.set(Some(false));
        let mut budget = SearchBudget::new(&self.answers);
        if !budget.enter() {
            return false;
        }
        let all = |parts: &[Ty]| parts.iter().all(|&part| of_part(self, part));
        let holds = match *self.get(ty) {
            Type::Where { body, .. } => of_part(self, body),
            Type::Union(ref members) => all(members),
            Type::Data { name: TypeName::TUPLE, ref params } => self.is_concrete(ty) && all(params),
            Type::Data { name, .. } => verdict(ty, name).unwrap_or_else(|| {
                self.field_count(ty) == Some(self.field_types(ty).len())
                    && all(self.field_types(ty))
            }),
            _ => false,
        };
        budget.leave();
        known.set(Some(holds));
        holds
    }
}
