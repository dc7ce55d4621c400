//! The ways down from a statement besides its own callees: the body of a closure or a task, the
//! calls that were inlined into it, and the methods that a dynamic call may reach.

use rustc_hash::FxHashSet;

use super::{Edge, Site, Stage, Tree, Way};
use crate::infer::{Call, FrameId};
use crate::ir::Op;
use crate::lattice::Elem;
use crate::opt::Lead;
use crate::types::{NameParts, Ty, Types};
use crate::world::{Match, MethodId, Unmatched};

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

    /// A method that may run from a dynamic call or from one that is handed its function. Unlike
    /// `candidates`, it needs no fact about the other methods.
    pub fn unseen_edge(
        &self,
        id: FrameId,
        at: usize,
        method: MethodId,
        signature: Ty,
    ) -> Option<Edge> {
        let (world, inferred) = (&self.analysis.world, self.frame(id).statements.get(at)?);
        let function = world.types.tuple_parts(world.types.unwrap(signature))?.element(0)?;
        let is_it = |it: &Elem| {
            it.ty() != Ty::ANY
                && world.types.overlaps(it.ty(), world.types.rewrap(function, signature))
        };
        let skipped = usize::from(!matches!(inferred.call?, Call::Dynamic));
        let matched = world.specialize(method, signature)?;
        inferred.operands.iter().skip(skipped).any(is_it).then_some(Edge {
            matched,
            frame: None,
            way: Way::Call,
        })
    }

    /// The body of the closure that a statement makes, or of the task.
    pub fn body_edges(&self, id: FrameId, at: usize) -> Vec<Edge> {
        let (frame, types) = (self.frame(id), &self.analysis.world.types);
        let made = frame.statements.result(at).map_or(Ty::ANY, Elem::ty);
        let statement = frame.code.body.statements.get(at);
        let is_closure = statement.is_some_and(|it| matches!(it.op, Op::New(_)))
            && name_of(types, made).is_some_and(|parts| types.text(parts.name).starts_with('#'));
        if !is_closure {
            return self.task_edges(id, at);
        }
        let bodies = self.closure_instances(id, made).into_iter();
        bodies.map(|matched| Edge { matched, frame: None, way: Way::Closure }).collect()
    }

    /// The methods of a function or a closure for whatever they take, unless they are many.
    pub fn methods_of(&self, function: Ty) -> Vec<Match> {
        let types = &self.analysis.world.types;
        let is_function = types.subtype(function, Ty::FUNCTION) && !types.has_free_vars(function);
        if is_function { self.bodies(&[function, Ty::VARARG]) } else { Vec::new() }
    }

    /// As the tree or the tasks of its maker call the closure, or else for whatever its methods take.
    fn closure_instances(&self, maker: FrameId, closure: Ty) -> Vec<Match> {
        let mut instances = Vec::new();
        for frame in self.frames().iter().map(|&id| self.frame(id)) {
            let is_it = frame.arguments.first().is_some_and(|it| it.ty() == closure);
            if is_it && !instances.contains(&frame.instance) {
                instances.push(frame.instance.clone());
            }
        }
        if instances.is_empty() && self.frame(maker).method.is_users {
            let statements = 0..self.frame(maker).statements.len();
            let calls = statements.flat_map(|at| self.calls_in_tasks(maker, at, closure));
            instances.extend(calls.map(|edge| edge.matched));
            instances.dedup();
        }
        if instances.is_empty() { self.methods_of(closure) } else { instances }
    }

    pub(super) fn bodies(&self, call: &[Ty]) -> Vec<Match> {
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

pub(super) fn name_of(types: &Types, ty: Ty) -> Option<NameParts> {
    Some(types.name_parts(types.as_data(types.unwrap(ty))?.0))
}
