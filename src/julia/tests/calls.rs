use super::*;
use crate::testing::live;

#[test]
fn reads_calls_as_people_write_them() {
    let world = live("f(args...; keywords...) = error(\"never run\")\nconst xs = (1, 2.0)");
    let keywords = "typeof(Core.kwcall), @NamedTuple";
    for (call, types) in [
        ("f()", "typeof(f)"),
        (" f(1.0, ::Real, y::Int) # why not", "typeof(f), Float64, Real, Int"),
        ("f(Int, Vector, ::Type{Int})", "typeof(f), Type{Int}, Type{Vector}, Type{Int}"),
        ("Base.Math.sin(\"é ~\")", "typeof(sin), String"),
        ("Vector{Int}(undef, 3)", "Type{Vector{Int}}, UndefInitializer, Int"),
        ("1 + 2", "typeof(+), Int, Int"),
        ("::Int == ::Real", "typeof(==), Int, Real"),
        ("f(xs..., ::Int...)", "typeof(f), Int, Float64, Vararg{Int}"),
        ("[1][::Int]", "typeof(getindex), Vector{Int}, Int"),
        ("sin.([1])", "Base.BroadcastFunction{typeof(sin)}, Vector{Int}"),
        ("[1 2][end, begin]", "typeof(getindex), Matrix{Int}, Int, Int"),
        ("[1][2:end] = [1.0]", "typeof(setindex!), Vector{Int}, Vector{Float64}, UnitRange{Int}"),
        ("(1 => 2).first", "typeof(getproperty), Pair{Int, Int}, Symbol"),
        ("(::Base.RefValue{Int}).x = 1", "typeof(setproperty!), Base.RefValue{Int}, Symbol, Int"),
        ("[1, 2.0]", "typeof(Base.vect), Int, Float64"),
        ("[1 2; 3 4]", "typeof(hvcat), Tuple{Int, Int}, Int, Int, Int, Int"),
        ("[1]'", "typeof(adjoint), Vector{Int}"),
        ("(::Base.Fix1)(1)", "Base.Fix1, Int"),
        ("f(1; a=Int, b::Real)", &format!("{keywords}{{a::DataType, b::Real}}, typeof(f), Int")),
        ("f(a=::Bool; xs)", &format!("{keywords}{{a::Bool, xs::typeof(xs)}}, typeof(f)")),
        ("f(; (a=1, b=2)..., a='c')", &format!("{keywords}{{a::Char, b::Int}}, typeof(f)")),
    ] {
        assert_eq!(signature(&world, call), ty(&world, &format!("Tuple{{{types}}}")), "{call}");
    }
    assert_eq!(
        signature(&world, "f(::T, ::Vector{T}) where T<:Real"),
        ty(&world, "(Tuple{typeof(f), T, Vector{T}} where T<:Real)")
    );

    // Dots fuse into one function of their operands.
    for (call, types) in [
        ("@. 1 + 2.0 * 'c'", "Int, Float64, Char"),
        ("[1, 2] .+ 1", "Vector{Int}, Int"),
        ("::Vector{Int} .+ sin.([1.0] .* 'c')", "Vector{Int}, Vector{Float64}, Char"),
        ("[1, 2][2:end] .= 0.0", "Vector{Int}, UnitRange{Int}, Float64"),
    ] {
        let operands = world.types.tuple(&arguments(&world, call));
        assert_eq!(operands, ty(&world, &format!("Tuple{{{types}}}")), "{call}");
    }
    assert_eq!(arguments(&world, "f(1.0) do x; x end")[1], ty(&world, "Float64"));

    let closure = arguments(&world, "f(x -> 2x)")[0];
    let pattern = world.types.data(TypeName::TUPLE, &[closure, Ty::VARARG]);
    let table = world.facts.methods(&world.types, pattern).unwrap();
    assert!(world.facts.body(&world.types, table[0].method).is_some());

    for (call, cause) in [
        ("g(1)", "`g` is not defined"),
        ("f(::Nope)", "`Nope` is not defined"),
        ("f(1", "not valid Julia syntax"),
        ("f(1))", "not valid Julia syntax"),
        ("f(1)\nf(2)", "not valid Julia syntax"),
        ("", "not a function call"),
        ("f", "not a function call"),
        ("x = f(1)", "not a function call"),
        ("(::Vector{Int})[end]", "`end` needs a value"),
        ("Base.Math.sin", "not a function call"),
        ("f(::1)", "what follows `::` is a value"),
        ("f(; ::Int)", "a keyword needs a name"),
        ("f(1 ÷ 0)", "threw DivideError"),
    ] {
        let message = world.facts.signature(&world.types, call).unwrap_err();
        assert!(message.contains(cause), "{call}: {message}");
    }
    assert_eq!(world.facts.failure(), None);

    let message = world.facts.signature(&world.types, "f(exit())").unwrap_err();
    assert!(message.contains("called exit()"), "{message}");
}
