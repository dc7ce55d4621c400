//! Frames and callees as people wrote them, and not by the names that lowering makes up.

use super::names::{self, Closure};
use super::{Match, Method, MethodId, World};
use crate::ir::escaped;
use crate::types::{Module, Ty, TypeName, Types};

/// What `@threads` calls the function that it makes of a loop.
const THREADS_FUNCTION: &str = "threadsfor_fun";

/// A call, taken apart as its source has it.
pub struct Written {
    /// `simulate`, `(::Scale)` or `closure at sim.jl:12`.
    pub function: String,
    /// Whether `function` is a phrase, which needs parentheses before arguments.
    is_phrase: bool,
    /// The first of the positional arguments, counted as in the signature and the method's slots.
    first: usize,
    keywords: Keywords,
    signature: Ty,
}

enum Keywords {
    None,
    /// Those that a call gives, each with its type.
    Given(Vec<String>),
    /// The method is the body of one with keywords, and has this many before its function.
    Declared(MethodId, usize),
}

impl Written {
    pub fn frame(world: &World, instance: &Match) -> Self {
        Self::new(world, instance.signature, Some(instance.method))
    }

    /// Without a method, it is a call that may reach any.
    pub fn new(world: &World, signature: Ty, id: Option<MethodId>) -> Self {
        let (types, method) = (&*world.types, id.and_then(|id| world.method(id)));
        let params = parameters(types, signature);
        let count = method.as_ref().map_or(0, |method| method.keyword_count);
        let (at, mut keywords) = match (params, id) {
            _ if types.is_plain() => (0, Keywords::None),
            (_, Some(id)) if (1..params.len().saturating_sub(1)).contains(&count) => {
                (count + 1, Keywords::Declared(id, count))
            }
            (&[relay, given, function, ..], _)
                if world.is_kwcall(relay) && types.vararg_element(function).is_none() =>
            {
                (2, Keywords::Given(given_keywords(types, given)))
            }
            _ => (0, Keywords::None),
        };
        let called = params.get(at).copied().unwrap_or(Ty::ANY);
        let (function, is_phrase) = match Closure::of(types, called).filter(|_| !types.is_plain()) {
            None => (names::callable(types, called), false),
            Some(closure) if is_threads_function(types, called, closure) => {
                keywords = Keywords::None;
                // The method that takes the keywords is Julia's, and holds the user's as its field.
                let body = types.field_types(types.unwrap(called)).first().copied();
                let method = method.filter(|_| count > 0).or_else(|| first_method(world, body?));
                (phrase("@threads loop", method.and_then(|it| place(&it))), true)
            }
            Some(Closure::Named(name)) => (escaped(name), false),
            Some(Closure::Anonymous) => {
                let own = method.or_else(|| first_method(world, called)).and_then(|it| place(&it));
                (phrase("closure", own.or_else(|| world.place_of_making(called))), true)
            }
        };
        Self { function, is_phrase, first: at + 1, keywords, signature }
    }

    /// `simulate(::Config; seed::Int64)`.
    pub fn with_types(&self, world: &World) -> String {
        let types = &*world.types;
        let params = parameters(types, self.signature);
        if params.is_empty() {
            return types.show(self.signature);
        }
        let names = self.declared_names(world).unwrap_or_default();
        let argument = |at: usize| {
            let name = names.get(at).filter(|_| at < self.first).map_or("", String::as_str);
            format!("{name}::{}", types.show(params[at]))
        };
        self.with(params.len(), argument) + &names::wheres(types, self.signature)
    }

    /// `simulate(cfg; seed, verbose)` for the body of a method with keywords, which has too many
    /// arguments for their types to be of help. Any other call has its types.
    pub fn briefly(&self, world: &World) -> String {
        let (Some(names), &Keywords::Declared(id, count)) =
            (self.declared_names(world), &self.keywords)
        else {
            return self.with_types(world);
        };
        let (types, method) = (&*world.types, world.method(id));
        let declared = method.as_ref().map_or(&[][..], |it| parameters(types, it.signature));
        let is_rest = |at: usize| {
            let pairs = types.name_in(Module::BASE, "Pairs");
            let ty = declared.get(at).copied().unwrap_or(Ty::ANY);
            types.vararg_element(ty).is_some()
                || at == count && types.params_of(types.unwrap(ty), pairs).is_some()
        };
        self.with(names.len(), |at| {
            let name = if names[at].is_empty() { "_" } else { &names[at] };
            format!("{name}{}", if is_rest(at) { "..." } else { "" })
        })
    }

