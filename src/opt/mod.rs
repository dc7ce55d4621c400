//! Optimizes inferred frames as Julia does, then merges and hoists repeated work as Julia does not.
//! Never knows about the screen.

mod attributes;
mod callees;
mod cost;
mod cse;
mod dead_code;
mod export;
mod function;
mod history;
mod inline;
mod instruction;
mod licm;
mod listing;
mod lists;
mod loops;
mod lower;
mod memory;
mod printed;
mod promote;
mod refine;
mod report;
mod reporting;
mod simplify;
mod sroa;
#[cfg(test)]
mod tests;
mod unchecked;
mod verdict;
mod verify;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

pub use cost::THRESHOLD;
pub use printed::{Sketch, Stretch, Work, printed_cost, printed_repeats};
pub use report::*;
pub use verdict::{Decision, Ground, INFINITE_COST, Verdict};

use crate::infer::{Analysis, Effects, Frame, FrameId, Optimizer, Target};
use crate::lattice::Elem;
use crate::types::{DenseMemo, Memo, Val};
use attributes::Attributes;
use callees::{Caller, leaves_room, refined_by};
use function::{Function, Instruction, Kind, Value};

/// The optimized frames of one `Analysis`, each worked out on first use.
#[derive(Default)]
pub struct Optimizations {
    summaries: DenseMemo<Rc<Summary>>,
    /// Empty functions whose lists have room, so that most frames are optimized without growing any.
    spare: RefCell<Vec<Function>>,
    memory: memory::Summaries,
    attributes: Memo<FrameId, Rc<Attributes>>,
    typed_costs: Memo<FrameId, Rc<[Option<i64>]>>,
    reports: Memo<FrameId, Rc<Report>>,
}

struct Summary {
    ground: Ground,
    is_inlineable: bool,
    effects: Effects,
    /// Not kept until it is asked for, unless callers will inline it.
    code: OnceCell<Rc<Function>>,
}

impl Optimizations {
    #[cfg(feature = "benchmarks")]
    pub fn instruction_count(&self, analysis: &Analysis, id: FrameId) -> usize {
        self.code(analysis, id).instructions.len()
    }

    /// Whether a statement's call of one method is inlined, folded or made without dispatch.
    pub fn is_resolved(
        &self,
        analysis: &Analysis,
        caller: FrameId,
        at: usize,
        target: &Target,
    ) -> bool {
        let caller = Caller { analysis, optimizations: self, frame: analysis.frame(caller) };
        inline::resolves(caller, at, target)
    }

    /// Asks for every fact that a report on the frame needs. Returns what its optimized code calls.
    pub fn gather(&self, analysis: &Analysis, id: FrameId) -> Vec<FrameId> {
        self.final_code(analysis, id);
        self.attributes(analysis, id);
        self.verdict(analysis, id);
        let code = self.code(analysis, id);
        code.code().flat_map(|(_, id)| &code.targets[code[id].targets]).copied().collect()
    }

    /// The code after every pass, ours included.
    fn final_code(&self, analysis: &Analysis, id: FrameId) -> Function {
        let frame = analysis.frame(id);
        let merged = cse::merge_repeats(self, analysis, frame, &self.code(analysis, id)).function;
        licm::hoist_invariants(self, analysis, frame, &merged.renumbered()).function.renumbered()
    }

    fn summary(&self, analysis: &Analysis, id: FrameId) -> Rc<Summary> {
        self.summaries
            .get(id.number(), || Rc::new(self.optimize(analysis, analysis.frame(id), false)))
    }

    fn code(&self, analysis: &Analysis, id: FrameId) -> Rc<Function> {
        let whole = || self.optimize(analysis, analysis.frame(id), true);
        let again = || whole().code.into_inner().expect("the code was wanted");
        self.summaries.get(id.number(), || Rc::new(whole())).code.get_or_init(again).clone()
    }

    /// For each typed statement that is reached, what its optimized code costs.
    fn typed_costs(&self, analysis: &Analysis, id: FrameId) -> Rc<[Option<i64>]> {
        let work = || cost::typed_costs(analysis, analysis.frame(id), &self.code(analysis, id));
        self.typed_costs.get(id, || work().into())
    }

    /// Keeps the code if it `is_wanted`, or can be inlined.
    fn optimize(&self, analysis: &Analysis, frame: &Frame, is_wanted: bool) -> Summary {
        let caller = Caller { analysis, optimizations: self, frame };
        let statement_effects = caller.statement_effects();
        let mut effects = caller.frame_effects(&statement_effects);
        let constant = constant_result(analysis, frame, effects);
        let mut code = self.spare.borrow_mut().pop().unwrap_or_default();
        match constant {
            Some(val) => return_constant(frame, val, &mut code),
            None => {
                run_passes(caller, &statement_effects, &mut code, false, |_, code| {
                    simplify::sweep(code)
                });
            }
        }
        let ground = if frame.is_provisional {
            effects = frame.effects;
            Ground::RecursionLimited
        } else if constant.is_some() {
            Ground::Constant
        } else {
            if leaves_room(effects) {
                let proof = refine::proved_effects(analysis, &code, effects.terminates);
                effects = refined_by(analysis, effects, proof);
            }
            cost::ground(analysis, frame)
        };
        let is_inlineable =
            ground.outcome().unwrap_or_else(|| cost::is_cheap(analysis, frame, &code));
        let kept = (is_wanted || is_inlineable).then(|| Rc::new(code.renumbered()));
        code.clear();
        self.spare.borrow_mut().push(code);
        Summary {
            ground,
            is_inlineable,
            effects,
            code: kept.map(OnceCell::from).unwrap_or_default(),
        }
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
            Ground::Cost => self.summary(analysis, id).is_inlineable,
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

/// Fills an empty function by Julia's passes, in Julia's order, with a `sweep` after each. Says
/// what became of each call, if it `is_recorded`.
fn run_passes(
    caller: Caller,
    effects: &[Effects],
    function: &mut Function,
    is_recorded: bool,
    mut sweep: impl FnMut(Pass, &mut Function),
) -> Vec<inline::Resolution> {
    let Caller { analysis, frame, .. } = caller;
    lower::lower(analysis, frame, effects, function);
    let mut tidy = |function: &mut Function, pass: Pass| {
        check(analysis, frame, function, pass.into());
        simplify::simplify(analysis, function);
        sweep(pass, function);
        check(analysis, frame, function, Pass::Dce.into());
    };
    tidy(function, Pass::Ssa);
    let mut resolutions = inline::inline(caller, function, is_recorded);
    tidy(function, Pass::Inlining);
    if sroa::forward_fields(analysis, function) {
        tidy(function, Pass::Sroa);
    }
    if sroa::dissolve_objects(analysis, function) {
        tidy(function, Pass::Sroa);
    }
    resolutions.dedup();
    resolutions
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
    let is_total = effects.is_foldable(analysis.world.release.rules) && effects.nothrow;
    analysis.lattice.embeddable(frame.result).filter(|_| is_total)
}

/// Fills an empty function with a return, charged to the frame's last statement that is reached.
fn return_constant(frame: &Frame, val: Val, function: &mut Function) {
    let origin = frame.statements.iter().rposition(|it| it.is_some()).unwrap_or_default();
    function.start_block();
    function.append(Instruction::new(Kind::Return, Elem::ANY, origin), &[Value::Constant(val)]);
}
