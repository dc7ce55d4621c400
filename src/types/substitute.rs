//! Putting types in place of variables, and applying a type to parameters.

use smallvec::SmallVec;

use super::{Ty, Type, TypeName, Types, Val, Value};

type Bindings = SmallVec<[(Ty, Ty); 4]>;

/// One substitution, which can also watch for a result that Julia would refuse to build.
struct Substitution<'a> {
    types: &'a Types,
    checked: bool,
    refused: bool,
}

impl Substitution<'_> {
    fn run(&mut self, ty: Ty, bindings: &[(Ty, Ty)]) -> Ty {
        let types = self.types;
        if !bindings.iter().any(|&(var, _)| types.mentions(ty, var)) {
            return ty;
        }
        match *types.get(ty) {
            Type::Var { .. } => {
                bindings.iter().rfind(|pair| pair.0 == ty).map_or(ty, |pair| pair.1)
            }
            Type::Data { name, ref params } => {
                let params = self.run_all(params, bindings);
                self.check(|| types.accepts(name, &params));
                if name == TypeName::TUPLE {
                    types.tuple(&params)
                } else {
                    types.data(name, &params)
                }
            }
            Type::Union(ref members) => {
                let members = self.run_all(members, bindings);
                self.check(|| members.iter().all(|&member| types.is_type_or_var(member)));
                types.union(members)
            }
            Type::Vararg { element, length } => {
                let element = self.run(element, bindings);
                types.vararg(element, length.map(|length| self.run(length, bindings)))
            }
            Type::Where { var, body } => self.run_under(var, body, bindings),
            Type::Bottom | Type::Value(_) => ty,
        }
    }

    fn run_all(&mut self, parts: &[Ty], bindings: &[(Ty, Ty)]) -> SmallVec<[Ty; 4]> {
        parts.iter().map(|&part| self.run(part, bindings)).collect()
    }

    /// New bounds make a new variable, which must capture nothing in the body or put into it.
    fn run_under(&mut self, var: Ty, body: Ty, bindings: &[(Ty, Ty)]) -> Ty {
        let types = self.types;
        let (lower, upper) = types.bounds(var);
        let (lower, upper) = (self.run(lower, bindings), self.run(upper, bindings));
        let reaches_body = |pair: &(Ty, Ty)| pair.0 != var && types.mentions(body, pair.0);
        let mut inner: Bindings = bindings.iter().copied().filter(reaches_body).collect();
        let renamed = types.untaken_var(types.with_bounds(var, lower, upper), |candidate| {
            (candidate != var && types.mentions(body, candidate))
                || inner.iter().any(|pair| types.mentions(pair.1, candidate))
        });
        if renamed != var {
            inner.push((var, renamed));
        }
        types.where_all(renamed, self.run(body, &inner))
    }

    fn check(&mut self, is_valid: impl FnOnce() -> bool) {
        self.refused |= self.checked && !is_valid();
    }
}

impl Types {
    /// Replaces free variables, avoiding capture, and normalizes.
    pub fn substitute(&self, ty: Ty, bindings: &[(Ty, Ty)]) -> Ty {
        Substitution { types: self, checked: false, refused: false }.run(ty, bindings)
    }

    /// `body where lower <: var <: upper`, in place of the variable's own bounds.
    pub(super) fn where_within(&self, var: Ty, lower: Ty, upper: Ty, body: Ty) -> Ty {
        let bounded = self.with_bounds(var, lower, upper);
        let bounded = self.untaken_var(bounded, |other| other != var && self.mentions(body, other));
        self.where_all(bounded, self.substitute(body, &[(var, bounded)]))
    }

    /// Puts `upper` wherever `var` is in covariant position, which the diagonal rule then leaves alone.
    /// `in_bounds` counts the upper bounds of inner variables as such positions.
    pub(super) fn widen_covariant(&self, ty: Ty, var: Ty, upper: Ty, in_bounds: bool) -> Ty {
        let widen = |&part: &Ty| self.widen_covariant(part, var, upper, in_bounds);
        match *self.get(ty) {
            _ if ty == var => upper,
            _ if !self.mentions(ty, var) => ty,
            Type::Data { name: TypeName::TUPLE, ref params } => {
                self.tuple(&params.iter().map(widen).collect::<Vec<_>>())
            }
            Type::Union(ref members) => self.union(members.iter().map(widen)),
            Type::Vararg { element, length } => self.vararg(widen(&element), length),
            Type::Where { var: inner, body } if inner != var && !self.mentions(upper, inner) => {
                let (lower, bound) = self.bounds(inner);
                let bound = if in_bounds { widen(&bound) } else { bound };
                self.where_within(inner, lower, bound, widen(&body))
            }
            _ => ty,
        }
    }

