//! What would remove a loop's bounds checks. It is said only where Julia's code still has them.

use super::access::{Access, Path, accesses, written_name};
use super::lines::written_line;
use super::nest::{Nest, has_effects};
use super::terms::{Atom, Sum, made_by, origin};
use crate::diagnostics::point::Point;
use crate::infer::{Analysis, Frame};
use crate::lattice::Elem;
use crate::types::{Ty, TypeName};

/// A read of a tuple by an index that is not constant. No other length is known without running.
#[derive(Clone, Debug)]
pub struct TupleRead {
    at: usize,
    pub line: u32,
    name: String,
    length: i64,
}

/// For a loop from 1 whose checked accesses are all at its own variable.
pub fn eachindex(nest: &Nest, index: usize) -> Option<String> {
    let one = &nest.loops[index];
    let (counter, (range, function)) =
        (Sum::atom(Atom::Made(one.item?.at)), made_by(one.source?, 1)?);
    let mut all = accesses(one);
    all.retain(|it| !it.point.statement().inbounds);
    let is_at_counter = |it: &Access| {
        it.indices == [counter.clone()]
            && it.is_plain()
            && !nest.moves(origin(it.point, 1), index)
            && !one.may_skip(it.point.at)
    };
    // Any other effect may change a length, which brings the checks back.
    let may_resize =
        one.points(one.body.clone()).any(|it| has_effects(it) && Access::at(it).is_none());
    let is_fixed = nest.turns(index).is_some() || one.is_threaded();
    (!is_fixed && !all.is_empty() && all.iter().all(is_at_counter) && !may_resize).then_some(())?;

    let starts_at_one = || Sum::of(range, 1).as_constant() == Some(1);
    let measured = match (&*function, range.operands().len()) {
        ("eachindex", _) => Some(range),
        (":", 3) if starts_at_one() => {
            made_by(range, 2).filter(|it| it.1 == "length").map(|it| it.0)
        }
        _ => return None,
    };
    let given =
        measured.into_iter().flat_map(|call| (1..call.operands().len()).map(move |it| (call, it)));
    let is_given = |it: &Access| given.clone().any(|(call, nth)| Path::of(call, nth) == it.array);
    if function == "eachindex" && all.iter().all(is_given) {
        return None;
    }
    let mut names = Vec::new();
    for (point, nth) in given.clone().chain(all.iter().map(|it| (it.point, 1))) {
        point.types().params_as(point.operands()[nth].ty(), TypeName::ABSTRACT_ARRAY)?;
        let name = written_name(point, nth)?;
        names.extend((!names.contains(&name)).then_some(name));
    }
    let condition = match (measured, names.len()) {
        (Some(_), 1) => "Loop",
        (Some(_), _) => "If the arrays have the same length, loop",
        (None, 1) => "If the range covers the whole array, loop",
        (None, _) => "If the range covers the whole of each array, loop",
    };
    Some(format!("{condition} over `eachindex({})`, which needs no checks.", names.join(", ")))
}

pub fn tuple_reads(nest: &Nest, index: usize) -> Vec<TupleRead> {
    let one = &nest.loops[index];
    let read = |point: Point| {
        let &[_, tuple, place] = point.operands() else { return None };
        let parts = point.types().tuple_parts(tuple.ty()).filter(|it| it.repeated.is_none())?;
        let is_checked = point.library_function()? == "getindex" && !point.statement().inbounds;
        (is_checked && place.ty() == Ty::INT && place.constant().is_none()).then_some(())?;
        let (name, length) = (written_name(point, 1)?, parts.leading.len() as i64);
        Some(TupleRead { at: point.at, line: written_line(point), name, length })
    };
    one.points(one.body.clone()).filter_map(read).collect()
}

impl TupleRead {
    /// `frame` is the same method, inferred under the range layer from its argument types alone.
    pub fn inbounds(&self, analysis: &Analysis, frame: &Frame) -> Option<String> {
        let (lattice, Self { line, name, length, .. }) = (&analysis.lattice, self);
        let place: Elem = *frame.statements.get(self.at)?.operands.get(2)?;
        let allowed = lattice.merge(lattice.integer(1), lattice.integer(*length));
        (*length > 0 && lattice.le(place.value(), allowed)).then(|| {
            format!(
                "The range layer proves that the index of `{name}` at line {line} lies in \
                 1:{length}. With that index in a variable `k`, `@inbounds({name}[k])` is safe. \
                 Measure it, since it is not always faster."
            )
        })
    }
}
