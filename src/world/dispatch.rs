//! Which methods a call can reach.
#![allow(unused_variables)]

use std::rc::Rc;

use super::{MethodId, World};
use crate::types::Ty;

#[derive(Clone, PartialEq, Debug)]
pub struct Match {
    pub method: MethodId,
    /// The part of the call that the method accepts.
    pub signature: Ty,
    /// One that the call does not determine is a `Type::Var`.
    pub static_params: Rc<[Ty]>,
    /// Whether the method accepts the whole call.
    pub covers: bool,
}

#[derive(Clone, Debug)]
pub struct Matches {
    /// Most specific first, without the methods that earlier ones hide.
    pub found: Vec<Match>,
    /// Whether some arguments would meet an ambiguity.
    pub ambiguous: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Unmatched {
    TooMany,
    /// The method table is not among the facts.
    Unknown,
}

#[derive(Default)]
pub(super) struct Tables {}

impl World {
    /// The methods for a call of this tuple type, as Julia's inference finds them.
    pub fn matches(&self, signature: Ty, limit: usize) -> Result<Rc<Matches>, Unmatched> {
        todo!()
    }

    /// The method that `invoke` runs: the most specific one that accepts all of `signature`.
    pub fn covering_method(&self, signature: Ty) -> Result<Option<MethodId>, Unmatched> {
        todo!()
    }

    /// The methods of the called function that come closest to accepting a call that has none.
    pub fn nearest_methods(&self, signature: Ty, count: usize) -> Vec<MethodId> {
        todo!()
    }

    /// A method's match for a call, or `None` when they do not overlap.
    pub fn specialize(&self, method: MethodId, signature: Ty) -> Option<Match> {
        todo!()
    }

    /// The signature that Julia compiles for a match, which is wider where it declines to specialize
    /// (`jl_normalize_to_compilable_sig`). `None` when the match is too abstract to compile for.
    pub fn compiled_signature(&self, matched: &Match) -> Option<Ty> {
        todo!()
    }

    /// The signature that inference uses for a `@nospecializeinfer` method.
    pub fn unspecialized_signature(&self, matched: &Match) -> Ty {
        todo!()
    }
}
