//! Captures whose budget runs out, made from the tour's.

use std::fs;

use super::*;

const AMPLE: usize = 1 << 30;

fn explorer_of(input: Input) -> Explorer {
    Explorer::open(&input, true, &Abort::default(), Arc::default()).unwrap()
}

fn first_call(explorer: &Explorer) -> String {
    explorer.entries(&[]).unwrap().swap_remove(0).call
}

/// Captures the first call of an input, and gives the note about it.
fn capture(input: Input, layers: &str, budget: usize, path: &Path) -> Option<String> {
    let mut explorer = explorer_of(input);
    let (call, layers) = (first_call(&explorer), layers.parse().unwrap());
    let gather = Gather { call: call.clone(), layers, with_reference: false };
    let note = gather.within(budget, explorer.program().unwrap()).unwrap().note(&call);
    explorer.ask(WriteCapture { calls: vec![call], path: path.into(), with_source: true }).unwrap();
    note
}

/// The optimized statements of the first call, and the warnings that come with them.
fn shown(input: Input, layers: &str) -> (String, Vec<String>) {
    let mut explorer = explorer_of(input);
    let query = Query::root(&first_call(&explorer), layers.parse().unwrap(), Stage::Optimized);
    let page = explorer.ask(ShowPage(query)).unwrap();
    let typings = page.statements.iter().map(|it| (&it.typing, &it.remarks));
    (format!("{:?}", Vec::from_iter(typings)), explorer.new_warnings())
}

#[test]
fn a_spent_budget_keeps_the_default_layers_whole_and_names_the_partial_sets() {
    let folder = tempfile::tempdir().unwrap();
    let [path, again] = ["it.jlir", "again.jlir"].map(|name| folder.path().join(name));
    let note = capture(Input::Tour, "+range", 1, &path).unwrap();
    assert!(note.contains("are partial: ") && note.contains("-undef; +taint"), "{note}");

    let stored = || Input::Capture(path.clone());
    for layers in ["julia", "+range"] {
        assert_eq!(shown(stored(), layers), shown(Input::Tour, layers));
    }
    let warnings = shown(stored(), "+taint").1;
    assert!(warnings.len() == 1 && warnings[0].contains("--layers=+taint "), "{warnings:?}");

    capture(Input::Tour, "+range", 1, &again);
    assert!(fs::read(&path).unwrap() == fs::read(&again).unwrap());
    // No budget brings back what the first capture left out.
    assert_eq!(capture(stored(), "+range", AMPLE, &again), Some(note));
}

#[test]
fn a_capture_within_its_budget_warns_of_no_set() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("it.jlir");
    assert_eq!(capture(Input::Tour, "julia", AMPLE, &path), None);
    for layers in ["none", "all", "-conditional"] {
        assert_eq!(shown(Input::Capture(path.clone()), layers), shown(Input::Tour, layers));
    }
}
