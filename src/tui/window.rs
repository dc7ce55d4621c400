//! The windows that open over the listing, and their keys.

use crossterm::event::KeyCode;

use super::app::{App, Command};
use super::arrival::Arrival;
use super::bookmarks::Bookmark;
use super::graph::{self, Forest};
use super::help;
use super::keys::{Action, Direction, Key, Keymap, Motion};
use super::layout::{Size, WindowAreas};
use super::why::Causes;
use super::widgets::{Field, List, Tree};
use crate::explore::{Destination, Listings, Offer, Pick, Query, Site, Stage, Step};
use crate::view::{Role, Row};

/// The cells of a window's width that are not for its rows.
pub const WINDOW_MARGIN: usize = 6;
const WIDEST_PROSE: usize = 100;

pub struct Window {
    pub title: String,
    pub list: List,
    pub content: Content,
    /// The key that opened it, which closes it too.
    pub opener: Option<Action>,
    /// The width of the screen that its rows were folded for.
    columns: Option<u16>,
}

pub enum Content {
    /// Paragraphs, to be folded to the window's width.
    Prose(Vec<Row>),
    Help,
    Julia {
        is_optimized: bool,
    },
    /// One for each row.
    Choices(Vec<Choice>),
    Causes(Causes),
    Tree(Tree<Forest>),
}

#[derive(Clone)]
pub enum Choice {
    Call(usize),
    Offer(Offer),
    Method(usize),
    /// The listing of a paste to compare with.
    Versus(usize),
    Callee(Site, Pick),
    Place(Destination),
    /// Of the page in view.
    Statement(usize),
    /// Of the call graph.
    Node(usize),
    Bookmark(Bookmark),
}

impl Window {
    pub fn new(title: &str, list: List, content: Content) -> Self {
        Self { title: title.to_owned(), list, content, opener: None, columns: None }
    }

    pub fn choices(title: &str, all: impl IntoIterator<Item = (Row, Choice)>, at: usize) -> Self {
        let (rows, choices): (Vec<_>, _) = all.into_iter().unzip();
        Self::new(title, List::new(rows, at), Content::Choices(choices))
    }

    pub fn prose(title: &str, text: &str) -> Self {
        let rows = text.lines().map(|line| Row::of(Role::Plain, line.replace('\t', "    ")));
        Self::new(title, List::new([], 0), Content::Prose(rows.collect()))
    }

    pub fn help() -> Self {
        Self::new("Help", List::new([], 0), Content::Help).opened_by(Action::Help)
    }

    pub fn julia(listings: &Listings, is_optimized: bool) -> Self {
        let (title, text) = match is_optimized {
            true => ("Julia's own optimized code", &listings.optimized),
            false => ("Julia's own typed code", &listings.typed),
        };
        let list = List::new(text.lines().map(|line| Row::of(Role::Code, line)), 0);
        Self::new(title, list, Content::Julia { is_optimized }).opened_by(Action::Julia)
    }

    pub fn opened_by(self, action: Action) -> Self {
        Self { opener: Some(action), ..self }
    }

    /// Whether its rows lead somewhere. Any other window only scrolls.
    pub fn has_cursor(&self) -> bool {
        matches!(self.content, Content::Choices(_) | Content::Causes(_) | Content::Tree(_))
    }

    /// The keys that work here, with what they do.
    pub fn hints(&self) -> Vec<(Action, &'static str)> {
        let mut hints = match &self.content {
            Content::Causes(causes) => causes.hints(),
            Content::Julia { is_optimized } => {
                let other = if *is_optimized { "typed" } else { "optimized" };
                vec![(Action::Stage(Stage::Optimized), other)]
            }
            Content::Choices(_) => vec![(Action::Descend, "open")],
            Content::Tree(tree) => {
                let next = tree.branches.next_source().map(|(_, name)| name);
                vec![
                    (Action::Descend, "open"),
                    (Action::Pan(Direction::Next), "unfold"),
                    (Action::Pan(Direction::Previous), "fold"),
                    next.map_or((Action::Mark(Direction::Next), "next unstable"), |name| {
                        (Action::CallSite(Direction::Next), name)
                    }),
                ]
            }
            Content::Help => vec![(Action::Move(Motion::Pages(1)), "more")],
            Content::Prose(_) => Vec::new(),
        };
        hints.extend(
            (self.opener == Some(Action::Bookmarks)).then_some((Action::Bookmark, "remove")),
        );
        if self.list.filter.is_some() {
            return hints.into_iter().take(1).chain([(Action::Cancel, "close")]).collect();
        }
        hints.extend(self.can_narrow().then_some((Action::Search, "narrow")));
        hints.into_iter().chain([(Action::Cancel, "close"), (Action::Quit, "quit")]).collect()
    }

    /// Folds the rows for the screen, and scrolls the cursor into view.
    pub fn settle(&mut self, size: Size, keymap: &Keymap) {
        if self.columns.replace(size.columns) != Some(size.columns) {
            let width = usize::from(size.columns).saturating_sub(WINDOW_MARGIN);
            match &self.content {
                Content::Prose(rows) => self.list.fill(rows.iter().flat_map(|row| {
                    let lines: Vec<_> = row.wrapped(width.min(WIDEST_PROSE)).collect();
                    if lines.is_empty() { vec![Row::default()] } else { lines }
                })),
                Content::Help => self.list.fill(help::rows(keymap, width)),
                _ => {}
            }
        }
        let (count, height) = (self.list.count(), WindowAreas::of(size, self).list.height.into());
        let (has_cursor, scroll) = (self.has_cursor(), &mut self.list.scroll);
        if has_cursor {
            scroll.reveal(count, height);
        } else {
            scroll.at = scroll.at.min(count.saturating_sub(height));
            scroll.top = scroll.at;
        }
    }

