//! The call tree: frames in the context of the calls that lead to them, and whose code they are.
//!
//! Inference shares a frame among all its callers, but an abstract argument has another origin at
//! each call. So every question is asked of a context, which is made when it is first entered.

use std::any::{Any, TypeId};
use std::cell::OnceCell;
use std::collections::VecDeque;
use std::rc::Rc;

use elsa::{FrozenMap, FrozenVec};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::loops::{self, Nesting};
use super::point::{Point, PointId};
use super::program;
use super::source::{SourceLoc, Sources};
use crate::infer::{Callee, Frame, FrameId, Inferred, Passing};
use crate::ir::{Op, Slot};
use crate::listing::{Quoter, Reads};
use crate::tree::Tree;
use crate::types::{Memo, Module, Ty, Type, TypeName, Types};
use crate::world::{Match, MethodId, names};

/// How deep inside a type one of the user's is looked for.
const NESTED_TYPES: usize = 6;

pub struct CallTree<'a> {
    pub tree: &'a Tree,
    pub sources: Sources<'a>,
    /// The modules whose every method is a root, if there are such.
    whole: Option<Rc<[Module]>>,
    root_count: usize,
    /// The first are the roots'.
    nodes: FrozenVec<Box<Node>>,
    entered: Memo<(PointId, FrameId), ContextId>,
    compiled: Memo<ContextId, Option<ContextId>>,
    loops: Memo<FrameId, Rc<[usize]>>,
    /// One context of each of the user's frames, nearest first.
    users: OnceCell<Vec<ContextId>>,
    caches: FrozenMap<TypeId, Box<dyn Any>, FxBuildHasher>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ContextId(usize);

struct Node {
    id: ContextId,
    frame: FrameId,
    entry: Option<Entry>,
    /// A module of the first package on the path that may be the user's. Any other package is one
    /// that it depends on.
    package: Option<Module>,
    is_own: bool,
    depth: usize,
    nesting: Nesting,
    wide: Option<Wide>,
}

/// Marks code that is compiled for less than is known at its call, and the code that it calls.
#[derive(Clone, Copy)]
struct Wide {
    /// The frame for all that is known, which tells what can be reached.
    guide: FrameId,
    /// Whether this is the method whose arguments were widened, and not a callee of it.
    is_compiled: bool,
    /// Whether types were lost, and not only constants.
    has_wider_types: bool,
}

/// How a statement leads to a context.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Way {
    Call,
    /// It may be reached by a dynamic call that inference gave up on.
    Dispatch,
    /// The statement makes a task that runs it.
    Task,
}

