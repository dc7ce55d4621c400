//! Spares the work that cannot tell anything about a generic method, when whole modules are checked.
//!
//! Julia never compiles such a method for its declared types, so there is nothing to predict. Its
//! calls into a library, on abstract types, lead through most of that library and end in `Any`. A
//! sketch follows them only a few levels down. A call that is left out gives `Any` and the worst
//! effects, which is sound. Sketched frames are cached apart, so no other code gets their answers.

use super::interpreter::Interpreter;
use super::stack::Site;
use crate::world::{Match, Method};

/// Enough to read a field or an element, to iterate, and to make a container.
const DEEPEST_LEVEL: u8 = 3;

fn is_library(method: &Method) -> bool {
    !method.is_users || method.is_installed
}

impl Interpreter<'_> {
    /// How many of a library's frames for abstract types lie between a generic method of the user's
    /// and the site. `None` where every call is inferred.
    fn level_at(&self, site: Site) -> Option<u8> {
        let caller = self.analysis.sketches.then(|| &self.stack[site.depth])?;
        let is_generic = || {
            !is_library(&caller.frame.method)
                && !self.types.is_dispatch_tuple(caller.frame.instance.signature)
        };
        let level = caller.key.as_ref().map_or(0, |key| key.sketch_level);
        (level > 0 || is_generic()).then_some(level)
    }

    /// The level of a callee's frame, which is zero unless it is a sketch.
    pub fn sketch_level(&self, site: Site, callee: &Match) -> u8 {
        let is_sketched = |_: &u8| {
            !self.types.is_dispatch_tuple(callee.signature)
                && self.world.method(callee.method).is_some_and(|it| is_library(&it))
        };
        self.level_at(site).filter(is_sketched).map_or(0, |level| level + 1)
    }

    /// A sketch is only after results, so it also leaves out a call whose result nothing uses.
    pub fn is_left_out(&self, site: Site, callee: &Match, method: &Method) -> bool {
        self.level_at(site).is_some_and(|level| {
            (level > 0 && !site.is_used && is_library(method))
                || self.sketch_level(site, callee) > DEEPEST_LEVEL
        })
    }
}
