//! The text of one statement as an operation.

use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::{char, space0, space1, u32 as number};
use nom::combinator::{eof, opt, rest};
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};
use rustc_hash::FxHashMap;

use super::brackets::{enclosed, matches, nesting, parenthesized, parts, split_once};
use super::elision::{Elision, is_abridged, is_placeholder};
use super::names::{
    Label, UNMODELLED, bare_name, is_name, is_operator, is_phrase, primitive, qualified,
};
use super::terms::{Terms, is_listed};
use crate::ir::{Assumptions, Foreign, Node, Op, Operand, Slot, SlotInfo};
use crate::types::{Module, Ty, Types, Value};

/// Reads the statements of one listing, and gathers the variables that they name.
pub struct Operations<'a> {
    pub terms: Terms<'a>,
    pub types: &'a Types,
    /// The index of the row that prints `%n =`, and that of any row by its number.
    pub values: FxHashMap<u32, u32>,
    pub numbers: FxHashMap<u32, u32>,
    /// The indices of each block's first row, and of its last.
    pub starts: FxHashMap<u32, u32>,
    pub ends: FxHashMap<u32, u32>,
    /// Stands for any statement that is not shown: one past the last.
    pub nowhere: u32,
    pub slots: Vec<SlotInfo>,
    pub names: FxHashMap<String, Slot>,
    /// The values and blocks that the statement in hand names, and that are not shown.
    pub missing: Vec<String>,
    /// The bare name of what it calls, and the types that an `invoke` gives its arguments.
    pub callee: Option<&'a str>,
    pub invoked: Vec<&'a str>,
    /// How much of it the author left out.
    pub elision: Elision,
    pub objects: u32,
}

fn target(input: &str) -> IResult<&str, (Option<char>, u32)> {
    (opt(alt((char('#'), char('%')))), number).parse(input)
}

fn value_number(input: &str) -> IResult<&str, u32> {
    terminated(preceded(char('%'), number), eof).parse(input)
}

fn position(input: &str) -> IResult<&str, u32> {
    let spelled =
        alt((tag("Core.Argument("), tag("Core.Compiler.Argument("), tag("Core.SlotNumber(")));
    terminated(alt((preceded(char('_'), number), delimited(spelled, number, char(')')))), eof)
        .parse(input)
}

fn expression(input: &str) -> Option<&str> {
    parenthesized(parenthesized(input.strip_prefix('$')?)?.strip_prefix("Expr")?)?.strip_prefix(':')
}

impl<'a> Operations<'a> {
    pub fn slot(&mut self, name: &str) -> Slot {
        if let Some(&slot) = self.names.get(name) {
            return slot;
        }
        let slot = Slot(self.slots.len() as u32);
        self.slots.push(SlotInfo { name: self.types.sym(name) });
        self.names.insert(name.to_owned(), slot);
        slot
    }

