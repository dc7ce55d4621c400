//! The user's theme, defaults and keys, and the TOML file that keeps them.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use strum::VariantArray;
use toml_edit::{Document, DocumentMut, Item, TableLike, Value};

use super::files;
use crate::tui::draw::Theme;
use crate::tui::draw::colours::Depth;
use crate::tui::keys::{Action, Binding, Key, Keymap, TYPED_VIEW};
use crate::view::{Toggle, Toggles};

pub struct Settings {
    /// The one in use comes first.
    pub themes: Vec<Arc<Theme>>,
    pub wants_mouse: bool,
    /// The name of the view for the main pane.
    pub view: &'static str,
    /// Whether a call opens on its optimized code.
    pub is_optimized: bool,
    pub toggles: Toggles,
    pub keymap: Keymap,
    /// Where they are saved.
    pub file: Option<PathBuf>,
}

/// What is wrong, and at which bytes of the file.
struct Mistake(Option<Range<usize>>, String);

impl Settings {
    /// Those of a user who has no file.
    pub fn usual(keymap: Keymap, theme: Option<&str>, depth: Depth) -> Result<Self> {
        Ok(Self::with(keymap, Theme::load(theme.unwrap_or(Theme::USUAL), None, depth)?))
    }

    /// From `file`, or else the platform's usual place. `theme` overrules the file's.
    pub fn load(keymap: Keymap, file: Option<&Path>, theme: Option<&str>) -> Result<Self> {
        if let Some(file) = file {
            ensure!(file.exists(), "there is no file of settings {}", file.display());
        }
        let file = file.map(Path::to_owned).or_else(files::settings);
        let Some(file) = file else { return Self::usual(keymap, theme, Depth::of_terminal()) };
        let text = files::read(&file)?.unwrap_or_default();
        let mut settings = Self::parse(keymap, &file, &text)?;
        if let Some(name) = theme {
            let name = match Path::new(name).is_file() {
                true => std::path::absolute(name)?.display().to_string(),
                false => name.to_owned(),
            };
            let depth = settings.theme().depth;
            settings.themes = Theme::load(&name, file.parent(), depth)?.with_the_others();
        }
        Ok(settings)
    }

    pub fn set_toggle(&mut self, toggle: Toggle, is_on: bool) {
        self.toggles = self.toggles.with(toggle, is_on);
    }

    pub fn theme(&self) -> &Arc<Theme> {
        &self.themes[0]
    }

    /// Writes the theme and the defaults, and leaves the rest of the file as it is.
    pub fn save(&self, is_optimized: bool) -> Result<&Path> {
        let file = self.file.as_deref().context("there is no file of settings to save to")?;
        let _lock = files::lock(file)?;
        let text = files::read(file)?.unwrap_or_default();
        Self::parse(Keymap::new(self.keymap.groups.clone()), file, &text)?;
        let mut document: DocumentMut = text.parse()?;
        // With nothing to attach them to, a file's comments would end up below the new settings.
        let preamble = if document.is_empty() { text.trim_end() } else { "" };
        if !preamble.is_empty() {
            document.set_trailing("");
        }
        set(document.as_table_mut(), "theme", self.theme().name.as_str().into());
        let defaults = document.entry("defaults").or_insert_with(toml_edit::table);
        let defaults = defaults.as_table_like_mut().expect("the file has been checked");
        set(defaults, "view", self.view.into());
        set(defaults, "optimize", is_optimized.into());
        for &toggle in Toggle::VARIANTS {
            set(defaults, toggle.into(), self.toggles.has(toggle).into());
        }
        let gap = if preamble.is_empty() { "" } else { "\n" };
        files::replace(file, &format!("{preamble}{gap}{document}"))?;
        Ok(file)
    }

    fn with(keymap: Keymap, theme: Theme) -> Self {
        Self {
            themes: theme.with_the_others(),
            wants_mouse: true,
            view: TYPED_VIEW,
            is_optimized: false,
            toggles: Toggles::default(),
            keymap,
            file: None,
        }
    }

    fn parse(keymap: Keymap, file: &Path, text: &str) -> Result<Self> {
        let document = Document::parse(text).map_err(|it| Mistake(it.span(), it.message().into()));
        let read = document.and_then(|document| Self::read(keymap, file, document.as_table()));
        read.map_err(|Mistake(bytes, message)| {
            let before = &text.as_bytes()[..bytes.map_or(0, |bytes| bytes.start).min(text.len())];
            let line = before.iter().filter(|&&byte| byte == b'\n').count() + 1;
            anyhow!("{}, line {line}: {message}", file.display())
        })
    }

