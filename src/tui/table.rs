//! The one table of keys. The hints, the help, the names in the settings and the list of panes all
//! come from it. A window or a pane declares its `Control` in its own file, and has one line here.

use super::control::{Control, bind};
use super::keys::Direction::{Next, Previous};
use super::keys::{Action, Keymap, Motion, TYPED_VIEW};
use super::panes::*;
use super::state::State;
use super::windows::*;
use super::{edit, reload};
use crate::explore::Stage;
use crate::opt::CSE;
use crate::view::Toggle;

/// In the order of the help and the hints, which is that of what people come to do.
/// The layers bring their own digits.
#[rustfmt::skip]
const GROUPS: &[(&str, &[Control])] = &[
    ("Find what is slow", &[
        causes::FINDINGS,
        causes::WHY,
        causes::ROOT_CAUSE,
        allocations::ALLOCATIONS,
        loops::LOOPS,
    ]),
    ("Follow the calls", &[
        bind("Tab", "next_call_site", Action::CallSite(Next), "call", "next call site"),
        bind("BackTab", "previous_call_site", Action::CallSite(Previous), "", "previous call site"),
        callees::DESCEND,
        bind("Backspace", "ascend", Action::Ascend, "out", "ascend to the caller").hinted_if(has_caller),
    ]),
    ("Read the code", &[
        text::SOURCE,
        bind("T", TYPED_VIEW, Action::View(TYPED_VIEW), "typed", "the typed IR").hinted_if(State::has_program),
        bind("Z", "unfold", Action::Unfold, "", "unfold: every statement, or in the source every type"),
        bind("z", "long_types", Action::Toggle(Toggle::LongTypes), "", "long types whole, not folded"),
        bind("h", "hide_stable", Action::Toggle(Toggle::HideStable), "hide", "hide what is stable and allocates nothing"),
        bind("w", "warnings", Action::Toggle(Toggle::Warnings), "warn", "warn of types that do harm"),
        bind("t", "types", Action::Toggle(Toggle::Types), "type", "type annotations"),
        bind("r", "remarks", Action::Toggle(Toggle::Remarks), "remarks", "inference's remarks"),
        bind("s", "highlighting", Action::Toggle(Toggle::Highlighting), "syntax", "syntax highlighting"),
        bind("|", "source_pane", Action::Toggle(Toggle::SourcePane), "", "the source beside the IR"),
        bind(";", "other_pane", Action::Focus, "", "move between the IR and the source beside it"),
    ]),
    ("Fix it and measure", &[
        edit::EDIT,
        reload::RELOAD,
        measure::MEASURE,
        measure::HOTTEST,
        flame::FLAME,
    ]),
    ("Go elsewhere", &[
        bind("{ Alt-Left", "back", Action::History(Previous), "back", "back to where you were").hinted_if(|it| it.history.leads(Previous)),
        bind("} Alt-Right", "forward", Action::History(Next), "", "forward again"),
        calls::CALLS,
        bind("]", "next_call", Action::Call(Next), "", "next call of the list"),
        bind("[", "previous_call", Action::Call(Previous), "", "previous call of the list"),
        calls::METHODS,
        call_graph::CALL_TREE,
        finder::FINDER,
        call_graph::CALLERS,
        prompt::OPEN_CALL,
        bookmarks::BOOKMARK,
        bookmarks::BOOKMARKS,
    ]),
    ("Move and search", &[
        prompt::SEARCH,
        bind("n", "next_match", Action::Match(Next), "", "next match"),
        bind("p", "previous_match", Action::Match(Previous), "", "previous match"),
        bind("m", "next_mark", Action::Mark(Next), "", "next mark: unstable, allocating or changed"),
        bind("u", "next_use", Action::NextUse, "use", "next use of the value"),
        statements::DEFINITION,
        statements::BRANCH,
        bind("Down j", "down", Action::Move(Motion::Lines(1)), "", "down"),
        bind("Up k", "up", Action::Move(Motion::Lines(-1)), "", "up"),
        bind("PageDown Space Ctrl-d Ctrl-f", "page_down", Action::Move(Motion::Pages(1)), "", "a page down"),
        bind("PageUp Ctrl-u Ctrl-b", "page_up", Action::Move(Motion::Pages(-1)), "", "a page up"),
        bind("Home g", "top", Action::Move(Motion::First), "", "to the top"),
        bind("End G", "bottom", Action::Move(Motion::Last), "", "to the bottom"),
        bind("Right", "right", Action::Pan(Next), "", "scroll right, or unfold in a tree"),
        bind("Left", "left", Action::Pan(Previous), "", "scroll left, or fold in a tree"),
    ]),
    ("Compare", &[
        bind("=", "twin", Action::Counterpart, "twin", "go to the statement's twin, or back").hinted_if(has_counterpart),
        calls::COMPARE,
        bind("c", "cse", Action::Stage(Stage::Diff(CSE)), "CSE", "what CSE removes and keeps, or back"),
        bind("> .", "next_pass", Action::Pass(Next), "passes", "the diff of the next pass").hinted_if(State::has_program),
        bind("< ,", "previous_pass", Action::Pass(Previous), "", "the diff of the previous pass"),
    ]),
    ("See what the compiler does", &[
        bind("o", "optimize", Action::Stage(Stage::Optimized), "opt", "optimized code"),
        bind("i", "costs", Action::Toggle(Toggle::Costs), "cost", "the inliner's price of each statement, not time"),
        verdicts::INLINING,
        bind("e", "effects", Action::Toggle(Toggle::Effects), "effects", "the effects of each statement"),
        bind("x", "exceptions", Action::Toggle(Toggle::Exceptions), "throws", "what each statement may throw"),
        verdicts::ATTRIBUTES,
        bind("d", "debug_info", Action::Toggle(Toggle::DebugInfo), "debug", "lines, and the depth of inlining"),
        layers::VALUE,
        bind("C", "compiled", Action::Compiled, "", "the wider signature that Julia compiles"),
        bind("W", "lowered", Action::Stage(Stage::Lowered), "", "lowered code without types, or back"),
        text::SYNTAX,
        text::LLVM,
        text::NATIVE,
        julia::JULIA,
    ]),
    ("Share, set up and leave", &[
        capture::CAPTURE,
        bind("P", "copy", Action::Copy, "", "copy the view as Markdown"),
        bind("V", "theme", Action::Theme, "", "next theme"),
        bind("O", "save_defaults", Action::SaveDefaults, "", "save the theme, view and toggles as defaults"),
        bind("Esc", "cancel", Action::Cancel, "", "cancel work, close a window, clear marks"),
        help::HELP,
        bind("q", "quit", Action::Quit, "quit", "quit").global(),
    ]),
];

pub fn controls() -> impl Iterator<Item = &'static Control> {
    GROUPS.iter().flat_map(|group| group.1)
}

/// With the default keys.
pub fn keymap() -> Keymap {
    let bindings = |controls: &[Control]| controls.iter().map(|it| it.binding).collect();
    Keymap::new(GROUPS.iter().map(|&(title, controls)| (title, bindings(controls))).collect())
}

fn has_caller(state: &State) -> bool {
    state.doc.as_ref().is_some_and(|doc| !doc.page.query.path.is_empty())
}

fn has_counterpart(state: &State) -> bool {
    state.doc.as_ref().is_some_and(|doc| doc.counterpart().is_some())
}
