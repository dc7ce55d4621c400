//! Asks for Julia's own inference, which is the one thing that can be done without if it fails.

use std::cell::OnceCell;
use std::rc::Rc;

use super::Listings;
use crate::read::{Element, Elements, Fate, Reader, Verdicts};
use crate::types::{Memo, Ty};
use crate::world::{MethodId, Reference, World};

pub const LAPSED: &str = "Julia did not answer";
pub const UNWANTED: &str = "--no-reference was given";

pub struct Oracle {
    reader: Rc<Reader>,
    world: Rc<World>,
    inferences: Memo<(MethodId, Ty), Option<Rc<Inference>>>,
    /// Why Julia is not to be asked.
    pub(super) abstention: Option<&'static str>,
    /// How Julia was lost, if that happened here.
    lapse: OnceCell<String>,
}

pub struct Inference {
    pub elements: Elements,
    /// If so, a statement that seems reached may not be.
    pub has_only_types: bool,
}

impl Oracle {
    pub fn new(reader: Rc<Reader>, world: Rc<World>) -> Self {
        let (inferences, lapse) = Default::default();
        Self { reader, world, inferences, abstention: None, lapse }
    }

    /// After a reload. The Julia that replaces a lost one is not asked, and the next is again.
    pub fn succeed(&mut self, earlier: &Oracle) {
        let unwanted = earlier.abstention.filter(|&reason| reason == UNWANTED);
        self.abstention = unwanted.or(earlier.lapse().map(|_| LAPSED));
    }

    pub fn lapse(&self) -> Option<&str> {
        self.lapse.get().map(String::as_str)
    }

    pub fn inference(
        &self,
        method: MethodId,
        signature: Ty,
    ) -> Result<Rc<Inference>, &'static str> {
        let whole = || {
            let elements = self.reader.elements(&self.world.types, method, signature)?;
            Some(Inference { elements, has_only_types: false })
        };
        let widened = || self.reference(method, signature).map(Inference::of_types);
        self.ask(|| {
            self.inferences.get((method, signature), || whole().or_else(widened).map(Rc::new))
        })
    }

    pub fn listings(&self, method: MethodId, signature: Ty) -> Result<Listings, &'static str> {
        let Reference { typed, optimized, .. } = self.ask(|| self.reference(method, signature))?;
        Ok(Listings { typed, optimized })
    }

    pub fn verdicts(&self, method: MethodId, signature: Ty) -> Result<Verdicts, &'static str> {
        self.ask(|| self.reader.verdicts(&self.world.types, method, signature))
    }

    /// Asks for all that a capture should hold of a frame.
    pub fn gather(&self, method: MethodId, signature: Ty) {
        let _ = (self.inference(method, signature), self.listings(method, signature));
    }

    fn reference(&self, method: MethodId, signature: Ty) -> Option<Reference> {
        self.world.facts.reference(&self.world.types, method, signature)
    }

    fn ask<T>(&self, question: impl FnOnce() -> Option<T>) -> Result<T, &'static str> {
        self.abstention.map_or(Ok(()), Err)?;
        let (facts, is_live) = (&self.world.facts, self.reader.is_live());
        let was_there = is_live && facts.failure().is_none();
        let answer = question();
        if let Some(failure) = facts.failure().filter(|_| was_there) {
            self.lapse.get_or_init(|| failure);
        }
        answer.ok_or(if is_live { "Julia gave no answer" } else { "not in the capture" })
    }
}

impl Inference {
    fn of_types(reference: Reference) -> Self {
        let fate = |ty: &Option<Ty>| Fate::Reached(ty.map(Element::Type));
        let statements = reference.statements.iter().map(fate).collect();
        let elements = Elements { returns: Element::Type(reference.returns), statements };
        Self { elements, has_only_types: true }
    }
}
