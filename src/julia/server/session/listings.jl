# Julia's own listings of a method, with a stand-in for each large constant.

# A constant is large if it has more parts than this, or prints as more bytes than this.
const MOST_PRINTED_PARTS = 256
const MOST_PRINTED_BYTES = 2000
const LONGEST_STAND_IN = 100

function answer_reference(request::Vector{Any})::Nothing
    specialized = asked_instance(request)
    typed, returns = infer(specialized, false)
    optimized, _ = infer(specialized, true)
    put_term(Core.Compiler.widenconst(returns))
    put_string(anonymous(listing(typed)))
    put_string(anonymous(listing(optimized)))
    is_typed = has_types(typed)
    for i in 1:length(is_typed)
        put_term(is_typed[i] ? Core.Compiler.widenconst(typed.ssavaluetypes[i]) : nothing)
    end
end

function listing(code::Core.CodeInfo)::String
    short, constants = copy(code), IdDict()
    short.code = Any[abridged_statement(statement, constants) for statement in code.code]
    short.ssavaluetypes = abridged_node(code.ssavaluetypes, constants)
    buffer = IOBuffer()
    show(limited(buffer), short; debuginfo = :none)
    text = String(take!(buffer))
    for (constant, shown) in constants
        shown === constant || (text = replace(text, repr(shown) => shown))
    end
    return text
end

# The limit cuts short what is large only when printed, such as an array that holds no items.
limited(buffer::IOBuffer)::IOContext = IOContext(buffer, :displaysize => (24, 200), :limit => true)

const ENCLOSING_NODES = Union{Core.ReturnNode,Core.GotoIfNot,Core.PiNode,Core.PhiNode,Core.PhiCNode,
                              Core.UpsilonNode,Core.PartialStruct,Core.PartialOpaque}
const NAMES = Union{Type,TypeVar,Core.TypeName,Module,GlobalRef,Method,Core.MethodInstance,
                    Core.CodeInstance,Core.SSAValue,Core.SlotNumber,Core.Argument,Core.GotoNode,
                    Core.NewvarNode,Int,Bool,Nothing}

# Julia wraps a statement that is never reached as if it were a constant.
abridged_statement(x::Any, constants::IdDict)::Any =
    x isa Core.Const ? Core.Const(abridged_node(x.val, constants)) : abridged_node(x, constants)

"A copy of a part of the code. `constants` holds what each constant so far is shown as."
function abridged_node(x::Any, constants::IdDict)::Any
    x isa NAMES && return x
    x isa QuoteNode && return QuoteNode(abridged_constant(x.value, constants))
    x isa Expr && return Expr(x.head, abridged_node(x.args, constants)...)
    x isa Core.Const && return Core.Const(abridged_constant(x.val, constants))
    if x isa Vector{Any}
        items = copy(x)
        for i in 1:length(x)
            isassigned(x, i) && (items[i] = abridged_node(x[i], constants))
        end
        return items
    elseif x isa ENCLOSING_NODES || is_enter(x) || parentmodule(typeof(x)) === Core.Compiler
        fields = Any[]
        for i in 1:nfields(x)
            isdefined(x, i) || break
            field = getfield(x, i)
            takes_stand_in = field isa Vector{Any} || fieldtype(typeof(x), i) === Any
            add!(fields, takes_stand_in ? abridged_node(field, constants) : field)
        end
        return ccall(:jl_new_structv, Any, (Any, Ptr{Any}, UInt32), typeof(x), fields, length(fields))
    end
    return abridged_constant(x, constants)
end

function abridged_constant(x::Any, constants::IdDict)::Any
    x isa NAMES && return x
    haskey(constants, x) && return constants[x]
    is_small = parts_left(x, MOST_PRINTED_PARTS) >= 0 && prints_short(x)
    is_small && return store!(constants, x, x)
    return store!(constants, x, string("<", first(string(typeof(x)), LONGEST_STAND_IN), ", not printed>"))
end

"What is left of `room` after the parts of `x`. It looks no further once that is negative."
function parts_left(x::Any, room::Int)::Int
    (room < 0 || x isa NAMES) && return room - 1
    x isa Union{String,Symbol} && return room - 1 - sizeof(x) ÷ 8
    x isa BigInt && return room - 1 - abs(x.size)
    # Only Julia's own arrays hide their items from `getfield`.
    has_items = x isa Union{DenseArray,Core.SimpleVector} && parentmodule(typeof(x)) === Core
    room -= 1
    for i in 1:(has_items ? length(x) : nfields(x))
        room < 0 && break
        is_set = has_items ? isassigned(x, i) : isdefined(x, i)
        room = is_set ? parts_left(has_items ? x[i] : getfield(x, i), room) : room - 1
    end
    return room
end

"A method of `show` may print much for a small object, or throw."
function prints_short(x::Any)::Bool
    buffer = IOBuffer(maxsize = MOST_PRINTED_BYTES + 1)
    try
        show(limited(buffer), x)
    catch
        return false
    end
    return position(buffer) <= MOST_PRINTED_BYTES
end
