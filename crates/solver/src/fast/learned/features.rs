//! The features of a board that the learned estimate weighs.
//!
//! A feature is a class of tiles or of pairs of tiles, and its value is the number of those on the
//! board. No class refers to the size of the board or changes when the board is mirrored or turned,
//! so one set of weights serves every size and goal.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use deepen_board::Size;

/// The longest side of a board.
const MAX_SIDE: usize = 11;
const KEYS: usize = MAX_SIDE * MAX_SIDE;
/// Pairs that are this far apart along an axis, or farther, are not told apart.
const FAR: i8 = 3;

/// A tile as seen along one axis: its row and its home row, or its column and its home column.
pub(super) fn key(at: usize, home: usize) -> u8 {
    (at * MAX_SIDE + home) as u8
}

/// A tile's [`key`] along each axis.
pub(super) fn keys(size: Size, cell: usize, home: usize) -> [u8; 2] {
    [Size::row, Size::column].map(|axis| key(axis(size, cell), axis(size, home)))
}

/// Along one axis: a tile's place, its home, another tile's place, and that tile's home.
type Pair = [i8; 4];
/// What one family of features sees of a [`Pair`].
type View = fn(Pair) -> [i8; 6];

/// The order of the four places. It shows linear conflicts, and routes that cross or overlap.
fn order([a, a_home, b, b_home]: Pair) -> [i8; 6] {
    let (own, across) = ([a_home - a, b_home - b], [b_home - a, a_home - b]);
    [b - a, b_home - a_home, own[0], own[1], across[0], across[1]].map(i8::signum)
}

/// How the tiles lie now and how they will lie at home. Tiles that keep together are cheap to move.
fn spacing([a, a_home, b, b_home]: Pair) -> [i8; 6] {
    [b - a, b_home - a_home, 0, 0, 0, 0].map(|apart| apart.clamp(-FAR, FAR))
}

/// Where the second tile lies from the blank, which is the first, and which way it has to go.
fn from_blank([blank, _, b, b_home]: Pair) -> [i8; 6] {
    let apart = (b - blank).clamp(-FAR, FAR);
    [apart, (b_home - b).signum(), 0, 0, 0, 0]
}

/// Numbers values in the order in which they first appear.
fn number<T: Ord>(numbers: &mut BTreeMap<T, usize>, value: T) -> usize {
    let next = numbers.len();
    *numbers.entry(value).or_insert(next)
}

/// The classes of pairs that one [`View`] of both axes tells apart.
struct Family {
    /// For each relation, the number of its view.
    views: Vec<usize>,
    /// The feature for each two such numbers.
    features: Vec<Vec<usize>>,
}

impl Family {
    /// Numbers its features from `count` on. `relations` has an example of each relation.
    fn new(view: View, is_symmetric: bool, relations: &[Pair], count: &mut usize) -> Self {
        let unmirrored = |pair: Pair| view(pair).min(view(pair.map(|place| -place)));
        let (mut numbers, mut examples) = (BTreeMap::new(), Vec::new());
        let mut views = Vec::new();
        for &pair in relations {
            views.push(number(&mut numbers, unmirrored(pair)));
            examples.resize(numbers.len(), pair);
        }
        let exchanged = |[a, a_home, b, b_home]: Pair| [b, b_home, a, a_home];
        let unturned = |x, y| {
            let (x, y) = (numbers[&unmirrored(x)], numbers[&unmirrored(y)]);
            (x.min(y), x.max(y))
        };
        let mut classes = BTreeMap::new();
        let mut feature = |x, y| {
            let twin = is_symmetric.then(|| unturned(exchanged(x), exchanged(y)));
            let class = twin.into_iter().fold(unturned(x, y), Ord::min);
            *count + number(&mut classes, class)
        };
        let row = |&x| examples.iter().map(|&y| feature(x, y)).collect();
        let features = examples.iter().map(row).collect();
        *count += classes.len();
        Self { views, features }
    }

    fn feature(&self, [x, y]: [usize; 2]) -> usize {
        self.features[self.views[x]][self.views[y]]
    }
}

/// The numbering of all features.
pub(super) struct Features {
    /// For the keys of two tiles, their relation along that axis: all that any family sees of them.
    pub(super) relations: Vec<[u16; KEYS]>,
    families: [Family; 3],
    /// The number of features of pairs. Those of single tiles follow them.
    of_pairs: usize,
}

pub(super) static FEATURES: LazyLock<Features> = LazyLock::new(Features::new);

/// The first feature of each family of single tiles, and then the number of them all.
const SINGLE: [usize; 7] = [0, 64, 73, 100, 125, 135, 138];

