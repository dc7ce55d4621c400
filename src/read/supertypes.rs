//! Checks that the supertypes in a capture lead to `Any`, since the engine follows them unchecked.

use rustc_hash::FxHashMap;

use crate::types::DEEPEST;

const ROOT: &str = "Core.Any";

/// The name of the supertype in a definition, which follows the list of its variables.
fn supertype(definition: &str) -> Option<&str> {
    let mut depth = 0;
    let is_end = |letter| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        depth == 0
    };
    definition.split_once(is_end)?.1.trim_start_matches([' ', '(']).split([' ', ')']).next()
}

/// Takes each type's name and definition in order. Gives the first type that is at fault, and why.
/// A supertype without a definition is reported when it is used.
pub fn check<'a>(definitions: &[(&'a str, &'a str)]) -> Result<(), (&'a str, String)> {
    let parent = |&(name, definition): &(&'a str, &'a str)| Some((name, supertype(definition)?));
    let parents: FxHashMap<_, _> = definitions.iter().filter_map(parent).collect();
    if parents.get(ROOT).is_some_and(|&parent| parent != ROOT) {
        return Err((ROOT, format!("{ROOT} has a supertype")));
    }
    let mut depths = FxHashMap::from_iter([(ROOT, 0)]);
    for &(name, _) in definitions {
        let mut path = vec![name];
        while let Some(&last) = path.last().filter(|&&last| !depths.contains_key(last))
            && path.len() <= DEEPEST + 1
        {
            path.push(parents.get(last).unwrap_or(&ROOT));
        }
        let known = path.pop().and_then(|last| depths.get(last).copied());
        let Some(known) = known.filter(|known| known + path.len() <= DEEPEST) else {
            let is_cycle = path.split_last().is_some_and(|(last, others)| others.contains(last));
            let fault = if is_cycle {
                "form a cycle"
            } else {
                &format!("nest more than {DEEPEST} levels deep")
            };
            return Err((name, format!("the supertypes of {name:.60} {fault}")));
        };
        depths.extend(path.into_iter().rev().zip(known + 1..));
    }
    Ok(())
}
