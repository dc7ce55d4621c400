# capture: price(2.0)
# capture: taxed(2.0)
# capture: counter(3)
# capture: plain(2.0)

rate = 1.2
tax = 0.1

price(x) = x * rate

function taxed(x)
    y = x * tax  # rlyeh: ignore dynamic-call: it is read once
    return x * rate, "# rlyeh: ignore untyped-global"
end

# rlyeh: ignore captured-variable
"Counts up to `n`."
function counter(n)
    total = 0
    foreach(i -> total += i, (n, n))
    return total
end

plain(x) = 2x  # rlyeh: ignore dynamic-call, allocation, boxx
