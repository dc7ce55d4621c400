//! Gathers a frame's report.

use std::cmp::Reverse;
use std::rc::Rc;

use super::callees::Caller;
use super::history::History;
use super::inline::Resolution;
use super::report::{CallSite, Decision, Pass, Quote, Report, Step};
use super::{Optimizations, Summary, constant_result, cse, licm, listing, returning, run_passes};
use crate::infer::{Analysis, FrameId};
use crate::ir::{Printer, Reads};

/// How many of a callee's statements a call site quotes.
const COSTLIEST: usize = 3;

impl Optimizations {
    /// Needs a finished frame, and as much stack as inference does.
    pub fn report(&self, analysis: &Analysis, id: FrameId) -> Rc<Report> {
        self.reports.get(id, || Rc::new(self.gather(analysis, id)))
    }

    fn gather(&self, analysis: &Analysis, id: FrameId) -> Report {
        let frame = analysis.frame(id);
        let rows = |function: &_| listing::rows(analysis, frame, function);
        let caller = Caller { analysis, optimizations: self, frame };
        let effects = caller.statement_effects();
        let mut history = History::default();
        let passed = run_passes(caller, &effects, Some(&mut history));
        let constant = constant_result(analysis, frame, caller.frame_effects(&effects));
        let code = constant.map_or(passed, |val| returning(frame, val));
        history.resolutions.dedup();
        let sites = history.resolutions.iter().map(|&one| self.call_site(analysis, one));
        let mut sites: Vec<_> = sites.collect();
        sites.sort_by_key(|site| site.origin);

        let before = rows(&code);
        let mut steps = history.steps(analysis, frame, &before, constant.is_some());
        let cse::Merged { function: mut merged, removed, kept } =
            cse::merge_repeats(self, analysis, frame, &code);
        let after = rows(&merged);
        let merging = Step::new(Pass::Cse, before.clone(), after.clone());
        steps.push(Step { removed: removed.clone(), kept: kept.clone(), ..merging });
        merged.renumber();
        let licm::Hoisted { function: hoisted, moved, unmoved } =
            licm::hoist_invariants(self, analysis, frame, &merged);
        steps.push(Step { moved, unmoved, ..Step::new(Pass::Licm, rows(&merged), rows(&hoisted)) });

        let Summary { verdict, typed_costs, .. } = self.summary(analysis, id);
        Report {
            before,
            after,
            removed,
            kept,
            verdict,
            typed_costs: typed_costs.to_vec(),
            attributes: self.attributes(analysis, id).names(),
            missing: self.missing_attributes(analysis, id),
            sites,
            steps,
        }
    }

    fn call_site(&self, analysis: &Analysis, resolution: Resolution) -> CallSite {
        let Resolution { origin, callee, overruled } = resolution;
        let verdict = |callee| Decision::Callee(self.summary(analysis, callee).verdict);
        let decision = overruled.or(callee.map(verdict)).unwrap_or(Decision::NotInferred);
        let costliest = match callee {
            Some(callee) if decision != Decision::Constant => self.costliest(analysis, callee),
            _ => Vec::new(),
        };
        CallSite { origin, callee, decision, costliest }
    }

    fn costliest(&self, analysis: &Analysis, id: FrameId) -> Vec<Quote> {
        let costs = self.summary(analysis, id).typed_costs;
        let mut paid: Vec<_> = (0..costs.len()).filter(|&at| costs[at] > Some(0)).collect();
        paid.sort_by_key(|&at| Reverse(costs[at]));
        paid.into_iter().take(COSTLIEST).map(|at| self.quote(analysis, id, at)).collect()
    }

    pub(super) fn quote(&self, analysis: &Analysis, id: FrameId, at: usize) -> Quote {
        let frame = analysis.frame(id);
        let body = &frame.code.body;
        let printer =
            Printer::new(&analysis.world.types, body, frame.method.signature, Reads::Named);
        let cost = self.summary(analysis, id).typed_costs[at].unwrap_or(0);
        Quote { frame: id, at, line: body.statements[at].line, text: printer.statement(at), cost }
    }
}
