# An interpreter whose cache is empty, and that counts what it infers.
const CC = Core.Compiler

mutable struct Fresh <: CC.AbstractInterpreter
    const optimizes::Bool
    const world::UInt
    const local_cache::Vector{CC.InferenceResult}
    instances::Int
    constant_frames::Int
end
Fresh(optimizes::Bool)::Fresh = Fresh(optimizes, Base.get_world_counter(), [], 0, 0)

CC.InferenceParams(::Fresh)::CC.InferenceParams = CC.InferenceParams()
CC.OptimizationParams(::Fresh)::CC.OptimizationParams = CC.OptimizationParams()
CC.get_inference_world(fresh::Fresh)::UInt = fresh.world
CC.get_inference_cache(fresh::Fresh)::Vector{CC.InferenceResult} = fresh.local_cache
CC.may_optimize(fresh::Fresh)::Bool = fresh.optimizes
# Results are cached by their owner, so a new interpreter finds none.
CC.cache_owner(fresh::Fresh)::Fresh = fresh

function CC.InferenceState(result::CC.InferenceResult, mode::UInt8,
                           fresh::Fresh)::Union{CC.InferenceState,Nothing}
    mode == CC.CACHE_MODE_LOCAL ? (fresh.constant_frames += 1) : (fresh.instances += 1)
    return @invoke CC.InferenceState(result, mode, fresh::CC.AbstractInterpreter)
end
