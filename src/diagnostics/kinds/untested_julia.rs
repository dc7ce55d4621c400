//! The tests have never run on this Julia, and its own inference does not confirm ours.
//!
//! Comparing the two takes a running Julia, so `agreement` does that and has it worded here.

use rustc_hash::FxHashSet;

use super::unchecked;
use crate::diagnostics::finding::{Cause, Finding, Occurrence};
use crate::diagnostics::source::SourceLoc;
use crate::infer::Frame;
use crate::listing::{Descent, Position, Quoter, Reads};
use crate::types::Types;
use crate::world::{Match, Release, World, names};

/// Where our answer about a frame differs from Julia's.
pub enum Disagreement<'a> {
    Result {
        ours: &'a str,
        julias: &'a str,
    },
    Value {
        at: usize,
        ours: &'a str,
        julias: &'a str,
    },
    /// Only Julia reaches the statement.
    Reach {
        at: usize,
    },
}

/// Stands at the first line of the method that `calls` lead to, and has its call for a message.
pub fn occurrence(world: &World, instance: &Match, calls: &[Descent]) -> Occurrence {
    let method = world.method(instance.method);
    let (file, line) = method.map(|it| (it.file.clone(), it.line)).unwrap_or_default();
    let (message, place) =
        (names::call(&world.types, instance.signature), SourceLoc { file, line, source: None });
    let call = |descent: &Descent| match *descent {
        Descent::Call(_, _, signature) => Some(names::call(&world.types, signature).into()),
        Descent::Compiled => None,
    };
    Occurrence {
        path: calls.iter().filter_map(call).collect(),
        ..Occurrence::new(
            unchecked::SYMPTOM,
            message,
            place,
            Position { calls: calls.to_vec(), at: 0 },
        )
    }
}

/// Narrows a method's occurrence to where its frame differs.
pub fn doubt(mut it: Occurrence, types: &Types, frame: &Frame, how: Disagreement) -> Occurrence {
    let quoter = Quoter::new(types, frame, Reads::Named);
    let (call, code) = (&it.message, |at| quoter.statement(at));
    it.message = match how {
        Disagreement::Result { ours, julias } => {
            format!("rlyeh infers {ours} for {call}, and Julia {julias}")
        }
        Disagreement::Value { at, ours, julias } => {
            format!("rlyeh infers {ours} for {} in {call}, and Julia {julias}", code(at))
        }
        Disagreement::Reach { at } => {
            format!("rlyeh never reaches {} in {call}, and Julia does", code(at))
        }
    };
    if let Disagreement::Value { at, .. } | Disagreement::Reach { at } = how {
        let line = frame.code.body.statements[at].line;
        it.place.line = if line > 0 { line } else { it.place.line };
        it.position.at = at;
    }
    it
}

/// One finding for the frames that differ, and one for those that could not be compared, each
/// with the reason. `root` is the call that the comparison started from.
pub fn findings(
    release: Release,
    root: &str,
    doubts: Vec<Occurrence>,
    gaps: Vec<(Occurrence, &str)>,
) -> Vec<Finding> {
    let untested = format!("rlyeh has never been run on Julia {release}");
    let tested = Release::tested_series();
    let gap = |(occurrence, reason): (Occurrence, &str)| Occurrence {
        message: format!("{} was not compared with Julia: {reason}", occurrence.message),
        ..occurrence
    };
    let differing = (
        doubts,
        format!("{untested}, and its answer here is not Julia's, so findings may be missing"),
        format!("Report this with the output of `rlyeh doctor`. The tests run on {tested}."),
    );
    let uncompared = (
        gaps.into_iter().map(gap).collect(),
        format!("{untested}, so its answers count only where Julia's own inference has them"),
        format!("Let Julia be asked, allow it more time, or use a tested Julia ({tested})."),
    );
    let finding = |(mut occurrences, message, advice): (Vec<Occurrence>, String, String)| {
        let mut lines = FxHashSet::default();
        occurrences.retain(|occurrence| lines.insert(occurrence.place.clone()));
        for occurrence in &mut occurrences {
            occurrence.message.insert_str(0, "unchecked: ");
            occurrence.path.insert(0, root.into());
        }
        let first = occurrences.first()?;
        let cause = Cause::new("untested-julia", &release.to_string(), first.place.clone())
            .saying(message, advice)
            .identified_by(format!("{root} {}", first.message));
        Some(Finding { cause, occurrences })
    };
    [differing, uncompared].into_iter().filter_map(finding).collect()
}
