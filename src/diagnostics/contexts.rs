//! The call tree: frames in the context of the calls that lead to them, and whose code they are.
//!
//! Inference shares a frame among all its callers, but an abstract argument has another origin at
//! each call. So every question is asked of a context, which is made when it is first entered.

use std::any::{Any, TypeId};
use std::cell::OnceCell;
use std::collections::VecDeque;

use elsa::{FrozenMap, FrozenVec};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::point::{Point, PointId};
use super::source::{SourceLoc, Sources};
use crate::infer::{Callee, Frame, FrameId, Inferred, Passing};
use crate::ir::{Op, Slot};
use crate::listing::{Quoter, Reads};
use crate::tree::Tree;
use crate::types::{Memo, Module, Ty, TypeName, Types};
use crate::world::{MethodId, names};

pub struct CallTree<'a> {
    pub tree: &'a Tree,
    pub sources: Sources<'a>,
    /// The first is the root's.
    nodes: FrozenVec<Box<Node>>,
    entered: Memo<(PointId, FrameId), ContextId>,
    /// One context of each of the user's frames, nearest first.
    users: OnceCell<Vec<ContextId>>,
    caches: FrozenMap<TypeId, Box<dyn Any>, FxBuildHasher>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ContextId(usize);

struct Node {
    id: ContextId,
    frame: FrameId,
    entry: Option<Entry>,
    /// A module of the first package on the path. Any other package is one that it depends on.
    package: Option<Module>,
    is_own: bool,
    depth: usize,
}

/// The call that leads to a context.
#[derive(Clone, Copy)]
pub struct Entry {
    pub call: PointId,
    pub passing: Passing,
    pub method: MethodId,
    pub signature: Ty,
    /// The callee as inferred from the types alone, without constants.
    pub plain_frame: Option<FrameId>,
}

/// A frame, together with the calls that lead to it from the root.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub calls: &'a CallTree<'a>,
    node: &'a Node,
}

impl<'a> CallTree<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        let (nodes, entered, users, caches) = Default::default();
        let sources = Sources::new(&tree.analysis.world);
        let calls = Self { tree, sources, nodes, entered, users, caches };
        calls.add(tree.root, None);
        calls
    }

    pub fn root(&self) -> Context<'_> {
        self.context(ContextId(0))
    }

    /// A new context for a frame, as if nothing called it.
    pub fn detached(&self, frame: FrameId) -> Context<'_> {
        self.context(self.add(frame, None))
    }

    pub fn point(&self, id: PointId) -> Point<'_> {
        self.context(id.context).at(id.at)
    }

    /// Follows a path from the root, each step a statement and a frame below it. The frame may lie
    /// several calls down, since optimized code skips those that it has inlined.
    pub fn descend(&self, path: &[(usize, FrameId)]) -> Option<Context<'_>> {
        path.iter().try_fold(self.root(), |from, &(at, wanted)| {
            breadth_first(from.at(at).callees().collect()).find(|it| it.frame_id() == wanted)
        })
    }

    /// One context of each of the user's frames, nearest first.
    pub fn users_contexts(&self) -> impl ExactSizeIterator<Item = Context<'_>> {
        let find = || {
            let all = breadth_first(VecDeque::from([self.root()]));
            all.filter(|it| it.depth() == 0 || it.frame().method.is_users)
                .map(Context::id)
                .collect()
        };
        self.users.get_or_init(find).iter().map(|&id| self.context(id))
    }

    /// A cache that lives as long as the call tree. Each user declares a type of its own for it.
    pub fn cache<T: Default + 'static>(&self) -> &T {
        let key = TypeId::of::<T>();
        let create = || self.caches.insert(key, Box::<T>::default());
        let cache = self.caches.get(&key).unwrap_or_else(create);
        cache.downcast_ref().expect("a cache is stored under its own type")
    }

    fn context(&self, id: ContextId) -> Context<'_> {
        Context { calls: self, node: &self.nodes[id.0] }
    }

    fn add(&self, frame: FrameId, entry: Option<Entry>) -> ContextId {
        let (method, types) = (&self.tree.frame(frame).method, &self.tree.analysis.world.types);
        let caller = entry.map(|entry| &self.nodes[entry.call.context.0]);
        let is_package = method.is_users && !is_within(types, method.module, Module::MAIN);
        let package = caller.and_then(|it| it.package).or(is_package.then_some(method.module));
        let is_own = caller.is_none() || is_owned(types, method.module, package);
        let (id, depth) = (ContextId(self.nodes.len()), caller.map_or(0, |it| it.depth + 1));
        self.nodes.push(Box::new(Node { id, frame, entry, package, is_own, depth }));
        id
    }
}

impl PartialEq for Context<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl<'a> Context<'a> {
    pub fn id(self) -> ContextId {
        self.node.id
    }

