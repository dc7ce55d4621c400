pushfirst!(DEPOT_PATH, ENV["DEPOT"])
using Rlyeh, Test

"Keeps results in place of reporting them."
struct Kept <: Test.AbstractTestSet
    results::Vector{Any}
end
Kept(::String) = Kept([])
Test.record(kept::Kept, result) = (push!(kept.results, result); result)
Test.finish(kept::Kept) = kept.results

macro result(assertion)
    return esc(:(only(@testset Kept "" begin $assertion end)))
end

says(result, kind, words...) = result isa kind && all(occursin(sprint(show, result)), words)
causes(found) = [(it.cause.kind, it.cause.name) for it in found]
engine() = getpid(Rlyeh.ENGINE[].child.process)

rate = 2.0
const RUNS = Ref(0)
steady(x; by = 1) = (RUNS[] += 1; x + by)
shaky(x) = x * rate
applied(f, x; by = 1) = f(x) + by
squares(n) = (s = 0; for i in 1:n; s += length(string(i)); end; s)

@testset "a program that is missing or of another kind" begin
    withenv("RLYEH_PROGRAM" => nothing, "PATH" => "/nonexistent") do
        @test says(@result(@test_rlyeh steady(1) broken=true), Test.Error, "not on PATH", "cargo install")
    end
    withenv("RLYEH_PROGRAM" => "true") do
        @test says(@result(@test_rlyeh steady(1)), Test.Error, "does not match", "same commit")
    end
end

@testset "results" begin
    @test @result(@test_rlyeh steady(1)) isa Test.Pass
    failed, line = @result(@test_rlyeh shaky(1.0)), @__LINE__
    @test says(failed, Test.Fail, "suite.jl:$line", "Expression: shaky(1.0)", "the global rate")
    @test @result(@test_rlyeh shaky(1.0) broken=true) isa Test.Broken
    @test says(@result(@test_rlyeh steady(1) broken=1 < 2), Test.Error, "Unexpected Pass")
    @test @result(@test_rlyeh steady(error("evaluated")) skip=true).test_type === :skipped
    @test says(@result(@test_rlyeh steady(error("evaluated"))), Test.Error, "evaluated")
    @test says(@result(@test_rlyeh steady(1, 2)), Test.Error, "no method matches")
    @test says(@result(@test_rlyeh steady), Test.Error, "write a call")
end

const FIRST = engine()

@testset "forms of a call" begin
    xs, offset = [1.0, 2.0], 3
    local near(x) = x + offset
    @test_rlyeh near(1)
    @test_rlyeh steady(xs[1]; by = offset)
    @test_rlyeh steady.(xs) .+ 1
    @test_rlyeh xs[end]
    @test_rlyeh applied(1, by = 2) do x
        x + offset
    end
    @test says(@result(@test_rlyeh shaky.(xs)), Test.Fail, "the global rate")
    @test says(@result(@test_rlyeh applied(1) do x; x * rate end), Test.Fail, "the global rate")
    @test RUNS[] == 0
end

@testset "options" begin
    @test_rlyeh squares(3) allocations=false
    @test says(@result(@test_rlyeh allocations=true squares(3)), Test.Fail, "alloc")
    @test says(@result(@test_rlyeh squares(3) alocations=true), Test.Error, "--allocations")
    write("rlyeh.toml", "allocations = true\ncall = [\"shaky(1)\"]\n")
    @test @result(@test_rlyeh squares(3)) isa Test.Fail
    @test_rlyeh squares(3) allocations=false
    rm("rlyeh.toml")
    @test_rlyeh shaky(1.0) write_baseline="known"
    @test_rlyeh shaky(1.0) baseline="known"
end

@testset "data" begin
    found = only(Rlyeh.findings(shaky, (Float64,)))
    @test causes([found]) == [("untyped-global", "rate")]
    @test (found.file, found.line) == ("suite.jl", only(methods(shaky)).line)
    @test Rlyeh.findings(Tuple{typeof(shaky),Float64}) == [found]
    @test occursin(found.cause.advice, repr("text/plain", found))
    @test isempty(Rlyeh.findings(steady, Tuple{Int}))
    @test_throws "no method matches" Rlyeh.findings(steady, (Int, Int))
end

module Shop
tax = 0.2
price(x::Float64) = x * tax
module Till
total(xs::Vector{Int}) = sum(xs)
end
end

@testset "modules" begin
    @test says(@result(@test_rlyeh Shop), Test.Fail, "the global tax")
    @test_rlyeh Shop.Till
    @test causes(Rlyeh.findings(Shop)) == [("untyped-global", "tax")]
    nameless = Module()
    include_string(nameless, "n = 1; more(x::Int) = x + n", @__FILE__)
    # Before 1.12 methods are found through the modules that have names.
    if VERSION >= v"1.12-"
        @test causes(Rlyeh.findings(nameless)) == [("untyped-global", "n")]
    else
        @test_throws Rlyeh.RlyehError Rlyeh.findings(nameless)
    end
end

# Each assertion sees what was defined before it.
uses_later(x) = later(x) + LATER
@test ("undefined-name", "later") in causes(Rlyeh.findings(uses_later, (Int,)))
later(x) = x
@test causes(Rlyeh.findings(uses_later, (Int,))) == [("undefined-name", "LATER")]
const LATER = 1
@test_rlyeh uses_later(1)
struct Loose; x::Real; end
later(it::Loose) = it.x
@test causes(Rlyeh.findings(uses_later, (Loose,))) == [("abstract-field", "Loose.x")]
later(it::Loose) = 1
@test_rlyeh uses_later(Loose(1))

@testset "a definition between two assertions of one block" begin
    @test_rlyeh uses_later(1.0)
    @test_rlyeh uses_later(1.0)
    @eval later(x::Float64) = x * rate
    @test @result(@test_rlyeh uses_later(1.0)) isa Test.Fail
end

@testset "one engine, which is replaced if it is lost" begin
    @test engine() == FIRST
    kill(Rlyeh.ENGINE[].child.process)
    wait(Rlyeh.ENGINE[].child.process)
    @test_rlyeh steady(1)
    @test engine() != FIRST
end
println("done")
