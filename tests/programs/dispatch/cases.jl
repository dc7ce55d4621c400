abstract type Animal end
struct Cat <: Animal end
struct Dog <: Animal end
struct Crate{T<:Animal}
    content::T
end

meet(::Cat, ::Animal) = 1
meet(::Animal, ::Dog) = 2
meet(::Animal, ::Animal) = 3

greet(::Cat, ::Animal) = 1
greet(::Animal, ::Cat) = 2
greet(::Cat, ::Cat) = 3

same(::T, ::T) where {T} = 1
same(::Any, ::Any) = 2

feed(::Cat; amount = 1) = amount
pass(f, T, rest...) = 1
apply(f, ::Type{T}) where {T} = f(T)
keep(@nospecialize(x::Animal)) = x

# A match is the line of its method, `?` if it accepts only part of the call, and its static parameters.
# call: meet(::Cat, ::Cat) ;; matches: 8
# call: meet(::Dog, ::Cat) ;; matches: 10
# call: meet(::Cat, ::Dog) ;; matches: ambiguous
# call: meet(::Cat, ::Animal) ;; matches: 8 ambiguous
# call: meet(::Animal, ::Animal) ;; matches: too many
# call: meet(::Int, ::Cat) ;; matches: none
# call: greet(::Cat, ::Animal) ;; matches: 14? 12
# call: same(::Cat, ::Cat) ;; matches: 16{Cat}
# call: same(::Cat, ::Dog) ;; matches: 17
# call: same(::Cat, ::Animal) ;; matches: 16?{Cat} 17
# call: Crate(::Dog) ;; matches: 5{Dog}
# call: feed(::Cat; amount = 2) ;; matches: 19
# call: pass(sin, Int) ;; compiled: Tuple{typeof(pass), Function, Type}
# call: pass(1, 1, 1, 1, 1, 1, 1) ;; compiled: Tuple{typeof(pass), Int64, Int64, Int64, Vararg{Int64}}
# call: apply(sin, Int) ;; compiled: Tuple{typeof(apply), typeof(sin), Type{Int64}}
# call: keep(::Cat) ;; compiled: Tuple{typeof(keep), Animal}
# call: meet(::Animal, ::Animal) ;; covering: 10
# call: meet(::Cat, ::Dog) ;; covering: none
# call: greet(::Int, ::Dog) ;; nearest: 12
