//! How much memory the process may safely take.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use sysinfo::{MemoryRefreshKind, System};

/// Half of the memory that was free at the first call, within the limit of any container or job.
pub fn default_memory() -> u64 {
    static HALF_OF_FREE: LazyLock<u64> = LazyLock::new(|| {
        let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
        let in_groups = free_in_groups(Path::new("/sys/fs/cgroup"), &groups);
        let free = free_on_host().into_iter().chain(in_groups).min();
        free.map_or(1 << 30, |free| free / 2)
    });
    *HALF_OF_FREE
}

fn free_on_host() -> Option<u64> {
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    (system.total_memory() > 0).then(|| system.available_memory())
}

/// The least that is free in the process's Linux control group and those above it. systemd and
/// Slurm set their limits below the root, where `sysinfo` looks only from Rust 1.95 on.
///
/// A group's file cache counts as used, but gives way; only its processes' own memory does not.
fn free_in_groups(root: &Path, groups: &str) -> Option<u64> {
    let free_in_hierarchy = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let (limit, used) = match controllers {
            "" => ("memory.max", "anon "),
            "memory" => ("memory.limit_in_bytes", "total_rss "),
            _ => return None,
        };
        let free = |group: &Path| {
            let read =
                |name| fs::read_to_string(root.join(controllers).join(group).join(name)).ok();
            let limit: u64 = read(limit)?.trim().parse().ok()?;
            let stat = read("memory.stat").unwrap_or_default();
            let used = stat
                .lines()
                .find_map(|line| line.strip_prefix(used)?.parse().ok());
            Some(limit.saturating_sub(used.unwrap_or(0)))
        };
        Path::new(group).ancestors().filter_map(free).min()
    };
    groups.lines().filter_map(free_in_hierarchy).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_group_counts_in_either_version() {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in [
            ("job/memory.max", "1000\n"),
            ("job/memory.stat", "anon_thp 7\nanon 300\nfile 600\n"),
            ("job/step/memory.max", "max\n"),
            ("memory/memory.limit_in_bytes", "5000\n"),
            ("memory/memory.stat", "rss 1\ntotal_rss 1000\n"),
        ] {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let free = |groups| free_in_groups(root.path(), groups);
        assert_eq!(free("0::/job/step\n"), Some(700));
        // Inside a container, the group's own folder is mounted as the root.
        assert_eq!(free("4:memory:/docker/1f\n1:cpu:/\n0::/\n"), Some(4000));
        assert_eq!(free("0::/other\n"), None);
    }
}
