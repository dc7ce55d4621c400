use std::fs;
use std::rc::Rc;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::Reader;
use super::capture;
use super::request::RequestLine;
use super::syntax::{Items, parse_line};
use super::terms::Terms;
use crate::ir::{Op, Operand, Slot};
use crate::testing::{captured, constant, signature};
use crate::types::{Module, Shape, Ty, TypeName};
use crate::world::{Expansion, Folded, MethodId, World};

/// Never to be made again: every later version must still open this one.
const FORMAT_1: &str = include_str!("../../tests/formats/capture-1.jlir");

fn facts_of(text: &str) -> Vec<(&str, &str)> {
    let after = |header| text.lines().skip_while(move |line| !line.starts_with(header)).skip(1);
    after("index ")
        .take_while(|line| !line.starts_with("answers "))
        .zip(after("answers "))
        .collect()
}

fn holding(facts: &[(&str, &str)]) -> World {
    captured(capture::text([1, 12, 5], &[], facts).as_bytes())
}

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    Reader::from_bytes(bytes.as_ref()).err().expect("it opened").to_string()
}

/// Asks everything that the fixture holds, and counts the answers.
fn ask_all(world: &World) -> usize {
    let (types, facts) = (&world.types, &world.facts);
    let Ok(call) = facts.signature(types, "area(Disc(2.0))") else { return 0 };
    let Some(&[function, ..]) = types.params_of(call, TypeName::TUPLE) else { return 1 };
    let table = facts.methods(types, types.data(TypeName::TUPLE, &[function, Ty::VARARG]));
    let disc = types.name_in(Module::MAIN, "Disc");
    let mut found = vec![
        facts.definition(types, disc).is_some(),
        world.global(Module::MAIN, types.sym("TURN")).is_some(),
        world.max_methods(Module::MAIN).is_some(),
    ];
    for method in table.into_iter().flatten().map(|entry| entry.method) {
        found.push(world.code(method, call).is_some());
        found.push(facts.source(method).is_some());
        found.push(facts.reference(types, method, call).is_some());
    }
    2 + found.into_iter().filter(|&is_found| is_found).count()
}

#[test]
fn a_capture_is_read_by_the_rules_that_it_holds_the_facts_for() {
    let marked = [("rules", "own")];
    for (minor, facts, series) in
        [(10, &marked[..], 10), (11, &marked, 11), (10, &[], 12), (11, &[], 12), (13, &[], 13)]
    {
        let reader = Reader::from_text(capture::text([1, minor, 4], &[], facts)).unwrap();
        let says_so = reader.warnings().concat().contains("capture the call again");
        let rules = World::new(Rc::new(reader)).release.rules;
        assert_eq!((rules.series, says_so), ([1, series], series != minor), "{minor} {facts:?}");
    }
}

#[test]
fn opens_a_capture_of_format_1() {
    let reader = Rc::new(Reader::from_bytes(FORMAT_1.as_bytes()).unwrap());
    assert_eq!(reader.calls(), ["area(Disc(2.0))"]);
    let world = World::new(reader.clone());
    let (types, facts) = (&world.types, &world.facts);
    assert_eq!((reader.is_live(), ask_all(&world)), (false, 8));

    let disc = types.name_in(Module::MAIN, "Disc");
    let call = signature(&world, "area(Disc(2.0))");
    assert_eq!(types.as_data(call).unwrap().1[1], types.data(disc, &[Ty::FLOAT64]));
    let definition = types.definition(disc);
    assert_eq!(
        (definition.shape, definition.fields[0].ty),
        (Shape::Immutable, definition.params[0])
    );
    assert_eq!(constant(&world, "TURN"), types.bits(Ty::FLOAT64, 0x40191eb851eb851f));

    let method = world.method(MethodId(1)).unwrap();
    assert_eq!((types.text(method.name), &*method.file, method.line), ("area", "shapes.jl", 5));
    let body = facts.body(types, MethodId(1)).unwrap();
    assert_eq!(body.statements[0].op, Op::Read(Operand::Global(Module::MAIN, types.sym("/"))));
    assert_eq!(facts.source(MethodId(1)).unwrap()[0].1, "area(d::Disc) = TURN * d.radius^2 / 2");
    assert_eq!(facts.reference(types, MethodId(1), call).unwrap().returns, Ty::FLOAT64);
    let halved = world.fold(&[constant(&world, "div"), types.int(7), types.int(2)], None);
    assert_eq!(halved, Some(Folded::Returned(types.int(3))));
    assert_eq!(facts.failure(), None);
}

