# Where the user's files are on this machine, for the editor and for watching them.

"The module of each file that holds a mentioned method of the user's, or is in its package."
const SOURCE_FILES = IdDict{Any,Any}()
const PACKAGES = Any[]
const SCANNED = Any[0]

function scan_method!(method::Method)::Nothing
    store!(SOURCE_FILES, String(method.file), method.module)
    root = Base.moduleroot(method.module)
    if position_in(PACKAGES, root) == 0 && pathof(root) !== nothing
        add!(PACKAGES, root)
        scan_folder!(dirname(pathof(root)), root)
    end
    return nothing
end

function scan_folder!(folder::String, mod::Module)::Nothing
    for path in readdir(folder; join = true)
        endswith(path, ".jl") && isfile(path) && store!(SOURCE_FILES, path, mod)
        isdir(path) && !islink(path) && scan_folder!(path, mod)
    end
    return nothing
end

function users_files()::Vector{Any}
    while SCANNED[1] < length(NUMBERED)
        method = NUMBERED[SCANNED[1] += 1]
        method isa Method && is_users(method.module) && scan_method!(method)
    end
    files = copy(INCLUDED)
    for file in keys(SOURCE_FILES)
        isabspath(file) && position_in(files, file) == 0 && add!(files, file)
    end
    return files
end

function answer_files(::Vector{Any})::Nothing
    for file in users_files()
        put_string(file)
    end
    return nothing
end

"The path and the line for a file as the method, or a cause near it, names it."
function answer_path(request::Vector{Any})::Nothing
    line, method, name = read_int(request[2]), read_method(request[3]), read_text(request[4])
    path, moved = file_and_shift(method)
    if portable_file(method.module, String(place_of(method)[1])) != name
        path, moved = path_of(name), 0
    end
    isabspath(path) && isfile(path) || error("there is no such file")
    put_string(path)
    return put(" ", max(line + moved, 1))
end

function path_of(name::String)::String
    for file in users_files()
        portable_file(get(SOURCE_FILES, file, Main), file) == name && return file
    end
    return something(Base.find_source_file(name), "")
end
