//! Runs generated integer functions in Julia, and looks for each result in the inferred range.
#![cfg(feature = "julia-tests")]

use std::rc::Rc;

use crate::infer::Analysis;
use crate::lattice::Layers;
use crate::opt::Optimizations;
use crate::testing;
use crate::types::Value;

#[test]
fn every_result_lies_in_its_inferred_range() {
    let world = Rc::new(testing::live(include_str!("../../tests/programs/layers/ranges.jl")));
    let types = &world.types;
    let mut bounded = 0;
    let cases = testing::svec(&world, "CASES");
    for &case in &cases {
        let Value::Svec(case) = types.value(case) else { panic!("a case is an svec") };
        let [signature, source, results @ ..] = &case[..] else {
            panic!("a case has a signature and its source")
        };
        let analysis =
            Analysis::new(world.clone(), "+range".parse::<Layers>().unwrap(), Default::default());
        let matches = world.matches(types.as_type(*signature).unwrap(), 1).unwrap();
        let inferred = analysis
            .frame(analysis.infer(&matches.found[0], &Optimizations::default()).unwrap())
            .result;
        let lattice = &analysis.lattice;
        for &result in results {
            let value = lattice.constant(result);
            assert!(
                lattice.le(value, lattice.unconditional(inferred)),
                "{} gives {}, outside {}",
                types.text(types.as_symbol(*source).unwrap()),
                types.show_value(result),
                lattice.show(inferred, &|_| String::new())
            );
        }
        bounded += usize::from(inferred != inferred.without_extras());
    }
    assert!(bounded * 3 > cases.len(), "only {bounded} of {} have a range", cases.len());
}

#[test]
fn bounds_pass_through_tuples_and_reach_the_variable_of_a_for() {
    let world = Rc::new(testing::live(
        "function last_of(range); k = 1; for i in range; i > 5 && return i; end; 7; end
         function ten(); for i in 1:10; rand(Bool) && return i; end; 1; end
         function any_length(n); for i in 1:n; rand(Bool) && return i; end; 1; end
         function masked(n); for i in 0:(n & 7); rand(Bool) && return i; end; 1; end
         function by_hand(r, i); next = iterate(r, i); next === nothing ? 1 : next[1]; end
         beyond(i) = by_hand(1:10, i)
         pair(x) = x > 0 ? (x & 3, 0.5) : nothing
         function unpacked(x); p = pair(x); p === nothing ? 9 : p[1]; end",
    ));
    for (call, expected) in [
        ("last_of(::UnitRange{Int})", "Int64 in 6:typemax"),
        ("ten()", "Int64 in 1:10"),
        ("any_length(::Int)", "Int64 in 1:typemax"),
        ("masked(::Int)", "Int64 in 0:7"),
        ("beyond(::Int)", "Int64"),
        ("pair(::Int)", "Union{Nothing, Tuple{Int64, Float64}} in (0:3, _)"),
        ("unpacked(::Int)", "Int64 in 0:9"),
    ] {
        let analysis = Analysis::new(world.clone(), "+range".parse().unwrap(), Default::default());
        let matches = world.matches(testing::signature(&world, call), 1).unwrap();
        let frame = analysis.infer(&matches.found[0], &Optimizations::default()).unwrap();
        let result = analysis.lattice.show(analysis.frame(frame).result, &|_| String::new());
        assert_eq!(result, expected, "{call}");
    }
}
