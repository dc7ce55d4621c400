//! What a frame starts with: its arguments and its static parameters.

use std::rc::Rc;

use super::Analysis;
use super::arguments::Arguments;
use crate::ir::{Body, Foreign, Slot};
use crate::lattice::{AccessPath, Conditional, Elem};
use crate::types::{Ty, Type, TypeName, Val};
use crate::world::{Match, Method};

impl Analysis {
    /// One element for each argument slot. `passed` may say more than the signature.
    pub(super) fn argument_slots(
        &self,
        body: &Body,
        signature: Ty,
        passed: Option<&Arguments>,
    ) -> Rc<[Elem]> {
        let lattice = &self.lattice;
        let named = body.argument_count - usize::from(body.is_vararg);
        let mut all = Arguments::of_tuple(&self.world.types, signature)
            .unwrap_or(Arguments { rest: Some(Ty::ANY), ..Arguments::default() });
        if let Some(passed) = passed {
            let count = all.items.len().max(passed.items.len());
            let items = (0..count).map(|position| self.forwarded(passed, &all, position, named));
            all = Arguments { rest: passed.rest.and(all.rest), ..Arguments::of(items) };
        }
        let slot = |position: usize| match lattice.sharpened(all.at(position)) {
            // Tested or passed on, a `Bool` argument then tells the caller about its own test.
            Elem::BOOL if self.world.release.rules.tests_bool_arguments => {
                let [if_true, if_false] = [Val::TRUE, Val::FALSE].map(|val| lattice.constant(val));
                lattice.conditional(Conditional::new(Slot(position as u32), if_true, if_false))
            }
            argument => argument,
        };
        let others = || {
            lattice.sharpened(lattice.tuple(all.items.get(named..).unwrap_or_default(), all.rest))
        };
        let carried = |position: usize| {
            passed.filter(|_| position < named).map_or(Elem::ANY, |passed| passed.at(position))
        };
        let entered = |position: usize| {
            let argument = if position < named { slot(position) } else { others() };
            lattice.entering(position, argument, carried(position))
        };
        (0..body.argument_count).map(entered).collect()
    }

    /// A conditional crosses the call only if the variable that it tests does too.
    fn forwarded(
        &self,
        passed: &Arguments,
        declared: &Arguments,
        position: usize,
        named: usize,
    ) -> Elem {
        let lattice = &self.lattice;
        let given = passed.at(position);
        if let Some(test) = lattice.as_conditional(given)
            && let Some(tested) = passed
                .paths
                .iter()
                .take(named)
                .position(|&path| path == Some(AccessPath::Variable(test.slot)))
        {
            let within = |branch: Elem| lattice.meet(branch, declared.at(tested).ty());
            return lattice.conditional(Conditional::new(
                Slot(tested as u32),
                within(test.if_true),
                within(test.if_false),
            ));
        }
        match lattice.plain(given) {
            given if given.is_just_type() || given.type_variable().is_some() => {
                declared.at(position)
            }
            given => lattice.meet(given, declared.at(position).ty()),
        }
    }

    pub(super) fn static_parameters(&self, method: &Method, instance: &Match) -> Vec<Elem> {
        let types = &self.world.types;
        let declared = types.where_vars(method.signature);
        let parameter = |(index, &var): (usize, &Ty)| {
            let found = instance.static_params.get(index).copied().unwrap_or(var);

            if !types.is_var(found) {
                return self.lattice.constant_type(found);
            }
            let value = Elem::of(self.undetermined_parameter(
                var,
                found,
                method.signature,
                instance.signature,
            ));
            let is_bound = self.pins_down(var, method.signature, true)
                || self.pins_down(found, instance.signature, true);
            if is_bound && !types.has_free_vars(instance.signature) {
                value
            } else {
                self.lattice.merge(value, Elem::UNASSIGNED)
            }
        };
        declared.iter().enumerate().map(parameter).collect()
    }

    /// The type of the parameter `var`, of which only the bounds of `found` are known.
    fn undetermined_parameter(&self, var: Ty, found: Ty, declared: Ty, signature: Ty) -> Ty {
        let types = &self.world.types;
        let counts = |tuple: Ty| {
            let last = types.params_of(types.unwrap(tuple), TypeName::TUPLE).and_then(<[Ty]>::last);
            last.is_some_and(|&last| matches!(*types.get(last), Type::Vararg { length, .. } if length == Some(var)))
        };
        let arguments =
            types.params_of(types.unwrap(declared), TypeName::TUPLE).unwrap_or_default();
        if let Some(position) =
            arguments.iter().position(|&argument| types.type_parameter(argument) == Some(var))
        {
            return types.declared_field(signature, position);
        }
        if counts(declared) || arguments.iter().any(|&argument| counts(argument)) {
            return Ty::INT;
        }
        let Type::Var { name, lower, .. } = *types.get(found) else { return Ty::ANY };
        let closed_or =
            |bound: Ty, otherwise: Ty| if types.has_free_vars(bound) { otherwise } else { bound };
        match (closed_or(lower, Ty::BOTTOM), closed_or(types.upper_bound(found), Ty::ANY)) {
            (Ty::BOTTOM, Ty::ANY) => Ty::ANY,
            (lower, upper) => {
                let bounded = types.var(name, lower, upper);
                types.where_all(bounded, types.type_type(bounded))
            }
        }
    }

    /// Whether matching `ty` always gives `var` a value.
    fn pins_down(&self, var: Ty, ty: Ty, is_covariant: bool) -> bool {
        let types = &self.world.types;
        let inside = |part: Ty| self.pins_down(var, part, is_covariant);
        match types.get(ty) {
            Type::Where { var: bound, body } => {
                (is_covariant && inside(types.upper_bound(*bound))) || inside(*body)
            }
            Type::Union(members) => members.iter().copied().all(inside),
            Type::Vararg { length, .. } => length.is_some_and(inside),
            Type::Data { name: TypeName::TUPLE, params } => params.iter().copied().any(inside),
            Type::Data { name: TypeName::TYPE, params } if params[0] == var => {
                types.upper_bound(var) != Ty::ANY
            }
            Type::Data { params, .. } => {
                params.iter().any(|&param| self.pins_down(var, param, false))
            }
            _ => ty == var,
        }
    }

    /// What a `ccall` returns in this instance. `Ref{T}` stands for a boxed `T`.
    pub(super) fn foreign_result(
        &self,
        foreign: &Foreign,
        method: &Method,
        instance: &Match,
    ) -> Ty {
        let types = &self.world.types;
        let declared = types
            .params_of(foreign.returns, TypeName::REF)
            .map_or(foreign.returns, |params| params[0]);
        let vars = types.where_vars(method.signature);
        let bindings: Vec<(Ty, Ty)> =
            vars.into_iter().zip(instance.static_params.iter().copied()).collect();
        types.upper_bound(types.closure(types.substitute(declared, &bindings)))
    }
}
