//! Costly calls that run more often than their results can change, in the words of the user's source.
//!
//! The optimizer says which calls repeat and whether one result can serve. `search` keeps those that
//! are worth a change, `plan` picks a change that is right for each, and `editing` writes it out.

mod closures;
mod editing;
mod expression;
mod plan;
mod repeat;
mod search;
mod site;
mod words;
mod writes;

use rustc_hash::FxHashMap;

use super::contexts::Context;
use crate::world::MethodId;
use closures::without_constants;
pub use expression::Expression;
pub use repeat::{Outcome, Repeat, Run};
use search::Search;

/// The repeats of one frame, and of the closures that its own lines run in a loop.
pub fn in_frame(context: Context) -> Vec<Repeat> {
    let context = without_constants(context);
    words::describe(&Search::of(context, &[context]))
}

/// The repeats of the user's methods among some contexts, each with its context. A
/// method has one source, so what is said of it must hold for each of its frames.
pub fn in_program<'a>(contexts: &[Context<'a>]) -> Vec<(Context<'a>, Repeat)> {
    let (mut methods, mut numbers) = (Vec::<Vec<_>>::new(), FxHashMap::<MethodId, _>::default());
    let is_editable = |context: &Context| context.owns_module(context.frame().method.module);
    for context in contexts.iter().filter(|it| is_editable(it) && !it.is_wide()) {
        let context = without_constants(*context);
        let number = *numbers.entry(context.frame().instance.method).or_insert_with(|| {
            methods.push(Vec::new());
            methods.len() - 1
        });
        if !methods[number].iter().any(|it: &Context| it.frame_id() == context.frame_id()) {
            methods[number].push(context);
        }
    }
    let of_method = |frames: &Vec<Context<'a>>| {
        let of_frame = |&context: &Context<'a>| {
            let found = words::describe(&Search::of(context, frames));
            found.into_iter().map(move |repeat| (context, repeat))
        };
        frames.iter().flat_map(of_frame).collect::<Vec<_>>()
    };
    methods.iter().flat_map(of_method).collect()
}
