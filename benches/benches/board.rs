//! Board operations, in each form.

use std::hint::black_box;

use ahash::RandomState;
use criterion::{Criterion, Throughput};
use deepen_benches::{goal, random};
use deepen_board::{Board, Form, Packed64, Packed128, RandomBoards, Unpacked};

const BOARDS: usize = 256;

/// Times `operation` on each of `items`, so that the loop around it weighs little.
fn each<T, R>(
    criterion: &mut Criterion,
    names: [&str; 2],
    items: &[T],
    operation: impl Fn(&T) -> R,
) {
    let mut group = criterion.benchmark_group(names[0]);
    group.throughput(Throughput::Elements(items.len() as u64));
    group.bench_function(names[1], |bencher| {
        bencher.iter(|| {
            black_box(items)
                .iter()
                .for_each(|item| _ = black_box(operation(item)))
        });
    });
}

fn form<F: Form>(criterion: &mut Criterion, name: &str, side: usize) {
    let boards = random(side, BOARDS);
    let states: Vec<F> = boards.iter().filter_map(F::pack).collect();
    let equal: Vec<_> = states.iter().cloned().zip(states.iter().cloned()).collect();
    let hasher = RandomState::with_seeds(1, 2, 3, 4);
    each(criterion, ["pack", name], &boards, F::pack);
    each(criterion, ["compare", name], &equal, |(one, other)| {
        one == other
    });
    each(criterion, ["hash", name], &states, |state| {
        hasher.hash_one(state)
    });
    each(criterion, ["copy and slide", name], &states, |state| {
        let mut child = state.clone();
        child.slide(
            state
                .blank()
                .checked_sub(side)
                .unwrap_or(state.blank() + side),
        );
        child
    });
}

fn whole_boards(criterion: &mut Criterion) {
    let (goal, boards) = (goal(4), random(4, BOARDS));
    let texts: Vec<_> = boards.iter().map(Board::to_string).collect();
    each(criterion, ["board", "solvability"], &boards, |board| {
        board.can_reach(&goal)
    });
    each(criterion, ["board", "print"], &boards, Board::to_string);
    each(criterion, ["board", "parse"], &texts, |text| {
        text.parse::<Board>()
    });
    let mut stream = RandomBoards::uniform(&goal, 1);
    criterion.bench_function("board/random", |bencher| bencher.iter(|| stream.next()));
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    form::<Packed64>(&mut criterion, "4x4 packed", 4);
    form::<Unpacked>(&mut criterion, "4x4 array", 4);
    form::<Packed128>(&mut criterion, "5x5 packed", 5);
    form::<Unpacked>(&mut criterion, "5x5 array", 5);
    whole_boards(&mut criterion);
}
