# What runs once or seldom, where interpreting is quicker than compiling.
Base.Experimental.@compiler_options optimize = 0 compile = min infer = false
@nospecialize

using ..Rlyeh: CHANNEL, MODULES, OUT, PRIVATE_PATHS, PROGRAM_DIRECTORY, add!, answer_all, bytes,
    instance, is_enter, is_users, line_of, portable_file, position_in, put, put_string, put_term,
    send, store!

"The standard libraries name their files by where Julia was built, which ends in this."
const LIBRARIES = "/share/julia/stdlib"

"`text` without this machine's directories."
function anonymous(text::String)::String
    occursin(LIBRARIES, text) && (text = replace(text, Regex("/[^\\s\"]*" * LIBRARIES) => "…"))
    for path in PRIVATE_PATHS
        occursin(path::String, text) && (text = replace(text, path::String => "…")::String)
    end
    return text
end
