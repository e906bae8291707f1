//! Disjoint sets of numbers (union-find, with path halving).

pub(crate) struct Partition(Vec<u32>);

impl Partition {
    /// Each of `0..count` in a set of its own.
    pub(crate) fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    pub(crate) fn join(&mut self, one: u32, other: u32) {
        let [one, other] = [one, other].map(|member| self.root(member));
        self.0[one.max(other) as usize] = one.min(other);
    }

    /// For each number, the least of its set.
    pub(crate) fn into_roots(self) -> Vec<u32> {
        let Self(mut roots) = self;
        // Every number points at a lower one, so one pass in order reaches the roots.
        for member in 0..roots.len() {
            roots[member] = roots[roots[member] as usize];
        }
        roots
    }

    fn root(&mut self, mut member: u32) -> u32 {
        let parents = &mut self.0;
        while parents[member as usize] != member {
            parents[member as usize] = parents[parents[member as usize] as usize];
            member = parents[member as usize];
        }
        member
    }
}