#[test]
fn a_missing_fact_is_unknown_but_a_missing_definition_is_damage() {
    let world = captured(FORMAT_1.as_bytes());
    let (types, facts) = (&world.types, &world.facts);
    assert!(world.method(MethodId(99)).is_none() && facts.methods(types, Ty::TUPLE).is_none());
    let message = facts.signature(types, "other(1)").unwrap_err();
    assert!(message.contains("does not hold this call") && message.ends_with("area(Disc(2.0))"));
    assert_eq!(facts.failure(), None);

    types.definition(types.name_in(Module::MAIN, "Absent"));
    assert!(facts.failure().unwrap().contains("damaged: it has no answer to `definition Main.Abs"));
}

#[test]
fn line_ends_and_a_byte_order_mark_do_not_matter() {
    let resaved = format!("\u{feff}{}", FORMAT_1.replace('\n', "\r\n"));
    assert_eq!(ask_all(&captured(resaved.as_bytes())), 8);
}

#[test]
fn names_what_is_wrong_with_a_file() {
    assert!(refusal("").contains("not a capture"));
    assert!(refusal("f(x) = 1\n").contains("not a capture"));
    assert!(refusal(FORMAT_1.replacen("capture 1", "capture 2", 1)).contains("update rlyeh"));
    assert!(refusal(&FORMAT_1[..FORMAT_1.len() / 2]).contains("cut short"));
    assert!(refusal(FORMAT_1.replace("radius", "radios")).contains("checksum"));
    assert!(refusal(capture::text([1, 12, 5], &[], &[("a", "b\nc")])).contains("index"));
}

#[test]
fn supertypes_that_form_a_cycle_are_refused_with_their_line() {
    let under = |parent: &str| {
        format!("(vars :T 0 bottom Core.Any) {parent} abstract (fields) 0 nothing 0 0 0")
    };
    let facts = [
        ("definition Main.A", &*under("(Main.B '1)")),
        ("definition Main.B", &*under("(Main.A '1)")),
    ];
    let refused = refusal(capture::text([1, 12, 5], &[], &facts));
    assert!(refused.contains("the supertypes of Main.A form a cycle, at line 8"), "{refused}");
}

#[test]
fn a_large_capture_is_gzipped_and_replaces_the_old_file_whole() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("ünï code.jlir");
    fs::write(&path, "old").unwrap();
    let calls = vec!["f(\"a\nb\") # \\ ~".repeat(10_000)];
    let reader = Reader::from_bytes(FORMAT_1.as_bytes()).unwrap();
    reader.save(&calls, &path).unwrap();
    assert_eq!(Reader::open(&path).unwrap().calls(), calls);
    let zipped = fs::read(&path).unwrap();
    assert!(zipped.len() < 10_000 && refusal(&zipped[..zipped.len() - 9]).contains("cut short"));

    let occupied = directory.path().join("directory");
    fs::create_dir(&occupied).unwrap();
    assert!(reader.save(&calls, &occupied).unwrap_err().to_string().contains("cannot write"));
    assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 2);
}

#[test]
fn a_term_is_spelled_as_it_was_read_whatever_was_interned_before() {
    let terms = [
        r#"-5 true nothing bottom :a.b\20\28 "\ff\00\7e " @Base.Math \31st.Odd\2ename~2"#,
        "(where :T 0 bottom Core.Any (where :T 1 '1 Core.Any (Core.Tuple '1 (vararg '2 3))))",
        "(union Core.Nothing (Core.Array (var :T 4 bottom Core.Real) 1)) (vararg Core.Any)",
        "(struct (Core.Tuple Core.UInt128) (bits Core.UInt128 #ffffffffffffffffffffffffffffffff))",
        "(svec (typename Core.Array) (intrinsic :add_int) (object Core.Expr 7) (svec))",
    ];
    let world = holding(&[]);
    for text in terms.iter().chain(terms.iter().rev()) {
        let nodes = parse_line(text).unwrap();
        let mut reader = Terms::new(&world.types);
        let values: Vec<_> = Items::new(&nodes).all(|items| reader.value(items)).unwrap();
        let mut request = RequestLine::new(&world.types, "fold");
        assert_eq!(request.values(&values).text().unwrap(), format!("fold {text}"));
    }
}

#[test]
fn a_type_that_is_too_long_as_text_is_not_asked_about() {
    let world = holding(&[]);
    let huge = (0..100).fold(Ty::INT, |part, _| world.types.data(TypeName::TUPLE, &[part, part]));
    assert_eq!(RequestLine::new(&world.types, "methods").ty(huge).text(), None);
}

fn with_code(code: &str) -> World {
    let body = format!("(vars :T 0 bottom Core.Any) 1 (flags) nothing (slots :f :x) {code}");
    holding(&[("body 1", &body), ("expansion 1 Core.Any", "refused")])
}

