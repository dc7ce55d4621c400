//! Matches the expressions of a frame's source to its lowered statements, to give them types.
//!
//! Lowered code keeps only a line for each statement, so the two are matched by structure. An
//! expression's candidates are the statements on its lines that it could lower to, and outside
//! macros its own statement is one of them. So a type is right if all the candidates have it, or if
//! as many alike expressions as statements can be paired in their order. A paired call settles its
//! arguments by the flow of values. Anything else gets no type.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::definition::{Definition, Parameter};
use super::lowering::{Lowered, Use};
use super::mentions::{Mention, Role, mentions};
use super::syntax::{Node, Syntax};
use crate::infer::Frame;
use crate::ir::{Operand, static_param_names};
use crate::lattice::Elem;
use crate::types::{Ty, Types};

/// Matching is quadratic in the expressions of one line, so a huge definition gets no types.
const MOST_MENTIONS: usize = 5000;

pub struct Matched<'a> {
    pub definition: Definition<'a>,
    /// By the id of each node; `None` if the frame's code is not the definition's body.
    pub types: Option<FxHashMap<usize, Elem>>,
    /// For some statements, the id of the call that each surely comes from.
    pub calls: FxHashMap<usize, usize>,
    /// The ids of the parameters that have just the type that they are declared with.
    pub as_declared: Vec<usize>,
}

/// `None` unless exactly one definition can be the frame's.
pub fn match_frame<'a>(types: &Types, frame: &Frame, syntax: &'a Syntax) -> Option<Matched<'a>> {
    let body = &frame.code.body;
    let slots = body.slots[..body.argument_count].iter().map(|slot| types.text(slot.name));
    let arguments: Vec<_> = slots.collect();
    let is_written = |name: &&str| {
        !name.is_empty() && !name.contains('#') && !matches!(*name, "__source__" | "__module__")
    };
    let written = arguments.iter().copied().filter(is_written).collect();

    let (name, line) = (types.text(frame.method.name), frame.method.line);
    let definitions = syntax.nodes().filter_map(Definition::of);
    let (fitting, mut others): (Vec<_>, Vec<_>) = definitions
        .filter(|definition| definition.may_define(name, line))
        .partition(|definition| definition.takes(&written));
    if fitting.is_empty() {
        let definition = others.pop().filter(|_| others.is_empty())?;
        let (calls, as_declared) = Default::default();
        return Some(Matched { definition, types: None, calls, as_declared });
    }

    let matcher = |definition| (Matcher::run(types, frame, &definition), definition);
    let mut rivals: Vec<_> = fitting.into_iter().map(matcher).collect();
    if rivals.len() > 1 {
        rivals.retain(|(matcher, _)| matcher.unmatched == 0);
        let most = rivals.iter().map(|(matcher, _)| matcher.matched).max();
        rivals.retain(|(matcher, _)| Some(matcher.matched) == most);
    }
    let (Matcher { mut known, claimed, .. }, definition) =
        rivals.pop().filter(|_| rivals.is_empty())?;
    let declared = types.tuple_parts(types.unwrap(frame.method.signature));
    let mut as_declared = Vec::new();
    for Parameter { name, node } in &definition.parameters {
        let Some(at) = arguments.iter().position(|it| it == name) else { continue };
        let Some(&elem) = frame.arguments.get(at) else { continue };
        known.insert(node.id, elem);
        if node.kind() == "::" && declared.and_then(|it| it.element(at)) == Some(elem.ty()) {
            as_declared.push(node.id);
        }
    }
    known.extend(definition.signature.map(|signature| (signature.id, frame.result)));
    Some(Matched { definition, types: Some(known), calls: claimed, as_declared })
}

struct Matcher<'a> {
    frame: &'a Frame,
    lowered: Lowered<'a>,
    by_line: BTreeMap<u32, Vec<usize>>,
    known: FxHashMap<usize, Elem>,
    /// The nodes that have their statement or operand, even one that is never reached.
    settled: FxHashSet<usize>,
    /// The statements that have their call, each with the id of its node.
    claimed: FxHashMap<usize, usize>,
    /// How many calls have a candidate, and how many outside macros have none.
    matched: usize,
    unmatched: usize,
}

