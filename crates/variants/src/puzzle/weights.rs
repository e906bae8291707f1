//! What it costs to slide each tile.

use std::str::FromStr;

use deepen_text::{excerpt, fields, is_markup, without_comment};

use super::{Cell, Label};

/// The most characters of a formula, which also bounds the depth of its brackets.
const MAX_FORMULA: usize = 200;
/// A weight outside this range would be lost in the rounding of a sum with the others.
const RANGE: std::ops::RangeInclusive<f64> = 1e-4..=1e6;

/// The cost of moving each tile by one cell. It parses from one of three forms:
///
/// | Form | Example |
/// |---|---|
/// | A formula in the tile's number `t`, with `+ - * / ^` and brackets | `1 + 1/(1+t)` |
/// | Pairs; a tile that is not named costs 1 | `A=2, 7=0.5` |
/// | The weights of tiles 1, 2, 3 and so on | `3, 1, 2` |
#[derive(Clone, Debug, PartialEq)]
pub struct Weights(Form);

#[derive(Clone, Debug, PartialEq)]
enum Form {
    Formula(String),
    Pairs(Vec<(Label, f64)>),
    List(Vec<f64>),
}

/// Why there is no weight.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum WeightsError {
    /// The text has none of the three forms.
    #[error(
        "\"{0}\" is not a formula such as 1+1/t, pairs such as A=2,7=0.5, or a list of weights"
    )]
    Syntax(String),
    /// A tile has no number for the formula, or is beyond the list.
    #[error("the weights give none for tile {0}")]
    Missing(Label),
    /// Two pairs name the same tile.
    #[error("the weights name tile {0} twice")]
    Repeated(Label),
    /// A pair names a tile that the board lacks, or a list goes on to one.
    #[error("there is a weight for tile {0}, but the board has no such tile")]
    Stray(Label),
    /// A weight is too small or too large.
    #[error("tile {0} would weigh {1}, but weights must be from 0.0001 to 1000000")]
    Range(Label, f64),
}

impl Weights {
    /// The weight of a tile.
    ///
    /// # Errors
    /// If it has none, or one that is out of range.
    pub fn of(&self, label: &Label) -> Result<f64, WeightsError> {
        let weight = match (&self.0, label) {
            (Form::Pairs(pairs), _) => {
                let pair = pairs.iter().find(|(named, _)| named == label);
                Some(pair.map_or(1.0, |&(_, weight)| weight))
            }
            (Form::Formula(formula), Label::Number(tile)) => evaluate(formula, f64::from(*tile)),
            (Form::List(list), Label::Number(tile)) => {
                list.get(usize::from(*tile).wrapping_sub(1)).copied()
            }
            (_, Label::Letters(_)) => None,
        };
        match weight {
            Some(weight) if RANGE.contains(&weight) => Ok(weight),
            Some(weight) => Err(WeightsError::Range(label.clone(), weight)),
            None => Err(WeightsError::Missing(label.clone())),
        }
    }

    /// Checks that each tile that has a weight of its own is among `cells`, and has only one.
    ///
    /// # Errors
    /// Names the first that is not.
    pub fn check(&self, cells: &[Cell]) -> Result<(), WeightsError> {
        let named: Vec<Label> = match &self.0 {
            Form::Formula(_) => Vec::new(),
            Form::Pairs(pairs) => pairs.iter().map(|(label, _)| label.clone()).collect(),
            Form::List(list) => (1..=u16::MAX).take(list.len()).map(Label::Number).collect(),
        };
        for (at, label) in named.iter().enumerate() {
            if named[..at].contains(label) {
                return Err(WeightsError::Repeated(label.clone()));
            } else if !cells.contains(&Cell::Tile(label.clone())) {
                return Err(WeightsError::Stray(label.clone()));
            }
        }
        Ok(())
    }
}

impl FromStr for Weights {
    type Err = WeightsError;

