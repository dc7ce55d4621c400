use std::rc::Rc;

use super::function::{Function, Id, Instruction, Kind, Value};
use super::licm::LICM;
use super::*;
use crate::infer::{Analysis, Effects, Optimizer};
use crate::lattice::{Elem, Layers};
use crate::listing::{Fate, Lack, Ruling, Statement, total_cost};
use crate::testing;
use crate::world::World;

const PROGRAM: &str = include_str!("../../tests/programs/opt/cases.jl");

fn captured() -> Rc<World> {
    Rc::new(testing::captured(include_bytes!("../../tests/programs/opt/cases.jlir")))
}

struct Optimized {
    report: Report,
    code: Vec<Statement>,
    /// One for each pass.
    steps: Vec<Sides>,
}

impl std::ops::Deref for Optimized {
    type Target = Report;

    fn deref(&self) -> &Report {
        &self.report
    }
}

impl Optimized {
    fn step(&self, pass: &Pass) -> &Sides {
        &self.steps[pass.position()]
    }

    fn rulings(&self, pass: &Pass, is_refusal: bool) -> impl Iterator<Item = &Ruling> {
        self.step(pass).rulings.iter().filter(move |it| it.fate.is_refusal() == is_refusal)
    }
}

fn optimize(world: &Rc<World>, call: &str, layers: Layers) -> (Optimized, Effects) {
    let analysis = Analysis::new(world.clone(), layers, Default::default());
    let matches = world.matches(testing::signature(world, call), 1).unwrap();
    let optimizations = Optimizations::default();
    let frame = analysis.infer(&matches.found[0], &optimizations).unwrap();
    let report = Report::of(&analysis, &optimizations, frame);
    let steps = PASSES.iter().map(|&pass| sides(&analysis, &optimizations, (frame, &report), pass));
    let code = listing(&analysis, &optimizations, frame, &report);
    let optimized = Optimized { steps: steps.collect(), code, report };
    (optimized, optimizations.refined_effects(&analysis, frame))
}

fn report(world: &Rc<World>, call: &str) -> Optimized {
    optimize(world, call, Layers::julia()).0
}

fn text(rows: &[Statement]) -> String {
    let line = |row: &Statement| {
        format!("#{} {:>2} %{} {}\n", row.block, row.cost.unwrap().min(99), row.number, row.expr)
    };
    rows.iter().map(line).collect()
}

fn blame(missing: &Lack) -> String {
    let chain: Vec<_> = missing.chain.iter().map(|quote| quote.expr.to_string()).collect();
    format!("{}, {} {}\n", missing.attribute, chain.join(" > "), missing.reason)
}

