//! The items that a splat takes from one collection. Never calls the interpreter.
//!
//! Tuples, named tuples, arrays and `svec`s are read off their types. For any other collection, the
//! interpreter infers one call of `iterate` after another, and an `Iteration` reads their results.

use std::ops::ControlFlow::{self, Break, Continue};

use super::arguments::Arguments;
use super::rules::Rules;
use super::{Call, Effects, Spread};
use crate::lattice::{Elem, Lattice, Operation};
use crate::types::{Ty, TypeName, Value};

impl Spread {
    pub(super) fn of(items: Vec<Elem>, rest: Option<Ty>) -> Self {
        Self { items, rest: rest.filter(|&element| element != Ty::BOTTOM), iteration: Vec::new() }
    }

    pub(super) fn anything() -> Self {
        Self::of(Vec::new(), Some(Ty::ANY))
    }

    pub(super) fn item_types(&self) -> impl Iterator<Item = Ty> {
        self.items.iter().map(|item| item.ty()).chain(self.rest)
    }

    /// The items of a collection that Julia reads without calling `iterate`.
    pub(super) fn stored(lattice: &Lattice, collection: Elem) -> Option<Self> {
        let (types, ty) = (&lattice.types, collection.ty());
        // Julia makes no use of the bound on an element type that is left open.
        let array = |item: Ty| match types.is_proper_type(item) && !types.has_free_vars(item) {
            true => Self::of(Vec::new(), Some(item)),
            false => Self::anything(),
        };
        match (collection.constant().map(|val| types.value(val)), types.as_data(types.unwrap(ty))) {
            (Some(Value::Svec(items)), _) => {
                Some(Self::of(items.iter().map(|&item| lattice.constant(item)).collect(), None))
            }
            _ if ty == Ty::SIMPLE_VECTOR => Some(Self::anything()),
            (_, Some((TypeName::ARRAY, params))) => Some(array(params[0])),
            (_, Some((TypeName::GENERIC_MEMORY, params))) => Some(array(params[1])),
            (_, Some((TypeName::NAMED_TUPLE, params))) => {
                let values = types.intersect(types.closed(params[1], ty), Ty::TUPLE);
                Self::of_tuples(lattice, collection, values)
            }
            _ => Self::of_tuples(lattice, collection, ty),
        }
    }

    /// `None` unless each member of `ty` is a tuple. Several merge only if they have one length.
    fn of_tuples(lattice: &Lattice, collection: Elem, ty: Ty) -> Option<Self> {
        let members = lattice.types.alternatives(ty).into_iter();
        let tuples = members.map(|member| Arguments::of_tuple(&lattice.types, member));
        let tuples: Vec<Arguments> = tuples.collect::<Option<_>>()?;
        let length = tuples[0].items.len();
        Some(if let [only] = &tuples[..] {
            let mut items = lattice.known_fields(collection).unwrap_or_default().into_vec();
            items.extend(only.items.iter().skip(items.len()));
            for (index, item) in items.iter_mut().enumerate() {
                *item = lattice.after(Operation::Field(index), &[collection], *item);
            }
            Self::of(items, only.rest)
        } else if tuples.iter().all(|tuple| tuple.fixed().is_some_and(|all| all.len() == length)) {
            let merged = |at: usize| {
                tuples.iter().fold(Elem::BOTTOM, |all, tuple| lattice.merge(all, tuple.items[at]))
            };
            Self::of((0..length).map(merged).collect(), None)
        } else {
            Self::anything()
        })
    }
}

/// Why an iteration needs no further call of `iterate`.
#[derive(Clone, Copy)]
pub enum Ending {
    /// `nothing` surely follows the counted items.
    Exhausted,
    /// Any number of items of the tail's type follow them.
    Open,
    /// Any items follow them, from states for which `iterate` was not inferred.
    Unexplored,
    /// It may end after the counted items, and if it goes on it never ends.
    NowOrNever,
    /// A counted item came with no new state, so it never ends.
    Repeats,
    /// No step gives `nothing`, so it throws or never ends.
    Diverges,
}

