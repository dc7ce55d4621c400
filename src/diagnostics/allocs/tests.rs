//! The cases are the comments of `cases.jl`.

use std::rc::Rc;

use super::{Allocation, When, allocations};
use crate::explore::on_engine_thread;
use crate::lattice::Layers;
use crate::testing;
use crate::tree::TreeCache;
use crate::world::World;

const PROGRAM: &str = include_str!("../../../tests/programs/allocs/cases.jl");

/// Without those of errors.
fn sites(trees: &mut TreeCache, call: &str) -> Vec<Allocation> {
    let instance = trees.matches(call).unwrap().found[0].clone();
    let mut sites = allocations(&trees.root(&instance, Layers::julia()).unwrap().tree);
    sites.retain(|site| site.when != When::Error);
    sites
}

fn check_notes(trees: &mut TreeCache) {
    let mut faults = Vec::new();
    for (call, notes) in testing::cases(PROGRAM).filter(|case| !case.1.is_empty()) {
        let sites = sites(trees, call);
        let summary =
            |it: &Allocation| format!("{} {} {}", it.ty, <&str>::from(it.when), it.loop_depth);
        let (name, expected) = notes[0];
        let found = match name {
            "allocates" => sites.first().map_or("nothing".to_owned(), |it| it.reason.clone()),
            "site" => sites.first().map(summary).unwrap_or_default(),
            "advice" => {
                assert!(!sites.is_empty(), "{call}");
                sites.iter().find_map(|it| it.advice.clone()).unwrap_or("none".to_owned())
            }
            "escape" => Vec::from_iter(sites[0].escape.iter().map(|step| &*step.0)).join(", "),
            _ => panic!("there is no check {name}"),
        };
        faults.extend((found != expected).then(|| format!("{call}: {name} is {found}")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn with_world(world: fn() -> World, test: fn(&mut TreeCache)) {
    let run = move || test(&mut TreeCache::new(Rc::new(world()), Default::default()));
    on_engine_thread(run).unwrap().join().unwrap();
}

#[test]
fn each_case_has_its_stated_sites() {
    with_world(
        || testing::captured(include_bytes!("../../../tests/programs/allocs/cases.jlir")),
        check_notes,
    );
}

#[cfg(feature = "julia-tests")]
mod live {
    use std::collections::BTreeSet;

    use super::*;

    const ORACLE: &str = include_str!("../../../tests/programs/allocs/oracle.jl");

    /// Set `RLYEH_RECAPTURE` to write `cases.jlir` again.
    #[test]
    fn each_case_has_its_stated_sites() {
        let test = || {
            let reader = testing::live_reader(PROGRAM);
            check_notes(&mut TreeCache::new(
                Rc::new(World::new(reader.clone())),
                Default::default(),
            ));
            testing::refresh_capture(&reader, PROGRAM, "tests/programs/allocs/cases.jlir");
        };
        on_engine_thread(test).unwrap().join().unwrap();
    }

    #[test]
    fn every_line_is_listed_for_which_this_julia_gives_an_allocation() {
        let world = || {
            let calls: Vec<_> = testing::cases(PROGRAM).map(|case| case.0).collect();
            testing::live(&format!("{PROGRAM}{ORACLE}const MEASURED = Oracle.measured({calls:?})"))
        };
        with_world(world, |trees| {
            let (world, mut missed, mut exact, mut count) = (trees.world.clone(), Vec::new(), 0, 0);
            for ((call, _), lines) in testing::cases(PROGRAM).zip(testing::svec(&world, "MEASURED"))
            {
                let lines =
                    world.types.text(world.types.as_symbol(lines).unwrap()).split_whitespace();
                let real: BTreeSet<u32> = lines.map(|line| line.parse().unwrap()).collect();
                let sites = sites(trees, call);
                let listed = sites.iter().map(|site| site.place.line).collect();
                // Julia 1.10 gives a variable's box the line of whatever it compiled just before.
                let is_misplaced = |line: u32| {
                    let mut boxes = sites.iter().filter(|it| it.reason.contains("in a variable"));
                    world.release.version < [1, 11, 0]
                        && boxes.any(|it| it.place.line.abs_diff(line) == 1)
                };
                let unlisted = real.difference(&listed).filter(|&&line| !is_misplaced(line));
                missed.extend(unlisted.map(|line| format!("{call}: line {line}")));
                (exact, count) = (exact + usize::from(real == listed), count + 1);
            }
            println!("{exact} of {count} calls have exactly the lines that allocate");
            assert!(missed.is_empty(), "{}", missed.join("\n"));
            assert!(exact * 100 >= count * 85, "{exact} of {count}");
        });
    }

    #[test]
    fn any_number_of_objects_are_told_apart() {
        let world = || {
            let line = |n| {
                format!(
                    "r = Ref(Cint({n})); ccall(:frexp, Float64, (Float64, Ref{{Cint}}), x, r); x += r[]\n"
                )
            };
            let lent: String = (0..200).map(line).collect();
            testing::live(&format!("function many(x)\n{lent}Ref(x)\nend"))
        };
        with_world(world, |trees| {
            assert_eq!(
                Vec::from_iter(sites(trees, "many(1.0)").iter().map(|it| it.place.line)),
                [202]
            );
        });
    }
}
