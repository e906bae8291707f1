//! Sets of boards that can be gone through again and again, without being kept.

use std::fs::{self, File};
use std::io::{self, BufReader};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use deepen_board::{Board, Goal, RandomBoards, Reader, Size};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::Error;

type Boards<'a> = Box<dyn Iterator<Item = Result<Board, Error>> + Send + 'a>;

/// Some boards and their goal.
#[derive(Clone, Debug)]
pub struct Set {
    source: Source,
    goal: Goal,
    count: usize,
    largest: Option<Size>,
}

#[derive(Clone, Debug)]
enum Source {
    Uniform {
        goal: Board,
        seed: u64,
    },
    Scrambled {
        goal: Board,
        depths: RangeInclusive<usize>,
        seed: u64,
    },
    File {
        path: PathBuf,
        size: Option<Size>,
    },
    List(Vec<Board>),
}

impl Set {
    /// `count` boards drawn uniformly from all that can reach `goal`.
    pub fn uniform(goal: Board, count: usize, seed: u64) -> Self {
        Self::random(
            Source::Uniform {
                goal: goal.clone(),
                seed,
            },
            goal,
            count,
        )
    }

    /// `count` boards, each a random walk from `goal`, whose lengths go round `depths` in turn.
    /// Short walks give blind engines work that they can finish.
    pub fn scrambled(goal: Board, depths: RangeInclusive<usize>, count: usize, seed: u64) -> Self {
        let count = if depths.is_empty() { 0 } else { count };
        Self::random(
            Source::Scrambled {
                goal: goal.clone(),
                depths,
                seed,
            },
            goal,
            count,
        )
    }

    /// These boards.
    pub fn list(boards: Vec<Board>, goal: Goal) -> Self {
        let largest = boards
            .iter()
            .map(Board::size)
            .max_by_key(|size| size.cells());
        Self {
            goal,
            count: boards.len(),
            largest,
            source: Source::List(boards),
        }
    }

    /// The boards of a file, in any form that [`Reader`] takes. `size` is needed only for flat
    /// lists that are not square.
    ///
    /// # Errors
    ///
    /// The file is read through once now, so that a fault shows before any time is spent: a line
    /// that is not a board, or a board that the goal does not fit.
    pub fn file(path: impl Into<PathBuf>, goal: Goal, size: Option<Size>) -> Result<Self, Error> {
        let path = path.into();
        let (mut count, mut largest) = (0, None::<Size>);
        for board in read(&path, size)? {
            let size = goal.board(board?.size())?.size();
            largest = largest
                .into_iter()
                .chain([size])
                .max_by_key(|size| size.cells());
            count += 1;
        }
        Ok(Self {
            source: Source::File { path, size },
            goal,
            count,
            largest,
        })
    }

    fn random(source: Source, goal: Board, count: usize) -> Self {
        let largest = (count > 0).then(|| goal.size());
        Self {
            source,
            goal: Goal::Custom(goal),
            count,
            largest,
        }
    }

    /// The number of boards.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Their goal.
    pub fn goal(&self) -> &Goal {
        &self.goal
    }

    /// The size of the largest, if there are any.
    pub fn largest(&self) -> Option<Size> {
        self.largest
    }

    /// The boards, the same each time.
    ///
    /// # Errors
    ///
    /// Only a file fails, here or for a board, if it has changed since it was first read.
    pub fn boards(&self) -> Result<impl Iterator<Item = Result<Board, Error>> + Send, Error> {
        let boards: Boards = match &self.source {
            Source::Uniform { goal, seed } => Box::new(RandomBoards::uniform(goal, *seed).map(Ok)),
            Source::Scrambled { goal, depths, seed } => {
                Box::new(scrambles(goal, depths.clone(), *seed).map(Ok))
            }
            Source::File { path, size } => read(path, *size)?,
            Source::List(boards) => Box::new(boards.iter().cloned().map(Ok)),
        };
        Ok(boards.take(self.count))
    }
}

fn scrambles(
    goal: &Board,
    depths: RangeInclusive<usize>,
    seed: u64,
) -> impl Iterator<Item = Board> + Send {
    // Each walk has a seed of its own; under one seed, short walks would begin the long ones.
    depths
        .cycle()
        .zip(0u64..)
        .filter_map(move |(depth, index)| {
            RandomBoards::scrambled(goal, depth, seed ^ index.rotate_left(32)).next()
        })
}

fn read(path: &Path, size: Option<Size>) -> Result<Boards<'_>, Error> {
    let file = open(path).map_err(|cause| Error::Open {
        path: path.into(),
        cause,
    })?;
    let text = DecodeReaderBytesBuilder::new()
        .bom_override(true)
        .strip_bom(true)
        .build(file);
    let instances = Reader::new(BufReader::new(text)).with_size(size);
    Ok(Box::new(instances.map(|instance| match instance {
        Ok(instance) => Ok(instance.board),
        Err(cause) => Err(Error::Read {
            path: path.into(),
            cause,
        }),
    })))
}

fn open(path: &Path) -> io::Result<File> {
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other(
            "the boards are read several times, so give a regular file",
        ));
    }
    File::open(path)
}
