# Runs a call and rlyeh's optimized code for it from the same state, and compares what they did.
Base.Experimental.@compiler_options optimize = 0 max_methods = 1
@nospecialize

using ...Rlyeh: add!, after_sigil, is_users, lazily, lookup, put, put_string, put_term, read_int,
    read_method, read_term, read_text, store!
using ..Session: FOREIGN_CALLS, LIBRARY_ENTRIES, BadCall, anonymous, call_parts, evaluate,
    explain_argument, foreign_name, instance, invocation, is_head, is_written_type, parse_call

"Why the two runs cannot be compared."
struct Unverifiable <: Exception
    reason::String
end

"What a field, an element, a global or a statement holds when it has no value."
struct Unset end
const UNSET = Unset()

"Whether `x` is a type with free variables, as the body of a `where` is while it is being built."
@noinline is_open_type(x::Any)::Bool = x isa Type && Base.has_free_typevars(x)
