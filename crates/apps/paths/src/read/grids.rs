//! Text mazes and Moving AI maps.

use super::Maze;
use super::fields::words;
use super::lines::{Line, Lines};
use crate::{Grid, Point, ReadError, Terrain};

/// The letters of a row, without whatever an editor or a spreadsheet put between them.
fn letters(row: &str) -> impl Iterator<Item = char> {
    row.chars()
        .filter(|&c| !(c.is_whitespace() || matches!(c, ',' | ';' | '"')))
        .map(|c| c.to_ascii_uppercase())
}

/// The cells read so far.
#[derive(Default)]
struct Rows {
    cells: Vec<Terrain>,
    width: usize,
    height: usize,
}

impl Rows {
    /// Adds a row. The first sets the width, unless a header did.
    fn push(
        &mut self,
        line: Line,
        mut terrain: impl FnMut(char, Point) -> Result<Terrain, String>,
    ) -> Result<(), ReadError> {
        let before = self.cells.len();
        for (x, letter) in (0..).zip(letters(line.text)) {
            self.cells.push(
                terrain(letter, Point::new(x, self.height as u32))
                    .map_err(|cause| line.error(cause))?,
            );
        }
        let found = self.cells.len() - before;
        if self.width == 0 {
            self.width = found;
        } else if found != self.width {
            return Err(line.error(format!(
                "this row has {found} cells, not {} (an open cell is a `.`)",
                self.width
            )));
        }
        self.height += 1;
        Grid::check_size(self.width as u64, self.height as u64).map_err(|cause| line.error(cause))
    }

    fn into_grid(self) -> Result<Grid, ReadError> {
        let terrain = |point: Point| self.cells[point.y as usize * self.width + point.x as usize];
        Grid::from_fn(self.width as u32, self.height as u32, terrain).map_err(ReadError::whole_file)
    }
}

/// Whether at least half of a line is maze cells. The rest may be typing mistakes.
fn is_maze_row(line: &str) -> bool {
    let balance: i64 = letters(line)
        .map(|c| {
            if matches!(c, 'S' | 'E' | '#' | '.') {
                1
            } else {
                -1
            }
        })
        .sum();
    balance >= 0 && !line.starts_with("sep=") && letters(line).next().is_some()
}

pub(super) fn looks_like_maze(sample: &[String]) -> bool {
    // `S,E,4` is an arc, and a rule of `#` above a list of arcs is a comment.
    let has_digit = |line: &&String| line.contains(|c: char| c.is_ascii_digit());
    let rows = sample
        .iter()
        .filter(|line| is_maze_row(line) && !has_digit(line));
    rows.count() >= sample.iter().skip(1).filter(has_digit).count().max(1)
}

/// Whether spaces are open cells, as in `#S  #`, rather than gaps between cells: the rows are
/// equally long with them, but not without.
fn spaces_are_cells(sample: &[String]) -> bool {
    // The sample may end in the middle of a row.
    let whole = &sample[..sample.len() - usize::from(sample.len() > 8)];
    let rows = Vec::from_iter(whole.iter().filter(|line| is_maze_row(line)));
    let agree = |length: fn(&str) -> usize| rows.iter().all(|row| length(row) == length(rows[0]));
    agree(str::len) && !agree(|row| letters(row).count()) && rows[0].contains("##")
}

pub(super) fn maze(mut lines: Lines) -> Result<Maze, ReadError> {
    let spaces_are_cells = spaces_are_cells(&lines.sample());
    let (mut rows, mut marks, mut spaced) = (Rows::default(), Marks::default(), false);
    // Text is a title above the maze and a note below it, but a spoilt row anywhere between.
    let mut spoilt_row = None;
    while let Some(mut line) = lines.next()? {
        let dotted;
        if spaces_are_cells && is_maze_row(line.text) {
            dotted = line.text.replace(' ', ".");
            line.text = &dotted;
        }
        let length = letters(line.text).count();
        if length == 0 {
            continue;
        } else if length != rows.width && !is_maze_row(line.text) {
            spoilt_row =
                spoilt_row.or((rows.height > 0).then(|| line.expected("a row of S, E, # and .")));
            continue;
        } else if let Some(error) = spoilt_row {
            return Err(error);
        }
        rows.push(line, |letter, point| marks.terrain(letter, point))?;
        spaced |= line.text.len() > length;
    }
    if rows.height == 0 {
        return Err(ReadError::whole_file("found no rows of S, E, # and ."));
    }
    Ok(Maze {
        grid: rows.into_grid()?,
        start: marks.start,
        end: marks.end,
        spaced,
    })
}

