# call: run(2000)
scale = 2
offset = 1

mutable struct Cell
    value::Int
end

@noinline function slow(n)
    x = 0x1234
    for i in 1:n
        x = (x * x + 0x0001) ⊻ (x >> 3)
    end
    return x
end

@noinline cold(n) = n < 0 ? n + offset : n

function cells(n)
    kept = Ref(Cell(0))
    for i in 1:n
        kept[] = keep(Cell(i))
    end
    return scale * 3
end

@noinline keep(cell) = (Base.donotdelete(cell); cell)

function run(n)
    cold(n)
    cells(n)
    return slow(1000n)
end

drain!(xs; count) = (for _ in 1:count; pop!(xs); end; xs)
spawned(n) = fetch(Threads.@spawn slow(n))
same(::Type{T}, x) where {T} = T(x)
fails(x) = error("no ", x)
leaves() = exit(3)
forever() = while true; sleep(1); end
