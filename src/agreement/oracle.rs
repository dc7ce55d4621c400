//! Asks for Julia's own inference. Losing Julia there is a lapse and no error, since our own
//! answer stands without it.

use std::cell::OnceCell;
use std::rc::Rc;

use anyhow::{Result, bail};

use super::claims::Inference;
use super::{Agreement, Claims};
use crate::julia::{Live, Verdicts};
use crate::read::{Loss, Reader};
use crate::types::{Memo, Ty};
use crate::world::{Match, MethodId, Reference, World};

const LAPSED: &str = "Julia did not answer";

/// An answer of Julia's, or why there is none.
type Answer<T> = Result<T, &'static str>;

pub struct Oracle {
    reader: Rc<Reader>,
    world: Rc<World>,
    inferences: Memo<(MethodId, Ty), Option<Rc<Inference>>>,
    /// If not, Julia's inference is neither asked for nor read from a capture.
    pub is_wanted: bool,
    /// Whether this Julia replaces one that lapsed. It is not asked, but the next one is again.
    pub follows_lapse: bool,
    lapse: OnceCell<Loss>,
}

/// Julia's own code, as it prints it.
#[derive(Debug)]
pub struct Listings {
    pub typed: String,
    pub optimized: String,
}

impl Oracle {
    pub fn new(reader: Rc<Reader>, world: Rc<World>) -> Self {
        let (inferences, lapse) = Default::default();
        Self { reader, world, inferences, is_wanted: true, follows_lapse: false, lapse }
    }

    /// How Julia was lost, if it died or hung in its own inference.
    pub fn lapse(&self) -> Option<&Loss> {
        self.lapse.get()
    }

    pub fn agreement(&self, claims: &Answer<Claims>) -> Result<Agreement> {
        let compared = self.consult(claims, |claims| {
            claims.against(&self.world.types, &*self.inference(claims.method, claims.signature)?)
        })?;
        Ok(compared.map_or_else(Agreement::Unknown, Agreement::Compared))
    }

    pub fn listings(&self, claims: &Answer<Claims>) -> Result<Answer<Listings>> {
        self.consult(claims, |claims| {
            let reference = self.ask(|| self.reference(claims.method, claims.signature))?;
            Ok(Listings { typed: reference.typed, optimized: reference.optimized })
        })
    }

    /// Asks for all that a capture should hold of a frame.
    pub fn gather(&self, &Match { method, signature, .. }: &Match) {
        let _ = (self.inference(method, signature), self.ask(|| self.reference(method, signature)));
    }

    pub(super) fn inference(&self, method: MethodId, signature: Ty) -> Answer<Rc<Inference>> {
        let whole = || {
            let elements = self.reader.elements(&self.world.types, method, signature)?;
            Some(Inference { elements, has_only_types: false })
        };
        let widened = || self.reference(method, signature).map(Inference::of_types);
        self.ask(|| {
            self.inferences.get((method, signature), || whole().or_else(widened).map(Rc::new))
        })
    }

    pub(super) fn verdicts(&self, instance: &Match) -> Answer<Verdicts> {
        self.ask(|| Live::of(&self.reader, &self.world.types)?.verdicts(instance))
    }

    fn reference(&self, method: MethodId, signature: Ty) -> Option<Reference> {
        self.world.facts.reference(&self.world.types, method, signature)
    }

    /// Any failure of the facts but a lapse is an error.
    fn consult<T>(
        &self,
        claims: &Answer<Claims>,
        ask: impl FnOnce(&Claims) -> Answer<T>,
    ) -> Result<Answer<T>> {
        let answer = claims.as_ref().map_err(|&reason| reason).and_then(ask);
        match (self.lapse(), self.reader.loss()) {
            (Some(_), _) => Ok(Err(LAPSED)),
            (None, Some(loss)) => bail!(loss.clone()),
            (None, None) => Ok(answer),
        }
    }

    fn ask<T>(&self, question: impl FnOnce() -> Option<T>) -> Answer<T> {
        if !self.is_wanted {
            return Err("--no-reference was given");
        } else if self.follows_lapse {
            return Err(LAPSED);
        }
        let is_live = self.reader.is_live();
        let was_there = is_live && self.reader.loss().is_none();
        let answer = question();
        if let Some(loss) = self.reader.loss().filter(|_| was_there) {
            self.lapse.get_or_init(|| loss.clone());
        }
        answer.ok_or(if is_live { "Julia gave no answer" } else { "not in the capture" })
    }
}
