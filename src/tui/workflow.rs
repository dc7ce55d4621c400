//! What reaches outside the explorer: the editor, reloading, and what is saved or shared.

use std::path::PathBuf;

use anyhow::Error;

use super::app::{App, Command, Overlay};
use super::arrival::changes_in_words;
use super::lines::Line;
use super::prompt::Topic;
use super::shown::Shown;
use super::widgets::Field;
use super::window::Window;
use super::work::{Purpose, Saving};
use crate::explore::{Job, Page, Stage, Step};
use crate::view::{self, Changes, Listing, Role, Row, Toggle};

/// Terminals refuse to copy much more than this many lines of IR.
const COPIED_LINES: usize = 1000;

impl App {
    pub fn edit_here(&mut self) -> Option<Command> {
        let shown = self.shown.as_ref()?;
        self.edit(shown.page.summary.file.clone(), shown.line())
    }

    pub fn edit(&mut self, file: String, line: u32) -> Option<Command> {
        let job = Job::Edit { query: self.shown.as_ref()?.page.query.clone(), file, line };
        self.work.wait(job, Purpose::Other, "looking for the file")
    }

    /// A reload that is under way starts afresh, and any other work goes first.
    pub fn hear_of_save(&mut self) -> Option<Command> {
        match self.work.purpose() {
            None | Some(Purpose::Reload(None)) => self.reload(),
            Some(_) => {
                self.work.is_reload_due = true;
                None
            }
        }
    }

    pub fn reload(&mut self) -> Option<Command> {
        self.reload_for(None)
    }

    pub fn reload_for(&mut self, saving: Option<Saving>) -> Option<Command> {
        let goal = self.shown.as_ref().map(|shown| shown.page.goal());
        self.work.wait(Job::Reload(goal), Purpose::Reload(saving), "reloading")
    }

    pub fn receive_reload(&mut self, page: Option<Page>) -> Option<Command> {
        self.history.note_reload();
        // What a window leads to may be gone.
        self.overlay.take_if(|overlay| matches!(overlay, Overlay::Window(_)));
        let has_lost_call = self.shown.is_some() && page.is_none();
        let (Some(old), Some(page)) = (self.shown.take(), page) else {
            self.say("Reloaded.");
            return (has_lost_call || self.calls.lists_methods()).then(|| self.ask_for_offers())?;
        };
        let mut new = Shown::new(page);
        let outcome = match new.page.lost {
            Some(step) => {
                if let Step::Call(site, _) = step {
                    new.go_to(site);
                }
                "that call is no longer made; this is its caller".to_owned()
            }
            None => {
                let (changes, places) = Changes::after_edit(&old.page, &new.page);
                new.put_cursor(places.get(old.cursor).copied().unwrap_or(0));
                new.take_place_of(&old, changes);
                let fewer = old.page.statements.len().saturating_sub(new.page.statements.len());
                let fewer = (fewer > 0).then(|| format!("{fewer} fewer statements; "));
                fewer.unwrap_or_default() + &changes_in_words(&old.page, &new)
            }
        };
        self.message = Some(Row::of(Role::Title, "Reloaded: ").and(Role::Changed, outcome));
        self.shown = Some(new);
        None
    }

    pub fn fail_to_reload(&mut self, error: &Error) -> Option<Command> {
        let text = format!("{error:#}");
        if let Some(shown) = &mut self.shown {
            shown.breakage = text.lines().next().map(str::to_owned);
        }
        self.show(Window::prose("The reload failed", &text))
    }

    pub fn ask_for_capture_name(&mut self) -> Option<Command> {
        let name = self.shown.as_ref()?.page.route.file_name();
        let stem = 0..name.rfind('.').unwrap_or(name.len());
        self.prompt(Topic::CaptureName, Field::new(&name, &[stem]))
    }

    pub fn save_capture(&mut self, path: PathBuf, overwrite: bool) -> Option<Command> {
        let query = self.shown.as_ref()?.page.query.clone();
        let purpose = Purpose::Save(Saving { path: path.clone(), overwrite });
        self.work.wait(Job::Save { query, path, overwrite }, purpose, "capturing")
    }

    pub fn ask_to_overwrite(&mut self, path: PathBuf) -> Option<Command> {
        self.prompt(Topic::Overwrite(path), Field::default())
    }

    pub fn save_defaults(&mut self) -> Option<Command> {
        let is_optimized = match &self.shown {
            Some(shown) if !self.is_paste() => shown.page.stage() == Stage::Optimized,
            _ => self.settings.is_optimized,
        };
        match self.settings.save(is_optimized) {
            Ok(file) => {
                let news = format!("Saved as defaults in {}", file.display());
                self.settings.is_optimized = is_optimized;
                self.explain("Saved", &news)
            }
            Err(error) => self.complain(&error),
        }
    }

    /// The whole view, or as much from the top of the screen on as a terminal will take.
    pub fn copy(&mut self) -> Option<Command> {
        let shown = self.shown.as_ref()?;
        let part = |count: usize, top: usize| {
            let start = top.min(count.saturating_sub(COPIED_LINES));
            (start..count.min(start + COPIED_LINES), count)
        };
        let (rows, language, (range, count)): (Vec<Row>, _, _) = match self.main_sheet() {
            Some(index) => {
                let sheet = &shown.sheets[index];
                let part = part(sheet.lines.len(), sheet.scroll.top);
                let rows = part.0.clone().map(|at| self.sheet_row(shown, index, at));
                let language = match sheet.language() {
                    Role::Llvm => "llvm",
                    Role::Assembly => "asm",
                    _ => "julia",
                };
                (rows.map(|(gutter, text)| gutter.then(text)).collect(), language, part)
            }
            None => {
                let toggles = self.toggles().with(Toggle::LongTypes, true);
                let listing = Listing { subject: None, ..shown.listing(toggles) };
                let lines = shown.lines(toggles);
                let part = part(lines.all.len(), shown.scroll.top);
                let statements = lines.all[part.0.clone()].iter().flat_map(|line| match *line {
                    Line::Statement(at) => at..at + 1 + usize::from(lines.pairs(&listing, at)),
                    Line::Reason(_) => 0..0,
                });
                (statements.map(|at| listing.row(at)).collect(), "julia", part)
            }
        };
        let mut name = self.view_name(shown).to_owned();
        if range.len() < count {
            name += &format!(", lines {} to {} of {count}", range.start + 1, range.end);
        }
        Some(Command::Copy(view::markdown(&shown.page, &name, language, &rows)))
    }
}
