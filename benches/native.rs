//! Times the Rust interface on the cases that `run.mjs` pipes in, and prints each one's median milliseconds.

#[cfg(not(target_arch = "wasm32"))]
fn main() -> serde_json::Result<()> {
    use serde_json::Value;
    use std::hint::black_box;
    use std::time::Instant;

    let cases: Vec<(String, bool, Value, Value)> = serde_json::from_reader(std::io::stdin().lock())?;
    for (name, list, input, context) in cases {
        let Some(kind) = willitfit::kind(&name) else { continue };
        let time = |_| {
            let start = Instant::now();
            if list {
                black_box(kind.check_list(&input, &context));
            } else {
                black_box(kind.check(&input, &context));
            }
            start.elapsed()
        };
        let mut times: [_; 15] = std::array::from_fn(time);
        println!("{}", times.select_nth_unstable(7).1.as_secs_f64() * 1000.0);
    }
    Ok(())
}
