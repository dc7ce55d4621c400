//! Types and dispatch, compared with a live Julia. `--nocapture` shows the figures and the misses.

use super::{Match, Unmatched};
use crate::testing::{self, Comparison};
use crate::types::{Ty, Val, Value};
use crate::world::Folded;

const PROGRAM: &str = concat!(
    include_str!("../../../../tests/programs/dispatch/sample.jl"),
    include_str!("../../../../tests/programs/dispatch/harvest.jl"),
);

impl Comparison {
    fn same_params(&self, ours: &[Ty], theirs: Val) -> bool {
        let types = &self.world.types;
        ours.iter().zip(self.items(theirs)).all(|(&ours, &theirs)| {
            if types.as_symbol(theirs) == Some(types.sym("undetermined")) {
                types.is_var(ours)
            } else {
                types.equal(ours, self.ty(theirs))
            }
        })
    }

    fn check_match(&self, call: Ty, ours: &Match, theirs: [Val; 5]) {
        let types = &self.world.types;
        let [declared, met, params, covers, compiled] = theirs;
        let (declared, met) = (self.ty(declared), self.ty(met));
        self.check("covers", Val::of_bool(ours.covers) == covers, &[call, declared]);
        let is_same = types.equal(ours.signature, met);
        self.check("matched signature", is_same, &[call, declared, ours.signature, met]);
        if !ours.static_params.is_empty() {
            let theirs: Vec<Ty> = self.items(params).iter().map(|&val| self.ty(val)).collect();
            let shown = [call, declared, types.tuple(&ours.static_params), types.tuple(&theirs)];
            self.check("static parameters", self.same_params(&ours.static_params, params), &shown);
        }
        if is_same {
            let ours = self.world.compiled_signature(ours).unwrap_or(Ty::BOTTOM);
            let theirs = types.as_type(compiled).unwrap_or(Ty::BOTTOM);
            self.check(
                "compiled signature",
                types.equal(ours, theirs),
                &[met, declared, ours, theirs],
            );
        }
    }
}

#[test]
fn subtyping_agrees_and_intersections_hold_all_common_subtypes() {
    let (julia, groups) = Comparison::ask(PROGRAM, "groups(120_000)");
    let types = &julia.world.types;
    for group in groups {
        let [members, relations] = julia.record(group);
        let members: Vec<Ty> = julia.items(members).iter().map(|&val| julia.ty(val)).collect();
        let Value::String(relations) = types.value(relations) else { panic!("no relations") };
        let count = members.len();
        let relation = |i: usize, j: usize| relations[i * count + j];
        for (i, j) in (0..count * count).map(|n| (n / count, n % count)).filter(|(i, j)| i != j) {
            let (a, b) = (members[i], members[j]);
            let agrees = types.subtype(a, b) == (relation(i, j) == b'<');
            julia.check("subtype", agrees, &[]);
            let topic = match relation(i, j) {
                b'<' => "subtype, true",
                b'x' => "subtype, false but overlapping",
                _ => "subtype, disjoint",
            };
            julia.check(topic, agrees, &[a, b]);

            let met = types.intersect(a, b);
            julia.check("emptiness", (met == Ty::BOTTOM) == (relation(i, j) == b' '), &[a, b, met]);
            let is_common =
                |&k: &usize| k != i && k != j && [relation(k, i), relation(k, j)] == *b"<<";
            for common in (0..count).filter(is_common).map(|k| members[k]) {
                julia.check("containment", types.subtype(common, met), &[a, b, met, common]);
            }
        }
    }
    julia.require(&[
        ("subtype", 100_000, 99.99),
        ("subtype, true", 10_000, 99.99),
        ("emptiness", 100_000, 99.8),
        ("containment", 10_000, 100.0),
    ]);
}

#[test]
fn partial_overlaps_meet_as_in_julia() {
    let (julia, pairs) = Comparison::ask(PROGRAM, "overlapping_pairs(2000)");
    let types = &julia.world.types;
    for pair in pairs {
        let [a, b, met] = julia.record(pair).map(|val| julia.ty(val));
        let ours = types.intersect(a, b);
        julia.check("intersection", types.equal(ours, met), &[a, b, ours, met]);
    }
    julia.require(&[("intersection", 2000, 98.0)]);
}

