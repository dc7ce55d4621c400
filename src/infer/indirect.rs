//! Calls that do not go through dispatch: `invoke`, opaque closures, and the functions that are
//! handed to `finalizer` and the atomic `modify` builtins.

use std::rc::Rc;

use super::arguments::Arguments;
use super::call::Resolved;
use super::interpreter::Interpreter;
use super::stack::Site;
use super::{Call, Dispatch, Effects, Outcome, Remark};
use crate::ir::{Builtin, Primitive};
use crate::lattice::{Closure, Elem};
use crate::types::{Ty, TypeName};
use crate::world::{Match, MethodId};

impl Interpreter<'_> {
    /// `arguments` are `invoke`, the function, the types to look up and the function's arguments.
    pub fn invoke(&mut self, site: Site, arguments: &Arguments) -> Resolved {
        let types = self.types;
        let inner = arguments.without(2).without(0);
        let asked = self.rules.denoted(arguments.at(2));
        if asked.is_exact
            && asked.is_type
            && types.params_of(types.unwrap(asked.ty), TypeName::TUPLE).is_none()
        {
            return Resolved::dynamic(Outcome::throws(Ty::TYPE_ERROR));
        }
        let Some(lookup) = self
            .signature_from(arguments.at(1), arguments.at(2))
            .filter(|_| arguments.items.len() > 2)
        else {
            return self.give_up(Remark::UnknownCallee);
        };
        let signature = inner.signature(types);
        let accepted = types.intersect(signature, lookup);
        if accepted == Ty::BOTTOM {
            return Resolved::dynamic(Outcome::throws(Ty::TYPE_ERROR));
        }
        let method = self
            .world
            .covering_method(lookup)
            .ok()
            .flatten()
            .filter(|_| types.as_data(accepted).is_some());
        match method.and_then(|method| self.world.specialize(method, accepted)) {
            Some(matched) => {
                let (outcome, dispatch) = self.call_method(
                    site,
                    Match { covers: types.subtype(signature, lookup), ..matched },
                    &inner,
                );
                Resolved { outcome, call: Call::Invoke(dispatch) }
            }
            None => self.give_up(Remark::UnknownCallee),
        }
    }

    /// Arguments that the method does not cover are a `TypeError`.
    fn call_method(
        &mut self,
        site: Site,
        matched: Match,
        arguments: &Arguments,
    ) -> (Outcome, Dispatch) {
        let covered = matched.covers;
        let (target, exception) = self.infer_target(site, matched, arguments, false, true);
        let (result, effects, targets) =
            (self.lattice.unconditional(target.result), target.effects, vec![target]);
        let outcome =
            Outcome { result: self.receive(site, result, &targets, arguments), exception, effects };
        (
            if covered { outcome } else { outcome.or_throws(Ty::TYPE_ERROR) },
            Dispatch { targets: targets.into(), covered, ambiguous: false },
        )
    }

    /// `operands` are as in `Op::NewOpaqueClosure`.
    pub fn new_closure(
        &mut self,
        site: Site,
        method: u32,
        operands: &[Elem],
    ) -> (Outcome, Option<Call>) {
        let (types, lattice) = (self.types, self.lattice);
        let &[takes, lower, upper, is_transparent, ref captures @ ..] = operands else {
            return (Outcome::UNKNOWN, None);
        };
        let [takes, lower, upper] = [takes, lower, upper].map(|ty| self.rules.denoted(ty.value()));
        let between = |name: &str, lower: Ty, upper: Ty| {
            if lower == upper { upper } else { types.var(types.sym(name), lower, upper) }
        };
        let params = [
            between("A", if takes.is_exact { takes.ty } else { Ty::BOTTOM }, takes.ty),
            between("T", if lower.is_exact { lower.ty } else { Ty::BOTTOM }, upper.ty),
        ];
        let open = params.iter().filter(|&&param| types.is_var(param));
        let ty = open.fold(types.data(TypeName::OPAQUE_CLOSURE, &params), |body, &var| {
            types.where_all(var, body)
        });
        if lattice.truth(is_transparent) != Some(true) {
            return (Outcome::new(Elem::of(ty), Effects::UNKNOWN), None);
        }
        let closure = Closure { method: MethodId(method), captures: lattice.tuple(captures, None) };
        let mut general = Arguments::of_tuple(types, takes.ty)
            .unwrap_or(Arguments { rest: Some(Ty::ANY), ..Arguments::default() });
        general.items.insert(0, Elem::of(ty));
        let call = self.call_closure(site, ty, closure, &general).call;
        (Outcome::new(lattice.closure(ty, closure), Effects::UNKNOWN), Some(call))
    }

    pub fn call_closure(
        &mut self,
        site: Site,
        ty: Ty,
        closure: Closure,
        arguments: &Arguments,
    ) -> Resolved {
        let types = self.types;
        let Some(&[takes, returns]) = types.params_of(types.unwrap(ty), TypeName::OPAQUE_CLOSURE)
        else {
            return self.give_up(Remark::UnknownCallee);
        };
        let (takes, returns) = (types.closed(takes, ty), types.closed(returns, ty));
        let passed = arguments.without(0).signature(types);
        if !types.overlaps(passed, takes) {
            return Resolved::dynamic(Outcome::throws(
                types.union([Ty::METHOD_ERROR, Ty::TYPE_ERROR]),
            ));
        }
        // The closure's code takes its captures in the place of the function.
        let mut inner = arguments.clone();
        inner.items[0] = closure.captures;
        inner.paths.iter_mut().take(1).for_each(|variable| *variable = None);
        let matched = Match {
            method: closure.method,
            signature: inner.signature(types),
            static_params: Rc::new([]),
            covers: types.subtype(passed, takes),
        };
        let (mut outcome, dispatch) = self.call_method(site, matched, &inner);
        if !self.lattice.is_a(outcome.result, returns) {
            outcome = outcome.or_throws(Ty::TYPE_ERROR);
        }
        Resolved { outcome, call: Call::Indirect(Box::new(Call::Methods(dispatch))) }
    }

    /// Infers the function that a primitive is to call, so that it can be explored.
    pub fn call_arranged(
        &mut self,
        site: Site,
        primitive: Primitive,
        arguments: &Arguments,
        mut outcome: Outcome,
    ) -> Resolved {
        let (types, lattice) = (self.types, self.lattice);
        let held = self.rules.item_type(outcome.result.ty(), TypeName::PAIR, 0);
        let inner = match (primitive, arguments.fixed()) {
            _ if outcome.result.is_bottom() => None,
            (Primitive::Builtin(Builtin::Finalizer), Some(&[_, function, object])) => {
                Some(Arguments::of([function, object]))
            }
            (Primitive::Builtin(Builtin::Finalizer), _) => None,
            (
                Primitive::Builtin(Builtin::ModifyField | Builtin::ModifyGlobal),
                Some(&[_, _, _, function, value, ..]),
            )
            | (_, Some(&[_, _, function, value, ..])) => {
                Some(Arguments::of([function, Elem::of(held), value]))
            }
            _ => None,
        };
        let Some(inner) = inner else {
            return Resolved { outcome, call: Call::Primitive(primitive) };
        };
        let is_used = primitive != Primitive::Builtin(Builtin::Finalizer);
        let resolved = self.call(Site { is_used, ..site }, &inner, Some(1));
        if is_used && !types.overlaps(lattice.plain(resolved.outcome.result).ty(), held) {
            outcome.result = Elem::BOTTOM;
        }
        Resolved { outcome, call: Call::Indirect(Box::new(resolved.call)) }
    }
}
