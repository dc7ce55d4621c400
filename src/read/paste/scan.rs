//! Finds the listings among whatever else a paste holds, in one pass over its lines.

use std::mem::take;

use anyhow::{Result, ensure};

use super::brackets::{nesting, split_once};
use super::elision::is_placeholder;
use super::fences;
use super::grammar::is_call;
use super::heading::{self, Heading};
use super::line::{Line, after_numbering, uncoloured};
use super::printed::{Declaration, Gutter, LONGEST_NAME, Location, Printed, Row, Section, Side};
use super::refusal::{is_llvm, refusal};
use crate::types::DEEPEST;

/// More lines of prose than this end a listing.
const LONGEST_ASIDE: usize = 5;
/// No terminal wraps lines that are shorter.
const NARROWEST_WRAP: usize = 60;

/// Every listing, in the order of the text. One with the marks of a diff gives two.
pub fn find(text: &str) -> Result<Vec<Printed>> {
    ensure!(!text.contains('\0'), refusal(text));
    let (mut listings, is_diff) = scan(text, Side::Before)?;
    if is_diff {
        let after = scan(text, Side::After)?.0.into_iter().filter(|it| it.side.is_some());
        listings.extend(after);
        if !listings.iter().any(|it| it.side == Some(Side::Before)) {
            listings.iter_mut().for_each(|listing| listing.side = None);
        }
    }
    listings.sort_by_key(|listing| listing.rows[0].line);
    // Prose often quotes one statement of a listing.
    let is_quote = |it: &Printed| matches!(&it.rows[..], [only] if only.gutter == Gutter::Absent && (only.is_numbered || !only.follows_gap));
    if !listings.iter().all(is_quote) {
        listings.retain(|listing| !is_quote(listing));
    }
    ensure!(!listings.is_empty(), refusal(text));
    Ok(listings)
}

/// The listings on one side of a diff, and whether the other side has lines of its own.
fn scan(text: &str, side: Side) -> Result<(Vec<Printed>, bool)> {
    let count = |byte| text.bytes().filter(|&other| other == byte).count();
    let line_end = if count(b'\r') > 2 * count(b'\n') { '\r' } else { '\n' };
    let (mut scanner, mut is_diff) = (Scanner::default(), false);
    let mut bare = None;
    for (raw, number) in text.split(line_end).zip(1..) {
        // The rest of a wrapped statement may start with a range, which is no number of a line.
        bare = after_numbering(raw).filter(|_| bare.is_some() || !scanner.is_unclosed());
        let (plain, is_red) = uncoloured(bare.unwrap_or(raw));
        let (whole, pieces) = ([&*plain], fences::set_apart(&plain, scanner.is_unclosed()));
        for piece in pieces.as_ref().map_or(&whole[..], |pieces| pieces) {
            let line = Line::parse(piece);
            let is_code = line.is_code();
            if line.side.is_some_and(|its| its != side) && (is_code || !scanner.is_unclosed()) {
                is_diff |= is_code || line.text.contains("::") || line.text.contains("=>");
                continue;
            }
            let width = piece.trim_end().chars().count();
            scanner.take(&line, LineInfo { number, is_red, width })?;
        }
    }
    scanner.finish_all();
    Ok((scanner.found, is_diff))
}

/// What is known of a line besides its parts.
#[derive(Clone, Copy)]
struct LineInfo {
    number: u32,
    is_red: bool,
    width: usize,
}

#[derive(Default)]
struct Scanner {
    found: Vec<Printed>,
    open: Open,
    /// The listings whose last row holds the open one, as `Meta.lower` prints them.
    around: Vec<Open>,
    /// The latest call at a prompt, and whether a listing has come of it.
    prompt: Option<(String, bool)>,
    is_in_menu: bool,
}

/// A listing that may go on.
#[derive(Default)]
struct Open {
    listing: Printed,
    /// Whether anything in it is surely Julia's IR, rather than a table or a tree of files.
    is_certain: bool,
    section: Option<Section>,
    last_number: u32,
    last_block: u32,
    scope: Option<u32>,
    source_line: u32,
    has_gap: bool,
    /// Whether the line before closed a listing that is nested in this one, whose start is not shown.
    resumes: bool,
    /// The lines since the last row. They belong to the listing only if it goes on.
    aside: Vec<String>,
    /// The part of the listing that the line just before added to.
    tail: Option<Tail>,
    widest: usize,
}

#[derive(Clone, Copy)]
struct Tail {
    part: Part,
    unclosed: isize,
    is_block: bool,
    indent: usize,
    /// Whether it reaches the edge at which a terminal would have wrapped it.
    is_full: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Signature,
    Variable,
    Returns,
    Row,
    /// The type after `=>`, of a listing that is finished.
    Result,
}

