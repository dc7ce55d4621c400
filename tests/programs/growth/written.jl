# Each slow function has a clean twin. Nothing but dispatch allocates for each element.

using LinearAlgebra, Random

# The size for which `check` builds the arguments.
const n = 4

# An integrator that keeps its right-hand side in a field.

struct Model
    rate::Function
end
struct TypedModel{F}
    rate::F
end
function euler(model, steps)
    y = 1.0
    for _ in 1:steps
        y += 0.001 * model.rate(y)
    end
    return y
end
# call: euler(Model(cos), n) ;; cause: abstract-field
# call: euler(TypedModel(cos), n) ;; cause: none

# A field whose type lacks a parameter.

struct Grid
    cells::Array{Float64}
end
struct FlatGrid
    cells::Array{Float64,1}
end
function relax!(grid)
    for i in 2:length(grid.cells)
        grid.cells[i] = (grid.cells[i] + grid.cells[i-1]) / 2
    end
end
# call: relax!(Grid(ones(n))) ;; cause: abstract-field
# call: relax!(FlatGrid(ones(n))) ;; cause: none

# Settings in a dictionary.

function damped(settings, xs)
    total = 0.0
    for x in xs
        total += settings[:damping] * x
    end
    return total
end
# call: damped(Dict(:damping => 0.5, :name => "run"), ones(n)) ;; cause: abstract-element
# call: damped((damping = 0.5, name = "run"), ones(n)) ;; cause: none

# A generator of random numbers in a global.

rng = Xoshiro(1)
const RNG = Xoshiro(1)
noise(count) = sum(_ -> randn(rng), 1:count)
steady_noise(count) = sum(_ -> randn(RNG), 1:count)
# call: noise(n) ;; cause: untyped-global
# call: steady_noise(n) ;; cause: none

# A comprehension that captures a variable which is assigned twice.

function normalized(xs)
    scale = norm(xs)
    scale == 0 && (scale = 1.0)
    return [x / scale for x in xs]
end
function normalized_once(xs)
    size = norm(xs)
    scale = size == 0 ? 1.0 : size
    return [x / scale for x in xs]
end
# call: normalized(ones(n)) ;; cause: captured-variable
# call: normalized_once(ones(n)) ;; cause: none

# A global that only a library's loop reads, through a function that it is given.

origin = 0.5
const ORIGIN = 0.5
nearest_first!(xs) = sort!(xs; by = x -> abs(x - origin), alg = InsertionSort)
steady_nearest_first!(xs) = sort!(xs; by = x -> abs(x - ORIGIN), alg = InsertionSort)
# call: nearest_first!(ones(n)) ;; cause: untyped-global
# call: steady_nearest_first!(ones(n)) ;; cause: none

recentre!(xs) = xs .= (x -> x - origin).(xs)
steady_recentre!(xs) = xs .= (x -> x - ORIGIN).(xs)
# call: recentre!(ones(n)) ;; cause: untyped-global
# call: steady_recentre!(ones(n)) ;; cause: none

# A library's loop over abstract elements.

total(xs) = sum(xs)
# call: total(Real[1.0i for i in 1:n]) ;; cause: abstract-element
# call: total(Union{Float64,Missing}[1.0i for i in 1:n]) ;; cause: none

# A library's loop over an array of the user's own.

struct Ramp{T} <: AbstractVector{Float64}
    slope::T
    length::Int
end
Base.size(ramp::Ramp) = (ramp.length,)
Base.getindex(ramp::Ramp, i::Int) = (ramp.slope * i)::Float64
# call: total(Ramp{Real}(0.5, n)) ;; cause: abstract-field
# call: total(Ramp(0.5, n)) ;; cause: none

# More shapes than Julia splits a call over.

abstract type Shape end
for (index, name) in enumerate([:Disc, :Square, :Ring, :Star, :Kite])
    @eval struct $name <: Shape
        size::Float64
    end
    @eval area(shape::$name) = $index * shape.size^2
end
function covered(shapes)
    total = 0.0
    for shape in shapes
        total += area(shape)
    end
    return total
end
# call: covered(Shape[Disc(i) for i in 1:n]) ;; cause: too-many-methods
# call: covered(Union{Disc,Square}[Disc(i) for i in 1:n]) ;; cause: none

# A recursion in place of a loop.

struct Link
    value
    next::Union{Link,Nothing}
end
struct TypedLink
    value::Float64
    next::Union{TypedLink,Nothing}
end
chain(kind, count) = foldl((next, i) -> kind(1.0i, next), 1:count; init = nothing)
chained(link) = link === nothing ? 0.0 : link.value + chained(link.next)
# call: chained(chain(Link, n)) ;; cause: abstract-field
# call: chained(chain(TypedLink, n)) ;; cause: none

# A field that is chosen at run time.

struct Sample
    id::Int
    mass::Float64
    name::String
    tag::Symbol
    unit::Char
end
function column_total(samples, column)
    total = 0.0
    for sample in samples
        total += getfield(sample, column)
    end
    return total
end
mass_total(samples) = sum(sample -> sample.mass, samples)
samples(count) = [Sample(i, i, "", :a, 'g') for i in 1:count]
# call: column_total(samples(n), :mass) ;; cause: any
# call: mass_total(samples(n)) ;; cause: none

# A fold inside a sum, which inference takes for a recursion.

folded(model, count) = foldl((y, _) -> y + model.rate(y), 1:count; init = 0.0)
ensemble(model, count) = sum(size -> folded(model, size), (count,))
# call: ensemble(Model(cos), n) ;; cause: abstract-field

# A call in the latest world.

latest_noise(count) = invokelatest(noise, count)::Float64
# call: latest_noise(n) ;; cause: untyped-global

# The user's method of a library's function, called on a value of unknown type.

struct Trail
    steps::Int
end
Base.sum(trail::Trail) = noise(trail.steps)
summed(items) = foreach(item -> sum(item), items)
# call: summed(Any[Trail(n)]) ;; cause: untyped-global
