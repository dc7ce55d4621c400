//! The lines at the bottom of the screen: the layers and toggles, and the hints. Each can be clicked.

use ratatui::layout::{Position, Rect};

use super::command::{Footer, Hint, Overlay};
use super::control::Control;
use super::draw::Canvas;
use super::keys::Action;
use super::layout::Areas;
use super::state::State;
use super::table;
use crate::explore::Stage;
use crate::lattice::{Layers, Switch};
use crate::view::{self, Row, Toggle};

const SHORTEST_NAME: usize = 3;
/// The toggles whose lights come first. The rest keep the order of the help.
const FOREMOST: [Action; 2] = [Action::Toggle(Toggle::Costs), Action::Stage(Stage::Optimized)];

pub struct Bars<'a> {
    pub state: &'a State,
    pub overlay: Option<&'a dyn Overlay>,
    /// Those that the user last asked for, which the page may not have yet.
    pub layers: Layers,
    /// The action of the view in the main pane.
    pub view: Action,
    /// Progress or a message, which stands in place of the hints.
    pub news: Option<Row>,
}

struct Bar {
    parts: Vec<(Row, Option<Action>)>,
    /// The cells between them.
    gap: usize,
}

/// Something that a key turns on and off: its action, its name and whether it is on.
type Light = (Action, &'static str, bool);

impl Bar {
    fn action_at(&self, column: usize) -> Option<Action> {
        let mut end = 0;
        let is_there = |part: &&(Row, _)| {
            end += part.0.width() + self.gap;
            column < end
        };
        self.parts.iter().find(is_there)?.1
    }

    fn width(&self) -> usize {
        let with_gaps: usize = self.parts.iter().map(|part| part.0.width() + self.gap).sum();
        with_gaps.saturating_sub(self.gap)
    }
}

impl Bars<'_> {
    pub fn draw(&self, areas: &Areas, canvas: &mut Canvas) {
        for (area, Bar { parts, gap }) in self.all(areas) {
            canvas.put(area, &Row::joined(parts.into_iter().map(|part| part.0), &" ".repeat(gap)));
        }
    }

    pub fn action_at(&self, areas: &Areas, position: Position) -> Option<Action> {
        let (area, bar) = self.all(areas).into_iter().find(|it| it.0.contains(position))?;
        bar.action_at((position.x - area.x).into())
    }

    /// Whether a key's light has found room.
    pub fn shows(&self, action: Action, areas: &Areas) -> bool {
        self.switches(areas.switches.width.into()).parts.iter().any(|it| it.1 == Some(action))
    }

    fn all(&self, areas: &Areas) -> [(Rect, Bar); 2] {
        let width = usize::from(areas.hints.width);
        [(areas.switches, self.switches(width)), (areas.hints, self.last_line(width))]
            .map(|(area, bar)| (Rect { width: bar.width().min(width) as u16, ..area }, bar))
    }

    /// The layers and the costs, with their names cut if they must be, and then as many of the other
    /// toggles as fit.
    fn switches(&self, width: usize) -> Bar {
        let layer = |it: Switch| (Action::Layer(it), it.name(), self.layers.has(it));
        let mut toggles: Vec<_> = hinted().filter_map(|control| self.toggle(control)).collect();
        toggles.sort_by_key(|light| FOREMOST.iter().position(|&it| it == light.0).ok_or(()));
        let all: Vec<_> = Switch::all().map(layer).chain(toggles).collect();
        let needed = Switch::all().count() + 1;
        let longest = all.iter().map(|light| light.1.len()).max().unwrap_or(0);
        let whole = (needed..=all.len()).rev().map(|count| self.lights(&all[..count], longest));
        let cut = (SHORTEST_NAME..longest).rev().map(|name| self.lights(&all[..needed], name));
        let fitting = whole.chain(cut).find(|bar| bar.width() <= width);
        fitting.unwrap_or_else(|| self.lights(&all[..needed], 0))
    }

    /// With no name of more than `longest` cells.
    fn lights(&self, all: &[Light], longest: usize) -> Bar {
        let part = |&(action, name, is_on): &Light| {
            (view::light(&self.state.key(action), name, is_on, "", longest), Some(action))
        };
        Bar { parts: all.iter().map(part).collect(), gap: 1 }
    }

    /// `None` for a key that has no light.
    fn toggle(&self, control: &Control) -> Option<Light> {
        let is_on = match control.action() {
            Action::Toggle(toggle) => self.state.has(toggle),
            Action::Stage(Stage::Optimized) => {
                self.state.doc.as_ref().is_some_and(|doc| doc.page.stage().is_optimized())
            }
            _ => return None,
        };
        Some((control.action(), control.binding.hint, is_on))
    }

    /// A prompt, progress, a message, or as many hints as fit.
    fn last_line(&self, width: usize) -> Bar {
        let hints = match (self.overlay.map(|overlay| overlay.footer(width)), self.news.clone()) {
            (Some(Footer::Prompt(row)), _) | (_, Some(row)) => {
                return Bar { parts: vec![(row, None)], gap: 0 };
            }
            (Some(Footer::Hints(hints)), _) => hints,
            (None, _) => self.hints(),
        };
        let part = |(action, text)| (self.state.hint(action, text), Some(action));
        let mut bar = Bar { parts: hints.into_iter().map(part).collect(), gap: 2 };
        // Help and quit come last, and are the last to go.
        while bar.parts.len() > 2 && bar.width() > width {
            bar.parts.remove(bar.parts.len() - 3);
        }
        bar
    }

    fn hints(&self) -> Vec<Hint> {
        let is_listed = |control: &&Control| match control.action() {
            action if self.state.doc.is_none() => action == Action::Quit,
            action if action == self.view => false,
            _ => self.toggle(control).is_none() && (control.is_hinted)(self.state),
        };
        hinted().filter(is_listed).map(|it| (it.action(), it.binding.hint)).collect()
    }
}

fn hinted() -> impl Iterator<Item = &'static Control> {
    table::controls().filter(|control| !control.binding.hint.is_empty())
}
