//! The things that need `std`, with substitutes for targets that lack it.

pub(crate) use imp::{SharedWord, Stopwatch, Tally};

#[cfg(feature = "std")]
mod imp {
    use core::sync::atomic::{AtomicU64, Ordering};
    use core::time::Duration;
    #[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
    use std::time::Instant;

    // In a browser, the standard library's clock panics.
    #[cfg(all(target_family = "wasm", target_os = "unknown"))]
    use web_time::Instant;

    #[derive(Clone, Copy, Debug)]
    pub(crate) struct Stopwatch(Option<Instant>);

    impl Stopwatch {
        /// One that stays at zero, and never reads the clock.
        pub(crate) const IDLE: Self = Self(None);

        pub(crate) fn start() -> Self {
            Self(Some(Instant::now()))
        }

        #[inline]
        pub(crate) fn elapsed(self) -> Duration {
            self.0.map_or(Duration::ZERO, |start| start.elapsed())
        }
    }

    /// A count that threads share.
    #[derive(Debug, Default)]
    pub(crate) struct Tally(AtomicU64);

    impl Tally {
        pub(crate) fn add(&self, amount: u64) {
            self.0.fetch_add(amount, Ordering::Relaxed);
        }

        pub(crate) fn get(&self) -> u64 {
            self.0.load(Ordering::Relaxed)
        }
    }

    /// A word that threads read and write whole, in no promised order.
    #[derive(Default)]
    pub(crate) struct SharedWord(AtomicU64);

    impl SharedWord {
        #[inline]
        pub(crate) fn get(&self) -> u64 {
            self.0.load(Ordering::Relaxed)
        }

        #[inline]
        pub(crate) fn set(&self, word: u64) {
            self.0.store(word, Ordering::Relaxed);
        }
    }

    impl Clone for SharedWord {
        #[inline]
        fn clone(&self) -> Self {
            Self(self.get().into())
        }
    }
}

#[cfg(not(feature = "std"))]
mod imp {
    use core::cell::Cell;
    use core::time::Duration;

    /// There is no clock, so no time passes.
    #[derive(Clone, Copy, Debug)]
    pub(crate) struct Stopwatch;

    impl Stopwatch {
        pub(crate) const IDLE: Self = Self;

        pub(crate) fn start() -> Self {
            Self
        }

        pub(crate) fn elapsed(self) -> Duration {
            Duration::ZERO
        }
    }

    pub(crate) type SharedWord = Cell<u64>;

    /// There are no threads, and small processors have no 64-bit atomics.
    #[derive(Debug, Default)]
    pub(crate) struct Tally(Cell<u64>);

    impl Tally {
        pub(crate) fn add(&self, amount: u64) {
            self.0.set(self.0.get() + amount);
        }

        pub(crate) fn get(&self) -> u64 {
            self.0.get()
        }
    }
}
