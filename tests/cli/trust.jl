# The tests edit these constants in the capture, so that its facts belie Julia's own inference.
const WIDTH = 8
const TAG = :plain
const LABEL = "label"

width(n) = n === 0 ? WIDTH : n
tagged(n) = TAG === :plain ? n : -n
label(n) = (LABEL, n)
pick(n, is_wide) = is_wide ? width(n) : n
clean(n) = n

# capture: outer(::Int)
function outer(n)
    clean(n)
    label(n)
    return pick(tagged(n), true)
end

counter = 0

# capture: loose(::Int)
loose(n) = counter(n)
