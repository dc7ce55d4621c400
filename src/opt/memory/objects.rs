//! Sets of mutable objects, and the parts of them that code touches.

use std::ops::{BitAnd, BitOr, BitOrAssign};

use crate::types::{Sym, Ty, TypeName, Types};

/// Further arguments count as `ELSEWHERE`.
const ARGUMENTS: usize = 16;
/// Further sites share these, which only makes more objects look alike.
pub const SITES: usize = 128 - FIRST_SITE;
const FIRST_SITE: usize = 2 + 2 * ARGUMENTS;

/// Mutable objects, by where they come from. An old one existed when the frame was entered, or was
/// made by code that is not seen; any two of those may be the same. A new one is known by the site
/// that made it, and is the same as no other.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Default, Debug)]
pub struct Objects(u128);

impl Objects {
    pub const NONE: Objects = Objects(0);
    /// The old objects that no argument is known to lead to.
    pub const ELSEWHERE: Objects = Objects(1);
    /// The strings that are not known to be new, as what a pointer or an array may lead into.
    pub const TEXT: Objects = Objects(1 << (FIRST_SITE - 1));
    pub const OLD: Objects = Objects((1 << FIRST_SITE) - 1);
    pub const NEW: Objects = Objects(!Objects::OLD.0);
    const ARGUMENTS_THEMSELVES: Objects = Objects(((1 << ARGUMENTS) - 1) << 1);

    /// What an argument is, or holds by value.
    pub fn argument(index: usize) -> Objects {
        if index < ARGUMENTS { Objects(2 << index) } else { Objects::ELSEWHERE }
    }

    pub fn site(number: usize) -> Objects {
        Objects(1 << (FIRST_SITE + number % SITES))
    }

    /// What the old ones among these led to when the frame was entered.
    pub fn behind(self) -> Objects {
        let arguments = (self & Objects::ARGUMENTS_THEMSELVES).0;
        Objects((self & Objects::OLD).0 & !arguments | arguments << ARGUMENTS)
    }

    pub fn sites(self) -> impl Iterator<Item = usize> {
        let rest = |bits: u128| (bits != 0).then_some(bits);
        std::iter::successors(rest(self.0 >> FIRST_SITE), move |bits| rest(bits & (bits - 1)))
            .map(|bits| bits.trailing_zeros() as usize)
    }

    /// The first argument that is one of these or leads to one.
    pub fn first_argument(self) -> Option<usize> {
        (0..ARGUMENTS).find(|&index| self.behind().meets(Objects::argument(index).behind()))
    }

    pub fn meets(self, other: Objects) -> bool {
        self & other != Objects::NONE
    }

    pub fn without(self, other: Objects) -> Objects {
        Objects(self.0 & !other.0)
    }

    /// Adds to the set, and says whether that changed it.
    pub fn grow(&mut self, more: Objects) -> bool {
        let old = *self;
        *self |= more;
        *self != old
    }

    /// Memory that seems to belong to no object may be a type's, whose fields can be reached.
    pub fn or_elsewhere(self) -> Objects {
        if self == Objects::NONE { Objects::ELSEWHERE } else { self }
    }

    fn may_alias(self, other: Objects) -> bool {
        self.meets(other) || (self.meets(Objects::OLD) && other.meets(Objects::OLD))
    }
}

impl BitOr for Objects {
    type Output = Objects;

    fn bitor(self, other: Objects) -> Objects {
        Objects(self.0 | other.0)
    }
}

impl BitOrAssign for Objects {
    fn bitor_assign(&mut self, other: Objects) {
        self.0 |= other.0;
    }
}

impl BitAnd for Objects {
    type Output = Objects;

