//! Types and values as text.

mod aliases;
mod parameters;
mod prefixes;
mod spelling;
#[cfg(all(test, feature = "julia-tests"))]
mod tests;
mod values;

use std::sync::Arc;

use aliases::Applied;
use prefixes::Constants;
use spelling::{identifier, is_identifier, is_operator};

use super::{Alias, Prefix, Sym, Ty, Type, TypeName, Types, Val};

/// Deeper parts of a type are elided for a reader, since a type can be exponentially long.
const LONGEST_TYPE: usize = 4000;
/// Nor does a reader follow more levels than this.
const DEEPEST_TYPE: usize = 64;
/// The levels that are shown of a type that is too long.
const OUTLINE_DEPTH: usize = 3;
/// The longest text for Julia to evaluate. No real type comes near it.
const LONGEST_EXACT_TYPE: usize = 1 << 16;

impl Types {
    /// As the user's REPL prints it: `SVector{3, Float64}`.
    pub fn show(&self, ty: Ty) -> String {
        let whole = Writer::run(self, self.style(), |writer| writer.ty(ty));
        let outline = |writer: &mut Writer| {
            writer.levels_left = OUTLINE_DEPTH;
            writer.ty(ty);
        };
        if whole.len() > LONGEST_TYPE { Writer::run(self, self.style(), outline) } else { whole }
    }

    /// The name of a type without its parameters, spelled plainly: `Vector`.
    pub fn show_name(&self, ty: Ty) -> String {
        Writer::run(self, Style::Plain, |writer| {
            writer.omits_params = true;
            writer.ty(self.unwrap(ty));
        })
    }

    /// So that Julia can evaluate it in `Main`: `Core.Array{Core.Float64, 1}`. One that is too long
    /// for that is shown as for a reader.
    pub fn show_qualified(&self, ty: Ty) -> Arc<str> {
        self.answers.qualified_texts.get(ty, || {
            let exact = Writer::run(self, Style::Exact, |writer| writer.ty(ty));
            let is_too_long = exact.len() > LONGEST_EXACT_TYPE;
            if is_too_long { self.plainly(|| self.show(ty)) } else { exact }.into()
        })
    }

    /// As it can be written in a module that has these constants, if it can.
    pub fn show_as_code(&self, ty: Ty, constants: Constants) -> Option<String> {
        let mut is_unwritable = false;
        let text = Writer::run(self, Style::Code(constants), |writer| {
            writer.ty(ty);
            is_unwritable = writer.is_unwritable;
        });
        (!is_unwritable && !text.contains(['#', '…'])).then_some(text)
    }

    /// As `repr` would, on one line, with no addresses or handle numbers.
    pub fn show_value(&self, val: Val) -> String {
        Writer::run(self, self.style(), |writer| writer.value(val))
    }

    /// Has all that `work` shows spelled from its structure alone, whatever packages are in use.
    /// Such text can be stored and compared, as in a baseline or a bookmark.
    pub fn plainly<T>(&self, work: impl FnOnce() -> T) -> T {
        let before = self.is_plain.replace(true);
        let outcome = work();
        self.is_plain.set(before);
        outcome
    }

    /// The same from now on, for output that scripts read.
    pub fn set_plain(&self, is_plain: bool) {
        self.is_plain.set(is_plain);
    }

    pub fn is_plain(&self) -> bool {
        self.is_plain.get()
    }

    fn style(&self) -> Style<'static> {
        if self.is_plain() { Style::Plain } else { Style::Repl }
    }
}

#[derive(Clone, Copy)]
enum Style<'a> {
    /// For Julia to evaluate, and so complete and without aliases.
    Exact,
    /// With nothing that Julia would have to be asked for.
    Plain,
    Repl,
    /// With the names that some module can see.
    Code(Constants<'a>),
}

struct Writer<'a> {
    types: &'a Types,
    style: Style<'a>,
    omits_params: bool,
    /// Whether a value is printed by its own `show`, and how many have been.
    wants_own_texts: bool,
    own_texts: usize,
    /// Whether some of the text is no code.
    is_unwritable: bool,
    out: String,
    /// How many `where` clauses have been written.
    clauses: usize,
    /// How many more levels of types are written.
    levels_left: usize,
    /// The bound variables in scope, and what each is written as.
    names: Vec<(Ty, Spelling)>,
}

enum Spelling {
    Name(String),
    /// `<:Bound` or `>:Bound`, in place of a variable that is used once.
    Bound,
}

