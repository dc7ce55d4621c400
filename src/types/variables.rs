//! Free variables, how a `where` uses its variable, and names that clash with no other.

use smallvec::SmallVec;

use super::cache::Usage;
use super::{Ty, Type, TypeName, Types};

impl Types {
    pub(super) fn collect_free_vars(&self, ty: &Type) -> SmallVec<[Ty; 2]> {
        let mut free = SmallVec::new();
        let mut add = |part: Ty, bound: Option<Ty>| {
            for var in self.free_vars(part) {
                if Some(var) != bound && !free.contains(&var) {
                    free.push(var);
                }
            }
        };
        match *ty {
            Type::Data { params: ref parts, .. } | Type::Union(ref parts) => {
                parts.iter().for_each(|&part| add(part, None));
            }
            Type::Vararg { element, length } => {
                [element].into_iter().chain(length).for_each(|part| add(part, None));
            }
            Type::Where { var, body } => {
                let (lower, upper) = self.bounds(var);
                add(lower, None);
                add(upper, None);
                add(body, Some(var));
            }
            Type::Bottom | Type::Var { .. } | Type::Value(_) => {}
        }
        free
    }

    /// In order of first occurrence. The bounds of a free variable are not looked into.
    pub fn free_vars(&self, ty: Ty) -> impl Iterator<Item = Ty> {
        self.derived(ty).free().iter().copied().chain(self.is_var(ty).then_some(ty))
    }

    pub fn has_free_vars(&self, ty: Ty) -> bool {
        self.derived(ty).has_free_vars
    }

    /// Whether `var` is free in `ty`.
    pub fn mentions(&self, ty: Ty, var: Ty) -> bool {
        ty == var || self.derived(ty).free().contains(&var)
    }

    pub fn is_var(&self, ty: Ty) -> bool {
        matches!(self.get(ty), Type::Var { .. })
    }

    /// The lower and upper bound of a variable. Anything else is both of its own.
    pub fn bounds(&self, ty: Ty) -> (Ty, Ty) {
        match *self.get(ty) {
            Type::Var { lower, upper, .. } => (lower, upper),
            _ => (ty, ty),
        }
    }

    /// The first upper bound of a variable that is not a variable itself.
    pub fn upper_bound(&self, mut ty: Ty) -> Ty {
        while let Type::Var { upper, .. } = *self.get(ty) {
            ty = upper;
        }
        ty
    }

    /// The variables of the outer `where`s, outermost first.
    pub fn where_vars(&self, mut ty: Ty) -> Vec<Ty> {
        let mut vars = Vec::new();
        while let Type::Where { var, body } = *self.get(ty) {
            vars.push(var);
            ty = body;
        }
        vars
    }

    /// Empty if it is no variable.
    pub fn var_name(&self, var: Ty) -> &str {
        if let Type::Var { name, .. } = *self.get(var) { self.text(name) } else { "" }
    }

    /// A variable with the name of `var` and other bounds.
    pub(super) fn with_bounds(&self, var: Ty, lower: Ty, upper: Ty) -> Ty {
        match *self.get(var) {
            Type::Var { name, serial, .. } => self.intern(Type::Var { name, lower, upper, serial }),
            _ => var,
        }
    }

    fn with_serial(&self, var: Ty, serial: u32) -> Ty {
        match *self.get(var) {
            Type::Var { name, lower, upper, .. } => {
                self.intern(Type::Var { name, lower, upper, serial })
            }
            _ => var,
        }
    }

    /// `var`, or the first variable like it that is not taken.
    pub(super) fn untaken_var(&self, var: Ty, is_taken: impl Fn(Ty) -> bool) -> Ty {
        let (mut candidate, mut serial) = (var, 0);
        while is_taken(candidate) {
            serial += 1;
            candidate = self.with_serial(var, serial);
        }
        candidate
    }

    /// A variable like `var` that is free in none of `avoid` and bound in none of them.
    pub fn fresh_var(&self, var: Ty, avoid: &[Ty]) -> Ty {
        self.untaken_var(var, |candidate| avoid.iter().any(|&ty| self.contains(ty, candidate)))
    }

    fn contains(&self, ty: Ty, part: Ty) -> bool {
        let has = |inner: Ty| self.contains(inner, part);
        ty == part
            || match *self.get(ty) {
                Type::Data { params: ref parts, .. } | Type::Union(ref parts) => {
                    parts.iter().copied().any(has)
                }
                Type::Where { var, body } => has(var) || has(body),
                Type::Var { lower, upper, .. } => has(lower) || has(upper),
                Type::Vararg { element, length } => has(element) || length.is_some_and(has),
                Type::Bottom | Type::Value(_) => false,
            }
    }

