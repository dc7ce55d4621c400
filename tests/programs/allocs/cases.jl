# Calls whose allocations are held against Julia's profiler. `allocates: nothing` marks those that
# must be proved to allocate nothing, and `sites` gives the type and `when` of the first site.
using LinearAlgebra, Printf, Statistics, Random

struct Vec2
    x::Float64
    y::Float64
end
Base.:+(a::Vec2, b::Vec2) = Vec2(a.x + b.x, a.y + b.y)

mutable struct Particle
    position::Vec2
    mass::Float64
end

mutable struct Holder
    item::Any
end

struct Named
    name::String
    weight::Float64
end

struct Chain
    value::Int
    rest::Union{Nothing, Chain}
end

mutable struct Tree
    value::Int
    left::Union{Nothing, Tree}
end

struct Grid
    cells::Vector{Float64}
    function Grid(n)
        cells = zeros(n)
        return new(cells)
    end
end

abstract type Shape end
struct Disc <: Shape
    r::Float64
end
struct Box2 <: Shape
    w::Float64
end
struct Ring <: Shape
    r::Float64
end
struct Line <: Shape
    length::Float64
end
area(s::Disc) = 3.0 * s.r^2
area(s::Box2) = s.w^2
area(s::Ring) = sum(fill(s.r, 70))
area(s::Line) = 0.0

level = 1.5
typed_level::Float64 = 1.5
const TABLE = [1.0, 2.0, 3.0]

# Arrays

zeroed(n) = zeros(n)
# call: zeroed(5) ;; site: Vector{Float64} always 0
copied(v) = copy(v)
# call: copied(ones(5))
alike(v) = similar(v)
# call: alike(ones(5))
head_of(v) = v[1:3]
# call: head_of(ones(5))
head_viewed(v) = sum(view(v, 1:3))
# call: head_viewed(ones(5)) ;; allocates: nothing
returned_view(v) = view(v, 1:3)
# call: returned_view(ones(5)) ;; allocates: nothing
masked(v) = v[v .> 0]
# call: masked(ones(5))
reversed(v) = reverse(v)
# call: reversed(ones(5))
reversed!(v) = reverse!(v)
# call: reversed!(ones(5)) ;; allocates: nothing
mapped(v) = map(sqrt, v)
# call: mapped(ones(5))
mapped!(out, v) = map!(sqrt, out, v)
# call: mapped!(ones(5), ones(5)) ;; allocates: nothing
filtered(v) = filter(>(0), v)
# call: filtered(ones(5))
accumulated(v) = cumsum(v)
# call: accumulated(ones(5))
transposed(m) = m'
# call: transposed(ones(3, 3)) ;; allocates: nothing
permuted(m) = permutedims(m)
# call: permuted(ones(3, 3))
reshaped(v) = reshape(v, 2, 2)
# call: reshaped(ones(4))
stacked(a, b) = [a; b]
# call: stacked(ones(4), ones(4))
side_by_side(a, b) = [a b]
# call: side_by_side(ones(4), ones(4))
matrix_literal(x) = [x 0.0; 0.0 x]
# call: matrix_literal(1.0)
pair_literal(x) = [x, 2x]
# call: pair_literal(1.0)
collected(n) = collect(1:n)
# call: collected(5)
ranged(n) = sum(range(0, 1; length = n))
# call: ranged(5) ;; allocates: nothing
filled!(v) = fill!(v, 2.0)
# call: filled!(ones(5)) ;; allocates: nothing
swapped!(v) = ((v[1], v[2]) = (v[2], v[1]); nothing)
# call: swapped!(ones(5)) ;; allocates: nothing
largest(v) = maximum(abs, v)
# call: largest(ones(5)) ;; allocates: nothing
where_largest(v) = argmax(v)
# call: where_largest(ones(5)) ;; allocates: nothing
positives(v) = findall(>(0), v)
# call: positives(ones(5))
first_positive(v) = findfirst(>(0), v)
# call: first_positive(ones(5)) ;; allocates: nothing
searched(v, x) = searchsortedfirst(v, x)
# call: searched(ones(5), 1.0) ;; allocates: nothing
distinct(v) = unique(v)
# call: distinct([1, 2, 1])
column_sums(m) = sum(m; dims = 1)
# call: column_sums(ones(3, 3))
zipped(a, b) = sum(x * y for (x, y) in zip(a, b))
# call: zipped(ones(5), ones(5)) ;; allocates: nothing
by_columns(m) = sum(sum, eachcol(m))
# call: by_columns(ones(3, 3)) ;; allocates: nothing
from_table(i) = TABLE[i]
# call: from_table(2) ;; allocates: nothing
resized!(v) = resize!(v, 100)
# call: resized!(ones(2))
popped!(v) = pop!(v)
# call: popped!(ones(2)) ;; allocates: nothing
appended!(v, w) = append!(v, w)
# call: appended!(ones(2), ones(50))

