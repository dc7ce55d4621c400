//! Layers, stages, descents and causes.

use crossterm::event::KeyCode;

use super::*;
use crate::explore::{LayerComparison, Stage};
use crate::lattice::Switch;
use crate::listing::Edit;
use crate::opt::{CSE, INLINING, PASSES};
use crate::tui::command::Io;
use crate::tui::keys::{Key, Press};

/// Presses a key and leaves the work that it starts undone.
fn tap(app: &mut App, key: KeyCode) -> Option<Io> {
    app.update(Event::Press(Press::Key(Key::plain(key)))).pop()
}

#[test]
fn each_layers_sample_changes_when_its_key_is_pressed() {
    let mut tour = open(Input::Tour, &[]);
    for layer in Switch::all() {
        let hint = tour.app.state.calls.entries[tour.app.state.entry().unwrap()].hint.unwrap();
        assert!(hint.topic == layer.name() && hint.advice.contains(layer.key()), "{hint:?}");
        let key = layer.key().to_string();
        assert!(press(&mut tour, &key).changes.count() > 0, "{}", layer.name());
        press(&mut tour, "]");
    }
}

#[test]
fn the_cursor_keeps_its_statement_across_layers_stages_and_calls() {
    let mut tour = open(Input::Tour, &["twice(0.5)"]);
    let second_exp = press(&mut tour, "<Tab><Tab>").cursor;
    for keys in ["1", "1", "oo", "WW", "<Enter>jj<Backspace>", "<Enter>o<Backspace>"] {
        let doc = press(&mut tour, keys);
        assert_eq!((doc.cursor, doc.page.stage()), (second_exp, Stage::Typed), "{keys}");
    }
    let doc = press(&mut tour, "o<Enter>6");
    assert_eq!(doc.page.trail, ["twice(::Float64)", "exp(::Float64)"]);
    assert_eq!(press(&mut tour, "<Backspace>").statement().unwrap().origin, second_exp);
}

#[test]
fn a_path_that_a_layer_takes_away_comes_back_with_it() {
    let mut explorer = awkward(&["quiet(::Int)"]);
    assert_eq!(press(&mut explorer, "1<Tab><Enter>").page.trail[1], "label(::Int64)");
    let doc = press(&mut explorer, "1");
    assert_eq!(
        (doc.page.trail.len(), &*doc.statement().unwrap().expr.to_string()),
        (1, "label(x)")
    );
    assert!(explorer.screen().contains("no longer made"));
    assert_eq!(press(&mut explorer, "1").page.trail[1], "label(::Int64)");
}

#[test]
fn a_layers_key_pressed_twice_changes_nothing() {
    let mut tour = open(Input::Tour, &[]);
    assert_eq!(press(&mut tour, "11").page.query.layers, Layers::julia());
    assert_eq!(
        press(&mut tour, "1661").page.query.layers,
        "-partial,-conditional".parse().unwrap()
    );
}

#[test]
fn a_frame_with_constants_is_not_held_against_julia() {
    let mut tour = open(Input::Tour, &["unwrapped(1.5)"]);
    assert!(tour.settle(Event::Resize(Size { columns: 120, ..SIZE })).unwrap().is_continue());
    press(&mut tour, "<BackTab><Enter>");
    assert!(tour.screen().contains("not compared: inferred with constants"), "{}", tour.screen());
}

#[test]
fn a_repeat_leads_to_its_twin_and_back() {
    let mut explorer = passes(&["audit(::Counter)"]);
    let lines = ["c", "=", "=", "m", "="].map(|key| press(&mut explorer, key).line());
    assert_eq!(lines, [16, 15, 16, 18, 15]);
}

#[test]
fn the_passes_come_in_order_and_end_where_they_began() {
    let mut explorer = passes(&["distance2(::Float64, ::Float64)"]);
    press(&mut explorer, "o");
    for &pass in PASSES {
        assert_eq!(press(&mut explorer, ">").page.stage(), Stage::Diff(pass));
    }
    assert_eq!(press(&mut explorer, ">").page.stage(), Stage::Optimized);
    assert_eq!(press(&mut explorer, ",,").page.stage(), Stage::Diff(CSE));
    assert_eq!(press(&mut explorer, "c").page.stage(), Stage::Optimized);
}

#[test]
fn a_call_that_a_pass_inlines_can_be_entered_and_left() {
    let mut explorer = passes(&["distance2(::Float64, ::Float64)"]);
    let call = press(&mut explorer, "../norm2(<Enter>").cursor;
    assert_eq!(press(&mut explorer, "<Enter>").page.trail[1], "norm2(::Point)");
    let doc = press(&mut explorer, "<Backspace>");
    assert_eq!((doc.cursor, doc.page.stage()), (call, Stage::Diff(INLINING)));
}

#[test]
fn a_rewritten_statement_is_one_line_when_wide_and_two_when_narrow() {
    let mut explorer = passes(&["distance2(::Float64, ::Float64)"]);
    let statements = &press(&mut explorer, "...").page.statements;
    let old = statements.iter().position(|statement| statement.edit == Edit::Old).unwrap();
    for (columns, step) in [(80, 1), (160, 2)] {
        assert!(explorer.settle(Event::Resize(Size { columns, ..SIZE })).unwrap().is_continue());
        explorer.app.state.doc.as_mut().unwrap().select(old);
        assert_eq!(press(&mut explorer, "j").cursor, old + step);
        assert_eq!(press(&mut explorer, "k").cursor, old);
    }
}

