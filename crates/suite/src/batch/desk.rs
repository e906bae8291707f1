//! A worker's parcel of items, where others can get at it.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::Place;

/// Aligned so that no two desks share a cache line: the owner's locking is then nearly free.
#[repr(align(128))]
pub(super) struct Desk<T, R>(Mutex<Papers<T, R>>);

pub(super) struct Papers<T, R> {
    pub(super) to_do: VecDeque<(T, Place)>,
    /// Results, each with its item's index.
    pub(super) done: Vec<(usize, R)>,
}

impl<T, R> Desk<T, R> {
    pub(super) fn new() -> Self {
        Self(Mutex::new(Papers {
            to_do: VecDeque::new(),
            done: Vec::new(),
        }))
    }

    /// Works on `first`, and then on what is left on the desk.
    pub(super) fn work_through(&self, first: (T, Place), work: impl Fn(T, Place) -> R) {
        let mut next = Some(first);
        while let Some((item, place)) = next {
            let value = work(item, place);
            let mut papers = self.papers();
            papers.done.push((place.index, value));
            next = papers.to_do.pop_front();
        }
    }

    pub(super) fn is_clear(&self) -> bool {
        let papers = self.papers();
        papers.to_do.is_empty() && papers.done.is_empty()
    }

    pub(super) fn papers(&self) -> MutexGuard<'_, Papers<T, R>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
