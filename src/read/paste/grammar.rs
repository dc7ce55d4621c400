//! The grammar of a pasted statement, from its text to a syntax tree that borrows from it. It
//! never knows what a name or a number refers to.
//!
//! ```text
//! row         = {label} code ["::" type] [comment]
//! label       = "dynamic " | "builtin " | "intrinsic " | "unknown "
//! code        = assignment | "(" assignment ")" | expression
//! assignment  = name {" " name} " = " expression
//! expression  = placeholder | control | node | special | application | "(" application ")"
//! control     = "goto " target [" if not " operand] | "return" [operand] | "unreachable"
//!             | "enter" [" catch"] [target] [" with scope " operand]
//!             | ("global " | "const " | "local ") text
//! node        = "φ (" list(target " => " operand) ")" | "φᶜ " arguments | "ϒ " arguments
//!             | "π (" operand "," text ")" | "invoke " callee arguments
//! special     = "$(Expr(:" text list(operand | ":(" operand ")") "))"
//! application = constant | "Core.NewvarNode(" text ")" | callee arguments
//!             | operand ":" operand {":" operand} | sign operand | operand
//!             | operand " " operator " " operand {" " operator " " operand}
//! callee      = operand | "(" operand ")" | ":(" operand ")"
//! arguments   = "(" list(operand) ")"
//! operand     = ("%" number | "_" number | global | name | text) {"::" text}
//! constant    = literal | global | ["$" | ":"] "(" text ")" | "quote " text
//! literal     = "true" | "false" | "nothing" | number | string | symbol | tuple
//! ```
//!
//! A constant may print as anything, so `text` is whatever comes before the next delimiter that is
//! in no brackets or quotes. No production is recursive. Each therefore reads a character a fixed
//! number of times, and parsing takes linear time and constant stack.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{is_a, is_not, tag, tag_no_case, take_till};
use nom::character::complete::{char, digit1, hex_digit1, one_of, space0, space1, u32 as number};
use nom::combinator::{cond, consumed, cut, eof, not, opt, peek, recognize, rest, value, verify};
use nom::multi::{fold_many0, many0_count, many1, separated_list1};
use nom::sequence::{delimited, preceded, separated_pair, terminated};

use super::brackets::{Parsed, list, nesting, parenthesized, parts, piece, until, whole};
use super::elision::{is_abridged, is_placeholder};
use super::names::{bare_name, global, is_operator, name, operator};

/// What follows `%n =`. The code stays text, since the right margin may yet be cut off it.
#[derive(Default)]
pub struct Row<'a> {
    pub label: Label,
    pub code: &'a str,
    pub ty: Option<&'a str>,
    /// Cthulhu's remarks, or a reader's.
    pub comment: &'a str,
}

/// What Julia 1.12 prints before a call.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub enum Label {
    #[default]
    Absent,
    Primitive,
    Dynamic,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Target {
    Statement(u32),
    Block(u32),
}

