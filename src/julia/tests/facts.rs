use super::*;
use crate::ir::{Assumptions, Inlining, Op, Operand};
use crate::testing::{constant, live_reader, svec};
use crate::types::{Module, Shape, Type, Val, Value};
use crate::world::{ConstProp, Expansion, Folded, Global};

const PROGRAM: &str = include_str!("../../../tests/programs/julia/program.jl");

/// The checks share one Julia, since starting it costs more than all of them.
#[test]
fn serves_the_facts_of_a_program() {
    let directory = tempfile::Builder::new().prefix("naïve dir ").tempdir().unwrap();
    let as_saved_on_windows = format!("\u{feff}{}", PROGRAM.replace('\n', "\r\n"));
    let path = directory.path().join("sub/../my prog.jl");
    fs::create_dir(directory.path().join("sub")).unwrap();
    let reader = start_on(&path, as_saved_on_windows, patient()).unwrap();
    let world = World::new(reader.clone());
    check_all(&world);
    values_survive_a_round_trip(&world);
    assert_eq!((reader.warnings(), world.facts.failure()), (vec![], None));

    let saved = directory.path().join("out.jlir");
    reader.save(&["pick(1, 2)".into()], &saved).unwrap();
    let capture = Rc::new(Reader::open(&saved).unwrap());
    let world = World::new(capture.clone());
    check_all(&world);
    assert_eq!(capture.calls(), ["pick(1, 2)"]);
    assert_eq!(world.facts.failure(), None);

    let text = unzipped(&saved);
    assert!(text.contains(r"my\20prog.jl") && !text.contains(r"na\c3\afve"));
}

#[test]
fn an_earlier_type_is_told_from_its_successor() {
    let directory = tempfile::tempdir().unwrap();
    let program = "struct Tin{T}; x::Real; end; const Old = Tin\n\
                   @static VERSION < v\"1.12-\" || @eval struct Tin{T}; x::T; end";
    let reader = start_on(&directory.path().join("a.jl"), program, patient()).unwrap();
    let world = World::new(reader.clone());
    let (old, new) = (ty(&world, "Old{Int}"), ty(&world, "Tin{Int}"));
    let shown = world.types.show(old);
    assert_eq!(world.types.show(new), "Tin{Int64}");
    assert_eq!(shown.starts_with("@world(Tin, "), old != new, "{shown}");
    assert_eq!(ty(&world, &world.types.show_qualified(old)), old);

    let saved = directory.path().join("out.jlir");
    reader.save(&[], &saved).unwrap();
    let world = World::new(Rc::new(Reader::open(&saved).unwrap()));
    assert_eq!(world.types.show(ty(&world, "Old{Int}")), shown);
}

fn check_all(world: &World) {
    the_program_sees_nothing_of_the_server(world);
    definitions(world);
    globals(world);
    tables_keep_order_and_ambiguities(world);
    method_flags(world);
    bodies(world);
    expansions(world);
    folds(world);
    references(world);
}

fn global(world: &World, module: Module, name: &str) -> Global {
    world.global(module, world.types.sym(name)).unwrap()
}

fn base(world: &World, name: &str) -> Val {
    let Global::Constant(val) = global(world, Module::BASE, name) else { panic!("{name}") };
    val
}

fn run(world: &World, call: &[Val]) -> Val {
    let Some(Folded::Returned(val)) = world.fold(call, None) else { panic!("{call:?}") };
    val
}

fn the_program_sees_nothing_of_the_server(world: &World) {
    let empty = world.types.intern_value(Value::String([].into()));
    assert_eq!(svec(world, "AT_START"), [world.types.int(0), empty, Val::FALSE, Val::FALSE, empty]);
}

