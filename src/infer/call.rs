//! Sends a call to whatever can infer it: a builtin's rule, a function that Julia's inference
//! knows by name, or dispatch.

use super::arguments::Arguments;
use super::stack::{Interpreter, Site};
use super::{Call, Effects, Outcome, Remark};
use crate::ir::{Builtin, Intrinsic, Primitive};
use crate::lattice::Elem;
use crate::types::{Ty, TypeName, Val, Value};

/// The names in `call_by_name`.
const SINGLED_OUT: [&str; 5] = ["!==", ">:", "typename", "return_type", "_hasmethod"];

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

impl<'a> Interpreter<'a> {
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
        if let Some(primitive) = self.world.primitive(function) {
            return self.call_primitive(site, primitive, arguments, max_methods);
        }
        let definition = self.types.definition_of(self.types.type_of(function));
        let name = definition.and_then(|it| it.function).map(|it| self.types.text(it.name));
        let is_plain = name.is_some_and(|name| !SINGLED_OUT.contains(&name));
        if !is_plain && let Some(resolved) = self.call_by_name(site, function, arguments) {
            return resolved;
        }
        if definition.is_some_and(|definition| definition.supertype == Ty::BUILTIN) {
            return self.give_up(Remark::Unmodelled(format!(
                "the builtin `{}`",
                self.types.show_value(function)
            )));
        }
        if self.types.params_of(callee.ty(), TypeName::OPAQUE_CLOSURE).is_some() {
            return self.call_unknown(site, callee, arguments, max_methods);
        }
        let own_limit = definition.and_then(|definition| definition.max_methods).map(usize::from);
        self.dispatch(site, arguments, max_methods.or(own_limit))
    }

    pub fn give_up(&self, why: Remark) -> Resolved {
        self.analysis.remark(why);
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
            self.analysis.remark(Remark::UnknownCallee);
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
            _ if outcome.exception == Ty::ARGUMENT_ERROR && outcome.result.is_bottom() => {}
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
                self.analysis.remark(Remark::OtherWorld);
            }
            Primitive::Builtin(builtin)
                if arguments.rest.is_none() && !arguments.places.is_empty() =>
            {
                outcome.result =
                    self.rules.narrowed(builtin, given, &arguments.places[1..], outcome.result);
            }
            _ => {}
        }
        Resolved { outcome, call: Call::Primitive(primitive) }
    }

    /// The name of one of the functions of Julia's own that its inference singles out.
    fn systems_name(&self, function: Val) -> Option<&'a str> {
        let types = self.types;
        let &Value::Struct { ty, .. } = types.value(function) else { return None };
        let name = types.as_data(ty)?.0;
        let is_systems = matches!(
            types.text(types.name_parts(name).module.0),
            "Core" | "Base" | "Core.Compiler" | "Base.Compiler" | "Compiler"
        );
        Some(types.text(types.definition(name).function.filter(|_| is_systems)?.name))
    }

    fn call_by_name(
        &mut self,
        site: Site,
        function: Val,
        arguments: &Arguments,
    ) -> Option<Resolved> {
        let (lattice, rules) = (self.lattice, self.rules);
        let given = &arguments.fixed()?[1..];
        let bound = |ty: Ty| lattice.constant_type(ty);
        let outcome = match (self.types.as_type(function), self.systems_name(function), given) {
            (Some(Ty::TYPE_VAR), _, &[name]) => {
                rules.type_variable(name, bound(Ty::BOTTOM), bound(Ty::ANY))
            }
            (Some(Ty::TYPE_VAR), _, &[name, upper]) => {
                rules.type_variable(name, bound(Ty::BOTTOM), upper)
            }
            (Some(Ty::TYPE_VAR), _, &[name, lower, upper]) => {
                rules.type_variable(name, lower, upper)
            }
            (Some(Ty::UNION_ALL), _, &[var, body]) => rules.union_all(var, body),
            (Some(Ty::TUPLE), _, &[items]) if !self.types.is_concrete(items.ty()) => {
                return Some(Resolved::dynamic(Outcome::new(
                    Elem::of(Ty::TUPLE),
                    Effects::UNKNOWN,
                )));
            }
            (_, Some("!=="), [_, _]) => {
                let same = self
                    .call_primitive(site, Primitive::Builtin(Builtin::Identical), arguments, None)
                    .outcome
                    .result;
                Outcome::total(match lattice.as_conditional(same) {
                    Some(test) => lattice.conditional(test.negated()),
                    None => lattice.boolean(lattice.truth(same).map(|truth| !truth)),
                })
            }
            (_, Some(">:"), &[upper, lower]) => {
                rules.call(Primitive::Builtin(Builtin::Subtype), &[lower, upper], None)
            }
            (_, Some("typename"), &[ty]) => {
                return Some(Resolved::answered(Outcome::total(rules.type_name(ty))));
            }
            (_, Some("return_type"), _) => return Some(self.return_type(site, given)),
            (_, Some("_hasmethod"), _) => return Some(Resolved::answered(self.has_method(given))),
            _ => return None,
        };
        // The answer stands, but the method behind it is still there to inline and to explore.
        let general =
            Arguments::of([arguments.items[0]].into_iter().chain(given.iter().map(|_| Elem::ANY)));
        Some(Resolved { outcome, call: self.dispatch(site, &general, None).call })
    }
}
