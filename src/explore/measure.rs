//! The profiles of the open calls: taking one, keeping it, and what it says about a page.

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Step;
use super::query::Walk;
use crate::listing::Statement;
use crate::profile::{Cost, FrameCosts, Profile, Run, Way};
use crate::tree::Stage;

/// Each by the call that is explored, which may have types where the one that was run has values.
#[derive(Default)]
pub struct Profiles {
    /// `None` once a call is known to have none.
    current: RefCell<FxHashMap<String, Option<Arc<Profile>>>>,
    /// The latest run before the latest reload.
    earlier: FxHashMap<String, Run>,
    pub(super) follows_reload: bool,
}

/// What has been measured of a page's call.
#[derive(Default, Debug)]
pub struct Measured {
    pub profile: Option<Arc<Profile>>,
    pub earlier: Option<Run>,
    pub way: Way,
    pub costs: FrameCosts,
    /// One for each statement of typed or optimized code, and none in any other listing.
    pub statements: Vec<Cost>,
}

impl Profiles {
    /// An edit moves the lines, so only the totals outlive a reload.
    pub(super) fn after_reload(&self) -> Self {
        let mut earlier = self.earlier.clone();
        let run = |(call, profile): (&String, &Option<Arc<Profile>>)| {
            Some((call.clone(), profile.as_ref()?.run.clone()?))
        };
        earlier.extend(self.current.borrow().iter().filter_map(run));
        Self { current: RefCell::default(), earlier, follows_reload: true }
    }

    pub(super) fn keep(&self, call: &str, profile: Arc<Profile>) {
        self.current.borrow_mut().insert(call.to_owned(), Some(profile));
    }

    /// `recall` is tried once for a call that has not been run.
    pub(super) fn of(
        &self,
        call: &str,
        recall: impl FnOnce() -> Option<Profile>,
    ) -> Option<Arc<Profile>> {
        let mut current = self.current.borrow_mut();
        current.entry(call.to_owned()).or_insert_with(|| recall().map(Arc::new)).clone()
    }

    pub(super) fn earlier(&self, call: &str) -> Option<Run> {
        self.earlier.get(call).cloned()
    }
}

impl Measured {
    pub(super) fn of(
        profile: Option<Arc<Profile>>,
        earlier: Option<Run>,
        walk: &Walk,
        (stage, statements): (Stage, &[Statement]),
    ) -> Self {
        let Some(profile) = profile else { return Self { earlier, ..Self::default() } };
        let (way, method) = (way(walk), &walk.end().frame().method);
        let costs = FrameCosts::of(&profile, &way, &method.file);
        let statements = match stage {
            Stage::Typed | Stage::Optimized => costs.of_statements(statements, method.line),
            _ => Vec::new(),
        };
        Self { profile: Some(profile), earlier, way, costs, statements }
    }

    /// The call as it was last run.
    pub fn call(&self) -> Option<&str> {
        let current = self.profile.as_ref().and_then(|profile| profile.run.as_ref());
        current.or(self.earlier.as_ref()).map(|run| &*run.call)
    }
}

/// From the last frame of the user's on, so none to such a frame itself.
fn way(walk: &Walk) -> Way {
    let start = walk.frames.iter().rposition(|at| at.frame().method.is_users).unwrap_or(0);
    let calls = walk.steps.iter().zip(&walk.frames).skip(start).filter_map(|(step, at)| {
        let (Step::Call(site, _), frame) = (step, at.frame()) else { return None };
        let line = frame.code.body.statements.get(site.origin)?.line;
        Some((frame.method.file.clone(), if line == 0 { frame.method.line } else { line }))
    });
    Way(calls.collect())
}
