//! The explorer's requests, on a capture of `cases.jl`.

mod budget;
#[cfg(feature = "julia-tests")]
mod live;
mod navigation;
mod source;
mod worker;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::*;
use crate::julia::Abort;
use crate::lattice::Layers;
use crate::listing::Callee;

fn program_path(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/programs/explore").join(file)
}

fn open(capture: &str) -> Explorer {
    Explorer::open(&Input::Capture(program_path(capture)), true, &Abort::default(), Arc::default())
        .unwrap()
}

fn root(call: &str) -> Query {
    Query::root(call, Layers::julia(), Stage::Typed)
}

/// The page of the `nth` callee among those with this in their label.
fn descend(explorer: &mut Explorer, page: &Page, label: &str, nth: usize) -> Page {
    let statements = page.statements.iter().enumerate();
    let callees = statements.flat_map(|(at, it)| it.callees.iter().map(move |callee| (at, callee)));
    let (at, callee) = callees.filter(|way| way.1.label.contains(label)).nth(nth).unwrap();
    step(explorer, page, at, callee)
}

fn step(explorer: &mut Explorer, page: &Page, at: usize, callee: &Callee) -> Page {
    let mut query = page.query.clone();
    query.path.push(Step::Call(page.site(at), callee.pick));
    let page = explorer.ask(Enter(query.clone())).unwrap();
    assert_eq!(page.lost, None);
    page
}
