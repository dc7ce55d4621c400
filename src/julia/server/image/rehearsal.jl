# A program with the usual constructs. What Julia compiles to answer about it goes into the image.

"A documented type."
struct Sample
    weight::Real
end

scale = 2.0
const BITS = (1.0f0, 0x01, 0x0001, 0x00000001, Int32(1), UInt(1), Int128(1), Val(:≤), DataType)

function total(samples::Vector{Sample}; start = 0)
    sum = start
    for sample in samples
        sum += scale * sample.weight  # per sample, in µg
    end
    try
        @inbounds println("sum: $sum", :g, 'x', map(x -> x + sum, (1, 0x02)))
    catch
        ccall(:getpid, Cint, ())
    end
    return sum
end

# Julia 1.12 takes over a second to compile its parser for the first of these signatures.
function (sample::Sample)(x)
    return -(x) * sample.weight
end

@generated size_of(x) = sizeof(x)
