//! Routes each event to the part of the screen that it is for, and carries out the commands.

use anyhow::Result;
use ratatui::buffer::Buffer;
use ratatui::layout::Position;

use super::bars::Bars;
use super::command::{Command, Footer, Io, Overlay, Reason};
use super::control::Context;
use super::draw::{Canvas, Painter, indented, line};
use super::keys::{Action, Gesture, Key, Press};
use super::layout::Size;
use super::navigation::{self, Navigator};
use super::panes::Panes;
use super::state::{Launch, State};
use super::task::{Reply, reply};
use super::windows::{calls, notice, prompt};
use super::work::Work;
use super::{reload, table};
use crate::explore::{Outcome, Stage, Ticket, Worker};
use crate::view::{Role, Row, Toggle};

pub struct App {
    pub state: State,
    pub work: Work,
    pub panes: Panes,
    pub overlay: Option<Box<dyn Overlay>>,
    /// Stands in place of the hints until the next key.
    pub message: Option<Row>,
    navigator: Navigator,
    /// What the event in hand has asked of the driver so far.
    io: Vec<Io>,
}

pub enum Event {
    Press(Press),
    Resize(Size),
    /// The outcome of the latest job.
    Answer(Outcome<Reply>),
    /// Time has passed while work goes on.
    Tick {
        frames_inferred: usize,
    },
    /// The program, or a file that it includes, was saved.
    Saved,
    /// The driver has something to tell the user.
    Report(Command),
}

impl App {
    pub fn new(state: State) -> Self {
        let (work, navigator) = (Work::opening(), Navigator::new());
        let panes = Panes::new(table::controls());
        Self { state, work, panes, navigator, overlay: None, message: None, io: Vec::new() }
    }

    /// Opens the input. `post` gets the first answer, which the app is already waiting for.
    pub fn start_worker(
        &self,
        post: impl FnOnce(Ticket, Outcome<Reply>) + Send + 'static,
    ) -> Result<Worker> {
        let Launch { input, calls, wants_reference, own_modules, .. } = self.state.launch.clone();
        Worker::start(input, calls, wants_reference, own_modules, |ticket, entries| {
            post(ticket, reply(entries, calls::begin))
        })
    }

    pub fn update(&mut self, event: Event) -> Vec<Io> {
        let mut command = None;
        match event {
            Event::Press(press) => command = self.press(press),
            Event::Answer(outcome) => command = self.work.receive(outcome, &mut self.state),
            Event::Saved => command = self.work.note_save(),
            Event::Report(report) => command = Some(report),
            Event::Resize(size) => self.state.size = size,
            Event::Tick { frames_inferred } => self.work.tick(frames_inferred),
        }
        loop {
            self.run(command);
            self.layout();
            let Some(key) = self.work.next_typed_ahead() else { break };
            command = self.press(Press::Key(key));
        }
        if !self.work.is_waiting() {
            let task = self.overlay.as_ref().and_then(|overlay| overlay.prefetch(&self.state));
            let command = self.work.prefetch(task.or_else(|| self.panes.prefetch(&self.state)));
            self.run(command);
        }
        std::mem::take(&mut self.io)
    }

    pub fn draw(&self, painter: &mut Painter, buffer: &mut Buffer) {
        let (state, areas) = (&self.state, self.panes.areas(&self.state));
        painter.start_screen(state.settings.theme(), state.has(Toggle::Highlighting));
        let canvas = &mut Canvas { search: &state.search, painter, buffer };
        canvas.clear(canvas.buffer.area);
        if let Some(cx) = Context::of(state) {
            self.panes.draw(canvas, self.docked_at(), cx);
        } else {
            canvas.put(areas.header, &Row::of(Role::Title, " rlyeh"));
            let notice = match self.has_prompt() {
                true => Row::of(Role::Remark, prompt::CALL_ADVICE),
                false => self.work.progress(state).unwrap_or_default(),
            };
            let middle = line(areas.body, usize::from(areas.body.height / 2));
            let indent = usize::from(middle.width).saturating_sub(notice.width()) / 2;
            canvas.put(indented(middle, indent), &notice);
        }
        self.bars().draw(&areas, canvas);
        if let Some(overlay) = &self.overlay {
            overlay.draw(canvas, state);
        }
    }

    fn press(&mut self, press: Press) -> Option<Command> {
        self.message = None;
        match (press, &mut self.overlay) {
            (Press::Key(key), _) if self.work.is_waiting() => self.press_while_waiting(key),
            (Press::Mouse(..), _) if self.work.is_waiting() => None,
            (Press::Mouse(gesture, position), _) => self.point(gesture, position),
            (Press::Key(key), Some(overlay)) => overlay.press(key, &self.state),
            (Press::Key(key), None) => self.state.settings.keymap.action(key).map(Command::Act),
        }
    }

    fn press_while_waiting(&mut self, key: Key) -> Option<Command> {
        let keymap = &self.state.settings.keymap;
        match (keymap.action(key), self.work.page()) {
            (Some(Action::Quit), _) if !self.work.expects_text(keymap) => {
                Some(Command::Io(Io::Quit))
            }
            (Some(Action::Cancel), _) => self.work.cancel(&mut self.state),
            // A second layer joins the switch that is under way, instead of waiting for it.
            (Some(Action::Layer(layer)), Some((query, Reason::LayerSwitch(site))))
                if !self.work.has_typed_ahead() =>
            {
                self.navigator.switch_layer(layer, query.clone(), site)
            }
            _ => {
                self.work.type_ahead(key);
                None
            }
        }
    }

