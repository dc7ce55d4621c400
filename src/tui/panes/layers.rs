//! The pane with the cursor's value under each layer, off and on.

use ratatui::layout::Margin;

use crate::explore::{CompareLayers, LayerComparison};
use crate::lattice::Switch;
use crate::tui::command::Command;
use crate::tui::control::{Context, Control, Pane};
use crate::tui::draw::{Canvas, inside, last_line, line};
use crate::tui::state::State;
use crate::tui::task::Task;
use crate::view::{self, LAYER_HEADINGS, Role, Row};

pub const VALUE: Control =
    Control::pane("v", "value", "layers", "the value with each layer off and on", || {
        Box::new(LayerPane)
    })
    .hinted_if(State::has_program);

struct LayerPane;

impl Pane for LayerPane {
    fn title<'a>(&self, _: Context<'a>) -> &'a str {
        "value"
    }

    fn draw(&self, canvas: &mut Canvas, Context { doc, area, .. }: Context) {
        let (inside, at) = (inside(area).inner(Margin::new(1, 0)), doc.site().origin);
        let Some(readings) = doc.cached::<LayerComparison>().next() else {
            return canvas.put(inside, &Row::of(Role::Dim, "inferring under each layer…"));
        };
        let whose = if doc.page.stage().is_optimized() { "from the typed " } else { "" };
        let title = Row::of(Role::Dim, whose).and(Role::Value, format!("%{} ", at + 1)).and(
            Role::Code,
            readings.now(at).map(|reading| reading.expr.to_string()).unwrap_or_default(),
        );
        canvas.captions(line(area, 0), title, doc.location());
        canvas.captions(last_line(area), view::value_attributes(&readings, at), Row::default());
        let table = view::layer_table(&readings, at, doc.page.query.layers, inside.width.into());
        for (row, area) in table.iter().zip(inside.rows()) {
            canvas.put(area, row);
        }
    }

    fn height(&self) -> u16 {
        (Switch::all().count() + LAYER_HEADINGS + 2) as u16
    }

    fn fetch(&self, Context { doc, .. }: Context) -> Option<Task> {
        let is_missing = doc.cached::<LayerComparison>().next().is_none();
        let request = is_missing.then(|| CompareLayers(doc.page.query.clone()))?;
        let task = Task::new(request, "inferring under each layer", |readings, state| {
            state.doc.as_mut()?.cache(readings);
            None
        });
        Some(
            task.on_failure(|why, _| Some(Command::ClosePane.and(why.report_unless_unavailable()))),
        )
    }
}