#[test]
fn lines_and_flags_carry_on_from_one_statement_to_the_next() {
    let world = with_code("+7 !1 =2 $1 (gotoifnot 4 boundscheck) +-2 !0 (goto 1) (return _2)");
    let statements = world.facts.body(&world.types, MethodId(1)).unwrap().statements;
    assert_eq!(
        Vec::from_iter(statements.into_iter().map(|s| (s.line, s.inbounds, s.assigns, s.op))),
        [
            (7, true, Some(Slot(1)), Op::Read(Operand::StaticParam(0))),
            (7, true, None, Op::GotoIfNot(Operand::BoundsCheck, 3)),
            (5, false, None, Op::Goto(0)),
            (5, false, None, Op::Return(Operand::Slot(Slot(1)))),
        ]
    );
    let expansion = world.facts.expansion(&world.types, MethodId(1), Ty::ANY);
    assert!(matches!(expansion, Some(Expansion::Refused)));
}

#[test]
fn refuses_code_that_the_engine_could_not_index() {
    crate::explore::on_engine_thread(refuse_each_fault).unwrap().join().unwrap();
}

fn refuse_each_fault() {
    let deep = format!("(return {}{})", "(svec ".repeat(100_000), ")".repeat(100_000));
    for (code, problem) in [
        ("nothing", "runs off its end"),
        ("(goto 2)", "jump leads outside"),
        ("(enter 9) (return 1)", "jump leads outside"),
        ("(goto 0)", "an index in range"),
        ("(return %2)", "names no statement"),
        ("%2 %1 (return 1)", "as in a cycle"),
        ("=2 (gotoifnot 2 true) (return 1)", "without a value is assigned"),
        ("(gotoifnot 3 _2) 1 (return %2)", "may not have run"),
        ("(return Core.Type)", "has 0 parameters, not 1"),
        ("(enter 4) (leave 1) (return %2) (return 1)", "without a value is used"),
        ("(enter 5) (leave 1) (leave 1) (return 1) (return 1)", "not the innermost"),
        ("(enter 3) (goto 3) (return 1)", "into or out of a `try`"),
        ("(enter 4) (pop_exception %1) (return 1) (return 1)", "outside its handler"),
        ("(return _3)", "an index in range"),
        ("=3 1 (return 1)", "an index in range"),
        ("(return $2)", "an index in range"),
        ("(return '2)", "a bound variable"),
        ("(leave 2) (return 1)", "names no `enter`"),
        ("(call) (return 1)", "operand is missing"),
        ("(return 1 2)", "no more items"),
        ("+-1 (return 1)", "line is out of range"),
        ("(return (union Core.Any))", "a union"),
        ("(return 1", "bad syntax at column"),
        (&deep, "nest too deeply"),
    ] {
        let world = with_code(code);
        assert!(world.facts.body(&world.types, MethodId(1)).is_none());
        let failure = world.facts.failure().unwrap();
        assert!(failure.contains("damaged") && failure.contains(problem), "{failure}");
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn a_changed_byte_is_noticed(at in 0..FORMAT_1.len() - 1, flipped in 1u8..) {
        let mut bytes = FORMAT_1.as_bytes().to_vec();
        bytes[at] ^= flipped;
        prop_assert!(Reader::from_bytes(&bytes).is_err());
    }

    /// The checksum is made to match, so that the damage reaches the parsers.
    #[test]
    fn a_damaged_answer_never_panics(
        which: prop::sample::Index,
        at: prop::sample::Index,
        removed in 0..6usize,
        inserted in prop::sample::select(&["", " ", "(", ")", "0", "9", "99999999999", "'", "\\", "é", "%", "~"][..]),
    ) {
        let mut facts = facts_of(FORMAT_1);
        let which = which.index(facts.len());
        let answer = facts[which].1;
        let at = at.index(answer.len());
        let damaged = [&answer[..at], inserted, answer.get(at + removed..).unwrap_or("")].concat();
        facts[which].1 = &damaged;
        if let Ok(reader) = Reader::from_text(capture::text([1, 12, 5], &[], &facts)) {
            prop_assert!(ask_all(&World::new(Rc::new(reader))) <= 8);
        }
    }
}

#[test]
fn a_line_is_atoms_and_lists_with_one_space_between_them() {
    for line in ["", "a", "()", "(() a) b", "((a b) (c)) é"] {
        assert!(parse_line(line).is_ok(), "{line}");
    }
    let faults =
        [" a", "a ", "a  b", "( a)", "(a )", "a(b)", "(a)b", "(a)(b)", "(a", "a)", ")", "("];
    for (line, column) in faults.into_iter().zip([1, 3, 3, 2, 4, 2, 4, 4, 3, 2, 1, 2]) {
        let problem = parse_line(line).err().unwrap().0;
        assert_eq!(problem, format!("bad syntax at column {column}"), "{line}");
    }
}
