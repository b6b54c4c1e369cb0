//! Replays each input that the fuzzer once broke something with.

#[path = "../fuzz/exercise.rs"]
mod exercise;

#[test]
fn none_breaks_anything_now() {
    for line in include_str!("../fuzz/finds.jsonl").lines() {
        let (reader, text): (String, String) = serde_json::from_str(line).unwrap();
        println!("{line}");
        exercise::exercise(&reader, &text);
    }
}
