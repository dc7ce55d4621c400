//! A variable that a closure captures is kept in a box, which can hold anything.
//!
//! The box's reads, in closures too, are tied to its assignments and captures.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::prelude::*;
use super::{abstract_field, unboxing};
use crate::diagnostics::contexts::{CallTree, Context, type_name};
use crate::diagnostics::field::Field;
use crate::diagnostics::point::PointId;
use crate::diagnostics::sharing::{Access, Sharing};
use crate::infer::{FrameId, Inferred};
use crate::ir::{Op, Operand, Slot};
use crate::types::{Memo, Sym, Ty, TypeName};
use crate::world::MethodId;

pub const KIND: Kind = Kind { symptom, root, printed_symptom, printed_root };
const SYMPTOM: SymptomKind = SymptomKind { severity: Severity::Slow, name: "box" };
const NAME: &str = "captured-variable";

/// The statement makes the box of this variable.
struct Boxed(Sym);

/// The statement makes or reads a box.
struct CapturedVariable;

fn symptom(_: &Tracer, point: Point, _: Inferred) -> Option<Box<dyn Symptom>> {
    Some(Box::new(Boxed(boxed_at(point)?)))
}

fn root<'a>(_: &mut Search<'_, 'a>, candidate: Candidate<'_, 'a>) -> Option<Trace<'a>> {
    let Candidate::Value(point) = candidate else { return None };
    let (object, _) = point.field_access()?;
    (object.ty() == Ty::BOX).then(|| Trace::new(CapturedVariable, point, point.is_own()))
}

/// The name of the variable that a statement makes a box for.
fn boxed_at(point: Point) -> Option<Sym> {
    let statement = point.statement();
    let slot = statement.assigns.filter(|_| matches!(statement.op, Op::Call(_)))?;
    let makes_box = point.types().type_parameter(point.operands().first()?.ty()) == Some(Ty::BOX);
    makes_box.then(|| point.context.frame().code.body.slots[slot.index()].name)
}

impl Symptom for Boxed {
    fn kind(&self) -> SymptomKind {
        SYMPTOM
    }

    fn message(&self, point: Point) -> String {
        format!("{} is kept in a box", point.types().text(self.0))
    }

    fn traces<'a>(&self, tracer: &Tracer<'a>, point: Point<'a>) -> Vec<Trace<'a>> {
        tracer.blame(point, |_| Some(Trace::new(CapturedVariable, point, point.is_own())))
    }

    /// A name with `#` is a macro's.
    fn is_reported(&self, point: Point, _: Scope) -> bool {
        point.is_own() && !point.types().text(self.0).contains('#')
    }

    /// A box is made on entry, so its own line says nothing.
    fn adjust(&self, _: Point, cause: &Cause, occurrence: &mut Occurrence) {
        occurrence.place = cause.place.clone();
    }
}

impl Root for CapturedVariable {
    fn describe(&self, point: Point) -> Rc<Cause> {
        let boxes = point.context.calls.cache::<Boxes>();
        let own = boxed_at(point).map(|name| Variable { name, made: Some(point) });
        let Some(variable) = own.or_else(|| boxes.variable(point, 1)) else {
            return Cause::new(abstract_field::NAME, "Box.contents", point.nearest_own().place())
                .saying("a Core.Box can hold anything", assertion(point))
                .into();
        };
        let describe = || Rc::new(cause(&variable, point));
        if variable.made.is_some() {
            boxes.causes.get(variable.key(), describe)
        } else {
            describe()
        }
    }

    /// Of whole modules, the method that makes the box is a root too, and reports it.
    fn is_curable(&self, _: Point, Trace { point, .. }: &Trace) -> Option<bool> {
        let (calls, is_made) = (point.context.calls, |it: Variable| it.made.is_some());
        let is_tied = || {
            boxed_at(*point).is_some()
                || calls.cache::<Boxes>().variable(*point, 1).is_some_and(is_made)
        };
        (calls.is_whole() && point.is_own() && !is_tied()).then_some(false)
    }

    fn holds_for_any_argument(&self, point: Point) -> bool {
        point.is_own()
    }

    fn is_accidental(&self) -> bool {
        true
    }
}

fn cause(variable: &Variable, read: Point) -> Cause {
    let start = variable.made.unwrap_or(read);
    let (name, maker) = (start.types().text(variable.name), &start.context.frame().method);
    let is_users = is_editable(start) && !name.contains('#');
    let sharing = is_users.then(|| Sharing::of(variable.name, start, variable.made.is_some()));
    let cause = match sharing.flatten() {
        Some(sharing) => {
            let place = |access: &Access| start.context.place(access.line);
            let assigned = sharing.stores.iter().map(|it| ("assigned".to_owned(), place(it)));
            let captured = sharing.captures.iter().map(|it| ("captured".to_owned(), place(it)));
            let mut related: Vec<_> = assigned.chain(captured).collect();
            related.sort_by(|a, b| a.1.cmp(&b.1));
            let inside = sharing.stores.iter().find(|it| it.is_inside);
            let first = inside.or(sharing.captures.first()).map_or_else(|| start.place(), place);
            let (message, advice) = unboxing::words(name, start.context, &sharing);
            Cause::new(NAME, name, first).saying(message, advice).with_related(related)
        }
        None => Cause::new(NAME, name, read.nearest_own().place()).saying(
            format!("{name} is boxed in a library, since a closure captures it"),
            assertion(read),
        ),
    };
    cause.identified_by(format!("{}:{}", maker.file, maker.line))
}

