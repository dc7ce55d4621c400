use super::Operand::{Edge, Jump, Next, Value};
use super::Target::{Block, Statement as At};
use super::*;

fn call(name: &str, arguments: &[Operand]) -> Expr {
    let function = Operand::Global { module: None, name: name.to_owned() };
    Expr::new(Head::Call, [&[function], arguments].concat())
}

fn goto(block: usize) -> Expr {
    Expr::new(Head::Goto, vec![Jump(Block(block))])
}

fn ret(number: usize) -> Expr {
    Expr::new(Head::Return, vec![Value(number)])
}

/// Each row is an id, a block and an expression.
fn listing(rows: &[(usize, usize, Expr)]) -> Vec<Statement> {
    let statement =
        |((id, block, expr), number)| Statement { id, number, block, expr, ..Statement::default() };
    rows.iter().cloned().zip(1..).map(statement).collect()
}

fn unified(
    before: &[(usize, usize, Expr)],
    after: &[(usize, usize, Expr)],
    fates: &[(usize, Fate)],
) -> Vec<String> {
    let line = |Statement { edit, block, number, expr, .. }| {
        let sign = match edit {
            Edit::Same => ' ',
            Edit::Dropped | Edit::Old => '-',
            Edit::Added | Edit::New => '+',
        };
        format!("{sign}#{block} %{number} {expr}")
    };
    let rulings = fates.iter().map(|&(id, fate)| Ruling { id, fate, reason: Reason::default() });
    let diff = Diff::new(listing(before), listing(after), rulings.collect());
    diff.unified().into_iter().map(line).collect()
}

#[test]
fn renumbering_values_and_blocks_is_no_change() {
    let before = [(1, 1, goto(3)), (2, 2, call("g", &[])), (3, 3, call("f", &[])), (4, 3, ret(3))];
    let after = [(1, 1, goto(2)), (3, 2, call("f", &[])), (4, 2, ret(2))];
    assert_eq!(
        unified(&before, &after, &[]),
        [" #1 %1 goto #3", "-#2 %2 g()", " #3 %3 f()", " #3 %4 return %3"]
    );
}

#[test]
fn the_same_text_for_another_value_is_a_change_unless_it_is_a_repeat() {
    let before = [(1, 1, call("f", &[])), (2, 1, call("f", &[])), (3, 1, ret(1))];
    let after = [(2, 1, call("f", &[])), (3, 1, ret(1))];
    assert_eq!(unified(&before, &after, &[])[2..], ["-#1 %3 return %1", "+#1 %3 return %2"]);
    assert_eq!(unified(&before, &after, &[(1, Fate::Removed(2))])[2..], [" #1 %3 return %1"]);
}

#[test]
fn a_block_whose_statements_are_all_replaced_keeps_its_number() {
    let before = [(1, 1, goto(2)), (2, 2, call("f", &[]))];
    let after = [(1, 1, goto(2)), (3, 2, call("g", &[]))];
    assert_eq!(unified(&before, &after, &[]), [" #1 %1 goto #2", "-#2 %2 f()", "+#2 %3 g()"]);
}

#[test]
fn what_moved_is_marked_and_not_what_it_passed() {
    let [a, b, c] = [(1, "a"), (2, "b"), (3, "c")].map(|(id, name)| (id, 1, call(name, &[])));
    let before = [a.clone(), b.clone(), c.clone()];
    assert_eq!(
        unified(&before, &[b, c, a], &[(2, Fate::Moved), (3, Fate::Moved)]),
        ["+#1 %2 b()", "+#1 %3 c()", " #1 %1 a()", "-#1 %2 b()", "-#1 %3 c()"]
    );
}

#[test]
fn only_values_and_targets_are_renumbered() {
    let renumbered = |expr: Expr| expr.renumbered(|it| it + 10, |it| it + 20).to_string();
    let phi =
        Expr::phi([Block(1), Block(3)].into_iter(), [Value(2), Operand::Undefined].into_iter());
    assert_eq!(renumbered(phi), "φ (#21 => %12, #23 => #undef)");
    let enter = Expr::new(Head::Enter, vec![Jump(Block(2)), Next(Block(4))]);
    assert_eq!(renumbered(enter), "enter catch #22; goto #24");
    let text = Operand::Constant(r#""%1 goto #1""#.to_owned());
    assert_eq!(renumbered(call("#1#2", &[text, Value(1)])), r#"(#1#2)("%1 goto #1", %11)"#);
}

#[test]
fn literals_globals_and_jumps_are_no_uses() {
    let name = || "x".to_owned();
    let assigning = |expr| Expr { assigns: Some(name()), ..expr };
    let others = [Operand::Constant(name()), Operand::Symbol(name()), Value(10)];
    let statements = listing(&[
        (1, 1, assigning(call("f", &[]))),
        (2, 1, call("x", &others)),
        (3, 1, Expr::new(Head::GotoIfNot, vec![Jump(At(1)), Value(2)])),
        (4, 2, assigning(call("h", &[Operand::Variable(name()), Value(1)]))),
    ]);
    let links = Links::of(&statements);
    let uses = |at: usize| -> Vec<Vec<usize>> {
        links.names(&statements[at]).into_iter().map(|name| links.uses(name).collect()).collect()
    };
    assert_eq!(uses(0), [[3], [3]]);
    assert_eq!(uses(1), [[2]]);
    assert!(links.definitions(Name::Variable(0)).eq([0, 3]));
}

#[test]
fn jumps_lead_to_blocks_and_statements_that_are_listed() {
    let links = Links::of(&listing(&[
        (1, 1, Expr::new(Head::GotoIfNot, vec![Jump(Block(3)), Value(9), Next(Block(2))])),
        (2, 2, Expr::new(Head::Enter, vec![Jump(At(4))])),
        (3, 3, Expr::new(Head::Phi, vec![Edge(Block(1)), Value(1)])),
        (4, 3, goto(2)),
        (5, 3, goto(77)),
    ]));
    let targets: Vec<Vec<_>> = (0..5).map(|at| links.targets(at).collect()).collect();
    assert_eq!(targets, [vec![2, 1], vec![3], vec![], vec![1], vec![]]);
    assert!(links.sources(1).eq([0, 3]));
}
