//! The settings and the bookmarks on disk.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::*;
use crate::explore::Stage;
use crate::view::Toggle;

fn file_with(name: &str, text: impl AsRef<[u8]>) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join(name);
    fs::write(&file, text).unwrap();
    (folder, file)
}

fn tour_with_settings(file: &Path) -> Headless {
    let settings = Settings::load(table::keymap(), Some(file), None).unwrap();
    Headless::start(App::new(State { settings, ..state(Input::Tour, &[]) })).unwrap()
}

fn tour_with_bookmarks(file: &Path) -> Headless {
    let bookmarks = Bookmarks::open(Some(file.to_owned()), &Input::Tour);
    Headless::start(App::new(State { bookmarks, ..state(Input::Tour, &[]) })).unwrap()
}

#[test]
fn the_manuals_example_sets_the_theme_the_defaults_and_the_keys() {
    let manual = include_str!("../../../docs/configuration.md");
    let example = manual.split("```toml\n").nth(1).unwrap().split("```").next().unwrap();
    let as_notepad_saves_it = format!("\u{feff}{}", example.replace('\n', "\r\n"));
    for text in [example, &as_notepad_saves_it] {
        let (_folder, file) = file_with("config.toml", text);
        let mut tour = tour_with_settings(&file);
        assert_eq!(tour.app.state.settings.theme().name, "light");
        assert!(tour.app.state.has(Toggle::Costs));
        assert_eq!(press(&mut tour, "[[<Tab>l").page.trail.len(), 2);
        expect(&mut tour, "", "l in");
        expect(&mut tour, "<F2>", "map(sqrt, (4,))");
    }
}

#[test]
fn a_mistake_names_its_line() {
    for (text, words) in [
        ("\ntheme = dark", "line 2:"),
        ("# a\n\ntheme = 'drak'", "line 3: the theme drak is not"),
        ("mouse = true\nthem = 'dark'", "line 2: there is no setting `them`"),
        ("\ncolours = 8", "line 2: colours is"),
        ("[defaults]\ncosts = 'yes'", "line 2: costs is true or false"),
        ("[defaults]\n\nview = 'ir'", "line 3: view is one of"),
        ("[defaults]\ncost = true", "line 2: there is no default `cost`"),
        ("\n\n[key]\nwhy = 'y'", "line 3: there is no setting `key`"),
        ("\nkeys = 3", "line 2: write [keys]"),
        ("[keys]\nwhi = 'y'", "line 2: there is no action `whi`"),
        ("[keys]\nwhy = [\n'y',\n'Entre']", "line 4: there is no key <Entre>"),
        ("[keys]\nwhy = 'j'\nup = 'j'", "line 3: j is already the key of why"),
        ("[keys]\nwhy = '1'", "line 2: 1 switches a layer"),
        ("[keys]\nwhy = 'ctrl-C'", "line 2: Ctrl-c always quits"),
        ("[keys]\nwhy.x = 'y'", "line 2: give a key in quotes"),
    ] {
        let (_folder, file) = file_with("config.toml", text);
        let error = Settings::load(table::keymap(), Some(&file), None).err().unwrap().to_string();
        assert!(error.contains("config.toml") && error.contains(words), "{error}");
    }
}

#[test]
fn a_theme_of_the_users_own_is_found_by_its_name() {
    let (folder, file) = file_with("config.toml", "theme = 'mine'");
    fs::create_dir(folder.path().join("themes")).unwrap();
    fs::copy("themes/light.tmTheme", folder.path().join("themes/mine.tmTheme")).unwrap();
    let settings = Settings::load(table::keymap(), Some(&file), None).unwrap();
    assert_eq!(settings.theme().colours.name.as_deref(), Some("rlyeh light"));
}

#[test]
fn saving_defaults_keeps_all_else_in_the_file() {
    let kept = ["# mine\n", "[keys] # moved\nwhy = 'Ctrl-y'\n", "[defaults]\n# often\n"];
    let (folder, file) = file_with("real.toml", kept.concat() + "costs = false # for now\n");
    let link = folder.path().join("config.toml");
    std::os::unix::fs::symlink(&file, &link).unwrap();
    expect(&mut tour_with_settings(&link), "ioVO", "Saved as defaults");
    let text = fs::read_to_string(&file).unwrap();
    assert!(kept.iter().chain(&["costs = true # for now"]).all(|it| text.contains(it)), "{text}");

    let mut again = tour_with_settings(&link);
    assert!(again.app.state.has(Toggle::Costs) && again.app.state.settings.theme().name == "light");
    assert_eq!(press(&mut again, "").page.stage(), Stage::Optimized);

    fs::write(&file, "costs = [").unwrap();
    expect(&mut again, "O", "line 1");
    assert_eq!(fs::read_to_string(&file).unwrap(), "costs = [");

    fs::write(&file, "# only a comment").unwrap();
    send(&mut again, "<Esc>O");
    assert!(fs::read_to_string(&file).unwrap().starts_with("# only a comment\ntheme = "));
}

#[test]
fn bookmarks_outlast_the_run_and_two_runs_keep_each_others() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("new/bookmarks.json");
    let (mut first, mut second) = (tour_with_bookmarks(&file), tour_with_bookmarks(&file));
    let place = |doc: &Document| (doc.page.trail.clone(), doc.page.stage(), doc.cursor);
    let deep = place(press(&mut first, "[[<Tab><Enter>ojjb"));
    let shallow = place(press(&mut second, "]Gb"));

    let mut third = tour_with_bookmarks(&file);
    assert_eq!(place(press(&mut third, "B<Enter>")), deep);
    expect(&mut third, "", "★");
    assert_eq!(place(press(&mut third, "bB<Enter>")), shallow);
    expect(&mut third, "Bb", "no bookmarks");
}

#[test]
fn bookmarks_of_the_first_version_open() {
    let (_folder, file) =
        file_with("bookmarks.json", include_str!("../../../tests/formats/bookmarks-1.json"));
    let mut tour = tour_with_bookmarks(&file);
    assert_eq!(reach(&mut tour, "B<Enter>"), "getproperty(crate, :mass)");
    send(&mut tour, "b");
    assert!(fs::read_to_string(&file).unwrap().contains("another.jl"));
}

#[test]
fn bookmarks_that_cannot_be_read_are_left_alone() {
    for (text, words) in [(r#"{"version": 2, "bookmarks": 7}"#, "version 2"), ("{", "line 1")] {
        let (_folder, file) = file_with("bookmarks.json", text);
        let mut tour = tour_with_bookmarks(&file);
        send(&mut tour, "b");
        assert!(tour.notice().contains(words));
        assert_eq!(fs::read_to_string(&file).unwrap(), text);
    }
}

#[test]
fn explorers_that_bookmark_at_the_same_moment_lose_nothing() {
    let (_folder, file) = file_with("bookmarks.json", "");
    let ready = std::sync::Barrier::new(4);
    std::thread::scope(|scope| {
        for nth in 0..4 {
            let (file, ready) = (&file, &ready);
            scope.spawn(move || {
                let mut tour = tour_with_bookmarks(file);
                press(&mut tour, &"]".repeat(nth));
                ready.wait();
                // Each key adds or removes this explorer's bookmark, and the last adds it.
                press(&mut tour, &"b".repeat(21));
            });
        }
    });
    assert_eq!(tour_with_bookmarks(&file).app.state.bookmarks.own.len(), 4);
}
