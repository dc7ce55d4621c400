//! Checks many roots that share one inference, and reports each cause once.
//!
//! The roots come in a fixed order, so what is cached, and with it every answer, is the same in each
//! run. They are taken in batches, each with an inference of its own, which bounds the memory.

use std::rc::Rc;

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::check::{Checker, Gathered};
use super::contexts::CallTree;
use super::coverage::Coverage;
use super::finding::Scope;
use crate::infer::FrameId;
use crate::tree::Tree;
use crate::types::Module;

/// Roots that are inferred in one tree, each with its number among all the roots.
pub struct Batch {
    pub tree: Tree,
    pub roots: Vec<(usize, FrameId)>,
}

impl Batch {
    /// `guard` runs the work for one root, and takes what that root adds to the coverage.
    pub fn check(
        mut self,
        modules: &Rc<[Module]>,
        scope: Scope,
        gathered: &mut Gathered,
        mut guard: impl FnMut(usize, &mut dyn FnMut() -> Coverage) -> Result<()>,
    ) -> Result<()> {
        self.put_callers_first();
        let calls = CallTree::of_modules(&self.tree, self.roots.iter().map(|it| it.1), modules);
        let (mut checker, mut exact) = (Checker::new(scope), Vec::new());
        for (&(number, frame), root) in self.roots.iter().zip(calls.roots()) {
            let instance = &root.frame().instance;
            let is_exact = root.types().is_dispatch_tuple(instance.signature);
            exact.extend(is_exact.then_some((number, frame)));
            self.tree.renew_budgets();
            guard(number, &mut || {
                gathered.turn_to(number);
                let mut coverage = checker.walk(root, gathered);
                coverage.own_methods.insert(instance.method);
                coverage.generic_methods.extend((!is_exact).then_some(instance.method));
                coverage
            })?;
        }
        drop(calls);
        // The code that is compiled from a generic method is not known.
        for (number, frame) in exact {
            self.tree.turn_to(frame);
            guard(number, &mut || {
                gathered.turn_to(number);
                gathered.add_from_compiled_code(&self.tree, scope);
                gathered.add_from_loops(&self.tree, scope);
                Coverage::default()
            })?;
        }
        Ok(())
    }

    /// A caller knows more of a cause, such as where a container is made and which loops it is read
    /// in. A root that has been walked from its caller is not walked again.
    fn put_callers_first(&mut self) {
        let mut called = FxHashSet::default();
        for &(_, root) in &self.roots {
            let statements = self.tree.frame(root).statements.iter().flatten();
            let callees = statements.flat_map(|it| it.callees()).filter_map(|it| it.frame());
            called.extend(callees.filter(|&callee| callee != root));
        }
        self.roots.sort_by_key(|(_, frame)| called.contains(frame));
    }
}