impl<'a> Writer<'a> {
    fn run(types: &'a Types, style: Style<'a>, write: impl FnOnce(&mut Self)) -> String {
        let mut writer = Self {
            types,
            style,
            omits_params: false,
            wants_own_texts: false,
            own_texts: 0,
            is_unwritable: false,
            out: String::new(),
            clauses: 0,
            levels_left: if matches!(style, Style::Exact) { usize::MAX } else { DEEPEST_TYPE },
            names: Vec::new(),
        };
        write(&mut writer);
        writer.out
    }

    fn is_exact(&self) -> bool {
        matches!(self.style, Style::Exact)
    }

    fn is_too_long(&self) -> bool {
        self.out.len() > if self.is_exact() { LONGEST_EXACT_TYPE } else { LONGEST_TYPE }
    }

    fn put(&mut self, text: &str) {
        self.out.push_str(text);
    }

    fn list<Item: Copy>(&mut self, items: &[Item], mut write: impl FnMut(&mut Self, Item)) {
        for (index, &item) in items.iter().enumerate() {
            self.put(if index > 0 { ", " } else { "" });
            write(self, item);
        }
    }

    fn braces(&mut self, params: &[Ty]) {
        self.braced(params, Self::ty);
    }

    /// The parameters of a type, or of an alias for it.
    fn parameters(&mut self, owner: TypeName, params: &[Ty]) {
        let numbered: Vec<_> = params.iter().copied().enumerate().collect();
        self.braced(&numbered, |writer, (position, param)| match *writer.types.get(param) {
            Type::Value(val) if writer.levels_left > 0 && !writer.is_too_long() => {
                writer.levels_left -= 1;
                writer.parameter(val, owner, position);
                writer.levels_left += 1;
            }
            _ => writer.ty(param),
        });
    }

    fn braced<Item: Copy>(&mut self, items: &[Item], write: impl FnMut(&mut Self, Item)) {
        if !self.omits_params {
            self.put("{");
            self.list(items, write);
            self.put("}");
        }
    }

    /// The name of something in `Core`.
    fn core(&mut self, name: &str) {
        self.put(if self.is_exact() { "Core." } else { "" });
        self.put(name);
    }

    fn ty(&mut self, ty: Ty) {
        if self.is_too_long() || self.levels_left == 0 {
            return self.put("…");
        }
        self.levels_left -= 1;
        self.whole_type(ty);
        self.levels_left += 1;
    }

    fn whole_type(&mut self, ty: Ty) {
        if let Some(Applied { alias, params }) = self.alias(ty) {
            return self.aliased(ty, alias, &params);
        }
        match *self.types.get(ty) {
            Type::Bottom | Type::Union(_) => self.union(ty),
            Type::Data { name, ref params } => self.data(name, params, 0),
            Type::Where { .. } => self.where_type(ty),
            Type::Var { name, .. } => match self.names.iter().rfind(|named| named.0 == ty) {
                Some((_, Spelling::Name(name))) => self.out.push_str(name),
                Some((_, Spelling::Bound)) => self.bounded(ty, ""),
                None => self.bounded(ty, &identifier(self.types.text(name))),
            },
            Type::Vararg { element, length } => {
                self.core("Vararg");
                self.braces(&[element].into_iter().chain(length).collect::<Vec<_>>());
            }
            Type::Value(val) => self.value(val),
        }
    }

    fn union(&mut self, ty: Ty) {
        let (members, aliases) = match self.style {
            Style::Repl => aliases::within_union(self.types, ty),
            _ => (self.types.members(&ty).to_vec(), Vec::new()),
        };
        let items: Vec<_> =
            members.into_iter().map(Ok).chain(aliases.into_iter().map(Err)).collect();
        let write = |writer: &mut Self, item| match item {
            Ok(member) => writer.ty(member),
            Err(alias) => writer.aliased(ty, alias, &[]),
        };
        if let [only] = items[..] {
            return write(self, only);
        }
        self.core("Union");
        self.braced(&items, write);
    }

    /// The last `omitted` parameters are left for the name to imply.
    fn data(&mut self, name: TypeName, params: &[Ty], omitted: usize) {
        let types = self.types;
        let shown = &params[..params.len() - omitted];
        if name == TypeName::TUPLE {
            return self.tuple(params);
        } else if !self.is_exact() && omitted == 0 && self.named_tuple(name, params) {
            return;
        } else if params.is_empty()
            && let Some(function) = types.definition(name).function.filter(|it| it.is_global)
            && types.text(types.name_parts(name).name).starts_with('#')
        {
            self.core("typeof(");
            self.global(name, function.name);
            return self.put(")");
        }
        self.type_name(name);
        if !shown.is_empty() {
            self.parameters(name, shown);
        }
    }

