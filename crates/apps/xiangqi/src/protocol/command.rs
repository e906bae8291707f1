//! Reading a line of either protocol.
//!
//! UCI asks an engine to ignore the words that it does not know, and to read the rest of the line.

use std::sync::Arc;

use deepen_search::game::Deepening;
use deepen_text::excerpt;

use super::go::Go;
use crate::{Error, Move, Position};

pub(super) const MAX_HASH_MEBIBYTES: usize = 2048;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    Uci,
    Ucci,
}

pub(super) enum Command {
    Hello(Dialect),
    IsReady,
    NewGame,
    Hash {
        mebibytes: usize,
    },
    Threads(usize),
    Deepening(Deepening),
    UseMilliseconds(bool),
    Ponder(bool),
    Position(Result<Box<Position>, Fault>),
    BanMoves(Vec<Move>),
    Go(Arc<Go>),
    PonderHit,
    Stop,
    Probe,
    Show,
    Quit,
    /// A blank line, or a command that means nothing to this engine.
    Nothing,
    Malformed(Fault),
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error(transparent)]
    Rules(#[from] Error),
    #[error("unknown {0} `{1}`")]
    Unknown(&'static str, String),
    #[error("`{0}` needs {1}")]
    Needs(String, &'static str),
    #[error("the line is too long")]
    TooLong,
    #[error("there is no position, because the last one was refused")]
    NoPosition,
}

impl Command {
    /// Reads a line from its first word that names a command.
    pub(super) fn parse(line: &str) -> Self {
        let lower_case = line.to_ascii_lowercase();
        let [words, as_typed] =
            [&lower_case, line].map(|line| Vec::from_iter(line.split_whitespace()));
        let found = (0..words.len())
            .find_map(|at| Self::named(words[at], &words[at + 1..], &as_typed[at + 1..]));
        match (found, words.first()) {
            (Some(command), _) => command,
            (None, Some(word)) => Self::Malformed(Fault::Unknown("command", excerpt(word))),
            (None, None) => Self::Nothing,
        }
    }

    /// The refusal of a line that is too long, and begins with `start`.
    pub(super) fn too_long(start: &str) -> Self {
        match Self::parse(start) {
            Self::Position(_) => Self::Position(Err(Fault::TooLong)),
            _ => Self::Malformed(Fault::TooLong),
        }
    }

    /// The command `name`, if there is one. `words` follow it, and are in lower case.
    fn named(name: &str, words: &[&str], as_typed: &[&str]) -> Option<Self> {
        Some(match name {
            "uci" => Self::Hello(Dialect::Uci),
            "ucci" => Self::Hello(Dialect::Ucci),
            "isready" => Self::IsReady,
            "ucinewgame" => Self::NewGame,
            "setoption" => option(words).unwrap_or_else(Self::Malformed),
            "position" => Self::Position(position(words, as_typed).map(Box::new)),
            "banmoves" => moves(words).map_or_else(Self::Malformed, Self::BanMoves),
            "go" => match Go::parse(words) {
                Some(go) => Self::Go(Arc::new(go)),
                None => Self::Malformed(Fault::Needs("perft".into(), "a depth of 0 to 11")),
            },
            "ponderhit" => Self::PonderHit,
            "stop" => Self::Stop,
            "probe" => Self::Probe,
            "d" => Self::Show,
            "quit" => Self::Quit,
            "debug" | "register" => Self::Nothing,
            _ => return None,
        })
    }
}

/// UCI's `name Hash value 64`, or UCCI's `hashsize 64`.
fn option(words: &[&str]) -> Result<Command, Fault> {
    let name = words.iter().position(|&word| word == "name");
    let mut words = words[name.map_or(0, |at| at + 1)..].to_vec();
    words.retain(|&word| word != "value");
    let is_on = |switch| matches!(switch, "true" | "on");
    let number = |name: &str, value: &str| {
        (value.parse::<usize>()).map_err(|_| Fault::Needs(name.to_owned(), "a whole number"))
    };
    Ok(match words[..] {
        [name @ ("hash" | "hashsize"), size, ..] => Command::Hash {
            mebibytes: number(name, size)?.clamp(1, MAX_HASH_MEBIBYTES),
        },
        [name @ "threads", threads, ..] => Command::Threads(number(name, threads)?),
        ["deepening", "linear", ..] => Command::Deepening(Deepening::Linear),
        ["deepening", "geometric", ..] => Command::Deepening(Deepening::Geometric(1.5)),
        ["usemillisec", switch, ..] => Command::UseMilliseconds(is_on(switch)),
        ["ponder", switch, ..] => Command::Ponder(is_on(switch)),
        ["newgame", ..] | ["clear", "hash", ..] => Command::NewGame,
        ["uci_variant", "xiangqi", ..] => Command::Nothing,
        _ => return Err(Fault::Unknown("option", excerpt(&words.join(" ")))),
    })
}

fn position(words: &[&str], as_typed: &[&str]) -> Result<Position, Fault> {
    let end = (words.iter().position(|&word| word == "moves")).unwrap_or(words.len());
    let start = words[..end]
        .iter()
        .position(|&word| word == "startpos" || word == "fen");
    let start = start.ok_or_else(|| {
        Fault::Needs("position".into(), "startpos or fen FEN, then perhaps moves")
    })?;
    let (mut position, played) = if words[start] == "startpos" {
        (Position::default(), &words[start + 1..])
    } else {
        // The pieces and the side to move come first, whatever they look like.
        let fields = as_typed[start + 1..end].iter().enumerate();
        let fields = fields.filter(|&(at, field)| at < 2 || could_be_data(field));
        let fen = Vec::from_iter(fields.map(|(_, &field)| field)).join(" ");
        (fen.parse()?, &words[end..])
    };
    for mv in moves(played)? {
        position.play(mv)?;
    }
    Ok(position)
}

fn moves(words: &[&str]) -> Result<Vec<Move>, Fault> {
    let words = words.iter().filter(|word| could_be_data(word));
    words.map(|word| Ok(word.parse()?)).collect()
}

/// Whether a word may be a mistyped move or counter. To ignore one would change the position.
fn could_be_data(word: &str) -> bool {
    !word.bytes().all(|byte| byte.is_ascii_alphabetic())
}
