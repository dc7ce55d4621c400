# Calls that the tour has no room for. After a change, run `samples/regenerate`.

# capture: 面積(::Float64)
function 面積(幅::Float64)
    題 = """一行目
    second line\e[31m"""
	return (題, 幅)
end

# capture: either(::Union{Int,String})
# capture: label(::Any)
label(x::Int) = :number
label(x::String) = :text
either(x::Union{Int,String}) = label(x)

# capture: call_field(::Holder)
struct Holder
    action::Any
end
call_field(holder::Holder) = holder.action(1)

# capture: pass_on(::typeof(label))
@noinline pass_on(f::Function) = Holder(f)

# capture: two_cells(::Int)
@noinline cell(n::Int) = Ref(n)
two_cells(n::Int) = (cell(n), cell(n))

# capture: spread(::Tuple{Int})
spread(items::Tuple{Int}) = label(items...)

# capture: quiet(::Int)
function quiet(x::Int)
    loud = false
    return loud ? label(x) : either(x)
end

# capture: guarded(::Holder)
function guarded(holder::Holder)
    try
        return call_field(holder)
    catch
        return nothing
    end
end
