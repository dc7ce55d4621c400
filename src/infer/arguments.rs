//! The arguments of a call, whose number may not be known.

use smallvec::SmallVec;

use crate::lattice::{AccessPath, Elem};
use crate::types::{TupleParts, Ty, Types};
use crate::world::ArgumentTypes;

#[derive(Clone, Default, Debug)]
pub struct Arguments {
    /// The function comes first.
    pub items: SmallVec<[Elem; 6]>,
    /// The type of any number of further arguments.
    pub rest: Option<Ty>,
    /// Where each item was read from. Empty for a call that the source does not spell out.
    pub paths: SmallVec<[Option<AccessPath>; 6]>,
}

impl Arguments {
    pub fn of(items: impl IntoIterator<Item = Elem>) -> Self {
        let mut arguments = Self::default();
        items.into_iter().for_each(|item| arguments.items.push(item));
        arguments
    }

    /// The elements of a tuple type. `None` for any other type.
    pub fn of_tuple(types: &Types, tuple: Ty) -> Option<Self> {
        let TupleParts { leading: fixed, repeated: rest, .. } =
            types.tuple_parts(types.unwrap(tuple))?;
        if types.is_dispatch_tuple(tuple) {
            return Some(Self::of(fixed.iter().copied().map(Elem::of)));
        }
        let closed = |element: Ty| match types.closed(element, tuple) {
            open if !types.has_free_vars(open) => open,
            open if types.type_parameter(open).is_some() => Ty::TYPE,
            _ => Ty::ANY,
        };
        let rest = rest.map(closed).filter(|&element| element != Ty::BOTTOM);
        Some(Self { rest, ..Self::of(fixed.iter().map(|&element| Elem::of(closed(element)))) })
    }

    /// `Union{}` when there is no such argument.
    pub fn at(&self, position: usize) -> Elem {
        self.items.get(position).copied().unwrap_or(Elem::of(self.rest.unwrap_or(Ty::BOTTOM)))
    }

    /// All of them, when their number is known.
    pub fn fixed(&self) -> Option<&[Elem]> {
        self.rest.is_none().then_some(&self.items)
    }

    pub fn path(&self, position: usize) -> Option<AccessPath> {
        self.paths.get(position).copied().flatten()
    }

    /// Without the argument at this position.
    pub fn without(&self, position: usize) -> Self {
        let mut left = self.clone();
        if position < left.items.len() {
            left.items.remove(position);
        }
        if position < left.paths.len() {
            left.paths.remove(position);
        }
        left
    }

    pub fn types(&self, types: &Types) -> ArgumentTypes {
        let mut elements = ArgumentTypes::new();
        self.items.iter().for_each(|item| elements.push(item.ty()));
        if let Some(element) = self.rest.filter(|&element| types.may_have_instances(element)) {
            elements.push(types.vararg(element, None));
        }
        elements
    }

    pub fn signature(&self, types: &Types) -> Ty {
        let is_possible = self.items.iter().all(|item| types.may_have_instances(item.ty()));
        if is_possible { types.tuple(&self.types(types)) } else { Ty::BOTTOM }
    }

    /// One for each way to pick a member of every union, if that costs no more than `limit`.
    pub fn split(&self, types: &Types, limit: usize) -> Option<Vec<Self>> {
        if !types.can_split(self.items.iter().map(|item| item.ty()), limit) {
            return None;
        }
        let tys: Vec<Ty> = self.items.iter().map(|item| item.ty()).collect();
        let case = |picked: SmallVec<[Ty; 6]>| Self {
            items: self
                .items
                .iter()
                .zip(picked)
                .map(|(&item, ty)| if item.ty() == ty { item } else { Elem::of(ty) })
                .collect(),
            ..self.clone()
        };
        Some(types.splits(&tys).into_iter().map(case).collect())
    }
}
