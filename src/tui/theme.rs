//! The look of each role, read from a TextMate theme.

use std::io::Cursor;

use anyhow::{Context, Result};
use ratatui::style::{Color, Modifier, Style};
use strum::VariantArray;
use syntect::highlighting::{self, FontStyle, Highlighter, ThemeSet};
use syntect::parsing::Scope;

use crate::view::Role;

const DARK: &str = include_str!("../../themes/dark.tmTheme");
const LIGHT: &str = include_str!("../../themes/light.tmTheme");

pub struct Theme {
    pub base: Style,
    pub cursor: Style,
    /// `None` when colour is not wanted.
    pub colours: Option<highlighting::Theme>,
    roles: Vec<Style>,
}

impl Theme {
    /// `dark`, `light` or a path.
    pub fn load(name: &str) -> Result<Self> {
        let colours = match name {
            "dark" => ThemeSet::load_from_reader(&mut Cursor::new(DARK)),
            "light" => ThemeSet::load_from_reader(&mut Cursor::new(LIGHT)),
            path => ThemeSet::get_theme(path),
        };
        let colours = colours.ok().with_context(|| {
            format!("the theme {name} is not dark, light, or a .tmTheme file that can be read")
        })?;
        let highlighter = Highlighter::new(&colours);
        let role = |&role: &Role| {
            let own = format!("rlyeh.{}", <&str>::from(role));
            let scopes = [Scope::new(usual_scope(role))?, Scope::new(&own)?];
            Ok(style(highlighter.style_for_stack(&scopes)))
        };
        let usual = highlighter.get_default();
        let cursor = colours.settings.line_highlight.filter(|light| light.a == u8::MAX);
        Ok(Self {
            base: style(usual).bg(colour(usual.background)),
            cursor: cursor.map_or(Style::new().bold(), |light| Style::new().bg(colour(light))),
            roles: Role::VARIANTS.iter().map(role).collect::<Result<_>>()?,
            colours: Some(colours),
        })
    }

    pub fn colourless() -> Self {
        let role = |role: &Role| match role {
            Role::Title | Role::Key | Role::Unstable => Style::new().bold(),
            Role::Dim | Role::Border => Style::new().dim(),
            _ => Style::new(),
        };
        let roles = Role::VARIANTS.iter().map(role).collect();
        Self { base: Style::new(), cursor: Style::new().bold(), colours: None, roles }
    }

    pub fn role(&self, role: Role) -> Style {
        match role {
            Role::Removed => self.roles[role as usize].crossed_out(),
            _ => self.roles[role as usize],
        }
    }
}

/// The scope whose look a role takes in a theme that does not name `rlyeh.<role>`.
fn usual_scope(role: Role) -> &'static str {
    match role {
        Role::Plain | Role::Code => "source",
        Role::Dim | Role::Border => "comment",
        Role::Title | Role::Julia => "entity.name.function",
        Role::Key | Role::Unstable => "keyword",
        Role::Value => "variable.parameter",
        Role::Constant | Role::Union => "constant.numeric",
        Role::Concrete => "support.type",
        Role::Remark => "string",
        Role::Good => "markup.inserted",
        Role::Changed => "markup.changed",
        Role::Removed => "markup.deleted",
    }
}

/// Without the background, which belongs to the line.
pub fn style(look: highlighting::Style) -> Style {
    let mut modifiers = Modifier::empty();
    modifiers.set(Modifier::BOLD, look.font_style.contains(FontStyle::BOLD));
    modifiers.set(Modifier::ITALIC, look.font_style.contains(FontStyle::ITALIC));
    modifiers.set(Modifier::UNDERLINED, look.font_style.contains(FontStyle::UNDERLINE));
    Style::new().fg(colour(look.foreground)).add_modifier(modifiers)
}

fn colour(colour: highlighting::Color) -> Color {
    Color::Rgb(colour.r, colour.g, colour.b)
}
