//! The code as each of Julia's passes leaves it, for listings that can be compared.
//!
//! Dead code is swept after every pass. The last sweep is shown as a pass of its own, so the pass
//! before it is shown unswept.

use rustc_hash::FxHashMap;

use super::cost::KNOWN_CALL;
use super::function::{Function, Kind};
use super::inline::Resolution;
use super::listing;
use super::report::{Pass, Row, Step, Tally};
use super::simplify::{merge_blocks, sweep};
use super::verdict::Decision;
use crate::infer::{Analysis, Frame};
use crate::ir::{Printer, Reads, Statement};

#[derive(Default)]
pub struct History {
    /// For each instruction as now numbered, a serial that renumbering does not change. Those of
    /// the typed statements are their indices.
    serials: Vec<usize>,
    next_serial: usize,
    /// For each pass that ran, in order, the code before its sweep and after it.
    passes: Vec<(Pass, Snapshot, Snapshot)>,
    pub resolutions: Vec<Resolution>,
}

struct Snapshot {
    function: Function,
    serials: Vec<usize>,
}

impl History {
    /// Sweeps up after a pass, and notes the code on both sides of that.
    pub fn sweep(&mut self, pass: Pass, function: &mut Function) {
        let added = function.instructions.len() - self.serials.len();
        self.serials.extend(self.next_serial..self.next_serial + added);
        self.next_serial += added;
        let unswept = Snapshot { function: tidied(function), serials: self.serials.clone() };
        sweep(function);
        self.serials = function.code().map(|(_, old)| self.serials[old.index()]).collect();
        *function = function.renumbered();
        let swept = Snapshot { function: function.clone(), serials: self.serials.clone() };
        self.passes.pop_if(|last| last.0 == pass);
        self.passes.push((pass, unswept, swept));
    }

    /// The steps up to `optimized`, which is what the last sweep left unless it `is_constant`.
    pub fn steps(
        mut self,
        analysis: &Analysis,
        frame: &Frame,
        optimized: &[Row],
        is_constant: bool,
    ) -> Vec<Step> {
        name_primitives(analysis, &mut self.passes[0].2.function);
        let last = self.passes.len() - 1;
        let list = |(position, (_, unswept, swept)): (usize, &(Pass, Snapshot, Snapshot))| {
            let Snapshot { function, serials } = if position == last { unswept } else { swept };
            let rows = listing::rows(analysis, frame, function).into_iter();
            rows.map(|row| Row { id: serials[row.id - 1], ..row }).collect::<Vec<_>>()
        };
        let mut listings: Vec<_> = self.passes.iter().enumerate().map(list).collect();
        self.price_calls(&mut listings[0]);
        listings.insert(0, typed_rows(analysis, frame, &listings[0]));
        listings.resize(Pass::Dce as usize + 1, listings[last + 1].clone());
        let serial =
            |row: &Row| if is_constant { self.next_serial } else { self.serials[row.id - 1] };
        listings.push(optimized.iter().map(|row| Row { id: serial(row), ..row.clone() }).collect());
        let passes = [Pass::Ssa, Pass::Inlining, Pass::Sroa, Pass::Dce].into_iter();
        passes.zip(listings.windows(2)).map(|(pass, pair)| step(pass, &pair[0], &pair[1])).collect()
    }

    /// Before inlining, a call that will be resolved costs what it would if it were not inlined.
    fn price_calls(&self, rows: &mut [Row]) {
        let dynamic =
            self.resolutions.iter().filter(|one| one.overruled == Some(Decision::Dynamic));
        let dynamic: Vec<_> = dynamic.map(|one| one.origin).collect();
        for row in rows.iter_mut().filter(|row| row.is_dynamic && !dynamic.contains(&row.origin)) {
            row.is_dynamic = false;
            row.cost = row.cost.min(KNOWN_CALL);
        }
    }
}

/// Turns the rows' serials into the ids of one step.
fn step(pass: Pass, before: &[Row], after: &[Row]) -> Step {
    let mut ids: FxHashMap<_, _> = before.iter().map(|row| (row.id, row.number)).collect();
    let mut identified = |rows: &[Row]| {
        let identify = |row: &Row| {
            let unused = ids.len() + 1;
            Row { id: *ids.entry(row.id).or_insert(unused), ..row.clone() }
        };
        rows.iter().map(identify).collect()
    };
    Step::new(pass, identified(before), identified(after), Tally::default())
}

/// The code without the copies and jumps that a pass leaves as scaffolding.
fn tidied(function: &Function) -> Function {
    let mut is_used = vec![false; function.instructions.len()];
    let mut pending: Vec<_> = function
        .code()
        .map(|(_, id)| id)
        .filter(|&id| !matches!(function[id].kind, Kind::Pi))
        .collect();
    while let Some(id) = pending.pop() {
        if !std::mem::replace(&mut is_used[id.index()], true) {
            pending.extend(function.used(id));
        }
    }
    let mut function = function.clone();
    function.retain(|id| is_used[id.index()]);
    merge_blocks(&mut function);
    function
}

/// Marks the calls of builtins and intrinsics as such, as inlining will, so that they have a price.
fn name_primitives(analysis: &Analysis, function: &mut Function) {
    function.visit(|function, _, id| {
        if matches!(function[id].kind, Kind::Call)
            && let Some(called) = function.known(analysis, function.operands(id)[0])
            && let Some(primitive) = analysis.world.primitive(called)
        {
            function[id].call_directly(primitive);
        }
    });
}

/// The typed code, each statement priced and named as in its SSA form.
fn typed_rows(analysis: &Analysis, frame: &Frame, ssa: &[Row]) -> Vec<Row> {
    let body = &frame.code.body;
    let printer =
        Printer::new(&analysis.world.types, body, frame.method.signature, Reads::Numbered);
    let row = |(at, statement): (usize, &Statement)| Row {
        id: at,
        number: at + 1,
        block: frame.code.cfg.block_of(at) + 1,
        text: printer.statement(at),
        result: frame
            .statements
            .get(at)
            .filter(|_| statement.op.has_value())
            .map(|inferred| analysis.lattice.plain(inferred.result)),
        cost: 0,
        callee: None,
        is_dynamic: false,
        origin: at,
        line: statement.line,
        targets: Vec::new(),
        copied_from: None,
        variable: None,
    };
    let mut rows: Vec<_> = body.statements.iter().enumerate().map(row).collect();
    for from in ssa {
        let row = &mut rows[from.origin];
        row.cost = row.cost.saturating_add(from.cost);
        if from.id == row.id {
            row.callee.clone_from(&from.callee);
            row.is_dynamic = from.is_dynamic;
        }
    }
    rows
}
