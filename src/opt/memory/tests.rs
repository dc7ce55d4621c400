use std::rc::Rc;

use strum::VariantArray;

use super::*;
use crate::ir::{Builtin, Intrinsic, Primitive};
use crate::lattice::{Elem, Layers};
use crate::opt::Optimizations;
use crate::opt::function::{Instruction, Kind, Value};
use crate::testing;

fn analysis() -> Analysis {
    let world =
        Rc::new(testing::captured(include_bytes!("../../../tests/programs/opt/cases.jlir")));
    Analysis::new(world, Layers::julia(), Default::default())
}

/// What a call on so many arguments does, though its effects say that it does nothing.
fn summary(analysis: &Analysis, primitive: Primitive, count: u32) -> Summary {
    let arguments = (0..count).map(|_| Elem::ANY).collect();
    let mut function = Function { arguments, ..Function::default() };
    function.start_block();
    let operands: Vec<_> = (0..count).map(Value::Argument).collect();
    let call = Instruction::new(Kind::Primitive(primitive), Elem::ANY, 0);
    let call = function.append(call, &operands);
    function.append(Instruction::new(Kind::Return, Elem::ANY, 0), &[Value::Result(call)]);
    Summaries::default().accesses(analysis, &Optimizations::default(), &function).summary
}

#[test]
fn a_reference_made_from_a_memory_and_an_index_leads_to_that_memory() {
    let found = summary(&analysis(), Primitive::Builtin(Builtin::MemoryRefNew), 3);
    assert_eq!(found.behaviour, Behaviour::default());
    assert!(found.returns.meets(Objects::argument(0)));
}

#[test]
fn a_primitive_in_an_unknown_form_may_do_anything() {
    let analysis = analysis();
    for (primitive, count) in [
        (Primitive::Builtin(Builtin::MemoryRefNew), 4),
        (Primitive::Builtin(Builtin::MemoryRefGet), 4),
        (Primitive::Builtin(Builtin::MemoryRefSet), 5),
        (Primitive::Builtin(Builtin::SizeOf), 2),
        (Primitive::Intrinsic(Intrinsic::Pointerref), 2),
    ] {
        let behaviour = summary(&analysis, primitive, count).behaviour;
        assert_eq!(behaviour.hazards, Hazards::UNMODELLED, "{primitive:?}");
        assert!(behaviour.may_change_memory() && behaviour.unrepeatable().is_some());
    }
}

#[test]
fn effects_do_not_hide_what_a_builtin_reads() {
    let analysis = analysis();
    for (builtin, count) in
        [(Builtin::SizeOf, 1), (Builtin::Identical, 2), (Builtin::ApplyIterate, 3)]
    {
        let behaviour = summary(&analysis, Primitive::Builtin(builtin), count).behaviour;
        assert!(!behaviour.reads.is_empty(), "{builtin:?}");
    }
}

#[test]
fn every_intrinsic_has_a_rule() {
    let analysis = analysis();
    for &intrinsic in Intrinsic::VARIANTS {
        let hazards =
            |count| summary(&analysis, Primitive::Intrinsic(intrinsic), count).behaviour.hazards;
        assert!((1..=5).any(|count| hazards(count) != Hazards::UNMODELLED), "{intrinsic:?}");
    }
}
