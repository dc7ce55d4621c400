# Compiles what most calls need on two threads.

compile(f::Function, types::Any...)::Bool = precompile(Tuple{typeof(f),types...})

function compile_the_rest()::Nothing
    compile(put_term, Any)
    compile(Rlyeh.answer_body, Method)
    compile(Rlyeh.answer_method, Method)
    compile(Rlyeh.answer_fold, Any, Vector{Any})
    compile(Rlyeh.declared_type, Module, Symbol)
    compile(Rlyeh.answer_max_methods, Module)
    compile(Rlyeh.answer_naming, Core.TypeName)
    compile(read_bits, Any, String)
    compile(empty!, IdDict{Any,Any})
    compile(isvalid, Char)
    compile(is_enter, Any)
    compile(instance, Method, Any)
    return nothing
end

# A thread that has compiled a batch waits for the other's batch, so both start with the large ones.
# Compiling cannot start sooner, since defining a method invalidates the inference that is running.
function compile_ahead()::Task
    helper = in_background(compile_the_rest)
    compile(answer_all)
    compile(Rlyeh.answer_definition, Core.TypeName)
    compile(Rlyeh.answer_methods, Any)
    compile(Rlyeh.answer_global, Module, Symbol)
    compile(fdio, String, Cint, Bool)
    return helper
end
