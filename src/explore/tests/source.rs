use super::*;

pub fn written(explorer: &mut Explorer, query: &Query, rendering: Rendering) -> String {
    let text = explorer.ask(ShowText(query.clone(), rendering)).unwrap();
    let line = |line: &TextLine| {
        let mut text = line.text.clone();
        for insert in line.inserts.iter().rev() {
            text.insert_str(insert.at, &format!("{}{}", insert.punctuation, insert.ty));
        }
        text.trim_end().to_owned()
    };
    text.lines.iter().map(line).chain(text.note.clone()).collect::<Vec<_>>().join("\n")
}

fn source(call: &str) -> String {
    let explorer = &mut open("cases.jlir");
    let page = explorer.ask(Enter(root(call))).unwrap();
    written(explorer, &page.query, Rendering::Source)
}

#[test]
fn calls_and_variables_get_their_types() {
    insta::assert_snapshot!(source("plain(1, ::Body)"), @r"
    function plain(n::Int, body::Body)::Any
        total::Float64 = ((2n::Int64)::Int64 + (body.speed::Float64^2)::Float64)::Float64
        for i::Int64 in (1:n::Int64)::UnitRange{Int64}
            total::Float64 += i::Int64
        end
        return (total::Float64 * body.mass::Real)::Any
    end
    ");
}

#[test]
fn alike_calls_on_a_line_each_get_their_own_type() {
    insta::assert_snapshot!(source("repeated(::Union{Int,Nothing})"), @r"
    function repeated(x::Union{Int,Nothing})::Tuple{Union{Nothing, Int64}, Float64}
        y::Union{Nothing, Int64} = (x::Union{Nothing, Int64} === nothing)::Bool ? same(x::Const(nothing))::Const(nothing) : same(x::Int64)::Int64
        z::Const(1) = 1; z::Const(1) = same(z::Const(1))::Const(1); z::Const(2.5) = 2.5; z::Const(2.5) = same(z::Const(2.5))::Const(2.5)
        return (y::Union{Nothing, Int64}, z::Const(2.5))::Tuple{Union{Nothing, Int64}, Float64}
    end
    ");
}

#[test]
fn what_a_macro_drops_or_rewrites_gets_no_type() {
    insta::assert_snapshot!(source("macros([1.0])"), @r"
    function macros(xs::Vector{Float64})::Float64
        @dropped same(xs); n::Vector{Float64} = same(xs::Vector{Float64})::Vector{Float64}
        @inbounds for i::Int64 in (1:length(xs::Vector{Float64})::Int64)::UnitRange{Int64}
            xs[i::Int64] = same(i::Int64)::Int64
        end
        @assert (same(n::Vector{Float64})::Vector{Float64} === xs::Vector{Float64})::Bool
        return @fastmath xs[1]::Float64 + 1.0
    end
    ");
}

#[test]
fn a_fused_broadcast_has_a_type_only_as_a_whole() {
    insta::assert_snapshot!(source("dotted((1, 2))"), @r"
    dotted(xs::Tuple{Int,Int})::Tuple{Tuple{Float64, Float64}, Tuple{Int64, Int64}} = ((same.(xs::Tuple{Int64, Int64}) .+ 0.5)::Tuple{Float64, Float64}, same.(xs::Tuple{Int64, Int64})::Tuple{Int64, Int64})::Tuple{Tuple{Float64, Float64}, Tuple{Int64, Int64}}
    ");
}

#[test]
fn a_closure_has_types_in_its_own_frame_alone() {
    let explorer = &mut open("cases.jlir");
    let page = explorer.ask(ShowPage(root("closures(1)"))).unwrap();
    let mut all = vec![written(explorer, &page.query, Rendering::Source)];
    for nth in 0..3 {
        let closure = descend(explorer, &page, "the closure's body", nth);
        all.push(written(explorer, &closure.query, Rendering::Source));
    }
    insta::assert_snapshot!(all.join("\n\n"), @r"
    function closures(x::Int)::Tuple{Float64, Int64, Any}
        a::Const(1.5) = (x -> x + 1)(0.5); b::Int64 = (x -> x * 2)(x::Int64)::Int64
        count::Box = 0
        foreach((1.5,)) do step
            count += step + x
        end::Const(nothing)
        return (a::Const(1.5), b::Int64, count::Any)::Tuple{Float64, Int64, Any}
    end

        a = (x::Float64 -> (x::Float64 + 1)::Float64)(0.5); b = (x -> x * 2)(x)

        a = (x -> x + 1)(0.5); b = (x::Int64 -> (x::Int64 * 2)::Int64)(x)

        foreach((1.5,)) do step::Float64
            count::Box += (step::Float64 + x::Int64)::Float64
        end
    ");
}

#[test]
fn a_body_with_keywords_has_types_and_its_wrapper_has_none() {
    let wrapper = written(&mut open("cases.jlir"), &root("keywords(1)"), Rendering::Source);
    let all = [source("keywords(1; by=2.0)"), source("calls_keywords(1)"), wrapper];
    insta::assert_snapshot!(all.join("\n\n"), @r"
    keywords(x::Int, y::Int::Const(2) = 2; by::Real::Float64 = 3)::Float64 = (same((x::Int64 * by::Float64)::Float64)::Float64 + y::Const(2))::Float64

    calls_keywords(x::Int)::Float64 = keywords(x::Int64; by = 0.5)::Float64

    keywords(x::Int, y::Int = 2; by::Real = 3) = same(x * by) + y
    No types: this is a wrapper that Julia made. Descend to the body.
    ");
}

#[test]
fn the_syntax_tree_has_the_same_types() {
    let tree = written(&mut open("cases.jlir"), &root("forwards(1)"), Rendering::Syntax);
    insta::assert_snapshot!(tree, @r"
    function
      call ::Int64
        forwards
        :: ::Int64
          x
          Int
      call ::Int64
        same
        x::Int64
    ");
}

#[test]
fn the_tour_has_its_source_and_says_what_needs_julia() {
    let explorer =
        &mut Explorer::open(&Input::Tour, true, &Abort::default(), Arc::default()).unwrap();
    let query = root("twice(0.5)");
    insta::assert_snapshot!(written(explorer, &query, Rendering::Source), @r"
    twice(x::Float64)::Float64 = (exp(x::Float64)::Float64 + exp(x::Float64)::Float64)::Float64
    ");
    let errors = [
        explorer.ask(ShowText(query.clone(), Rendering::Llvm { debug: false })).err(),
        explorer.ask(ShowText(root("map(sqrt, (4,))"), Rendering::Source)).err(),
        explorer.ask(EditFile { query, file: "tour.jl".into(), line: 1 }).err(),
        explorer.ask(ListMethods).err(),
    ];
    for failure in errors.map(|error| Failure::from(error.unwrap())) {
        assert!(
            matches!(&failure, Failure::Unavailable(why) if why.contains("needs Julia")),
            "{failure:?}"
        );
    }
}