    fn bitand(self, other: Objects) -> Objects {
        Objects(self.0 & other.0)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Part {
    /// With no name, any field of that type.
    Field(Ty, Option<Sym>),
    /// With their type, if it is known. That proves nothing, since `unsafe_wrap` can give one buffer two.
    Elements(Option<Ty>),
    /// Any global variable, since `import a as b` can give one two names.
    Global,
    /// The bytes of any string.
    Text,
    /// What a pointer into the object can reach: its elements, or its fields.
    Bytes,
    /// Any memory at all.
    Anything,
}

impl Part {
    /// Of an array, its memory or a reference into that.
    pub fn elements_of(types: &Types, holder: Ty) -> Part {
        Part::Elements(match types.as_data(holder).filter(|_| types.is_concrete(holder)) {
            Some((TypeName::ARRAY, &[element, _])) => Some(element),
            Some((TypeName::GENERIC_MEMORY | TypeName::GENERIC_MEMORY_REF, &[_, element, _])) => {
                Some(element)
            }
            _ => None,
        })
    }

    /// Whether two parts share no memory unless a string changes, or one buffer has two types.
    fn is_of_other_type(self, other: Part, types: &Types) -> bool {
        match (self, other) {
            (Part::Anything, _) | (_, Part::Anything) => false,
            (Part::Elements(Some(one)), Part::Elements(Some(other))) => {
                !(types.subtype(one, other) && types.subtype(other, one))
            }
            (Part::Text, _)
            | (_, Part::Text)
            | (Part::Elements(_), Part::Field(..))
            | (Part::Field(..), Part::Elements(_)) => true,
            _ => false,
        }
    }
}

/// The memory that code may read, or may write.
#[derive(Clone, PartialEq, Eq, Hash, Default, Debug)]
pub struct Footprint(Vec<(Part, Objects)>);

impl Footprint {
    pub fn add(&mut self, part: Part, mut objects: Objects) {
        if matches!(part, Part::Elements(_) | Part::Bytes) && objects.meets(Objects::TEXT) {
            self.add(Part::Text, Objects::ELSEWHERE);
            objects = objects.without(Objects::TEXT);
        }
        match self.0.iter_mut().find(|known| known.0 == part) {
            Some(known) => known.1 |= objects,
            None if objects != Objects::NONE => self.0.push((part, objects)),
            None => {}
        }
    }

    /// Adds another footprint, with its objects renamed.
    pub fn include(&mut self, other: &Footprint, rename: impl Fn(Objects) -> Objects) {
        for (part, objects) in other.places() {
            self.add(part, rename(objects));
        }
    }

    pub fn keep(&mut self, wanted: Part) {
        self.0.retain(|place| place.0 == wanted);
    }

    pub fn remove(&mut self, unwanted: Part) {
        self.0.retain(|place| place.0 != unwanted);
    }

    pub fn objects_of(&self, wanted: Part) -> Objects {
        self.0.iter().find(|place| place.0 == wanted).map_or(Objects::NONE, |place| place.1)
    }

    pub fn has(&self, wanted: Part) -> bool {
        self.0.iter().any(|place| place.0 == wanted)
    }

    pub fn places(&self) -> impl Iterator<Item = (Part, Objects)> {
        self.0.iter().copied()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The first place of this footprint that the other may share. If it `is_typed`, objects of
    /// different types are taken to be apart.
    pub fn overlap(
        &self,
        other: &Footprint,
        types: &Types,
        is_typed: bool,
    ) -> Option<(Part, Objects)> {
        use Part::{Bytes, Elements};
        // An array's size and the place of its elements belong to the runtime.
        let is_array = |ty| types.as_data(types.unwrap(ty)).is_some_and(|it| it.0.hides_elements());
        self.places().find(|&(part, objects)| {
            other.places().any(|(other_part, others)| match (part, other_part) {
                _ if is_typed && part.is_of_other_type(other_part, types) => false,
                (Part::Anything, _) | (_, Part::Anything) => true,
                (Part::Global, Part::Global) | (Part::Text, Part::Text) => true,
                // `unsafe_wrap` can lay an array over any object whose address has been taken.
                (Elements(_) | Bytes | Part::Text, Elements(_) | Bytes | Part::Text) => {
                    objects.may_alias(others)
                }
                (Elements(_) | Bytes, Part::Field(owner, _))
                | (Part::Field(owner, _), Elements(_) | Bytes) => {
                    objects.may_alias(others) && !is_array(owner)
                }
                (Part::Field(owner, name), Part::Field(other_owner, other_name)) => {
                    objects.may_alias(others)
                        && name.zip(other_name).is_none_or(|(name, other)| name == other)
                        && types.overlaps(owner, other_owner)
                }
                _ => false,
            })
        })
    }
}
