//! The facts about a program, behind one trait, and dispatch. Never knows where facts come from.

mod callable;
mod dispatch;
mod error_paths;
mod facts;
pub mod frames;
pub mod names;
mod ownership;
mod release;
mod rulebook;
mod runnable;

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub use callable::{Callable, Special};
pub use dispatch::{ArgumentTypes, Match, Matches, Unmatched};
pub use facts::{
    ConstProp, Expansion, Facts, Folded, Global, Holding, Method, MethodId, ParsedSource,
    Reference, SourceLine, SyntaxNode, TableEntry,
};
use ownership::Ownership;
pub use release::{Release, Support};
pub use rulebook::{ErrorPaths, Prices, Rulebook, RuntimeCall};
pub use runnable::{Command, CommandInput, Runnable, Verification};

use crate::ir::{Body, Code, Operand};
use crate::types::{DenseMemo, Interner, Memo, Module, Sym, Ty, Types, Val};

/// The facts, each fetched once. Nothing here depends on the lattice, so all analyses share it.
pub struct World {
    pub types: Rc<Types>,
    pub facts: Rc<dyn Facts>,
    pub release: Release,
    pub ownership: Ownership,
    dispatch: dispatch::Tables,
    methods: Memo<MethodId, Option<Rc<Method>>>,
    bodies: Memo<MethodId, Option<Rc<Code>>>,
    /// The method and the line that make each closure, among the code that has been read.
    makers: RefCell<FxHashMap<(Module, Sym), (MethodId, u32)>>,
    expansions: Memo<(MethodId, Ty), Option<Rc<Code>>>,
    globals: Memo<(Module, Sym), Option<Global>>,
    max_methods: Memo<Module, Option<usize>>,
    folds: Memo<FoldedCall, Option<Folded>>,
    /// By the value's number.
    callables: DenseMemo<Callable>,
    bindings: Interner<Binding>,
}

/// A constant, with the global that holds it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Binding {
    pub val: Val,
    pub module: Module,
    pub name: Sym,
}

/// Names a `Binding`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct NamedConstant(u32);

/// The function and its arguments, and the method if dispatch is not to choose it.
type FoldedCall = (SmallVec<[Val; 4]>, Option<MethodId>);

impl World {
    pub fn new(facts: Rc<dyn Facts>) -> Self {
        Self::read_as(facts.release(), facts)
    }

    pub fn read_as(release: Release, facts: Rc<dyn Facts>) -> Self {
        Self {
            types: Rc::new(Types::new(facts.clone(), &release.rules.types)),
            release,
            facts,
            ownership: Ownership::default(),
            dispatch: Default::default(),
            methods: Memo::default(),
            bodies: Memo::default(),
            makers: RefCell::default(),
            expansions: Memo::default(),
            globals: Memo::default(),
            max_methods: Memo::default(),
            folds: Memo::default(),
            callables: DenseMemo::default(),
            bindings: Interner::default(),
        }
    }

    /// Keeps the facts, and drops what was worked out from them.
    #[cfg(feature = "benchmarks")]
    pub fn forget_answers(&mut self) {
        self.dispatch.forget_answers();
        Rc::get_mut(&mut self.types).expect("no analysis is left").forget_answers();
    }

    pub fn method(&self, id: MethodId) -> Option<Rc<Method>> {
        self.methods.get(id, || {
            let method = self.facts.method(&self.types, id)?;
            self.ownership.meet(&self.types, &method);
            Some(Rc::new(method))
        })
    }

    /// The code that runs for `signature`: the expansion of a generated method, else the body.
    pub fn code(&self, id: MethodId, signature: Ty) -> Option<Rc<Code>> {
        let written = || self.written_code(id);
        if !self.method(id)?.is_generated {
            return written();
        }
        self.expansions.get((id, signature), || {
            match self.facts.expansion(&self.types, id, signature)? {
                Expansion::Body(body) => Some(Rc::new(Code::new(body))),
                Expansion::Refused => written(),
            }
        })
    }

    fn written_code(&self, id: MethodId) -> Option<Rc<Code>> {
        self.bodies.get(id, || {
            let body = self.facts.body(&self.types, id)?;
            self.note_closures(id, &body);
            Some(Rc::new(Code::new(body)))
        })
    }

    fn note_closures(&self, id: MethodId, body: &Body) {
        for statement in &body.statements {
            for &operand in statement.op.operands() {
                if let Operand::Global(module, name) = operand
                    && self.types.text(name).starts_with('#')
                {
                    self.makers.borrow_mut().entry((module, name)).or_insert((id, statement.line));
                }
            }
        }
    }

    /// The file and the line where a closure of this type is made.
    fn place_of_making(&self, closure: Ty) -> Option<(String, u32)> {
        let parts = self.types.name_parts(self.types.as_data(self.types.unwrap(closure))?.0);
        let (maker, line) = *self.makers.borrow().get(&(parts.module, parts.name))?;
        let maker = self.method(maker)?;
        let line = if line > 0 { line } else { maker.line };
        (line > 0).then(|| (maker.file.clone(), line))
    }

    pub fn global(&self, module: Module, name: Sym) -> Option<Global> {
        self.globals.get((module, name), || self.facts.global(&self.types, module, name))
    }

    pub fn named_constant(&self, binding: Binding) -> NamedConstant {
        NamedConstant(self.bindings.intern(binding, |_| ()))
    }

    pub fn binding(&self, named: NamedConstant) -> Binding {
        *self.bindings.item(named.0)
    }

    pub fn max_methods(&self, module: Module) -> Option<usize> {
        self.max_methods.get(module, || self.facts.max_methods(&self.types, module))
    }

    pub fn fold(&self, call: &[Val], method: Option<MethodId>) -> Option<Folded> {
        self.folds.get((SmallVec::from_slice(call), method), || {
            self.facts.fold(&self.types, call, method)
        })
    }
}