#[test]
fn calls_reach_the_methods_that_julia_finds() {
    let (julia, calls) = Comparison::ask(PROGRAM, "calls(10_000, 4)");
    let (world, types) = (&julia.world, &julia.world.types);
    for call in calls {
        let [call, theirs, ambiguous] = julia.record(call);
        let call = julia.ty(call);
        let topic = if types.is_dispatch_tuple(call) { "concrete calls" } else { "abstract calls" };
        let ours = match (world.matches(call, 4), theirs) {
            (Ok(ours), Val::NOTHING) => {
                let found: Vec<Ty> = ours.found.iter().map(|it| it.signature).collect();
                julia.check(topic, false, &[call, types.tuple(&found)]);
                continue;
            }
            (Ok(ours), _) => ours,
            (Err(why), _) => {
                julia.check(topic, (why, theirs) == (Unmatched::TooMany, Val::NOTHING), &[call]);
                continue;
            }
        };
        let theirs: Vec<[Val; 5]> =
            julia.items(theirs).iter().map(|&it| julia.record(it)).collect();
        let declared = |matched: &Match| world.method(matched.method).unwrap().signature;
        let mut paired = 0;
        for matched in &ours.found {
            if let Some(&theirs) = theirs.iter().find(|it| julia.ty(it[0]) == declared(matched)) {
                paired += 1;
                julia.check_match(call, matched, theirs);
            }
        }
        let lists: [Vec<Ty>; 2] = [
            ours.found.iter().map(declared).collect(),
            theirs.iter().map(|it| julia.ty(it[0])).collect(),
        ];
        let shown = [call, types.tuple(&lists[0]), types.tuple(&lists[1])];
        julia.check(topic, lists.iter().all(|list| list.len() == paired), &shown);
        // An ambiguity matters to inference only as a call that may throw.
        let may_throw = |ambiguous: bool| ambiguous || !ours.found.iter().any(|it| it.covers);
        julia.check(
            "may throw",
            may_throw(ours.ambiguous) == may_throw(ambiguous == Val::TRUE),
            &shown,
        );
        julia.check("ambiguity", Val::of_bool(ours.ambiguous) == ambiguous, &shown);
    }
    julia.require(&[
        ("concrete calls", 3000, 100.0),
        ("abstract calls", 3000, 99.0),
        ("covers", 8000, 100.0),
        ("matched signature", 8000, 99.0),
        ("static parameters", 1000, 99.0),
        ("compiled signature", 8000, 99.5),
        ("ambiguity", 8000, 99.0),
    ]);
}

#[test]
fn properties_agree_and_qualified_names_evaluate() {
    let (julia, records) = Comparison::ask(PROGRAM, "properties(8000)");
    let types = &julia.world.types;
    let evaluates_to = testing::constant(&julia.world, "evaluates_to");
    for record in records {
        let [val, concrete, dispatch, bits, singleton, mutation, identity, size] =
            julia.record(record);
        let ty = julia.ty(val);
        for (topic, ours, theirs) in [
            ("is_concrete", types.is_concrete(ty), concrete),
            ("is_dispatch_tuple", types.is_dispatch_tuple(ty), dispatch),
            ("is_bits", types.is_bits(ty), bits),
            ("singleton", types.singleton(ty).is_some(), singleton),
            ("is_mutation_free", types.is_mutation_free(ty), mutation),
            ("is_identity_free", types.is_identity_free(ty), identity),
        ] {
            julia.check(topic, Val::of_bool(ours) == theirs, &[ty, julia.ty(theirs)]);
        }
        if let Some(ours) = types.size_of(ty).map(|size| types.int(size as i64)) {
            julia.check("size_of", ours == size, &[ty, julia.ty(ours), julia.ty(size)]);
        }
        let text = types.intern_value(Value::String(types.show_qualified(ty).as_bytes().into()));
        let evaluated = julia.world.fold(&[evaluates_to, text, val], None);
        julia.check("show_qualified", evaluated == Some(Folded::Returned(Val::TRUE)), &[ty]);
        if let [_, _, ..] = types.members(&ty) {
            let rebuilt = types.union(types.members(&ty).iter().copied());
            julia.check("union order", rebuilt == ty, &[ty, rebuilt]);
        }
    }
    let exact = ["is_concrete", "is_dispatch_tuple", "is_bits", "singleton", "show_qualified"];
    let mut needs = exact.map(|topic| (topic, 2000, 100.0)).to_vec();
    needs.extend([("is_mutation_free", 2000, 98.0), ("is_identity_free", 2000, 98.0)]);
    needs.extend([("size_of", 500, 100.0), ("union order", 50, 100.0)]);
    julia.require(&needs);
}

#[test]
fn the_questions_of_julias_own_suite() {
    let (julia, answers) = Comparison::ask(PROGRAM, "harvest()");
    let types = &julia.world.types;
    for &question in julia.items(answers[0]) {
        let [a, b, holds] = julia.record(question);
        let (a, b) = (julia.ty(a), julia.ty(b));
        let agrees = Val::of_bool(types.subtype(a, b)) == holds;
        julia.check("suite, subtype", agrees, &[a, b, julia.ty(holds)]);
    }
    for &question in julia.items(answers[1]) {
        let [a, b, met] = julia.record(question).map(|val| julia.ty(val));
        let ours = types.intersect(a, b);
        julia.check("suite, equal intersection", types.equal(ours, met), &[a, b, ours, met]);
        let is_lost = ours == Ty::BOTTOM && met != Ty::BOTTOM;
        julia.check("suite, overlap found", !is_lost, &[a, b, met]);
    }
    julia.require(&[("suite, subtype", 500, 99.0), ("suite, overlap found", 150, 98.0)]);
}
