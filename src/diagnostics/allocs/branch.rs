//! A string that is built on every turn, and used only in a branch.

use super::safety::sole_use;
use super::spelling::Source;
use crate::diagnostics::point::Point;
use crate::diagnostics::repeats::Expression;
use crate::diagnostics::uses;
use crate::source::Node;
use crate::types::Ty;

/// They run code that is not seen, but only to make their text.
const BUILDERS: [&str; 6] = ["*", "string", "repr", "join", "lpad", "rpad"];

/// For a statement that makes the string, or a part of it.
pub fn for_string(part: Point) -> Option<String> {
    let wholes = std::iter::successors(Some(part), |&it| Some(sole_use(it)?.0));
    let made = wholes.take_while(|it| it.result().ty() == Ty::STRING).last()?;
    let (context, slot) = (made.context, uses::variable(made)?);
    let (name, source) = (context.variable_name(slot)?, Source::of(context)?);
    let is_local = slot.index() >= context.frame().code.body.argument_count;
    (is_local && made.loop_depth() > 0).then_some(())?;
    let (test, branch) = only_branch(source.body(), name)?;

    let (tree, expression) = (context.calls.tree, Expression::of(made));
    let repeats = tree.optimizations.repeats(&tree.analysis, context.frame_id());
    let is_quiet = |&at: &usize| {
        let function = context.at(at).library_function();
        !repeats.has_effects(at) || function.is_some_and(|it| BUILDERS.contains(&&*it))
    };
    (expression.is_straight && expression.statements.iter().all(is_quiet)).then_some(())?;
    let first_use = uses::of_value(made)?.iter().map(|it| it.0.at).min()?;
    let between = || made.at + 1..first_use;
    let assigns_part =
        |at| context.at(at).statement().assigns.is_some_and(|it| expression.reads(it));
    (!between().any(assigns_part)).then_some(())?;
    let mut operands = expression.statements.iter().flat_map(|&at| context.at(at).operands());
    let is_fixed =
        operands.all(|it| it.ty() == Ty::STRING || made.types().is_mutation_free(it.ty()));
    let is_before =
        |&at: &usize| context.at(at).statement().line <= test.last_line().max(branch.first_line());
    let is_sure = is_fixed || !between().filter(is_before).any(|at| repeats.has_effects(at));

    let line = test.first_line();
    let change = match branch.kind() {
        "block" => "move this assignment to the start of the branch that uses it",
        _ => {
            "write that test as an `if`, and move this assignment to the start of the branch that uses it"
        }
    };
    let condition = if is_sure { "so" } else { "so if its parts do not change before then," };
    Some(format!("`{name}` is used only behind the test at line {line}, {condition} {change}."))
}

/// The test and the branch that hold every mention of a variable but its one assignment, where that
/// test follows the assignment in the same block.
fn only_branch<'s>(body: Node<'s>, name: &str) -> Option<(Node<'s>, Node<'s>)> {
    let is_it = |it: &Node| it.name() == Some(name);
    let assigns = |it: &Node| it.is_assignment() && it.first().is_some_and(|it| is_it(&it));
    let &[assignment] = &Vec::from_iter(body.parts().filter(assigns))[..] else { return None };
    let target = assignment.first()?;
    let mentions: Vec<_> = body.parts().filter(|it| is_it(it) && it.id != target.id).collect();
    let holds_all = |node: &Node| !mentions.is_empty() && mentions.iter().all(|&it| node.holds(it));
    let is_around = |it: &Node| it.children().any(|it| it.id == assignment.id);
    let block = body.parts().find(is_around).filter(|it| it.kind() == "block")?;
    let mut choice = block.children().skip_while(|it| it.id != assignment.id).find(holds_all)?;
    matches!(choice.kind(), "if" | "&&" | "||").then_some(())?;
    loop {
        match choice.children().skip(1).find(holds_all)? {
            next if next.kind() == "elseif" => choice = next,
            branch => return Some((choice.first()?, branch)),
        }
    }
}
