//! An outside crate's layer, which `examples/parity.rs` stands for.

use std::path::Path;
use std::process::Command;

/// `cargo test` builds the examples beside the binary.
fn parity(arguments: &[&str]) -> String {
    let example = Path::new(env!("CARGO_BIN_EXE_rlyeh")).with_file_name("examples").join("parity");
    let capture = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs/infer/cases.jlir");
    let output = Command::new(example)
        .args(arguments)
        .args([capture, "--call", "odd_one(1)"])
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn an_added_layer_is_switched_by_name() {
    assert!(parity(&["show", "--layers", "+parity"]).contains("returns  Int64 odd"));
    assert!(parity(&["show"]).contains("returns  Int64\n"));
}

#[test]
fn an_added_layer_has_the_next_digit_in_the_explorer() {
    assert!(parity(&["render", "--size", "140x30", "--keys", "9"]).contains("Int64 even"));
}

#[test]
fn an_added_layer_is_in_the_bar_the_help_the_pane_and_the_json() {
    let screen = |keys| parity(&["render", "--size", "100x120", "--keys", keys]);
    assert!(screen("").contains("9○parity"));
    assert!(screen("?").contains("9  parity: whether an integer is odd or even"));
    let pane = screen("vG");
    let row = pane.lines().find(|row| row.contains("9 ○ parity")).unwrap();
    assert!(row.contains("→ Int64 odd") && pane.contains("parity odd"), "{pane}");
    let json = parity(&["show", "--layers", "+parity", "--format", "json"]);
    assert!(json.contains(r#""facts":{"parity":"odd"}"#), "{json}");
}
