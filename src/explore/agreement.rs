//! Holds our types against Julia's own, which are shown and never used.

use std::collections::BTreeMap;

use super::listing::has_result;
use crate::infer::Frame;
use crate::types::{Ty, Types};
use crate::world::{MethodId, Reference};

/// The widened types that we inferred for a frame.
#[derive(Clone, Debug)]
pub struct Claims {
    pub(super) method: MethodId,
    pub(super) signature: Ty,
    returns: Ty,
    statements: Vec<Option<Ty>>,
}

#[derive(Debug)]
pub enum Agreement {
    Compared(Comparison),
    /// Says why there is no comparison.
    Unknown(&'static str),
}

#[derive(Debug)]
pub struct Comparison {
    /// Julia's return type, if it is not ours.
    pub returns: Option<String>,
    /// Julia's type for each lowered statement where it is not ours, by index.
    pub statements: BTreeMap<usize, String>,
    /// Julia's own listings.
    pub typed: String,
    pub optimized: String,
}

impl Agreement {
    pub fn comparison(&self) -> Option<&Comparison> {
        match self {
            Agreement::Compared(comparison) => Some(comparison),
            Agreement::Unknown(_) => None,
        }
    }
}

impl Comparison {
    pub fn differences(&self) -> usize {
        self.statements.len() + usize::from(self.returns.is_some())
    }
}

impl Claims {
    /// Julia's reference is for a plain signature inferred on its own, so a frame that knows more
    /// or less than that has none.
    pub(super) fn of(frame: &Frame, is_recursive_call: bool) -> Result<Self, &'static str> {
        if frame.is_specialized {
            return Err("inferred with constants");
        }
        if frame.is_provisional || is_recursive_call {
            return Err("inside a recursion");
        }
        let statements = frame.code.body.statements.iter().zip(frame.statements.iter());
        let statements = statements.map(|(code, inferred)| {
            let ty = inferred.as_ref().map_or(Ty::BOTTOM, |inferred| inferred.result.ty());
            has_result(&code.op).then_some(ty)
        });
        Ok(Self {
            method: frame.instance.method,
            signature: frame.instance.signature,
            returns: frame.result.ty(),
            statements: statements.collect(),
        })
    }

    pub(super) fn against(&self, types: &Types, reference: &Reference) -> Agreement {
        if reference.statements.len() != self.statements.len() {
            return Agreement::Unknown("Julia inferred other code");
        }
        let other = |ours, julias| (!types.equal(ours, julias)).then(|| types.show(julias));
        let pairs = self.statements.iter().zip(&reference.statements).enumerate();
        Agreement::Compared(Comparison {
            returns: other(self.returns, reference.returns),
            statements: pairs
                .filter_map(|(at, (&ours, &julias))| Some((at, other(ours?, julias?)?)))
                .collect(),
            typed: reference.typed.clone(),
            optimized: reference.optimized.clone(),
        })
    }
}
