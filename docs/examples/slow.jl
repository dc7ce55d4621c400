rate = 0.2

function total_tax(prices::Vector{Float64})
    total = 0.0
    for price in prices
        total += price * rate
    end
    return total
end

function total_length(words::Vector{String})
    total = 0
    foreach(words) do word
        total += length(word)
    end
    return total
end