impl<'a> Matcher<'a> {
    fn run(types: &'a Types, frame: &'a Frame, definition: &Definition) -> Self {
        let static_params = static_param_names(types, frame.method.signature);
        let mut by_line: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (at, statement) in frame.code.body.statements.iter().enumerate() {
            let line = if statement.line == 0 { frame.method.line } else { statement.line };
            by_line.entry(line).or_default().push(at);
        }
        let lowered = Lowered { types, body: &frame.code.body, static_params };
        let (known, settled, claimed) = Default::default();
        let mut matcher =
            Self { frame, lowered, by_line, known, settled, claimed, matched: 0, unmatched: 0 };

        let mentions = mentions(definition, frame.method.line);
        // The body of a generated function is its generator, and the frame's code is the result.
        if !frame.method.is_generated && mentions.len() <= MOST_MENTIONS {
            let with = |role| mentions.iter().filter(move |mention| mention.role == role);
            matcher.calls(with(Role::Call).filter(|call| Lowered::is_call(call.node)).collect());
            matcher.writes(with(Role::Write).collect());
            with(Role::Read).for_each(|read| matcher.read(read));
        }
        matcher
    }

    fn candidates(&self, mention: &Mention, fits: impl Fn(usize) -> bool) -> Vec<usize> {
        let ranges = mention.lines.iter().filter(|lines| !lines.is_empty());
        let lines = ranges.flat_map(|lines| self.by_line.range(lines.clone()));
        let mut found: Vec<_> =
            lines.flat_map(|line| line.1).copied().filter(|&at| fits(at)).collect();
        found.sort_unstable();
        found.dedup();
        found
    }

    fn calls(&mut self, calls: Vec<&Mention>) {
        let fitting = |call: &&Mention| {
            self.candidates(call, |at| self.lowered.arguments(call.node, at).is_some())
        };
        let mut candidates: Vec<_> = calls.iter().map(fitting).collect();
        for (call, found) in calls.iter().zip(&candidates) {
            self.matched += usize::from(!found.is_empty());
            self.unmatched += usize::from(found.is_empty() && !call.is_uncertain);
        }
        // The longest come first, since they settle those inside them.
        let mut order: Vec<_> = (0..calls.len()).collect();
        order.sort_by_key(|&index| std::cmp::Reverse(calls[index].node.bytes().len()));
        for index in order {
            if self.settled.contains(&calls[index].node.id) {
                continue;
            }
            for (call, found) in calls.iter().zip(&mut candidates) {
                let is_open = !self.settled.contains(&call.node.id);
                found.retain(|at| is_open && !self.claimed.contains_key(at));
            }
            match paired(&calls, &candidates, index) {
                Some(pairs) => pairs.into_iter().for_each(|(node, at)| self.settle_call(node, at)),
                None => {
                    let results = candidates[index].iter().map(|&at| self.result(at));
                    self.agree(calls[index], results.collect());
                }
            }
        }
    }

    fn settle_call(&mut self, node: Node, at: usize) {
        self.claimed.insert(at, node.id);
        self.settle(node, self.result(at));
        for (argument, used) in self.lowered.arguments(node, at).unwrap_or_default() {
            self.settle_argument(argument.bare(), used, node.kind() == "dotcall");
        }
    }

    fn settle_argument(&mut self, node: Node, used: Use, is_fused: bool) {
        match self.lowered.source(used) {
            Some(lazy) if is_fused && node.kind() == "dotcall" => {
                for (argument, used) in self.lowered.aligned(node, lazy).unwrap_or_default() {
                    self.settle_argument(argument.bare(), used, true);
                }
            }
            Some(at) if Lowered::is_call(node) => self.settle_call(node, at),
            _ if node.name().is_some()
                || matches!(node.kind(), "?" | "if" | "comprehension" | "comparison" | "call") =>
            {
                let operand = self.lowered.operand(used);
                let elem = self.operand(used);
                self.settle(node, elem.filter(|&elem| !self.is_constant_global(operand, elem)));
            }
            _ => {}
        }
    }

