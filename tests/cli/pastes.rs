use std::fs::{self, File};
use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Value, json};

use crate::{AWKWARD, Run, run, without_julia};

const REPORT: &str = "tests/pastes/report.md";
const LAYERS: &str = "tests/pastes/layers.txt";

fn objects(arguments: &[&str]) -> Vec<Value> {
    let ran = run(&[arguments, &["--format=json"]].concat());
    assert!(ran.status < 2, "{}", ran.err);
    ran.objects()
}

fn column(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

fn piped(arguments: &[&str], input: impl AsRef<[u8]>) -> Run {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, input).unwrap();
    Run::of(without_julia(arguments).arg("-").stdin(File::open(&file).unwrap()))
}

#[test]
fn reads_cthulhus_views_and_skips_its_menus() {
    let [outer, inner] = &objects(&["show", "tests/pastes/cthulhu.txt"])[..] else { panic!() };
    assert_eq!(outer["call"], "weigh(::Float64,::Vector{Any})");
    assert_eq!(column(&outer["statements"], "cost"), json!([4, 7, 20, 1000, 0]));
    let types = json!(["Float64", "Any", "Tuple{Float64, Int64}", "Any", null]);
    assert_eq!(column(&outer["statements"], "type"), types);
    assert_eq!(column(&outer["statements"], "line"), json!([2, 3, 3, 3, 3]));
    assert_eq!(outer["statements"][3]["remarks"][0], "[constprop] Disabled by entry heuristic");
    assert_eq!(inner["return_type"], "Tuple{Float64, Int64}");
    assert_eq!(column(&inner["statements"], "text"), json!(["Core.tuple(x, 1)", "return %1"]));
}

#[test]
fn reads_the_layout_of_julia_1_0() {
    let [listing] = &objects(&["show", "tests/pastes/julia-1.0.txt"])[..] else { panic!() };
    assert_eq!(listing["return_type"], "Union{Float64, Int64}");
    let callees = json!([
        "getfield", "sitofp", "lt_float", "ifelse", null, null, "isa", null, null, "complain", null
    ]);
    assert_eq!(column(&listing["statements"], "callee"), callees);
    assert_eq!(column(&listing["statements"], "cost"), json!([0, 1, 2, 1, 0, 0, 1, 0, 0, 0, 0]));
}

#[test]
fn reads_nested_listings_quotes_and_printed_costs() {
    let listings = Value::from(objects(&["show", "tests/pastes/shapes.txt"]));
    let count = |listing: &Value| listing["statements"].as_array().unwrap().len();
    assert_eq!(listings.as_array().unwrap().iter().map(count).collect::<Vec<_>>(), [4, 2, 12, 8]);
    assert_eq!(column(&listings, "return_type"), json!([null, null, "Any", "Int64"]));
    assert_eq!(listings[2]["statements"][1]["cost"], i64::MAX);
    assert_eq!(column(&listings[3]["statements"], "cost"), json!([0, 0, 1, 0, 1, 40, 0, 0]));
    assert!(!listings.to_string().contains("not understood"));
}

#[test]
fn a_diff_is_two_listings() {
    let path = "tests/pastes/change.diff";
    let listings = Value::from(objects(&["show", path]));
    assert_eq!(column(&listings, "call"), json!(["listing 1 (before)", "listing 2 (after)"]));
    assert_eq!(column(&listings, "return_type"), json!(["Float64", "Int64"]));
    let [compared] = &objects(&["diff", path, "--against", "2"])[..] else { panic!() };
    assert_eq!((&compared["cost_before"], &compared["cost_after"]), (&json!(21), &json!(1)));
}

#[test]
fn a_fragment_keeps_every_row_and_says_what_it_lacks() {
    let path = "tests/pastes/fragment.txt";
    let [listing] = &objects(&["show", path])[..] else { panic!() };
    let statements = &listing["statements"];
    assert_eq!(column(statements, "id"), json!([41, 42, 43, 44, 60, 61, 62, 63, 64, 65]));
    assert_eq!(statements[2]["text"], "frobnicate the %42 widget");
    assert_eq!(statements[2]["remarks"], json!(["not understood, so kept as text (line 5)"]));
    assert_eq!(statements[4]["remarks"], json!(["%45 to %59 are left out above", "not shown: %7"]));
    assert_eq!((&listing["return_type"], &listing["inlineable"]), (&Value::Null, &Value::Null));

    // Code that is not shown may jump past %41 to %61, and past %61 to %65.
    let [merged] = &objects(&["diff", path])[..] else { panic!() };
    assert_eq!(
        (column(&merged["removed"], "id"), column(&merged["kept"], "id")),
        (json!([42]), json!([65]))
    );
}

