//! The user's files, as far as a check needs them: where they are, and their comments to rlyeh.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::program::Connection;
use super::{Findings, Located};
use crate::read;
use crate::triage::{Outline, SourceFile};

impl Findings {
    /// Takes out what the user's comments silence. It must see each finding before any is dropped
    /// as a repeat of another, since the other may be silenced.
    pub(super) fn silence(&mut self, connection: &Connection) {
        let Self { findings, notes, coverage, silencing, .. } = self;
        let places = findings.iter().chain(&*notes).flat_map(|Located { finding, .. }| {
            finding.occurrences.iter().map(|it| &it.place).chain([&finding.cause.place])
        });
        let names: BTreeSet<_> = places.map(|it| &it.file).chain(coverage.lines.keys()).collect();
        let file = |name: &String| Some((name.clone(), connection.source_file(name)?));
        silencing.files.extend(names.into_iter().filter_map(file));
        findings.retain_mut(|located| silencing.sift(&mut located.finding));
        notes.retain_mut(|located| silencing.sift(&mut located.finding));
    }
}

impl Connection {
    /// The file that findings call by this name. One that is read live goes into any later capture.
    pub(super) fn source_file(&self, name: &str) -> Option<Arc<SourceFile>> {
        self.source_files.get(name.to_owned(), || {
            let Some(julia) = self.live() else {
                let outline = serde_json::from_str(&self.reader.outline(name)?).ok()?;
                return Some(Arc::new(SourceFile { path: None, outline }));
            };
            let path = julia.located(name);
            let text = match &path {
                Some(path) => read::load(path).ok()?,
                None => self.repl()?.typed_at(name)?,
            };
            let outline = Outline::of(&text);
            self.reader.set_outline(name, &serde_json::to_string(&outline).ok()?);
            Some(Arc::new(SourceFile { path, outline }))
        })
    }
}
