/// The engine makes many small lists, which this hands out faster than the system does.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    rlyeh::Rlyeh::new().run()
}
