//! The signature that Julia compiles a method for. To save code it does not specialize on a type or
//! a function that is only passed on, on `@nospecialize` arguments, or on a long list of varargs.

use super::Match;
use crate::types::{Ty, TypeName, Types};
use crate::world::{Method, World};

impl World {
    /// The signature that Julia compiles for a match, which is wider where it declines to specialize
    /// (`jl_normalize_to_compilable_sig`). `None` when the match is too abstract to compile for.
    pub fn compiled_signature(&self, matched: &Match) -> Option<Ty> {
        let (widened, is_compilable) = self.widened(matched)?;
        (is_compilable || self.types.is_dispatch_tuple(matched.signature)).then_some(widened)
    }

    /// The method under the signature that Julia compiles it for, where that is wider.
    pub fn wider_instance(&self, instance: &Match) -> Option<Match> {
        let signature = self.compiled_signature(instance)?;
        let is_wider = !self.types.subtype(signature, instance.signature);
        is_wider.then(|| self.specialize(instance.method, signature))?
    }

    /// The signature that inference uses for a `@nospecializeinfer` method.
    pub fn unspecialized_signature(&self, matched: &Match) -> Ty {
        let declared = || self.method(matched.method).map(|method| method.signature);
        self.widened(matched).map(|it| it.0).or_else(declared).unwrap_or(matched.signature)
    }

    /// The wider signature, and whether one compiled body serves all of it.
    fn widened(&self, matched: &Match) -> Option<(Ty, bool)> {
        let types = &*self.types;
        let method = self.method(matched.method)?;
        let (given, declared) =
            (types.tuple_parts(matched.signature)?, self.arguments(method.signature)?);
        if method.is_generated {
            return Some((matched.signature, false));
        } else if method.signature == Ty::TUPLE {
            return Some((Ty::TUPLE, true));
        }
        let slot = |index: usize| Some(Slot::new(types, &method, index, declared.element(index)?));
        let mut params = Vec::new();
        for (index, ty) in given.leading.iter().copied().chain(given.repeated).enumerate() {
            params.push(slot(index)?.widen(ty));
        }

        let kept = self.specialized_count(&method);
        let is_cut = declared.length.is_none() && params.len() > kept;
        let mut tail = None;
        let mut is_tail_declared = false;
        if let Some(element) = declared.repeated.filter(|_| is_cut) {
            let vars = types.where_vars(method.signature).into_iter();
            let known = vars.zip(matched.static_params.iter().copied());
            let known: Vec<_> = known.filter(|pair| !types.is_var(pair.1)).collect();
            let element = types.rewrap(types.substitute(element, &known), method.signature);
            let rest = params.split_off(kept);
            let last = params.last().copied().filter(|_| kept >= method.argument_count);
            let shared = last.filter(|&last| rest.iter().all(|&ty| types.subtype(ty, last)));
            tail = Some(
                shared.map_or(element, |ty| if nesting(types, ty) > 1 { Ty::TYPE } else { ty }),
            );
            is_tail_declared = tail == Some(element);
        } else if given.repeated.is_some() {
            tail = params.pop();
        }

        let mut checked =
            params.iter().copied().chain(tail.filter(|_| !is_tail_declared)).enumerate();
        let is_compilable = (is_cut || tail.is_none())
            && checked.all(|(index, ty)| slot(index).is_some_and(|slot| slot.is_compilable(ty)));
        params.extend(tail.map(|element| types.vararg(element, None)));
        Some((types.tuple(&params), is_compilable))
    }

    /// How many arguments of a varargs method, the function included, keep a type of their own.
    fn specialized_count(&self, method: &Method) -> usize {
        let types = &self.types;
        let from_other_methods = || {
            let declared = self.arguments(method.signature)?;
            let position = if self.is_kwcall(declared.element(0)?) { 2 } else { 0 };
            let (name, _) = types.as_data(types.head(declared.element(position)?))?;
            (name != TypeName::TYPE)
                .then(|| types.definition(name).max_args as usize + position + 1)
        };
        match method.max_varargs {
            Some(count) => (method.argument_count + usize::from(count)).saturating_sub(1),
            None => from_other_methods().unwrap_or(0).max(method.argument_count),
        }
    }
}

