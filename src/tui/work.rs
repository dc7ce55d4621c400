//! The jobs that the explorer waits for, those that run behind its back, and their answers.

use std::collections::VecDeque;
use std::path::PathBuf;

use anyhow::{Error, Result, anyhow};

use super::app::{App, Aside, Command, Press};
use super::arrival::Arrival;
use super::keys::{Action, Key};
use super::views::View;
use crate::explore::{Agreement, Ancestry, Answer, Job, Query, Question, Rendering};

pub struct Work {
    pub waiting: Option<Waiting>,
    /// The job in hand while none is waited for.
    pub background: Option<Background>,
    /// Keys that were pressed for a screen that has yet to come.
    typed_ahead: VecDeque<Key>,
    /// Whether the program was saved while a reload had to wait.
    pub is_reload_due: bool,
    pub ticks: usize,
    pub frames_inferred: usize,
}

pub struct Waiting {
    pub purpose: Purpose,
    /// For the line of progress: `inferring f(1)`.
    pub doing: String,
}

pub enum Purpose {
    Input,
    /// With its query, unless a route leads there.
    Page(Option<Query>, Arrival),
    Explanation(Question),
    /// With the view to switch to, if a key asked for one.
    Text(Rendering, Option<View>),
    /// With the key that needs it.
    Graph(Action),
    Callers(Ancestry),
    /// With the capture that is to be saved once it is done.
    Reload(Option<Saving>),
    Save(Saving),
    /// The answer says what it is for.
    Other,
}

pub struct Saving {
    pub path: PathBuf,
    pub overwrite: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Background {
    /// Inferring under the other layers can be slow, so a chain does not wait for it.
    Sharpenings,
    Survey,
    Comparison,
    Audit,
    Source,
}

impl Work {
    pub fn opening() -> Self {
        Self {
            waiting: Some(Waiting { purpose: Purpose::Input, doing: "loading".to_owned() }),
            background: None,
            typed_ahead: VecDeque::new(),
            is_reload_due: false,
            ticks: 0,
            frames_inferred: 0,
        }
    }

    /// Whether an answer is still to come.
    pub fn is_busy(&self) -> bool {
        self.waiting.is_some() || self.background.is_some()
    }

    pub fn purpose(&self) -> Option<&Purpose> {
        self.waiting.as_ref().map(|waiting| &waiting.purpose)
    }

    pub fn tick(&mut self, frames_inferred: usize) {
        self.ticks += 1;
        self.frames_inferred = frames_inferred;
    }

    pub fn next_typed_ahead(&mut self) -> Option<Press> {
        self.waiting.is_none().then(|| self.typed_ahead.pop_front().map(Press::Key))?
    }

    pub fn wait(
        &mut self,
        job: Job,
        purpose: Purpose,
        doing: impl Into<String>,
    ) -> Option<Command> {
        self.waiting = Some(Waiting { purpose, doing: doing.into() });
        (self.background, self.ticks, self.frames_inferred) = (None, 0, 0);
        Some(Command::Submit(job))
    }
}

impl App {
    /// Starts the work that is due once nothing is waited for, and stops what is no longer wanted.
    pub fn resume(&mut self) -> Option<Command> {
        if self.work.waiting.is_some() {
            return None;
        }
        if std::mem::take(&mut self.work.is_reload_due) {
            return self.reload();
        }
        let (kind, job) = self.background_job().unzip();
        if std::mem::replace(&mut self.work.background, kind) == kind {
            return None;
        }
        (self.work.ticks, self.work.frames_inferred) = (0, 0);
        Some(job.map_or(Command::Cancel, Command::Submit))
    }

