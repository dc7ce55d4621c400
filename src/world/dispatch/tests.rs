use super::{Matches, MethodId, Unmatched};
use crate::testing::{self, signature};
use crate::types::Ty;
use crate::world::World;

const PROGRAM: &str = include_str!("cases.jl");

fn line(world: &World, method: MethodId) -> String {
    world.method(method).unwrap().line.to_string()
}

fn describe(world: &World, matches: &Matches) -> String {
    let methods = matches.found.iter().map(|matched| {
        let params =
            matched.static_params.iter().map(|&ty| format!("{{{}}}", world.types.show(ty)));
        let doubt = if matched.covers { "" } else { "?" };
        format!("{}{doubt}{}", line(world, matched.method), params.collect::<String>())
    });
    methods.chain(matches.ambiguous.then(|| "ambiguous".into())).collect::<Vec<_>>().join(" ")
}

fn answer(world: &World, question: &str, call: Ty) -> Option<String> {
    match (question, world.matches(call, 2)) {
        ("matches", Err(Unmatched::TooMany)) => Some("too many".into()),
        ("matches", found) => {
            Some(describe(world, &found.unwrap())).filter(|text| !text.is_empty())
        }
        ("compiled", found) => {
            world.compiled_signature(&found.unwrap().found[0]).map(|ty| world.types.show(ty))
        }
        ("covering", _) => world.covering_method(call).unwrap().map(|method| line(world, method)),
        ("nearest", _) => world.nearest_methods(call, 1).pop().map(|method| line(world, method)),
        _ => panic!("what is {question}?"),
    }
}

fn check_cases(world: &World) {
    for (call, notes) in testing::cases(PROGRAM) {
        for (question, expected) in notes {
            let found = answer(world, question, signature(world, call));
            assert_eq!(found.as_deref().unwrap_or("none"), expected, "{question} of {call}");
        }
    }
}

fn captured() -> World {
    testing::captured(include_bytes!("cases.jlir"))
}

#[test]
fn calls_reach_their_methods() {
    check_cases(&captured());
}

#[test]
fn a_table_that_is_missing_is_not_an_empty_one() {
    let world = captured();
    let matches = |callee: Ty| world.matches(world.types.tuple(&[callee, Ty::INT]), 3).err();
    assert_eq!(matches(Ty::CHAR), Some(Unmatched::Unknown));
    for vague in [Ty::ANY, Ty::FUNCTION, Ty::TYPE, Ty::DATA_TYPE] {
        assert_eq!(matches(vague), Some(Unmatched::TooMany));
    }
}

#[cfg(feature = "julia-tests")]
#[test]
fn calls_reach_their_methods_live() {
    let reader = testing::live_reader(PROGRAM);
    check_cases(&World::new(reader.clone()));
    testing::refresh_capture(&reader, PROGRAM, "src/world/dispatch/cases.jlir");
}