fn definitions(world: &World) {
    let types = &world.types;
    let of = |text| types.definition(types.as_data(types.unwrap(ty(world, text))).unwrap().0);
    let account = of("Account");
    let [var] = account.params[..] else { panic!() };
    assert_eq!(var, types.var(types.sym("T"), Ty::BOTTOM, ty(world, "Real")));
    let one = types.value_param(types.int(1));
    assert_eq!(account.supertype, types.data(TypeName::ABSTRACT_ARRAY, &[var, one]));
    let fields = account.fields.iter().map(|f| (types.text(f.name), f.ty, f.is_const, f.is_atomic));
    let history = types.data(TypeName::ARRAY, &[var, one]);
    assert_eq!(
        fields.collect::<Vec<_>>(),
        [
            ("owner", Ty::STRING, true, false),
            ("balance", var, false, true),
            ("history", history, false, false)
        ]
    );
    assert_eq!((account.shape, account.initialized), (Shape::Mutable, 2));
    assert_eq!(of("Rgb").shape, Shape::Primitive { bytes: 3 });
    assert_eq!(of("Real").shape, Shape::Abstract);
    assert!(of("NamedTuple").fields.is_empty() && of("Tuple").params.is_empty());

    let pick = of("typeof(pick)");
    let function = pick.function.unwrap();
    assert_eq!((types.text(function.name), function.is_global, pick.max_args), ("pick", true, 3));
    let latest = of("typeof(Core._call_latest)").function.unwrap();
    assert_eq!(types.text(latest.name), "invokelatest");
    let heuristics = ["typeof(getindex)", "typeof(iterate)", "typeof(<<)", "typeof(sin)"];
    assert_eq!(heuristics.map(|function| of(function).constprop_heuristic), [2, 3, 4, 0]);
}

fn globals(world: &World) {
    let variable = |declared, is_assigned| Global::Variable { declared, is_assigned };
    assert_eq!(
        ["untyped", "typed", "declared", "absent"].map(|name| global(world, Module::MAIN, name)),
        [
            variable(Ty::ANY, true),
            variable(Ty::FLOAT64, true),
            variable(Ty::INT, false),
            Global::Undefined
        ]
    );
    assert_eq!(constant(world, "sin"), base(world, "sin"));
    let picky = Module(world.types.sym("Main.Picky"));
    assert_eq!([picky, Module::MAIN].map(|module| world.max_methods(module)), [Some(1), Some(3)]);
}

fn tables_keep_order_and_ambiguities(world: &World) {
    let table = methods_of(world, "pick");
    let on_line = |line| *table.iter().find(|&&id| world.method(id).unwrap().line == line).unwrap();
    let [left, right, neither, both] = [21, 22, 23, 24].map(on_line);
    assert_eq!((table.len(), table[3]), (4, neither));
    let rivals =
        [left, right, neither, both].map(|id| world.method(id).unwrap().ambiguous_with.clone());
    assert_eq!(rivals, [vec![right], vec![left], vec![], vec![]]);

    // These two are among methods that Julia 1.10 lists in no particular order.
    let rules = signature(world, "promote_rule(::Any...)");
    let rules = world.facts.methods(&world.types, rules).unwrap();
    let position = |arguments: &str, variables: &str| {
        let rule =
            ty(world, &format!("(Tuple{{typeof(promote_rule), {arguments}}} where {variables})"));
        rules.iter().position(|entry| world.types.equal(entry.signature, rule)).unwrap()
    };
    let narrow = position("Type{<:AbstractIrrational}, Type{T}", "T<:Real");
    assert!(narrow < position("Type{S}, Type{T}", "{S<:AbstractIrrational, T<:Number}"));
}

fn method_flags(world: &World) {
    let id = methods_of(world, "promised")[0];
    let method = world.method(id).unwrap();
    assert_eq!((method.file.as_str(), method.is_users), ("my prog.jl", true));
    assert_eq!((method.argument_count, method.is_vararg), (4, true));
    assert_eq!(
        (method.constprop, method.nospecialize, method.called),
        (ConstProp::Aggressive, 2, 1)
    );
    assert!(method.assumes.contains(Assumptions::CONSISTENT | Assumptions::TERMINATES_GLOBALLY));
    assert!(!method.assumes.contains(Assumptions::NOTHROW));
    assert_eq!(world.facts.body(&world.types, id).unwrap().inlining, Inlining::Always);

    let from_base = methods_of(world, "isnothing")[0];
    let method = world.method(from_base).unwrap();
    assert_eq!((method.file.as_str(), method.is_users), ("some.jl", false));
    assert_eq!(world.facts.source(from_base), None);
}

