# Answers the three steps of `verify`: `arguments`, `original` and `optimized`.

"The function, then its arguments."
const CALL = Any[]
"The state before the call, then the snapshot of the original's run."
const BASELINE = Any[]

"How often both are run again before a difference is believed."
const RERUNS = 3

"Files with no name, which take all that is printed from now on."
const PRINTED = IOStream[]

function capture_printing()::Nothing
    for redirect in (redirect_stdout, redirect_stderr)
        name, file = mktemp(; cleanup = false)
        rm(name)
        redirect(file)
        push!(PRINTED, file)
    end
end

@noinline function take_printed(file::IOStream)::String
    Libc.flush_cstdio()
    flush(file)
    text = read(seekstart(file), String)
    seekstart(truncate(file, 0))
    return text
end

@noinline function answer(request::Vector{Any})::Nothing
    isempty(PRINTED) && capture_printing()
    step = request[2]::String
    step == "arguments" && return lazily(hold_arguments)(read_text(request[3]))
    step == "original" && return lazily(run_original)()
    return lazily(run_optimized)(read_method(request[3]), request[4] === "true", request[5:end])
end

@noinline function hold_arguments(text::String)::Nothing
    try
        call = parse_call(text)
        is_head(call, :where) && return put(" abstract")
        positional, keywords, after_semicolon = Any[], Any[], Any[]
        for part in call_parts(call)::Vector{Any}
            is_written_type(part) && return put(" abstract")
            is_head(part, :parameters) ? (after_semicolon = (part::Expr).args) :
                add!(is_head(part, :kw) ? keywords : positional, part)
        end
        append!(empty!(CALL), evaluate(Expr(:ref, Any, positional...))::Vector{Any})
        for group in Any[after_semicolon, keywords]
            isempty(group::Vector{Any}) && continue
            bundle = evaluate(Expr(:tuple, Expr(:parameters, group...)))
            nfields(bundle) == 0 && continue
            CALL[1] === Core.kwcall ? (CALL[2] = lazily(merge)(bundle, CALL[2])) :
                prepend!(CALL, Any[Core.kwcall, bundle])
        end
    catch thrown
        put(" error")
        message = thrown isa BadCall ? thrown.message : lazily(explain_argument)(thrown)
        return put_string(anonymous(message::String))
    end
    put(" type")
    return put_term(signature_of(CALL))
end

"Runs a machine or a call. Gives a snapshot, a `Fault` or an `Unverifiable`."
@noinline function observe(state::State, code::Union{Machine,Vector{Any}})::Any
    restore!(state) ||
        throw(Unverifiable("the call gives away the memory of a value, so it can run only once"))
    foreach(take_printed, PRINTED)
    outcome = try
        code isa Machine && Base.invokelatest(execute!, code, 0)
        result = code isa Machine ? code.result : apply(Base.invokelatest, code)
        result isa Union{Fault,Unverifiable} && return result
        Entry(0, "the result", result)
    catch thrown
        Entry(0, EXCEPTION, thrown)
    end
    roots = Entry[outcome]
    push!(roots, Entry(0, "the output", take_printed(PRINTED[1])))
    push!(roots, Entry(0, "the error output", take_printed(PRINTED[2])))
    skipped = CALL[1] === Core.kwcall ? 3 : 1
    for i in 1:length(CALL)
        name = i > skipped ? "argument " * string(i - skipped) : i == 2 ? "keywords" : "function"
        push!(roots, Entry(0, name, CALL[i]))
    end
    for name in state.globals
        push!(roots, Entry(0, "global " * String(name.name), Base.invokelatest(value_of, name)))
    end
    push!(roots, Entry(0, "the state of the random numbers", Core.svec(random_state()...)))
    return snapshot(reverse!(roots), state)
end

@noinline function run_original()::Nothing
    empty!(BASELINE)
    try
        state = save_state(CALL)
        push!(BASELINE, state, observe(state, CALL))
    catch thrown
        add!(BASELINE, thrown)
    end
    return put(" true")
end

@noinline function run_optimized(method::Method, rounds_freely::Bool, items::Vector{Any})::Nothing
    state = BASELINE[1]
    verdict = try
        state isa State || throw(state)
        compare(state, BASELINE[2]::Vector{Entry}, method, rounds_freely, items)
    catch thrown
        String["skipped", thrown isa Unverifiable ? thrown.reason :
                          "Julia could not set up the run: " * lazily(error_text)(thrown)::String]
    finally
        state isa State && restore!(state)
    end
    put(" ", verdict[1])
    for i in 2:length(verdict)
        put_string(anonymous(verdict[i]))
    end
end

"The verdict's word, then its texts."
@noinline function compare(state::State, original::Vector{Entry}, method::Method,
                           rounds_freely::Bool, items::Vector{Any})::Vector{String}
    difference, is_rough = "", rounds_freely
    for attempt in 1:RERUNS
        machine = read_machine(method, CALL, items)
        ours = observe(state, machine)
        ours isa Unverifiable && throw(ours)
        if ours isa Vector{Entry}
            is_rough = rounds_freely || has_free_rounding(machine)
            at = first_unlike(original, ours, is_rough)
            at == 0 && isempty(difference) && return agreement(state, original, ours)
            at == 0 && throw(varying("the optimized code"))
            difference = lazily(explain)(original, ours, at, is_rough)::String
        else
            difference = lazily(explain)(original, ours::Fault)::String
        end
        again = observe(state, CALL)::Vector{Entry}
        if attempt == 1 && ours isa Vector{Entry} && first_unlike(again, ours, is_rough) > 0
            plain = observe(state, lazily(without_llvm_passes)(CALL)::Vector{Any})::Vector{Entry}
            first_unlike(plain, ours, is_rough) == 0 &&
                return push!(agreement(state, plain, ours), WITHOUT_LLVM * difference)
        end
        first_unlike(original, again, false) == 0 || throw(varying("the original"))
    end
    has_variables(read_machine(method, CALL, items)) && throw(Unverifiable(
        "the optimized code has a free `TypeVar` as a constant, and verify has only a copy of it"))
    return String["differs", difference]
end

"Whether any constant of a machine that has not run is a `TypeVar` or an open type."
@noinline function has_variables(m::Machine)::Bool
    for x in m.values[length(m.code)+Int(m.method.nargs)+1:end]
        (x isa TypeVar || is_open_type(x)) && return true
    end
    return false
end

const WITHOUT_LLVM = "only without LLVM's optimizations, which assume that memory of different " *
                     "types does not overlap; with them, "

"The verdict on two runs that are alike, with its notes."
@noinline function agreement(state::State, original::Vector{Entry},
                             ours::Vector{Entry})::Vector{String}
    verdict = String["same"]
    original[1].label === EXCEPTION &&
        push!(verdict, "both throw `" * lazily(thrown_text)(ours)::String * "`")
    # Starting a task changes only the last word of the state.
    original[end-length(state.random)+1].value === state.random[1] ||
        push!(verdict, "it draws random numbers, and both runs were given the same ones")
    first_unlike(original, ours, false) == 0 ||
        push!(verdict, "up to rounding, which @simd, @fastmath and muladd leave open")
    return verdict
end

@noinline varying(which::String)::Unverifiable = Unverifiable(
    which * " gives different results from run to run, as with a clock, an address, " *
    "uninitialized memory or state outside the program")

@noinline function has_free_rounding(m::Machine)::Bool
    for command in m.code
        command.action === :intrinsic || continue
        name = m.values[command.inputs[1]]::Symbol
        (name === :muladd_float || endswith(String(name), "_fast")) && return true
    end
    return false
end
