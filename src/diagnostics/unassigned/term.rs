//! Expressions in a normal form, so that two ways to write one test are the same term.

use std::rc::Rc;

use crate::ir::{Operand, Slot};
use crate::types::{Sym, Val};

#[derive(Clone, PartialEq, Debug)]
pub enum Term {
    Bool(bool),
    Number(f64),
    /// Any other constant. For a member of an `@enum`, with the number of its members.
    Constant(Val, Option<usize>),
    /// What the variable holds now.
    Variable(Slot),
    /// A global or a static parameter.
    Name(Operand),
    /// What a variable holds before it is assigned.
    Unassigned,
    /// A value that may differ each time that it is computed.
    Unknown,
    Apply(Head, Rc<[Term]>),
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Head {
    Not,
    Or,
    Equal,
    /// Of integers, for which `a <= b` is `!(b < a)`.
    Less,
    /// Of floats, for which both fail on a NaN.
    Below,
    AtMost,
    IsDefined,
    /// Its first operand is in its second, a tuple.
    In,
    /// Its operand, plus this.
    Offset(i64),
    Add,
    Subtract,
    IsOdd,
    Length,
    /// Of an array, along an axis.
    Size,
    /// A tuple or a vector of these items.
    Items,
    /// From its first operand to its second, by this step.
    Range(i64),
    /// A collection that is as long as its operand.
    Reordered,
    /// The same, with each item paired with its number.
    Numbered,
    /// The result of `iterate` on its operand, after so many earlier turns.
    Turn(i64),
    /// `iterate` on the state of this turn.
    NextTurn,
    /// A part of a tuple, counting from 1.
    Part(i64),
    Field(Sym),
    /// The function, then its arguments.
    Call,
}

/// How many turns of a loop are told apart.
const TURNS: i64 = 3;
const NOTHING: Term = Term::Constant(Val::NOTHING, None);

impl Term {
    /// With no simplification.
    pub fn raw(head: Head, operands: impl Into<Rc<[Term]>>) -> Term {
        Term::Apply(head, operands.into())
    }

    pub fn parts(&self) -> Option<(Head, &[Term])> {
        match self {
            Term::Apply(head, operands) => Some((*head, operands)),
            _ => None,
        }
    }

    pub fn any(&self, test: &impl Fn(&Term) -> bool) -> bool {
        test(self) || self.parts().is_some_and(|(_, all)| all.iter().any(|it| it.any(test)))
    }

    pub fn size(&self) -> usize {
        1 + self.parts().map_or(0, |(_, all)| all.iter().map(Term::size).sum())
    }

    pub fn is_constant(&self) -> bool {
        matches!(self, Term::Bool(_) | Term::Number(_) | Term::Constant(..))
    }

    /// Replaces the parts that `change` gives a term for, and simplifies.
    pub fn rewritten(&self, change: &impl Fn(&Term) -> Option<Term>) -> Term {
        change(self).unwrap_or_else(|| match self {
            Term::Apply(head, all) => {
                Term::apply(*head, &Vec::from_iter(all.iter().map(|it| it.rewritten(change))))
            }
            leaf => leaf.clone(),
        })
    }

    pub fn negated(self) -> Term {
        Term::apply(Head::Not, &[self])
    }

    pub fn length(self) -> Term {
        Term::apply(Head::Length, &[self])
    }

    /// Whether the collection has more than so many items.
    pub fn longer_than(self, count: i64) -> Term {
        Term::apply(Head::Less, &[Term::Number(count as f64), self.length()])
    }

    fn plus(self, offset: i64) -> Term {
        Term::apply(Head::Offset(offset), &[self])
    }

    /// The term as another, plus a constant.
    pub fn linear(&self) -> (&Term, i64) {
        match self.parts() {
            Some((Head::Offset(offset), [base])) => (base, offset),
            _ => (self, 0),
        }
    }