/// How many times `Type{...}` is wrapped round a type.
fn nesting(types: &Types, ty: Ty) -> usize {
    std::iter::successors(types.type_parameter(ty), |&ty| types.type_parameter(ty)).count()
}

/// One argument of a method.
struct Slot<'a> {
    types: &'a Types,
    declared: Ty,
    /// Whether the declared type mentions a static parameter.
    is_parametric: bool,
    is_unspecialized: bool,
    /// Julia keeps track of calls to the first eight arguments only.
    is_called: Option<bool>,
    is_extra_vararg: bool,
}

impl<'a> Slot<'a> {
    fn new(types: &'a Types, method: &Method, index: usize, declared: Ty) -> Self {
        let bit = index.min(method.argument_count.saturating_sub(1)).checked_sub(1);
        let flag = |mask: u32, width: usize| {
            bit.filter(|&bit| bit < width).map(|bit| mask >> bit & 1 == 1)
        };
        let is_parametric = types.has_free_vars(declared);
        Self {
            types,
            declared: types.rewrap(declared, method.signature),
            is_parametric,
            is_unspecialized: !is_parametric && flag(method.nospecialize, 32) == Some(true),
            is_called: flag(method.called.into(), 8),
            is_extra_vararg: index >= method.argument_count,
        }
    }

    /// Whether the argument is declared by this kind, as opposed to accepting every type.
    fn is_declared_by(&self, kind: Ty) -> bool {
        self.types.subtype(kind, self.declared) && !self.types.subtype(Ty::TYPE, self.declared)
    }

    fn accepts_every_type(&self) -> bool {
        !self.is_parametric
            && (self.declared == Ty::ANY || self.types.equal(self.declared, Ty::TYPE))
    }

    fn passes_types_on(&self) -> bool {
        self.accepts_every_type() && self.is_called != Some(true)
    }

    fn passes_functions_on(&self) -> bool {
        self.is_called == Some(false)
            && !self.is_parametric
            && self.types.subtype(Ty::FUNCTION, self.declared)
    }

    fn widen(&self, ty: Ty) -> Ty {
        let types = self.types;
        let kind = types.type_parameter(ty).map_or(ty, |instance| types.kind_of(instance));
        let depth = nesting(types, ty);
        if types.is_kind(self.declared) {
            self.declared
        } else if types.is_kind(kind) && self.is_declared_by(kind) {
            kind
        } else if self.is_unspecialized {
            self.declared
        } else if depth == 0 && types.subtype(ty, Ty::TYPE) {
            Ty::TYPE
        } else if depth > 0 && self.accepts_every_type() {
            if self.passes_types_on() { Ty::TYPE } else { ty }
        } else if depth > 2 || (depth == 2 && !self.is_parametric) {
            let accepted = types.intersect(self.declared, Ty::TYPE);
            if self.is_extra_vararg || types.is_kind(accepted) { Ty::TYPE } else { accepted }
        } else if self.passes_functions_on() && types.subtype(ty, Ty::FUNCTION) {
            Ty::FUNCTION
        } else {
            ty
        }
    }

    /// Whether a widened argument is as specific as any call would make it.
    fn is_compilable(&self, ty: Ty) -> bool {
        let types = self.types;
        if self.is_unspecialized && !types.is_kind(self.declared) {
            ty == self.declared
        } else if types.is_kind(ty) {
            self.is_declared_by(ty)
        } else if types.equal(ty, Ty::TYPE) {
            self.passes_types_on() || self.is_extra_vararg
        } else {
            types.is_dispatch_element(ty) || (ty == Ty::FUNCTION && self.passes_functions_on())
        }
    }
}
