//! Gathers the calls of a capture, writes it, and warns of what it holds only in part.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::gatherer::{BUDGET, Gatherer, Reach};
use super::{Inquiry, Program, Query, ShowPage};
use crate::agreement::Audit;
use crate::lattice::{Layers, Switch};
use crate::tree::Stage;

/// Of the methods that match an abstract call, how many are captured.
const CAPTURED_METHODS: usize = 8;

/// Gathers a call's facts under Julia's layers and `layers`. As far as the budget goes, it adds
/// those for none, all and each single toggle.
pub struct Gather {
    pub call: String,
    pub layers: Layers,
    pub with_reference: bool,
}

/// What a call's budget did not cover.
#[derive(Default, Debug)]
pub struct Shortfall {
    partial: Vec<Layers>,
    /// Whether some of what lies beside the call's own frames is missing under the default layers.
    lacks_detours: bool,
}

impl Shortfall {
    /// In words for the user, if there is any.
    pub fn note(&self, call: &str) -> Option<String> {
        let partial: Vec<_> = self.partial.iter().map(|&layers| spelled(layers)).collect();
        let sets = (!partial.is_empty())
            .then(|| format!(" These other sets of layers are partial: {}.", partial.join("; ")));
        let detours = self.lacks_detours.then_some(
            " Some methods that only a dynamic call leads to are left out, and Julia's own \
             inference of some frames.",
        );
        (sets.is_some() || detours.is_some()).then(|| {
            format!(
                "{call} is too large to capture in full. It is whole under the default layers.{}{}",
                sets.unwrap_or_default(),
                detours.unwrap_or_default()
            )
        })
    }
}

/// As `--layers` takes it, by its changes to Julia's layers.
fn spelled(layers: Layers) -> String {
    let changed = Switch::all().filter(|&it| layers.has(it) != Layers::julia().has(it));
    let change = |it: Switch| format!("{}{}", if layers.has(it) { '+' } else { '-' }, it.name());
    let toggle = Switch::all().find(|&it| Layers::julia().toggled(it) == layers);
    match toggle {
        Some(toggle) => change(toggle),
        None if layers == Layers::NONE => "none".to_owned(),
        None if layers == Layers::all() => "all".to_owned(),
        None => changed.map(change).collect::<Vec<_>>().join(","),
    }
}

/// One for each set of layers that is open, and that the capture's budget did not cover.
pub(super) fn partial_warnings(Program { connection, trees, .. }: &Program) -> Vec<String> {
    let (call, opened) = trees.opened();
    let Some(whole) = connection.reader.whole_sets(call) else { return Vec::new() };
    let partial = opened.filter(|layers| !whole.contains(&layers.to_string()));
    let warning = |layers| {
        let layers = spelled(layers);
        format!(
            "the capture is partial under the layers {layers}, so some results may be unknown; \
             capture {call} again with --layers={layers} to have them all"
        )
    };
    let mut warnings: Vec<_> = partial.map(warning).collect();
    warnings.sort_unstable();
    warnings
}

impl Inquiry for Gather {
    type Answer = Shortfall;

    fn of_program(self, program: &mut Program) -> Result<Shortfall> {
        self.within(BUDGET, program)
    }
}

