# Copies the state that a call can change, and puts it back.
#
# The copy is written back into the same objects. So every run finds the same aliasing, among the
# arguments and between them and the program's constants, which compiled code holds by address.

const Buffer = @static isdefined(Core, :GenericMemory) ? Core.GenericMemory : Array

"Objects that are compared by identity, and never copied or looked into."
const Atom = Union{Type,TypeVar,Core.TypeofVararg,Core.TypeName,Module,Symbol,Method,
                   Core.MethodInstance,Core.CodeInstance,Core.MethodTable,Core.SimpleVector}

"Whether an object's state lies partly outside Julia's heap, where it cannot be put back."
@noinline function is_external(x::Any)::Bool
    (x isa Task || x isa IOStream || x isa Base.GenericCondition) && return true
    (!ismutable(x) || x isa Buffer || x isa Base.RefValue) && return false
    for i in 1:nfields(x)
        isdefined(x, i) && getfield(x, i) isa Ptr && return true
    end
    return false
end

struct State
    "Each mutable object, with its number."
    numbers::IdDict{Any,Any}
    objects::Vector{Any}
    "For each object, a copy of a buffer or else a list of its fields."
    contents::Vector{Any}
    "Each string, then a copy of it, since an array that is laid over its bytes can change them."
    strings::Vector{Any}
    globals::Vector{GlobalRef}
    values::Vector{Any}
    random::Vector{Any}
end

@noinline field(x::Any, i::Int)::Any = isdefined(x, i) ? getfield(x, i) : UNSET
@noinline element(x::Any, i::Int)::Any = isassigned(x, i)::Bool ? x[i] : UNSET
@noinline value_of(name::GlobalRef)::Any =
    isdefined(name.mod, name.name) ? getglobal(name.mod, name.name) : UNSET

const RANDOM_FIELDS = Symbol[name for name in fieldnames(Task) if startswith(String(name), "rng")]
@noinline random_state()::Vector{Any} = Any[getfield(current_task(), f) for f in RANDOM_FIELDS]

"Adds the globals of a module and of those within it, except for functions and types."
@noinline function add_globals!(globals::Vector{GlobalRef}, mod::Module)::Nothing
    for name in Base.unsorted_names(mod; all = true)::Vector{Symbol}
        Base.isdeprecated(mod, name) && continue
        value = value_of(GlobalRef(mod, name))
        if value isa Module && value !== mod && parentmodule(value) === mod &&
           nameof(value) === name
            is_users(value) && add_globals!(globals, value)
        elseif !isconst(mod, name) || !(value isa Atom || isbits(value))
            # Docstrings are bound to a hidden name.
            startswith(String(name), "#") || push!(globals, GlobalRef(mod, name))
        end
    end
end

"All that the arguments, the globals of `Main` and those of the function's package can reach."
@noinline function save_state(call::Vector{Any})::State
    globals = GlobalRef[]
    add_globals!(globals, Main)
    for x in call
        home = Base.moduleroot((typeof(x)::DataType).name.module)
        x isa Function && home !== Main && is_users(home) && add_globals!(globals, home)
    end
    values = Any[value_of(name) for name in globals]
    state = State(IdDict{Any,Any}(), Any[], Any[], Any[], globals, values, random_state())
    waiting = append!(copy(call), values)
    while !isempty(waiting)
        x = pop!(waiting)
        x isa String && push!(state.strings, x, copy_of(x))
        x isa Core.SimpleVector && append!(waiting, elements(x))
        (x isa Atom || x isa String || isbits(x) || is_external(x)) && continue
        ismutable(x) && lookup(state.numbers, x) !== nothing && continue
        parts = x isa Buffer ? (isbitstype(eltype(x)) ? Any[] : elements(x)) :
                Any[field(x, i) for i in 1:nfields(x)]
        append!(waiting, parts)
        ismutable(x) || continue
        store!(state.numbers, x, add!(state.objects, x))
        add!(state.contents, x isa Buffer ? lazily(copy)(x) : parts)
    end
    return state
end

@noinline copy_of(text::String)::String =
    GC.@preserve text unsafe_string(pointer(text), sizeof(text))

@noinline elements(x::Any)::Vector{Any} = Any[element(x, i) for i in 1:length(x)::Int]

"Whether all could be put back, which a buffer that has become a `String` cannot."
@noinline function restore!(state::State)::Bool
    is_whole = true
    for i in 1:length(state.objects)
        x, saved = state.objects[i], state.contents[i]
        x isa Buffer || restore_fields!(x, saved::Vector{Any})
        x isa Buffer && (is_whole &= restore_buffer!(x, saved))
    end
    for i in 1:2:length(state.strings)
        x, saved = state.strings[i]::String, state.strings[i+1]::String
        x === saved || GC.@preserve x saved unsafe_copyto!(pointer(x), pointer(saved), sizeof(x))
    end
    for i in 1:length(state.globals)
        name, saved = state.globals[i], state.values[i]
        saved === UNSET || value_of(name) === saved || setglobal!(name.mod, name.name, saved)
    end
    for i in 1:length(RANDOM_FIELDS)
        setfield!(current_task(), RANDOM_FIELDS[i], state.random[i])
    end
    return is_whole
end

@noinline function restore_buffer!(x::Any, saved::Any)::Bool
    count = length(saved)::Int
    x isa Vector && lazily(resize!)(x, count)
    length(x)::Int == count || return false
    count > 0 && lazily(unsafe_copyto!)(x, 1, saved, 1, count)
    return true
end

@noinline function restore_fields!(x::Any, saved::Vector{Any})::Nothing
    for i in 1:length(saved)
        field(x, i) === saved[i] && continue
        if saved[i] === UNSET
            # A field is undefined when its bytes are zero.
            type = typeof(x)::DataType
            from = Int(fieldoffset(type, i))
            to = i < length(saved) ? Int(fieldoffset(type, i + 1)) : Core.sizeof(type)
            address = ccall(:jl_value_ptr, Ptr{Cvoid}, (Any,), x) + from
            ccall(:memset, Ptr{Cvoid}, (Ptr{Cvoid}, Cint, Csize_t), address, 0, to - from)
        else
            ccall(:jl_set_nth_field, Cvoid, (Any, Csize_t, Any), x, i - 1, saved[i])
        end
    end
end
