//! Tuple types, seen as some leading elements and a tail that repeats.

use smallvec::SmallVec;

use super::{Ty, Type, TypeName, Types};

/// A `Vararg` of greater length stays as it is, so that `NTuple{10^9, Int}` costs nothing.
const LONGEST_EXPANSION: i64 = 1 << 14;

#[derive(Clone, Copy)]
pub struct TupleParts<'a> {
    pub leading: &'a [Ty],
    /// The element of the final `Vararg`, if there is one.
    pub repeated: Option<Ty>,
    /// The length of that `Vararg`, if it names one.
    pub length: Option<Ty>,
}

impl TupleParts<'_> {
    /// The type of the element at `index`, if the tuple can be that long.
    pub fn element(&self, index: usize) -> Option<Ty> {
        self.leading.get(index).copied().or(self.repeated)
    }

    /// Whether some length suits both.
    pub fn may_be_as_long_as(&self, other: &TupleParts) -> bool {
        (self.repeated.is_some() || self.leading.len() >= other.leading.len())
            && (other.repeated.is_some() || other.leading.len() >= self.leading.len())
    }
}

impl Types {
    /// `Tuple{params...}`: a `Vararg` of known length is expanded, a `Union{}` element gives `Union{}`.
    pub fn tuple(&self, params: &[Ty]) -> Ty {
        let TupleParts { leading, repeated, length } = self.split_params(params);
        if leading.contains(&Ty::BOTTOM) {
            return Ty::BOTTOM;
        }
        match (repeated, length.and_then(|length| self.int_param(length))) {
            (Some(element), Some(count @ 0..=LONGEST_EXPANSION)) => {
                let mut elements = SmallVec::<[Ty; 8]>::from_slice(leading);
                elements.resize(leading.len() + count as usize, element);
                self.tuple(&elements)
            }
            (Some(Ty::BOTTOM), None) if length.is_none() => self.data(TypeName::TUPLE, leading),
            _ => self.data(TypeName::TUPLE, params),
        }
    }

    pub fn tuple_parts(&self, ty: Ty) -> Option<TupleParts<'_>> {
        self.params_of(ty, TypeName::TUPLE).map(|params| self.split_params(params))
    }

    pub(super) fn split_params<'a>(&self, params: &'a [Ty]) -> TupleParts<'a> {
        if let [leading @ .., last] = params
            && let Type::Vararg { element, length } = *self.get(*last)
        {
            return TupleParts { leading, repeated: Some(element), length };
        }
        TupleParts { leading: params, repeated: None, length: None }
    }

    /// The `Int` that a type parameter is.
    pub fn int_param(&self, param: Ty) -> Option<i64> {
        match *self.get(param) {
            Type::Value(val) => self.as_int(val),
            _ => None,
        }
    }

    /// An `Int` as a type parameter.
    pub fn param_of_int(&self, n: i64) -> Ty {
        self.value_param(self.int(n))
    }
}