#[test]
fn each_step_of_a_missing_attribute_can_be_reached() {
    let mut explorer = passes(&["audit(::Counter)"]);
    let lacks = &press(&mut explorer, "").page.summary.lacks;
    let rows = crate::view::lacks(lacks);
    assert!(rows.iter().any(|row| row.1.calls.len() >= 2));
    for (nth, (row, position)) in rows.iter().enumerate() {
        let doc = press(&mut explorer, &format!("a{}<Enter>", "j".repeat(nth)));
        assert_eq!((doc.page.query.path.len(), doc.cursor), (position.calls.len(), position.at));
        let row = row.to_string();
        assert!(
            row.starts_with("not") || row.contains(&doc.statement().unwrap().expr.to_string()),
            "{row}"
        );
        press(&mut explorer, &"<Backspace>".repeat(position.calls.len()));
    }
}

#[test]
fn the_pane_of_layers_foretells_what_each_key_does() {
    for sample in 0..Switch::all().count() {
        let mut tour = open(Input::Tour, &[]);
        press(&mut tour, &"]".repeat(sample));
        let layer = Switch::all().nth(sample).unwrap();
        let is_on = tour.app.state.layers().has(layer);
        let readings = press(&mut tour, "v").cached::<LayerComparison>().next().unwrap();
        let doc = press(&mut tour, &layer.key().to_string());
        for (at, statement) in doc.page.statements.iter().enumerate() {
            let told = if is_on { readings.without(layer, at) } else { readings.with(layer, at) };
            assert_eq!(told.unwrap().is_reached, !statement.is_unreached);
            if let (Some(told), Some(typing)) = (&told.unwrap().typing, &statement.typing) {
                assert_eq!(told.shown, typing.shown);
            }
        }
    }
}

#[test]
fn work_can_be_amended_and_cancelled() {
    let mut tour = open(Input::Tour, &[]);
    tap(&mut tour.app, KeyCode::Char('5'));
    let second = tap(&mut tour.app, KeyCode::Char('6'));
    assert!(matches!(second, Some(Io::Submit(_))), "the second switch did not displace the first");
    assert_eq!(tour.app.work.page().unwrap().0.layers, "-limited,-undef".parse().unwrap());
    tour.app.update(Event::Tick { frames_inferred: 42 });
    assert!(tour.screen().contains("inferring greeting(1): 42 frames"));

    assert!(tap(&mut tour.app, KeyCode::Down).is_none());
    assert!(matches!(tap(&mut tour.app, KeyCode::Esc), Some(Io::Cancel)));
    assert!(!tour.app.work.is_busy());
    assert_eq!(tour.app.state.layers(), Layers::julia());
    assert_eq!(press(&mut tour, "").cursor, 0);
}

#[test]
fn a_bad_call_in_a_list_leaves_the_others_open() {
    let mut explorer = awkward(&["absent(1)", "quiet(::Int)"]);
    expect(&mut explorer, "<Enter>", "Error");
    assert_eq!(press(&mut explorer, "<Esc>j<Enter>").page.trail, ["quiet(::Int64)"]);
}

#[test]
fn keys_are_read_with_their_names() {
    let keys: Keys = "/<:T<enter><Lt>".parse().unwrap();
    let [slash, less, colon, t] = ['/', '<', ':', 'T'].map(KeyCode::Char);
    assert_eq!(
        keys.0,
        [slash, less, colon, t, KeyCode::Enter, less].map(|code| Press::Key(Key::plain(code)))
    );
}

#[test]
fn each_step_of_a_chain_can_be_jumped_to() {
    let steps = ["gross(net)", "(net + %3)", "surcharge(net)", "(net * %3)", "rate()", "Main.tax"];
    for (step, text) in steps.into_iter().enumerate() {
        let keys = format!("y{}<Enter>", "j".repeat(step));
        assert_eq!(
            press(&mut causes("price(2.0)"), &keys).statement().unwrap().expr.to_string(),
            text
        );
    }
}

#[test]
fn one_key_goes_to_where_the_instability_starts() {
    for keys in ["Y", "yY", "oY", "<Tab><Enter>Y", "GY"] {
        let mut explorer = causes("momentum(::Cart)");
        let doc = press(&mut explorer, keys);
        assert_eq!(doc.page.trail.last().unwrap(), "load_of(::Cart)", "{keys}");
        assert_eq!(doc.statement().unwrap().expr.to_string(), "getproperty(cart, :load)", "{keys}");
        assert_eq!(press(&mut explorer, "<Backspace>").page.trail.len(), 3);
    }
}

#[test]
fn a_chain_climbs_from_an_argument_to_the_caller_that_was_taken() {
    for (keys, root) in
        [("/same(tax<Enter>", "untyped-global"), ("/same(%<Enter>", "abstract-field")]
    {
        let mut explorer = causes("both(::Bag)");
        assert_eq!(press(&mut explorer, &format!("{keys}<Enter>y")).page.trail[1], "same(::Any)");
        assert!(explorer.screen().contains(root), "{}", explorer.screen());
    }
}

#[test]
fn a_chain_finds_its_way_out_of_a_loop() {
    assert_eq!(
        press(&mut causes("drifting(3)"), "GY").statement().unwrap().expr.to_string(),
        "Main.tax"
    );
}

#[test]
fn the_layer_that_a_chain_names_can_be_switched_from_it() {
    let mut explorer = causes("deadline(::Job)");
    assert!(press(&mut explorer, "y4").page.query.layers.has(Switch::Alias));
    press(&mut explorer, "f");
    assert!(explorer.screen().contains("No findings"), "{}", explorer.screen());
}

#[test]
fn a_stable_frame_offers_the_findings_below_it() {
    let mut explorer = causes("stable_outside(1.0)");
    assert_eq!(press(&mut explorer, "y<Enter>").page.trail[1], "is_dear(::Float64)");
}