#[test]
fn any_two_listings_of_a_report_are_compared() {
    let text = run(&["diff", REPORT, "--call", "1", "--against", "2"]).success();
    let has =
        |sign: char, code: &str| text.lines().any(|it| it.starts_with(sign) && it.contains(code));
    assert!(has(' ', "Base.mul_float(x, x)") && has('-', "Base.mul_float(y, y)"), "{text}");
    assert!(has('+', "invoke Main.square") && text.contains("cost 18 → 1030"), "{text}");
    run(&["show", REPORT, "--call", "norm2"]).refusal(&["several listings", "2  norm2(1.0, 2.0)"]);
    run(&["diff", AWKWARD, "--against", "1"]).refusal(&["only the listings of a paste"]);
}

#[test]
fn an_invoke_leads_to_the_listing_of_its_callee() {
    let [callee] = &objects(&["show", REPORT, "--call", "2", "--descend", "3"])[..] else {
        panic!()
    };
    assert_eq!(callee["signature"], "square(::Float64)");
    let screen = |keys| run(&["render", REPORT, "--keys", keys]).success();
    assert!(screen("").contains("square(::Float64)"));
    assert!(screen("<Down><Enter><Tab><Enter>").contains("(y, y)::Float64"));
    assert!(screen("<Down><Enter><Tab><Enter><Backspace>").contains("invoke Main.square"));
}

#[test]
fn cse_merges_only_what_the_text_proves_pure() {
    let twice = |code: &str| {
        let text = format!(
            "1 ─ %1 = Core.tuple(x, y)::Tuple{{Any, Any}}\n│   %2 = {code}\n│   %3 = {code}\n└──      return %3"
        );
        let merged = &piped(&["diff", "--format=json"], text).objects()[0];
        (
            merged["removed"].as_array().unwrap().len(),
            merged["after"].as_array().unwrap().last().unwrap()["text"].clone(),
        )
    };
    for pure in
        ["Base.mul_float(x, 2.0)::Float64", "(x isa Main.Int)::Bool", "Base.getfield(%1, 1)::Any"]
    {
        assert_eq!(twice(pure), (1, json!("return %2")), "{pure}");
    }
    for impure in [
        "Base.getfield(x, :a)::Int64",
        "invoke Main.f(x::Int64)::Int64",
        "Main.add_int(x, 1)::Any",
        "Base.add_int(Main.counter, 1)::Int64",
        "Core.tuple(Base.RefValue{Int64}(1))::Tuple{Base.RefValue{Int64}}",
        "%new(Main.Cell, x)::Cell",
        "Base.pointerref(x, 1, 1)::Int64",
    ] {
        assert_eq!(twice(impure), (0, json!("return %3")), "{impure}");
    }
    let reassigned =
        "1 ─ %1 = Base.neg_int(x)\n│        x = %1\n│   %3 = Base.neg_int(x)\n└──      return %3";
    assert_eq!(piped(&["diff", "--format=json"], reassigned).objects()[0]["removed"], json!([]));
}

#[test]
fn the_layers_change_what_the_engine_infers() {
    let row = |layers, id: usize| {
        objects(&["show", LAYERS, "--layers", layers])[0]["statements"][id - 1].clone()
    };
    assert_eq!(row("julia", 3)["remarks"], json!(["rlyeh infers Const(3)"]));
    assert_eq!(row("-const", 3)["remarks"], Value::Null);
    assert_eq!(row("julia", 4)["remarks"], json!(["rlyeh infers Conditional(x, Int64, Nothing)"]));
    assert_eq!(row("-conditional", 6)["element"], "Union{Nothing, Int64}");
    assert_eq!(row("-conditional", 6)["type"], "Int64");
    assert_eq!(row("-partial", 8)["element"], "Int64");
    assert_eq!(row("+range", 9)["facts"]["range"], "in 0:15");
    assert_eq!(row("julia", 13)["remarks"], json!(["late may be undefined"]));
}

#[test]
fn check_finds_boxes_and_dynamic_calls() {
    let found = |path, nth: usize| objects(&["check", path])[nth]["findings"].clone();
    let (global, boxed) = (&found(REPORT, 1)[0], &found(LAYERS, 0)[0]);
    assert_eq!((&global["kind"], &global["line"]), (&json!("dynamic-call"), &json!(27)));
    assert_eq!(
        (&global["cause"]["kind"], &global["cause"]["name"]),
        (&json!("untyped-global"), &json!("scale"))
    );
    assert_eq!((&boxed["kind"], &boxed["cause"]["name"]), (&json!("box"), &json!("kept")));
    assert_eq!(boxed["also"][0]["message"], "dynamic call of log");
    assert_eq!(found(REPORT, 0), json!([]));
}

