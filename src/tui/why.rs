//! The window of causes: a chain or the findings, as places to jump to, over the root's details.

use ratatui::layout::Rect;

use super::app::{App, Command, Overlay};
use super::keys::Action;
use super::widgets::List;
use super::window::{Content, Window};
use super::work::Purpose;
use crate::diagnostics::{Cause, Chain};
use crate::explore::{Destination, Explanation, Job, Located, Query, Question, Sharpening};
use crate::view::{self, Role, Row};

/// However long the details are, this many rows stay in view.
const FEWEST_ROWS: usize = 3;

pub struct Causes {
    /// For each row, where it leads and which of the details belong to it.
    targets: Vec<(Destination, usize)>,
    details: Vec<Vec<Row>>,
    /// For each of the details, the file and the line to change.
    roots: Vec<(String, u32)>,
    /// The statement whose chain it is, until the layers that are off have been tried on it.
    untried: Option<usize>,
    is_chain: bool,
}

impl Causes {
    /// The details of a row, folded to fit inside a window of this size.
    pub fn footer(&self, at: usize, area: Rect) -> Vec<Row> {
        let width = usize::from(area.width).saturating_sub(4);
        let folded = self.details[self.targets[at].1].iter().flat_map(|row| row.wrapped(width));
        let rule = Row::of(Role::Border, "─".repeat(width));
        let room = usize::from(area.height).saturating_sub(2 + self.targets.len().min(FEWEST_ROWS));
        [rule].into_iter().chain(folded).take(room).collect()
    }

    /// Across the bottom of `room`, and as high as any row's details need.
    pub fn area(&self, room: Rect) -> Rect {
        let tallest = (0..self.targets.len().min(room.height.into()))
            .map(|at| self.footer(at, room).len())
            .max();
        let height = (self.targets.len() + tallest.unwrap_or(0) + 2).min(room.height.into()) as u16;
        Rect { y: room.bottom() - height, height, ..room }
    }

    pub fn hints(&self) -> Vec<(Action, &'static str)> {
        let start = self.is_chain.then_some((Action::WhereItStarts, "go to the root"));
        let edit = (Action::Edit, "edit the cause");
        [(Action::Descend, "go there")].into_iter().chain(start).chain([edit]).collect()
    }
}

fn details(cause: &Cause) -> Vec<Row> {
    [view::cause_heading(cause)].into_iter().chain(view::cause_details(cause)).collect()
}

fn root_of(cause: &Cause) -> (String, u32) {
    (cause.place.file.clone(), cause.place.line)
}

impl App {
    pub fn ask(&mut self, question: fn(usize) -> Question) -> Option<Command> {
        let shown = self.shown.as_ref()?;
        let (query, question) = (shown.page.query.clone(), question(shown.site().origin));
        self.work.wait(
            Job::Explain(query, question),
            Purpose::Explanation(question),
            "tracing causes",
        )
    }

    /// The statement of the chain in view, if the layers that are off have yet to be tried on it.
    pub fn untried_statement(&self) -> Option<usize> {
        let Content::Causes(causes) = &self.window()?.content else { return None };
        causes.untried
    }

    /// Gives a command only if the explanation sends the user elsewhere.
    pub fn receive_explanation(
        &mut self,
        explanation: Explanation,
        purpose: Option<Purpose>,
    ) -> Option<Command> {
        if let Explanation::Layers(sharpenings) = &explanation {
            self.add_sharpenings(sharpenings);
            return None;
        }
        let Some(Purpose::Explanation(question)) = purpose else { return None };
        match (explanation, question) {
            (Explanation::Chain(chain, root), Question::WhereItStarts(_)) => {
                let place = format!(" ({})", chain.cause.place);
                self.message = Some(view::cause_heading(&chain.cause).and(Role::Key, place));
                return self.jump(Destination::new(&root, &chain.links.last()?.position));
            }
            (Explanation::Chain(chain, root), _) => self.open_chain(&chain, &root),
            (Explanation::Findings(found), Question::Findings) if found.is_empty() => {
                self.say("No findings in the whole call tree.");
            }
            (Explanation::Findings(found), _) if found.is_empty() => {
                self.say("Nothing here is unstable, and the call tree has no findings.");
            }
            (Explanation::Findings(found), Question::Findings) => self.open_findings(&found, ""),
            (Explanation::Findings(found), _) => {
                self.open_findings(&found, "Nothing here is unstable, but there is more: ");
            }
            (Explanation::Layers(_), _) => {}
        }
        None
    }

    /// `None` for a key that does here what it does in any window.
    pub fn act_in_causes(
        &mut self,
        causes: &Causes,
        at: usize,
        action: Action,
    ) -> Option<Option<Command>> {
        Some(match action {
            Action::Descend => self.jump(causes.targets[at].0.clone()),
            Action::WhereItStarts if causes.is_chain => self.jump(causes.targets.last()?.0.clone()),
            Action::Why if causes.is_chain => None,
            Action::Findings if !causes.is_chain => None,
            Action::Edit => {
                let (file, line) = causes.roots[causes.targets[at].1].clone();
                self.edit(file, line)
            }
            Action::Layer(_) | Action::Findings => self.act(action),
            _ => return None,
        })
    }

    fn open_chain(&mut self, chain: &Chain, root: &Query) {
        let targets = chain.links.iter().map(|link| (Destination::new(root, &link.position), 0));
        let (mut targets, mut rows): (Vec<_>, _) = (targets.collect(), view::chain(&chain.links));
        if chain.left_out > 0 {
            let middle = rows.len() / 2;
            rows.insert(middle, Row::of(Role::Dim, format!("⋮ {} more", chain.left_out)));
            targets.insert(middle, targets[middle - 1].clone());
        }
        if let Some(shown) = self.shown.as_mut().filter(|shown| shown.site().origin != chain.at) {
            shown.go_to(targets[0].0.site);
        }
        let details = vec![details(&chain.cause)];
        let causes = Causes {
            targets,
            details,
            roots: vec![root_of(&chain.cause)],
            untried: Some(chain.at),
            is_chain: true,
        };
        let title = format!("Why {}", chain.question);
        self.show(Window::new(&title, List::new(rows, 0), Content::Causes(causes)));
    }

    fn open_findings(&mut self, found: &[Located], preamble: &str) {
        let (mut rows, mut targets) = (Vec::new(), Vec::new());
        for (index, Located { root, finding }) in found.iter().enumerate() {
            for (nth, occurrence) in finding.occurrences.iter().enumerate() {
                let lead = Row::of(Role::Dim, if nth == 0 { "" } else { "  also " });
                rows.push(lead.then(view::occurrence(occurrence)));
                targets.push((Destination::new(root, &occurrence.position), index));
            }
        }
        let details = found.iter().map(|located| details(&located.finding.cause)).collect();
        let roots = found.iter().map(|located| root_of(&located.finding.cause)).collect();
        let causes = Causes { targets, details, roots, untried: None, is_chain: false };
        let title = format!("{preamble}{} in the call tree", view::finding_count(found.len()));
        self.show(Window::new(&title, List::new(rows, 0), Content::Causes(causes)));
    }

    pub fn add_sharpenings(&mut self, sharpenings: &[Sharpening]) {
        if let Some(Overlay::Window(window)) = &mut self.overlay
            && let Content::Causes(causes) = &mut window.content
            && causes.untried.take().is_some()
        {
            causes.details[0].extend(sharpenings.iter().map(view::sharpening));
        }
    }
}
