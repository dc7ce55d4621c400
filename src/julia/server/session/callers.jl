# The callers that a running Julia knows of: its back edges, and the stack of the last error.

const MOST_CALLERS = 500

function answer_callers(request::Vector{Any})::Nothing
    request[2] == "trace" && return put_trace()
    method, signature = read_method(request[3]), read_term(request[4])
    seen = Any[]
    put(" done")
    # Julia may have compiled the method for wider types than the frame's.
    for compiled in Base.specializations(method)
        signature <: compiled.specTypes && put_back_edges(compiled, 0, seen)
    end
    isempty(seen) || return nothing
    take!(OUT)
    return refuse("Julia has compiled no caller of this frame yet. Run your code once, and look again.")
end

"From 1.12 on, edges and frames lead to the compiled code of an instance."
instance_of(x::Any)::Any = x isa Core.CodeInstance ? x.def : x

is_call(x::Any)::Bool = x isa Core.MethodInstance && x.def isa Method

"A caller that was listed before is listed again, but its own callers are not."
function put_back_edges(callee::Core.MethodInstance, depth::Int, seen::Vector{Any})::Nothing
    isdefined(callee, :backedges) || return nothing
    edges, siblings = callee.backedges, Any[]
    for i in 1:length(edges)
        caller = isassigned(edges, i) ? instance_of(edges[i]) : nothing
        is_call(caller) && position_in(siblings, caller) == 0 || continue
        length(seen) < MOST_CALLERS || break
        is_new = position_in(seen, caller) == 0
        add!(siblings, caller)
        add!(seen, caller)
        method = caller.def
        file = portable_file(method.module, String(method.file))
        put_caller(depth, hold(caller.specTypes), true, file, current_line(method, Int(method.line)))
        is_new && put_back_edges(caller, depth + 1, seen)
    end
    return nothing
end

function put_trace()::Nothing
    errors = isdefined(Base.MainInclude, :err) ? Base.MainInclude.err : nothing
    errors isa Base.ExceptionStack && !isempty(errors) ||
        return refuse("No error has been thrown at this REPL's prompt.")
    trace = errors[end].backtrace
    frames = eltype(trace) <: Base.StackTraces.StackFrame ? trace : stacktrace(trace)
    put(" done")
    for i in 1:min(length(frames), MOST_CALLERS)
        frame = frames[i]
        frame.func === Symbol("top-level scope") && break
        call = instance_of(frame.linfo)
        file = String(chopprefix(String(frame.file), "./"))
        file = portable_file(is_call(call) ? call.def.module : Main, file)
        text = is_call(call) ? hold(call.specTypes) : String(frame.func)
        line = is_call(call) ? current_line(call.def, Int(frame.line)) : Int(frame.line)
        put_caller(i - 1, text, is_call(call), file, line)
    end
    return nothing
end

function put_caller(depth::Int, call::String, is_typed::Bool, file::String, line::Int)::Nothing
    put(" ", depth)
    put_string(call)
    put_term(is_typed)
    put_string(file)
    return put(" ", max(line, 0))
end
