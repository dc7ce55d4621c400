//! Every loop of the user's own that a call runs, with its findings, as owned data.

use std::ops::{Range, RangeInclusive};

use rustc_hash::FxHashSet;

use super::advice::is_editable;
use super::allocs::FrameKey;
use super::contexts::{CallTree, Context};
use super::finding::{Finding, Groups, Scope};
use super::iteration::{self, Birth, Nest, TupleRead};
use super::kinds::{self, float_reduction, strided_access};
use super::runs;
use super::source::SourceLoc;
use super::tracer::Tracer;
use super::walk::walk_contexts;
use crate::infer::FrameId;
use crate::listing::Position;
use crate::tree::Tree;
use crate::world::names;

#[derive(Debug)]
pub struct LoopSite {
    pub place: SourceLoc,
    /// Of its first statement.
    pub position: Position,
    pub frame: FrameId,
    pub instance: FrameKey,
    /// The call of its frame, such as `dot(::Vector{Float64})`, or `a closure`.
    pub call: String,
    pub statements: Range<usize>,
    pub lines: RangeInclusive<u32>,
    pub variable: Option<String>,
    /// How many loops of its frame lie around it.
    pub depth: usize,
    pub is_innermost: bool,
    pub findings: Vec<Finding>,
    /// The advice to loop over `eachindex`, should bounds checks remain.
    pub eachindex: Option<String>,
    pub tuple_reads: Vec<TupleRead>,
}

/// The loops at and below a frame. Those of one frame stand together, each before those inside it.
pub fn loop_sites(tree: &Tree, frame: FrameId) -> Vec<LoopSite> {
    let (calls, mut contexts) = (CallTree::new(tree), Vec::new());
    let (tracer, mut seen) = (Tracer::new(kinds::ALL), FxHashSet::default());
    let enter = |context| {
        if Context::is_own(context) && !context.is_wide() && seen.insert(context.frame_id()) {
            contexts.push((context, Nest::of(context)));
        }
    };
    walk_contexts(&tracer, calls.detached(frame), Scope::default(), enter, |_| ());
    let advised = contexts.iter().filter(|it| is_editable(it.0.at(0)));
    let transposed: Vec<_> = advised.flat_map(|it| strided_access::transposed(&it.1)).collect();
    contexts.iter().flat_map(|(context, nest)| of_frame(*context, nest, &transposed)).collect()
}

/// The loops of the whole call, whose findings are moved to the others.
pub fn add_all(tree: &Tree, findings: &mut Groups) -> Vec<LoopSite> {
    let mut sites = loop_sites(tree, tree.root);
    for Finding { cause, occurrences } in sites.iter_mut().flat_map(|it| it.findings.drain(..)) {
        let group = findings.number(&cause);
        occurrences.into_iter().for_each(|occurrence| findings.add(group, occurrence));
    }
    sites
}

fn of_frame(context: Context, nest: &Nest, transposed: &[Birth]) -> Vec<LoopSite> {
    let is_on_error_path = runs::error_paths(context);
    let (types, instance) = (context.types(), &context.frame().instance);
    let call = match types.text(context.frame().method.name).contains('#') {
        _ if nest.loops.iter().any(|it| it.is_threaded()) => "the tasks of @threads".to_owned(),
        true => context.name(),
        false => names::call(types, instance.signature),
    };
    let site = |index: usize| {
        let (one, mut findings) = (&nest.loops[index], Groups::default());
        let is_advised = is_editable(one.start());
        let find =
            || [strided_access::find(nest, index, transposed), float_reduction::find(nest, index)];
        for (cause, occurrence) in is_advised.then(find).into_iter().flatten().flatten() {
            let group = findings.number(&cause);
            findings.add(group, occurrence);
        }
        let is_advised = is_advised && one.is_innermost;
        LoopSite {
            place: one.place(),
            position: one.start().position(),
            frame: context.frame_id(),
            instance: (instance.method, instance.signature),
            call: call.clone(),
            statements: one.whole.clone(),
            lines: one.lines(),
            variable: nest.name(index).map(str::to_owned),
            depth: nest.around(index).count(),
            is_innermost: one.is_innermost,
            findings: findings.finish(),
            eachindex: iteration::eachindex(nest, index).filter(|_| is_advised),
            tuple_reads: if is_advised { iteration::tuple_reads(nest, index) } else { Vec::new() },
        }
    };
    (0..nest.loops.len())
        .filter(|&it| !is_on_error_path(nest.loops[it].turn.start))
        .map(site)
        .collect()
}
