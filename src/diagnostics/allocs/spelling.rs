//! The user's own code with a dot on each operator, for advice to quote.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::fusion::{Fusion, Step};
use crate::diagnostics::contexts::Context;
use crate::diagnostics::point::Point;
use crate::infer::FrameId;
use crate::source::{Node, Syntax, Written};
use crate::types::Memo;

/// A frame's definition, with the node of each call that is surely matched.
pub struct Source {
    syntax: Syntax,
    body: usize,
    calls: FxHashMap<usize, usize>,
}

/// An expression with its dots, and the assignment whose value it is.
pub struct Dotted {
    pub value: String,
    /// What is assigned to, and the operator, such as `=`, `+=` or `.=`.
    pub assignment: Option<(String, String)>,
    /// As in `a[:, j] .+= b`, which copies the slice to read it.
    pub is_slice_update: bool,
}

type Edits = Vec<(Range<usize>, String)>;

impl Source {
    pub fn of(context: Context) -> Option<Rc<Source>> {
        let (frame, world) = (context.frame(), &context.calls.tree.analysis.world);
        let read = || {
            let parsed =
                frame.method.is_users.then(|| world.facts.parsed_source(frame.instance.method));
            let syntax = Syntax::new(parsed??);
            let Written { body, calls, .. } = Written::find(&world.types, frame, &syntax)?;
            Some(Rc::new(Source { body: body.id, calls, syntax }))
        };
        context.calls.cache::<Memo<FrameId, Option<Rc<Source>>>>().get(context.frame_id(), read)
    }

    pub fn call(&self, point: Point) -> Option<Node<'_>> {
        self.calls.get(&point.at).map(|&id| self.syntax.node(id))
    }

    pub fn body(&self) -> Node<'_> {
        self.syntax.node(self.body)
    }

    /// `buffer`, or another name if the definition has that one.
    pub fn unused_name(&self) -> String {
        let numbered = (2..).map(|number| format!("buffer{number}"));
        let mut names = ["buffer".to_owned()].into_iter().chain(numbered);
        let is_free = |name: &String| self.syntax.nodes().all(|it| it.name() != Some(name));
        names.find(is_free).expect("the numbers have no end")
    }

    pub fn dotted(&self, fusion: &Fusion) -> Option<Dotted> {
        let (root, mut edits) = (self.call(fusion.root), Edits::new());
        let assignment = self.assignment(fusion);
        let value = root.or_else(|| assignment?.last())?;
        let mut is_slice_update = false;
        for &(point, step) in &fusion.steps {
            match (step, self.call(point)) {
                (Step::Operator, Some(node)) => dot(node, &point.function_name(), &mut edits)?,
                (Step::Slice, Some(node)) => wrap(node, "@view(", &mut edits),
                // In `a[:, j] += b`, neither the sum nor the slice is written as a call.
                (Step::Operator, None) => (point == fusion.root).then_some(())?,
                (Step::Slice, None) => {
                    let update = if fusion.has(Step::Filling) {
                        fusion.root.producer(2)?.producer(2)
                    } else {
                        fusion.root.producer(1)
                    };
                    let is_update = self.operator(assignment?) != Some(".=");
                    (root.is_none() && is_update && update == Some(point)).then_some(())?;
                    is_slice_update = true;
                }
                _ => {}
            }
        }
        let parts = |it: Node| Some((it.first()?.text().to_owned(), self.operator(it)?.to_owned()));
        Some(Dotted {
            value: self.edited(value, edits)?,
            assignment: assignment.and_then(parts),
            is_slice_update,
        })
    }

    /// The one whose value is the root, or whose operator is, as in `a += b` and `a .= b`.
    fn assignment(&self, fusion: &Fusion) -> Option<Node<'_>> {
        let (root, line) = (self.call(fusion.root), fusion.root.statement().line);
        let nodes: Vec<_> = fusion.steps.iter().filter_map(|it| self.call(it.0)).collect();
        let update = format!("{}=", fusion.root.function_name());
        let is_it = |node: &Node| match (root, node.last(), self.operator(*node)) {
            (Some(root), Some(value), Some("=")) => value.bare().id == root.id,
            (None, Some(value), Some(operator)) => {
                (operator == update || fusion.has(Step::Filling) && operator.starts_with('.'))
                    && nodes.iter().all(|&it| value.holds(it))
                    && (node.first_line() == line || !nodes.is_empty())
            }
            _ => false,
        };
        let mut found =
            self.syntax.node(self.body).parts().filter(|it| it.is_assignment()).filter(is_it);
        found.next().filter(|_| found.next().is_none())
    }

    fn operator(&self, assignment: Node) -> Option<&str> {
        let between = assignment.first()?.bytes().end..assignment.last()?.bytes().start;
        Some(self.syntax.text.get(between)?.trim())
    }

    /// On one line. `None` if that could change what it means.
    fn edited(&self, node: Node, mut edits: Edits) -> Option<String> {
        edits.sort_by_key(|(bytes, _)| (bytes.start, bytes.end));
        let (source, mut done, mut text) = (&self.syntax.text, node.bytes().start, String::new());
        for (bytes, new) in &edits {
            text.extend([source.get(done..bytes.start)?, new]);
            done = bytes.end;
        }
        text.push_str(source.get(done..node.bytes().end)?);
        (!text.contains(['\n', '`'])).then_some(text)
    }
}

fn wrap(node: Node, opening: &str, edits: &mut Edits) {
    let Range { start, end } = node.bytes();
    edits.extend([(start..start, opening.to_owned()), (end..end, ")".to_owned())]);
}

/// The spaces keep a dot apart from a number, as `2.*v` would not.
fn dot(call: Node, operator: &str, edits: &mut Edits) -> Option<()> {
    let arguments = call.called().map_or_else(|| call.children().collect(), |it| it.1);
    let start = call.bytes().start;
    match &arguments[..] {
        // These bind tighter than they will with a dot.
        [_] => wrap(call, "(.", edits),
        _ if call.kind() == "juxtapose" => wrap(call, "(", edits),
        _ => {}
    }
    for pair in arguments.windows(2) {
        let gap = pair[0].bytes().end..pair[1].bytes().start;
        let text = call.text().get(gap.start - start..gap.end - start)?.trim();
        (text == operator || call.kind() == "juxtapose").then_some(())?;
        edits.push((gap, format!(" .{operator} ")));
    }
    Some(())
}