impl Scanner {
    fn is_unclosed(&self) -> bool {
        self.open.tail.is_some_and(|tail| tail.unclosed > 0)
    }

    /// Whether the line's bar is that of a log message, before a line of a quoted expression.
    fn is_in_quote(&self, line: &Line) -> bool {
        line.gutter == Gutter::Bar
            && self.open.tail.is_some_and(|tail| tail.is_block && tail.unclosed > 0)
    }

    fn take(&mut self, line: &Line, info: LineInfo) -> Result<()> {
        let text = line.text;
        let is_statement =
            line.number.is_some() || !matches!(line.gutter, Gutter::Absent | Gutter::Bar);
        if line.number.is_none() && (text.is_empty() || text.starts_with("@ ")) {
            self.locate(line);
            return Ok(());
        }
        let heading = match line.number {
            Some(0) => heading::cthulhu(text),
            // What has a number or a type is one statement, even if its call is left out.
            Some(_) => None,
            None if split_once(text, "::").is_some_and(|it| is_placeholder(it.0))
                && line.gutter != Gutter::Absent =>
            {
                None
            }
            // Only a gap has a gutter, unless the whole listing stands in a log message.
            _ if is_statement => heading::is_gap(text).then_some(Heading::Gap),
            _ => heading::heading(text).or_else(|| heading::method(text)),
        };
        let is_nesting = line.gutter == Gutter::Bar
            && (is_call(text) || (!self.open.listing.rows.is_empty() && text != "CodeInfo("));
        match heading {
            None | Some(Heading::End(None))
                if (line.gutter == Gutter::Absent || self.is_in_quote(line))
                    && line.number.is_none()
                    && self.continues(line) =>
            {
                self.extend(line, info)
            }
            Some(Heading::CodeInfo) if is_nesting => self.row(line, info),
            Some(heading) => self.head(heading, line, info),
            None if !is_statement
                && let Some(section) = self.open.section
                && (section == Section::Parameters || text.contains("::")) =>
            {
                if section != Section::Parameters {
                    let declared = Declaration { section, text: text.into(), is_red: info.is_red };
                    self.open.listing.variables.push(declared);
                    self.mark(Part::Variable, line, info)?;
                }
                Ok(())
            }
            None if self.is_row(line) => self.row(line, info),
            None => {
                self.prose(text);
                Ok(())
            }
        }
    }

    fn is_row(&self, line: &Line) -> bool {
        let (text, last) = (line.text, self.open.listing.rows.last());
        let is_jump =
            |text: &str| ["goto #", "return", "unreachable"].iter().any(|it| text.starts_with(it));
        let follows_row = last.is_some() && self.open.aside.is_empty();
        match line.gutter {
            Gutter::Absent if line.number.is_some() => {
                !self.is_in_menu && !text.contains("(::") && !is_llvm(text)
            }
            Gutter::Absent => match last {
                Some(last) if last.gutter == Gutter::Absent => {
                    follows_row && (is_jump(text) || is_call(text))
                }
                Some(last) => follows_row && !last.ends_block() && is_call(text),
                None => {
                    (self.open.is_certain && is_jump(text)) || (self.open.resumes && is_call(text))
                }
            },
            // A bar cannot follow the end of a block, so it is that of a warning or a table.
            Gutter::Bar if line.number.is_none() && !self.open.has_gap => {
                last.is_none_or(|last| !last.ends_block()) || (follows_row && is_call(text))
            }
            _ => true,
        }
    }

    /// Whether the line is the rest of the one before.
    fn continues(&self, line: &Line) -> bool {
        self.open.tail.is_some_and(|tail| {
            let is_wrapped =
                tail.is_full && line.indent <= tail.indent + 1 && tail.part == Part::Row;
            let is_word = line.text.starts_with(['^', ')', '↑'])
                || line.text.split(' ').nth(3).is_some_and(|_| !line.text.contains("::"));
            let last = self.open.listing.rows.last().map_or("", |row| &row.text);
            tail.unclosed > 0
                || line.text.starts_with("::")
                || (tail.part == Part::Row && last.is_empty())
                || (is_wrapped && !is_word && !last.starts_with("return"))
        })
    }

    fn extend(&mut self, line: &Line, info: LineInfo) -> Result<()> {
        let Some(tail) = self.open.tail else { return Ok(()) };
        let listing = &mut self.open.listing;
        let text = match tail.part {
            Part::Signature => listing.signature.as_mut(),
            Part::Variable => listing.variables.last_mut().map(|it| &mut it.text),
            Part::Returns => listing.returns.as_mut(),
            Part::Row => listing.rows.last_mut().map(|row| {
                row.width = 0;
                &mut row.text
            }),
            Part::Result => self.found.last_mut().and_then(|it| it.returns.as_mut()),
        };
        if let Some(text) = text {
            if tail.is_block || text.ends_with(',') || line.indent == tail.indent + 1 {
                text.push(' ');
            }
            text.extend(
                line.side
                    .map(|side| if side == Side::Before { '-' } else { '+' })
                    .filter(|_| listing.side.is_none()),
            );
            text.push_str(line.text);
        }
        self.open.tail = Some(self.measure(tail, line, info)?);
        Ok(())
    }

