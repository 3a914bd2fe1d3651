//! Spreads the work of loading over the processor's cores. No thread outlives the call that starts it.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::ops::ControlFlow::{self, Continue};
use std::panic::resume_unwind;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{LazyLock, Mutex};
use std::thread::{self, Builder};

/// More threads than this gain little, because memory is then the bottleneck.
const MAX_CORES: usize = 8;
/// Fewer elements than this do not repay the cost of starting a thread.
const MIN_ELEMENTS_PER_THREAD: usize = 20_000;
/// This many items are queued for each core, so that none waits for its next item. A longer queue holds more memory.
const QUEUED_ITEMS_PER_CORE: usize = 4;

/// The number of threads that some work may use. Work that is done during a frame uses one.
#[derive(Clone, Copy)]
pub(crate) struct Cores(usize);

/// An item to work on, and the channel for its result.
struct Job<T, R> {
    item: T,
    result: SyncSender<R>,
}

impl Cores {
    pub const ONE: Self = Self(1);

    pub fn all() -> Self {
        static COUNT: LazyLock<usize> = LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));
        Self(COUNT.min(MAX_CORES))
    }

    /// Returns these cores, or only one if there are too few elements to share out.
    pub fn for_elements(self, elements: usize) -> Self {
        if elements < MIN_ELEMENTS_PER_THREAD { Self::ONE } else { self }
    }

    /// Runs `work` on each item in parallel, and passes the results to `consume` in order until it returns `Break`.
    ///
    /// The calling thread produces the items and consumes the results, and takes a share of the work in between. Each
    /// thread has its own `Scratch`, which `work` can use to keep buffers from one item to the next.
    pub fn stream<T: Send, R: Send, Scratch: Default, End>(
        self,
        mut items: impl Iterator<Item = T>,
        work: impl Fn(T, &mut Scratch) -> R + Sync,
        mut consume: impl FnMut(R) -> ControlFlow<End>,
    ) -> ControlFlow<End> {
        let mut scratch = Scratch::default();
        if self.0 == 1 {
            return items.try_for_each(|item| consume(work(item, &mut scratch)));
        }
        let (jobs, queue) = mpsc::channel();
        let queue = &Mutex::new(queue);
        let run = &|job: Job<T, R>, scratch: &mut Scratch| {
            // Sending fails only if the caller has stopped and no longer wants the result.
            let _ = job.result.send(work(job.item, scratch));
        };
        let worker = move || {
            let mut scratch = Scratch::default();
            while let Some(job) = wait_for_job(queue) {
                run(job, &mut scratch);
            }
        };
        // The closure owns `jobs`, so the channel closes however the closure ends, and that stops the workers.
        thread::scope(move |scope| {
            let mut items = items.fuse();
            let mut pending = VecDeque::new();
            let mut threads = 1;
            loop {
                for item in items.by_ref().take(QUEUED_ITEMS_PER_CORE * self.0 - pending.len()) {
                    if !pending.is_empty() && threads < self.0 {
                        // If a thread cannot be started, the others do its share.
                        let _ = Builder::new().spawn_scoped(scope, worker);
                        threads += 1;
                    }
                    let (sender, receiver) = mpsc::sync_channel(1);
                    let _ = jobs.send(Job { item, result: sender });
                    pending.push_back(receiver);
                }
                let Some(oldest) = pending.pop_front() else { return Continue(()) };
                let result = loop {
                    if let Ok(result) = oldest.try_recv() {
                        break result;
                    }
                    match poll_for_job(queue) {
                        Some(job) => run(job, &mut scratch),
                        None => break oldest.recv().expect("no work panics"),
                    }
                };
                consume(result)?;
            }
        })
    }

    /// Works like [`stream`](Self::stream), but always goes through all of the items.
    pub fn for_each<T: Send, R: Send, Scratch: Default>(
        self,
        items: impl Iterator<Item = T>,
        work: impl Fn(T, &mut Scratch) -> R + Sync,
        mut consume: impl FnMut(R),
    ) {
        let Continue(()) = self.stream::<_, _, _, Infallible>(items, work, |result| {
            consume(result);
            Continue(())
        });
    }

    /// Calls `work` on every item in parallel.
    pub fn visit<T: Send>(self, items: impl Iterator<Item = T>, work: impl Fn(T) + Sync) {
        self.for_each(items, |item, ()| work(item), drop);
    }

    /// Runs two functions in parallel and returns both results.
    pub fn both<A, B: Send>(self, first: impl FnOnce() -> A, second: impl Fn() -> B + Sync) -> (A, B) {
        if self.0 == 1 {
            return (first(), second());
        }
        thread::scope(|scope| {
            let thread = Builder::new().spawn_scoped(scope, &second);
            let first_result = first();
            let second_result = match thread {
                Ok(thread) => thread.join().unwrap_or_else(|panic| resume_unwind(panic)),
                Err(_) => second(),
            };
            (first_result, second_result)
        })
    }

    /// Lets `work` modify every item of a slice in parallel.
    pub fn for_each_mut<T: Send>(self, items: &mut [T], work: impl Fn(&mut T) + Sync) {
        self.for_elements(items.len()).visit(items.chunks_mut(MIN_ELEMENTS_PER_THREAD), |chunk| {
            for item in chunk {
                work(item);
            }
        });
    }

    /// Sorts in place, without keeping the order of equal items. The slice is partitioned at medians until each core
    /// has a part, and then the parts are sorted in parallel.
    pub fn sort<T: Send, K: Ord>(self, items: &mut [T], key: impl Fn(&T) -> K + Sync) {
        let cores = self.for_elements(items.len());
        let mut parts = vec![items];
        while parts.len() < cores.0 {
            cores.for_each(
                std::mem::take(&mut parts).into_iter(),
                |part, ()| part.select_nth_unstable_by_key(part.len() / 2, &key),
                |(lower, _, upper)| parts.extend([lower, upper]),
            );
        }
        cores.visit(parts.into_iter(), |part| part.sort_unstable_by_key(&key));
    }
}

/// Blocks until there is a job, or returns `None` when the queue is closed. The lock is released before the job runs.
fn wait_for_job<J>(queue: &Mutex<Receiver<J>>) -> Option<J> {
    queue.lock().ok()?.recv().ok()
}

/// Takes a job if that is possible without blocking.
fn poll_for_job<J>(queue: &Mutex<Receiver<J>>) -> Option<J> {
    queue.try_lock().ok()?.try_recv().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_do_not_depend_on_the_number_of_cores() {
        let numbers: Vec<_> = (0..50_000u32).map(|n| n.wrapping_mul(2_654_435_761) >> 17).collect();
        let mut expected = numbers.clone();
        expected.sort();
        for cores in [1, 2, 3, 8].map(Cores) {
            let mut sorted = numbers.clone();
            cores.sort(&mut sorted, |&number| number);
            assert!(sorted == expected);
            let mut consumed = Vec::new();
            let end = cores.stream(
                0..,
                |number, ()| 2 * number,
                |double| {
                    consumed.push(double);
                    if double == 600 { ControlFlow::Break("enough") } else { Continue(()) }
                },
            );
            assert_eq!(end, ControlFlow::Break("enough"));
            assert_eq!(consumed, (0..=600).step_by(2).collect::<Vec<_>>());
        }
    }
}
