//! Programs made of a source of instability or its cure, a loop that meets it for each element,
//! and two routes that lead to the loop. Only the source may allocate for each element.

/// The loop lies in `hot(data, n)`, and adds up `term` for each `i`.
struct Source {
    /// The kind of cause that `check` must give, or `none`.
    cause: &'static str,
    definitions: &'static str,
    /// The argument `data`, built from `n`.
    data: &'static str,
    /// What `hot` does before its loop.
    setup: &'static str,
    term: &'static str,
}

const STABLE: Source =
    Source { cause: "none", definitions: "", data: "ones(n)", setup: "", term: "data[i] * i" };
const GLOBAL: Source = Source { term: "gain * data[i]", ..STABLE };
const FIELD: Source = Source { data: "Gauge(0.5)", term: "data.gain * i", ..STABLE };
const CAPTURE: Source = Source { term: "scaled(data[i])", ..STABLE };
const FUNCTION: Source = Source { term: "relay(sqrt, data[i])", ..STABLE };
const TYPE: Source = Source { term: "relay(Float32, data[i]) * 1.0", ..STABLE };
const VARARG: Source = Source { term: "blend(0.5, data[i], 2.0, 1.0i, 4.0)", ..STABLE };
const SPLAT: Source = Source { term: "hypot(data[i]...)", ..STABLE };
const VALUE: Source = Source { definitions: "power(x, ::Val{N}) where {N} = x^N", ..STABLE };

const SOURCES: &[Source] = &[
    STABLE,
    Source { cause: "untyped-global", definitions: "gain = 0.5", ..GLOBAL },
    Source { definitions: "const gain = 0.5", ..GLOBAL },
    Source { definitions: "gain::Float64 = 0.5", ..GLOBAL },
    Source { cause: "abstract-field", definitions: "struct Gauge; gain::Real; end", ..FIELD },
    Source { definitions: "struct Gauge{T<:Real}; gain::T; end", ..FIELD },
    Source { cause: "abstract-element", data: "Any[1.0i for i in 1:n]", ..STABLE },
    Source { data: "Union{Float32,Float64}[1.0i for i in 1:n]", term: "data[i] * 2.0", ..STABLE },
    Source {
        cause: "captured-variable",
        setup: "gain = 0.5\nn > 9 && (gain = 2.0)\nscaled = x -> gain * x",
        ..CAPTURE
    },
    Source { setup: "gain = n > 9 ? 2.0 : 0.5\nscaled = x -> gain * x", ..CAPTURE },
    Source {
        cause: "unspecialized-argument",
        definitions: "apply(f, x) = f(x)\n@noinline relay(f, x) = apply(f, x)",
        ..FUNCTION
    },
    Source {
        definitions: "apply(f, x) = f(x)\n@noinline relay(f::F, x) where {F} = apply(f, x)",
        ..FUNCTION
    },
    Source {
        cause: "unspecialized-argument",
        definitions: "@noinline relay(T::Type, x) = convert(T, x)",
        ..TYPE
    },
    Source { definitions: "@noinline relay(::Type{T}, x) where {T} = convert(T, x)", ..TYPE },
    Source {
        cause: "unspecialized-argument",
        definitions: "mix(a, b, c, d) = a * b + c * d\n\
                      @noinline blend(weight, parts...) = weight * mix(parts...)",
        ..VARARG
    },
    Source {
        definitions: "mix(a, b, c, d) = a * b + c * d\n\
                      @noinline blend(weight, parts::Vararg{Any,N}) where {N} = \
                      weight * mix(parts...)",
        ..VARARG
    },
    Source { cause: "unknown-length-splat", data: "[[1.0, i] for i in 1:n]", ..SPLAT },
    Source { data: "[(1.0, 1.0i) for i in 1:n]", ..SPLAT },
    Source { cause: "value-in-type", term: "power(data[i], Val(i % 2))", ..VALUE },
    Source { term: "power(data[i], Val(2))", ..VALUE },
];

/// Each gives a `Float64`, and has `TERM` in the place of the source's term.
const LOOPS: &[&str] = &[
    "total = 0.0\nfor i in 1:n\ntotal += TERM\nend\ntotal",
    "total, i = 0.0, 0\nwhile (i += 1) <= n\ntotal += TERM\nend\ntotal",
    "sum(i -> TERM, 1:n)",
    "sum(TERM for i in 1:n)",
    "last(map(i -> TERM, 1:n))",
    "last([TERM for i in 1:n])",
    "foldl((total, i) -> total + TERM, 1:n; init = 0.0)",
    "total = Ref(0.0)\nforeach(i -> total[] += TERM, 1:n)\ntotal[]",
    "out = zeros(n)\nout .= (i -> TERM).(1:n)\nout[n]",
    "out = zeros(n)\nThreads.@threads for i in 1:n\nout[i] = TERM\nend\nout[n]",
    "out = zeros(n)\n@inbounds @simd for i in 1:n\nout[i] = TERM\nend\nout[n]",
];

