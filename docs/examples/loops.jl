using Statistics

function spread(v)
    total = 0.0
    for x in v
        total += abs(x - mean(v))
    end
    return total
end

function overlap(a, b)
    s = 0.0
    for i in 1:length(a)
        s += a[i] * b[i]
    end
    return s
end
