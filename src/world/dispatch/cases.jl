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
