//! The one table of keys, from which come the hints and the help too.

use std::str::FromStr;

use crossterm::event::KeyCode::{self, *};
use crossterm::event::{KeyEvent, KeyModifiers};

use crate::explore::Stage;
use crate::lattice::Switch;
use crate::opt::Pass;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Action {
    Move(Motion),
    Pan(isize),
    CallSite(Direction),
    Mark(Direction),
    Descend,
    Ascend,
    Compiled,
    Toggle(Switch),
    Stage(Stage),
    Why,
    WhereItStarts,
    Findings,
    Survey,
    Pass(Direction),
    Twin,
    Attributes,
    Inlining,
    Costs,
    Effects,
    Julia,
    Search,
    Match(Direction),
    Calls,
    Call(Direction),
    Methods,
    Help,
    Cancel,
    Quit,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Direction {
    Next,
    Previous,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Motion {
    Lines(isize),
    Pages(isize),
    First,
    Last,
}

impl Motion {
    pub fn apply(self, at: usize, count: usize, page: usize) -> usize {
        let moved = match self {
            Motion::Lines(lines) => at.saturating_add_signed(lines),
            Motion::Pages(pages) => at.saturating_add_signed(pages * page.max(1) as isize),
            Motion::First => 0,
            Motion::Last => count,
        };
        moved.min(count.saturating_sub(1))
    }
}

pub struct Binding {
    pub keys: &'static [KeyCode],
    pub action: Action,
    /// For the bottom line; empty for a key that only the help lists.
    pub hint: &'static str,
    pub help: &'static str,
}

const fn bind(
    keys: &'static [KeyCode],
    action: Action,
    hint: &'static str,
    help: &'static str,
) -> Binding {
    Binding { keys, action, hint, help }
}

const PAN_COLUMNS: isize = 16;

/// In the order of the hints. The layers bring their own digits.
#[rustfmt::skip]
pub const BINDINGS: &[Binding] = &[
    bind(&[Tab], Action::CallSite(Direction::Next), "call", "next call site"),
    bind(&[BackTab], Action::CallSite(Direction::Previous), "", "previous call site"),
    bind(&[Enter], Action::Descend, "in", "descend into the call"),
    bind(&[Backspace], Action::Ascend, "out", "ascend to the caller"),
    bind(&[Char('w')], Action::Twin, "twin", "in a diff, go to the statement's twin, or back"),
    bind(&[Char('y')], Action::Why, "why", "why the value is unstable, down to the root"),
    bind(&[Char('Y')], Action::WhereItStarts, "", "go to where the instability starts"),
    bind(&[Char('f')], Action::Findings, "", "the findings of the whole call tree"),
    bind(&[Char('o')], Action::Stage(Stage::Optimized), "optimized", "optimized code, or back"),
    bind(&[Char('i')], Action::Costs, "costs", "the cost of each statement"),
    bind(&[Char('c')], Action::Stage(Stage::Diff(Pass::Cse)), "CSE", "what CSE removes and keeps, or back"),
    bind(&[Char('v')], Action::Survey, "value", "the value with each layer off and on, or back"),
    bind(&[Char('>'), Char('.')], Action::Pass(Direction::Next), "passes", "the diff of the next pass"),
    bind(&[Char('<'), Char(',')], Action::Pass(Direction::Previous), "", "the diff of the previous pass"),
    bind(&[Char('a')], Action::Attributes, "attributes", "attributes, and what costs the missing ones"),
    bind(&[Char('I')], Action::Inlining, "", "why each call is inlined or not"),
    bind(&[Char('t')], Action::Stage(Stage::Lowered), "", "lowered code without types, or back"),
    bind(&[Char('e')], Action::Effects, "", "the effects of each statement"),
    bind(&[Char('l')], Action::Calls, "list", "list the calls"),
    bind(&[Char(']')], Action::Call(Direction::Next), "", "next call of the list"),
    bind(&[Char('[')], Action::Call(Direction::Previous), "", "previous call of the list"),
    bind(&[Char('M')], Action::Methods, "methods", "choose among the call's methods"),
    bind(&[Char('J')], Action::Julia, "Julia's", "Julia's own typed and optimized listing"),
    bind(&[Char('C')], Action::Compiled, "", "the wider signature that Julia compiles"),
    bind(&[Char('/')], Action::Search, "search", "search the listing"),
    bind(&[Char('n')], Action::Match(Direction::Next), "", "next match"),
    bind(&[Char('p')], Action::Match(Direction::Previous), "", "previous match"),
    bind(&[Char('m')], Action::Mark(Direction::Next), "mark", "next marked statement"),
    bind(&[Down, Char('j')], Action::Move(Motion::Lines(1)), "", "down"),
    bind(&[Up, Char('k')], Action::Move(Motion::Lines(-1)), "", "up"),
    bind(&[PageDown, Char(' ')], Action::Move(Motion::Pages(1)), "", "a page down"),
    bind(&[PageUp], Action::Move(Motion::Pages(-1)), "", "a page up"),
    bind(&[Home, Char('g')], Action::Move(Motion::First), "", "to the top"),
    bind(&[End, Char('G')], Action::Move(Motion::Last), "", "to the bottom"),
    bind(&[Right], Action::Pan(PAN_COLUMNS), "", "scroll right"),
    bind(&[Left], Action::Pan(-PAN_COLUMNS), "", "scroll left"),
    bind(&[Esc], Action::Cancel, "", "cancel work, close a window, clear marks"),
    bind(&[Char('?')], Action::Help, "help", "this help"),
    bind(&[Char('q')], Action::Quit, "quit", "quit"),
];

const NAMES: &[(&str, KeyCode)] = &[
    ("Enter", Enter),
    ("Backspace", Backspace),
    ("Tab", Tab),
    ("BackTab", BackTab),
    ("Esc", Esc),
    ("Up", Up),
    ("Down", Down),
    ("Left", Left),
    ("Right", Right),
    ("PageUp", PageUp),
    ("PageDown", PageDown),
    ("Home", Home),
    ("End", End),
    ("Space", Char(' ')),
    ("Lt", Char('<')),
];

pub fn action(key: KeyCode) -> Option<Action> {
    let layer = Switch::all().find(|layer| Char(layer.key()) == key);
    let binding = BINDINGS.iter().find(|binding| binding.keys.contains(&key));
    layer.map(Action::Toggle).or(binding.map(|binding| binding.action))
}

pub fn name(key: KeyCode) -> String {
    NAMES
        .iter()
        .find(|named| named.1 == key && key != Char('<'))
        .map_or_else(|| key.to_string(), |named| named.0.into())
}

/// The name of the first key for an action.
pub fn key_for(action: Action) -> String {
    let binding = BINDINGS.iter().find(|binding| binding.action == action);
    binding.map(|binding| name(binding.keys[0])).unwrap_or_default()
}

/// The key that a chord stands for. Many terminals send Backspace as Ctrl-H, and Enter as Ctrl-J
/// when it was typed before the explorer started.
pub fn plain(event: KeyEvent) -> Option<KeyCode> {
    match (event.modifiers.difference(KeyModifiers::SHIFT), event.code) {
        (KeyModifiers::NONE, key) => Some(key),
        (KeyModifiers::CONTROL, Char('h')) => Some(Backspace),
        (KeyModifiers::CONTROL, Char('j')) => Some(Enter),
        (KeyModifiers::CONTROL, Char('d' | 'f')) => Some(PageDown),
        (KeyModifiers::CONTROL, Char('u' | 'b')) => Some(PageUp),
        _ => None,
    }
}

/// Key presses as `render` takes them: `<Tab><Enter>o`.
#[derive(Clone, Debug)]
pub struct Keys(pub Vec<KeyCode>);

impl FromStr for Keys {
    type Err = String;

    fn from_str(mut text: &str) -> Result<Self, String> {
        let mut keys = Vec::new();
        while let Some(letter) = text.chars().next() {
            let bracketed = text.strip_prefix('<').and_then(|rest| rest.split_once('>'));
            let is_name = |word: &str| !word.is_empty() && !word.contains(['<', ':', ' ']);
            let Some((word, rest)) = bracketed.filter(|parts| is_name(parts.0)) else {
                keys.push(Char(letter));
                text = &text[letter.len_utf8()..];
                continue;
            };
            let named = NAMES.iter().find(|named| named.0.eq_ignore_ascii_case(word));
            let known = || NAMES.iter().map(|named| format!(" <{}>", named.0)).collect::<String>();
            keys.push(named.ok_or_else(|| format!("there is no key <{word}>; use{}", known()))?.1);
            text = rest;
        }
        Ok(Self(keys))
    }
}
