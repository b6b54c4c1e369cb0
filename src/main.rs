//! The native `willitfit` command.

/// Evaluating Python makes many small objects, on which the system's allocator spends a fifth of the time.
/// With the feature `python`, the library has already made the same choice.
#[cfg(not(any(target_arch = "wasm32", feature = "python")))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    use willitfit::command::{self, System};
    (command::run(&System, std::env::args_os().skip(1)) as u8).into()
}

/// Testing for wasm builds every target. There, it is Node that starts the command.
#[cfg(target_arch = "wasm32")]
fn main() {}
