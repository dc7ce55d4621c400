//! What is known with no Julia: the types in `Core`, and the code that a paste itself holds.

use std::cell::RefCell;
use std::ops::RangeInclusive;

use anyhow::Result;

use crate::ir::{Assumptions, Body};
use crate::read::Reader;
use crate::types::{
    Definition, Definitions, FunctionInfo, Module, Shape, Sym, Ty, TypeName, Types, Val,
};
use crate::world::{
    ConstProp, Expansion, Facts, Folded, Global, Holding, Match, Method, MethodId, ParsedSource,
    Reference, Release, SourceLine, TableEntry,
};

/// The module of the builtins' types. They are made up here, since each Julia has other builtins.
pub(super) const BUILTINS: &str = "Core.Builtins";

/// A capture of next to nothing, which like every capture defines all the types in `Core`.
pub fn core_facts() -> Result<Reader> {
    Reader::from_bytes(include_bytes!("core.jlir"))
}

pub struct PastedFacts {
    core: Reader,
    /// A body is handed over when it is asked for, which is once.
    methods: RefCell<Vec<(Method, Option<Body>)>>,
}

impl PastedFacts {
    pub fn new() -> Result<Self> {
        Ok(Self { core: core_facts()?, methods: RefCell::default() })
    }

    /// Makes a method of a body whose arguments have these types.
    pub fn add(&self, types: &Types, body: Body, arguments: &[Ty]) -> Match {
        let signature = types.tuple(arguments);
        let method = Method {
            name: types.sym(""),
            module: Module::MAIN,
            file: String::new(),
            line: 0,
            is_users: true,
            is_installed: false,
            signature,
            argument_count: arguments.len(),
            is_vararg: false,
            is_generated: false,
            is_opaque_closure: false,
            has_recursion_relation: false,
            assumes: Assumptions::empty(),
            constprop: ConstProp::Heuristic,
            nospecialize: 0,
            nospecialize_infer: false,
            called: 0,
            keyword_count: 0,
            max_varargs: None,
            ambiguous_with: Vec::new(),
        };
        let mut methods = self.methods.borrow_mut();
        methods.push((method, Some(body)));
        let method = MethodId(methods.len() as u32 - 1);
        Match { method, signature, static_params: [].into(), covers: true }
    }
}

impl Definitions for PastedFacts {
    fn definition(&self, types: &Types, name: TypeName) -> Option<Definition> {
        let parts = types.name_parts(name);
        if types.text(parts.module.0) != BUILTINS {
            return self.core.definition(types, name);
        }
        Some(Definition {
            params: Vec::new(),
            supertype: Ty::BUILTIN,
            shape: Shape::Immutable,
            fields: Vec::new(),
            initialized: 0,
            function: Some(FunctionInfo { name: parts.name, is_global: true }),
            constprop_heuristic: 0,
            max_methods: None,
            max_args: 0,
        })
    }
}

impl Facts for PastedFacts {
    fn release(&self) -> Release {
        self.core.release()
    }

    fn method(&self, _: &Types, id: MethodId) -> Option<Method> {
        Some(self.methods.borrow().get(id.0 as usize)?.0.clone())
    }

    fn body(&self, _: &Types, id: MethodId) -> Option<Body> {
        self.methods.borrow_mut().get_mut(id.0 as usize)?.1.take()
    }

    fn signature(&self, _: &Types, _: &str) -> Result<Ty, String> {
        Err("a paste has listings, not calls".into())
    }

    fn methods(&self, _: &Types, _: Ty) -> Option<Vec<TableEntry>> {
        None
    }

    fn expansion(&self, _: &Types, _: MethodId, _: Ty) -> Option<Expansion> {
        None
    }

    fn global(&self, _: &Types, _: Module, _: Sym) -> Option<Global> {
        None
    }

    fn max_methods(&self, _: &Types, _: Module) -> Option<usize> {
        None
    }

    fn arity(&self, _: &Types, _: Val) -> Option<RangeInclusive<usize>> {
        None
    }

    fn fold(&self, _: &Types, _: &[Val], _: Option<MethodId>) -> Option<Folded> {
        None
    }

    fn recursion_allowed(
        &self,
        _: &Types,
        _: MethodId,
        _: Option<MethodId>,
        _: Ty,
        _: Ty,
    ) -> Option<bool> {
        None
    }

    fn parsed_source(&self, _: MethodId) -> Option<ParsedSource> {
        None
    }

    fn source(&self, _: MethodId) -> Option<Vec<(u32, String)>> {
        None
    }

    fn written_lines(&self, _: MethodId) -> Option<Vec<u32>> {
        None
    }

    fn declarations(
        &self,
        _: &Types,
        _: Module,
        _: Sym,
        _: Option<Sym>,
    ) -> Option<Vec<SourceLine>> {
        None
    }

    fn holding(&self, _: &Types, _: Module, _: Sym) -> Option<Holding> {
        None
    }

    fn reference(&self, _: &Types, _: MethodId, _: Ty) -> Option<Reference> {
        None
    }

    fn failure(&self) -> Option<String> {
        self.core.failure()
    }
}
