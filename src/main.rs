//! The `forkdx` command.

fn main() -> std::process::ExitCode {
    forkdx::run_cli()
}
