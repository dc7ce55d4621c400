//! A frame's attributes, and for each that it lacks, the statement that costs it.

use std::mem::discriminant;

use strum::VariantArray;

use super::function::{Function, Id, Instruction, Kind};
use super::memory::{Accesses, Behaviour, Hazards, Impurity, Objects, Part};
use crate::infer::{Analysis, Effects, Frame};

#[derive(Clone, Copy, PartialEq, Eq, strum::IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Attribute {
    ReadNone,
    ReadOnly,
    ArgMemOnly,
    NoThrow,
    WillReturn,
}

pub struct Attributes {
    /// For each attribute that the frame lacks, the typed statement to blame and what it does.
    culprits: Vec<Option<(usize, String)>>,
    returns_fresh: bool,
    pub returns_unshared: bool,
}

impl Attributes {
    /// `effects` are those that optimizing the frame proves, and `accesses` those of its code.
    pub fn of(
        analysis: &Analysis,
        frame: &Frame,
        code: &Function,
        effects: Effects,
        mut accesses: Accesses,
    ) -> Self {
        accesses.summary.trust(analysis, frame, effects);
        let culprit = |&attribute: &Attribute| match attribute {
            Attribute::NoThrow => (!effects.nothrow).then(|| thrower(frame, code)),
            Attribute::WillReturn => (!effects.terminates).then(|| nonterminator(frame, code)),
            _ => impure(attribute, code, &accesses)
                .map(|(at, impurity)| (at, impurity.describe(analysis, frame))),
        };
        let culprits = Attribute::VARIANTS.iter().map(culprit).collect();
        let summary = &accesses.summary;
        Self {
            culprits,
            returns_fresh: summary.returns_fresh,
            returns_unshared: summary.returns_unshared(),
        }
    }

    pub fn culprit(&self, attribute: Attribute) -> Option<&(usize, String)> {
        self.culprits[attribute as usize].as_ref()
    }

    pub fn names(&self) -> Vec<&'static str> {
        let holds = |attribute: Attribute| self.culprits[attribute as usize].is_none();
        let is_implied = |attribute| {
            holds(Attribute::ReadNone)
                && matches!(attribute, Attribute::ReadOnly | Attribute::ArgMemOnly)
        };
        let shown = Attribute::VARIANTS
            .iter()
            .filter(|&&attribute| holds(attribute) && !is_implied(attribute));
        shown.map(Into::into).chain(self.returns_fresh.then_some("fresh")).collect()
    }
}

fn forbids(attribute: Attribute, impurity: Impurity) -> bool {
    match (attribute, impurity) {
        (Attribute::ReadOnly, Impurity::Reads(..)) => false,
        (Attribute::ArgMemOnly, Impurity::Hazard(hazard)) => hazard.intersects(Hazards::BARRIERS),
        (Attribute::ArgMemOnly, Impurity::Allocates | Impurity::Reads(Part::Text, _)) => false,
        (Attribute::ArgMemOnly, Impurity::Reads(part, of) | Impurity::Writes(part, of)) => {
            part == Part::Anything || of.meets(Objects::ELSEWHERE)
        }
        _ => true,
    }
}

/// The gravest way in which the code breaks an attribute of memory, and the statement that does so.
fn impure(attribute: Attribute, code: &Function, accesses: &Accesses) -> Option<(usize, Impurity)> {
    let breach = |behaviour: &Behaviour| {
        behaviour.impurities().find(|&impurity| forbids(attribute, impurity))
    };
    let whole = breach(&accesses.summary.behaviour)?;
    let of_instruction = |(_, id): (usize, Id)| {
        let own = &accesses.each[id.index()];
        let mut seen = Behaviour { makes: own.makes & accesses.outliving, ..Behaviour::default() };
        seen.include(own, Objects::OLD);
        Some((code[id].origin(), breach(&seen)?))
    };
    let culprits = code.code().filter_map(of_instruction);
    let culprit = culprits.min_by_key(|(_, found)| discriminant(found) != discriminant(&whole));
    Some(culprit.unwrap_or((last_statement(code), whole)))
}

fn thrower(frame: &Frame, code: &Function) -> (usize, String) {
    let handlers = code.handlers(&code.successors());
    let throwing = code.code().filter(|&(_, id)| !code[id].effects.nothrow);
    let uncaught = throwing.min_by_key(|&(block, _)| !handlers[block].is_empty());
    match uncaught.map(|(_, id)| &code[id]) {
        Some(one) if one.result.is_bottom() => (one.origin(), "throws".to_owned()),
        Some(one) => (one.origin(), "may throw".to_owned()),
        None => {
            let mut typed = frame.statements.iter();
            let at = typed.position(|one| one.as_ref().is_some_and(|one| !one.effects.nothrow));
            (at.unwrap_or_else(|| last_statement(code)), "may throw".to_owned())
        }
    }
}

fn nonterminator(frame: &Frame, code: &Function) -> (usize, String) {
    let reached = frame.code.body.statements.iter().zip(frame.statements.iter()).enumerate();
    let mut stalls = reached.filter_map(|(at, (statement, inferred))| {
        if !inferred.as_ref()?.effects.terminates {
            Some((at, "is not known to return"))
        } else {
            (statement.op.target()? as usize <= at).then_some((at, "loops, perhaps for ever"))
        }
    });
    let in_cycle = || {
        let is_open = |one: &&Instruction| matches!(one.kind, Kind::Invoke(_) | Kind::Call);
        let call = code.instructions.iter().find(is_open);
        (call.map_or_else(|| last_statement(code), |call| call.origin()), "is not known to return")
    };
    let (at, reason) = stalls.next().unwrap_or_else(in_cycle);
    (at, reason.to_owned())
}

fn last_statement(code: &Function) -> usize {
    code[code.exit(code.blocks.len() - 1)].origin()
}
