mod laws;
mod universe;

use universe::{parse, universe};

use super::{Ty, TypeName, Types, Val, Value};

/// Runs `check` on the columns of each line.
fn each_row(table: &str, check: impl Fn(&Types, &[&str])) {
    let types = universe();
    for line in table.trim().lines() {
        check(&types, &line.split(" | ").map(str::trim).collect::<Vec<_>>());
    }
}

/// `=` for equal types, `<` for a strict subtype, `#` where neither contains the other.
fn check_relations(table: &str) {
    each_row(table, |types, row| {
        let (a, b) = (parse(types, row[0]), parse(types, row[2]));
        let found = (types.subtype(a, b), types.subtype(b, a));
        assert_eq!(found, (row[1] != "#", row[1] == "="), "{row:?}");
    });
}

#[test]
fn parameters_are_invariant_and_tuples_are_not() {
    check_relations(
        "Vector{Int} | < | AbstractArray{Int, 1}
         Vector{Int} | # | Vector{Real}
         Range{Int} | < | [T<:Integer] AbstractArray{T, 1}
         Tuple{Int, Bool} | < | Tuple{Real, Integer}
         Vector{[T] Vector{T}} | # | [T] Vector{Vector{T}}
         Tuple{[T] Vector{T}} | = | [S] Tuple{Vector{S}}
         Vector{Real} | < | [T>:Int] Vector{T}
         Val{1} | # | [T<:Integer] Val{T}",
    );
}

#[test]
fn a_recursive_argument_may_shrink_but_not_grow() {
    each_row(
        "Vector{Vector{Int}} | Vector{Int} | Vector{Int}
         Vector{Int} | Vector{Vector{Int}} | [T] [N] Array{T, N}
         Val{3} | Val{2} | Val{2}
         Val{3} | Val{4} | [T] Val{T}
         Tuple{Int} | Tuple{Int, Int} | Tuple{Vararg{Int}}
         Tuple{Int} | Tuple{Tuple{Int}} | Tuple{Any}
         Int | Type{Int} | Type{Int}",
        |types, row| {
            let [earlier, call, wanted] = [0, 1, 2].map(|at| types.tuple(&[parse(types, row[at])]));
            assert!(types.equal(types.limit_growth(call, earlier, earlier, 2), wanted), "{row:?}");
        },
    );
}

#[test]
fn a_large_union_merges_its_related_members() {
    each_row(
        "Union{Int, Char} | Nothing | Union{Int, Char, Nothing}
         Union{Int, Char, Bool} | Nothing | Union{Int, Char, Bool, Nothing}
         Union{Vector{Int}, Vector{Char}, Nothing} | Vector{Bool} | Union{Nothing, [T] Vector{T}}
         Union{Tuple{}, Tuple{Int}, Nothing} | Tuple{Int, Int} | Union{Nothing, Tuple{Vararg{Int}}}",
        |types, row| {
            let [a, b, wanted] = [0, 1, 2].map(|at| parse(types, row[at]));
            assert!(types.equal(types.widened_union(a, b), wanted), "{row:?}");
        },
    );
}

#[test]
fn each_case_of_a_union_chooses_afresh() {
    check_relations(
        "Tuple{Union{Int, Char}} | = | Union{Tuple{Int}, Tuple{Char}}
         Tuple{Union{Ref{Int}, Ref{Char}}} | < | [T] Tuple{Ref{T}}
         Tuple{Union{Int, Char}, Union{Int, Char}} | # | Union{Tuple{Int, Any}, Tuple{Any, Int}}
         Tuple{Ref{Int}, Ref{Ref{Int}}} | < | [T] Tuple{Union{Ref{T}, T}, Ref{T}}
         Ref{Union{Int, Nothing}} | < | [T] Ref{Union{T, Nothing}}
         Tuple{Vararg{Union{Ref{Int}, Ref{Char}}}} | # | [T] Tuple{Vararg{Ref{T}}}",
    );
}