/// The call that leads to a context.
#[derive(Clone, Copy)]
pub struct Entry {
    pub call: PointId,
    pub way: Way,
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
        Self::rooted(tree, [tree.root].into_iter(), None)
    }

    /// For roots that are methods of these modules.
    pub fn of_modules(
        tree: &'a Tree,
        roots: impl ExactSizeIterator<Item = FrameId>,
        modules: &Rc<[Module]>,
    ) -> Self {
        Self::rooted(tree, roots, Some(modules.clone()))
    }

    fn rooted(
        tree: &'a Tree,
        roots: impl ExactSizeIterator<Item = FrameId>,
        whole: Option<Rc<[Module]>>,
    ) -> Self {
        let (nodes, entered, compiled, loops, users, caches) = Default::default();
        let (sources, root_count) = (Sources::new(&tree.analysis.world), roots.len());
        let calls = Self {
            tree,
            sources,
            whole,
            root_count,
            nodes,
            entered,
            compiled,
            loops,
            users,
            caches,
        };
        roots.for_each(|root| _ = calls.add(root, None, None));
        calls
    }

    /// Whether every method of the user's is a root, for its declared types.
    pub fn is_whole(&self) -> bool {
        self.whole.is_some()
    }

    pub fn roots(&self) -> impl Iterator<Item = Context<'_>> {
        (0..self.root_count).map(|number| self.context(ContextId(number)))
    }

    pub fn root(&self) -> Context<'_> {
        self.context(ContextId(0))
    }

    /// A new context for a frame, as if nothing called it.
    pub fn detached(&self, frame: FrameId) -> Context<'_> {
        self.context(self.add(frame, None, None))
    }

    pub fn point(&self, id: PointId) -> Point<'_> {
        self.context(id.context).at(id.at)
    }

    /// One context of each of the user's frames, nearest first.
    pub fn users_contexts(&self) -> impl ExactSizeIterator<Item = Context<'_>> {
        let find = || {
            let all = breadth_first(self.roots().collect());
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

    pub fn context(&self, id: ContextId) -> Context<'_> {
        Context { calls: self, node: &self.nodes[id.0] }
    }

    fn owns(&self, module: Module, package: Option<Module>) -> bool {
        let world = &self.tree.analysis.world;
        let is_in = |&owned: &Module| world.ownership.is_same_package(&world.types, module, owned);
        world.ownership.is_named(&world.types, module)
            || match &self.whole {
                Some(modules) => modules.iter().any(is_in),
                None => is_in(&Module::MAIN) || package.iter().any(is_in),
            }
    }

    fn add(&self, frame: FrameId, entry: Option<Entry>, wide: Option<Wide>) -> ContextId {
        let (method, world) = (&self.tree.frame(frame).method, &*self.tree.analysis.world);
        let caller = entry.map(|entry| &self.nodes[entry.call.context.0]);
        let is_package = world.ownership.may_be_users(&world.types, method, caller.is_none());
        let package = caller.and_then(|it| it.package).or(is_package.then_some(method.module));
        let is_own = caller.is_none() || self.owns(method.module, package);
        let (id, depth) = (ContextId(self.nodes.len()), caller.map_or(0, |it| it.depth + 1));
        let nesting = entry.map_or_else(Nesting::default, |Entry { call, way, .. }| {
            let nesting = self.context(call.context).nesting_at(call.at);
            if way == Way::Task { nesting.in_task() } else { nesting }
        });
        self.nodes.push(Box::new(Node { id, frame, entry, package, is_own, depth, nesting, wide }));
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
        let entry = Entry { call, way: Way::Call, passing, method, signature, plain_frame };
        let add = || self.calls.add(frame, Some(entry), self.wide_callee(at, method, frame));
        Some(self.calls.context(self.calls.entered.get((call, frame), add)))
    }

    /// The context of a method that inference did not enter from here. `None` if it cannot be inferred.
    pub fn enter_late(
        self,
        at: usize,
        instance: &Match,
        passing: Passing,
        way: Way,
    ) -> Option<Context<'a>> {
        Some(self.enter_by(at, self.calls.tree.late_frame(instance)?, passing, way))
    }

    /// The context of a frame that optimized code inlines or calls at a statement.
    pub fn enter_frame(self, at: usize, frame: FrameId) -> Context<'a> {
        self.enter_by(at, frame, Passing::InOrder, Way::Call)
    }

    fn enter_by(self, at: usize, frame: FrameId, passing: Passing, way: Way) -> Context<'a> {
        let (call, instance) = (self.at(at).id(), &self.calls.tree.frame(frame).instance);
        let (method, signature) = (instance.method, instance.signature);
        let entry = Entry { call, way, passing, method, signature, plain_frame: Some(frame) };
        let add = || self.calls.add(frame, Some(entry), None);
        self.calls.context(self.calls.entered.get((call, frame), add))
    }

    /// The nearest context, at or below what a statement leads to, whose frame is the wanted one.
    pub fn find_below(self, at: usize, is_it: impl Fn(Context) -> bool) -> Option<Context<'a>> {
        breadth_first(self.at(at).successors().collect()).find(|&it| is_it(it))
    }

    /// The same call as Julia compiles it when it does not inline it, if that is for less than is
    /// known here: without constants, and perhaps for wider types.
    pub fn compiled(self) -> Option<Context<'a>> {
        let find = || {
            let (tree, guide) = (self.calls.tree, self.frame_id());
            let wider = tree.analysis.world.wider_instance(&self.frame().instance);
            let frame = match &wider {
                Some(wider) => tree.late_frame(wider)?,
                None => self.entry()?.plain_frame.filter(|&plain| plain != guide)?,
            };
            let wide = Wide { guide, is_compiled: true, has_wider_types: wider.is_some() };
            Some(self.calls.add(frame, self.entry(), Some(wide)))
        };
        let id = self.node.wide.is_none().then(|| self.calls.compiled.get(self.id(), find))??;
        Some(self.calls.context(id))
    }

    /// Whether it is, or is called by, code that is compiled for less than is known at its call.
    pub fn is_wide(self) -> bool {
        self.node.wide.is_some()
    }

    /// Whether `compiled` gave it.
    pub fn is_compiled(self) -> bool {
        self.node.wide.is_some_and(|wide| wide.is_compiled)
    }

    pub fn has_wider_types(self) -> bool {
        self.node.wide.is_some_and(|wide| wide.has_wider_types)
    }

    /// For wide code, the same frame as inferred from all that is known.
    pub fn guide(self) -> Option<FrameId> {
        self.node.wide.map(|wide| wide.guide)
    }

    /// Wide code has branches that its real arguments never take.
    pub fn is_reached_exactly(self, at: usize) -> bool {
        self.guide().is_none_or(|guide| self.calls.tree.frame(guide).statements.get(at).is_some())
    }

    /// The type that an argument really has, if the method is compiled for a wider one.
    pub fn exact_argument(self, slot: Slot) -> Option<Ty> {
        let wide = self.node.wide.filter(|wide| wide.is_compiled && wide.has_wider_types)?;
        let [exact, compiled] = [self.calls.tree.frame(wide.guide), self.frame()]
            .map(|frame| frame.arguments[slot.index()].ty());
        (!self.types().subtype(compiled, exact)).then_some(exact)
    }

    /// An argument's type in the method's definition; for varargs, that of each.
    pub fn declared_argument(self, slot: Slot) -> Ty {
        let (types, signature) = (self.types(), self.frame().method.signature);
        let parts = types.tuple_parts(types.unwrap(signature));
        parts.and_then(|parts| parts.element(slot.index())).unwrap_or(Ty::ANY)
    }

    /// A callee of wide code is wide if the exact code has another frame for that method.
    fn wide_callee(self, at: usize, method: MethodId, frame: FrameId) -> Option<Wide> {
        let (wide, tree) = (self.node.wide?, self.calls.tree);
        let callees = tree.frame(wide.guide).statements.get(at)?.callees();
        let guide = callees.iter().find(|it| it.target.matched.method == method)?.frame()?;
        let is_same_code = Rc::ptr_eq(&tree.frame(guide).code, &tree.frame(frame).code);
        (guide != frame && is_same_code).then_some(Wide { guide, is_compiled: false, ..wide })
    }

    /// How many loops the call that leads here lies in.
    pub fn loop_depth(self) -> usize {
        self.node.nesting.depth
    }

    pub fn nesting_at(self, at: usize) -> Nesting {
        let work = || loops::depths(self.types(), self.frame());
        self.node.nesting.within(self.calls.loops.get(self.frame_id(), work)[at], self.is_own())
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
        self.calls.owns(module, self.node.package)
    }

    /// Whether the user defined the type or, for a `Type{T}`, defined `T`.
    pub fn owns_type(self, ty: Ty) -> bool {
        let types = self.types();
        let ty = types.type_parameter(types.unwrap(ty)).unwrap_or(ty);
        type_name(types, ty).is_some_and(|name| self.owns_module(types.name_parts(name).module))
    }

    /// Whether one of the user's types, closures or functions is part of the type.
    pub fn mentions_own(self, ty: Ty) -> bool {
        // A dynamic call asks this of each method that it may reach, and `+` has hundreds.
        let answers = self.calls.cache::<Memo<(Ty, Option<Module>), bool>>();
        answers.get((ty, self.node.package), || self.mentions_own_within(ty, NESTED_TYPES))
    }

    fn mentions_own_within(self, ty: Ty, levels: usize) -> bool {
        let types = self.types();
        let inside = |&part: &Ty| levels > 0 && self.mentions_own_within(part, levels - 1);
        match types.get(types.unwrap(ty)) {
            Type::Data { name, params } => {
                self.owns_module(types.name_parts(*name).module) || params.iter().any(inside)
            }
            Type::Union(members) => members.iter().any(inside),
            Type::Var { upper: part, .. } | Type::Vararg { element: part, .. } => inside(part),
            _ => false,
        }
    }

    /// Line 0 stands for the method's first. A generator's closure has no lines, so it takes that
    /// of the call which runs it.
    pub fn place(self, line: u32) -> SourceLoc {
        match self.caller() {
            Some((call, _)) if line == 0 && self.frame().method.line == 0 => {
                call.nearest_own().place()
            }
            _ => self.calls.sources.line(self.frame(), line),
        }
    }

    /// The function's name as the user knows it, also for the body behind its keywords.
    pub fn name(self) -> String {
        let name = self.types().text(self.frame().method.name);
        match name.split('#').find(|part| !part.is_empty()) {
            Some(part) if !name.contains("##") && part.parse::<u32>().is_err() => part.to_owned(),
            _ if name.contains('#') => "a closure".to_owned(),
            _ => self
                .types()
                .plainly(|| names::callable(self.types(), self.frame().arguments[0].ty())),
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
            // Where each of the user's methods is a root, no library is needed to reach them.
            let is_whole = context.calls.is_whole();
            let callees =
                callees.filter(|it| !is_whole || program::is_own(context, &it.target.matched));
            let new = callees.filter(|callee| callee.frame().is_some_and(|id| seen.insert(id)));
            pending.extend(new.filter_map(|callee| context.enter(call.at, callee)));
            let further = (!is_whole).then(|| program::further(call, false).contexts);
            let further = further.into_iter().flatten().map(|it| it.0);
            pending.extend(further.filter(|it| seen.insert(it.frame_id())));
        }
        Some(context)
    })
}

pub fn type_name(types: &Types, ty: Ty) -> Option<TypeName> {
    Some(types.as_data(types.unwrap(ty))?.0)
}
