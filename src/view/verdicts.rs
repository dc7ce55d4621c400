//! Missing attributes and inlining verdicts as rows, each with the statement that it speaks of.

use std::fmt;
use std::sync::Arc;

use super::{Role, Row, cost, cost_role};
use crate::listing::{Decision, Ground, Inlining, Lack, Position, Quoted, Statement, Verdict};

const DEEPEST_INDENT: usize = 8;
const WIDEST_CULPRIT: usize = 24;

/// `not inlined: 165 over 100`.
pub fn decision(inlining: &Inlining) -> Row {
    let role = if inlining.decision.is_inlined() { Role::Good } else { Role::Union };
    Row::of(role, inlining.decision.to_string())
}

/// The verdicts on one statement's methods, of which those that read alike are given once.
pub fn decisions(statement: &Statement) -> Vec<Row> {
    let mut rows: Vec<_> = statement.inlining().map(decision).collect();
    rows.dedup();
    rows
}

/// A callee's statement with its cost.
pub fn costly(quoted: &Quoted) -> Row {
    Row::of(cost_role(quoted.cost), format!("{:>5} ", cost(quoted.cost))).then(quotation(quoted))
}

/// Each call with its verdict, over the callee's statements that cost most.
pub fn call_sites(sites: &[Arc<Inlining>]) -> Vec<(Row, Position)> {
    let mut rows = Vec::new();
    for site in sites {
        let callee = site.callee.as_ref().map(|(_, call)| format!("{call}  "));
        let heading = Row::of(Role::Value, format!("%{} ", site.origin + 1))
            .and(Role::Title, callee.unwrap_or_default())
            .then(decision(site));
        rows.push((heading, Position { calls: Vec::new(), at: site.origin }));
        rows.extend(site.costliest.iter().map(|it| (costly(it), it.position.clone())));
    }
    rows
}

/// Each missing attribute over the statements that cost it, from the frame's own down. Attributes
/// that are lost in the same way share a heading, which stands for the deepest statement.
pub fn lacks(lacks: &[Lack]) -> Vec<(Row, Position)> {
    let is_alike = |a: &Lack, b: &Lack| {
        let way = |it: &Quoted| (it.position.calls.clone(), it.position.at);
        a.reason == b.reason && a.chain.last().map(way) == b.chain.last().map(way)
    };
    let mut rows = Vec::new();
    for group in lacks.chunk_by(is_alike) {
        let Lack { chain, reason, .. } = &group[0];
        let names: Vec<_> = group.iter().map(|lack| format!("not {}", lack.attribute)).collect();
        let culprit = chain.last().map(|last| last.expr.to_string()).unwrap_or_default();
        let heading = Row::of(Role::Union, names.join(", "))
            .and(Role::Dim, ": ")
            .then(Row::of(Role::Code, culprit).clipped(WIDEST_CULPRIT))
            .and(Role::Plain, format!(" {reason}"));
        let top = Position { calls: Vec::new(), at: 0 };
        rows.push((heading, chain.last().map_or(top, |last| last.position.clone())));
        rows.extend(chain.iter().enumerate().map(|(depth, quoted)| {
            let branch = format!("{:1$}└ ", "", depth.min(DEEPEST_INDENT) + 1);
            let row = Row::of(Role::Border, branch).then(quotation(quoted));
            (row.and(Role::Dim, format!(" in {}", quoted.frame)), quoted.position.clone())
        }));
    }
    rows
}

fn quotation(quoted: &Quoted) -> Row {
    Row::of(Role::Value, format!("%{} ", quoted.position.at + 1))
        .and(Role::Code, quoted.expr.to_string())
        .and(Role::Dim, format!("  {}:{}", quoted.file, quoted.line))
}

fn outcome(is_inlined: bool) -> &'static str {
    if is_inlined { "inlined" } else { "not inlined" }
}

fn grounds(verdict: Verdict) -> String {
    let Verdict { threshold, ground, .. } = verdict;
    let cost = cost(verdict.cost);
    match ground {
        Ground::Cost if verdict.is_inlineable() => format!("{cost} within {threshold}"),
        Ground::Cost => format!("{cost} over {threshold}"),
        Ground::MarkedInline if verdict.cost <= threshold => format!("{cost}, and @inline"),
        Ground::MarkedInline => format!("{cost}, but @inline"),
        Ground::MarkedNoinline => format!("{cost}, but @noinline"),
        Ground::Constant => format!("{cost}, a constant"),
        Ground::NeverReturns => format!("{cost}, never returns"),
        Ground::RecursionLimited => format!("{cost}, recursion cut short"),
        Ground::Unjudged => format!("{cost} so far; a verdict takes the whole optimized code"),
    }
}

/// `165 over 100: not inlined`.
impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.ground {
            Ground::Unjudged => out.write_str(&grounds(*self)),
            _ => write!(out, "{}: {}", grounds(*self), outcome(self.is_inlineable())),
        }
    }
}

/// `not inlined: 165 over 100`.
impl fmt::Display for Decision {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let why = match *self {
            Decision::Callee(verdict) => &grounds(verdict),
            Decision::Constant => "its result is a constant",
            Decision::MarkedInline => "@inline at the call",
            Decision::MarkedNoinline => "@noinline at the call",
            Decision::Recursive => "it is part of a recursion",
            Decision::Evaluated => "at compile time it threw, or gave too large a value",
            Decision::NotInferred => "it was not inferred",
            Decision::NoRoom => "it does not fit into the caller",
            Decision::Dynamic => "the method is chosen at run time",
        };
        write!(out, "{}: {why}", outcome(self.is_inlined()))
    }
}
