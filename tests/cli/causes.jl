# Programs with a known root cause, for the tests of `check` and of the explorer's `y`.
# After a change, run `samples/regenerate`.

# capture: price(2.0)
tax = 0.2
rate() = tax
surcharge(net) = net * rate()
gross(net) = net + surcharge(net)
price(net) = gross(net) / 2
function raise_tax()
    global tax = 0.3
end

# capture: momentum(::Cart)
struct Cart
    speed::Float64
    "In kilograms."
    load::Real
end
load_of(cart) = cart.load
weight(cart) = load_of(cart) + 40
push(cart) = weight(cart) * cart.speed
momentum(cart) = push(cart) / 2

# capture: score(3)
function hits(shots)
    total = 0
    record = shot -> total += shot
    record(shots)
    return total
end
round_score(shots) = hits(shots) * 2
match_score(shots) = round_score(shots) + 1
score(shots) = match_score(shots) - 1

# capture: deadline(::Job)
struct Job
    limit::Union{Nothing,Float64}
end
deadline(job) = job.limit === nothing ? 0.0 : job.limit + 1.0

# capture: corners(::Tile)
abstract type Tile end
struct Triangle <: Tile end
struct Square <: Tile end
struct Pentagon <: Tile end
struct Hexagon <: Tile end
sides(::Triangle) = 3
sides(::Square) = 4
sides(::Pentagon) = 5
sides(::Hexagon) = 6
corners(tile) = sides(tile) + 0

# capture: unwrap(::Base.RefValue{Any})
unwrap(cell) = cell[] + 1

# capture: misspelt(1)
twice(x::String) = 2
misspelt(n) = n > 0 ? lenght(n) : twice(n)

# capture: stable_outside(1.0)
is_dear(x) = (x * tax)::Float64
stable_outside(x) = is_dear(x) + 1.0

# capture: both(::Bag)
struct Bag
    item::Any
end
same(x) = x
both(bag) = (same(tax), same(bag.item))

# capture: halved(3)
halved(n) = (n > 0 ? n : 0.5) + 1

# capture: guarded(1.0)
guarded(x) = x < 0 ? throw(x * tax) : x

# capture: drifting(3)
function drifting(n)
    level = 1.0
    while n > 0
        level = level + level
        level = level * tax
        n -= 1
    end
    return level
end
