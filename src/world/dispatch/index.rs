//! Narrows a method table to the entries that a call may overlap, by the names of its arguments.
//!
//! A type that is not abstract has no subtypes. So such an argument can fit only a parameter that
//! names it or one of its supertypes, and likewise for the `T` of an argument `Type{T}`. Parameters
//! that names do not decide are listed as open, and are candidates for every argument.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::types::{Shape, Ty, Type, TypeName, Types};
use crate::world::TableEntry;

/// This many candidates or fewer are tried without narrowing them further.
const SHORT: usize = 4;
/// How many arguments after the function are indexed.
const POSITIONS: usize = 3;

pub type Room = SmallVec<[TableEntry; 32]>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    InstanceOf(TypeName),
    TypeBelow(TypeName),
    Open,
}

#[derive(Default)]
pub struct Table {
    /// Most specific first.
    pub entries: Vec<TableEntry>,
    /// For an argument's position and a key, indices into `entries`.
    index: FxHashMap<(usize, Key), SmallVec<[u32; 4]>>,
}

impl Table {
    pub fn new(types: &Types, entries: Vec<TableEntry>) -> Self {
        let mut index = FxHashMap::<_, SmallVec<_>>::default();
        for (entry, place) in entries.iter().zip(0..).filter(|_| entries.len() > SHORT) {
            let parameters = types.tuple_parts(types.unwrap(entry.signature));
            for position in 1..=POSITIONS {
                let mut list = |key| index.entry((position, key)).or_default().push(place);
                match parameters.map(|parameters| parameters.element(position)) {
                    Some(Some(parameter)) => keys(types, parameter, false, &mut list),
                    Some(None) => {}
                    None => list(Key::Open),
                }
            }
        }
        Self { entries, index }
    }

    /// All entries that overlap the call, and some more, in order. They may be put in `room`.
    pub fn candidates<'a>(
        &'a self,
        types: &Types,
        call: Ty,
        room: &'a mut Room,
    ) -> &'a [TableEntry] {
        let arguments = types.tuple_parts(types.unwrap(call)).filter(|_| !self.index.is_empty());
        let arguments = arguments.map_or(&[][..], |arguments| arguments.leading);
        let (mut fewest, mut count) = (None, self.entries.len());
        for (position, &argument) in arguments.iter().enumerate().skip(1).take(POSITIONS) {
            let Some(keys) = accepting(types, argument).filter(|_| count > SHORT) else { continue };
            let mut lists = SmallVec::<[&[u32]; 6]>::new();
            keys.filter_map(|key| self.index.get(&(position, key))).for_each(|it| lists.push(it));
            let listed = lists.iter().map(|list| list.len()).sum();
            if listed < count {
                (fewest, count) = (Some(lists), listed);
            }
        }
        let Some(lists) = fewest else { return &self.entries };
        let mut places = SmallVec::<[u32; 32]>::new();
        lists.iter().copied().flatten().for_each(|&place| places.push(place));
        places.sort_unstable();
        places.dedup();
        places.iter().for_each(|&place| room.push(self.entries[place as usize]));
        room
    }
}

/// Gives `list` the keys under which a parameter is found. `in_type` for the `T` of a `Type{T}`.
fn keys(types: &Types, parameter: Ty, in_type: bool, list: &mut dyn FnMut(Key)) {
    let head = types.head(parameter);
    match *types.get(head) {
        Type::Union(ref members) => members.iter().for_each(|&it| keys(types, it, in_type, list)),
        _ if !in_type && let Some(instance) = types.type_parameter(head) => {
            keys(types, instance, true, list);
        }
        Type::Data { name, .. } if in_type => list(Key::TypeBelow(name)),
        Type::Data { name, .. } if !types.is_kind(head) => list(Key::InstanceOf(name)),
        // No argument that is looked up is `Union{}`, or the type of it.
        Type::Bottom => {}
        _ => list(Key::Open),
    }
}

/// The keys of the parameters that an argument may fit; `None` if names do not tell.
fn accepting(types: &Types, argument: Ty) -> Option<impl Iterator<Item = Key>> {
    let (named, key): (_, fn(TypeName) -> Key) = match types.type_parameter(argument) {
        Some(instance) => (instance, Key::TypeBelow),
        None => (argument, Key::InstanceOf),
    };
    let (name, _) = types.as_data(types.unwrap(named))?;
    let is_decided = name != TypeName::TYPE
        && !types.is_kind(named)
        && (named != argument || types.definition(name).shape != Shape::Abstract);
    let anything = (named != argument).then_some(Key::InstanceOf(TypeName::ANY));
    let named = types.lineage(name).iter().map(move |&name| key(name));
    is_decided.then(|| named.chain(anything).chain([Key::Open]))
}