impl Ending {
    /// The effects beyond those of the calls that were inferred.
    pub fn effects(self) -> Effects {
        match self {
            Ending::Exhausted | Ending::Open => Effects::TOTAL,
            Ending::Unexplored => Effects::UNKNOWN,
            Ending::NowOrNever | Ending::Repeats => Effects { terminates: false, ..Effects::TOTAL },
            Ending::Diverges => Effects { terminates: false, ..Effects::THROWS },
        }
    }
}

/// What the results of `iterate` have shown so far. Items are counted while each step surely
/// yields one. From the first step that may not, they merge into a tail until that stops growing.
pub struct Iteration<'a> {
    rules: Rules<'a>,
    lattice: &'a Lattice,
    most_items: usize,
    counted: Spread,
    /// The state that came with the last counted item.
    state: Option<Elem>,
    tail: Option<Tail>,
}

#[derive(Clone, Copy)]
struct Tail {
    item: Ty,
    state: Ty,
    may_be_empty: bool,
}

impl<'a> Iteration<'a> {
    pub fn new(rules: Rules<'a>, lattice: &'a Lattice, most_items: usize) -> Self {
        let counted = Spread::of(Vec::new(), None);
        Self { rules, lattice, most_items, counted, state: None, tail: None }
    }

    /// Takes one call of `iterate` with its result, and gives the state for the next.
    pub fn advance(&mut self, call: Call, result: Elem) -> ControlFlow<Ending, Elem> {
        if self.tail.is_some() {
            return self.extend_tail(result.ty());
        }
        self.counted.iteration.push((call, result));
        match self.lattice.types.tuple_parts(result.ty()).map(|it| (it.leading, it.repeated)) {
            Some(([_, _], None)) if self.counted.items.len() < self.most_items => {
                self.count(result)
            }
            _ if result.ty() == Ty::NOTHING => Break(Ending::Exhausted),
            _ => self.extend_tail(result.ty()),
        }
    }

    fn count(&mut self, pair: Elem) -> ControlFlow<Ending, Elem> {
        let lattice = self.lattice;
        let [item, state] =
            [1, 2].map(|index| self.rules.field(pair, lattice.literal(lattice.types.int(index))));
        self.counted.items.push(item);
        match self.state.replace(state) {
            Some(before) if lattice.le(state, before) => Break(Ending::Repeats),
            _ => Continue(state),
        }
    }

    fn extend_tail(&mut self, result: Ty) -> ControlFlow<Ending, Elem> {
        let types = &self.lattice.types;
        let may_end = types.overlaps(result, Ty::NOTHING);
        let tail = self.tail.get_or_insert(Tail {
            item: Ty::BOTTOM,
            state: Ty::BOTTOM,
            may_be_empty: may_end,
        });
        if tail.item != Ty::ANY {
            let pair = types.intersect(result, types.tuple(&[Ty::ANY, Ty::ANY]));
            match types.params_of(pair, TypeName::TUPLE) {
                Some(&[item, state])
                    if !(types.subtype(item, tail.item) && types.subtype(state, tail.state)) =>
                {
                    tail.item = types.widened_union(tail.item, item);
                    tail.state = types.widened_union(tail.state, state);
                    return Continue(Elem::of(tail.state));
                }
                None if pair != Ty::BOTTOM => tail.item = Ty::ANY,
                _ if may_end => return Break(Ending::Open),
                _ if tail.may_be_empty => return Break(Ending::NowOrNever),
                _ => return Break(Ending::Diverges),
            }
        }
        // Julia stops once the items are `Any`, even if there are new states.
        let state = types.declared_field(self.rules.subtract(result, Ty::NOTHING), 1);
        Break(if types.subtype(state, tail.state) { Ending::Open } else { Ending::Unexplored })
    }

    pub fn finish(self, ending: Ending) -> Spread {
        match ending {
            Ending::Exhausted => self.counted,
            Ending::Open | Ending::Unexplored => {
                Spread::of(self.counted.items, self.tail.map(|tail| tail.item))
            }
            Ending::NowOrNever => Spread::of(self.counted.items, None),
            Ending::Repeats | Ending::Diverges => Spread::of(vec![Elem::BOTTOM], None),
        }
    }
}
