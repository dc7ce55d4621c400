# Runs a call under Julia's profilers, or reads the profile that the user took. Unlike the rest of
# the server this is compiled in full, since the loop around the call is part of what is timed.
Base.Experimental.@compiler_options optimize = 3 infer = true max_methods = 3
# The macro has no word for Julia's usual way to compile, which the enclosing module has turned off.
Core.eval(Profiler, Expr(:meta, :compile, 1))
@specialize

using Base.StackTraces: StackFrame
using ...Rlyeh: line_now, portable_file, put, put_string, read_text
using ..Session: LIBRARIES, BadCall, call_parts, describe, evaluate, explain_argument, is_head,
    is_released_copy, is_written_type, parse_call, refuse, source_lines, users_line

"The standard library's `Profile`, whatever the project and the load path hold."
function load_profile()::Module
    id = Base.PkgId(Base.UUID("9abbd945-dff8-562f-b5e8-e1ebf5ef1b79"), "Profile")
    usual = copy(LOAD_PATH)
    try
        push!(empty!(LOAD_PATH), "@stdlib")
        return Base.require(id)
    finally
        append!(empty!(LOAD_PATH), usual)
    end
end

const Profile = load_profile()
