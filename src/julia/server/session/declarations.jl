# Where the user's fields and globals are declared. Julia keeps no line for either, so the source
# is parsed again, from the program or the package's entry file through each literal `include`.
# A file that includes no other is parsed only once a name that it holds is asked for.

"The scan of each top module."
const DECLARATIONS = IdDict{Any,Any}()

mutable struct Scan
    # By `Module.name` or `Module.Type.field`, as file and line.
    const found::IdDict{Any,Any}
    const files::Vector{String}
    # The files that have not been parsed, each with its text and its scope.
    const waiting::Vector{Any}
    file::String
    line::Int
end

answer_declarations(request::Vector{Any})::Nothing = put_declarations(read_terms(request, 2)...)

answer_holding(request::Vector{Any})::Nothing = put_holding(read_terms(request, 2)...)

"The module that defines a global, and the type of its value."
function put_holding(mod::Module, name::Symbol)::Nothing
    is_assigned = Base.invokelatest(isdefined, mod, name)::Bool
    put_term(is_assigned ? Base.invokelatest(which, mod, name)::Module : mod)
    return put_term(is_assigned ? typeof(bound(mod, name)) : Union{})
end

"Each line that declares the field of the type `name`, or assigns the global: file, number, text."
function put_declarations(mod::Module, name::Symbol, field::Any = nothing)::Nothing
    # A global may be read through a module that imports it.
    Base.invokelatest(isdefined, mod, name) && (mod = Base.invokelatest(which, mod, name)::Module)
    is_users(mod) || return nothing
    root = Base.moduleroot(mod)
    has_no_entry = root === Main && isempty(PROGRAM[1])
    if has_no_entry || !haskey(DECLARATIONS, root)
        scan = Scan(IdDict{Any,Any}(), String[], Any[], "", 0)
        entry = root === Main ? PROGRAM[1] : something(pathof(root), "")
        for file in (has_no_entry ? likely_files(mod, name) : Any[entry])
            scan_file!(scan, file, root === Main ? "Main." : "")
        end
        store!(DECLARATIONS, root, scan)
    end
    scan = DECLARATIONS[root]::Scan
    scan_mentions!(scan, String(name), field !== nothing)
    path = join(fullname(mod), ".")
    key = field === nothing ? Symbol(path, ".", name) : Symbol(path, ".", name, ".", field)
    places = places_of(scan, key)
    qualified = field === nothing ? places_of(scan, Symbol(".", nameof(mod), ".", name)) : Any[]
    for (file, line) in vcat(places, qualified)
        lines = source_lines(file)
        line = past_docstring(lines, line, something(field, name))
        put_string(portable_file(mod, file))
        put(" ", line)
        put_string(lines[line])
    end
end

"In a REPL: the files of a type's constructors, or else of the methods of `Main` that were reached."
function likely_files(mod::Module, name::Symbol)::Vector{Any}
    value = isdefined(mod, name) ? getglobal(mod, name) : nothing
    return Any[String(method.file) for method in (value isa Type ? methods(value) : NUMBERED)
               if method isa Method && Base.moduleroot(method.module) === Main]
end

"The parser gives what has a docstring the line of the docstring."
function past_docstring(lines::Vector{String}, line::Int, name::Symbol)::Int
    startswith(lstrip(lines[line]), '"') || return line
    is_open = count("\"\"\"", lines[line]) == 1
    is_open && (line = something(findnext(contains("\"\"\""), lines, line + 1), line))
    declaration = Regex("^\\s*((const|global|@\\w+)\\s+)*\\Q$name\\E\\s*(::|=|#|\$)")
    return something(findnext(contains(declaration), lines, line), line)
end

"`scope` is the path of the module that includes the file, with a dot after it."
function scan_file!(scan::Scan, file::String, scope::String)::Nothing
    (isabspath(file) && isfile(file) || startswith(file, "REPL[")) && !(file in scan.files) || return nothing
    push!(scan.files, file)
    text = join(source_lines(file), "\n")
    occursin("include(", text) ? scan_text!(scan, file, text, scope) :
        add!(scan.waiting, Any[file, text, scope])
    return nothing
