# Turns addresses into frames, keeps the part of each stack that is the call's, and says whose it is.

const LOOKED_UP = Dict{UInt,Vector{StackFrame}}()

"Outermost first."
function frames_of(addresses::Vector{UInt})::Vector{StackFrame}
    frames = StackFrame[]
    for address in addresses
        address == OUR_TASK && continue
        append!(frames, get!(() -> StackTraces.lookup(Ptr{Cvoid}(address)), LOOKED_UP, address))
    end
    return reverse!(frames)
end

is_ours(frame::StackFrame)::Bool = frame.file === :rlyeh || frame.file === Symbol("./rlyeh")
is_macro(frame::StackFrame)::Bool = frame.func === Symbol("macro expansion")
"Code at the prompt has a frame of its own only if it was compiled."
is_top_level(frame::StackFrame)::Bool = frame.func === Symbol("top-level scope") ||
    frame.func === :eval && endswith(String(frame.file), "boot.jl")
is_idle(frame::StackFrame)::Bool = frame.func === :poptask && frame.file === Symbol("task.jl") ||
    frame.from_c && endswith(String(frame.func), "task_get_next")

"""
Where the call's part of a stack starts: at 1 for a task of its own, and past the end for a stack that
is not the call's. In a REPL the call is whatever ran at the prompt.
"""
function start_of(frames::Vector{StackFrame}, is_repl::Bool)::Int
    beyond = length(frames) + 1
    any(is_idle, frames) && return beyond
    if is_repl
        # The prompt's own tasks are at work too, while the call waits.
        any(frame -> frame.func === :run_frontend, frames) && return beyond
        at = findlast(is_top_level, frames)
        at === nothing && return 1
    else
        any(is_ours, frames) || return 1
        at = findfirst(frame -> frame.func === :measured_call, frames)
        at === nothing && return beyond
    end
    is_callee(frame::StackFrame)::Bool = !frame.from_c && !is_macro(frame) && !is_ours(frame)
    return something(findnext(is_callee, frames, at + 1), beyond)
end

"What the runtime or a C library is doing at the inner end of a stack, or nothing if it is not known."
function activity(frames::Vector{StackFrame})::String
    names = String[String(frame.func) for frame in frames]
    has(word::String)::Bool = any(name -> occursin(word, name), names)
    (has("gc_collect") || has("safepoint_wait_gc")) && return "garbage collection"
    (has("jl_compile") || has("jl_type_infer")) && return "compilation"
    (has("apply_generic") || has("jl_lookup_generic") || has("jfptr_")) && return "dynamic dispatch"
    (has("alloc") || has("jl_box_")) && return "allocation"
    return isempty(names) ? "" : names[1]
end

"The name of a file as methods have it, and whether it is the user's own. `home` counts as theirs."
function name_file(file::String, home::Module)::Tuple{String,Bool}
    startswith(file, "REPL[") && return file, true
    isabspath(file) || return String(chopprefix(file, "./")), false
    occursin(LIBRARIES, file) && return portable_file(package_of(file), file), false
    package = package_of(file)
    # An extension's file lies outside `src`, so only its path says that it is installed.
    is_installed = any(depot -> startswith(file, joinpath(depot, "packages", "")), DEPOT_PATH)
    return portable_file(package, file), package === home || !(is_installed || is_released_copy(package))
end

function package_of(file::String)::Module
    for package in Base.loaded_modules_array()
        entry = package === Main ? nothing : pathof(package)
        entry !== nothing && startswith(file, joinpath(dirname(entry), "")) && return package
        occursin(LIBRARIES, file) && occursin(string("/", nameof(package), "/src/"), file) && return package
    end
    return Main
end

"A default constructor stands at its `struct` or at the first field, where there is nothing to change."
function is_default_constructor(name::String, lines::Vector{String}, line::Int)::Bool
    declares(text::String)::Bool = occursin(Regex("\\bstruct\\s+\\Q$name\\E(?![\\w!])"), text)
    declares(lines[line]) && return true
    above = findprev(text -> !occursin(r"^\s*(#|\"|$)", text), lines, line - 1)
    return above !== nothing && declares(lines[above]) && !occursin(name * "(", lines[line])
end

function lines_or_none(file::String)::Vector{String}
    try
        return source_lines(file)
    catch
        return String[]
    end
end

"The frame's line after the edits that Revise has followed, if its method is known."
function current_line(frame::StackFrame)::Int
    code = frame.linfo
    while code isa Union{Core.CodeInstance,Core.MethodInstance}
        code = code.def
    end
    return code isa Method && code.file === frame.file ? line_now(code, frame.line) : frame.line
end

"The frames that have been sent, which stacks name by their number from 0."
struct Table
    numbers::Dict{Tuple{Symbol,Symbol,Int},Int}
    files::Dict{Symbol,Tuple{String,Bool,Vector{String}}}
    home::Module
end

Table(home::Module)::Table = Table(Dict(), Dict(), home)

"Sends a frame if it is new. One with no file is the runtime's."
function number!(table::Table, frame::StackFrame)::Int
    key = (frame.func, frame.file, frame.line)
    haskey(table.numbers, key) && return table.numbers[key]
    file, is_own, lines = get!(table.files, frame.file) do
        name, is_own = name_file(String(frame.file), table.home)
        (name, is_own, is_own ? lines_or_none(String(frame.file)) : String[])
    end
    name, line = String(frame.func), max(current_line(frame), 0)
    has_text = 1 <= line <= length(lines)
    put_string(name)
    put_string(file)
    put(" ", line)
    put(" ", is_own && !(has_text && is_default_constructor(name, lines, line)))
    put_string(has_text ? String(strip(lines[line])) : "")
    return table.numbers[key] = length(table.numbers)
end

"Sends the frames, and then each stack that is the call's."
function put_stacks(tallies::Tallies, home::Module, is_repl::Bool)::Nothing
    table, stacks = Table(home), IOBuffer()
    put(" (frames")
    for (addresses, tally) in tallies
        frames = frames_of(addresses)
        start = start_of(frames, is_repl)
        is_task = start == 1 && (isempty(addresses) || addresses[end] != OUR_TASK)
        frames = frames[start:end]
        kept = filter(frame -> !frame.from_c, frames)
        # The collector's threads run no Julia code, and the call's threads already wait for them.
        is_task && isempty(kept) && continue
        doing = activity(frames[something(findlast(frame -> !frame.from_c, frames), 0)+1:end])
        tally.samples > 0 && !isempty(doing) && push!(kept, StackFrame(Symbol(doing), Symbol(""), 0))
        isempty(kept) && continue
        numbers = Int[number!(table, frame) for frame in kept]
        print(stacks, " (stack ", is_task, " ", tally.samples, " ", tally.allocations, " ", tally.bytes)
        print(stacks, " ", join(numbers, " "), ")")
    end
    return put(")", String(take!(stacks)))
end
