# A slow program, which docs/walkthrough.md makes fast.

const LIGHT = 299_792_458.0

struct Planet
    mass::Real
    speed::Float64
end

function kilowatt_hours(planet::Planet)
    gamma = try
        1 / sqrt(1 - (planet.speed / LIGHT)^2)
    catch
        Inf
    end
    joules = (gamma - 1) * planet.mass * LIGHT^2
    return joules / 3.6e6
end

function total_energy(planets::Vector{Planet})
    total = 0.0
    foreach(planets) do planet
        total += kilowatt_hours(planet)
    end
    return total
end

# The most energy that any `width` neighbours have.
function peak_energy(planets::Vector{Planet}, width::Int)
    peak = 0.0
    for i in 1:(length(planets) - width + 1)
        group = planets[i:(i + width - 1)]
        energy = sum([kilowatt_hours(planet) for planet in group])
        peak = max(peak, energy)
    end
    return peak
end