    fn point(&mut self, gesture: Gesture, position: Position) -> Option<Command> {
        let button = self.bars().action_at(&self.panes.areas(&self.state), position);
        let action = gesture.action().or(button);
        match &mut self.overlay {
            Some(overlay) => overlay.point(action, position, &self.state),
            None => self.panes.point(action, position, &self.state),
        }
    }

    fn act(&mut self, action: Action) -> Option<Command> {
        let state = &mut self.state;
        if let Some(run) = table::controls().find(|it| it.action() == action).and_then(|it| it.run)
        {
            return run(state);
        }
        match action {
            Action::Quit => Some(Command::Io(Io::Quit)),
            Action::Cancel => {
                state.search.clear();
                state.doc.as_mut()?.changes = Default::default();
                self.panes.focus_main();
                self.work.cancel(state)
            }
            Action::Toggle(toggle) => {
                state.settings.set_toggle(toggle, !state.has(toggle));
                self.unlit_switch(toggle)
            }
            Action::Theme => {
                state.settings.themes.rotate_left(1);
                let (name, key) = (&state.settings.theme().name, state.key(Action::SaveDefaults));
                Some(Command::say(format!("Theme: {name}. {key} saves it as the default.")))
            }
            Action::SaveDefaults => Some(self.save_defaults()),
            _ => self.navigator.act(action, state).or_else(|| self.panes.act(action, state)),
        }
    }

    /// Says what a key has done, if the screen has no room for its light.
    fn unlit_switch(&self, toggle: Toggle) -> Option<Command> {
        let (state, action) = (&self.state, Action::Toggle(toggle));
        let binding = state.settings.keymap.binding(action).filter(|it| !it.hint.is_empty())?;
        let outcome = if state.has(toggle) { "On" } else { "Off" };
        let is_lit = self.bars().shows(action, &self.panes.areas(state));
        (!is_lit).then(|| Command::say(format!("{outcome}: {}.", binding.help)))
    }

    fn save_defaults(&mut self) -> Command {
        let is_optimized = match &self.state.doc {
            Some(doc) if self.state.has_program() => doc.page.stage() == Stage::Optimized,
            _ => self.state.settings.is_optimized,
        };
        match self.state.settings.save(is_optimized) {
            Ok(file) => {
                let news = format!("Saved as defaults in {}", file.display());
                self.state.settings.is_optimized = is_optimized;
                Command::Notify("Saved", news)
            }
            Err(error) => Command::error(&error),
        }
    }

    /// Carries out a command, and those that it leads to.
    fn run(&mut self, mut next: Option<Command>) {
        while let Some(command) = next {
            next = self.step(command);
        }
    }

    fn step(&mut self, command: Command) -> Option<Command> {
        match command {
            Command::All(all) => all.into_iter().for_each(|command| self.run(Some(command))),
            Command::Act(action) => return self.act(action),
            Command::Say(row) => self.message = Some(row),
            Command::Notify(title, text) => {
                return Some(notice::notify(title, text, self.state.size));
            }
            Command::Alert(title, text) => return Some(notice::open(title, &text)),
            Command::Open(overlay) => self.overlay = Some(overlay),
            Command::CloseWindow if self.has_prompt() => {}
            Command::Close | Command::CloseWindow => self.overlay = None,
            Command::ClosePane => self.panes.close_lower(),
            Command::SetView(view) => self.state.settings.view = view,
            Command::SetSearch(text) => self.state.search = text,
            Command::SetBookmarks(own) => self.state.bookmarks.own = own,
            Command::Remember => self.state.history.leave(self.state.doc.as_ref()?),
            Command::Select(index) => self.state.doc.as_mut()?.select(index),
            Command::Reveal(index) => {
                return Some(self.panes.reveal(index, Context::of(&self.state)?));
            }
            Command::SelectUse(index) => self.state.doc.as_mut()?.select_use(index),
            Command::SelectLine(leader) => self.state.doc.as_mut()?.select_line(leader),
            Command::Go(target) => return navigation::go(target, &mut self.state),
            Command::Show(page, asked, reason) => {
                let next = self.navigator.show(*page, asked, reason, &mut self.state);
                self.panes.reset(Context::of(&self.state)?);
                return Some(next);
            }
            Command::Reload(then) => return reload::task(&self.state, then).wait(),
            Command::Resume(reply) => return reply(&mut self.state),
            Command::Wait(task) => return Some(self.work.wait(task)),
            Command::Io(io) => self.io.push(io),
        }
        None
    }

    /// Fetches what the screen cannot do without, and fits every part to its cursor and its area.
    fn layout(&mut self) {
        if !self.work.is_waiting() {
            self.run(match self.state.doc {
                Some(_) => self.panes.fetch_view(&self.state).map(Command::Wait),
                None => self.overlay.is_none().then(|| calls::list(&self.state)),
            });
        }
        self.panes.layout(self.docked_at(), &mut self.state);
        if let Some(overlay) = &mut self.overlay {
            overlay.layout(&self.state);
        }
    }

    fn bars(&self) -> Bars<'_> {
        let (state, overlay) = (&self.state, self.overlay.as_deref());
        // With nothing else on the screen, progress is shown in its middle.
        let progress =
            self.work.progress(state).filter(|_| state.doc.is_some() || overlay.is_some());
        Bars {
            state,
            overlay,
            layers: self.work.page().map_or(state.layers(), |(query, _)| query.layers),
            view: self.panes.view(state),
            news: progress.or_else(|| self.message.clone()),
        }
    }

    fn docked_at(&self) -> Option<u16> {
        self.overlay.as_ref()?.docked_at(&self.state)
    }

    fn has_prompt(&self) -> bool {
        self.overlay.as_ref().is_some_and(|it| matches!(it.footer(0), Footer::Prompt(_)))
    }
}
