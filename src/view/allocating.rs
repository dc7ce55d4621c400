//! The marks of what allocates, beside a page and in the call tree.

use super::gutter::{ALLOCATES, ALLOCATES_BELOW, Mark, cell};
use super::{Listing, Row};
use crate::explore::Lead;

impl Listing<'_> {
    /// In optimized code, only the first statement of a run that comes from one typed statement.
    pub(super) fn allocation_mark(&self, index: usize) -> Option<Mark> {
        let origin = self.statements[index].origin;
        let goes_on = index > 0 && self.statements[index - 1].origin == origin;
        mark(self.leads(index).iter().filter(|_| !goes_on).map(|lead| lead.is_end))
    }

    /// It takes no room in a frame that has nothing to mark.
    pub(super) fn allocation_column(&self, line: u32) -> Row {
        let Some(allocating) = self.allocating.filter(|it| it.count > 0) else {
            return Row::default();
        };
        let leads = self.outline.on_line(line).flat_map(|at| self.leads(at));
        let placed = allocating.sites_on_line(line).map(|_| true);
        cell(mark(placed.chain(leads.map(|lead| lead.is_end))))
    }

    /// The sites that a statement leads to.
    pub fn leads(&self, index: usize) -> &[Lead] {
        let statement = self.statements.get(index).filter(|it| !it.is_unreached);
        match (self.allocating, statement, self.page.listed_diff()) {
            (Some(allocating), Some(statement), None) => allocating.leads(statement.origin),
            _ => &[],
        }
    }
}

fn mark(ends: impl Iterator<Item = bool>) -> Option<Mark> {
    ends.max().map(|is_end| if is_end { ALLOCATES } else { ALLOCATES_BELOW })
}

/// For a frame of the call tree.
pub(super) fn frame_allocations(count: usize) -> Row {
    match count {
        0 => Row::default(),
        _ => Row::of(ALLOCATES.role, format!("  {} {count}", ALLOCATES.sign)),
    }
}
