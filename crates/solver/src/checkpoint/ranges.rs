//! Parts of a search tree, as ranges in the dictionary order of move strings.
//!
//! Read as digits after a point, with Up, Left, Right and Down for 0 to 3, a move string is a number
//! between 0 and 1, and the strings that start with a prefix fill a range. Units that are finished
//! more or less in order merge into a few ranges, which mean the same however a later run cuts up
//! the tree.

use std::collections::BTreeMap;
use std::fmt;

use deepen_board::{Move, Moves};
use serde::{Deserialize, Serialize};

/// Moves, stored and sent as their letters.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Letters(pub(crate) Vec<Move>);

impl From<Letters> for String {
    fn from(letters: Letters) -> Self {
        Moves::from(letters.0).to_string()
    }
}

impl TryFrom<String> for Letters {
    type Error = NotMoves;

    fn try_from(text: String) -> Result<Self, NotMoves> {
        let step = |letter| Move::ALL.into_iter().find(|step| step.letter() == letter);
        let steps: Option<_> = text.chars().map(step).collect();
        steps.map(Self).ok_or(NotMoves(text))
    }
}

/// Text with a letter that is none of `ULRD`.
pub(crate) struct NotMoves(String);

impl fmt::Display for NotMoves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} is not a string of moves", self.0)
    }
}

/// A place in the order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) enum Mark {
    /// Just before the strings that start with these moves, the last of which is not Up.
    At(Vec<Move>),
    /// After every string.
    End,
}

impl Mark {
    pub(crate) const START: Self = Self::At(Vec::new());

    /// Just before the strings that start with `prefix`.
    pub(crate) fn before(prefix: &[Move]) -> Self {
        let last = prefix.iter().rposition(|&step| step != Move::Up);
        last.map_or(Self::START, |last| Self::At(prefix[..=last].to_vec()))
    }

    /// Just after them.
    fn after(prefix: &[Move]) -> Self {
        let Some(last) = prefix.iter().rposition(|&step| step != Move::Down) else {
            return Self::End;
        };
        let next = Move::ALL[prefix[last] as usize + 1];
        Self::At([&prefix[..last], &[next]].concat())
    }
}

impl From<Mark> for String {
    fn from(mark: Mark) -> Self {
        match mark {
            Mark::At(moves) => Letters(moves).into(),
            Mark::End => "end".into(),
        }
    }
}

impl TryFrom<String> for Mark {
    type Error = NotMoves;

    fn try_from(text: String) -> Result<Self, NotMoves> {
        match text.as_str() {
            "end" => Ok(Self::End),
            _ => Ok(Self::before(&Letters::try_from(text)?.0)),
        }
    }
}

/// Ranges that do not touch, each from its key up to its value.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<(Mark, Mark)>", into = "Vec<(Mark, Mark)>")]
pub(crate) struct Ranges(BTreeMap<Mark, Mark>);

impl Ranges {
    pub(crate) fn insert(&mut self, mut from: Mark, mut to: Mark) {
        if from >= to {
            return;
        }
        while let Some((start, end)) = self.0.range(..=&to).next_back()
            && *end >= from
        {
            let (start, end) = (start.clone(), end.clone());
            self.0.remove(&start);
            (from, to) = (from.min(start), to.max(end));
        }
        self.0.insert(from, to);
    }

    /// Whether they hold every string that starts with `prefix`.
    pub(crate) fn cover(&self, prefix: &[Move]) -> bool {
        let around = self.0.range(..=Mark::before(prefix)).next_back();
        around.is_some_and(|(_, end)| *end >= Mark::after(prefix))
    }
}

impl From<Vec<(Mark, Mark)>> for Ranges {
    fn from(list: Vec<(Mark, Mark)>) -> Self {
        let mut ranges = Self::default();
        for (from, to) in list {
            ranges.insert(from, to);
        }
        ranges
    }
}

impl From<Ranges> for Vec<(Mark, Mark)> {
    fn from(ranges: Ranges) -> Self {
        ranges.0.into_iter().collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const DEPTH: usize = 3;

    /// The numbers of the strings of `DEPTH` moves that start with `prefix`.
    fn leaves(prefix: &[Move]) -> std::ops::Range<usize> {
        let first = prefix.iter().fold(0, |n, &step| 4 * n + step as usize);
        let width = 1 << (2 * (DEPTH - prefix.len()));
        first * width..(first + 1) * width
    }

    fn prefix() -> impl Strategy<Value = Vec<Move>> {
        vec(proptest::sample::select(&Move::ALL[..]), 0..=DEPTH)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn ranges_agree_with_a_list_of_leaves(
            spans in vec((prefix(), prefix()), 0..6),
            asked in vec(prefix(), 20),
        ) {
            let (mut ranges, mut listed) = (Ranges::default(), [false; 1 << (2 * DEPTH)]);
            for (first, last) in &spans {
                ranges.insert(Mark::before(first), Mark::after(last));
                (leaves(first).start..leaves(last).end).for_each(|leaf| listed[leaf] = true);
            }
            let text = serde_json::to_string(&ranges).unwrap();
            prop_assert_eq!(&serde_json::from_str::<Ranges>(&text).unwrap(), &ranges);
            for prefix in asked {
                prop_assert_eq!(ranges.cover(&prefix), leaves(&prefix).all(|leaf| listed[leaf]));
            }
        }
    }
}
