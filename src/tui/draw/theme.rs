//! The look of each role, read from a TextMate theme.

use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use ratatui::style::{Modifier, Style};
use strum::VariantArray;
use syntect::highlighting::{self, FontStyle, Highlighter, ThemeSet};
use syntect::parsing::Scope;

use super::colours::Depth;
use crate::view::Role;

const BUILT_IN: [(&str, &str); 3] = [
    (Theme::USUAL, include_str!("../../../themes/dark.tmTheme")),
    ("light", include_str!("../../../themes/light.tmTheme")),
    ("colour-blind", include_str!("../../../themes/colour-blind.tmTheme")),
];

pub struct Theme {
    pub name: String,
    pub depth: Depth,
    pub base: Style,
    pub cursor: Style,
    pub colours: highlighting::Theme,
    roles: Vec<Style>,
}

impl Theme {
    pub const USUAL: &str = "dark";

    /// A built-in theme, one in the `themes` of the settings' folder, or a path from that folder.
    pub fn load(name: &str, folder: Option<&Path>, depth: Depth) -> Result<Self> {
        let spelling = name.replace("color", "colour");
        let colours = match BUILT_IN.iter().find(|theme| theme.0 == spelling) {
            Some((_, text)) => ThemeSet::load_from_reader(&mut Cursor::new(text))?,
            None => {
                let own = folder.map(|it| it.join("themes").join(format!("{name}.tmTheme")));
                let path = own.filter(|own| own.exists());
                let path = path.unwrap_or_else(|| folder.unwrap_or(Path::new("")).join(name));
                ThemeSet::get_theme(path).ok().with_context(|| {
                    format!(
                        "the theme {name} is not dark, light, colour-blind, or a .tmTheme file \
                         that can be read"
                    )
                })?
            }
        };
        let (name, plain) = (name.to_owned(), Style::new());
        let mut theme =
            Self { name, depth, base: plain, cursor: plain.bold(), colours, roles: Vec::new() };
        let highlighter = Highlighter::new(&theme.colours);
        // Sixteen colours have no shades for a background, so the terminal's own stays.
        let has_shades = matches!(depth, Depth::Palette | Depth::True);
        if has_shades {
            let usual = highlighter.get_default();
            theme.base = Style { bg: depth.colour(usual.background), ..theme.style(usual) };
            if let Some(light) = theme.colours.settings.line_highlight.filter(|it| it.a == u8::MAX)
            {
                theme.cursor = Style { bg: depth.colour(light), ..plain };
            }
        }
        for &role in Role::VARIANTS {
            let own = format!("rlyeh.{}", <&str>::from(role));
            let scopes = [Scope::new(usual_scope(role))?, Scope::new(&own)?];
            let style = theme.style(highlighter.style_for_stack(&scopes));
            theme.roles.push(match role {
                Role::Removed => style.crossed_out(),
                Role::Selected => style.reversed(),
                Role::Dim | Role::Border if !has_shades => plain.dim(),
                Role::Title | Role::Key | Role::Unstable if !has_shades => style.bold(),
                _ => style,
            });
        }
        Ok(theme)
    }

    /// Followed by the other built-in themes.
    pub fn with_the_others(self) -> Vec<Arc<Theme>> {
        let others = BUILT_IN.iter().filter(|other| other.0 != self.name);
        let others: Vec<_> = others.flat_map(|it| Self::load(it.0, None, self.depth)).collect();
        [self].into_iter().chain(others).map(Arc::new).collect()
    }

    pub fn role(&self, role: Role) -> Style {
        self.roles[role as usize]
    }

    /// Without the background, which belongs to the line.
    pub fn style(&self, look: highlighting::Style) -> Style {
        let mut modifiers = Modifier::empty();
        modifiers.set(Modifier::BOLD, look.font_style.contains(FontStyle::BOLD));
        modifiers.set(Modifier::ITALIC, look.font_style.contains(FontStyle::ITALIC));
        modifiers.set(Modifier::UNDERLINED, look.font_style.contains(FontStyle::UNDERLINE));
        Style { fg: self.depth.colour(look.foreground), ..Style::new().add_modifier(modifiers) }
    }
}

/// The scope whose look a role takes in a theme that does not name `rlyeh.<role>`.
fn usual_scope(role: Role) -> &'static str {
    match role {
        Role::Plain | Role::Code | Role::Llvm | Role::Assembly | Role::Selected => "source",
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
