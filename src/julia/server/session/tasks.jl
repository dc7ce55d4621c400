# Finds the user's lines in a method that a macro such as `@threads` made of their code.

const TASK_PLACES = IdDict()

"The file and the line of a statement, then those inside each macro that it was expanded from."
function places_of(code::Core.CodeInfo, i::Int)::Vector{Any}
    places = Any[]
    if Rlyeh.HAS_DEBUG_INFO
        info = code.debuginfo
        while true
            line, edge, i = Core.Compiler.getdebugidx(info, Int(i))
            push!(places, Any[info.def, Int(line)])
            edge == 0 && return places
            info = info.edges[Int(edge)]
        end
    end
    entry = Int(code.codelocs[i])
    while entry > 0
        place = code.linetable[entry]
        pushfirst!(places, Any[place.file, Int(place.line)])
        entry = Int(place.inlined_at)
    end
    return places
end

"Julia's own files have relative names."
is_written(file::Any)::Bool = file isa Symbol && (isabspath(String(file)) || startswith(String(file), "REPL["))

"The line of the macro's call, or else the first of the user's. Without any, the method's own."
function task_place(method::Method)::Vector{Any}
    haskey(TASK_PLACES, method) && return TASK_PLACES[method]
    code = Base.uncompressed_ir(method)
    for i in 1:length(code.code), place in places_of(code, i)
        is_written(place[1]) || continue
        return TASK_PLACES[method] = Any[place[1], macro_line(String(place[1]), place[2])]
    end
    return TASK_PLACES[method] = Any[method.file, Int(method.line)]
end

"Lowered code does not keep the line of the macro's call, so it is looked for above its body."
function macro_line(file::String, body::Int)::Int
    lines = isfile(file) ? readlines(file) : String[]
    for line in min(body, length(lines)):-1:1
        occursin(r"^[^#]*@(Threads\.)?(threads|spawn|async|task)\b", lines[line]) && return line
    end
    return body
end

"What the macro adds has the line of its call."
function task_line(method::Method, code::Core.CodeInfo, i::Int)::Int
    home = task_place(method)
    for place in places_of(code, i)
        place[1] === home[1] && return place[2]
    end
    return home[2]
end
