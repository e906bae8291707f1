//! The names or numbers that a file gives its places.

use std::collections::HashMap;
use std::fmt;
use std::sync::OnceLock;

use unicode_normalization::UnicodeNormalization;

/// What the input calls a place.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Label<'a> {
    /// Its number, as in a DIMACS file.
    Id(u64),
    /// Its name.
    Name(&'a str),
}

impl fmt::Display for Label<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Id(id) => id.fmt(f),
            Self::Name(name) => name.fmt(f),
        }
    }
}

#[derive(Debug, Clone)]
pub(crate) enum Places {
    /// Each node's id, in ascending order.
    Ids(Vec<u64>),
    Names {
        names: Vec<Box<str>>,
        numbers: HashMap<Box<str>, u32>,
        /// The first and last node that have each folded name. Built when it is first needed.
        folded: OnceLock<HashMap<String, [u32; 2]>>,
    },
}

impl Places {
    pub(super) fn named(numbers: HashMap<Box<str>, u32>) -> Self {
        let mut names = vec![Box::default(); numbers.len()];
        for (name, &node) in &numbers {
            names[node as usize] = name.clone();
        }
        Self::Names {
            names,
            numbers,
            folded: OnceLock::new(),
        }
    }

    pub(super) fn len(&self) -> usize {
        match self {
            Self::Ids(ids) => ids.len(),
            Self::Names { names, .. } => names.len(),
        }
    }

    pub(super) fn label(&self, node: u32) -> Label<'_> {
        match self {
            Self::Ids(ids) => Label::Id(ids[node as usize]),
            Self::Names { names, .. } => Label::Name(&names[node as usize]),
        }
    }

    pub(super) fn find(&self, name: &str) -> Option<u32> {
        match self {
            Self::Ids(ids) => Self::position(ids, name.parse().ok()?),
            Self::Names {
                names,
                numbers,
                folded,
            } => numbers.get(name).copied().or_else(|| {
                let &[first, last] = folded.get_or_init(|| fold_all(names)).get(&fold(name))?;
                (first == last).then_some(first)
            }),
        }
    }

    pub(super) fn lookalikes(&self) -> Option<[u32; 2]> {
        let Self::Names { names, folded, .. } = self else {
            return None;
        };
        folded
            .get_or_init(|| fold_all(names))
            .values()
            .copied()
            .filter(|[first, last]| first != last)
            .min()
    }

    /// Where `id` is among ascending ids. They usually have no gaps, which spares the binary search.
    pub(crate) fn position(ids: &[u64], id: u64) -> Option<u32> {
        let (&first, &last) = ids.first().zip(ids.last())?;
        if last - first == ids.len() as u64 - 1 {
            return (first..=last).contains(&id).then(|| (id - first) as u32);
        }
        ids.binary_search(&id).ok().map(|position| position as u32)
    }
}

fn fold(name: &str) -> String {
    if name
        .bytes()
        .all(|byte| byte.is_ascii_graphic() || byte == b' ')
    {
        return name.to_ascii_lowercase();
    }
    let plain_space = |c: char| if c.is_whitespace() { ' ' } else { c };
    name.to_lowercase().nfc().map(plain_space).collect()
}

fn fold_all(names: &[Box<str>]) -> HashMap<String, [u32; 2]> {
    let mut folded = HashMap::with_capacity(names.len());
    for (node, name) in (0..).zip(names) {
        folded.entry(fold(name)).or_insert([node; 2])[1] = node;
    }
    folded
}
