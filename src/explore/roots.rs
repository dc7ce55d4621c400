//! The roots of whole modules: each method for its declared types, in the order of the source.

use std::collections::BTreeSet;
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use rustc_hash::FxHashSet;

use super::Program;
use crate::ir::Operand;
use crate::julia::Defined;
use crate::types::{Module, Sym};
use crate::world::{Match, Method, MethodId, World};

pub(super) struct Roots {
    pub modules: Rc<[Module]>,
    pub all: Vec<Match>,
    /// Each extension that is not loaded, with the reason.
    pub unloaded: BTreeSet<String>,
}

impl Roots {
    /// `with_compiled` adds the concrete signatures that Julia has compiled the methods for.
    pub fn of(program: &Program, names: &[String], with_compiled: bool) -> Result<Self> {
        let (julia, world) = (program.connection.julia("a whole check")?, &program.trees.world);
        let Defined { modules, methods, unloaded } = (julia.defined_in(names, with_compiled))
            .context("Julia could not list the methods")?
            .map_err(anyhow::Error::msg)?;
        julia.expect("method", methods.iter().map(|it| it.0));
        let known = methods.iter().map(|(id, compiled)| Some((*id, world.method(*id)?, compiled)));
        let methods = known.collect::<Option<Vec<_>>>().context("Julia could not give a method")?;
        let stubs = throwing_stubs(world, methods.iter().map(|it| (it.0, &*it.1)));
        let mut all = Vec::new();
        for (id, method, compiled) in methods.iter().filter(|it| !stubs.contains(&place(&it.1))) {
            let signatures = [method.signature].into_iter().chain(compiled.iter().copied());
            for instance in signatures.filter_map(|it| world.specialize(*id, it)) {
                let is_compiled = instance.signature != method.signature;
                let qualified = world.types.show_qualified(instance.signature);
                let order = (&method.file, method.line, is_compiled, qualified);
                all.push((order, instance));
            }
        }
        ensure!(
            !all.is_empty(),
            "there is no method to check; name a package with --package, or a call with --call"
        );
        all.sort_by(|one, other| one.0.cmp(&other.0));
        julia.expect("body", all.iter().map(|it| it.1.method));
        Ok(Self {
            modules: modules.into(),
            all: all.into_iter().map(|it| it.1).collect(),
            unloaded: unloaded.into_iter().map(why_unloaded).collect(),
        })
    }
}

type Place<'m> = (&'m str, u32, Sym);

fn place(method: &Method) -> Place<'_> {
    (&method.file, method.line, method.name)
}

/// Where a keyword is required, the methods that Julia adds for calls without keywords only throw.
/// The method that holds the body has another name.
fn throwing_stubs<'m>(
    world: &World,
    methods: impl Iterator<Item = (MethodId, &'m Method)> + Clone,
) -> FxHashSet<Place<'m>> {
    let bodies = methods.clone().filter(|it| it.1.keyword_count > 0);
    let lines: FxHashSet<_> = bodies.map(|(_, it)| (&it.file, it.line)).collect();
    let is_error = |operand: &Operand| match *operand {
        Operand::Global(_, name) => world.types.text(name) == "UndefKeywordError",
        _ => false,
    };
    let throws = |&(id, method): &(MethodId, &Method)| {
        method.keyword_count == 0
            && lines.contains(&(&method.file, method.line))
            && world.code(id, method.signature).is_some_and(|code| {
                code.body.statements.iter().flat_map(|it| it.op.operands()).any(is_error)
            })
    };
    methods.filter(throws).map(|it| place(it.1)).collect()
}

fn why_unloaded((extension, missing): (String, Vec<String>)) -> String {
    match &missing[..] {
        [] => format!("{extension} (not loaded)"),
        _ => format!("{extension} (needs {})", missing.join(" and ")),
    }
}
