//! Drives the explorer without a terminal, letting its work settle after each key.
//!
//! It reads none of the user's settings and changes nothing outside its screen.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::mpsc::{self, Receiver};

use anyhow::{Context, Result};
use ratatui::buffer::Buffer;

use super::app::{App, Command, Event};
use super::bookmarks::Bookmarks;
use super::colours::Depth;
use super::draw::{Painter, draw};
use super::settings::Settings;
use super::window::Window;
use super::{Keys, Picture, Session, Size};
use crate::explore::{Answer, Job, Ticket, Worker};

/// The screen after some keys. Those that follow a quit are ignored.
pub fn render(
    session: Session,
    keys: &Keys,
    size: Size,
    picture: Picture,
    theme: Option<&str>,
) -> Result<String> {
    let bookmarks = Bookmarks::open(None, &session.input);
    let app = App::new(session, Settings::usual(theme, Depth::True)?, bookmarks, size);
    let mut headless = Headless::start(app)?;
    for &press in &keys.0 {
        if headless.settle(Event::Press(press))?.is_break() {
            break;
        }
    }
    Ok(headless.picture(picture))
}

pub struct Headless {
    pub app: App,
    worker: Worker,
    answers: Receiver<(Ticket, Result<Answer>)>,
    post: mpsc::Sender<(Ticket, Result<Answer>)>,
}

impl Headless {
    pub fn start(app: App) -> Result<Self> {
        let (post, answers) = mpsc::channel();
        let send = post.clone();
        let deliver =
            move |job, outcome| drop(send.send((job, Answer::of(outcome, Answer::Opened))));
        let Session { input, calls, wants_reference, .. } = app.session.clone();
        let worker = Worker::start(input, calls, wants_reference, deliver)?;
        let mut headless = Self { app, worker, answers, post };
        headless.settle(Event::Resize(headless.app.size)).map(|_| headless)
    }

    /// Applies an event, and then every answer to the work that it starts.
    pub fn settle(&mut self, event: Event) -> Result<ControlFlow<()>> {
        let mut events = VecDeque::from([event]);
        while let Some(event) = events.pop_front() {
            for command in self.app.update(event) {
                let untold = |news| Event::Answer(Ok(Answer::Unavailable(news)));
                match command {
                    Command::Submit(Job::Save { path, .. }) => {
                        events.push_back(untold(format!("Would save {}", path.display())));
                    }
                    Command::Submit(job) => {
                        let post = self.post.clone();
                        job.submit(&self.worker, move |job, outcome| {
                            drop(post.send((job, outcome)))
                        });
                    }
                    Command::Cancel => self.worker.cancel(),
                    Command::Edit(editor) => {
                        events.push_back(Event::Outcome(Ok(format!("Would run {editor}"))));
                    }
                    Command::Copy(text) => {
                        self.app.show(Window::prose("Would copy", &text));
                        events.push_back(Event::Resize(self.app.size));
                    }
                    Command::Quit => return Ok(ControlFlow::Break(())),
                    Command::Fail(error) => return Err(error),
                }
            }
            if events.is_empty() && self.app.work.is_busy() {
                let answer = self.answers.iter().find(|answer| self.worker.wants(answer.0));
                events.push_back(Event::Answer(answer.context("the engine has stopped")?.1));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    pub fn picture(&self, picture: Picture) -> String {
        let mut buffer = Buffer::empty(self.app.size.area());
        let mut painter = Painter::new(self.app.settings.theme());
        draw(&self.app, &mut painter, &mut buffer);
        if let Some(request) = painter.request().filter(|_| picture != Picture::Text) {
            painter.learn(request.answer());
            draw(&self.app, &mut painter, &mut buffer);
        }
        picture.of(&buffer)
    }
}
