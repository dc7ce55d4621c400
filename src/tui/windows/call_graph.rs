//! The windows onto the call graph: the call tree, and the tree of callers.

use std::rc::Rc;

use super::list::{Content, ListWindow, Placement};
use crate::explore::{
    Ancestry, BuildGraph, CallGraph, Caller, Destination, Link, ListCallers, Query, Site, Stage,
    Step,
};
use crate::tui::command::{Command, Hint, Target};
use crate::tui::control::Control;
use crate::tui::keys::{Action, Direction};
use crate::tui::state::{Document, State};
use crate::tui::task::{Purpose, Task};
use crate::tui::widgets::{Hierarchy, List, Tree, TreeItem};
use crate::view::{self, Role, Row};

pub const CALL_TREE: Control = Control::run("K", "call_tree", "tree", "the call tree", |state| {
    with_graph(state, Purpose::Other, call_tree)
})
.hinted_if(State::has_program);

pub const CALLERS: Control = Control::run("H", "callers", "", "who calls this frame", |state| {
    with_graph(state, Purpose::Other, explored_callers)
});

/// How many rows the search for a marked frame may pass, since a graph unfolds without bound.
const LONGEST_SEARCH: usize = 5000;

enum Forest {
    Callees(Rc<CallGraph>),
    Callers(Rc<CallGraph>),
    /// What Julia knows, in preorder.
    FromJulia(Ancestry, Vec<Caller>),
}

impl Hierarchy for Forest {
    type Edge = Option<Link>;

    fn children(&self, node: usize) -> Vec<(usize, Self::Edge)> {
        let distinct = |links: &[Link]| {
            let mut children: Vec<(usize, Self::Edge)> = Vec::new();
            for link in links {
                if children.iter().all(|child| child.0 != link.node) {
                    children.push((link.node, Some(*link)));
                }
            }
            children
        };
        match self {
            Forest::Callees(graph) => distinct(&graph.nodes[node].calls),
            Forest::Callers(graph) => distinct(&graph.nodes[node].callers),
            Forest::FromJulia(_, all) => (node + 1..all.len())
                .take_while(|&at| all[at].depth > all[node].depth)
                .filter(|&at| all[at].depth == all[node].depth + 1)
                .map(|at| (at, None))
                .collect(),
        }
    }

    /// Measured callees come slowest first.
    fn arrange(&self, path: &[Self::Edge], children: &mut [(usize, Self::Edge)]) {
        let Forest::Callees(graph) = self else { return };
        let path: Vec<_> = path.iter().flatten().copied().collect();
        let nodes: Vec<_> = children.iter().map(|child| child.0).collect();
        let links = children.iter_mut().flat_map(|child| &mut child.1);
        links
            .zip(graph.costs(&path, &nodes).unwrap_or_default())
            .for_each(|(it, cost)| it.cost = cost);
        let cost = |child: &(usize, Self::Edge)| child.1.map(|link| link.cost).unwrap_or_default();
        children.sort_by(|one, other| cost(one).by_time(&cost(other)));
    }

    fn has_children(&self, node: usize) -> bool {
        match self {
            Forest::Callees(graph) => !graph.nodes[node].calls.is_empty(),
            Forest::Callers(graph) => !graph.nodes[node].callers.is_empty(),
            Forest::FromJulia(_, all) => {
                all.get(node + 1).is_some_and(|it| it.depth > all[node].depth)
            }
        }
    }

    fn describe(&self, item: &TreeItem<Self::Edge>) -> (Row, Row) {
        match self {
            Forest::Callees(graph) | Forest::Callers(graph) => {
                let node = &graph.nodes[item.node];
                let call = item.edge.flatten().filter(|_| matches!(self, Forest::Callers(_)));
                let line = call.map(|call| call.line).filter(|&line| line > 0).unwrap_or(node.line);
                let role = if item.node == graph.current { Role::Title } else { Role::Code };
                let callee = item.edge.flatten().filter(|_| call.is_none());
                let reach = callee.map(|link| view::reach(link.reach)).unwrap_or_default();
                let profile = graph.profile.as_ref().filter(|_| matches!(self, Forest::Callees(_)));
                let cost = profile.map(|whole| callee.map_or_else(|| whole.total(), |it| it.cost));
                let cost = cost.map(view::measured::column).unwrap_or_default();
                let siblings = node.callers.iter().flat_map(|it| &graph.nodes[it.node].calls);
                let frame = view::frame(node, line, role, siblings.map(|it| &graph.nodes[it.node]));
                (cost.then(view::frame_marks(node)), reach.then(frame))
            }
            Forest::FromJulia(_, all) => {
                let Caller { label, file, line, query, .. } = &all[item.node];
                let row = Row::of(if query.is_some() { Role::Code } else { Role::Dim }, label);
                (Row::default(), row.and(Role::Dim, format!("  {}", view::place(file, *line))))
            }
        }
    }
}

