# A value in a type's parameters, as its own `show` method prints it.

const LONGEST_SHOWN = 1024

# Compiling Unitful's `show` takes a fifth of a second for each unit, and interpreting it a few
# milliseconds. What has been interpreted stays so, which a REPL's own code must not suffer.
function interpreting(f::Function)::Any
    bound(Session, :OPENING) === nothing || return f()
    option = cglobal(:jl_options, Int8) +
        fieldoffset(Base.JLOptions, Base.fieldindex(Base.JLOptions, :compile_enabled))
    before = unsafe_load(option)
    unsafe_store!(option, #=--compile=min=# Int8(3))
    try
        return f()
    finally
        unsafe_store!(option, before)
    end
end

function answer_shown(request::Vector{Any})::Nothing
    value = read_term(request[2])
    # Julia prints these alike in every width, which would hide how two types differ.
    value isa Union{Int8,Int16,Int32,Int128} && return put_string(string(typeof(value), "(", value, ")"))
    buffer = IOBuffer(; maxsize = LONGEST_SHOWN)
    interpreting(() -> show(IOContext(buffer, :module => Main), value))
    text = String(take!(buffer))
    return is_unicode(text) && !Rlyeh.is_private(text) ? put_string(text) : put(" unknown")
end
