//! The optimized frames of one analysis, each worked out on first use.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use super::attributes::Attributes;
use super::callees::{Callees, Caller, constant_result, leaves_room, refined_by};
use super::function::{Function, Instruction, Kind, Value};
use super::pass::{Pass, Unit};
use super::pipeline::{by_owner, run};
use super::repeats::Repeats;
use super::simplify::sweep;
use super::{cost, inline, memory, refine, whole};
use crate::infer::{Analysis, Effects, Frame, FrameId, Optimizer, Target};
use crate::lattice::Elem;
use crate::listing::{Ground, Verdict};
use crate::types::{DenseMemo, Memo, Val};

#[derive(Default)]
pub struct Optimizations {
    summaries: DenseMemo<Rc<Summary>>,
    /// Empty functions whose lists have room, so that most frames are optimized without growing any.
    spare: RefCell<Vec<Function>>,
    memory: memory::Summaries,
    attributes: Memo<FrameId, Rc<Attributes>>,
    repeats: Memo<FrameId, Rc<Repeats>>,
    typed_costs: Memo<FrameId, Rc<[Option<i64>]>>,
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
        inline::resolves(self.caller(analysis, analysis.frame(caller)), at, target)
    }

    /// Whether that call gives way to the method's code, or to its result.
    pub fn is_inlined(
        &self,
        analysis: &Analysis,
        caller: FrameId,
        at: usize,
        target: &Target,
    ) -> bool {
        inline::inlines(self.caller(analysis, analysis.frame(caller)), at, target)
    }

    pub fn verdict(&self, analysis: &Analysis, id: FrameId) -> Verdict {
        let cost =
            self.typed_costs(analysis, id).iter().flatten().copied().fold(0, i64::saturating_add);
        let threshold = cost::threshold(analysis, analysis.frame(id));
        Verdict { cost, threshold, ground: self.summary(analysis, id).ground }
    }

    /// Asks for every fact that a report on the frame needs. Returns what its optimized code calls.
    pub fn gather(&self, analysis: &Analysis, id: FrameId) -> Vec<FrameId> {
        self.code_after(analysis, id, by_owner().1);
        self.attributes(analysis, id);
        self.verdict(analysis, id);
        let code = self.code(analysis, id);
        code.code().flat_map(|(_, id)| &code.targets[code[id].targets]).copied().collect()
    }

    /// For each typed statement that is reached, what its optimized code costs.
    pub(super) fn typed_costs(&self, analysis: &Analysis, id: FrameId) -> Rc<[Option<i64>]> {
        let work = || cost::typed_costs(analysis, analysis.frame(id), &self.code(analysis, id));
        self.typed_costs.get(id, || work().into())
    }

    pub(super) fn attributes(&self, analysis: &Analysis, id: FrameId) -> Rc<Attributes> {
        self.attributes.get(id, || {
            let (code, effects) = (self.code(analysis, id), self.effects(analysis, id));
            let accesses = self.memory.accesses(analysis, self, &code);
            Rc::new(Attributes::of(analysis, analysis.frame(id), &code, effects, accesses))
        })
    }

    /// Whether a frame surely returns a new object, which shares no memory with its arguments.
    pub fn returns_unshared(&self, analysis: &Analysis, id: FrameId) -> bool {
        self.attributes(analysis, id).returns_unshared
    }

    /// A frame's code after Julia's passes and these of ours.
    pub(super) fn code_after(
        &self,
        analysis: &Analysis,
        id: FrameId,
        ours: &[&'static Pass],
    ) -> Function {
        let rebuilt = self.rebuilt(analysis, id, ours).map(|(code, _)| code);
        let mut code = rebuilt.unwrap_or_else(|| Function::clone(&self.code(analysis, id)));
        run(ours, &mut self.unit(analysis, analysis.frame(id), &[], &mut code), |_, _| {});
        code
    }

    /// Julia's code for a frame, had these passes of ours run before inlining. `None` if that
    /// gains nothing.
    pub(super) fn rebuilt(
        &self,
        analysis: &Analysis,
        id: FrameId,
        ours: &[&'static Pass],
    ) -> Option<(Function, whole::Early)> {
        let (frame, mut code) = (analysis.frame(id), Function::default());
        let effects = self.caller(analysis, frame).statement_effects();
        let mut unit = self.unit(analysis, frame, &effects, &mut code);
        let early = whole::rebuild(&mut unit, ours, &self.code(analysis, id))?;
        Some((code, early))
    }

    /// The calls that a frame makes more often than their operands change.
    pub fn repeats(&self, analysis: &Analysis, id: FrameId) -> Rc<Repeats> {
        self.repeats.get(id, || {
            let (frame, mut code) = (analysis.frame(id), Function::default());
            let effects = self.caller(analysis, frame).statement_effects();
            let mut unit = self.unit(analysis, frame, &effects, &mut code);
            Rc::new(Repeats::of(&mut unit, &self.code(analysis, id)))
        })
    }

    pub(super) fn caller<'a>(&'a self, analysis: &'a Analysis, frame: &'a Frame) -> Caller<'a> {
        Caller { analysis, callees: self, frame }
    }

    pub(super) fn unit<'a>(
        &'a self,
        analysis: &'a Analysis,
        frame: &'a Frame,
        effects: &'a [Effects],
        function: &'a mut Function,
    ) -> Unit<'a> {
        let caller = self.caller(analysis, frame);
        Unit {
            caller,
            memory: &self.memory,
            effects,
            function,
            rulings: Vec::new(),
            trust: memory::Trust::Nothing,
        }
    }

    fn summary(&self, analysis: &Analysis, id: FrameId) -> Rc<Summary> {
        self.summaries
            .get(id.number(), || Rc::new(self.optimize(analysis, analysis.frame(id), false)))
    }

    /// Keeps the code if it `is_wanted`, or can be inlined.
    fn optimize(&self, analysis: &Analysis, frame: &Frame, is_wanted: bool) -> Summary {
        let caller = self.caller(analysis, frame);
        let statement_effects = caller.statement_effects();
        let mut effects = caller.frame_effects(&statement_effects);
        let constant = constant_result(analysis, frame, effects);
        let mut code = self.spare.borrow_mut().pop().unwrap_or_default();
        match constant {
            Some(val) => return_constant(frame, val, &mut code),
            None => {
                let mut unit = self.unit(analysis, frame, &statement_effects, &mut code);
                run(by_owner().0, &mut unit, |_, code| sweep(code));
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

impl Callees for Optimizations {
    fn code(&self, analysis: &Analysis, id: FrameId) -> Rc<Function> {
        let whole = || self.optimize(analysis, analysis.frame(id), true);
        let again = || whole().code.into_inner().expect("the code was wanted");
        self.summaries.get(id.number(), || Rc::new(whole())).code.get_or_init(again).clone()
    }

    fn effects(&self, analysis: &Analysis, id: FrameId) -> Effects {
        self.summary(analysis, id).effects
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
            self.effects(analysis, id)
        } else {
            frame.effects
        }
    }
}

/// Fills an empty function with a return, charged to the frame's last statement that is reached.
fn return_constant(frame: &Frame, val: Val, function: &mut Function) {
    let origin = frame.statements.iter().rposition(|it| it.is_some()).unwrap_or_default();
    function.start_block();
    function.append(Instruction::new(Kind::Return, Elem::ANY, origin), &[Value::Constant(val)]);
}
