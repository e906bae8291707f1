//! Compiles the WebAssembly module, and puts it beside a copy of the page.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

const TARGET: &str = "wasm32-unknown-unknown";

/// Builds the site, and returns its folder.
pub(super) fn build(workspace: &Path) -> Result<PathBuf> {
    // In the workspace, cargo finds the settings that turn on vector instructions.
    let command = |line: &str| {
        let mut words = line.split(' ');
        let mut command = Command::new(words.next().unwrap_or_default());
        command.args(words).current_dir(workspace);
        command
    };
    check_tools(|line| {
        let output = command(line).output().ok()?;
        let text = String::from_utf8_lossy(&output.stdout);
        output.status.success().then(|| text.trim().to_owned())
    })?;
    let run = |line: &str| {
        let status = command(line).status();
        let status = status.with_context(|| format!("cannot run `{line}`"))?;
        ensure!(status.success(), "`{line}` failed");
        Ok(())
    };
    run(&format!(
        "cargo rustc --release --package deepen-web --crate-type cdylib --target {TARGET} --target-dir target"
    ))?;
    let site = workspace.join("target").join("web");
    replace_folder(&site, &workspace.join("crates/web/page"))
        .with_context(|| format!("cannot copy the page to {}", site.display()))?;
    run(&format!(
        "wasm-bindgen --target web --remove-name-section --out-dir target/web/pkg target/{TARGET}/release/deepen_web.wasm"
    ))?;
    Ok(site)
}

/// Says how to install whatever is missing. `ask` gives the output of a command that succeeds.
fn check_tools(ask: impl Fn(&str) -> Option<String>) -> Result<()> {
    let mut missing = Vec::new();
    let library = ask(&format!("rustc --print target-libdir --target {TARGET}"));
    if !library.is_some_and(|folder| Path::new(&folder).is_dir()) {
        missing.push(format!("rustup target add {TARGET}"));
    }
    // The tool reads only the modules that its own version of the library makes.
    let package = ask("cargo pkgid wasm-bindgen").context("Cargo.lock has no wasm-bindgen")?;
    let version = package.rsplit('@').next().unwrap_or_default();
    if ask("wasm-bindgen --version").is_none_or(|it| it.split(' ').nth(1) != Some(version)) {
        missing.push(format!(
            "cargo install wasm-bindgen-cli --locked --version {version}"
        ));
    }
    ensure!(
        missing.is_empty(),
        "the page needs Rust's WebAssembly target and wasm-bindgen {version}. To get what is missing, run:\n    {}",
        missing.join("\n    ")
    );
    Ok(())
}

/// Makes `folder` a copy of `source`, with nothing left of an earlier build.
fn replace_folder(folder: &Path, source: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    for entry in WalkDir::new(source) {
        let entry = entry?;
        let copy = folder.join(entry.path().strip_prefix(source)?);
        match entry.file_type().is_dir() {
            true => fs::create_dir_all(copy)?,
            false => drop(fs::copy(entry.path(), copy)?),
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(library: &str, tool: Option<&str>) -> Result<()> {
        check_tools(|line| match line.split(' ').next() {
            Some("rustc") => Some(library.into()),
            Some("cargo") => Some("registry+index#wasm-bindgen@0.2.9".into()),
            _ => tool.map(Into::into),
        })
    }

    #[test]
    fn only_what_is_missing_is_to_be_installed() {
        let steps = |library, tool| {
            let message = check(library, tool).unwrap_err().to_string();
            ["rustup target add", "--version 0.2.9"].map(|step| message.contains(step))
        };
        assert!(check(".", Some("wasm-bindgen 0.2.9")).is_ok());
        assert_eq!(steps("absent", Some("wasm-bindgen 0.2.9")), [true, false]);
        assert_eq!(steps(".", Some("wasm-bindgen 0.2.90")), [false, true]);
        assert_eq!(steps("absent", None), [true, true]);
    }
}
