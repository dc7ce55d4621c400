# Times each kind of advice of `check --loops`, before and after: `julia benches/loops.jl`.
# Each pair must give the same result, up to rounding for `@simd`.

"The least of several timings, in nanoseconds for one call."
function least(f::F, arguments::Tuple, repeats::Int)::Float64 where {F}
    once() = @elapsed for _ in 1:repeats
        Base.donotdelete(@noinline f(arguments...))
    end
    return minimum(once() for _ in 1:15) * 1e9 / repeats
end

"`code` makes the body of the function, given whether the advice is followed."
function compare(code::Function, title::String, names::Expr, arguments::Tuple, repeats::Int;
                 same::Function = isequal)::Nothing
    before, after = (eval(:($names -> $(code(is_followed)))) for is_followed in (false, true))
    same((invokelatest(f, deepcopy(arguments)...) for f in (before, after))...) ||
        error("$title changes the result")
    old, new = (invokelatest(least, f, arguments, repeats) for f in (before, after))
    return println(rpad(title, 44), round(old; sigdigits = 3), " ns, then ", round(new; sigdigits = 3),
                   " ns: ", round(old / new; digits = 2), " times as fast")
end

compare("@simd, 4096 Float32", :((a, b)), (rand(Float32, 4096), rand(Float32, 4096)), 500; same = isapprox) do followed
    loop = :(for i in eachindex(a, b); s += a[i] * b[i]; end)
    :(s = 0.0f0; $(followed ? :(@simd $loop) : loop); s)
end

compare("swap, 2000 by 2000 Float64", :((m,)), (rand(2000, 2000),), 1) do followed
    followed ? :(for j in axes(m, 2), i in axes(m, 1); m[i, j] += 1; end; m) :
               :(for i in axes(m, 1), j in axes(m, 2); m[i, j] += 1; end; m)
end

for count in (32, 4096)
    compare("eachindex, $count Float64", :((c, a, b)), (zeros(count), rand(count), rand(count)), 400_000 ÷ count) do followed
        :(for i in $(followed ? :(eachindex(a, b, c)) : :(1:length(a))); c[i] = a[i] + b[i]; end; c)
    end
end

@noinline bucket(x::Int)::Int = (x & 3) + 1
compare("@inbounds, a call before the loop", :((t, a)), (Tuple(1:11), rand(Int, 4096)), 200) do followed
    read = followed ? :(@inbounds(t[k])) : :(t[k])
    :(s = 0; offset = bucket(length(a)); for x in a; k = (x & 7) + offset; s += $read; end; s)
end

compare("@inbounds, a call on each turn", :((t, a)), ((1, 2, 3, 4), rand(Int, 4096)), 200) do followed
    :(s = 0; for x in a; k = bucket(x); s += $(followed ? :(@inbounds(t[k])) : :(t[k])); end; s)
end
