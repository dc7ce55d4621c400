//! Drives the explorer without a terminal, letting its work settle after each key.
//!
//! It reads none of the user's settings and changes nothing outside its screen.

use std::any::Any;
use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::mpsc::{self, Receiver};

use anyhow::{Context, Result};
use ratatui::buffer::Buffer;

use super::app::{App, Event};
use super::command::{Command, Io};
use super::draw::Painter;
use super::draw::colours::Depth;
use super::state::{Bookmarks, Settings, State};
use super::task::{Reply, TypedJob};
use super::{Keys, Launch, Picture, Size, table};
use crate::explore::{Failure, Measure, Outcome, SaveCapture, Ticket, Worker};

/// The screen after some keys. Those that follow a quit are ignored.
pub fn render(
    launch: Launch,
    keys: &Keys,
    size: Size,
    picture: Picture,
    theme: Option<&str>,
) -> Result<String> {
    let bookmarks = Bookmarks::open(None, &launch.input);
    let settings = Settings::usual(table::keymap(), theme, Depth::True)?;
    let app = App::new(State::new(launch, settings, bookmarks, size));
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
    answers: Receiver<(Ticket, Outcome<Reply>)>,
    post: mpsc::Sender<(Ticket, Outcome<Reply>)>,
}

impl Headless {
    pub fn start(app: App) -> Result<Self> {
        let (post, answers) = mpsc::channel();
        let send = post.clone();
        let worker = app.start_worker(move |ticket, outcome| drop(send.send((ticket, outcome))))?;
        let mut headless = Self { app, worker, answers, post };
        headless.settle(Event::Resize(headless.app.state.size)).map(|_| headless)
    }

    /// Applies an event, and then every answer to the work that it starts.
    pub fn settle(&mut self, event: Event) -> Result<ControlFlow<()>> {
        let mut events = VecDeque::from([event]);
        while let Some(event) = events.pop_front() {
            for io in self.app.update(event) {
                match io {
                    Io::Submit(job) => {
                        if let Some(news) = withheld(&*job) {
                            events.push_back(Event::Answer(Err(Failure::Unavailable(news))));
                        } else {
                            let post = self.post.clone();
                            job.submit(
                                &self.worker,
                                Box::new(move |ticket, it| drop(post.send((ticket, it)))),
                            );
                        }
                    }
                    Io::Cancel => self.worker.cancel(),
                    Io::Edit(editor) => {
                        events
                            .push_back(Event::Report(Command::say(format!("Would run {editor}"))));
                    }
                    Io::Copy(text) => {
                        events.push_back(Event::Report(Command::Alert("Would copy", text)))
                    }
                    Io::Quit => return Ok(ControlFlow::Break(())),
                    Io::Fail(error) => return Err(error),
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
        let mut buffer = Buffer::empty(self.app.state.size.area());
        let mut painter = Painter::new(self.app.state.settings.theme());
        self.app.draw(&mut painter, &mut buffer);
        if let Some(request) = painter.request().filter(|_| picture != Picture::Text) {
            painter.learn(request.answer());
            self.app.draw(&mut painter, &mut buffer);
        }
        picture.of(&buffer)
    }
}

/// What is said in place of a job that would change something outside the screen.
fn withheld(job: &dyn Any) -> Option<String> {
    let save = job.downcast_ref::<TypedJob<SaveCapture>>();
    let run = job.downcast_ref::<TypedJob<Measure>>();
    let save = save.map(|it| format!("Would save {}", it.request.path.display()));
    save.or(run.map(|it| format!("Would run {}", it.request.call)))
}