    fn integer(&self) -> Option<i64> {
        match *self {
            Term::Number(n) if n.fract() == 0.0 && n.abs() < 1e9 => Some(n as i64),
            _ => None,
        }
    }

    pub fn apply(head: Head, operands: &[Term]) -> Term {
        Term::simplified(head, operands).unwrap_or_else(|| Term::raw(head, operands))
    }

    fn simplified(head: Head, operands: &[Term]) -> Option<Term> {
        let inner = operands.first()?.parts();
        Some(match (head, operands, inner) {
            (Head::Not, &[Term::Bool(truth)], _) => Term::Bool(!truth),
            (Head::Not, _, Some((Head::Not, [test]))) => test.clone(),
            (Head::IsDefined, [Term::Unassigned], _) => Term::Bool(false),
            (Head::IsDefined, [value], _) if !matches!(value, Term::Variable(_)) => {
                Term::Bool(true)
            }
            (Head::Equal, [test, Term::Bool(true)], _) if !test.is_constant() => test.clone(),
            (Head::Equal, [test, Term::Bool(false)], _) if !test.is_constant() => {
                test.clone().negated()
            }
            (Head::Equal, [a, b], _) if a.is_constant() && !b.is_constant() => {
                Term::apply(head, &[b.clone(), a.clone()])
            }
            (Head::Equal, [_, other], Some((Head::Turn(turn), [items]))) if *other == NOTHING => {
                items.clone().longer_than(turn).negated()
            }
            (Head::In, [item, set], _) if let Some((Head::Items, all)) = set.parts() => {
                let is = |it: &Term| Term::apply(Head::Equal, &[item.clone(), it.clone()]);
                Term::raw(Head::Or, Vec::from_iter(all.iter().map(is)))
            }
            // A range has an item if `0 < b - a + 1`, which a guard writes as `!(b < a)`.
            (Head::Less, [Term::Number(0.0), size], _)
                if let (difference, 1) = size.linear()
                    && let Some((Head::Subtract, bounds)) = difference.parts() =>
            {
                Term::apply(Head::Less, bounds).negated()
            }
            (Head::Offset(0), [base], _) => base.clone(),
            (Head::Offset(offset), &[Term::Number(n)], _) => Term::Number(n + offset as f64),
            (Head::Offset(offset), _, Some((Head::Offset(more), [base]))) => {
                base.clone().plus(offset.checked_add(more)?)
            }
            (Head::Add, [a, b], _) => match b.integer() {
                Some(offset) => a.clone().plus(offset),
                None => b.clone().plus(a.integer()?),
            },
            (Head::Subtract, [a, b], _) => a.clone().plus(-b.integer()?),
            (Head::Length, _, Some((Head::Items, all))) => Term::Number(all.len() as f64),
            (Head::Length, _, Some((Head::Reordered | Head::Numbered, [items]))) => {
                items.clone().length()
            }
            // It may come out negative, which serves as well as zero for telling if it is empty.
            (Head::Length, _, Some((Head::Range(step), [first, last]))) => {
                let ends = if step > 0 {
                    [last.clone(), first.clone()]
                } else {
                    [first.clone(), last.clone()]
                };
                Term::apply(Head::Subtract, &ends).plus(1)
            }
            (Head::NextTurn, _, Some((Head::Turn(turn), items))) if turn + 1 < TURNS => {
                Term::raw(Head::Turn(turn + 1), items)
            }
            (Head::Part(1), _, Some((Head::Turn(turn), [items]))) => match items.parts()? {
                (Head::Range(step), [first, _]) => first.clone().plus(step * turn),
                (Head::Numbered, _) => {
                    Term::raw(Head::Items, [Term::Number(turn as f64 + 1.0), Term::Unknown])
                }
                (Head::Items, all) => all.get(turn as usize)?.clone(),
                _ => return None,
            },
            (Head::Part(index), _, Some((Head::Items, all))) => {
                all.get(usize::try_from(index - 1).ok()?)?.clone()
            }
            _ => return None,
        })
    }
}
