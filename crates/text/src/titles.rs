//! What a line above the data may state, which a reader must then obey or refuse.

use crate::fields;

/// The most boards at the top of a file that a reader holds back in case a goal follows them.
pub const HELD_BOARDS: usize = 1000;

/// The words for the sides of a grid.
const SIDES: [&str; 5] = ["rows", "cols", "columns", "width", "height"];
const GOALS: [&str; 5] = ["goal", "target", "final", "desired", "end"];
/// Words that add nothing to the name of a goal, as in `self.goal_state`.
const FILLERS: &str = "the is self state node board grid matrix position positions configuration";

/// The sides of a grid that a title states, in its order: both for `4x4 boards` or
/// `2 rows, 8 columns`, one for `width = 8`, and none if it states no size or several.
pub fn stated_sides(title: &str) -> Vec<usize> {
    let title = title.to_ascii_lowercase().replace('×', "x");
    let title = title.replace(" x ", "x");
    let words = fields(&title).map(|field| field.text);
    let is_side = |word: &&str| SIDES.iter().any(|side| word.ends_with(side));
    let numbers = Vec::from_iter(words.clone().filter_map(|word| word.parse().ok()));
    if matches!(numbers.len(), 1 | 2) && numbers.len() == words.clone().filter(is_side).count() {
        return numbers;
    }
    let sizes = words.filter_map(|word| {
        let (first, second) = word.split_once('x')?;
        Some([first.parse().ok()?, second.parse().ok()?])
    });
    match Vec::from_iter(sizes)[..] {
        [only] => only.into(),
        _ => Vec::new(),
    }
}

/// Whether a grid has these sides. Files disagree on which comes first, so either may.
pub fn has_sides(width: usize, height: usize, sides: &[usize]) -> bool {
    [width, height].starts_with(sides) || [height, width].starts_with(sides)
}

/// Whether a label or a title says no more than that a goal follows, as `goal_state =` does.
pub fn names_goal(label: &str) -> bool {
    let label = label.to_ascii_lowercase();
    let is_filler = |word: &str| word.is_empty() || FILLERS.split(' ').any(|other| other == word);
    let is_goal = |word: &str| {
        let mut rests = GOALS.iter().filter_map(|goal| word.strip_prefix(goal));
        rests.any(is_filler)
    };
    let words = label.split(|c: char| !c.is_alphabetic());
    words.clone().any(is_goal) && { words }.all(|word| is_goal(word) || is_filler(word))
}

/// Whether a line counts three or more columns from 0, as the header of a data frame does.
pub fn counts_columns(line: &str) -> bool {
    let mut numbers = fields(line).map(|field| field.text.parse::<usize>());
    numbers.clone().nth(2).is_some() && (0..).zip(&mut numbers).all(|(at, found)| found == Ok(at))
}

/// Whether a line is the fence of text copied from Markdown, or names the separator for Excel.
#[inline]
pub fn is_markup(line: &str) -> bool {
    line.starts_with("```") || (line.starts_with("sep=") && line.len() == 5)
}