impl Features {
    fn new() -> Self {
        let places = |key: usize| [key / MAX_SIDE, key % MAX_SIDE].map(|place| place as i8);
        let (mut numbers, mut examples) = (BTreeMap::new(), Vec::new());
        let mut relations = vec![[0; KEYS]; KEYS];
        for (first, row) in relations.iter_mut().enumerate() {
            for (second, relation) in row.iter_mut().enumerate() {
                let ([a, a_home], [b, b_home]) = (places(first), places(second));
                let pair = [a, a_home, b, b_home];
                let digits = order(pair).into_iter().chain(spacing(pair));
                let seen = digits.fold(0, |seen, digit| 8 * seen + i64::from(digit));
                *relation = number(&mut numbers, seen) as u16;
                examples.resize(numbers.len(), pair);
            }
        }
        let mut of_pairs = 0;
        let families = [(order as View, true), (spacing, true), (from_blank, false)]
            .map(|(view, is_symmetric)| Family::new(view, is_symmetric, &examples, &mut of_pairs));
        Self {
            relations,
            families,
            of_pairs,
        }
    }

    /// The number of relations.
    pub(super) fn relation_count(&self) -> usize {
        self.families[0].views.len()
    }

    /// The relations of two tiles with these keys.
    pub(super) fn relate(&self, first: [u8; 2], second: [u8; 2]) -> [usize; 2] {
        [0, 1]
            .map(|axis| self.relations[usize::from(first[axis])][usize::from(second[axis])].into())
    }

    /// The features of two tiles with these relations.
    pub(super) fn of_pair(&self, relations: [usize; 2]) -> impl Iterator<Item = usize> {
        (self.families[..2].iter()).map(move |family| family.feature(relations))
    }

    /// The feature of the blank and a tile with these relations.
    pub(super) fn of_blank(&self, relations: [usize; 2]) -> usize {
        self.families[2].feature(relations)
    }

    /// Lists the features of the tile in `cell` on its own. It may be the blank.
    pub(super) fn of_tile(
        &self,
        size: Size,
        [cell, home, blank_home]: [usize; 3],
        mut list: impl FnMut(usize),
    ) {
        let mut list = |family: usize, class| list(self.of_pairs + SINGLE[family] + class);
        let borders = |cell| 4 - size.neighbours(cell).count();
        let distance = size.distance(cell, home);
        if home == blank_home {
            list(4, distance.min(9));
            list(5, borders(cell));
        } else if distance > 0 {
            let [down, right] =
                [Size::row, Size::column].map(|axis| axis(size, cell).abs_diff(axis(size, home)));
            list(0, 8 * down.max(right).min(7) + down.min(right).min(7));
            // Each step has a feature, so that the cost goes on rising beyond the table above.
            (0..down.max(right)).for_each(|step| list(1, step.min(4)));
            (0..down.min(right)).for_each(|step| list(1, 5 + step.min(3)));
            let near = distance.min(3) - 1;
            list(2, 9 * borders(cell) + 3 * borders(home) + near);
            let [from, to] = [cell, home].map(|end| (size.distance(end, blank_home) / 2).min(4));
            list(3, 5 * from + to);
        }
    }

    /// Lists the features of a board with the sign 1, and those of the goal with the sign -1.
    pub(super) fn of_board(
        &self,
        size: Size,
        homes: &[u8],
        blank_home: usize,
        mut list: impl FnMut(usize, i32),
    ) {
        let homes = Vec::from_iter(homes.iter().map(|&home| usize::from(home)));
        for (homes, sign) in [(homes, 1), ((0..size.cells()).collect(), -1)] {
            self.of_tiles(size, &homes, blank_home, |feature| list(feature, sign));
        }
    }

    fn of_tiles(
        &self,
        size: Size,
        homes: &[usize],
        blank_home: usize,
        mut list: impl FnMut(usize),
    ) {
        let keys = Vec::from_iter((0..homes.len()).map(|cell| keys(size, cell, homes[cell])));
        for (cell, &home) in homes.iter().enumerate() {
            self.of_tile(size, [cell, home, blank_home], &mut list);
            let first = if home == blank_home { 0 } else { cell };
            for other in (first..homes.len()).filter(|&it| it != cell && homes[it] != blank_home) {
                let relations = self.relate(keys[cell], keys[other]);
                if home == blank_home {
                    list(self.of_blank(relations));
                } else {
                    self.of_pair(relations).for_each(&mut list);
                }
            }
        }
    }

    /// The number of features.
    pub(super) fn count(&self) -> usize {
        self.of_pairs + SINGLE[SINGLE.len() - 1]
    }
}
