# Whether `@profile` has left any samples, which is known without loading the profiler's code.
answer_profiled(::Vector{Any})::Nothing = put_term(ccall(:jl_profile_len_data, Csize_t, ()) > 0)
