# What Julia's compiler records of each builtin and intrinsic.

# The least and the most arguments that it takes. One with no record is unknown.
function answer_arity(request::Vector{Any})::Nothing
    f, compiler = read_term(request[2]), Core.Compiler
    record = f isa Core.IntrinsicFunction ? compiler.T_IFUNC[reinterpret(Int32, f) + 1] :
        compiler.T_FFUNC_VAL[compiler.find_tfunc(f)]
    put(" ", record[1]::Int)
    return put(" ", record[2]::Int)
end
