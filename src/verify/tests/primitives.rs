//! Holds each builtin's and intrinsic's rule, and its optimized code, against what it really does.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::{verify, with_program};
use crate::infer::{Analysis, Claim, Outcome};
use crate::ir::{Intrinsic, Primitive};
use crate::lattice::{Elem, Layers};
use crate::testing::svec;
use crate::types::{Ty, Types, Val, Value};
use crate::world::{Verification, World};

fn items(types: &Types, list: Val) -> &[Val] {
    match types.value(list) {
        Value::Svec(items) => items,
        other => panic!("{other:?} is no svec"),
    }
}

/// One call, run before and after its arguments were changed.
struct Run<'a> {
    arguments: &'a [Val],
    has_written: bool,
    repeats: bool,
    /// A value, or the type of the exception.
    ends: [Result<Val, Ty>; 2],
}

impl Run<'_> {
    /// What the outcome claims that is not so.
    fn refutes(&self, analysis: &Analysis, claim: Outcome) -> Option<&'static str> {
        let (types, effects) = (&analysis.world.types, claim.effects);
        let wrong_end = self.ends.iter().find_map(|&end| match end {
            Ok(val) if let Some(claimed) = claim.result.constant() => {
                (!types.identical(claimed, val)).then_some("constant")
            }
            // No type holds one whose variables are free.
            Ok(val) if types.as_type(val).is_some_and(|ty| types.has_free_vars(ty)) => None,
            Ok(val) if !types.isa(val, claim.result.ty()) => Some("type"),
            Err(_) if effects.nothrow => Some("nothrow"),
            Err(_) if !analysis.world.release.rules.infers_exceptions => None,
            Err(thrown) if !types.subtype(thrown, claim.exception) => Some("exception"),
            _ => None,
        });
        let is_sealed = effects.inaccessible_memory_only.holds();
        let holds = |claim: Claim| {
            claim.holds() || (is_sealed && claim.given(Claim::IF_INACCESSIBLE_MEMORY).holds())
        };
        wrong_end
            .or((self.has_written && holds(effects.effect_free)).then_some("effect-free"))
            .or((!self.repeats && holds(effects.consistent)).then_some("consistent"))
    }
}

/// Each way to know the arguments: all by value, or all but one; all by type, or all but one; and
/// one not at all.
fn views(analysis: &Analysis, arguments: &[Val]) -> Vec<Vec<Elem>> {
    let types = &analysis.world.types;
    let known: Vec<Elem> = arguments.iter().map(|&val| analysis.lattice.constant(val)).collect();
    let typed: Vec<Elem> = arguments.iter().map(|&val| Elem::of(types.type_of(val))).collect();
    let mut all = vec![known.clone(), typed.clone()];
    for at in 0..arguments.len() {
        let exact = Elem::of(known[at].ty());
        let bare = types.common_name(typed[at].ty()).map(|name| Elem::of(types.wrapper(name)));
        let others = [typed[at], exact, bare.unwrap_or(exact), Elem::ANY].map(|it| (&known, it));
        for (base, other) in others.into_iter().chain([(&typed, known[at])]) {
            all.push(base.clone());
            all.last_mut().unwrap()[at] = other;
        }
    }
    all
}

fn check_rules(world: &Rc<World>, faults: &mut Vec<String>) {
    let types = &world.types;
    let analysis = Analysis::new(world.clone(), Layers::julia(), Default::default());
    let mut refuted = BTreeMap::<_, Vec<String>>::new();
    let mut tried = BTreeMap::<&str, usize>::new();
    for case in svec(world, "TRIALS") {
        let &[function, arguments, has_written, repeats, first, second] = items(types, case) else {
            panic!("{}", types.show_value(case))
        };
        let primitive = world.primitive(function).unwrap();
        let ends = [first, second].map(|end| match *items(types, end) {
            [Val::TRUE, val] => Ok(val),
            ref threw => Err(types.as_type(threw[1]).unwrap()),
        });
        let [has_written, repeats] = [has_written, repeats].map(|it| it == Val::TRUE);
        let run = Run { arguments: items(types, arguments), has_written, repeats, ends };
        *tried.entry(primitive.name()).or_default() += 1;
        for view in views(&analysis, run.arguments) {
            let claim = analysis.primitive_call(primitive, &view);
            if let Some(what) = run.refutes(&analysis, claim) {
                let show = |elem: Elem| analysis.lattice.show(elem, &|_| String::new());
                let given: Vec<String> = view.iter().map(|&elem| show(elem)).collect();
                refuted.entry((primitive.name(), what)).or_default().push(format!(
                    "({}) is {} {}, but {} gave {}",
                    given.join(", "),
                    show(claim.result),
                    claim.effects,
                    types.show_value(arguments),
                    types.show_value(first),
                ));
                break;
            }
        }
    }
    for ((name, what), cases) in refuted {
        let shown = cases[..cases.len().min(6)].join("\n    ");
        faults.push(format!("{name}: wrong {what} {} times\n    {shown}", cases.len()));
    }
    for row in svec(world, "PRICES") {
        let &[function, price] = items(types, row) else { panic!() };
        let Some(primitive) = world.primitive(function) else { continue };
        let name = primitive.name();
        assert!(tried.contains_key(name), "{name} has a rule, and was not run");
        let counts = world.facts.arity(types, function);
        let wrong = counts.iter().flat_map(|it| [it.start().wrapping_sub(1), it.end() + 1]);
        for count in wrong.filter(|&count| count < 9) {
            if !analysis.primitive_call(primitive, &vec![Elem::ANY; count]).result.is_bottom() {
                faults.push(format!("{name} does not take {count} arguments"));
            }
        }
        // Since 1.11, Julia never applies the price that it lists for `llvmcall`.
        if let Primitive::Intrinsic(intrinsic) = primitive
            && intrinsic != Intrinsic::Llvmcall
            && types.as_int(price) != Some((world.release.rules.prices.intrinsic)(intrinsic))
        {
            faults.push(format!("{name} costs {}", types.show_value(price)));
        }
    }
    assert!(tried.len() > 120, "{tried:?}");
}

#[test]
fn every_primitive_does_what_its_rule_and_its_optimized_code_say() {
    let program = include_str!("../../../tests/programs/explore/primitives.jl");
    with_program(program.to_owned(), |julia, trees| {
        let world = trees.world.clone();
        let (types, limits) = (&world.types, &world.release.rules.limits);
        assert_eq!(
            svec(&world, "LIMITS"),
            [limits.methods, limits.union_split, limits.splat_split, limits.splat_items]
                .map(|limit| types.int(limit as i64))
        );
        let mut faults = Vec::new();
        check_rules(&world, &mut faults);
        for call in svec(&world, "VERIFIED") {
            let Value::String(call) = types.value(call) else { panic!() };
            let call = std::str::from_utf8(call).unwrap();
            match verify(Some(julia), trees, call, Layers::julia()) {
                Ok(Ok(Verification::Same(_))) => {}
                Ok(Ok(Verification::NotRun(why))) if why.contains("from run to run") => {}
                other => faults.push(format!("{call}: {other:?}")),
            }
        }
        assert!(faults.is_empty(), "{}", faults.join("\n"));
    });
}