impl Forest {
    /// Where the next tree of callers comes from, and its name; `None` for the explored calls.
    fn next_source(&self) -> Option<(Option<Ancestry>, &'static str)> {
        match self {
            Forest::Callees(_) => None,
            Forest::Callers(_) => Some((Some(Ancestry::BackEdges), "back edges")),
            Forest::FromJulia(Ancestry::BackEdges, _) => {
                Some((Some(Ancestry::StackTrace), "last stack trace"))
            }
            Forest::FromJulia(Ancestry::StackTrace, _) => Some((None, "explored calls")),
        }
    }
}

impl Content for Tree<Forest> {
    const CAN_FILTER: bool = false;
    const PLACEMENT: Placement = Placement::Body;

    fn choose(&self, row: usize, state: &State) -> Option<Command> {
        let item = &self.items[row];
        match &self.hierarchy {
            Forest::Callees(graph) => {
                let mut query = graph.query(0);
                let steps = self.ancestors(row).filter_map(|at| self.items[at].edge?);
                query
                    .path
                    .extend(steps.map(|link| link.step).collect::<Vec<_>>().into_iter().rev());
                open_frame(query, None, state)
            }
            Forest::Callers(graph) => match item.edge.flatten() {
                Some(Link { step: Step::Call(site, _), .. }) => {
                    open_frame(graph.query(item.node), Some(site.origin), state)
                }
                _ => open_frame(graph.query(item.node), None, state),
            },
            Forest::FromJulia(_, all) => match all[item.node].query.clone() {
                Some(query) => open_frame(query, None, state),
                None => Some(Command::say("Julia has no signature for this caller.")),
            },
        }
    }

    fn act(&mut self, action: Action, list: &mut List, state: &State) -> Option<Command> {
        if let (Action::CallSite(_), Some((source, _))) = (action, self.hierarchy.next_source()) {
            return match source {
                Some(ancestry) => ask_julia(ancestry, state),
                None => Some(Command::Act(CALLERS.action())),
            };
        }
        let at = list.chosen()?;
        list.scroll.at = match action {
            Action::Pan(Direction::Next) if self.is_unfolded(at) => at + 1,
            Action::Pan(Direction::Next) => {
                self.unfold(at);
                at
            }
            Action::Pan(Direction::Previous) if self.is_unfolded(at) => {
                self.fold(at);
                at
            }
            Action::Pan(Direction::Previous) => self.ancestors(at).nth(1).unwrap_or(at),
            Action::Mark(_) => next_troubled(self, at).unwrap_or(at),
            _ => return None,
        };
        list.fill(self.rows());
        Some(Command::DONE)
    }

    fn late_rows(&self, state: &State) -> Option<Vec<Row>> {
        let (Forest::Callees(graph) | Forest::Callers(graph)) = &self.hierarchy else {
            return None;
        };
        let all = &state.doc.as_ref()?.allocating.as_ref()?.all;
        graph.count_allocations(all).then(|| self.rows().collect())
    }

    fn click(&self, row: usize, column: usize) -> Option<Action> {
        let way = if self.is_unfolded(row) { Direction::Previous } else { Direction::Next };
        (column < self.text_column(row)).then_some(Action::Pan(way))
    }

    fn hints(&self) -> Vec<Hint> {
        let last = match self.hierarchy.next_source() {
            Some((_, name)) => (Action::CallSite(Direction::Next), name),
            None => (Action::Mark(Direction::Next), "next unstable"),
        };
        let (unfold, fold) = (Action::Pan(Direction::Next), Action::Pan(Direction::Previous));
        vec![(Action::Descend, "open"), (unfold, "unfold"), (fold, "fold"), last]
    }

    fn legend(&self) -> &'static str {
        if matches!(self.hierarchy, Forest::FromJulia(..)) { "" } else { view::FRAME_MARKS }
    }
}

