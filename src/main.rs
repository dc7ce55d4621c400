fn main() -> std::process::ExitCode {
    rlyeh::Rlyeh::new().run()
}
