//! Toggles, links between statements, the panes, the trees and the mouse.

use super::*;
use crate::explore::Stage;
use crate::view::Toggle;

#[test]
fn the_manual_has_exactly_the_real_keys() {
    let keymap = table::keymap();
    let mut real = Vec::new();
    for binding in keymap.bindings() {
        assert!(keymap.keys(binding.action).all(|key| keymap.action(key) == Some(binding.action)));
        let keys: Vec<_> = keymap.keys(binding.action).map(|key| format!("`{key}`")).collect();
        let keys = keys.join(" ").replace('|', "\\|");
        real.push(format!("| {keys} | {} | `{}` |", binding.help, binding.name));
    }
    let manual = include_str!("../../../docs/keys.md");
    let documented: Vec<_> = manual.lines().filter(|line| line.starts_with("| `")).collect();
    assert_eq!(documented, real);
}

#[test]
fn each_toggle_changes_the_listing_and_changes_it_back() {
    let mut explorer = causes("momentum(::Cart)");
    for stage in ["", "o"] {
        send(&mut explorer, stage);
        let listing = |explorer: &Headless| {
            let screen = explorer.picture(Picture::Ansi);
            screen.lines().take(usize::from(SIZE.rows) - 3).collect::<String>()
        };
        let before = listing(&explorer);
        for key in ["w", "d", "r", "e", "x", "i", "t", "s", "|", "h"] {
            send(&mut explorer, key);
            assert_ne!(listing(&explorer), before, "{stage}{key}");
            send(&mut explorer, &format!("{key}g"));
            assert_eq!(listing(&explorer), before, "{stage}{key}");
        }
    }
}

#[test]
fn hidden_statements_are_passed_over_until_a_jump_needs_one() {
    let mut explorer = causes("price(2.0)");
    send(&mut explorer, "h");
    for key in ["g", "j", "j", "G", "k", "<Tab>", "<PageUp>"] {
        let doc = press(&mut explorer, key);
        assert!(doc.listing(Default::default()).is_notable(doc.cursor), "{key}");
    }
    assert!(reach(&mut explorer, "Gu").starts_with("return"));
    assert!(!explorer.app.state.has(Toggle::HideStable));
    expect(&mut open(Input::Tour, &["twice(0.5)"]), "h", "Every statement here is stable");
}

#[test]
fn the_syntax_tree_has_the_types_that_the_toggles_let_through() {
    let mut tour = open(Input::Tour, &["magnitude(-2)"]);
    expect(&mut tour, "A", "call ::Bool");
    send(&mut tour, "/::bool<Enter>");
    assert!(tour.app.message.is_none());
    for keys in ["t", "th"] {
        send(&mut tour, keys);
        assert!(!tour.screen().contains("call ::Bool"), "{keys}");
    }
}

#[test]
fn a_search_finds_what_the_toggles_show() {
    let mut explorer = causes("price(2.0)");
    for (toggle, text, is_shown) in [
        ("t", "net)::ANY", true),
        ("r", "methods", true),
        ("x", "throws", false),
        ("i", "over 100", false),
    ] {
        for is_found in [is_shown, !is_shown] {
            send(&mut explorer, &format!("/{text}<Enter>"));
            assert_eq!(explorer.app.message.is_none(), is_found, "{text}");
            send(&mut explorer, toggle);
        }
    }
}

#[test]
fn a_value_leads_round_its_uses_and_back_to_its_definitions() {
    let mut tour = open(Input::Tour, &["bill(9.5, 0.2, 3)"]);
    assert_eq!(reach(&mut tour, "/tax =<Enter>"), "tax = (net * rate)");
    let round = ["u", "u", "u"].map(|key| reach(&mut tour, key));
    assert_eq!(round, ["tax", "(net + tax)", "tax = (net * rate)"]);
    assert_eq!(reach(&mut tour, "/net + tax<Enter>U"), "tax = (net * rate)");
    assert_eq!(reach(&mut tour, "{"), "(net + tax)");

    let mut tour = open(Input::Tour, &["magnitude(-2)"]);
    expect(&mut tour, "GU", "Definitions");
    assert_eq!(reach(&mut tour, "k<Enter>"), "size = -(x)");
}

#[test]
fn a_branch_is_followed_both_ways_in_typed_and_optimized_code() {
    for stage in ["", "o"] {
        let mut explorer = passes(&[LOOP]);
        let jump = press(&mut explorer, &format!("{stage}G/goto<Enter>Gp")).cursor;
        assert!(press(&mut explorer, "%").cursor < jump, "{}", explorer.screen());
        assert_eq!(press(&mut explorer, "G/if not<Enter>%").line(), 29);
        expect(&mut explorer, "", "┎");
    }
}

#[test]
fn optimized_code_has_the_names_of_variables_and_the_depth_of_inlining() {
    let mut explorer = passes(&[LOOP]);
    expect(&mut explorer, "o", "total = φ (");
    let doc = press(&mut explorer, "/slt_int<Enter>");
    let inlined = &doc.statement().unwrap().inlined;
    let through: Vec<_> = inlined.iter().map(|frame| frame.function.as_str()).collect();
    assert_eq!(through, [">", "<"]);
    expect(&mut explorer, "d", "│╷ <");
}

