#[cfg(feature = "julia-tests")]
mod heuristics;
mod releases;

use std::rc::Rc;

use super::*;
use crate::lattice::Switch;
use crate::opt::Optimizations;
use crate::testing;

const PROGRAM: &str = include_str!("../../../tests/programs/infer/cases.jl");

fn captured() -> Rc<World> {
    Rc::new(testing::captured(include_bytes!("../../../tests/programs/infer/cases.jlir")))
}

fn infer_within(
    world: &Rc<World>,
    call: &str,
    layers: Layers,
    budget: Budget,
) -> (Analysis, FrameId) {
    let analysis = Analysis { budget, ..Analysis::new(world.clone(), layers, Default::default()) };
    let matches = world.matches(testing::signature(world, call), 1).unwrap();
    let root = analysis.infer(&matches.found[0], &Optimizations::default()).unwrap();
    (analysis, root)
}

fn infer(world: &Rc<World>, call: &str, layers: Layers) -> (Analysis, FrameId) {
    infer_within(world, call, layers, BUDGET)
}

fn remarks(analysis: &Analysis) -> Vec<Remark> {
    let statements =
        analysis.frames.iter().flat_map(|frame| frame.get().unwrap().statements.iter());
    statements.flatten().flat_map(|inferred| inferred.remarks.to_vec()).collect()
}

