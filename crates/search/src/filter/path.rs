//! The states on the current path, as a set.

use alloc::vec;
use alloc::vec::Vec;

/// A stack with a constant-time membership test.
///
/// Each bucket is a chain through the stack, newest first. States leave in the reverse of the
/// order in which they came, so the one that leaves always heads its chain.
#[derive(Debug)]
pub(super) struct PathSet<S> {
    stack: Vec<Link<S>>,
    /// A power of two in length, or empty.
    heads: Vec<usize>,
    /// The most that any one state has owned on the heap.
    heap_bytes: usize,
}

#[derive(Debug)]
struct Link<S> {
    state: S,
    hash: u64,
    next: usize,
}

/// Ends a chain: no stack has this index.
const END: usize = usize::MAX;

impl<S: Eq> PathSet<S> {
    /// Enough that a test on a short path rarely meets another state's chain.
    const MIN_BUCKETS: usize = 512;

    pub(super) fn new() -> Self {
        Self {
            stack: Vec::new(),
            heads: Vec::new(),
            heap_bytes: 0,
        }
    }

    #[inline]
    pub(super) fn contains(&self, hash: u64, state: &S) -> bool {
        let mut at = self.heads.get(self.bucket(hash)).copied().unwrap_or(END);
        while let Some(link) = self.stack.get(at) {
            if link.hash == hash && link.state == *state {
                return true;
            }
            at = link.next;
        }
        false
    }

    #[inline]
    pub(super) fn push(&mut self, hash: u64, state: S, heap_bytes: usize) {
        if self.stack.len() >= self.heads.len() {
            self.grow();
        }
        let bucket = self.bucket(hash);
        let next = core::mem::replace(&mut self.heads[bucket], self.stack.len());
        self.stack.push(Link { state, hash, next });
        self.heap_bytes = self.heap_bytes.max(heap_bytes);
    }

    #[inline]
    pub(super) fn pop(&mut self) {
        if let Some(link) = self.stack.pop() {
            let bucket = self.bucket(link.hash);
            self.heads[bucket] = link.next;
        }
    }

    /// The last state, and its hash.
    pub(super) fn last(&self) -> Option<(u64, &S)> {
        self.stack.last().map(|link| (link.hash, &link.state))
    }

    #[inline]
    pub(super) fn last_but_one(&self) -> Option<&S> {
        self.stack
            .get(self.stack.len().wrapping_sub(2))
            .map(|link| &link.state)
    }

    pub(super) fn clear(&mut self) {
        while !self.stack.is_empty() {
            self.pop();
        }
    }

    pub(super) fn memory(&self) -> usize {
        self.stack.capacity() * (size_of::<Link<S>>() + self.heap_bytes)
            + size_of_val(&self.heads[..])
    }

    #[inline]
    fn bucket(&self, hash: u64) -> usize {
        hash as usize & self.heads.len().wrapping_sub(1)
    }

    #[cold]
    fn grow(&mut self) {
        self.heads = vec![END; (self.heads.len() * 2).max(Self::MIN_BUCKETS)];
        for at in 0..self.stack.len() {
            let bucket = self.bucket(self.stack[at].hash);
            self.stack[at].next = core::mem::replace(&mut self.heads[bucket], at);
        }
    }
}
