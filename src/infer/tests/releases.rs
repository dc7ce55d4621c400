//! One program's facts, read by the rules of each release.

use std::rc::Rc;

use super::{infer, remarks};
use crate::lattice::Layers;
use crate::read::Reader;
use crate::testing;
use crate::world::{Release, World};

const PROGRAM: &str = include_str!("../../../tests/programs/infer/releases.jl");

/// Checks the notes on each case in `program` for the series that are `wanted`.
fn check(reader: &Rc<Reader>, program: &str, wanted: impl Fn([u32; 2]) -> bool) {
    for (call, notes) in testing::cases(program) {
        for (series, expected) in notes.iter().flat_map(|(all, text)| all.split(' ').zip([text; 5]))
        {
            let minor = series.strip_prefix("1.").unwrap().parse().unwrap();
            if !wanted([1, minor]) {
                continue;
            }
            let world = Rc::new(World::read_as(Release::of([1, minor, 0]), reader.clone()));
            let (analysis, root) = infer(&world, call, Layers::julia());
            let frame = analysis.frame(root);
            let answer = format!("{} {}", world.types.show(frame.result.ty()), frame.effects);
            let said: String = remarks(&analysis).iter().map(ToString::to_string).collect();
            let is_effect = expected.starts_with(',') && answer.contains(expected);
            assert!(
                answer.starts_with(expected) || said.contains(expected) || is_effect,
                "{call} on {series}: {answer} {said}, not {expected}"
            );
        }
    }
}

#[test]
fn each_release_gives_its_own_answers() {
    let reader =
        Reader::from_bytes(include_bytes!("../../../tests/programs/infer/releases.jlir")).unwrap();
    check(&Rc::new(reader), PROGRAM, |_| true);
}

#[cfg(feature = "julia-tests")]
#[test]
fn this_julia_gives_the_answers_of_its_release() {
    use crate::world::Facts;

    let reader = testing::live_reader(PROGRAM);
    let own = reader.release().rules.series;
    let (known, _) = PROGRAM.split_once("no Julia that is tested").unwrap();
    check(&reader, known, |series| series == own);
    let world = Rc::new(World::new(reader.clone()));
    for (call, _) in testing::cases(known) {
        let (analysis, root) = infer(&world, call, Layers::julia());
        let crate::infer::Frame { instance, result, .. } = analysis.frame(root);
        let julia = world.facts.reference(&world.types, instance.method, instance.signature);
        assert!(world.types.equal(julia.unwrap().returns, result.ty()), "{call}");
    }
    if own == [1, 12] {
        check(&reader, PROGRAM, |_| true);
        testing::refresh_capture(&reader, PROGRAM, "tests/programs/infer/releases.jlir");
    }
}