    fn can_narrow(&self) -> bool {
        matches!(self.content, Content::Choices(_) | Content::Help | Content::Julia { .. })
    }
}

impl App {
    /// Handles a key in a window, which closes unless it is put back.
    pub fn press_in_window(&mut self, mut window: Window, key: Key) -> Option<Command> {
        let action = match (&mut window.list.filter, key.code) {
            (None, _) => self.settings.keymap.action(key),
            (Some(_), KeyCode::Esc) => Some(Action::Cancel),
            (Some(_), KeyCode::Enter) => Some(Action::Descend),
            (Some(_), KeyCode::Down | KeyCode::Tab) => Some(Action::Move(Motion::Lines(1))),
            (Some(_), KeyCode::Up | KeyCode::BackTab) => Some(Action::Move(Motion::Lines(-1))),
            (Some(_), KeyCode::PageDown) => Some(Action::Move(Motion::Pages(1))),
            (Some(_), KeyCode::PageUp) => Some(Action::Move(Motion::Pages(-1))),
            (Some(filter), _) => {
                filter.press(key);
                window.list.narrow();
                None
            }
        };
        match action {
            Some(action) => self.act_in_window(window, action),
            None => self.show(window),
        }
    }

    pub fn act_in_window(&mut self, mut window: Window, action: Action) -> Option<Command> {
        let height = WindowAreas::of(self.size, &window).list.height.into();
        let (has_cursor, can_narrow) = (window.has_cursor(), window.can_narrow());
        let Window { list, content, opener, .. } = &mut window;
        if let (Content::Causes(causes), Some(at)) = (&*content, list.chosen())
            && let Some(command) = self.act_in_causes(causes, at, action)
        {
            return command;
        }
        if let Content::Tree(tree) = content
            && graph::steer(tree, list, action)
        {
            return self.show(window);
        }
        match (action, &*content, list.chosen()) {
            (Action::Quit, ..) => return Some(Command::Quit),
            (Action::Descend, Content::Choices(all), Some(at)) => {
                return self.choose(all[at].clone());
            }
            (Action::Descend, Content::Tree(tree), Some(at)) => return self.open_twig(tree, at),
            (Action::Descend, _, None) if has_cursor => {}
            (Action::Bookmark, Content::Choices(all), Some(at)) => {
                if let Choice::Bookmark(bookmark) = &all[at] {
                    return self.remove_bookmark(bookmark, at);
                }
            }
            (Action::Cancel, ..) if list.filter.is_some() && *opener != Some(Action::Finder) => {
                list.filter = None;
                list.narrow();
            }
            (Action::Ascend, ..) if *opener == Some(Action::Methods) && self.calls.has_choice() => {
                return self.list_calls();
            }
            (Action::Cancel | Action::Ascend | Action::Descend, ..) => return None,
            _ if Some(action) == *opener => return None,
            (Action::Help | Action::OpenCall | Action::Bookmarks | Action::Reload, ..) => {
                return self.act(action);
            }
            (Action::Search, ..) if can_narrow => list.filter = Some(Field::default()),
            (Action::Stage(Stage::Optimized), &Content::Julia { is_optimized }, _) => {
                let listings = self.shown.as_ref()?.julias_listings.as_ref()?;
                return self.show(Window::julia(listings, !is_optimized));
            }
            (Action::CallSite(_), Content::Tree(tree), _) if *opener == Some(Action::Callers) => {
                let (source, _) = tree.branches.next_source()?;
                self.show(window);
                return self.change_callers(source);
            }
            (Action::CallSite(direction), ..) if has_cursor => {
                list.scroll.at = direction.round(list.scroll.at, list.count()).next().unwrap_or(0);
            }
            (Action::Move(motion), ..) => list.scroll.apply(motion, list.count(), height),
            (Action::Pan(direction), ..) => list.scroll.pan(direction, list.widest),
            // A notice gives way to any other key.
            (_, Content::Prose(_), _) => return self.act(action),
            _ => {}
        }
        self.show(window)
    }

    fn choose(&mut self, choice: Choice) -> Option<Command> {
        match choice {
            Choice::Call(entry) => self.open(entry),
            Choice::Offer(offer) => self.take_offer(&offer),
            Choice::Method(method) => {
                let query = self.shown.as_ref()?.page.query.clone();
                self.request(Query { method, path: Vec::new(), ..query }, Arrival::Entered)
            }
            Choice::Versus(entry) => self.go_to_stage(Stage::Versus(entry)),
            Choice::Callee(site, pick) => self.take_step(Step::Call(site, pick)),
            Choice::Place(destination) => self.jump(destination),
            Choice::Statement(index) => self.leap(index),
            Choice::Node(node) => self.open_node(node),
            Choice::Bookmark(bookmark) => self.open_bookmark(bookmark),
        }
    }
}