    fn read(keymap: Keymap, file: &Path, table: &dyn TableLike) -> Result<Self, Mistake> {
        let depth = match table.get("colours") {
            Some(item) => {
                let number = item.as_integer().map(|number| number.to_string());
                Depth::named(number.as_deref().or(item.as_str()).unwrap_or_default())
                    .ok_or_else(|| wrong(item, r#"colours is "auto", "none", 16, 256 or "true""#))?
            }
            None => Depth::of_terminal(),
        };
        let item = table.get("theme");
        let name =
            item.map(|it| it.as_str().ok_or_else(|| wrong(it, "a theme's name is in quotes")));
        let theme = Theme::load(name.unwrap_or(Ok(Theme::USUAL))?, file.parent(), depth)
            .map_err(|error| Mistake(item.and_then(Item::span), format!("{error:#}")))?;
        let mut settings = Self { file: Some(file.to_owned()), ..Self::with(keymap, theme) };
        for (name, item) in table.iter() {
            let section = || {
                item.as_table_like()
                    .ok_or_else(|| wrong(item, &format!("write [{name}] above its settings")))
            };
            match name {
                "theme" | "colours" => {}
                "mouse" => settings.wants_mouse = flag(name, item)?,
                "defaults" => settings.read_defaults(section()?)?,
                "keys" => settings.read_keys(section()?)?,
                _ => {
                    let known = ["theme", "colours", "mouse", "[defaults]", "[keys]"];
                    return Err(unknown(table, name, "setting", known));
                }
            }
        }
        Ok(settings)
    }

    fn read_defaults(&mut self, table: &dyn TableLike) -> Result<(), Mistake> {
        for (name, item) in table.iter() {
            match (name, name.parse()) {
                (_, Ok(toggle)) => self.set_toggle(toggle, flag(name, item)?),
                ("optimize", _) => self.is_optimized = flag(name, item)?,
                ("view", _) => {
                    let view = |binding: &Binding| match binding.action {
                        Action::View(view) => Some(view),
                        _ => None,
                    };
                    let views: Vec<_> = self.keymap.bindings().filter_map(view).collect();
                    self.view = (views.iter().find(|&&view| item.as_str() == Some(view)))
                        .ok_or_else(|| wrong(item, &format!("view is one of {views:?}")))?;
                }
                _ => {
                    let toggles = Toggle::VARIANTS.iter().map(<&str>::from);
                    let known = ["view", "optimize"].into_iter().chain(toggles);
                    return Err(unknown(table, name, "default", known));
                }
            }
        }
        Ok(())
    }

    fn read_keys(&mut self, table: &dyn TableLike) -> Result<(), Mistake> {
        let mut taken: Vec<(Key, &str)> = Vec::new();
        for (name, item) in table.iter() {
            let names = self.keymap.bindings().map(|binding| binding.name);
            let binding = *(self.keymap.bindings().find(|binding| binding.name == name))
                .ok_or_else(|| unknown(table, name, "action", names))?;
            let shape = r#"give a key in quotes, or a list such as ["y", "Ctrl-y"]"#;
            let values = match item.as_value().ok_or_else(|| wrong(item, shape))? {
                Value::Array(several) => several.iter().collect(),
                one => vec![one],
            };
            let mut keys = Vec::new();
            for value in values {
                let key = || {
                    let key = value.as_str().context(shape)?.parse().map_err(anyhow::Error::msg)?;
                    let is_layers = matches!(self.keymap.action(key), Some(Action::Layer(_)));
                    ensure!(!is_layers, "{key} switches a layer, and cannot be bound");
                    ensure!(key != Key::INTERRUPT, "{key} always quits, and cannot be bound");
                    match taken.iter().find(|other| other.0 == key) {
                        Some((_, other)) => Err(anyhow!("{key} is already the key of {other}")),
                        None => Ok(key),
                    }
                };
                let key = key().map_err(|error| Mistake(value.span(), error.to_string()))?;
                taken.push((key, name));
                keys.push(key);
            }
            self.keymap.bind(binding.action, &keys);
        }
        Ok(())
    }
}

/// Keeps the comments around a setting that is there.
fn set(table: &mut dyn TableLike, name: &str, mut value: Value) {
    match table.get_mut(name).and_then(Item::as_value_mut) {
        Some(old) => {
            value.decor_mut().clone_from(old.decor());
            *old = value;
        }
        None => drop(table.insert(name, value.into())),
    }
}

fn flag(name: &str, item: &Item) -> Result<bool, Mistake> {
    item.as_bool().ok_or_else(|| wrong(item, &format!("{name} is true or false, without quotes")))
}

fn wrong(item: &Item, message: &str) -> Mistake {
    let first_key = || item.as_table_like().and_then(|it| it.key(it.iter().next()?.0)?.span());
    Mistake(item.span().or_else(first_key), message.to_owned())
}

fn unknown<'a>(
    table: &dyn TableLike,
    name: &str,
    kind: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Mistake {
    let known: Vec<_> = known.into_iter().collect();
    let message = format!("there is no {kind} `{name}`; there are {}", known.join(", "));
    Mistake(table.key(name).and_then(toml_edit::Key::span), message)
}
