//! What each statement of a frame comes to at run time, for a view of the whole call tree.

use super::Explainer;
use super::symptoms::Symptom;
use crate::infer::FrameId;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Running {
    /// It is never reached, is folded away, or only builds an error.
    Aside,
    Direct,
    Dynamic,
}

impl Explainer<'_> {
    pub fn overview(&self, id: FrameId) -> Vec<Running> {
        let visit = self.add_visit(id, None);
        let (frame, only_fails) = (self.frame(visit), self.error_blocks(visit));
        let running = |at: usize| match frame.statements.get(at) {
            Some(inferred)
                if !only_fails[frame.code.cfg.block_of(at)] && !self.is_folded(inferred) =>
            {
                match self.symptom(visit.at(at)) {
                    Some(Symptom::DynamicCall) => Running::Dynamic,
                    _ => Running::Direct,
                }
            }
            _ => Running::Aside,
        };
        (0..frame.statements.len()).map(running).collect()
    }
}