function enumerated(v)
    total = 0.0
    for (i, x) in enumerate(v)
        total += i * x
    end
    return total
end
# call: enumerated(ones(5)) ;; allocates: nothing

function stencil!(out, m)
    for j in 2:(size(m, 2) - 1), i in 2:(size(m, 1) - 1)
        @inbounds out[i, j] = m[i - 1, j] + m[i + 1, j] - 2m[i, j]
    end
    return out
end
# call: stencil!(ones(5, 5), ones(5, 5)) ;; allocates: nothing

function windows(m)
    total = 0.0
    for j in 1:3, i in 1:3
        total += sum(m[i:(i + 1), j])
    end
    return total
end
# call: windows(ones(5, 5)) ;; site: Vector{Float64} always 2

function cartesian(m)
    total = 0.0
    for index in CartesianIndices(m)
        total += m[index]
    end
    return total
end
# call: cartesian(ones(3, 3)) ;; allocates: nothing

function maybe_copied(v, wanted)
    wanted && return copy(v)
    return v
end
# call: maybe_copied(ones(3), true) ;; site: Vector{Float64} sometimes 0

# Linear algebra and statistics

product(a, b) = a * b
# call: product(ones(5, 5), ones(5))
# call: product(ones(5, 5), ones(5, 5))
dotted(a, b) = dot(a, b)
# call: dotted(ones(50), ones(50)) ;; allocates: nothing
length_of(v) = norm(v)
# call: length_of(ones(50)) ;; allocates: nothing
solved(a, b) = a \ b
# call: solved([2.0 1.0; 1.0 3.0], ones(2))
inverted(a) = inv(a)
# call: inverted([2.0 1.0; 1.0 3.0])
traced(a) = tr(a)
# call: traced(ones(3, 3)) ;; allocates: nothing
crossed(a, b) = cross(a, b)
# call: crossed(ones(3), ones(3))
averaged(v) = mean(v)
# call: averaged(ones(5)) ;; allocates: nothing
middle_of(v) = median(v)
# call: middle_of(ones(5))
noise(n) = randn(n)
# call: noise(5)
one_normal() = randn()
# call: one_normal() ;; allocates: nothing
shuffled!(v) = shuffle!(v)
# call: shuffled!(ones(5)) ;; allocates: nothing

# Structs

moved(a, b) = a + b + a
# call: moved(Vec2(1, 2), Vec2(3, 4)) ;; allocates: nothing
made(x) = Particle(Vec2(x, x), 1.0)
# call: made(1.0) ;; site: Particle always 0
weighed(x) = made(x).mass
# call: weighed(1.0) ;; allocates: nothing
pushed!(p, d) = (p.position += d; nothing)
# call: pushed!(Particle(Vec2(0, 0), 1), Vec2(1, 1)) ;; allocates: nothing
renamed(n) = Named(n.name, 2n.weight)
# call: renamed(Named("a", 1.0)) ;; allocates: nothing
linked(n) = Chain(n, Chain(n + 1, nothing))
# call: linked(1)
grown(n) = n == 0 ? nothing : Tree(n, grown(n - 1))
# call: grown(3)
gridded(n) = Grid(n)
# call: gridded(5)
in_a_tuple(x) = (made(x), x)
# call: in_a_tuple(1.0)
referenced(x) = Ref(x)
# call: referenced(1.0)
dereferenced(x) = (r = Ref(x); r[] += 1; r[])
# call: dereferenced(1.0) ;; allocates: nothing
many(n) = [made(1.0i) for i in 1:n]
# call: many(3)

function either_particle(x)
    p = x > 0 ? made(x) : made(-x)
    return p
end
# call: either_particle(1.0)

function replaced_each_turn(n)
    p = made(0.0)
    for i in 1:n
        p = Particle(p.position, p.mass + i)
    end
    return p
