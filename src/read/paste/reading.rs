//! Turns printed rows into a listing: its variables, its statements, and what it leaves out.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::body::{AnnotatedBody, Entry, Form, Typed, Variable};
use super::brackets::{enclosed, parts};
use super::elision::{Elision, is_placeholder};
use super::grammar::{self, Expr, Label, assignment, expression, operand, printed_type};
use super::margin::Overprint;
use super::names::bare_name;
use super::printed::{LONGEST_NAME, Printed, Row, Section};
use super::references::references;
use super::resolve::{Details, Resolver};
use super::terms::is_in_capitals;
use crate::ir::{Body, Builtin, Node, Op, Operand, Primitive, Statement};
use crate::types::Ty;
use crate::world::World;

/// How many values that are not shown a remark names.
const NAMED_MISSING: usize = 4;

struct Reader<'a> {
    printed: &'a Printed,
    world: &'a World,
    resolver: Resolver<'a>,
    known: FxHashMap<(&'a str, bool), Rc<Typed>>,
    variables: Vec<Variable>,
}

/// A row without the margin, and with its assignment taken apart.
struct Parts<'a> {
    syntax: grammar::Row<'a>,
    assigns: Option<&'a str>,
    expression: &'a str,
    margin_remark: Option<String>,
}

impl<'a> Parts<'a> {
    fn new(row: &'a Row, overprint: &Overprint) -> Self {
        let mut syntax = grammar::row(&row.text).map(|it| it.1).unwrap_or_default();
        let margin_remark = overprint.trim(row, &mut syntax);
        let (mut assigns, mut expression) = (None, syntax.code);
        if let Ok((_, (code, (variable, value)))) = assignment(syntax.code) {
            (syntax.code, assigns, expression) = (code, Some(variable), value);
        }
        Self { syntax, assigns, expression, margin_remark }
    }
}

impl AnnotatedBody {
    pub fn read(printed: &Printed, world: &World) -> Self {
        let resolver = Resolver::new(&printed.rows, world);
        Reader { printed, world, resolver, known: FxHashMap::default(), variables: Vec::new() }
            .read()
    }

    /// Printing does not say which stage the code is at, so this goes by what only one stage has.
    fn guess_form(&self, printed: &Printed, world: &World) -> Form {
        let statements = || self.body.statements.iter().zip(&self.entries).enumerate();
        let is_unreachable =
            |op: &Op| matches!(op, Op::Optimized(node, _) if **node == Node::Unreachable);
        let is_typed = self.returns.is_some()
            || statements().any(|(_, (it, entry))| is_unreachable(&it.op) && !entry.is_dead)
            || !printed.variables.is_empty()
            || self.entries.iter().any(|it| it.ty.is_some());
        let has_variables = self.variables.iter().any(|variable| variable.is_assigned);
        // Old Julias print `$(Expr(:unreachable))` at either stage.
        let is_optimized = statements().any(|(_, (it, entry))| match is_unreachable(&it.op) {
            true => entry.text == "unreachable" && printed.variables.is_empty(),
            false => matches!(it.op, Op::Optimized(..)),
        });
        // The optimizer leaves no variables, and resolves a call whose result it knows well.
        let is_unoptimized = statements().any(|(at, (it, entry))| {
            let is_resolved = entry.ty.as_ref().is_some_and(|ty| ty.says.is_concrete)
                && it
                    .op
                    .operands()
                    .iter()
                    .all(|&it| self.type_of(it).is_none_or(|ty| ty.says.is_concrete));
            let is_generic = matches!(it.op, Op::Call(_)) && self.primitive(world, at).is_none();
            it.assigns.is_some()
                || entry.is_dead
                || matches!(it.op, Op::Undefine(_))
                || (is_generic && is_resolved)
        });
        let has_intrinsics = || {
            (0..self.entries.len()).any(|at| matches!(self.primitive(world, at), Some(Primitive::Intrinsic(it)) if <&str>::from(it) != "not_int"))
        };
        if !has_variables && (is_optimized || printed.rows[0].cost.is_some()) {
            Form::Optimized
        } else if !is_typed {
            Form::Lowered
        } else if is_unoptimized || (!printed.variables.is_empty() && !has_intrinsics()) {
            Form::Unoptimized
        } else {
            Form::Optimized
        }
    }
}

