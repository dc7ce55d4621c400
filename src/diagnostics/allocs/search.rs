//! Goes from one compiled method to the next, and collects what they allocate.

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::certainty::{runs_with_frame, runs_with_line};
use super::reasons::{self, Class};
use super::trails::{Anchor, Trails, anchor};
use super::{Allocation, When, sort};
use crate::diagnostics::contexts::{CallTree, Context, Way};
use crate::diagnostics::point::Point;
use crate::diagnostics::program;
use crate::infer::{FrameId, Passing, Remark};
use crate::opt::codegen::{Event, Origin, Work, events};
use crate::tree::Tree;
use crate::types::{Memo, Ty, TypeName};
use crate::world::Match;

/// Up to this depth, a method is searched again when it is met deeper in loops than before.
const DEEPEST_LOOPS: usize = 8;
/// A method that calls itself with ever new types is followed this many times.
const DEEPEST_RECURSION: usize = 5;
/// How many calls out from the runtime's `jl_new_task` the `Task(f)` is looked for.
const TASK_DEPTH: usize = 4;

pub fn allocations(tree: &Tree) -> Vec<Allocation> {
    search(tree, false, &|| true)
}

/// With their passages. Once they are no longer wanted, it gives only those found so far.
pub fn traced_allocations(tree: &Tree, is_wanted: &dyn Fn() -> bool) -> Vec<Allocation> {
    search(tree, true, is_wanted)
}

fn search(tree: &Tree, is_traced: bool, is_wanted: &dyn Fn() -> bool) -> Vec<Allocation> {
    let calls = CallTree::new(tree);
    let (pending, seen, events, sites) = Default::default();
    let mut search =
        Search { pending, seen, events, sites, trails: is_traced.then(Trails::default) };
    search.enter_compiled(calls.root(), true);
    while let Some((context, is_certain)) = search.pending.pop_front().filter(|_| is_wanted()) {
        search.method(context, is_certain);
    }
    let mut found: Vec<_> = search.sites.into_values().collect();
    found.sort_by_key(|site| site.number);
    let mut all = described(found, search.trails);
    sort(&mut all);
    all
}

struct Search<'a> {
    /// Each with whether it runs whenever the user's line above it does.
    pending: VecDeque<(Context<'a>, bool)>,
    /// By the frame, and the user's statement that answers for it.
    seen: FxHashSet<(FrameId, Option<Anchor>, bool, usize)>,
    events: Memo<FrameId, Rc<[Event]>>,
    sites: FxHashMap<(Anchor, Class, Ty, bool), Site<'a>>,
    trails: Option<Trails<'a>>,
}

/// An allocation before it is put into words.
pub struct Site<'a> {
    /// In the order of discovery.
    pub number: usize,
    pub own: Point<'a>,
    /// Where it happens.
    pub point: Point<'a>,
    pub class: Class,
    pub ty: Ty,
    pub when: When,
    /// For an object, the compiled method that it escapes from, with that method's events and its own.
    pub object: Option<(Context<'a>, Rc<[Event]>, usize)>,
}