end
# call: replaced_each_turn(3)

# Boxes

held!(h, x) = (h.item = x; nothing)
# call: held!(Holder(1), 2.5)
# call: held!(Holder(1), Vec2(1, 2))
# call: held!(Holder(1), 100_000)
# call: held!(Holder(1), "text") ;; allocates: nothing
# call: held!(Holder(1), 0x01) ;; allocates: nothing
# call: held!(Holder(1), nothing) ;; allocates: nothing
passed_on!(a, b) = (a.item = b.item::Float64; nothing)
# call: passed_on!(Holder(1), Holder(2.5))
wrapped(x) = Holder(2x)
# call: wrapped(2.5)
any_list(x) = Any[x, 2x]
# call: any_list(2.5)
small_union(x) = x > 0 ? x : 0
# call: small_union(2.5) ;; allocates: nothing
@noinline maybe_named(n) = n.weight > 0 ? Named(n.name, 2n.weight) : nothing
# call: maybe_named(Named("a", 1.0))
with_level(x) = level * x
# call: with_level(2.5)
with_typed_level(x) = typed_level * x
# call: with_typed_level(2.5) ;; allocates: nothing
set_level(x) = (global typed_level = 2x; nothing)
# call: set_level(2.5)
picked(t, i) = t[i]
# call: picked((1.5, 2.5, 3.5), 2) ;; allocates: nothing
# call: picked((1.5, "a", 2), 1)
by_name(p, name) = getfield(p, name)
# call: by_name(Named("a", 1.5), :weight)
as_tuple(v) = Tuple(v)
# call: as_tuple(ones(3))
sized(n) = ntuple(identity, n)
# call: sized(3)
fixed_size(x) = ntuple(i -> i * x, Val(3))
# call: fixed_size(1.5) ;; allocates: nothing

function total_area(shapes)
    total = 0.0
    for shape in shapes
        total += area(shape)
    end
    return total
end
# call: total_area(Shape[Disc(1), Box2(2), Ring(3), Line(4)])

function captured(v)
    total = 0.0
    foreach(v) do x
        total += x
    end
    return total
end
# call: captured(ones(5))

function closed_over(v, k)
    return sum(x -> k * x, v)
end
# call: closed_over(ones(5), 2.0) ;; allocates: nothing

@noinline function only_passed(f, v)
    w = map(f, v)
    return w[1]
end
# call: only_passed(sqrt, ones(5))

@noinline spread(parts...) = hypot(parts...)
spreads(x) = spread(x, 2x, 3x, 4x)
# call: spreads(1.5)

@noinline unspecialized(@nospecialize(x)) = x isa Float64
lends(x) = unspecialized(2x)
# call: lends(1.5)

with_keywords(x; scale = 2.0, shift = 0.0) = scale * x + shift
keywords(x) = with_keywords(x; shift = 1.0)
# call: keywords(1.5) ;; allocates: nothing

# Strings, dictionaries and sets

joined(a, b) = a * b
# call: joined("a", "b")
repeated(a) = a^3
# call: repeated("ab")
upper(a) = uppercase(a)
# call: upper("ab")
words(a) = split(a)
# call: words("a b c")
stripped(a) = strip(a)
# call: stripped(" a ") ;; allocates: nothing
begins(a) = startswith(a, "ab")
# call: begins("abc") ;; allocates: nothing
same_text(a, b) = a == b
# call: same_text("a", "b") ;; allocates: nothing
parsed(a) = parse(Float64, a)
# call: parsed("1.5")
formatted(x) = @sprintf("%.2f", x)
# call: formatted(1.5)
shown(x) = string(x)
# call: shown(1.5)
printed(x) = println(x)
# call: printed(1.5)
symbolic(a) = Symbol(a, 1)
# call: symbolic("a")
has_key(d, k) = haskey(d, k)
# call: has_key(Dict("a" => 1), "a") ;; allocates: nothing
looked_up(d, k) = d[k]
# call: looked_up(Dict(1 => 2.0), 1) ;; allocates: nothing
summed_values(d) = sum(values(d))
# call: summed_values(Dict(1 => 2.0)) ;; allocates: nothing
new_dict(k) = Dict(k => 1.0)
# call: new_dict(1)
as_set(v) = Set(v)
# call: as_set([1, 2])
member(s, x) = x in s
# call: member(Set([1, 2]), 1) ;; allocates: nothing