    /// A type that has been defined again is told from its successor by when it held the name.
    fn type_name(&mut self, name: TypeName) {
        let parts = self.types.name_parts(name);
        if parts.serial == 0 {
            return self.global(name, parts.name);
        }
        self.put(if self.is_exact() { "Base.@world(" } else { "@world(" });
        self.global(name, parts.name);
        self.put(&match self.types.worlds(name) {
            // Julia prints the range, but evaluates only one world.
            Some([_, last]) if self.is_exact() => format!(", {last})"),
            Some([first, last]) => format!(", {first}:{last})"),
            None => format!(", earlier{})", parts.serial),
        });
    }

    fn tuple(&mut self, params: &[Ty]) {
        let parts = self.types.split_params(params);
        let repetition = match (parts.leading, parts.repeated, parts.length) {
            ([], Some(Ty::ANY), None) => return self.core("Tuple"),
            ([], Some(element), Some(length)) => Some([length, element]),
            ([first, rest @ ..], None, _)
                if rest.len() > 2 && rest.iter().all(|it| it == first) =>
            {
                Some([self.types.param_of_int(params.len() as i64), *first])
            }
            _ => None,
        };
        self.core(if repetition.is_some() { "NTuple" } else { "Tuple" });
        self.parameters(TypeName::TUPLE, repetition.as_ref().map_or(params, |pair| pair));
    }

    fn named_tuple(&mut self, name: TypeName, params: &[Ty]) -> bool {
        let types = self.types;
        let (TypeName::NAMED_TUPLE, &[names, elements]) = (name, params) else { return false };
        let Some((names, parts)) = types.symbols_of(names).zip(types.tuple_parts(elements)) else {
            return false;
        };
        if parts.repeated.is_some() {
            return false;
        }
        self.put("@NamedTuple");
        let fields: Vec<_> = names.iter().zip(parts.leading).collect();
        self.braced(&fields, |writer, (&name, &ty)| {
            writer.put(&identifier(types.text(name)));
            writer.put("::");
            writer.ty(ty);
        });
        true
    }

    fn alias(&self, ty: Ty) -> Option<Applied> {
        let types = self.types;
        let told = || aliases::find(types, ty);
        match self.style {
            Style::Exact => None,
            Style::Plain => aliases::built_in(types, ty),
            Style::Repl => told().or_else(|| aliases::built_in(types, ty)),
            Style::Code(constants) => {
                let held = |it: &Applied| types.as_type(constants(it.alias.name)??);
                let seen = told().filter(|it| held(it) == Some(it.alias.ty));
                seen.or_else(|| aliases::built_in(types, ty))
            }
        }
    }

    fn where_type(&mut self, ty: Ty) {
        let types = self.types;
        let (mut vars, body) = (types.where_vars(ty), types.unwrap(ty));
        let alias = self.alias(body);
        let data = types.as_data(body).filter(|data| !self.is_exact() && data.0 != TypeName::TUPLE);
        let params = alias.as_ref().map(|it| &it.params[..]).or(data.map(|it| it.1)).unwrap_or(&[]);
        let is_used_once = |var: Ty, vars: &[Ty]| {
            let bounds = vars.iter().flat_map(|&other| <[Ty; 2]>::from(types.bounds(other)));
            let uses = params.iter().copied().chain(bounds).filter(|&it| types.mentions(it, var));
            params.contains(&var) && uses.count() == 1
        };

        // Trailing variables with no bounds but the declared ones go without saying.
        let mut shown = params.len();
        while let Some(&var) = vars.last()
            && shown > 0
            && params[shown - 1] == var
            && is_used_once(var, &vars)
            && (types.bounds(var) == (Ty::BOTTOM, Ty::ANY)
                || match (&alias, data) {
                    (Some(applied), _) => self.is_as_in_alias(var, applied),
                    (None, data) => data.is_some_and(|it| self.is_as_declared(var, it.0, params)),
                })
        {
            vars.pop();
            shown -= 1;
        }

        let outside = self.names.len();
        let mut declared = Vec::new();
        for &var in &vars {
            let (lower, upper) = types.bounds(var);
            if is_used_once(var, &vars) && (lower == Ty::BOTTOM) != (upper == Ty::ANY) {
                self.names.push((var, Spelling::Bound));
            } else {
                let (name, before) = (self.unused_name(var), std::mem::take(&mut self.out));
                self.bounded(var, &name);
                declared.push(std::mem::replace(&mut self.out, before));
                self.names.push((var, Spelling::Name(name)));
            }
        }
        match (&alias, data) {
            (Some(applied), _) => self.aliased(body, applied.alias, &params[..shown]),
            (None, Some((name, _))) => self.data(name, params, params.len() - shown),
            (None, None) => self.ty(body),
        }
        self.names.truncate(outside);
        self.clauses += usize::from(!declared.is_empty());
        match &declared[..] {
            [] => {}
            [only] if !self.is_exact() => self.put(&format!(" where {only}")),
            all => self.put(&format!(" where {{{}}}", all.join(", "))),
        }
    }

