//! Picks a change that keeps every result, and that runs a call nowhere it could newly throw.
//!
//! A call goes before its loop if it cannot throw, or if the loop surely runs it. If each turn runs
//! it, a test for an empty collection keeps that true. Anywhere else its result is kept from its
//! first use on, which moves nothing. Only a run that throws anyway can tell, by throwing sooner.

use std::ops::RangeInclusive;

use super::editing::Editor;
use super::search::Cycle;
use super::site::Site;
use crate::diagnostics::point::Point;
use crate::ir::Slot;
use crate::source::{Node, Rewrite, iterations};
use crate::types::Ty;

/// Base's functions that call their first argument just for the items of their second.
const MAPPERS: [&str; 12] = [
    "map",
    "filter",
    "foreach",
    "sum",
    "prod",
    "maximum",
    "minimum",
    "count",
    "any",
    "all",
    "findall",
    "findfirst",
];

/// How one result comes to serve for all.
pub enum Change {
    /// A variable has it already.
    Reuse(String),
    /// The first call's result goes into a variable.
    Keep,
    Hoist,
    /// Behind this test for a loop of no turns.
    HoistUnless(String),
    /// Into an `if` around the loop, as no plain value can stand in for its result.
    HoistWithin(String),
    /// Though it may throw, and the loop may never have run it.
    HoistAtRisk,
    /// It stays, and runs only while its variable is `nothing`.
    KeepFromFirstUse,
}

pub struct Planner<'p, 'a, 's> {
    pub site: Site<'p, 'a, 's>,
    /// The calls that repeat the site's.
    pub later: Vec<Node<'s>>,
    /// One that the source does not use.
    pub name: String,
}

