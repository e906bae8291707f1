//! The program under `mpirun` on this machine, against the solver in a single process.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use deepen_solver::{
    Board, CacheDir, Checkpoint, Config, Goal, Heuristic, Limits, Options, Solver,
};
use serde_json::Value;
use tempfile::TempDir;

/// Boards 6, 2, 5 and 4 of Korf (1985), with his lengths.
const KORF: [(&str, u32); 4] = [
    ("14 7 1 9/12 3 6 15/8 11 2 5/10 0 4 13", 52),
    ("13 5 4 10/9 12 8 14/2 3 7 1/0 15 11 6", 55),
    ("4 7 14 13/10 3 9 12/11 5 6 15/1 2 8 0", 56),
    ("5 12 10 7/15 11 14 0/8 2 1 13/3 4 9 6", 56),
];
/// At 80 moves, it is beyond the Manhattan distance.
const ENDLESS: &str = "15 10 8 12/11 14 9 13/2 6 5 1/3 7 4 0";

/// Runs what follows it in a network namespace that has only `lo`.
const ISOLATE: [&str; 7] = [
    "unshare",
    "--map-root-user",
    "--net",
    "sh",
    "-c",
    r#"ip link set lo up && exec "$@""#,
    "sh",
];
/// Keeps Open MPI on this host even where no namespace can be made.
const MPIRUN: &str = "mpirun --allow-run-as-root --oversubscribe --bind-to none \
    --mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo \
    --mca btl_vader_single_copy_mechanism none";

/// A working folder and a table cache of a test's own.
struct Job(TempDir);

impl Job {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// `launcher` starts each rank's program.
    fn command(&self, ranks: usize, launcher: &[&str], args: &[&str]) -> Command {
        static CAN_ISOLATE: LazyLock<bool> = LazyLock::new(|| {
            let trial = Command::new(ISOLATE[0])
                .args(&ISOLATE[1..])
                .arg("true")
                .output();
            trial.is_ok_and(|trial| trial.status.success())
        });
        let isolate = ISOLATE.into_iter().filter(|_| *CAN_ISOLATE);
        let mut words = isolate.chain(MPIRUN.split_whitespace());
        let mut command = Command::new(words.next().unwrap());
        command
            .args(words)
            .args(["-n", &ranks.to_string()])
            .args(launcher)
            .arg(env!("CARGO_BIN_EXE_deepen-mpi"))
            .args(["solve", "--json", "--goal", "blank-first", "--threads", "1"])
            .args(args)
            .current_dir(self.0.path())
            .env("DEEPEN_CACHE_DIR", self.path("cache"))
            .env("TMPDIR", self.0.path())
            .stdin(Stdio::null());
        command
    }

    /// The JSON lines of a run with the Manhattan distance, which must end with this code.
    #[track_caller]
    fn lines(&self, ranks: usize, args: &[&str], code: i32) -> Vec<Value> {
        let mut command = self.command(ranks, &[], args);
        lines(
            command.args(["--heuristic", "manhattan"]).output().unwrap(),
            code,
        )
    }
}

#[track_caller]
fn lines(output: Output, code: i32) -> Vec<Value> {
    assert_eq!(output.status.code(), Some(code), "{output:?}");
    let text = String::from_utf8(output.stdout).unwrap();
    text.lines().map(|line| line.parse().unwrap()).collect()
}

fn manhattan() -> Options {
    Options {
        goal: Goal::BlankFirst,
        heuristic: Heuristic::Manhattan,
        ..Options::default()
    }
}

fn alone() -> Solver {
    Solver::new(Config {
        cache: CacheDir::None,
        ..Config::default()
    })
}

#[test]
fn a_batch_has_the_published_lengths_in_order() {
    let mut boards = KORF.map(|(board, _)| board).to_vec();
    boards.insert(1, "1 1/1 0");
    for ranks in [1, 2, 4] {
        let mut lines = Job::new().lines(ranks, &boards, 2);
        assert_eq!(
            (lines.remove(1)["status"].as_str(), lines.len()),
            (Some("invalid"), 4)
        );
        for (line, (board, length)) in lines.iter().zip(KORF) {
            assert!(line["board"] == board && line["length"] == length && line["optimal"] == true);
        }
    }
}

