# Functions and types as text that Julia can evaluate in `Main`.

type_text(type::Any)::String = repr(type; context = :module => Main)

"What stands before the arguments when a value of this type is called."
function function_text(type::Any)::String
    Base.isType(type) && return type_text(type.parameters[1])
    body = Base.unwrap_unionall(type)
    Base.isType(body) && body.parameters[1] isa TypeVar && return "(::$(type_text(type)))"
    Base.isType(body) && return type_text(Base.rewrap_unionall(body.parameters[1], type))
    text = type_text(type)
    return startswith(text, "typeof(") ? String(chop(text; head = 7, tail = 1)) : "(::$text)"
end

"The type of each argument by itself, starting with the function."
argument_types(signature::Any)::Vector{Any} =
    Any[Base.rewrap_unionall(type, signature) for type in Base.unwrap_unionall(signature).parameters]

argument_text(type::Any)::String =
    Base.isvarargtype(type) ? type_text(Base.unwrapva(type)) * "..." : type_text(type)

"The text of a call for a signature. It is held in `HELD`, so that the text finds it again."
function hold(signature::Any)::String
    types = argument_types(signature)
    keywords = Any[]
    if types[1] === typeof(Core.kwcall) && isconcretetype(types[2]) && types[2] <: NamedTuple
        for i in 1:fieldcount(types[2])
            add!(keywords, string(fieldname(types[2], i), "::", type_text(fieldtype(types[2], i))))
        end
        types = types[3:end]
    end
    arguments = Any["::" * argument_text(type) for type in types[2:end]]
    text = string(function_text(types[1]), "(", join(arguments, ", "),
                  isempty(keywords) ? "" : "; ", join(keywords, ", "), ")")
    store!(HELD, text, signature)
    return text
end

answer_held(request::Vector{Any})::Nothing = put_string(hold(read_term(request[2])))
