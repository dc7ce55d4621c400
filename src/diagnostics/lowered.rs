//! Follows values through a method's lowered code, which needs no inference. So it serves for a
//! closure that no inferred call reaches.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::contexts::CallTree;
use crate::ir::{Code, Op, Operand, Slot, Statement, function_name};
use crate::types::{Memo, Sym, Ty};
use crate::world::{Global, Method, MethodId, World};

/// A method's code, with the statements that use and that assign each value.
pub struct Lowered {
    pub id: MethodId,
    pub method: Rc<Method>,
    pub code: Rc<Code>,
    world: Rc<World>,
    uses: FxHashMap<Operand, Vec<Use>>,
    assignments: FxHashMap<Slot, Vec<usize>>,
}

/// An operand of a statement.
#[derive(Clone, Copy)]
pub struct Use {
    pub at: usize,
    pub index: usize,
}

#[derive(Default)]
struct Cache(Memo<(MethodId, Ty), Option<Rc<Lowered>>>);

impl Lowered {
    pub fn of(calls: &CallTree, id: MethodId, signature: Ty) -> Option<Rc<Self>> {
        let world = calls.tree.analysis.world.clone();
        calls.cache::<Cache>().0.get((id, signature), || {
            let (method, code) = (world.method(id)?, world.code(id, signature)?);
            let mut uses: FxHashMap<_, Vec<_>> = FxHashMap::default();
            let mut assignments: FxHashMap<_, Vec<_>> = FxHashMap::default();
            for (at, statement) in code.body.statements.iter().enumerate() {
                for (index, &operand) in statement.op.operands().iter().enumerate() {
                    uses.entry(operand).or_default().push(Use { at, index });
                }
                if let Some(slot) = statement.assigns {
                    assignments.entry(slot).or_default().push(at);
                }
            }
            Some(Rc::new(Self { id, method, code, world, uses, assignments }))
        })
    }

    pub fn statement(&self, at: usize) -> &Statement {
        &self.code.body.statements[at]
    }

    pub fn slot_name(&self, slot: Slot) -> &str {
        self.world.types.text(self.code.body.slots[slot.index()].name)
    }

    pub fn assignments(&self, slot: Slot) -> &[usize] {
        self.assignments.get(&slot).map_or(&[], Vec::as_slice)
    }

    /// An operand without the copies that lowering puts in between.
    pub fn written(&self, at: usize, index: usize) -> Option<Operand> {
        let (mut at, mut operand) = (at, *self.statement(at).op.operands().get(index)?);
        while let Operand::Ssa(from) = operand
            && (from as usize) < at
            && let Op::Read(source) = self.statement(from as usize).op
        {
            (at, operand) = (from as usize, source);
        }
        Some(operand)
    }

    /// The earlier statement that computes an operand, if no variable stands in between.
    pub fn producer(&self, at: usize, index: usize) -> Option<usize> {
        let Operand::Ssa(from) = self.written(at, index)? else { return None };
        Some(from as usize).filter(|&from| from < at)
    }

    pub fn symbol(&self, at: usize, index: usize) -> Option<Sym> {
        let Operand::Literal(val) = self.written(at, index)? else { return None };
        self.world.types.as_symbol(val)
    }

    /// The name of the function that a statement calls, also with keywords or as `Module.name`.
    pub fn callee(&self, at: usize) -> Option<String> {
        let types = &self.world.types;
        let name = |index| match self.written(at, index)? {
            Operand::Global(_, name) => Some(types.text(name).to_owned()),
            Operand::Literal(val) => function_name(types, types.dispatch_type_of(val)),
            _ => Some(types.text(self.symbol(self.producer(at, index)?, 2)?).to_owned()),
        };
        let first = matches!(self.statement(at).op, Op::Call(_)).then(|| name(0))??;
        if first == "kwcall" { name(2) } else { Some(first) }
    }

    pub fn calls(&self, at: usize, names: &[&str]) -> bool {
        self.callee(at).is_some_and(|name| names.contains(&&*name))
    }

    /// The code of each method of the closure that a `new` makes. `None` if any is not known.
    pub fn closure_bodies(&self, calls: &CallTree, new: usize) -> Option<Vec<Rc<Self>>> {
        let (world, types) = (&self.world, &self.world.types);
        let applied = self.producer(new, 0).map(|at| self.written(at, 1));
        let closure = match applied.unwrap_or(self.written(new, 0))? {
            Operand::Global(module, name) => match world.global(module, name)? {
                Global::Constant(val) => val,
                _ => return None,
            },
            Operand::Literal(val) => val,
            _ => return None,
        };
        let call = types.tuple(&[types.as_type(closure)?, Ty::VARARG]);
        let matches = world.matches(call, usize::MAX).ok()?;
        matches.found.iter().map(|it| Self::of(calls, it.method, it.signature)).collect()
    }

    /// The uses of some values and of their copies. A statement that `carries` one counts as a
    /// copy, and as a use too.
    pub fn uses(&self, mut pending: Vec<Operand>, carries: impl Fn(Use) -> bool) -> Vec<Use> {
        let (mut seen, mut found) = (FxHashSet::default(), Vec::new());
        while let Some(value) = pending.pop() {
            let uses = self.uses.get(&value).filter(|_| seen.insert(value));
            for &one in uses.into_iter().flatten() {
                let is_copy = matches!(self.statement(one.at).op, Op::Read(_));
                found.extend((!is_copy).then_some(one));
                if is_copy || carries(one) {
                    pending.extend(self.results(one.at));
                }
            }
        }
        found.sort_by_key(|it| it.at);
        found
    }

    /// The names that a statement's value goes by.
    pub fn results(&self, at: usize) -> Vec<Operand> {
        let variable = self.statement(at).assigns.map(Operand::Slot);
        variable.into_iter().chain([Operand::Ssa(at as u32)]).collect()
    }

    /// The statements that can run after one of `starts`, up to and including any of `stops`.
    pub fn after(&self, starts: &[usize], stops: &[usize]) -> FxHashSet<usize> {
        let (mut reached, stops) = (FxHashSet::default(), FxHashSet::from_iter(stops));
        let mut pending = starts.to_vec();
        while let Some(at) = pending.pop() {
            let (op, Code { body, cfg, .. }) = (&self.statement(at).op, &*self.code);
            let next = Some(at + 1).filter(|&it| op.falls_through() && it < body.statements.len());
            let handler = cfg.catcher(body, at).map(|(_, handler)| handler);
            let all = [next, op.target().map(|it| it as usize), handler].into_iter().flatten();
            pending.extend(all.filter(|&it| reached.insert(it) && !stops.contains(&it)));
        }
        reached
    }
}
