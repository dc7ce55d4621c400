//! Drives the explorer without a terminal, letting its work settle after each key.

use std::ops::ControlFlow;
use std::sync::mpsc::{self, Receiver};

use anyhow::{Context, Result};
use ratatui::buffer::Buffer;
use unicode_width::UnicodeWidthStr;

use super::app::{App, Event};
use super::draw::draw;
use super::paint::Painter;
use super::theme::Theme;
use super::{Keys, Session, Size};
use crate::explore::{Answer, Worker};

/// The screen as text after some keys. Those that follow a quit are ignored.
pub fn render(session: Session, keys: &Keys, size: Size) -> Result<String> {
    let mut headless = Headless::open(session, size)?;
    for &key in &keys.0 {
        if headless.settle(Event::Key(key))?.is_break() {
            break;
        }
    }
    Ok(headless.screen())
}

pub struct Headless {
    pub app: App,
    worker: Worker,
    answers: Receiver<(u64, Result<Answer>)>,
}

impl Headless {
    pub fn open(session: Session, size: Size) -> Result<Self> {
        let app = App::new(&session, size);
        let (post, answers) = mpsc::channel();
        let deliver = move |job, outcome| drop(post.send((job, outcome)));
        let worker = Worker::start(session.input, session.calls, deliver)?;
        let mut headless = Self { app, worker, answers };
        headless.settle(Event::Resize(size)).map(|_| headless)
    }

    /// Applies an event, and then every answer to the work that it starts.
    pub fn settle(&mut self, mut event: Event) -> Result<ControlFlow<()>> {
        loop {
            if let Some(command) = self.app.update(event)
                && command.obey(&self.worker)?.is_break()
            {
                return Ok(ControlFlow::Break(()));
            }
            if !self.app.is_busy() {
                return Ok(ControlFlow::Continue(()));
            }
            let answer = self.answers.iter().find(|answer| self.worker.wants(answer.0));
            event = Event::Answer(answer.context("the engine has stopped")?.1);
        }
    }

    pub fn screen(&self) -> String {
        let mut buffer = Buffer::empty(self.app.size.area());
        draw(&self.app, &mut Painter::new(Theme::colourless(), None), &mut buffer);
        let mut text = String::new();
        for y in 0..buffer.area.height {
            let mut line = String::new();
            let mut x = 0;
            while let Some(cell) = buffer.cell((x, y)) {
                line += cell.symbol();
                x += cell.symbol().width().max(1) as u16;
            }
            text += line.trim_end();
            text.push('\n');
        }
        text
    }
}
