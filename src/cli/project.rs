//! The project file, `rlyeh.toml`. Its keys are the long options of `check`, and are turned into
//! arguments, so that both are read by the same code and a new option needs nothing here.

use std::env;
use std::ffi::OsString;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, Args, Command, Parser, ValueHint};
use toml_edit::{Document, Item, Key, Value};

use super::check::Check;
use super::workspace::is_repository;
use crate::editing::files;

const NAME: &str = "rlyeh.toml";
const VERSION: i64 = 1;
/// These belong to one run or one machine.
const NOT_KEYS: [&str; 6] =
    ["format", "julia", "write-baseline", "project-file", "no-project-file", "help"];
/// These say what to check. Once the command line says so, the file's are all left out.
const TARGETS: [&str; 3] = ["call", "package", "workload"];

/// A key of the file, as arguments.
struct Setting {
    key: String,
    words: Vec<OsString>,
}

/// Parses arguments, of which the first is the program's name. A command that has `Project` also
/// gets the options of the project file that it takes and that the arguments leave open. The search
/// for that file starts in `folder`, or else at what the arguments name. A mistake in the arguments
/// is a `clap::Error`.
pub fn parse<T: Parser>(mut words: Vec<OsString>, folder: Option<&Path>) -> Result<T> {
    let (mut check, mut top) = (Check::augment_args(Command::new("check")), T::command());
    check.build();
    let declined = take_declined(&mut words, &check);
    let matches = top.try_get_matches_from_mut(&words)?;
    let (command, given, at) = match matches.subcommand() {
        Some((name, given)) => (top.find_subcommand(name).unwrap_or(&top), given, 2),
        None => (&top, &matches, 1),
    };
    let is_given =
        |it: &&Arg| given.value_source(it.get_id().as_str()) == Some(ValueSource::CommandLine);
    let named: Vec<_> = command.get_arguments().filter(is_given).collect();
    let has = |long: &str| named.iter().any(|it| it.get_long() == Some(long));
    let path = |id: &str| given.try_get_one::<PathBuf>(id).ok().flatten().map(PathBuf::as_path);
    let start = folder.or(path("input")).or(path("project")).unwrap_or(Path::new("."));
    let file = match option(command, "project-file").is_some() && !has("no-project-file") {
        true => path("project_file").map(Path::to_owned).or_else(|| nearest(start)),
        false => None,
    };
    let Some(file) = file else { return Ok(T::from_arg_matches(&matches)?) };

    let is_checking = option(command, "baseline").is_some();
    let has_target = TARGETS.into_iter().any(has);
    let is_open = |Setting { key, .. }: &Setting| {
        let excludes =
            |one: &Arg, other: &Arg| command.get_arg_conflicts_with(one).contains(&other);
        let clashes =
            |it: &Arg| named.iter().any(|&other| excludes(it, other) || excludes(other, it));
        let is_decided =
            has(key) || declined.contains(key) || has_target && TARGETS.contains(&key.as_str());
        (is_checking || key == "own")
            && !is_decided
            && option(command, key).is_some_and(|it| !clashes(it))
    };
    let settings = read(&file, &check)?.into_iter().filter(is_open).flat_map(|it| it.words);
    let source = (!has("project-file")).then(|| argument("project-file", &file));
    words.splice(at..at, settings.chain(source));
    Ok(T::try_parse_from(words)?)
}

/// Takes out each `--switch=false`, which overrules the file, and gives their names.
fn take_declined(words: &mut Vec<OsString>, check: &Command) -> Vec<String> {
    let declined = |word: &OsString| {
        let name = word.to_str()?.strip_prefix("--")?.strip_suffix("=false")?;
        option(check, name).filter(|it| is_switch(it)).map(|_| name.to_owned())
    };
    let names = words.iter().filter_map(declined).collect();
    words.retain(|word| declined(word).is_none());
    names
}

fn option<'a>(command: &'a Command, long: &str) -> Option<&'a Arg> {
    command.get_arguments().find(|it| it.get_long() == Some(long))
}

