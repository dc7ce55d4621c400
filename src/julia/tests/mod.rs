//! Tests against a real Julia: the one that `$JULIA` names, or else the one on `PATH`.

mod calls;
mod facts;
mod failures;
mod loading;
mod packages;
mod scripts;

use std::fs;
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use anyhow::Result;

use super::{Abort, Options, start};
use crate::read::Reader;
use crate::testing::signature;
use crate::types::{Ty, TypeName};
use crate::world::{MethodId, World};

fn patient() -> Options {
    Options { timeout: Duration::from_secs(600), ..Options::default() }
}

fn start_on(path: &Path, program: impl AsRef<[u8]>, options: Options) -> Result<Rc<Reader>> {
    fs::write(path, program).unwrap();
    start(&Options { program: Some(path.into()), ..options }, &Abort::default()).map(Rc::new)
}

/// The methods of a function, most specific first.
fn methods_of(world: &World, function: &str) -> Vec<MethodId> {
    let pattern = signature(world, &format!("{function}(::Any...)"));
    let table = world.facts.methods(&world.types, pattern).unwrap();
    table.iter().map(|entry| entry.method).collect()
}

fn arguments(world: &World, call: &str) -> Vec<Ty> {
    world.types.params_of(signature(world, call), TypeName::TUPLE).unwrap()[1..].to_vec()
}

/// The type that Julia makes of a piece of text.
fn ty(world: &World, text: &str) -> Ty {
    arguments(world, &format!("identity(::{text})"))[0]
}