    /// A type from the definition of `name`, for these parameters.
    pub(super) fn instantiate(&self, declared: Ty, name: TypeName, params: &[Ty]) -> Ty {
        let vars = self.definition(name).params.iter().copied();
        self.substitute(declared, &vars.zip(params.iter().copied()).collect::<Bindings>())
    }

    /// Julia's `head{params...}` for a `where` type or `Tuple`; `None` where Julia throws.
    pub fn apply(&self, head: Ty, params: &[Ty]) -> Option<Ty> {
        if !params.iter().all(|&param| self.is_valid_param(param)) {
            return None;
        }
        if head == Ty::TUPLE {
            return self.accepts(TypeName::TUPLE, params).then(|| self.tuple(params));
        }
        let mut substitution = Substitution { types: self, checked: true, refused: false };
        let mut applied = head;
        for (index, &param) in params.iter().enumerate() {
            let Type::Where { var, body } = *self.get(applied) else {
                // An earlier parameter can make a later `where` vanish, as in `NTuple{0, Int}`.
                return (index > 0 && params.len() <= self.where_vars(head).len())
                    .then_some(applied);
            };
            let (lower, upper) = self.bounds(var);
            applied = substitution.run(body, &[(var, param)]);
            if substitution.refused || !self.may_lie_within(param, lower, upper) {
                return None;
            }
        }
        Some(applied)
    }

    /// Whether `name{params...}` is well formed.
    pub(super) fn accepts(&self, name: TypeName, params: &[Ty]) -> bool {
        if name == TypeName::TUPLE {
            let parts = self.split_params(params);
            let is_count = |n: Ty| self.is_var(n) || self.int_param(n).is_some_and(|n| n >= 0);
            let is_element =
                |&ty: &Ty| ty != Ty::BOTTOM && !matches!(self.get(ty), Type::Vararg { .. });
            let repeats_nothing = parts.repeated == Some(Ty::BOTTOM)
                && parts.length.and_then(|n| self.int_param(n)).is_some_and(|n| n > 0);
            return parts.leading.iter().all(is_element)
                && parts.length.is_none_or(is_count)
                && !repeats_nothing;
        }
        let within_bounds =
            self.definition(name).params.iter().zip(params).all(|(&var, &param)| {
                let (lower, upper) = self.bounds(var);
                let bound = |declared: Ty| self.instantiate(declared, name, params);
                self.may_lie_within(param, bound(lower), bound(upper))
            });
        within_bounds && (name != TypeName::NAMED_TUPLE || self.accepts_named_tuple(params))
    }

    fn accepts_named_tuple(&self, params: &[Ty]) -> bool {
        let &[names, elements] = params else { return false };
        if self.has_free_vars(names) {
            return true;
        }
        self.symbols_of(names).is_some_and(|names| {
            let is_distinct = (0..names.len()).all(|index| !names[..index].contains(&names[index]));
            let fits = self
                .tuple_parts(elements)
                .is_none_or(|parts| parts.repeated.is_some() || parts.leading.len() == names.len());
            is_distinct && fits
        })
    }

    /// Julia checks a bound only when no free variable is involved.
    fn may_lie_within(&self, param: Ty, lower: Ty, upper: Ty) -> bool {
        match self.get(param) {
            Type::Vararg { .. } => false,
            _ if [param, lower, upper].iter().any(|&ty| self.has_free_vars(ty)) => true,
            Type::Value(_) => lower == Ty::BOTTOM && upper == Ty::ANY,
            _ => self.may_be_subtype(lower, param) && self.may_be_subtype(param, upper),
        }
    }

    fn is_type_or_var(&self, ty: Ty) -> bool {
        !matches!(self.get(ty), Type::Value(_) | Type::Vararg { .. })
    }

    fn is_valid_param(&self, param: Ty) -> bool {
        match *self.get(param) {
            Type::Value(val) => {
                matches!(self.value(val), Value::Module(_)) || self.is_plain_data(val)
            }
            _ => true,
        }
    }

    /// Bits, symbols, and tuples of those.
    fn is_plain_data(&self, val: Val) -> bool {
        match self.value(val) {
            Value::Symbol(_) => true,
            Value::Struct { ty, fields } if self.tuple_parts(*ty).is_some() => {
                fields.iter().all(|&field| self.is_plain_data(field))
            }
            _ => self.is_bits(self.type_of(val)),
        }
    }
}