impl<'a, 's> Planner<'_, 'a, 's> {
    pub fn plan(mut self) -> Option<(Change, Rewrite)> {
        let mut editor = Editor::new(self.site.written);
        self.later.retain(|&it| editor.is_plain(it));
        let has_gain = self.site.found.cycle.is_some() || !self.later.is_empty();
        (has_gain && editor.is_plain(self.site.call)).then_some(())?;
        let change = match &self.site.found.cycle {
            None => self.merge(&mut editor),
            Some(Cycle::Loop(span)) => self.leave_loop(&mut editor, span),
            Some(Cycle::Closure(runner)) => self.leave_closure(&mut editor, *runner),
        };
        Some((change?, editor.finish()?))
    }

    fn merge(&self, editor: &mut Editor<'_, 's>) -> Option<Change> {
        let (name, call) = (&self.name, self.site.call);
        let statement =
            editor.statement(call).filter(|&it| self.site.is_quiet(it, self.site.first_at()));
        let statement = statement.filter(|_| self.site.found.expression.is_straight);
        let scope = editor.scope_apart(statement.unwrap_or(call), &self.later);
        if let Some((_, variable)) = self.site.own_variable(editor).filter(|_| scope.is_none()) {
            self.later.iter().for_each(|&it| substitute(editor, it, variable));
            return Some(Change::Reuse(variable.to_owned()));
        }
        if let Some(scope) = scope {
            editor.put_before(editor.statement(scope)?, &format!("local {name}"));
        }
        match statement {
            Some(statement) => {
                editor.put_before(statement, &format!("{name} = {}", call.text()));
                substitute(editor, call, name);
            }
            None => substitute(editor, call, &format!("({name} = {})", call.text())),
        }
        self.later.iter().for_each(|&it| substitute(editor, it, name));
        Some(Change::Keep)
    }

    fn leave_loop(
        &self,
        editor: &mut Editor<'_, 's>,
        span: &RangeInclusive<usize>,
    ) -> Option<Change> {
        let (cycle, index) = self.site.written_loop(span)?;
        let (statement, head) = (editor.statement(cycle)?, *span.start());
        let outer: Vec<_> = iterations(cycle.first()?).into_iter().take(index).collect();
        let is_movable = self.site.found.expression.is_straight
            && !span
                .clone()
                .any(|at| self.site.assigns_operand(at) && !self.site.renews(at, &outer))
            && match index {
                0 => self.site.is_quiet(statement, head),
                _ => !self
                    .site
                    .leading(statement, head)
                    .any(|at| self.site.search.repeats.has_effects(at)),
            };
        let start = self.site.first_iterate(head).filter(|_| cycle.kind() == "for");
        let surely_starts = cycle.kind() == "while"
            || start.is_some_and(|it| !it.types().overlaps(it.result().ty(), Ty::NOTHING));
        let is_on_every_turn = self.site.purity.is_on_every_turn;
        let guard = || {
            let collection = iterations(cycle.first()?).get(index)?.last()?;
            self.site.is_trivial(start?).then_some(())?;
            let within = || {
                let test = format!("!isempty({})", collection.text());
                (Change::HoistWithin(test), self.site.call.text().to_owned())
            };
            let can_wrap = index == 0 && editor.can_indent(statement);
            self.unless_empty(&[collection]).or_else(|| can_wrap.then(within))
        };
        let (change, value) = match () {
            _ if !is_movable => (Change::KeepFromFirstUse, "nothing".to_owned()),
            _ if self.site.is_total() || is_on_every_turn && surely_starts => {
                (Change::Hoist, self.site.call.text().to_owned())
            }
            _ if let Some(guarded) = guard().filter(|_| is_on_every_turn) => guarded,
            // Threads would share the variable, and race to assign it.
            _ if editor.macros(cycle).any(|it| it == "threads") => return None,
            _ => (Change::KeepFromFirstUse, "nothing".to_owned()),
        };
        let mut name = self.name.as_str();
        if matches!(change, Change::KeepFromFirstUse) {
            self.keep_from_first_use(editor);
        } else {
            match self.site.own_variable(editor) {
                Some((line, variable))
                    if self.site.belongs_to(cycle, variable) && editor.draft.remove_lines(line) =>
                {
                    name = variable;
                }
                _ => substitute(editor, self.site.call, name),
            }
        }
        self.later.iter().for_each(|&it| substitute(editor, it, name));
        let binding = format!("{name} = {value}");
        match (index, &change) {
            (_, Change::HoistWithin(test)) => editor.guard(statement, test, &binding),
            (0, _) => editor.put_before(statement, &binding),
            _ => editor.split(cycle, index, &binding)?,
        }
        Some(change)
    }

    fn keep_from_first_use(&self, editor: &mut Editor<'_, 's>) {
        let (name, text) = (&self.name, self.site.call.text());
        let statement = editor
            .statement(self.site.call)
            .filter(|&it| self.site.is_quiet(it, self.site.first_at()));
        match statement.filter(|_| self.site.found.expression.is_straight) {
            Some(statement) => {
                editor.put_before(statement, &format!("{name} === nothing && ({name} = {text})"));
                substitute(editor, self.site.call, name);
            }
            None => {
                let kept = format!("({name} === nothing ? ({name} = {text}) : {name})");
                substitute(editor, self.site.call, &kept);
            }
        }
    }

    fn leave_closure(&self, editor: &mut Editor<'_, 's>, runner: Point<'a>) -> Option<Change> {
        let (closure, expression) = (self.site.closure?, &self.site.found.expression);
        let is_captured = |&(slot, ..): &(Slot, _, _)| slot.index() == 0;
        (expression.is_straight && expression.variables.iter().all(is_captured)).then_some(())?;
        // A filter is a part of its generator.
        let path = self.site.written.outwards(closure);
        let outer = *path.iter().find(|it| it.kind() != "filter")?;
        let guard = || {
            let has_filter = outer.children().skip(1).any(|it| it.kind() == "filter");
            let collections = match outer.kind() {
                "generator" if closure.kind() == "generator" && has_filter => return None,
                "generator" if outer.children().len() > 2 => return None,
                "generator" => iterations(outer).into_iter().filter_map(Node::last).collect(),
                _ => {
                    let (_, mut arguments) = path.get(1)?.called()?;
                    arguments.retain(|it| it.id != closure.id);
                    let is_mapper = MAPPERS.contains(&&*runner.function_name())
                        && !runner.context.owns_type(runner.function()?)
                        && runner.operands().len() == 3;
                    (is_mapper && arguments.len() == 1).then_some(arguments)?
                }
            };
            self.site.is_trivial(runner).then(|| self.unless_empty(&collections))?
        };
        let text = self.site.call.text().to_owned();
        let (change, value) = match guard().filter(|_| self.site.purity.is_on_every_turn) {
            _ if self.site.is_total() => (Change::Hoist, text),
            Some(guarded) => guarded,
            None => (Change::HoistAtRisk, text),
        };
        let binding = format!("{} = {value}", self.name);
        match editor.statement(outer).filter(|&it| self.site.is_quiet(it, runner.at)) {
            Some(statement) => editor.put_before(statement, &binding),
            None => {
                let around = self.site.written.call(
                    runner.at,
                    runner.statement().line,
                    &runner.function_name(),
                )?;
                self.site.has_quiet_operands(runner).then_some(())?;
                editor.draft.insert(around.bytes().start, format!("(let {binding}; "));
                editor.draft.insert(around.bytes().end, " end)");
            }
        }
        substitute(editor, self.site.call, &self.name);
        Some(change)
    }

    /// The call, behind a test that gives a value of its type in its place. Nothing reads that.
    fn unless_empty(&self, collections: &[Node]) -> Option<(Change, String)> {
        let value = self.site.value;
        let stand_in = match &*value.types().plainly(|| value.types().show(value.result().ty())) {
            "Float64" => "0.0",
            "Float32" => "0.0f0",
            "ComplexF64" => "0.0im",
            "Int64" => "0",
            "Bool" => "false",
            "String" => "\"\"",
            _ if self.site.closure.is_none() => return None,
            "Vector{Float64}" => "Float64[]",
            "Vector{Int64}" => "Int[]",
            "Matrix{Float64}" => "zeros(0, 0)",
            _ => return None,
        };
        let tests: Vec<_> =
            collections.iter().map(|it| format!("isempty({})", it.text())).collect();
        let test = tests.join(" || ");
        let value = format!("{test} ? {stand_in} : {}", self.site.call.text());
        Some((Change::HoistUnless(test), value))
    }
}

/// `2norm(v)` has no operator to keep a name apart from its number.
fn substitute(editor: &mut Editor, call: Node, text: &str) {
    let is_joined = |it: char| it.is_alphanumeric() || it == '_' || it == '(';
    let is_glued = call.preceding().ends_with(char::is_alphanumeric)
        || call.following().starts_with(is_joined);
    let is_bare = !is_glued || text.starts_with('(');
    editor.draft.replace(call.bytes(), if is_bare { text.to_owned() } else { format!("({text})") });
}
