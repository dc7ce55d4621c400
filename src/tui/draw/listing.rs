//! The rows of the IR, and those of the other views.

use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Modifier;

use super::canvas::{Canvas, indented, line};
use crate::explore::{Diff, Edit};
use crate::tui::app::Aside;
use crate::tui::keys::Action;
use crate::tui::lines::Line;
use crate::tui::shown::Shown;
use crate::view::{self, Listing, Role, Row, Toggle};

impl Canvas<'_> {
    pub fn listing(&mut self, shown: &Shown, mut inside: Rect) {
        let app = self.app;
        let (listing, lines) = (shown.listing(app.toggles()), shown.lines(app.toggles()));
        if lines.all.is_empty() && app.has(Toggle::HideStable) {
            let hint = app.hint(Action::Toggle(Toggle::HideStable), "shows them");
            let row = Row::of(Role::Good, "Every statement here is stable.  ").then(hint);
            return self.put(indented(inside, 1), &row);
        }
        let split = shown.page.listed_diff().filter(|_| lines.is_split);
        if let Some(diff) = split {
            self.sides(diff, line(inside, 0));
            inside = Rect { y: inside.y + 1, ..inside }.intersection(inside);
        }
        let has_focus = app.aside != Aside::Leading;
        for (at, area) in (shown.scroll.top..lines.all.len()).zip(inside.rows()) {
            let index = match &lines.all[at] {
                Line::Statement(index) => *index,
                Line::Reason(reason) => {
                    self.scrolled(area, reason, 0);
                    continue;
                }
            };
            let pointer = (at == shown.scroll.at).then_some(has_focus);
            let Some(diff) = split else {
                // While the source leads, every statement of its line is pointed out.
                let is_linked =
                    !has_focus && shown.page.line_of(&listing.statements[index]) == shown.line();
                self.pointer(area, if has_focus { pointer } else { is_linked.then_some(false) });
                self.statement(shown, &listing, index, indented(area, 1));
                continue;
            };
            let halves = self.halves(area);
            if pointer.is_some() {
                let edit = shown.statement().map(|statement| statement.edit);
                self.buffer.set_style(area, self.painter.theme.cursor);
                self.pointer(
                    halves[usize::from(matches!(edit, Some(Edit::Added | Edit::New)))],
                    pointer,
                );
            }
            let (left, right) = diff.sides[index];
            for ((index, statements), half) in
                [(left, &diff.before), (right, &diff.renamed)].into_iter().zip(halves)
            {
                let side = Listing { statements, changes: None, ..listing };
                if let Some(index) = index {
                    self.statement(shown, &side, index, indented(half, 1));
                }
            }
        }
    }

    pub fn sheet(&mut self, shown: &Shown, sheet: usize, inside: Rect) {
        let (app, scroll) = (self.app, shown.sheets[sheet].scroll);
        let has_focus = app.sheet_in_focus() == Some(sheet);
        let twin =
            shown.outline.twin(shown.cursor).filter(|_| shown.sheets[sheet].rendering.is_none());
        let twins_line = twin.map(|twin| shown.page.line_of(&shown.page.statements[twin]));
        let mut previous = None;
        let lines = app.sheet_lines(sheet, scroll.top, inside.width);
        for (area, (at, gutter, text)) in inside.rows().zip(lines) {
            let starts = previous.replace(at) != Some(at);
            if starts && Some(shown.sheets[sheet].lines[at].line) == twins_line {
                self.put(area, &Row::of(Role::Good, "◆"));
            }
            if at == scroll.at {
                self.buffer.set_style(area, self.painter.theme.cursor);
                self.pointer(area, starts.then_some(has_focus));
            }
            self.put(indented(area, 1), &gutter);
            self.scrolled(indented(area, 1 + gutter.width()), &text, scroll.left);
        }
    }

    fn statement(&mut self, shown: &Shown, listing: &Listing, index: usize, area: Rect) {
        let (gutter, text, left) = (listing.gutter(index), listing.text(index), shown.scroll.left);
        self.put(area, &gutter);
        let area = indented(area, gutter.width());
        self.scrolled(area, &text, left);

        // The value under the cursor is underlined wherever a statement names it.
        let code = text.spans.iter().position(|span| span.role == Role::Code);
        let Some(code) = code else { return };
        let start: usize = text.spans[..code].iter().map(|span| span.text.len()).sum();
        let names = shown.outline.links.occurrences(&text.spans[code].text);
        let own = names.filter(|(_, name)| shown.subject().names.contains(name));
        let ranges = own.map(|(bytes, _)| start + bytes.start..start + bytes.end);
        self.mark(area, &text.to_string(), left, ranges, Modifier::UNDERLINED | Modifier::BOLD);
    }

    /// The headings of a diff that is side by side.
    fn sides(&mut self, diff: &Diff, area: Rect) {
        let sides = [("before", diff.tally.cost_before), ("after", diff.tally.cost_after)];
        for ((when, cost), half) in sides.into_iter().zip(self.halves(area)) {
            let pass = diff.pass.map(|pass| format!(" {}", <&str>::from(pass)));
            let heading = Row::of(Role::Title, format!(" {when}{}", pass.unwrap_or_default()));
            self.put(half, &heading.and(Role::Dim, format!(" · cost {}", view::cost(cost))));
        }
    }

    /// Divides a line in two.
    fn halves(&mut self, area: Rect) -> [Rect; 2] {
        let widths = [Constraint::Fill(1), Constraint::Length(1), Constraint::Fill(1)];
        let [left, rule, right] = Layout::horizontal(widths).areas(area);
        self.put(rule, &Row::of(Role::Border, "┃"));
        [left, right]
    }
}
