//! One line of a paste: its colours, the marks that quoting put before it, its gutter and margin.

use std::borrow::Cow;

use nom::branch::alt;
use nom::bytes::complete::{is_a, tag, take_till, take_while, take_while1};
use nom::character::complete::{
    char, digit1, i64 as integer, one_of, space0, space1, u32 as number,
};
use nom::combinator::{eof, not, opt, peek, recognize, value, verify};
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};

use super::brackets::unquoted;
use super::heading::heading;
use super::printed::{Gutter, STROKES, Side};

#[derive(Default, Debug)]
pub struct Line<'a> {
    /// The side of a diff that it alone belongs to.
    pub side: Option<Side>,
    /// The number before the gutter: a line of the source, or a cost.
    pub column: Option<i64>,
    pub gutter: Gutter,
    /// How many inlined calls it opens with `┌`, and closes with `└`.
    pub opens: usize,
    pub closes: usize,
    /// Cthulhu's cost, which follows the gutter.
    pub cost: Option<i64>,
    /// The `n` of `%n =`.
    pub number: Option<u32>,
    pub text: &'a str,
    pub margin: Option<&'a str>,
    /// How many bytes of marks and indentation come first.
    pub indent: usize,
}

/// A colour, a move to a column or an erasure, as its parameters and its letter.
fn control(input: &str) -> IResult<&str, (&str, char)> {
    let parameters = take_while(|c: char| c.is_ascii_digit() || c == ';');
    preceded(char('['), (parameters, one_of("mGK"))).parse(input)
}

/// What follows the number that `cat -n` or `grep -n` gives a line. Julia prints no tabs.
pub fn after_numbering(raw: &str) -> Option<&str> {
    let cat = value((), (space0, digit1, char('\t'), not(one_of("─┄"))));
    let grep = value((), (not(time), digit1, char(':'), not(char(':'))));
    alt((cat, grep)).parse(raw).ok().map(|(rest, ())| rest)
}

/// The line without its colour codes, and whether a type in it was red. Other escape sequences
/// stay, to be shown escaped.
pub fn uncoloured(raw: &str) -> (Cow<'_, str>, bool) {
    // A browser or an editor may have dropped the escape character, or drawn it.
    let is_bare = raw.contains('[') && raw.contains("[39m") && !raw.contains("\\e[");
    if !is_bare && !['\x1b', '\u{a0}', '\t'].into_iter().any(|letter| raw.contains(letter)) {
        return (raw.into(), false);
    }
    let mut plain = String::with_capacity(raw.len());
    let (mut rest, mut is_red, mut has_red_type, mut margin) = (raw, false, false, None);
    while let Some(letter) = rest.chars().next() {
        let escape = alt((tag("\x1b"), tag("␛"), tag("\u{fffd}"), tag("^[")));
        let escape = verify(opt(escape), |found| is_bare || *found == Some("\x1b"));
        match preceded(escape, control).parse(rest) {
            Ok((after, code)) => {
                match code {
                    ("31" | "91", 'm') => is_red = true,
                    ("1" | "22", 'm') => {}
                    (_, 'm') => is_red = false,
                    // The margin is printed first, far to the right, and then the statement.
                    ("1", 'G') => plain.truncate(margin.take().unwrap_or(plain.len())),
                    (_, 'G') => margin = Some(plain.len()),
                    _ => {}
                }
                has_red_type |= is_red && after.starts_with("::");
                rest = after;
            }
            Err(_) => {
                plain.push(if matches!(letter, '\u{a0}' | '\t') { ' ' } else { letter });
                rest = &rest[letter.len_utf8()..];
            }
        }
    }
    (plain.into(), has_red_type)
}

fn time(input: &str) -> IResult<&str, &str> {
    let is_time = |word: &str| {
        word.starts_with(|c: char| c == '[' || c.is_ascii_digit())
            && word.split(':').skip(1).filter(|it| it.starts_with(char::is_numeric)).count() == 2
            && word.chars().all(|c| c.is_ascii_digit() || "[]-+:.TZ".contains(c))
    };
    verify(take_while1(|c| c != ' ' && c != '\t'), is_time).parse(input)
}

/// What Docker Compose puts before a service's output: `web-1  |`.
fn container(input: &str) -> IResult<&str, &str> {
    let is_numbered =
        |name: &str| name.rsplit_once(['-', '_']).is_some_and(|(_, n)| n.parse::<u32>().is_ok());
    let name = take_while1(|c: char| c.is_ascii_alphanumeric() || "-_.".contains(c));
    recognize((verify(name, is_numbered), space1, char('|'))).parse(input)
}

/// What a reply, a comment, a log or a web page puts before a line.
fn quote_mark(input: &str) -> IResult<&str, &str> {
    let comment = terminated(alt((is_a("#"), tag("//"))), peek(alt((space1, eof, tag(">")))));
    let unseen = is_a("\u{200b}\u{feff}");
    let worker = recognize((tag("From worker "), digit1, char(':')));
    alt((space1, tag(">"), tag("< "), comment, unseen, time, worker, container)).parse(input)
}

