//! Holds the engine against Julia on code that nobody here chose.

use std::rc::Rc;

use crate::infer::{Analysis, STACK_BYTES};
use crate::ir::Op;
use crate::lattice::Layers;
use crate::opt::Optimizations;
use crate::testing;
use crate::types::Ty;
use crate::world::World;

#[derive(Default, Debug)]
struct Tally {
    calls: usize,
    returns_equal: usize,
    statements: usize,
    statements_equal: usize,
}

/// Compares the signatures in the program's `SIGNATURES`, and prints each return type that differs.
fn compare(program: &'static str) -> Tally {
    let work = move || {
        let world = Rc::new(testing::live(program));
        let mut tally = Tally::default();
        for signature in testing::svec(&world, "SIGNATURES") {
            compare_call(&world, world.types.as_type(signature).unwrap(), &mut tally);
        }
        assert_eq!(world.facts.failure(), None);
        println!("{tally:?}");
        tally
    };
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work).unwrap().join().unwrap()
}

fn compare_call(world: &Rc<World>, signature: Ty, tally: &mut Tally) -> Option<()> {
    let types = &world.types;
    let instance = world.matches(signature, usize::MAX).ok()?.found.first()?.clone();
    let julia = world.facts.reference(types, instance.method, instance.signature)?;
    let analysis = Analysis::new(world.clone(), Layers::julia(), Default::default());
    tally.calls += 1;
    let frame = analysis.frame(analysis.infer(&instance, &Optimizations::default()).ok()?);
    if types.equal(frame.result.ty(), julia.returns) {
        tally.returns_equal += 1;
    } else {
        let [call, ours, theirs] =
            [signature, frame.result.ty(), julia.returns].map(|ty| types.show(ty));
        println!("{}:{} {call}: {ours}, Julia {theirs}", frame.method.file, frame.method.line);
    }
    for ((statement, ours), theirs) in
        frame.code.body.statements.iter().zip(frame.statements.iter()).zip(julia.statements)
    {
        if let (Op::Call(_), Some(theirs)) = (&statement.op, theirs) {
            tally.statements += 1;
            tally.statements_equal += usize::from(
                types.equal(ours.as_ref().map_or(Ty::BOTTOM, |ours| ours.result.ty()), theirs),
            );
        }
    }
    Some(())
}

#[test]
fn a_fixed_sample_of_base_has_julias_types() {
    let tally = compare(include_str!("base_sample.jl"));
    assert!(tally.calls >= 90, "{tally:?}");
    assert!(tally.returns_equal * 100 >= tally.calls * 98, "{tally:?}");
    assert!(tally.statements_equal * 100 >= tally.statements * 97, "{tally:?}");
}

#[test]
fn the_queries_in_julias_own_inference_tests_have_julias_answers() {
    let tally = compare(include_str!("harvest.jl"));
    assert!(tally.calls >= 400, "{tally:?}");
    assert!(tally.returns_equal * 100 >= tally.calls * 95, "{tally:?}");
}
