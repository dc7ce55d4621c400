//! The build script. Off Unix it stops the build with one line, in place of many errors.

fn main() {
    println!("cargo::rerun-if-changed=src/unix/required.rs");
    if std::env::var_os("CARGO_CFG_UNIX").is_none() {
        println!(
            "cargo::error=rlyeh needs Unix. On Windows, build it in WSL: run `wsl --install`."
        );
    }
}
