//! The allocations of a pasted listing, as far as its text shows them.

use super::{Allocation, When, sort};
use crate::diagnostics::kinds::dynamic_call;
use crate::diagnostics::loops;
use crate::diagnostics::paste::error_paths;
use crate::diagnostics::printed::{PrintedCode, PrintedRow};
use crate::ir::{Builtin, Node, Op, Primitive};
use crate::opt::codegen::{Runtime, runtime};

/// A listing shows neither what its callees do nor what LLVM removes, so no site is `Always`.
pub fn allocations(code: PrintedCode) -> Vec<Allocation> {
    let (depths, is_on_error_path) = (loops::of_printed(code), error_paths(code));
    let site = |row: PrintedRow| {
        let (when, reason) = judge(row).filter(|_| !row.entry().is_dead)?;
        let ty = row.type_text();
        Some(Allocation {
            place: row.place(),
            position: row.position(),
            qualified: ty.as_str().into(),
            plain: ty.clone(),
            ty,
            when: if is_on_error_path[row.at] { When::Error } else { when },
            loop_depth: depths[row.at],
            is_called_in_loop: false,
            reason,
            advice: None,
            remark: "Give rlyeh the program for advice, since a listing does not show enough.",
            escape: Vec::new(),
            is_provided_for: false,
            library_function: None,
            is_familiar: true,
            path: vec![code.name.into()],
            passages: Vec::new(),
        })
    };
    let mut all: Vec<_> = code.rows().filter_map(site).collect();
    sort(&mut all);
    all
}

fn judge(row: PrintedRow) -> Option<(When, String)> {
    let (world, name) = (row.code.world, row.function_name());
    let sometimes = |reason: &str| Some((When::Sometimes, reason.to_owned()));
    let unseen = || Some((When::Unknown, format!("the listing does not show what {name} does")));
    match (&row.statement().op, row.code.listing.primitive(world, row.at)) {
        _ if row.entry().is_opaque => {
            Some((When::Unknown, "this statement was not understood".to_owned()))
        }
        _ if row.makes_box() => sometimes("a variable that a closure captures is kept in a box"),
        (_, Some(Primitive::Builtin(Builtin::MemoryNew))) => {
            sometimes("it makes an array's memory")
        }
        (_, Some(Primitive::Builtin(Builtin::ApplyIterate))) => {
            Some((When::Unknown, "a splat boxes its items, and calls by dispatch".to_owned()))
        }
        (_, Some(_)) => None,
        (Op::New(_) | Op::SplatNew(_), _) => {
            let is_plain =
                row.entry().ty.as_ref().is_some_and(|it| {
                    it.says.is_exact && world.types.is_stored_inline(it.says.bound)
                });
            (!is_plain).then(|| {
                (
                    When::Unknown,
                    "it makes an object, which is on the heap if it is mutable and escapes"
                        .to_owned(),
                )
            })
        }
        (Op::Foreign(foreign), _) => {
            match foreign.name.and_then(|it| runtime(world.types.text(it))) {
                Some(Runtime::Silent) => None,
                Some(_) => sometimes("the runtime makes or grows an object"),
                None => unseen(),
            }
        }
        _ if dynamic_call::is_printed_at(row) => Some((
            When::Unknown,
            format!("the call of {name} is dynamic, so its arguments and its result are boxed"),
        )),
        (Op::Call(_), _) => unseen(),
        (Op::Optimized(node, _), _) if **node == Node::Invoke => unseen(),
        _ => None,
    }
}
