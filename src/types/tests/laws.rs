//! Laws that hold of any types, tried on seeded random ones.

use std::collections::HashSet;

use super::universe::{parse, universe};
use crate::types::subtype::Miss;
use crate::types::{Ty, TypeName, Types};

const SEEDS: u64 = 8;
const LEAVES: [&str; 12] = [
    "Int",
    "Int",
    "Bool",
    "Char",
    "Nothing",
    "Integer",
    "Real",
    "Any",
    "Ref",
    "Vector{Int}",
    "Type{Int}",
    "DataType",
];

struct Generator<'a> {
    types: &'a Types,
    state: u64,
    scope: Vec<Ty>,
}

impl Generator<'_> {
    fn below(&mut self, limit: usize) -> usize {
        self.state = self.state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.state >> 33) as usize % limit
    }

    fn leaf(&mut self) -> Ty {
        parse(self.types, LEAVES[self.below(LEAVES.len())])
    }

    fn ty(&mut self, depth: u32) -> Ty {
        let types = self.types;
        match self.below(if depth == 0 { 5 } else { 10 }) {
            0..=2 if !self.scope.is_empty() => {
                let index = self.below(self.scope.len());
                self.scope[index]
            }
            0..=4 => self.leaf(),
            5 | 6 => types.data(TypeName::REF, &[self.ty(depth - 1)]),
            7 => types.union([self.ty(depth - 1), self.ty(depth - 1)]),
            8 => self.quantified(|generator| types.data(TypeName::REF, &[generator.ty(depth - 1)])),
            _ => self.tuple(depth - 1),
        }
    }

    fn tuple(&mut self, depth: u32) -> Ty {
        let (first, second) = (self.ty(depth), self.ty(depth));
        let second = if self.below(5) == 0 { self.types.vararg(second, None) } else { second };
        self.types.tuple(&[first, second])
    }

    /// Every variable is called `T`, to provoke clashes.
    fn quantified(&mut self, body: impl FnOnce(&mut Self) -> Ty) -> Ty {
        let upper = if self.below(2) == 0 { Ty::ANY } else { self.leaf() };
        let var = self.types.var(self.types.sym("T"), Ty::BOTTOM, upper);
        self.scope.push(var);
        let body = body(self);
        self.scope.pop();
        self.types.where_all(var, body)
    }
}

/// Signatures of about two arguments, so that many are related.
fn signatures(types: &Types, seed: u64, count: usize) -> Vec<Ty> {
    let mut generator = Generator { types, state: seed, scope: Vec::new() };
    let signature = |index: usize| match index % 3 {
        0 => generator.tuple(1),
        depth => generator.quantified(|generator| generator.tuple(depth as u32)),
    };
    (0..count).map(signature).collect()
}

/// The types of calls with up to three arguments, which stand for the values that a type holds.
fn calls(types: &Types) -> Vec<Ty> {
    let arguments = [
        "Int",
        "Bool",
        "Char",
        "Nothing",
        "Type{Int}",
        "Type{Char}",
        "Vector{Int}",
        "Cell{Int}",
        "Cell{Real}",
        "Cell{Any}",
        "Cell{Ref}",
        "Cell{Ref{Int}}",
        "Cell{Union{Nothing, Int64}}",
        "Tuple{Int, Int}",
        "Tuple{Cell{Int}, Bool}",
    ];
    let arguments = arguments.map(|text| parse(types, text));
    let pairs =
        arguments.iter().flat_map(|&a| arguments.map(|b| [vec![a], vec![a, b], vec![a, b, a]]));
    pairs.flatten().map(|params| types.tuple(&params)).collect()
}

/// Runs `law` on each pair of signatures, with the calls that each accepts.
fn for_all_pairs(law: impl Fn(&Types, [Ty; 2], [&HashSet<Ty>; 2]) -> bool) {
    for seed in 0..SEEDS {
        let types = universe();
        let (sample, calls) = (signatures(&types, seed, 90), calls(&types));
        let accepted =
            |&wide: &Ty| calls.iter().copied().filter(|&it| types.subtype(it, wide)).collect();
        let accepted: Vec<HashSet<Ty>> = sample.iter().map(accepted).collect();
        for (&a, in_a) in sample.iter().zip(&accepted) {
            for (&b, in_b) in sample.iter().zip(&accepted) {
                let holds = law(&types, [a, b], [in_a, in_b]);
                assert!(holds, "seed {seed}: {} and {}", types.show(a), types.show(b));
            }
        }
    }
}

#[test]
fn a_supertype_accepts_every_call_that_its_subtype_does() {
    for_all_pairs(|types, [a, b], [in_a, in_b]| !types.subtype(a, b) || in_a.is_subset(in_b));
}

#[test]
fn an_intersection_accepts_every_call_that_both_do() {
    for_all_pairs(|types, [a, b], [in_a, in_b]| {
        let met = types.intersect(a, b);
        !types.has_free_vars(met) && in_a.intersection(in_b).all(|&call| types.subtype(call, met))
    });
}

#[test]
fn a_union_lies_above_both() {
    for_all_pairs(|types, pair, _| pair.iter().all(|&ty| types.subtype(ty, types.union(pair))));
}

#[test]
fn renaming_a_variable_changes_nothing() {
    for_all_pairs(|types, [a, b], _| {
        let Some(&var) = types.where_vars(a).first() else { return true };
        let fresh = types.fresh_var(var, &[a, b]);
        let renamed = types.where_all(fresh, types.substitute(types.unwrap(a), &[(var, fresh)]));
        types.equal(renamed, a) && types.subtype(renamed, b) == types.subtype(a, b)
    });
}

#[test]
fn the_plain_match_of_a_call_is_what_the_search_finds() {
    let (mut matched, mut refuted) = (0, 0);
    for seed in 0..SEEDS {
        let types = universe();
        let calls = calls(&types);
        for signature in signatures(&types, seed, 300) {
            for &call in &calls {
                let plain = match types.match_plainly(call, signature) {
                    Ok(params) => Some(params),
                    Err(Miss::Refuted) => None,
                    Err(Miss::Undecided) => continue,
                };
                *if plain.is_some() { &mut matched } else { &mut refuted } += 1;
                let searched = types.static_params(call, signature);
                assert_eq!(plain, searched, "{} and {}", types.show(call), types.show(signature));
            }
        }
    }
    assert!(matched > 1000 && refuted > 1000, "{matched} matched, {refuted} refuted");
}
