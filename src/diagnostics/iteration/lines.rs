//! The line that a statement was written on. Lowered code gives all of `@inbounds for … end` the
//! line of the macro, which cannot tell one loop from another.

use std::rc::Rc;

use crate::diagnostics::contexts::Context;
use crate::diagnostics::point::Point;
use crate::diagnostics::source::SourceLoc;
use crate::types::Memo;
use crate::world::MethodId;

#[derive(Default)]
struct Cache(Memo<MethodId, Option<Rc<[u32]>>>);

/// `None` for a generated method, and in a capture that lacks them.
pub fn written_lines(context: Context) -> Option<Rc<[u32]>> {
    let (world, frame) = (&context.calls.tree.analysis.world, context.frame());
    let ask = || world.facts.written_lines(frame.instance.method).map(Rc::from);
    let lines = context.calls.cache::<Cache>().0.get(frame.instance.method, ask);
    lines.filter(|it| it.len() == frame.statements.len())
}

pub fn written_line(Point { context, at }: Point) -> u32 {
    let written = written_lines(context).map_or(0, |lines| lines[at]);
    written.max(context.frame().line(at))
}

pub fn written_place(point: Point) -> SourceLoc {
    point.context.place(written_line(point))
}
