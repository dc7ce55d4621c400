//! What needs a live Julia.

use std::fs;
use std::time::Duration;

use super::source::written;
use super::*;
use crate::{julia, testing};

fn start(program: &Path) -> Explorer {
    let timeout = Duration::from_secs(600);
    let options = julia::Options { program: Some(program.into()), timeout, ..Default::default() };
    Explorer::open(&Input::Live(options), true, &Abort::default(), Arc::default()).unwrap()
}

/// The captures hold Julia's layers alone, which keeps them small.
#[test]
fn the_source_is_the_same_live_as_in_the_captures() {
    ["edited", "cases"].into_iter().for_each(is_captured_alike);
}

#[test]
fn the_source_of_what_runs_is_the_same_live_as_in_its_capture() {
    is_captured_alike("running");
}

fn is_captured_alike(name: &str) {
    let program = program_path(&format!("{name}.jl"));
    let (mut explorer, text) = (start(&program), fs::read_to_string(&program).unwrap());
    let live = explorer.program().unwrap();
    for (call, _) in testing::cases(&text) {
        let roots = live.trees.matches(call).unwrap().found.to_vec();
        gatherer::Gatherer::new(live, false).call(&roots, &[Layers::julia()], &[]);
    }
    testing::refresh_capture(
        &live.connection.reader,
        &text,
        &format!("tests/programs/explore/{name}.jlir"),
    );
    let mut captured = open(&format!("{name}.jlir"));
    for (call, _) in testing::cases(&text).filter(|case| !case.0.starts_with("sum")) {
        let [live, stored] = [&mut explorer, &mut captured]
            .map(|explorer| written(explorer, &root(call), Rendering::Source));
        assert_eq!(live, stored);
    }
}

#[test]
fn julia_gives_methods_files_source_and_machine_code() {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("main.jl");
    let main = "include(string(\"pa\", \"rt.jl\"))\nscale(x, by::Int; k = 1) = x * by\n\
                function shift(x::Int)\n    y = x + 1\n    return y * x\nend\n\
                Base.abs(box::Inner.Box) = box\n";
    let part = "module Inner\nstruct Box\n    x::Int\nend\nopen(::Box, xs::Vector{T}...) where T = 1\nend\n";
    fs::write(&program, main).unwrap();
    fs::write(folder.path().join("part.jl"), part).unwrap();
    let explorer = &mut start(&program);
    assert_eq!(
        explorer.program().unwrap().connection.files(),
        [program.clone(), folder.path().join("part.jl")]
    );

    let methods = explorer.ask(ListMethods).unwrap();
    let describe = |method: &MethodEntry| {
        let needs: Vec<_> = method.needs.iter().map(|need| &method.call[need.clone()]).collect();
        format!("{}:{} {} needs [{}]", method.file, method.line, method.call, needs.join(", "))
    };
    insta::assert_snapshot!(methods.iter().map(describe).collect::<Vec<_>>().join("\n"), @r"
    main.jl:2 scale(x::Any, by::Int64) needs [Any]
    main.jl:3 shift(x::Int64) needs []
    main.jl:7 abs(box::Main.Inner.Box) needs []
    part.jl:5 Main.Inner.open(::Main.Inner.Box, xs::Vector...) needs [Vector...]
    ");
    methods.iter().for_each(|method| drop(explorer.ask(ShowPage(root(&method.call))).unwrap()));

    let query = root("shift(1)");
    for rendering in [Rendering::Llvm { debug: false }, Rendering::Llvm { debug: true }] {
        let lines = explorer.ask(ShowText(query.clone(), rendering)).unwrap().lines;
        let line_of = |word| lines.iter().find(|line| line.text.contains(word)).map(|it| it.line);
        assert_eq!((line_of(" add i64"), line_of(" mul i64")), (Some(4), Some(5)));
        assert_eq!(line_of("within `*`").is_some(), rendering == Rendering::Llvm { debug: true });
    }
    assert!(written(explorer, &query, Rendering::Native { debug: false }).contains("mul"));

    let base = root("isodd(1)");
    let source = written(explorer, &base, Rendering::Source);
    assert!(source.starts_with("isodd(") && source.contains("::Int64"), "{source}");
    let Program { connection, trees, .. } = explorer.program().unwrap();
    let mut path = |query: &Query, file: &str| {
        let method = query.frame(trees).unwrap().frame().instance.method;
        connection.live().unwrap().path(method, file, 2).map(|found| found.0)
    };
    assert!(path(&base, "int.jl").unwrap().ends_with("share/julia/base/int.jl"));
    assert_eq!(path(&query, "main.jl"), Some(program));
    assert_eq!(path(&query, "part.jl"), Some(folder.path().join("part.jl")));
    assert_eq!(path(&query, "absent.jl"), None);
}
