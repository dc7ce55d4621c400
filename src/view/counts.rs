//! The counts on the top line. None says zero of what was not looked at.

use super::causes::counted;
use super::gutter::{ALLOCATES, Mark, UNSTABLE};
use super::{Role, Row, finding_count};
use crate::diagnostics::allocs::When;
use crate::explore::{Allocating, FindingCount, Page};

pub struct Count {
    /// `3 allocations`.
    pub spelled: Row,
    /// `■ 3`.
    pub short: Row,
    pub is_zero: bool,
}

impl Count {
    fn new(mark: Mark, spelled: &str, number: &str, is_zero: bool) -> Self {
        let role = if is_zero { Role::Good } else { mark.role };
        let short = Row::of(role, format!("{} {number}", mark.sign));
        Self { spelled: Row::of(role, spelled), short, is_zero }
    }
}

pub fn finding_status(&FindingCount { count, is_whole, .. }: &FindingCount) -> Option<Count> {
    (count > 0 || is_whole)
        .then(|| Count::new(UNSTABLE, &finding_count(count), &count.to_string(), count == 0))
}

/// There is none if no site is known and nothing is proved either, which a paste never does.
pub fn allocation_status(page: &Page, Allocating { all, count, .. }: &Allocating) -> Option<Count> {
    let total = all.sites.iter().filter(|site| site.when.is_known()).count();
    if total == 0 {
        let is_proved = page.form.is_none() && all.sites.iter().all(|it| it.when == When::Error);
        return is_proved.then(|| Count::new(ALLOCATES, "allocates nothing", "0", true));
    }
    let part = if *count < total { format!("{count} of ") } else { String::new() };
    let spelled = format!("{part}{}", counted(total, "allocation"));
    Some(Count::new(ALLOCATES, &spelled, &format!("{part}{total}"), false))
}
