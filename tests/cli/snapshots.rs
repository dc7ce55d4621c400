//! What the user sees, kept in `snapshots/`.

use crate::{AWKWARD, CAUSES, PASSES, run};

fn check(name: &str, arguments: &[&str]) {
    let output = run(arguments).success();
    insta::with_settings!({
        snapshot_path => "../../snapshots",
        prepend_module_to_snapshot => false,
        omit_expression => true,
        description => format!("rlyeh {}", arguments.join(" ")),
    }, { insta::assert_snapshot!(name, output) });
}

macro_rules! snapshots {
    ($($name:ident: [$($argument:expr),*],)*) => {
        $(#[test] fn $name() { check(stringify!($name), &[$($argument),*]) })*
    };
}

const SMALL: &str = "--size=80x24";
const WIDE: &str = "--size=132x26";
const AUDIT: &str = "--call=audit(::Counter)";
const LOOP: &str = "--call=repeated(::Float64, ::Int)";
const POINT: &str = "--call=distance2(::Float64, ::Float64)";
const REPEATS: &str = "tests/cli/repeats.jlir";
const SPREAD: &str = "--call=spread(::Vector{Float64})";
const TOUR: &str = "samples/tour.jlir";

snapshots! {
    tour: ["render"],
    tour_repeats: ["render", "--size=100x28", "--keys=[[[f"],
    repeats_diff: ["diff", REPEATS, SPREAD, "--pass=licm"],
    repeats_folded: ["render", REPEATS, SPREAD, "--size=110x40", "--keys=c>"],
    repeats_findings: ["render", REPEATS, "--call=decayed!(::Vector{Float64})", "--size=110x32", "--keys=Sf"],
    tour_const_off: ["render", SMALL, "--keys=1"],
    tour_partial_off: ["render", SMALL, "--keys=]2"],
    tour_conditional_off: ["render", SMALL, "--keys=]]3"],
    tour_alias_on: ["render", SMALL, "--keys=]]]4"],
    tour_limited_off: ["render", SMALL, "--keys=]]]]5"],
    tour_undef_off: ["render", SMALL, "--keys=]]]]]6G"],
    tour_range_on: ["render", SMALL, "--keys=]]]]]]7"],
    tour_taint_on: ["render", SMALL, "--keys=]]]]]]]8"],
    tour_costs: ["render", SMALL, "--keys=[[[[io"],
    tour_cse: ["render", "--size=120x24", "--keys=[[c"],
    tour_allocations: ["render", SMALL, "--keys=[S@"],
    tour_list: ["render", SMALL, "--keys=]l"],
    help: ["render", "--size=80x64", "--keys=?"],
    julias_listing: ["render", SMALL, "--keys=[[Jo"],
    intrinsic: ["render", SMALL, "--keys=[[<BackTab><Enter>e/add_float(<Enter><Enter>"],
    wide_characters: ["render", AWKWARD, "--call=面積(::Float64)", "--size=100x20"],
    choice_of_method: ["render", AWKWARD, "--call=label(::Any)", SMALL],
    choice_of_callee: ["render", AWKWARD, "--call=either(::Union{Int,String})", SMALL, "--keys=<Tab><Enter>j"],
    dynamic_call: ["render", AWKWARD, "--call=call_field(::Holder)", SMALL, "--keys=i<BackTab>"],
    wider_signature: ["render", AWKWARD, "--call=pass_on(::typeof(label))", SMALL],
    tour_why: ["render", SMALL, "--keys=[[[[[y"],
    why_global: ["render", CAUSES, "--call=price(2.0)", SMALL, "--keys=y"],
    why_field: ["render", CAUSES, "--call=momentum(::Cart)", SMALL, "--keys=y"],
    why_box: ["render", CAUSES, "--call=score(3)", SMALL, "--keys=y"],
    why_layer: ["render", CAUSES, "--call=deadline(::Job)", SMALL, "--keys=y"],
    why_methods: ["render", CAUSES, "--call=corners(::Tile)", SMALL, "--keys=y"],
    findings: ["render", CAUSES, "--call=misspelt(1)", SMALL, "--keys=fj"],
    show_lowered: ["show", TOUR, "--call=twice(0.5)", "--stage=lowered"],
    show_typed: ["show", TOUR, "--call=or_zero(::Union{Int,Nothing})", "--costs", "--effects"],
    show_differences: ["show", TOUR, "--call=unwrapped(1.5)", "--layers=-partial"],
    show_optimized: ["show", TOUR, "--call=map(sqrt, (4,))", "--stage=optimized", "--costs"],
    show_cse: ["show", TOUR, "--call=twice(0.5)", "--stage=cse"],
    show_through_splat: ["show", AWKWARD, "--call=spread(::Tuple{Int})", "--descend=2"],
    show_compiled: ["show", AWKWARD, "--call=pass_on(::typeof(label))", "--descend=compiled"],
    value_narrow: ["render", SMALL, "--keys=]]vG"],
    value_wide: ["render", WIDE, "--keys=]]]vGk"],
    attributes_narrow: ["render", PASSES, AUDIT, SMALL, "--keys=a"],
    attributes_wide: ["render", PASSES, AUDIT, WIDE, "--keys=ea"],
    call_sites_narrow: ["render", PASSES, "--call=wrapped(::Float64)", SMALL, "--keys=I"],
    call_sites_wide: ["render", PASSES, "--call=wrapped(::Float64)", "--size=132x30", "--keys=i<Tab><Tab>"],
    cse_narrow: ["render", PASSES, AUDIT, SMALL, "--keys=c"],
    cse_wide: ["render", PASSES, AUDIT, WIDE, "--keys=icm"],
    licm_narrow: ["render", PASSES, LOOP, "--size=80x30", "--keys=,"],
    licm_wide: ["render", PASSES, LOOP, WIDE, "--keys=i,"],
    sroa_narrow: ["render", PASSES, POINT, "--size=80x30", "--keys=i..."],
    inlining_wide: ["render", PASSES, POINT, WIDE, "--keys=i.."],
    show_reasons: ["show", PASSES, AUDIT, "--costs", "--effects"],
    diff_ssa: ["diff", PASSES, LOOP, "--pass=ssa"],
    diff_inlining: ["diff", PASSES, AUDIT, "--pass=inlining"],
    diff_dce: ["diff", PASSES, POINT, "--pass=dce"],
    diff_licm: ["diff", PASSES, LOOP, "--pass=licm"],
    diff_removed: ["diff", TOUR, "--call=twice(0.5)", "--costs"],
    diff_kept: ["diff", AWKWARD, "--call=two_cells(::Int)"],
}
