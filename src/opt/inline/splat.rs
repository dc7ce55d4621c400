//! Turns `f(xs...)` and `new(xs...)` into their plain forms where the number of items is known.
//!
//! A tuple of known length is the list of its fields. Any other collection is spread by the very
//! calls of `iterate` that would have run, when inference saw each of them yield an item up to a
//! last one that yields `nothing`.

use super::{Inliner, Pending};
use crate::infer::{Call, Effects, Spread};
use crate::ir::{Builtin, Primitive};
use crate::lattice::Elem;
use crate::opt::callees::improved;
use crate::opt::function::{Instruction, Kind, Value};
use crate::types::{self, Ty, TypeName};

enum Collection<'a> {
    Fields(usize),
    Constants(&'a [types::Val]),
    Iteration(&'a Spread),
}

impl<'a> Inliner<'a, '_> {
    /// Rewrites `_apply_iterate(iterate, f, collections...)`.
    pub(super) fn splat(&mut self, pending: Pending<'a, '_>) -> Option<Value> {
        let &[_, iterate, function, ref collections @ ..] = pending.operands else { return None };
        if let Some(same) = self.copied_tuple(function, collections) {
            return Some(same);
        }
        let inferred = match pending.call {
            Call::Splat(splats) if splats.len() == 1 => splats.first(),
            _ => None,
        };
        let spread = |position| inferred.and_then(|splat| splat.spreads.get(position));
        let sources = collections
            .iter()
            .enumerate()
            .map(|(position, &value)| self.source(value, spread(position)));
        let sources: Vec<_> = sources.collect::<Option<_>>()?;
        let mut operands = vec![function];
        for (&collection, source) in collections.iter().zip(sources) {
            match source {
                Collection::Fields(count) => operands.extend(self.fields(collection, count)),
                Collection::Constants(items) => {
                    operands.extend(items.iter().copied().map(Value::Constant))
                }
                Collection::Iteration(spread) => {
                    operands.extend(self.iteration(iterate, collection, spread))
                }
            }
        }
        let call = inferred.map_or(&Call::Dynamic, |splat| &splat.call);
        let analysis = self.caller.analysis;
        let proved = match *call {
            Call::Primitive(primitive) => {
                analysis
                    .primitive_call(primitive, &self.function.elems(analysis, &operands[1..]))
                    .effects
            }
            _ => Effects::UNKNOWN,
        };
        let effects = improved(pending.effects, proved);
        Some(self.call(Pending { operands: &operands, call, effects, ..pending }))
    }

    /// Rewrites `splatnew(ty, tuple)`.
    pub(super) fn splat_new(
        &mut self,
        ty: Value,
        tuple: Value,
        result: Elem,
        effects: Effects,
    ) -> Option<Value> {
        let analysis = self.caller.analysis;
        let count = analysis.world.types.field_count(analysis.world.types.unwrap(result.ty()))?;
        if self.function.tuple_length(analysis, tuple) != Some(count) {
            return None;
        }
        let operands = [vec![ty], self.fields(tuple, count)].concat();
        let proved = analysis.construction(&self.function.elems(analysis, &operands)).effects;
        let new =
            Instruction::new(Kind::New, result, self.at).with_effects(improved(effects, proved));
        Some(Value::Result(self.function.append(new, &operands)))
    }

    /// The `t` of `tuple(t...)`, give or take empty tuples.
    fn copied_tuple(&self, function: Value, collections: &[Value]) -> Option<Value> {
        let analysis = self.caller.analysis;
        let ty = |value| self.function.elem(analysis, value).ty();
        let primitive = analysis.world.primitive(self.function.known(analysis, function)?)?;
        let mut filled = collections.iter().copied().filter(|&value| ty(value) != Ty::EMPTY_TUPLE);
        let only = filled.next().filter(|_| filled.next().is_none())?;
        (primitive == Primitive::Builtin(Builtin::Tuple)
            && analysis.world.types.subtype(ty(only), Ty::TUPLE))
        .then_some(only)
    }

    fn source(&self, collection: Value, spread: Option<&'a Spread>) -> Option<Collection<'a>> {
        let most = self.caller.analysis.world.release.rules.limits.splat_items;
        let analysis = self.caller.analysis;
        let types = &analysis.world.types;
        let elem = self.function.elem(analysis, collection);
        if let Some(types::Value::Svec(items)) = elem.constant().map(|val| types.value(val)) {
            let fits = items.len() <= most && items.iter().all(|&item| types.is_embeddable(item));
            return fits.then_some(Collection::Constants(items));
        }
        let named = types
            .params_of(elem.ty(), TypeName::NAMED_TUPLE)
            .and_then(|_| types.field_count(elem.ty()));
        if let Some(count) = self.function.tuple_length(analysis, collection).or(named) {
            return (count <= most).then_some(Collection::Fields(count));
        }
        let is_complete = |spread: &&Spread| {
            spread.rest.is_none() && spread.iteration.len() == spread.items.len() + 1
        };
        spread.filter(is_complete).map(Collection::Iteration)
    }

    fn fields(&mut self, tuple: Value, count: usize) -> Vec<Value> {
        (0..count).map(|index| self.field(tuple, index)).collect()
    }

    fn field(&mut self, tuple: Value, index: usize) -> Value {
        let read = self.function.add_tuple_field(self.caller.analysis, tuple, index, self.at);
        self.function.place(read);
        Value::Result(read)
    }

    fn iteration(&mut self, iterate: Value, collection: Value, spread: &'a Spread) -> Vec<Value> {
        let mut items = Vec::new();
        let mut operands = vec![iterate, collection];
        for (call, result) in &spread.iteration {
            let result = self.caller.analysis.lattice.plain(*result);
            let effects = self.caller.call_effects(call, self.site(operands.len()).statement());
            let step = self.call(Pending { operands: &operands, call, result, effects });
            if items.len() < spread.items.len() {
                let step = self.emit(Kind::Pi, &[step], result);
                items.push(self.field(step, 0));
                operands = vec![iterate, collection, self.field(step, 1)];
            }
        }
        items
    }
}
