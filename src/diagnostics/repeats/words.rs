//! What is said of a repeat: the call as it is written, why one result can serve, and what to do.

use rustc_hash::FxHashSet;

use super::expression::{assertion, implied_call};
use super::plan::{Change, Planner};
use super::repeat::{Outcome, Repeat, Run};
use super::search::{Cycle, Found, Search};
use super::site::Site;
use super::writes::scratch;
use crate::diagnostics::advice::is_word;
use crate::diagnostics::point::Point;
use crate::diagnostics::source::SourceLoc;
use crate::ir::{Op, Operand};
use crate::opt::repeats::{Obstacle, Purity, Trust};
use crate::source::{Node, Syntax, Written};
use crate::types::Ty;

/// The longest call that a sentence quotes whole.
const LONGEST_QUOTE: usize = 48;

pub fn describe(search: &Search) -> Vec<Repeat> {
    if search.found.is_empty() {
        return Vec::new();
    }
    let (frame, world) = (search.context.frame(), &search.context.calls.tree.analysis.world);
    let parsed = frame.method.is_users.then(|| world.facts.parsed_source(frame.instance.method));
    let syntax = parsed.flatten().map(Syntax::new);
    let names = syntax.iter().flat_map(Syntax::nodes).filter_map(Node::name);
    let mut writer = Writer {
        search,
        written: syntax.as_ref().and_then(|it| Written::find(&world.types, frame, it)),
        taken: names.map(str::to_owned).collect(),
    };
    let mut all: Vec<_> = search.found.iter().filter_map(|found| writer.repeat(found)).collect();
    all.sort_by_key(|it| (matches!(it.outcome, Outcome::Stays { .. }), it.runs[0].place.line));
    all
}

struct Writer<'w, 'a, 's> {
    search: &'w Search<'a>,
    written: Option<Written<'s>>,
    /// The names in the source, and those that advice has given.
    taken: FxHashSet<String>,
}

