//! The optimizer's reasons: what costs a frame an attribute, and what settles each call's inlining.

use super::names;
use super::tree::Tree;
use crate::diagnostics::Position;
use crate::infer::FrameId;
use crate::opt::{CallSite, Decision, Missing, Quote};

/// An attribute that a frame lacks.
#[derive(Debug)]
pub struct Lack {
    pub attribute: &'static str,
    /// The frame's own statement that costs it, then that of the callee there, and so on down.
    pub chain: Vec<Quoted>,
    /// What the last of them does.
    pub reason: String,
}

/// What the inliner did with one method that a statement calls.
#[derive(Clone, Debug)]
pub struct Inlining {
    /// The index of the typed statement.
    pub origin: usize,
    /// `None` for a call that is resolved at run time.
    pub callee: Option<String>,
    pub decision: Decision,
    /// The callee's statements that cost most, dearest first.
    pub costliest: Vec<Quoted>,
}

/// A statement of the typed code of this frame or one below it.
#[derive(Clone, Debug)]
pub struct Quoted {
    /// The call of the frame that it is in.
    pub frame: String,
    pub file: String,
    pub line: u32,
    pub text: String,
    pub cost: i64,
    /// From this frame.
    pub position: Position,
}

impl Tree {
    pub(super) fn lack(&self, missing: &Missing) -> Lack {
        let quoted = |(depth, quote): (usize, &Quote)| {
            let calls = missing.chain[..=depth].windows(2).map(|pair| (pair[0].at, pair[1].frame));
            self.quoted(quote, calls)
        };
        let chain = missing.chain.iter().enumerate().map(quoted).collect();
        Lack { attribute: missing.attribute, chain, reason: missing.reason.clone() }
    }

    pub(super) fn inlining(&self, site: &CallSite) -> Inlining {
        let quoted = |quote: &Quote| self.quoted(quote, [(site.origin, quote.frame)]);
        Inlining {
            origin: site.origin,
            callee: site.callee.map(|callee| self.call(callee)),
            decision: site.decision,
            costliest: site.costliest.iter().map(quoted).collect(),
        }
    }

    /// `calls` lead to the quote's frame: the statement that makes each, and its callee.
    fn quoted(&self, quote: &Quote, calls: impl IntoIterator<Item = (usize, FrameId)>) -> Quoted {
        let method = &self.frame(quote.frame).method;
        let call = |(at, callee): (usize, FrameId)| {
            let instance = &self.frame(callee).instance;
            (at, instance.method, instance.signature)
        };
        Quoted {
            frame: self.call(quote.frame),
            file: method.file.clone(),
            line: if quote.line == 0 { method.line } else { quote.line },
            text: quote.text.clone(),
            cost: quote.cost,
            position: Position { calls: calls.into_iter().map(call).collect(), at: quote.at },
        }
    }

    fn call(&self, id: FrameId) -> String {
        names::call(&self.analysis.world.types, self.frame(id).instance.signature)
    }
}