impl<'a> Search<'a> {
    fn method(&mut self, context: Context<'a>, is_certain: bool) {
        let (tree, id) = (context.calls.tree, context.frame_id());
        let all = self.events.get(id, || events(&tree.analysis, &tree.optimizations, id).into());
        for (index, event) in all.iter().enumerate() {
            let point = locate(context, &event.origin);
            let own = owner(point);
            // Between the user's statement and this one, every step must be sure.
            let inner = point
                .outwards()
                .take_while(|it| *it != own && it.context.depth() >= context.depth());
            let is_certain = match own.context.depth() >= context.depth() {
                true => runs_with_line(own),
                false => is_certain,
            } && inner.into_iter().all(runs_with_frame);
            let when =
                |is_sure: bool| if is_sure && is_certain { When::Always } else { When::Sometimes };
            let site =
                |class, ty, when| Site { number: 0, own, point, class, ty, when, object: None };
            match event.what {
                _ if event.is_on_error_path => self.add(site(Class::Error, Ty::ANY, When::Error)),
                Work::Object { ty, is_certain, .. } => {
                    let object = Some((context, all.clone(), index));
                    self.add(Site { object, ..site(Class::Made, ty, when(is_certain)) });
                }
                Work::Runtime { ty, is_certain } => {
                    self.add(site(Class::Made, ty, when(is_certain)));
                    self.enter_tasks(point);
                }
                Work::Box { ty, sink, is_certain } => {
                    // What a library's compiled method does for one statement is told by its type alone.
                    let is_inlined = own.context.depth() >= context.depth();
                    let class = if is_inlined { Class::Boxed(sink) } else { Class::Made };
                    self.add(site(class, ty, when(is_certain)));
                }
                Work::Invoke { ref instance, exact } => {
                    if !self.invoke(point, instance, exact, is_certain) {
                        self.add(site(Class::Unseen, Ty::ANY, When::Unknown));
                    }
                }
                Work::Dispatch { result } => {
                    let is_gap = |it: &Remark| {
                        !matches!(it, Remark::TooManyMethods { .. } | Remark::UnknownCallee)
                    };
                    let is_unseen =
                        point.inferred().is_some_and(|it| it.remarks.iter().any(is_gap));
                    self.add(site(
                        if is_unseen { Class::Unseen } else { Class::Dispatch },
                        result,
                        When::Unknown,
                    ));
                    self.enter_behind(point);
                }
                Work::Opaque { result, .. } => {
                    self.add(site(Class::Foreign, result, When::Unknown))
                }
            }
        }
    }

    /// Says whether the method could be inferred.
    fn invoke(
        &mut self,
        call: Point<'a>,
        instance: &Match,
        exact: Option<FrameId>,
        is_certain: bool,
    ) -> bool {
        let tree = call.context.calls.tree;
        let is_compiled = |&id: &FrameId| {
            let frame = tree.frame(id);
            frame.instance.signature == instance.signature
                && !frame.is_specialized
                && !frame.is_provisional
        };
        let Some(compiled) = exact.filter(is_compiled).or_else(|| tree.late_frame(instance)) else {
            return false;
        };
        self.enter(call.context.enter_frame(call.at, compiled), is_certain);
        // What wider code reaches by dispatch is known only from the code for the exact types.
        let is_wider = |&id: &FrameId| {
            !call.types().subtype(instance.signature, tree.frame(id).instance.signature)
        };
        if let Some(exact) = exact.filter(is_wider) {
            self.enter(call.context.enter_frame(call.at, exact), false);
        }
        true
    }

    /// The user's methods that a dynamic call may reach.
    fn enter_behind(&mut self, call: Point<'a>) {
        let passed = program::passed_functions(call).into_iter();
        let passed = passed.filter_map(|it| {
            call.context.enter_late(call.at, &it, Passing::Unknown, Way::Dispatch)
        });
        // In wider code, the exact code tells what is called with which types.
        let is_vague = call.operands().iter().any(|it| it.ty() == Ty::FUNCTION);
        for inner in call.successors().filter(|it| it.is_own()).chain(passed.filter(|_| !is_vague))
        {
            self.enter_compiled(inner, false);
        }
    }

    fn enter_tasks(&mut self, point: Point<'a>) {
        for call in point.outwards().take(TASK_DEPTH) {
            let tree = call.context.calls.tree;
            for body in tree.task_bodies(call.context.frame_id(), call.at) {
                let inner = call.context.enter_late(call.at, &body, Passing::Unknown, Way::Task);
                inner.into_iter().for_each(|inner| self.enter(inner, false));
            }
        }
    }

    fn enter_compiled(&mut self, exact: Context<'a>, is_certain: bool) {
        let compiled = exact.compiled();
        self.enter(compiled.unwrap_or(exact), is_certain);
        if compiled.is_some_and(Context::has_wider_types) {
            self.enter(exact, false);
        }
    }