    /// `None` for a text that is not understood. `is_bare` if no number, label, type or assignment
    /// marks it as a statement.
    pub fn op(&mut self, text: &'a str, label: Label, is_bare: bool) -> Option<Op> {
        let node = |node, operands| Some(Op::Optimized(Box::new(node), operands));
        if text.is_empty() || nesting(text).0 != 0 {
            return None;
        }
        let (word, tail) = text.split_once(' ').unwrap_or((text, ""));
        let tail = tail.trim_start();
        match (word, parenthesized(tail)) {
            _ if is_placeholder(text) => Some(self.elided(text)),
            ("invoke", _) if is_placeholder(tail) => node(Node::Invoke, vec![self.operand(tail)]),
            _ if self.names.contains_key(text) => Some(Op::Read(self.operand(text))),
            ("goto", _) => {
                let condition = alt((eof, preceded((space1, tag("if not"), space1), rest)));
                let (_, (to, condition)) = (target, condition).parse(tail).ok()?;
                let to = self.jump(to);
                Some(if condition.is_empty() {
                    Op::Goto(to)
                } else {
                    Op::GotoIfNot(self.operand(condition), to)
                })
            }
            ("return", _) => {
                Some(Op::Return(self.operand(if tail.is_empty() { "nothing" } else { tail })))
            }
            ("unreachable", _) if tail.is_empty() => node(Node::Unreachable, Vec::new()),
            ("enter", _) => {
                let scope = opt(preceded((space0, tag("with scope ")), rest));
                let (_, (to, scope)) =
                    preceded(opt(tag("catch ")), (opt(target), scope)).parse(tail).ok()?;
                let handler = to.filter(|to| to.1 != 0).map(|to| self.jump(to));
                Some(Op::Enter { handler, scope: scope.map(|scope| self.operand(scope)) })
            }
            ("φ", Some(inside)) => {
                let (mut edges, mut values) = (Vec::new(), Vec::new());
                for arrival in parts(inside, ",") {
                    if is_placeholder(arrival) {
                        self.elision = Elision::Operands;
                        continue;
                    }
                    let (value, (mark, from)) =
                        terminated(target, (space0, tag("=>"), space0)).parse(arrival).ok()?;
                    let rows = if mark == Some('%') { &self.numbers } else { &self.ends };
                    if value != "#undef" {
                        edges.push(rows.get(&from).copied().unwrap_or(self.nowhere));
                        values.push(self.operand(value));
                    }
                }
                node(Node::Phi(edges), values)
            }
            ("φᶜ", Some(inside)) => node(Node::PhiC, self.operands(inside)),
            ("ϒ", Some(inside)) => {
                node(Node::Upsilon, self.operands(inside.trim_start_matches("#undef")))
            }
            ("π", Some(inside)) => {
                let (value, ty) = split_once(inside, ",")?;
                node(
                    Node::Pi(self.terms.annotation(ty.trim(), false).bound),
                    vec![self.operand(value)],
                )
            }
            ("invoke", None) if !tail.is_empty() => {
                let (function, arguments) = enclosed(tail, '(')?;
                let declared =
                    |it: &'a str| matches(it, "::").last().map_or("", |at| &it[at + 2..]);
                self.invoked = parts(arguments, ",").map(declared).collect();
                // From Julia 1.13 on, a function that is no global has its type: `(f::typeof(g))`.
                let typed = parenthesized(function).and_then(|it| split_once(it, "::"));
                let operands =
                    self.call(typed.map_or(function, |it| it.0), arguments, Label::Dynamic);
                if let Some(("typeof", name)) = typed.and_then(|it| enclosed(it.1, '(')) {
                    self.callee = Some(bare_name(name));
                }
                node(Node::Invoke, operands)
            }
            ("global" | "const" | "local", _) if !tail.is_empty() => {
                Some(Op::Marker(self.types.sym(word)))
            }
            _ if let Some(inside) = expression(text) => self.special_form(text, inside),
            _ => self.application(
                parenthesized(text)
                    .filter(|it| split_once(it, ",").is_none() && !it.is_empty())
                    .unwrap_or(text),
                label,
                is_bare,
            ),
        }
    }

    /// A statement of which only the values that it mentions are known.
    fn elided(&mut self, text: &str) -> Op {
        self.elision = Elision::Operation;
        Op::Unmodelled(self.types.sym("elided"), self.mentioned(text))
    }

    fn jump(&mut self, (mark, to): (Option<char>, u32)) -> u32 {
        let rows = if mark == Some('#') { &self.starts } else { &self.numbers };
        rows.get(&to).copied().unwrap_or_else(|| {
            self.missing.push(format!("{}{to}", mark.unwrap_or('%')));
            self.nowhere
        })
    }

    /// `$(Expr(:head, …))`, whose inside starts at the head.
    fn special_form(&mut self, whole: &'a str, inside: &'a str) -> Option<Op> {
        let (head, arguments) = split_once(inside, ",").unwrap_or((inside, ""));
        let all = |this: &mut Self| -> Vec<_> {
            parts(arguments, ",").map(|it| this.operand(unquoted(it))).collect()
        };
        Some(match head {
            "boundscheck" | "static_parameter" => Op::Read(self.operand(whole)),
            "meta"
            | "loopinfo"
            | "simdloop"
            | "inbounds"
            | "code_coverage_effect"
            | "latestworld"
            | "aliasscope"
            | "popaliasscope"
            | "inline"
            | "noinline"
            | "purity" => Op::Marker(self.types.sym(head)),
            "unreachable" => Op::Optimized(Box::new(Node::Unreachable), Vec::new()),
            "the_exception" => Op::Exception,
            "enter" => Op::Enter {
                handler: Some(self.jump(target(arguments.trim()).ok()?.1)),
                scope: None,
            },
            "leave" => {
                let enter = |operand| if let Operand::Ssa(at) = operand { Some(at) } else { None };
                Op::Leave(all(self).into_iter().filter_map(enter).collect())
            }
            "new" => Op::New(Some(all(self)).filter(|all| !all.is_empty())?),
            "pop_exception" => Op::PopException(*all(self).first()?),
            "gc_preserve_begin" => Op::PreserveBegin(all(self)),
            "gc_preserve_end" => Op::PreserveEnd(*all(self).first()?),
            "copyast" => Op::CopyAst(*all(self).first()?),
            "isdefined" => Op::IsDefined(*all(self).first()?),
            "throw_undef_if_not" => {
                let name = parts(arguments, ",").next()?;
                Op::ThrowUndefIfNot(self.types.sym(bare_name(name)), *all(self).get(1)?)
            }
            "foreigncall" => {
                let function = unquoted(parts(arguments, ",").next()?);
                // A name with its library is a tuple, and from Julia 1.13 on so is one without.
                let name = enclosed(function, '(').map_or(function, |it| it.1).split(',').next()?;
                self.callee =
                    name.strip_prefix(':').or_else(|| name.strip_prefix('"')?.strip_suffix('"'));
                let is_passed =
                    |operand: &Operand| matches!(operand, Operand::Ssa(_) | Operand::Slot(_));
                let given =
                    parts(arguments, ",").enumerate().filter(|(at, _)| !(1..=2).contains(at));
                let operands: Vec<_> = given.map(|(_, it)| self.operand(unquoted(it))).collect();
                Op::Foreign(Box::new(Foreign {
                    name: self.callee.map(|name| self.types.sym(name)),
                    returns: Ty::ANY,
                    parameter_types: Vec::new(),
                    assumes: Assumptions::empty(),
                    operands: operands.into_iter().filter(is_passed).collect(),
                }))
            }
            _ => Op::Unmodelled(self.types.sym(head), all(self)),
        })
    }

