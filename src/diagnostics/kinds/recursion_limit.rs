//! A function recurses on types that grow, so inference cuts it short.

use super::prelude::*;
use crate::infer::Remark;
use crate::listing::Stability;

pub const KIND: Kind = Kind { root, ..Kind::NONE };

struct RecursionLimit;

fn root<'a>(search: &mut Search<'_, 'a>, candidate: Candidate<'_, 'a>) -> Option<Trace<'a>> {
    match candidate {
        Candidate::Remark(call, Remark::RecursionLimited) => {
            Some(Trace::new(RecursionLimit, call, call.context.owns_type(call.function()?)))
        }
        // The recursion is not to blame if an operand was unstable already.
        Candidate::Value(call) if builtin(call.inferred()?).is_none() => {
            search.remarked(call)?.root_as::<RecursionLimit>()?;
            call.operands().iter().find(|&&it| call.stability(it) == Stability::Unstable)?;
            search.operands(call, 0..call.operands().len()).filter(|it| it.rank > Rank::Circular)
        }
        _ => None,
    }
}

impl Root for RecursionLimit {
    fn describe(&self, call: Point) -> Rc<Cause> {
        let advice = match is_editable(call) {
            true => {
                "Keep the types of its arguments the same in every call: collect values in a \
                     `Vector`, and not in a tuple or a wrapper that grows."
            }
            false => &assertion(call),
        };
        let name = call.function_name();
        Cause::new("recursion-limit", &name, call.nearest_own().place())
            .saying(
                format!("{name} recurses on types that grow, so inference cut it short"),
                advice,
            )
            .into()
    }
}