fn bodies(world: &World) {
    let types = &world.types;
    let id = methods_of(world, "guarded")[0];
    let statements = world.facts.body(types, id).unwrap().statements;
    let lines = |wanted: &dyn Fn(&crate::ir::Statement) -> bool| {
        let calls = statements.iter().filter(|s| matches!(s.op, Op::Call(_)) && wanted(s));
        calls.map(|statement| statement.line).collect::<Vec<_>>()
    };
    assert_eq!(lines(&|statement| statement.inbounds), [28]);
    assert_eq!(lines(&|statement| statement.inlining == Inlining::Never), [29]);
    assert!(lines(&|_| true).iter().all(|line| (28..=33).contains(line)), "macros keep our lines");
    assert!(statements.iter().any(|s| s.op.operands().contains(&Operand::StaticParam(0))));

    let handler = statements[0].op.target().unwrap() as usize;
    let leaves_the_try = |s: &crate::ir::Statement| s.op == Op::Leave(vec![0]);
    assert!(statements[..handler].iter().any(leaves_the_try));
    assert!(!statements[handler..].iter().any(leaves_the_try));

    let foreign = statements.iter().rev().find_map(|statement| match &statement.op {
        Op::Foreign(foreign) => Some((foreign.name, foreign.returns, &foreign.parameter_types[..])),
        _ => None,
    });
    assert_eq!(foreign, Some((Some(types.sym("cos")), Ty::FLOAT64, &[Ty::FLOAT64][..])));

    let written = (1..).zip(PROGRAM.lines().map(String::from));
    assert_eq!(world.facts.source(id).unwrap(), written.skip(25).take(9).collect::<Vec<_>>());

    let maker = world.facts.body(types, methods_of(world, "opaque")[0]).unwrap();
    let closure = maker.statements.iter().find_map(|statement| match &statement.op {
        Op::NewOpaqueClosure { method, operands } => Some((MethodId(*method), operands)),
        _ => None,
    });
    let (closure, operands) = closure.unwrap();
    assert_eq!((operands.len(), operands[3]), (5, Operand::Literal(Val::TRUE)));
    assert!(world.method(closure).unwrap().is_opaque_closure);
    assert_eq!(world.facts.body(types, closure).unwrap().argument_count, 2);

    let location = world.facts.body(types, methods_of(world, "location")[0]).unwrap();
    let Op::Return(Operand::Literal(file)) = location.statements[0].op else { panic!() };
    assert!(matches!(types.value(file), Value::Opaque { ty: Ty::STRING, .. }));
}

fn expansions(world: &World) {
    let id = methods_of(world, "count_fields")[0];
    let expand = |call| world.facts.expansion(&world.types, id, signature(world, call)).unwrap();
    let Expansion::Body(body) = expand("count_fields(1 => 2)") else { panic!() };
    let two = Op::Return(Operand::Literal(world.types.int(2)));
    assert!(body.statements.iter().any(|statement| statement.op == two));
    assert!(matches!(expand("count_fields(1)"), Expansion::Refused));
    assert!(matches!(expand("count_fields(::Pair)"), Expansion::Refused));
    assert!(matches!(expand("count_fields(1, 2)"), Expansion::Refused));
    assert!(world.method(id).unwrap().is_generated);
}