#[test]
fn a_variable_in_two_covariant_places_is_concrete() {
    check_relations(
        "Tuple{Int, Int} | < | [T] Tuple{T, T}
         Tuple{Int, Bool} | # | [T] Tuple{T, T}
         Tuple{Real, Real} | # | [T] Tuple{T, T}
         Tuple{Int, Bool, Ref{Real}} | < | [T] Tuple{T, T, Ref{T}}
         Tuple{Type{Int}, Type{Char}} | < | [T] Tuple{T, T}
         [T<:Real] Tuple{T, T} | < | [S] Tuple{Vararg{S}}
         Tuple{[T] Union{Tuple{T, T}, Ref{T}}} | # | Union{Tuple{Ref}, Tuple{[S] Tuple{S, S}}, Int}
         [T] Tuple{T, Union{Char, T}} | = | [S] Tuple{S, Union{Char, S}}
         Type{Tuple{Int, Int}} | < | [E, S<:Tuple{Vararg{E}}] Type{S}
         Type{Tuple{Symbol, String}} | # | [E, S<:Tuple{Vararg{E}}] Type{S}",
    );
}

#[test]
fn lengths_are_variables_too() {
    check_relations(
        "Tuple{Vararg{Int}} | = | [N] Tuple{Vararg{Int, N}}
         Tuple{Array{Int, 2}, Int, Int} | < | [N] Tuple{Array{Int, N}, Vararg{Int, N}}
         Tuple{Array{Int, 2}, Int} | # | [N] Tuple{Array{Int, N}, Vararg{Int, N}}
         [N] Tuple{Val{N}, Int, Vararg{Int, N}} | # | [N] Tuple{Val{N}, Vararg{Int, N}}
         Ref{Tuple{Int, Int}} | < | [N] Ref{Tuple{Int, Vararg{Int, N}}}
         Tuple{Vararg{Int, 1000000000}} | < | Tuple{Int, Vararg{Real}}",
    );
}

#[test]
fn types_of_types_meet_their_kinds() {
    check_relations(
        "Type{Int} | < | DataType
         Type{Ref} | < | UnionAll
         DataType | < | Type
         DataType | # | [T<:Real] Type{T}
         TypeofBottom | = | Type{Union{}}",
    );
}

#[test]
fn unrelated_variables_of_one_name_stay_apart() {
    check_relations(
        "[T] Tuple{Ref{T}, Ref{T}} | < | Tuple{[T] Ref{T}, [T] Ref{T}}
         [T] Pair{T, [T] Ref{T}} | # | [T] Pair{T, Ref{T}}",
    );
    let types = universe();
    let (outer, inner) = (parse(&types, "[S, T] Pair{S, T}"), parse(&types, "Ref"));
    let free = types.where_vars(inner)[0];
    let applied = types.apply(outer, &[free]).unwrap();
    assert!(types.equal(types.where_all(free, applied), outer));
}

#[test]
fn intersections_and_static_parameters() {
    each_row(
        "Tuple{Int, Any} | [T] Tuple{T, T} | Tuple{Int64, Int64} | Int64
         Tuple{Int, Char} | [T] Tuple{T, T} | Union{} | T
         Tuple{Real, Any} | [T] Tuple{T, T} | Tuple{T, T} where T<:Real | T<:Real
         Tuple{Type{Int}} | [T] Tuple{T} | Tuple{Type{Int64}} | DataType
         Tuple{Union{Int, Char}} | [T] Tuple{T} | Tuple{Union{Int64, Char}} | T
         Tuple{Nothing} | [T] Tuple{Union{Nothing, T}} | Tuple{Nothing} | T
         Tuple{AbstractArray{Int, 1}} | [T, N] Tuple{Array{T, N}} | Tuple{Vector{Int64}} | Int64 1
         Tuple{AbstractArray{Char, 1}} | [T] Tuple{Range{T}} | Union{} | T
         Tuple{Val{2}, Vararg{Int}} | [N] Tuple{Val{N}, Vararg{Any, N}} | Tuple{Val{2}, Int64, Int64} | 2
         Tuple{Vararg{Int}} | [T<:Char] Tuple{Vararg{T}} | Tuple{} | T<:Char
         [T<:Int] Type{T} | [T<:Char] Type{T} | Type{Union{}} | Union{}
         Tuple{DataType} | [T<:Real] Tuple{Type{T}} | Tuple{Type{T}} where T<:Real | T<:Real",
        |types, row| {
            let (met, params) = types.intersect_with_params(parse(types, row[0]), parse(types, row[1]));
            let params: Vec<String> = params.into_iter().map(|param| types.show(param)).collect();
            assert_eq!([types.show(met), params.join(" ")], row[2..], "{row:?}");
        },
    );
}

