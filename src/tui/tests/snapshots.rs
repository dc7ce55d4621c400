//! Each view and overlay on a small and a large screen, and each theme with its colours.

use std::fmt::Write;

use anyhow::anyhow;
use crossterm::event::KeyCode;

use super::*;
use crate::explore::{
    Caller, ListCallers, ListMethods, MethodEntry, Outcome, Reload, Rendering, Request, ShowText,
    Text, TextLine,
};
use crate::tui::command::Io;
use crate::tui::keys::{Key, Press};
use crate::tui::task::{TypedJob, reply};
use crate::tui::windows::calls::begin;

const SIZES: [Size; 2] = [Size { columns: 80, rows: 24 }, Size { columns: 160, rows: 48 }];

/// Abridged from what Julia 1.12 gives for the tour's `twice` on x86-64.
const LLVM: &str = "define double @julia_twice(double %\"x::Float64\") #0 {
top:
  %0 = call double @j_exp(double %\"x::Float64\")
  %1 = call double @j_exp(double %\"x::Float64\")
  %2 = fadd double %0, %1
  ret double %2
}";
const NATIVE: &str = "julia_twice:
\tpush\trbp
\tmov\trbp, rsp
\tsub\trsp, 24
\tcall\trbx
\tvaddsd\txmm0, xmm0, qword ptr [rbp - 24] # 8-byte Folded Reload
\tret";

pub fn check(name: &str, text: &str) {
    insta::with_settings!({
        snapshot_path => "../../../snapshots/screens",
        prepend_module_to_snapshot => false,
        omit_expression => true,
    }, { insta::assert_snapshot!(name, text) });
}

fn check_sizes(name: &str, mut explorer: Headless) {
    for size in SIZES {
        assert!(explorer.settle(Event::Resize(size)).unwrap().is_continue());
        check(&format!("{name}_{}x{}", size.columns, size.rows), &explorer.screen());
    }
}

fn after(mut explorer: Headless, keys: &str) -> Headless {
    send(&mut explorer, keys);
    explorer
}

/// Stands in for a live Julia's answer to the request that an event leads to.
fn answer<R: Request>(app: &mut App, event: Event, outcome: Outcome<R::Answer>) -> Event {
    let Some(Io::Submit(job)) = app.update(event).pop() else { panic!("nothing was asked") };
    let job = (job as Box<dyn Any>).downcast::<TypedJob<R>>().expect("another request was made");
    Event::Answer(reply(outcome, job.on_answer))
}

fn answered<R: Request>(
    mut explorer: Headless,
    key: KeyCode,
    outcome: Outcome<R::Answer>,
) -> Headless {
    let event = answer::<R>(&mut explorer.app, Event::Press(Press::Key(Key::plain(key))), outcome);
    assert!(explorer.settle(event).unwrap().is_continue());
    explorer
}

fn machine_code(key: char, rendering: Rendering, text: &str) -> Headless {
    let line = |text: &str| TextLine { text: text.to_owned(), line: 0, inserts: Vec::new() };
    let text = Text { rendering, lines: text.lines().map(line).collect(), note: None };
    answered::<ShowText>(twice(), KeyCode::Char(key), Ok(text))
}

fn listed_methods() -> Headless {
    let method = |call: &str, needs, line| MethodEntry {
        heading: call.to_owned(),
        call: call.into(),
        needs,
        file: "tour.jl".into(),
        line,
    };
    let methods = vec![
        method("twice(x::Float64)", vec![], 71),
        method("nest(item::Any, depth::Any)", vec![11..14, 23..26], 30),
    ];
    let mut app = App::new(state(Input::Tour, &[]));
    let opened = Event::Answer(reply(Ok(Vec::new()), begin));
    let listed = answer::<ListMethods>(&mut app, opened, Ok(methods));
    app.update(listed);
    Headless::start(app).unwrap()
}

fn back_edges() -> Headless {
    let caller = |depth, label: &str, line| Caller {
        depth,
        label: label.into(),
        file: "REPL[2]".into(),
        line,
        query: None,
    };
    let callers = vec![
        caller(0, "twice(::Float64)", 1),
        caller(1, "sample(::Int64)", 3),
        caller(2, "main()", 7),
    ];
    answered::<ListCallers>(after(twice(), "H"), KeyCode::Tab, Ok(callers))
}

fn broken_edit() -> Headless {
    let error =
        anyhow!("tour.jl:71: ParseError\ntwice(x::Float64) = exp(x +\n  premature end of input");
    answered::<Reload>(twice(), KeyCode::Char('R'), Err(error.into()))
}

fn in_progress() -> Headless {
    let mut tour = twice();
    tour.app.update(Event::Press(Press::Key(Key::plain(KeyCode::Char('1')))));
    tour.app.update(Event::Tick { frames_inferred: 1200 });
    tour
}

fn twice() -> Headless {
    open(Input::Tour, &["twice(0.5)"])
}

fn cart() -> Headless {
    causes("momentum(::Cart)")
}

macro_rules! screens {
    ($($name:ident: $explorer:expr, $keys:literal;)*) => {
        $(#[test] fn $name() { check_sizes(stringify!($name), after($explorer, $keys)) })*
    };
}

screens! {
    typed: passes(&[LOOP]), "/total =<Enter>";
    optimized: passes(&[LOOP]), "od/total =<Enter>";
    lowered: passes(&[LOOP]), "W";
    toggles: causes("price(2.0)"), "hixd";
    source: open(Input::Tour, &["impact(::Crate)"]), "<Tab><Enter>Si";
    source_leading: passes(&[LOOP]), ";jj";
    syntax: open(Input::Tour, &["magnitude(-2)"]), "A";
    llvm: machine_code('L', Rendering::Llvm { debug: false }, LLVM), "";
    native: machine_code('N', Rendering::Native { debug: false }, NATIVE), "";
    diff: passes(&["audit(::Counter)"]), "c";
    value: cart(), "Gv";
    pasted: paste(), "<Enter>/add_int<Enter>";
    pasted_listings: paste(), "";
    pasted_comparison: paste(), "<Enter>D";
    help: twice(), "?";
    calls: open(Input::Tour, &[]), "l";
    methods: awkward(&["label(::Any)"]), "";
    program_methods: listed_methods(), "";
    argument_types: listed_methods(), "j<Enter>Int";
    callees: awkward(&["either(::Union{Int,String})"]), "<Tab><Enter>";
    definitions: passes(&[LOOP]), "GU";
    why: cart(), "y";
    findings: causes("misspelt(1)"), "f";
    attributes: passes(&["audit(::Counter)"]), "a";
    inlining: passes(&["wrapped(::Float64)"]), "I";
    julias_listing: twice(), "J";
    call_tree: cart(), "YK";
    finder: cart(), "Fcart";
    callers: cart(), "YH";
    callers_from_julia: back_edges(), "";
    bookmarks: cart(), "bYbB";
    search: twice(), "/exp<Enter>/ret";
    open_call: twice(), ":";
    capture_name: twice(), "X";
    markdown: twice(), "P";
    unavailable: twice(), "L";
    failed_reload: broken_edit(), "";
    last_good_view: broken_edit(), "<Esc>";
}

#[test]
fn progress() {
    let mut tour = in_progress();
    for size in SIZES {
        tour.app.update(Event::Resize(size));
        check(&format!("progress_{}x{}", size.columns, size.rows), &tour.screen());
    }
}

/// Under each line of the screen is a letter for the look of each cell, and a legend follows.
#[test]
fn themes() {
    let mut explorer = after(causes("price(2.0)"), "i<Tab>");
    let size = SIZES[0];
    assert!(explorer.settle(Event::Resize(size)).unwrap().is_continue());
    for _ in 0..explorer.app.state.settings.themes.len() {
        let mut parser = vt100::Parser::new(size.rows + 1, size.columns, 0);
        parser.process(explorer.picture(Picture::Ansi).replace('\n', "\r\n").as_bytes());
        let (mut text, mut looks) = (String::new(), Vec::new());
        for (line, row) in explorer.screen().lines().zip(0..) {
            let letter = |column| {
                let cell = parser.screen().cell(row, column).unwrap();
                let weight = if cell.bold() { " bold" } else { "" };
                let look = format!("{:?} on {:?}{weight}", cell.fgcolor(), cell.bgcolor());
                if cell.contents().trim().is_empty() {
                    return ' ';
                }
                looks.extend((!looks.contains(&look)).then(|| look.clone()));
                (b'a' + looks.iter().position(|other| *other == look).unwrap() as u8) as char
            };
            let letters: String = (0..size.columns).map(letter).collect();
            writeln!(text, "{line}\n{}", letters.trim_end()).unwrap();
        }
        for (look, letter) in looks.iter().zip('a'..) {
            writeln!(text, "{letter}: {look}").unwrap();
        }
        check(&format!("theme_{}", explorer.app.state.settings.theme().name), &text);
        explorer.app.state.settings.themes.rotate_left(1);
    }
}