#[test]
fn a_finding_starts_with_its_gravest_symptom() {
    let text = "MethodInstance for f(::Body)
Arguments
  #self#::Core.Const(Main.f)
  b::Body
Body::Any
1 ─ %1 = Base.getproperty(b, :mass)::Real
│   %2 = Core.typeassert(%1, Main.Small)::Union{Float64, Int64}
│   %3 = Main.g(%2)::Float64
│   %4 = Main.h(%1)::Any
└──      return %4
";
    let ran = piped(&["check", "--unions", "--format=json"], text);
    let findings = &ran.objects()[0]["findings"];
    assert_eq!(column(findings, "kind"), json!(["dynamic-call"]));
    assert_eq!(findings[0]["cause"]["name"], "mass");
    assert_eq!(column(&findings[0]["also"], "kind"), json!(["small-union"]));
}

#[test]
fn what_needs_julia_says_how_to_get_it() {
    let needs =
        |arguments: &[&str]| run(arguments).refusal(&["needs Julia", "--call", "julialang.org"]);
    needs(&["show", LAYERS, "--stage", "optimized"]);
    needs(&["diff", LAYERS, "--pass", "inlining"]);
    needs(&["verify", LAYERS]);
    needs(&["check", "tests/pastes/shapes.txt", "--call", "1"]);
}

#[test]
fn standard_input_takes_a_paste_in_any_encoding_or_a_capture() {
    let text = fs::read_to_string(LAYERS).unwrap();
    let expected = piped(&["show"], &text).success();
    let units = || "\u{feff}".encode_utf16().chain(text.encode_utf16());
    let (little, big): (Vec<_>, Vec<_>) = (
        units().flat_map(u16::to_le_bytes).collect(),
        units().flat_map(u16::to_be_bytes).collect(),
    );
    for bytes in [little, big, format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes()] {
        assert_eq!(piped(&["show"], bytes).success(), expected);
    }
    let arguments = ["show", "--call", "label(::Any)"];
    assert_eq!(
        piped(&arguments, fs::read(AWKWARD).unwrap()).success(),
        run(&[&arguments[..], &[AWKWARD]].concat()).success()
    );
}

#[test]
fn escape_sequences_are_shown_and_never_sent() {
    let text = "MethodInstance for f\x1b]0;title\x07(::Int64)\nBody::A\u{9b}2J\n    @ a\x1b[2J.jl:1 within `f`\n\
        1 ─ %1 = g\x07(\"\x1b[2J\u{202e}\")::Any \x08\n└──      return %1";
    for arguments in [&["show"][..], &["show", "--format=json"], &["check"], &["diff"], &["render"]]
    {
        let ran = piped(arguments, text);
        assert!(
            !ran.out.contains(|c: char| (c.is_control() && c != '\n') || c == '\u{202e}'),
            "{:?}",
            ran.out
        );
        assert!(ran.out.contains("\\u{1b}[2J"), "{}", ran.out);
    }
}

#[test]
fn too_much_text_is_refused_under_a_cap_on_memory() {
    let mut zipper = GzEncoder::new(Vec::new(), Compression::fast());
    zipper.write_all(&vec![b'a'; 1 << 20]).unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, zipper.finish().unwrap().repeat(300)).unwrap();
    let mut capped = std::process::Command::new("/bin/sh");
    capped
        .args(["-c", "ulimit -v 1048576; exec \"$0\" show \"$1\"", crate::BINARY])
        .arg(file.path());
    // Beside the engine's stack, the cap may leave too little to reach the limit.
    Run::of(&mut capped).refusal(&["cannot read"]);
    run(&["show", file.path().to_str().unwrap()]).refusal(&["more than 256 MiB"]);
}

#[test]
fn an_integer_has_the_width_of_what_it_is_used_with() {
    let text = "1 ─ %1 = Base.trunc_int(Int32, x)::Int32\n│   %2 = (%1 === 1)::Bool\n│   %3 = Base.add_int(%1, 1)::Int32\n\
        │   %4 = Core.tuple(1)::Tuple{Int64}\n│   %5 = Core.tuple(1)::Tuple{Int8}\n└──      return %5";
    let statements = &piped(&["show", "--format=json"], text).objects()[0]["statements"];
    assert_eq!(
        column(statements, "remarks"),
        json!([null, null, null, ["rlyeh infers Const((1,))"], null, null])
    );
    assert_eq!(statements[2]["cost"], 0);
    assert_eq!(piped(&["diff", "--format=json"], text).objects()[0]["removed"], json!([]));
}

