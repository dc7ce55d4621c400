//! The lines of a paste that are not statements, but say where a listing starts, ends or skips.

use nom::branch::alt;
use nom::bytes::complete::{tag, take_till1, take_until};
use nom::character::complete::{char, space0, space1, u32 as number};
use nom::combinator::{eof, opt, rest};
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};

use super::brackets::{enclosed, matches, parts, split_once};
use super::elision::{DOTS, says_omitted};
use super::grammar::printed_type;
use super::printed::{Location, Section};

#[derive(Debug)]
pub enum Heading<'a> {
    /// With the call, if the command prints IR.
    Prompt(Option<&'a str>),
    Fence,
    CodeInfo,
    /// `MethodInstance for f(::Int64)`.
    Instance(&'a str),
    /// `f(x) @ Main a.jl:1`, or `f(x) in Main at a.jl:1`.
    Method(Location),
    Section(Section),
    /// `Body::Int64`.
    Body(&'a str),
    /// `%0 = invoke f(::Int64)::Int64`, as the signature and the result.
    Cthulhu(&'a str, &'a str),
    /// `) => Int64`, with the type if there is one.
    End(Option<&'a str>),
    /// The start of Cthulhu's list of calls, whose entries look like statements.
    Menu,
    /// `...` or `[snip]`.
    Gap,
}

pub fn heading(text: &str) -> Option<Heading<'_>> {
    let after = |prefix| text.strip_prefix(prefix);
    Some(match text {
        "Static Parameters" => Heading::Section(Section::Parameters),
        "Arguments" => Heading::Section(Section::Arguments),
        "Locals" => Heading::Section(Section::Locals),
        "Variables" => Heading::Section(Section::Variables),
        _ if text.ends_with("CodeInfo(") => Heading::CodeInfo,
        _ if text.starts_with("```") || text.starts_with("~~~") => Heading::Fence,
        _ if text.starts_with("Select a call") || text.starts_with('•') => Heading::Menu,
        _ if is_gap(text) => Heading::Gap,
        _ if let Some(signature) = after("MethodInstance for ") => Heading::Instance(signature),
        _ if let Some(returns) = after("Body::").filter(|it| is_type(it)) => Heading::Body(returns),
        _ if let Ok((_, returns)) = result(text)
            && (text.starts_with(')') || is_type(returns)) =>
        {
            Heading::End(Some(returns))
        }
        _ if text.starts_with(')') => Heading::End(None),
        _ if let Ok((_, command)) = prompt(text) => Heading::Prompt(inspected(command)),
        _ if text.starts_with("@code_") => Heading::Prompt(inspected(text)),
        _ => return cthulhu(after("%-1")?.trim_start().strip_prefix("= ")?),
    })
}

/// What follows `%0 = `.
pub fn cthulhu(text: &str) -> Option<Heading<'_>> {
    let (signature, returns) = split_once(text.strip_prefix("invoke ")?, "::")?;
    Some(Heading::Cthulhu(signature, returns))
}

/// Whether it is a type, rather than a sentence that starts with one.
fn is_type(text: &str) -> bool {
    printed_type(text).is_ok_and(|(after, ty)| {
        !ty.is_empty() && !after.trim_start().starts_with(char::is_alphabetic)
    })
}

fn result(input: &str) -> IResult<&str, &str> {
    preceded((opt(char(')')), space0, tag("=>"), space0), rest).parse(input)
}

fn prompt(input: &str) -> IResult<&str, &str> {
    let notebook = preceded((tag("In"), space0, char('['), take_until("]:")), tag("]:"));
    let name = alt((tag("julia>"), tag("infil>"), tag("shell>"), tag("help?>"), notebook));
    preceded((name, space0), rest).parse(input)
}

/// The call that `@code_typed optimize=false f(1)` or `code_typed(f, (Int,))` looks at.
fn inspected(command: &str) -> Option<&str> {
    let command = split_once(command, " #").map_or(command, |it| it.0).trim_end_matches([';', ' ']);
    let at = command.find("code_").or_else(|| command.find("descend"))?;
    let end = command[at..].find([' ', '('])?;
    let given = &command[at + end..];
    if let Some(arguments) = given.strip_prefix('(') {
        return parts(arguments, ",").next().filter(|name| !name.contains([')', ';']));
    }
    let mut call = given.trim_start();
    while let Ok((after, _)) = option(call) {
        call = after;
    }
    Some(call).filter(|call| !call.is_empty())
}

fn option(input: &str) -> IResult<&str, &str> {
    let name = take_till1(|c: char| !c.is_alphanumeric() && c != '_');
    terminated(name, (space0, char('='), space0, take_till1(|c| c == ' '), space1)).parse(input)
}

pub fn is_gap(text: &str) -> bool {
    let inner = text.trim_matches(|c: char| " []<>()#=-*".contains(c));
    let is_remark = || {
        !inner.contains(['(', '%', '=', ':'])
            && !["return ", "goto "].iter().any(|it| text.starts_with(it))
            && inner.split(' ').any(says_omitted)
    };
    // A sentence may start with dots too.
    let is_count = || inner.ends_with(DOTS) || inner.contains(char::is_numeric) || inner.len() < 16;
    let is_dotted =
        inner.starts_with(DOTS) && (inner.contains("..") || !inner.starts_with('.')) && is_count();
    text.starts_with("@@ ") || inner == "." || is_dotted || (inner.len() < 60 && is_remark())
}

fn file_and_line(text: &str) -> Option<(&str, u32)> {
    let (file, digits) = text.rsplit_once(':')?;
    let line: IResult<_, _> = terminated(number, eof).parse(digits);
    Some((file, line.ok()?.1))
}

/// The line that names a method and says where it is defined.
pub fn method(text: &str) -> Option<Heading<'_>> {
    let text = text.strip_prefix("from ").unwrap_or(text);
    let (place, line) = file_and_line(text)?;
    let (call, file) = match split_once(place, " @ ") {
        Some((call, module_and_file)) => (call, module_and_file.split_once(' ')?.1),
        None => split_once(place, " in ")
            .and_then(|(call, rest)| Some((call, rest.split_once(" at ")?.1)))?,
    };
    let call = &call[..matches(call, " where ").next().unwrap_or(call.len())];
    enclosed(call, '(')?;
    Some(Heading::Method(Location { function: call.into(), file: file.into(), line }))
}

/// ``@ a.jl:3 within `f` ``, without its `@`.
pub fn location(text: &str) -> Location {
    let (place, function) = text.split_once(" within `").unwrap_or((text, ""));
    let (file, line) = file_and_line(place).unwrap_or((place, 0));
    let function = function.split(" @ ").next().unwrap_or_default().trim_end_matches(['`', '\'']);
    Location { function: function.into(), file: file.into(), line }
}
