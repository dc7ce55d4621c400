//! How many colours the terminal has, and what becomes of a theme's colours there.

use std::env;

use ratatui::style::Color;
use syntect::highlighting;

/// A colour whose channels lie closer together than this counts as a grey.
const GREY: u8 = 40;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Depth {
    None,
    Sixteen,
    Palette,
    True,
}

impl Depth {
    pub fn of_terminal() -> Self {
        match crossterm::style::available_color_count() {
            _ if env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()) => Depth::None,
            // Crossterm reads `TERM` only if `COLORTERM` is not set.
            ..256 if !env::var("TERM").is_ok_and(|name| name.contains("256")) => Depth::Sixteen,
            ..=256 => Depth::Palette,
            _ => Depth::True,
        }
    }

    /// As the settings spell it. `NO_COLOR` overrules them.
    pub fn named(name: &str) -> Option<Self> {
        let found = Self::of_terminal();
        let named = match name {
            "auto" => found,
            "none" => Depth::None,
            "16" => Depth::Sixteen,
            "256" => Depth::Palette,
            "true" => Depth::True,
            _ => return None,
        };
        Some(if found == Depth::None { found } else { named })
    }

    /// `None` for the terminal's own.
    pub fn colour(self, colour: highlighting::Color) -> Option<Color> {
        let highlighting::Color { r, g, b, .. } = colour;
        match self {
            Depth::None => None,
            Depth::Sixteen => by_hue(r, g, b),
            Depth::Palette => {
                Some(Color::Indexed(anstyle_lossy::rgb_to_xterm(anstyle::RgbColor(r, g, b)).0))
            }
            Depth::True => Some(Color::Rgb(r, g, b)),
        }
    }
}

/// Crossterm names even the first sixteen colours by their place among 256, in a code that a
/// terminal with only those does not know. No background has one of them.
pub fn with_basic_codes(text: &str) -> String {
    const INDEXED: &str = "\x1b[38;5;";
    let mut parts = text.split(INDEXED);
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |done, part| {
        let rest = part.trim_start_matches(|letter: char| letter.is_ascii_digit());
        match part[..part.len() - rest.len()].parse::<u8>() {
            Ok(index @ 0..8) => done + &format!("\x1b[3{index}") + rest,
            Ok(index @ 8..16) => done + &format!("\x1b[9{}", index - 8) + rest,
            _ => done + INDEXED + part,
        }
    })
}

/// The nearest of sixteen colours to a pale one is a grey, so this keeps the hue instead. The
/// terminal's own palette suits its own background, but for its dark blue.
fn by_hue(r: u8, g: u8, b: u8) -> Option<Color> {
    let (high, low) = (r.max(g).max(b), r.min(g).min(b));
    if high - low < GREY {
        return None;
    }
    let [r, g, b] = [r, g, b].map(f32::from);
    let degrees = (3_f32.sqrt() * (g - b)).atan2(2.0 * r - g - b).to_degrees().rem_euclid(360.0);
    Some(match degrees as u16 {
        15..75 => Color::Yellow,
        75..155 => Color::Green,
        155..195 => Color::Cyan,
        195..250 => Color::LightBlue,
        250..345 => Color::Magenta,
        _ => Color::Red,
    })
}
