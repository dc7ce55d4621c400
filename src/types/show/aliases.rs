//! Finds the alias by which Julia prints a type.
//!
//! The aliases are facts, and the matching is ours. So a type that Julia has never seen gets its
//! alias too, and a capture needs one fact for each type name.

use smallvec::SmallVec;

use crate::types::{Alias, Module, Prefix, Ty, Type, TypeName, Types, Value};

/// An alias with the parameters that make it equal to a type.
pub(super) struct Applied {
    pub alias: Alias,
    pub params: Vec<Ty>,
}

/// The alias for the whole of a type. Where several fit, Julia uses none, except that a union
/// gets the one with the fewest parameters.
pub(super) fn find(types: &Types, ty: Ty) -> Option<Applied> {
    matches!(types.get(ty), Type::Data { .. } | Type::Union(_)).then_some(())?;
    let mut fitting = candidates(types, &ty).filter_map(|&alias| {
        let vars = types.where_vars(alias.ty);
        let open = vars.into_iter().map(|var| (var, None)).collect();
        let mut matching = Matching { types, open, paired: Vec::new() };
        matching.fits(types.unwrap(alias.ty), ty).then_some(())?;
        Some(Applied { alias, params: matching.params()? })
    });
    if matches!(types.get(ty), Type::Union(_)) {
        return fitting.min_by_key(|applied| applied.params.len());
    }
    fitting.next().filter(|_| fitting.next().is_none())
}

/// The members of a union that no alias stands for, and the aliases for the others.
pub(super) fn within_union(types: &Types, union: Ty) -> (Vec<Ty>, Vec<Alias>) {
    let (mut members, mut used) = (types.members(&union).to_vec(), Vec::new());
    let is_union = |alias: &&Alias| matches!(types.get(alias.ty), Type::Union(_));
    let mut unions: Vec<_> = candidates(types, &union).filter(is_union).collect();
    unions.sort_by_key(|alias| std::cmp::Reverse(types.members(&alias.ty).len()));
    for alias in unions {
        let covered = types.members(&alias.ty);
        if covered.iter().all(|member| members.contains(member)) {
            members.retain(|member| !covered.contains(member));
            used.push(*alias);
        }
    }
    (members, used)
}

fn candidates<'a>(types: &'a Types, ty: &'a Ty) -> impl Iterator<Item = &'a Alias> {
    let name = |&member: &Ty| Some(types.as_data(types.unwrap(member))?.0);
    let mut seen = SmallVec::<[TypeName; 4]>::new();
    for name in types.members(ty).iter().filter_map(name) {
        if !seen.contains(&name) {
            seen.push(name);
        }
    }
    seen.into_iter().flat_map(|name| &types.naming(name).aliases)
}

/// The aliases for arrays and memory, which are known without asking Julia.
pub(super) fn built_in(types: &Types, ty: Ty) -> Option<Applied> {
    let (name, params) = types.as_data(ty)?;
    let parts = types.name_parts(name);
    let text = types.text(parts.name);
    let (alias, element) = match *params {
        [element, rank] if matches!(parts.module, Module::CORE | Module::BASE) => {
            let family = text.strip_suffix("Array")?;
            let shape = match types.int_param(rank)? {
                1 => "Vector",
                2 => "Matrix",
                _ => return None,
            };
            matches!(family, "" | "Abstract" | "Dense")
                .then(|| (format!("{family}{shape}"), element))?
        }
        [order, element, space]
            if matches!(name, TypeName::GENERIC_MEMORY | TypeName::GENERIC_MEMORY_REF) =>
        {
            let order = types.as_symbol(types.param_value(order))?;
            let is_plain = types.text(order) == "not_atomic"
                && matches!(types.value(types.param_value(space)), Value::Bits { bits: 0, .. });
            is_plain.then(|| (text.replace("Generic", ""), element))?
        }
        _ => return None,
    };
    // Its one variable has no bounds, so nothing needs its definition.
    let (module, name) = (Module::BASE, types.sym(&alias));
    let alias = Alias { module, name, prefix: Prefix::None, ty: Ty::ANY };
    Some(Applied { alias, params: vec![element] })
}

/// Matches by structure, since Julia too wants the alias to give the very same type.
struct Matching<'a> {
    types: &'a Types,
    /// The alias's own variables, and what each stands for so far.
    open: Vec<(Ty, Option<Ty>)>,
    /// The variables of the inner `where`s that have been entered, on both sides.
    paired: Vec<(Ty, Ty)>,
}

impl Matching<'_> {
    fn fits(&mut self, pattern: Ty, ty: Ty) -> bool {
        let types = self.types;
        if let Some(pair) = self.paired.iter().rfind(|pair| pair.0 == pattern) {
            return pair.1 == ty;
        } else if let Some((_, found)) = self.open.iter_mut().rfind(|open| open.0 == pattern) {
            let escapes = self.paired.iter().any(|pair| types.mentions(ty, pair.1));
            return !escapes
                && types.vararg_element(ty).is_none()
                && *found.get_or_insert(ty) == ty;
        } else if pattern == ty && !types.has_free_vars(pattern) {
            return true;
        }
        match (types.get(pattern), types.get(ty)) {
            (Type::Data { name, params }, Type::Data { name: other, params: given }) => {
                name == other
                    && match (params.first().map(|&only| types.get(only)), given.last()) {
                        (Some(&Type::Vararg { element, length: Some(length) }), Some(&last))
                            if types.vararg_element(last).is_none() =>
                        {
                            self.fits(length, types.param_of_int(given.len() as i64))
                                && given.iter().all(|&it| self.fits(element, it))
                        }
                        _ => self.all_fit(params, given),
                    }
            }
            (Type::Union(members), Type::Union(given)) => self.all_fit(members, given),
            (
                &Type::Vararg { element, length },
                &Type::Vararg { element: given, length: count },
            ) => self.fits(element, given) && self.all_fit(length.as_slice(), count.as_slice()),
            (&Type::Where { var, body }, &Type::Where { var: given, body: inner }) => {
                let bounds = [var, given].map(|it| <[Ty; 2]>::from(types.bounds(it)));
                let has_same_bounds = self.all_fit(&bounds[0], &bounds[1]);
                self.paired.push((var, given));
                let fits = has_same_bounds && self.fits(body, inner);
                self.paired.pop();
                fits
            }
            _ => false,
        }
    }

    fn all_fit(&mut self, patterns: &[Ty], given: &[Ty]) -> bool {
        patterns.len() == given.len()
            && patterns.iter().zip(given).all(|(&pattern, &ty)| self.fits(pattern, ty))
    }

    /// `None` unless each variable has been found, and lies within its bounds.
    fn params(&self) -> Option<Vec<Ty>> {
        let types = self.types;
        let found = self.open.iter().map(|&(var, ty)| Some((var, ty?)));
        let found: Vec<_> = found.collect::<Option<_>>()?;
        let is_within = |&(var, ty): &(Ty, Ty)| {
            let (lower, upper) = types.bounds(var);
            let closed = |it: Ty| types.closure(types.upper_bound(it));
            let bound = |it: Ty| closed(types.substitute(it, &found));
            (lower, upper) == (Ty::BOTTOM, Ty::ANY)
                || !matches!(types.get(ty), Type::Value(_))
                    && types.subtype(bound(lower), closed(ty))
                    && types.subtype(closed(ty), bound(upper))
        };
        found.iter().all(is_within).then(|| found.iter().map(|pair| pair.1).collect())
    }
}