impl<'a> Reader<'a> {
    fn read(mut self) -> AnnotatedBody {
        let printed = self.printed;
        self.declare();
        let overprint = Overprint::new(printed);
        let parts: Vec<_> = printed.rows.iter().map(|row| Parts::new(row, &overprint)).collect();
        for name in parts.iter().filter_map(|it| it.assigns) {
            self.variable(name).is_assigned = true;
        }
        let mut is_fragment = printed.ends_in_gap;
        let (mut statements, mut entries) =
            (Vec::with_capacity(parts.len()), Vec::<Entry>::with_capacity(parts.len()));
        for (at, (row, parts)) in printed.rows.iter().zip(&parts).enumerate() {
            let (op, mut entry, missing) = self.statement(row, parts);
            if let Some(&Operand::Ssa(read)) = op.operands().first()
                && matches!(op, Op::Call(_))
                && let Some(Statement { op: Op::Read(_), .. }) = statements.get(read as usize)
                && entries[read as usize].text.len() <= LONGEST_NAME
            {
                let name = &entries[read as usize].text;
                entry.callee =
                    Some(bare_name(name).to_owned()).filter(|it| !it.starts_with(['%', '$']));
            }
            is_fragment |= row.follows_gap || !missing.is_empty();
            entry.remarks.splice(0..0, omissions(&printed.rows, at, missing, &op));
            let assigns = parts.assigns.map(|name| self.resolver.slot(name));
            statements.push(Statement { assigns, line: row.source_line, ..Statement::of(op) });
            entries.push(entry);
        }
        for (entry, parts) in entries.iter_mut().zip(&parts) {
            let variable = |name: &str| self.resolver.names.get(name).copied();
            entry.references = references(&entry.text, parts.assigns, variable);
        }
        if let (Some(statement), Some(entry)) = (statements.last(), entries.last_mut()) {
            entry.remarks.extend(
                printed.note.iter().map(|note| format!("below this, the paste has: {note}")),
            );
            let never_returns = entry.ty.as_ref().is_some_and(|ty| ty.says.bound == Ty::BOTTOM);
            if printed.ends_in_gap || (statement.op.falls_through() && !never_returns) {
                is_fragment = true;
                entry.remarks.push("the rest is not shown".into());
            }
        }
        let returns = printed
            .returns
            .as_deref()
            .map(|text| self.typed(leading_type(text), printed.returns_red));
        let Reader {
            world, resolver: Resolver { slots, terms, objects, .. }, mut variables, ..
        } = self;
        variables.resize(slots.len(), Variable::default());
        for (variable, slot) in variables.iter_mut().zip(&slots) {
            variable.is_value = world.types.text(slot.name).starts_with('%');
        }
        let type_assertion = terms.primitive(Primitive::Builtin(Builtin::TypeAssert));
        let argument_count = variables.iter().take_while(|it| it.is_argument).count();
        let body = Body { statements, slots, argument_count, ..Body::default() };
        let mut listing = AnnotatedBody {
            body,
            entries,
            variables,
            returns,
            form: Form::Lowered,
            is_fragment,
            type_assertion,
        };
        listing.settle_ambiguities(world, objects);
        listing.form = listing.guess_form(printed, world);
        listing
    }

    fn variable(&mut self, name: &str) -> &mut Variable {
        let slot = self.resolver.slot(name).index();
        self.variables.resize(self.resolver.slots.len(), Variable::default());
        &mut self.variables[slot]
    }

