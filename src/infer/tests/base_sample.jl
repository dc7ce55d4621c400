# One compiled specialization each of 100 methods of Base, drawn from a fixed seed.
using Random: Xoshiro, shuffle

function compiled_signatures()
    found = Type[]
    for name in sort(names(Base; all = true))
        isdefined(Base, name) && getglobal(Base, name) isa Function || continue
        for method in methods(getglobal(Base, name))
            method.module === Base || continue
            instances = [instance.specTypes for instance in Base.specializations(method)]
            filter!(Base.isdispatchtuple, instances)
            isempty(instances) || push!(found, first(instances))
        end
    end
    return found
end

const SIGNATURES = Core.svec(first(shuffle(Xoshiro(31), compiled_signatures()), 100)...)
