//! Sends a call to whatever can infer it: a builtin's rule, a function that Julia's inference
//! knows by name, or dispatch.

use super::arguments::Arguments;
use super::interpreter::Interpreter;
use super::rules::covers_count;
use super::stack::Site;
use super::{Call, Effects, Outcome, Remark};
use crate::ir::{Builtin, Intrinsic, Primitive};
use crate::lattice::Elem;
use crate::types::{Ty, TypeName};
use crate::world::Special;

pub struct Resolved {
    pub outcome: Outcome,
    pub call: Call,
}

impl Resolved {
    pub fn answered(outcome: Outcome) -> Self {
        Self { outcome, call: Call::Answered }
    }

    pub fn dynamic(outcome: Outcome) -> Self {
        Self { outcome, call: Call::Dynamic }
    }
}

impl Interpreter<'_> {
    /// `max_methods` overrides the limit that the function or the calling module sets.
    pub fn call(
        &mut self,
        site: Site,
        arguments: &Arguments,
        max_methods: Option<usize>,
    ) -> Resolved {
        let callee = self.lattice.plain(arguments.at(0));
        let Some(function) =
            self.lattice.only_value(callee).filter(|_| !arguments.items.is_empty())
        else {
            return self.call_unknown(site, callee, arguments, max_methods);
        };
        let callable = self.world.callable(function);
        match (callable.primitive, callable.special) {
            (Some(primitive), _) => {
                return self.call_primitive(site, primitive, arguments, max_methods);
            }
            (_, Some(Special::UnknownBuiltin)) => {
                let name = self.types.plainly(|| self.types.show_value(function));
                return self.give_up(Remark::Unmodelled(format!("the builtin `{name}`")));
            }
            (_, Some(Special::OpaqueClosure)) => {
                return self.call_unknown(site, callee, arguments, max_methods);
            }
            (_, Some(special))
                if let Some(resolved) = self.call_special(site, special, arguments) =>
            {
                return resolved;
            }
            _ => {}
        }
        self.dispatch(site, arguments, max_methods.or(callable.max_methods.map(usize::from)))
    }

    pub fn give_up(&self, why: Remark) -> Resolved {
        self.remarks.add(why);
        Resolved::dynamic(Outcome::UNKNOWN)
    }

    fn call_unknown(
        &mut self,
        site: Site,
        callee: Elem,
        arguments: &Arguments,
        max_methods: Option<usize>,
    ) -> Resolved {
        let types = self.types;
        if let Some(closure) = self.lattice.as_closure(callee) {
            return self.call_closure(site, callee.ty(), closure, arguments);
        }
        if let Some(params) = types.params_of(types.unwrap(callee.ty()), TypeName::OPAQUE_CLOSURE) {
            self.remarks.add(Remark::UnknownCallee);
            return Resolved::dynamic(Outcome::new(
                Elem::of(types.closed(params[1], callee.ty())),
                Effects::UNKNOWN,
            ));
        }
        if [Ty::BUILTIN, types.wrapper(TypeName::OPAQUE_CLOSURE)]
            .into_iter()
            .any(|opaque| self.lattice.may_be_a(callee, opaque))
        {
            return self.give_up(Remark::UnknownCallee);
        }
        self.dispatch(site, arguments, max_methods)
    }

    fn call_primitive(
        &mut self,
        site: Site,
        primitive: Primitive,
        arguments: &Arguments,
        max_methods: Option<usize>,
    ) -> Resolved {
        let given = &arguments.items[1..];
        let mut outcome = self.rules.call(primitive, given, arguments.rest);
        outcome.result = self.annotated(primitive, arguments, outcome);
        match primitive {
            _ if !covers_count(primitive, given.len(), arguments.rest.is_some()) => {}
            Primitive::Builtin(Builtin::ApplyIterate) => {
                return self.splat(site, arguments, max_methods);
            }
            Primitive::Builtin(Builtin::Invoke) => return self.invoke(site, arguments),
            Primitive::Builtin(Builtin::Applicable) if !given.is_empty() => {
                return self.applicable(site, &arguments.without(0));
            }
            Primitive::Builtin(
                Builtin::Finalizer
                | Builtin::ModifyField
                | Builtin::ModifyGlobal
                | Builtin::MemoryRefModify,
            )
            | Primitive::Intrinsic(Intrinsic::AtomicPointermodify) => {
                return self.call_arranged(site, primitive, arguments, outcome);
            }
            Primitive::Builtin(
                Builtin::InvokeLatest | Builtin::InvokeInWorld | Builtin::CallInWorldTotal,
            ) => {
                self.remarks.add(Remark::OtherWorld);
            }
            Primitive::Builtin(builtin)
                if arguments.rest.is_none() && !arguments.paths.is_empty() =>
            {
                outcome.result =
                    self.rules.narrowed(builtin, given, &arguments.paths[1..], outcome.result);
            }
            _ => {}
        }
        Resolved { outcome, call: Call::Primitive(primitive) }
    }

    fn call_special(
        &mut self,
        site: Site,
        special: Special,
        arguments: &Arguments,
    ) -> Option<Resolved> {
        let (lattice, rules) = (self.lattice, self.rules);
        let given = &arguments.fixed()?[1..];
        let bound = |ty: Ty| lattice.constant_type(ty);
        let outcome = match (special, given) {
            (Special::TypeVar, &[name]) => {
                rules.type_variable(name, bound(Ty::BOTTOM), bound(Ty::ANY))
            }
            (Special::TypeVar, &[name, upper]) => {
                rules.type_variable(name, bound(Ty::BOTTOM), upper)
            }
            (Special::TypeVar, &[name, lower, upper]) => rules.type_variable(name, lower, upper),
            (Special::UnionAll, &[var, body]) => rules.union_all(var, body),
            (Special::Tuple, &[items]) if !self.types.is_concrete(items.ty()) => {
                return Some(Resolved::dynamic(Outcome::new(
                    Elem::of(Ty::TUPLE),
                    Effects::UNKNOWN,
                )));
            }
            (Special::Not, &[truth]) => {
                let test = lattice.as_conditional(truth)?;
                let general = Arguments::of([arguments.items[0], Elem::BOOL]);
                let mut resolved = self.dispatch(site, &general, None);
                if resolved.outcome.result.ty() == Ty::BOOL {
                    resolved.outcome.result = lattice.conditional(test.negated());
                }
                return Some(resolved);
            }
            (Special::NotIdentical, [_, _]) => {
                let same = self
                    .call_primitive(site, Primitive::Builtin(Builtin::Identical), arguments, None)
                    .outcome
                    .result;
                Outcome::total(match lattice.as_conditional(same) {
                    Some(test) => lattice.conditional(test.negated()),
                    None => lattice.boolean(lattice.truth(same).map(|truth| !truth)),
                })
            }
            (Special::Supertype, &[upper, lower]) => {
                rules.call(Primitive::Builtin(Builtin::Subtype), &[lower, upper], None)
            }
            (Special::TypeName, &[ty]) => {
                return Some(Resolved::answered(Outcome::total(rules.type_name(ty))));
            }
            (Special::ReturnType, _) => return Some(self.return_type(site, given)),
            (Special::HasMethod, _) => return Some(Resolved::answered(self.has_method(given))),
            _ => return None,
        };
        // The answer stands, but the method behind it is still there to inline and to explore.
        let general =
            Arguments::of([arguments.items[0]].into_iter().chain(given.iter().map(|_| Elem::ANY)));
        Some(Resolved { outcome, call: self.dispatch(site, &general, None).call })
    }
}
