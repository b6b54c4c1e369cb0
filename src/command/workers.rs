//! Shares a list of work among the processor's cores.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// As much as the main thread has on Linux.
const STACK_BYTES: usize = 8 << 20;
/// Each worker reads the context again, which fewer items would not pay for.
const FEWEST_ITEMS_EACH: usize = 8;

/// Items that are each taken by one worker.
pub struct Queue<'a, T, R> {
    items: &'a [T],
    results: Vec<OnceLock<R>>,
    next: AtomicUsize,
}

impl<T, R> Queue<'_, T, R> {
    /// Takes items until none is left.
    pub fn drain(&self, work: impl Fn(&T) -> R) {
        loop {
            let index = self.next.fetch_add(1, Ordering::Relaxed);
            let Some((item, result)) = self.items.get(index).zip(self.results.get(index)) else { return };
            result.get_or_init(|| work(item));
        }
    }
}

/// The result for each item, in their order. `worker` runs once on each thread, sets up what threads cannot share, and
/// drains the queue. In wasm there is only the caller's thread.
pub fn map<T: Sync, R: Send + Sync>(items: &[T], worker: impl Fn(&Queue<T, R>) + Sync) -> Vec<R> {
    let queue = Queue { items, results: items.iter().map(|_| OnceLock::new()).collect(), next: AtomicUsize::new(0) };
    let threads = match items.len() / FEWEST_ITEMS_EACH {
        0 | 1 => 1,
        most => thread::available_parallelism().map_or(1, |cores| cores.get().min(most)),
    };
    thread::scope(|scope| {
        for _ in 1..threads {
            // If the system refuses a thread, the others do its share.
            _ = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || worker(&queue));
        }
        worker(&queue);
    });
    queue.results.into_iter().filter_map(OnceLock::into_inner).collect()
}
