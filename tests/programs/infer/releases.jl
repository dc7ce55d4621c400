# Calls whose answer depends on the release. Each note names series, and what they give.

mutable struct Late; a::Int; b::String; Late() = new(1); end
loose::Int = 1

four(n) = n == 1 ? 1 : n == 2 ? 1.0 : n == 3 ? 'c' : :d
# call: four(::Int) ;; 1.10: Any ;; 1.11 1.12 1.13: Union{Char, Float64, Int64, Symbol}

caught(x) = try x + 1 catch; "never" end
# call: caught(::Int) ;; 1.10: Union{Int64, String} ;; 1.11 1.12 1.13: Int64 (+c,+e,+n

asserted(r) = (x = r[]; x::Int; x)
# call: asserted(::Base.RefValue{Any}) ;; 1.10 1.11: Any ;; 1.12 1.13: Int64

read_loose() = loose
# call: read_loose() ;; 1.10: Int64 (!c,+e,+n ;; 1.11 1.12 1.13: Int64 (!c,+e,!n

late_field(x) = isdefined(x, :b) ? (isdefined(x, :b) ? 1 : 1.0) : 1
# call: late_field(::Late) ;; 1.10 1.11: Union{Float64, Int64} ;; 1.12 1.13: Int64

negated(r) = (x = r[]; !(x isa Int) ? 0 : x)
# call: negated(::Base.RefValue{Any}) ;; 1.10 1.11 1.12 1.13: Int64

problem(x) = x
after_effect(r, x) = (r[] = x; x > 0 && throw(problem(x)); x)
# call: after_effect(::Base.RefValue{Int}, ::Int) ;; 1.10: does not infer the way to a throw ;; 1.11 1.12 1.13: ,+t,

# These are in forms that no Julia that is tested takes.

indexed(m) = Core.memoryrefget(Core.memoryrefnew(m, 1, true), :not_atomic, true)
# call: indexed(::Memory{Int}) ;; 1.11 1.12: Any (!c,!e,!n ;; 1.12: not modelled: `memoryrefnew` ;; 1.13 1.14: Int64 (?c,+e,!n

miscounted(x) = Core.sizeof(x, 1)
# call: miscounted(::Int) ;; 1.12 1.14: Union{}

miscounted_in_silence(x) = Core._apply_iterate(x)
# call: miscounted_in_silence(::Int) ;; 1.12 1.14: Any (!c,!e,!n ;; 1.12: not modelled: `_apply_iterate`

mistyped(x) = Core.ifelse(x, 1, 2)
# call: mistyped(::Int) ;; 1.12: Union{} ;; 1.11 1.13 1.14: not modelled: `ifelse`

no_rule(x) = Core._equiv_typedef(x, x)
# call: no_rule(::DataType) ;; 1.12 1.14: Any (!c,!e,!n ;; 1.12 1.14: not modelled: the builtin
