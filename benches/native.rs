//! Times `check_all` on the texts and contexts that `interfaces.mjs` pipes in, and prints each one's median milliseconds.

#[cfg(not(target_arch = "wasm32"))]
fn main() -> serde_json::Result<()> {
    use std::hint::black_box;
    use std::time::Instant;

    let cases: Vec<(String, serde_json::Value)> = serde_json::from_reader(std::io::stdin().lock())?;
    for (text, context) in cases {
        let mut times: [_; 9] = std::array::from_fn(|_| {
            let start = Instant::now();
            black_box(willitfit::check_all(&text, &context));
            start.elapsed()
        });
        println!("{}", times.select_nth_unstable(4).1.as_secs_f64() * 1000.0);
    }
    Ok(())
}
