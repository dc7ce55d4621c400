//! Who reads, assigns and captures a boxed variable, in what order, and on which threads.
//!
//! The box is followed through lowered code, into every method of each closure that holds it. Only
//! Base's functions that are known to finish with a closure before they return are trusted to. Any
//! other use lets the closure escape, so that it may be called at any later time.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::contexts::{CallTree, Way};
use super::lowered::{Lowered, Use};
use super::point::Point;
use crate::ir::{Op, Operand, Slot};
use crate::types::Sym;
use crate::world::MethodId;

/// These keep a closure in their result, and do not call it.
const LAZY: &[&str] = &["Generator", "Filter", "Flatten", "broadcasted"];
/// These have finished with a closure when they return.
#[rustfmt::skip]
const EAGER: &[&str] = &[
    "map", "map!", "foreach", "filter", "filter!", "collect", "materialize", "materialize!", "sum",
    "prod", "maximum", "minimum", "extrema", "count", "any", "all", "reduce", "mapreduce", "foldl",
    "mapfoldl", "findfirst", "findlast", "findall", "findmax", "findmin", "argmax", "argmin",
    "ntuple", "sort", "sort!", "sortperm", "open", "lock", "threading_run",
    // Lowering's own.
    "typeof", "Typeof", "_typeof_captured_variable", "ifelse", "has_free_typevars",
];

/// How a closure runs beside the function that has the variable. Later is more dangerous.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Threads {
    Same,
    Locked,
    OneTask,
    ManyTasks,
}

/// A statement that touches the box.
#[derive(Clone)]
pub struct Access {
    pub code: Rc<Lowered>,
    pub at: usize,
    /// In the file of the function that has the variable.
    pub line: u32,
    pub is_inside: bool,
    pub threads: Threads,
}

pub struct Sharing {
    /// The statement that makes the box, if it is known.
    pub made: Option<Access>,
    pub stores: Vec<Access>,
    pub reads: Vec<Access>,
    pub captures: Vec<Access>,
    /// Whether the code of every closure was seen.
    pub is_complete: bool,
    visited: FxHashSet<(MethodId, Threads)>,
}

impl Sharing {
    /// `start` makes the box or, if `is_made` is false, is in a closure that holds it.
    pub fn of(name: Sym, start: Point, is_made: bool) -> Option<Self> {
        let (calls, instance) = (start.context.calls, &start.context.frame().instance);
        let code = Lowered::of(calls, instance.method, instance.signature)?;
        let (at, line) = (start.at, start.statement().line);
        let first = Access { code, at, line, is_inside: !is_made, threads: Threads::Same };
        let (stores, reads, captures, visited) = Default::default();
        let made = is_made.then(|| first.clone());
        let mut all = Self { made, stores, reads, captures, is_complete: is_made, visited };
        let mut pending = vec![first];
        while let Some(entry) = pending.pop() {
            pending.extend(all.visit(calls, name, &entry));
        }
        let mut known = FxHashMap::default();
        for store in all.stores.iter_mut().filter(|it| it.is_inside && it.threads == Threads::Same)
        {
            let found = || inferred_threads(calls, store.code.id, instance.method);
            let threads = *known.entry(store.code.id).or_insert_with(found);
            let is_locked = threads > Threads::Locked && holds_lock(&store.code, store.at);
            store.threads = if is_locked { Threads::Locked } else { threads };
        }
        Some(all)
    }

    /// Notes the accesses of one method, and gives the methods of the closures that it makes.
    fn visit(&mut self, calls: &CallTree, name: Sym, entry: &Access) -> Vec<Access> {
        let code = &entry.code;
        let boxes = match entry.is_inside {
            true => captured(code, name),
            false => code.results(entry.at),
        };
        let mut closures = Vec::new();
        for Use { at, index } in code.uses(boxes, |_| false) {
            let is_same_file = self.made.as_ref().is_none_or(|it| it.file() == entry.file());
            let line = Some(code.statement(at).line).filter(|&line| is_same_file && line != 0);
            let access = Access { at, line: line.unwrap_or(entry.line), ..entry.clone() };
            match code.statement(at).op {
                Op::New(_) => {
                    let threads = self.threads_of(calls, &access);
                    let bodies = code.closure_bodies(calls, at);
                    self.is_complete &= bodies.is_some();
                    for code in bodies.into_iter().flatten() {
                        if self.visited.insert((code.id, threads)) {
                            closures.push(Access { code, is_inside: true, threads, ..access });
                        }
                    }
                    self.captures.push(access);
                }
                Op::NewOpaqueClosure { .. } => self.is_complete = false,
                _ if index == 1 && code.calls(at, &["getfield"]) => self.reads.push(access),
                _ if index == 1 && code.calls(at, &["setfield!"]) => {
                    let is_locked = access.threads > Threads::Locked && holds_lock(code, at);
                    let threads = if is_locked { Threads::Locked } else { access.threads };
                    self.stores.push(Access { threads, ..access });
                }
                _ => {}
            }
        }
        closures
    }