impl<'a, 's> Writer<'_, 'a, 's> {
    /// `None` for a call that a macro wrote.
    fn repeat(&mut self, found: &Found<'a>) -> Option<Repeat> {
        let Found { first, later, cycle, verdict, .. } = found;
        let closure = (self.written.as_ref().filter(|_| first.context != self.search.context))
            .and_then(|it| Written::find(first.types(), first.context.frame(), it.syntax));
        let own = if first.context == self.search.context { &self.written } else { &closure };
        let node = |it: &Point| own.as_ref()?.call(it.at, it.statement().line, &it.function_name());
        let (call, nodes) = (node(first), later.iter().map(node).collect::<Option<Vec<_>>>());
        let name = function_name(*first, call);
        let is_written = |point: &Point| {
            let is_named = |line: String| line.contains(&name) || implied_call(*point).is_some();
            node(point).is_some() || self.place(*point, None).source.is_none_or(is_named)
        };
        later.iter().chain([first]).all(is_written).then_some(())?;

        let quote = |node: Option<Node>| match node.map(Node::text) {
            Some(text) if !text.contains('\n') && text.chars().count() <= LONGEST_QUOTE => {
                text.to_owned()
            }
            _ => format!("{name}(…)"),
        };
        // A narrow window cuts a note short, so the words that make it one come first.
        let is_likely = found.is_likely();
        let lead = match verdict {
            Ok(purity) if purity.trust < Trust::Libraries => "",
            Err(_) if !is_likely => "must stay: ",
            _ => "not proved: ",
        };
        let run = |point: &Point<'a>, (message, brief): (String, String)| {
            let text = quote(node(point));
            Run {
                message: format!("{lead}`{text}` {message}"),
                brief: format!("{text} {brief}"),
                place: self.place(*point, node(point)),
                position: point.position(),
                loop_depth: match cycle {
                    Some(Cycle::Closure(runner)) => runner.loop_depth() + 1,
                    _ => point.loop_depth(),
                },
            }
        };
        let first_line = self.place(*first, call).line;
        let again = |point: &Point<'a>| {
            let place = match self.place(*point, node(point)).line == first_line {
                true => "on this line".to_owned(),
                false => format!("at line {first_line}"),
            };
            match verdict {
                Ok(_) => {
                    let unless = self.proviso(found, ", and is the same if");
                    run(
                        point,
                        (
                            format!("was already computed {place}{unless}"),
                            format!("was computed {place}"),
                        ),
                    )
                }
                Err(obstacle) => {
                    let why = self.obstacle(*first, obstacle);
                    run(
                        point,
                        (
                            format!("is also computed {place}, but {why}"),
                            format!("must be repeated: {why}"),
                        ),
                    )
                }
            }
        };
        let looped = cycle.iter().map(|cycle| run(first, self.in_cycle(found, cycle, is_likely)));
        let runs = looped.chain(later.iter().map(again)).collect();
        // A variable that holds the call's result should have the type that is asserted of it.
        let asserted = |point: Point<'a>, node: Node<'s>| {
            let around = *own.as_ref()?.outwards(node).get(1)?;
            let is_of_call = around.kind() == "::" && around.first()?.id == node.id;
            Some((assertion(point)?, around)).filter(|_| is_of_call)
        };
        let (value, whole) = call.and_then(|it| asserted(*first, it)).unzip();
        let widened = |(&point, node): (&Point<'a>, Node<'s>)| {
            let type_of = |it: Node<'s>| it.last().map(Node::text);
            let around = asserted(point, node).map(|it| it.1);
            around.filter(|&it| type_of(it) == whole.and_then(type_of)).unwrap_or(node)
        };
        let nodes = nodes.map(|all| later.iter().zip(all).map(widened).collect());
        let (closure, quoted) = (closure.map(|it| it.whole), quote(call));

        let outcome = match *verdict {
            Err(ref obstacle) => Outcome::Stays {
                obstacle: self.obstacle(*first, obstacle),
                advice: self.advice_if_known(found, is_likely),
                is_likely,
            },
            Ok(purity) => {
                let variable = self.new_name(&name, found, call);
                let plan = || {
                    let (search, written, name) = (self.search, self.written.as_ref()?, variable);
                    let (call, later) = (whole.or(call)?, nodes?);
                    let value = value.unwrap_or(*first);
                    let site = Site { search, found, purity, written, call, value, closure };
                    Planner { site, later, name }.plan()
                };
                let (change, rewrite) = plan().unzip();
                let (attribute, ground) = ground(&name, purity, cycle.is_some());
                let ground = self.assumption(found, &name).unwrap_or(ground);
                let is_doubtful = purity.trust == Trust::Libraries;
                let advice = advice(change, purity, cycle.as_ref());
                Outcome::Avoidable { attribute, ground, advice, is_doubtful, rewrite }
            }
        };
        Some(Repeat { is_invariant: cycle.is_some(), name, call: quoted, runs, outcome })
    }

    /// The rest of a sentence about the call, and the same in a few words.
    fn in_cycle(&self, found: &Found, cycle: &Cycle, is_likely: bool) -> (String, String) {
        let context = self.search.context;
        let often = match cycle {
            Cycle::Loop(span) => {
                let lines = span.clone().map(|at| context.at(at).statement().line);
                let line = context.place(lines.filter(|&line| line > 0).min().unwrap_or(0)).line;
                match found.verdict {
                    Ok(Purity { is_on_every_turn: true, .. }) => {
                        format!("on every turn of the loop at line {line}")
                    }
                    _ => format!("again and again in the loop at line {line}"),
                }
            }
            Cycle::Closure(runner) => match &*runner.function_name() {
                "collect" if implied_call(*runner).is_some() => {
                    "for every item of the comprehension".into()
                }
                "materialize" | "materialize!" => "for every element of the broadcast".into(),
                function => format!("for every item that `{function}` goes through"),
            },
        };
        match &found.verdict {
            Ok(_) => (
                format!("is computed {often} and never changes{}", self.proviso(found, ", if")),
                format!("never changes in its loop{}", self.proviso(found, ", if")),
            ),
            Err(obstacle) => {
                let why = self.obstacle(found.first, obstacle);
                match is_likely {
                    true => (
                        format!(
                            "is computed {often}, and its first result can serve if {}: {why}",
                            condition(found)
                        ),
                        format!("may never change in its loop, but {why}"),
                    ),
                    false => (
                        format!("is computed {often}, but {why}"),
                        format!("must stay in its loop: {why}"),
                    ),
                }
            }
        }
    }

    /// For a repeat that must stay.
    fn advice_if_known(&self, found: &Found, is_likely: bool) -> String {
        if is_likely || matches!(found.verdict, Err(Obstacle::Mutates)) {
            let condition = condition(found);
            return format!("If {condition}, keep its first result for the later turns.");
        }
        match self.search.repeats.is_unseen(found.first.at)
            && found.first.context == self.search.context
        {
            true => "It may change what it is given, or have other effects. Leave it, unless you \
                     know that it has none and that its result stays the same."
                .to_owned(),
            false if found.first.types().is_mutation_free(found.first.result().ty()) => {
                "If you know that its result stays the same, compute it once.".to_owned()
            }
            false => "If you know that its result stays the same, and that nothing writes to that \
                      or needs a copy of its own, compute it once."
                .to_owned(),
        }
    }

    /// The condition of a repeat that is not proved, after `lead`. It is empty for any other.
    fn proviso(&self, found: &Found, lead: &str) -> String {
        if !found.verdict.as_ref().is_ok_and(|it| it.trust > Trust::Nothing) {
            return String::new();
        }
        let (context, types) = (found.first.context, found.first.types());
        let mut names = Vec::new();
        for point in found.expression.statements.iter().map(|&at| context.at(at)) {
            let Op::Call(_) = point.statement().op else { continue };
            for (index, operand) in point.operands().iter().enumerate().skip(1) {
                let name = match point.written(index) {
                    _ if types.is_mutation_free(operand.ty()) => None,
                    _ if types.subtype(operand.ty(), Ty::TYPE) => None,
                    Some(Operand::Slot(slot)) => context.variable_name(slot),
                    Some(Operand::Global(_, name)) => Some(types.text(name)),
                    _ => None,
                };
                names.extend(name.map(|it| format!("`{it}`")).filter(|it| !names.contains(it)));
            }
        }
        let when = if found.cycle.is_some() { "in the loop" } else { "in between" };
        match &names[..] {
            [] => format!("{lead} what it reads does not change {when}"),
            [only] => format!("{lead} {only} does not change {when}"),
            _ => format!("{lead} {} do not change {when}", names.join(" and ")),
        }
    }

    /// What keeps a repeat from being proved, and why it is likely all the same.
    fn assumption(&self, found: &Found, name: &str) -> Option<String> {
        let Search { context, repeats, .. } = self.search;
        match found.verdict.as_ref().ok()?.trust {
            Trust::Nothing => None,
            Trust::Types => Some(format!(
                "`{name}` changes nothing, and only objects of other types than it reads are written \
                 to. Those are apart, unless `unsafe_wrap` or a pointer has laid one over the other"
            )),
            Trust::Libraries => {
                let mut between = match &found.cycle {
                    Some(Cycle::Loop(span)) => span.clone(),
                    _ => found.first.at..=found.later.last().map_or(0, |it| it.at),
                };
                let unseen = between.find(|&at| repeats.is_unseen(at)).map(|at| context.at(at));
                let culprit = unseen.map_or("a library".to_owned(), |it| {
                    format!("`{}` at line {}", it.function_name(), it.place().line)
                });
                Some(format!(
                    "`{name}` changes nothing. {culprit} is given nothing that it reads, but runs \
                     code that rlyeh cannot see into"
                ))
            }
        }
    }

    fn obstacle(&self, call @ Point { context, .. }: Point, obstacle: &Obstacle) -> String {
        let line = |at| context.at(at).place().line;
        let name = |slot| {
            context
                .variable_name(slot)
                .map_or("what this function captured".into(), |it| format!("`{it}`"))
        };
        match *obstacle {
            Obstacle::Alias { writer, written, read } => {
                let [one, other] = [written, read].map(|it| context.frame().arguments[it.index()]);
                let (written, read) = (name(written), name(read));
                let sharing = match context.types().overlaps(one.ty(), other.ty()) {
                    true => format!("{written} may be {read}"),
                    false => format!("{written} and {read} may share memory"),
                };
                format!("{sharing}, and line {} writes to it", line(writer))
            }
            Obstacle::Statement(at, ref deed) => {
                let point = context.at(at);
                let culprit = match &*point.function_name() {
                    _ if point.inferred().is_none_or(|it| it.call.is_none()) => "the code".into(),
                    "setindex!" | "setproperty!" | "materialize!" => "the assignment".into(),
                    function => format!("`{function}`"),
                };
                format!("{culprit} at line {} {deed}", line(at))
            }
            Obstacle::Itself(ref clause) => clause.clone(),
            Obstacle::Mutates => format!("it writes to `{}`", scratch(call).join("` and `")),
        }
    }

    /// A statement has the first line of its statement in the source, and a generator's has none.
    fn place(&self, point: Point, node: Option<Node>) -> SourceLoc {
        node.map_or_else(|| point.place(), |node| self.search.context.place(node.first_line()))
    }

    /// `mean_v` for `mean(v)`.
    fn new_name(&mut self, function: &str, found: &Found, call: Option<Node>) -> String {
        let arguments = call.and_then(Node::called).map(|it| it.1).unwrap_or_default();
        let variables = found
            .expression
            .variables
            .iter()
            .filter_map(|&(slot, at, _)| Some((at, found.first.context.variable_name(slot)?)));
        let variable = variables.min().map(|it| it.1);
        let subject = variable
            .into_iter()
            .chain(arguments.into_iter().filter_map(Node::name))
            .find(|it| is_word(it));
        let stem = match (function, subject) {
            ("*", _) => "product".to_owned(),
            ("\\", _) => "solution".to_owned(),
            ("^", _) => "power".to_owned(),
            ("getindex", _) => {
                // `params_dt` for `params["dt"]`.
                let parts = call.into_iter().flat_map(Node::children);
                let parts: Vec<_> = parts.map(|it| it.text().trim_matches(['"', ':'])).collect();
                let is_plain = parts.len() == 2 && parts.iter().all(|it| is_word(it));
                if is_plain { parts.join("_") } else { "entry".to_owned() }
            }
            (_, Some(subject)) if is_word(function) => format!("{function}_{subject}"),
            _ if is_word(function) && call.is_some_and(|it| it.called().is_some()) => {
                format!("the_{function}")
            }
            _ => "value".to_owned(),
        };
        let numbered = (2..).map(|number| format!("{stem}{number}"));
        let mut candidates = [stem.clone()].into_iter().chain(numbered);
        candidates.find(|it| self.taken.insert(it.clone())).expect("the numbers have no end")
    }
}