    fn aliased(&mut self, ty: Ty, alias: Alias, params: &[Ty]) {
        let prefix = if matches!(self.style, Style::Repl) { alias.prefix } else { Prefix::None };
        self.put(&prefixes::text(self.types, alias.module, prefix));
        self.put(&identifier(self.types.text(alias.name)));
        if !params.is_empty() {
            self.parameters(self.types.as_data(ty).map_or(TypeName::TUPLE, |it| it.0), params);
        }
    }

    fn is_as_in_alias(&self, var: Ty, Applied { alias, params }: &Applied) -> bool {
        let types = self.types;
        let mut declared = types.where_vars(alias.ty).into_iter().zip(params);
        declared.any(|(declared, &it)| it == var && types.bounds(declared) == types.bounds(var))
    }

    fn is_as_declared(&self, var: Ty, name: TypeName, params: &[Ty]) -> bool {
        let types = self.types;
        let mut declared = types.definition(name).params.iter().zip(params);
        declared.find(|pair| *pair.1 == var).is_some_and(|(&declared, _)| {
            let (lower, upper) = types.bounds(declared);
            let bound = |bound: Ty| types.instantiate(bound, name, params);
            types.bounds(var) == (bound(lower), bound(upper))
        })
    }

    /// A name that hides no variable in scope, and no module that a qualified name may start with.
    fn unused_name(&self, var: Ty) -> String {
        let declared = match *self.types.get(var) {
            Type::Var { name, .. } => self.types.text(name),
            _ => "",
        };
        let is_short = declared.chars().count() <= 2;
        let stem =
            if is_identifier(declared) && (is_short || !self.is_exact()) { declared } else { "T" };
        let is_taken = |name: &str| {
            self.names.iter().any(|named| matches!(&named.1, Spelling::Name(used) if used == name))
        };
        let (mut name, mut number) = (stem.to_owned(), 0);
        while is_taken(&name) {
            number += 1;
            name = format!("{stem}{number}");
        }
        name
    }

    fn bounded(&mut self, var: Ty, name: &str) {
        let (lower, upper) = self.types.bounds(var);
        if lower != Ty::BOTTOM && upper != Ty::ANY {
            self.bound(lower);
            self.put("<:");
        }
        self.put(name);
        if upper != Ty::ANY {
            self.put("<:");
            self.bound(upper);
        } else if lower != Ty::BOTTOM {
            self.put(">:");
            self.bound(lower);
        }
    }

    fn bound(&mut self, ty: Ty) {
        let (start, clauses) = (self.out.len(), self.clauses);
        self.ty(ty);
        if matches!(self.types.get(ty), Type::Where { .. }) && self.clauses > clauses {
            self.out.insert(start, '(');
            self.put(")");
        }
    }

    /// A type's own name, or that of the function whose type it is.
    fn global(&mut self, owner: TypeName, name: Sym) {
        let (prefix, text) = (self.prefix(owner, name), self.types.text(name));
        self.put(&prefix);
        if !is_operator(text) {
            self.put(&identifier(text));
        } else if prefix.is_empty() {
            self.put(text);
        } else {
            self.put(&format!(":({text})"));
        }
    }

    fn prefix(&mut self, owner: TypeName, name: Sym) -> String {
        let (types, module) = (self.types, self.types.name_parts(owner).module);
        let is_it = |val: Val| {
            let ty = types.as_type(val).unwrap_or_else(|| types.type_of(val));
            types.as_data(types.unwrap(ty)).is_some_and(|data| data.0 == owner)
        };
        let prefix = match self.style {
            Style::Exact => Prefix::Whole,
            Style::Plain => Prefix::Usual,
            Style::Repl => types.naming(owner).prefix,
            Style::Code(constants) => match constants(name) {
                None => Prefix::Usual,
                Some(held) if held.is_some_and(is_it) => Prefix::None,
                Some(_) => {
                    let path = prefixes::path_from(types, constants, module);
                    self.is_unwritable |= path.is_none();
                    return path.unwrap_or_default();
                }
            },
        };
        prefixes::text(types, module, prefix)
    }
}
