use super::{Matches, MethodId, Unmatched};
use crate::testing::{self, signature};
use crate::types::Ty;
use crate::world::World;

/// Each call, and what it reaches: the line of each method in `cases.jl`, with `?` if it accepts
/// only part of the call and its static parameters in braces.
const MATCHES: [(&str, &str); 12] = [
    ("meet(::Cat, ::Cat)", "8"),
    ("meet(::Dog, ::Cat)", "10"),
    ("meet(::Cat, ::Dog)", "ambiguous"),
    ("meet(::Cat, ::Animal)", "8 ambiguous"),
    ("meet(::Animal, ::Animal)", "too many"),
    ("meet(::Int, ::Cat)", ""),
    ("greet(::Cat, ::Animal)", "14? 12"),
    ("same(::Cat, ::Cat)", "16{Cat}"),
    ("same(::Cat, ::Dog)", "17"),
    ("same(::Cat, ::Animal)", "16?{Cat} 17"),
    ("Crate(::Dog)", "5{Dog}"),
    ("feed(::Cat; amount = 2)", "19"),
];

const COMPILED: [(&str, &str); 4] = [
    ("pass(sin, Int)", "Tuple{typeof(pass), Function, Type}"),
    ("pass(1, 1, 1, 1, 1, 1, 1)", "Tuple{typeof(pass), Int64, Int64, Int64, Vararg{Int64}}"),
    ("apply(sin, Int)", "Tuple{typeof(apply), typeof(sin), Type{Int64}}"),
    ("keep(::Cat)", "Tuple{typeof(keep), Animal}"),
];

fn line(world: &World, method: MethodId) -> u32 {
    world.method(method).unwrap().line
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

fn check_cases(world: &World) {
    for (call, expected) in MATCHES {
        let found = match world.matches(signature(world, call), 2) {
            Err(Unmatched::TooMany) => "too many".into(),
            found => describe(world, &found.unwrap()),
        };
        assert_eq!(found, expected, "{call}");
    }
    for (call, expected) in COMPILED {
        let matches = world.matches(signature(world, call), 1).unwrap();
        let compiled = world.compiled_signature(&matches.found[0]).unwrap();
        assert_eq!(world.types.show(compiled), expected);
    }
    for (call, expected) in [("meet(::Animal, ::Animal)", Some(10)), ("meet(::Cat, ::Dog)", None)] {
        let covering = world.covering_method(signature(world, call)).unwrap();
        assert_eq!(covering.map(|method| line(world, method)), expected, "{call}");
    }
    let nearest = world.nearest_methods(signature(world, "greet(::Int, ::Dog)"), 1);
    assert_eq!(line(world, nearest[0]), 12);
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

/// Set `RLYEH_RECAPTURE` to write `cases.jlir` again.
#[cfg(feature = "julia-tests")]
#[test]
fn calls_reach_their_methods_live() {
    let reader = testing::live_reader(include_str!("cases.jl"));
    check_cases(&World::new(reader.clone()));
    if std::env::var_os("RLYEH_RECAPTURE").is_some() {
        let calls = MATCHES.iter().chain(&COMPILED).map(|case| case.0.to_owned());
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/src/world/dispatch/cases.jlir");
        reader.save(&calls.collect::<Vec<_>>(), path.as_ref()).unwrap();
    }
}
