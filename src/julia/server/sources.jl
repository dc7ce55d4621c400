# Where methods come from: their files, with no trace of this machine, and their text.

"The directory that the user's files are named from."
const PROGRAM_DIRECTORY = Ref("")
const IS_USERS = IdDict{Any,Any}()

@noinline function is_users(mod::Module)::Bool
    known = lookup(IS_USERS, mod)
    known === nothing || return known::Bool
    root = Base.moduleroot(mod)
    is_julias = root === Core || root === Base || root === Base.moduleroot(Core.Compiler) ||
        isdir(string(Sys.STDLIB::String, "/", String(nameof(root))))
    return store!(IS_USERS, mod, !is_julias)::Bool
end

@noinline function portable_file(method::Method)::String
    file = String(method.file)
    startswith(file, "/") || return file
    root = Base.moduleroot(method.module)
    if root === Main && startswith(file, PROGRAM_DIRECTORY[])
        return bytes(file, sizeof(PROGRAM_DIRECTORY[]) + 1, sizeof(file))
    end
    inside = root === Main ? nothing : findlast("/src/", file)
    inside === nothing && return basename(file)
    return String(nameof(root)) * bytes(file, first(inside)::Int, sizeof(file))
end

"The number of the method's first line, then its lines."
@noinline function answer_source(method::Method)::Nothing
    file, first = String(method.file), Int(method.line)
    is_users(method.module) && isabspath(file) || error("the method has no file of the user's")
    lines = readlines(file)
    startswith(lines[1], "\ufeff") && (lines[1] = bytes(lines[1], 4, sizeof(lines[1])))
    put(" ", first)
    for i in first:min(last_line(method, lines), length(lines))
        put_string(lines[i])
    end
end

"""
Where the expression that starts on the method's first line ends. A closure's line may start no
expression, and then its last statement has to do.
"""
@noinline function last_line(method::Method, lines::Vector{String})::Int
    last = first = Int(method.line)
    if isdefined(method, :source)
        code = Base.uncompressed_ir(method)::Core.CodeInfo
        for i in 1:length(code.code)
            last = max(last, line_of(method, code, i))
        end
    end
    text = join(lines[first:end], "\n")::String
    parsed = Meta.parse(text, 1; raise = false)
    (Meta.isexpr(parsed[1], :error) || Meta.isexpr(parsed[1], :incomplete)) && return last
    for i in 1:(parsed[2]::Int)-2
        codeunit(text, i) == 0x0a && (first += 1)
    end
    return max(first, last)
end

"`text` without this machine's directories."
@noinline function anonymous(text::String)::String
    for path in PRIVATE_PATHS
        occursin(path::String, text) && (text = replace(text, path::String => "…")::String)
    end
    return text
end