    /// How the closure that a statement makes is run.
    fn threads_of(&self, calls: &CallTree, new: &Access) -> Threads {
        let (code, uses) = (&new.code, closure_uses(&new.code, new.at));
        let locks = |code: &Rc<Lowered>| {
            (0..code.code.body.statements.len()).any(|at| code.calls(at, &["lock"]))
        };
        // A closure that calls this one may take a lock first.
        let is_locked = |&Use { at, .. }: &Use| match code.statement(at).op {
            Op::New(_) => code.closure_bodies(calls, at).is_some_and(|it| it.iter().any(locks)),
            _ => code.calls(at, &["lock"]),
        };
        let is_loop = |it: &Use| code.calls(it.at, &["threading_run"]);
        let is_body = code.statement(new.at).assigns.map(|slot| code.slot_name(slot));
        let is_body = is_body.is_some_and(|name| name.contains("threadsfor_fun"));
        if !is_body && uses.iter().any(is_locked) {
            Threads::Locked
        } else if uses.iter().any(is_loop) {
            Threads::ManyTasks
        } else if uses.iter().any(|it| spawns(calls, code, it.at)) {
            let made = Vec::from_iter(self.made.as_ref().map(|made| made.at));
            let is_repeated = new.is_inside || code.after(&[new.at], &made).contains(&new.at);
            if is_repeated { Threads::ManyTasks } else { Threads::OneTask }
        } else {
            new.threads
        }
    }

    /// The statement that gives the variable a value before anything else touches it. For an
    /// argument, it is the one that makes the box.
    pub fn first_store(&self) -> Option<&Access> {
        let made = self.made.as_ref()?;
        if made.code.statement(made.at).op.operands().len() > 1 {
            return Some(made);
        }
        let first = self.stores.iter().find(|it| !it.is_inside)?;
        let before = made.code.after(&[made.at], &[first.at]);
        let mut others = self.all().filter(|it| !it.is_inside && it.at != first.at);
        others.all(|it| !before.contains(&it.at)).then_some(first)
    }

    /// Whether each closure sees only the value that the variable has when the closure is made.
    pub fn is_settled_when_captured(&self) -> bool {
        let Some(Access { code, at: made, .. }) = &self.made else { return false };
        let (stores, captures) = (outside(&self.stores), outside(&self.captures));
        let is_argument = self.first_store().is_some_and(|first| first.at == *made);
        let unassigned = code.after(&[*made], &stores);
        let is_settled = |&new: &usize| {
            let (later, uses) = (code.after(&[new], &[*made]), closure_uses(code, new));
            let late: Vec<_> = stores.iter().copied().filter(|it| later.contains(it)).collect();
            let stale = code.after(&late, &[new, *made]);
            let is_over = |it: &Use| {
                (it.index == 0 || carries(code, *it) || code.calls(it.at, EAGER))
                    && !matches!(code.statement(it.at).op, Op::Return(_))
                    && !stale.contains(&it.at)
            };
            (is_argument || !unassigned.contains(&new))
                && (late.is_empty() || uses.iter().all(is_over))
        };
        self.is_complete
            && self.stores.iter().all(|it| !it.is_inside)
            && captures.iter().all(is_settled)
    }

    /// Whether its function assigns it after starting a task that holds it on another thread.
    pub fn is_assigned_after_spawn(&self, calls: &CallTree) -> bool {
        let Some(Access { code, at: made, .. }) = &self.made else { return false };
        let uses = outside(&self.captures).into_iter().flat_map(|new| closure_uses(code, new));
        let starts: Vec<_> = uses.map(|it| it.at).filter(|&at| spawns(calls, code, at)).collect();
        let later = code.after(&starts, &[*made]);
        outside(&self.stores).iter().any(|at| later.contains(at))
    }

    /// The first assignment in a closure that uses the variable only for values of its own.
    pub fn scratch_store(&self) -> Option<&Access> {
        let made = self.made.as_ref().filter(|_| self.is_complete)?;
        let [capture] = &self.captures[..] else { return None };
        let first = self.stores.iter().find(|it| it.is_inside)?;
        let before = first.code.after(&[0], &[first.at]);
        let later = made.code.after(&[capture.at], &[made.at]);
        let is_apart = |it: &Access| match it.is_inside {
            true => it.code.id == first.code.id && (it.at == first.at || !before.contains(&it.at)),
            false => true,
        };
        let is_read_outside = outside(&self.reads).iter().any(|at| later.contains(at));
        let is_read_inside = self.reads.iter().any(|it| it.is_inside);
        (is_read_inside && !is_read_outside && self.all().all(is_apart)).then_some(first)
    }

