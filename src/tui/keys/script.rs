//! Key presses and clicks as `render` takes them: `<Tab><Enter>o<Click@30,5>`.

use std::str::FromStr;

use crossterm::event::KeyCode;

use super::{Gesture, Key, Press};

#[derive(Clone, Debug)]
pub struct Keys(pub(in crate::tui) Vec<Press>);

impl FromStr for Keys {
    type Err = String;

    fn from_str(mut text: &str) -> Result<Self, String> {
        let mut presses = Vec::new();
        while let Some(letter) = text.chars().next() {
            let bracketed = text.strip_prefix('<').and_then(|rest| rest.split_once('>'));
            let is_name = |word: &str| !word.is_empty() && !word.contains(['<', ':', ' ']);
            let (press, rest) = match bracketed.filter(|parts| is_name(parts.0)) {
                Some((word, rest)) => (named(word)?, rest),
                None => (character(letter), &text[letter.len_utf8()..]),
            };
            presses.push(press);
            text = rest;
        }
        Ok(Self(presses))
    }
}

fn character(letter: char) -> Press {
    Press::Key(Key::plain(KeyCode::Char(letter)))
}

fn named(word: &str) -> Result<Press, String> {
    if word.eq_ignore_ascii_case("Lt") {
        return Ok(character('<'));
    }
    let Some((gesture, place)) = word.split_once('@') else { return word.parse().map(Press::Key) };
    let mouse = || {
        let (column, row) = place.split_once(',')?;
        let from_one = |number: &str| number.parse::<u16>().ok()?.checked_sub(1);
        let position = (from_one(column)?, from_one(row)?).into();
        Some(Press::Mouse(gesture.parse::<Gesture>().ok()?, position))
    };
    mouse().ok_or(format!(
        "<{word}> is not Click, RightClick, WheelUp or WheelDown at a column and a row, from one, \
         as in <Click@30,5>"
    ))
}
