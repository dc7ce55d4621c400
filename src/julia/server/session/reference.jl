# Julia's own inference of a method, which is shown beside the engine's and never used by it.

# What is known of fields is written down to this many levels.
const DEEPEST_FIELDS = 3

asked_instance(request::Vector{Any})::Core.MethodInstance =
    instance(read_method(request[2]), read_term(request[3]))

function answer_elements(request::Vector{Any})::Nothing
    typed, returns = infer(asked_instance(request), false)
    code, is_typed = (typed::Core.CodeInfo).code, has_types(typed)
    put_element(returns, 0)
    for i in 1:length(code)
        if code[i] isa Core.Const && typed.ssavaluetypes[i] === Union{}
            put(" unreached")
        elseif is_typed[i]
            put_element(typed.ssavaluetypes[i], 0)
        else
            put(" reached")
        end
    end
end

function put_element(wrapped::Any, depth::Int)::Nothing
    element = Core.Compiler.widenslotwrapper(Core.Compiler.ignorelimited(wrapped))
    if element isa Core.Const
        put(" (const")
        put_term(element.val)
    elseif element isa Core.PartialStruct && depth < DEEPEST_FIELDS
        put(" (partial")
        put_term(element.typ)
        for field in element.fields
            Base.isvarargtype(field) || put_element(field, depth + 1)
        end
    else
        put(" (type")
        put_term(Core.Compiler.widenconst(element))
    end
    return put(")")
end

"Whether each statement has a type of its own. Julia works out none for a result that is not used."
function has_types(typed::Core.CodeInfo)::Vector{Any}
    code, marks = typed.code, Any[]
    uses = Core.Compiler.find_ssavalue_uses(code, length(code))
    for i in 1:length(code)
        is_used = Meta.isexpr(code[i], :(=)) || !Core.Compiler.isempty(uses[i])::Bool
        add!(marks, is_used && !is_enter(code[i]))
    end
    return marks
end

"The inferred code, and the lattice element that it returns."
function infer(specialized::Core.MethodInstance, optimize::Bool)::Vector{Any}
    interpreter = Core.Compiler.NativeInterpreter(Base.get_world_counter())
    # In the latest world, the packages that a REPL loads have invalidated the compiler, and
    # compiling it again takes many seconds. The world in which Julia started has an image's code.
    world = isdefined(Base, :get_require_world) ? Base.get_require_world() :
            unsafe_load(cglobal(:jl_typeinf_world, UInt))
    frame = Base.invoke_in_world(world, Core.Compiler.typeinf_frame, interpreter, specialized.def,
                                 specialized.specTypes, specialized.sparam_vals, optimize)
    return Any[frame.src, Core.Compiler.ignorelimited(frame.result.result)]
end
