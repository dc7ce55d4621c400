//! The requests that check our answers against Julia: by its own inference, or by running code.

use anyhow::Result;

use super::{Inquiry, Program, Query};
use crate::agreement::{Agreement, Audit, Claims, Listings};
use crate::lattice::Layers;
use crate::paste::Paste;
use crate::verify::verify;
use crate::world::Verification;

const IS_JULIAS: &str = "it is Julia's own listing";

/// Takes a page's claims.
#[derive(Debug)]
pub struct CompareWithJulia(pub Result<Claims, &'static str>);

impl Inquiry for CompareWithJulia {
    type Answer = Agreement;
    const OUTLIVES_JULIA: bool = true;

    fn of_program(self, Program { oracle, .. }: &mut Program) -> Result<Agreement> {
        oracle.agreement(&self.0)
    }

    fn of_paste(self, _: &Paste) -> Result<Agreement> {
        Ok(Agreement::Unknown(IS_JULIAS))
    }
}

/// Takes a page's claims. Its answer is Julia's own listings, or why there are none.
#[derive(Debug)]
pub struct FetchListings(pub Result<Claims, &'static str>);

impl Inquiry for FetchListings {
    type Answer = Result<Listings, &'static str>;
    const OUTLIVES_JULIA: bool = true;

    fn of_program(self, Program { oracle, .. }: &mut Program) -> Result<Self::Answer> {
        oracle.listings(&self.0)
    }

    fn of_paste(self, _: &Paste) -> Result<Self::Answer> {
        Ok(Err(IS_JULIAS))
    }
}

/// Audits the query's root, and the root of the frame that it leads to if that is another. Its
/// answer is `None` for a Julia that the tests run on.
#[derive(Debug)]
pub struct RunAudit(pub Query);

impl Inquiry for RunAudit {
    type Answer = Option<Audit>;
    const OUTLIVES_JULIA: bool = true;

    fn of_program(self, Program { trees, oracle, .. }: &mut Program) -> Result<Option<Audit>> {
        if trees.world.release.is_tested() {
            return Ok(None);
        }
        let ends =
            trees.checked(|trees| Ok([self.0.prefix(0).frame(trees)?, self.0.frame(trees)?]))?;
        let roots = ends.map(|at| at.tree.frame(at.tree.root).instance.clone());
        Audit::run(trees, oracle, &roots).map(Some)
    }

    fn of_paste(self, _: &Paste) -> Result<Option<Audit>> {
        Ok(None)
    }
}

/// Runs a call and its optimized code. An error in the answer says how Julia was lost on the way.
pub struct Verify(pub String, pub Layers);

impl Inquiry for Verify {
    type Answer = Result<Verification, String>;
    const OUTLIVES_JULIA: bool = true;

    fn of_program(self, Program { connection, trees, .. }: &mut Program) -> Result<Self::Answer> {
        verify(connection.live(), trees, &self.0, self.1)
    }
}