end

function scan_text!(scan::Scan, file::String, text::String, scope::String)::Nothing
    outer_file, outer_line = scan.file, scan.line
    scan.file = file
    scan!(scan, Meta.parseall(text), scope, true)
    scan.file, scan.line = outer_file, outer_line
    return nothing
end

"Parses the waiting files that may declare a global, or a struct, of this name."
function scan_mentions!(scan::Scan, name::String, is_struct::Bool)::Nothing
    # Julia normalizes names, so the source may spell one that is not ASCII in another way.
    pattern = Regex(!isascii(name) ? "" : (is_struct ? "struct\\W+\\Q" : "\\Q") * name * "\\E")
    for i in 1:length(scan.waiting)
        entry = scan.waiting[i]
        entry !== nothing && occursin(pattern, entry[2]) || continue
        scan.waiting[i] = nothing
        scan_text!(scan, entry[1], entry[2], entry[3])
    end
    return nothing
end

"In the order of the files, whichever was parsed first."
function places_of(scan::Scan, key::Symbol)::Vector{Any}
    places = Any[]
    for file in scan.files, place in get(scan.found, key, Any[])
        place[1] == file && add!(places, place)
    end
    return places
end

"`is_top` says whether an assignment here is to a global even without the keyword."
function scan!(scan::Scan, x::Any, scope::String, is_top::Bool)::Nothing
    x isa LineNumberNode && (scan.line = x.line)
    x isa Expr || return nothing
    head, args = x.head, x.args
    if head === :module
        return scan!(scan, args[end], string(scope, args[end-1], "."), true)
    elseif head === :struct
        return declare!(scan, args[3], string(scope, type_name(args[2]), "."))
    elseif head === :call && is_top && args[1] === :include
        return scan_file!(scan, normpath(dirname(scan.file), path_parts!(String[], x)...), scope)
    elseif endswith(String(head), "=") && is_head(args[1], :.) && args[1].args[end] isa QuoteNode
        # `Module.name = …` assigns a global from anywhere. It is filed under `.Module.name`.
        owner = is_head(args[1].args[1], :.) ? args[1].args[1].args[end] : args[1].args[1]
        owner isa QuoteNode && (owner = owner.value)
        owner isa Symbol && declare!(scan, args[1].args[end].value, string(".", owner, "."))
    elseif head === :global || head === :(=) && is_top
        declare!(scan, x, scope)
    end
    stays_top = is_top && position_in(Any[:toplevel, :block, :if, :elseif, :macrocall, :const], head) > 0
    for arg in args
        scan!(scan, arg, scope, stays_top)
    end
end

"Records the names that a struct's body, a `global` or an assignment declares."
function declare!(scan::Scan, x::Any, scope::String)::Nothing
    if x isa LineNumberNode
        scan.line = x.line
    elseif x isa Symbol
        places = get!(Vector{Any}, scan.found, Symbol(scope, x))::Vector{Any}
        !isempty(places) && places[end] === (scan.file, scan.line) || add!(places, (scan.file, scan.line))
    elseif x isa Expr && position_in(Any[:block, :global, :const, :tuple], x.head) > 0
        for arg in x.args
            declare!(scan, arg, scope)
        end
    elseif is_head(x, :macrocall)
        declare!(scan, x.args[end], scope)
    elseif is_head(x, :(::)) || x isa Expr && endswith(String(x.head), "=")
        declare!(scan, x.args[1], scope)
    end
    return nothing
end

type_name(x::Any)::Any = x isa Expr ? type_name(x.args[1]) : x

"The strings in an expression such as `include(joinpath(@__DIR__, \"a\", \"b.jl\"))`."
function path_parts!(parts::Vector{String}, x::Any)::Vector{String}
    x isa String && push!(parts, x)
    for arg in (is_head(x, :call) ? x.args : Any[])
        path_parts!(parts, arg)
    end
    return parts
end
