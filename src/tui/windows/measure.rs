//! Runs the call once the user has said so, and follows its profile down.

use super::prompt::{self, Question};
use crate::explore::{Locate, Measure, Page};
use crate::profile::{Progress, Stop, hottest_path};
use crate::tui::command::{Command, Reason, Target};
use crate::tui::control::Control;
use crate::tui::state::State;
use crate::tui::task::Task;
use crate::tui::widgets::Field;
use crate::view::{self, Role, Row, measured};

pub const MEASURE: Control =
    Control::run("!", "measure", "measure", "run the call, and measure its time and memory", ask)
        .takes_text()
        .hinted_if(|state| state.launch.is_live());

pub const HOTTEST: Control =
    Control::run("*", "hottest", "", "follow the hottest path down", follow_hottest);

fn ask(state: &State) -> Option<Command> {
    let page = &state.doc.as_ref()?.page;
    Some(match Measure::obstacle(&state.launch.input) {
        Some(why) => Command::unavailable(why),
        None => {
            prompt::ask(Consent, Field::new(page.measured.call().unwrap_or(&page.query.call), &[]))
        }
    })
}

/// The call can be edited, since the one in view may have types in place of values.
struct Consent;

impl Question for Consent {
    const LABEL: &str = "run: ";

    fn answer(&self, text: &str, state: &State) -> Option<Command> {
        let call = Some(text.trim()).filter(|call| !call.is_empty())?.to_owned();
        let (doc, progress) = (state.doc.as_ref()?, Progress::default());
        let (site, doing) = (doc.site(), format!("running {call}"));
        let request = Measure { query: doc.page.query.clone(), call, progress: progress.clone() };
        let mut task = Task::new(request, doing, move |page: Page, _| {
            let basis = measured::basis(page.measured.profile.as_ref()?).join("; ");
            Some(Command::Show(Box::new(page), None, Reason::Jump(site)).and(Command::say(basis)))
        });
        task.pending.stage = Some(progress);
        task.wait()
    }

    fn advice(&self, field: &Field) -> &'static str {
        match field.text().contains("::") {
            true => "give values, not ::Types; Enter runs it",
            false => "Enter runs it at least three times",
        }
    }
}

/// For a key that needs a profile when there is none.
pub fn lack(state: &State) -> Command {
    match Measure::obstacle(&state.launch.input) {
        Some(why) => Command::unavailable(format!("Nothing has been measured. {why}")),
        None => {
            let key = state.key(MEASURE.action());
            Command::say(format!("Nothing has been measured; {key} runs the call."))
        }
    }
}

/// Goes to the last line of the user's own on the path, and from there on one call at a time.
fn follow_hottest(state: &State) -> Option<Command> {
    let doc = state.doc.as_ref()?;
    let Page { query, summary, measured, statements, source, .. } = &doc.page;
    let Some(profile) = &measured.profile else { return Some(lack(state)) };
    let lines = statements.iter().map(|it| it.span.line).chain(source.iter().map(|it| it.0));
    let lines = summary.line..=lines.max().unwrap_or(0).max(summary.line);
    let path = hottest_path(profile, &measured.way, (&summary.file, lines), query.path.is_empty());
    let Some((first, _)) = path.first() else {
        return Some(Command::say("No sample was taken in this frame."));
    };
    let is_on_it = (&first.frame.file, first.frame.line) == (&summary.file, doc.line());
    let last_own = path.iter().rposition(|(stop, _)| stop.own_line.is_some());
    let count = last_own.unwrap_or(0).max(is_on_it.into()) + 1;
    if count > path.len() {
        return Some(Command::say(
            "The hottest path ends here: this line spends most of it itself.",
        ));
    }
    let (mut stops, shares): (Vec<_>, Vec<_>) = path.into_iter().unzip();
    let next = stops.split_off(count).into_iter().next();
    go(Locate { from: query.clone(), stops, next }, move |index| {
        format!("{} of the time goes this way", measured::percent(shares[index]))
    })
}

/// `figure` gives the words for the stop that was reached.
pub fn go(
    locate: Locate,
    figure: impl FnOnce(usize) -> String + Send + 'static,
) -> Option<Command> {
    let stops = locate.stops.clone();
    let task = Task::new(locate, "finding the frame", move |found, _| {
        let last = name(stops.last()?);
        let Some((destination, index)) = found else {
            return Some(Command::say(format!("No call that is known here leads to {last}.")));
        };
        let mut news = Row::of(Role::Title, name(&stops[index]));
        news.push(Role::Remark, format!(": {}", figure(index)));
        if index + 1 < stops.len() {
            news.push(Role::Dim, format!("; no known call leads on to {last}"));
        }
        Some(Command::Say(news).and(Command::Go(Target::Statement(destination))))
    });
    task.wait()
}

/// `force at sim.jl:12`.
pub fn name(Stop { frame, own_line }: &Stop) -> String {
    let line = own_line.as_ref().unwrap_or(frame);
    match frame.is_runtime() {
        true => frame.function.clone(),
        false => format!("{} at {}", frame.name(), view::place(&line.file, line.line)),
    }
}
