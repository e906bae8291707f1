//! The `deepen` command.

fn main() -> std::process::ExitCode {
    deepen::main()
}
