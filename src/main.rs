fn main() -> std::process::ExitCode {
    rlyeh::main()
}
