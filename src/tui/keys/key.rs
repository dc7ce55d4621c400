//! Keys with their names, and gestures of the mouse.

use std::fmt;
use std::str::FromStr;

use crossterm::event::KeyCode::{self, *};
use crossterm::event::{KeyEvent, KeyModifiers, MouseButton, MouseEventKind};
use ratatui::layout::Position;
use strum::EnumString;

use super::{Action, Motion};

const WHEEL_LINES: isize = 3;
const NAMES: &[(&str, KeyCode)] = &[
    ("Enter", Enter),
    ("Backspace", Backspace),
    ("Delete", Delete),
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
];
const CHORDS: [(&str, KeyModifiers); 2] =
    [("Ctrl-", KeyModifiers::CONTROL), ("Alt-", KeyModifiers::ALT)];

/// Shift is part of the character.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Key {
    pub code: KeyCode,
    pub modifiers: KeyModifiers,
}

impl Key {
    /// Quits from anywhere, and cannot be bound.
    pub const INTERRUPT: Key = Key { code: Char('c'), modifiers: KeyModifiers::CONTROL };
    /// Suspends from anywhere, unless the user has bound it.
    pub const SUSPEND: Key = Key { code: Char('z'), modifiers: KeyModifiers::CONTROL };

    pub fn plain(code: KeyCode) -> Self {
        Self { code, modifiers: KeyModifiers::NONE }
    }
}

impl From<KeyEvent> for Key {
    /// Many terminals send Backspace as Ctrl-H, and Enter as Ctrl-J when it was typed before the
    /// explorer started.
    fn from(event: KeyEvent) -> Self {
        match (event.modifiers.difference(KeyModifiers::SHIFT), event.code) {
            (KeyModifiers::CONTROL, Char('h')) => Self::plain(Backspace),
            (KeyModifiers::CONTROL, Char('j')) => Self::plain(Enter),
            (KeyModifiers::CONTROL, Char('i')) => Self::plain(Tab),
            (KeyModifiers::CONTROL, Char('m')) => Self::plain(Enter),
            (modifiers, code) => Self { code, modifiers },
        }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (prefix, _) in CHORDS.iter().filter(|chord| self.modifiers.contains(chord.1)) {
            out.write_str(prefix)?;
        }
        match NAMES.iter().find(|named| named.1 == self.code) {
            Some((name, _)) => out.write_str(name),
            None => write!(out, "{}", self.code),
        }
    }
}

impl FromStr for Key {
    type Err = String;

    /// `y`, `Enter`, `F5`, `Ctrl-o` or `Alt-Left`.
    fn from_str(text: &str) -> Result<Self, String> {
        let (mut rest, mut modifiers) = (text, KeyModifiers::NONE);
        for (prefix, modifier) in CHORDS {
            if let Some((head, tail)) = rest.split_at_checked(prefix.len())
                && head.eq_ignore_ascii_case(prefix)
            {
                (rest, modifiers) = (tail, modifiers | modifier);
            }
        }
        let letter = rest.parse::<char>().ok().map(|letter| match modifiers {
            KeyModifiers::CONTROL => Char(letter.to_ascii_lowercase()),
            _ => Char(letter),
        });
        let named = NAMES.iter().find(|named| named.0.eq_ignore_ascii_case(rest));
        let function = rest.strip_prefix(['F', 'f']).and_then(|number| number.parse().ok());
        let function = function.filter(|number| (1..=12).contains(number)).map(F);
        let code = letter.or(named.map(|named| named.1)).or(function).ok_or_else(|| {
            let names: String = NAMES.iter().flat_map(|named| ["<", named.0, ">, "]).collect();
            format!("there is no key <{text}>; use a character, {names}or F1 to F12, alone or after Ctrl- or Alt-")
        })?;
        Ok(KeyEvent::new(code, modifiers).into())
    }
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Press {
    Key(Key),
    Mouse(Gesture, Position),
}

#[derive(Clone, Copy, PartialEq, Debug, EnumString)]
#[strum(ascii_case_insensitive)]
pub enum Gesture {
    Click,
    RightClick,
    WheelUp,
    WheelDown,
}

impl Gesture {
    pub fn of(kind: MouseEventKind) -> Option<Self> {
        match kind {
            MouseEventKind::Down(MouseButton::Left) => Some(Gesture::Click),
            MouseEventKind::Down(MouseButton::Right) => Some(Gesture::RightClick),
            MouseEventKind::ScrollUp => Some(Gesture::WheelUp),
            MouseEventKind::ScrollDown => Some(Gesture::WheelDown),
            _ => None,
        }
    }

    /// What it does wherever the pointer is; `None` for a click.
    pub fn action(self) -> Option<Action> {
        match self {
            Gesture::Click => None,
            Gesture::RightClick => Some(Action::Ascend),
            Gesture::WheelUp => Some(Action::Move(Motion::Lines(-WHEEL_LINES))),
            Gesture::WheelDown => Some(Action::Move(Motion::Lines(WHEEL_LINES))),
        }
    }
}
