//! The optimizer's reasons: what costs a frame an attribute, and what settles each call's inlining.

use super::Tree;
use crate::infer::FrameId;
use crate::listing::Position;
use crate::listing::{Inlining, Lack, Quoted};
use crate::opt::{CallSite, Missing, Quote};
use crate::world::names;

impl Tree {
    pub fn lack(&self, missing: &Missing) -> Lack {
        let quoted = |(depth, quote): (usize, &Quote)| {
            let calls = missing.chain[..=depth].windows(2).map(|pair| (pair[0].at, pair[1].frame));
            self.quoted(quote, calls)
        };
        let chain = missing.chain.iter().enumerate().map(quoted).collect();
        Lack { attribute: missing.attribute, chain, reason: missing.reason.clone() }
    }

    pub fn inlining(&self, site: &CallSite) -> Inlining {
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
