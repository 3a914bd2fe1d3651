//! Work on all cores, for loading. No thread outlives the call that starts it.

use std::panic::resume_unwind;
use std::sync::{Mutex, PoisonError};
use std::thread::ScopedJoinHandle;

/// More do not pay, as memory is then the limit.
const MOST_CORES: usize = 8;
/// Fewer elements than this are not worth a thread.
const FEW: usize = 20_000;

/// How many threads some work may take. What a frame does takes one.
#[derive(Clone, Copy)]
pub(crate) struct Cores(usize);

impl Cores {
    pub const ONE: Self = Self(1);

    pub fn all() -> Self {
        static COUNT: std::sync::LazyLock<usize> =
            std::sync::LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
        Self(COUNT.min(MOST_CORES))
    }

    /// These, or one if there are few elements.
    pub fn worth(self, elements: usize) -> Self {
        if elements < FEW { Self::ONE } else { self }
    }

    pub fn count(self) -> usize {
        self.0
    }

    /// The results are in the order of the items.
    pub fn map<T, R: Send>(self, items: impl Iterator<Item = T> + Send, work: impl Fn(T) -> R + Sync) -> Vec<R> {
        if self.0 == 1 {
            return items.map(work).collect();
        }
        let (items, results) = (Mutex::new(items.enumerate()), Mutex::new(Vec::new()));
        let next = || items.lock().unwrap_or_else(PoisonError::into_inner).next();
        let serve = || {
            while let Some((index, item)) = next() {
                let result = work(item);
                results.lock().unwrap_or_else(PoisonError::into_inner).push((index, result));
            }
        };
        std::thread::scope(|scope| {
            // If a thread cannot be had, the others do its share.
            (1..self.0).for_each(|_| _ = std::thread::Builder::new().spawn_scoped(scope, serve));
            serve();
        });
        let mut results = results.into_inner().unwrap_or_else(PoisonError::into_inner);
        results.sort_unstable_by_key(|result| result.0);
        results.into_iter().map(|result| result.1).collect()
    }

    /// The results of both, found side by side.
    pub fn both<A, B: Send>(self, one: impl FnOnce() -> A, other: impl Fn() -> B + Sync) -> (A, B) {
        if self.0 == 1 {
            return (one(), other());
        }
        std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().spawn_scoped(scope, &other).ok();
            let joined = |thread: ScopedJoinHandle<B>| thread.join().unwrap_or_else(|panic| resume_unwind(panic));
            (one(), thread.map_or_else(&other, joined))
        })
    }

    /// Calls `work` on every item.
    pub fn change<T: Send>(self, items: &mut [T], work: impl Fn(&mut T) + Sync) {
        self.worth(items.len()).map(items.chunks_mut(FEW), |some| some.iter_mut().for_each(&work));
    }

    /// In place, and not stable.
    pub fn sort<T: Send, K: Ord>(self, items: &mut [T], key: impl Fn(&T) -> K + Sync) {
        let (cores, mut parts) = (self.worth(items.len()), vec![items]);
        while parts.len() < cores.0 {
            let halves = cores.map(parts.into_iter(), |part| {
                let (low, _, high) = part.select_nth_unstable_by_key(part.len() / 2, &key);
                [low, high]
            });
            parts = halves.into_iter().flatten().collect();
        }
        cores.map(parts.into_iter(), |part| part.sort_unstable_by_key(&key));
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
            assert!(sorted == expected && cores.map(numbers.iter(), |&number| number) == numbers);
        }
    }
}