    /// The function alone, unless the call has no arguments and so is short already.
    pub fn without_arguments(&self, world: &World) -> String {
        match parameters(&world.types, self.signature) {
            [] | [_] if !self.is_phrase => self.with_types(world),
            _ => self.function.clone(),
        }
    }

    /// Whether Julia made this frame's method only to fill in the keywords for the next.
    pub fn is_wrapper_of(&self, next: &Self) -> bool {
        let is_body = |it: &Self| matches!(it.keywords, Keywords::Declared(..));
        !is_body(self) && is_body(next) && self.function == next.function
    }

    /// The function without its place, for where that is told anyway.
    pub fn noun(&self) -> &str {
        let phrase = self.function.split_once(" at ").filter(|_| self.is_phrase);
        phrase.map_or(&self.function, |it| it.0)
    }

    /// `argument` is given a position among `count`, where the method's own function is at 0.
    pub fn with(&self, count: usize, argument: impl Fn(usize) -> String) -> String {
        let positional = Vec::from_iter((self.first..count).map(&argument)).join(", ");
        let keywords = match &self.keywords {
            Keywords::None => String::new(),
            Keywords::Given(given) => given.join(", "),
            Keywords::Declared(_, declared) => {
                Vec::from_iter((1..count).take(*declared).map(&argument)).join(", ")
            }
        };
        let separator = if keywords.is_empty() { "" } else { "; " };
        match (&self.function, format!("{positional}{separator}{keywords}")) {
            (phrase, arguments) if self.is_phrase => format!("({phrase})({arguments})"),
            (function, arguments) => format!("{function}({arguments})"),
        }
    }

    /// The names of the arguments of a body with keywords. One that has none is empty.
    fn declared_names(&self, world: &World) -> Option<Vec<String>> {
        let Keywords::Declared(id, _) = self.keywords else { return None };
        let code = world.written_code(id)?;
        let slots = code.body.slots.iter().take(code.body.argument_count);
        let names = slots.map(|slot| world.types.text(slot.name));
        Some(names.map(|it| if it.contains('#') { String::new() } else { escaped(it) }).collect())
    }
}

/// `f(::Real) at prog.jl:3`, with the declared signature unless another is given.
pub fn method(world: &World, id: MethodId, signature: Option<Ty>) -> String {
    let Some(method) = world.method(id) else {
        return "a method that the capture lacks".to_owned();
    };
    let written = Written::new(world, signature.unwrap_or(method.signature), Some(id));
    match written.with_types(world) {
        call if written.is_phrase => call,
        call => format!("{call} at {}:{}", method.file, method.line),
    }
}

/// `simulate(::Config; seed::Int64)`.
pub fn call(world: &World, instance: &Match) -> String {
    Written::frame(world, instance).with_types(world)
}

/// Asks for what naming a frame needs, so that a capture has it.
pub fn request_facts(world: &World, instance: &Match) {
    Written::frame(world, instance).declared_names(world);
}

fn parameters(types: &Types, signature: Ty) -> &[Ty] {
    types.params_of(types.unwrap(signature), TypeName::TUPLE).unwrap_or_default()
}

fn given_keywords(types: &Types, given: Ty) -> Vec<String> {
    if !types.is_concrete(given) || types.params_of(given, TypeName::NAMED_TUPLE).is_none() {
        return vec!["…".to_owned()];
    }
    let fields = types.field_names(given).iter().zip(types.field_types(given));
    fields
        .map(|(&name, &ty)| format!("{}::{}", escaped(types.text(name)), types.show(ty)))
        .collect()
}

fn is_threads_function(types: &Types, ty: Ty, closure: Closure) -> bool {
    let fields = types.definition_of(types.unwrap(ty)).map_or(&[][..], |it| &it.fields);
    matches!(closure, Closure::Named(THREADS_FUNCTION))
        || matches!(fields, [only] if types.text(only.name).contains(THREADS_FUNCTION))
}

fn first_method(world: &World, function: Ty) -> Option<std::rc::Rc<Method>> {
    let matches = world.matches(world.types.tuple(&[function, Ty::VARARG]), usize::MAX).ok()?;
    world.method(matches.found.first()?.method)
}

/// Julia gives the function of a generator no line.
fn place(method: &Method) -> Option<(String, u32)> {
    (method.line > 0).then(|| (method.file.clone(), method.line))
}

fn phrase(what: &str, place: Option<(String, u32)>) -> String {
    match place {
        Some((file, line)) => {
            format!("{what} at {}:{line}", escaped(file.rsplit('/').next().unwrap_or(&file)))
        }
        None => what.to_owned(),
    }
}
