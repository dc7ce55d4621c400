//! The code that can only end in a throw, and the calls in it that word the error.
//!
//! Turning a value into text runs much of Base, with calls that are chosen at run time, and no
//! analysis could clear it. But it happens only in a run that throws, and a caller who goes on after
//! the call has not had such a run. So it is set aside as `Hazards::WHEN_THROWING`, which counts as
//! unknown code wherever a handler could go on after all. The passes are therefore sound whatever
//! such a call does; `is_wording` only keeps `readonly` from being said of what plainly is not.

use crate::infer::Analysis;
use crate::ir::{Builtin, reachable, reversed};
use crate::opt::function::{Function, Id, Kind, Value};
use crate::types::{Ty, TypeName};

pub struct Failing {
    /// By `Id`: whether no return can follow it.
    pub is_doomed: Vec<bool>,
    /// By `Id`: whether it is a call that only words an error.
    pub is_wording: Vec<bool>,
}

impl Failing {
    pub fn of(analysis: &Analysis, function: &Function) -> Failing {
        let returns = |&block: &usize| matches!(function[function.exit(block)].kind, Kind::Return);
        let ends: Vec<_> = (0..function.blocks.len()).filter(returns).collect();
        let mut is_doomed = vec![true; function.instructions.len()];
        for block in reachable(&reversed(&function.flow()), &ends, |_| false) {
            function.block(block).iter().for_each(|id| is_doomed[id.index()] = false);
        }
        let mut is_thrown = vec![false; is_doomed.len()];
        // A test on the way chooses between messages.
        let throws = function.code().filter(|&(_, id)| {
            function[id].result.is_bottom()
                || is_doomed[id.index()] && matches!(function[id].kind, Kind::Branch(_))
        });
        let mut waiting: Vec<_> = throws.flat_map(|(_, id)| function.used(id)).collect();
        while let Some(id) = waiting.pop() {
            if is_doomed[id.index()] && !std::mem::replace(&mut is_thrown[id.index()], true) {
                waiting.extend(function.used(id));
            }
        }
        let calls = Calls { analysis, function, is_thrown };
        let mut is_wording = vec![false; is_doomed.len()];
        for (_, id) in function.code().filter(|(_, id)| is_doomed[id.index()]) {
            is_wording[id.index()] = calls.is_wording(id);
        }
        Failing { is_doomed, is_wording }
    }
}

struct Calls<'a> {
    analysis: &'a Analysis,
    function: &'a Function,
    /// By `Id`: whether it is doomed, and an exception is worked out from its value.
    is_thrown: Vec<bool>,
}

impl Calls<'_> {
    /// Whether a call gives text or an exception to be thrown, or prints into a buffer for that.
    fn is_wording(&self, id: Id) -> bool {
        let Some(arguments) = self.plain_arguments(id) else { return false };
        let Some(first) = arguments.first() else {
            // With nothing to format, it could only be asking the world, as `readline()` does.
            let callee = self.function.known(self.analysis, self.function.operands(id)[0]);
            let made = callee.and_then(|it| self.analysis.world.types.as_type(it));
            return made.is_some_and(|made| self.is_a(made, "Exception"));
        };
        let mut streams = arguments.iter().filter(|&&it| self.is_a(self.ty(it), "IO"));
        let result = self.function[id].result.ty();
        match streams.next() {
            None => {
                self.is_thrown[id.index()]
                    && (self.analysis.world.types.subtype(Ty::STRING, result)
                        || self.is_a(result, "Exception"))
            }
            Some(stream) => stream == first && streams.next().is_none() && self.is_buffer(*stream),
        }
    }

    fn is_buffer(&self, stream: Value) -> bool {
        self.function.source(stream).id().is_some_and(|id| {
            self.is_thrown[id.index()]
                && matches!(self.function[id].kind, Kind::New | Kind::Invoke(_))
        })
    }

    /// The arguments of a call, if its function is Julia's own and has no `!` in its name.
    fn plain_arguments(&self, id: Id) -> Option<&[Value]> {
        let (world, instruction) = (&self.analysis.world, &self.function[id]);
        match (instruction.kind, self.function.operands(id)) {
            (Kind::Invoke(method), [_, arguments @ ..]) => {
                let method = world.method(method)?;
                let is_plain = !method.is_users && !world.types.text(method.name).contains('!');
                is_plain.then_some(arguments)
            }
            (Kind::Call, [callee, arguments @ ..]) => self.is_plain(*callee).then_some(arguments),
            (_, [_, callee, arguments @ ..])
                if instruction.builtin() == Some(Builtin::ApplyIterate) =>
            {
                self.is_plain(*callee).then_some(arguments)
            }
            _ => None,
        }
    }

    /// The same for a call with no known method. Before 1.12, most on the way to a throw are such.
    fn is_plain(&self, callee: Value) -> bool {
        let types = &self.analysis.world.types;
        let Some(known) = self.function.known(self.analysis, callee) else { return false };
        let ty = types.as_type(known).unwrap_or(self.ty(callee));
        let is_julias = types.as_data(types.unwrap(ty)).is_some_and(|(name, _)| {
            let parts = types.name_parts(name);
            matches!(types.text(parts.module.0).split('.').next(), Some("Base" | "Core"))
                && !types.text(parts.name).contains('!')
        });
        is_julias || self.is_a(ty, "Exception")
    }

    /// Whether a type descends from this one of `Core`.
    fn is_a(&self, ty: Ty, ancestor: &str) -> bool {
        let types = &self.analysis.world.types;
        let is_it = |&name: &TypeName| {
            let parts = types.name_parts(name);
            (types.text(parts.module.0), types.text(parts.name)) == ("Core", ancestor)
        };
        types.as_data(types.unwrap(ty)).is_some_and(|it| types.lineage(it.0).iter().any(is_it))
    }

    fn ty(&self, value: Value) -> Ty {
        self.function.elem(self.analysis, value).ty()
    }
}
