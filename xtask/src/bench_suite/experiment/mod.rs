//! Some contenders on some instances, and the tables, charts and sentences that
//! describe the result. Contenders are known by their position.

mod charts;
mod sentences;
mod table;

use deepen_suite::{Comparison, Label, Run, Scoreboard, Summary};

pub(super) use sentences::{Quantity, interval, saving};
pub(super) use table::Column;

/// Charts show the first instances only, so that memory and the page stay small.
const CHARTED: usize = 200;

pub(super) struct Experiment {
    name: String,
    instances: String,
    labels: Vec<Label>,
    scores: Scoreboard,
    charted: Vec<Vec<Run>>,
}

impl Experiment {
    pub(super) fn new(name: &str, instances: &str, labels: Vec<Label>) -> Self {
        let scores = Scoreboard::new(labels.len());
        Self {
            name: name.into(),
            instances: instances.into(),
            labels,
            scores,
            charted: vec![],
        }
    }

    pub(super) fn add(&mut self, runs: &[Run]) {
        self.scores.add(runs);
        if self.charted.len() < CHARTED {
            self.charted.push(runs.to_vec());
        }
    }

    /// Its key in the result files.
    pub(super) fn name(&self) -> &str {
        &self.name
    }

    /// The instances in words, as in "100 random 8-puzzles".
    pub(super) fn instances(&self) -> &str {
        &self.instances
    }

    /// The number of instances so far.
    pub(super) fn count(&self) -> u64 {
        self.scores
            .summaries()
            .first()
            .map_or(0, |summary| summary.runs)
    }

    pub(super) fn labels(&self) -> &[Label] {
        &self.labels
    }

    /// The position of the first contender with this engine.
    pub(super) fn find(&self, engine: &str) -> Option<usize> {
        self.labels.iter().position(|label| label.engine == engine)
    }

    /// The first of those that solved the most, so that comparisons with it cover the most.
    pub(super) fn baseline(&self) -> usize {
        let contenders = (0..self.labels.len()).rev();
        contenders
            .max_by_key(|&i| self.summary(i).solved())
            .unwrap_or(0)
    }

    pub(super) fn summary(&self, contender: usize) -> &Summary {
        &self.scores.summaries()[contender]
    }

    pub(super) fn compare(&self, baseline: usize, contender: usize) -> Option<&Comparison> {
        self.scores.compare(baseline, contender)
    }

    /// The contender as the literature writes it: "IDA* + Manhattan".
    pub(super) fn title(&self, contender: usize) -> String {
        let Label { engine, heuristic } = &self.labels[contender];
        match heuristic.as_str() {
            "" | "none" => in_print(engine),
            "auto" if engine == "auto" => in_print(engine),
            "auto" => format!("{} + automatic", in_print(engine)),
            _ => format!("{} + {}", in_print(engine), in_print(heuristic)),
        }
    }
}

/// Turns the command line's names into the literature's, word by word.
pub(super) fn in_print(name: &str) -> String {
    let word = |word| match word {
        "auto" => "Tuned solver",
        "astar" => "A*",
        "bfs" => "BFS",
        "dfs" => "DFS",
        "dls" => "DLS",
        "fringe" => "Fringe",
        "ida" => "IDA*",
        "ida-cached" => "Cached IDA*",
        "iddfs" => "IDDFS",
        "iddfs-cached" => "Cached IDDFS",
        "kernel" => "Kernel",
        "avx2" => "AVX2",
        "avx512" => "AVX-512",
        "neon" => "NEON",
        "linear-conflict" => "linear conflict",
        "manhattan" => "Manhattan",
        "misplaced" => "misplaced tiles",
        "pdb" => "PDB",
        other => other,
    };
    name.split(' ').map(word).collect::<Vec<_>>().join(" ")
}
