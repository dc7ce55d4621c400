//! Types as Julia prints them, and frames as people wrote them.

use super::run;

const READING: &str = "tests/cli/reading.jlir";
const PULL: &str = "pull(Vec3((1.0, 2.0, 3.0)), 2.0)";
const INVERSE: &str = "inverse(Quantity{Float64,Unit{1}()}(2.0))";

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

fn screen(call: &str, keys: &str) -> String {
    run(&["render", READING, "--call", call, "--keys", keys, "--size", "200x60"]).success()
}

fn shown(call: &str, options: &[&str]) -> String {
    run(&[&["show", READING, "--call", call], options].concat()).success()
}

#[test]
fn a_capture_keeps_aliases_and_shown_values_for_every_stage_and_set_of_layers() {
    for options in [&[][..], &["--stage=optimized"], &["--layers=+range"]] {
        assert_has(&shown(PULL, options), &["pull(a::Vec3, b::Float64)", "::Row{3, Float64}"]);
        assert_has(&shown(INVERSE, options), &["q::Quantity{Float64, m^1}", "Float64, m^-1}"]);
    }
}

#[test]
fn json_spells_types_and_frames_as_the_compiler_does() {
    let json = |call, options: &[&str]| {
        run(&[&["show", READING, "--format=json", "--call", call], options].concat()).objects()
    };
    let pull = &json(PULL, &[])[0];
    assert_eq!(pull["return_type"], "Main.Measures.Grid{Core.Tuple{3}, Core.Float64, 3}");
    assert_eq!(pull["return_element"], "Measures.Grid{Tuple{3}, Float64, 3}");
    assert_eq!(pull["signature"], "pull(::Point{3, Float64}, ::Float64)");
    assert_eq!(
        json("start(3)", &["--descend=8"])[0]["signature"],
        "kwcall(::@NamedTuple{seed::Int64, verbose::Bool}, ::typeof(simulate), ::Int64)"
    );
}

#[test]
fn shortened_types_on_one_page_stay_different() {
    let parts =
        ["Ref{Mesh{Dict{…}, …, Val{:periodic}}}", "Ref{Mesh{Dict{…}, …, Val{:reflecting}}}"];
    assert_has(&screen("pick(true)", ""), &parts);
}

#[test]
fn a_method_with_keywords_is_one_call_with_its_own_name() {
    let inside = screen("start(3)", "/kwcall<Enter><Enter>");
    let heading = "simulate(cfg::Int64; seed::Const(2), verbose::Bool, rest::";
    assert_has(&inside, &["start(::Int64) › simulate(cfg; seed, verbose, rest...)", heading]);
    assert_has(&screen("start(3)", "K"), &["simulate(::Int64; seed::Int64, verbose::Bool)"]);
}

#[test]
fn a_closure_is_named_by_its_line_or_its_own_name() {
    assert_has(&screen("start(3)", "Fclosure"), &["(closure at reading.jl:43)(::Int64)"]);
    assert_has(&screen("start(3)", "Fshifted"), &["shifted(::Int64)"]);
    assert_has(&screen("squares((1, 2))", "Fclosure"), &["(closure at reading.jl:48)(::Int64)"]);
}

#[cfg(feature = "julia-tests")]
#[test]
fn advice_and_baselines_do_not_depend_on_how_types_are_shown() {
    let folder = tempfile::tempdir().unwrap();
    let [program, baseline] = ["p.jl", "baseline"].map(|it| folder.path().join(it));
    let source = "module Lib
            export Row
            module Hidden
                struct Grid{N,T}
                    x::T
                end
                const Row{T} = Grid{1,T}
                export Row
            end
            using .Hidden
        end
        using .Lib
        latest = Row{Int}(1)
        reset() = global latest = Row{Int}(0)
        f(rows) = latest.x + rows[1].x
        g(xs) = Threads.@threads for i in eachindex(xs)
            xs[i] = latest.x
        end";
    std::fs::write(&program, source).unwrap();
    let [program, path] = [&program, &baseline].map(|it| it.to_str().unwrap());
    let live = |arguments: &[&str]| {
        super::Run::of(std::process::Command::new(super::BINARY).args(arguments))
    };
    let check = ["check", program, "--call=f(::Vector{Row})"];
    assert_has(&live(&check).out, &["latest::Row{Int64}", "has the type Vector{Row}"]);
    live(&[&check[..], &["--write-baseline", path]].concat()).success();
    assert_has(&std::fs::read_to_string(path).unwrap(), &["\"Vector{Lib.Hidden.Grid{1}}\""]);
    let found = live(&["render", program, "--call=g([1])", "--keys=F@threads", "--size=160x30"]);
    assert_has(&found.success(), &["(@threads loop at p.jl:16)(::Int64)"]);
}
