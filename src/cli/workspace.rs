//! Paths from the top of the checkout, which is where GitHub starts them.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};

use crate::explore::Input;
use crate::triage::Silencing;

pub struct Workspace {
    /// `$GITHUB_WORKSPACE`, the repository and the working directory. The first to hold a file wins.
    tops: Vec<PathBuf>,
    /// What Julia has said of the names that findings give to files.
    paths: BTreeMap<String, PathBuf>,
    /// Where the files of a capture may be.
    folders: Vec<PathBuf>,
}

impl Workspace {
    pub fn new(input: &Input) -> Self {
        let here = env::current_dir().unwrap_or_default();
        let repository = here.ancestors().find(|it| is_repository(it)).map(Path::to_owned);
        let tops = [env::var_os("GITHUB_WORKSPACE").map(PathBuf::from), repository, Some(here)];
        let folders = match input {
            Input::Capture(path) => vec![path.with_file_name(""), PathBuf::new()],
            Input::Paste(_) => vec![PathBuf::new()],
            _ => Vec::new(),
        };
        let tops = tops.into_iter().filter_map(|top| top?.canonicalize().ok()).collect();
        Self { tops, paths: BTreeMap::new(), folders }
    }

    pub fn learn(&mut self, read: &Silencing) {
        let paths =
            read.files.iter().filter_map(|(name, it)| Some((name.clone(), it.path.clone()?)));
        self.paths.extend(paths);
    }

    /// A file outside the checkout keeps its name, such as `Shop/src/Shop.jl`.
    pub fn path(&self, file: &str) -> String {
        let guess = || {
            let names = [file].into_iter().chain(file.split_once('/').map(|parts| parts.1));
            let mut paths = names.flat_map(|name| self.folders.iter().map(move |it| it.join(name)));
            paths.find(|path| path.is_file())
        };
        let within = || {
            let path = self.paths.get(file).cloned().or_else(guess)?.canonicalize().ok()?;
            Some(
                self.tops.iter().find_map(|top| path.strip_prefix(top).ok())?.display().to_string(),
            )
        };
        within().unwrap_or_else(|| file.to_owned())
    }
}

pub fn is_repository(folder: &Path) -> bool {
    folder.join(".git").exists()
}