#[derive(Default)]
struct Marks {
    start: Option<Point>,
    end: Option<Point>,
}

impl Marks {
    #[inline]
    fn terrain(&mut self, letter: char, point: Point) -> Result<Terrain, String> {
        let mark = match letter {
            '.' => return Ok(Terrain::Land),
            '#' => return Ok(Terrain::Wall),
            'S' => &mut self.start,
            'E' => &mut self.end,
            _ => {
                return Err(format!(
                    "{letter:?} at {point} is not a maze cell: use S, E, # or ."
                ));
            }
        };
        match mark.replace(point) {
            Some(first) => Err(format!("{letter} appears twice, at {first} and at {point}")),
            None => Ok(Terrain::Land),
        }
    }
}

/// The number in a header line such as `height 512`.
fn header_value(line: &str, key: &str) -> Option<u64> {
    let mut words = words(line);
    let value = words
        .next()
        .filter(|word| word.eq_ignore_ascii_case(key))
        .and(words.next())?;
    let is_number = value.bytes().all(|byte| byte.is_ascii_digit()) && words.next().is_none();
    is_number.then(|| value.parse().unwrap_or(u64::MAX))
}

fn is_map_line(line: &str) -> bool {
    letters(line).eq("MAP".chars())
}

pub(super) fn looks_like_map(sample: &[String]) -> bool {
    let is_type_line = |line: &str| letters(line).eq("TYPEOCTILE".chars());
    let has = |key| sample.iter().any(|line| header_value(line, key).is_some());
    sample.iter().any(|line| is_type_line(line)) || (has("height") && has("width"))
}

pub(super) fn map(mut lines: Lines) -> Result<Grid, ReadError> {
    let (width, height) = map_header(&mut lines)?;
    let mut rows = Rows {
        width,
        ..Rows::default()
    };
    while let Some(line) = lines.next()? {
        if letters(line.text).next().is_none() {
            continue;
        } else if rows.height == height {
            return Err(line.error(format!(
                "the header promises {height} rows, and this is one more"
            )));
        }
        rows.push(line, map_terrain)?;
    }
    if rows.height < height {
        return Err(ReadError::whole_file(format!(
            "the header promises {height} rows, but the file holds {}",
            rows.height
        )));
    }
    rows.into_grid()
}

fn map_header(lines: &mut Lines) -> Result<(usize, usize), ReadError> {
    let (mut width, mut height) = (None, None);
    while let Some(line) = lines.next()? {
        width = header_value(line.text, "width").or(width);
        height = header_value(line.text, "height").or(height);
        if let Some((width, height)) = width.zip(height) {
            Grid::check_size(width, height).map_err(|cause| line.error(cause))?;
            if is_map_line(line.text) {
                return Ok((width as usize, height as usize));
            }
        }
    }
    Err(ReadError::whole_file(
        "a map begins with the lines `height N`, `width N` and `map`",
    ))
}

#[inline]
fn map_terrain(letter: char, point: Point) -> Result<Terrain, String> {
    match letter {
        '.' | 'G' | 'S' => Ok(Terrain::Land),
        '@' | 'O' | 'T' => Ok(Terrain::Wall),
        'W' => Ok(Terrain::Water),
        _ => Err(format!(
            "{letter:?} at {point} is not a terrain: use . G S @ O T or W"
        )),
    }
}