    /// A call in any of its spellings, or else a plain value.
    fn application(&mut self, text: &'a str, label: Label, is_bare: bool) -> Option<Op> {
        let is_call = text.ends_with(')')
            && ["Base.", "Core.", "Main."].iter().any(|it| text.starts_with(it))
            && !text.contains(".:(");
        let is_value = position(text).is_ok()
            || text.starts_with("quote ")
            || (!is_call && (self.terms.constant(text).is_some() || qualified(text).is_some()));
        let has_space = matches(text, " ").next().is_some();
        let function = enclosed(text, '(').map_or(text, |it| it.0);
        if !has_space && is_abridged(function) {
            return Some(self.elided(text));
        }
        if is_value || text.starts_with("$(") && parenthesized(&text[1..]).is_some() {
            return Some(Op::Read(self.callable(text, Label::Absent, false)));
        }
        if has_space && let Some(operator) = parts(text, " ").skip(1).find(|word| is_operator(word))
        {
            let spaced = format!(" {operator} ");
            let (mut sides, mut start) = (Vec::new(), 0);
            for at in matches(text, &spaced).chain([text.len()]) {
                sides.push(text.get(start..at)?);
                start = at + spaced.len();
            }
            // A reader's sentence has dashes and `in` too.
            if is_bare && sides.iter().any(|&it| is_phrase(it) && !self.names.contains_key(it)) {
                return None;
            }
            let mut operands = vec![self.callable(operator, label, true)];
            operands.extend(sides.into_iter().map(|side| self.operand(side)));
            // Only a global is assigned here: a variable has been taken off.
            let stores = self.callee.take_if(|name| *name == "=").map(|name| self.types.sym(name));
            return Some(match stores {
                Some(head) => Op::Unmodelled(head, operands),
                None => Op::Call(operands),
            });
        }
        if has_space {
            return None;
        }
        match enclosed(text, '(') {
            Some(("%new", fields)) => {
                return Some(Op::New(Some(self.operands(fields)).filter(|it| !it.is_empty())?));
            }
            Some(("%splatnew", fields)) => {
                return Some(Op::SplatNew(self.operands(fields).try_into().ok()?));
            }
            Some(("Core.NewvarNode", name)) => {
                return Some(Op::Undefine(self.slot(unquoted(name))));
            }
            Some(("" | ":", _)) => return Some(Op::Read(self.operand(text))),
            Some((function, arguments)) => {
                let operands = self.call(function, arguments, label);
                let is_unmodelled = |name: &&str| {
                    matches!(operands[0], Operand::Global(..))
                        && (label == Label::Primitive || is_listed(UNMODELLED, name))
                };
                return Some(match self.callee.filter(is_unmodelled) {
                    Some(name) => Op::Unmodelled(self.types.sym(name), operands),
                    None => Op::Call(operands),
                });
            }
            None => {}
        }
        let is_range = |&at: &usize| {
            at > 0 && !text[..at].ends_with([':', '.']) && !text[at + 1..].starts_with(':')
        };
        let colons: Vec<_> = matches(text, ":").filter(is_range).collect();
        if !colons.is_empty() {
            let starts = [0].into_iter().chain(colons.iter().map(|at| at + 1));
            let function = self.callable(":", label, true);
            let bounds = starts.zip(colons.iter().copied().chain([text.len()]));
            return Some(Op::Call(
                [function]
                    .into_iter()
                    .chain(bounds.map(|(from, to)| self.operand(&text[from..to])))
                    .collect(),
            ));
        }
        if let Some(argument) =
            text.strip_prefix(['-', '+', '!', '~', '√', '∛', '¬']).filter(|it| !it.is_empty())
        {
            let function = self.callable(&text[..text.len() - argument.len()], label, true);
            return Some(Op::Call(vec![function, self.operand(argument)]));
        }
        let plain = split_once(text, "::").map_or(text, |it| it.0);
        let is_plain = is_name(plain)
            || is_operator(plain)
            || value_number(plain).is_ok()
            || plain.starts_with(|c: char| c.is_ascii_digit())
            || plain.ends_with(['"', '\'', ']', '}']);
        is_plain.then(|| Op::Read(self.operand(text)))
    }

