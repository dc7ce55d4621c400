//! The flame graph: each function under its caller, as wide as its share of the time or the bytes.

use std::ops::Range;
use std::sync::Arc;

use ratatui::layout::{Position, Rect};
use ratatui::style::Modifier;

use super::measure::{self, lack};
use crate::explore::{Locate, Query};
use crate::profile::{Flame, Profile, Weight};
use crate::tui::command::{Command, Footer, Overlay};
use crate::tui::control::Control;
use crate::tui::draw::{Canvas, indented, inside, last_line, line, row_in};
use crate::tui::keys::{Action, Direction, Key, Motion};
use crate::tui::layout::BARS;
use crate::tui::state::State;
use crate::view::{Role, Row, measured};

pub const FLAME: Control = Control::run("^", "flame_graph", "", "the flame graph", |state| {
    Some(match state.doc.as_ref()?.page.measured.profile.clone() {
        Some(profile) => Command::Open(Box::new(FlameGraph::new(profile, Weight::Time))),
        None => lack(state),
    })
});

/// The graph zooms in as far as it must to give the chosen frame this many cells.
const NARROWEST_CHOICE: f64 = 12.0;
/// A bar of fewer cells than these has no name.
const NARROWEST_NAME: usize = 4;
/// The rows under the graph, about the chosen frame.
const DETAILS: u16 = 2;

struct FlameGraph {
    profile: Arc<Profile>,
    weight: Weight,
    flame: Flame,
    chosen: usize,
    /// The node that fills the width.
    zoomed: usize,
    /// The depth of the top row.
    top: usize,
}

impl FlameGraph {
    fn new(profile: Arc<Profile>, weight: Weight) -> Self {
        let flame = Flame::of(&profile, weight);
        let chosen = flame.nodes[0].children.first().copied().unwrap_or(0);
        Self { profile, weight, flame, chosen, zoomed: 0, top: 0 }
    }

    fn frame(state: &State) -> Rect {
        let all = state.size.area();
        Rect { y: 1, height: all.height.saturating_sub(1 + BARS), ..all }.intersection(all)
    }

    fn graph(state: &State) -> Rect {
        let inside = inside(Self::frame(state));
        Rect { height: inside.height.saturating_sub(DETAILS), ..inside }
    }

    /// The bars of one row that are a cell wide or more, each with its cells.
    fn bars(&self, depth: usize, width: u16) -> Vec<(usize, Range<usize>)> {
        let (nodes, width) = (&self.flame.nodes, f64::from(width));
        let mut above = self.flame.ancestors(self.zoomed);
        if let Some(node) = above.find(|&node| nodes[node].depth == depth) {
            return vec![(node, 0..width as usize)];
        }
        let whole = &nodes[self.zoomed];
        let cell = |offset: f64| ((offset - whole.offset) / whole.weight * width).round() as usize;
        let bar =
            |at: usize| (at, cell(nodes[at].offset)..cell(nodes[at].offset + nodes[at].weight));
        let bars = self.flame.level(self.zoomed, depth).into_iter().map(bar);
        bars.filter(|bar| !bar.1.is_empty()).collect()
    }

    fn figure(&self, node: usize) -> String {
        match (self.weight, self.flame.nodes[node].cost) {
            (Weight::Time, cost) => measured::percent(cost.share),
            (Weight::Bytes, cost) => measured::size(cost.bytes),
        }
    }

    /// A name is cut with no ellipsis, of which a row of narrow bars would be full. A figure is
    /// never cut.
    fn label(&self, node: usize, cells: usize) -> Row {
        let (role, name) = match &self.flame.nodes[node].stop {
            None => (Role::Dim, "all"),
            Some(stop) if stop.frame.is_runtime() => (Role::Unstable, stop.frame.name()),
            Some(stop) if stop.own_line.is_some() => (Role::Union, stop.frame.name()),
            Some(stop) => (Role::Dim, stop.frame.name()),
        };
        let (role, edge) = if node == self.chosen { (Role::Key, "▶") } else { (role, "▏") };
        let text = format!("{edge}{name} {}", self.figure(node));
        let text = if text.chars().count() > cells { format!("{edge}{name}") } else { text };
        let shown = if cells < NARROWEST_NAME { 1 } else { cells };
        Row::of(role, String::from_iter(text.chars().take(shown)))
    }

    fn act(&mut self, action: Action, state: &State) -> Option<Command> {
        let (nodes, depth) = (&self.flame.nodes, self.flame.nodes[self.chosen].depth);
        match action {
            Action::Move(motion) => {
                let heaviest = |&at: &usize| nodes[at].children.first().copied();
                let mut column: Vec<_> = self.flame.ancestors(self.chosen).collect();
                column.reverse();
                column.extend(std::iter::successors(Some(self.chosen), heaviest).skip(1));
                self.chosen =
                    column[motion.apply(depth, column.len(), Self::graph(state).height.into())];
            }
            Action::Pan(direction) => {
                let level = self.flame.level(0, depth);
                let at = level.iter().position(|&node| node == self.chosen)?;
                self.chosen = level[direction.round(at, level.len()).next()?];
            }
            Action::CallSite(_) => *self = Self::new(self.profile.clone(), self.other().0),
            Action::Descend => return Some(Command::Close.and(self.open(state))),
            Action::Cancel | Action::Ascend => return Some(Command::Close),
            _ if action == FLAME.action() => return Some(Command::Close),
            _ if state.settings.keymap.binding(action)?.is_global => {
                return Some(Command::Close.and(Command::Act(action)));
            }
            _ => {}
        }
        None
    }

