# Julia's LLVM IR and native code for a method and a signature. `code_llvm` wants the function as a
# value and finds the method anew, so this asks the runtime directly.

function answer_machine(request::Vector{Any})::Nothing
    # These entry points change between versions, and a wrong call would crash.
    VERSION < v"1.14-" ||
        return refuse("LLVM IR and native code need Julia 1.10 to 1.13, and this is $VERSION.")
    specialized = instance(read_method(request[3]), read_term(request[4]))::Core.MethodInstance
    generated = generate(specialized)
    generated[2] == C_NULL && return refuse("Julia cannot compile this frame alone.")
    listing = request[2] == "llvm" ?
        ccall(:jl_dump_function_ir, Any, (Ptr{Ptr{Cvoid}}, Bool, Bool, Cstring),
              generated, #=without metadata=# true, #=whole module=# false, "source") :
        ccall(:jl_dump_function_asm, Any, (Ptr{Ptr{Cvoid}}, Bool, Cstring, Cstring, Bool, Bool),
              generated, #=as bytes=# false, "intel", "source", #=binary=# false, #=raw=# false)
    put(" done")
    return put_string(with_current_lines(listing::String, specialized.def))
end

"Moves the lines in the comments that name the method."
function with_current_lines(listing::String, method::Method)::String
    pattern = Regex("(?<=\\Q@ $(method.file):\\E)\\d+(?=\\Q within `$(method.name)`\\E)")
    moved, from = IOBuffer(), 1
    while (digits = findnext(pattern, listing, from)) !== nothing
        write(moved, bytes(listing, from, first(digits) - 1))
        print(moved, current_line(method, parse(Int, listing[digits])))
        from = last(digits) + 1
    end
    write(moved, bytes(listing, from, sizeof(listing)))
    return String(take!(moved))
end

"Pointers to the optimized LLVM module and to the function in it, which printing frees."
function generate(specialized::Core.MethodInstance)::Vector{Ptr{Cvoid}}
    generated = Ptr{Cvoid}[C_NULL, C_NULL]
    levels = VERSION < v"1.11-" ? (;) : (debug_info_level = Cint(2),)
    options = Base.CodegenParams(; debug_info_kind = Cint(0), safepoint_on_entry = false,
                                 gcstack_arg = false, levels...)
    @static if VERSION < v"1.12-"
        ccall(:jl_get_llvmf_defn, Cvoid, (Ptr{Ptr{Cvoid}}, Any, UInt, Bool, Bool, Base.CodegenParams),
              generated, specialized, Base.get_world_counter(), false, true, options)
    else
        code = infer(specialized, true)[1]::Core.CodeInfo
        ccall(:jl_get_llvmf_defn, Cvoid, (Ptr{Ptr{Cvoid}}, Any, Any, Bool, Bool, Base.CodegenParams),
              generated, specialized, code, false, true, options)
    end
    return generated
end