/// What must hold for the first result of a call that stays in its loop to serve for all.
fn condition(found: &Found) -> String {
    match found.verdict {
        Err(Obstacle::Mutates) => format!(
            "`{}` is only scratch space and the loop changes nothing else that the call reads",
            scratch(found.first).join("` with `")
        ),
        _ => "the loop changes nothing that it reads".to_owned(),
    }
}

/// As the source has it. That is not `materialize` for a broadcast, nor `literal_pow` for a power.
fn function_name(point: Point, call: Option<Node>) -> String {
    let written = call.and_then(Node::called).map(|(function, _)| function);
    let last = written.and_then(|it| if it.kind() == "." { it.last() } else { Some(it) });
    match last.filter(|it| it.is_leaf() || it.kind() == "quote") {
        Some(name) if !name.text().is_empty() => name.text().to_owned(),
        _ => point.function_name(),
    }
}

fn ground(name: &str, purity: Purity, is_in_loop: bool) -> (&'static str, String) {
    let between = if is_in_loop { "in the loop" } else { "in between" };
    let unchanged = format!("nothing {between} changes what it reads");
    match purity {
        Purity { is_fresh: true, reads_memory: true, .. } => {
            ("fresh", format!("`{name}` returns a fresh object that is only read, and {unchanged}"))
        }
        Purity { is_fresh: true, .. } => {
            ("fresh", format!("`{name}` returns a fresh object that is only read"))
        }
        Purity { reads_memory: true, .. } => {
            ("readonly", format!("`{name}` is readonly, and {unchanged}"))
        }
        _ => {
            ("readnone", format!("`{name}` is readnone: its result depends only on its arguments"))
        }
    }
}

/// With no change, the lines could not be written out.
fn advice(change: Option<Change>, purity: Purity, cycle: Option<&Cycle>) -> String {
    const HOIST: &str = "Compute it once, before the loop.";
    const RISK: &str = "It then runs even if the loop would not have reached it, so first make sure that it cannot throw there.";
    match (change, cycle) {
        (Some(Change::Reuse(variable)), _) => format!("Use `{variable}`, which holds its result."),
        (Some(Change::Keep), _) | (None, None) => "Keep the first result in a variable, and use that.".into(),
        (Some(Change::Hoist), _) => HOIST.into(),
        (Some(Change::HoistUnless(test) | Change::HoistWithin(test)), _) => {
            format!("{HOIST} In case it throws, `{test}` keeps it from running when the loop would not.")
        }
        (Some(Change::KeepFromFirstUse), _) => {
            "Keep its first result for the later turns. It then runs only if it did before, with the same variables.".into()
        }
        (None, Some(_)) if purity.is_total => format!("{HOIST} Take along the lines that it needs."),
        (None, Some(_)) => format!("{HOIST} Take along the lines that it needs. {RISK}"),
        (Some(Change::HoistAtRisk), _) => format!("{HOIST} {RISK}"),
    }
}
