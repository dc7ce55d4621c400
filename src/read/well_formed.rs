//! What Julia's lowering guarantees of a body, checked so that the engine can rely on it.

use crate::ir::{Body, Cfg, Dominators, Op, Operand, Statement};

type Checked = Result<(), &'static str>;

fn require(holds: bool, problem: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(problem) }
}

fn values(op: &Op) -> impl Iterator<Item = usize> {
    op.operands().iter().filter_map(|operand| match *operand {
        Operand::Ssa(at) => Some(at as usize),
        _ => None,
    })
}

/// Checks what refers to statements, which can be judged only once all are read.
pub fn check(body: &Body) -> Checked {
    let code = &body.statements;
    require(
        (1..=body.slots.len()).contains(&body.argument_count),
        "the arguments do not fit the slots",
    )?;
    require(code.last().is_some_and(|last| !last.op.falls_through()), "the code runs off its end")?;
    let mut is_straight = true;
    for (at, Statement { op, assigns, .. }) in code.iter().enumerate() {
        require(
            op.target().is_none_or(|to| (to as usize) < code.len()),
            "a jump leads outside the code",
        )?;
        for used in values(op) {
            require(used < code.len(), "an operand names no statement")?;
            require(used < at, "a value is used ahead of its statement, as in a cycle")?;
        }
        require(assigns.is_none() || op.has_value(), "a statement without a value is assigned")?;
        if let Op::Leave(enters) = op {
            let is_enter = |&at: &u32| {
                matches!(code.get(at as usize), Some(Statement { op: Op::Enter { .. }, .. }))
            };
            require(enters.iter().all(is_enter), "a `leave` names no `enter`")?;
        }
        is_straight &= !matches!(op, Op::PopException(_))
            && (op.has_value() || at + 1 == code.len() && op.target().is_none());
    }
    if is_straight { Ok(()) } else { check_flow(body) }
}

/// Lowering leaves malformed code where it cannot be reached, so only reachable code is checked.
fn check_flow(body: &Body) -> Checked {
    let (code, cfg) = (&body.statements, Cfg::new(body));
    let graph: Vec<_> = cfg.blocks.iter().map(|block| block.successors.clone()).collect();
    let dominators = Dominators::new(&graph, 0);
    for &block in dominators.preorder() {
        let has_run = |at: usize| dominators.dominates(cfg.block_of(at), block);
        let statements = cfg.blocks[block].statements.clone();
        for Statement { op, .. } in &code[statements.clone()] {
            require(
                values(op).all(has_run),
                "a value is used where its statement may not have run",
            )?;
            if let Op::PopException(_) = op {
                let handler = values(op).next().and_then(|enter| match code[enter].op {
                    Op::Enter { handler, .. } => handler,
                    _ => None,
                });
                require(
                    handler.is_some_and(|at| has_run(at as usize)),
                    "a `pop_exception` is outside its handler",
                )?;
            } else {
                require(
                    values(op).all(|used| code[used].op.has_value()),
                    "a statement without a value is used",
                )?;
            }
        }
        let last = statements.end - 1;
        let mut cover = cfg.covering_enter(last);
        if let Op::Leave(enters) = &code[last].op {
            for &enter in enters {
                require(
                    cover == Some(enter as usize),
                    "a `leave` ends a `try` that is not the innermost",
                )?;
                cover = cfg.covering_enter(enter as usize);
            }
        }
        for start in graph[block].iter().map(|&next| cfg.blocks[next].statements.start) {
            let is_inside = matches!(code[last].op, Op::Enter { .. }) && start == last + 1;
            let expected = if is_inside { Some(last) } else { cover };
            require(cfg.covering_enter(start) == expected, "a jump leads into or out of a `try`")?;
        }
        require(
            !matches!(code[last].op, Op::Enter { handler: Some(at), .. } if at as usize == last + 1),
            "a `try` is its own handler",
        )?;
    }
    Ok(())
}
