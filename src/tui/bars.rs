//! The lines at the bottom of the screen: layers, toggles and hints. Each part can be clicked.

use ratatui::layout::Rect;

use super::app::{App, Overlay};
use super::keys::{Action, bindings};
use super::layout::Areas;
use super::views::View;
use super::work::Background;
use crate::explore::Stage;
use crate::lattice::Switch;
use crate::view::{self, Role, Row};

const SPINNER: [&str; 8] = ["⠋", "⠙", "⠸", "⢰", "⣠", "⣄", "⡆", "⠇"];
const SHORTEST_NAME: usize = 3;

pub struct Bar {
    parts: Vec<(Row, Option<Action>)>,
    /// The cells between them.
    gap: usize,
}

impl Bar {
    fn of(row: Row) -> Self {
        Self { parts: vec![(row, None)], gap: 0 }
    }

    pub fn row(&self) -> Row {
        Row::joined(self.parts.iter().map(|part| part.0.clone()), &" ".repeat(self.gap))
    }

    pub fn action_at(&self, column: usize) -> Option<Action> {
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

/// Something that a key turns on and off.
struct Light {
    action: Action,
    name: &'static str,
    is_on: bool,
}

/// Each with its place.
pub fn all(app: &App, areas: &Areas) -> Vec<(Rect, Bar)> {
    let width = usize::from(areas.layers.width);
    let (layers, views) = (layers(app), views(app));
    let beside_views = width.saturating_sub(views.width() + 3);
    let space = if lights(app, &layers, " ", width).width() <= beside_views { " " } else { "" };
    let layers = fitting(app, &layers, space, width);
    let mut bars = Vec::new();
    if layers.width() <= beside_views {
        let (area, width) = (areas.layers, views.width() as u16);
        bars.push((Rect { x: area.right() - 1 - width, width, ..area }, views));
    }
    for (area, bar) in [
        (areas.layers, layers),
        (areas.toggles, fitting(app, &toggles(app), space, width)),
        (areas.hints, last_line(app, width)),
    ] {
        bars.push((Rect { width: bar.width().min(width) as u16, ..area }, bar));
    }
    bars
}

/// With `space` within each part, and no name of more than `longest` cells.
fn lights(app: &App, all: &[Light], space: &str, longest: usize) -> Bar {
    let part = |light: &Light| {
        let row = view::light(&app.key(light.action), light.name, light.is_on, space, longest);
        (row, Some(light.action))
    };
    Bar { parts: all.iter().map(part).collect(), gap: 1 + space.len() }
}

/// Cuts the longest names on a narrow screen.
fn fitting(app: &App, all: &[Light], space: &str, width: usize) -> Bar {
    let longest = all.iter().map(|light| light.name.len()).max().unwrap_or(0);
    let mut tries = (SHORTEST_NAME..=longest).rev().map(|name| lights(app, all, space, name));
    tries.find(|bar| bar.width() <= width).unwrap_or_else(|| lights(app, all, "", 0))
}

fn layers(app: &App) -> Vec<Light> {
    let layers = app.wanted_layers();
    let light =
        |it: Switch| Light { action: Action::Layer(it), name: it.name(), is_on: layers.has(it) };
    Switch::all().map(light).collect()
}

fn toggles(app: &App) -> Vec<Light> {
    let hinted = bindings().filter(|binding| !binding.hint.is_empty());
    let lights = hinted.filter_map(|binding| {
        let is_on = match binding.action {
            Action::Toggle(toggle) => app.has(toggle),
            Action::Stage(Stage::Optimized) => {
                app.shown.as_ref().is_some_and(|shown| shown.page.stage().is_optimized())
            }
            _ => return None,
        };
        Some(Light { action: binding.action, name: binding.hint, is_on })
    });
    lights.collect()
}

fn views(app: &App) -> Bar {
    let parts = bindings().filter_map(|binding| {
        let Action::View(view) = binding.action else { return None };
        let row = match view == app.view() {
            true => {
                Row::of(Role::Selected, format!("{} {}", app.key(binding.action), binding.hint))
            }
            false => app.hint(binding.action, binding.hint),
        };
        Some((row, Some(binding.action)))
    });
    Bar { parts: parts.collect(), gap: 2 }
}

/// Quick work shows nothing, so that the screen does not flicker.
pub fn progress(app: &App) -> Option<Row> {
    let work = &app.work;
    let doing = match (&work.waiting, work.background) {
        _ if work.ticks == 0 => return None,
        (Some(waiting), _) => &waiting.doing,
        (_, Some(Background::Survey | Background::Sharpenings)) => "inferring under each layer",
        (_, Some(Background::Audit)) => "comparing your frames with this untested Julia",
        _ => return None,
    };
    let count = match work.frames_inferred {
        0 => "…  ".to_owned(),
        frames => format!(": {frames} frames  "),
    };
    let doing = Row::of(Role::Plain, format!(" {doing}"));
    let row = Row::of(Role::Key, SPINNER[work.ticks % SPINNER.len()])
        .then(doing.clipped(usize::from(app.size.columns).saturating_sub(32)));
    Some(row.and(Role::Plain, count).then(app.hint(Action::Cancel, "cancel")))
}

/// A prompt, progress, a message, or as many hints as fit.
fn last_line(app: &App, width: usize) -> Bar {
    let news = progress(app).filter(|_| app.shown.is_some() || app.overlay.is_some());
    let hints = match (&app.overlay, news.or_else(|| app.message.clone())) {
        (Some(Overlay::Prompt(prompt)), _) => return Bar::of(prompt.row(width)),
        (_, Some(news)) => return Bar::of(news),
        (Some(Overlay::Window(window)), _) => window.hints(),
        (None, _) => {
            // A narrow screen has no bar of views, so the way between source and IR is always here.
            let other = if app.view() == View::Typed { View::Source } else { View::Typed };
            let has_own_bar = |action| match action {
                Action::View(view) => view != other,
                _ => matches!(action, Action::Toggle(_) | Action::Stage(Stage::Optimized)),
            };
            let hinted = bindings().filter(|it| !it.hint.is_empty() && !has_own_bar(it.action));
            hinted.filter(|it| app.offers(it.action)).map(|it| (it.action, it.hint)).collect()
        }
    };
    let parts = hints.into_iter().map(|(action, text)| (app.hint(action, text), Some(action)));
    let mut bar = Bar { parts: parts.collect(), gap: 2 };
    // Help and quit come last, and are the last to go.
    while bar.parts.len() > 2 && bar.width() > width {
        bar.parts.remove(bar.parts.len() - 3);
    }
    bar
}
