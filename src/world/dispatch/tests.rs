use super::{Matches, MethodId, Table, Unmatched};
use crate::testing::{self, signature};
use crate::types::{Module, Ty};
use crate::world::{Global, TableEntry, World};

const PROGRAM: &str = include_str!("../../../tests/programs/dispatch/cases.jl");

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
    testing::captured(include_bytes!("../../../tests/programs/dispatch/cases.jlir"))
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

/// Checks an index of these entries on these calls, and on the entries' own signatures. Gives the
/// number of calls for which it left an entry out.
fn check_index(world: &World, entries: Vec<TableEntry>, calls: Vec<Ty>) -> usize {
    let types = &world.types;
    let table = Table::new(types, entries);
    let is_narrowed = |&call: &Ty| {
        let mut room = super::Room::new();
        let candidates = table.candidates(types, call, &mut room);
        let mut offered = candidates.iter().peekable();
        for entry in &table.entries {
            if offered
                .next_if(|it| (it.method, it.signature) == (entry.method, entry.signature))
                .is_some()
            {
                continue;
            }
            let is_lost = types.overlaps(call, entry.signature);
            assert!(!is_lost, "{} for {}", types.show(entry.signature), types.show(call));
        }
        assert!(offered.next().is_none(), "the candidates are out of order");
        candidates.len() < table.entries.len()
    };
    let signatures = table.entries.iter().map(|entry| entry.signature);
    calls.into_iter().chain(signatures).filter(is_narrowed).count()
}

/// Each of the program's tables is too short to be indexed, so they are joined into one.
#[test]
fn the_index_offers_every_entry_that_overlaps_a_call() {
    let world = captured();
    let calls: Vec<_> = testing::cases(PROGRAM).map(|case| signature(&world, case.0)).collect();
    let mut entries = Vec::<TableEntry>::new();
    for &call in &calls {
        for &entry in &world.table(call).unwrap().entries {
            if entries.iter().all(|known| known.method != entry.method) {
                entries.push(entry);
            }
        }
    }
    assert!(check_index(&world, entries, calls) > 20);
}

#[test]
fn the_index_loses_no_method_of_bases_long_tables() {
    let world = testing::captured(include_bytes!("../../../tests/programs/opt/cases.jlir"));
    for (module, name) in
        [(Module::BASE, "convert"), (Module::BASE, "getindex"), (Module::MAIN, "+")]
    {
        let Some(Global::Constant(function)) = world.global(module, world.types.sym(name)) else {
            panic!("the capture lacks {name}")
        };
        let call = world.types.tuple(&[world.types.type_of(function), Ty::VARARG]);
        let entries = world.table(call).unwrap().entries.clone();
        assert!(check_index(&world, entries, Vec::new()) > 50, "{name}");
    }
}

#[cfg(feature = "julia-tests")]
#[test]
fn calls_reach_their_methods_live() {
    let reader = testing::live_reader(PROGRAM);
    check_cases(&World::new(reader.clone()));
    testing::refresh_capture(&reader, PROGRAM, "tests/programs/dispatch/cases.jlir");
}