    /// Takes the variables from the listing's head. Each also goes by its position, as `_2`.
    fn declare(&mut self) {
        let printed = self.printed;
        let arguments = |call: Option<&'a str>| {
            parts(call.and_then(|it| enclosed(it, '(')).map_or("", |it| it.1), ",")
        };
        let mut declared = Vec::new();
        for it in &printed.variables {
            let (name, ty) = it.text.split_once("::").unwrap_or((&it.text, ""));
            declared.push((name, leading_type(ty), it.section, it.is_red));
        }
        let method = printed.method.as_ref().map(|method| &*method.function);
        if declared.is_empty()
            && printed.signature.is_some()
            && !method.is_some_and(|it| it.contains("..."))
        {
            let mut names =
                arguments(method).map(|it| it.split([':', ';', '=']).next().unwrap_or(it));
            let types =
                arguments(printed.signature.as_deref()).map(|it| it.trim_start_matches("::"));
            let fixed = types.take_while(|ty| !ty.starts_with("Vararg") && !ty.ends_with("..."));
            declared.push(("#self#", "", Section::Arguments, false));
            declared.extend(
                fixed.map(|ty| (names.next().unwrap_or(""), ty, Section::Arguments, false)),
            );
        }
        for ((name, ty, section, is_red), position) in declared.into_iter().zip(1..) {
            let alias = format!("_{position}");
            let name = if name.is_empty() || self.resolver.names.contains_key(name) {
                &alias
            } else {
                name
            };
            let ty = (!ty.is_empty()).then(|| self.typed(ty, is_red));
            let (is_argument, is_local) =
                (section == Section::Arguments, section == Section::Locals);
            *self.variable(name) = Variable { ty, is_argument, is_local, ..Variable::default() };
            let slot = self.resolver.slot(name);
            self.resolver.names.entry(alias).or_insert(slot);
        }
    }

    fn typed(&mut self, text: &'a str, is_red: bool) -> Rc<Typed> {
        let terms = self.resolver.terms;
        let read = || {
            Rc::new(Typed {
                text: text.to_owned(),
                says: terms.annotation(text, is_red || is_in_capitals(text)),
            })
        };
        self.known.entry((text, is_red)).or_insert_with(read).clone()
    }

    /// Parses a row's expression. A variable's name comes first, since it may be any text.
    fn parse(&self, row: &Row, parts: &Parts<'a>) -> Option<Expr<'a>> {
        if self.resolver.names.contains_key(parts.expression) {
            return Some(Expr::Read(operand(parts.expression).ok()?.1));
        }
        let is_surely_code = row.is_numbered
            || parts.syntax.label != Label::Absent
            || parts.syntax.ty.or(parts.assigns).is_some();
        let (_, expr) = expression(parts.expression).ok()?;
        (is_surely_code || !self.resolver.is_prose(&expr)).then_some(expr)
    }

    /// Also gives the values and blocks that the row names, and that are not shown.
    fn statement(&mut self, row: &Row, parts: &Parts<'a>) -> (Op, Entry, Vec<String>) {
        let grammar::Row { label, code, ty, comment } = parts.syntax;
        let is_dead = ["Core.Const(", "Core.Compiler.Const("]
            .iter()
            .any(|it| parts.expression.starts_with(it))
            && ty.is_none_or(|ty| ty.eq_ignore_ascii_case("Union{}"));
        let expr = if is_dead { Some(Expr::Unreachable) } else { self.parse(row, parts) };
        let op = expr.as_ref().and_then(|expr| self.resolver.op(expr, parts.expression, label));
        let Details { missing, callee, elision } = std::mem::take(&mut self.resolver.details);
        let note = row.note.iter().map(|note| format!("above this, the paste has: {note}"));
        let mut remarks: Vec<_> = note.collect();
        let Some((expr, op)) = expr.zip(op) else {
            remarks.push(format!("not understood, so kept as text (line {})", row.line));
            let entry =
                Entry { text: row.text.clone(), is_opaque: true, remarks, ..Entry::default() };
            return (self.resolver.unmodelled("opaque", &row.text), entry, missing);
        };
        let lacks_type = ty.is_some_and(is_placeholder);
        let left_out = match elision {
            Elision::Nothing => lacks_type.then_some("its type is left out"),
            Elision::Operands => Some("some of its operands are left out"),
            Elision::Operation => Some("its call is left out"),
        };
        let comment = Some(comment.trim_start_matches(['#', ' '])).filter(|it| !it.is_empty());
        remarks.extend(
            [left_out, parts.margin_remark.as_deref(), comment]
                .into_iter()
                .flatten()
                .map(str::to_owned),
        );
        let mut entry = Entry {
            text: code.to_owned(),
            ty: ty.filter(|_| !lacks_type).map(|ty| self.typed(ty, row.is_red)),
            callee: callee.map(str::to_owned),
            remarks,
            elision,
            is_dead,
            is_unreachable: expr == Expr::Unreachable && !is_dead,
            ..Entry::default()
        };
        match expr {
            Expr::Pi(_, ty) if entry.ty.is_none() => entry.ty = Some(self.typed(ty, false)),
            Expr::Invoke(_, arguments) => {
                entry.invoked = arguments.iter().map(|it| self.typed(it.ty, false)).collect()
            }
            _ => {}
        }
        (op, entry, missing)
    }
}

/// The type that a text starts with.
fn leading_type(text: &str) -> &str {
    printed_type(text).map_or(text, |(_, ty)| ty)
}

/// Remarks on what is left out before a row, and on what it names that is not there.
fn omissions(rows: &[Row], at: usize, mut missing: Vec<String>, op: &Op) -> Vec<String> {
    let mut remarks = Vec::new();
    if rows[at].follows_gap {
        let last = at.checked_sub(1).map_or(0, |before| rows[before].number);
        remarks.push(match (last.saturating_add(1), rows[at].number.saturating_sub(1)) {
            (from, to) if from == to => format!("%{from} is left out above"),
            (from, to) if from < to => format!("%{from} to %{to} are left out above"),
            _ => "something is left out above".to_owned(),
        });
    }
    missing.dedup();
    if !missing.is_empty() {
        let more = if missing.len() > NAMED_MISSING { ", …" } else { "" };
        missing.truncate(NAMED_MISSING);
        remarks.push(format!("not shown: {}{more}", missing.join(", ")));
    }
    let is_join =
        matches!(op, Op::Optimized(node, _) if matches!(**node, Node::Phi(_) | Node::PhiC));
    let ahead = op.operands().iter().find_map(|operand| match *operand {
        Operand::Ssa(used) if used as usize >= at && !is_join => Some(rows[used as usize].number),
        _ => None,
    });
    remarks.extend(ahead.map(|number| format!("uses %{number} ahead of its definition")));
    remarks
}
