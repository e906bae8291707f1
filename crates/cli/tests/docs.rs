//! The manual against the product: its console examples, its links and the tutorial's code.

#![cfg(all(unix, feature = "default"))]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use regex::Regex;

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// Every Markdown page of the project, with its text.
fn pages() -> Vec<(PathBuf, String)> {
    let mut folders = vec![root().join("docs"), root().join("crates")];
    let read = |path: PathBuf| (path.clone(), fs::read_to_string(path).unwrap());
    let top = ["README.md", "CHANGELOG.md", "CONTRIBUTING.md"];
    let mut pages = Vec::from(top.map(|name| read(root().join(name))));
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder).unwrap() {
            let path = entry.unwrap().path();
            let name = path.file_name().unwrap().to_string_lossy();
            if name.ends_with(".md") {
                pages.push(read(path.clone()));
            } else if path.is_dir() && !is_generated(&name) {
                folders.push(path);
            }
        }
    }
    pages
}

fn is_generated(folder: &str) -> bool {
    folder.starts_with('.') || ["target", "node_modules"].contains(&folder)
}

/// The contents of a page's code blocks in one language.
fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    let block = Regex::new(&format!("(?ms)^```{language}\n(.*?)^```$")).unwrap();
    let contents = block.captures_iter(page).map(|it| it.extract::<1>().1[0]);
    contents.collect()
}

/// Output without what differs from run to run: times, and the nodes searched in a time.
fn without_times(output: &str) -> String {
    let time = Regex::new(r#"[\d,]+ nodes? in [\d.]+ [nµm]?s|"seconds":[\d.e-]+"#).unwrap();
    time.replace_all(output.trim_end(), "...").into_owned()
}

/// Runs the commands of a `console` block in an empty folder. `cat FILE` makes the file that it
/// shows. A command that is shown without output only has to succeed.
fn run_session(page: &Path, block: &str) {
    let folder = tempfile::tempdir().unwrap();
    let program = env!("CARGO_BIN_EXE_deepen");
    for entry in Regex::new(r"(?m)^\$ ").unwrap().split(block).skip(1) {
        let (command, shown) = entry.split_once('\n').unwrap();
        if let Some(file) = command.strip_prefix("cat ") {
            fs::write(folder.path().join(file), shown).unwrap();
            continue;
        }
        let output = Command::new("sh")
            .args(["-c", &format!("deepen() {{ \"$0\" \"$@\"; }}; {command}")])
            .arg(program)
            .current_dir(&folder)
            .env("DEEPEN_CACHE_DIR", folder.path().join("cache"))
            .output()
            .unwrap();
        let place = format!("{}: {command}\n{output:?}", page.display());
        if shown.is_empty() {
            assert!(output.status.success(), "{place}");
        } else {
            let printed = String::from_utf8_lossy(&output.stdout);
            assert_eq!(without_times(&printed), without_times(shown), "{place}");
        }
    }
}

#[test]
fn console_examples_print_what_the_pages_show() {
    let mut sessions = 0;
    for (path, page) in pages() {
        for block in blocks(&page, "console") {
            run_session(&path, block);
            sessions += 1;
        }
    }
    assert!(sessions > 10, "only {sessions} examples were found");
}

/// The anchor that GitHub gives to a heading.
fn anchor(heading: &str) -> String {
    let kept = |c: &char| c.is_alphanumeric() || matches!(c, ' ' | '-' | '_');
    let words: String = heading.trim().chars().filter(kept).collect();
    words.to_lowercase().replace(' ', "-")
}

#[test]
fn links_lead_to_files_and_headings() {
    let link = Regex::new(r"\]\(([^):#\s]*)#?([^):\s]*)\)").unwrap();
    let mut broken = Vec::new();
    for (path, page) in pages() {
        for (whole, [file, fragment]) in link.captures_iter(&page).map(|it| it.extract()) {
            let target = match file {
                "" => path.clone(),
                _ => path.parent().unwrap().join(file),
            };
            let has_heading = |text: String| {
                let mut headings = text.lines().filter(|line| line.starts_with('#'));
                headings.any(|line| anchor(line.trim_start_matches('#')) == fragment)
            };
            let is_there = match fragment {
                "" => target.exists(),
                _ => fs::read_to_string(target).is_ok_and(has_heading),
            };
            if !is_there {
                broken.push(format!("{}: {whole}", path.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_tutorial_quotes_its_program() {
    let read = |path| fs::read_to_string(root().join(path)).unwrap();
    let unindented = |code: &str| code.lines().map(str::trim).collect::<Vec<_>>().join("\n");
    let program = unindented(&read("crates/runs/examples/tutorial.rs"));
    let tutorial = read("docs/tutorial.md");
    let quotes = blocks(&tutorial, "rust");
    assert!(quotes.len() >= 7);
    for quote in quotes.iter().flat_map(|block| block.split("\n\n")) {
        assert!(program.contains(&unindented(quote)), "{quote}");
    }
}
