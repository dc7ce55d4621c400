//! Puts a root into words: its name, the line to change, and what to do there.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::boxes::BoxKey;
use super::code::FieldOf;
use super::containers::Origin;
use super::trail::{Hop, Root, Trail};
use super::width::Width;
use super::{Cause, CauseKind, Explainer, Point, SourceLoc};
use crate::ir::{Op, Slot};
use crate::types::{Module, NameParts, Sym, Ty};
use crate::world::{Global, MethodId, SourceLine, names};

const LISTED_METHODS: usize = 8;
const NEAREST_METHODS: usize = 3;

impl Cause {
    fn new(kind: CauseKind, name: &str, place: SourceLoc) -> Self {
        let (statement, advice, related) = Default::default();
        let identity = place.to_string();
        Self { kind, name: name.to_owned(), statement, advice, place, related, identity }
    }

    fn saying(self, statement: impl Into<String>, advice: impl Into<String>) -> Self {
        Self { statement: statement.into(), advice: advice.into(), ..self }
    }

    fn with(mut self, related: impl IntoIterator<Item = (String, SourceLoc)>) -> Self {
        let mut rows = FxHashMap::default();
        for (part, place) in related {
            let next = self.related.len();
            // Methods come without their source, and each keeps a row of its own.
            let row =
                place.source.as_ref().map_or(next, |_| *rows.entry(place.clone()).or_insert(next));
            match self.related.get_mut(row) {
                Some((parts, _)) if parts.split("; ").any(|old| old == part) => {}
                Some((parts, _)) => *parts += &format!("; {part}"),
                None => self.related.push((part, place)),
            }
        }
        self
    }

    /// For a cause that is the same wherever it is met.
    fn known_as(self, identity: &str) -> Self {
        Self { identity: identity.to_owned(), ..self }
    }
}

/// Roots that are put into the same words. A cause may list a line for each of many assignments
/// or methods, and is not worded again for each of as many reads.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Subject {
    /// With whether the reader owns its module.
    DeclaredGlobal(Module, Sym, bool),
    Box(BoxKey),
    At(Point, Root),
}

