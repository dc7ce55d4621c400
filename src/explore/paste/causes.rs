//! Dynamic calls and boxes in a listing, traced back along the unstable types that it prints.
//! The trail ends where the listing does: at an argument, a field, a global or another call.

use anyhow::{Result, ensure};
use rustc_hash::FxHashMap;

use super::{Subject, needs_julia};
use crate::diagnostics::{
    Cause, Chain, ChainLink, Finding, Occurrence, Scope, Severity, SourceLoc, SymptomKind,
};
use crate::explore::{Located, Query, Stability};
use crate::ir::{Node, Op, Operand, Slot, escaped};
use crate::listing::Position;
use crate::read::paste::Form;
use crate::types::Ty;

/// Where a row gets an unstable value from.
#[derive(Clone, Copy)]
enum Source {
    Row(usize),
    Variable(Slot),
}

struct Trails {
    sources: Vec<Option<Source>>,
    /// For each row, the first on its trail.
    roots: Vec<usize>,
}

impl Subject<'_> {
    pub(super) fn stability_of(self, operand: Operand) -> Option<Stability> {
        self.listing.type_of(operand).map(|ty| self.stability(ty))
    }

    /// One pass, since only earlier rows are followed.
    fn trails(self) -> Trails {
        let code = &self.listing.body.statements;
        let mut trails = Trails {
            sources: Vec::with_capacity(code.len()),
            roots: Vec::with_capacity(code.len()),
        };
        let mut assignments = vec![None; self.listing.variables.len()];
        for (at, statement) in code.iter().enumerate() {
            let source = |wanted| {
                statement.op.operands().iter().find_map(|&operand| match operand {
                    Operand::Ssa(row) if row as usize >= at => None,
                    Operand::Ssa(row) if self.stability_of(operand) == Some(wanted) => {
                        Some(Source::Row(row as usize))
                    }
                    Operand::Slot(slot) if self.stability_of(operand) == Some(wanted) => {
                        Some(assignments[slot.index()].map_or(Source::Variable(slot), Source::Row))
                    }
                    _ => None,
                })
            };
            let is_union = self.stability_of(Operand::Ssa(at as u32)) != Some(Stability::Unstable);
            let found = source(Stability::Unstable)
                .or_else(|| source(Stability::SmallUnion).filter(|_| is_union));
            let found = found.filter(|_| !self.makes_box(at));
            trails.roots.push(if let Some(Source::Row(row)) = found {
                trails.roots[row]
            } else {
                at
            });
            trails.sources.push(found);
            if let Some(slot) = statement.assigns {
                // A literal is no cause, and a variable that feeds itself keeps its first one.
                let is_telling = !matches!(statement.op, Op::Read(Operand::Literal(_)));
                let earlier = assignments[slot.index()].filter(|&row: &usize| {
                    !is_telling || trails.roots[row] == trails.roots[at] || self.makes_box(row)
                });
                assignments[slot.index()] = earlier.or(Some(at));
            }
        }
        trails
    }

    pub(super) fn place(self, at: usize) -> SourceLoc {
        SourceLoc {
            file: self.paste.name.clone(),
            line: self.printed.rows[at].line,
            source: Some(self.quote(at)),
        }
    }

    fn quote(self, at: usize) -> String {
        let entry = &self.listing.entries[at];
        let ty = entry.ty.as_ref().map_or(String::new(), |ty| format!("::{}", ty.text));
        let row = &self.printed.rows[at];
        let value = if row.is_numbered { format!("%{} = ", row.number) } else { String::new() };
        escaped(&format!("{value}{}{ty}", entry.text))
    }

    fn type_text(self, at: usize) -> String {
        let ty = match self.listing.body.statements[at].op {
            Op::Return(value) => self.listing.type_of(value),
            _ => self.listing.type_at(at),
        };
        ty.map_or("not printed".to_owned(), |ty| escaped(&ty.text))
    }

    fn cause(self, root: usize, source: Option<Source>) -> Cause {
        let (listing, types) = (self.listing, &self.paste.world.types);
        let (statement, entry) = (&listing.body.statements[root], &listing.entries[root]);
        let variable = |slot: Slot| types.text(listing.body.slots[slot.index()].name).to_owned();
        let value = statement
            .assigns
            .map_or_else(|| format!("%{}", self.printed.rows[root].number), variable);
        let (ty, callee) = (self.type_text(root), entry.callee.as_deref().unwrap_or_default());
        let field = statement.op.operands().get(2).and_then(|it| match *it {
            Operand::Literal(val) => Some(types.text(types.as_symbol(val)?).to_owned()),
            _ => None,
        });
        let is_box =
            self.makes_box(root) || entry.ty.as_ref().is_some_and(|ty| ty.says.bound == Ty::BOX);
        let global = statement
            .op
            .operands()
            .iter()
            .skip(usize::from(!matches!(statement.op, Op::Read(_))))
            .find_map(|it| match *it {
                Operand::Global(_, name)
                    if listing.form != Form::Optimized || matches!(statement.op, Op::Read(_)) =>
                {
                    Some(types.text(name).to_owned())
                }
                _ => None,
            });
        let (kind, name, statement, advice) = match (source, callee) {
            (Some(Source::Variable(slot)), _) if !is_box => {
                let (name, ty) = (
                    variable(slot),
                    listing.type_of(Operand::Slot(slot)).map_or("", |ty| &ty.text),
                );
                let statement = format!("{name} is {ty} when the listing starts");
                ("abstract-argument", name, statement, "Look at what the caller passes.")
            }
            _ if is_box => {
                let name = field.unwrap_or(value);
                let statement = format!(
                    "{name} is boxed, since a closure captures it and it is assigned again"
                );
                (
                    "captured-variable",
                    name,
                    statement,
                    "Assign it once, or hold it in a Ref or a `let`.",
                )
            }
            (_, "getfield" | "getproperty") => {
                let name = field.unwrap_or(value);
                let statement = format!("the field {name} is read as {ty}");
                (
                    "abstract-field",
                    name,
                    statement,
                    "Give the field a concrete type, or its struct a type parameter.",
                )
            }
            (_, "getindex" | "arrayref" | "memoryrefget" | "iterate") => {
                let statement = format!("the element {value} is {ty}");
                (
                    "abstract-element",
                    value,
                    statement,
                    "Give the container a concrete element type.",
                )
            }
            _ if let Some(name) = global => {
                let statement = format!("the global {name} gives {ty}");
                (
                    "untyped-global",
                    name,
                    statement,
                    "Make it const, give it a type, or pass it as an argument.",
                )
            }
            _ if matches!(&statement.op, Op::Optimized(node, _) if matches!(**node, Node::Phi(_) | Node::PhiC))
                || matches!(statement.op, Op::Read(Operand::Literal(_))) =>
            {
                let statement = format!("branches give {value} different types, so it is {ty}");
                ("merged-branches", value, statement, "Give it one type on every branch.")
            }
            _ => {
                let statement = format!("{value} is {ty}, and the paste does not show why");
                let name = if callee.is_empty() { value } else { callee.to_owned() };
                (
                    "missing-fact",
                    name,
                    statement,
                    "To see further takes Julia and the code: rlyeh check prog.jl --call 'f(1.0)'",
                )
            }
        };
        let identity = match source {
            Some(Source::Variable(_)) => self.index.to_string(),
            _ if kind == "untyped-global" => self.index.to_string(),
            _ => format!("{} {root}", self.index),
        };
        Cause::new(kind, &escaped(&name), self.place(root))
            .saying(escaped(&statement), advice)
            .identified_by(identity)
    }

    fn symptom(self, at: usize, scope: Scope) -> Option<(SymptomKind, String)> {
        let (op, entry) = (&self.listing.body.statements[at].op, &self.listing.entries[at]);
        let callee =
            entry.callee.as_deref().map_or("a function that is not known".to_owned(), escaped);
        let is_split = || {
            matches!(op, Op::Call(_))
                && self.listing.primitive(&self.paste.world, at).is_none()
                && op
                    .operands()
                    .iter()
                    .any(|&it| self.stability_of(it) == Some(Stability::SmallUnion))
        };
        if self.makes_box(at)
            || (entry.callee.as_deref() == Some("getfield")
                && entry.ty.as_ref().is_some_and(|ty| ty.says.bound == Ty::BOX))
        {
            Some((
                SymptomKind { severity: Severity::Slow, name: "box" },
                "a captured variable is boxed".to_owned(),
            ))
        } else if self.is_dynamic(at) {
            Some((
                SymptomKind { severity: Severity::Slow, name: "dynamic-call" },
                format!("dynamic call of {callee}"),
            ))
        } else {
            (scope.small_unions && is_split()).then(|| {
                (
                    SymptomKind { severity: Severity::Note, name: "small-union" },
                    format!("{callee} is called on a small union"),
                )
            })
        }
    }

    pub(super) fn occurrence(self, at: usize, kind: SymptomKind, message: String) -> Occurrence {
        let (position, path) = (Position { calls: Vec::new(), at }, vec![self.name().into()]);
        Occurrence { kind, message, place: self.place(at), position, is_inside: false, path }
    }

    pub(super) fn findings(self, root: &Query, scope: Scope) -> Result<Vec<Located>> {
        let (trails, rows) = (self.trails(), &self.printed.rows);
        // A block that ends in a throw only builds its error.
        let mut only_fails = vec![false; rows.len() + 1];
        for at in (0..rows.len()).rev().filter(|_| !scope.error_paths) {
            let goes_on =
                rows.get(at + 1).is_some_and(|next| !next.starts_block() && !next.follows_gap);
            only_fails[at] = self.never_returns(at) || (goes_on && only_fails[at + 1]);
        }
        let (mut findings, mut known) = (Vec::<Finding>::new(), FxHashMap::default());
        let mut by_root = FxHashMap::default();
        for at in (0..rows.len()).filter(|&at| !only_fails[at]) {
            let Some((kind, message)) = self.symptom(at, scope) else { continue };
            let first = trails.roots[at];
            let index = *by_root.entry(first).or_insert_with(|| {
                let cause = self.cause(first, trails.sources[first]);
                *known.entry(cause.key()).or_insert_with(|| {
                    findings.push(Finding { cause, occurrences: Vec::new() });
                    findings.len() - 1
                })
            });
            findings[index].occurrences.push(self.occurrence(at, kind, message));
        }
        ensure!(
            !findings.is_empty() || self.listing.form != Form::Lowered,
            needs_julia("lowered code has no types, so finding its dynamic calls")
        );
        findings.extend(self.unchecked());
        Ok(findings.into_iter().map(|finding| Located { root: root.clone(), finding }).collect())
    }

    /// Explains the row or, if nothing is wrong with it, the first that is worth it. A result of
    /// several types comes before a small union on the way.
    pub(super) fn chain(self, asked: usize) -> Option<Chain> {
        let (sources, rows) = (self.trails().sources, &self.printed.rows);
        let has_value = |at: usize, wanted| {
            (at == asked || rows[at].is_numbered)
                && self.stability_of(Operand::Ssa(at as u32)) == Some(wanted)
        };
        let is_grave = |&at: &usize| {
            self.is_dynamic(at) || self.makes_box(at) || has_value(at, Stability::Unstable)
        };
        let is_union = |&at: &usize| has_value(at, Stability::SmallUnion);
        let here = Some(asked).filter(|&at| at < rows.len());
        let is_return = |&at: &usize| matches!(self.listing.body.statements[at].op, Op::Return(_));
        let explain = |at| self.chain_from(at);
        here.filter(|at| is_grave(at) || is_union(at) || sources[*at].is_some())
            .map(explain)
            .or_else(|| here.filter(is_return).and_then(|_| self.result_chain()))
            .or_else(|| (0..rows.len()).find(is_grave).map(explain))
            .or_else(|| self.result_chain())
            .or_else(|| (0..rows.len()).find(is_union).map(explain))
    }

    pub(super) fn chain_from(self, at: usize) -> Chain {
        let trails = self.trails();
        let earlier = |&row: &usize| match trails.sources[row]? {
            Source::Row(row) => Some(row),
            Source::Variable(_) => None,
        };
        let root = trails.roots[at];
        let steps = std::iter::successors(Some(at), earlier).collect();
        let what =
            if self.is_dynamic(at) { "a dynamic call".to_owned() } else { self.type_text(at) };
        let question = format!("%{} is {what}", self.printed.rows[at].number);
        let cause = self.cause(root, trails.sources[root]);
        Chain::new(at, question, steps, |row| self.link(row), cause)
    }

    pub(super) fn link(self, at: usize) -> ChainLink {
        ChainLink {
            code: escaped(&self.listing.entries[at].text),
            ty: self.type_text(at),
            stability: self.stability_of(Operand::Ssa(at as u32)),
            function: escaped(self.printed.function().unwrap_or(self.name())),
            place: self.place(at),
            position: Position { calls: Vec::new(), at },
        }
    }
}
