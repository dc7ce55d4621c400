//! Global variables. A constant is known by its value, any other by its declared type alone.

use super::Rules;
use crate::infer::{Claim, Effects, Outcome, Remark};
use crate::ir::Builtin;
use crate::lattice::Elem;
use crate::types::{Module, Sym, Ty, Val, Value};
use crate::world::Global;

const READS: Effects = Effects { inaccessible_memory_only: Claim::UNPROVEN, ..Effects::VARIES };
const WRITES: Effects = Effects {
    effect_free: Claim::UNPROVEN,
    inaccessible_memory_only: Claim::UNPROVEN,
    ..Effects::TOTAL
};

impl Rules<'_> {
    /// The global that a constant module and a constant name stand for.
    pub(super) fn binding(self, module: Elem, name: Elem) -> Option<(Module, Sym)> {
        match *self.types.value(module.constant()?) {
            Value::Module(module) => Some((module, self.symbol(name)?)),
            _ => None,
        }
    }

    fn look_up(self, module: Module, name: Sym) -> Option<Global> {
        let found = self.world.global(module, name);
        if found.is_none() {
            let [module, name] = [module.0, name].map(|part| self.types.text(part));
            self.remarks.add(Remark::MissingFact(format!("the global `{module}.{name}`")));
        }
        found
    }

    /// Naming a mutable object gives access to memory that no argument leads to.
    pub fn read_constant(self, val: Val) -> Outcome {
        let is_deeply_immutable = self.types.is_deeply_immutable(val);
        Outcome::new(
            self.lattice.constant(val),
            Effects {
                inaccessible_memory_only: Claim::when(is_deeply_immutable),
                ..Effects::TOTAL
            },
        )
    }

    pub fn read_global(self, module: Module, name: Sym) -> Outcome {
        match self.look_up(module, name) {
            Some(Global::Constant(val)) => self.read_constant(val),
            Some(Global::Variable { declared, is_assigned: true })
                if self.rulebook().keeps_globals_assigned =>
            {
                Outcome::new(Elem::of(declared), READS)
            }
            Some(Global::Variable { declared, .. }) => {
                Outcome::new(Elem::of(declared), READS).or_throws(Ty::UNDEF_VAR_ERROR)
            }
            Some(Global::Undefined) => {
                Outcome::new(Elem::ANY, READS).or_throws(Ty::UNDEF_VAR_ERROR)
            }
            None => Outcome::UNKNOWN,
        }
    }

    pub fn is_global_defined(self, module: Module, name: Sym) -> Outcome {
        match self.look_up(module, name) {
            Some(Global::Constant(_)) => Outcome::total(self.lattice.boolean(Some(true))),
            Some(Global::Variable { is_assigned: true, .. })
                if self.rulebook().keeps_globals_assigned =>
            {
                Outcome::total(self.lattice.boolean(Some(true)))
            }
            _ => Outcome::new(Elem::BOOL, Effects::VARIES),
        }
    }

    pub(super) fn global_builtin(self, builtin: Builtin, args: &[Elem]) -> Outcome {
        let lattice = self.lattice;
        if !lattice.may_be_a(args[0], Ty::MODULE) || !lattice.may_be_a(args[1], Ty::SYMBOL) {
            return Outcome::throws(if args.len() > 2 { Ty::ANY } else { Ty::TYPE_ERROR });
        }
        let binding = self.binding(args[0], args[1]);
        let global = binding.and_then(|(module, name)| self.look_up(module, name));
        let declared = match global {
            Some(Global::Variable { declared, .. }) => Some(declared),
            _ => None,
        };
        let read = || match binding {
            Some((module, name)) => self.read_global(module, name),
            // Reading a deprecated binding prints a warning.
            None => Outcome::new(Elem::ANY, Effects { effect_free: Claim::UNPROVEN, ..READS })
                .or_throws(Ty::UNDEF_VAR_ERROR),
        };
        let exchange = |result: Elem| Outcome::new(result, READS.and(WRITES)).or_throws(Ty::ANY);
        let (outcome, orders) = match builtin {
            Builtin::GetGlobal => (read(), &args[2..]),
            Builtin::SetGlobal => (self.write_global(global, args[2]), &args[3..]),
            Builtin::SwapGlobal if self.write_global(global, args[2]).result.is_bottom() => {
                return exchange(Elem::BOTTOM);
            }
            Builtin::SwapGlobal => return exchange(read().result),
            Builtin::SetGlobalOnce => return exchange(Elem::BOOL),
            Builtin::ReplaceGlobal => return exchange(self.old_and_success(declared)),
            Builtin::ModifyGlobal => {
                return Outcome::new(self.old_and_new(declared), Effects::UNKNOWN);
            }
            Builtin::GetBindingType => {
                let known =
                    declared.or(matches!(global, Some(Global::Constant(_))).then_some(Ty::ANY));
                (
                    Outcome::total(
                        known.map_or(Elem::of(Ty::TYPE), |ty| lattice.constant_type(ty)),
                    ),
                    &args[2..],
                )
            }
            _ => match binding
                .filter(|_| args.get(2).is_none_or(|&imports| lattice.truth(imports) == Some(true)))
            {
                // Compiled code takes an ordering too, and the builtin itself does not.
                Some((module, name)) if args.len() > 3 => {
                    return self.is_global_defined(module, name).or_throws(Ty::ANY);
                }
                Some((module, name)) => (self.is_global_defined(module, name), &[][..]),
                None => {
                    return Outcome::new(
                        Elem::BOOL,
                        Effects { consistent: Claim::UNPROVEN, ..Effects::THROWS },
                    );
                }
            },
        };
        let is_valid_order = |&order: &Elem| {
            let one_way = if builtin == Builtin::SetGlobal { "release" } else { "acquire" };
            self.symbol(order).is_some_and(|order| {
                [one_way, "unordered", "monotonic", "sequentially_consistent"]
                    .contains(&self.types.text(order))
            })
        };
        let is_well_formed = args[0].ty() == Ty::MODULE
            && args[1].ty() == Ty::SYMBOL
            && orders.iter().all(is_valid_order);
        if is_well_formed { outcome } else { outcome.or_throws(Ty::ANY) }
    }

    fn write_global(self, global: Option<Global>, value: Elem) -> Outcome {
        match global {
            Some(Global::Constant(_)) => {
                Outcome::new(Elem::BOTTOM, WRITES).or_throws(Ty::ERROR_EXCEPTION)
            }
            Some(Global::Variable { declared, .. }) if self.lattice.is_a(value, declared) => {
                Outcome::new(value, WRITES)
            }
            Some(Global::Variable { declared, .. }) => {
                Outcome::new(self.lattice.meet(value, declared), WRITES).or_throws(Ty::TYPE_ERROR)
            }
            _ => Outcome::new(value, WRITES).or_throws(Ty::ANY),
        }
    }
}