    /// Whether it names a local function, which a closure captures before it is defined.
    pub fn is_local_function(&self) -> bool {
        let [Access { code, at, .. }] = &self.stores[..] else { return false };
        let is_new = |at: usize| matches!(code.statement(at).op, Op::New(_));
        match code.written(*at, 3) {
            Some(Operand::Ssa(from)) => is_new(from as usize),
            Some(Operand::Slot(slot)) => code.assignments(slot).iter().any(|&at| is_new(at)),
            _ => false,
        }
    }

    /// Whether all that closures do with it is to add to it.
    pub fn is_only_added_to(&self) -> bool {
        let reads = self.reads.iter().filter(|it| it.is_inside);
        let reads: FxHashSet<_> = reads.map(|it| (it.code.id, it.at)).collect();
        let stores: Vec<_> = self.stores.iter().filter(|it| it.is_inside).collect();
        let adds = |Access { code, at, .. }: &&Access| {
            let sum = code.producer(*at, 3).filter(|&sum| code.calls(sum, &["+"]));
            let read = sum.and_then(|sum| code.producer(sum, 1));
            read.is_some_and(|read| reads.contains(&(code.id, read)))
        };
        reads.len() == stores.len() && stores.iter().all(adds)
    }

    fn all(&self) -> impl Iterator<Item = &Access> {
        self.stores.iter().chain(&self.reads).chain(&self.captures)
    }
}

impl Access {
    fn file(&self) -> &str {
        &self.code.method.file
    }
}

fn outside(accesses: &[Access]) -> Vec<usize> {
    accesses.iter().filter(|it| !it.is_inside).map(|it| it.at).collect()
}

/// A closure keeps each box in a field that is named after the variable.
fn captured(code: &Lowered, name: Sym) -> Vec<Operand> {
    let reads = code.uses(vec![Operand::Slot(Slot(0))], |_| false).into_iter();
    let reads = reads.filter(|it| code.symbol(it.at, 2) == Some(name));
    reads.flat_map(|it| code.results(it.at)).collect()
}

fn carries(code: &Lowered, Use { at, .. }: Use) -> bool {
    matches!(code.statement(at).op, Op::New(_)) || code.calls(at, LAZY)
}

/// The uses of a closure, and of the closures and generators that hold it.
fn closure_uses(code: &Lowered, new: usize) -> Vec<Use> {
    code.uses(code.results(new), |it| carries(code, it))
}

/// How a closure runs when its maker hands it to a function that starts the tasks.
fn inferred_threads(calls: &CallTree, closure: MethodId, maker: MethodId) -> Threads {
    let code = |point: Point| {
        let instance = &point.context.frame().instance;
        Lowered::of(calls, instance.method, instance.signature)
    };
    let of_path = |start: Point| {
        let path: Vec<_> = start.outwards().collect();
        let end = path.iter().position(|it| it.context.frame().instance.method == maker)?;
        path[..=end].windows(2).find_map(|pair| {
            let (call, is_task) = (pair[1], pair[0].context.entry()?.way == Way::Task);
            match &*call.context.name() {
                "lock" => Some(Threads::Locked),
                "threading_run" => Some(Threads::ManyTasks),
                _ if !call.is_own() => None,
                _ if is_task => spawns(calls, &*code(call)?, call.at).then_some(Threads::OneTask),
                _ => holds_lock(&*code(call)?, call.at).then_some(Threads::Locked),
            }
        })
    };
    let contexts = calls.users_contexts().filter(|it| it.frame().instance.method == closure);
    contexts.filter_map(|it| of_path(it.at(0))).max().unwrap_or(Threads::Same)
}

/// `@spawn` makes a task and then clears its `sticky`, which `@async` leaves set.
fn spawns(calls: &CallTree, code: &Lowered, at: usize) -> bool {
    let sticky = Some(calls.tree.analysis.world.types.sym("sticky"));
    let uses = || code.uses(code.results(at), |_| false);
    code.calls(at, &["Task"]) && uses().iter().any(|it| code.symbol(it.at, 2) == sticky)
}

/// Lowering keeps the order of the source, so the nearest call of the two tells.
fn holds_lock(code: &Lowered, at: usize) -> bool {
    let nearest = (0..at).rev().find(|&at| code.calls(at, &["lock", "unlock"]));
    nearest.is_some_and(|at| code.calls(at, &["lock"]))
}
