//! What counts as agreement, and the engine against Julia on code that nobody here chose.

use anyhow::{Result, anyhow};

use super::*;

fn missing(relation: Relation) -> Result<Examination> {
    missing_in(Aspect::Type, relation)
}

fn missing_in(aspect: Aspect, relation: Relation) -> Result<Examination> {
    let (ours, julias) = Default::default();
    let difference = Difference { aspect, relation, ours, julias };
    Ok(Examination { misses: vec![Miss { statement: None, difference }], ..Default::default() })
}

fn agrees(calls: usize, misses: impl IntoIterator<Item = Result<Examination>>) -> bool {
    let mut checkup = Checkup::default();
    let equal = std::iter::repeat_with(|| Ok(Examination::default()));
    misses.into_iter().chain(equal).take(calls).for_each(|outcome| checkup.add(&outcome));
    checkup.agrees()
}

#[test]
fn one_grave_miss_is_disagreement_and_rare_harmless_ones_are_not() {
    for relation in [Relation::Narrower, Relation::Unrelated, Relation::Stronger] {
        assert!(!agrees(1000, [missing(relation)]));
    }
    assert!(!agrees(1000, [missing_in(Aspect::Constant, Relation::Narrower)]));
    assert!(!agrees(1000, [missing_in(Aspect::Field, Relation::Unrelated)]));
    assert!(agrees(1000, [missing_in(Aspect::Field, Relation::Narrower)]));
    assert!(!agrees(1000, [Err(anyhow!("failed"))]));
    for relation in [Relation::Wider, Relation::Weaker, Relation::Opposite] {
        for (calls, allowed) in [(10, 2), (1000, 50)] {
            assert!(agrees(calls, (0..allowed).map(|_| missing(relation))));
            assert!(!agrees(calls, (0..=allowed).map(|_| missing(relation))));
        }
    }
}

#[cfg(feature = "julia-tests")]
mod live {
    use std::path::PathBuf;
    use std::sync::Arc;
    use std::time::Duration;

    use super::*;
    use crate::explore::{Program, on_engine_thread};
    use crate::julia::Options;
    use crate::lattice::Layers;
    use crate::testing;
    use crate::world::names;

    type Outcomes = Vec<(String, Result<Examination>)>;

    /// Prints each miss.
    fn check_up(program: Option<PathBuf>, examine: fn(&mut Program) -> Outcomes) -> Checkup {
        let work = move || {
            let options =
                Options { program, timeout: Duration::from_secs(600), ..Default::default() };
            let mut live = Program::start(&options, Arc::default()).unwrap();
            let mut checkup = Checkup::default();
            for (call, outcome) in examine(&mut live) {
                checkup.add(&outcome);
                match outcome {
                    Ok(Examination { misses, .. }) if misses.is_empty() => {}
                    Ok(Examination { misses, .. }) => println!("{call}: {:?}", misses[0]),
                    Err(error) => println!("{call}: {error:#}"),
                }
            }
            assert!(!live.connection.has_lost_julia());
            println!("{checkup:?}");
            checkup
        };
        on_engine_thread(work).unwrap().join().unwrap()
    }

    #[test]
    fn a_fixed_sample_of_base_has_julias_answers() {
        let checkup = check_up(None, |Program { connection, trees, oracle, .. }| {
            let julia = connection.live().unwrap();
            let calls = julia.sample(100, 31).unwrap();
            assert_eq!(julia.sample(3, 31).unwrap(), calls[..3]);
            assert_ne!(julia.sample(3, 32).unwrap(), calls[..3]);
            let examine = |call: String| {
                (call.clone(), Examination::of(trees, oracle, &call, Layers::julia()))
            };
            calls.into_iter().map(examine).collect()
        });
        assert!(checkup.calls() == 100 && checkup.agrees(), "{checkup:?}");
    }

    #[test]
    fn the_queries_in_julias_own_inference_tests_have_julias_answers() {
        let program = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs/agreement/harvest.jl");
        let checkup = check_up(Some(program.into()), |Program { trees, oracle, .. }| {
            let world = trees.world.clone();
            let examine = |signature| {
                let signature = world.types.as_type(signature).unwrap();
                let root = world.matches(signature, usize::MAX).ok()?.found.first()?.clone();
                oracle.inference(root.method, root.signature).ok()?;
                let call = names::call(&world.types, signature);
                trees.turn_to(&call);
                let root = trees.root(&root, Layers::julia());
                Some((call, root.and_then(|root| Examination::of_types(oracle, &root))))
            };
            testing::svec(&world, "SIGNATURES").into_iter().filter_map(examine).collect()
        });
        assert!(checkup.calls() >= 400 && checkup.returns.percent() >= Some(95.0), "{checkup:?}");
    }
}