fn check_cases(world: &Rc<World>) {
    let mut faults = Vec::new();
    for (call, notes) in testing::cases(PROGRAM) {
        let layers = notes
            .iter()
            .find(|note| note.0 == "layers")
            .map_or(Layers::julia(), |note| note.1.parse().unwrap());
        let (analysis, root) = infer(world, call, layers);
        let frame = analysis.frame(root);
        for (name, expected) in notes {
            let found = match name {
                "returns" => analysis
                    .lattice
                    .show(frame.result, &|slot| frame.code.slot_name(&world.types, slot)),
                "effects" => frame.effects.to_string(),
                "remark" => remarks(&analysis).iter().map(Remark::to_string).collect(),
                _ => continue,
            };
            if !(found == expected || (name != "returns" && found.contains(expected))) {
                faults.push(format!("{call} under {layers}: {name} is {found}, not {expected}"));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn each_case_has_its_stated_answer() {
    check_cases(&captured());
}

#[test]
fn more_layers_never_contradict_fewer() {
    let world = captured();
    let sets =
        Switch::all().flat_map(|layer| [Layers::NONE.with(layer), Layers::julia().toggled(layer)]);
    let sets: Vec<Layers> = sets.chain([Layers::NONE, Layers::julia()]).collect();
    for (call, _) in testing::cases(PROGRAM) {
        let (most, root) = infer(&world, call, Layers::all());
        for &layers in &sets {
            let (fewer, other_root) = infer(&world, call, layers);
            let pairs =
                most.frame(root).statements.iter().zip(fewer.frame(other_root).statements.iter());
            for (at, (sharp, blunt)) in pairs.enumerate() {
                let [sharp, blunt] = [sharp, blunt]
                    .map(|side| side.as_ref().map_or(Ty::BOTTOM, |inferred| inferred.result.ty()));
                assert!(
                    sharp == Ty::BOTTOM || world.types.overlaps(sharp, blunt),
                    "{call} under {layers}, statement {at}"
                );
            }
        }
    }
}

#[test]
fn a_spent_budget_gives_a_wider_answer_and_says_so() {
    let world = captured();
    let tight = [
        Budget { statements: 3, ..BUDGET },
        Budget { depth: 2, ..BUDGET },
        Budget { rises: 0, ..BUDGET },
    ];
    for budget in tight {
        let mut remarked = 0;
        for (call, _) in testing::cases(PROGRAM).filter(|case| !case.0.starts_with("asks_type")) {
            let (full, root) = infer(&world, call, Layers::julia());
            let (cut, cut_root) = infer_within(&world, call, Layers::julia(), budget);
            let (exact, rough) = (full.frame(root).result.ty(), cut.frame(cut_root).result.ty());
            assert!(world.types.subtype(exact, rough), "{call}");
            let says_so = remarks(&cut).contains(&Remark::OutOfBudget);
            assert!(says_so || exact == rough, "{call}");
            remarked += usize::from(says_so);
        }
        assert!(remarked > 5);
    }
}

#[test]
fn a_missing_fact_is_any_with_the_worst_effects() {
    // With no layers, calls reach code that the capture was never asked about.
    let world = captured();
    let mut misses = 0;
    for (call, _) in testing::cases(PROGRAM) {
        let (analysis, _) = infer(&world, call, Layers::NONE);
        let lacks_methods =
            |remark: &Remark| remark.to_string().starts_with("missing fact: the methods");
        let statements = analysis
            .frames
            .iter()
            .flat_map(|frame| frame.get().unwrap().statements.iter())
            .flatten();
        for inferred in statements.filter(|inferred| {
            matches!(inferred.call, Some(Call::Dynamic))
                && inferred.remarks.iter().any(lacks_methods)
        }) {
            assert_eq!(
                (inferred.result.ty(), inferred.effects),
                (Ty::ANY, Effects::UNKNOWN),
                "{call}"
            );
            misses += 1;
        }
    }
    assert!(misses > 0);
}

#[cfg(feature = "julia-tests")]
mod live {
    use super::*;

    #[test]
    fn each_case_has_its_stated_answer_and_julias() {
        let reader = testing::live_reader(PROGRAM);
        let world = Rc::new(World::new(reader.clone()));
        check_cases(&world);
        testing::refresh_capture(&reader, PROGRAM, "tests/programs/infer/cases.jlir");
        for (call, _) in testing::cases(PROGRAM) {
            let (analysis, root) = infer(&world, call, Layers::julia());
            let Frame { instance, result, .. } = analysis.frame(root);
            let julia =
                world.facts.reference(&world.types, instance.method, instance.signature).unwrap();
            assert!(
                world.types.equal(julia.returns, result.ty()),
                "{call}: Julia has {}",
                world.types.show(julia.returns)
            );
        }
    }

    #[test]
    fn a_result_that_nests_too_deep_is_given_up() {
        let steps = [("x", "(x,)"), ("1", "(x, x)"), ("x", "Wrapper(x)"), ("1", "Core.svec(x)")];
        let function = |((start, step), number): ((&str, &str), usize)| {
            let body = format!("x = {step}\n").repeat(1100);
            format!("function nest{number}(x)\nx = {start}\n{body}end\n")
        };
        let program: String = steps.into_iter().zip(0..).map(function).collect();
        let work = move || {
            let world = Rc::new(testing::live(&format!("struct Wrapper; x; end\n{program}")));
            for (number, (_, step)) in steps.iter().enumerate() {
                let (analysis, root) = infer(&world, &format!("nest{number}(1)"), Layers::julia());
                let results = analysis.frame(root).statements.iter().flatten().map(|it| it.result);
                let deepest = results.max_by_key(|&it| analysis.lattice.nesting(it)).unwrap();
                assert_eq!(analysis.lattice.nesting(deepest), 1000, "{step}");
                assert!(analysis.lattice.show(deepest, &|_| String::new()).len() < 10_000);
                assert!(world.types.show_qualified(deepest.ty()).len() < 20_000);
                assert!(remarks(&analysis).contains(&Remark::NestedTooDeep), "{step}");
            }
        };
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work).unwrap().join().unwrap();
    }

    #[test]
    fn a_deep_chain_of_calls_does_not_overflow_the_stack() {
        let chain = "link0(x) = x\nfor i in 1:6000; @eval $(Symbol(:link, i))(x) = $(Symbol(:link, i - 1))(x); end";
        let work = move || {
            let world = Rc::new(testing::live(chain));
            let (within, root) = infer(&world, "link4000(1)", Layers::julia());
            assert_eq!(within.frame(root).result.ty(), Ty::INT);
            assert!(Optimizations::default().is_inlineable(&within, root));
            let (beyond, root) = infer(&world, "link6000(1)", Layers::julia());
            assert_eq!(beyond.frame(root).result.ty(), Ty::ANY);
            assert!(remarks(&beyond).contains(&Remark::OutOfBudget));
        };
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work).unwrap().join().unwrap();
    }
}