/// Opens a window onto the graph, which is asked for once a page.
pub fn with_graph(
    state: &State,
    purpose: Purpose,
    open: fn(Rc<CallGraph>, &Document) -> Command,
) -> Option<Command> {
    let doc = state.doc.as_ref()?;
    if let Some(graph) = doc.cached().next() {
        return Some(open(graph, doc));
    }
    let request = BuildGraph(doc.page.query.clone());
    let task = Task::new(request, "going through the calls", move |graph, state| {
        let doc = state.doc.as_mut()?;
        Some(open(doc.cache(graph), doc))
    });
    task.purpose(purpose).wait()
}

/// At a typed statement if one is given, and in optimized code if the page in view is.
pub fn open_frame(query: Query, origin: Option<usize>, state: &State) -> Option<Command> {
    let is_optimized = state.doc.as_ref()?.page.stage() == Stage::Optimized && !state.is_paste();
    let stage = if is_optimized { Stage::Optimized } else { Stage::Typed };
    let query = Query { stage, ..query };
    Some(Command::Go(match origin {
        Some(origin) => Target::Statement(Destination { query, site: Site::typed(origin) }),
        None => Target::Frame(query),
    }))
}

fn explored_callers(graph: Rc<CallGraph>, _: &Document) -> Command {
    let tree = Tree::new(Forest::Callers(graph.clone()), [graph.current]);
    open_callers("Callers, among the explored calls", tree)
}

fn ask_julia(ancestry: Ancestry, state: &State) -> Option<Command> {
    let title = match ancestry {
        Ancestry::BackEdges => "Callers, by Julia's back edges",
        Ancestry::StackTrace => "Callers, in the last stack trace",
    };
    let request = ListCallers(state.doc.as_ref()?.page.query.clone(), ancestry);
    let task = Task::new(request, "asking Julia for the callers", move |callers, _| {
        let top = callers.iter().map(|caller| caller.depth).min();
        let roots: Vec<_> =
            (0..callers.len()).filter(|&at| Some(callers[at].depth) == top).collect();
        Some(open_callers(title, Tree::new(Forest::FromJulia(ancestry, callers), roots)))
    });
    task.wait()
}

/// Unfolds what has trouble below it on the way.
fn next_troubled(tree: &mut Tree<Forest>, mut at: usize) -> Option<usize> {
    let (Forest::Callees(graph) | Forest::Callers(graph)) = &tree.hierarchy else { return None };
    let (graph, goes_down) = (graph.clone(), matches!(tree.hierarchy, Forest::Callees(_)));
    for _ in 0..LONGEST_SEARCH {
        if goes_down && graph.nodes[tree.items[at].node].has_trouble_below {
            tree.unfold(at);
        }
        at = (at + 1) % tree.items.len();
        if graph.nodes[tree.items[at].node].is_troubled {
            return Some(at);
        }
    }
    None
}

/// Unfolded along the way to the frame in view, by the user's own path where the graph has it.
fn call_tree(graph: Rc<CallGraph>, doc: &Document) -> Command {
    let nodes_along = |path: &[Step]| {
        let mut nodes = vec![0];
        for step in path {
            let mut calls = graph.nodes[*nodes.last()?].calls.iter();
            nodes.push(calls.find(|link| link.step == *step)?.node);
        }
        (nodes.last() == Some(&graph.current)).then_some(nodes)
    };
    let way =
        nodes_along(&doc.page.query.path).or_else(|| nodes_along(&graph.query(graph.current).path));
    let mut tree = Tree::new(Forest::Callees(graph.clone()), [0]);
    let mut at = 0;
    tree.unfold(at);
    for node in way.into_iter().flatten().skip(1) {
        at = tree.below(at).find(|&row| tree.items[row].node == node).unwrap_or(at);
        tree.unfold(at);
    }
    window("Call tree", tree, at).opened_by(CALL_TREE).open()
}

/// Unfolded level by level, for as long as the tree stays about a screen high.
fn open_callers(title: &str, mut tree: Tree<Forest>) -> Command {
    const ROWS: usize = 20;
    for _ in 0..ROWS {
        if tree.items.len() < ROWS {
            (0..tree.items.len()).rev().for_each(|at| tree.unfold(at));
        }
    }
    window(title, tree, 0).opened_by(CALLERS).open()
}

fn window(title: &str, tree: Tree<Forest>, at: usize) -> ListWindow<Tree<Forest>> {
    ListWindow::new(title, tree.rows().collect::<Vec<_>>(), at, tree)
}
