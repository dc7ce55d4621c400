//! Worlds for tests: from a capture, or from a live Julia.

#[cfg(feature = "julia-tests")]
mod comparison;

use std::rc::Rc;

#[cfg(feature = "julia-tests")]
pub use comparison::Comparison;

use crate::read::Reader;
use crate::types::{Module, Ty, Val};
use crate::world::{Global, World};

pub fn captured(bytes: &[u8]) -> World {
    World::new(Rc::new(Reader::from_bytes(bytes).unwrap()))
}

/// A Julia that has loaded `program`, from a file that is gone once it is loaded.
#[cfg(feature = "julia-tests")]
pub fn live_reader(program: &str) -> Rc<Reader> {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("program.jl");
    std::fs::write(&path, program).unwrap();
    let timeout = std::time::Duration::from_secs(600);
    let options = crate::julia::Options { program: Some(path), timeout, ..Default::default() };
    Rc::new(crate::julia::start(&options, &Default::default()).unwrap())
}

#[cfg(feature = "julia-tests")]
pub fn live(program: &str) -> World {
    World::new(live_reader(program))
}

/// The value of a constant in `Main`.
pub fn constant(world: &World, name: &str) -> Val {
    match world.global(Module::MAIN, world.types.sym(name)) {
        Some(Global::Constant(val)) => val,
        other => panic!("{name} is {other:?}; failure: {:?}", world.facts.failure()),
    }
}

/// The items of a `const NAME = Core.svec(...)` in `Main`.
#[cfg(feature = "julia-tests")]
pub fn svec(world: &World, name: &str) -> Vec<Val> {
    match world.types.value(constant(world, name)) {
        crate::types::Value::Svec(items) => items.to_vec(),
        other => panic!("{name} is {other:?}"),
    }
}

pub fn signature(world: &World, call: &str) -> Ty {
    world.facts.signature(&world.types, call).unwrap()
}

/// The layers of every unit test: those that the binary has.
pub fn layers() -> Vec<crate::lattice::Extension> {
    crate::layers::registry()
}

/// Each `# call: CALL ;; NAME: TEXT ;; …` of a program.
pub fn cases(program: &str) -> impl Iterator<Item = (&str, Vec<(&str, &str)>)> {
    program.lines().filter_map(|line| line.strip_prefix("# call: ")).map(|line| {
        let mut parts = line.split(" ;; ");
        let call = parts.next().unwrap();
        (call, parts.map(|note| note.split_once(": ").unwrap()).collect())
    })
}

/// When `RLYEH_RECAPTURE` is set, stores all that was asked about a program's cases at this path
/// within the crate.
#[cfg(feature = "julia-tests")]
pub fn refresh_capture(reader: &Reader, program: &str, path: &str) {
    if std::env::var_os("RLYEH_RECAPTURE").is_some() {
        let mut calls: Vec<_> = cases(program).map(|case| case.0.to_owned()).collect();
        calls.dedup();
        reader.save(&calls, &std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap();
    }
}