impl Gather {
    pub(super) fn within(self, budget: usize, program: &mut Program) -> Result<Shortfall> {
        let Gather { call, layers, with_reference } = self;
        ShowPage(Query::root(&call, layers, Stage::Typed)).of_program(program)?;
        let matches = program.trees.matches(&call)?;
        let roots = &matches.found[..matches.found.len().min(CAPTURED_METHODS)];
        let toggles = Switch::all().map(|layer| Layers::julia().toggled(layer));
        let others: Vec<_> = [Layers::NONE, Layers::all()].into_iter().chain(toggles).collect();
        let mut gatherer = Gatherer::new(program, with_reference);
        gatherer.budget = budget;
        let reached = gatherer.call(roots, &[Layers::julia(), layers], &others);
        program.trees.checked(|trees| trees.ensure_wanted())?;
        // An rlyeh that is not tested on this Julia will audit the capture, and needs the facts.
        // For the sake of some other rlyeh, no budget is overrun.
        let has_room = reached.iter().all(|&(_, reach)| reach == Reach::Libraries);
        let is_audited = with_reference && (has_room || !program.trees.world.release.is_tested());
        for root in roots.chunks(1).filter(|_| is_audited) {
            Audit::run(&mut program.trees, &program.oracle, root)?;
        }
        // What was partial in a capture stays so in one that is made from it.
        let reader = &program.connection.reader;
        let earlier = reader.whole_sets(&call);
        let was_whole = |set: Layers| earlier.iter().all(|it| it.contains(&set.to_string()));
        let (whole, partial): (Vec<_>, Vec<_>) =
            reached.iter().partition(|&&(set, reach)| reach >= Reach::Call && was_whole(set));
        if !partial.is_empty() {
            reader.set_whole_sets(&call, whole.iter().map(|(set, _)| set.to_string()));
        }
        let partial = partial.into_iter().map(|(set, _)| set).collect();
        Ok(Shortfall { partial, lacks_detours: reached[0].1 < Reach::Libraries })
    }
}

/// Writes all that has been gathered.
pub struct WriteCapture {
    pub calls: Vec<String>,
    pub path: PathBuf,
    /// Whether the user's source lines are kept.
    pub with_source: bool,
}

impl Inquiry for WriteCapture {
    type Answer = ();

    fn of_program(self, Program { connection, trees, .. }: &mut Program) -> Result<()> {
        trees.world.types.request_shown_values();
        if !self.with_source {
            connection.reader.forget_source();
        }
        connection.reader.save(&self.calls, &self.path)
    }
}

/// Gathers and writes a capture of a query's call, which opens at the end of its path.
#[derive(Debug)]
pub struct SaveCapture {
    pub query: Query,
    pub path: PathBuf,
    pub overwrite: bool,
}

#[derive(Debug)]
pub enum Saved {
    /// With a note if the capture is partial.
    Written(PathBuf, Option<String>),
    /// Nothing was saved, since the file is there already.
    Exists(PathBuf),
}

impl Inquiry for SaveCapture {
    type Answer = Saved;
    const WHAT: &str = "a capture";

    fn of_program(self, program: &mut Program) -> Result<Saved> {
        let SaveCapture { query, path, overwrite } = self;
        query.frame(&mut program.trees)?;
        let path = match path.extension().is_some_and(|it| it.eq_ignore_ascii_case("jlir")) {
            true => path,
            false => path.with_added_extension("jlir"),
        };
        if !overwrite && path.symlink_metadata().is_ok() {
            return Ok(Saved::Exists(path));
        }
        let (call, layers) = (query.call.clone(), query.layers);
        let gather = Gather { call: call.clone(), layers, with_reference: true };
        let note = gather.of_program(program)?.note(&call);
        for (depth, at) in query.walk(&mut program.trees)?.frames.into_iter().enumerate() {
            program.oracle.gather(&at.frame().instance);
            if at.id == at.tree.root && (depth > 0 || query.method >= CAPTURED_METHODS) {
                let root = [at.frame().instance.clone()];
                Gatherer::new(program, true).call(&root, &[layers], &[]);
            }
        }
        let route = ShowPage(query).of_program(program)?.route;
        let reader = &program.connection.reader;
        reader.set_saved_route(&serde_json::to_string(&route)?);
        program.trees.world.types.request_shown_values();
        program.trees.ensure_wanted()?;

        if overwrite {
            reader.save(&[call], &path)?;
        } else {
            // Gathering takes a while, in which the file may have appeared.
            let failed = || format!("cannot write {}", path.display());
            let folder = std::path::absolute(&path)?.with_file_name("");
            let draft =
                tempfile::NamedTempFile::new_in(folder).with_context(failed)?.into_temp_path();
            reader.save(&[call], &draft)?;
            draft.persist_noclobber(&path).with_context(failed)?;
        }
        Ok(Saved::Written(path, note))
    }
}
