//! Work on all cores, for loading. No thread outlives the call that starts it.

use std::collections::VecDeque;
use std::ops::ControlFlow::{self, Continue};
use std::panic::resume_unwind;
use std::sync::Mutex;
use std::sync::mpsc::{self, SyncSender};
use std::thread::{Builder, ScopedJoinHandle};

/// More do not pay, as memory is then the limit.
const MAX_CORES: usize = 8;
/// Fewer elements than this are not worth a thread.
const FEW: usize = 20_000;
/// So many items a core are in hand at a time, so that none waits for the next.
const AHEAD: usize = 4;

/// How many threads some work may take. What a frame does takes one.
#[derive(Clone, Copy)]
pub(crate) struct Cores(usize);

impl Cores {
    pub const ONE: Self = Self(1);

    pub fn all() -> Self {
        static COUNT: std::sync::LazyLock<usize> =
            std::sync::LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
        Self(COUNT.min(MAX_CORES))
    }

    /// These, or one if there are few elements.
    pub fn worth(self, elements: usize) -> Self {
        if elements < FEW { Self::ONE } else { self }
    }

    /// Gives `take` the result of `work` on each item, in their order, until it breaks off. This thread makes the items
    /// and takes the results, and works in between. Each thread has working memory of its own.
    pub fn stream<T: Send, R: Send, Memory: Default, End>(
        self,
        mut items: impl Iterator<Item = T>,
        work: impl Fn(T, &mut Memory) -> R + Sync,
        mut take: impl FnMut(R) -> ControlFlow<End>,
    ) -> ControlFlow<End> {
        let mut memory = Memory::default();
        if self.0 == 1 {
            return items.try_for_each(|item| take(work(item, &mut memory)));
        }
        let (jobs, queue) = mpsc::channel::<(T, SyncSender<R>)>();
        let queue = &Mutex::new(queue);
        let run = &|(item, done): (T, SyncSender<R>), memory: &mut Memory| _ = done.send(work(item, memory));
        let serve = move || {
            let mut memory = Memory::default();
            std::iter::from_fn(|| queue.lock().ok()?.recv().ok()).for_each(|job| run(job, &mut memory));
        };
        // `jobs` is dropped on any way out, and that ends the threads.
        std::thread::scope(move |scope| {
            let (mut items, mut results, mut threads) = (items.fuse(), VecDeque::new(), 1);
            loop {
                for item in items.by_ref().take(AHEAD * self.0 - results.len()) {
                    if !results.is_empty() && threads < self.0 {
                        // If a thread cannot be had, the others do its share.
                        let _ = Builder::new().spawn_scoped(scope, serve);
                        threads += 1;
                    }
                    let (done, result) = mpsc::sync_channel(1);
                    let _ = jobs.send((item, done));
                    results.push_back(result);
                }
                let Some(oldest) = results.pop_front() else { return Continue(()) };
                let result = loop {
                    if let Ok(result) = oldest.try_recv() {
                        break result;
                    }
                    match queue.try_lock().ok().and_then(|queue| queue.try_recv().ok()) {
                        Some(job) => run(job, &mut memory),
                        None => break oldest.recv().expect("no work panics"),
                    }
                };
                take(result)?;
            }
        })
    }

    /// The same for work that is never broken off.
    pub fn for_each<T: Send, R: Send, Memory: Default>(
        self,
        items: impl Iterator<Item = T>,
        work: impl Fn(T, &mut Memory) -> R + Sync,
        mut take: impl FnMut(R),
    ) {
        let Continue(()) = self.stream::<_, _, _, std::convert::Infallible>(items, work, |result| {
            take(result);
            Continue(())
        });
    }

    /// Calls `work` on every item.
    pub fn visit<T: Send>(self, items: impl Iterator<Item = T>, work: impl Fn(T) + Sync) {
        self.for_each(items, |item, ()| work(item), drop);
    }

    /// The results of both, found side by side.
    pub fn both<A, B: Send>(self, one: impl FnOnce() -> A, other: impl Fn() -> B + Sync) -> (A, B) {
        if self.0 == 1 {
            return (one(), other());
        }
        std::thread::scope(|scope| {
            let thread = Builder::new().spawn_scoped(scope, &other).ok();
            let joined = |thread: ScopedJoinHandle<B>| thread.join().unwrap_or_else(|panic| resume_unwind(panic));
            (one(), thread.map_or_else(&other, joined))
        })
    }

    /// Lets `work` change every item.
    pub fn change<T: Send>(self, items: &mut [T], work: impl Fn(&mut T) + Sync) {
        self.worth(items.len()).visit(items.chunks_mut(FEW), |some| some.iter_mut().for_each(&work));
    }

    /// In place, and not stable.
    pub fn sort<T: Send, K: Ord>(self, items: &mut [T], key: impl Fn(&T) -> K + Sync) {
        let (cores, mut parts) = (self.worth(items.len()), vec![items]);
        while parts.len() < cores.0 {
            cores.for_each(
                std::mem::take(&mut parts).into_iter(),
                |part, ()| part.select_nth_unstable_by_key(part.len() / 2, &key),
                |(low, _, high)| parts.extend([low, high]),
            );
        }
        cores.visit(parts.into_iter(), |part| part.sort_unstable_by_key(&key));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_number_of_cores_gives_the_same() {
        let numbers = Vec::from_iter((0..50_000u32).map(|n| n.wrapping_mul(2_654_435_761) >> 17));
        let mut expected = numbers.clone();
        expected.sort();
        for cores in [1, 2, 3, 8].map(Cores) {
            let mut sorted = numbers.clone();
            cores.sort(&mut sorted, |&number| number);
            assert!(sorted == expected);
            let mut taken = Vec::new();
            let end = cores.stream(
                0..,
                |number, ()| 2 * number,
                |double| {
                    taken.push(double);
                    if double == 600 { ControlFlow::Break("enough") } else { Continue(()) }
                },
            );
            assert_eq!((end, taken), (ControlFlow::Break("enough"), Vec::from_iter((0..=600).step_by(2))));
        }
    }
}
