//! `check` follows the program that runs. The cases are the comments of `program.jl`.

use std::rc::Rc;

use super::{Finding, Scope, check};
use crate::explore::on_engine_thread;
use crate::lattice::Layers;
use crate::testing;
use crate::tree::TreeCache;
use crate::world::World;

const PROGRAM: &str = include_str!("../../tests/programs/diagnostics/program.jl");

fn causes(findings: &[Finding]) -> Vec<String> {
    findings.iter().map(|it| format!("{} {}", it.cause.kind, it.cause.name)).collect()
}

fn check_cases(world: World) {
    let (mut trees, mut faults) = (TreeCache::new(Rc::new(world), Default::default()), Vec::new());
    for (call, notes) in testing::cases(PROGRAM) {
        let instance = trees.matches(call).unwrap().found[0].clone();
        let tree = trees.root(&instance, Layers::julia()).unwrap().tree;
        let checked = check(&tree, Scope::default());
        let loops = checked.findings.first().and_then(Finding::loop_depth);
        let libraries = notes.iter().any(|note| note.0 == "libraries");
        let libraries = libraries.then(|| check(&tree, Scope { libraries, ..Scope::default() }));
        for (name, found) in [
            ("cause", causes(&checked.findings)),
            ("note", causes(&checked.notes)),
            ("loops", Vec::from_iter(loops.map(|depth| depth.to_string()))),
            ("libraries", libraries.map(|it| causes(&it.findings)).unwrap_or_default()),
        ] {
            let stated = notes.iter().filter(|note| note.0 == name && note.1 != "none");
            let stated: Vec<_> = stated.map(|note| note.1).collect();
            if found != stated && !(name == "loops" && stated.is_empty()) {
                faults.push(format!("{call}: {name} is {found:?}, not {stated:?}"));
            }
        }
        assert!(checked.coverage.uninferred.is_empty(), "{call}");
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn each_case_has_its_causes_in_order() {
    let capture = include_bytes!("../../tests/programs/diagnostics/program.jlir");
    on_engine_thread(|| check_cases(testing::captured(capture))).unwrap().join().unwrap();
}

/// Set `RLYEH_RECAPTURE` to write `program.jlir` again.
#[cfg(feature = "julia-tests")]
#[test]
fn this_julia_gives_each_case_its_causes_live() {
    let test = || {
        let reader = testing::live_reader(PROGRAM);
        check_cases(World::new(reader.clone()));
        testing::refresh_capture(&reader, PROGRAM, "tests/programs/diagnostics/program.jlir");
    };
    on_engine_thread(test).unwrap().join().unwrap();
}
