# The line of each statement inside the macros that wrap it. A body has only that of the outermost.

function answer_lines(request::Vector{Any})::Nothing
    method = read_method(request[2])
    isdefined(method, :source) || return put(" unknown")
    code, file = Base.uncompressed_ir(method)::Core.CodeInfo, place_of(method)[1]
    for i in 1:length(code.code)
        # A macro of the same file is defined above its call, so the greatest line is the caller's.
        line = line_of(method, code, i)
        for place in (line > 0 ? places_of(code, i) : Any[])
            place[1] === file && (line = max(line, place[2]::Int))
        end
        put(" ", line > 0 ? Rlyeh.line_now(method, line) : 0)
    end
    return nothing
end
