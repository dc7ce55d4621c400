//! So many of the user's methods match a call that inference gives up on it.

use super::prelude::*;
use crate::diagnostics::source::SourceLoc;
use crate::infer::Remark;
use crate::listing::Stability;
use crate::types::{Memo, Ty};

pub const KIND: Kind = Kind { root, ..Kind::NONE };

const LISTED_METHODS: usize = 8;

/// The methods that match each signature, in the order of their lines.
#[derive(Default)]
struct Matches(Memo<Ty, Rc<[(String, SourceLoc)]>>);

/// If an argument is abstract by mistake, that mistake is the root, and not the number of methods.
/// Nor can a package list the types of an argument that may be anything.
fn root<'a>(search: &mut Search<'_, 'a>, candidate: Candidate<'_, 'a>) -> Option<Trace<'a>> {
    let (Candidate::Value(call) | Candidate::Call(call)) = candidate else { return None };
    let limit = call.inferred()?.remarks.iter().find_map(|remark| match *remark {
        Remark::TooManyMethods { limit } => Some(limit),
        _ => None,
    })?;
    let is_known = |ty| !Stability::of_type(call.types(), ty).is_warned_of();
    call.function().filter(|&ty| is_known(ty) && call.context.owns_type(ty))?;
    let passed = search.operands(call, 0..call.operands().len());
    if generic::is_in_package(call) && call.operands().iter().any(|it| it.ty() == Ty::ANY) {
        return passed;
    }
    let accident = passed.filter(|trace| trace.rank == Rank::Own && trace.root().is_accidental());
    accident.or_else(|| Some(Trace::new(move |call: Point| describe(call, limit), call, true)))
}

fn describe(call: Point, limit: usize) -> Cause {
    let (calls, signature) = (call.context.calls, call.signature());
    let methods = calls.cache::<Matches>().0.get(signature, || {
        let matches = call.analysis().world.matches(signature, usize::MAX).ok();
        let found = matches.iter().flat_map(|matches| &matches.found);
        let mut methods = calls.sources.methods(found.map(|matched| matched.method));
        methods.sort_by(|a, b| a.1.cmp(&b.1));
        methods.into()
    });
    let count = match methods.len() {
        count if count > limit => count.to_string(),
        _ => format!("more than {limit}"),
    };
    let (name, text) = (call.function_name(), call.call_text());
    Cause::new("too-many-methods", &name, call.nearest_own().place())
        .saying(
            format!("{count} methods match {text}, and inference gives up above {limit}"),
            format!(
                "Test the argument for each of its concrete types, and call {name} in each branch: \
                 `x isa A ? {name}(x) : x isa B ? {name}(x) : error()`."
            ),
        )
        .with_related(methods.iter().take(LISTED_METHODS).cloned())
        .identified_by(call.types().show_qualified(call.function().unwrap_or(Ty::ANY)))
}
