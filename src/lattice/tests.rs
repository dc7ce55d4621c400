use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use super::*;
use crate::ir::Slot;
use crate::testing;
use crate::types::TypeName;

/// How to build an element, so that one recipe serves every set of layers.
#[derive(Clone, Debug)]
enum Recipe {
    Type(usize),
    Constant(usize),
    Tuple(Vec<Recipe>),
    Vector(Box<Recipe>),
    Merge(Box<Recipe>, Box<Recipe>),
    Test(u32, Box<Recipe>, Box<Recipe>),
    Limited(usize, Box<Recipe>),
    Unassigned(Box<Recipe>),
    Argument(usize, Box<Recipe>),
    Field(u32, Box<Recipe>),
}

const TYPES: [Ty; 12] = [
    Ty::BOTTOM,
    Ty::ANY,
    Ty::INT,
    Ty::UINT8,
    Ty::FLOAT64,
    Ty::BOOL,
    Ty::NOTHING,
    Ty::STRING,
    Ty::SYMBOL,
    Ty::BUILTIN,
    Ty::FUNCTION,
    Ty::TUPLE,
];

fn recipes() -> impl Strategy<Value = Recipe> {
    let leaf = prop_oneof![
        (0..TYPES.len()).prop_map(Recipe::Type),
        (0..8usize).prop_map(Recipe::Constant)
    ];
    leaf.prop_recursive(4, 16, 3, |inner| {
        let part = inner.clone().prop_map(Box::new);
        prop_oneof![
            2 => prop::collection::vec(inner, 0..4).prop_map(Recipe::Tuple),
            1 => part.clone().prop_map(Recipe::Vector),
            3 => (part.clone(), part.clone()).prop_map(|(a, b)| Recipe::Merge(a, b)),
            2 => (0..2u32, part.clone(), part.clone()).prop_map(|(slot, a, b)| Recipe::Test(slot, a, b)),
            1 => (0..3usize, part.clone()).prop_map(|(depth, a)| Recipe::Limited(depth, a)),
            1 => part.clone().prop_map(Recipe::Unassigned),
            1 => (0..3usize, part.clone()).prop_map(|(position, a)| Recipe::Argument(position, a)),
            1 => (0..2u32, part).prop_map(|(slot, a)| Recipe::Field(slot, a)),
        ]
    })
}

fn build(lattice: &Lattice, recipe: &Recipe) -> Elem {
    let types = &lattice.types;
    let part = |recipe| build(lattice, recipe);
    match recipe {
        Recipe::Type(index) => Elem::of(TYPES[*index]),
        Recipe::Constant(index) => {
            let integers = [0, 1, -7, i64::MAX].map(|n| types.int(n));
            lattice.constant(
                [integers, [Val::TRUE, Val::FALSE, Val::NOTHING, types.param_value(Ty::INT)]]
                    .concat()[*index],
            )
        }
        Recipe::Tuple(items) => lattice.tuple(&items.iter().map(part).collect::<Vec<_>>(), None),
        Recipe::Vector(item) => Elem::of(
            types.data(TypeName::ARRAY, &[part(item).ty(), types.value_param(types.int(1))]),
        ),
        Recipe::Merge(a, b) => lattice.merge(part(a), part(b)),
        Recipe::Test(slot, a, b) => {
            lattice.conditional(Conditional::new(Slot(*slot), part(a), part(b)))
        }
        Recipe::Limited(depth, a) => lattice.limited(part(a), Limit::until(*depth)),
        Recipe::Unassigned(a) => lattice.merge(part(a), Elem::UNASSIGNED),
        Recipe::Argument(position, a) => lattice.entering(*position, part(a), part(a)),
        Recipe::Field(slot, a) => {
            let field = FieldOf {
                parent: AccessPath::Variable(Slot(*slot)),
                owner: Elem::of(Ty::TUPLE),
                index: 0,
            };
            lattice.aliased(part(a), lattice.field_path(field))
        }
    }
}

fn types() -> Rc<Types> {
    testing::captured(include_bytes!("../../tests/programs/infer/cases.jlir")).types
}

fn every_layer_set() -> Vec<Layers> {
    let mut sets = vec![Layers::NONE];
    for layer in Switch::all() {
        for with in sets.clone().into_iter().map(|set| set.with(layer)) {
            if !sets.contains(&with) {
                sets.push(with);
            }
        }
    }
    sets
}