function pairs_total(d)
    total = 0.0
    for (key, value) in d
        total += length(key) * value
    end
    return total
end
# call: pairs_total(Dict("a" => 1.0, "b" => 2.0))

# Numbers, errors and tasks

rational(n) = 1 // n + 1 // 3
# call: rational(5) ;; allocates: nothing
complex_root(x) = sqrt(complex(x))
# call: complex_root(-1.0) ;; allocates: nothing
rounded(x) = round(x; digits = 2)
# call: rounded(1.234) ;; allocates: nothing
big_power(n) = big(2)^n
# call: big_power(100)
big_float(x) = BigFloat(x) / 3
# call: big_float(1.0)
digits_of(n) = digits(n)
# call: digits_of(123)
asserted(x) = (@assert x > 0 "got $x"; x)
# call: asserted(1.0) ;; allocates: nothing
process() = ccall(:getpid, Cint, ())
# call: process() ;; site: Int32 unknown 0

function finally_counted(v)
    try
        return sum(v)
    finally
        v[1] = 0.0
    end
end
# call: finally_counted(ones(3))

function spawned(n)
    task = Threads.@spawn begin
        zeros(n)
    end
    return wait(task)
end
# call: spawned(70)

function threaded!(out)
    Threads.@threads for i in eachindex(out)
        out[i] = sum(ones(70))
    end
    return out
end
# call: threaded!(zeros(4))

# Where the usual advice would change the meaning, none is given.

function slice_written(m)
    column = m[:, 1]
    column[1] = 0.0
    return sum(column)
end
# call: slice_written(ones(2, 2)) ;; advice: none

function parent_written!(m)
    column = m[:, 1]
    total = 0.0
    for i in 1:2
        total += sum(column)
        m[i, 1] = 0.0
    end
    return total
end
# call: parent_written!(ones(2, 2)) ;; advice: none

function history!(kept, step)
    position = zeros(2)
    for i in eachindex(kept)
        position += step
        kept[i] = position
    end
    return kept
end
# call: history!([ones(2), ones(2)], ones(2)) ;; advice: none

function with_previous(step)
    position = zeros(2)
    total = 0.0
    for _ in 1:3
        previous = position
        position += step
        total += sum(previous)
    end
    return total
end
# call: with_previous(ones(2)) ;; advice: none

function powered(a, x)
    for _ in 1:3
        x = a * x
    end
    return x
end
# call: powered(ones(2, 2), ones(2)) ;; advice: none

literal_scaled(x) = sum(2 * [x, x])
# call: literal_scaled(1.0) ;; advice: none

function escapes_in_a_holder(x)
    particle = made(x)
    holder = Holder(particle)
    return holder
end
# call: escapes_in_a_holder(1.0) ;; escape: stored, returned from escapes_in_a_holder

# What LLVM may or may not take off the heap

function iterated_literal(i)
    total = 0
    for j in [i - 1, i + 1]
        total += j * j
    end
    return total
end
# call: iterated_literal(3) ;; allocates: nothing
summed_literal(x) = sum([x, 2x, 3x])
# call: summed_literal(1.5)
indexed_literal(x) = (v = [x, 2x, 3x]; v[1] + v[3])
# call: indexed_literal(1.5)
inbounds_literal(x, i) = (v = [x, 2x, 3x]; @inbounds v[i])
# call: inbounds_literal(1.5, 2)
literal_of_strings(a, i) = (v = [a, a]; @inbounds length(v[i]))
# call: literal_of_strings("a", 2)
in_literal(x) = x in [1, 2, 3]
# call: in_literal(2)
short_zeros(x) = (v = zeros(3); @inbounds v[1] = x; @inbounds v[1] + v[2])
# call: short_zeros(1.5)
only_length(n) = length(Vector{Int}(undef, n))
# call: only_length(500)
wide_items(x, i) = (v = Vector{NTuple{64, Float64}}(undef, 30); @inbounds v[i] = ntuple(_ -> x, Val(64)); @inbounds v[1][1])
# call: wide_items(1.5, 1)
union_items(x, i) = (v = Vector{Union{Int, Nothing}}(undef, 3); @inbounds v[i] = x; @inbounds v[1] === nothing)
# call: union_items(1, 1)
same_object(p) = made(1.0) === p
# call: same_object(made(1.0))
identity_of(x) = objectid(made(x))
# call: identity_of(1.0)
nested_refs(x) = (r = Ref(Ref(x)); r[][] += 1; r[][])
# call: nested_refs(1.5) ;; allocates: nothing
ref_as_scalar(v, p) = sum(Base.broadcasted((x, q) -> x * q.x, v, Ref(p))[i] for i in eachindex(v))
# call: ref_as_scalar(ones(3), Vec2(1, 2))

