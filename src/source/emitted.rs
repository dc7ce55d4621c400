//! What became of a method's loops in Julia's LLVM IR: which were vectorized, and which still
//! check bounds. An instruction belongs to a loop of the source by the line that it comes from.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use rustc_hash::FxHashSet;

use super::llvm::{Block, Function};

/// A loop of the source. A list of them has each before those inside it.
pub struct SourceLoop {
    pub lines: RangeInclusive<u32>,
    pub is_innermost: bool,
}

#[derive(Clone, PartialEq, Debug)]
pub struct Emitted {
    pub form: LoopForm,
    /// The lines whose bounds are checked inside the loop.
    pub checks: BTreeSet<u32>,
    /// Whether those checks are only in a second copy, for the turns that the main one leaves.
    pub spares_main_part: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum LoopForm {
    /// With so many elements to an instruction.
    Vectorized(u32),
    Scalar,
    /// It was unrolled, worked out, or replaced by a call such as `memset`.
    Removed,
}

/// `file` is the method's. `None` if the listing names no line of it.
pub fn emitted_loops(listing: &str, file: &str, loops: &[SourceLoop]) -> Option<Vec<Emitted>> {
    let function = Function::read(listing, file);
    function.blocks.iter().flat_map(Block::lines).next()?;
    let cycles = function.loops();
    let blocks_of = |only_innermost: bool| -> FxHashSet<usize> {
        let has_inner = |header: usize, body: &FxHashSet<usize>| {
            cycles.iter().any(|other| other.0 != header && body.contains(&other.0))
        };
        let chosen = cycles.iter().filter(|it| !(only_innermost && has_inner(it.0, &it.1)));
        chosen.flat_map(|it| it.1.iter().copied()).collect()
    };
    let (repeated, innermost) = (blocks_of(false), blocks_of(true));
    let lines: FxHashSet<_> = repeated.iter().flat_map(|&it| function.blocks[it].lines()).collect();
    let unjudged = |one: &SourceLoop| Emitted {
        form: match one.lines.clone().any(|line| lines.contains(&line)) {
            true => LoopForm::Scalar,
            false => LoopForm::Removed,
        },
        checks: BTreeSet::new(),
        spares_main_part: true,
    };
    let mut all: Vec<_> = loops.iter().map(unjudged).collect();
    let owner = |line: u32| loops.iter().rposition(|it| it.lines.contains(&line));
    // The innermost loop of the source is not LLVM's if it holds an inlined one, as of a broadcast.
    // A test was not hoisted out of it if it lies as deep, or in a loop with only that one's lines.
    let is_on_each_turn = |test: usize, one: usize| {
        let own = &loops[one].lines;
        let is_around =
            |it: &&SourceLoop| it.lines.contains(own.start()) && it.lines.contains(own.end());
        let around = || cycles.iter().map(|it| &it.1).filter(|body| body.contains(&test));
        let is_own = |body: &FxHashSet<usize>| {
            let mut lines = body.iter().flat_map(|&it| function.blocks[it].lines());
            lines.all(|line| own.contains(&line) || owner(line).is_none())
        };
        around().count() >= loops[..=one].iter().filter(is_around).count() || around().any(is_own)
    };
    for block in function.blocks.iter().filter(|it| it.name.starts_with("vector.body")) {
        if let (Some(one), Some(lanes)) = (block.lines().filter_map(owner).max(), lanes(block))
            && !is_callees(block)
            && !matches!(all[one].form, LoopForm::Vectorized(more) if more > lanes)
        {
            all[one].form = LoopForm::Vectorized(lanes);
        }
    }
    for (failure, block) in function.blocks.iter().enumerate() {
        let Some(line) = bounds_error(block) else { continue };
        for test in function.tests_before(failure) {
            // A block that reports the failures of several lines has no line of its own.
            let mut lines = [line].into_iter().chain(function.blocks[test].lines().last());
            let Some((line, one)) = lines.find_map(|it| Some((it, owner(it)?))) else {
                continue;
            };
            let is_inside = match loops[one].is_innermost {
                true => innermost.contains(&test) || is_on_each_turn(test, one),
                false => repeated.contains(&test),
            };
            if is_inside {
                let name = function.blocks[test].name;
                all[one].checks.insert(line);
                all[one].spares_main_part &= name.contains(".postloop")
                    || name.contains(".preloop")
                    || matches!(all[one].form, LoopForm::Vectorized(_));
            }
        }
    }
    all.iter_mut().for_each(|it| it.spares_main_part &= !it.checks.is_empty());
    Some(all)
}

/// The width of a block's first vector type, such as `<4 x double>`.
fn lanes(block: &Block) -> Option<u32> {
    let mut types = block.instructions.iter().flat_map(|it| it.text.split('<').skip(1));
    types.find_map(|it| it.split_once(" x ")?.0.parse().ok())
}

/// Whether a loop lies wholly in one inlined call, such as a broadcast. A loop of the method's own
/// has at least its step and its work.
fn is_callees(block: &Block) -> bool {
    let mut callees = block.instructions.iter().filter(|it| it.is_placed).map(|it| it.callee);
    let first = callees.next().flatten();
    first.is_some() && callees.all(|it| it == first)
}

/// The line that a block throws a `BoundsError` for.
fn bounds_error(block: &Block) -> Option<u32> {
    let throws = |text: &str| {
        let function = text.split_once("call ").and_then(|it| it.1.split_once('@'));
        let name = function.map_or("", |it| it.1.split('(').next().unwrap_or_default());
        name.contains("jl_bounds_error") || name.contains("throw_boundserror")
    };
    block.instructions.iter().find(|it| throws(it.text)).map(|it| it.line)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A checked loop at lines 2 to 4, a vectorized one at 5 to 7, and one around a broadcast.
    const LISTING: &str = r#";  @ /home/sim.jl:1 within `f`
define void @julia_f(ptr %"a::Array") {
top:
;  @ /home/sim.jl:6 within `f`
  br i1 %early, label %oob2, label %L2
L2:
;  @ /home/sim.jl:3 within `f`
; ┌ @ essentials.jl:919 within `getindex`
   br i1 %ok, label %"L3.a b", label %exit
; └
"L3.a b":
;  @ /home/sim.jl:4 within `f`
  br i1 %more, label %L2, label %vector.body
exit:
  br label %oob
oob:
;  @ /home/sim.jl:3 within `f`
  call void @j_throw_boundserror_7(ptr %"a::Array")
  unreachable
oob2:
;  @ /home/sim.jl:6 within `f`
  call void @ijl_bounds_error_ints(ptr %"a::Array")
  unreachable
vector.body:
;  @ /home/sim.jl:5 within `f`
; ┌ @ simdloop.jl:77 within `macro expansion` @ /home/sim.jl:6
; │┌ @ essentials.jl:920 within `getindex`
    %x = load <4 x double>, ptr %p
; │└
; │ @ simdloop.jl:78 within `macro expansion`
   br i1 %more, label %vector.body, label %vector.body9
; └
vector.body9:
;  @ /home/sim.jl:9 within `f`
; ┌ @ broadcast.jl:902 within `materialize!`
   store <8 x float> %y, ptr %p
   br i1 %more, label %vector.body9, label %L9
; └
L9:
;  @ /home/sim.jl:10 within `f`
  br i1 %more, label %vector.body9, label %done
done:
  ret void
}"#;

    #[test]
    fn each_loop_gets_the_vectors_and_the_checks_of_its_own_lines() {
        let loops =
            [2..=4, 5..=7, 8..=10, 11..=13].map(|lines| SourceLoop { lines, is_innermost: true });
        let all = emitted_loops(LISTING, "sim.jl", &loops).unwrap();
        let found: Vec<_> =
            all.iter().map(|it| (it.form, Vec::from_iter(it.checks.clone()))).collect();
        use LoopForm::*;
        assert_eq!(
            found,
            [(Scalar, vec![3]), (Vectorized(4), vec![]), (Scalar, vec![]), (Removed, vec![])]
        );
        assert!(!all[0].spares_main_part);
    }

    #[test]
    fn a_check_counts_though_its_loop_holds_an_inlined_one_but_not_once_it_is_hoisted() {
        let listing = |hoisted: &str, kept: &str| {
            let at = |line| format!(";  @ sim.jl:{line} within `f`");
            let [outer, inner, work] = [2, 3, 4].map(at);
            format!(
                "top:\n  br label %outer\nouter:\n{outer}\n  br i1 %a, label %inner, label %{hoisted}\n\
                 inner:\n{inner}\n  br i1 %b, label %copy, label %{kept}\n\
                 copy:\n{work}\n  br i1 %c, label %copy, label %next\n\
                 next:\n{inner}\n  br i1 %d, label %inner, label %outer\n\
                 oob:\n{work}\n  call void @j_throw_boundserror_7()\ndone:\n  ret void\n}}"
            )
        };
        let loops = [(2..=6, false), (3..=5, true)]
            .map(|(lines, is_innermost)| SourceLoop { lines, is_innermost });
        let checks = |text: String| emitted_loops(&text, "sim.jl", &loops).unwrap()[1].checks.len();
        assert_eq!([checks(listing("done", "oob")), checks(listing("oob", "done"))], [1, 0]);
    }

    #[test]
    fn a_listing_without_the_methods_lines_says_nothing() {
        assert_eq!(emitted_loops(LISTING, "other.jl", &[]), None);
        assert_eq!(emitted_loops("", "sim.jl", &[]), None);
    }
}