    fn call(&mut self, function: &'a str, arguments: &'a str, label: Label) -> Vec<Operand> {
        let function = parenthesized(unquoted(function)).unwrap_or(unquoted(function));
        let function = self.callable(function, label, true);
        [function].into_iter().chain(parts(arguments, ",").map(|it| self.operand(it))).collect()
    }

    /// An operand that may name a builtin or an intrinsic.
    fn callable(&mut self, text: &'a str, label: Label, is_called: bool) -> Operand {
        let is_bare = is_called
            && !self.names.contains_key(text)
            && (is_name(text) || is_operator(text))
            && !is_abridged(text)
            && position(text).is_err();
        let Some((module, name)) = qualified(text).or(is_bare.then_some(("", text))) else {
            return self.operand(text);
        };
        self.callee = is_called.then_some(name);
        match primitive(module, name, label) {
            Some(found) => Operand::Literal(self.terms.primitive(found)),
            None if is_operator(text) => Operand::Global(Module::MAIN, self.types.sym(name)),
            None => self.operand(text),
        }
    }

    fn operands(&mut self, list: &'a str) -> Vec<Operand> {
        parts(list, ",").map(|it| self.operand(it)).collect()
    }

    /// A value that is not shown becomes a variable of its name. A constant that cannot be told
    /// from others with the same text becomes an opaque object.
    pub fn operand(&mut self, text: &'a str) -> Operand {
        let types = self.types;
        let text = split_once(text, "::").map_or(text, |it| it.0).trim();
        if is_abridged(text) {
            self.elision = Elision::Operands;
            return self.object(Ty::ANY);
        }
        let quoted = text.strip_prefix("$(QuoteNode(").and_then(|it| it.strip_suffix("))"));
        if let Ok((_, number)) = value_number(text) {
            return self.values.get(&number).copied().map(Operand::Ssa).unwrap_or_else(|| {
                self.missing.push(text.to_owned());
                Operand::Slot(self.slot(text))
            });
        }
        if let Ok((_, position)) = position(text) {
            return Operand::Slot(self.slot(&format!("_{position}")));
        }
        match (
            self.names.get(text),
            expression(text).map(|it| it.split_once(", ").unwrap_or((it, ""))),
        ) {
            (Some(&slot), _) => Operand::Slot(slot),
            (_, Some(("boundscheck", _))) => Operand::BoundsCheck,
            (_, Some(("static_parameter", nth))) if let Ok(nth @ 1..) = nth.parse::<u32>() => {
                Operand::StaticParam(nth - 1)
            }
            _ if let Some(val) = self.terms.constant(quoted.unwrap_or(text)) => {
                Operand::Literal(val)
            }
            _ if let Some((module, name)) = qualified(text) => {
                Operand::Global(Module(types.sym(module)), types.sym(name))
            }
            _ if is_name(text) && self.terms.type_of(text) == Ty::ANY => {
                Operand::Slot(self.slot(text))
            }
            _ => self.object(self.terms.type_of(text)),
        }
    }

    fn object(&mut self, ty: Ty) -> Operand {
        self.objects += 1;
        Operand::Literal(self.types.intern_value(Value::Opaque { ty, id: self.objects }))
    }

    /// The values that a text names, when nothing else can be made of it.
    pub fn mentioned(&self, text: &str) -> Vec<Operand> {
        let value = |after: &str| self.values.get(&number::<_, ()>(after).ok()?.1).copied();
        text.split('%').skip(1).filter_map(value).map(Operand::Ssa).collect()
    }
}

/// Inside `$(Expr(…))`, a value prints as `:(%1)` and a symbol as `:(:name)`.
fn unquoted(text: &str) -> &str {
    text.strip_prefix(':').and_then(parenthesized).unwrap_or(text)
}
