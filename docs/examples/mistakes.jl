struct Parcel
    mass::Float64
end

weigh(p::Parcel) = 2 * p.mas

function direction(n::Int)
    if n > 0
        step = 1
    elseif n < 0
        step = -1
    end
    return step
end
