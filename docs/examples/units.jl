module Units
    export Quantity, Metres, Length
    struct Metres{Power} end
    Base.show(io::IO, ::Metres{Power}) where {Power} = print(io, "m^", Power)
    struct Quantity{T,Unit}
        value::T
    end
    const Length{T} = Quantity{T,Metres{1}()}
end
using .Units

square(x::Length) = Quantity{Float64,Metres{2}()}(x.value^2)