/// Each defines `OUTER(data, n)`, which calls `INNER(data, n)` once.
const ROUTES: &[&str] = &[
    "const OUTER = INNER",
    "OUTER(data, n) = INNER(data, n)",
    "@noinline OUTER(data, n) = INNER(data, n)",
    "OUTER(data, n; gain = 2.0) = gain * INNER(data, n)",
    "OUTER_with(data; size) = INNER(data, size)\nOUTER(data, n) = OUTER_with(data; size = n)",
    "OUTER(data, n) = only(map(size -> INNER(data, size), [n]))",
    "OUTER(data, n) = sum(size -> INNER(data, size), (n,))",
    "OUTER(data, n) = lock(() -> INNER(data, n), ReentrantLock())",
    "OUTER(data, n) = try INNER(data, n) catch; 0.0 end",
    "OUTER(data, n) = invoke(INNER, Tuple{Any,Any}, data, n)",
    "OUTER(data, n) = fetch(Threads.@spawn INNER(data, n))::Float64",
    "OUTER(data, n) = fetch(@async INNER(data, n))::Float64",
    "OUTER(data, n) = fetch(schedule(Task(() -> INNER(data, n))))::Float64",
    "OUTER(data, n) = take!(Channel{Float64}(out -> put!(out, INNER(data, n))))",
    "function OUTER(data, n)\nout = Ref(0.0)\n@sync @async out[] = INNER(data, n)\nout[]\nend",
];

/// Routes through a call that is itself picked at run time, and so may be a finding.
const DYNAMIC_ROUTES: &[&str] = &[
    "OUTER_by(::Int, data, n) = OUTER_KINDS[2]\nOUTER_by(::Char, data, n) = INNER(data, n)\n\
     const OUTER_KINDS = Any['a', 0.0]\n\
     OUTER(data, n) = OUTER_by(OUTER_KINDS[1], data, n)::Float64",
    "OUTER_by(::Int, data, n) = INNER(data, n)\nOUTER_by(::Char, data, n) = OUTER_KINDS[2]\n\
     const OUTER_KINDS = Any[1, 0.0]\n\
     OUTER(data, n) = OUTER_by(OUTER_KINDS[1], data, n)::Float64",
    "for T in (Int8, Int16, Int32, Int64, String)\n@eval OUTER_by(::$T, data, n) = 0.0\nend\n\
     OUTER_by(::Char, data, n) = INNER(data, n)\nconst OUTER_KINDS = Any['a']\n\
     OUTER(data, n) = OUTER_by(OUTER_KINDS[1], data, n)::Float64",
    "OUTER(data, n) = invokelatest(INNER, data, n)::Float64",
];

/// A module, followed by its case in the notation of the written programs.
pub fn program(seed: usize) -> String {
    // The seed's digits choose the parts. Each is shifted by the sum of those before it, so that
    // neighbouring seeds differ in every part and still no combination comes twice.
    let (mut rest, mut shift) = (seed, 0);
    let mut choose = |count: usize| {
        shift += rest % count;
        rest /= count;
        shift % count
    };
    let Source { cause, definitions, data, setup, term } = &SOURCES[choose(SOURCES.len())];
    let routes = [ROUTES, DYNAMIC_ROUTES].concat();
    let near = choose(routes.len());
    let body = LOOPS[choose(LOOPS.len())].replace("TERM", &format!("({term})"));
    let far = (choose(routes.len()) + near) % routes.len();
    let is_dynamic = near.max(far) >= ROUTES.len();
    let cause = if is_dynamic && *cause == "none" { "none in hot" } else { cause };
    let route =
        |at: usize, outer, inner| routes[at].replace("OUTER", outer).replace("INNER", inner);
    let (near, far) = (route(near, "middle", "hot"), route(far, "main", "middle"));
    format!(
        "module P{seed}\n{definitions}\ninput(n) = {data}\n\
         function hot(data, n)\n{setup}\n{body}\nend\n{near}\n{far}\nend\n\
         # call: P{seed}.main(P{seed}.input(n), n) ;; cause: {cause}\n"
    )
}
