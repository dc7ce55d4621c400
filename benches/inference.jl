# Julia's side of the benchmark: each call inferred and optimized with an empty cache.
const CC = Core.Compiler

mutable struct Fresh <: CC.AbstractInterpreter
    const world::UInt
    const local_cache::Vector{CC.InferenceResult}
end
Fresh()::Fresh = Fresh(Base.get_world_counter(), CC.InferenceResult[])
CC.InferenceParams(::Fresh)::CC.InferenceParams = CC.InferenceParams()
CC.OptimizationParams(::Fresh)::CC.OptimizationParams = CC.OptimizationParams()
CC.get_inference_world(interpreter::Fresh)::UInt = interpreter.world
CC.get_inference_cache(interpreter::Fresh)::Vector{CC.InferenceResult} = interpreter.local_cache
CC.cache_owner(interpreter::Fresh)::Fresh = interpreter

"The signature and the least of several times in microseconds, the first of which warms Julia up."
function measure(f::Function, types::Type...)::Core.SimpleVector
    times = [@elapsed(Base.infer_return_type(f, types; interp = Fresh())) for _ in 1:6]
    return Core.svec(Base.signature_type(f, types), round(Int, 1e6 * minimum(times)))
end

const MEASURED = Core.svec(
    measure(sum, Vector{Float64}),
    measure(sort!, Vector{Int}),
    measure(println, QuoteNode),
)
