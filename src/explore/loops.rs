//! The loops under a frame, each with what Julia's code generator made of it.

use anyhow::{Result, bail};

use super::program::Connection;
use super::{Inquiry, Program, Query, Unavailable};
use crate::diagnostics::{self, LoopSite};
use crate::paste::{Paste, needs_julia};
use crate::source::{Emitted, SourceLoop, emitted_loops};
use crate::tree::{Tree, TreeCache};

/// The loops of the query's frame, then those of the user's methods below it.
#[derive(Debug)]
pub struct ListLoops(pub Query);

#[derive(Debug)]
pub struct Loop {
    pub site: LoopSite,
    /// As read from Julia's LLVM IR, or else why that is not known.
    pub julia: Result<Emitted, String>,
    /// What would remove the bounds checks that remain.
    pub advice: Vec<String>,
}

impl Inquiry for ListLoops {
    type Answer = Vec<Loop>;

    fn of_program(self, Program { connection, trees, .. }: &mut Program) -> Result<Vec<Loop>> {
        let at = self.0.frame(trees)?;
        let sites = diagnostics::loop_sites(&at.tree, at.id);
        as_compiled(connection, trees, &at.tree, sites)
    }

    fn of_paste(self, _: &Paste) -> Result<Vec<Loop>> {
        bail!(Unavailable(needs_julia("looking at loops").to_string()))
    }
}

pub(super) fn as_compiled(
    connection: &Connection,
    trees: &TreeCache,
    tree: &Tree,
    sites: Vec<LoopSite>,
) -> Result<Vec<Loop>> {
    let mut verdicts = Vec::new();
    for of_frame in sites.chunk_by(|one, other| one.frame == other.frame) {
        trees.ensure_wanted()?;
        match ask_julia(connection, tree, of_frame) {
            Ok(all) => verdicts.extend(all.into_iter().map(Ok)),
            Err(why) => verdicts.extend(of_frame.iter().map(|_| Err(why.clone()))),
        }
    }
    let mut loops = Vec::<Loop>::new();
    for (site, julia) in sites.into_iter().zip(verdicts) {
        // Frames that differ only in their constants are compiled as one.
        let is_same = |it: &&mut Loop| {
            it.site.instance == site.instance && it.site.statements == site.statements
        };
        match loops.iter_mut().find(is_same) {
            Some(known) if known.site.findings.is_empty() => known.site.findings = site.findings,
            Some(_) => {}
            None => {
                let advice =
                    julia.as_ref().map_or(Ok(Vec::new()), |it| advice(trees, tree, &site, it))?;
                loops.push(Loop { site, julia, advice });
            }
        }
    }
    Ok(loops)
}

fn ask_julia(
    connection: &Connection,
    tree: &Tree,
    sites: &[LoopSite],
) -> Result<Vec<Emitted>, String> {
    let frame = tree.frame(sites[0].frame);
    let julia = connection.live().ok_or("that needs a live Julia, so give rlyeh the program")?;
    if !tree.analysis.world.types.is_dispatch_tuple(frame.instance.signature) {
        return Err("Julia compiles it for types that are known only at run time".to_owned());
    }
    let listing = julia.machine_code("llvm", &frame.instance).ok_or("Julia gave no LLVM IR")??;
    let loops = sites
        .iter()
        .map(|it| SourceLoop { lines: it.lines.clone(), is_innermost: it.is_innermost });
    emitted_loops(&listing, &frame.method.file, &loops.collect::<Vec<_>>())
        .ok_or_else(|| "Julia's LLVM IR names no line of this method".to_owned())
}

/// `eachindex` comes first, since it cannot make a program unsafe.
fn advice(trees: &TreeCache, tree: &Tree, site: &LoopSite, julia: &Emitted) -> Result<Vec<String>> {
    let mut advice = Vec::from_iter(site.eachindex.clone().filter(|_| !julia.checks.is_empty()));
    let reads: Vec<_> =
        site.tuple_reads.iter().filter(|it| julia.checks.contains(&it.line)).collect();
    if !reads.is_empty() {
        let layers = "+range".parse().map_err(anyhow::Error::msg)?;
        let ranged = trees.infer(&tree.frame(site.frame).instance, layers)?;
        advice.extend(
            reads.iter().filter_map(|it| it.inbounds(&ranged.analysis, ranged.frame(ranged.root))),
        );
        advice.dedup();
    }
    Ok(advice)
}
