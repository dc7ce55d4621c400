//! Descends into a call, by way of a window if there are several callees.

use super::list::menu;
use crate::explore::{ListDescents, Site, Step};
use crate::listing::Callee;
use crate::tui::command::{Command, Target};
use crate::tui::control::{Control, bind};
use crate::tui::keys::{Action, Direction, TYPED_VIEW};
use crate::tui::state::State;
use crate::tui::task::Task;
use crate::view::{Role, Row};

pub const DESCEND: Control = Control {
    run: Some(descend),
    ..bind("Enter", "descend", Action::Descend, "in", "descend into the call")
};

/// On a line of a text view, the callees of all its statements are listed, unless the cursor has
/// been put on one call.
fn descend(state: &State) -> Option<Command> {
    let doc = state.doc.as_ref()?;
    let (page, statement) = (&doc.page, doc.statement()?);
    let is_on_call = statement.is_dynamic || !statement.callees.is_empty();
    let is_put_on_call = is_on_call && doc.top.is_none();
    let is_on_line = doc.leader.is_some() || state.settings.view != TYPED_VIEW && !is_put_on_call;
    let statements: Vec<_> = match is_on_line {
        true => doc.outline.on_line(doc.line()).collect(),
        false => vec![doc.cursor],
    };
    let of =
        |&at: &usize| page.statements[at].callees.iter().map(move |it| (page.site(at), it.clone()));
    let callees: Vec<_> = statements.iter().flat_map(of).collect();
    if let Some(destination) = doc.in_task().filter(|_| statements.is_empty()) {
        Some(Command::Go(Target::Statement(destination)))
    } else if statements.is_empty() {
        Some(Command::say("No statement comes from this line."))
    } else if !callees.is_empty() {
        Some(pick("Descend into", callees, doc.cursor))
    } else if state.is_paste() || !statement.is_dynamic && statement.inlined.is_empty() {
        refuse(state)
    } else {
        let (site, cursor) = (doc.site(), doc.cursor);
        let title = if statement.is_dynamic { "Methods that it may call" } else { "Inlined from" };
        let request = ListDescents(page.query.clone(), site);
        let task = Task::new(request, "looking for the methods", move |callees, state| {
            let callees: Vec<_> = callees.into_iter().map(|callee| (site, callee)).collect();
            if callees.is_empty() { refuse(state) } else { Some(pick(title, callees, cursor)) }
        });
        task.wait()
    }
}

fn pick(title: &str, callees: Vec<(Site, Callee)>, cursor: usize) -> Command {
    if let [(site, only)] = &callees[..] {
        return Command::Go(Target::Step(Step::Call(*site, only.pick)));
    }
    let task = callees.iter().position(|(_, callee)| callee.is_task);
    let at =
        task.or_else(|| callees.iter().position(|(site, _)| site.index == cursor)).unwrap_or(0);
    let choice = |(site, callee): (Site, Callee)| {
        (Row::of(Role::Plain, callee.label), Step::Call(site, callee.pick))
    };
    menu(title, callees.into_iter().map(choice), at, |&step, _| Command::Go(Target::Step(step)))
        .open()
}

/// Says why the cursor's statement has no callee.
fn refuse(state: &State) -> Option<Command> {
    let statement = state.doc.as_ref()?.statement()?;
    let is_call = statement.is_dynamic || statement.is_invoke();
    Some(match &statement.function {
        _ if statement.is_unreached => Command::say("This statement is never reached."),
        _ if state.is_paste() && is_call => Command::unavailable(
            "The paste has no listing of this callee. Descending needs Julia and the code: \
             rlyeh prog.jl --call 'f(1.0)'",
        ),
        _ if statement.is_dynamic => Command::say("The method is not known until run time."),
        Some(name) if statement.remarks.is_empty() && !state.is_paste() => {
            Command::say(format!("{name} has no Julia code to descend into."))
        }
        _ => {
            let key = state.key(Action::CallSite(Direction::Next));
            Command::say(format!("Nothing to descend into here; {key} finds the next call."))
        }
    })
}
