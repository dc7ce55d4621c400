# Generates integer functions from a seed, and records the extreme results of each on edge values.
using Random: Xoshiro

const RNG = Xoshiro(2718)
const TYPES = (Int8, UInt8, Int16, UInt32, Int64, UInt64)

edges(T) = T[typemin(T), typemin(T) + 1, typemax(T), typemax(T) - 1, typemax(T) ÷ 2, typemax(T) ÷ 2 + 1,
             0, 1, 2, 7, 63, 64, 100, -1 % T, -2 % T, -100 % T]
pick(options) = rand(RNG, options)

maybe(is_there, x, y) = is_there ? (x, y) : nothing

test(T, depth) = :($(pick((:<, :<=, :>, :>=, :(==), :!=)))($(term(T, depth)), $(term(T, depth))))

function term(T, depth)
    depth == 0 && return pick((:a, :b, :a, pick(edges(T)), T(pick(0:20))))
    x, y = term(T, depth - 1), term(T, pick(0:depth-1))
    return pick((
        :($(pick((:+, :-, :*, :&, :|, :xor, :min, :max)))($x, $y)),
        :($(pick((:+, :-, :*, :&)))($x, $y)),
        :($x & $(T(pick((1, 7, 15, 127))))),
        :($(pick((:div, :rem, :mod)))($x, $(pick(filter(n -> n != 0 && n != -1, edges(T)))))),
        :($(pick((:<<, :>>, :>>>)))($x, $(pick((pick(-3:9), 64, y))))),
        :($(pick((:-, :~, :abs, :sign)))($x)),
        :($(pick((:count_ones, :leading_zeros, :trailing_zeros)))($x) % $T),
        :($x % $(pick(TYPES)) % $T),
        :(flipsign($x % Int8, $y % Int8) % $T),
        :($(test(T, 0)) ? $x : $y),
        :(($(test(T, depth - 1))) % $T),
        :(let a = $x; $(test(T, 0)) ? a : $y end),
        :(let a = $x, i = 0; while i < 5 && $(test(T, 0)); a = $(pick((:+, :-, :*, :xor)))(a, $y); i += 1; end; a end),
        :((($(test(T, 0))) ? ($x, $y) : ($y, $(pick(edges(T)))))[$(pick(1:2))]),
        :(let p = maybe($(test(T, 0)), $x, $y); p === nothing ? $(T(3)) : p[$(pick(1:2))] end),
        :(let last = $(T(0)); for i in Int($x % Int8):Int($y % Int8); last = i % $T; end; last end),
        :(let last = $(T(0)); for i in Base.OneTo(Int($x & $(T(15)))); last = i % $T; end; last end),
    ))
end

function case(index)
    T = pick(TYPES)
    body = term(T, pick(1:3))
    f = @eval $(Symbol(:generated, index))(a::$T, b::$T) = $body
    results = [invokelatest(f, a, b) for a in edges(T), b in edges(T)]
    return Core.svec(Tuple{typeof(f),T,T}, Symbol(Base.remove_linenums!(body)), extrema(results)...)
end

const CASES = Core.svec(map(case, 1:300)...)
