# Julia's side: for each line "OPTIMIZE<tab>SIGNATURE<tab>TYPE", infers the call with an empty cache.
include("calls.jl")
include("fresh.jl")

function measure(optimize::Bool, signature::Type, expected::Type)::Nothing
    interp = Fresh(optimize)
    run = @timed Base.code_typed_by_type(signature; interp, optimize)
    is_same = only(run.value).second == expected
    figures = (1e3 * run.time, run.bytes, interp.instances, interp.constant_frames, Int(is_same))
    println(join(figures, " "))
    return flush(stdout)
end

for line in eachline(stdin)
    measure(eval.(Meta.parse.(split(line, '\t')))...)
end