    fn other(&self) -> (Weight, &'static str) {
        match self.weight {
            Weight::Time => (Weight::Bytes, "bytes"),
            Weight::Bytes => (Weight::Time, "time"),
        }
    }

    /// What the runtime does has no frame, so it leads to the line that it does it for.
    fn open(&self, state: &State) -> Option<Command> {
        let (mut stops, next) = self.flame.path(&self.profile, self.chosen);
        stops.pop_if(|stop| stop.frame.is_runtime());
        let mut costs: Vec<_> =
            self.flame.ancestors(self.chosen).map(|at| self.flame.nodes[at].cost).collect();
        costs.reverse();
        let from = Query { path: Vec::new(), ..state.doc.as_ref()?.page.query.clone() };
        let figure = move |index: usize| measured::brief(costs[index + 1]).to_string();
        measure::go(Locate { from, stops, next }, figure)
    }
}

impl Overlay for FlameGraph {
    fn press(&mut self, key: Key, state: &State) -> Option<Command> {
        self.act(state.settings.keymap.action(key)?, state)
    }

    /// A click chooses a frame, and a click on the chosen one opens it.
    fn point(&mut self, action: Option<Action>, at: Position, state: &State) -> Option<Command> {
        if let Some(action) = action {
            return self.act(action, state);
        }
        if !Self::frame(state).contains(at) {
            return Some(Command::Close);
        }
        let graph = Self::graph(state);
        let bars = self.bars(self.top + row_in(graph, at)?, graph.width);
        let (node, _) =
            bars.into_iter().find(|bar| bar.1.contains(&usize::from(at.x - graph.x)))?;
        (std::mem::replace(&mut self.chosen, node) == node)
            .then(|| self.act(Action::Descend, state))?
    }

    fn layout(&mut self, state: &State) {
        let (nodes, graph) = (&self.flame.nodes, Self::graph(state));
        let chosen = &nodes[self.chosen];
        let widest = chosen.weight * f64::from(graph.width) / NARROWEST_CHOICE;
        let fitting =
            self.flame.ancestors(self.chosen).take_while(|&at| nodes[at].weight <= widest);
        self.zoomed = fitting.last().unwrap_or(self.chosen);
        // A third of the rows are kept for what the chosen frame calls.
        let above = usize::from(graph.height.saturating_sub(1)) * 2 / 3;
        self.top = chosen.depth.saturating_sub(above);
    }

    fn draw(&self, canvas: &mut Canvas, state: &State) {
        let (frame, graph) = (Self::frame(state), Self::graph(state));
        canvas.clear(frame);
        let inside = canvas.frame(frame);
        let title = if self.weight == Weight::Time { "time" } else { "bytes allocated" };
        let zoom = (self.zoomed > 0
            && self.flame.nodes[self.zoomed].weight < self.flame.nodes[0].weight)
            .then(|| format!("zoomed in on {}", self.figure(self.zoomed)));
        let title = Row::of(Role::Title, format!("Flame graph of the {title}"));
        canvas.captions(line(frame, 0), title, Row::of(Role::Dim, zoom.unwrap_or_default()));
        let legend =
            [(Role::Union, "your code"), (Role::Dim, "libraries"), (Role::Unstable, "the runtime")];
        let legend = Row::joined(legend.map(|(role, name)| Row::of(role, name)), " · ");
        canvas.captions(last_line(frame), legend, Row::default());
        for (depth, row) in (self.top..).zip(graph.rows()) {
            for (node, cells) in self.bars(depth, graph.width) {
                let rest = indented(row, cells.start);
                let (area, label) = (
                    Rect { width: rest.width.min(cells.len() as u16), ..rest },
                    self.label(node, cells.len()),
                );
                let style = canvas.painter.theme.role(label.spans[0].role);
                canvas.put(area, &label);
                canvas.buffer.set_style(area, style.add_modifier(Modifier::REVERSED));
            }
        }
        let chosen = &self.flame.nodes[self.chosen];
        let name = chosen.stop.as_ref().map_or("the whole run".to_owned(), measure::name);
        let details = Row::of(Role::Title, format!(" {name}  ")).then(measured::brief(chosen.cost));
        canvas.put(last_line(inside), &details.clipped(inside.width.into()));
    }

    fn footer(&self, _: usize) -> Footer {
        Footer::Hints(vec![
            (Action::Descend, "open"),
            (Action::Move(Motion::Lines(1)), "callee"),
            (Action::Pan(Direction::Next), "beside"),
            (Action::CallSite(Direction::Next), self.other().1),
            (Action::Cancel, "close"),
            (Action::Quit, "quit"),
        ])
    }
}
