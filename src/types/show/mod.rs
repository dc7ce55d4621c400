//! Types and values as text.

mod values;

use std::sync::Arc;

use super::{Module, Ty, Type, TypeName, Types, Val, Value};

/// Deeper parts of a type are elided for a reader, since a type can be exponentially long.
const LONGEST_TYPE: usize = 4000;
/// Nor does a reader follow more levels than this.
const DEEPEST_TYPE: usize = 64;
/// The levels that are shown of a type that is too long.
const OUTLINE_DEPTH: usize = 3;
/// The longest text for Julia to evaluate. No real type comes near it.
const LONGEST_EXACT_TYPE: usize = 1 << 16;

impl Types {
    /// As the REPL prints it: `Vector{Float64}`.
    pub fn show(&self, ty: Ty) -> String {
        let whole = Writer::run(self, false, |writer| writer.ty(ty));
        let outline = |writer: &mut Writer| {
            writer.levels_left = OUTLINE_DEPTH;
            writer.ty(ty);
        };
        if whole.len() > LONGEST_TYPE { Writer::run(self, false, outline) } else { whole }
    }

    /// The name that `show` gives a type, without its parameters: `Vector`.
    pub fn show_name(&self, ty: Ty) -> String {
        Writer::run(self, false, |writer| {
            writer.omits_params = true;
            writer.ty(self.unwrap(ty));
        })
    }

    /// So that Julia can evaluate it in `Main`: `Core.Array{Core.Float64, 1}`. One that is too long
    /// for that is shown as for a reader.
    pub fn show_qualified(&self, ty: Ty) -> Arc<str> {
        self.answers.qualified_texts.get(ty, || {
            let exact = Writer::run(self, true, |writer| writer.ty(ty));
            if exact.len() > LONGEST_EXACT_TYPE { self.show(ty) } else { exact }.into()
        })
    }

    /// As `repr` would, on one line, with no addresses or handle numbers.
    pub fn show_value(&self, val: Val) -> String {
        Writer::run(self, false, |writer| writer.value(val))
    }
}