function ref_in_a_loop(v)
    total = Ref(0.0)
    foreach(x -> total[] += x, v)
    return total[]
end
# call: ref_in_a_loop(ones(3)) ;; allocates: nothing

function holder_kept_local(x)
    holder = Holder(0)
    for i in 1:3
        holder.item = x * i
    end
    return holder.item::Float64
end
# call: holder_kept_local(1.5)

function across_a_try(x)
    counter = Ref(0)
    try
        counter[] = floor(Int, x)
    catch
        counter[] = -1
    end
    return counter[]
end
# call: across_a_try(1.5)

function swapped_buffers(n)
    a, b = made(1.0), made(2.0)
    for _ in 1:n
        a, b = b, a
    end
    return a.position.x
end
# call: swapped_buffers(3)

mutable struct Buffer
    data::NTuple{4, Float64}
end
function by_pointer(x, i)
    buffer = Buffer((x, x, x, x))
    GC.@preserve buffer unsafe_store!(Ptr{Float64}(pointer_from_objref(buffer)), 0.0, i)
    return sum(buffer.data)
end
# call: by_pointer(1.5, 2)

function widened(n)
    x = 0
    for i in 1:n
        x = i % 4 == 0 ? 0.5i : i % 4 == 1 ? 1.0f0 * i : i % 4 == 2 ? Vec2(i, i) : i % 8 == 3 ? 1 // i : 2im * i
    end
    return x === nothing
end
# call: widened(20)

@noinline mixed_result(x) = x > 0 ? Named("a", x) : x
uses_mixed(x) = mixed_result(x) isa Float64
# call: uses_mixed(1.5)
@noinline takes_either(x) = x === nothing ? 0.0 : x
passes_either(v) = takes_either(isempty(v) ? nothing : v[1])
# call: passes_either([1.5])
abstract_result(h, x) = x > 0 ? 2x : h.item
# call: abstract_result(Holder(1), 1.5)
with_closure(x) = Holder(() -> x)
# call: with_closure(1.5)
in_a_dict!(d, x) = (d[:a] = x; nothing)
# call: in_a_dict!(Dict{Symbol, Any}(:a => 1), 1.5)
mixed_tuple(t) = (total = 0.0; for x in t; total += x; end; total)
# call: mixed_tuple((1, 2.5, 3.0f0))
each_field(p) = sum(getfield(p, name) for name in fieldnames(Vec2))
# call: each_field(Vec2(1, 2))
latest(x) = invokelatest(sqrt, x)
# call: latest(2.5)
sorted!(v) = sort!(v)
# call: sorted!(rand(1000))
multiplied!(c, a, b) = mul!(c, a, b)
# call: multiplied!(ones(9, 9), ones(9, 9), ones(9, 9))
fused!(out, a) = (out .= 2 .* a .+ 1; nothing)
# call: fused!(ones(5), ones(5))
copied!(out, a) = copyto!(out, a)
# call: copied!(ones(5), ones(5))
row_set!(m, v) = (m[1, :] = v; nothing)
# call: row_set!(ones(3, 3), ones(3))
flat(m) = sum(vec(m))
# call: flat(ones(3, 3))
timed(x) = @elapsed sqrt(x)
# call: timed(2.0)
matched(s) = occursin(r"a+", s)
# call: matched("baa")
locked(l, x) = lock(() -> 2x, l)
# call: locked(ReentrantLock(), 1.5)
atomic!(a) = Threads.atomic_add!(a, 1)
# call: atomic!(Threads.Atomic{Int}(0))
hashed(p) = hash(p)
# call: hashed(Named("a", 1.5))
by_identity(d, p) = get(d, p, 0)
# call: by_identity(IdDict{Vec2, Int}(), Vec2(1, 2))
parsed_integer(s) = parse(Int, s)
# call: parsed_integer("12")
reinterpreted(v) = sum(reinterpret(UInt64, v))
# call: reinterpreted(ones(3))
deviation(v) = std(v)
# call: deviation(ones(5))