    pub fn press_while_waiting(&mut self, key: Key) -> Option<Command> {
        let keymap = &self.settings.keymap;
        let opens_prompt = |action| {
            matches!(
                action,
                Action::Search | Action::Finder | Action::OpenCall | Action::SaveCapture
            )
        };
        let mut earlier = self.work.typed_ahead.iter().flat_map(|&key| keymap.action(key));
        let is_typing = matches!(self.work.purpose(), Some(Purpose::Graph(Action::Finder)))
            || earlier.any(opens_prompt);
        match (keymap.action(key), self.work.purpose()) {
            (Some(Action::Quit), _) if !is_typing => Some(Command::Quit),
            (Some(Action::Cancel), _) => self.cancel(),
            (Some(Action::Layer(layer)), Some(Purpose::Page(Some(query), arrival)))
                if self.work.typed_ahead.is_empty() && matches!(arrival, Arrival::Switched(_)) =>
            {
                let (query, arrival) = (query.clone(), *arrival);
                let layers = self.switch(layer);
                self.request(Query { layers, ..query }, arrival)
            }
            _ => {
                self.work.typed_ahead.push_back(key);
                None
            }
        }
    }

    /// Gives up the background job, if it has run for long enough to be seen.
    pub fn cancel_background(&mut self) -> Option<Command> {
        let kind = self.work.background.filter(|_| self.work.ticks > 0)?;
        self.give_up(kind, "cancelled");
        self.say("Cancelled.")
    }

    pub fn receive(&mut self, outcome: Result<Answer>) -> Option<Command> {
        let purpose = self.work.waiting.take().map(|waiting| waiting.purpose);
        let background = self.work.background.take();
        let answer = match outcome {
            Ok(answer) => answer,
            Err(error) => return self.fail(error, purpose, background),
        };
        match (answer, purpose) {
            (Answer::Opened(entries), _) => self.begin(entries),
            (Answer::Page(page, warnings), Some(Purpose::Page(asked, arrival))) => {
                self.arrive(*page, asked, arrival);
                self.warn(&warnings)
            }
            (Answer::Reloaded { page, warnings }, purpose) => {
                let command = self.receive_reload(page.map(|page| *page));
                match purpose {
                    Some(Purpose::Reload(Some(Saving { path, overwrite })))
                        if command.is_none() =>
                    {
                        self.save_capture(path, overwrite)
                    }
                    _ => self.warn(&warnings).or(command),
                }
            }
            (Answer::Lapsed, Some(Purpose::Save(saving))) => self.reload_for(Some(saving)),
            (Answer::Lapsed, _) => self.reload(),
            (Answer::Explained(explanation), purpose) => {
                self.receive_explanation(explanation, purpose)
            }
            (Answer::Compared(agreement), _) => {
                self.shown.as_mut()?.agree(agreement);
                None
            }
            (Answer::Listings(Ok(listings)), _) => {
                self.shown.as_mut()?.julias_listings = Some(listings);
                self.show_julias()
            }
            (Answer::Listings(Err(reason)), _) => {
                self.say(&format!("No listing from Julia: {reason}."))
            }
            (Answer::Audited(audit), _) => {
                let shown = self.shown.as_mut()?;
                (shown.audit, shown.is_audited) = (audit, true);
                None
            }
            (Answer::Surveyed(survey), _) => {
                self.shown.as_mut()?.survey = Some(survey);
                None
            }
            (Answer::Text(text), purpose) => self.receive_text(text, purpose),
            (Answer::Graph(graph), Some(Purpose::Graph(action))) => {
                self.shown.as_mut()?.graph = Some(graph.into());
                self.act(action)
            }
            (Answer::Callers(callers), Some(Purpose::Callers(ancestry))) => {
                self.receive_callers(callers, ancestry)
            }
            (Answer::Descents(callees), _) => self.receive_descents(callees),
            (Answer::Methods(offers), _) => self.receive_offers(offers),
            (Answer::Editor(editor), _) => Some(Command::Edit(editor)),
            (Answer::Saved(path), _) => self.explain("Saved", &format!("Saved {}", path.display())),
            (Answer::Exists(path), _) => self.ask_to_overwrite(path),
            (Answer::Unavailable(_), None) => self.give_up(background?, "not available"),
            (Answer::Unavailable(reason), Some(purpose)) => {
                self.forgo(&purpose);
                match purpose {
                    Purpose::Text(_, None) => {
                        let view = self.settings.view.name();
                        self.say(&format!("This frame has no {view} view here, so this is its IR."))
                    }
                    _ => self.explain("Not available", &reason),
                }
            }
            (Answer::Page(..) | Answer::Graph(_) | Answer::Callers(_), _) => None,
        }
    }

