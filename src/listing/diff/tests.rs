use super::{Diff, Edit, rename};
use crate::listing::Statement;
use crate::opt::{Motion, Pass, Removed, Step, Tally};

fn step(tally: Tally) -> Step {
    Step::new(Pass::Dce, Vec::new(), Vec::new(), tally)
}

/// Each row is an id, a block and a text.
fn unified(
    step: Step,
    before: &[(usize, usize, &str)],
    after: &[(usize, usize, &str)],
) -> Vec<String> {
    let listing =
        |rows: &[(usize, usize, &str)]| {
            let statement = |(&(id, block, text), number): (&(usize, usize, &str), usize)| {
                Statement { id, number, block, text: text.to_owned(), ..Statement::default() }
            };
            rows.iter().zip(1..).map(statement).collect()
        };
    let line = |Statement { edit, block, number, text, .. }| {
        let sign = match edit {
            Edit::Same => ' ',
            Edit::Dropped | Edit::Old => '-',
            Edit::Added | Edit::New => '+',
        };
        format!("{sign}#{block} %{number} {text}")
    };
    Diff::new(&step, listing(before), listing(after)).unified().into_iter().map(line).collect()
}

#[test]
fn renumbering_values_and_blocks_is_no_change() {
    let before = [(1, 1, "goto #3"), (2, 2, "g()"), (3, 3, "f()"), (4, 3, "return %3")];
    let after = [(1, 1, "goto #2"), (3, 2, "f()"), (4, 2, "return %2")];
    assert_eq!(
        unified(step(Tally::default()), &before, &after),
        [" #1 %1 goto #3", "-#2 %2 g()", " #3 %3 f()", " #3 %4 return %3"]
    );
}

#[test]
fn the_same_text_for_another_value_is_a_change_unless_it_is_a_twin() {
    let before = [(1, 1, "f()"), (2, 1, "f()"), (3, 1, "return %1")];
    let after = [(2, 1, "f()"), (3, 1, "return %1")];
    assert_eq!(
        unified(step(Tally::default()), &before, &after)[2..],
        ["-#1 %3 return %1", "+#1 %3 return %2"]
    );
    let removed = vec![Removed { id: 1, same_as: 2, reason: String::new() }];
    assert_eq!(
        unified(step(Tally { removed, ..Tally::default() }), &before, &after)[2..],
        [" #1 %3 return %1"]
    );
}

#[test]
fn a_block_whose_statements_are_all_replaced_keeps_its_number() {
    let before = [(1, 1, "goto #2"), (2, 2, "f()")];
    let after = [(1, 1, "goto #2"), (3, 2, "g()")];
    assert_eq!(
        unified(step(Tally::default()), &before, &after),
        [" #1 %1 goto #2", "-#2 %2 f()", "+#2 %3 g()"]
    );
}

#[test]
fn what_moved_is_marked_and_not_what_it_passed() {
    let before = [(1, 1, "a()"), (2, 1, "b()"), (3, 1, "c()")];
    let after = [(2, 1, "b()"), (3, 1, "c()"), (1, 1, "a()")];
    let moved = [2, 3].map(|id| Motion { id, reason: String::new() }).to_vec();
    assert_eq!(
        unified(step(Tally { moved, ..Tally::default() }), &before, &after),
        ["+#1 %2 b()", "+#1 %3 c()", " #1 %1 a()", "-#1 %2 b()", "-#1 %3 c()"]
    );
}

#[test]
fn literals_and_the_names_of_closures_keep_their_numbers() {
    let renamed = |text| rename(text, |value| value + 10, |block| block + 20);
    assert_eq!(renamed("φ (#1 => %2, #3 => #undef)"), "φ (#21 => %12, #23 => #undef)");
    assert_eq!(renamed("enter catch #2; goto #4"), "enter catch #22; goto #24");
    assert_eq!(renamed("%new(#1#2, %1)"), "%new(#1#2, %11)");
    assert_eq!(renamed(r#"f("\"%1 goto #1\\", %1)"#), r#"f("\"%1 goto #1\\", %11)"#);
    assert_eq!(renamed(r#"f('"', %1, '%', "'", %2)"#), r#"f('"', %11, '%', "'", %12)"#);
}