fn check_cases(world: &Rc<World>, program: &str) {
    let mut faults = Vec::new();
    for (call, notes) in testing::cases(program) {
        let (report, effects) = optimize(world, call, Layers::julia());
        for (name, expected) in notes {
            let found = match name {
                "keeps" => {
                    let callee = expected.split(' ').next();
                    let count = |rows: &[Statement]| {
                        rows.iter().filter(|row| row.function.as_deref() == callee).count()
                    };
                    format!(
                        "{} {} -> {}",
                        callee.unwrap(),
                        count(&report.code),
                        count(&report.step(CSE).after)
                    )
                }
                "stays" | "merges" => {
                    report.rulings(CSE, name == "stays").map(|it| it.reason.to_string()).collect()
                }
                "hoists" | "leaves" => {
                    let line = |it: &Ruling| {
                        let callee = report.step(LICM).before[it.id - 1].function.as_deref();
                        format!("{}, {}\n", callee.unwrap_or_default(), it.reason)
                    };
                    report.rulings(LICM, name == "leaves").map(line).collect()
                }
                "attributes" => report.attributes.join(" "),
                "lacks" => report.lacks.iter().map(blame).collect(),
                "site" => report.sites.iter().map(|site| site.decision.to_string()).collect(),
                "verdict" => report.verdict.to_string(),
                "effects" => effects.to_string(),
                "total" => report.verdict.cost.to_string(),
                _ => panic!("there is no check {name}"),
            };
            let is_partial = !matches!(name, "keeps" | "verdict" | "total" | "attributes");
            if !(found == expected || is_partial && found.contains(expected)) {
                faults.push(format!(
                    "{call}: {name} is {found}, not {expected}\n{}",
                    text(&report.code)
                ));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_case_holds() {
    check_cases(&captured(), PROGRAM);
}

#[test]
fn reports_agree_with_themselves() {
    let world = captured();
    for (call, _) in testing::cases(PROGRAM) {
        let report = report(&world, call);
        let typed = report.typed_costs.iter().flatten().copied().fold(0, i64::saturating_add);
        assert_eq!(typed, report.verdict.cost, "{call}");
        let is_removed = |id| report.rulings(CSE, false).any(|removed| removed.id == id);
        let staying: Vec<_> =
            report.code.iter().map(|row| row.id).filter(|&id| !is_removed(id)).collect();
        assert_eq!(
            staying,
            report.step(CSE).after.iter().map(|row| row.id).collect::<Vec<_>>(),
            "{call}"
        );
        assert!(
            report.rulings(CSE, false).all(|it| staying.contains(&it.fate.original().unwrap())),
            "{call}"
        );
    }
}

#[test]
fn each_step_starts_where_the_last_one_ended() {
    let world = captured();
    let ids = |rows: &[Statement]| rows.iter().map(|row| row.id).collect::<Vec<_>>();
    for (call, _) in testing::cases(PROGRAM) {
        let report = report(&world, call);
        for pair in report.steps.windows(2) {
            assert_eq!(text(&pair[0].after), text(&pair[1].before), "{call}");
        }
        for step in &report.steps {
            assert_eq!(ids(&step.before), Vec::from_iter(1..=step.before.len()), "{call}");
            let distinct = std::collections::BTreeSet::from_iter(ids(&step.after));
            assert_eq!(distinct.len(), step.after.len(), "{call}");
        }
        assert_eq!(total_cost(&report.step(dead_code::DCE).after), report.verdict.cost, "{call}");
    }
}

#[test]
fn rows_keep_their_ids_across_a_pass() {
    let report = report(&captured(), "spread((1, 2), 3)");
    let line = |row: &Statement| format!("  {:>2} {}\n", row.id, row.expr);
    let listing = |pass: &&Pass| {
        let Sides { before, after, .. } = report.step(pass);
        let rows: String = after.iter().map(line).collect();
        format!("{pass:?} {} -> {}\n{rows}", total_cost(before), total_cost(after))
    };
    insta::assert_snapshot!(PASSES[..4].iter().map(listing).collect::<String>(), @"
    ssa 20 -> 20
       2 tuple(last)
       3 _apply_iterate(iterate, gather, pair, %1)
       4 return %2
    inlining 20 -> 2
       1 tuple(last)
       4 getfield(pair, 1)
       5 getfield(pair, 2)
       6 getfield(%1, 1)
       7 tuple(%2, %3, %4)
       8 getfield(%5, 1)
       9 getfield(%5, 2)
      10 getfield(%5, 3)
      11 add_int(%6, %7)
      12 add_int(%9, %8)
       3 return %10
    sroa 2 -> 2
       1 tuple(last)
       2 getfield(pair, 1)
       3 getfield(pair, 2)
       5 tuple(%2, %3, last)
       9 add_int(%2, %3)
      10 add_int(%5, last)
      11 return %6
    dce 2 -> 2
       2 getfield(pair, 1)
       3 getfield(pair, 2)
       5 add_int(%1, %2)
       6 add_int(%3, last)
       7 return %4
    ");
}

#[test]
fn a_hoisted_call_stands_between_the_loops_guard_and_the_loop() {
    let report = report(&captured(), "guarded_loop(-1, 0)");
    let Sides { before, after, .. } = report.step(LICM);
    let place = |rows: &[Statement], start| {
        rows.iter().position(|row| row.expr.to_string().starts_with(start)).unwrap()
    };
    assert!(place(before, "φ") < place(before, "invoke positive"), "{}", text(before));
    let order = ["goto", "invoke positive", "φ"].map(|start| place(after, start));
    assert!(order.is_sorted(), "{}", text(after));
}

#[test]
fn a_call_site_quotes_its_callees_costliest_statements() {
    let report = report(&captured(), "calls_heavy(2.0)");
    let [site] = &report.sites[..] else { panic!("{:?}", report.sites) };
    let quotes: Vec<_> =
        site.costliest.iter().map(|one| (one.expr.to_string(), one.cost)).collect();
    assert!(!site.decision.is_inlined());
    assert_eq!(quotes.len(), 3);
    assert!(quotes.is_sorted_by(|a, b| a.1 >= b.1) && quotes[0].0 == "sqrt(x)", "{quotes:?}");
}

#[test]
fn a_removal_names_its_original_and_renumbers_the_rest() {
    let report = report(&captured(), "sin_twice(1)");
    insta::assert_snapshot!(text(&report.step(CSE).after), @"
    #1  1 %1 sitofp(Float64, x)
    #1 20 %2 invoke sin(%1)
    #1  2 %3 add_float(%2, %2)
    #1  0 %4 return %3
    ");
    let Ruling { id, fate, reason } = &report.step(CSE).rulings[1];
    assert_eq!((*id, *fate), (4, Fate::Removed(2)));
    let reason = reason.to_string();
    assert!(
        reason.starts_with("%2 has the same operands") && reason.contains("had it thrown"),
        "{reason}"
    );
    assert_eq!(report.attributes, ["readnone", "willreturn"]);
}

#[test]
fn a_handler_sees_the_latest_assignment() {
    insta::assert_snapshot!(text(&report(&captured(), "progress(2)").code), @"
    #1  0 %1 ϒ (x)
    #1 99 %2 enter catch #4
    #2 20 %3 invoke positive(x)
    #2  0 %4 sub_int(%3, 5)
    #2  0 %5 ϒ (%4)
    #2 20 %6 invoke positive(%4)
    #2  0 %7 ϒ (%6)
    #2  0 %8 leave(%2)
    #3  0 %9 return %6
    #4  0 %10 φᶜ (%1, %5, %7)
    #4  0 %11 neg_int(%10)
    #4  0 %12 pop_exception(%2)
    #4  0 %13 return %11
    ");
}

#[test]
fn a_variable_that_may_be_unassigned_is_checked() {
    insta::assert_snapshot!(text(&report(&captured(), "maybe_set(true)").code), @"
    #1  0 %1 goto #3 if not flag
    #2  0 %2 goto #3
    #3  0 %3 φ (#1 => false, #2 => true)
    #3  0 %4 throw_undef_if_not(:x, %3)
    #3  0 %5 return 1
    ");
}

#[test]
fn a_union_is_split_with_a_fallback() {
    let report = report(&captured(), "either(::Union{Int, Float64, Nothing})");
    insta::assert_snapshot!(text(&report.code), @"
    #1  1 %1 isa(x, Float64)
    #1  0 %2 goto #3 if not %1
    #2  0 %3 goto #6
    #3  1 %4 isa(x, Int64)
    #3  0 %5 goto #5 if not %4
    #4  0 %6 π (x, Int64)
    #4  0 %7 add_int(%6, 1)
    #4  0 %8 goto #6
    #5 99 %9 throw_methoderror(size_of, x)
    #5  0 %10 unreachable
    #6  0 %11 φ (#2 => 2, #4 => %7)
    #6  0 %12 return %11
    ");
}

#[test]
fn a_loop_loses_its_tuples_and_its_object() {
    insta::assert_snapshot!(text(&report(&captured(), "counted(3)").code), @"
    #1  0 %1 sle_int(1, n)
    #1  0 %2 goto #3 if not %1
    #2  0 %3 goto #4
    #3  0 %4 goto #4
    #4  0 %5 φ (#2 => n, #3 => 0)
    #4  0 %6 slt_int(%5, 1)
    #4  0 %7 goto #6 if not %6
    #5  0 %8 goto #7
    #6  0 %9 goto #7
    #7  0 %10 φ (#5 => true, #6 => false)
    #7  0 %11 φ (#6 => 1)
    #7  0 %12 φ (#6 => 1)
    #7  0 %13 not_int(%10)
    #7  0 %14 goto #13 if not %13
    #8  0 %15 φ (#7 => 0, #12 => %18)
    #8  0 %16 φ (#7 => %11, #12 => %24)
    #8  0 %17 φ (#7 => %12, #12 => %25)
    #8  1 %18 add_int(%15, %16)
    #8  1 %19 (%17 === %5)
    #8  0 %20 goto #10 if not %19
    #9  0 %21 goto #11
    #10  0 %22 add_int(%17, 1)
    #10  0 %23 goto #11
    #11  0 %24 φ (#10 => %22)
    #11  0 %25 φ (#10 => %22)
    #11  0 %26 φ (#9 => true, #10 => false)
    #11  0 %27 not_int(%26)
    #11  0 %28 goto #13 if not %27
    #12 40 %29 goto #8
    #13  0 %30 φ (#7 => 0, #11 => %18)
    #13  0 %31 return %30
    ");
}

#[test]
fn the_verifier_rejects_a_use_that_is_not_dominated() {
    let mut function =
        Function { arguments: [Elem::ANY].into_iter().collect(), ..Function::default() };
    let mut block = |code: &[(Kind, &[Value])]| {
        function.start_block();
        for (kind, operands) in code {
            function.append(Instruction::new(*kind, Elem::ANY, 0), operands);
        }
    };
    block(&[(Kind::Branch([1, 2]), &[Value::Argument(0)])]);
    block(&[(Kind::Pi, &[Value::Argument(0)]), (Kind::Goto(2), &[])]);
    block(&[(Kind::Return, &[Value::Result(Id(1))])]);
    assert!(verify::verify(&function).unwrap_err().contains("does not dominate"));
    function.replace(Id(3), Kind::Return, &[Value::Argument(0)]);
    assert_eq!(verify::verify(&function), Ok(()));
}

#[cfg(feature = "julia-tests")]
mod live {
    use super::*;

    #[test]
    fn a_field_that_becomes_a_variable_takes_no_slots_name() {
        let program = "mutable struct Both; a::Int; b::Int; end
            f(other, n) = (both = Both(0, n + 1); n > 0 && (both.b = n + 2); both.b)";
        let rows = &report(&Rc::new(testing::live(program)), "f(1, 2)").code;
        assert!(
            rows.iter().any(|row| row.expr.head == crate::listing::Head::Phi),
            "{}",
            text(rows)
        );
        assert!(rows.iter().all(|row| row.variable.as_deref() != Some("other")));
    }

    /// Set `RLYEH_RECAPTURE` to write `cases.jlir` again.
    #[test]
    fn every_case_holds() {
        let reader = testing::live_reader(PROGRAM);
        check_cases(&Rc::new(World::new(reader.clone())), PROGRAM);
        testing::refresh_capture(&reader, PROGRAM, "tests/programs/opt/cases.jlir");
    }

    #[test]
    fn purity_reaches_through_foreign_calls_pointers_and_messages() {
        let program = include_str!("../../tests/programs/opt/purity.jl");
        check_cases(&Rc::new(testing::live(program)), program);
    }

    #[test]
    fn purity_is_proved_of_everyday_calls_and_of_none_with_effects() {
        let program = include_str!("../../tests/programs/opt/everyday.jl");
        let world = Rc::new(testing::live(program));
        // One analysis for all, since they share most of their callees.
        let analysis = Analysis::new(world.clone(), Layers::julia(), Default::default());
        let optimizations = Optimizations::default();
        let mut unproved = Vec::new();
        for (call, notes) in testing::cases(program) {
            let matches = world.matches(testing::signature(&world, call), 1).unwrap();
            let frame = analysis.infer(&matches.found[0], &optimizations).unwrap();
            let names = optimizations.attributes(&analysis, frame).names();
            let is_proved = names.contains(&"readonly") || names.contains(&"readnone");
            assert!(!is_proved || notes == [("has", "readonly")], "{call} has effects");
            unproved.extend((!is_proved && notes == [("has", "readonly")]).then_some(call));
        }
        // It catches an exception, and looks at it.
        assert_eq!(unproved, ["cond(::Matrix{Float64})"]);
    }

    /// Calls into Base that between them exercise loops, bounds checks, splats and union splits.
    const BASE_CALLS: &[&str] = &[
        "sum(::Vector{Float64})",
        "push!(::Vector{Int}, ::Int)",
        "getindex(::Matrix{Float64}, ::Int, ::Int)",
        "get(::Dict{String, Int}, ::String, ::Nothing)",
        "exp(::Float64)",
        "gcd(::Int, ::Int)",
        "iterate(::String, ::Int)",
        "max(::Int, ::Float64, ::Int)",
        "fill!(::Vector{Int}, ::Int)",
        "divrem(::Int, ::Int)",
    ];

    /// Julia proves the first effect-free and we do not; we prove the second consistent and it does not.
    const OTHER_EFFECTS: &[&str] =
        &["made_elsewhere(Counter(1))", "write_first(Counter(1), -1, 2)"];

    /// Julia's verdict, four effects and the costs that are not zero, in order.
    const ORACLE: &str = r#"
        function judged(text)
            f, arguments... = Meta.parse(text).args
            type_of(a) = Meta.isexpr(a, :(::), 1) ? eval(a.args[1]) : Core.Typeof(eval(a))
            f, types, CC = eval(f), Tuple{map(type_of, arguments)...}, Core.Compiler
            code, effects = first(only(code_typed(f, types))), Base.infer_effects(f, types)
            costs = zeros(Int, length(code.code))
            parameters = CC.sptypes_from_meth_instance(code.parent)
            CC.statement_costs!(costs, code.code, code, parameters, CC.OptimizationParams())
            tests = (CC.is_consistent, CC.is_effect_free, CC.is_nothrow, CC.is_terminates)
            flags = [CC.is_inlineable(code), (test(effects) for test in tests)...]
            return Symbol("[", join(flags, ", "), "] [", join(filter(!iszero, costs), ", "), "]")
        end
    "#;

    #[test]
    fn costs_verdicts_and_effects_are_julias() {
        let calls: Vec<_> =
            testing::cases(PROGRAM).map(|case| case.0).chain(BASE_CALLS.iter().copied()).collect();
        let program =
            format!("{PROGRAM}{ORACLE}const JUDGED = Core.svec(map(judged, {calls:?})...)");
        let world = Rc::new(testing::live(&program));
        let mut faults = Vec::new();
        for (call, judged) in calls.iter().zip(testing::svec(&world, "JUDGED")) {
            let (report, effects) = optimize(&world, call, Layers::julia());
            let Effects { consistent, effect_free, nothrow, terminates, .. } = effects;
            let flags = [
                report.verdict.is_inlineable(),
                consistent.holds(),
                effect_free.holds(),
                nothrow,
                terminates,
            ];
            let costs: Vec<_> =
                report.code.iter().flat_map(|row| row.cost).filter(|&cost| cost > 0).collect();
            let ours = format!("{flags:?} {costs:?}");
            let julias = world.types.text(world.types.as_symbol(judged).unwrap());
            if (ours != julias) != OTHER_EFFECTS.contains(call) {
                faults.push(format!("{call}\n  ours   {ours}\n  Julia's {julias}"));
            }
        }
        assert!(faults.is_empty(), "{}", faults.join("\n"));
    }

    /// The verifier runs inside `optimize`; with fewer layers the code takes other shapes.
    #[test]
    fn no_set_of_layers_merges_what_must_stay() {
        let world = Rc::new(testing::live(PROGRAM));
        for layers in ["none", "-partial", "-conditional", "-undef"] {
            for call in [
                "two_bumps(Counter(1))",
                "write_between(Counter(1))",
                "two_objects(1)",
                "two_zeros(1.0)",
            ] {
                let (report, _) = optimize(&world, call, layers.parse().unwrap());
                assert_eq!(report.code.len(), report.step(CSE).after.len(), "{call} with {layers}");
            }
        }
    }
}
