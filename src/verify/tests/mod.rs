mod generator;
mod primitives;

use super::*;
use crate::explore::on_engine_thread;
use crate::opt::{PASSES, Sides};
use crate::testing::{cases, live_reader};
use crate::world::{CommandInput, World};
use generator::{PRELUDE, program};

const CASES: &str = include_str!("../../../tests/programs/verify/cases.jl");
const AWKWARD: &str = include_str!("../../../tests/programs/verify/awkward.jl");
const PURITY: &str = include_str!("../../../tests/programs/opt/purity.jl");
const PROGRAMS_PER_JULIA: usize = 500;

fn with_program(program: String, work: impl FnOnce(Live, &mut TreeCache) + Send + 'static) {
    let test = move || {
        let reader = live_reader(&program);
        let world = Rc::new(World::new(reader.clone()));
        let mut trees = TreeCache::new(world.clone(), Default::default());
        work(Live::of(&reader, &world.types).unwrap(), &mut trees);
    };
    on_engine_thread(test).unwrap().join().unwrap();
}

fn layers() -> Layers {
    std::env::var("RLYEH_LAYERS").as_deref().unwrap_or("julia").parse().unwrap()
}

fn tampered(
    julia: Live,
    trees: &mut TreeCache,
    call: &str,
    tamper: impl FnOnce(&mut Runnable),
) -> Verification {
    let mut code = runnable(&hold(julia, trees, call, layers()).unwrap().unwrap());
    tamper(&mut code);
    julia.verify(&code).unwrap()
}

/// What CSE would do if it took the first two direct calls for the same.
fn merge_wrongly(code: &mut Runnable) {
    let mut invokes = (0..code.commands.len()).filter(|&at| code.commands[at].action == "invoke");
    let (first, second) = (invokes.next().unwrap(), invokes.next().unwrap());
    code.commands[second].action = "pi";
    code.commands[second].inputs = vec![CommandInput::Command(first)];
}

#[test]
fn right_code_is_the_same_and_a_wrong_merge_is_caught() {
    with_program(CASES.to_owned(), |julia, trees| {
        for (call, notes) in cases(CASES) {
            for (name, words) in notes {
                let verification = match name {
                    "merge" => tampered(julia, trees, call, merge_wrongly),
                    _ => verify(Some(julia), trees, call, layers()).unwrap().unwrap(),
                };
                let is_expected = match (name, &verification) {
                    ("same", Verification::Same(notes)) if words == "-" => notes.is_empty(),
                    ("same", Verification::Same(notes)) => {
                        words == "*" || notes.concat().contains(words)
                    }
                    ("merge", Verification::Differs(text))
                    | ("skipped", Verification::NotRun(text)) => text.contains(words),
                    _ => false,
                };
                assert!(is_expected, "{call}: expected {name}: {words}, found {verification:?}");
            }
        }

        // Before 1.11 the vector keeps no hold on the bytes, and can be filled again.
        match verify(Some(julia), trees, "String(UInt8[0x61, 0x62])", layers()).unwrap().unwrap() {
            Verification::NotRun(reason) => assert!(reason.contains("only once"), "{reason}"),
            verification => assert_eq!(verification, Verification::Same(Vec::new())),
        }

        let mistyped = tampered(julia, trees, "look(Cell(1))", |code| {
            code.commands[0].yields = crate::types::Ty::BOOL;
        });
        let fault = "%1 of the optimized code gave 1, which is not of its inferred type, Bool";
        assert_eq!(mistyped, Verification::Differs(fault.to_owned()));

        let thrown = tampered(julia, trees, "look(Cell(1))", |code| {
            code.commands[0].inputs.pop();
        });
        let text =
            "the original returns 1, and the optimized code throws `ArgumentError: getfield:";
        assert!(
            matches!(&thrown, Verification::Differs(found) if found.starts_with(text)),
            "{thrown:?}"
        );
    });
}

#[test]
fn awkward_programs_do_the_same_when_optimized() {
    check_same(AWKWARD);
}

#[test]
fn programs_that_test_purity_do_the_same_when_optimized() {
    check_same(PURITY);
}

fn check_same(program: &'static str) {
    with_program(program.to_owned(), |julia, trees| {
        let mut faults = Vec::new();
        for (call, _) in cases(program).filter(|case| !case.0.contains("(::")) {
            match verify(Some(julia), trees, call, layers()).unwrap().unwrap() {
                Verification::Same(notes) if !notes.concat().contains("both throw") => {}
                verification => faults.push(format!("{call}: {verification:?}")),
            }
        }
        assert!(faults.is_empty(), "{}", faults.join("\n"));
    });
}

/// `RLYEH_PROGRAMS` sets how many, and `RLYEH_SEED` the first.
#[test]
fn generated_programs_do_the_same_when_optimized() {
    let setting = |name, usual| std::env::var(name).map_or(usual, |text| text.parse().unwrap());
    let (first, count): (u64, u64) = (setting("RLYEH_SEED", 0), setting("RLYEH_PROGRAMS", 60));
    let (tally, counts) = std::sync::mpsc::channel();
    for seeds in Vec::from_iter(first..first + count).chunks(PROGRAMS_PER_JULIA) {
        let programs: Vec<_> = seeds.iter().map(|&seed| program(seed)).collect();
        let source = programs.iter().fold(PRELUDE.to_owned(), |all, one| all + &one.definition);
        let tally = tally.clone();
        with_program(source, move |julia, trees| {
            for program in programs {
                let (call, definition) = (&program.call, &program.definition);
                let verification = verify(Some(julia), trees, call, layers()).unwrap();
                let is_plain = |note: &String| note.starts_with("both throw");
                let is_same = matches!(&verification, Ok(Verification::Same(notes)) if notes.iter().all(is_plain));
                if !is_same {
                    println!("{definition}{call}: {verification:?}\n");
                }
                let tree = hold(julia, trees, call, layers()).unwrap().unwrap();
                let pass = |name| PASSES.iter().find(|pass| pass.name == name).unwrap();
                let [(merges, merged), (hoists, hoisted)] =
                    ["cse", "licm"].map(|name| changes(&tree.sides(tree.root, pass(name))));
                tally.send([is_same, merges || hoists, merges, merged, hoists, hoisted]).unwrap();
            }
        });
    }
    let counts: Vec<_> = counts.try_iter().collect();
    let [same, changed, merges, merged_calls, hoists, hoisted_calls] =
        std::array::from_fn(|kind| counts.iter().filter(|found| found[kind]).count());
    println!(
        "of {count} programs, {same} are the same, and {changed} had something merged or hoisted: \
         {merges} merged ({merged_calls} a call), {hoists} hoisted ({hoisted_calls} a call)"
    );
    assert_eq!(same as u64, count, "the programs that differ are printed above");
    assert!(count < 60 || merged_calls.min(hoisted_calls) > 0, "the programs tempt no pass");
}

/// Whether a pass did its work on any statement, and on any that calls a method.
fn changes(Sides { before, rulings, .. }: &Sides) -> (bool, bool) {
    let mut done = rulings.iter().filter(|ruling| !ruling.fate.is_refusal());
    (done.clone().count() > 0, done.any(|ruling| !before[ruling.id - 1].callees.is_empty()))
}