fn without_quote_marks(mut text: &str) -> &str {
    while let Ok((rest, _)) = quote_mark(text) {
        text = rest;
    }
    // A name may start with `#` too, so without a space it is a mark only before what no name is.
    let is_no_name = |rest: &&str| {
        preceded(opt((integer, space1)), gutter).parse(rest).is_ok()
            || gutter(rest).is_ok()
            || heading(rest).is_some()
            || rest.starts_with("end)")
    };
    text.strip_prefix('#').filter(is_no_name).unwrap_or(text)
}

fn gutter(input: &str) -> IResult<&str, Gutter> {
    let start = (number, char(' '), one_of("─┄"), take_while(|c| c == '─'))
        .map(|(block, _, stroke, _)| Gutter::Start { block, is_join: stroke == '┄' });
    let end = value(Gutter::End, (char('└'), is_a("─")));
    let cthulhu = value(Gutter::Bar, (one_of("∘│"), char(' '), is_a("─")));
    alt((start, end, cthulhu, value(Gutter::Bar, char('│')))).parse(input)
}

/// A gutter that was typed by hand. Any block of it may be a join.
fn typed_gutter(input: &str) -> IResult<&str, Gutter> {
    let start = terminated(number, (char(' '), is_a("-—"), space1))
        .map(|block| Gutter::Start { block, is_join: true });
    let end = value(Gutter::End, (one_of("+`\\"), tag("--"), take_while(|c| c == '-'), space1));
    alt((start, end, value(Gutter::Bar, (char('|'), space1)))).parse(input)
}

/// A margin that a careless removal of escape codes has left before the gutter.
fn misplaced_margin(input: &str) -> IResult<&str, ()> {
    let (rest, _) = (one_of("╻╷┃"), take_while(|c| STROKES.contains(&c))).parse(input)?;
    let (after, name) = take_till(|c| matches!(c, '│' | '└' | '─' | '┄')).parse(rest)?;
    let block = name.trim_end().trim_end_matches(|c: char| c.is_ascii_digit());
    Ok((if after.starts_with(['─', '┄']) { &rest[block.len()..] } else { after }, ()))
}

fn assignment(input: &str) -> IResult<&str, u32> {
    delimited(char('%'), number, (space1, char('='), alt((space1, eof)))).parse(input)
}

fn cthulhus_cost(input: &str) -> IResult<&str, i64> {
    let before_number = value((), (space1, peek((char('%'), integer, space1, tag("= ")))));
    let before_text = value((), (tag("  "), space0, not(one_of("│╻╷┃")), not(eof)));
    terminated(integer, alt((before_number, before_text))).parse(input)
}

impl<'a> Line<'a> {
    pub fn is_code(&self) -> bool {
        self.gutter != Gutter::Absent || self.number.is_some()
    }

    pub fn parse(whole: &'a str) -> Self {
        let mut line = Line::default();
        let mut rest = without_quote_marks(whole.trim_end());
        if typed_gutter(rest).is_err()
            && let Some(after) = rest.strip_prefix(['-', '+'])
        {
            line.side = Some(if rest.starts_with('-') { Side::Before } else { Side::After });
            rest = without_quote_marks(after);
        }
        line.indent = whole.trim_end().len() - rest.len();
        rest = match typed_gutter(rest) {
            Ok((after, found)) => {
                line.gutter = found;
                if found == Gutter::Bar { line.take_gutter(after) } else { after }
            }
            Err(_) => line.take_gutter(rest),
        };
        if line.gutter != Gutter::Absent
            && let Ok((after, cost)) = cthulhus_cost(rest)
        {
            (rest, line.cost) = (after, Some(cost));
        }
        if let Ok((after, number)) = assignment(rest) {
            (rest, line.number) = (after, Some(number));
        }
        if !rest.is_ascii()
            && let Some((at, _)) = unquoted(rest).find(|&(at, _)| rest[at..].starts_with(STROKES))
        {
            (rest, line.margin) = (&rest[..at], Some(&rest[at..]));
        }
        line.text = rest.trim();
        line
    }

    /// Of several gutters in a row, as in a log message, the one that says most counts.
    fn take_gutter(&mut self, mut rest: &'a str) -> &'a str {
        loop {
            rest = rest.trim_start_matches(' ');
            rest = if let Ok((after, found)) = gutter(rest) {
                if found != Gutter::Bar || self.gutter == Gutter::Absent {
                    self.gutter = found;
                }
                after
            } else if matches!(self.gutter, Gutter::Absent | Gutter::Bar)
                && let Ok((after, column)) = terminated(integer, (space1, peek(gutter))).parse(rest)
            {
                self.column = Some(column);
                after
            } else if let Some(after) = rest.strip_prefix('┌') {
                self.opens += 1;
                after
            } else if let Some(after) = rest.strip_prefix('└') {
                self.closes += 1;
                after
            } else if let Ok((after, ())) = misplaced_margin(rest) {
                after
            } else {
                return rest;
            };
        }
    }
}