    pub fn frame_id(self) -> FrameId {
        self.node.frame
    }

    pub fn frame(self) -> &'a Frame {
        self.calls.tree.frame(self.node.frame)
    }

    pub fn types(self) -> &'a Types {
        &self.calls.tree.analysis.world.types
    }

    pub fn entry(self) -> Option<Entry> {
        self.node.entry
    }

    /// The call that leads here, and how it passes its operands.
    pub fn caller(self) -> Option<(Point<'a>, Passing)> {
        self.entry().map(|entry| (self.calls.point(entry.call), entry.passing))
    }

    /// How many calls lead here.
    pub fn depth(self) -> usize {
        self.node.depth
    }

    pub fn at(self, at: usize) -> Point<'a> {
        Point { context: self, at }
    }

    /// The context of one of a statement's callees, if inference looked inside it.
    pub fn enter(self, at: usize, callee: Callee) -> Option<Context<'a>> {
        let (call, frame, matched) = (self.at(at).id(), callee.frame()?, &callee.target.matched);
        let (method, signature) = (matched.method, matched.signature);
        let (passing, plain_frame) = (callee.passing, callee.target.frame);
        let entry = Entry { call, passing, method, signature, plain_frame };
        let id = self.calls.entered.get((call, frame), || self.calls.add(frame, Some(entry)));
        Some(self.calls.context(id))
    }

    pub fn reached(self) -> impl Iterator<Item = (Point<'a>, Inferred<'a>)> {
        let statements = self.frame().statements.iter().enumerate();
        statements.filter_map(move |(at, inferred)| Some((self.at(at), inferred?)))
    }

    pub fn returns(self) -> Vec<Point<'a>> {
        let points = self.reached().map(|(point, _)| point);
        points.filter(|point| matches!(point.statement().op, Op::Return(_))).collect()
    }

    /// Whether the user can change the code. The root counts, since they asked about it.
    pub fn is_own(self) -> bool {
        self.node.is_own
    }

    pub fn owns_module(self, module: Module) -> bool {
        is_owned(self.types(), module, self.node.package)
    }

    /// Whether the user defined the type or, for a `Type{T}`, defined `T`.
    pub fn owns_type(self, ty: Ty) -> bool {
        let types = self.types();
        let ty = types.type_parameter(types.unwrap(ty)).unwrap_or(ty);
        type_name(types, ty).is_some_and(|name| self.owns_module(types.name_parts(name).module))
    }

    /// Line 0 stands for the method's first.
    pub fn place(self, line: u32) -> SourceLoc {
        self.calls.sources.line(self.frame(), line)
    }

    /// The function's name as the user knows it, also for the body behind its keywords.
    pub fn name(self) -> String {
        let name = self.types().text(self.frame().method.name);
        match name.split('#').find(|part| !part.is_empty()) {
            Some(part) if !name.contains("##") && part.parse::<u32>().is_err() => part.to_owned(),
            _ if name.contains('#') => "a closure".to_owned(),
            _ => names::callable(self.types(), self.frame().arguments[0].ty()),
        }
    }

    /// `None` for a temporary of lowering's or of a macro's.
    pub fn variable_name(self, slot: Slot) -> Option<&'a str> {
        let name = self.types().text(self.frame().code.body.slots[slot.index()].name);
        (!name.is_empty() && !name.contains('#')).then_some(name)
    }

    pub fn quoter(self) -> Quoter<'a> {
        Quoter::new(self.types(), self.frame(), Reads::Named)
    }
}

/// The contexts at and below these, one for each frame.
fn breadth_first(mut pending: VecDeque<Context<'_>>) -> impl Iterator<Item = Context<'_>> {
    let mut seen: FxHashSet<_> = pending.iter().map(|context| context.frame_id()).collect();
    std::iter::from_fn(move || {
        let context = pending.pop_front()?;
        for (call, inferred) in context.reached() {
            let callees = inferred.callees().into_iter();
            let new = callees.filter(|callee| callee.frame().is_some_and(|id| seen.insert(id)));
            pending.extend(new.filter_map(|callee| context.enter(call.at, callee)));
        }
        Some(context)
    })
}

pub fn type_name(types: &Types, ty: Ty) -> Option<TypeName> {
    Some(types.as_data(types.unwrap(ty))?.0)
}

fn is_owned(types: &Types, module: Module, package: Option<Module>) -> bool {
    [Module::MAIN].into_iter().chain(package).any(|owned| is_within(types, module, owned))
}

/// Whether two modules lie in the same top-level module.
fn is_within(types: &Types, module: Module, other: Module) -> bool {
    let top = |module: Module| types.text(module.0).split('.').next();
    top(module) == top(other)
}
