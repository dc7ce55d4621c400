//! Displacing and reloading.

use std::fs;
use std::sync::atomic::Ordering;
use std::sync::mpsc;

use super::*;
use crate::diagnostics::{Scope, check};

fn answered<R: Request>(worker: &Worker, request: R) -> (Ticket, R::Answer) {
    let (post, answers) = mpsc::channel();
    worker.submit(request, move |ticket, outcome| drop(post.send((ticket, outcome.unwrap()))));
    answers.recv().unwrap()
}

#[test]
fn a_reload_takes_effect_only_once_its_answer_is_taken() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::copy(program_path("cases.jlir"), &file).unwrap();
    let worker =
        &Worker::start(Input::Capture(file.path().into()), vec![], true, vec![], |_, _| ())
            .unwrap();
    let length = || answered(worker, ShowPage(root("nested(1)"))).1.statements.len();
    let before = length();
    fs::copy(program_path("edited.jlir"), &file).unwrap();

    let (displaced, _) = answered(worker, Reload(None));
    assert_eq!(length(), before);
    assert!(!worker.wants(displaced));

    let (taken, _) = answered(worker, Reload(None));
    assert!(worker.wants(taken));
    assert_ne!(length(), before);
}

#[test]
fn a_cancelled_walk_leaves_no_frame_that_was_cut_short() {
    let monitor = Arc::new(crate::infer::Monitor::default());
    let world = crate::testing::captured(&std::fs::read(program_path("running.jlir")).unwrap());
    let mut trees = crate::tree::TreeCache::new(world.into(), monitor.clone());
    let root = trees.matches("produced(1)").unwrap().found[0].clone();
    let mut methods_checked = |is_cancelled| {
        let tree = trees.root(&root, Layers::julia()).unwrap().tree;
        monitor.cancelled.store(is_cancelled, Ordering::SeqCst);
        let coverage = check(&tree, Scope::default()).coverage;
        monitor.cancelled.store(false, Ordering::SeqCst);
        coverage.method_count()
    };
    let (cut_short, whole) = (methods_checked(true), methods_checked(false));
    assert!(cut_short < whole, "{cut_short} of {whole}");
}
