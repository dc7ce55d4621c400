# `nested` of cases.jl after an edit, in which its statements and methods get other numbers.

area(side::Float64) = side * side
area(side::Int) = side * side + 1

# call: nested(1)
function nested(n::Int)
    first = middle(n + 1) + area(0.5)
    return middle(n) + middle(2) + first
end
middle(n::Int) = abs(n)
