//! Displacing and reloading.

use std::fs;
use std::sync::mpsc;

use super::*;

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
        &Worker::start(Input::Capture(file.path().into()), vec![], true, |_, _| ()).unwrap();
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
