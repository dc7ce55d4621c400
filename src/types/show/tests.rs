//! Our printing against Julia's own.

use std::rc::Rc;

use tempfile::NamedTempFile;

use crate::julia;
use crate::testing::{live, svec};
use crate::types::{Module, Value};
use crate::world::{Global, World};

const PROGRAM: &str = r#"
module Store
    module Kernel
        export Grid, Row, Square
        struct Grid{S<:Tuple,T,N} end
        const Row{S,T} = Grid{Tuple{S},T,1}
        const Square{S,T<:Real} = Grid{Tuple{S,S},T,2}
        const Private{T} = Grid{Tuple{},T,0}
    end
    using .Kernel
    export Row, Seen, seen
    struct Seen end
    struct Unseen end
    function seen end
    function unseen end
end
using .Store
const Grid = Store.Kernel.Grid

struct Point{N,T} end
const Vec3 = Point{3,Float64}
const Plane{T} = Point{2,T}
const Narrow{N} = Point{N,Int8}
const Packed{N} = Point{0,NTuple{N,Int}}
const Foreign = Row{9,Float64}
struct Circle end
struct Box end
const Shape = Union{Circle,Box}

struct Unit{P} end
Base.show(io::IO, ::Unit{P}) where {P} = print(io, "m^", P)
@enum Side left right

const TYPES = Core.svec(
    Row{3,Float64}, Row{9,Float64}, Row, Row{3}, Row{3,<:Real}, Row{N,Int} where N,
    Vector{Row{2,Row{2,Int}}}, Grid{Tuple{2,2},Int,2}, Grid{Tuple{2,2},String,2},
    Grid{Tuple{2,3},Int,2}, Grid{Tuple{},Int,0}, Union{Nothing,Row{1,Int}}, Type{Row{1,Int}},
    Vec3, Point{2,Int}, Point{4,Int8}, Point{2,Int8}, Point{0,Tuple{Int,Int}}, Point,
    Shape, Union{Nothing,Shape}, Union{Nothing,Circle}, Vector{Shape},
    Seen, Store.Unseen, typeof(seen), typeof(Store.unseen), Box, Core.Box,
    ComplexF64, BitVector, Matrix, VecOrMat{Int}, AbstractVecOrMat, StridedVector{Float64},
    Val{Unit{2}()}, Val{(Unit{1}(), Unit{-1}())}, Val{left}, Val{1//2}, Val{1.5f0}, Val{0x01},
)
const PRINTED = Core.svec(map(repr, TYPES)...)

struct Odd{How} end
Base.show(io::IO, ::Odd{:throws}) = error("no")
Base.show(io::IO, ::Odd{:escapes}) = print(io, "\e[2J")
Base.show(io::IO, ::Odd{:floods}) = print(io, "x"^100_000)
Base.show(io::IO, ::Odd{:garbles}) = print(io, "\xff")
Base.show(io::IO, ::Odd{:overflows}) = (show(io, Odd{:overflows}()); print(io, "."))
Base.show(io::IO, ::Odd{:exits}) = exit(3)
Base.show(io::IO, ::Odd{:hangs}) = sleep(3600)
Base.show(io::IO, ::Union{Odd{:twin},Odd{:other}}) = print(io, "twin")
odd(hows...) = Core.svec((Val{Odd{how}()} for how in hows)...)
const ODD = odd(:throws, :escapes, :floods, :garbles, :overflows, :twin, :other, :exits)
const HANGING = odd(:hangs)
const WIDTHS = Core.svec(Val{1}, Val{Int32(1)})
"#;

/// The file stays, since a second Julia may have to load it.
fn restartable() -> (NamedTempFile, World) {
    let file = NamedTempFile::with_suffix(".jl").unwrap();
    std::fs::write(&file, PROGRAM).unwrap();
    let options = julia::Options { program: Some(file.path().into()), ..Default::default() };
    (file, World::new(Rc::new(julia::start(&options, &Default::default()).unwrap())))
}

fn shown(world: &World, name: &str) -> Vec<String> {
    let types = &world.types;
    svec(world, name).into_iter().map(|it| types.show(types.as_type(it).unwrap())).collect()
}

#[test]
fn types_are_printed_as_julia_prints_them_or_else_by_their_structure() {
    let (_file, world) = restartable();
    let julias = svec(&world, "PRINTED").into_iter().map(|it| match world.types.value(it) {
        Value::String(text) => String::from_utf8_lossy(text).replace("Main.", ""),
        other => panic!("{other:?}"),
    });
    assert_eq!(shown(&world, "TYPES"), Vec::from_iter(julias));
    assert_eq!(shown(&world, "WIDTHS"), ["Val{1}", "Val{Int32(1)}"]);

    let spelled = |how| format!("Val{{Odd{{:{how}}}()}}");
    let mut expected =
        ["throws", "escapes", "floods", "garbles", "overflows"].map(spelled).to_vec();
    expected.extend(["Val{twin}".to_owned(), spelled("other"), spelled("exits")]);
    assert_eq!(shown(&world, "ODD"), expected);
    assert_eq!(world.facts.failure(), None);
    assert!(world.facts.signature(&world.types, "seen(Vec3())").is_ok());
}

#[test]
fn a_show_that_hangs_leaves_the_methods_their_numbers() {
    let (_file, world) = restartable();
    let call = world.facts.signature(&world.types, "odd(:a)").unwrap();
    let method = world.matches(call, 1).unwrap().found[0].method;
    assert_eq!(shown(&world, "HANGING"), ["Val{Odd{:hangs}()}"]);
    assert_eq!(world.facts.failure(), None);
    assert!(world.facts.source(method).unwrap()[0].1.starts_with("odd(hows...)"));
}

#[test]
fn code_has_only_the_names_that_its_module_sees() {
    let world = live(
        "module Lib
            export Row
            struct Grid{N} end
            const Row = Grid{1}
            struct Tag end
            Base.show(io::IO, ::Tag) = print(io, \"tag\")
        end
        module Apart end
        using .Lib
        const TYPES = Core.svec(Vector{Row}, Base.RefValue{Lib.Grid{2}}, Val{Lib.Tag()})",
    );
    let types = &world.types;
    let written = |module: &str| {
        let constants = |name| match world.global(Module(types.sym(module)), name)? {
            Global::Constant(val) => Some(Some(val)),
            _ => Some(None),
        };
        let code = |it| types.show_as_code(types.as_type(it).unwrap(), &constants);
        Vec::from_iter(svec(&world, "TYPES").into_iter().filter_map(code))
    };
    assert_eq!(written("Main"), ["Vector{Row}", "Base.RefValue{Lib.Grid{2}}"]);
    assert_eq!(written("Main.Lib"), ["Vector{Row}", "Base.RefValue{Grid{2}}"]);
    assert_eq!(
        written("Main.Apart"),
        ["Vector{Main.Lib.Grid{1}}", "Base.RefValue{Main.Lib.Grid{2}}"]
    );
}