#[test]
fn the_source_and_the_listing_lead_each_other() {
    let mut tour = open(Input::Tour, &["bill(9.5, 0.2, 3)"]);
    send(&mut tour, "/days =<Enter>");
    assert!(tour.screen().lines().any(|it| it.contains('▷') && it.contains("days = 7 * weeks")));
    assert_eq!(reach(&mut tour, ";k"), "tax = (net * rate)");
    assert_eq!(press(&mut tour, "<Enter>").page.trail[1], "*(::Float64, ::Float64)");
}

#[test]
fn back_and_forward_retrace_frames_with_their_cursors() {
    let mut explorer = causes("momentum(::Cart)");
    let place = |doc: &Document| (doc.page.trail.clone(), doc.cursor);
    let start = place(press(&mut explorer, "G"));
    let root = place(press(&mut explorer, "Y"));
    let caller = place(press(&mut explorer, "<Backspace>"));
    let walked = ["{", "{", "{", "}", "}", "}"].map(|key| place(press(&mut explorer, key)));
    assert_eq!(walked, [&root, &start, &start, &root, &caller, &caller].map(Clone::clone));
    assert_eq!(place(press(&mut explorer, "R{")), root);
}

#[test]
fn the_tree_the_finder_and_the_callers_lead_to_frames() {
    let mut explorer = causes("momentum(::Cart)");
    let deep = press(&mut explorer, "Fload_of<Enter>").page.trail.clone();
    assert_eq!(deep.last().unwrap(), "load_of(::Cart)");
    assert_eq!(press(&mut explorer, "K<Enter>").page.trail, deep);
    assert_eq!(press(&mut explorer, "K<Left><Left><Enter>").page.trail, deep[..deep.len() - 1]);
    let doc = press(&mut explorer, "Hj<Enter>");
    assert_eq!(doc.page.trail, deep[..deep.len() - 2]);
    assert!(!doc.statement().unwrap().callees.is_empty());
    let doc = press(&mut explorer, "oKgm<Enter>");
    assert_eq!((doc.page.trail.len(), doc.page.stage()), (2, Stage::Optimized));
    expect(&mut explorer, "Fqqq", "none");
}

#[test]
fn the_mouse_chooses_opens_and_switches() {
    let mut tour = open(Input::Tour, &["twice(0.5)"]);
    let call = tour.click("exp(x)::");
    assert_eq!(reach(&mut tour, &call), "exp(x)");
    assert_eq!(press(&mut tour, &call).page.trail.len(), 2);
    assert!(reach(&mut tour, "<WheelDown@5,5>").starts_with("return"));
    assert_eq!(press(&mut tour, "<RightClick@5,5>").page.trail.len(), 1);
    for (button, outcome) in [
        ("○hide", "is stable"),
        ("help", "next call site"),
        ("close", "y why"),
        ("alias", "alias on"),
    ] {
        let click = tour.click(button);
        expect(&mut tour, &click, outcome);
    }
}

#[test]
fn a_prompt_replaces_its_blanks_in_turn() {
    let mut field = crate::tui::widgets::Field::new("é(x::Any, y::Real)", &[6..9, 14..18]);
    for press in "Int<Tab>Float64".parse::<Keys>().unwrap().0 {
        let crate::tui::keys::Press::Key(key) = press else { unreachable!() };
        field.press(key);
    }
    assert_eq!(field.text(), "é(x::Int, y::Float64)");
}

#[test]
fn an_action_without_its_data_says_how_to_get_it() {
    let mut tour = open(Input::Tour, &[]);
    for key in ["L", "N"] {
        expect(&mut tour, key, "Julia");
        send(&mut tour, "<Esc>");
        assert_eq!(tour.app.state.key(tour.app.panes.view(&tour.app.state)), "T");
    }
}

#[test]
fn a_paste_has_uses_definitions_branches_and_comparisons() {
    let mut explorer = paste();
    assert!(reach(&mut explorer, "<Enter>/mul_int<Enter>u").contains("add_int(%2, %6)"));
    assert!(reach(&mut explorer, "U<Enter>").contains("mul_int"));
    assert!(reach(&mut explorer, "/goto #2<Enter>%").starts_with("φ (#1 => 0"));
    assert_eq!(reach(&mut explorer, "%"), "goto #2");
    assert_eq!(press(&mut explorer, "D").page.stage(), Stage::Versus(1));
    assert_eq!(press(&mut explorer, "D").page.stage(), Stage::Optimized);
    assert_eq!(reach(&mut explorer, "Gb]B<Enter>R"), "return %2");
    for key in ["o", "W", "S", "L", "K"] {
        expect(&mut explorer, key, "Julia");
        send(&mut explorer, "<Esc>");
    }
}
