//! The compiled image of the server, in a cache of the test's own.

use std::env::consts::DLL_EXTENSION;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread;
use std::time::Duration;

use super::{BINARY, Run};

/// Notes whether it runs under the image, and shows in a type all that it can see of the server.
const PROGRAM: &str = r#"
write(joinpath(@__DIR__, "served"), string(any(contains("Rlyeh"), Base.Libc.Libdl.dllist())))
loaded = sort!([string(nameof(mod)) for mod in values(Base.loaded_modules)])
const SEEN = Val(hash(string(loaded, Base.loaded_modules_array(), length(Base.pkgorigins),
    DEPOT_PATH, LOAD_PATH, Base.active_project(), gensym(),
    names(Main; all = true), sort!(collect(keys(ENV))), VERSION < v"1.12" || Base.get_world_counter())))
struct Bag
    item::Real
end
scale = 2
weigh(bag) = (SEEN, map(x -> x * scale, (bag.item, 1.0)))
"#;

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        fs::write(folder.file("program.jl"), PROGRAM).unwrap();
        fs::create_dir(folder.file("depot")).unwrap();
        folder
    }

    fn file(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, mode: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(BINARY);
        command.args(arguments).current_dir(self.0.path()).env("RLYEH_CACHE", mode);
        command.env("RLYEH_CACHE_DIR", self.file("my $cache"));
        command.env("JULIA_DEPOT_PATH", self.file("depot"));
        command
    }

    fn cache(&self, arguments: &[&str]) -> String {
        Run::of(self.command("on", &["cache"]).args(arguments)).success()
    }

    /// Every answer that Julia gives for the call, and whether the image gave them.
    fn answers(&self, mode: &str) -> (String, bool) {
        let capture = ["capture", "program.jl", "--call=weigh(::Bag)", "-o", "out.jlir"];
        Run::of(&mut self.command(mode, &capture)).success();
        let mut unzip = Command::new("gzip");
        (Run::of(unzip.arg("-cdf").arg(self.file("out.jlir"))).success(), self.was_served())
    }

    /// The same for a call that needs few answers.
    fn listing(&self, mode: &str) -> (String, bool) {
        let show = ["show", "program.jl", "--call=Bag(1)", "--no-reference"];
        (Run::of(&mut self.command(mode, &show)).success(), self.was_served())
    }

    fn was_served(&self) -> bool {
        fs::read_to_string(self.file("served")).unwrap().parse().unwrap()
    }

    fn images(&self) -> PathBuf {
        self.file("my $cache/server-images")
    }

    fn entry(&self) -> Option<PathBuf> {
        children(&self.images()).into_iter().find(|it| it.join("Rlyeh.ji").exists())
    }

    /// Holds off any build, as another process that is building does.
    fn lock(&self) -> fs::File {
        let lock = fs::File::open(self.images().join("lock")).unwrap();
        lock.lock().unwrap();
        lock
    }
}

fn children(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().map(|it| it.unwrap().path()).collect()
}

/// One test, since building the image takes some seconds.
#[test]
fn the_image_is_built_after_a_first_run_and_changes_no_answer() {
    let folder = Folder::new();
    let (answers, was_served) = folder.answers("off");
    assert!(!was_served && !folder.images().exists());

    // Two first runs at once leave one image.
    let show = ["show", "--call=identity(1)", "--no-reference"];
    let start = || folder.command("on", &show).stdout(Stdio::null()).spawn().unwrap();
    assert!([start(), start()].iter_mut().all(|run| run.wait().unwrap().success()));
    let has_appeared = (0..6000).any(|_| {
        thread::sleep(Duration::from_millis(100));
        children(&folder.images()).iter().any(|it| !it.ends_with("lock") && !it.ends_with("draft"))
    });
    let lock = folder.lock();
    let failures =
        children(&folder.images()).into_iter().map(|it| fs::read_to_string(it.join("failure")));
    assert!(has_appeared && folder.entry().is_some(), "{:?}", Vec::from_iter(failures.flatten()));
    assert_eq!(children(&folder.images()).len(), 2);
    assert!(folder.cache(&[]).contains("holds 1 image, "));
    let (cached, was_served) = folder.answers("on");
    assert!(was_served);
    assert_eq!(cached.lines().zip(answers.lines()).find(|(ours, plain)| ours != plain), None);
    assert_eq!(children(&folder.file("depot")), [] as [PathBuf; 0]);

    let (listing, entry) = (folder.listing("on").0, folder.entry().unwrap());
    // Mapping code that is cut short would crash Julia.
    let (code, header) =
        (entry.join("Rlyeh").with_extension(DLL_EXTENSION), entry.join("Rlyeh.ji"));
    for (file, is_cut) in [(code, true), (header, false)] {
        let (whole, mut damaged) = (fs::read(&file).unwrap(), fs::read(&file).unwrap());
        damaged[whole.len() / 2] ^= 1;
        damaged.truncate(if is_cut { whole.len() / 3 } else { whole.len() });
        fs::write(&file, damaged).unwrap();
        assert_eq!(folder.listing("on"), (listing.clone(), false), "{}", file.display());
        fs::write(&file, whole).unwrap();
    }

    let allow = |mode| {
        for path in [folder.images(), entry.clone()] {
            fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
        }
    };
    allow(0o555);
    assert_eq!(folder.listing("on"), (listing, true));
    allow(0o755);

    drop(lock);
    assert!(folder.cache(&["clear"]).contains("holds 0 images"));
}

#[test]
fn a_cache_that_cannot_be_made_is_done_without() {
    let folder = Folder::new();
    fs::write(folder.file("my $cache"), "a file").unwrap();
    assert!(folder.listing("on").0.contains("Bag"));
    Run::of(&mut folder.command("on", &["cache", "build"])).refusal(&["cannot write", "my $cache"]);
    Run::of(&mut folder.command("off", &["cache"])).refusal(&["switched off"]);
    assert_eq!(fs::read_to_string(folder.file("my $cache")).unwrap(), "a file");
}