    fn enter(&mut self, context: Context<'a>, is_certain: bool) {
        let own = owner(context.at(0));
        let is_own = own.context == context;
        let is_recursive = || {
            context.at(0).outwards().skip(1).any(|it| it.context.frame_id() == context.frame_id())
        };
        let loops = if is_own { context.loop_depth() } else { own.loop_depth() }.min(DEEPEST_LOOPS);
        let key =
            (context.frame_id(), (!is_own).then(|| anchor(own)), is_certain && !is_own, loops);
        self.trails.iter_mut().for_each(|trails| trails.note_call(context, (key.0, key.1)));
        if !self.seen.contains(&key) && !is_recursive() {
            self.seen.insert(key);
            let method = context.frame().instance.method;
            let is_same = |it: &Point| it.context.frame().instance.method == method;
            match context
                .at(0)
                .outwards()
                .filter(is_same)
                .nth(DEEPEST_RECURSION)
                .and(context.caller())
            {
                Some((point, _)) => {
                    let (own, class, ty, when) =
                        (owner(point), Class::Unseen, Ty::ANY, When::Unknown);
                    self.add(Site { number: 0, own, point, class, ty, when, object: None });
                }
                None => self.pending.push_back((context, is_certain)),
            }
        }
    }

    /// Of the sites that read alike, the surest and deepest in loops stands for all.
    fn add(&mut self, site: Site<'a>) {
        let is_unknown = site.when == When::Unknown;
        let key =
            (anchor(site.own), site.class, if is_unknown { Ty::ANY } else { site.ty }, is_unknown);
        let site = Site { number: self.sites.len(), ..site };
        if let Some(trails) = self.trails.as_mut().filter(|_| site.when.is_known()) {
            trails.note_site(self.sites.get(&key).unwrap_or(&site).number, site.point, site.own);
        }
        match self.sites.get_mut(&key) {
            Some(old) => {
                let (number, when) = (old.number, old.when.min(site.when));
                if (site.own.loop_depth(), old.when) > (old.own.loop_depth(), site.when) {
                    *old = site;
                }
                (old.number, old.when) = (number, when);
            }
            None => _ = self.sites.insert(key, site),
        }
    }
}

/// The statement that an instruction was written as, below the frame that it was inlined into.
pub fn locate<'a>(context: Context<'a>, (at, inlined): &Origin) -> Point<'a> {
    let enter = |call: Point<'a>, &(frame, at): &(FrameId, usize)| {
        call.context.enter_frame(call.at, frame).at(at)
    };
    inlined.iter().fold(context.at(*at), enter)
}

/// The innermost statement of the user's own. A constructor's is the one that calls it, since a
/// default constructor has no line of its own.
pub fn owner(point: Point<'_>) -> Point<'_> {
    let constructs = |it: &Point| {
        let function = it.types().unwrap(it.context.frame().arguments[0].ty());
        it.context.caller().is_some() && it.types().type_parameter(function).is_some()
    };
    point.outwards().find(|it| it.is_own() && !constructs(it)).unwrap_or(point)
}

fn described<'a>(sites: Vec<Site<'a>>, mut trails: Option<Trails<'a>>) -> Vec<Allocation> {
    let kept = reasons::without_parts(sites);
    let known =
        || kept.iter().filter(|it| it.when.is_known()).map(|it| (it.number, it.own)).collect();
    trails.iter_mut().for_each(|trails| trails.keep(known()));
    let describe = |site: &Site<'a>| {
        let types = site.own.types();
        let path = site.point.path();
        let reasons::Explained { reason, advice, escape, is_provided_for } = reasons::explain(site);
        Allocation {
            place: site.own.place(),
            position: site.own.position(),
            ty: types.show(site.ty),
            plain: types.plainly(|| types.show(site.ty)),
            qualified: types.show_qualified(site.ty),
            when: site.when,
            loop_depth: site.own.loop_depth(),
            is_called_in_loop: site.own.context.loop_depth() > 0,
            library_function: site.own.library_function(),
            is_familiar: types.params_of(site.ty, TypeName::ARRAY).is_some()
                || types.members(&site.own.result().ty()).contains(&site.ty),
            reason,
            advice,
            remark: reasons::remark(site),
            escape,
            is_provided_for,
            path,
            passages: trails
                .as_ref()
                .map(|trails| trails.passages(site.number))
                .unwrap_or_default(),
        }
    };
    kept.iter().map(describe).collect()
}
