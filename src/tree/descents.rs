//! The ways down from a statement besides its own callees: the body of a closure or a task, the
//! calls that were inlined into it, and the methods that a dynamic call may reach.

use rustc_hash::FxHashSet;

use super::{Edge, Site, Stage, Tree, Way};
use crate::infer::{Call, FrameId};
use crate::ir::Op;
use crate::opt::Lead;
use crate::types::{Module, Ty};
use crate::world::{Match, Unmatched};

/// A closure has one method unless it has default arguments, or is an inner function.
const MOST_BODIES: usize = 8;

impl Tree {
    /// The calls that inlining took a statement of optimized code from, outermost first.
    pub fn inlined_edges(&self, id: FrameId, site: Site) -> Vec<Edge> {
        if !site.stage.is_optimized() {
            return Vec::new();
        }
        let is_it = |it: &&Lead| site.stage == Stage::Optimized && it.origin == site.origin;
        let leads = self.leads(id);
        let frames = leads.get(site.index).filter(is_it).map_or(&[][..], |lead| &lead.inlined);
        let inlined = |edge| Edge { way: Way::Inlined, ..edge };
        match frames {
            [] => self.typed_edges(id, site.origin),
            frames => self.optimized_edges(frames).into_iter().map(inlined).collect(),
        }
    }

    /// The methods that match a call which inference gave up on, the user's first.
    pub fn candidates(&self, id: FrameId, at: usize, limit: usize) -> Result<Vec<Edge>, Unmatched> {
        let world = &self.analysis.world;
        let Some(inferred) = self.frame(id).statements.get(at) else { return Ok(Vec::new()) };
        let mut operands: Vec<_> = inferred.operands.iter().map(|operand| operand.ty()).collect();
        match (inferred.call, operands.get(2)) {
            (Some(Call::Dynamic), _) => {}
            (Some(Call::Splat(splats)), Some(&function))
                if splats.iter().any(|splat| matches!(splat.call, Call::Dynamic)) =>
            {
                operands = vec![function, Ty::VARARG];
            }
            _ => return Ok(Vec::new()),
        }
        // Every method there is would match a function that is not known.
        let is_known = |&function: &Ty| {
            let is_named = world.types.type_parameter(function).is_some();
            (is_named || world.types.is_concrete(function))
                && !world.types.subtype(function, Ty::BUILTIN)
        };
        if !operands.first().is_some_and(is_known) {
            return Ok(Vec::new());
        }
        let mut edges = Vec::new();
        for matched in &world.matches(world.types.tuple(&operands), limit)?.found {
            let is_users = world.method(matched.method).ok_or(Unmatched::Unknown)?.is_users;
            edges.push((!is_users, Edge { matched: matched.clone(), frame: None, way: Way::Call }));
        }
        edges.sort_by_key(|&(is_julias, _)| is_julias);
        Ok(edges.into_iter().map(|(_, edge)| edge).collect())
    }

    /// The body of the closure that a statement makes, or of the task.
    pub fn body_edges(&self, id: FrameId, at: usize) -> Vec<Edge> {
        let (frame, types) = (self.frame(id), &self.analysis.world.types);
        let Some(inferred) = frame.statements.get(at) else { return Vec::new() };
        let name_of = |ty| Some(types.name_parts(types.as_data(types.unwrap(ty))?.0));
        let is_closure =
            |ty| name_of(ty).is_some_and(|parts| types.text(parts.name).starts_with('#'));
        let is_task = |ty| {
            let parts = types.type_parameter(ty).and_then(name_of);
            parts.is_some_and(|it| it.module == Module::CORE && types.text(it.name) == "Task")
        };
        let (bodies, way) = match (&frame.code.body.statements[at].op, inferred.operands) {
            (Op::New(_), _) if is_closure(inferred.result.ty()) => {
                (self.closure_instances(inferred.result.ty()), Way::Closure)
            }
            (Op::Call(_), [task, body, ..])
                if is_task(task.ty()) && name_of(body.ty()).is_some() =>
            {
                (self.bodies(&[body.ty()]), Way::Task)
            }
            _ => return Vec::new(),
        };
        bodies.into_iter().map(|matched| Edge { matched, frame: None, way }).collect()
    }

    /// As the tree calls the closure, or else for whatever its methods take.
    fn closure_instances(&self, closure: Ty) -> Vec<Match> {
        let types = &self.analysis.world.types;
        let mut instances = Vec::new();
        for frame in self.frames().iter().map(|&id| self.frame(id)) {
            let is_it = frame.arguments.first().is_some_and(|it| it.ty() == closure);
            if is_it && !instances.contains(&frame.instance) {
                instances.push(frame.instance.clone());
            }
        }
        if instances.is_empty() && !types.has_free_vars(closure) {
            return self.bodies(&[closure, Ty::VARARG]);
        }
        instances
    }

    fn bodies(&self, call: &[Ty]) -> Vec<Match> {
        let world = &self.analysis.world;
        let is_open = |&ty: &Ty| ty == Ty::ANY || world.types.subtype(Ty::BUILTIN, ty);
        let call = Some(call).filter(|call| !call.first().is_some_and(is_open));
        let matches =
            call.and_then(|call| world.matches(world.types.tuple(call), MOST_BODIES).ok());
        matches.map(|matches| matches.found.to_vec()).unwrap_or_default()
    }

    /// Every frame that the root's calls lead to, nearest first.
    pub fn frames(&self) -> &[FrameId] {
        self.frames.get_or_init(|| {
            let mut frames = vec![self.root];
            let mut seen = FxHashSet::from_iter([self.root]);
            let mut done = 0;
            while let Some(&id) = frames.get(done) {
                let statements = 0..self.frame(id).statements.len();
                let edges = statements.flat_map(|at| self.called_edges(id, at));
                frames.extend(edges.filter_map(|edge| edge.frame).filter(|&id| seen.insert(id)));
                done += 1;
            }
            frames
        })
    }
}