fn printed_symptom(row: PrintedRow, _: Scope) -> Option<(SymptomKind, String)> {
    (row.makes_box() || (row.calls_any(&["getfield"]) && row.has_type(Ty::BOX)))
        .then(|| (SYMPTOM, "a captured variable is boxed".to_owned()))
}

/// A listing shows either the closure or its maker, so it gets the advice that is always right.
fn printed_root(end @ TrailEnd { row, .. }: TrailEnd) -> Option<Cause> {
    (row.makes_box() || row.has_type(Ty::BOX)).then(|| {
        let name = row.field_name();
        let written = name.split('@').next().filter(|it| it.starts_with(char::is_alphabetic));
        let written = written.unwrap_or("x");
        end.cause(NAME, &name).saying(
            format!("{name} is boxed, since a closure captures it and it is assigned again"),
            format!(
                "Once it has its first value, write `{written}_ref = Ref{{T}}({written})`, where T \
                 is the concrete type of its values, and use `{written}_ref[]` from there on. If \
                 several threads assign it, they also need a lock."
            ),
        )
    })
}

fn method(point: Point) -> MethodId {
    point.context.frame().instance.method
}

struct Variable<'a> {
    name: Sym,
    /// The statement that makes its box, if that is in the call tree.
    made: Option<Point<'a>>,
}

/// The same for one variable in every context.
type VariableKey = (Sym, Option<(MethodId, usize)>);

impl Variable<'_> {
    fn key(&self) -> VariableKey {
        (self.name, self.made.map(|made| (method(made), made.at)))
    }
}

#[derive(Default)]
struct Boxes {
    /// The statement of a frame that first puts a box in each slot.
    made: Memo<FrameId, Rc<FxHashMap<Slot, usize>>>,
    /// The statements of the user's frames that make an object of each type.
    constructions: OnceCell<FxHashMap<TypeName, Vec<PointId>>>,
    /// A cause lists every assignment, so it is worded once for all the reads.
    causes: Memo<VariableKey, Rc<Cause>>,
}

impl Boxes {
    /// The variable whose box an operand is.
    fn variable<'a>(&self, point: Point<'a>, index: usize) -> Option<Variable<'a>> {
        let context = point.context;
        if let Operand::Slot(slot) = point.written(index)? {
            let made = context.at(*self.made_in(context).get(&slot)?);
            return Some(Variable { name: boxed_at(made)?, made: Some(made) });
        }
        // A closure keeps each box in a field that is named after the variable. The closure's own
        // type is not concrete if it also captures a value of unknown type.
        let (read, types) = (point.producer(index)?, point.types());
        let written = || types.as_symbol(read.field_access()?.1.constant()?);
        let name = written().or_else(|| Field::read_at(read)?.symbol(types))?;
        Some(Variable {
            name,
            made: self.maker(context, name, context.calls.users_contexts().len()),
        })
    }

    fn made_in(&self, context: Context) -> Rc<FxHashMap<Slot, usize>> {
        self.made.get(context.frame_id(), || {
            let last_first = (0..context.frame().statements.len()).rev().map(|at| context.at(at));
            let made = last_first.filter(|&point| boxed_at(point).is_some());
            Rc::new(made.filter_map(|it| Some((it.statement().assigns?, it.at))).collect())
        })
    }

    /// Where the box that a closure holds is made: in the frame that makes the closure, or in one
    /// at most `levels` further out.
    fn maker<'a>(&self, closure: Context<'a>, name: Sym, levels: usize) -> Option<Point<'a>> {
        let (frame, further) = (closure.frame(), levels.checked_sub(1)?);
        let (new, index) = frame.arguments.iter().find_map(|argument| {
            let owner = type_name(closure.types(), argument.ty())?;
            let all = self.constructions(closure.calls).get(&owner)?.iter();
            let fields = &closure.types().definition(owner).fields;
            let index = fields.iter().position(|field| field.name == name)?;
            let mut all = all.map(|&id| closure.calls.point(id));
            Some((all.find(|&new| method(new) != frame.instance.method)?, index))
        })?;
        match new.written(index + 1)? {
            Operand::Slot(_) => self.variable(new, index + 1)?.made,
            _ => self.maker(new.context, name, further),
        }
    }

    fn constructions(&self, calls: &CallTree) -> &FxHashMap<TypeName, Vec<PointId>> {
        self.constructions.get_or_init(|| {
            let mut all: FxHashMap<_, Vec<_>> = FxHashMap::default();
            for (point, inferred) in calls.users_contexts().flat_map(Context::reached) {
                if let Op::New(_) = point.statement().op
                    && let Some(name) = type_name(point.types(), inferred.result.ty())
                {
                    all.entry(name).or_default().push(point.id());
                }
            }
            all
        })
    }
}
