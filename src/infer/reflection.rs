//! Code that asks about the program: `return_type`, `applicable` and `hasmethod`. The answers are
//! the engine's own.

use super::arguments::Arguments;
use super::call::Resolved;
use super::interpreter::Interpreter;
use super::remark::Remarks;
use super::stack::Site;
use super::{Analysis, Effects, Outcome, Remark};
use crate::lattice::{Elem, Layers, Limit};
use crate::types::{Ty, TypeName};

/// Running such code at compile time would ask Julia's inference, so it is never folded.
const ASKS_INFERENCE: Effects = Effects { no_return_type_call: false, ..Effects::TOTAL };

impl Interpreter<'_> {
    /// `given` is a signature, or a function and a tuple of argument types.
    pub fn return_type(&mut self, site: Site, given: &[Elem]) -> Resolved {
        let (types, lattice) = (self.types, self.lattice);
        let Some(arguments) = self.queried_call(given) else {
            return Resolved::dynamic(
                Outcome::new(Elem::of(Ty::TYPE), ASKS_INFERENCE).or_throws(Ty::ANY),
            );
        };
        let (ty, is_sharpest) = self.as_julia_infers(site, arguments);
        let is_same_question =
            given.last().is_some_and(|&signature| lattice.only_value(signature).is_some());
        let answer = if is_sharpest
            || (is_same_question && self.stack[site.depth].statement_limit == Limit::NONE)
        {
            lattice.constant_type(ty)
        } else if types.type_parameter(ty).is_some() {
            Elem::of(types.type_type(ty))
        } else {
            Elem::of(types.subtypes_of(ty))
        };
        Resolved::answered(Outcome::new(answer, ASKS_INFERENCE))
    }

    /// The program really gets Julia's answer, so other layers must not change it.
    fn as_julia_infers(&mut self, site: Site, mut arguments: Arguments) -> (Ty, bool) {
        let (analysis, types) = (self.analysis, self.types);
        if !self.lattice.predicts_julia() {
            let start = || {
                Box::new((
                    Analysis::new(
                        analysis.world.clone(),
                        Layers::julia(),
                        analysis.monitor.clone(),
                    ),
                    self.optimizer.another(),
                ))
            };
            let (other, optimizer) = &**analysis.as_julia.get_or_init(start);
            let remarks = Remarks::default();
            let mut interpreter = Interpreter::new(other, &**optimizer, &remarks);
            let site = interpreter.stand_in(&self.stack[site.depth].frame, site);
            let callee = arguments.items[0];
            arguments.items[0] =
                callee.constant().map_or(Elem::of(callee.ty()), |val| other.lattice.constant(val));
            return interpreter.as_julia_infers(site, arguments);
        }
        if arguments.items.iter().any(|item| item.is_bottom()) {
            return (Ty::BOTTOM, true);
        }
        let result =
            self.lattice.plain(self.call(site, &arguments, Some(usize::MAX)).outcome.result);
        let ty = result.constant().map_or(result.ty(), |val| types.type_of(val));
        (
            ty,
            result.constant().is_some()
                || ty == Ty::BOTTOM
                || (types.is_concrete(ty) && !types.is_kind(ty)),
        )
    }

    fn queried_call(&self, given: &[Elem]) -> Option<Arguments> {
        let types = self.types;
        let (signature, function) =
            given.split_last().filter(|(_, function)| function.len() <= 1)?;
        let tuple =
            types.type_parameter(signature.ty()).filter(|&tuple| !types.has_free_vars(tuple))?;
        types.params_of(tuple, TypeName::TUPLE)?;
        let mut arguments = Arguments::of_tuple(types, tuple)?;
        arguments.items.insert_from_slice(0, function);
        let callee = *arguments.items.first()?;
        (callee.constant().is_some()
            || (types.is_dispatch_element(callee.ty()) && !types.subtype(callee.ty(), Ty::BUILTIN)))
        .then_some(arguments)
    }

    pub fn applicable(&self, site: Site, arguments: &Arguments) -> Resolved {
        let answer = self.candidates(site, arguments, None).ok().and_then(|found| {
            if found.count == 0 {
                Some(false)
            } else {
                (found.covered && !found.ambiguous).then_some(true)
            }
        });
        Resolved::answered(Outcome::total(self.lattice.boolean(answer)))
    }

    pub fn has_method(&self, given: &[Elem]) -> Outcome {
        let signature = match *given {
            [function, tuple] => self.signature_from(function, tuple),
            [signature] => Some(self.rules.denoted(signature))
                .filter(|found| found.is_exact)
                .map(|found| found.ty),
            _ => None,
        };
        let is_tuple = |&signature: &Ty| {
            self.types.params_of(self.types.unwrap(signature), TypeName::TUPLE).is_some()
        };
        match signature.filter(is_tuple).map(|signature| self.world.covering_method(signature)) {
            Some(Ok(found)) => Outcome::total(self.lattice.boolean(Some(found.is_some()))),
            Some(Err(_)) => {
                self.remarks.add(Remark::UnknownCallee);
                Outcome::new(Elem::BOOL, Effects::UNKNOWN)
            }
            None => Outcome::new(Elem::BOOL, Effects::UNKNOWN),
        }
    }

    /// The signature that a function and a tuple type make together, if both are known exactly.
    pub fn signature_from(&self, function: Elem, tuple: Elem) -> Option<Ty> {
        let types = self.types;
        let tuple =
            Some(self.rules.denoted(tuple)).filter(|found| found.is_exact && found.is_type)?.ty;
        let params = types.params_of(types.unwrap(tuple), TypeName::TUPLE)?;
        types
            .is_dispatch_element(function.ty())
            .then(|| types.rewrap(types.tuple(&[&[function.ty()], params].concat()), tuple))
    }
}