fn shown(text: &str) -> Vec<Value> {
    piped(&["show", "--format=json"], text).objects()
}

#[test]
fn reads_the_forms_of_julia_1_11_and_1_13() {
    let [older] = &objects(&["show", "tests/pastes/julia-1.11.txt"])[..] else { panic!() };
    assert_eq!(older["statements"][4]["callee"], "jl_alloc_genericmemory");
    assert_eq!(older["statements"][7]["remarks"], json!(["rlyeh infers Const(3)"]));
    run(&["check", "tests/pastes/julia-1.11.txt"]).success();

    let path = "tests/pastes/julia-1.13.txt";
    let [newer] = &objects(&["show", path])[..] else { panic!() };
    let rows = &newer["statements"];
    let callees = json!([
        "getfield",
        "memoryrefnew",
        "memoryrefget",
        "jl_string_ptr",
        "strlen",
        "scale",
        "+",
        "add_int",
        null
    ]);
    assert_eq!(column(rows, "callee"), callees);
    assert_eq!(column(rows, "cost"), json!([0, 1, 1, 1, 20, 20, 1000, 0, 0]));
    assert_eq!(rows[7]["remarks"], json!(["rlyeh infers Const(3)"]));
    assert_eq!(objects(&["check", path])[0]["findings"][0]["message"], "dynamic call of +");
}

#[test]
fn no_shape_of_a_builtin_is_a_certain_throw() {
    for call in [
        "Base.memoryrefnew(mem, i, false)::MemoryRef{Int64}",
        "Base.add_int(1, 2, 3)::Int64",
        "Base.add_int(...)::Int64",
        "Core.ifelse(true)::Int64",
        "Base.getfield((1, 2), 1, true, true, true)::Int64",
        "Core.typeassert(x)::Int64",
        "Core.tuple(1, ..., 9)",
        "Core.isa(x)",
    ] {
        let text = format!("1 ─ %1 = {call}\n│   %2 = Main.f(%1)::Any\n└──      return %2");
        let listing = shown(&text)[0].to_string();
        for claim in ["Union{}", "never runs", "rlyeh infers"] {
            assert!(!listing.contains(claim), "{listing}");
        }
        assert!(piped(&["check"], &text).out.contains("dynamic call of f"), "{call}");
    }
}

#[test]
fn check_fails_on_statements_that_it_could_not_check() {
    let kinds = |row: &str| {
        let text = format!("Arguments\n  x::Int64\nBody::Int64\n1 ─ %1 = {row}\n└──      return x");
        let ran = piped(&["check", "--format=json"], text);
        (ran.status, column(&ran.objects()[0]["findings"], "kind"))
    };
    for row in ["frobnicate the widget", "(...)::Int64", "Main.f(...)::Any"] {
        assert_eq!(kinds(row), (1, json!(["unchecked"])), "{row}");
    }
    for row in ["Main.f(...)::Int64", "Main.f(x)::Any", "options..."] {
        assert_eq!(kinds(row), (0, json!([])), "{row}");
    }
    let report = run(&["check", "tests/pastes/fragment.txt"]);
    assert!(report.out.contains("fragment.txt:5: this statement was not understood"));
}

#[test]
fn why_explains_a_result_by_its_returns() {
    let why = |result: &str, code: &str| {
        let text = format!("Body::{result}\n1 ─ %1 = Base.lt_float(0.0, x)::Bool\n{code}");
        piped(&["render", "--keys", "y"], text).success()
    };
    let branches = |first: &str, second: &str| {
        format!("└──      goto #3 if not %1\n2 ─      return {first}\n3 ─      return {second}")
    };
    for (result, first, second, given) in [
        ("Union{Float64, Int64}", "x", "0", "Float64 or Int64"),
        ("UNION{FLOAT64, INT32}", "1", "x", "UNION{FLOAT64, INT32}"),
        ("Union{Nothing, Bool}", "%1", "nothing", "Bool or Nothing"),
        ("Union{Nothing, Point}", "p", "nothing", "Union{Nothing, Point}"),
    ] {
        let screen = why(result, &branches(first, second));
        assert!(screen.contains(&format!("its 2 returns give {given},")), "{screen}");
    }
    let field = "│   %2 = Base.getfield(p, :a)::Union{Nothing, Int64}\n└──      goto #3 if not %1\n\
        2 ─      return %2\n3 ─      return nothing";
    assert!(why("Union{Nothing, Int64}", field).contains("the field a is read as Union"));
    assert!(why("Union{Nothing, Int64}", "...").contains("the paste does not show why"));
    assert!(why("Float64", &branches("x", "0.0")).contains("Nothing here is unstable"));
}