struct Writer<'a> {
    types: &'a Types,
    /// Whether the text is for Julia to evaluate, and so complete and without aliases.
    exact: bool,
    omits_params: bool,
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
    fn run(types: &'a Types, exact: bool, write: impl FnOnce(&mut Self)) -> String {
        let levels_left = if exact { usize::MAX } else { DEEPEST_TYPE };
        let (omits_params, out, clauses, names) = Default::default();
        let mut writer = Self { types, exact, omits_params, out, clauses, levels_left, names };
        write(&mut writer);
        writer.out
    }

    fn is_too_long(&self) -> bool {
        self.out.len() > if self.exact { LONGEST_EXACT_TYPE } else { LONGEST_TYPE }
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

    fn braced<Item: Copy>(&mut self, items: &[Item], write: impl FnMut(&mut Self, Item)) {
        if !self.omits_params {
            self.put("{");
            self.list(items, write);
            self.put("}");
        }
    }

    /// The name of something in `Core`.
    fn core(&mut self, name: &str) {
        self.qualifier(Module::CORE);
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
        match *self.types.get(ty) {
            Type::Bottom | Type::Union(_) => {
                self.core("Union");
                self.braces(self.types.members(&ty));
            }
            Type::Data { name, ref params } => match self.alias(ty) {
                Some((alias, element)) => self.aliased(&alias, &[element]),
                None => self.data(name, params, 0),
            },
            Type::Where { .. } => self.where_type(ty),
            Type::Var { name, .. } => match self.names.iter().rfind(|named| named.0 == ty) {
                Some((_, Spelling::Name(name))) => self.out.push_str(name),
                Some((_, Spelling::Bound)) => self.bounded(ty, ""),
                None => self.bounded(ty, &values::identifier(self.types.text(name))),
            },
            Type::Vararg { element, length } => {
                self.core("Vararg");
                self.braces(&[element].into_iter().chain(length).collect::<Vec<_>>());
            }
            Type::Value(val) => self.value(val),
        }
    }

    /// The last `omitted` parameters are left for the name to imply.
    fn data(&mut self, name: TypeName, params: &[Ty], omitted: usize) {
        let types = self.types;
        let shown = &params[..params.len() - omitted];
        if name == TypeName::TUPLE {
            return self.tuple(params);
        } else if !self.exact && omitted == 0 && self.named_tuple(name, params) {
            return;
        } else if params.is_empty()
            && let Some(function) = types.definition(name).function.filter(|it| it.is_global)
            && types.text(types.name_parts(name).name).starts_with('#')
        {
            self.core("typeof(");
            self.global(types.name_parts(name).module, types.text(function.name));
            return self.put(")");
        }
        self.type_name(name);
        if !shown.is_empty() {
            self.braces(shown);
        }
    }

    /// A type that has been defined again is told from its successor by when it held the name.
    fn type_name(&mut self, name: TypeName) {
        let parts = self.types.name_parts(name);
        let text = self.types.text(parts.name);
        if parts.serial == 0 {
            return self.global(parts.module, text);
        }
        self.put(if self.exact { "Base.@world(" } else { "@world(" });
        self.global(parts.module, text);
        self.put(&match self.types.worlds(name) {
            // Julia prints the range, but evaluates only one world.
            Some([_, last]) if self.exact => format!(", {last})"),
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
        self.braces(repetition.as_ref().map_or(params, |pair| pair));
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
            writer.put(&values::identifier(types.text(name)));
            writer.put("::");
            writer.ty(ty);
        });
        true
    }

    /// The usual name of a type with some parameters fixed, and the one parameter that is left.
    fn alias(&self, ty: Ty) -> Option<(String, Ty)> {
        let types = self.types;
        let (name, params) = types.as_data(ty).filter(|_| !self.exact)?;
        let parts = types.name_parts(name);
        let text = types.text(parts.name);
        match *params {
            [element, rank] if matches!(parts.module, Module::CORE | Module::BASE) => {
                let family = text.strip_suffix("Array")?;
                let shape = match types.int_param(rank)? {
                    1 => "Vector",
                    2 => "Matrix",
                    _ => return None,
                };
                matches!(family, "" | "Abstract" | "Dense")
                    .then(|| (format!("{family}{shape}"), element))
            }
            [order, element, space]
                if matches!(name, TypeName::GENERIC_MEMORY | TypeName::GENERIC_MEMORY_REF) =>
            {
                let order = types.as_symbol(types.param_value(order))?;
                let is_plain = types.text(order) == "not_atomic"
                    && matches!(types.value(types.param_value(space)), Value::Bits { bits: 0, .. });
                is_plain.then(|| (text.replace("Generic", ""), element))
            }
            _ => None,
        }
    }

    fn where_type(&mut self, ty: Ty) {
        let types = self.types;
        let (mut vars, body) = (types.where_vars(ty), types.unwrap(ty));
        let alias = self.alias(body).map(|(name, element)| (name, [element]));
        let data = types.as_data(body).filter(|data| !self.exact && data.0 != TypeName::TUPLE);
        let params = alias.as_ref().map(|it| &it.1[..]).or(data.map(|it| it.1)).unwrap_or(&[]);
        let is_used_once = |var: Ty, vars: &[Ty]| {
            let bounds = vars.iter().flat_map(|&other| <[Ty; 2]>::from(types.bounds(other)));
            let uses = params.iter().copied().chain(bounds).filter(|&it| types.mentions(it, var));
            params.contains(&var) && uses.count() == 1
        };

        // Trailing variables with no bounds but the declared ones go without saying.
        let mut shown = params.len();
        while let Some((&var, (name, _))) = vars.last().zip(data)
            && shown > 0
            && params[shown - 1] == var
            && is_used_once(var, &vars)
            && (types.bounds(var) == (Ty::BOTTOM, Ty::ANY)
                || self.is_as_declared(var, name, params))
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
            (Some((name, _)), _) => self.aliased(name, &params[..shown]),
            (None, Some((name, _))) => self.data(name, params, params.len() - shown),
            (None, None) => self.ty(body),
        }
        self.names.truncate(outside);
        self.clauses += usize::from(!declared.is_empty());
        match &declared[..] {
            [] => {}
            [only] if !self.exact => self.put(&format!(" where {only}")),
            all => self.put(&format!(" where {{{}}}", all.join(", "))),
        }
    }

    fn aliased(&mut self, name: &str, params: &[Ty]) {
        self.put(name);
        if !params.is_empty() {
            self.braces(params);
        }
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
        let stem = if values::is_identifier(declared) && (is_short || !self.exact) {
            declared
        } else {
            "T"
        };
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

    /// A module's path and a dot, without the root for a reader when it is one that all know.
    fn qualifier(&mut self, module: Module) {
        if module == Module::CORE {
            return self.put(if self.exact { "Core." } else { "" });
        }
        let mut path = self.types.text(module.0).split('.').peekable();
        if !self.exact {
            path.next_if(|root| matches!(*root, "Core" | "Base" | "Main"));
        }
        for part in path {
            self.put(&values::identifier(part));
            self.put(".");
        }
    }

    fn global(&mut self, module: Module, name: &str) {
        let start = self.out.len();
        self.qualifier(module);
        if !values::is_operator(name) {
            self.put(&values::identifier(name));
        } else if self.out.len() == start {
            self.put(name);
        } else {
            self.put(&format!(":({name})"));
        }
    }
}