#[test]
fn the_completed_passes_of_one_board_have_the_nodes_of_a_single_process() {
    let (board, length) = KORF[3];
    let options = Options {
        max_depth: Some(length - 2),
        ..manhattan()
    };
    let single = alone().solve(&board.parse().unwrap(), &options).unwrap();
    for ranks in [1, 2, 4] {
        let args = [board, "--max-depth", &(length - 2).to_string()];
        let line = Job::new().lines(ranks, &args, 3).remove(0);
        assert_eq!(line["lower_bound"], length);
        assert_eq!(line["generated"], single.stats.completed.generated);
        assert_eq!(line["expanded"], single.stats.completed.expanded);
    }
}

#[test]
fn after_a_rank_is_killed_any_run_can_resume() {
    let (job, boards) = (Job::new(), [KORF[1].0, ENDLESS]);
    let args = [boards[0], boards[1], "--checkpoint", "run"];
    let launcher = [
        "sh",
        "-c",
        r#"echo $$ > pid$OMPI_COMM_WORLD_RANK; exec "$@""#,
        "sh",
    ];
    let mut command = job.command(2, &launcher, &args);
    command.args(["--heuristic", "manhattan"]);
    let mut mpirun = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let start = Instant::now();
    let known = |board: &str| {
        let text = fs::read_to_string(job.path("run")).unwrap_or_default();
        let line = text.lines().find(|line| line.contains(board));
        line.map_or(Value::Null, |line| {
            line.parse::<Value>().unwrap()["known"].take()
        })
    };
    let is_under_way =
        || known(boards[0])["moves"].is_string() && known(ENDLESS)["pass"].is_object();
    while start.elapsed() < Duration::from_secs(600)
        && mpirun.try_wait().unwrap().is_none()
        && !is_under_way()
    {
        std::thread::sleep(Duration::from_millis(50));
    }
    let kill = Command::new("sh")
        .args(["-c", "kill -9 $(cat pid1)"])
        .current_dir(job.path(""))
        .status();
    assert!(kill.unwrap().success() && !mpirun.wait().unwrap().success());

    let saved = known(ENDLESS);
    let resumed = job.lines(4, &[&args[..], &["--max-nodes", "20000"]].concat(), 3);
    assert!(resumed[0]["length"] == KORF[1].1 && resumed[0]["optimal"] == true);
    assert!(resumed[1]["generated"].as_u64() > saved["nodes"]["generated"].as_u64());
    assert!(resumed[1]["lower_bound"].as_u64() >= saved["lower_bound"].as_u64());

    let boards = boards.map(|board| board.parse::<Board>().unwrap());
    let checkpoint = Checkpoint::open(job.path("run"), &boards, &manhattan(), |_| {}).unwrap();
    let options = Options {
        limits: Limits::new().max_nodes(0),
        ..manhattan()
    };
    let report = alone()
        .with_checkpoint(checkpoint)
        .solve(&boards[1], &options);
    assert!(Some(report.unwrap().lower_bound.into()) >= resumed[1]["lower_bound"].as_u64());
}

/// A table that is built again replaces its file, which then has another inode.
#[cfg(unix)]
#[test]
fn ranks_on_one_host_build_each_table_once() {
    use std::collections::BTreeSet;
    use std::os::unix::fs::DirEntryExt;

    let job = Job::new();
    let mut command = job.command(4, &[], &KORF.map(|(board, _)| board));
    let command = command.args(["--heuristic", "pdb"]).stdout(Stdio::piped());
    let (mut mpirun, mut seen) = (command.spawn().unwrap(), BTreeSet::new());
    while mpirun.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(2));
        let files = fs::read_dir(job.path("cache"))
            .into_iter()
            .flatten()
            .flatten();
        let tables = files.filter(|file| file.path().extension() == Some("table".as_ref()));
        seen.extend(tables.map(|file| (file.file_name(), file.ino())));
    }
    let lines = lines(mpirun.wait_with_output().unwrap(), 0);
    assert!((0..4).all(|board| lines[board]["length"] == KORF[board].1));
    let names: BTreeSet<_> = seen.iter().map(|(name, _)| name).collect();
    assert!(!names.is_empty() && names.len() == seen.len(), "{seen:?}");
}

#[test]
fn a_mistake_is_told_once_and_ends_every_rank() {
    let job = Job::new();
    fs::write(job.path("notes"), "not to be lost").unwrap();
    for (args, words) in [
        (&["--nonsense"][..], "unexpected argument"),
        (&[KORF[0].0, "--engine", "dls"], "needs a depth limit"),
        (&[KORF[0].0, "--checkpoint", "notes"], "not a checkpoint"),
    ] {
        let output = job.command(2, &[], args).output().unwrap();
        let told = String::from_utf8_lossy(&output.stderr)
            .matches(words)
            .count();
        assert_eq!((output.status.code(), told), (Some(2), 1), "{output:?}");
    }
}
