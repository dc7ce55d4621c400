//! The shape of the source tree, and the example that stands for an outside crate.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn sources(directory: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path());
    let outside_tests = entries.filter(|path| path.file_stem().is_some_and(|stem| stem != "tests"));
    let files =
        outside_tests.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

/// The first name of each `crate::` path in a module, with the file that has it.
fn imports(module: &str) -> Vec<(String, PathBuf)> {
    let in_file = |file: PathBuf| {
        let text = fs::read_to_string(&file).unwrap();
        let name = |rest: &str| rest.chars().take_while(char::is_ascii_lowercase).collect();
        text.split("crate::").skip(1).map(|rest| (name(rest), file.clone())).collect::<Vec<_>>()
    };
    sources(&Path::new(ROOT).join("src").join(module)).into_iter().flat_map(in_file).collect()
}

#[test]
fn each_module_imports_only_those_before_it() {
    let root = fs::read_to_string(Path::new(ROOT).join("src/lib.rs")).unwrap();
    let modules = root.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';'));
    let modules: Vec<&str> = modules.filter(|&module| module != "testing").collect();
    assert!(modules.len() > 10);
    for (position, module) in modules.iter().enumerate() {
        for (name, file) in imports(module) {
            assert!(
                !modules[position + 1..].contains(&&*name),
                "{} imports {name}",
                file.display()
            );
        }
    }
}

#[test]
fn modules_keep_from_what_they_must_never_know() {
    for (module, unknown) in
        [("infer", "layers"), ("julia", "infer"), ("julia", "opt"), ("layers", "types")]
    {
        assert!(
            imports(module).iter().all(|import| import.0 != unknown),
            "{module} imports {unknown}"
        );
    }
    let outside_unix = |file: &PathBuf| !file.starts_with(Path::new(ROOT).join("src/unix"));
    for file in sources(&Path::new(ROOT).join("src")).into_iter().filter(outside_unix) {
        let text = fs::read_to_string(&file).unwrap();
        let marks = ["std::os::", "signal_hook", "\"/dev/", "\"/bin/"];
        assert!(!marks.iter().any(|mark| text.contains(mark)), "{} needs Unix", file.display());
    }
    for file in sources(&Path::new(ROOT).join("src/view")) {
        assert!(!fs::read_to_string(&file).unwrap().contains("ratatui::"), "{}", file.display());
    }
}

/// The most files of one folder that may import each other in a circle.
const LARGEST_CIRCLE: usize = 3;

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|word| !word.is_empty())
}

/// The names that a path goes on with: `a` of `a::b`, or `a` and `c` of `{a::b, c}`.
fn heads(path: &str) -> Vec<&str> {
    match path.strip_prefix('{').and_then(|list| list.split_once(';')) {
        Some((list, _)) => list.split(',').filter_map(|item| words(item).next()).collect(),
        None => words(path).take(1).collect(),
    }
}

/// For each module of a folder, those of the folder that it imports. `mod` is the folder's own.
fn imports_within(folder: &Path) -> BTreeMap<String, BTreeSet<String>> {
    let top = fs::read_to_string(folder.join("mod.rs")).unwrap();
    let child = |file: &Path| {
        let first = file.strip_prefix(folder).unwrap().iter().next().unwrap();
        Path::new(first).file_stem().unwrap().to_str().unwrap().to_owned()
    };
    let children: BTreeSet<_> = sources(folder).iter().map(|file| child(file)).collect();
    let uses = top.split("use ").skip(1).map(|rest| words(rest.split(';').next().unwrap()));
    let uses: Vec<Vec<_>> = uses.map(Iterator::collect).collect();
    let home = |name: &str| {
        let imported = uses.iter().find(|it| it.contains(&name) && children.contains(it[0]));
        if children.contains(name) { name } else { imported.map_or("mod", |it| it[0]) }.to_owned()
    };
    let path = folder.strip_prefix(Path::new(ROOT).join("src")).unwrap().to_str().unwrap();
    let mut graph = BTreeMap::<_, BTreeSet<_>>::new();
    for file in sources(folder) {
        let (text, edges) =
            (fs::read_to_string(&file).unwrap(), graph.entry(child(&file)).or_default());
        let text = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let depth = file.strip_prefix(folder).unwrap().iter().count()
            - usize::from(file.ends_with("mod.rs"));
        let prefixes = match depth {
            0 => vec!["\nuse ".to_owned()],
            _ => vec![
                format!(" {}", "super::".repeat(depth)),
                format!("crate::{}::", path.replace('/', "::")),
            ],
        };
        let names = prefixes.iter().flat_map(|prefix| text.split(prefix).skip(1)).flat_map(heads);
        edges.extend(names.filter(|&name| name != "super").map(home));
    }
    graph
}

#[test]
fn no_folder_has_a_large_circle_of_imports() {
    let tops =
        sources(&Path::new(ROOT).join("src")).into_iter().filter(|it| it.ends_with("mod.rs"));
    let mut largest = 0;
    for top in tops {
        let mut reach = imports_within(top.parent().unwrap());
        for via in reach.clone().keys() {
            let onward = reach[via].clone();
            reach
                .values_mut()
                .filter(|it| it.contains(via))
                .for_each(|it| it.extend(onward.clone()));
        }
        for (module, reached) in &reach {
            let circle: Vec<_> = reached.iter().filter(|&it| reach[it].contains(module)).collect();
            assert!(circle.len() <= LARGEST_CIRCLE, "{}: {circle:?}", top.display());
            largest = largest.max(circle.len());
        }
    }
    assert!(largest > 1, "no import was found");
}
