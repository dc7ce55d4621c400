//! Wrappers, descents, the call graph, routes and saved captures.

use super::*;

fn labels(callees: &[Callee]) -> Vec<&str> {
    callees.iter().map(|callee| callee.label.as_str()).collect()
}

#[test]
fn wrappers_are_stepped_through_but_a_users_own_method_is_not() {
    let explorer = &mut open("cases.jlir");
    let mut trail = |call| explorer.ask(Enter(root(call))).unwrap().trail.join(" › ");
    let sum = trail("sum((1, 2))");
    assert!(sum.rsplit(" › ").next().unwrap().starts_with("mapfoldl_impl("), "{sum}");
    let trails = ["keywords(1)", "keywords(1; by=2.0)", "forwards(1)"].map(trail);
    insta::assert_snapshot!(trails.join("\n"), @r"
    keywords(::Int64) › keywords(x, y; by)
    keywords(::Int64; by::Float64) › keywords(x, y; by)
    forwards(::Int64)
    ");
    assert_eq!(explorer.ask(ShowPage(root("keywords(1)"))).unwrap().trail, ["keywords(::Int64)"]);
}

#[test]
fn each_arm_of_a_split_and_each_candidate_of_a_dynamic_call_can_be_entered() {
    let explorer = &mut open("cases.jlir");
    let page =
        explorer.ask(ShowPage(root("dispatches(::Union{Int,Float64}, ::Ref{Any})"))).unwrap();
    let arms = [0, 1].map(|nth| descend(explorer, &page, "area", nth).summary.heading);
    assert_eq!(arms, ["area(side::Float64)", "area(side::Int64)"]);

    let page = descend(explorer, &page, "through", 0);
    let at = page.statements.iter().position(|statement| statement.is_dynamic).unwrap();
    let candidates = explorer.ask(ListDescents(page.query.clone(), page.site(at))).unwrap();
    insta::assert_snapshot!(labels(&candidates).join("\n"), @r"
    area(::Float32) at cases.jl:64
    area(::Float64) at cases.jl:63
    area(::Int64) at cases.jl:62
    area(::Tuple) at cases.jl:65
    ");
    let single = candidates.iter().find(|callee| callee.label.contains("Float32")).unwrap();
    let picked = step(explorer, &page, at, single);
    assert_eq!(picked.summary.returns.shown, "Float32");

    let graph = explorer.ask(BuildGraph(picked.query.clone())).unwrap();
    assert_eq!(graph.nodes[graph.current].label, "area(::Float32)");
    assert_eq!(graph.query(graph.current), picked.query);
    assert_eq!(explorer.ask(Follow(picked.goal())).unwrap().trail, picked.trail);
}

#[test]
fn a_constant_call_an_inlined_call_and_a_task_can_be_entered() {
    let explorer = &mut open("cases.jlir");
    let page = explorer.ask(ShowPage(root("calls_keywords(1)"))).unwrap();
    let heading = descend(explorer, &page, "with constants", 0).summary.heading;
    assert!(heading.contains("by::Const(0.5)"), "{heading}");

    let page =
        explorer.ask(ShowPage(Query { stage: Stage::Optimized, ..root("nested(1)") })).unwrap();
    assert_eq!(page.statements[0].function.as_deref(), Some("mul_int"));
    let inlined = explorer.ask(ListDescents(page.query.clone(), page.site(0))).unwrap();
    insta::assert_snapshot!(labels(&inlined).join("\n"), @r"
    middle(::Int64) at cases.jl:78, inlined
    area(::Int64) at cases.jl:62, inlined
    *(::Int64, ::Int64) at int.jl:88, inlined
    ");
    let inside = step(explorer, &page, 0, &inlined[1]);
    assert_eq!(inside.summary.heading, "area(side::Int64)");
    assert_eq!(explorer.ask(Follow(inside.goal())).unwrap().query, inside.query);

    let page = explorer.ask(ShowPage(root("tasks(1)"))).unwrap();
    let body = descend(explorer, &page, "the task's body", 0);
    assert_eq!(descend(explorer, &body, "area", 0).summary.returns.shown, "Int64");
}

#[test]
fn the_graph_marks_trouble_and_opens_each_method() {
    let explorer = &mut open("cases.jlir");
    let graph =
        explorer.ask(BuildGraph(root("dispatches(::Union{Int,Float64}, ::Ref{Any})"))).unwrap();
    let mut rows = Vec::new();
    for index in graph.methods() {
        let node = &graph.nodes[index];
        assert_eq!(
            explorer.ask(ShowPage(graph.query(index))).unwrap().trail.last(),
            Some(&node.label)
        );
        let callers: Vec<_> = node.callers.iter().map(|caller| caller.line).collect();
        rows.push(format!(
            "{} unstable {}, dynamic {}, below {}, called from {callers:?}",
            node.label, node.is_unstable, node.dynamic_calls, node.has_trouble_below
        ));
    }
    insta::assert_snapshot!(rows.join("\n"), @r"
    dispatches(::Union{Float64, Int64}, ::Ref{Any}) unstable true, dynamic 1, below true, called from []
    area(::Float64) unstable false, dynamic 0, below false, called from [69, 71]
    area(::Int64) unstable false, dynamic 0, below false, called from [69, 71]
    through(::Ref{Any}) unstable true, dynamic 1, below false, called from [69]
    area(::Float32) unstable false, dynamic 0, below false, called from [71]
    area(::Tuple) unstable true, dynamic 0, below false, called from [71]
    *(::Float64, ::Float64) unstable false, dynamic 0, below false, called from [63]
    *(::Int64, ::Int64) unstable false, dynamic 0, below false, called from [62]
    getproperty(::Module, ::Symbol) unstable false, dynamic 0, below false, called from [71]
    getproperty(::RefValue{Any}, ::Symbol) unstable true, dynamic 0, below false, called from [71]
    getindex(::Tuple, ::Int64) unstable true, dynamic 0, below false, called from [65]
    ");

    let graph = explorer.ask(BuildGraph(root("tasks(1)"))).unwrap();
    assert!(graph.nodes.iter().any(|node| node.label == "area(::Int64)"));
}

#[test]
fn a_route_outlasts_an_edit_as_far_as_its_calls_do() {
    let (before, after) = (&mut open("cases.jlir"), &mut open("edited.jlir"));
    let page = before.ask(ShowPage(root("nested(1)"))).unwrap();
    let middle = descend(before, &page, "middle", 0);
    let followed = after.ask(Follow(middle.goal())).unwrap();
    let (&[Step::Call(site, _)], None) = (&followed.query.path[..], followed.lost) else {
        panic!("{followed:?}");
    };
    let edited = after.ask(ShowPage(root("nested(1)"))).unwrap();
    assert_eq!(edited.statements[site.index].expr.to_string(), "middle(n)");

    let area = descend(before, &middle, "area", 0);
    let followed = after.ask(Follow(area.goal())).unwrap();
    assert_eq!(followed.trail, middle.trail);
    assert!(followed.lost.is_some());
}

/// Bookmarks and captures hold routes, and must open in every later rlyeh.
#[test]
fn a_route_is_stored_in_the_same_words_as_ever() {
    let explorer = &mut open("cases.jlir");
    let page = explorer.ask(ShowPage(root("calls_keywords(1)"))).unwrap();
    let route = descend(explorer, &page, "with constants", 0).route;
    let stored = r##"
        {"call":"calls_keywords(1)","method":"calls_keywords(::Int64)","hops":[
        {"call":{"function":"keywords","declared":"kwcall(::NamedTuple, ::typeof(keywords), ::Int64)","called":"kwcall(::@NamedTuple{by::Float64}, ::typeof(keywords), ::Int64)","statement":"(kwcall ((apply_type NamedTuple ((:by,))) (tuple 0.5)) (keywords) x)","nth":0,"at":5,"is_optimized":false}},
        {"call":{"function":"keywords","declared":"kwcall(::NamedTuple, ::typeof(keywords), ::Int64, ::Int64)","called":"kwcall(::@NamedTuple{by::Float64}, ::typeof(keywords), ::Int64, ::Int64)","statement":"(#s13 @_2 @_3 x 2)","nth":0,"at":0,"is_optimized":false}},
        {"call":{"function":"#keywords","declared":"#keywords#4(::Real, ::typeof(keywords), ::Int64, ::Int64)","called":"#keywords#4(::Float64, ::typeof(keywords), ::Int64, ::Int64)","statement":"((#keywords#4) (@_7) @_3 x y)","nth":0,"at":24,"is_optimized":false}}]}
    "##;
    assert_eq!(
        serde_json::to_string(&route).unwrap(),
        String::from_iter(stored.lines().map(str::trim))
    );
}

#[test]
fn a_saved_view_opens_where_it_was_and_replaces_no_file_unasked() {
    let explorer = &mut open("cases.jlir");
    let page = explorer.ask(ShowPage(root("nested(1)"))).unwrap();
    let middle = descend(explorer, &page, "middle", 0);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(middle.route.file_name());
    std::fs::write(&path, "mine").unwrap();
    let mut save = |path: &Path, overwrite| {
        explorer
            .ask(SaveCapture { query: middle.query.clone(), path: path.into(), overwrite })
            .unwrap()
    };
    assert!(matches!(save(&folder.path().join("nested"), false), Saved::Exists(it) if it == path));
    assert_eq!(std::fs::read(&path).unwrap(), b"mine");
    let other = folder.path().join("other.jlir");
    for (path, overwrite) in [(&path, true), (&other, false)] {
        assert!(matches!(save(path, overwrite), Saved::Written(_, None)));
        let opened = open(path.to_str().unwrap()).ask(Enter(root("nested(1)"))).unwrap();
        assert_eq!(opened.trail, middle.trail);
    }
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 2);
}