    fn warn(&mut self, warnings: &[String]) -> Option<Command> {
        (!warnings.is_empty()).then(|| self.say(&warnings.join("; ")))?
    }

    fn cancel(&mut self) -> Option<Command> {
        self.work.typed_ahead.clear();
        match self.work.waiting.take()?.purpose {
            Purpose::Input | Purpose::Other if self.shown.is_none() && self.calls.is_empty() => {
                return Some(Command::Fail(anyhow!("cancelled")));
            }
            Purpose::Text(_, None) => self.settings.view = View::Typed,
            _ => {}
        }
        self.say("Cancelled.");
        Some(Command::Cancel)
    }

    fn fail(
        &mut self,
        error: Error,
        purpose: Option<Purpose>,
        background: Option<Background>,
    ) -> Option<Command> {
        self.work.typed_ahead.clear();
        if self.shown.is_none() && !self.calls.has_choice() {
            return Some(Command::Fail(error));
        }
        match (purpose, background) {
            (Some(Purpose::Reload(_)), _) => return self.fail_to_reload(&error),
            (Some(purpose), _) => self.forgo(&purpose),
            (None, Some(Background::Source)) => return self.give_up(Background::Source, ""),
            (None, Some(kind)) => drop(self.give_up(kind, "Julia did not answer")),
            (None, None) => {}
        }
        self.complain(&error)
    }

    /// Keeps what cannot be had from being asked for again and again.
    fn forgo(&mut self, purpose: &Purpose) {
        match (purpose, &mut self.shown) {
            (Purpose::Text(rendering, _), Some(shown)) => shown.lacks.push(*rendering),
            (Purpose::Page(_, Arrival::Retraced(direction, _)), _) => {
                self.history.forget_nearest(*direction);
            }
            _ => {}
        }
    }

    fn give_up(&mut self, kind: Background, reason: &'static str) -> Option<Command> {
        match kind {
            Background::Sharpenings => self.add_sharpenings(&[]),
            Background::Survey => self.aside = Aside::Following,
            Background::Comparison => self.shown.as_mut()?.agree(Agreement::Unknown(reason)),
            Background::Audit => self.shown.as_mut()?.is_audited = true,
            Background::Source => self.shown.as_mut()?.lacks.push(Rendering::Source),
        }
        None
    }

    /// The next piece of work that the user is not kept waiting for.
    fn background_job(&self) -> Option<(Background, Job)> {
        let shown = self.shown.as_ref()?;
        let query = || shown.page.query.clone();
        if let Some(at) = self.untried_statement() {
            Some((Background::Sharpenings, Job::Explain(query(), Question::WhichLayers(at))))
        } else if self.aside == Aside::Survey && shown.survey.is_none() {
            Some((Background::Survey, Job::Survey(query())))
        } else if self.is_compared() && shown.agreement.is_none() {
            Some((Background::Comparison, Job::Compare(shown.page.claims.clone())))
        } else if !shown.is_audited {
            Some((Background::Audit, Job::Audit(query())))
        } else if self.awaits_source() {
            Some((Background::Source, Job::Text(query(), Rendering::Source)))
        } else {
            None
        }
    }

    /// Whether the page in view is held against Julia's own inference.
    pub fn is_compared(&self) -> bool {
        self.session.wants_reference && !self.is_paste()
    }

    pub fn is_paste(&self) -> bool {
        self.shown.as_ref().is_some_and(|shown| shown.page.form.is_some())
    }
}
