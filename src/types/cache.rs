//! What is worked out once about a type, or about a pair of them.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;
use std::sync::Arc;

use smallvec::SmallVec;

use super::{Definition, Memo, Naming, Sym, Ty, Type, TypeName, Val};

/// Kept beside each type, in the same cache line. Only the free variables and the nesting are found
/// at once: the rest needs definitions, and a type may be interned while its own is being read.
#[derive(Default)]
pub(super) struct Derived {
    pub nesting: u32,
    /// A variable counts as having one.
    pub has_free_vars: bool,
    pub concrete: OnceCell<bool>,
    pub dispatch_tuple: OnceCell<bool>,
    pub bits: OnceCell<bool>,
    pub mutation_free: Cell<Option<bool>>,
    pub identity_free: Cell<Option<bool>>,
    pub may_have_instances: OnceCell<bool>,
    pub usage: OnceCell<Usage>,
    pub only_value: OnceCell<Option<Val>>,
    rest: OnceCell<Box<Details>>,
}

const _: () = assert!(size_of::<(Type, Derived)>() <= 64);

/// Boxed, as these are asked of few types.
#[derive(Default)]
pub(super) struct Details {
    /// Apart from the variable itself, when the type is one.
    pub free: SmallVec<[Ty; 2]>,
    pub singleton: OnceCell<Option<Val>>,
    /// The type itself as a value.
    pub value: OnceCell<Val>,
    pub supertype: OnceCell<Ty>,
    pub layout: OnceCell<Option<Layout>>,
    pub field_types: OnceCell<Box<[Ty]>>,
    pub field_names: OnceCell<Box<[Sym]>>,
}

impl Derived {
    pub fn new(ty: &Type, free: SmallVec<[Ty; 2]>, nesting: u32) -> Self {
        let has_free_vars = !free.is_empty() || matches!(ty, Type::Var { .. });
        let details = || OnceCell::from(Box::new(Details { free, ..Details::default() }));
        let rest = if has_free_vars { details() } else { OnceCell::new() };
        Self { has_free_vars, nesting, rest, ..Self::default() }
    }

    pub fn details(&self) -> &Details {
        self.rest.get_or_init(Box::default)
    }

    pub fn free(&self) -> &[Ty] {
        if self.has_free_vars { &self.details().free } else { &[] }
    }
}

/// How a variable occurs in a type.
#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    /// The covariant occurrences that every value of the type goes through, counted up to two.
    pub covariant: u8,
    pub invariant: bool,
}

impl Usage {
    /// Whether the diagonal rule confines the variable to concrete types.
    pub fn is_diagonal(self) -> bool {
        self.covariant > 1 && !self.invariant
    }
}

/// How the instances of a type lie in memory, in bytes.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub size: u64,
    pub alignment: u64,
    pub has_pointers: bool,
}

/// Kept beside each value.
#[derive(Default)]
pub(super) struct DerivedFromValue {
    pub nesting: u32,
    pub narrowest_type: OnceCell<Ty>,
    pub deeply_immutable: OnceCell<bool>,
    pub embeddable: OnceCell<bool>,
}

/// Kept beside each type name.
#[derive(Default)]
pub(super) struct DerivedFromName {
    pub definition: OnceCell<Definition>,
    pub naming: OnceCell<Naming>,
    pub lineage: OnceCell<Box<[TypeName]>>,
}

#[derive(Default)]
pub(super) struct Answers {
    /// `None` where the search gave up.
    pub subtypes: Memo<(Ty, Ty), Option<bool>>,
    pub intersections: Memo<(Ty, Ty), Ty>,
    pub static_params: Memo<(Ty, Ty), Option<Vec<Ty>>>,
    pub unions: Memo<SmallVec<[Ty; 4]>, Ty>,
    pub merges: Memo<(Ty, Ty), Ty>,
    pub renamings: Memo<(Ty, u32), (Ty, Ty)>,
    pub wrappers: Memo<TypeName, Ty>,
    pub qualified_texts: Memo<Ty, Arc<str>>,
    pub own_texts: Memo<Val, Option<Rc<str>>>,
    /// The first value that printed so as that parameter of that type.
    pub text_holders: Memo<(TypeName, usize, String), Val>,
    /// How deep the searches now under way are nested, all taken together.
    pub nesting: Cell<u32>,
}

/// Bounds one search, in steps so that results repeat, and in depth so that the stack holds.
pub(super) struct SearchBudget<'a> {
    steps: u32,
    nesting: &'a Cell<u32>,
}

impl<'a> SearchBudget<'a> {
    const STEPS: u32 = 200_000;
    const NESTING: u32 = 300;

    pub fn new(answers: &'a Answers) -> Self {
        Self { steps: Self::STEPS, nesting: &answers.nesting }
    }

    /// Takes a step down, which `leave` must follow, unless nothing is left.
    pub fn enter(&mut self) -> bool {
        if self.steps == 0 || self.nesting.get() >= Self::NESTING {
            self.give_up();
            return false;
        }
        self.steps -= 1;
        self.nesting.set(self.nesting.get() + 1);
        true
    }

    pub fn leave(&mut self) {
        self.nesting.set(self.nesting.get() - 1);
    }

    pub fn give_up(&mut self) {
        self.steps = 0;
    }

    pub fn is_spent(&self) -> bool {
        self.steps == 0
    }
}