    /// `ty` under a `where` for each of its free variables.
    pub fn closure(&self, mut ty: Ty) -> Ty {
        loop {
            let is_innermost = |&var: &Ty| {
                self.free_vars(ty).all(|other| other == var || !self.depends_on(other, var))
            };
            match self.free_vars(ty).find(is_innermost) {
                Some(var) => ty = self.where_all(var, ty),
                None => return ty,
            }
        }
    }

    fn depends_on(&self, var: Ty, other: Ty) -> bool {
        let (lower, upper) = self.bounds(var);
        let mut named = self.free_vars(lower).chain(self.free_vars(upper));
        named.any(|named| named == other || self.depends_on(named, other))
    }

    /// How a `where` type uses its variable.
    pub(super) fn binder_usage(&self, ty: Ty) -> Usage {
        *self.derived(ty).usage.get_or_init(|| match *self.get(ty) {
            Type::Where { var, body } => self.usage(var, body),
            _ => Usage::default(),
        })
    }

    pub(super) fn usage(&self, var: Ty, ty: Ty) -> Usage {
        if !self.mentions(ty, var) {
            return Usage::default();
        }
        let combine = |parts: &[Ty], count: fn(u8, u8) -> u8| {
            let both = |a: Usage, b: Usage| Usage {
                covariant: count(a.covariant, b.covariant).min(2),
                invariant: a.invariant || b.invariant,
            };
            parts.iter().map(|&part| self.usage(var, part)).reduce(both).unwrap_or_default()
        };
        match *self.get(ty) {
            Type::Var { .. } => Usage { covariant: 1, invariant: false },
            Type::Data { name: TypeName::TUPLE, ref params } => combine(params, |a, b| a + b),
            Type::Union(ref members) => combine(members, u8::min),
            Type::Vararg { element, length } if length != Some(var) => {
                combine(&[element, element], |a, b| a + b)
            }
            Type::Where { var: inner, body } => {
                let (lower, upper) = self.bounds(inner);
                let mut usage = if inner == var { Usage::default() } else { self.usage(var, body) };
                usage.invariant |= combine(&[lower, upper], u8::min).invariant;
                usage
            }
            _ => Usage { covariant: 0, invariant: true },
        }
    }
}

/// The variables that a search has seen. Unrelated variables can share a handle, so a `where` is
/// renamed on opening when its variable is among them.
pub(super) struct SeenVars(Vec<Ty>);

impl SeenVars {
    /// Above the serials of declared variables, so that a renaming seldom needs a second try.
    const FIRST_SERIAL: u32 = 1 << 16;

    pub fn free_in(types: &Types, roots: [Ty; 2]) -> Self {
        let mut seen = SeenVars(Vec::new());
        roots.into_iter().for_each(|root| seen.add_free(types, root));
        seen
    }

    fn add_free(&mut self, types: &Types, ty: Ty) {
        for var in types.free_vars(ty) {
            if !self.0.contains(&var) {
                self.0.push(var);
                let (lower, upper) = types.bounds(var);
                self.add_free(types, lower);
                self.add_free(types, upper);
            }
        }
    }

    pub fn vars(&self) -> &[Ty] {
        &self.0
    }

    /// The variable and the body of a `where` type, the variable being new to the search.
    pub fn open(&mut self, types: &Types, ty: Ty) -> (Ty, Ty) {
        let Type::Where { var, body } = *types.get(ty) else { unreachable!("not a where type") };
        let mut opened = (var, body);
        let mut serial = Self::FIRST_SERIAL + self.0.len() as u32;
        while self.0.contains(&opened.0) {
            opened = types.answers.renamings.get((ty, serial), || {
                let renamed = types.with_serial(var, serial);
                (renamed, types.substitute(body, &[(var, renamed)]))
            });
            serial += 1;
        }
        self.0.push(opened.0);
        opened
    }

    /// A new variable without bounds.
    pub fn invent(&mut self, types: &Types, name: &str) -> Ty {
        let plain = types.var(types.sym(name), Ty::BOTTOM, Ty::ANY);
        let numbered = types.with_serial(plain, Self::FIRST_SERIAL + self.0.len() as u32);
        let var = types.untaken_var(numbered, |var| self.0.contains(&var));
        self.0.push(var);
        var
    }
}
