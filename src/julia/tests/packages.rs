use super::*;

const PROJECT: &str = r#"
name = "Orbits"
uuid = "5b0c3f0e-6f0b-4d6b-9d53-0d6a4f1f2a71"
version = "0.1.0"
"#;

#[test]
fn loads_a_project_and_standard_libraries() {
    let directory = tempfile::tempdir().unwrap();
    let project = directory.path().join("my orbits");
    fs::create_dir_all(project.join("src")).unwrap();
    fs::write(project.join("Project.toml"), PROJECT).unwrap();
    let code = "__precompile__(false)\nmodule Orbits\nexport period\nperiod(a) = a^1.5\nend\n";
    fs::write(project.join("src/Orbits.jl"), code).unwrap();

    let usings = ["Orbits", "LinearAlgebra", "SparseArrays", "Dates", "Random", "Printf", "TOML"];
    let usings = usings.map(String::from).into();
    let options = Options { project: Some(project), usings, ..patient() };
    let reader = Rc::new(start(&options, &Abort::default()).unwrap());
    let world = World::new(reader.clone());
    for (function, file) in [
        ("period", "Orbits/src/Orbits.jl"),
        ("normalize!", "LinearAlgebra/src/generic.jl"),
        ("sprandn", "SparseArrays/src/sparsematrix.jl"),
        ("dayofweek", "Dates/src/query.jl"),
        ("randperm", "Random/src/misc.jl"),
        ("Printf.format", "Printf/src/Printf.jl"),
        ("TOML.parsefile", "TOML/src/TOML.jl"),
    ] {
        let id = methods_of(&world, function)[0];
        let method = world.method(id).unwrap();
        assert_eq!((method.file.as_str(), method.is_users), (file, function == "period"));
        assert!(world.facts.body(&world.types, id).is_some(), "{function}");
    }
    let source = world.facts.source(methods_of(&world, "period")[0]);
    assert_eq!(source, Some(vec![(4, "period(a) = a^1.5".into())]));
    assert_eq!(reader.warnings(), [""; 0]);
}
