//! Sharpens a call with what is known of its arguments beyond their types.
//!
//! A call whose effects prove it foldable is run, which gives its exact result. Otherwise the callee
//! is inferred again on the sharper arguments, which still describe this call. Either is always
//! sound; the tests for whether it is worth doing are Julia's, since they decide its answers.

use super::arguments::Arguments;
use super::frame::FrameKey;
use super::interpreter::Interpreter;
use super::recursion::{Edge, Recursion};
use super::stack::Site;
use super::{Effects, FrameId, Outcome, Remark, Target};
use crate::ir::Inlining;
use crate::lattice::{AccessPath, Elem, Elems, Operation};
use crate::types::{Module, Shape, Ty, TypeName, Value};
use crate::world::{ConstProp, Folded, Match, Method};

/// Julia's `constprop_heuristic` values.
const ALWAYS_PROPAGATE: u8 = 1;
const ARRAY_INDEXING: u8 = 2;
const ITERATION: u8 = 3;
const ARITHMETIC: u8 = 4;

const MAX_LAYER_REQUESTS: u32 = 16;

impl Interpreter<'_> {
    /// One method of a call, and what it may throw. `is_invoked` when dispatch might pick another.
    pub fn infer_target(
        &mut self,
        site: Site,
        matched: Match,
        arguments: &Arguments,
        has_other_matches: bool,
        is_invoked: bool,
    ) -> (Target, Ty) {
        let mut target = Target::uninferred(matched);
        let Some(method) = self.world.method(target.matched.method) else {
            self.remarks.add(Remark::MissingFact("a method".to_owned()));
            return (target, Ty::ANY);
        };
        if !self.rulebook.infers_depwarn
            && method.module == Module::BASE
            && self.types.text(method.name) == "depwarn"
        {
            self.remarks.add(Remark::Deprecation);
            return (target, Ty::ANY);
        }
        if self.is_left_out(site, &target.matched, &method) {
            self.remarks.add(Remark::Sketched);
            return (target, Ty::ANY);
        }
        let edge = self.infer_edge(site, &target.matched, &method, has_other_matches);
        let mut outcome = edge.outcome;
        target.frame = edge.frame;
        if method.constprop != ConstProp::Never && !is_final(outcome, site) {
            target.folded = self.fold(site, &edge, arguments, is_invoked);
            match target.folded {
                Some(Folded::Returned(val)) => {
                    outcome = Outcome::total(self.lattice.constant(val));
                    // A value that cannot be written into code must still be computed at run time.
                    if !self.types.is_embeddable(val) {
                        target.specialized = self.specialize(site, &edge, &method, arguments);
                    }
                }
                Some(Folded::Threw(_)) => {
                    outcome = Outcome::new(Elem::BOTTOM, self.refined_effects(&edge))
                }
                None => {
                    let sharper = self.specialize(site, &edge, &method, arguments).map(|frame| {
                        let found = self.outcome_of(site, frame);
                        (frame, self.as_reinterpreted(&edge, arguments, frame, found))
                    });
                    let comparable = |outcome: Outcome| {
                        self.lattice.unconditional(outcome.result).without_extras()
                    };
                    if let Some((frame, sharper)) = sharper
                        && self.lattice.le(comparable(sharper), comparable(outcome))
                    {
                        (target.specialized, outcome) = (Some(frame), sharper);
                    }
                }
            }
        }
        let result = self.lattice.leaving(outcome.result, || self.by_parameter(&method, arguments));
        (Target { result, effects: outcome.effects, ..target }, outcome.exception)
    }

    /// One element for each parameter of the method, so that a vararg is one tuple.
    fn by_parameter(&self, method: &Method, arguments: &Arguments) -> Elems {
        let named = method.argument_count - usize::from(method.is_vararg);
        let tuple =
            |items| self.lattice.after(Operation::Primitive("tuple"), items, Elem::of(Ty::TUPLE));
        let others = arguments.fixed().and_then(|items| items.get(named..)).map(tuple);
        (0..named).map(|position| arguments.at(position)).chain(others).collect()
    }

    fn refined_effects(&self, edge: &Edge) -> Effects {
        let effects = edge.outcome.effects;
        match edge.frame.filter(|&frame| self.analysis.is_finished(frame)) {
            Some(frame)
                if effects.terminates
                    && !(effects.is_foldable(self.rulebook) && effects.no_return_type_call) =>
            {
                Effects { terminates: true, ..self.optimizer.refined_effects(self.analysis, frame) }
            }
            _ => effects,
        }
    }

    fn fold(
        &self,
        site: Site,
        edge: &Edge,
        arguments: &Arguments,
        is_invoked: bool,
    ) -> Option<Folded> {
        let frame = edge.frame.filter(|&frame| self.analysis.is_finished(frame))?;
        let values = self.lattice.values_to_fold(arguments.fixed()?)?;
        let effects = self.refined_effects(edge);
        if !(effects.is_foldable(self.rulebook) && effects.no_return_type_call)
            || self.analysis.frame(frame).method.is_opaque_closure
            || self.may_skip_checks(site, frame)
        {
            return None;
        }
        let folded = self.world.fold(&values, is_invoked.then_some(edge.instance.method));
        if folded.is_none() {
            self.remarks.add(Remark::MissingFact("the value of this call".to_owned()));
        }
        folded
    }

    fn specialize(
        &mut self,
        site: Site,
        edge: &Edge,
        method: &Method,
        arguments: &Arguments,
    ) -> Option<FrameId> {
        if edge.outcome.result.is_limited() {
            return None;
        }
        let is_asked_for = self.is_wanted_by_layer(edge, arguments);
        let propagation = if is_asked_for {
            Propagation::Always
        } else {
            self.julias_propagation(site, edge, method, arguments)?
        };
        let code = self.world.code(edge.instance.method, edge.instance.signature)?;
        let slots =
            self.analysis.argument_slots(&code.body, edge.instance.signature, Some(arguments));
        let says_more = match edge.frame.filter(|_| edge.recursion == Recursion::None) {
            Some(plain) => slots[..] != self.analysis.frame(plain).arguments[..],
            None => {
                slots != self.analysis.argument_slots(&code.body, edge.instance.signature, None)
            }
        };
        let is_worthwhile = says_more
            && !self.is_being_specialized(site, edge)
            && (propagation == Propagation::Always
                || self.would_inline(site, &edge.instance, code.body.inlining));
        is_worthwhile.then(|| self.enter(site, &edge.instance, Some(slots)).ok())?
    }

    /// A loop in the callee passes new facts to its own callees at each turn, which multiplies, so
    /// such a callee is inferred again only a few times.
    fn is_wanted_by_layer(&mut self, edge: &Edge, arguments: &Arguments) -> bool {
        let is_wanted = edge.recursion == Recursion::None
            && self.lattice.wants_callee(&arguments.items, edge.outcome.result);
        is_wanted
            && (edge.outcome.effects.terminates || {
                let count = self.layer_requests.entry(FrameKey::plain(&edge.instance)).or_default();
                *count += 1;
                *count <= MAX_LAYER_REQUESTS
            })
    }

    fn julias_propagation(
        &self,
        site: Site,
        edge: &Edge,
        method: &Method,
        arguments: &Arguments,
    ) -> Option<Propagation> {
        let function = self.lattice.only_value(arguments.at(0));
        let heuristic = function.map_or(0, |it| self.world.callable(it).constprop_heuristic);
        let is_forced = method.constprop == ConstProp::Aggressive || heuristic == ALWAYS_PROPAGATE;
        if !(is_forced || could_improve(edge, site)) {
            return None;
        }
        let (mut any_useful, mut all_known) = (false, arguments.rest.is_none());
        for position in 0..arguments.items.len() {
            let info = self.argument_info(arguments, position);
            any_useful |= info == ArgumentInfo::Useful;
            all_known &= info != ArgumentInfo::JustType;
        }
        if !any_useful {
            return None;
        }
        let propagation = if is_forced || all_known || method.is_opaque_closure {
            Propagation::Always
        } else {
            Propagation::IfInlined
        };
        (is_forced || self.suits_function(site, heuristic, arguments, all_known))
            .then_some(propagation)
    }

    fn argument_info(&self, arguments: &Arguments, position: usize) -> ArgumentInfo {
        let (types, lattice) = (self.types, self.lattice);
        let argument = arguments.items[position];
        if lattice
            .as_conditional(argument)
            .is_some_and(|test| arguments.paths.contains(&Some(AccessPath::Variable(test.slot))))
        {
            return ArgumentInfo::Useful;
        }
        let argument = lattice.plain(argument);
        let has_const_field = || {
            let definition = types.definition_of(argument.ty());
            definition.is_some_and(|it| it.fields.iter().any(|field| field.is_const))
        };
        let is_mutable_data = || {
            argument.constant().is_some_and(|val| match types.value(val) {
                Value::Symbol(_) => false,
                &Value::Type(ty) if types.is_proper_type(ty) => false,
                _ => {
                    argument.ty() != Ty::METHOD
                        && types.shape_of(argument.ty()) == Some(Shape::Mutable)
                        && !(self.rulebook.propagates_const_fields && has_const_field())
                }
            })
        };
        if argument.is_just_type() || argument.type_variable().is_some() {
            ArgumentInfo::JustType
        } else if lattice.says_more_than_type(argument) && !is_mutable_data() {
            ArgumentInfo::Useful
        } else {
            ArgumentInfo::Known
        }
    }

    /// A constant index says little about an array, nor one constant operand about arithmetic.
    fn suits_function(
        &self,
        site: Site,
        heuristic: u8,
        arguments: &Arguments,
        all_known: bool,
    ) -> bool {
        let (types, lattice) = (self.types, self.lattice);
        let first = arguments.at(1);
        let is_storage = || {
            [TypeName::ARRAY, TypeName::GENERIC_MEMORY]
                .into_iter()
                .any(|name| types.common_name(first.ty()) == Some(name))
        };
        match heuristic {
            ARRAY_INDEXING
                if first.is_just_type()
                    && lattice.is_a(first, types.wrapper(TypeName::ABSTRACT_ARRAY)) =>
            {
                self.stack[site.depth].frame.effects.nothrow
                    && types.shape_of(first.ty()) != Some(Shape::Mutable)
            }
            ARRAY_INDEXING | ITERATION => !is_storage(),
            ARITHMETIC => {
                all_known
                    || arguments.rest.is_some()
                    || arguments.items.iter().skip(2).any(|other| other.ty() != first.ty())
            }
            _ => true,
        }
    }

    /// Counting down a constant would otherwise unroll the recursion.
    fn is_being_specialized(&self, site: Site, edge: &Edge) -> bool {
        edge.recursion != Recursion::None
            && self.stack.ancestry(site.depth).map(|depth| &self.stack[depth].frame).any(|frame| {
                frame.is_specialized
                    && frame.instance.method == edge.instance.method
                    && (edge.recursion == Recursion::Unsettled
                        || frame.instance.signature == edge.instance.signature)
            })
    }

    fn would_inline(&self, site: Site, instance: &Match, declared: Inlining) -> bool {
        match (declared, self.stack[site.depth].frame.code.body.statements[site.at].inlining) {
            (Inlining::Always, _) | (_, Inlining::Always) => true,
            (Inlining::Never, _) | (_, Inlining::Never) => false,
            _ if self.sketch_level(site, instance) > 0 => false,
            _ => {
                let cached = self.analysis.shared.borrow().get(&FrameKey::plain(instance)).copied();
                cached.is_some_and(|frame| {
                    self.analysis.is_finished(frame)
                        && self.optimizer.is_inlineable(self.analysis, frame)
                })
            }
        }
    }
}

/// When a callee is inferred again on sharper arguments.
#[derive(Clone, Copy, PartialEq)]
enum Propagation {
    Always,
    IfInlined,
}

#[derive(Clone, Copy, PartialEq)]
enum ArgumentInfo {
    JustType,
    /// A constant that adds nothing to its type, or whose contents may change.
    Known,
    Useful,
}

/// Whether no knowledge of the arguments could change what the caller does with the call.
fn is_final(outcome: Outcome, site: Site) -> bool {
    let Outcome { result, effects, .. } = outcome;
    (effects.is_removable() && (result.constant().is_some() || !site.is_used))
        || (result.is_bottom() && effects.terminates && effects.effect_free.holds())
}

fn could_improve(edge: &Edge, site: Site) -> bool {
    let Outcome { result, effects, .. } = edge.outcome;
    (site.is_used || edge.recursion == Recursion::None)
        && !result.is_bottom()
        && !(result.constant().is_some() && effects.nothrow)
}
