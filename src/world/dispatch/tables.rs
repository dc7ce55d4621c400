//! The method table for a call. Calls of one function share a pattern, and so one fetch.

use std::rc::Rc;

use super::{Table, Unmatched};
use crate::types::{Module, TupleParts, Ty, Type, TypeName};
use crate::world::World;

impl World {
    pub(super) fn table(&self, call: Ty) -> Result<Rc<Table>, Unmatched> {
        if call == Ty::BOTTOM {
            return Ok(Rc::default());
        }
        let pattern = self.pattern(call).ok_or(Unmatched::TooMany)?;
        let fetch =
            || Some(Rc::new(Table::new(&self.types, self.facts.methods(&self.types, pattern)?)));
        self.dispatch.by_pattern.get(pattern, fetch).ok_or(Unmatched::Unknown)
    }

    /// The elements of a signature, the function first.
    pub(super) fn arguments(&self, signature: Ty) -> Option<TupleParts<'_>> {
        self.types.tuple_parts(self.types.unwrap(signature))
    }

    pub(in crate::world) fn is_kwcall(&self, callee: Ty) -> bool {
        let types = &self.types;
        types.as_data(callee).map(|data| types.name_parts(data.0)).is_some_and(|parts| {
            parts.module == Module::CORE && types.text(parts.name) == "#kwcall"
        })
    }

    /// `None` when the call could be of nearly any function.
    fn pattern(&self, call: Ty) -> Option<Ty> {
        let types = &self.types;
        let arguments = self.arguments(call)?;
        let callee = self.callee_pattern(arguments.element(0)?)?;
        Some(match (self.is_kwcall(callee), arguments.element(2)) {
            (true, Some(function)) => {
                types.tuple(&[callee, Ty::ANY, self.callee_pattern(function)?, Ty::VARARG])
            }
            (true, None) => call,
            (false, _) => types.tuple(&[callee, Ty::VARARG]),
        })
    }

    fn callee_pattern(&self, callee: Ty) -> Option<Ty> {
        let types = &self.types;
        let callee = types.head(callee);
        match types.get(callee) {
            _ if callee == Ty::TYPEOF_BOTTOM => Some(types.type_type(Ty::BOTTOM)),
            _ if matches!(callee, Ty::ANY | Ty::FUNCTION) || types.is_kind(callee) => None,
            Type::Union(members) => {
                let patterns = members.iter().map(|&member| self.callee_pattern(member));
                Some(types.union(patterns.collect::<Option<Vec<_>>>()?))
            }
            Type::Data { name: TypeName::TYPE, params } => self.constructor_pattern(params[0]),
            Type::Data { name, .. } => Some(types.wrapper(*name)),
            _ => None,
        }
    }

    /// `Type{<:X}` holds `Union{}`, and so overlaps most constructors of all types. It is used only
    /// where nothing narrower will do.
    fn constructor_pattern(&self, constructed: Ty) -> Option<Ty> {
        let types = &self.types;
        match types.as_data(constructed) {
            Some((name, _)) if name != TypeName::TUPLE => {
                let wrapper = types.wrapper(name);
                Some(types.rewrap(types.type_type(types.unwrap(wrapper)), wrapper))
            }
            _ if !types.has_free_vars(constructed) => Some(types.type_type(constructed)),
            _ => {
                let family =
                    |member: &Ty| Some(types.wrapper(types.as_data(types.head(*member))?.0));
                let head = types.head(constructed);
                let families = types.members(&head).iter().map(family);
                let upper = types.union(families.collect::<Option<Vec<_>>>()?);
                let var = types.var(types.sym("T"), Ty::BOTTOM, upper);
                (upper != Ty::ANY).then(|| types.where_all(var, types.type_type(var)))
            }
        }
    }
}
