//! The window that finds a method, among all that the root call reaches, by typing.

use std::rc::Rc;

use super::call_graph::{open_frame, with_graph};
use super::list::{Content, ListWindow};
use crate::explore::CallGraph;
use crate::tui::command::Command;
use crate::tui::control::Control;
use crate::tui::keys::Action;
use crate::tui::state::{Document, State};
use crate::tui::task::Purpose;
use crate::tui::widgets::{Field, List};
use crate::view::{self, Role};

pub const FINDER: Control =
    Control::run("F", "finder", "", "find among every method reached", |state| {
        with_graph(state, Purpose::Typing, open)
    })
    .takes_text();

struct Finder {
    graph: Rc<CallGraph>,
    /// One for each row.
    nodes: Vec<usize>,
}

fn open(graph: Rc<CallGraph>, _: &Document) -> Command {
    let nodes = graph.methods();
    let row = |node| {
        view::frame_marks(node).then(view::frame(node, node.line, Role::Code, [].into_iter()))
    };
    let rows: Vec<_> = nodes.iter().map(|&node| row(&graph.nodes[node])).collect();
    let mut window = ListWindow::new("Methods reached", rows, 0, Finder { graph, nodes });
    window.list.filter = Some(Field::default());
    window.opened_by(FINDER).open()
}

impl Content for Finder {
    fn choose(&self, row: usize, state: &State) -> Option<Command> {
        open_frame(self.graph.query(self.nodes[row]), None, state)
    }

    /// `Esc` closes the window at once, instead of first clearing its filter.
    fn act(&mut self, action: Action, _: &mut List, _: &State) -> Option<Command> {
        (action == Action::Cancel).then_some(Command::Close)
    }
}
