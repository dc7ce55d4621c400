//! What a call can allocate.

use anyhow::Result;

use super::findings::roots;
use super::{Inquiry, Program, Query};
use crate::diagnostics::allocs::{self, Allocation};
use crate::paste::Paste;
use crate::tree::Stage;

/// The sites under every method that the query's call matches, each with the root that its position
/// starts from.
#[derive(Debug)]
pub struct ListAllocations(pub Query);

impl Inquiry for ListAllocations {
    type Answer = Vec<(Query, Allocation)>;

    fn of_program(self, Program { trees, .. }: &mut Program) -> Result<Self::Answer> {
        let (Query { call, layers, .. }, mut all) = (self.0, Vec::new());
        for (method, instance) in roots(trees, &call)?.found.iter().enumerate() {
            let root = Query { method, ..Query::root(&call, layers, Stage::Typed) };
            let found = allocs::allocations(&trees.root(instance, layers)?.tree);
            all.extend(found.into_iter().map(|site| (root.clone(), site)));
        }
        Ok(all)
    }

    fn of_paste(self, paste: &Paste) -> Result<Self::Answer> {
        let found = paste.allocations(self.0.listing(paste)?).into_iter();
        Ok(found.map(|site| (self.0.clone(), site)).collect())
    }
}
