//! Findings as the workflow commands that annotate a change on GitHub.

use std::path::{Component, Path, PathBuf};

use crate::diagnostics::Finding;
use crate::explore::Input;
use crate::ir::escaped;
use crate::view;

/// `level` is `error` or `notice`.
pub fn annotation(level: &str, call: &str, finding: &Finding, folders: &[PathBuf]) -> String {
    let Finding { cause, occurrences } = finding;
    let place = &occurrences[0].place;
    let rows = view::finding(finding);
    let details = rows[1..].iter().map(ToString::to_string);
    let lines: Vec<_> =
        [format!("{}, under {call}", occurrences[0].message)].into_iter().chain(details).collect();
    format!(
        "::{level} file={},line={},title={}::{}\n",
        property(&checkout_path(&place.file, folders)),
        place.line,
        property(&format!("{} {}", cause.kind, cause.name)),
        data(lines.iter().map(String::as_str)),
    )
}

pub fn failure(message: &str) -> String {
    format!("::error::{}\n", data(message.lines()))
}

/// The message of a workflow command, which must stay on one line.
fn data<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    let lines: Vec<_> = lines.map(|line| escaped(line).replace('%', "%25")).collect();
    lines.join("%0A")
}

fn property(text: &str) -> String {
    data([text].into_iter()).replace(':', "%3A").replace(',', "%2C")
}

/// Where the files that Julia names may be.
pub fn source_folders(input: &Input) -> Vec<PathBuf> {
    let (file, project) = match input {
        Input::Live(options) => (options.program.as_deref(), options.project.as_deref()),
        Input::Capture(path) => (Some(path.as_path()), None),
        _ => (None, None),
    };
    let folders = file.and_then(Path::parent).into_iter().chain(project).chain([Path::new("")]);
    folders.map(Path::to_path_buf).collect()
}

/// GitHub wants a path from the working directory. Ours start from the program's folder, or with
/// the name of a package.
fn checkout_path(file: &str, folders: &[PathBuf]) -> String {
    let in_package = file.split_once('/').map(|parts| parts.1).filter(|it| it.starts_with("src/"));
    let names = [file].into_iter().chain(in_package);
    let mut paths = names.flat_map(|name| folders.iter().map(move |folder| folder.join(name)));
    let Some(path) = paths.find(|path| path.is_file()) else { return file.to_owned() };
    let here = std::env::current_dir().unwrap_or_default();
    let parts = path.strip_prefix(here).unwrap_or(&path).components();
    parts.filter(|part| *part != Component::CurDir).collect::<PathBuf>().display().to_string()
}
