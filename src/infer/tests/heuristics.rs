//! The rules that limit types, held against Julia's compiler on generated types.

use crate::infer::Analysis;
use crate::lattice::Layers;
use crate::opt::Optimizations;
use crate::testing::Comparison;
use crate::types::{TypeName, Val};

const PROGRAM: &str = include_str!("../../../tests/programs/infer/heuristics.jl");

/// Holds our answer against Julia's for one generated case.
type Check = fn(&Comparison, Val);

fn check_growth(julia: &Comparison, case: Val) {
    let types = &julia.world.types;
    let [call, earlier, caller, longest, has_grown, limited] = julia.record(case);
    let [call, earlier, caller, limited] = [call, earlier, caller, limited].map(|it| julia.ty(it));
    let agrees = Val::of_bool(types.has_grown(call, earlier, caller)) == has_grown;
    let topic = if has_grown == Val::TRUE { "grown" } else { "not grown" };
    julia.check(topic, agrees, &[call, earlier, caller]);
    let ours = types.limit_growth(call, earlier, caller, types.as_int(longest).unwrap() as usize);
    julia.check("limited", types.equal(ours, limited), &[call, earlier, caller, ours, limited]);
    assert!(types.subtype(call, ours), "{}", types.show(call));
}

fn check_merge(julia: &Comparison, case: Val) {
    let types = &julia.world.types;
    let [a, b, merged] = julia.record(case).map(|it| julia.ty(it));
    let ours = types.widened_union(a, b);
    let topic = if types.equal(merged, types.union([a, b])) { "merged" } else { "widened" };
    julia.check(topic, types.equal(ours, merged), &[a, b, ours, merged]);
    assert!(types.subtype(a, ours) && types.subtype(b, ours), "{}", types.show(ours));
}

fn check_tuple_merge(julia: &Comparison, case: Val) {
    let types = &julia.world.types;
    let [a, b, merged] = julia.record(case).map(|it| julia.ty(it));
    let elements = |tuple| types.params_of(tuple, TypeName::TUPLE).unwrap();
    let ours = types.join_tuples(elements(a), elements(b));
    julia.check("tuples merged", types.equal(ours, merged), &[a, b, ours, merged]);
}

fn check_subtraction(julia: &Comparison, case: Val) {
    let types = &julia.world.types;
    let [ty, removed, left] = julia.record(case).map(|it| julia.ty(it));
    let ours = types.subtract(ty, removed, 4);
    julia.check("subtracted", types.equal(ours, left), &[ty, removed, ours, left]);
}

fn check_splat(julia: &Comparison, case: Val) {
    let [call, tuple] = julia.record(case).map(|it| julia.ty(it));
    let analysis = Analysis::new(julia.world.clone(), Layers::julia(), Default::default());
    let matches = julia.world.matches(call, 1).unwrap();
    let root = analysis.infer(&matches.found[0], &Optimizations::default()).unwrap();
    let ours = analysis.frame(root).result.ty();
    julia.check("splatted", julia.world.types.equal(ours, tuple), &[call, ours, tuple]);
}

#[test]
fn types_are_limited_as_julia_limits_them() {
    let rules: [(&str, Check); 5] = [
        ("growth, 4000", check_growth),
        ("merge, 3000", check_merge),
        ("tuple_merge, 1000", check_tuple_merge),
        ("subtraction, 1000", check_subtraction),
        ("splat, 600", check_splat),
    ];
    let draws = rules.map(|rule| format!("Draw.cases(Draw.{})", rule.0)).join(", ");
    let (julia, answers) = Comparison::ask(PROGRAM, &format!("Core.svec({draws})"));
    for ((_, check), cases) in rules.into_iter().zip(answers) {
        julia.items(cases).iter().for_each(|&case| check(&julia, case));
    }
    julia.require(&[
        ("grown", 1000, 100.0),
        ("not grown", 1000, 100.0),
        ("limited", 4000, 100.0),
        ("merged", 1000, 100.0),
        ("widened", 300, 100.0),
        ("tuples merged", 1000, 100.0),
        ("subtracted", 1000, 100.0),
        ("splatted", 600, 100.0),
    ]);
}