fn is_switch(option: &Arg) -> bool {
    matches!(option.get_action(), ArgAction::SetTrue)
}

fn argument(long: &str, value: impl Into<OsString>) -> OsString {
    OsString::from_iter([format!("--{long}=").into(), value.into()])
}

/// The search goes up, and ends at the top of a repository.
fn nearest(start: &Path) -> Option<PathBuf> {
    let start = start.canonicalize().or_else(|_| path::absolute(start)).ok()?;
    let folder = start.ancestors().find(|it| it.join(NAME).is_file() || is_repository(it))?;
    let file = Some(folder.join(NAME)).filter(|file| file.is_file())?;
    let here = env::current_dir().unwrap_or_default();
    Some(file.strip_prefix(here).unwrap_or(&file).to_owned())
}

fn read(file: &Path, check: &Command) -> Result<Vec<Setting>> {
    let name = file.display();
    let text = files::read(file)?.with_context(|| format!("there is no project file {name}"))?;
    let place = |bytes: Option<std::ops::Range<usize>>| {
        let before = text.bytes().take(bytes.map_or(0, |it| it.start));
        format!("{name}, line {}", before.filter(|&byte| byte == b'\n').count() + 1)
    };
    let document =
        Document::parse(&text).map_err(|it| anyhow!("{}: {}", place(it.span()), it.message()))?;
    let setting = |(key, item): (&str, &Item)| {
        let words = arguments(key, item, &file.with_file_name(""), check)
            .with_context(|| place(document.key(key).and_then(Key::span)))?;
        Ok(Setting { key: key.replace('_', "-"), words })
    };
    document.iter().map(setting).collect()
}

/// Paths in the file start from its `folder`.
fn arguments(key: &str, item: &Item, folder: &Path, check: &Command) -> Result<Vec<OsString>> {
    let Some(value) = item.as_value() else {
        bail!("write the options with no [{key}] above them")
    };
    if key == "version" {
        ensure!(value.as_integer() == Some(VERSION), "this rlyeh reads only version = {VERSION}");
        return Ok(Vec::new());
    }
    let keys = || {
        let shown = check.get_arguments().filter(|it| !it.is_hide_set());
        shown.filter_map(Arg::get_long).filter(|it| !NOT_KEYS.contains(it))
    };
    let long = key.replace('_', "-");
    ensure!(!NOT_KEYS.contains(&&*long), "--{long} can be given only on the command line");
    let Some(option) = option(check, &long).filter(|_| keys().any(|it| it == long)) else {
        bail!("there is no option `{key}`; there are {}", keys().collect::<Vec<_>>().join(", "));
    };
    if is_switch(option) {
        let is_on =
            value.as_bool().with_context(|| format!("{key} is true or false, without quotes"))?;
        return Ok(is_on.then(|| format!("--{long}").into()).into_iter().collect());
    }
    let values: Vec<_> = match (value, option.get_action()) {
        (Value::Array(values), ArgAction::Append) => values.iter().collect(),
        _ => vec![value],
    };
    let word = |value: &Value| {
        let number = value.as_integer().map(|it| it.to_string());
        let text = value.as_str().or(number.as_deref());
        let text = text.with_context(|| format!("{key} takes a value in quotes"))?;
        // `@name` is Julia's name for a shared environment.
        let is_path = option.get_value_hint() == ValueHint::AnyPath && !text.starts_with('@');
        let word = argument(&long, if is_path { folder.join(text) } else { text.into() });
        match check.clone().try_get_matches_from(["check".into(), word.clone()]) {
            Err(error)
                if matches!(error.kind(), ErrorKind::ValueValidation | ErrorKind::InvalidValue) =>
            {
                let error = error.to_string();
                bail!("{}", error.lines().next().unwrap_or_default().trim_start_matches("error: "))
            }
            _ => Ok(word),
        }
    };
    values.into_iter().map(word).collect()
}
