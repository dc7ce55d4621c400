# What the generated programs call. They are interpreted, which is quicker than compiling each, and
# keeps Julia's own optimizer out of the comparison.
Base.Experimental.@compiler_options optimize = 0 compile = min infer = false

using LinearAlgebra, Statistics

mutable struct Cell
    n::Int
    m::Int
end
mutable struct Holder
    cell::Cell
end
struct Wrapper
    cell::Cell
end
mutable struct Gauge
    @atomic level::Int
end

const SHARED = Cell(1, 2)
const TABLE = [3, 1, 4]
const COUNTS = Dict(1 => 4, 2 => 6)
const NAMES = Dict("1" => 3, "2" => 9)
const GAUGE = Gauge(0)
const CALLBACK = Ref{Any}(c -> c.m += 1)
const SHELF = Ref([4, 2])
counter::Int = 0

@noinline square(x) = x * x
@noinline minus(x, y) = x - y
@noinline positive(x) = x > 0 ? x : throw(DomainError(x))
"Never ends on a negative number."
@noinline function countdown(x)
    steps = 0
    while x != 0
        x = max(x - 1, -1)
        steps += 1
    end
    return steps
end

@noinline look(c) = c.n
@noinline look_other(c) = c.m
@noinline look_inside(h) = h.cell.n
@noinline look_shared() = SHARED.n
@noinline look_counter() = counter
@noinline look_checked(c) = iseven(c.n) ? c.n : throw(DomainError(c.n))
@noinline look_gauge() = @atomic GAUGE.level
@noinline head(xs) = xs[1]
@noinline count_of(xs) = length(xs)
peek(c) = c.n + c.m

@noinline bump!(c) = c.n += 1
@noinline bump_inside!(h) = h.cell.n += 2
@noinline bump_shared!() = SHARED.n += 3
@noinline bump_counter!() = global counter += 1
@noinline bump_gauge!() = @atomic GAUGE.level += 1
@noinline bump_and_check!(c) = iseven(c.n += 1) ? c.n : throw(DomainError(c.n))
@noinline bump_head!(xs) = xs[1] += 1
@noinline grow!(xs) = length(push!(xs, 7))
@noinline shrink!(xs) = pop!(xs)
@noinline attach!(h, c) = (h.cell = c; 0)
@noinline say(x) = (print(x & 7); x)
poke!(c, x) = c.m = x

@noinline fresh(x) = Cell(x, 0)
@noinline same(c) = c
@noinline holding(c) = Holder(c)
@noinline held(h) = h.cell

@noinline snapshot(xs) = Tuple(xs)
@noinline digest(items) = length(items) > 0 ? items[1] + 10 * items[end] + length(items) : 0
@noinline summed(xs) = +(0, xs...)
@noinline counted(items...) = length(items)
@noinline bytes_in(xs) = sizeof(xs)

address(c) = Ptr{Int}(pointer_from_objref(c))
over(T, p) = unsafe_wrap(Array, Ptr{T}(p), 2)
@noinline look_at(p) = unsafe_load(p)
@noinline bump_at!(p) = (unsafe_store!(p, unsafe_load(p) + 1); 0)
@noinline flip_head!(xs) = (xs[1] ⊻= 0x03) % Int
@noinline lost(xs) = Ptr{Int}(UInt(pointer(xs)) ⊻ 0)
@noinline bump_lost!(xs) = isempty(xs) ? 0 : GC.@preserve xs bump_at!(lost(xs))
@noinline same_bytes(p, q) = ccall(:memcmp, Cint, (Ptr{Int}, Ptr{Int}, Csize_t), p, q, 8) == 0
@noinline set_byte!(p, x) = (ccall(:memset, Ptr{Cvoid}, (Ptr{Int}, Cint, Csize_t), p, x & 7, 1); 0)

bytes_of(text) = unsafe_wrap(Vector{UInt8}, text)
@noinline initial(text) = Int(codeunit(text, 1))
@noinline hashed(text) = hash(text) % Int
@noinline flip_at!(p) = (unsafe_store!(p, unsafe_load(p) ⊻ 0x03); 0)
@noinline parsed(text) = parse(Int, text; base = 36)
@noinline blank() = Base._string_n(1)
@noinline spelled!(text, x) = (GC.@preserve text unsafe_store!(pointer(text), x % UInt8); text)

whole(x) = reinterpret(Int, x)

@noinline copied(xs) = copy(xs)
@noinline pair(x) = [x, x]
@noinline wrapped(xs) = Ref(xs)
@noinline alike(x, y) = x === y

"Showing it changes the cell."
struct Loud
    cell::Cell
end
Base.show(io::IO, loud::Loud) = print(io, bump!(loud.cell))
@noinline worded(c) = c.n % 4 != 3 ? c.n : throw(DomainError(c.n, "$(c.n) and $(c.m)"))
@noinline worded_all(xs) = length(xs) > 1 ? xs[2] : throw(DomainError(0, "$(length(xs)) is few"))
@noinline loudly(c, x) = x > 0 ? x : throw(DomainError(x, "$(Loud(c)) is loud"))
@noinline noisily(x) = x > 0 ? x : (say(x); throw(DomainError(x, "$x")))
@noinline bump_in_message!(c, x) = x > 0 ? x : throw(DomainError(x, "$(bump!(c))"))

@noinline find(table, key) = get(table, key, -1)
@noinline enter!(table, key) = table[key] = get(table, key, 0) + 1
@noinline double_all!(table) = (map!(x -> 2x, values(table)); 0)

"Arguments that alias each other and the constants, as the bits of `sharing` say."
function objects(sharing)
    a = sharing & 1 == 0 ? Cell(2, 5) : SHARED
    b = sharing & 2 == 0 ? Cell(3, 7) : a
    h = Holder(sharing & 4 == 0 ? Cell(4, 9) : b)
    xs = sharing & 8 == 0 ? [5, 6] : TABLE
    ys = sharing & 16 == 0 ? (sharing & 32 == 0 ? Int[] : [8]) : xs
    zs = [2, 9]
    ws = over(Int, sharing & 64 == 0 ? address(a) : sharing & 128 == 0 ? address(b) : pointer(zs))
    window = view(sharing & 256 == 0 ? xs : zs, 1:2)
    buffer = VERSION < v"1.11" ? xs : xs.ref.mem
    text = String(UInt8['a', 'b', 'c'])
    bytes = sharing & 512 == 0 ? bytes_of(text) : UInt8['a']
    table = sharing & 1024 == 0 ? Dict(0 => 1, 2 => 3) : COUNTS
    other = sharing & 2048 == 0 ? Dict(1 => 7) : table
    mat = [4.0 1.0; 2.0 3.0]
    fs = sharing & 4096 == 0 ? [3.0, 1.0, 2.0, 5.0] : vec(mat)
    reals = fs, sharing & 8192 == 0 ? [1.0, 7.0, 2.0, 2.0] : fs, mat
    return a, b, h, xs, ys, zs, ws, window, buffer, [b], text, bytes, table, other, reals
end