#[test]
fn a_variable_that_loses_its_invariant_place_does_not_turn_diagonal() {
    let types = universe();
    let [a, b, call] = [
        "[T] Tuple{T, T}",
        "[T] Tuple{Tuple{T, T}, Vararg{Union{Ref{T}, T}}}",
        "Tuple{Tuple{Int, Char}, Tuple{Int, Char}}",
    ]
    .map(|text| parse(&types, text));
    assert!(types.subtype(call, types.intersect(a, b)));
}

#[test]
fn unions_are_simplified_and_sorted() {
    let types = universe();
    let members = ["Ref", "String", "Int", "Vector{Int}", "Nothing", "Integer", "Char", "Ref{Int}"];
    let union = types.union(members.map(|text| parse(&types, text)));
    assert_eq!(types.show(union), "Union{Nothing, Char, Vector{Int64}, Integer, String, Ref}");
    assert_eq!(types.union(members.iter().rev().map(|text| parse(&types, text))), union);
}

#[test]
fn applying_fails_where_julia_throws() {
    each_row(
        "Range | Int | Range{Int64}
         Range | Char | throws
         Range | 1 | throws
         Int | Int | throws
         [T] Range{T} | Char | throws
         [T] Union{T, Char} | 1 | throws
         [N] Tuple{Vararg{Int, N}} | 2 | Tuple{Int64, Int64}
         [N] Tuple{Vararg{Int, N}} | :a | throws
         Ref | Vararg{Int} | throws",
        |types, row| {
            let applied = types.apply(parse(types, row[0]), &[parse(types, row[1])]);
            assert_eq!(applied.map_or("throws".into(), |ty| types.show(ty)), row[2], "{row:?}");
        },
    );
}

#[test]
fn layouts() {
    each_row(
        "Pair{Int8, Int} | Some(16) | bits fixed
         Pair{Union{Int8, Nothing}, Int8} | Some(3) | fixed
         Pair{Nothing, Val{1}} | Some(0) | bits singleton fixed
         Tuple{Bool, Vector{Int}} | Some(16) | plain
         Pair{List{Int}, Int8} | Some(16) | plain
         Unfolding{Int} | Some(8) | plain
         Pair | None | plain",
        |types, row| {
            let ty = parse(types, row[0]);
            let traits = [
                ("bits", types.is_bits(ty)),
                ("singleton", types.singleton(ty).is_some()),
                ("fixed", types.is_mutation_free(ty)),
            ];
            assert_eq!(format!("{:?}", types.size_of(ty)), row[1], "{row:?}");
            assert!(traits.iter().all(|&(name, holds)| row[2].contains(name) == holds), "{row:?}");
        },
    );
}

#[test]
fn identity_ignores_the_names_of_variables() {
    let types = universe();
    let value = |text| types.param_value(parse(&types, text));
    assert!(types.identical(value("[T] Ref{T}"), value("[S] Ref{S}")));
    assert!(!types.identical(value("Tuple{[T] Ref{T}}"), value("[T] Tuple{Ref{T}}")));
}