    /// Notes that this line began a part of the listing, which the next line may continue.
    fn mark(&mut self, part: Part, line: &Line, info: LineInfo) -> Result<()> {
        let unclosed = isize::from(part == Part::Result && line.text.starts_with(')'));
        let indent = line.indent;
        let tail = Tail { part, unclosed, is_block: false, indent, is_full: false };
        self.open.tail = Some(self.measure(tail, line, info)?);
        if part != Part::Result {
            self.open.listing.side = self.open.listing.side.or(line.side);
        }
        Ok(())
    }

    fn measure(&mut self, tail: Tail, line: &Line, info: LineInfo) -> Result<Tail> {
        let (opened, most) = nesting(line.text);
        ensure!(
            tail.unclosed + most <= DEEPEST as isize,
            "line {}: brackets nest more than {DEEPEST} levels deep, which is the limit",
            info.number
        );
        if tail.part == Part::Row {
            self.open.widest = self.open.widest.max(info.width);
        }
        Ok(Tail {
            unclosed: tail.unclosed + opened,
            is_block: tail.is_block || line.text.ends_with("quote") || line.text.ends_with("begin"),
            is_full: line.margin.is_none()
                && info.width + 1 >= self.open.widest.max(NARROWEST_WRAP),
            ..tail
        })
    }

    fn head(&mut self, heading: Heading, line: &Line, info: LineInfo) -> Result<()> {
        self.open.tail = None;
        self.open.resumes &= matches!(heading, Heading::Gap);
        match heading {
            Heading::Gap => self.open.has_gap = true,
            Heading::End(returns) => return self.end(returns, line, info),
            // The head of a listing may be quoted apart from its statements.
            Heading::Fence if self.open.listing.rows.is_empty() => self.open.section = None,
            Heading::Fence | Heading::Menu | Heading::Prompt(_) | Heading::Instance(_) => {
                self.finish_all()
            }
            _ if !self.open.listing.rows.is_empty() => self.finish_all(),
            _ => {}
        }
        if self.open.listing.rows.is_empty() {
            self.open.aside.clear();
        }
        self.is_in_menu = matches!(heading, Heading::Menu);
        let open = &mut self.open;
        let part = match heading {
            Heading::Instance(signature) => {
                open.listing.signature = Some(signature.into());
                Part::Signature
            }
            Heading::Cthulhu(signature, returns) => {
                open.listing.signature = Some(signature.into());
                open.listing.returns = Some(returns.into());
                Part::Returns
            }
            Heading::Body(returns) => {
                (open.listing.returns, open.listing.returns_red) =
                    (Some(returns.into()), info.is_red);
                Part::Returns
            }
            other => {
                match other {
                    Heading::Prompt(call) => self.prompt = call.map(|call| (call.into(), false)),
                    Heading::CodeInfo => (open.is_certain, open.section) = (true, None),
                    Heading::Method(method) => open.listing.method = Some(method),
                    Heading::Section(section) => open.section = Some(section),
                    _ => {}
                }
                return Ok(());
            }
        };
        (open.is_certain, open.section) = (true, None);
        self.mark(part, line, info)
    }

    fn end(&mut self, returns: Option<&str>, line: &Line, info: LineInfo) -> Result<()> {
        if let Some(returns) = returns {
            self.open.listing.returns = Some(returns.into());
            self.open.listing.side = self.open.listing.side.or(line.side);
        }
        self.open.listing.note = Some(self.open.aside.join(" ")).filter(|note| !note.is_empty());
        // Only a listing within a statement is closed by several brackets.
        let is_nested = line.text.starts_with("))");
        self.open.is_certain |= is_nested;
        let is_kept = self.finish();
        match self.around.pop() {
            Some(outer) => {
                self.open = outer;
                self.extend(line, info)
            }
            None if is_kept && returns.is_some() => self.mark(Part::Result, line, info),
            None => {
                self.open.resumes = is_nested;
                Ok(())
            }
        }
    }