    fn writes(&mut self, writes: Vec<&Mention>) {
        let body = self.lowered.body;
        let assigns = |at: usize, name: Option<&str>| match body.statements[at].assigns {
            // Making the box of a variable is no assignment of the user's.
            Some(slot) => {
                self.lowered.variable(Operand::Slot(slot)).map(|it| it.name) == name
                    && self.result(at).is_none_or(|elem| elem.ty() != Ty::BOX)
            }
            None => self.lowered.boxed_by(at).map(|it| it.name) == name,
        };
        let fitting =
            |write: &&Mention| self.candidates(write, |at| assigns(at, write.node.name()));
        let candidates: Vec<_> = writes.iter().map(fitting).collect();
        for (index, write) in writes.iter().enumerate() {
            let stored = |at: usize| match body.statements[at].assigns {
                Some(_) => self.result(at),
                None => self.operand(Use { at, index: 1 }),
            };
            let pairs = paired(&writes, &candidates, index).filter(|_| !write.is_uncertain);
            match pairs.into_iter().flatten().find(|pair| pair.0.id == write.node.id) {
                Some((node, at)) => {
                    self.settle(node, stored(at));
                }
                None => self.agree(write, candidates[index].iter().map(|&at| stored(at)).collect()),
            }
        }
    }

    /// Lowering adds and reorders reads, so a read gets a type only if all its candidates have it.
    fn read(&mut self, read: &Mention) {
        if self.settled.contains(&read.node.id) {
            return;
        }
        let mut values = Vec::new();
        for at in self.candidates(read, |_| true) {
            let operands = self.lowered.body.statements[at].op.operands().iter().enumerate();
            let direct = operands.filter(|(_, operand)| !matches!(operand, Operand::Ssa(_)));
            let direct = direct.map(|(index, &it)| (it, self.operand(Use { at, index })));
            for (operand, elem) in direct.chain([(Operand::Ssa(at as u32), self.result(at))]) {
                let name = self.lowered.variable(operand).map(|variable| variable.name);
                // A boxed variable's value is what is read out of the box.
                let is_value = elem.is_none_or(|elem| elem.ty() != Ty::BOX && !elem.is_bottom());
                if name == read.node.name() && is_value {
                    values.push(elem.filter(|&elem| !self.is_constant_global(Some(operand), elem)));
                }
            }
        }
        self.agree(read, values);
    }

    /// Gives a type if every candidate is reached and has it.
    fn agree(&mut self, mention: &Mention, values: Vec<Option<Elem>>) {
        let Some(&Some(first)) = values.first().filter(|_| !mention.is_uncertain) else { return };
        let all = |test: &dyn Fn(Elem) -> bool| values.iter().all(|elem| elem.is_some_and(test));
        if all(&|elem| elem.ty() == first.ty()) {
            let elem =
                if all(&|it| it.value() == first.value()) { first } else { Elem::of(first.ty()) };
            self.known.insert(mention.node.id, elem);
        }
    }

    fn settle(&mut self, node: Node, known: Option<Elem>) {
        self.settled.insert(node.id);
        self.known.remove(&node.id);
        self.known.extend(known.map(|known| (node.id, known)));
    }

    /// The name of a function, a type or another constant says all that its type would.
    fn is_constant_global(&self, operand: Option<Operand>, elem: Elem) -> bool {
        let variable = operand.and_then(|operand| self.lowered.variable(operand));
        variable.is_some_and(|variable| variable.is_global) && elem.constant().is_some()
    }

    fn result(&self, at: usize) -> Option<Elem> {
        Some(self.frame.statements.get(at)?.result)
    }

    fn operand(&self, used: Use) -> Option<Elem> {
        self.frame.statements.get(used.at)?.operands.get(used.index).copied()
    }
}

/// The mentions that compete with one, each with its statement, if they are alike and as many.
fn paired<'n>(
    mentions: &[&Mention<'n>],
    candidates: &[Vec<usize>],
    index: usize,
) -> Option<Vec<(Node<'n>, usize)>> {
    let own = &candidates[index];
    let competes =
        |&other: &usize| candidates[other].iter().any(|at| own.binary_search(at).is_ok());
    let rivals: Vec<_> = (0..mentions.len()).filter(competes).collect();
    let is_alike = |&other: &usize| {
        candidates[other] == *own && (own.len() == 1 || !mentions[other].is_uncertain)
    };
    let is_paired = !own.is_empty() && rivals.len() == own.len() && rivals.iter().all(is_alike);
    is_paired.then(|| rivals.iter().map(|&rival| mentions[rival].node).zip(own.clone()).collect())
}
