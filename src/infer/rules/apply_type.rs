//! Building types at run time: `T{...}`, `TypeVar` and `UnionAll`.
//!
//! A parameter that is not known becomes a variable, bound outside the `Type{...}` of the result.

use super::Rules;
use crate::infer::arguments::Arguments;
use crate::infer::{Claim, Effects, Outcome};
use crate::ir::{Builtin, Primitive};
use crate::lattice::Elem;
use crate::types::{Ty, Type, TypeName, Value};

/// A parameter's own `where`s are carried into the result only up to this depth.
const MAX_CARRIED_VARIABLES: usize = 3;

/// The parameters of a type under construction.
#[derive(Default)]
struct Parameters {
    given: Vec<Ty>,
    /// The variables that stand for what is not known, outermost first.
    unknowns: Vec<Ty>,
    is_guess: bool,
    /// Whether the result may be only equal to what `given` builds, not identical.
    is_fresh: bool,
}

impl Rules<'_> {
    pub(super) fn apply_type_to_unknown_count(self, items: &[Elem]) -> Elem {
        match items.first().and_then(|&head| self.the_type(head)) {
            Some(head) if self.types.vararg_element(head).is_some() => Elem::of(Ty::TYPEOF_VARARG),
            Some(_) => Elem::of(Ty::TYPE),
            None => Elem::ANY,
        }
    }

    pub(super) fn apply_type(self, head: Elem, args: &[Elem]) -> (Elem, bool) {
        let types = self.types;
        let Some(head) = self.the_type(head) else {
            return (if head.constant().is_some() { Elem::BOTTOM } else { Elem::ANY }, false);
        };
        let rulebook = self.rulebook();
        let result = if head == Ty::UNION {
            self.apply_union(args)
        } else if rulebook.splits_type_parameters
            && let Some(cases) =
                Arguments::of(args.iter().copied()).split(types, rulebook.limits.union_split)
        {
            Elem::of(types.union(cases.iter().map(|case| self.apply_head(head, &case.items).ty())))
        } else {
            self.apply_head(head, args)
        };
        let is_member = |&arg: &Elem| self.lattice.is_a(arg, Ty::TYPE) || arg.ty() == Ty::TYPE_VAR;
        let nothrow = result.ty() != Ty::TYPE
            && (result.constant().is_some()
                || (head == Ty::UNION && args.iter().all(is_member))
                || self.surely_fit(head, args));
        (result, nothrow)
    }

    fn apply_union(self, args: &[Elem]) -> Elem {
        let types = self.types;
        let allowed = types.union([Ty::TYPE, Ty::TYPE_VAR]);
        if args.iter().any(|&arg| !self.lattice.may_be_a(arg, allowed)) {
            return Elem::BOTTOM;
        }
        let exact = args.iter().map(|&arg| self.the_type(arg)).collect::<Option<Vec<Ty>>>();
        match (exact, args) {
            (Some(members), _) => self.lattice.constant_type(types.union(members)),
            (None, [only]) => Elem::of(types.intersect(only.ty(), allowed)),
            (None, _) => match args
                .iter()
                .map(|arg| types.type_parameter(arg.ty()))
                .collect::<Option<Vec<Ty>>>()
            {
                Some(members) => Elem::of(types.type_type(types.union(members))),
                None => Elem::of(Ty::TYPE),
            },
        }
    }

    fn apply_head(self, head: Ty, args: &[Elem]) -> Elem {
        let types = self.types;
        let is_vararg = types.vararg_element(head).is_some();
        let declared = types.where_vars(head);
        if head != Ty::TUPLE && !is_vararg && (declared.is_empty() || args.len() > declared.len()) {
            return Elem::BOTTOM;
        }
        let mut parameters = Parameters::default();
        for (position, &arg) in args.iter().enumerate() {
            let arg = self.lattice.plain(arg);
            let param = self.known_parameter(arg, &mut parameters).unwrap_or_else(|| {
                parameters.is_guess = true;
                match head {
                    Ty::TUPLE => self.tuple_parameter(arg, position + 1 == args.len()),
                    _ => self.unknown_parameter(head, arg, &mut parameters),
                }
            });
            parameters.given.push(param);
        }
        let applied = if is_vararg {
            self.apply_vararg(head, &parameters.given)
        } else {
            types.apply(head, &parameters.given)
        };
        let (applied, unknowns) = match applied {
            Some(applied) if !parameters.is_guess && !parameters.is_fresh => {
                return self.lattice.constant_type(applied);
            }
            // Julia lets some ill-formed types by until they are complete, so it is asked.
            None if !parameters.is_guess => {
                let call = self
                    .lattice
                    .values_to_fold(args)
                    .map(|values| [&[types.param_value(head)], &values[..]].concat());
                let built = call
                    .and_then(|call| self.evaluate(Primitive::Builtin(Builtin::ApplyType), &call));
                return built.unwrap_or(Elem::BOTTOM);
            }
            _ if is_vararg => return Elem::of(Ty::TYPEOF_VARARG),
            _ if head == Ty::TUPLE => return Elem::of(types.subtypes_of(applied.unwrap_or(head))),
            Some(applied) => (applied, &parameters.unknowns[..]),
            // The guesses broke a bound, so only the head's own bounds are left to go by.
            None => (
                types.apply(head, &declared[..args.len()]).unwrap_or(head),
                &declared[..args.len()],
            ),
        };
        Elem::of(
            unknowns
                .iter()
                .rfold(types.type_type(applied), |body, &var| types.where_all(var, body)),
        )
    }

    fn apply_vararg(self, head: Ty, given: &[Ty]) -> Option<Ty> {
        let types = self.types;
        let is_count = |count: Ty| match *types.get(count) {
            Type::Value(val) => types.as_int(val).is_some_and(|count| count >= 0),
            _ => types.is_var(count),
        };
        match (types.get(head), given) {
            (_, &[first, ..]) if types.vararg_element(first).is_some() => None,
            (_, &[element]) if head == Ty::VARARG => Some(types.vararg(element, None)),
            (_, &[element, count]) if head == Ty::VARARG && is_count(count) => {
                Some(types.vararg(element, Some(count)))
            }
            (&Type::Vararg { element, length: None }, &[count]) if is_count(count) => {
                Some(types.vararg(element, Some(count)))
            }
            _ => None,
        }
    }

    fn known_parameter(self, arg: Elem, parameters: &mut Parameters) -> Option<Ty> {
        let types = self.types;
        if let Some(var) = arg.type_variable() {
            parameters.is_fresh = true;
            return Some(var);
        }
        if let Some(ty) = types.type_parameter(arg.ty()) {
            parameters.is_fresh |= arg.is_just_type() && types.has_free_vars(ty);
            return Some(ty);
        }
        let val = self.lattice.only_value(arg)?;
        (matches!(types.value(val), Value::Type(_)) || self.can_be_parameter(arg.ty()))
            .then(|| types.value_param(val))
    }

    /// Whether the values of this type, which are not types, may stand as parameters.
    fn can_be_parameter(self, ty: Ty) -> bool {
        let types = self.types;
        let is_tuple =
            matches!(types.as_data(ty), Some((TypeName::TUPLE | TypeName::NAMED_TUPLE, _)));
        matches!(ty, Ty::SYMBOL | Ty::MODULE)
            || types.is_bits(ty)
            || (is_tuple
                && types.is_concrete(ty)
                && types.field_types(ty).iter().all(|&field| self.can_be_parameter(field)))
    }

    /// Tuples are covariant, so a bound will do. The last parameter may also be a `Vararg`.
    fn tuple_parameter(self, arg: Elem, is_last: bool) -> Ty {
        match self.bound_of_type(arg) {
            Ty::ANY if is_last => Ty::VARARG,
            bound => bound,
        }
    }

    fn bound_of_type(self, arg: Elem) -> Ty {
        if self.lattice.is_a(arg, Ty::TYPE) { self.denoted(arg).ty } else { Ty::ANY }
    }

    fn unknown_parameter(self, head: Ty, arg: Elem, parameters: &mut Parameters) -> Ty {
        let types = self.types;
        let mut kind = arg.ty();
        if types.where_vars(kind).len() > MAX_CARRIED_VARIABLES {
            let bare = types
                .type_parameter(types.unwrap(kind))
                .and_then(|inner| types.common_name(inner))
                .map(|name| types.wrapper(name));
            kind = bare
                .map_or(Ty::ANY, |bare| types.rewrap(types.type_type(types.unwrap(bare)), bare));
        }
        if types.type_parameter(types.unwrap(kind)).is_some() {
            while let Type::Where { var, body } = *types.get(kind) {
                let taken = [&parameters.unknowns[..], &[kind]].concat();
                let own = if parameters.unknowns.contains(&var) {
                    types.fresh_var(var, &taken)
                } else {
                    var
                };
                parameters.unknowns.push(own);
                kind = types.substitute(body, &[(var, own)]);
            }
            return types.type_parameter(kind).unwrap_or(Ty::ANY);
        }
        // Once its names are known, a named tuple's second parameter keeps its bound.
        let has_names =
            types.params_of(types.unwrap(head), TypeName::NAMED_TUPLE).is_some_and(|params| {
                parameters
                    .given
                    .first()
                    .into_iter()
                    .chain([&params[0]])
                    .any(|&names| matches!(types.get(names), Type::Value(_)))
            });
        let upper = if has_names { self.bound_of_type(arg) } else { Ty::ANY };
        let letter = char::from(b'A' + (parameters.given.len() % 26) as u8);
        let var = types.var(types.sym(&format!("_{letter}")), Ty::BOTTOM, upper);
        let var = if parameters.unknowns.contains(&var) {
            types.fresh_var(var, &parameters.unknowns)
        } else {
            var
        };
        parameters.unknowns.push(var);
        var
    }

    /// Whether every value of the arguments lies within the bounds of its parameter.
    fn surely_fit(self, head: Ty, args: &[Elem]) -> bool {
        let types = self.types;
        let declared = types.where_vars(head);
        let fits = |(&arg, &var): (&Elem, &Ty)| {
            let Type::Var { lower, upper, .. } = *types.get(var) else { return false };
            let is_unbounded = lower == Ty::BOTTOM && upper == Ty::ANY;
            let denoted = self.denoted(arg);
            if matches!(arg.ty(), Ty::TYPE_VAR | Ty::DATA_TYPE) {
                is_unbounded
            } else if denoted.is_type {
                let is_above_lower =
                    lower == Ty::BOTTOM || (denoted.is_exact && types.subtype(lower, denoted.ty));
                !types.has_free_vars(lower)
                    && !types.has_free_vars(upper)
                    && is_above_lower
                    && types.subtype(denoted.ty, upper)
            } else {
                is_unbounded
                    && types
                        .alternatives(arg.ty())
                        .into_iter()
                        .all(|member| self.can_be_parameter(member))
            }
        };
        let is_free = |(arg, &var): (&Elem, &Ty)| {
            arg.type_variable().is_some() || !self.shapes_tuple(var, types.unwrap(head))
        };
        args.len() <= declared.len()
            && args.iter().zip(&declared).all(|pair| fits(pair) && is_free(pair))
    }

    /// Whether a variable is an element or the length of a tuple in `ty`, or the names or values of
    /// a named tuple. Each asks more of it than its bounds say.
    fn shapes_tuple(self, var: Ty, ty: Ty) -> bool {
        let types = self.types;
        match types.get(types.unwrap(ty)) {
            Type::Data { name: TypeName::TUPLE | TypeName::NAMED_TUPLE, params }
                if params.contains(&var) =>
            {
                true
            }
            Type::Data { params: parts, .. } | Type::Union(parts) => {
                parts.iter().any(|&part| self.shapes_tuple(var, part))
            }
            Type::Vararg { .. } => types.mentions(ty, var),
            _ => false,
        }
    }

    pub fn type_variable(self, name: Elem, lower: Elem, upper: Elem) -> Outcome {
        let types = self.types;
        let bound = |elem: Elem| {
            types
                .type_parameter(elem.ty())
                .or_else(|| self.the_type(elem))
                .filter(|&ty| types.vararg_element(ty).is_none())
        };
        let allowed = types.union([Ty::TYPE, Ty::TYPE_VAR]);
        if ![lower, upper].into_iter().all(|bound| self.lattice.may_be_a(bound, allowed)) {
            return Outcome::throws(Ty::TYPE_ERROR);
        }
        let result = match (self.symbol(name), bound(lower), bound(upper)) {
            (Some(name), Some(lower), Some(upper)) => {
                self.lattice.type_variable(types.var(name, lower, upper))
            }
            _ => Elem::of(Ty::TYPE_VAR),
        };
        let is_bound =
            |elem: Elem| elem.ty() == Ty::TYPE_VAR || types.type_parameter(elem.ty()).is_some();
        let nothrow = name.ty() == Ty::SYMBOL && is_bound(lower) && is_bound(upper);
        Outcome::new(
            result,
            Effects { consistent: Claim::IF_NOT_RETURNED, nothrow, ..Effects::TOTAL },
        )
    }

    /// `UnionAll(var, body)`.
    pub fn union_all(self, var: Elem, body: Elem) -> Outcome {
        let (types, lattice) = (self.types, self.lattice);
        let nothrow =
            var.ty() == Ty::TYPE_VAR && (body.ty() == Ty::TYPE_VAR || lattice.is_a(body, Ty::TYPE));
        let inner = self.the_type(body).or_else(|| types.type_parameter(body.ty()));
        let bound =
            var.type_variable().or_else(|| self.the_type(var)).filter(|&var| types.is_var(var));
        let (built, is_identical) = match (inner, bound) {
            (Some(inner), _) if !types.has_free_vars(inner) => (inner, body.constant().is_some()),
            (Some(inner), Some(bound)) => {
                (types.where_all(bound, inner), body.constant().and(var.constant()).is_some())
            }
            _ => {
                return Outcome::new(
                    Elem::ANY,
                    Effects { nothrow: nothrow && inner.is_none(), ..Effects::TOTAL },
                );
            }
        };
        let result = if is_identical {
            lattice.constant_type(built)
        } else {
            Elem::of(types.type_type(built))
        };
        Outcome::new(result, Effects { nothrow, ..Effects::TOTAL })
    }
}