#[derive(Clone, PartialEq, Debug)]
pub enum Expr<'a> {
    /// The author left it out, or left out the function that it calls.
    Elided,
    /// With the condition under which it does not jump.
    Goto(Target, Option<Atom<'a>>),
    Return(Option<Atom<'a>>),
    Unreachable,
    /// The handler and the scope.
    Enter(Option<Target>, Option<Atom<'a>>),
    /// `global x`, by its keyword.
    Declaration(&'a str),
    /// An edge that the author left out is `None`.
    Phi(Vec<Option<(Target, Atom<'a>)>>),
    PhiC(Vec<Atom<'a>>),
    Upsilon(Vec<Atom<'a>>),
    Pi(Atom<'a>, &'a str),
    Invoke(Atom<'a>, Vec<Atom<'a>>),
    /// `$(Expr(:head, …))`.
    Special(&'a str, Vec<Atom<'a>>),
    NewVariable(&'a str),
    Call(Atom<'a>, Vec<Atom<'a>>),
    /// `a + b`, `a:b` or `-a`.
    Operator(Atom<'a>, Vec<Atom<'a>>),
    Read(Atom<'a>),
}

/// An operand. Its text may also be the name of a variable, whatever its kind.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Atom<'a> {
    pub text: &'a str,
    pub kind: Kind<'a>,
    /// Empty if it has none.
    pub ty: &'a str,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Kind<'a> {
    Elided,
    Value(u32),
    /// A variable by its position, as in `_2`.
    Slot(u32),
    BoundsCheck,
    StaticParameter(u32),
    /// What is inside `$(QuoteNode(…))`.
    Quoted(&'a str),
    /// The module and the bare name.
    Global(&'a str, &'a str),
    Name,
    Other,
}

#[derive(Clone, PartialEq, Debug)]
pub enum Literal<'a> {
    Bool(bool),
    Nothing,
    Integer(&'a str),
    /// The digits, whose count tells the type.
    Unsigned(&'a str),
    Float(&'a str),
    String(&'a str),
    Symbol(&'a str),
    Tuple(Vec<&'a str>),
}

pub fn row(input: &str) -> Parsed<'_, Row<'_>> {
    // A jump has no type. Otherwise the type follows the last `::`.
    let jump = (peek(alt((tag("goto "), tag("return ")))), code, many0_count((colons, code)));
    let typed = (code, many0_count((colons, code, peek(colons))));
    let code = alt((recognize(jump), recognize(typed)));
    (labels, code, opt(preceded(colons, printed_type)), rest)
        .map(|(label, code, ty, comment): (_, _, _, &str)| Row {
            label,
            code,
            ty: ty.filter(|ty| !ty.is_empty()),
            comment: comment.trim(),
        })
        .parse(input)
}

/// Of several, as in `dynamic builtin`, the last counts. Before `=` the word is a variable.
fn labels(input: &str) -> Parsed<'_, Label> {
    let word = alt((
        value(Label::Dynamic, tag("dynamic ")),
        value(Label::Primitive, alt((tag("builtin "), tag("intrinsic ")))),
        value(Label::Absent, tag("unknown ")),
    ));
    let label = terminated(word, (not(tag("= ")), space0));
    fold_many0(label, Label::default, |_, last| last).parse(input)
}

/// Whether a line starts as only a printed call does, so that it is a statement without a number.
pub fn is_call(text: &str) -> bool {
    let root = alt((tag("Base."), tag("Core."), tag("Main."), tag("%"), tag("$(Expr(")));
    let start = peek((many0_count(char('(')), root));
    let call = verify(until(alt((tag("::"), tag(" ")))), |it: &str| it.contains('('));
    (opt((tag("invoke"), space1)), labels, start, call, not(char(' '))).parse(text).is_ok()
}

/// The `::` before a type. A colon before it belongs to the code, as in `Main.:::Colon`.
fn colons(input: &str) -> Parsed<'_, &str> {
    terminated(tag("::"), not(char(':'))).parse(input)
}

/// Text up to a `::` or a comment. No comment starts where an operand has yet to come.
fn code(input: &str) -> Parsed<'_, &str> {
    let comment = preceded(char(' '), alt((tag("# "), tag(" "), tag("<-"), tag("←"))));
    let end = alt((colons, comment));
    let is_unfinished = |word: &str| matches!(word, "return" | "goto" | "invoke" | "not" | "=");
    let word = piece.flat_map(|word| cond(is_unfinished(word), space0));
    recognize(many0_count((not(end), word))).parse(input)
}

/// A type ends at a space, or at a closing bracket unless more of a type follows that.
pub fn printed_type(input: &str) -> Parsed<'_, &str> {
    let last = || (verify(piece, |it: &str| it.ends_with(['}', ')'])), not(one_of("{.<>")));
    let part = || (until(alt((tag(" "), recognize(last())))), opt(last()));
    recognize((part(), many0_count((tag_no_case(" where "), part())))).parse(input)
}

/// The assignment without its parentheses, then the variable and the expression.
pub fn assignment(input: &str) -> Parsed<'_, (&str, (&str, &str))> {
    let variable = recognize((name, many0_count((char(' '), name))));
    let assignment = separated_pair(variable, tag(" = "), whole(until(char(','))));
    unwrapped.and_then(consumed(assignment)).parse(input)
}

pub fn expression(input: &str) -> Parsed<'_, Expr<'_>> {
    let balanced = verify(rest, |text: &str| !text.is_empty() && nesting(text).0 == 0);
    let grouped =
        parenthesized.and_then(verify(whole(until(char(','))), |it: &str| !it.is_empty()));
    let application = alt((whole(grouped), rest)).and_then(application);
    let placeholder = value(Expr::Elided, placeholder);
    balanced.and_then(alt((placeholder, control, node, whole(special), application))).parse(input)
}

fn control(input: &str) -> Parsed<'_, Expr<'_>> {
    let keyword = |word| terminated(tag(word), alt((space1, eof)));
    let condition = opt(preceded((space1, tag("if not"), space1), operand));
    let goto = preceded(keyword("goto"), cut(whole((target, condition))));
    let scope = opt(preceded((space0, tag("with scope ")), operand));
    let enter = preceded((keyword("enter"), opt(tag("catch "))), (opt(target), scope));
    alt((
        goto.map(|(target, condition)| Expr::Goto(target, condition)),
        preceded(keyword("return"), opt(preceded(not(eof), operand))).map(Expr::Return),
        value(Expr::Unreachable, whole(tag("unreachable"))),
        enter.map(|(handler, scope)| Expr::Enter(handler, scope)),
        terminated(alt((tag("global"), tag("const"), tag("local"))), space1).map(Expr::Declaration),
    ))
    .parse(input)
}

fn node(input: &str) -> Parsed<'_, Expr<'_>> {
    let open = |word| (tag(word), space1, char('('));
    let close = || (char(')'), eof);
    let source = alt((number.map(Target::Block), target));
    let edge = separated_pair(source, (space0, tag("=>"), space0), operand);
    let edges = list(')', alt((edge.map(Some), value(None, placeholder))));
    let pi = separated_pair(until(one_of(",)")).and_then(operand), char(','), until(char(')')));
    let elided = placeholder.and_then(operand).map(|function| (function, Vec::new()));
    let invoke = preceded(not(whole(parenthesized)), call);
    alt((
        delimited(open("φ"), edges, close()).map(Expr::Phi),
        delimited(open("φᶜ"), list(')', operand), close()).map(Expr::PhiC),
        delimited((open("ϒ"), opt(tag("#undef"))), list(')', operand), close()).map(Expr::Upsilon),
        delimited(open("π"), pi, close()).map(|(value, ty)| Expr::Pi(value, ty.trim())),
        preceded((tag("invoke"), space1), alt((elided, invoke)))
            .map(|(function, arguments)| Expr::Invoke(function, arguments)),
    ))
    .parse(input)
}

fn special(input: &str) -> Parsed<'_, Expr<'_>> {
    let enter = preceded((tag("enter,"), space0), cut(terminated(target, until(char(')')))));
    let form = (until(one_of(",)")), list(')', unquoted.and_then(operand)));
    let inside = alt((
        enter.map(|handler| Expr::Enter(Some(handler), None)),
        value(Expr::Unreachable, (tag("unreachable"), peek(char(')')))),
        form.map(|(head, arguments)| Expr::Special(head, arguments)),
    ));
    let operand =
        verify(operand, |it| matches!(it.kind, Kind::BoundsCheck | Kind::StaticParameter(_)));
    let special = delimited(tag("$(Expr(:"), inside, tag("))"));
    preceded(peek(char('$')), alt((operand.map(Expr::Read), special))).parse(input)
}

fn application(input: &str) -> Parsed<'_, Expr<'_>> {
    let read = || operand.map(Expr::Read);
    let sign = recognize(one_of("-+!~√∛¬")).and_then(operand);
    let prefix = (sign, preceded(not(eof), operand).map(|argument| vec![argument]));
    let unspaced = alt((
        value(Expr::Elided, verify(function, is_abridged)),
        preceded(peek(whole(constant)), read()),
        preceded(tag("Core.NewvarNode"), whole(parenthesized))
            .and_then(unquoted)
            .map(Expr::NewVariable),
        call.map(|(function, arguments)| Expr::Call(function, arguments)),
        alt((range, prefix)).map(|(operator, operands)| Expr::Operator(operator, operands)),
        verify(operand, is_plain).map(Expr::Read),
    ));
    let quote = preceded(peek(tag("quote ")), read());
    alt((whole(until(char(' '))).and_then(unspaced), quote, infix)).parse(input)
}

/// A constant that could be mistaken for a call.
fn constant(input: &str) -> Parsed<'_, &str> {
    let wrapped = preceded(opt(one_of("$:")), parenthesized);
    alt((whole(wrapped), recognize(slot), recognize(global), recognize(literal))).parse(input)
}

/// Whether an operand makes a statement by itself. Other text is more likely prose.
fn is_plain(atom: &Atom) -> bool {
    atom.kind != Kind::Other
        || is_operator(atom.text)
        || atom.text.starts_with(|c: char| c.is_ascii_digit())
        || atom.text.ends_with(['"', '\'', ']', '}'])
}

/// Whether two words or values follow each other outside brackets, as in hardly any constant.
pub fn is_phrase(text: &str) -> bool {
    let is_word = |it: &str| {
        it != "where" && it.strip_prefix('%').unwrap_or(it).starts_with(char::is_alphanumeric)
    };
    let words = || parts(text, " ").map(is_word);
    words().zip(words().skip(1)).any(|(first, second)| first && second)
}

/// All that comes before the parentheses in which a text ends.
pub fn function(input: &str) -> Parsed<'_, &str> {
    until(whole(parenthesized)).parse(input)
}

pub fn call(input: &str) -> Parsed<'_, (Atom<'_>, Vec<Atom<'_>>)> {
    let callee = function.and_then(unquoted).and_then(unwrapped).and_then(operand);
    (callee, delimited(char('('), list(')', operand), char(')'))).parse(input)
}

/// In `::` and `.:` a colon makes no range, nor does it at the start.
fn range(input: &str) -> Parsed<'_, (Atom<'_>, Vec<Atom<'_>>)> {
    let bound = || {
        let part = alt((recognize((one_of(".:"), is_a(":"))), preceded(not(char(':')), piece)));
        recognize((opt(char(':')), many0_count(part))).and_then(operand)
    };
    (bound(), peek(tag(":").and_then(operand)), many1(preceded(char(':'), bound())))
        .map(|(first, colon, others)| (colon, [vec![first], others].concat()))
        .parse(input)
}

/// The first operator splits the text wherever it recurs. Any other is part of an operand.
fn infix(input: &str) -> Parsed<'_, Expr<'_>> {
    let spaced = || delimited(char(' '), operator, char(' '));
    let (_, found) = preceded(until(spaced()), spaced().and_then(operand)).parse(input)?;
    let separator = || (char(' '), tag(found.text), char(' '));
    let side = verify(until(separator()).and_then(operand), |it| !it.text.is_empty());
    let operands = whole(separated_list1(separator(), side));
    operands.map(|operands| Expr::Operator(found, operands)).parse(input)
}

/// Takes all of its input, and never fails.
pub fn operand(input: &str) -> Parsed<'_, Atom<'_>> {
    let part = || until(tag("::"));
    let ty = fold_many0(preceded(tag("::"), part()), || "", |_, last| last);
    let text = part().map(str::trim).and_then(consumed(kind));
    (text, ty).map(|((text, kind), ty)| Atom { text, kind, ty }).parse(input)
}

fn kind(input: &str) -> Parsed<'_, Kind<'_>> {
    let parameter = preceded(tag("Expr(:static_parameter, "), verify(number, |&nth| nth > 0));
    let interpolated = alt((
        value(Kind::BoundsCheck, (tag("Expr(:boundscheck"), until(char(')')))),
        parameter.map(Kind::StaticParameter),
        preceded(tag("QuoteNode("), until(char(')'))).map(Kind::Quoted),
    ));
    alt((
        whole(preceded(char('%'), number)).map(Kind::Value),
        value(Kind::Elided, verify(rest, is_abridged)),
        whole(slot).map(Kind::Slot),
        whole(delimited(tag("$("), interpolated, tag("))"))),
        value(Kind::Name, whole(name)),
        global.map(|(module, member)| Kind::Global(module, bare_name(member))),
        value(Kind::Other, rest),
    ))
    .parse(input)
}

fn slot(input: &str) -> Parsed<'_, u32> {
    let spelled =
        alt((tag("Core.Argument("), tag("Core.Compiler.Argument("), tag("Core.SlotNumber(")));
    alt((preceded(char('_'), number), delimited(spelled, number, char(')')))).parse(input)
}

pub fn target(input: &str) -> Parsed<'_, Target> {
    let block = preceded(char('#'), number).map(Target::Block);
    alt((block, preceded(opt(char('%')), number).map(Target::Statement))).parse(input)
}

/// A constant whose text tells its value. A string with an escape or an ellipsis does not.
pub fn literal(input: &str) -> Parsed<'_, Literal<'_>> {
    let string = || delimited(char('"'), take_till(|c| "\\\"⋯…".contains(c)), char('"'));
    let integer = || recognize((opt(char('-')), digit1));
    let exponent = (one_of("ef"), opt(one_of("-+")), digit1);
    let module = opt(alt((tag("Main."), tag("Base."), tag("Core."))));
    let items =
        preceded(peek(alt((char(')'), preceded(until(one_of(",)")), char(','))))), list(')', rest));
    whole(alt((
        value(Literal::Bool(true), tag("true")),
        value(Literal::Bool(false), tag("false")),
        value(Literal::Nothing, (module, tag("nothing"))),
        preceded(tag("0x"), hex_digit1).map(Literal::Unsigned),
        recognize((integer(), char('.'), digit1, opt(exponent))).map(Literal::Float),
        integer().map(Literal::Integer),
        string().map(Literal::String),
        preceded(char(':'), is_not("( ")).map(Literal::Symbol),
        delimited(tag("Symbol("), string(), char(')')).map(Literal::Symbol),
        delimited(char('('), items, char(')')).map(Literal::Tuple),
    )))
    .parse(input)
}

/// The C function that the first argument of a `foreigncall` names. A name with its library is a
/// tuple, and from Julia 1.13 on so is one without.
pub fn c_function(input: &str) -> Parsed<'_, &str> {
    let first = alt((preceded(function, parenthesized), rest)).and_then(take_till(|c| c == ','));
    let string = whole(delimited(char('"'), take_till(|c| c == '"'), char('"')));
    first.and_then(alt((preceded(char(':'), rest), string))).parse(input)
}

fn placeholder(input: &str) -> Parsed<'_, &str> {
    verify(rest, is_placeholder).parse(input)
}

fn unwrapped(input: &str) -> Parsed<'_, &str> {
    alt((whole(parenthesized), rest)).parse(input)
}

/// Inside `$(Expr(…))`, a value prints as `:(%1)` and a symbol as `:(:name)`.
fn unquoted(input: &str) -> Parsed<'_, &str> {
    alt((whole(preceded(char(':'), parenthesized)), rest)).parse(input)
}
