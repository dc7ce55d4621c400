# Answers the steps of a run: `arguments`, `warm`, `sample`, `time`, `allocations` and `results`.

"What Julia's counters add up to over some runs."
Base.@kwdef mutable struct Totals
    runs::Int = 0
    nanoseconds::Int = 0
    collecting::Int = 0
    allocations::Int = 0
    bytes::Int = 0
end

Base.@kwdef mutable struct Run
    evaluator::Function
    call::Tuple
    is_mutating::Bool = false
    sampled::Totals = Totals()
    "The same, unless the call is short enough to be timed again without the sampler."
    timed::Totals = sampled
    tallies::Tallies = Tallies()
    deepest::Int = 1
    "The part of the allocations that was recorded."
    rate::Float64 = 1.0
end

const RUN = Ref{Run}()

"The samples under this frame are the call's. The loop uses only builtins, which leave no frames."
@generated function measured_call(times::Int, call::Tuple)
    names = [Symbol("part", i) for i in 1:fieldcount(call)]
    reads = [:($(names[i]) = getfield(getfield(call, $i), :value)) for i in 1:fieldcount(call)]
    return quote
        $(Expr(:meta, :noinline))
        while (times === 0) === false
            times = Core.Intrinsics.sub_int(times, 1)
            $(reads...)
            Base.donotdelete(@noinline $(names[1])($(names[2:end]...)))
        end
    end
end

function timed!(totals::Totals, times::Int, call::Tuple)::Nothing
    before, start = Base.gc_num(), time_ns()
    measured_call(times, call)
    totals.nanoseconds += time_ns() - start
    made = Base.GC_Diff(Base.gc_num(), before)
    totals.runs += times
    totals.collecting += made.total_time
    totals.allocations += Base.gc_alloc_count(made)
    totals.bytes += made.allocd
    return nothing
end

function run!(run::Run, totals::Totals, times::Int)::Nothing
    run.is_mutating && (run.call = Base.invokelatest(run.evaluator))
    return Base.invokelatest(timed!, totals, times, run.call)
end

function hold_arguments(text::String)::Nothing
    try
        make = evaluator(text)
        RUN[] = Run(; evaluator = make, call = Base.invokelatest(make))
    catch thrown
        return refuse(thrown isa BadCall ? thrown.message : explain_argument(thrown))
    end
    return put(" done")
end

const BUFFER_ADDRESSES = 10_000_000
"A long call is sampled less often than once a millisecond, so that the buffer holds all of it."
const MOST_SAMPLES = 10_000

function warm!(run::Run)::Nothing
    before, first = fingerprint(run.call), Totals()
    run!(run, first, 1)
    run.is_mutating = before === nothing || before != fingerprint(run.call)
    delay = max(0.001, first.nanoseconds / 1e9 * Threads.maxthreadid() / MOST_SAMPLES)
    Profile.init(; n = BUFFER_ADDRESSES, delay)
    GC.gc()
    return put(" done")
end

const SLICE_NANOSECONDS = 250_000_000
"A short call is repeated in batches of up to this long, in which reading the clock is nothing."
const BATCH_NANOSECONDS = 10_000_000

"Runs for a slice of time, or once if that is longer."
function repeat!(run::Run, totals::Totals)::Nothing
    times, deadline = 1, time_ns() + SLICE_NANOSECONDS
    while totals.runs == 0 || time_ns() < deadline
        before = totals.nanoseconds
        run!(run, totals, times)
        is_short = totals.nanoseconds - before < BATCH_NANOSECONDS
        is_short && !run.is_mutating && (times *= 2)
    end
    return nothing
end

"Sends the runs and their time so far."
function sample!(run::Run)::Nothing
    Profile.clear()
    Profile.start_timer()
    try
        repeat!(run, run.sampled)
    finally
        Profile.stop_timer()
    end
    task = UInt(pointer_from_objref(current_task()))
    run.deepest = max(run.deepest, add_samples!(run.tallies, task))
    return put(string(" done ", run.sampled.runs, " ", run.sampled.nanoseconds))
end

function time!(run::Run)::Nothing
    run.timed = Totals()
    repeat!(run, run.timed)
    return put(" done")
end

"Each record unwinds the stack, so deep stacks get fewer."
const MOST_RECORDS, MOST_RECORDED_ADDRESSES = 20_000, 5_000_000

function record_allocations!(run::Run)::Nothing
    wanted = clamp(MOST_RECORDED_ADDRESSES ÷ run.deepest, 100, MOST_RECORDS)
    run.rate = min(1.0, wanted / max(run.timed.allocations / run.timed.runs, 1))
    call = run.is_mutating ? Base.invokelatest(run.evaluator) : run.call
    Profile.Allocs.clear()
    Profile.Allocs.start(; sample_rate = run.rate)
    try
        Base.invokelatest(timed!, Totals(), 1, call)
    finally
        Profile.Allocs.stop()
    end
    add_allocations!(run.tallies)
    return put(" done")
end

function put_results(run::Run)::Nothing
    (; runs, nanoseconds, collecting, allocations, bytes) = run.timed
    put(" done ", join(Any[run.sampled.runs, runs, nanoseconds, collecting, allocations, bytes], " "))
    put(string(" ", run.rate, " ", run.is_mutating, " ", Threads.nthreads()))
    called = run.call[run.call[1].value === Core.kwcall ? 3 : 1].value
    home = Base.moduleroot(parentmodule(called isa Union{DataType,UnionAll} ? called : typeof(called)))
    return put_stacks(run.tallies, home, false)
end

"What `@profile` and `Profile.Allocs.@profile` have left in the user's own Julia."
function put_taken()::Nothing
    tallies = Tallies()
    add_samples!(tallies, UInt(0))
    add_allocations!(tallies)
    empty!(LOOKED_UP)
    put(" done")
    return put_stacks(tallies, Main, true)
end

"Twice what the main task usually has."
const STACK_BYTES = 16 << 20

"Runs a step in a task, whose stack has none of the server's frames for the profilers to unwind."
function in_task(step::Function, when::String)::Nothing
    task = Task(STACK_BYTES) do
        try
            step(RUN[])
        catch thrown
            place = users_line(catch_backtrace())
            refuse(string("the call threw", when, place, "\n", describe(thrown)))
        end
    end
    return wait(schedule(task))
end

function answer(request::Vector{Any})::Nothing
    step = request[2]::String
    step == "taken" && return put_taken()
    step == "arguments" && return hold_arguments(read_text(request[3]))
    step == "warm" && return in_task(warm!, "")
    step == "results" && return put_results(RUN[])
    again = step == "sample" ? sample! : step == "time" ? time! : record_allocations!
    return in_task(again, " when it was run again")
end