fn folds(world: &World) {
    let types = &world.types;
    let [zero, one, two] = [0, 1, 2].map(|n| types.int(n));
    let threw = Folded::Threw(Some(world.types.sym("DivideError")));
    assert_eq!(world.fold(&[base(world, "div"), one, zero], None), Some(threw));
    assert_eq!(run(world, &[base(world, "+"), one, one]), two);
    let least_specific = methods_of(world, "pick").pop();
    let invoked = world.fold(&[constant(world, "pick"), one, one], least_specific);
    assert_eq!(invoked, Some(Folded::Returned(types.int(3))));

    for text in ["Dict", "(Pair{T,<:Vector{T}} where T<:Real)", "(Pair{T,Ref{T} where T} where T)"]
    {
        let whole = types.param_value(ty(world, text));
        let open = run(world, &[base(world, "unwrap_unionall"), whole]);
        assert_eq!(types.as_type(open), Some(types.unwrap(ty(world, text))), "{text}");
        assert_eq!(run(world, &[base(world, "rewrap_unionall"), open, whole]), whole, "{text}");
    }

    // The free `V` must not be captured by the `V` that `Dict` still binds.
    let free = types.var(types.sym("V"), Ty::BOTTOM, Ty::ANY);
    let apply = |head, param| {
        let Global::Constant(apply) = global(world, Module::CORE, "apply_type") else { panic!() };
        types.as_type(run(world, &[apply, head, types.param_value(param)])).unwrap()
    };
    let Type::Where { var, body } = *types.get(apply(base(world, "Dict"), free)) else { panic!() };
    assert_eq!(types.as_data(body).unwrap().1, [free, var]);
    assert_ne!(var, free);
    assert_eq!(apply(base(world, "Vararg"), Ty::INT), types.vararg(Ty::INT, None));
}

fn references(world: &World) {
    let (id, call) = (methods_of(world, "promised")[0], signature(world, "promised(sqrt, 2)"));
    let reference = world.facts.reference(&world.types, id, call).unwrap();
    let statements = world.facts.body(&world.types, id).unwrap().statements;
    assert_eq!((reference.returns, reference.statements.len()), (Ty::FLOAT64, statements.len()));
    assert!(reference.statements.ends_with(&[Some(Ty::FLOAT64), None]));
    assert!(reference.typed.contains("::Float64") && reference.optimized.contains("sqrt_llvm"));
}

fn values_survive_a_round_trip(world: &World) {
    for (position, value) in (1..).zip(svec(world, "VALUES")) {
        let check = [constant(world, "is_value"), world.types.int(position), value];
        let shape = world.types.value(value);
        assert_eq!(world.fold(&check, None), Some(Folded::Returned(Val::TRUE)), "{shape:?}");
        assert_eq!(run(world, &[base(world, "identity"), value]), value, "{shape:?}");
    }
}

#[test]
fn reads_every_method_of_the_functions_in_base() {
    let reader = live_reader(
        "const PATTERNS = Core.svec(unique(Tuple{Core.Typeof(getglobal(Base, name)), Vararg{Any}}
            for name in names(Base; all = true) if isconst(Base, name) && isdefined(Base, name) &&
            getglobal(Base, name) isa Union{Function,DataType,UnionAll})...)",
    );
    let world = World::new(reader.clone());
    let types = &world.types;
    let mut read = 0;
    for pattern in svec(&world, "PATTERNS") {
        for entry in world.facts.methods(types, types.as_type(pattern).unwrap()).unwrap() {
            let method = world.method(entry.method).unwrap();
            assert_eq!(method.signature, entry.signature);
            assert!(!method.file.starts_with('/'), "{}", method.file);
            let is_read = world.facts.body(types, entry.method).is_some();
            let has_no_code = method.is_generated || method.line == 0;
            assert!(is_read || has_no_code, "{}:{}", method.file, method.line);
            read += usize::from(is_read);
        }
    }
    assert!(read > 10_000, "{read}");

    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("base.jlir");
    reader.save(&[], &path).unwrap();
    let text = unzipped(&path);
    let stored = World::new(Rc::new(Reader::open(&path).unwrap()));
    let names = text.lines().filter_map(|line| line.strip_prefix("definition ")?.rsplit_once('.'));
    for (module, name) in names.filter(|(_, name)| !name.contains(['\\', '~'])) {
        let type_name = stored.types.name_in(Module(stored.types.sym(module)), name);
        assert!(stored.facts.definition(&stored.types, type_name).is_some(), "{module}.{name}");
    }
    assert_eq!(text.split([' ', '\n']).find(|atom| atom.contains("/share/julia/stdlib")), None);
    assert_eq!((reader.warnings(), world.facts.failure()), (vec![], None));
}

fn unzipped(path: &Path) -> String {
    std::io::read_to_string(flate2::read::GzDecoder::new(fs::File::open(path).unwrap())).unwrap()
}