    /// Follows the lines that say where statements come from.
    fn locate(&mut self, line: &Line) {
        let place = line.text.strip_prefix("@ ").map(heading::location);
        let last = self.open.listing.rows.last();
        if place.as_ref().is_some_and(|it| it.function.is_empty() && last.is_none()) {
            return;
        }
        let Open { listing: Printed { scopes, .. }, scope, source_line, tail, .. } = &mut self.open;
        *tail = None;
        for _ in 0..line.closes.min(DEEPEST) {
            *scope = scope.map(|inner| scopes[inner as usize].1.unwrap_or(inner));
        }
        let Some(place) = place else { return };
        if line.opens > 0 && scope.is_none() {
            *scope = Some(scopes.len() as u32);
            scopes.push((Location::default(), None));
        }
        let parent =
            if line.opens > 0 { *scope } else { scope.and_then(|it| scopes[it as usize].1) };
        if parent.is_none() {
            *source_line = place.line;
        }
        *scope = Some(scopes.len() as u32);
        scopes.push((place, parent));
    }

    fn row(&mut self, line: &Line, info: LineInfo) -> Result<()> {
        let block = match line.gutter {
            Gutter::Start { block, .. } => Some(block),
            _ => None,
        };
        let goes_back = |new: Option<u32>, last| new.is_some_and(|new| new <= last);
        let last = self.open.listing.rows.last();
        let loses_gutter = last.is_some_and(|it| it.gutter != Gutter::Absent)
            && line.gutter == Gutter::Absent
            && !self.open.aside.is_empty();
        // In a pass that is under way, a new statement has a high number among lower ones.
        let is_apart = self.open.tail.is_none() || line.gutter == Gutter::Absent;
        let restarts = block == Some(1)
            || goes_back(block, self.open.last_block)
            || (is_apart && goes_back(line.number, self.open.last_number));
        let starts_within =
            line.gutter == Gutter::Bar && last.is_some_and(|it| it.gutter == Gutter::End);
        if last.is_some() && (restarts || loses_gutter) {
            self.finish();
        }
        let open = &mut self.open;
        open.last_block = block.unwrap_or(open.last_block);
        open.last_number = line.number.unwrap_or(open.last_number);
        let resumes = take(&mut open.resumes) && block != Some(1);
        open.has_gap |= resumes || (starts_within && !restarts);
        open.is_certain = open.is_certain
            || line.text.starts_with("goto #")
            || resumes
            || (is_call(line.text) && (line.text.contains("(%") || line.text.contains("$(Expr(")))
            || (line.number.is_some()
                && (line.gutter != Gutter::Absent || line.text.contains(['(', ':'])))
            || (line.gutter != Gutter::Bar && line.text.starts_with("return"));
        open.section = None;
        if let Some(margin) = line.margin {
            open.listing.margin.get_or_insert_default().note(margin, info.width);
        }
        let note = take(&mut open.aside).join(" ");
        open.listing.rows.push(Row {
            line: info.number,
            number: line.number.unwrap_or(0),
            is_numbered: line.number.is_some(),
            gutter: line.gutter,
            follows_gap: take(&mut open.has_gap),
            cost: line.cost,
            column: line.column,
            source_line: open.source_line,
            scope: open.scope,
            text: line.text.into(),
            has_margin: line.margin.is_some(),
            width: info.width as u32,
            is_red: info.is_red,
            note: (!note.is_empty()).then(|| note.into()),
            block: 0,
        });
        self.mark(Part::Row, line, info)?;
        if line.text.ends_with("CodeInfo(") {
            ensure!(
                self.around.len() < DEEPEST,
                "line {}: listings nest more than {DEEPEST} levels deep, which is the limit",
                info.number
            );
            self.open.listing.rows.last_mut().into_iter().for_each(|row| row.text.push('…'));
            self.open.is_certain = true;
            self.around.push(take(&mut self.open));
            self.open.is_certain = true;
        }
        Ok(())
    }

    fn prose(&mut self, text: &str) {
        let open = &mut self.open;
        (open.tail, open.resumes) = (None, false);
        if open.is_certain && open.aside.len() < LONGEST_ASIDE {
            open.aside.push(text.into());
        } else if open.section.is_none() || split_once(text, " ").is_some() {
            self.finish_all();
        }
        if self.open.listing.rows.is_empty() {
            self.prompt.take_if(|(_, is_used)| *is_used);
        }
    }

    /// Ends the open listing, and tells whether it was one.
    fn finish(&mut self) -> bool {
        let Open { mut listing, is_certain, has_gap, .. } = take(&mut self.open);
        if !is_certain || listing.rows.is_empty() {
            return false;
        }
        if let Some((call, is_used)) = self.prompt.as_mut().filter(|_| self.around.is_empty()) {
            (listing.prompt, *is_used) = (Some(call.chars().take(LONGEST_NAME).collect()), true);
        }
        listing.ends_in_gap = has_gap;
        listing.complete();
        self.found.push(listing);
        true
    }

    fn finish_all(&mut self) {
        let has_prose = !self.open.aside.is_empty();
        while self.finish() | !self.around.is_empty() {
            self.open = self.around.pop().unwrap_or_default();
        }
        self.prompt.take_if(|(_, is_used)| *is_used && has_prose);
    }
}
