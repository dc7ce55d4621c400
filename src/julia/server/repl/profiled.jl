# Whether `@profile` has left any samples, which is known without loading the profiler's code.
# An assertion takes none, since its answer must not depend on what ran before it.
answer_profiled(::Vector{Any})::Nothing =
    put_term(ASSERTION[1] === nothing && ccall(:jl_profile_len_data, Csize_t, ()) > 0)