    fn from_str(text: &str) -> Result<Self, WeightsError> {
        let is_title = |line: &&str| {
            let has_digit = line.contains(|c: char| c.is_ascii_digit());
            !has_digit && evaluate(&line.to_ascii_lowercase(), 1.0).is_none()
        };
        let lines = text.split(['\n', '\r']).map(without_comment);
        let lines = lines.filter(|line| !is_markup(line));
        let mut titles = lines.clone().take_while(is_title);
        let tile_column = titles.find_map(tile_column);
        let lines: Vec<_> = lines.skip_while(is_title).collect();
        let rows = (lines.iter()).map(|line| fields(line).map(|it| it.text).collect::<Vec<_>>());
        let mut rows: Vec<_> = rows.filter(|row| !row.is_empty()).collect();
        if tile_column == Some(1) {
            rows.iter_mut().for_each(|row| row.reverse());
        }
        let pair = |pair: &[&str]| match (pair[0].parse().ok()?, pair.get(1)?.parse().ok()?) {
            (Cell::Tile(label), weight) => Some((label, weight)),
            _ => None,
        };
        let is_table =
            (rows.len() > 1 || tile_column.is_some()) && rows.iter().all(|row| row.len() == 2);
        let words = rows.concat();
        let marks = lines
            .iter()
            .flat_map(|line| line.matches(['=', ':']))
            .count();
        let form = if is_table || marks > 0 {
            words
                .chunks(2)
                .map(pair)
                .collect::<Option<_>>()
                // With decimal commas, `7=2,5,8=1,5` would be three pairs.
                .filter(|_| is_table || 2 * marks == words.len())
                .map(Form::Pairs)
        } else if let Ok(list) = words.iter().map(|word| word.parse()).collect()
            && words.len() > 1
            && (rows.len() == 1 || rows.len() == words.len())
        {
            Some(Form::List(list))
        } else {
            let formula = lines.join(" ").to_ascii_lowercase();
            let is_valid = formula.len() <= MAX_FORMULA && evaluate(&formula, 1.0).is_some();
            is_valid.then_some(Form::Formula(formula))
        };
        form.map(Self)
            .ok_or_else(|| WeightsError::Syntax(excerpt(text)))
    }
}

/// Where the tiles are, if `line` is a header such as `tile,weight`.
fn tile_column(line: &str) -> Option<usize> {
    let line = line.to_ascii_lowercase();
    match Vec::from_iter(fields(&line).map(|it| it.text))[..] {
        ["tile", "weight" | "cost"] => Some(0),
        ["weight" | "cost", "tile"] => Some(1),
        _ => None,
    }
}

/// The value of a formula for the tile `t`, if it is well formed.
fn evaluate(formula: &str, t: f64) -> Option<f64> {
    let mut rest = formula;
    let value = operation(&mut rest, t, 0)?;
    rest.trim().is_empty().then_some(value)
}

/// Reads an operand from the front of `rest`, and then each operator that binds at least so tightly.
fn operation(rest: &mut &str, t: f64, tightness: u8) -> Option<f64> {
    let mut value = operand(rest, t)?;
    loop {
        *rest = rest.trim_start();
        // The second number is how tightly the operator binds what follows it.
        let (binds, right, apply): (u8, u8, fn(f64, f64) -> f64) = match rest.chars().next() {
            Some('+') => (0, 1, |a, b| a + b),
            Some('-') => (0, 1, |a, b| a - b),
            Some('*') => (1, 2, |a, b| a * b),
            Some('/') => (1, 2, |a, b| a / b),
            Some('^') => (2, 2, f64::powf),
            _ => return Some(value),
        };
        if binds < tightness {
            return Some(value);
        }
        *rest = &rest[1..];
        value = apply(value, operation(rest, t, right)?);
    }
}

fn operand(rest: &mut &str, t: f64) -> Option<f64> {
    let text = rest.trim_start();
    if let Some(after) = text.strip_prefix('t') {
        *rest = after;
        return Some(t);
    } else if let Some(after) = text.strip_prefix('(') {
        *rest = after;
        let value = operation(rest, t, 0)?;
        *rest = rest.strip_prefix(')')?;
        return Some(value);
    }
    *rest = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    text[..text.len() - rest.len()].parse().ok()
}
