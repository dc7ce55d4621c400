//! Optimizes inferred frames as Julia does, then merges repeated work as Julia does not.
//! Never knows about the screen.

mod callees;
mod cost;
mod cse;
mod dead_code;
mod export;
mod function;
mod inline;
mod listing;
mod lower;
mod promote;
mod refine;
mod report;
mod simplify;
mod sroa;
#[cfg(test)]
mod tests;
mod verify;

use std::rc::Rc;

pub use report::{Ground, INFINITE_COST, Kept, Removed, Report, Row, Verdict};

use crate::infer::{Analysis, Effects, Frame, FrameId, Optimizer};
use crate::lattice::{Elem, embeddable};
use crate::types::{Memo, Val};
use callees::{Caller, improved, leaves_room};
use function::{Function, Instruction, Kind, Value};

/// The optimized frames of one `Analysis`, each worked out on first use.
#[derive(Default)]
pub struct Optimizations {
    summaries: Memo<FrameId, Summary>,
    reports: Memo<FrameId, Rc<Report>>,
}

#[derive(Clone)]
struct Summary {
    verdict: Verdict,
    effects: Effects,
    /// Kept only if callers will inline it.
    code: Option<Rc<Function>>,
}

impl Optimizations {
    /// Needs a finished frame, and as much stack as inference does.
    pub fn report(&self, analysis: &Analysis, id: FrameId) -> Rc<Report> {
        self.reports.get(id, || {
            let frame = analysis.frame(id);
            let code = self.code(analysis, id);
            let Summary { verdict, effects, .. } = self.summary(analysis, id);
            let cse::Merged { function: merged, removed, kept } = cse::merge_repeats(&code);
            check(analysis, frame, &merged, "CSE");
            let before = listing::rows(analysis, frame, &code);
            let after = listing::rows(analysis, frame, &merged);
            let mut typed_costs: Vec<_> =
                frame.statements.iter().map(|reached| reached.as_ref().map(|_| 0i64)).collect();
            for row in &before {
                typed_costs[row.origin] =
                    typed_costs[row.origin].map(|sum| sum.saturating_add(row.cost));
            }
            let attributes = attributes(frame, effects);
            Rc::new(Report { before, after, removed, kept, verdict, typed_costs, attributes })
        })
    }

    fn summary(&self, analysis: &Analysis, id: FrameId) -> Summary {
        self.summaries.get(id, || {
            let summary = self.optimize(analysis, analysis.frame(id));
            Summary { code: summary.code.filter(|_| summary.verdict.is_inlineable()), ..summary }
        })
    }

    fn code(&self, analysis: &Analysis, id: FrameId) -> Rc<Function> {
        let again = || self.optimize(analysis, analysis.frame(id)).code;
        self.summary(analysis, id).code.or_else(again).expect("optimizing gives code")
    }

    fn optimize(&self, analysis: &Analysis, frame: &Frame) -> Summary {
        let caller = Caller { analysis, optimizations: self, frame };
        let statement_effects = caller.statement_effects();
        let mut effects = caller.frame_effects(&statement_effects);
        let constant = constant_result(analysis, frame, effects);
        let code = match constant {
            Some(val) => returning(frame, val),
            None => run_passes(caller, &statement_effects),
        };
        let ground = if frame.is_provisional {
            effects = frame.effects;
            Ground::RecursionLimited
        } else if constant.is_some() {
            Ground::Constant
        } else {
            if leaves_room(effects) {
                effects =
                    improved(effects, refine::proved_effects(analysis, &code, effects.terminates));
            }
            cost::ground(analysis, frame)
        };
        let (cost, threshold) =
            (cost::total_cost(analysis, &code), cost::threshold(analysis, frame));
        Summary { verdict: Verdict { cost, threshold, ground }, effects, code: Some(Rc::new(code)) }
    }
}

impl Optimizer for Optimizations {
    fn another(&self) -> Box<dyn Optimizer> {
        Box::new(Self::default())
    }

    fn is_inlineable(&self, analysis: &Analysis, id: FrameId) -> bool {
        let frame = analysis.frame(id);
        match cost::ground(analysis, frame) {
            _ if frame.is_provisional => false,
            Ground::Cost => self.summary(analysis, id).verdict.is_inlineable(),
            declared => declared == Ground::MarkedInline,
        }
    }

    fn refined_effects(&self, analysis: &Analysis, id: FrameId) -> Effects {
        let frame = analysis.frame(id);
        if leaves_room(frame.effects) && !frame.is_provisional {
            self.summary(analysis, id).effects
        } else {
            frame.effects
        }
    }
}

/// Julia's passes, in Julia's order.
fn run_passes(caller: Caller, statement_effects: &[Effects]) -> Function {
    let Caller { analysis, frame, .. } = caller;
    let mut function = lower::lower(analysis, frame, statement_effects);
    let tidy = |function: &mut Function, pass| {
        check(analysis, frame, function, pass);
        simplify::simplify(analysis, function);
        check(analysis, frame, function, "the clean-up");
    };
    tidy(&mut function, "conversion to SSA");
    inline::inline(caller, &mut function);
    tidy(&mut function, "inlining");
    if sroa::forward_fields(analysis, &mut function) {
        tidy(&mut function, "SROA of immutables");
    }
    if sroa::dissolve_objects(analysis, &mut function) {
        tidy(&mut function, "SROA of mutables");
    }
    function
}

fn check(analysis: &Analysis, frame: &Frame, function: &Function, pass: &str) {
    if cfg!(debug_assertions)
        && let Err(fault) = verify::verify(function)
    {
        panic!("after {pass} in {}: {fault}", analysis.world.types.show(frame.instance.signature));
    }
}

/// The constant that a frame comes down to, if it has these effects.
fn constant_result(analysis: &Analysis, frame: &Frame, effects: Effects) -> Option<Val> {
    let is_total = effects.is_foldable() && effects.nothrow;
    embeddable(&analysis.world.types, frame.result).filter(|_| is_total)
}

/// Code that only returns a constant, charged to the frame's last statement that is reached.
fn returning(frame: &Frame, val: Val) -> Function {
    let origin = frame.statements.iter().rposition(Option::is_some).unwrap_or_default();
    let mut function =
        Function { arguments: Vec::new(), instructions: Vec::new(), blocks: vec![Vec::new()] };
    function.append(Instruction::new(Kind::Return, &[Value::Constant(val)], Elem::ANY, origin));
    function
}

fn attributes(frame: &Frame, effects: Effects) -> Vec<&'static str> {
    // A frame that only throws counts as consistent whatever it reads.
    let ignores_memory = effects.consistent.holds()
        && (!frame.result.is_bottom() || effects.inaccessible_memory_only.holds());
    let claims = [
        (ignores_memory && effects.effect_free.holds(), "readnone"),
        (effects.nothrow, "nothrow"),
        (effects.terminates, "willreturn"),
    ];
    claims.into_iter().filter_map(|(holds, name)| holds.then_some(name)).collect()
}
