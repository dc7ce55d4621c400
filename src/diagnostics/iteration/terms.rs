//! Where an operand's value comes from, and an index as a sum of such values.

use rustc_hash::FxHashMap;

use crate::diagnostics::advice::is_julias;
use crate::diagnostics::contexts::type_name;
use crate::diagnostics::point::Point;
use crate::diagnostics::reaching::reaching;
use crate::ir::{Op, Operand, Slot};
use crate::types::{Ty, Types};

/// How many operations deep an index is taken apart.
const DEEPEST: usize = 6;

/// A value that is no copy of another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Atom {
    /// The result of the statement at this index.
    Made(usize),
    /// An argument, or a variable that several assignments may have set.
    Variable(Slot),
    /// A literal, a global or a static parameter.
    Named(Operand),
}

/// Whole multiples of atoms, and a constant.
#[derive(Clone, PartialEq, Default)]
pub struct Sum {
    pub terms: FxHashMap<Atom, i64>,
    pub constant: i64,
}

pub fn origin(mut point: Point, mut index: usize) -> Atom {
    let mut copy = None;
    loop {
        let from = match point.statement().op.operands()[index] {
            Operand::Ssa(at) => point.context.at(at as usize),
            Operand::Slot(slot) => {
                let found = reaching(point, slot);
                let is_sure = point.operands().get(index).is_some_and(|it| !it.maybe_undefined());
                match found.assignments[..] {
                    [only] if is_sure && !found.is_argument && only.at < point.at => {
                        *copy.insert(only)
                    }
                    [] => return Atom::Variable(slot),
                    // The variable may have changed since it was copied.
                    _ => return copy.map_or(Atom::Variable(slot), |copy| Atom::Made(copy.at)),
                }
            }
            other => return Atom::Named(other),
        };
        if !matches!(from.statement().op, Op::Read(_)) || from.at >= point.at {
            return Atom::Made(from.at);
        }
        (point, index) = (from, 0);
    }
}

/// The call that gives an operand its value, with the name of the library function that it calls.
pub fn made_by(point: Point<'_>, index: usize) -> Option<(Point<'_>, String)> {
    let Atom::Made(at) = origin(point, index) else { return None };
    let call = point.context.at(at);
    Some((call, call.library_function()?))
}

/// Whether a library's call surely gives a new array, which shares its memory with no other.
pub fn makes_array(call: Point) -> bool {
    let tree = call.context.calls.tree;
    let callees = call.inferred().map(|it| it.callees()).unwrap_or_default();
    let is_unshared = |id| tree.optimizations.returns_unshared(&tree.analysis, id);
    call.library_function().is_some()
        && !callees.is_empty()
        && callees.iter().all(|it| it.frame().is_some_and(is_unshared))
}

/// Whether a type is, or has as an ancestor, one of Base's by this name.
pub fn is_base(types: &Types, ty: Ty, name: &str) -> bool {
    let mut ancestors = std::iter::successors(Some(ty), |&it| {
        (it != Ty::ANY && types.as_data(it).is_some()).then(|| types.supertype(it))
    });
    ancestors.any(|it| {
        let parts = type_name(types, it).map(|name| types.name_parts(name));
        parts.is_some_and(|it| is_julias(types, it.module) && types.text(it.name) == name)
    })
}

impl Sum {
    pub fn of(point: Point, index: usize) -> Self {
        Self::within(point, index, DEEPEST)
    }

    pub fn atom(atom: Atom) -> Self {
        Self { terms: [(atom, 1)].into_iter().collect(), constant: 0 }
    }

    fn within(point: Point, index: usize, levels: usize) -> Self {
        let known = point.operands()[index].constant().and_then(|it| point.types().as_int(it));
        let parts = || {
            let (call, function) = made_by(point, index).filter(|_| levels > 0)?;
            Self::of_call(call, &function, levels - 1)
        };
        match known {
            Some(constant) => Self { constant, ..Self::default() },
            None => parts().unwrap_or_else(|| Self::atom(origin(point, index))),
        }
    }

    /// The value of a call, if it is a sum.
    pub fn of_result(call: Point) -> Option<Self> {
        Self::of_call(call, &call.library_function()?, DEEPEST)
    }

    fn of_call(call: Point, function: &str, levels: usize) -> Option<Self> {
        let (operands, part) = (call.operands(), |index| Self::within(call, index, levels));
        match (function, operands.len()) {
            _ if call.result().ty() != Ty::INT => None,
            // `@threads` takes its variable from the range, which then stands for its own offset.
            ("getindex", 3) if is_base(call.types(), operands[1].ty(), "AbstractUnitRange") => {
                part(2).plus(&Self::atom(origin(call, 1)), 1)
            }
            ("+", count) => (1..count).try_fold(Self::default(), |all, it| all.plus(&part(it), 1)),
            ("-", 2) => Self::default().plus(&part(1), -1),
            ("-", 3) => part(1).plus(&part(2), -1),
            ("*", 3) => {
                let (left, right) = (part(1), part(2));
                let (factor, other) = match left.as_constant() {
                    Some(factor) => (factor, right),
                    None => (right.as_constant()?, left),
                };
                Self::default().plus(&other, factor)
            }
            _ => None,
        }
    }

    /// With a multiple of another added. `None` if a number overflows.
    pub fn plus(mut self, other: &Sum, times: i64) -> Option<Self> {
        for (&atom, &count) in &other.terms {
            let own = self.terms.entry(atom).or_default();
            *own = own.checked_add(count.checked_mul(times)?)?;
        }
        self.terms.retain(|_, count| *count != 0);
        self.constant = self.constant.checked_add(other.constant.checked_mul(times)?)?;
        Some(self)
    }

    pub fn as_constant(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.constant)
    }
}