#[test]
fn types_are_shown_as_at_the_repl() {
    each_row(
        "[T] Array{T, 2} | Matrix
         [T<:Real] Vector{T} | Vector{<:Real}
         [T] Array{T, 3} | Array{T, 3} where T
         Range | Range
         [T>:Int<:Real] Ref{T} | Ref{T} where Int64<:T<:Real
         [T] Pair{T, [S<:T] Ref{S}} | Pair{T, Ref{<:T}} where T
         [T] Pair{T, [T] Pair{T, T}} | Pair{T, Pair{T1, T1} where T1} where T
         Tuple{Int, Int, Int, Int} | NTuple{4, Int64}
         Val{:end} | Val{Symbol(\"end\")}",
        |types, row| assert_eq!(types.show(parse(types, row[0])), row[1]),
    );
    let types = universe();
    let qualified = types.show_qualified(parse(&types, "[T<:Real] Vector{T}"));
    assert_eq!(&*qualified, "Core.Array{T, 1} where {T<:Core.Real}");
}

#[test]
fn values_are_shown_on_one_short_line() {
    let types = universe();
    let float = |number: f64| types.bits(Ty::FLOAT64, number.to_bits().into());
    let string = |bytes: &[u8]| types.intern_value(Value::String(bytes.into()));
    let fields = [Val::TRUE].into_iter().collect();
    for (val, expected) in [
        (types.int(-3), "-3"),
        (types.bits(Ty::INT8, 0xff), "-1"),
        (types.bits(Ty::UINT8, 7), "0x07"),
        (float(100000.0), "100000.0"),
        (float(1e6), "1.0e6"),
        (float(-0.0), "-0.0"),
        (float(f64::NEG_INFINITY), "-Inf"),
        (types.bits(Ty::FLOAT32, 0.1f32.to_bits().into()), "0.1f0"),
        (types.bits(Ty::FLOAT16, 0x2e66), "Float16(0.1)"),
        (types.bits(Ty::CHAR, 0xcf80_0000), "'π'"),
        (types.bits(Ty::CHAR, 0), "'\\x00'"),
        (string(b"a\x1b[0m\n$\xff"), "\"a\\e[0m\\n\\$\\xff\""),
        (types.intern_value(Value::Struct { ty: types.tuple(&[Ty::BOOL]), fields }), "(true,)"),
    ] {
        assert_eq!(types.show_value(val), expected);
    }
    assert!(types.show_value(string(&[b'a'; 5000])).len() < 100);
}

#[test]
fn a_search_that_is_cut_short_claims_nothing() {
    let types = universe();
    let nest = |ty: Ty| (0..1000).fold(ty, |inner, _| types.tuple(&[inner]));
    let (narrow, wide) = (nest(Ty::INT), nest(parse(&types, "Real")));
    assert!(!types.subtype(narrow, wide) && types.may_be_subtype(narrow, wide));
    assert_ne!(types.intersect(narrow, wide), Ty::BOTTOM);
}

#[test]
fn a_type_that_doubles_at_each_level_stays_cheap() {
    let types = universe();
    for name in [TypeName::TUPLE, TypeName::PAIR] {
        let nest = |ty: Ty| (0..60).fold(ty, |inner, _| types.data(name, &[inner, inner]));
        let (narrow, wide) = (nest(Ty::INT), nest(parse(&types, "Number")));
        assert_eq!(types.subtype(narrow, wide), name == TypeName::TUPLE);
        assert_eq!(types.intersect(narrow, wide) == narrow, name == TypeName::TUPLE);
        assert!(types.is_bits(narrow) && types.singleton(nest(Ty::NOTHING)).is_some());
        assert!(types.show(narrow).len() < 10_000);
    }
}

#[test]
fn a_type_that_is_too_long_or_too_deep_is_shown_in_part() {
    let types = universe();
    let nested = |width| (0..100).fold(Ty::INT, |inner, _| types.tuple(&vec![inner; width]));
    let outline = "Tuple{Tuple{Tuple{…, …}, Tuple{…, …}}, Tuple{Tuple{…, …}, Tuple{…, …}}}";
    assert_eq!([types.show(nested(2)), types.show_qualified(nested(2)).to_string()], [outline; 2]);
    assert_eq!(types.show(nested(1)), format!("{}…{}", "Tuple{".repeat(64), "}".repeat(64)));
}
