//! The lines at the bottom of the screen: layers, toggles, views and hints. Each can be clicked.

use ratatui::layout::{Position, Rect};

use super::command::{Footer, Hint, Overlay};
use super::control::Control;
use super::draw::Canvas;
use super::keys::{Action, TYPED_VIEW};
use super::layout::Areas;
use super::panes::text::SOURCE;
use super::state::State;
use super::table;
use crate::explore::Stage;
use crate::lattice::{Layers, Switch};
use crate::view::{self, Role, Row};

const SHORTEST_NAME: usize = 3;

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

    fn all(&self, areas: &Areas) -> Vec<(Rect, Bar)> {
        let width = usize::from(areas.layers.width);
        let layer = |it: Switch| (Action::Layer(it), it.name(), self.layers.has(it));
        let (layers, views) = (Vec::from_iter(Switch::all().map(layer)), self.views());
        let beside_views = width.saturating_sub(views.width() + 3);
        let space = if self.lights(&layers, " ", width).width() <= beside_views { " " } else { "" };
        let layers = self.fitting(&layers, space, width);
        let mut bars = Vec::new();
        if layers.width() <= beside_views {
            let (area, width) = (areas.layers, views.width() as u16);
            bars.push((Rect { x: area.right() - 1 - width, width, ..area }, views));
        }
        let toggles: Vec<_> = hinted().filter_map(|control| self.toggle(control)).collect();
        for (area, bar) in [
            (areas.layers, layers),
            (areas.toggles, self.fitting(&toggles, space, width)),
            (areas.hints, self.last_line(width)),
        ] {
            bars.push((Rect { width: bar.width().min(width) as u16, ..area }, bar));
        }
        bars
    }

    /// With `space` within each part, and no name of more than `longest` cells.
    fn lights(&self, all: &[Light], space: &str, longest: usize) -> Bar {
        let part = |&(action, name, is_on): &Light| {
            (view::light(&self.state.key(action), name, is_on, space, longest), Some(action))
        };
        Bar { parts: all.iter().map(part).collect(), gap: 1 + space.len() }
    }

    /// Cuts the longest names on a narrow screen.
    fn fitting(&self, all: &[Light], space: &str, width: usize) -> Bar {
        let longest = all.iter().map(|light| light.1.len()).max().unwrap_or(0);
        let mut tries = (SHORTEST_NAME..=longest).rev().map(|name| self.lights(all, space, name));
        tries.find(|bar| bar.width() <= width).unwrap_or_else(|| self.lights(all, "", 0))
    }

    /// `None` for a key that is not in the bar of toggles.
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

    fn views(&self) -> Bar {
        let part = |control: &Control| {
            let (action, name) = (control.action(), control.binding.hint);
            let row = match action == self.view {
                true => Row::of(Role::Selected, format!("{} {name}", self.state.key(action))),
                false => self.state.hint(action, name),
            };
            (row, Some(action))
        };
        let views = hinted().filter(|control| matches!(control.action(), Action::View(_)));
        Bar { parts: views.map(part).collect(), gap: 2 }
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
        // A narrow screen has no bar of views, so the way between source and IR is always here.
        let typed = Action::View(TYPED_VIEW);
        let other_view = if self.view == typed { SOURCE.action() } else { typed };
        let is_listed = |control: &&Control| match control.action() {
            action if self.state.doc.is_none() => action == Action::Quit,
            action @ Action::View(_) if action != other_view => false,
            _ => self.toggle(control).is_none() && (control.is_hinted)(self.state),
        };
        hinted().filter(is_listed).map(|it| (it.action(), it.binding.hint)).collect()
    }
}

fn hinted() -> impl Iterator<Item = &'static Control> {
    table::controls().filter(|control| !control.binding.hint.is_empty())
}
