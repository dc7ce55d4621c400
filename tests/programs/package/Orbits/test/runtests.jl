using Orbits

Orbits.tagged(parse(Int, "3"))
try Orbits.bumped("one") catch end
