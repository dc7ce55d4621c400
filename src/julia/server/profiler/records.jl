# Adds up what the two profilers have recorded, stack by stack.

mutable struct Tally
    samples::Int
    allocations::Int
    bytes::Int
end

"By the addresses on a stack, innermost first."
const Tallies = Dict{Vector{UInt},Tally}

"Of a deeper stack, as in a long recursion, the middle is left out."
const INNER_ADDRESSES, OUTER_ADDRESSES = 150, 100

function tally!(tallies::Tallies, stack::Vector{UInt})::Tally
    length(stack) > INNER_ADDRESSES + OUTER_ADDRESSES &&
        (stack = vcat(stack[1:INNER_ADDRESSES], stack[end-OUTER_ADDRESSES+1:end]))
    return get!(() -> Tally(0, 0, 0), tallies, stack)
end

"Stands at the outer end of a sample of the task that makes the call, in case unwinding failed."
const OUR_TASK = UInt(1)

"Adds the samples of the threads that were awake. Gives the depth of the deepest."
function add_samples!(tallies::Tallies, task::UInt)::Int
    data = Profile.fetch(; include_meta = true, limitwarn = false)::Vector{UInt}
    start, deepest = 1, 0
    for last in eachindex(data)
        Profile.is_block_end(data, last) || continue
        stack, start = data[start:last-Profile.nmeta-2], last + 1
        data[last-Profile.META_OFFSET_SLEEPSTATE] == #=awake=# 1 || continue
        data[last-Profile.META_OFFSET_TASKID] == task && push!(stack, OUR_TASK)
        deepest = max(deepest, length(stack))
        tally!(tallies, stack).samples += 1
    end
    return deepest
end

"`Allocs.fetch` would look up every frame of every record, and read types that may have been freed."
function add_allocations!(tallies::Tallies)::Nothing
    records = ccall(:jl_fetch_alloc_profile, Profile.Allocs.RawResults, ())
    for i in 1:records.num_allocs
        record = unsafe_load(records.allocs, i)
        tally = tally!(tallies, Profile.Allocs.load_backtrace(record.backtrace))
        tally.allocations += 1
        tally.bytes += record.size
    end
    return nothing
end
