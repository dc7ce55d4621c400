module Oracle

const Allocs = Base.require(Base.PkgId(Base.UUID("9abbd945-dff8-562f-b5e8-e1ebf5ef1b79"), "Profile")).Allocs

enter(f::F, arguments::Vararg{Any, N}) where {F, N} = (Base.donotdelete(@noinline f(arguments...)); nothing)

is_constructor(name::Symbol)::Bool = isdefined(Main, name) && getglobal(Main, name) isa Type

"The lines above this module at which the second run of a call allocates."
function lines(call::String)::Vector{Int}
    warm, fresh = ([Core.eval(Main, part) for part in Meta.parse(call).args] for _ in 1:2)
    enter(warm...)
    Allocs.clear()
    Allocs.start(; sample_rate = 1)
    enter(fresh...)
    Allocs.stop()
    is_own(frame) = String(frame.file) == @__FILE__() && frame.line < FIRST_LINE && !is_constructor(frame.func)
    found = Int[]
    for allocation in Allocs.fetch().allocs
        at = findfirst(is_own, allocation.stacktrace)
        at === nothing || push!(found, allocation.stacktrace[at].line)
    end
    return unique(found)
end

const FIRST_LINE = first(methods(enter)).line

measured(calls::Vector{String})::Core.SimpleVector =
    Core.svec((Symbol(join(redirect_stdout(() -> lines(call), devnull), ' ')) for call in calls)...)

end