/// Checks a law on a few elements at a time, under every set of layers.
fn check(count: usize, law: impl Fn(&Lattice, &[Elem]) -> bool) {
    let types = types();
    let lattices: Vec<Lattice> =
        every_layer_set().into_iter().map(|layers| Lattice::new(types.clone(), layers)).collect();
    let config = Config { cases: 400, failure_persistence: None, ..Config::default() };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let outcome = runner.run(&prop::collection::vec(recipes(), count), |recipes| {
        for lattice in &lattices {
            let elems: Vec<Elem> = recipes.iter().map(|recipe| build(lattice, recipe)).collect();
            let shown = || {
                elems
                    .iter()
                    .map(|&elem| lattice.show(elem, &|slot| format!("_{}", slot.0)))
                    .collect::<Vec<_>>()
            };
            prop_assert!(law(lattice, &elems), "under {}: {:?}", lattice.layers, shown());
        }
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn the_order_is_reflexive_and_transitive() {
    check(3, |lattice, elems| {
        // Random elements are seldom ordered, so their merges join in.
        let merged = lattice.merge(elems[0], elems[1]);
        let all = [
            elems[0],
            elems[1],
            elems[2],
            merged,
            lattice.merge(merged, elems[2]),
            Elem::of(merged.ty()),
        ];
        let is_transitive =
            |a, b| all.iter().all(|&c| !(lattice.le(a, b) && lattice.le(b, c)) || lattice.le(a, c));
        all.iter().all(|&a| lattice.knowledge_le(a, a) && all.iter().all(|&b| is_transitive(a, b)))
    });
}

#[test]
fn merge_and_widen_are_upper_bounds() {
    check(2, |lattice, elems| {
        let bounds = [lattice.merge(elems[0], elems[1]), lattice.widen(elems[0], elems[1])];
        bounds.iter().all(|&bound| elems.iter().all(|&elem| lattice.le(elem, bound)))
    });
}

#[test]
fn rising_chains_end() {
    check(2, |lattice, elems| {
        let steps: [&dyn Fn(Elem) -> Elem; 4] = [
            &|held| lattice.tuple(&[held, elems[1]], None),
            &|held| lattice.tuple(&[lattice.merge(held, elems[1])], Some(held.ty())),
            &|held| {
                lattice.conditional(Conditional::new(
                    Slot(0),
                    lattice.tuple(&[held], None),
                    elems[1],
                ))
            },
            &|held| {
                lattice.after(
                    Operation::Primitive("add_int"),
                    &[held, lattice.integer(1)],
                    Elem::of(Ty::INT),
                )
            },
        ];
        steps.iter().all(|step| {
            let rise = |&held: &Elem| {
                Some(step(held))
                    .filter(|&next| !lattice.le(next, held))
                    .map(|next| lattice.widen(held, next))
            };
            std::iter::successors(Some(elems[0]), rise).nth(30).is_none()
        })
    });
}

#[test]
fn meet_keeps_every_constant_that_has_the_type() {
    check(3, |lattice, elems| {
        let (member, ty) = (lattice.plain(elems[0]), elems[2].ty());
        let whole = lattice.plain(lattice.merge(member, elems[1]));
        member.constant().is_none()
            || !lattice.is_a(member, ty)
            || lattice.le(member, lattice.meet(whole, ty))
    });
}

#[test]
fn a_union_of_four_collapses_by_name_and_unrelated_names_stay() {
    let types = types();
    let vector = |item| types.data(TypeName::ARRAY, &[item, types.value_param(types.int(1))]);
    let merged =
        |all: &[Ty]| types.show(all.iter().fold(Ty::BOTTOM, |a, &b| types.widened_union(a, b)));
    assert_eq!(merged(&[Ty::INT, Ty::BOOL, Ty::STRING, Ty::NOTHING].map(vector)), "Vector");
    assert_eq!(
        merged(&[Ty::INT, Ty::BOOL, Ty::STRING, Ty::NOTHING]),
        "Union{Nothing, Bool, Int64, String}"
    );
}

#[test]
fn layers_bring_what_they_need_and_take_what_needs_them() {
    let read = |list: &str| list.parse::<Layers>().map(|layers| layers.to_string());
    assert_eq!(read("alias").unwrap(), "const,conditional,alias");
    assert_eq!(read("+range,-const").unwrap(), "limited,undef");
    assert_eq!(read("taint").unwrap(), "taint");
    assert_eq!(read("all,-conditional").unwrap(), "const,partial,limited,undef,range,taint");
    assert!(read("const,").unwrap_err().contains("no layer \"\""));
}
