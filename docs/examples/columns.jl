function column_totals(m::Matrix{Float64})
    totals = zeros(size(m, 2))
    for j in axes(m, 2)
        column = m[:, j]
        totals[j] = sum(column)
    end
    return totals
end
