//! Prints what `generate.mjs` turns into types, schemas and the rule reference.

#[cfg(not(target_arch = "wasm32"))]
fn main() -> serde_json::Result<()> {
    serde_json::to_writer(std::io::stdout().lock(), &willitfit::describe())
}
