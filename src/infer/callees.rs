//! The methods that a statement may call, found by the one walk over a resolved `Call`.

use smallvec::SmallVec;

use super::frame::{Call, FrameId, Target};
use super::record::Inferred;

#[derive(Clone, Copy)]
pub struct Callee<'a> {
    pub target: &'a Target,
    pub passing: Passing,
}

/// How a statement's operands become the callee's arguments.
#[derive(Clone, Copy, PartialEq)]
pub enum Passing {
    InOrder,
    /// As in `invoke(f, types, arguments...)`.
    Invoked,
    /// As in `_apply_iterate(iterate, f, collections...)`.
    Splatted,
    /// A builtin makes the call itself, as a splat calls `iterate`.
    Unknown,
}

impl Callee<'_> {
    pub fn frame(self) -> Option<FrameId> {
        self.target.sharpest_frame()
    }
}

impl<'a> Inferred<'a> {
    pub fn callees(self) -> SmallVec<[Callee<'a>; 4]> {
        self.call.map(Call::callees).unwrap_or_default()
    }
}

impl Call {
    /// Every method that the call may enter, those of the calls nested in it included.
    pub fn callees(&self) -> SmallVec<[Callee<'_>; 4]> {
        let mut all = SmallVec::new();
        self.walk(&mut |call, passing| {
            all.extend(call.targets().iter().map(|target| Callee { target, passing }));
        });
        all
    }

    /// The methods that this call itself dispatches to.
    pub fn targets(&self) -> &[Target] {
        match self {
            Call::Methods(dispatch) | Call::Invoke(dispatch) => &dispatch.targets,
            _ => &[],
        }
    }

    /// Visits each innermost call. A splat's calls of its function come before those of `iterate`.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Call, Passing)) {
        self.walk_as(Passing::InOrder, visit);
    }

    fn walk_as<'a>(&'a self, passing: Passing, visit: &mut impl FnMut(&'a Call, Passing)) {
        match self {
            Call::Splat(splats) => {
                let inner = if passing == Passing::Unknown { passing } else { Passing::Splatted };
                splats.iter().for_each(|splat| splat.call.walk_as(inner, visit));
                let spreads = splats.iter().flat_map(|splat| &splat.spreads);
                for (step, _) in spreads.flat_map(|spread| &spread.iteration) {
                    step.walk_as(Passing::Unknown, visit);
                }
            }
            Call::Indirect(inner) => inner.walk_as(Passing::Unknown, visit),
            Call::Invoke(_) if passing == Passing::InOrder => visit(self, Passing::Invoked),
            _ => visit(self, passing),
        }
    }
}