impl Explainer<'_> {
    pub(super) fn cause(&self, trail: &Trail) -> Rc<Cause> {
        let subject = match trail.root {
            Root::Global(module, name) if !self.declarations(module, name, None).is_empty() => {
                let reader = self.nearest_own(trail.point).visit;
                Subject::DeclaredGlobal(module, name, self.is_own_module(reader, module))
            }
            Root::Box if let Some(key) = self.box_key(trail.point) => Subject::Box(key),
            ref root => Subject::At(trail.point, root.clone()),
        };
        self.causes.get(subject, || Rc::new(self.word(trail)))
    }

    fn word(&self, trail: &Trail) -> Cause {
        let point = trail.point;
        let own = self.nearest_own(point);
        let here = |kind, name: &str| Cause::new(kind, name, self.place(own));
        match &trail.root {
            &Root::Global(module, name) => self.untyped_global(own, module, name),
            Root::Box => self.captured_variable(point),
            &Root::Argument(slot) => self.abstract_argument(point, slot),
            &Root::Field(field) => self.abstract_field(point, field),
            &Root::Element(container) => self.abstract_element(point, container),
            &Root::TooManyMethods(limit) => self.too_many_methods(point, limit),
            &Root::NoMethod(signature) => self.no_method(point, signature),
            Root::Merge(slot, sources) => self.merged_branches(point, *slot, sources),
            &Root::Undefined(name) => {
                let name = self.types.text(name);
                let module = self.types.text(self.frame(own.visit).method.module.0);
                let advice = "Check the spelling, or define or import it before it is used.";
                (here(CauseKind::UndefinedName, name).known_as(module))
                    .saying(format!("nothing gives {name} a value"), advice)
            }
            &Root::ValueInType(built) => {
                let shown = self.types.show(built);
                let name = shown.split('{').next().unwrap_or_default();
                here(CauseKind::ValueInType, name).saying(
                    format!("the type {name} is built from a value that is known only at run time"),
                    "Make the value a constant or a type parameter, or hand the result to a \
                     function that does the rest of the work.",
                )
            }
            Root::RecursionLimit => {
                let name = self.function_name(point);
                here(CauseKind::RecursionLimit, &name).saying(
                    format!("{name} recurses on types that grow, so inference cut it short"),
                    "Recurse on arguments whose types stay the same or shrink, or assert the \
                     type of the result.",
                )
            }
            Root::Exception => here(CauseKind::CaughtException, "catch").saying(
                "a caught exception can be of any type that the `try` may throw",
                "Test it with `isa` before you use it.",
            ),
            Root::Opaque => {
                let is_call = matches!(self.statement(own).op, Op::Call(_));
                let name = if is_call { self.function_name(own) } else { "ccall".to_owned() };
                here(CauseKind::OpaqueResult, &name).saying(
                    format!("what {name} gives is decided at run time"),
                    "Assert the type of the result, as in `value::Int`.",
                )
            }
            Root::Missing(remark) => here(CauseKind::MissingFact, &remark.to_string()).saying(
                format!("rlyeh could not tell ({remark})"),
                "Julia may know more. If this is a capture, run on the program itself.",
            ),
            Root::TooFar => here(CauseKind::MissingFact, "the root").saying(
                "the trail is too long to follow past here",
                "Assert the type of the value, as in `value::Int`.",
            ),
        }
    }

    fn untyped_global(&self, read: Point, module: Module, symbol: Sym) -> Cause {
        let name = self.types.text(symbol);
        let declarations = self.declarations(module, symbol, None);
        let mut assigned = declarations.iter().cloned();
        let first = assigned.next().unwrap_or_else(|| self.place(read));
        let statement = match self.analysis.world.global(module, symbol) {
            Some(Global::Variable { declared, .. }) if declared != Ty::ANY => {
                format!("the global {name} is declared {}", self.types.show(declared))
            }
            _ => format!("the global {name} has no type, so it may hold anything"),
        };
        let advice = match (self.is_own_module(read.visit, module), assigned.len()) {
            (false, _) => "Pass it as an argument to a function that does the work.".to_owned(),
            (_, 0) => "Make it `const`, give it a concrete type, or pass it as an argument.".into(),
            _ => format!(
                "Give it a concrete type, as in `{name}::T = …`, or pass it as an argument."
            ),
        };
        Cause::new(CauseKind::UntypedGlobal, name, first)
            .saying(statement, advice)
            .with(assigned.map(|place| ("assigned".to_owned(), place)))
            .known_as(self.types.text(module.0))
    }

    fn captured_variable(&self, point: Point) -> Cause {
        let Some(variable) = self.boxed_variable(point) else {
            return Cause::new(CauseKind::AbstractField, "Box.contents", self.place(point))
                .saying("a Core.Box can hold anything", "Use a `Ref` of a concrete type.");
        };
        let name = self.types.text(variable.name);
        let parts = |part: &str, points: &[Point]| -> Vec<_> {
            points.iter().map(|&point| (part.to_owned(), self.place(point))).collect()
        };
        let mut related = parts("assigned", variable.assignments);
        related.extend(parts("captured", variable.captures));
        related.sort_by(|a, b| a.1.cmp(&b.1));
        let maker = self.frame(variable.made.visit).instance.method;
        let is_inside = |point: &&Point| self.frame(point.visit).instance.method != maker;
        let inside = variable.assignments.iter().find(is_inside);
        let values = variable.assignments.iter().filter_map(|&point| self.operands(point).last());
        let stored: FxHashSet<_> = values.map(|value| value.ty()).collect();
        let is_recursive =
            variable.captures.iter().any(|&it| stored.contains(&self.result(it).ty()));
        let (problem, advice) = match inside {
            _ if is_recursive => {
                ("is a closure that calls itself", "Define it at the top level.".to_owned())
            }
            Some(_) => (
                "is assigned inside a closure that captures it",
                format!(
                    "Keep it in a `Ref`, as in `{name} = Ref(0)` and `{name}[]`, or use a plain loop."
                ),
            ),
            None => (
                "is captured by a closure and assigned more than once, or after the capture",
                format!(
                    "Wrap the closure in `let {name} = {name}`, or give each value a name of its own."
                ),
            ),
        };
        let line = *inside.or(variable.captures.first()).unwrap_or(&variable.made);
        let made = &self.frame(variable.made.visit).method;
        Cause::new(CauseKind::CapturedVariable, name, self.place(line))
            .saying(format!("{name} {problem}, so it is boxed"), advice)
            .with(related)
            .known_as(&format!("{}:{}", made.file, made.line))
    }

    fn abstract_argument(&self, point: Point, slot: Slot) -> Cause {
        let name = self.printer(point.visit).slot(slot);
        let name = self.variable_name(point.visit, slot).unwrap_or(&name);
        let ty = self.types.show(self.frame(point.visit).arguments[slot.index()].ty());
        let advice = match self.entry(point.visit) {
            None => "Name concrete types in the call: Julia compiles a method for those it gets.",
            Some(_) => {
                "The method is not inferred for the types that it gets: see its `@nospecialize`."
            }
        };
        Cause::new(CauseKind::AbstractArgument, name, self.place_of_line(point.visit, 0))
            .saying(format!("the argument {name} is only known to be {ty}"), advice)
    }

    fn abstract_field(&self, read: Point, field: FieldOf) -> Cause {
        let (owner, name) = (self.bare_name(field.owner), self.field_name(field));
        let ty = self.types.field_types(field.owner)[field.index];
        let (shown, own) = (self.types.show(ty), self.nearest_own(read));
        let declaration = self.field_declaration(field);
        if let Some(test) = self.earlier_test(read, field) {
            let declared = declaration.map(|place| ("declared".to_owned(), place));
            return Cause::new(CauseKind::UnnarrowedField, &name, self.place(own))
                .saying(
                    format!("{name} is tested and then read again, and the new read is {shown}"),
                    "Read the field once into a variable, then test and use that.",
                )
                .with([("tested".to_owned(), self.place(test))].into_iter().chain(declared))
                .known_as(&self.place(test).to_string());
        }
        let definition = self.types.definition_of(field.owner);
        let is_parameter =
            definition.is_some_and(|it| self.types.is_var(it.fields[field.index].ty));
        let (verb, advice) = match self.width_of(ty) {
            _ if !self.is_own_type(read.visit, field.owner) => {
                ("is declared", "Assert the type of the value, as in `value::Int`.".to_owned())
            }
            Width::SmallUnion => {
                ("is declared", "Read it into a variable and test that before you use it.".into())
            }
            _ if is_parameter => {
                ("is", format!("Make the {owner} with a concrete type for its parameter."))
            }
            _ => (
                "is declared",
                format!("Give it a concrete type, or give {owner} a type parameter for it."),
            ),
        };
        Cause::new(CauseKind::AbstractField, &name, declaration.unwrap_or_else(|| self.place(own)))
            .saying(format!("{name} {verb} {shown}"), advice)
            .known_as(&self.types.show_qualified(self.generic(field.owner)))
    }

    fn abstract_element(&self, read: Point, container: Ty) -> Cause {
        let (container, origin) = self.origin(read, container);
        let name = self.name_from_main(container);
        let (subject, place) = match origin {
            Origin::Statement(point) => (None, Some(self.place(point))),
            Origin::Argument(visit, slot) => {
                let name = self.variable_name(visit, slot).map(|it| format!("the argument {it}"));
                (name, Some(self.place_of_line(visit, 0)))
            }
            Origin::Field(field) => (Some(self.field_name(field)), self.field_declaration(field)),
            Origin::Global(module, name) => (
                Some(self.types.text(name).to_owned()),
                self.declarations(module, name, None).first().cloned(),
            ),
        };
        let place = place.unwrap_or_else(|| self.place(self.nearest_own(read)));
        let subject = subject.map_or("the container has the type ".to_owned(), |subject| {
            format!("{subject} has the type ")
        });
        Cause::new(CauseKind::AbstractElement, &name, place).saying(
            format!("{subject}{name}, whose elements are not of one concrete type"),
            "Give it a concrete element type, or assert the type of what you take out.",
        )
    }

    fn too_many_methods(&self, call: Point, limit: usize) -> Cause {
        let (name, signature) = (self.function_name(call), self.signature(call));
        let methods = self.rivals.get(signature, || {
            let matches = self.analysis.world.matches(signature, usize::MAX).ok();
            let found = matches.iter().flat_map(|matches| &matches.found);
            let mut methods = self.method_places(found.map(|matched| matched.method));
            methods.sort_by(|a, b| a.1.cmp(&b.1));
            methods.into()
        });
        let count = match methods.len() {
            count if count > limit => count.to_string(),
            _ => format!("more than {limit}"),
        };
        let call_text = names::call(self.types, signature);
        Cause::new(CauseKind::TooManyMethods, &name, self.place(self.nearest_own(call)))
            .saying(
                format!("{count} methods match {call_text}, and inference gives up above {limit}"),
                "Narrow the argument to a concrete type or a small union, or assert the type of \
                 the result.",
            )
            .with(methods.iter().take(LISTED_METHODS).cloned())
            .known_as(&self.types.show_qualified(self.function(call).unwrap_or(Ty::ANY)))
    }

    fn no_method(&self, call: Point, signature: Ty) -> Cause {
        let (name, text) = (self.function_name(call), names::call(self.types, signature));
        let world = &self.analysis.world;
        let is_own = self.function(call).is_some_and(|ty| self.is_own_type(call.visit, ty));
        let nearest = is_own.then(|| world.nearest_methods(signature, NEAREST_METHODS));
        let statement = match world.matches(signature, usize::MAX) {
            Ok(matches) if matches.ambiguous => format!("the methods for {text} are ambiguous"),
            _ => format!("{name} has no method for these types"),
        };
        Cause::new(CauseKind::NoMethod, &name, self.place(self.nearest_own(call)))
            .saying(statement, format!("Pass other arguments, or define {text}."))
            .with(self.method_places(nearest.into_iter().flatten()))
            .known_as(&text)
    }

    fn merged_branches(&self, point: Point, slot: Option<Slot>, sources: &[(Hop, Ty)]) -> Cause {
        let own = self.nearest_own(point);
        let function =
            if own == point { self.frame_name(own.visit) } else { self.function_name(own) };
        let variable =
            slot.filter(|_| own == point).and_then(|it| self.variable_name(own.visit, it));
        let name = variable.unwrap_or(&function);
        let mut tys: Vec<String> = Vec::new();
        for ty in sources.iter().map(|source| self.types.show(source.1)) {
            if !tys.contains(&ty) {
                tys.push(ty);
            }
        }
        let tys = tys.join(" or ");
        if own != point {
            return Cause::new(CauseKind::MergedBranches, name, self.place(own)).saying(
                format!("branches inside {name} give {tys}"),
                "Test or assert the type of the result.",
            );
        }
        let statement = match (variable, slot) {
            (Some(_), _) => format!("{name} is assigned {tys}"),
            (None, None) => format!("{name} gives {tys}, by the branch taken"),
            (None, Some(_)) => format!("the branches of an expression in {name} give {tys}"),
        };
        let sources =
            sources.iter().map(|&(hop, ty)| (self.types.show(ty), self.place_of_hop(hop)));
        let sources: Vec<_> = sources.collect();
        Cause::new(CauseKind::MergedBranches, name, sources[0].1.clone())
            .saying(
                statement,
                "Give every branch the same type, as with `zero(x)` in place of `0`.",
            )
            .with(sources)
    }

    fn method_places(&self, methods: impl Iterator<Item = MethodId>) -> Vec<(String, SourceLoc)> {
        let known = methods.filter_map(|id| self.analysis.world.method(id));
        let places = known.map(|method| {
            let place = SourceLoc { file: method.file.clone(), line: method.line, source: None };
            (names::call(self.types, method.signature), place)
        });
        places.collect()
    }

    fn declarations(&self, module: Module, name: Sym, field: Option<Sym>) -> Rc<[SourceLoc]> {
        self.declarations.get((module, name, field), || {
            let found = self.analysis.world.facts.declarations(self.types, module, name, field);
            let place = |it: SourceLine| SourceLoc {
                file: it.file,
                line: it.number,
                source: Some(it.text),
            };
            found.into_iter().flatten().map(place).collect()
        })
    }

    fn field_declaration(&self, field: FieldOf) -> Option<SourceLoc> {
        let owner = self.types.name_parts(self.type_name(field.owner)?);
        // The source now declares the successor of a type that was defined again.
        (owner.serial == 0).then_some(())?;
        let name = self.types.field_names(field.owner)[field.index];
        self.declarations(owner.module, owner.name, Some(name)).last().cloned()
    }

    /// `Body.mass`.
    fn field_name(&self, field: FieldOf) -> String {
        let name = self.types.field_names(field.owner)[field.index];
        format!("{}.{}", self.bare_name(field.owner), self.types.text(name))
    }

    /// A type's name without its module or parameters.
    fn bare_name(&self, ty: Ty) -> String {
        match self.type_name(ty) {
            Some(name) => self.types.text(self.types.name_parts(name).name).to_owned(),
            None => self.types.show(ty),
        }
    }

    /// Julia prints the module of a type that is not visible from `Main`.
    fn name_from_main(&self, ty: Ty) -> String {
        let shown = self.types.show(ty);
        let Some(NameParts { module, name, .. }) =
            self.type_name(ty).map(|it| self.types.name_parts(it))
        else {
            return shown;
        };
        let is_hidden = shown.starts_with(self.types.text(name))
            && self.analysis.world.global(Module::MAIN, name) == Some(Global::Undefined);
        if is_hidden { format!("{}.{shown}", self.types.text(module.0)) } else { shown }
    }

    fn generic(&self, ty: Ty) -> Ty {
        self.type_name(ty).map_or(ty, |name| self.types.wrapper(name))
    }
}
