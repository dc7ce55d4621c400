//! The way down from a frame along which most of the time is spent.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::record::Activation;
use super::{Profile, Stop, Way};

/// What is left of a stack, with its share of the samples.
type Rest<'a> = (&'a [Activation<'a>], f64);

/// From the frame at these lines of a file, each stop with the share that passes through it. It takes
/// the heaviest line and that line's heaviest callee, until a line spends more itself than in any.
/// The first stop may be a closure within those lines or, `with_tasks`, the start of any task.
pub fn hottest_path(
    profile: &Profile,
    way: &Way,
    (file, lines): (&str, RangeInclusive<u32>),
    with_tasks: bool,
) -> Vec<(Stop, f64)> {
    let is_here = |it: &Activation| {
        it.frames().any(|frame| frame.file == file && lines.contains(&frame.line))
    };
    let sampled = profile.stacks.iter().filter(|stack| stack.cost.share > 0.0);
    let stacks: Vec<_> = sampled
        .filter_map(|stack| {
            let mut below = way.below(profile, stack)?;
            let start = below.iter().position(is_here);
            below.drain(..start.or((with_tasks && stack.is_task).then_some(0))?);
            below.retain(|it| !it.head().is_runtime());
            Some((below, stack.cost.share))
        })
        .collect();
    let mut rests: Vec<Rest> = stacks.iter().map(|(below, share)| (&below[..], *share)).collect();
    let mut path = Vec::new();
    loop {
        let callers = heaviest(rests, |it| (&it.head().file, &it.head().function));
        rests = heaviest(callers, |it| (it.head().line, it.own_line().map(|frame| frame.line)));
        let Some(activation) = rests.first().and_then(|rest| rest.0.first()) else { return path };
        path.push((activation.stop(), total(&rests)));
        rests.iter_mut().for_each(|rest| rest.0 = &rest.0[1..]);
    }
}

/// The heaviest group of those whose first calls have one key. Stacks that have ended are a group.
fn heaviest<'a, K: Ord>(rests: Vec<Rest<'a>>, key: impl Fn(Activation<'a>) -> K) -> Vec<Rest<'a>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for rest in rests {
        groups.entry(rest.0.first().map(|&it| key(it))).or_default().push(rest);
    }
    groups
        .into_values()
        .max_by(|one, other| total(one).total_cmp(&total(other)))
        .unwrap_or_default()
}

fn total(rests: &[Rest]) -> f64 {
    rests.iter().map(|rest| rest.1).sum()
}
