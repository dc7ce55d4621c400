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
